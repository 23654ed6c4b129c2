"""A document's facts, to be looked up by value, by word, by cell, or by a snapshot's place."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from decimal import Decimal
from functools import cache, cached_property

from pinpress.facts.code import Code
from pinpress.facts.noise import steady
from pinpress.facts.outputs import output_facts, shown_lines
from pinpress.facts.paths import label_by_paths
from pinpress.facts.places import Found, Places
from pinpress.facts.series import ENDS, TOTALS, Series, gather, in_unit
from pinpress.facts.twins import twin_of
from pinpress.facts.variables import variable_facts
from pinpress.garbage import remembered
from pinpress.model.documents import Document
from pinpress.model.facts import Fact, Origin, Place, Words
from pinpress.model.runs import Run
from pinpress.numbers.agreement import Values


class Facts:
    def __init__(self, document: Document, runs: Mapping[str, Run]) -> None:
        self.runs = runs
        self.volatile = [re.compile(pattern) for pattern in document.rules.volatile]
        self._document = document
        self._calls = [call for call in document.calls if call.name == "table"]
        self._twins: dict[Fact, tuple[Fact, Decimal] | None] = {}
        self._summaries: dict[tuple[Series, str], Fact] = {}
        self.summarised: dict[Fact, tuple[Series, str]] = {}
        self.column_and_row = remembered(self._column_and_row)
        self.as_float = remembered(self._as_float)
        self._shared_words = cache(_shared_words)
        self._of_summary = remembered(self._precise_summary)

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
        self._file_names = label_by_paths(found, self.runs)
        return found

    @cached_property
    def files(self) -> Mapping[str, str]:
        """The files of results by their labels, with the words that tell each from its like."""
        return self._file_names if self.all else {}

    @cached_property
    def found(self) -> set[str]:
        """The labels of the files that nobody named."""
        return {run.script.label for run in self.runs.values() if run.result.found}

    @cached_property
    def outputs(self) -> dict[str, tuple[str, ...]]:
        """What the scripts showed, as a snapshot keeps it."""
        found = {}
        for _, (script, result) in sorted(self.runs.items()):
            lines = shown_lines(output for cell in result.cells for output in cell)
            found[f"output {script.label}"] = steady(lines, self.volatile)
            for (label, name), rows in self.tables.items():
                found |= {f"table {label} {name}": rows} if label == script.label else {}
        return found

    @cached_property
    def tables(self) -> dict[tuple[str, int | str], tuple[str, ...]]:
        """The lines of those that calls show, by script and name."""
        found: dict[tuple[str, int | str], tuple[str, ...]] = {}
        for script, result in self.runs.values():
            for call in self._calls:
                if call.script == script.label and (table := result.tables.get(str(call.target))):
                    rows = map(" | ".join, [table.headings(), *table.shown(call.digits)])
                    found.setdefault((script.label, str(call.target)), steady(rows, self.volatile))
        return found

    @cached_property
    def values(self) -> Values[Fact]:
        return Values((fact.value, fact) for fact in self.all)

    @cached_property
    def visible(self) -> Values[Fact]:
        return Values((f.value, f) for f in self.all if f.shown and f.kind != "literal")

    @cached_property
    def by_word(self) -> dict[str, list[Fact]]:
        found: dict[str, list[Fact]] = {}
        for fact in self.all:
            for word in fact.words:
                found.setdefault(word, []).append(fact)
        return found

    @cached_property
    def vocabulary(self) -> Words:
        """The words of all labels, and of the code that shows them."""
        return frozenset(self.by_word).union(*{fact.context for fact in self.all})

    @cached_property
    def _order(self) -> dict[Fact, int]:
        return {fact: n for n, fact in enumerate(self.all)}

    def distance(self, fact: Fact, other: Fact) -> int:
        """How many values further on the other stands. 0 if that says nothing."""
        known = fact in self._order and other in self._order
        return self._order[other] - self._order[fact] if known else 0

    def _column_and_row(self, fact: Fact) -> tuple[Words, Words]:
        """The words that say what it measures, and those that tell it from others of its kind."""
        column, row, *_ = *fact.labels, frozenset[str](), frozenset[str]()
        if (series := self.series_of.get(fact)) is None or not series.is_a_column:
            return column, row
        shared = self._shared_words(series)
        return (column if row else shared), (row or column) - shared

    def share_a_row(self, one: Fact, other: Fact) -> bool:
        if one.origin.output != other.origin.output or one.kind != other.kind:
            return False
        if one.slot and other.slot and one.slot.row:
            return one.slot.row == other.slot.row
        return one.kind == "printed" and one.origin.line == other.origin.line

    def are_one(self, one: Fact, other: Fact) -> bool:
        """Whether they are the same value, or a variable and what is printed of it."""
        return self.held(one) is self.held(other)

    def held(self, fact: Fact) -> Fact:
        """The variable behind it, or else itself."""
        return twin[0] if (twin := self.twin(fact)) else fact

    def _as_float(self, fact: Fact) -> float:
        return float(self.precise(fact)[0])

    def wording_of(self, facts: Iterable[Fact]) -> str:
        """All that the code and its output call them."""
        return " ".join(" ".join([f.key, f.quote, *f.headings, *f.context]) for f in facts)

    @cached_property
    def by_output(self) -> dict[tuple[str, str, int], Values[Fact]]:
        found = defaultdict(list)
        for fact in self.all:
            if fact.shown:
                found[fact.origin.output].append((fact.value, fact))
        return {cell: Values(facts) for cell, facts in found.items()}

    @cached_property
    def series(self) -> list[Series]:
        return list(gather(self.all))

    @cached_property
    def series_of(self) -> dict[Fact, Series]:
        return {fact: series for series in self.series for fact in series.facts}

    @cached_property
    def columns(self) -> Places[Series]:
        every = (*self.series, *self.groups.values())
        return Places((s, s.facts[0].origin.script, s.name, s.headings) for s in every)

    @cached_property
    def groups(self) -> dict[tuple[Series, str], Series]:
        return {(s, name): group for s in self.series for name, group in s.groups().items()}

    @cached_property
    def _places(self) -> Places[Fact]:
        return Places((f, f.origin.script, f.key, f.headings) for f in self.all)

    @cached_property
    def _variables(self) -> Values[Fact]:
        held = (f for f in self.all if f.quantum is None and f.kind != "literal" and not f.size)
        return Values((fact.value, fact) for fact in held)

    def summary(self, series: Series, name: str) -> Fact:
        if (series, name) not in self._summaries:
            fact = self._summaries[series, name] = series.summary(name)
            self.summarised[fact] = series, name
        return self._summaries[series, name]

    def holder_of(self, fact: Fact) -> Fact:
        """The row behind "the largest of" a column and its like. Any other result is its own."""
        series, name = self.summarised.get(fact, (None, ""))
        return series.ends[name] if series and name in ENDS else fact

    def twin(self, fact: Fact) -> tuple[Fact, Decimal] | None:
        """The variable behind a printed value, and its value in that one's unit."""
        if fact not in self._twins:
            self._twins[fact] = twin_of(fact, self._variables)
        return self._twins[fact]

    def precise(self, fact: Fact) -> tuple[Decimal, Decimal]:
        """Its value in the most precise form that there is, and how far off that may still be."""
        if fact.kind == "summary":
            return self._of_summary(fact)
        if twin := self.twin(fact):
            return twin[1], Decimal(0)
        counted = fact.quantum == 1 and not fact.unit
        return fact.value, Decimal(0) if counted else (fact.quantum or Decimal(0)) / 2

    def _precise_summary(self, fact: Fact) -> tuple[Decimal, Decimal]:
        series, name = self.summarised[fact]
        if name in ENDS:
            return self.precise(series.ends[name])
        if name == "count" or fact.quantum is None:
            return fact.value, Decimal(0)
        found = [[in_unit(x, f.unit, fact.unit) for x in self.precise(f)] for f in series.facts]
        values, doubts = zip(*found, strict=True)
        return TOTALS[name](values), sum(doubts, Decimal(0)) if name == "sum" else max(doubts)

    def has_hidden_digits(self, fact: Fact) -> bool:
        """Whether code that ran here rounded it. Saved or typed, it is all that anyone has."""
        run = next((r for r in self.runs.values() if r.script.label == fact.origin.script), None)
        return bool(run and not run.result.saved and str(abs(fact.value)) not in run.script.source)

    def is_seen(self, fact: Fact) -> bool:
        """In an output or a file of results, and not only held by a variable."""
        return fact.origin.part != "code" or fact.origin.script in self._files

    @cached_property
    def _files(self) -> set[str]:
        return {run.script.label for run in self.runs.values() if not run.script.source}

    def has(self, fact: Fact) -> bool:
        return fact in self._places

    def place(self, fact: Fact) -> Place:
        if fact.kind == "summary":
            return self.columns.place(self.summarised[fact][0])._replace(key=fact.key)
        return Place("", fact.key) if fact.kind == "claim" else self._places.place(fact)

    def find(self, place: Place) -> Found[Fact] | None:
        """What stands at a place now."""
        if found := self._places.find(place):
            return found
        name, _, column = place.key.partition(" of ")
        series = self.columns.find(place._replace(key=column)) if name in ENDS | TOTALS else None
        if series is None or (name.endswith("deviation") and len(series.item.rows) < 2):
            return None
        return Found(self.summary(series.item, name), series.by_name)

    def source_cell(self, origin: Origin) -> int | None:
        """The number of the notebook's cell, counting every cell."""
        script = next(
            (r.script for r in self.runs.values() if r.script.label == origin.script), None
        )
        if script is None or not (script.lines and origin.line):
            return None
        return script.lines[script.cell_ends[origin.cell] - 1].cell or None


def _shared_words(series: Series) -> Words:
    return frozenset.intersection(*(fact.words for fact in series.facts))
