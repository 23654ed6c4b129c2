"""A document's outputs, line by line: where each value stands, and what the line said before."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import cached_property
from itertools import zip_longest
from typing import NamedTuple

from pinpress.facts.index import Facts
from pinpress.facts.noise import steady, steady_line
from pinpress.facts.outputs import Aside, readable_parts
from pinpress.facts.tables import Grid
from pinpress.model.documents import Document
from pinpress.model.facts import Exhibit, Fact
from pinpress.model.runs import Run, RunResult, Table
from pinpress.numbers.reading import Number, read_numbers
from pinpress.snapshots.comparing import same_output

BETWEEN_CELLS = " | "  # as a snapshot writes a table's row
_MOST_COMPARED = 1_000  # lines of one output, since difflib is quadratic


class Value(NamedTuple):
    start: int
    end: int
    id: int  # its place among the document's facts


@dataclass
class Piece:
    """A line of text, or a table's cell."""

    text: str
    values: list[Value] = field(default_factory=list)


@dataclass
class Line:
    """If it has changed, `old` is what it replaced, and `gone` the lines that came after that."""

    pieces: list[Piece]
    in_table: bool = False
    aside: bool = False  # no snapshot keeps it
    changed: bool = False
    old: str | None = None
    gone: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return BETWEEN_CELLS.join(piece.text for piece in self.pieces)


Part = list[Line]  # some text, or one table


