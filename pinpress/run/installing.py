"""Makes a new environment from a download's `requirements.txt`, as its reader would."""

import shutil
import subprocess
import sys
from pathlib import Path

from pinpress.model.runs import Failure

_SHOWN = 2000  # characters of the installer's message


def install(requirements: Path, folder: Path) -> str | Failure:
    """The path of its Python. It uses uv, if that is on the path."""
    python = str(folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python"))
    wanted = ["--quiet", "--requirement", str(requirements)]
    if uv := shutil.which("uv"):
        steps = [
            [uv, "venv", "--quiet", "--no-project", "--python", sys.executable, str(folder)],
            [uv, "pip", "install", "--python", python, *wanted],
        ]
    else:
        steps = [
            [sys.executable, "-m", "venv", str(folder)],
            [python, "-m", "pip", "install", *wanted],
        ]
    for step in steps[: 1 + bool(requirements.read_bytes())]:
        done = subprocess.run(
            step, cwd=requirements.parent, capture_output=True, text=True, errors="replace"
        )
        if done.returncode:
            message = "its requirements.txt can't be installed"
            return Failure(
                message, "use packages that readers can get", stderr=done.stderr[-_SHOWN:]
            )
    return python
