"""Chooses the variables that a frozen post keeps: those that its ties and its tables use."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from pinpress.facts.index import Facts
from pinpress.model.documents import Document
from pinpress.model.facts import Fact
from pinpress.model.runs import Run, RunResult
from pinpress.model.snapshots import Snapshot


def used_facts(facts: Facts, snapshots: Iterable[Snapshot], *, meant_only: bool) -> set[Fact]:
    """With the variables behind those that were printed, which have more digits."""
    found = {fact for snapshot in snapshots for fact in _named(facts, snapshot, meant_only)}
    summed = (facts.summarised[fact][0] for fact in found if fact.kind == "summary")
    found |= {fact for series in summed for fact in series.facts}
    return found | {twin[0] for twin in map(facts.twin, found) if twin}


def _named(facts: Facts, snapshot: Snapshot, meant_only: bool) -> Iterator[Fact]:
    for tie in snapshot.ties:
        for explanation in tie.sources:
            places = (operand.place for operand in explanation.operands if operand.place.script)
            yield from (found.item for found in map(facts.find, places) if found)
    for column in () if meant_only else snapshot.results.columns:
        if series := facts.columns.find(column.place):
            yield from series.item.facts


def _needed(used: Iterable[Fact], label: str) -> tuple[set[str], set[str], set[str]]:
    """The variables whose values are used, those values' keys, and those whose size is."""
    own = [f for f in used if f.origin.script == label and f.origin.part != "output"]
    valued = [fact for fact in own if fact.kind != "literal" and not fact.size]
    sized = {fact.origin.name for fact in own if fact.size}
    return {fact.origin.name for fact in valued}, {fact.key for fact in valued}, sized


def pruned(run: Run, document: Document, used: Iterable[Fact], *, sparing: bool) -> RunResult:
    """`sparing` is for a run that read private files. It keeps single values, and no table
    but those that the page shows."""
    script, result = run
    names, keys, sized = _needed(used, script.label)
    shown = {c.target for c in document.calls if (c.name, c.script) == ("table", script.label)}
    small = {
        name: tuple(leaf for leaf in leaves if not sparing or name + leaf[0] in keys)
        for name, leaves in result.small.items()
        if name in names and name not in result.tables
    }
    tables = shown if sparing else shown | names
    return replace(
        result,
        small={name: leaves for name, leaves in small.items() if leaves},
        tables={name: table for name, table in result.tables.items() if name in tables},
        shapes={name: shape for name, shape in result.shapes.items() if name in sized},
    )


def held_back(whole: RunResult, kept: RunResult) -> list[str]:
    """The variables of which some or all is left out."""
    lost = (n for n in whole.small if n not in whole.tables and whole.small[n] != kept.small.get(n))
    return sorted(
        {*lost, *(whole.tables.keys() - kept.tables), *(whole.shapes.keys() - kept.shapes)}
    )
