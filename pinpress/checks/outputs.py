"""Compares what a post's scripts show today with what its snapshot holds."""

from collections.abc import Sequence

from pinpress.checks.findings import Findings
from pinpress.facts.index import Facts
from pinpress.facts.noise import steady
from pinpress.facts.outputs import shown_lines
from pinpress.model.accounts import snapshot_path
from pinpress.model.documents import Document
from pinpress.model.problems import COMMAND, Location
from pinpress.model.runs import OWN_CODE
from pinpress.model.snapshots import Snapshot
from pinpress.snapshots.comparing import diff, same_output


def outputs_to_pin(
    document: Document, facts: Facts, snapshot: Snapshot | None, findings: Findings
) -> dict[str, tuple[str, ...]]:
    """Reports how they differ. A document of no site answers only for what it quotes."""
    if document.rules.mode == "loose" or not facts.runs:
        return {}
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
    if changed := [name for name in {**old, **new} if old.get(name) != new.get(name)]:
        if changed[0] == "output post":
            where = _changed_cell(document, facts, old.get(changed[0], ())) or where
        calls = (c.where for c in document.calls if changed[0].startswith(f"{c.name} {c.script}"))
        findings.problems.append(
            next(calls, where).problem(
                "output-changed",
                f"the output differs from the snapshot, {pins}",
                f"if the change is meant, {pin}; list lines that always vary under `volatile:`",
                detail=diff(old, new),
            )
        )
    return new


def _changed_cell(document: Document, facts: Facts, old: Sequence[str]) -> Location | None:
    """The first whose output is not what the snapshot has at that point."""
    if OWN_CODE not in facts.runs:
        return None
    (script, result), rest = facts.runs[OWN_CODE], [line for line in old if line]
    for (first, _), outputs in zip(script.cells, result.cells, strict=False):
        lines = [line for line in steady(shown_lines(outputs), facts.volatile) if line]
        if not same_output(rest[: len(lines)], lines, document.rules.tolerance):
            return script.locate(script.path, first)
        del rest[: len(lines)]
    return None
