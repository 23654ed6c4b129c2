"""The tables that results form: as they are printed or saved, and cut in other ways.

`{"rf": {"test": {"f1": 0.8}}}` may be typed with a row "rf" and a column "test f1", or with a row
"rf test". With one such file for each model, the files are the rows.
"""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache

from pinpress.checks.explaining.names import Names
from pinpress.facts.index import Facts
from pinpress.facts.paths import names_of
from pinpress.facts.series import Series
from pinpress.model.facts import Fact
from pinpress.patterns import regex

MEAN = regex(r"(?i)(?<![a-z])(?:mean|avg|average)(?![a-z])")
SPREAD = regex(r"(?i)(?<![a-z])(?:std|sd|stdev|stddev|std\.? ?dev|se|sem|stderr)(?![a-z])")
_SECOND = ", number 2"
_APART = "\0"  # before what only keeps two equal names apart
_DEEPEST = 3  # names that a row may take of each value's
_LONG = 40  # rows of a column, above which its table is only taken as it stands
_REPEATS = 12  # of one name, above which the values are a log

Cell = Fact | Series  # a series where several rows have one name, as the seeds of a model do


class ResultTable:
    """`columns` has each one's cells by their rows. `aliases` are other names for rows."""

    def __init__(
        self,
        facts: Facts,
        columns: Mapping[str, Mapping[str, Cell]],
        aliases: Iterable[tuple[str, str]] = (),
    ) -> None:
        self._facts, self.columns, self._aliases = facts, columns, aliases

    @cached_property
    def rows(self) -> list[str]:
        return list(dict.fromkeys(row for cells in self.columns.values() for row in cells))

    @cached_property
    def sizes(self) -> list[float]:
        cells = (cell for column in self.columns.values() for cell in column.values())
        return sorted(abs(float(cell.value)) for cell in cells if isinstance(cell, Fact))

    def lines_with(self, low: float, high: float) -> set[str]:
        """The rows and the columns that have a value of such a size."""
        first, last = bisect_left(self._cells, (low,)), bisect_left(self._cells, (high,))
        return {name for _, row, column in self._cells[first:last] for name in (row, column)}

    @cached_property
    def _cells(self) -> list[tuple[float, str, str]]:
        places = ((row, column) for column, cells in self.columns.items() for row in cells)
        return sorted((abs(float(f.value)), *at) for at in places if (f := self.value(*at)))

    @cached_property
    def row_names(self) -> Names:
        own = ((plain(row), row) for row in self.rows if row[:1] != "#")
        return Names([*own, *self._aliases])

    @cached_property
    def column_names(self) -> Names:
        means = ((MEAN.sub("", plain(name)), name) for name in self.columns if MEAN.search(name))
        own = [(plain(name), name) for name in self.columns]
        return Names([*own, *means, *_without_their_prefix(own)])

    @cached_property
    def _spreads(self) -> Names:
        found = (name for name in self.columns if SPREAD.search(name) or name.endswith(_SECOND))
        return Names((f"of {SPREAD.sub('', n).removesuffix(_SECOND)} spread", n) for n in found)

    def value(self, row: str, column: str) -> Fact | None:
        cell = self.columns[column].get(row)
        return self._facts.summary(cell, "mean") if isinstance(cell, Series) else cell

    def spreads(self, row: str, column: str) -> list[Fact]:
        """What may stand after a ±. Of several rows, it is either kind of standard deviation."""
        if isinstance(cell := self.columns[column].get(row), Series):
            kinds = ("standard deviation", "population standard deviation")
            return [self._facts.summary(cell, kind) for kind in kinds]
        found = list(self._spreads.same_as(f"of {MEAN.sub('', column)} spread"))
        cell = self.columns[found[0]].get(row) if len(found) == 1 else None
        return [cell] if isinstance(cell, Fact) else []


def plain(name: str) -> str:
    return name.partition(_APART)[0]


def is_one_of_several(name: str) -> bool:
    """As the row is that stands for one model's file."""
    return _APART in name


def _without_their_prefix(names: Sequence[tuple[str, str]]) -> list[tuple[str, str]]:
    """A word that most of them start with, like `eval_`, tells none apart."""
    parted = [(*re.split("[ _./]", text, maxsplit=1), name) for text, name in names]
    starts = Counter(parts[0] for parts in parted if len(parts) > 2)
    shared = {start for start, n in starts.items() if n > 2 and 3 * n > 2 * len(names)}
    return [(parts[1], parts[2]) for parts in parted if len(parts) > 2 and parts[0] in shared]


