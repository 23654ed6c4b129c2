"""Tells the site's code from installed code, and who is behind the present call."""

import os
import sys
from types import FrameType
from typing import Literal

from pinpress.run.environment import package_folders


def _folders(*paths: str) -> tuple[str, ...]:
    return tuple(
        {os.path.join(form(p), "") for p in paths for form in (os.path.abspath, os.path.realpath)}
    )


_ENGINE = _folders(os.path.dirname(os.path.dirname(os.path.dirname(__file__))))
_PACKAGES = _folders(*package_folders())
_STANDARD = (
    "<frozen",
    *_folders(os.path.dirname(os.__file__), os.path.join(sys.base_prefix, "DLLs")),
    *(path for path in sys.path if path.endswith(".zip") and path.startswith(sys.base_prefix)),
)
_INSTALLED = _ENGINE + _PACKAGES + _STANDARD
# These look at the machine, at a font cache or at package metadata, and never at the site's data.
_HOUSEKEEPING = (
    "matplotlib.font_manager",
    "platform",
    "ctypes.util",
    "importlib.metadata",
    "threadpoolctl",
    "IPython.core.history",
)

Caller = Literal["script", "library", "import", "housekeeping"]


def installed(path: str) -> bool:
    return (path + os.sep).startswith(_INSTALLED)


def origin() -> Caller:
    """The script itself (through the standard library), a package that it called, or a package
    that is being imported."""
    found: Caller = "script"
    frame: FrameType | None = sys._getframe(1)
    while frame is not None:
        file = frame.f_code.co_filename
        if frame.f_globals.get("__name__") in _HOUSEKEEPING:
            return "housekeeping"
        if not (file.startswith("<") or installed(file)):
            break
        if frame.f_code.co_name == "<module>" and file[0] != "<":
            found = "import"
        elif found == "script" and file.startswith(_PACKAGES) and not file.startswith(_ENGINE):
            found = "library"
        frame = frame.f_back
    return found


def is_called_for() -> bool:
    """Whether the import under way serves a call, and not the script's own `import` statement.
    What a package merely tries as it loads, it can do without."""
    outermost, frame = "", sys._getframe(1)
    while frame.f_code.co_filename.startswith("<") or installed(frame.f_code.co_filename):
        if frame.f_globals.get("__name__") in _HOUSEKEEPING or frame.f_back is None:
            return False
        if not frame.f_code.co_filename.startswith(("<", *_ENGINE)):
            in_package = frame.f_code.co_filename.startswith(_PACKAGES)
            outermost = frame.f_code.co_name if in_package else outermost
        frame = frame.f_back
    return outermost not in ("", "<module>")
