"""Records what a script looks at, in the state it was in when first looked at."""

import json
import os
import re
import sys
import threading
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from pinpress.model.runs import Input, Project
from pinpress.run.child.origin import installed, origin
from pinpress.run.probes import ABSENT, FOLDER, Prober, site_files

_MACHINE = ("/proc/", "/sys/", "/dev/")

_PROGRAMS = (".sh", ".py", ".R", ".pl", ".js", ".awk")


class Watch:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.root = project.root
        self.environment = dict(os.environ)
        self.inputs: dict[tuple[str, str], Input] = {}
        self.modules: set[str] = set()  # every top-level name that an import asked for
        self.libraries: set[str] = set()  # the native ones, but for those known to be plain
        self._made: set[str] = set()
        self._glanced: set[str] = set()  # files that a package has tested for, and no more
        self._noted: set[tuple[str, str]] = set()
        self._local = threading.local()
        self._log: int | None = None
        self._source = ""
        self.document = ""  # the one whose cells are running
        self._module_prober = self._prober()
        self._withheld: Collection[str] = ()
        self.temporary: list[str] = []  # the folders that `tempfile` has made
        self.timed = False  # the site's code speaks of files' times

    def begin(self, log: Path, source: str, withheld: Collection[str]) -> None:
        """From here on records go to a file, which forks of the script append to as well."""
        self._open(log, source)
        self._withheld = withheld
        self._module_prober = self._prober()
        # A fork inherits what the worker's imports read, but not the worker's own notes.
        self._noted.clear()
        for found in self.inputs.values():
            self._write("input", *found)
        self.heed(source)

    def go_on(self, log: Path, source: str) -> None:
        self._open(log, source)
        self.heed(source)

    def _open(self, log: Path, source: str) -> None:
        with self.paused():
            self._log = os.open(log, os.O_WRONLY | os.O_APPEND | os.O_CREAT)
        self._source = source

    def heed(self, code: str) -> None:
        """Takes note of what a piece of the site's code is going to do unseen."""
        self.timed = self.timed or bool(re.search(r"(?:\bst_|\bget)(?:[mc]|birth)time", code))
        if re.search(r"\b(?:import|from) pyarrow", code):
            self.lose_sight(library=True)

    @property
    def idle(self) -> bool:
        """False while this thread is doing the watch's own reading."""
        return not getattr(self._local, "busy", False)

    @property
    def saw_everything(self) -> bool:
        return ("site", "") not in self.inputs

    @contextmanager
    def paused(self) -> Iterator[None]:
        before, self._local.busy = not self.idle, True
        try:
            yield
        finally:
            self._local.busy = before

    def stale(self) -> bool:
        with self.paused():
            return self._prober().changed(tuple(self.inputs.values())) is not None

    def read(self, kind: str, path: object, *, glance: bool = False) -> None:
        name = self._name(path)
        if name is None or name in self._made:
            return
        if os.path.isabs(name) and any(str(parent) in self._made for parent in Path(name).parents):
            return  # within a temporary folder of the script's own
        if not glance or origin() == "script":
            self._glanced.discard(name)
        elif (kind, name) not in self.inputs:
            self._glanced.add(name)
        self.depend(kind, name)

    def open_database(self, path: str) -> None:
        """SQLite reads and writes these in native code."""
        for file in (path, path + "-wal"):
            self.read("file", file)
            self.note("database", self._name(file) or "")

    def write(self, path: object, *, whole: bool) -> None:
        """`whole` says that nothing of the file's earlier content is left to read."""
        if (name := self._name(path)) is not None:
            self.note("write", name)
            if ("left", name) not in self._noted and origin() in ("script", "library"):
                self.note("left", name)
            if whole:
                self._made.add(name)
            if whole and name in self._glanced:  # as `savefig` asks whether its file is there
                self.note("forget", name)

    def ignore(self, folder: str) -> None:
        self._made.add(folder)

    def look_for_module(self, module: str, folders: list[str]) -> None:
        for folder in folders if self._log is not None else ():
            if (name := self._name(folder or ".")) is not None and name not in self._made:
                self.depend("module", f"{name}/{module}")

    def lose_sight(
        self, command: str = "", folder: object = None, *, library: bool = False
    ) -> None:
        """A program or a native library is about to read who knows what."""
        if origin() == "housekeeping":
            return
        with self.paused():
            self.depend("site", "")
            self.depend("environ", "library" if library else "")
            if not library:
                self.depend("others", self.document)
            base = os.fsdecode(folder) if isinstance(folder, str | bytes | os.PathLike) else ""
            words = {*command.split("\0"), *re.split(r"""[\0\s"'=<>|;,()]+""", command)}
            paths = (os.path.join(base, word) for word in sorted(words - {sys.executable}))
            named = list(filter(os.path.isfile, paths))
            texts = self._texts(command, named)
            signs = [rf"""\b{folder}[/\\"'\s]""" for folder in self.project.prose]
            if any(
                re.search("|".join([*signs, r"\.(?:q?md|ipynb|pins)\b"]), text) for text in texts
            ):
                self.depend("prose", "")
            if any(
                re.search(r"""(?:^|["'!/\0;&|( ])git(?:\.exe)?["'\0 ]|pygit2""", text)
                for text in texts
            ):
                self.depend("git", "")
                self.depend("prose", "")
            for path in named:
                self.read("file", path)
            self.note("unseen", "")

    def depend(self, kind: str, name: str) -> None:
        known = self.inputs.get((kind, name))
        if known and known.own:
            return
        with self.paused():
            who = "import" if kind == "module" else origin()
            outside = kind in ("env", "environ") or os.path.isabs(name)
            own = who == "script" or (who == "library" and kind not in ("env", "environ"))
            if (who == "housekeeping" and (outside or kind != "file")) or (known and not own):
                return
            prober = self._module_prober if kind == "module" else self._prober()
            state = known.state if known else prober.state(kind, name)
            if who == "import" and outside and _is_a_settings_folder(kind, name, state):
                return
            self.inputs[kind, name] = Input(kind, name, state, own)
            self._write("input", kind, name, state, own)
            if self._withheld and (kind in ("site", "sizes") or name in self._withheld):
                os._exit(1)  # the cluster sends what is lacking, and starts the script again

    def note(self, kind: str, value: str) -> None:
        if (kind, value) not in self._noted:
            self._noted.add((kind, value))
            self._write(kind, value)

    def _texts(self, command: str, named: list[str]) -> list[str]:
        """Where it may be said what a program is going to read."""
        texts, paths = [command + " ", self._source], [p for p in named if p.endswith(_PROGRAMS)]
        if self.project.code and ("unseen", "") not in self._noted:
            code = os.path.join(self.root, self.project.code)
            paths += (os.path.join(code, path) for path in site_files(code, ""))
        for path in paths:
            with open(path, errors="replace") as file:
                texts.append(file.read(1_000_000))
        return texts

    def _name(self, path: object) -> str | None:
        """Relative to the site where it can be; None for what the package versions stand for."""
        if not isinstance(path, str | bytes | os.PathLike):
            return None
        full = os.fsdecode(path)
        if installed(full):
            return None
        with self.paused():
            # Through a link, `..` does not undo the step before it.
            full = os.path.realpath(full) if ".." in full else os.path.abspath(full)
        if installed(full):
            return None
        if os.path.join(full, "").startswith(os.path.join(self.root, "")):
            return full[len(self.root) :].lstrip(os.sep).replace(os.sep, "/") or "."
        return None if full.startswith(_MACHINE) else full

    def _prober(self) -> Prober:
        return Prober(self.project, self.environment)

    def _write(self, *record: object) -> None:
        if self._log is not None:
            os.write(self._log, json.dumps(record).encode() + b"\n")


def _is_a_settings_folder(kind: str, name: str, state: str) -> bool:
    """A package makes its own on first use, which changes no result."""
    return kind == "file" and state in (FOLDER, ABSENT) and not name.endswith("rc")
