"""Says which row and column of a table of results each typed row and column is.

Names come first. The values choose among names that fit, and find a line that no name fits.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache, cached_property, partial
from itertools import chain, islice
from typing import NamedTuple

from pinpress.checks.explaining.candidates import factor
from pinpress.checks.explaining.grids import TypedTable, is_a_spread
from pinpress.checks.explaining.names import (
    CLOSE,
    NARROWER,
    SAME,
    WIDER,
    Names,
    without_what_all_share,
)
from pinpress.checks.explaining.readings import Way, ways_to_read
from pinpress.checks.explaining.result_tables import (
    MEAN,
    SPREAD,
    ResultTable,
    is_one_of_several,
    plain,
)
from pinpress.checks.prose.mentions import Mention
from pinpress.english.cues import is_a_change
from pinpress.english.words import words
from pinpress.model.facts import Words
from pinpress.model.snapshots import Reading
from pinpress.numbers.agreement import reach

BY_VALUES = 0.3  # the fit of a line that only its values match
_SAMPLE = 30  # cells of a line that it is chosen by
_MOST = 400  # lines that are tried for one that has no name in the results
_DIGITS = 4  # that have to agree then
_OPTIONS = 24
IN_PERCENT = Way(Reading(scale=Fraction(100)))

Options = Mapping[str, float]  # lines of the results, with how well each one's name fits


class Line(NamedTuple):
    """A row or a column of the results."""

    name: str
    fit: float  # of its name
    rivalled: bool = False  # another fits as well


class Alignment(NamedTuple):
    """By the positions of the typed rows and columns."""

    rows: dict[int, Line]
    columns: dict[int, Line]
    turned: bool  # the typed rows are the results' columns

    def place(self, row: int, column: int) -> tuple[str, str]:
        names = self.rows[row].name, self.columns[column].name
        return (names[1], names[0]) if self.turned else names


def ways_in_a_table(mention: Mention) -> list[Way]:
    """A table may give percentages without saying so."""
    ways = [way for way in ways_to_read(mention) if way.announced and not way.reading.complement]
    is_bare = not (mention.number.percent or mention.unit or mention.number.whole)
    fits = 1 < abs(mention.number.value) <= 100 or is_a_spread(mention)
    return [*ways, IN_PERCENT] if is_bare and fits else ways


def telling_digits(mention: Mention) -> int:
    """A perfect 1.00 or 100% has one."""
    return len(mention.number.value.normalize().as_tuple().digits)


class _Number:
    """A cell's first, in floats."""

    def __init__(self, mention: Mention) -> None:
        self.mention, self.digits = mention, telling_digits(mention)

    @cached_property
    def _ranges(self) -> list[tuple[float, float]]:
        size, slack = abs(float(self.mention.number.value)), float(reach(self.mention.number))
        return [(size / way.factor, slack / way.factor) for way in ways_in_a_table(self.mention)]

    def agrees(self, value: float) -> bool:
        return any(abs(abs(value) - size) <= slack * 1.001 for size, slack in self._ranges)

    def is_among(self, sizes: Sequence[float]) -> bool:
        ends = ((size - slack, size + slack) for size, slack in self._ranges)
        return any(bisect_left(sizes, low) < bisect_right(sizes, high) for low, high in ends)

    def lines_in(self, results: ResultTable) -> set[str]:
        """Those that may have it."""
        ends = ((size - slack * 1.01, size + slack * 1.01) for size, slack in self._ranges)
        return set().union(*(results.lines_with(low, high) for low, high in ends))

    def distance(self, value: float) -> float:
        return min(factor(value, size) for size, _ in self._ranges)


