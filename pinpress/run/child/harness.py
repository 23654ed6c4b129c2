"""Runs a script as `python code/NAME.py` would, and leaves what it found in a scratch folder."""

import ast
import builtins
import faulthandler
import linecache
import os
import pickle
import signal
import sys
import traceback
from importlib.machinery import ModuleSpec, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, NoReturn

from pinpress.model.problems import Location
from pinpress.model.runs import Failure, Project
from pinpress.run.child import hooks, imports, values
from pinpress.run.child.figures import Figures
from pinpress.run.child.watch import Watch
from pinpress.run.executor import Job

_BLOCK_END = "pinpress.block"
_POST_MODULE = "_pinpress_post"


class Harness:
    """Made before anything heavy is imported, so that what those imports read is seen too."""

    def __init__(self, project: Project) -> None:
        self.watch = Watch(project)
        self._figures = Figures(self.watch)
        self._marks: list[int] = []
        self.succeeded = False
        hooks.install(self.watch)
        imports.install(self.watch, self._figures.patches)

    def run(self, job: Job, scratch: Path) -> NoReturn:
        self._job, self._scratch, self._pid = job, scratch, os.getpid()
        self._file = os.path.join(job.root, *job.script.path.split("/"))
        with self.watch.paused():
            self._main = self._become_main()
            self._prepare_for_a_sudden_end()
        self.watch.begin(scratch / "log", job.script.source)
        self._figures.begin()
        # These are loaded already, so no import will look for a sibling that would replace them.
        loaded = self.watch.modules | sys.stdlib_module_names.intersection(sys.modules)
        self.watch.look_for_module(" ".join(sorted(loaded)), sys.path[:1])
        error: BaseException | None = None
        try:
            exec(self._compile(), vars(self._main))
        except BaseException as raised:
            if os.getpid() != self._pid:
                raise
            error = raised
        failed = os.getpid() == self._pid and self._finish(error)
        self.succeeded = os.getpid() == self._pid and not failed
        del self._main, error  # or the script's objects would outlast standard output
        sys.exit(int(failed))  # through the usual exit: threads, atexit, unflushed files

    def _become_main(self) -> ModuleType:
        script = self._job.script
        main = sys.modules["__main__"] = ModuleType("__main__")
        vars(main).update(__file__=self._file, __builtins__=builtins, __cached__=None)
        main.__loader__ = SourceFileLoader("__main__", self._file)
        sys.argv = [script.path]
        sys.path.insert(0, os.path.dirname(os.path.realpath(self._file)))
        # A Python started by the script must neither trust nor leave a .pyc of the site's.
        os.putenv("PYTHONDONTWRITEBYTECODE", "1")
        if os.path.isdir(os.path.join(sys.path[0], "__pycache__")):
            os.putenv("PYTHONPYCACHEPREFIX", str(self._scratch))
        if script.document:
            lines = script.source.splitlines(keepends=True)
            linecache.cache[self._file] = (len(script.source), None, lines, self._file)
            sys.addaudithook(lambda event, _: self._end_block() if event == _BLOCK_END else None)
            if "multiprocessing" in script.source or "ProcessPool" in script.source:
                # A spawned process imports the main module again, so it has to exist somewhere.
                copy = (
                    f"__file__ = {self._file!r}; exec(compile({script.source!r}, __file__, 'exec'))"
                )
                (self._scratch / f"{_POST_MODULE}.py").write_text(copy, encoding="utf-8")
                sys.path.append(str(self._scratch))
                self.watch.ignore(str(self._scratch))
                main.__spec__ = ModuleSpec(_POST_MODULE, None)
        return main

    def _prepare_for_a_sudden_end(self) -> None:
        """A crash, a time limit and `os._exit` all skip the `except` in `run`."""
        stack = os.open(self._scratch / "stack", os.O_WRONLY | os.O_CREAT)
        faulthandler.enable(stack)
        if sys.platform == "win32":
            faulthandler.dump_traceback_later(self._job.project.timeout * 0.9, file=stack)
        else:
            faulthandler.register(signal.SIGUSR2, stack)
        hard_exit = os._exit

        def finish_and_exit(status: int) -> NoReturn:
            if os.getpid() == self._pid and not status and not self.succeeded:
                self._finish(None)
            elif os.getpid() == self._pid:
                faulthandler.dump_traceback(stack)
            hard_exit(status)

        os._exit = finish_and_exit

    def _compile(self) -> CodeType:
        script = self._job.script
        tree = ast.parse(script.source, self._file)
        for last_line in script.cell_ends[:-1]:
            mark = ast.parse(f"__import__('sys').audit({_BLOCK_END!r})").body[0]
            ast.increment_lineno(mark, last_line - 1)
            tree.body.insert(sum(s.lineno <= last_line for s in tree.body), mark)
        return compile(tree, self._file, "exec", dont_inherit=True)

    def _end_block(self) -> None:
        sys.stdout.flush()
        self._marks.append(os.fstat(1).st_size)
        self._figures.end_block()

    def _finish(self, error: BaseException | None) -> bool:
        if isinstance(error, SystemExit) and error.code in (None, 0):
            error = None
        report: dict[str, Any] = {}
        with self.watch.paused():
            if error is None:
                try:
                    self._figures.end_block()
                    report = {
                        "figures": self._figures.captured(),
                        **values.export(vars(self._main)),
                    }
                except Exception as raised:  # such as a label that matplotlib can't draw
                    error = raised
            if error is not None:
                report = {"failure": self._failure(error)}
            (self._scratch / "report").write_bytes(pickle.dumps((self._marks, report)))
        return error is not None

    def _failure(self, error: BaseException) -> Failure:
        frames = []
        for frame in traceback.extract_tb(error.__traceback__):
            one_line = frame.lineno == frame.end_lineno and frame.colno is not None
            start, end = (frame.colno or 0, frame.end_colno or 0) if one_line else (0, 0)
            frames.append(Location(frame.filename, frame.lineno or 1, start + 1, end - start))
        message = f"{type(error).__name__}: {str(error).strip()}".removesuffix(": ")
        help = "mend the script; nothing is cached or published until it runs"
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
        elif isinstance(error, ModuleNotFoundError):
            help = "install the package where pinpress is installed, or put the module in code/"
        elif isinstance(error, FileNotFoundError):
            help = "scripts run from the site's root, so write paths like data/file.csv"
        return Failure(message, help, tuple(frames))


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
