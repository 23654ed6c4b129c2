"""Runs a script, or a post's `run` fences one after another, as plain Python."""

import __future__

import ast
from collections.abc import Mapping
from importlib import import_module
from itertools import pairwise
from types import CodeType, ModuleType
from typing import Any

from pinpress.model.runs import Script
from pinpress.run.child.figures import Figures
from pinpress.run.child.frames import is_a
from pinpress.run.child.shown import Shown, plotly_forms

_FUTURE = __future__.annotations.compiler_flag
_RICH = ("_repr_html_", "_repr_png_", "_repr_svg_", "_repr_latex_", "_repr_mimebundle_")


class PlainCells:
    def __init__(self, main: ModuleType, file: str, shown: Shown, figures: Figures) -> None:
        self._names = vars(main)
        self._file = file
        self._shown = shown
        self._figures = figures

    def load(self, script: Script) -> None:
        """All is compiled first, so that a slip in the last fence costs no wait."""
        tree = ast.parse(script.source, self._file)
        whole = compile(tree, self._file, "exec", dont_inherit=True)
        self._modes = script.modes
        self._cells: list[tuple[CodeType, CodeType | None, bool]] = [(whole, None, False)]
        if script.cell_ends:
            spans = pairwise((0, *script.cell_ends))
            bodies = ([s for s in tree.body if first < s.lineno <= last] for first, last in spans)
            self._cells = [self._compile(body, whole.co_flags & _FUTURE) for body in bodies]

    def _compile(self, body: list[ast.stmt], flags: int) -> tuple[CodeType, CodeType | None, bool]:
        """The statements, the expression that ends them, and whether that is a call."""
        last = body.pop() if body and isinstance(body[-1], ast.Expr) else None
        code = compile(ast.Module(body, []), self._file, "exec", flags, dont_inherit=True)
        if not isinstance(last, ast.Expr):
            return code, None, False
        value = compile(ast.Expression(last.value), self._file, "eval", flags, dont_inherit=True)
        return code, value, isinstance(last.value, ast.Call | ast.Constant)

    def run(self, cell: int) -> None:
        code, ending, for_effect = self._cells[cell]
        exec(code, self._names)
        value = eval(ending, self._names) if ending else None
        if value is None or _is_drawn(value):
            return
        if self._modes[cell] == "show":
            self._display(value)
        elif not for_effect or any(hasattr(type(value), method) for method in _RICH):
            self._shown.notice(
                "dropped-output",
                f"the fence ends in a value ({type(value).__name__}), which `python run` "
                f"doesn't show",
                "open the fence with `python run show`, or print the value",
            )

    def variables(self) -> Mapping[str, Any]:
        return self._names

    def _display(self, value: object) -> None:
        if is_a(value, "plotly.basedatatypes", "BaseFigure"):
            self._shown.display(plotly_forms(value))
            return
        with self._figures.untracked():
            formatter = import_module("IPython.core.formatters").DisplayFormatter()
            self._shown.display(*formatter.format(value))


def _is_drawn(value: object) -> bool:
    """Its figure is captured anyway."""
    return type(value).__module__.startswith(("matplotlib.", "seaborn.axisgrid"))