class Aligner:
    """For one typed table."""

    def __init__(self, typed: TypedTable) -> None:
        self._typed, self._title = typed, words(typed.title)
        self._rests = without_what_all_share([row.name for row in typed.rows])
        self._numbers = {
            (i, j): _Number(numbers[0])
            for i, row in enumerate(typed.rows)
            for j, numbers in enumerate(row.cells)
            if numbers
        }
        self.rows, self._columns = (sorted({at[n] for at in self._numbers}) for n in (0, 1))

    def alignments(self, results: ResultTable) -> Iterator[Alignment]:
        axes = [(results.row_names, results.rows), (results.column_names, list(results.columns))]
        for turned in (False, True):
            (of_rows, all_rows), (of_columns, all_columns) = axes[turned], axes[not turned]
            columns = self._claimed({j: self._header(j, of_columns) for j in self._columns})
            if not any(columns.values()) and len(self._columns) > 1 and not self._meets(results):
                continue
            rows = self._claimed({i: self._row(i, of_rows) for i in self.rows})
            if any(columns.values()) or any(rows.values()):
                pairing = _Pairing(self._numbers, results, turned, self._title)
                self._widen(rows, all_rows, [row.name for row in self._typed.rows])
                self._widen(columns, all_columns, self._typed.headers)
                if found := pairing.of(rows, columns, all_rows, all_columns):
                    yield found

    def _meets(self, results: ResultTable) -> bool:
        """Whether they have two values in common."""
        numbers = (number for number in self._numbers.values() if number.digits > 1)
        return sum(number.is_among(results.sizes) for number in islice(numbers, _MOST)) > 1

    def _header(self, column: int, names: Names) -> Options:
        header = self._typed.headers[column]
        if is_a_change(header):
            return {name: fit for name, fit in names.like(header).items() if fit >= NARROWER}
        if "±" in header or "+/-" in header or not SPREAD.search(header):
            bare = SPREAD.sub("", MEAN.sub("", header))
            only_mean = ["mean"] if bare != header and not words(bare) else []
            return {**names.like(bare), **names.same_as(header, bare, *only_mean)}
        return names.like(header)

    def _row(self, row: int, names: Names) -> Options:
        name, readings, _ = self._typed.rows[row]
        same = names.same_as(*readings)
        if same and len(self.rows) > _MOST:
            return same
        by_first = {other: min(fit, NARROWER) for other, fit in names.like(readings[-1]).items()}
        by_rest = {other: min(fit, CLOSE) for other, fit in names.like(self._rests[row]).items()}
        found = (by_first, by_rest, names.like(name), same)
        return {other: max(fits.get(other, 0) for fits in found) for other in chain(*found)}

    def _widen(
        self, options: dict[int, Options], every: Sequence[str], typed: Sequence[str]
    ) -> None:
        """A line that stands alone, like "Value", is the only one that the results have, or the
        one that the words above the table name."""
        if len(options) > 1 or any(options.values()):
            return
        [at] = options
        if is_a_change(typed[at]):
            return
        if len(every) == 1:
            is_open = is_one_of_several(every[0]) and not _in_title(every[0], self._title)
            options[at] = {every[0]: WIDER if is_open or words(typed[at]) else CLOSE}
        elif not words(typed[at]):
            named = (name for name in every if frozenset() < words(plain(name)) <= self._title)
            options[at] = dict.fromkeys(named, NARROWER)

    def _claimed(self, options: Mapping[int, Options]) -> dict[int, Options]:
        """A line that has one typed line's very name is no option for the others."""

        def rank(item: tuple[str, float]) -> tuple[int, int, float]:
            return -_grade(item[1]), -_in_title(item[0], self._title), -item[1]

        taken = {name for found in options.values() for name, fit in found.items() if fit == SAME}
        left = (
            (at, [item for item in found.items() if item[1] == SAME or item[0] not in taken])
            for at, found in options.items()
        )
        return {at: dict(sorted(items, key=rank)[:_OPTIONS]) for at, items in left}


def _in_title(name: str, title: Words) -> int:
    """How many of its words stand above the table. Under "Recall", "Cats" is `cats.recall`."""
    return len(title & words(plain(name)))


def _grade(fit: float) -> int:
    """A word more or less in a name does not change it."""
    return int(fit * 10 + 0.01)


class _Pairing:
    def __init__(
        self,
        numbers: Mapping[tuple[int, int], _Number],
        results: ResultTable,
        turned: bool,
        title: Words,
    ) -> None:
        self._numbers, self._results, self._turned, self._title = numbers, results, turned, title

    def _value(self, row: str, column: str) -> float | None:
        fact = self._results.value(*((column, row) if self._turned else (row, column)))
        return None if fact is None else float(fact.value)

    def _by_values(self, axis: int, every: Sequence[str]) -> "_Lines":
        """Only a line that has one of a typed line's numbers can be known by its values."""

        @cache
        def lines(at: int) -> list[str]:
            own = (n for place, n in self._numbers.items() if place[axis] == at and n.digits > 1)
            holding = set[str]().union(*(number.lines_in(self._results) for number in own))
            return [name for name in every if name in holding]

        return lines if len(every) <= _MOST else lambda at: []

    def of(
        self,
        rows: Mapping[int, Options],
        columns: Mapping[int, Options],
        every_row: Sequence[str],
        every_column: Sequence[str],
    ) -> Alignment | None:
        all_rows, all_columns = self._by_values(0, every_row), self._by_values(1, every_column)

        def across(known: Mapping[int, Iterable[str]]) -> "_Cells":
            return lambda i, row: (
                (self._numbers[i, j], [v for c in names if (v := self._value(row, c)) is not None])
                for j, names in list(known.items())[:_SAMPLE]
                if (i, j) in self._numbers
            )

        def down(known: Mapping[int, Iterable[str]]) -> "_Cells":
            return lambda j, column: (
                (
                    self._numbers[i, j],
                    [v for r in names if (v := self._value(r, column)) is not None],
                )
                for i, names in list(known.items())[:_SAMPLE]
                if (i, j) in self._numbers
            )

        assign = partial(_assign, self._title)
        named = {j: names for j, names in columns.items() if names}
        if not named:
            named = _chosen(assign(columns, all_columns, down(rows)))
        by_row = assign(rows, all_rows, across(named)) if named else {}
        by_column = assign(columns, all_columns, down(_chosen(by_row))) if by_row else {}
        by_row = assign(rows, all_rows, across(_chosen(by_column))) if by_column else {}
        return Alignment(by_row, by_column, self._turned) if by_row else None


