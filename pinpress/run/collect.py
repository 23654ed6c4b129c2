"""Turns what a finished script left in its scratch folder into a result."""

import os
import pickle
import re
import signal
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any

from pinpress import limits
from pinpress.model.outputs import Output
from pinpress.model.problems import Location
from pinpress.model.runs import Failure, Input, RunResult
from pinpress.privacy.paths import Paths
from pinpress.run import packages
from pinpress.run.child.origin import installed
from pinpress.run.child.shown import Mark
from pinpress.run.executor import Job
from pinpress.run.log import read_log
from pinpress.run.probes import ABSENT, FOLDER, SPECIAL, Prober
from pinpress.terminal import as_shown

_TOO_MUCH = Failure(
    f"the script printed more than the limit of {limits.OUTPUT_CHARS // limits.MB} MB",
    "print a summary, and write the rest to a file",
)


def collect(job: Job, scratch: Path, ending: int | str) -> RunResult:
    marks: list[Mark] = []
    report: dict[str, Any] = {}
    with suppress(OSError, EOFError, pickle.UnpicklingError):
        marks, report = pickle.loads((scratch / "report").read_bytes())
    log = read_log(scratch)
    inputs = log.inputs_as_left(job.project)
    result = RunResult(
        inputs=inputs,
        writes=tuple(sorted(log.notes["write"])),
        credentials=tuple(note.partition("=")[::2] for note in sorted(log.notes["credential"])),
        resumed=bool(job.resume),
    )
    failure = report.pop("failure", None)
    if isinstance(ending, str) or (failure is None and (ending or not (report or job.plain))):
        failure = _sudden_end(job, scratch, ending)
    if failure is None:
        result = replace(result, cells=_cells(job, scratch, marks), **report)
        if len(result.stdout) > limits.OUTPUT_CHARS:
            failure = _TOO_MUCH
    if failure is not None:
        return replace(result, cells=(), failure=_placed(failure, job, scratch))
    prober = Prober(job.project, {})
    if any(job.root in output.text for cell in result.cells for output in cell):
        inputs += (Input("root", "", prober.state("root", "")),)
    modules = (
        _modules(job, inputs)
        | log.notes["import"]
        | ({"IPython"} if job.script.notebook else set())
    )
    local = {i.name.rpartition("/")[2] for i in inputs if i.kind == "module" and i.state}
    used = packages.versions(modules - local, job.installed)
    return replace(
        Paths(job.root).in_result(result),
        inputs=(
            *inputs,
            *(Input("package", n, prober.state("package", n), False) for n, _ in used),
        ),
        notices=tuple(n._replace(frames=_own_frames(n.frames, job)) for n in result.notices),
        packages=used,
        python=".".join(map(str, sys.version_info[:3])),
    )


def _cells(job: Job, scratch: Path, marks: Sequence[Mark]) -> tuple[tuple[Output, ...], ...]:
    """Only a notebook shows its standard error."""
    stdout = (scratch / "stdout").read_bytes()
    stderr = (scratch / "stderr").read_bytes() if job.script.notebook else b""
    cells: list[list[Output]] = [[]]
    stale = 0  # how many outputs the next one is to replace
    for before, mark in pairwise(
        [Mark(0, 0, "end"), *marks, Mark(len(stdout), len(stderr), "end")]
    ):
        streams = {
            "stdout": as_shown(stdout[before.stdout : mark.stdout]),
            "stderr": as_shown(stderr[before.stderr : mark.stderr])[-limits.OUTPUT_CHARS :],
        }
        new = [Output.printed(text, kind) for kind, text in streams.items() if text]
        new += [mark.event] if isinstance(mark.event, Output) else []
        if new:
            del cells[-1][:stale]
            cells[-1] += new
            stale = 0
        if mark.event == "end":
            cells.append([])
            stale = 0
        elif mark.event == "clear":
            cells[-1].clear()
        elif mark.event == "clear on output":
            stale = len(cells[-1])
    return tuple(map(tuple, cells[:-1]))


def _modules(job: Job, inputs: tuple[Input, ...]) -> set[str]:
    """A fork finds numpy loaded and never looks for it, so the source has to say."""
    script = job.script
    parts = [code for _, code in script.cells] if script.notebook else [script.source]
    # A magic is no Python, and must not hide the imports beside it.
    parts = [
        re.sub(r"(?m)^([ \t]*)[%!].*", r"\1pass", code) if script.notebook else code
        for code in parts
    ]
    modules = set[str]().union(*map(packages.imported_by, parts))
    for found in inputs:
        if (
            found.kind == "file"
            and found.name.endswith(".py")
            and found.state not in (ABSENT, FOLDER, SPECIAL)
        ):
            with suppress(OSError):
                modules |= packages.imported_by(Path(job.root, found.name).read_bytes())
    return modules


def _sudden_end(job: Job, scratch: Path, ending: int | str) -> Failure:
    frames = []
    with suppress(OSError):
        dump = (scratch / "stack").read_text("ascii", "replace")
        for file, line in re.findall(
            r'File "(.*)", line (\d+)', dump.strip().rpartition("hread 0x")[2]
        ):
            # faulthandler writes ASCII, with escapes for the rest of a name.
            name = re.sub(
                r"\\x[89a-f][0-9a-f]|\\u[0-9a-f]{4}", lambda m: chr(int(m[0][2:], 16)), file
            )
            frames.append(Location(name, int(line)))
    help = "run the script by itself to see why"
    if ending == "output":
        return _TOO_MUCH._replace(frames=tuple(frames[::-1]))
    if ending == "timeout":
        message = f"the script was still running after the time limit of {job.timeout:g} s"
        place = "the post's front matter" + ("" if job.script.timeout else " or in site.toml")
        help = f"raise `timeout` in {place}, or run the experiment by hand into data/"
    elif isinstance(ending, str):
        message = "the script's process was stopped from outside"
    elif ending < 0:
        message = f"the script was ended by signal {-ending} ({signal.strsignal(-ending)})"
    else:
        message = (
            f"the script exited with status {ending}"
            if ending
            else "the script ended without a result"
        )
    return Failure(message, help, tuple(frames[::-1]))


def _own_frames(frames: Iterable[Location], job: Job) -> tuple[Location, ...]:
    prefix = os.path.join(job.root, "")
    return tuple(
        frame._replace(file=frame.file.removeprefix(prefix).replace(os.sep, "/"))
        for frame in map(job.script.uncelled, frames)
        if frame.file.startswith(prefix) and not installed(frame.file)
    )


def _placed(failure: Failure, job: Job, scratch: Path) -> Failure:
    """With only the site's frames, and the end of what went to standard error."""
    with (scratch / "stderr").open("rb") as file:
        file.seek(max(0, os.fstat(file.fileno()).st_size - 4000))
        stderr = "\n".join(as_shown(file.read()).strip().split("\n")[-20:])
    return failure._replace(frames=_own_frames(failure.frames, job), stderr=stderr)
