"""A document's facts, to be looked up by value, by word, by cell, or by a snapshot's place."""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

from pinpress.facts.code import Code
from pinpress.facts.noise import steady
from pinpress.facts.outputs import output_facts, shown_lines
from pinpress.facts.variables import variable_facts
from pinpress.model.documents import Document
from pinpress.model.facts import Fact, Origin, Place, Reading
from pinpress.model.runs import Run
from pinpress.numbers.agreement import Values


class Found(NamedTuple):
    fact: Fact
    certain: bool  # that it is the same quantity, and has not merely taken its position


class Facts:
    def __init__(self, document: Document, runs: Mapping[str, Run]) -> None:
        self.runs = runs
        self.volatile = [re.compile(pattern) for pattern in document.rules.volatile]
        self._document = document
        self._calls = [call for call in document.calls if call.name == "table"]

    @cached_property
    def code(self) -> dict[str, Code]:
        return {name: Code(run.script) for name, run in self.runs.items()}

    @cached_property
    def all(self) -> list[Fact]:
        found: list[Fact] = []
        for name, run in self.runs.items():
            shown = {str(call.target) for call in self._calls if call.script == run.script.label}
            found += variable_facts(name, run, self.code[name], shown, self.volatile)
            found += output_facts(run, self.code[name], self.volatile)
            found += self.code[name].literals()
        return found

    @cached_property
    def outputs(self) -> dict[str, tuple[str, ...]]:
        """What the scripts showed, as a snapshot keeps it."""
        found = {}
        for _, (script, result) in sorted(self.runs.items()):
            lines = shown_lines(output for cell in result.cells for output in cell)
            found[f"output {script.label}"] = steady(lines, self.volatile)
            for call in self._calls:
                if call.script == script.label and (table := result.tables.get(str(call.target))):
                    rows = map(" | ".join, [table.headings(), *table.shown(call.digits)])
                    found.setdefault(
                        f"table {script.label} {call.target}", steady(rows, self.volatile)
                    )
        return found

    @cached_property
    def values(self) -> Values[Fact]:
        return Values((fact.value, fact) for fact in self.all)

    @cached_property
    def visible(self) -> Values[Fact]:
        return Values((f.value, f) for f in self.all if f.shown and f.kind != "literal")

    @cached_property
    def sizes(self) -> Values[Fact]:
        return Values((fact.value, fact) for fact in self.all if fact.size)

    @cached_property
    def by_word(self) -> dict[str, list[Fact]]:
        found: dict[str, list[Fact]] = {}
        for fact in self.all:
            for word in fact.words:
                found.setdefault(word, []).append(fact)
        return found

    @cached_property
    def by_cell(self) -> dict[tuple[str, str, int], Values[Fact]]:
        found = defaultdict(list)
        for fact in self.all:
            if fact.shown:
                found[fact.origin[:3]].append((fact.value, fact))
        return {cell: Values(facts) for cell, facts in found.items()}

    @cached_property
    def _by_key(self) -> dict[tuple[str, str], list[Fact]]:
        found = defaultdict(list)
        for fact in self.all:
            found[fact.origin.script, fact.key].append(fact)
        return dict(found)

    @cached_property
    def _positions(self) -> dict[Fact, int]:
        return {fact: n for alike in self._by_key.values() for n, fact in enumerate(alike, 1)}

    @cached_property
    def _by_heading(self) -> dict[tuple[str, str, str], list[Fact]]:
        found = defaultdict(list)
        for fact in self.all:
            for heading in set(fact.headings):
                found[fact.origin.script, fact.key, heading].append(fact)
        return dict(found)

    def has(self, fact: Fact) -> bool:
        return fact in self._positions

    def place(self, fact: Fact, reading: Reading) -> Place:
        name = fact.origin.script, fact.key
        own = (h for h in fact.headings if h and len(self._by_heading[*name, h]) == 1)
        return Place(*name, next(own, ""), self._positions[fact], len(self._by_key[name]), reading)

    def find(self, place: Place) -> Found | None:
        """What stands at a place now."""
        alike = self._by_key.get(place[:2], [])
        under = self._by_heading.get((*place[:2], place.under), []) if place.under else []
        if len(under) == 1:
            return Found(under[0], under[0].firm)
        if len(alike) == place.of == 1:
            return Found(alike[0], alike[0].firm)
        if place.nth > len(alike) or (place.under and not under and len(alike) != place.of):
            return None
        return Found(alike[place.nth - 1], False)

    def source_cell(self, origin: Origin) -> int | None:
        """The number of the notebook's cell, counting every cell."""
        script = next(
            (r.script for r in self.runs.values() if r.script.label == origin.script), None
        )
        if script is None or not (script.lines and origin.line):
            return None
        return script.lines[script.cell_ends[origin.cell] - 1].cell or None
