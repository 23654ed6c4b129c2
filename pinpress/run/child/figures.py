"""Captures matplotlib figures as SVG when they are saved, shown, or left at a block's end."""

import functools
import io
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from pinpress.model.runs import Figure
from pinpress.run.child.watch import Watch


@dataclass
class _Capture:
    names: list[str]
    svg: bytes
    block: int
    content: list[Any]


@dataclass
class _Tracked:
    figure: Any
    captures: list[_Capture] = field(default_factory=list)


class Figures:
    def __init__(self, watch: Watch) -> None:
        self._watch = watch
        self._tracked: dict[int, _Tracked] = {}
        self._savefig: Any = None
        self._block = 0
        self._pid = 0

    @property
    def patches(self) -> dict[str, Callable[[Any], None]]:
        return {"matplotlib.figure": self._patch_figure, "matplotlib.pyplot": self._patch_pyplot}

    def begin(self) -> None:
        self._pid = os.getpid()

    def end_block(self) -> None:
        self._capture_all()
        self._block += 1

    def captured(self) -> tuple[Figure, ...]:
        captures = [capture for tracked in self._tracked.values() for capture in tracked.captures]
        return tuple(
            Figure(tuple(c.names), c.svg, c.block) for c in sorted(captures, key=lambda c: c.block)
        )

    def _patch_figure(self, module: Any) -> None:
        init, savefig = module.Figure.__init__, module.Figure.savefig
        self._savefig = savefig

        @functools.wraps(init)
        def tracked_init(figure: Any, *arguments: Any, **keywords: Any) -> None:
            init(figure, *arguments, **keywords)
            if os.getpid() == self._pid:
                self._tracked[id(figure)] = _Tracked(figure)

        @functools.wraps(savefig)
        def save_and_capture(figure: Any, fname: Any, *arguments: Any, **keywords: Any) -> None:
            changed = figure.stale
            savefig(figure, fname, *arguments, **keywords)
            if os.getpid() != self._pid or not isinstance(fname, str | os.PathLike):
                return  # a buffer gets the frames of an animation, and has no name
            tracked = self._tracked.setdefault(id(figure), _Tracked(figure))
            if changed or not tracked.captures:
                self._capture(tracked, keywords.get("bbox_inches"))
            figure.stale = False
            tracked.captures[-1].names.append(os.path.splitext(os.path.basename(fname))[0])

        module.Figure.__init__, module.Figure.savefig = tracked_init, save_and_capture

    def _patch_pyplot(self, pyplot: Any) -> None:
        @functools.wraps(pyplot.show)
        def show(*_: Any, block: bool | None = None) -> None:
            self._capture_all()
            if block is not False:
                pyplot.close("all")  # as the reader closes the windows, to let the script go on

        pyplot.show = show

    def _capture_all(self) -> None:
        for tracked in list(self._tracked.values()):
            content = _content(tracked.figure)
            last = tracked.captures[-1] if tracked.captures else None
            if last is None or last.content != content:
                wanted = bool(content)
            else:
                wanted = tracked.figure.stale and last.block != self._block
            if wanted:
                self._capture(tracked)
            tracked.figure.stale = False

    def _capture(self, tracked: _Tracked, bbox: object = None) -> None:
        figure, buffer = tracked.figure, io.BytesIO()
        # A fixed salt and no date make the same figure the same bytes.
        settings = sys.modules["matplotlib"].rcParams
        salt, settings["svg.hashsalt"] = settings["svg.hashsalt"], "pinpress"
        try:
            with self._watch.paused():
                self._savefig(
                    figure, buffer, format="svg", bbox_inches=bbox, metadata={"Date": None}
                )
        finally:
            settings["svg.hashsalt"] = salt
        names = [figure.get_label()] if figure.get_label() else []
        tracked.captures.append(_Capture(names, buffer.getvalue(), self._block, _content(figure)))


def _content(figure: Any) -> list[Any]:
    """What is drawn, closely enough to tell that a figure was cleared and used again."""
    plotted = [
        item
        for axes in figure.axes
        for item in (*axes.lines, *axes.collections, *axes.patches, *axes.images)
    ]
    return [*figure.axes, *figure.texts, *figure.images, *figure.artists, *plotted]