@lru_cache(maxsize=2)  # a look at a document's history and its check go by the same facts
def result_tables(facts: Facts) -> Sequence[ResultTable]:
    return list(_every_cut(facts))


def _every_cut(facts: Facts) -> Iterator[ResultTable]:
    yield from _as_they_stand(facts)
    in_files = defaultdict(list)
    for fact, series in facts.series_of.items():
        if fact.origin.script in facts.files and fact.firm and len(series.rows) <= _LONG:
            in_files[fact.origin.script].append((names_of(fact), fact))
    for label, named in in_files.items():
        yield from _cut(facts, named, facts.files[label])
    if len(in_files) > 1:
        for depth in (1, 2):
            every = (
                ((f"{facts.files[label]}{_APART}{label}", *names), fact)
                for label, named in in_files.items()
                for names, fact in named
            )
            yield from _table(facts, every, depth)
        yield from _of_seeds(facts, in_files)


def _of_seeds(facts: Facts, files: Collection[str]) -> Iterator[ResultTable]:
    """Each file as one row, which stands for its own few rows."""
    columns: dict[str, dict[str, Cell]] = defaultdict(dict)
    for series in facts.series:
        label, slots = series.facts[0].origin.script, [fact.slot for fact in series.facts]
        is_unnamed = all(slot and not slot.group for slot in slots)
        if label in files and series.is_a_column and is_unnamed and len(slots) <= _REPEATS:
            row = f"{facts.files[label]}{_APART}{label}"
            columns[series.name.rpartition(": ")[2]][row] = series
    if columns:
        yield ResultTable(facts, columns)


def _as_they_stand(facts: Facts) -> Iterator[ResultTable]:
    tables = defaultdict(list)
    for series in facts.series:
        if slot := series.facts[0].slot:
            prefix = series.name.rpartition(": ")[0]
            tables[series.facts[0].origin.output, slot.table, prefix].append(series)
    groups: dict[Series, dict[str, Cell]] = defaultdict(dict)
    for (series, name), group in facts.groups.items() if tables else ():
        groups[series][name] = group
    for together in tables.values():
        columns = {s.name.rpartition(": ")[2]: {**groups[s], **s.rows} for s in together}
        slots = [(fact.slot, row) for series in together for row, fact in series.rows.items()]
        # A series leaves the figures out of its rows' names, but they may be typed with them.
        aliases = dict.fromkeys((name, row) for s, row in slots if s for name in (s.group, s.row))
        counts = Counter(name for name, _ in aliases)
        yield ResultTable(facts, columns, [(n, row) for n, row in aliases if n and counts[n] == 1])


def _cut(
    facts: Facts, named: Sequence[tuple[tuple[str, ...], Fact]], name: str
) -> Iterator[ResultTable]:
    """One file: as one row, and with its first names as rows. In a notebook each output is one."""
    if len({fact.origin.output for _, fact in named}) > 1 and named[0][1].origin.part == "output":
        by_output = (
            ((f"{' '.join(fact.headings[:1])}{_APART}{fact.origin.cell}", *names), fact)
            for names, fact in named
        )
        yield from _table(facts, by_output, 1)
        return
    row = f"{name}{_APART}" if name else ""
    yield from _table(facts, (((row, *names), fact) for names, fact in named), 1)
    for depth in range(1, _DEEPEST + 1):
        yield from _table(facts, named, depth)
    titled = [((fact.headings[0], *names), fact) for names, fact in named if fact.headings]
    yield from _table(facts, titled, 1)


def _table(
    facts: Facts, named: Iterable[tuple[Sequence[str], Fact]], depth: int
) -> Iterator[ResultTable]:
    """The first `depth` names of each value are its row's, and the others its column's."""
    cells = defaultdict(list)
    for names, fact in named:
        if len(names) > depth:
            row = " ".join(map(plain, names[:depth])) + "".join(re.findall(f"{_APART}.*", names[0]))
            cells[row, " ".join(names[depth:])].append(fact)
    columns: dict[str, dict[str, Cell]] = defaultdict(dict)
    for (row, column), alike in cells.items():
        for n, fact in enumerate(alike if len(alike) <= _REPEATS else ()):
            columns[f"{column}{_APART}{n}" if n else column][row] = fact
    if columns:
        yield ResultTable(facts, columns)
