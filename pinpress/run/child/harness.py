"""Runs a script as `python code/NAME.py` would, and leaves what it found in a scratch folder."""

import builtins
import faulthandler
import linecache
import os
import pickle
import posixpath
import signal
import sys
import time
import traceback
from collections.abc import Mapping
from importlib.machinery import ModuleSpec, SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn, Protocol

from pinpress import limits
from pinpress.model.problems import Location, count
from pinpress.model.runs import Failure, Project, Script
from pinpress.run.child import hooks, imports, values
from pinpress.run.child.figures import Figures
from pinpress.run.child.frames import widen_frames
from pinpress.run.child.plain import PlainCells
from pinpress.run.child.shown import Shown
from pinpress.run.child.watch import Watch
from pinpress.run.executor import Job

_POST_MODULE = "_pinpress_post"


class _Cells(Protocol):
    def load(self, script: Script) -> None: ...
    def run(self, cell: int) -> None: ...
    def variables(self) -> Mapping[str, Any]: ...


class Harness:
    """Made before anything heavy is imported, so that what those imports read is seen too."""

    def __init__(self, project: Project) -> None:
        self.watch = Watch(project)
        self._shown = Shown()
        self._figures = Figures(self.watch, self._shown)
        self.succeeded = False
        hooks.install(self.watch)
        patches = self._figures.patches | self._shown.patches | hooks.patches(self.watch)
        imports.install(self.watch, patches | {"pandas": self._patch_pandas})

    def run(self, job: Job, scratch: Path) -> NoReturn:
        self._file = os.path.join(job.root, *job.script.path.split("/"))
        self._adopt(job, scratch)
        self._shown.begin(in_notebook=job.script.notebook)
        with self.watch.paused():
            self._cells = self._start_cells(self._become_main())
            self._finish_on_hard_exit()
        self.watch.document = job.script.path
        self.watch.begin(scratch / "log", job.script.source, job.withheld)
        # These are loaded already, so no import will look for a sibling that would replace them.
        loaded = self.watch.modules | sys.stdlib_module_names.intersection(sys.modules)
        self.watch.look_for_module(" ".join(sorted(loaded)), sys.path[:1])
        error: BaseException | None = None
        try:
            self._run_cells()
        except BaseException as raised:
            if os.getpid() != self._pid:
                raise
            error = raised
        failed = os.getpid() == self._pid and self._finish(error)
        self.succeeded = os.getpid() == self._pid and not failed
        del self._cells, error  # or the script's objects would outlast standard output
        sys.exit(int(failed))  # through the usual exit: threads, atexit, unflushed files

    def _adopt(self, job: Job, scratch: Path) -> None:
        """Makes this process the job's: at its start, and when it goes on from a pause."""
        self._job, self._scratch, self._pid = job, scratch, os.getpid()
        self._figures.pid = 0 if job.script.notebook else self._pid
        with self.watch.paused():
            # A crash and a time limit both skip the `except` in `run`.
            self._stack = os.open(scratch / "stack", os.O_WRONLY | os.O_CREAT)
            faulthandler.enable(self._stack)
            if sys.platform == "win32":
                faulthandler.dump_traceback_later(job.timeout * 0.9, file=self._stack)
            else:
                faulthandler.register(signal.SIGUSR2, self._stack)
            # A Python started by the script must neither trust nor leave a .pyc of the site's.
            os.putenv("PYTHONDONTWRITEBYTECODE", "1")
            if os.path.isdir(os.path.join(os.path.dirname(self._file), "__pycache__")):
                os.putenv("PYTHONPYCACHEPREFIX", str(scratch))
        if (script := job.script).document:
            lines = script.source.splitlines(keepends=True)
            linecache.cache[self._file] = (len(script.source), None, lines, self._file)

    def _run_cells(self) -> None:
        self._cells.load(self._job.script)
        started = time.monotonic()
        while True:
            done = self._shown.cell + 1
            if self._job.pauses:
                self.watch.note("cell", str(done))
            self._cells.run(done - 1)
            if os.getpid() != self._pid:
                return
            self._figures.capture_all()
            if self._job.pauses:
                self._follow_edits(done)
            if self._job.pauses and time.monotonic() - started > limits.SLOW_CELL_SECONDS:
                self._pause(done)
                started = time.monotonic()
            if done >= len(self._job.script.cell_ends):
                return
            self._shown.mark("end")

    def _follow_edits(self, done: int) -> None:
        with self.watch.paused():
            from pinpress.run.pauses import take_over

            script = take_over(self._scratch, self._job.script, done)
        if script:
            self._go_on(self._job._replace(script=script), self._scratch)

    def _pause(self, done: int) -> None:
        with self.watch.paused():
            from pinpress.run.child.pausing import pause

            resumed = pause(self._job, self._scratch, done, self.watch)
        if resumed:
            self._go_on(*resumed)

    def _go_on(self, job: Job, scratch: Path) -> None:
        self._adopt(job, scratch)
        self.watch.go_on(scratch / "log", job.script.source)
        self._cells.load(job.script)

    def _start_cells(self, main: ModuleType) -> _Cells:
        if not self._job.script.notebook:
            return PlainCells(main, self._file, self._shown, self._figures)
        from pinpress.run.child.notebook import NotebookCells

        os.chdir(os.path.dirname(self._file))
        return NotebookCells(main, self._file, self._shown, self._figures, self._scratch)

    def _patch_pandas(self, pandas: Any) -> None:
        if self._shown.in_notebook:
            widen_frames(pandas)

    def _become_main(self) -> ModuleType:
        script = self._job.script
        main = sys.modules["__main__"] = ModuleType("__main__")
        vars(main).update(__builtins__=builtins)
        if self._file.endswith(".py"):
            vars(main).update(__file__=self._file, __cached__=None)
            main.__loader__ = SourceFileLoader("__main__", self._file)
        sys.argv = [script.path]
        sys.path.insert(0, os.path.dirname(os.path.realpath(self._file)))
        self.watch.ignore(str(self._scratch))
        if script.document and not script.notebook and script.starts_a_pool:
            # A spawned process imports the main module again, so it has to exist somewhere.
            copy = f"__file__ = {self._file!r}; exec(compile({script.source!r}, __file__, 'exec'))"
            (self._scratch / f"{_POST_MODULE}.py").write_text(copy, encoding="utf-8")
            sys.path.append(str(self._scratch))
            main.__spec__ = ModuleSpec(_POST_MODULE, None)
        return main

    def _finish_on_hard_exit(self) -> None:
        hard_exit = os._exit

        def finish_and_exit(status: int) -> NoReturn:
            if os.getpid() == self._pid and not status and not self.succeeded:
                self._finish(None)
            elif os.getpid() == self._pid:
                faulthandler.dump_traceback(self._stack)
            hard_exit(status)

        os._exit = finish_and_exit

    def _finish(self, error: BaseException | None) -> bool:
        if isinstance(error, SystemExit) and error.code in (None, 0):
            error = None
        report: dict[str, Any] = {}
        with self.watch.paused():
            if error is None:
                try:
                    report = self._report()
                except Exception as raised:  # such as a label that matplotlib can't draw
                    error = raised
            if error is not None:
                report = {"failure": self._failure(error)}
            (self._scratch / "report").write_bytes(pickle.dumps((self._shown.marks, report)))
        return error is not None

    def _report(self) -> dict[str, Any]:
        self._figures.capture_all()
        if (left := len(self._job.script.cell_ends) - self._shown.cell - 1) > 0:
            message = f"the code exits here, which leaves {count(left, 'block')} of it unrun"
            self._shown.notice("dropped-output", message, "take the exit out")
        notices = tuple(self._shown.notices.values())  # reading a variable may cause more
        exported = values.export(self._cells.variables())
        return {"figures": self._figures.captured(), "notices": notices, **exported}

    def _failure(self, error: BaseException) -> Failure:
        frames = []
        for frame in traceback.extract_tb(error.__traceback__):
            one_line = frame.lineno == frame.end_lineno and frame.colno is not None
            start, end = (frame.colno or 0, frame.end_colno or 0) if one_line else (0, 0)
            frames.append(Location(frame.filename, frame.lineno or 1, start + 1, end - start))
        message = f"{type(error).__name__}: {str(error).strip()}".removesuffix(": ")
        if isinstance(error, SyntaxError) and error.filename:
            frames.append(Location(error.filename, error.lineno or 1, error.offset or 1, 1))
            message = f"{type(error).__name__}: {error.msg}"
        elif isinstance(error, SystemExit):
            status = (
                f"status {error.code}"
                if isinstance(error.code, int)
                else f"the message {error.code!r}"
            )
            message = f"the script exited with {status}"
        cell = self._job.script.cell_file(self._file, self._shown.cell)
        if self._job.script.notebook and all(frame.file != cell for frame in frames):
            frames.insert(0, Location(cell))  # IPython itself objects, as to an unknown magic
        return Failure(message, _help(error, self._job.script), tuple(frames))


def _help(error: BaseException, script: Script) -> str:
    if isinstance(error, ModuleNotFoundError):
        folder = posixpath.dirname(script.path) or "."
        return f"install the package where pinpress is installed, or put the module in {folder}/"
    if not isinstance(error, FileNotFoundError):
        return "mend the script; nothing is cached or published until it runs"
    if script.notebook:
        return "a notebook runs in its own folder, so write the path from there"
    return "scripts run from the site's root, so write paths like data/file.csv"


def main(at_start: set[str]) -> None:
    """The entry of a new interpreter."""
    scratch = Path(sys.argv[1])
    job: Job = pickle.loads((scratch / "job").read_bytes())
    harness = Harness(job.project)
    # A sibling such as calendar.py must win over a module that only the harness has loaded.
    folder = Path(job.root, job.script.path).parent
    with harness.watch.paused():
        siblings = {path.stem for path in folder.glob("*.py")} | {
            p.parent.name for p in folder.glob("*/__init__.py")
        }
    for name in set(sys.modules) - at_start:
        if name.partition(".")[0] in siblings - {"pinpress"}:
            del sys.modules[name]
    harness.run(job, scratch)
