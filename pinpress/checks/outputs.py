"""Compares what a post's scripts show today with what its snapshot holds."""

from collections.abc import Iterable, Sequence

from pinpress.checks.findings import Findings
from pinpress.checks.prose.mentions import Mention
from pinpress.facts.index import Facts
from pinpress.facts.noise import steady
from pinpress.model.accounts import Snapshot, snapshot_path
from pinpress.model.documents import Document
from pinpress.model.problems import COMMAND, Location
from pinpress.numbers.agreement import agrees
from pinpress.snapshots.comparing import Outputs, diff, same_output, vanished_values
from pinpress.snapshots.lines import read_line


def outputs_to_pin(
    document: Document, facts: Facts, snapshot: Snapshot | None, findings: Findings
) -> dict[str, tuple[str, ...]]:
    """Reports how they differ."""
    pins, pin = snapshot_path(document.path), f"run `{COMMAND} pin`"
    where = next(iter(document.needs.files), ("", Location(document.path)))[1]
    if own := document.needs.own:
        where = own.locate(own.path, 1)
    if snapshot is None:
        message = f"the post has scripts but no snapshot, {pins}"
        findings.problems.append(
            where.problem("unpinned", message, f"{pin}, and commit the snapshot")
        )
        return facts.outputs
    old = {name: steady(lines, facts.volatile) for name, lines in snapshot.outputs.items()}
    # Where only noise differs the old text stays, so pinning elsewhere changes nothing.
    new = {
        name: old[name]
        if name in old and same_output(old[name], lines, document.rules.tolerance)
        else lines
        for name, lines in facts.outputs.items()
    }
    if snapshot.old_ties is not None:  # format 1 holds tables as they were rounded then
        old |= {
            n: new[n]
            for n in old.keys() & new.keys()
            if n.startswith("table") and _rounds_to(new[n], old[n])
        }
    if changed := [name for name in {**old, **new} if old.get(name) != new.get(name)]:
        for call in document.calls[::-1]:
            if changed[0].startswith(f"{call.name} {call.script}"):
                where = call.where
        findings.problems.append(
            where.problem(
                "output-changed",
                f"the output differs from the snapshot, {pins}",
                f"if the change is meant, reread the post and {pin};"
                " list lines that always vary under `volatile:`",
                detail=diff(old, new),
            )
        )
    return new


def _rounds_to(new: Sequence[str], old: Sequence[str]) -> bool:
    lines = [(read_line(a), read_line(b)) for a, b in zip(new, old, strict=False)]
    return len(new) == len(old) and all(
        a.words == b.words
        and all(
            x.value == y.value or (not y.value and agrees(x.value, y))
            for x, y in zip(a.numbers, b.numbers, strict=False)
        )
        for a, b in lines
    )


def suspects(old: Outputs, new: Outputs, unchecked: Iterable[Mention]) -> list[Mention]:
    """The numbers that no check guards, and that equal a value that the output no longer has."""
    vanished = vanished_values(old, new)
    return [
        mention
        for mention in unchecked
        if not mention.number.notation
        and any(
            not mention.number.whole or abs(value) == abs(mention.number.value)
            for value, _ in vanished.matching(mention.number)
        )
    ]
