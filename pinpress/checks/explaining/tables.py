"""Matches each typed table as a whole with a table of results, and then each cell with its own."""

import statistics
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from pinpress.checks.explaining.aligning import Aligner, Alignment, telling_digits, ways_in_a_table
from pinpress.checks.explaining.candidates import Candidate, factor, work_out
from pinpress.checks.explaining.grids import TypedTable, all_tables, is_a_spread, typed_tables
from pinpress.checks.explaining.layout import Layout
from pinpress.checks.explaining.names import CLOSE, NARROWER, WIDER
from pinpress.checks.explaining.readings import Way
from pinpress.checks.explaining.result_tables import MEAN, ResultTable, result_tables
from pinpress.checks.prose.mentions import Mention
from pinpress.english.words import words
from pinpress.facts.index import Facts
from pinpress.model.documents import Document
from pinpress.model.facts import Fact
from pinpress.numbers.prose import numbers_of

_SAME_SCALE = 3  # a value that is off by more may be in another unit
_SAMPLE = 40  # cells of a column that its reading is chosen by

_Pairs = Sequence[tuple[Mention, Sequence[Fact]]]  # typed numbers, with what each may stand for


class Cell(NamedTuple):
    """What a typed cell's row and column hold in the results."""

    candidate: Candidate
    certain: bool  # no other table or reading fits as well, so `fix` may write it
    firm: bool = True  # if the number differs, it is wrong, and not about something else
    fit: float = 1  # of its row's and its column's names
    rival: Candidate | None = None  # another value, which another file has under these names
    column_agrees: bool = False  # in some cell
    is_backed: bool = False  # most of its table's cells agree
    among: Collection[Mention] = ()  # the cells of its table that have a value in the results


class _Match(NamedTuple):
    typed: TypedTable
    cells: dict[Mention, Cell]
    right: frozenset[Mention]
    strays: list[Sequence[Mention]]  # the numbers of each row that matches none

    @property
    def is_mostly_right(self) -> bool:
        return 2 * len(self.right) > len(self.cells)

    @property
    def merit(self) -> float:
        return sum(min(telling_digits(m), 3) for m in self.right) + sum(
            c.fit for c in self.cells.values()
        )


