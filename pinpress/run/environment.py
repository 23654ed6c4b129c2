"""The environment that scripts run in, and the part of it that no script can be seen to read."""

import os
import site
import sys
from collections.abc import Mapping
from contextlib import suppress

from pinpress.files import digest

_FIXED = {
    "PYTHONHASHSEED": "0",
    "PYTHONUNBUFFERED": "1",  # also unbuffers C's stdio, which keeps all output in order
    "PYTHONIOENCODING": "utf-8",
    "MPLBACKEND": "Agg",
}
# One thread each, whatever `--jobs` is: the number of threads can change a sum's last digits.
THREAD_VARIABLES = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)
_OF_THE_SHELL = (
    "_",
    "PWD",
    "OLDPWD",
    "SHLVL",
    "COLUMNS",
    "LINES",
    "PYTHONSAFEPATH",
    "PYTHONINSPECT",
)
_READ_NATIVELY = (
    "PYTHON",
    "OMP_",
    "OPENBLAS_",
    "MKL_",
    "NPY_",
    "CUDA_",
    "LC_",
    "LANG",
    "TZ",
    "LD_",
)


def script_environment() -> dict[str, str]:
    inherited = {
        name: value
        for name, value in os.environ.items()
        if name not in _OF_THE_SHELL and not name.startswith("PYTEST_")
    }
    return dict.fromkeys(THREAD_VARIABLES, "1") | inherited | _FIXED


def native_variables(environment: Mapping[str, str]) -> str:
    names = sorted(name for name in environment if name.startswith(_READ_NATIVELY))
    return digest(*(f"{name}={environment[name]}" for name in names if "BYTECODE" not in name))


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def package_folders() -> list[str]:
    """Windows lists the environment's own folder too, which after `venv .` is the site."""
    folders = [
        *site.getsitepackages(),
        *([site.getusersitepackages()] if site.ENABLE_USER_SITE else []),
    ]
    return [folder for folder in folders if folder not in (sys.prefix, sys.base_prefix)]


def package_records() -> list[tuple[str, str]]:
    """Where the folder stands in which each installed package describes itself, and its name."""
    found: list[tuple[str, str]] = []
    for folder in [*package_folders(), *os.environ.get("PYTHONPATH", "").split(os.pathsep)]:
        with suppress(OSError):
            names = (n for n in os.listdir(folder) if n.endswith((".dist-info", ".egg-info")))
            found += [(folder, name) for name in names]
    return found


def installed_versions() -> str:
    """Names Python and every installed package, from folder names alone: it runs on each build."""
    names = sorted(name for _, name in package_records())
    return digest(sys.version, sys.platform, "/".join(names))


def python_command(module: str) -> list[str]:
    """Starts `module.main` from this very copy of pinpress, with the site off `sys.path`."""
    home = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
    program = (
        f"import sys; at_start = set(sys.modules); sys.path[0] = {home!r}; import pinpress;"
        f" del sys.path[0]; from {module} import main; main(at_start)"
    )
    return [sys.executable, "-c", program]
