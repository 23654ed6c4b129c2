"""Reads the log of what a script has looked at and written, while it runs or afterwards."""

import json
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pinpress.model.runs import Input, Project
from pinpress.run.probes import Prober


class Log(NamedTuple):
    inputs: tuple[Input, ...]
    notes: Mapping[str, set[str]]  # by kind, such as "write" or "import"

    def inputs_as_left(self, project: Project) -> tuple[Input, ...]:
        """With the state of each file that it wrote, which has to last as well."""
        prober = Prober(project, {})
        left = (
            Input("wrote", p, prober.state("wrote", p), False) for p in sorted(self.notes["left"])
        )
        return (*self.inputs, *left)


def read_log(scratch: Path) -> Log:
    inputs, notes = [], defaultdict[str, set[str]](set)
    with suppress(OSError):
        for line in (scratch / "log").read_bytes().split(b"\n")[:-1]:
            kind, *record = json.loads(line)
            if kind == "input":
                inputs.append(Input(*record))
            else:
                notes[kind].add(record[0])
    kept = (i for i in inputs if not (i.kind == "file" and i.name in notes["forget"]))
    return Log(tuple(dict.fromkeys(kept)), notes)
