"""Takes out of a snapshot what a frozen post could not keep, since it may be private."""

from dataclasses import replace

from pinpress.facts.index import Facts
from pinpress.model.facts import Place
from pinpress.model.snapshots import Explanation, Snapshot
from pinpress.patterns import regex

_VARIABLE = regex(r"(?:[a-z ]+ of )?(\w+)")


def without_held_back(snapshot: Snapshot, facts: Facts) -> Snapshot:
    """Only rivals and columns go. Frozen results don't move, so nothing is missed for it."""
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

    def is_kept(rival: Explanation) -> bool:
        return not any(is_held(o.place) and not facts.find(o.place) for o in rival.operands)

    return replace(
        snapshot,
        ties=tuple(
            tie._replace(rivals=tuple(filter(is_kept, tie.rivals))) for tie in snapshot.ties
        ),
        columns=tuple(column for column in snapshot.columns if not is_held(column.place)),
    )