class Tables:
    def __init__(
        self, document: Document, facts: Facts, layout: Layout, mentions: Sequence[Mention]
    ) -> None:
        self._document, self._facts = document, facts
        self._layout, self._mentions = layout, mentions

    @cached_property
    def cells(self) -> Mapping[Mention, Cell]:
        return {
            mention: cell._replace(is_backed=match.is_mostly_right, among=match.cells.keys())
            for match in self._matches
            for mention, cell in match.cells.items()
        }

    @cached_property
    def strays(self) -> list[Sequence[Mention]]:
        return [row for match in self._matches for row in match.strays]

    @cached_property
    def _matches(self) -> list[_Match]:
        kind = all_tables if self._facts.files else typed_tables
        typed = list(kind(self._document, self._mentions))
        results = result_tables(self._facts) if typed else []
        found = [match for table in typed if (match := self._best(table, results))]
        # Beside a table that has these results, one that has few of them is about others.
        taken = {m.cells[x].candidate.fact for m in found if m.is_mostly_right for x in m.right}

        def is_about_others(match: _Match) -> bool:
            theirs = sum(cell.candidate.fact in taken for cell in match.cells.values())
            return not match.is_mostly_right and 2 * theirs > len(match.cells)

        return [match for match in found if not is_about_others(match)]

    def _best(self, typed: TypedTable, results: Sequence[ResultTable]) -> _Match | None:
        aligner = Aligner(typed)
        found = [
            match
            for table in results
            for alignment in aligner.alignments(table)
            if (match := self._match(typed, len(aligner.rows), table, alignment))
        ]

        def merit(match: _Match) -> tuple[float, int, float]:
            fact = next(iter(match.cells.values())).candidate.fact
            titled = words(typed.title) & words(self._facts.files.get(fact.origin.script, ""))
            nearness = self._layout.nearness(typed.start, fact) + self._facts.is_seen(fact)
            return round(match.merit, 3), len(titled), round(nearness, 1)

        if not found:
            return None
        best, *others = sorted(found, key=merit, reverse=True)
        if typed.is_quoted and not best.right:
            return None
        cells = dict(best.cells)
        for other in others:
            for mention, cell in other.cells.items():
                if mention in cells:
                    cells[mention] = _beside(mention, cells[mention], best, cell, other)
                elif other.is_mostly_right and len(other.right) > 1:  # from a second file
                    cells[mention] = cell._replace(certain=False, firm=False)
                elif self._lists_results(typed) and cell.fit >= CLOSE * CLOSE:
                    cells[mention] = cell._replace(certain=False)
        if not best.is_mostly_right and any(
            c.certain > cells[m].certain for m, c in best.cells.items()
        ):
            cells = {m: cell._replace(certain=False) for m, cell in cells.items()}
        if typed.is_quoted and not best.is_mostly_right:
            cells = {m: cell._replace(certain=False, firm=False) for m, cell in cells.items()}
        right = frozenset(m for m, cell in cells.items() if cell.candidate.gives(m))
        strays = [row for row in best.strays if cells.keys().isdisjoint(row)]
        return _Match(typed, cells, right, strays)

    def _lists_results(self, typed: TypedTable) -> bool:
        """As "Metric | Value" does. Each of its rows may come from another file, or from none."""
        filled = {j for row in typed.rows for j, numbers in enumerate(row.cells) if numbers and j}
        return bool(self._facts.files) and len(filled) == 1

    def _match(
        self, typed: TypedTable, size: int, results: ResultTable, lines: Alignment
    ) -> _Match | None:
        """`size` is the number of typed rows that have a number."""
        found = self._as_a_whole(typed, size, results, lines)
        if found or not self._facts.files:
            return found
        # Of a few rows among many, only their very names say that they are these results.
        rows = {i: line for i, line in lines.rows.items() if line.fit >= CLOSE}
        if self._lists_results(typed):
            is_named = len(rows) > 1 or any(len(words(typed.rows[i].name)) > 1 for i in rows)
        else:
            is_named = bool(rows) and sum(c.fit >= CLOSE for c in lines.columns.values()) > 1
        if is_named:
            listed = typed._replace(is_prose=True)
            found = self._as_a_whole(listed, len(rows), results, lines._replace(rows=rows))
        return found and found._replace(strays=[])

    def _as_a_whole(
        self, typed: TypedTable, size: int, results: ResultTable, lines: Alignment
    ) -> _Match | None:
        columns: dict[tuple[str, bool], list[tuple[Mention, Sequence[Fact]]]] = defaultdict(list)
        places: dict[Mention, tuple[int, int]] = {}
        for i, j in ((i, j) for i in lines.rows for j in lines.columns):
            numbers, (row, column) = typed.rows[i].cells[j], lines.place(i, j)
            if numbers and (fact := results.value(row, column)):
                columns[column, False].append((numbers[0], [fact]))
                if (
                    numbers[1:]
                    and is_a_spread(numbers[1])
                    and (facts := results.spreads(row, column))
                ):
                    columns[column, True].append((numbers[1], facts))
                places |= dict.fromkeys(numbers[:2], (i, j))
        cells = {m: cell for column in columns.values() for m, cell in self._column(column)}
        right = frozenset(m for m, cell in cells.items() if cell.candidate.gives(m))
        is_telling = sum(telling_digits(m) - 1 for m in right) > 3 and 2 * len(right) > len(cells)
        if len(cells) < min(size, 2) + (not typed.is_prose and size < 2) or not (
            is_telling or 2 * len(lines.rows) >= size
        ):
            return None
        cells = dict(self._weighed(cells, right, places, lines))
        strays: list[Sequence[Mention]] = [
            numbers
            for i, row in enumerate(typed.rows)
            if i not in lines.rows and len(lines.columns) > 1 and 2 * len(lines.rows) >= size
            if (numbers := [m for j in lines.columns for m in row.cells[j][:2]])
        ]
        return _Match(typed, cells, right, [] if lines.turned else strays) if cells else None

    def _weighed(
        self,
        cells: Mapping[Mention, Cell],
        right: frozenset[Mention],
        places: Mapping[Mention, tuple[int, int]],
        lines: Alignment,
    ) -> Iterator[tuple[Mention, Cell]]:
        """A row or column is known by its name, or by a value that agrees. Where a whole table
        differs, most of its names have to be known, and a loose one is taken on their word."""
        proved = [{places[m][n] for m in right if telling_digits(m) > 1} for n in (0, 1)]
        fits = [[line.fit for line in axis.values()] for axis in (lines.rows, lines.columns)]
        is_stale = 2 * len(right) <= len(cells)
        weaker, stronger = sorted(map(statistics.median_high, fits))
        is_open = any(line.rivalled for line in (*lines.rows.values(), *lines.columns.values()))
        is_half_named = stronger >= NARROWER and weaker >= WIDER and len(cells) > 2 and not is_open
        is_named = weaker >= NARROWER or is_half_named
        is_lone_guess = len(cells) == 1 and not right and min(fits[0][0], fits[1][0] + 0.2) < CLOSE
        if not (is_named or any(proved)) or is_lone_guess:
            return
        for mention, cell in cells.items():
            (i, j), candidate = places[mention], cell.candidate
            own = [(lines.rows[i], i in proved[0]), (lines.columns[j], j in proved[1])]
            known = all(agrees or line.fit >= CLOSE for line, agrees in own)
            is_rivalled = any(line.rivalled for line, _ in own)
            certain = known and cell.certain and not is_rivalled
            is_of_a_file = candidate.fact.origin.script in self._facts.files
            is_near = factor(candidate.value, mention.number.value) < _SAME_SCALE
            if mention in right or known or (is_of_a_file and is_near and not mention.exempt):
                is_exact = (
                    telling_digits(mention) > (1 if weaker >= NARROWER else 2)
                    and not mention.number.whole
                )
                is_told = is_stale and is_named and is_exact and not is_rivalled
                firm = cell.firm and (known or is_told)
                fit = own[0][0].fit * own[1][0].fit
                yield mention, cell._replace(certain=certain, firm=firm, fit=fit)

    def _column(self, pairs: _Pairs) -> Iterator[tuple[Mention, Cell]]:
        """All its cells are read in one way. A spread may be either kind of standard deviation."""
        sample, kinds = pairs[:_SAMPLE], range(min(len(facts) for _, facts in pairs))

        def merit(option: tuple[int, Way]) -> tuple[int, float]:
            found = [(m, self._candidate(m, facts[option[0]], option[1])) for m, facts in sample]
            off = statistics.median(factor(c.value, m.number.value) for m, c in found)
            return sum(c.gives(m) for m, c in found), -off

        mention, (first, *_) = pairs[0]
        ways = [way for way in ways_in_a_table(mention) if way.suits(first.unit, first.percent)]
        if not ways:
            return
        kind, way = max(((k, w) for k in kinds for w in ways), key=merit)
        agreeing, off = merit((kind, way))
        firm = bool(agreeing) or -off < _SAME_SCALE
        for mention, facts in pairs:
            found = self._own(mention, facts[kind], way, pairs[0])
            if found.gives(mention) or not self._lacks_the_digits(mention, found):
                is_pooled = not agreeing and self._is_pooled(mention, found.fact)
                certain = firm and not is_pooled and bool(agreeing or not kinds[1:])
                in_scale = factor(found.value, mention.number.value) < _SAME_SCALE**3
                digits = found.has_the_digits_of(mention.number)
                is_doubted = is_pooled and found.fact.origin.script in self._facts.found
                cell = Cell(found, certain and in_scale and digits, firm and not is_doubted)
                yield mention, cell._replace(column_agrees=bool(agreeing))

    def _lacks_the_digits(self, mention: Mention, found: Candidate) -> bool:
        """0.00 may stand for 0.004. But a 1.0 above a 0.963 has only lost its zeros."""
        column, own = self._facts.series_of.get(found.fact), found.fact.quantum
        finest = (
            min((f.quantum or own or 0 for f in column.facts[:_SAMPLE]), default=0)
            if column
            else own
        )
        doubt = found.doubt * finest / own if own and finest else found.doubt
        return abs(found.value - mention.number.value) <= doubt

    def _is_pooled(self, mention: Mention, fact: Fact) -> bool:
        """A mean that the header doesn't ask for: over rows of different names, or over a whole
        file, which may be a log, where the cell has no ±."""
        if fact not in self._facts.summarised or any(map(MEAN.search, mention.passage.headers[:1])):
            return False
        groups = {f.slot.group for f in self._facts.summarised[fact][0].facts if f.slot}
        last = Mention(numbers_of(mention.passage)[-1], mention.passage)
        return len(groups) > 1 or (groups == {""} and not is_a_spread(last))

    def _own(
        self, mention: Mention, fact: Fact, way: Way, first: tuple[Mention, Sequence[Fact]]
    ) -> Candidate:
        """A cell may have another unit than its column's first, as in "980 ms" and "1.2 s", and
        a column of results may hold a percentage beside a fraction."""
        alike = (mention.unit, mention.number.percent) == (first[0].unit, first[0].number.percent)
        usual, size = self._candidate(mention, fact, way), mention.number.value
        if alike and fact.unit == first[1][0].unit and factor(usual.value, size) < _SAME_SCALE**3:
            return usual
        ways = (w for w in ways_in_a_table(mention) if w.suits(fact.unit, fact.percent))
        found = [self._candidate(mention, fact, w) for w in ways] or [usual]
        return min(found, key=lambda candidate: factor(candidate.value, size))

    def _candidate(self, mention: Mention, fact: Fact, way: Way) -> Candidate:
        if fact.value < 0 and not mention.number.sign:
            turned = work_out(self._facts, "", [fact], way.reading._replace(negated=True))
            if turned.gives(mention):
                return turned
        return work_out(self._facts, "", [fact], way.reading)


def _beside(mention: Mention, cell: Cell, best: _Match, other: Cell, second: _Match) -> Cell:
    """What becomes of a cell of the best match, where a second one has it too."""
    one, two = cell.candidate, other.candidate
    if abs(one.value - two.value) <= max(one.doubt, two.doubt, Decimal("1e-12")):
        return cell
    if one.gives(mention) and two.gives(mention):
        return cell
    is_another_file = one.fact.origin.script != two.fact.origin.script
    fits_alike = other.fit >= cell.fit - 0.15 and 2 * len(second.cells) > len(best.cells)
    if two.gives(mention):  # the number may be right, and the table be drawn from both
        is_named = other.fit >= cell.fit * (NARROWER if is_another_file else 1)
        is_telling = second.is_mostly_right or telling_digits(mention) > 2
        return cell._replace(certain=False, rival=two) if is_named and is_telling else cell
    if one.gives(mention):
        return cell._replace(rival=two) if fits_alike and is_another_file and other.firm else cell
    return cell._replace(certain=False) if fits_alike and not best.is_mostly_right else cell
