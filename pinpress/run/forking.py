"""Decides whether a fork would run a script just as a new interpreter does, and prepares for it."""

import gc
import importlib
import io
import os
import re
import sys
from contextlib import suppress
from os import _exit
from pathlib import Path

from pinpress.run.child.harness import Harness
from pinpress.run.child.watch import Watch
from pinpress.run.executor import Job
from pinpress.run.supervising import has_threads

_HEAVY = {
    "numpy": ("numpy", "numpy.random"),
    "pandas": ("pandas",),
    "matplotlib": (
        "matplotlib.pyplot",
        "matplotlib.backends.backend_agg",
        "matplotlib.backends.backend_svg",
    ),
}
# Each of these can change what an import does, and so has to come before it.
_STEERS_IMPORTS = re.compile(
    r"environ|putenv|dotenv|chdir|importlib|__import__"
    r"|runpy|\bexec\(|sys\.(modules|path)|from sys import"
)


class Forker:
    def __init__(self, watch: Watch) -> None:
        self._watch = watch
        self._broken = False
        self._drawn = False
        self.unasked = set[str]()  # loaded, though the last script to be prepared imports none

    def prepare(self, job: Job) -> bool:
        """Import what the script will need. False if it has to start anew."""
        # On macOS a fork without exec is unsafe once system frameworks are loaded.
        if (
            job.fresh
            or job.plain
            or self._broken
            or sys.platform != "linux"
            or not hasattr(os, "fork")
        ):
            return False
        with self._watch.paused():
            folder = Path(job.root, job.script.path).resolve().parent
            text, siblings = _with_helpers(job.script.source, folder)
        if _STEERS_IMPORTS.search(text):
            return False
        gc.disable()  # importing makes no garbage worth looking for
        try:
            for package in _imported(text).intersection(_HEAVY) - siblings:
                for module in _HEAVY[package]:
                    importlib.import_module(module)
            if job.script.notebook:
                with self._watch.paused():
                    importlib.import_module("pinpress.run.child.notebook")
            if job.warm and not self._drawn and "matplotlib.pyplot" in sys.modules:
                self._draw_once()
        except Exception:  # the script will meet the same error, and report it at its own line
            self._broken = True
            return False
        finally:
            gc.freeze()  # or each fork copies every page while it looks for garbage
            gc.enable()
        self.unasked = _HEAVY.keys() & sys.modules.keys() - _imported(text)
        loaded = {name.partition(".")[0] for name in sys.modules} | self._watch.modules
        with self._watch.paused():
            return not siblings & loaded and not has_threads()

    def _draw_once(self) -> None:
        """The first figure pays for lazy imports and font tables; let it not be every script's."""
        self._drawn = True
        with self._watch.paused():
            figure = sys.modules["matplotlib.figure"].Figure()
            figure.subplots().plot([0, 1])
            figure.savefig(io.BytesIO(), format="svg")
            importlib.import_module("pinpress.run.child.plots")


def skip_teardown(harness: Harness) -> None:
    """A fork's last exit handler. Taking numpy and matplotlib apart is a fifth of a short script's
    time, so leave at once unless something of the script's still has a finaliser to run."""
    if not harness.succeeded:
        return
    made = gc.get_objects()  # the worker's own are frozen, and not among these
    mortal = {kind for kind in set(map(type, made)) if hasattr(kind, "__del__")}
    if harness.watch.saw_everything and all(_is_done(o) for o in made if type(o) in mortal):
        sys.stdout.flush()
        sys.stderr.flush()
        _exit(0)


def _is_done(mortal: object) -> bool:
    """A file with nothing to write, like the fonts that matplotlib keeps open."""
    if not isinstance(mortal, io.IOBase):
        return False
    with suppress(ValueError):  # its buffer was detached
        if mortal.closed or type(mortal) in (io.BytesIO, io.StringIO):
            return True
        return type(mortal) in (io.FileIO, io.BufferedReader) and not mortal.writable()
    return False


def after_fork() -> None:
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed()


def _imported(source: str) -> set[str]:
    lines = re.findall(r"\b(?:from|import)[ \t]+(?:[^\n(]*\([^)]*\)|.*)", source)
    return set(re.findall(r"\w+", " ".join(lines)))


def _with_helpers(source: str, folder: Path) -> tuple[str, set[str]]:
    """The script's text with that of every sibling it may import, and all the siblings' names."""
    siblings = {
        p.name.partition(".")[0]
        for p in folder.glob("*")
        if p.suffix in (".py", ".so") or p.is_dir()
    }
    texts, seen = [source], set[str]()
    for text in texts:
        for name in sorted(_imported(text) & siblings - seen):
            seen.add(name)
            files = [*folder.glob(f"{name}.py"), *folder.glob(f"{name}/**/*.py")]
            texts += [file.read_text("utf-8", "replace") for file in files if file.is_file()]
    return "\n".join(texts), siblings - {"__pycache__"}