_Lines = Callable[[int], Sequence[str]]  # of the results, that a typed one may be
# For a typed line and a line of the results: each typed number, with the values that it may be.
_Cells = Callable[[int, str], Iterable[tuple[_Number, list[float]]]]


def _chosen(lines: Mapping[int, Line]) -> dict[int, Options]:
    return {at: {line.name: line.fit} for at, line in lines.items()}


class _Bid(NamedTuple):
    """The higher wins."""

    mostly_agrees: bool
    fit: float
    agreeing: int
    cells: int
    closeness: float
    at: int
    name: str
    company: int = 0  # the words that it shares with the lines that agree
    titled: int = 0  # and with what stands above the table

    @property
    def strength(self) -> tuple[int, ...]:
        """What tells two apart."""
        fit = _grade(self.fit)
        return self.mostly_agrees, self.company, fit, self.agreeing, self.titled, self.cells


def _assign(
    title: Words, options: Mapping[int, Options], by_values: _Lines, cells: _Cells
) -> dict[int, Line]:
    """Each typed line gets at most one, and no two get the same."""
    bids: list[_Bid] = []
    taken = {name for found in options.values() for name, fit in found.items() if fit >= CLOSE}
    for at, named in options.items():
        own = [bid for name, fit in named.items() if (bid := _bid(at, name, fit, cells))]
        if not any(bid.mostly_agrees or bid.fit >= CLOSE for bid in own):
            others = (name for name in by_values(at) if name not in named and name not in taken)
            own += filter(None, (_bid(at, name, BY_VALUES, cells) for name in others))
        bids += (bid._replace(titled=_in_title(bid.name, title)) for bid in own)
    # Where "Ridge" turns out to be `ridge, new data`, "Lasso" is `lasso, new data`.
    leading = {bid.at: bid for bid in sorted(bids, key=lambda bid: bid.strength)}.values()
    if shown := [
        words(plain(b.name)) for b in leading if b.mostly_agrees and WIDER <= b.fit < CLOSE
    ]:
        shared = frozenset.intersection(*shown)
        bids = [
            bid if bid.mostly_agrees else bid._replace(company=len(shared & words(plain(bid.name))))
            for bid in bids
        ]
    bids.sort(key=lambda bid: (bid.strength, bid.fit, bid.closeness), reverse=True)
    by_line: dict[object, list[_Bid]] = {}
    for bid in bids:
        by_line.setdefault(bid.at, []).append(bid)
        by_line.setdefault(bid.name, []).append(bid)
    found: dict[int, Line] = {}
    used: set[str] = set()
    for bid in bids:
        if bid.at in found or bid.name in used:
            continue
        used.add(bid.name)
        # Of "F1 (old)" and "F1 (new)", nothing says which one `f1` is.
        wanting = (b for b in by_line[bid.name] if b.at != bid.at and b.at not in found)
        if bid.mostly_agrees or all(b.strength < bid.strength for b in wanting):
            left = (b for b in by_line[bid.at] if b.name not in used)
            found[bid.at] = Line(bid.name, bid.fit, any(b.strength >= bid.strength for b in left))
    return found


def _bid(at: int, name: str, fit: float, cells: _Cells) -> _Bid | None:
    pairs = [(number, values) for number, values in cells(at, name) if values]
    agreeing = [number for number, values in pairs if any(map(number.agrees, values))]
    mostly = 2 * len(agreeing) >= len(pairs) and sum(n.digits for n in agreeing) > 1
    if not pairs or (fit == BY_VALUES and not (mostly and _is_beyond_chance(agreeing))):
        return None
    distance = sum(min(min(map(number.distance, values)), 10) for number, values in pairs)
    return _Bid(mostly, fit, len(agreeing), len(pairs), -distance / len(pairs), at, name)


def _is_beyond_chance(agreeing: Sequence[_Number]) -> bool:
    different = {number.mention.key: number.digits for number in agreeing if number.digits > 1}
    return sum(different.values()) >= _DIGITS or (len(agreeing) == 1 and agreeing[0].digits > 2)
