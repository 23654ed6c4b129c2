"""Takes out of a snapshot what a frozen post could not keep, since it may be private."""

from dataclasses import replace

from pinpress.facts.index import Facts
from pinpress.model.facts import Place
from pinpress.model.snapshots import Explanation, Snapshot
from pinpress.patterns import regex

_VARIABLE = regex(r"(?:[a-z ]+ of )?(\w+)")


def without_held_back(snapshot: Snapshot, facts: Facts) -> Snapshot:
    """A tie keeps a source. Frozen results don't move, so nothing is missed for it."""
    held = {
        (run.script.label, name)
        for run in facts.runs.values()
        for name in (run.result.frozen.held_back if run.result.frozen else ())
    }
    if not held:
        return snapshot

    def is_held(place: Place) -> bool:
        named = _VARIABLE.match(place.key)
        return bool(named and (place.script, named[1]) in held)

    def is_kept(source: Explanation) -> bool:
        return not any(is_held(o.place) and not facts.find(o.place) for o in source.operands)

    ties = (
        t._replace(sources=tuple(filter(is_kept, t.sources)) or t.sources) for t in snapshot.ties
    )

    def is_shown(place: Place) -> bool:
        return bool((found := facts.columns.find(place)) and facts.is_seen(found.item.facts[0]))

    columns = tuple(
        c for c in snapshot.results.columns if not is_held(c.place) or is_shown(c.place)
    )
    return replace(snapshot, ties=tuple(ties), results=snapshot.results._replace(columns=columns))
