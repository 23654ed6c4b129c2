"""The paused runs of one `serve`: which there are, and which one an edited script can go on from.

Each has a record and a socket in a private folder, and ends when its record is gone.
"""

import os
import pickle
from contextlib import suppress
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from pinpress import limits
from pinpress.files import digest, replace_file
from pinpress.model.runs import Input, Script
from pinpress.patterns import regex
from pinpress.run.log import read_log
from pinpress.run.probes import Prober, describe

_GOES_ON_A_BLOCK = regex(r"\s*\n?(?:[ \t]|(?:else|elif|except|finally)\b)")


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
            elif goes_on_from(script, script, cells):
                file.touch()
                return pause.key, f"resumed after {place}"
    return "", remark


def goes_on_from(old: Script, new: Script, cells: int) -> bool:
    """Whether a run of so many cells of one script is the start of a run of the other."""
    if len(new.cell_ends) < cells or pause_key(old, cells) != pause_key(new, cells):
        return False
    return new.notebook or not any(_GOES_ON_A_BLOCK.match(c) for _, c in new.cells[cells:][:1])


def hand_over(scratch: Path | None, old: Script, new: Script) -> bool:
    """Leaves an edited script for a running one to take up after its cell. False if that cell, or
    one above it, is edited."""
    begun = max(map(int, read_log(scratch).notes["cell"]), default=0) if scratch else 0
    if scratch and begun and goes_on_from(old, new, begun):
        with suppress(OSError):  # it has just ended
            replace_file(scratch / "edited", pickle.dumps(new))
            return True
    return False


def take_over(scratch: Path, old: Script, cells: int) -> Script | None:
    """In the script's process. What it leaves tells the build which script has run."""
    with suppress(OSError):
        data = (scratch / "edited").read_bytes()
        new: Script = pickle.loads(data)
        if new != old and goes_on_from(old, new, cells):
            (scratch / "taken").write_bytes(data)
            return new
    return None


def taken_over(scratch: Path) -> Script | None:
    with suppress(OSError, EOFError, pickle.UnpicklingError):
        script: Script = pickle.loads((scratch / "taken").read_bytes())
        return script
    return None