class Lines:
    """`cells` has the parts of each output by script and cell, and `tables` each frame by script
    and name. `before` has old outputs under a snapshot's headings."""

    def __init__(
        self, document: Document, facts: Facts, before: Mapping[str, Sequence[str]]
    ) -> None:
        self._facts, self._tolerance = facts, document.rules.tolerance
        self.ids = {fact: n for n, fact in enumerate(facts.all)}
        self.placed: set[int] = set()
        self.cells: dict[tuple[str, int], list[Part]] = {}
        self.tables: dict[tuple[str, str], Part] = {}
        self._printed: dict[tuple[str, int, int], list[Fact]] = defaultdict(list)
        self._held: dict[tuple[str, str, tuple[int, int]], list[Fact]] = defaultdict(list)
        for fact in facts.all:
            origin = fact.origin
            if origin.part == "output":
                self._printed[origin.script, origin.cell, origin.line].append(fact)
            elif fact.cell and fact.key.startswith(f"{origin.name}: "):
                self._held[origin.script, origin.name, fact.cell].append(fact)
        for run in facts.runs.values():
            label, every = run.script.label, list[Line]()
            for cell in range(len(run.result.cells)):
                parts = self.cells[label, cell] = list(self._parts(run, cell))
                every += (line for part in parts for line in part)
            self._compare(before.get(f"output {label}"), every)
            calls = (c for c in document.calls[::-1] if (c.name, c.script) == ("table", label))
            digits = {str(call.target): call.digits for call in calls}
            for name, table in tables_of(run.result).items():
                part = self.tables[label, name] = self._table(label, name, table, digits.get(name))
                self._compare(before.get(f"table {label} {name}"), part)

    def showing(self, facts: Iterable[Fact]) -> list[int]:
        """The values to light up for a source: itself, and whatever else shows the same one."""
        return sorted({id for fact in facts for id in self._alike.get(self._facts.held(fact), ())})

    def named_in(self, exhibits: Iterable[Exhibit]) -> list[Fact]:
        """The values that an expression reads, as far as it names them outright."""
        return list(filter(None, (self._named.get(exhibit.quote) for exhibit in exhibits)))

    @cached_property
    def _alike(self) -> dict[Fact, list[int]]:
        found = defaultdict(list)
        for fact, id in self.ids.items():
            if fact.kind != "literal":
                found[self._facts.held(fact)].append(id)
        return found

    @cached_property
    def _named(self) -> dict[str, Fact]:
        held = (fact for fact in self.ids if fact.origin.part != "output")
        return {fact.quote: fact for fact in held}

    def _parts(self, run: Run, cell: int) -> Iterator[Part]:
        """They are counted as a fact's origin counts them."""
        done = 0
        for part in readable_parts(run.result.cells[cell]):
            at = run.script.label, cell
            if isinstance(part, Grid):
                rows = enumerate([part.headers, *part.rows], done + 1)
                yield [self._row(row, self._printed.get((*at, n), [])) for n, row in rows]
                done += len(part.rows) + 1
            else:
                texts = enumerate(part.removesuffix("\n").split("\n"), done + 1)
                pieces = (self._text(text, self._printed.get((*at, n), [])) for n, text in texts)
                yield [Line([piece], aside=isinstance(part, Aside)) for piece in pieces]
                done += part.count("\n")

    def _text(self, text: str, facts: list[Fact]) -> Piece:
        """A value is marked only where the line has its digits at its position."""
        numbers = _numbers(steady_line(text, self._facts.volatile) or "") if facts else []
        found = (
            (number, fact)
            for fact in facts
            for number in numbers[fact.spot[1] - 1 : fact.spot[1]]
            if number.value == fact.value and text[number.start : number.end] == number.text
        )
        return Piece(text, sorted({n.start: self._value(n, fact) for n, fact in found}.values()))

    def _row(self, texts: Sequence[str], facts: list[Fact]) -> Line:
        in_cells = ([f for f in facts if f.cell and f.cell[1] == n + 1] for n in range(len(texts)))
        return Line(list(map(self._cell, texts, in_cells)), in_table=True)

    def _cell(self, text: str, facts: Sequence[Fact]) -> Piece:
        numbers = _numbers(text) if facts else []
        is_clear = len(numbers) == len(facts)
        return Piece(text, list(map(self._value, numbers, facts)) if is_clear else [])

    def _table(self, label: str, name: str, table: Table, digits: int | None) -> Part:
        def line(at: int, texts: Sequence[str]) -> Line:
            facts = (self._held.get((label, name, (at, n + 1)), ()) for n in range(len(texts)))
            return Line(list(map(self._cell, texts, facts)), in_table=True)

        return [line(n, row) for n, row in enumerate([table.headings(), *table.shown(digits)])]

    def _value(self, number: Number, fact: Fact) -> Value:
        self.placed.add(self.ids[fact])
        return Value(number.start, number.end, self.ids[fact])

    def _compare(self, before: Sequence[str] | None, lines: Sequence[Line]) -> None:
        """Lines are paired by their words, so that a new row does not shift all below it."""
        if before is None:
            return
        volatile = self._facts.volatile
        old = [text for text in steady(before, volatile) if text][:_MOST_COMPARED]
        kept = ((line, steady([line.text], volatile)) for line in lines if not line.aside)
        new = [(line, texts[0]) for line, texts in kept if texts][:_MOST_COMPARED]
        shapes = [list(map(_shape, texts)) for texts in (old, [text for _, text in new])]
        for _, first, last, start, end in SequenceMatcher(
            None, shapes[0], shapes[1], autojunk=False
        ).get_opcodes():
            for was, now in zip_longest(old[first:last], new[start:end]):
                if now is None and was is not None and new:
                    new[max(end - 1, 0)][0].gone.append(was)
                elif now and (was is None or not same_output([was], [now[1]], self._tolerance)):
                    now[0].changed, now[0].old = True, was


def tables_of(result: RunResult) -> dict[str, Table]:
    """Its frames, or the one table that a file of results is."""
    leaves = ((name, leaf) for name, some in result.small.items() for leaf in some)
    whole = {name: leaf for name, (path, leaf) in leaves if isinstance(leaf, Table) and not path}
    return {**whole, **result.tables}


def _numbers(text: str) -> list[Number]:
    return [number for number in read_numbers(text) if not number.notation]


def _shape(line: str) -> str:
    return " ".join(re.sub(r"[-+−]?\d[\d.,]*(?:e[-+]?\d+)?", " # ", line[:300]).split())
