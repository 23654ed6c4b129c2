"""Turns what a finished script left in its scratch folder into a result."""

import json
import os
import pickle
import re
import signal
import sys
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any

from pinpress import limits
from pinpress.model.outputs import Output
from pinpress.model.problems import Location
from pinpress.model.runs import Failure, Input, RunResult
from pinpress.run import packages
from pinpress.run.child.origin import installed
from pinpress.run.executor import Job
from pinpress.run.probes import ABSENT, FOLDER, SPECIAL, Prober
from pinpress.terminal import as_shown

_TOO_MUCH = Failure(
    f"the script printed more than the limit of {limits.OUTPUT_CHARS // limits.MB} MB",
    "print a summary, and write the rest to a file",
)


def collect(job: Job, scratch: Path, ending: int | str) -> RunResult:
    marks: list[int] = []
    report: dict[str, Any] = {}
    with suppress(OSError, EOFError, pickle.UnpicklingError):
        marks, report = pickle.loads((scratch / "report").read_bytes())
    records: dict[str, list[list[Any]]] = defaultdict(list)
    with suppress(OSError):
        for line in (scratch / "log").read_bytes().split(b"\n")[:-1]:
            kind, *record = json.loads(line)
            records[kind].append(record)
    forgotten = {("file", name) for [name] in records["forget"]}
    seen = (Input(*record) for record in records["input"])
    inputs = tuple(dict.fromkeys(i for i in seen if (i.kind, i.name) not in forgotten))
    result = RunResult(inputs=inputs, writes=tuple(sorted({path for [path] in records["write"]})))

    failure = report.pop("failure", None)
    if isinstance(ending, str) or (failure is None and (ending or not (report or job.plain))):
        failure = _sudden_end(job, scratch, ending)
    if failure is None:
        raw = (scratch / "stdout").read_bytes()
        spans = pairwise([0, *marks, len(raw)])
        cells = tuple((Output.printed(as_shown(raw[start:end])),) for start, end in spans)
        result = replace(result, cells=cells, **report)
        if len(result.stdout) > limits.OUTPUT_CHARS:
            failure = _TOO_MUCH
    if failure is not None:
        return replace(result, cells=(), failure=_placed(failure, job, scratch))
    if job.root in result.stdout:
        inputs += (Input("root", "", Prober(job.project, {}).state("root", "")),)
    modules = _modules(job, inputs) | {name for [name] in records["import"]}
    local = {i.name.rpartition("/")[2] for i in inputs if i.kind == "module" and i.state}
    python = ".".join(map(str, sys.version_info[:3]))
    return replace(
        result,
        inputs=inputs,
        packages=packages.versions(modules - local, job.installed),
        python=python,
    )


def _modules(job: Job, inputs: tuple[Input, ...]) -> set[str]:
    """A fork finds numpy loaded and never looks for it, so the source has to say."""
    modules = packages.imported_by(job.script.source)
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
        message = f"the script was still running after the time limit of {job.project.timeout:g} s"
        help = "raise `timeout` in site.toml, or run the experiment by hand into data/"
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


def _placed(failure: Failure, job: Job, scratch: Path) -> Failure:
    """With only the site's frames, and the end of what went to standard error."""
    prefix = os.path.join(job.root, "")
    frames = tuple(
        frame._replace(file=frame.file.removeprefix(prefix).replace(os.sep, "/"))
        for frame in failure.frames
        if frame.file.startswith(prefix) and not installed(frame.file)
    )
    with (scratch / "stderr").open("rb") as file:
        file.seek(max(0, os.fstat(file.fileno()).st_size - 4000))
        stderr = "\n".join(as_shown(file.read()).strip().split("\n")[-20:])
    return failure._replace(frames=frames, stderr=stderr)
