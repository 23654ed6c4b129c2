"""Runs a notebook's cells with IPython, in the script's own process and with no kernel."""

import os
import re
import sys
from collections.abc import Mapping
from pathlib import Path
from types import ModuleType
from typing import Any

from IPython.core.compilerop import CachingCompiler
from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from pinpress.model.outputs import Output, is_stand_in
from pinpress.model.runs import Script
from pinpress.run.child.figures import Figures
from pinpress.run.child.frames import widen_frames
from pinpress.run.child.shown import Shown

_INLINE = "module://matplotlib_inline.backend_inline"
_IN_LINE = ("text/markdown", "text/latex", "text/html")
_INSTALLERS = ("pip", "conda", "mamba", "micromamba", "uv")
_INSTALLS = re.compile(
    r"\b(?:pip[\d.]*|conda|mamba|micromamba|uv)\b[^;&|]*\b(?:install|uninstall|add)\b"
)


class NotebookCells:
    def __init__(
        self, main: ModuleType, file: str, shown: Shown, figures: Figures, scratch: Path
    ) -> None:
        self._file = file
        self._shown = shown
        self._figures = figures
        self._displays: dict[str, list[int]] = {}  # the marks of each display that may be updated
        self._unreported: BaseException | None = None
        self._shell = self._start(main, scratch)
        _as_in_jupyter()

    def load(self, script: Script) -> None:
        self._script = script
        self._cells = script.cells

    def run(self, cell: int) -> None:
        code, mode = self._cells[cell][1], self._script.modes[cell]
        if mode == "inline":
            self._inline(code, cell)
            return
        self._unreported = None
        result = self._shell.run_cell(code, store_history=True)
        error = result.error_before_exec or result.error_in_exec or self._unreported
        if error and mode == "error":
            self._shown.mark(Output.printed(f"{type(error).__name__}: {error}", "error"))
        elif error:
            raise error

    def variables(self) -> Mapping[str, Any]:
        hidden = self._shell.user_ns_hidden
        return {
            n: v for n, v in self._shell.user_ns.items() if n not in hidden or hidden[n] is not v
        }

    def _inline(self, code: str, cell: int) -> None:
        name = self._script.cell_file(self._file, cell)
        value = eval(compile(code.strip(), name, "eval"), self._shell.user_ns)
        text = str(value)
        if not (hasattr(type(value), "_repr_markdown_") or is_stand_in(text)):
            self._shown.display({"text/plain": text})
            return
        forms = self._shell.display_formatter.format(value)[0]
        rich = next((forms[kind] for kind in _IN_LINE if kind in forms), text)
        self._shown.display({"text/markdown": rich.replace("$\\displaystyle ", "$")})

    def _publish(self, data: Any, metadata: Any, name: str = "", update: bool = False) -> None:
        """Another display under a name also updates those that have it."""
        marks, output = self._shown.marks, self._shown.output(data, metadata)
        for at in self._displays.get(name, ()) if name else ():
            marks[at] = marks[at]._replace(event=output)
        if not update:
            self._displays.setdefault(name, []).append(len(marks))
            self._shown.mark(output)

    def _show_figure(self, figure: Any) -> None:
        if (figure.axes or figure.lines or figure.texts) and not self._figures.is_animated(figure):
            svg = self._figures.svg(figure, bbox_inches="tight")
            self._shown.plotted = self._figures.plotted(figure)
            self._shell.display_pub.publish({"image/svg+xml": svg.decode()})

    def _skip_install(self, *_: object) -> None:
        self._shown.notice(
            "unsupported",
            "a command that installs packages is not run",
            "install them where pinpress is installed, and list them in requirements.txt",
        )

    def _start(self, main: ModuleType, scratch: Path) -> Any:
        cells, shown = self, self._shown

        class Compiler(CachingCompiler):
            def get_code_name(self, raw_code: str, transformed_code: str, number: int) -> str:
                return cells._script.cell_file(cells._file, shown.cell)

        class Hook(DisplayHook):
            def write_output_prompt(self) -> None:
                pass

            def write_format_data(self, format_dict: Any, md_dict: Any = None) -> None:
                cells._publish(format_dict, md_dict)

        class Publisher(DisplayPublisher):
            def publish(self, data: Any, metadata: Any = None, *_: Any, **more: Any) -> None:
                name = (more.get("transient") or {}).get("display_id", "")
                cells._publish(data, metadata, name, bool(name and more.get("update")))

            def clear_output(self, wait: bool = False) -> None:
                shown.mark("clear on output" if wait else "clear")

        class Shell(InteractiveShell):
            def showtraceback(self, *_: Any, **__: Any) -> None:
                # IPython goes on after a figure or a table that can't be drawn. A build must not.
                cells._unreported = cells._unreported or sys.exception()

            def showsyntaxerror(self, *_: Any, **__: Any) -> None:
                self.showtraceback()

            def enable_gui(self, gui: Any = None) -> None:
                pass

            def enable_matplotlib(self, gui: Any = None) -> Any:
                return super().enable_matplotlib("inline")

            def system(self, cmd: str) -> None:
                (cells._skip_install if _INSTALLS.search(cmd) else self.system_raw)(cmd)

            def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> Any:
                if _INSTALLS.search(cmd):
                    return cells._skip_install()
                return super().getoutput(cmd, split, depth + 1)

            def ask_exit(self) -> None:
                raise SystemExit

        shell: Any = Shell.instance(
            config=Config({"HistoryManager": {"enabled": False}}),
            ipython_dir=str(scratch),
            user_module=main,
            colors="nocolor",
            compiler_class=Compiler,
            displayhook_class=Hook,
            display_pub_class=Publisher,
        )
        for name in _INSTALLERS:
            shell.register_magic_function(self._skip_install, "line", name)
        shell.display_formatter.ipython_display_formatter.for_type_by_name(
            "matplotlib.figure", "Figure", self._show_figure
        )
        return shell


def _as_in_jupyter() -> None:
    """A fork has these loaded already, with the settings of a terminal."""
    os.environ["MPLBACKEND"] = _INLINE
    if matplotlib := sys.modules.get("matplotlib"):
        matplotlib.rcParams["backend"] = _INLINE  # it joins IPython only if it finds itself here
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.switch_backend(_INLINE)
    if pandas := sys.modules.get("pandas"):
        widen_frames(pandas)
