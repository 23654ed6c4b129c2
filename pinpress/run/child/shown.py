"""Notes what a script shows between its prints, and what its author should be told."""

import json
import os
import sys
import traceback
import warnings
from binascii import b2a_base64
from collections.abc import Callable, Mapping
from contextlib import suppress
from importlib import import_module
from typing import Any, Literal, NamedTuple

from pinpress import limits
from pinpress.model.outputs import Output
from pinpress.model.plots import Plotted
from pinpress.model.problems import Location
from pinpress.model.runs import Notice, NoticeCode
from pinpress.run.child.origin import origin

_NO_NEWS = ("is non-interactive, and thus cannot be shown", "Animation was deleted without")
Event = Output | Literal["end", "clear", "clear on output"]


class Mark(NamedTuple):
    """An event, after so many bytes of each stream."""

    stdout: int
    stderr: int
    event: Event


class Shown:
    def __init__(self) -> None:
        self.marks: list[Mark] = []
        self.notices: dict[tuple[str, int], Notice] = {}
        self.cell = 0
        self.in_notebook = False
        self.plotted: tuple[Plotted, ...] = ()  # in the figure that this cell drew last

    @property
    def patches(self) -> dict[str, Callable[[Any], None]]:
        return {
            "webbrowser": self._patch_browser,
            "plotly.io._renderers": self._patch_plotly,
            "PIL.ImageShow": self._patch_viewer,
        }

    def begin(self, *, in_notebook: bool) -> None:
        self.in_notebook = in_notebook
        warnings.showwarning = self._warning

    def mark(self, event: Event) -> None:
        with suppress(ValueError, AttributeError):  # the script may have closed or replaced it
            sys.stdout.flush()
        self.marks.append(Mark(os.fstat(1).st_size, os.fstat(2).st_size, event))
        if event == "end":
            self.cell, self.plotted = self.cell + 1, ()

    def display(self, forms: Mapping[str, Any], metadata: Mapping[str, Any] | None = None) -> None:
        self.mark(self.output(forms, metadata))

    def output(self, forms: Mapping[str, Any], metadata: Mapping[str, Any] | None) -> Output:
        """A picture is taken to be of the figure that was just drawn, if none was yet."""
        output = _as_output(forms, metadata)
        if output.form == "picture":
            output, self.plotted = output._replace(plotted=self.plotted), ()
        return output

    def notice(self, code: NoticeCode, message: str, help: str) -> None:
        stack = traceback.walk_stack(sys._getframe())
        frames = [Location(frame.f_code.co_filename, line or 1) for frame, line in stack]
        if len(self.notices) < limits.NOTICES:
            notice = Notice(code, message, help, self.cell, tuple(frames[::-1]))
            self.notices.setdefault((message, self.cell), notice)

    def _warning(self, message: Warning | str, category: type[Warning], *_: Any, **__: Any) -> None:
        text = " ".join(str(message).split())[:300]
        # What a package says as it loads is not the script's doing, and a fork never hears it.
        if origin() != "import" and not any(words in text for words in _NO_NEWS):
            help = "mend its cause, or filter it in the script if it is expected"
            self.notice("script-warning", f"{category.__name__}: {text}", help)

    def _no_window(self, *_: Any, **__: Any) -> bool:
        self.notice(
            "dropped-output",
            "this would open a window or a browser, so the page shows nothing of it",
            "end a notebook's cell, or a `python run show` fence, with the chart itself",
        )
        return True

    def _patch_browser(self, module: Any) -> None:
        module.open = module.open_new = module.open_new_tab = self._no_window

    def _patch_viewer(self, module: Any) -> None:
        module.show = self._no_window

    def _patch_plotly(self, module: Any) -> None:
        """Its own `show` starts a server, and waits for a browser to call."""

        def show(figure: Any, *_: Any, **__: Any) -> None:
            if self.in_notebook:
                sys.modules["IPython.core.display_functions"].display(
                    plotly_forms(figure), raw=True
                )
            else:
                self._no_window()

        module.show = show


def plotly_forms(figure: Any) -> dict[str, Any]:
    text = import_module("plotly.io").to_json(figure)
    return {"application/vnd.plotly.v1+json": json.loads(text)}


def _as_output(forms: Mapping[str, Any], metadata: Mapping[str, Any] | None) -> Output:
    """In the plain values that a saved notebook would hold."""

    def plain(value: object) -> str:
        return b2a_base64(value).decode() if isinstance(value, bytes) else str(value)

    return Output("display", *json.loads(json.dumps([forms, metadata or {}], default=plain)))
