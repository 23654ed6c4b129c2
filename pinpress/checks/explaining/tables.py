"""Matches a typed table as a whole with a table of results, by its headers and its rows' names."""

import statistics
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from pinpress.checks.explaining.candidates import Candidate, factor, work_out
from pinpress.checks.explaining.grids import (
    Column,
    ResultTable,
    TypedTable,
    result_tables,
    typed_tables,
)
from pinpress.checks.explaining.layout import Layout
from pinpress.checks.explaining.readings import Way, ways_to_read
from pinpress.checks.prose.mentions import Mention
from pinpress.facts.index import Facts
from pinpress.model.documents import Document
from pinpress.model.facts import Fact

_SAME_SCALE = 3  # a column that is off by more in every cell may be in another unit
_SAMPLE = 40  # cells of a column that its reading is chosen by


class Cell(NamedTuple):
    """What a typed cell's row and column hold in the results."""

    candidate: Candidate
    certain: bool  # no other table or reading fits as well, so `fix` may write it


class _Match(NamedTuple):
    typed: TypedTable
    results: ResultTable
    cells: dict[Mention, Cell]
    strays: list[Sequence[Mention]]  # the numbers of each row that matches none

    @property
    def agreeing(self) -> int:
        return sum(cell.candidate.gives(m) for m, cell in self.cells.items())

    @property
    def is_mostly_right(self) -> bool:
        return 2 * self.agreeing > len(self.cells)


class Tables:
    def __init__(
        self, document: Document, facts: Facts, layout: Layout, mentions: Sequence[Mention]
    ) -> None:
        self._document, self._facts, self._layout, self._mentions = (
            document,
            facts,
            layout,
            mentions,
        )

    @cached_property
    def cells(self) -> Mapping[Mention, Cell]:
        return {mention: cell for match in self._matches for mention, cell in match.cells.items()}

    @cached_property
    def strays(self) -> list[Sequence[Mention]]:
        return [row for match in self._matches for row in match.strays]

    @cached_property
    def _matches(self) -> list[_Match]:
        typed = list(typed_tables(self._document, self._mentions))
        results = list(result_tables(self._facts)) if typed else []
        found = [match for table in typed if (match := self._best(table, results))]
        # Beside a table that has these results, one that has few of them is about others.
        taken = {id(match.results) for match in found if match.is_mostly_right}
        return [m for m in found if m.is_mostly_right or id(m.results) not in taken]

    def _best(self, typed: TypedTable, results: Sequence[ResultTable]) -> _Match | None:
        both = (typed, typed.transposed())
        found = [m for table in results for one in both if one and (m := self._match(one, table))]
        if not found:
            return None

        def merit(match: _Match) -> tuple[int, int, float]:
            fact = next(iter(match.cells.values())).candidate.fact
            nearness = self._layout.nearness(typed.start, fact)
            return match.agreeing, len(match.cells), round(nearness + self._facts.is_seen(fact), 1)

        best = max(found, key=merit)
        if best.is_mostly_right:
            return best
        rivals = (m for m in found if len(m.cells) == len(best.cells) and _differ(m, best))
        if typed.is_quoted or any(rivals):  # then nothing says which results it is about
            unsure = {m: cell._replace(certain=False) for m, cell in best.cells.items()}
            return None if typed.is_quoted and not best.agreeing else best._replace(cells=unsure)
        return best

    def _match(self, typed: TypedTable, results: ResultTable) -> _Match | None:
        columns = {
            n: found for n, header in enumerate(typed.headers) if (found := results.column(header))
        }
        rows = [results.row(row.names) for row in typed.rows] if columns else []
        named = [name for name in rows if name]
        if 2 * len(named) < len(rows) or not named or len(set(named)) < len(named):
            return None
        return self._cells(typed, results, columns, rows)

    def _cells(
        self,
        typed: TypedTable,
        results: ResultTable,
        columns: Mapping[int, Column],
        rows: Sequence[str | None],
    ) -> _Match | None:
        """`columns` and `rows` say which of the results' each typed one is."""
        pairs: dict[tuple[int, int], list[tuple[Mention, Sequence[Fact]]]] = defaultdict(list)
        strays: list[Sequence[Mention]] = []
        for row, name in zip(typed.rows, rows, strict=True):
            numbers = [(n, k, m) for n in columns for k, m in enumerate(row.cells[n][:2])]
            strays += [[m for _, _, m in numbers]] if numbers and not name else []
            for n, k, mention in numbers:
                facts = results.facts(columns[n], name, spread=bool(k)) if name else []
                if facts and (not k or typed.has_a_spread(mention)):
                    pairs[n, k].append((mention, facts))
        cells = {m: cell for column in pairs.values() for m, cell in self._column(column)}
        return _Match(typed, results, cells, strays) if len(cells) > 1 else None

    def _column(
        self, pairs: Sequence[tuple[Mention, Sequence[Fact]]]
    ) -> Iterator[tuple[Mention, Cell]]:
        """All its cells are read in one way. A spread may be either kind of standard deviation."""
        sample, kinds = pairs[:_SAMPLE], range(min(len(facts) for _, facts in pairs))

        def merit(option: tuple[int, Way]) -> tuple[int, float]:
            found = [(m, self._candidate(m, facts[option[0]], option[1])) for m, facts in sample]
            off = statistics.median(factor(c.value, abs(m.number.value)) for m, c in found)
            return sum(c.gives(m) for m, c in found), -off

        first = pairs[0][1][0]
        ways = [w for w in ways_to_read(pairs[0][0]) if w.announced and not w.reading.complement]
        options = [(k, w) for k in kinds for w in ways if w.suits(first.unit, first.percent)]
        if not options:
            return
        kind, way = max(options, key=merit)
        agreeing, off = merit((kind, way))
        certain = bool(agreeing) or (-off < _SAME_SCALE and len(kinds) == 1)
        for mention, facts in pairs:
            own = self._own_way(mention, facts[kind], way, pairs[0])
            candidate = self._candidate(mention, facts[kind], own)
            yield mention, Cell(candidate, certain and candidate.has_the_digits_of(mention.number))

    def _own_way(
        self, mention: Mention, fact: Fact, way: Way, first: tuple[Mention, Sequence[Fact]]
    ) -> Way:
        """A cell may have another unit than its column's first, as in "980 ms" and "1.2 s"."""
        alike = (mention.unit, mention.number.percent) == (first[0].unit, first[0].number.percent)
        if alike and fact.unit == first[1][0].unit:
            return way
        ways = (
            w for w in ways_to_read(mention) if w.announced and w.suits(fact.unit, fact.percent)
        )
        size = abs(mention.number.value)
        plain = [w for w in ways if not w.reading.complement] or [way]
        return min(plain, key=lambda w: factor(self._candidate(mention, fact, w).value, size))

    def _candidate(self, mention: Mention, fact: Fact, way: Way) -> Candidate:
        negated = fact.value < 0 and not mention.number.sign
        candidate = work_out(self._facts, "", [fact], way.reading)
        if negated and (
            turned := work_out(self._facts, "", [fact], way.reading._replace(negated=True))
        ).gives(mention):
            candidate = turned
        return candidate


def _differ(one: _Match, other: _Match) -> bool:
    theirs = ((cell.candidate, other.cells.get(m)) for m, cell in one.cells.items())
    return any(
        b is None
        or abs(a.value - b.candidate.value) > max(a.doubt, b.candidate.doubt, Decimal("1e-12"))
        for a, b in theirs
    )
