"""The paused runs of one `serve`: which there are, and which one an edited script can go on from.

Each has a record and a socket in a private folder, and ends when its record is gone.
"""

import os
import pickle
import re
from contextlib import suppress
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from pinpress import limits
from pinpress.files import digest, replace_file
from pinpress.model.runs import Input, Script
from pinpress.run.probes import Prober, describe

_GOES_ON_A_BLOCK = re.compile(r"\s*\n?(?:[ \t]|(?:else|elif|except|finally)\b)")


class Pause(NamedTuple):
    key: str
    cells: int  # how many had run
    inputs: tuple[Input, ...] = ()  # what they read, and how they left what they wrote
    size: int = 0
    obstacle: str = ""  # why there is no process to go with this record


def pause_key(script: Script, cells: int) -> str:
    """Names the code of the first so many cells."""
    code = [code for _, code in script.cells[:cells]]
    return digest(script.id, script.path, repr(script.modes[:cells]), *code)[:16]


def record(folder: str, pause: Pause) -> None:
    """Then drops the longest unused, until the rest are within the limits."""
    replace_file(Path(folder, f"{pause.key}.pause"), pickle.dumps(pause))
    with suppress(OSError):  # another run is doing the same
        files = sorted(Path(folder).glob("*.pause"), key=lambda file: -file.stat().st_mtime_ns)
        live = [
            (f, found.size) for f in files if not (found := pickle.loads(f.read_bytes())).obstacle
        ]
        sizes = accumulate(size for _, size in live)
        for kept, ((file, _), total) in enumerate(zip(live, sizes, strict=True)):
            if kept >= limits.PAUSED_RUNS or total > limits.PAUSED_BYTES:
                file.unlink()


def find_pause(folder: str, script: Script, prober: Prober) -> tuple[str, str]:
    """The key of the latest pause that still stands, if any, and a remark for the author."""
    remark = ""
    for cells in range(len(script.cell_ends) - 1, 0, -1) if os.listdir(folder) else ():
        file = Path(folder, f"{pause_key(script, cells)}.pause")
        with suppress(OSError):
            pause: Pause = pickle.loads(file.read_bytes())
            after = script.locate(script.path, script.cell_ends[cells - 1])
            place = f"cell {after.cell}" if after.cell else f"line {after.line}"
            if pause.obstacle:
                remark = remark or f"from the start, since after {place} {pause.obstacle}"
            elif changed := prober.changed(pause.inputs):
                remark = remark or f"from the start, since {describe(changed)} changed"
                file.unlink()
            elif script.notebook or not _GOES_ON_A_BLOCK.match(script.cells[cells][1]):
                file.touch()
                return pause.key, f"resumed after {place}"
    return "", remark
