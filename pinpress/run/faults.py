"""Finds the problems in a build's runs: failures, and one script reading what another writes."""

import posixpath
from collections.abc import Collection, Iterator

from pinpress.model.problems import Location, Problem
from pinpress.model.runs import Failure, Run, Script

_FRAMES_SHOWN = 6


def faults(runs: Collection[Run]) -> dict[str, Problem]:
    """At most one problem for each script, by its id."""
    writers: dict[str, list[Script]] = {}
    for script, result in runs:
        for path in result.writes:
            writers.setdefault(path, []).append(script)
    found = {}
    for script, result in runs:
        read = (i.name for i in result.inputs if i.kind == "file" and i.own) if writers else ()
        shared = [
            (path, other)
            for path in read
            for other in writers.get(path, ())
            if other.id != script.id
        ]
        if shared:
            found[script.id] = _order_matters(script, *shared[0])
        elif result.failure:
            found[script.id] = _failed(script, result.failure)
    return found


def _order_matters(reader: Script, path: str, writer: Script) -> Problem:
    lines = reader.source.split("\n")
    line = next((n for n, text in enumerate(lines, 1) if posixpath.basename(path) in text), 1)
    return reader.locate(reader.path, line).problem(
        "bad-input",
        f"this script reads {path}, which {writer.id} writes, and scripts run in no set order",
        "share the work through a helper module, or run the writer by hand and name it in no post",
    )


def _failed(script: Script, failure: Failure) -> Problem:
    frames = [script.locate(*frame[:4]) for frame in failure.frames] or [
        script.locate(script.path, 1)
    ]
    callers = dict.fromkeys(f"called from {frame.row}" for frame in frames[-2::-1])
    first, _, rest = failure.message[:2000].partition("\n")
    stderr = f"standard error:\n{failure.stderr}" if failure.stderr else ""
    detail = "\n".join(filter(None, [rest.strip("\n"), *list(callers)[:_FRAMES_SHOWN], stderr]))
    return frames[-1].problem("script-failed", first, failure.help, detail=detail)


def notices(run: Run, silenced: Collection[int]) -> Iterator[Problem]:
    """The warnings of a run, but for those that Python gave in the `silenced` cells."""
    script = run.script
    for code, message, help, cell, frames in run.result.notices:
        if not (code == "script-warning" and cell in silenced):
            last = Location(script.path, script.cell_ends[cell] if script.cell_ends else 1)
            yield script.locate(*(frames[-1] if frames else last)[:2]).warning(code, message, help)
