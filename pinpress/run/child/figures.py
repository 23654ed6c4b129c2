"""Captures matplotlib figures as SVG when they are saved, shown, or left at a fence's end."""

import functools
import os
import weakref
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakKeyDictionary

from pinpress.model.plots import Plotted
from pinpress.model.runs import Figure
from pinpress.run.child.drawing import LOOKS, as_svg
from pinpress.run.child.seeding import SEEDED
from pinpress.run.child.shown import Shown
from pinpress.run.child.watch import Watch


@dataclass
class _Capture:
    names: list[str]
    svg: bytes
    cell: int
    content: list[Any]
    plotted: tuple[Plotted, ...]


@dataclass
class _Tracked:
    figure: Callable[[], Any]  # None once the script has let go of it
    kept: Any  # the figure, until it is first captured
    captures: list[_Capture] = field(default_factory=list)
    animated: bool = False


class Figures:
    def __init__(self, watch: Watch, shown: Shown) -> None:
        self._watch = watch
        self._shown = shown
        self._all: list[_Tracked] = []
        self._tracked: WeakKeyDictionary[Any, _Tracked] = WeakKeyDictionary()
        self._savefig: Any = None
        self.pid = 0  # of the process whose figures count; a notebook displays its own

    @property
    def patches(self) -> dict[str, Callable[[Any], None]]:
        return {
            "matplotlib.figure": self._patch_figure,
            "matplotlib.pyplot": self._patch_pyplot,
            "matplotlib.animation": self._patch_animation,
            "matplotlib.axes._axes": self._patch_axes,
            **SEEDED,
        }

    def capture_all(self) -> None:
        for tracked in self._all:
            self._capture_if_new(tracked)

    def captured(self) -> tuple[Figure, ...]:
        found = (
            Figure(
                tuple(capture.names), capture.svg, capture.cell, tracked.animated, capture.plotted
            )
            for tracked in self._all
            for capture in tracked.captures
        )
        return tuple(sorted(found, key=lambda figure: figure.cell))

    def svg(self, figure: Any, **looks: Any) -> bytes:
        with self._watch.paused():
            return as_svg(figure, self._savefig, **looks)

    def plotted(self, figure: Any) -> tuple[Plotted, ...]:
        """Empty if its data can't be read."""
        with self._watch.paused():
            from pinpress.run.child.plots import plotted_in  # it needs numpy

            try:
                return plotted_in(figure)
            except Exception:  # a library's own kind of axes is no reason to fail the script
                return ()

    def is_animated(self, figure: Any) -> bool:
        return figure in self._tracked and self._tracked[figure].animated

    @contextmanager
    def untracked(self) -> Iterator[None]:
        """For an object that draws a figure in order to display itself."""
        pid, self.pid = self.pid, 0
        try:
            yield
        finally:
            self.pid = pid

    def _track(self, figure: Any) -> _Tracked:
        if figure not in self._tracked:
            self._tracked[figure] = _Tracked(weakref.ref(figure), figure if self.pid else None)
            self._all += [self._tracked[figure]] if self.pid else []
        return self._tracked[figure]

    def _patch_figure(self, module: Any) -> None:
        init, savefig = module.Figure.__init__, module.Figure.savefig
        self._savefig = savefig

        @functools.wraps(init)
        def tracked_init(figure: Any, *arguments: Any, **keywords: Any) -> None:
            init(figure, *arguments, **keywords)
            if os.getpid() == self.pid:
                self._track(figure)

        @functools.wraps(savefig)
        def save_and_capture(figure: Any, fname: Any, *arguments: Any, **keywords: Any) -> None:
            changed = figure.stale
            savefig(figure, fname, *arguments, **keywords)
            if not (self.pid or self.is_animated(figure)):
                self._shown.plotted = self.plotted(figure)  # it may be shown from that file
            if os.getpid() != self.pid or not isinstance(fname, str | os.PathLike):
                return  # a buffer gets the frames of an animation, and has no name
            tracked = self._track(figure)
            looks = {name: keywords[name] for name in LOOKS if name in keywords}
            if changed or not tracked.captures:
                self._capture(tracked, looks)
            figure.stale = False
            tracked.captures[-1].names.append(os.path.splitext(os.path.basename(fname))[0])

        module.Figure.__init__, module.Figure.savefig = tracked_init, save_and_capture

    def _patch_pyplot(self, pyplot: Any) -> None:
        own_show, own_close = pyplot.show, pyplot.close

        def open_figures() -> set[Any]:
            return {m.canvas.figure for m in pyplot._pylab_helpers.Gcf.get_all_fig_managers()}

        @functools.wraps(own_show)
        def show(*_: Any, block: bool | None = None) -> None:
            if self._shown.in_notebook:
                own_show()
                return
            self.capture_all()
            if block is not False:
                pyplot.close("all")  # as the reader closes the windows, to let the script go on

        @functools.wraps(own_close)
        def close(*arguments: Any, **keywords: Any) -> None:
            before = open_figures()
            own_close(*arguments, **keywords)
            for figure in before - open_figures() if os.getpid() == self.pid else ():
                if (tracked := self._tracked.get(figure)) and tracked.captures:
                    self._capture_if_new(tracked)

        pyplot.show, pyplot.close = show, close

    def _patch_axes(self, module: Any) -> None:
        own = module.Axes.bxp

        @functools.wraps(own)
        def bxp(axes: Any, bxpstats: Any, *arguments: Any, **keywords: Any) -> Any:
            artists = own(axes, bxpstats, *arguments, **keywords)
            with self._watch.paused():
                from pinpress.run.child.plots import note_boxes

                note_boxes(artists, bxpstats)
            return artists

        module.Axes.bxp = bxp

    def _patch_animation(self, module: Any) -> None:
        init = module.Animation.__init__

        @functools.wraps(init)
        def noted_init(animation: Any, fig: Any, *arguments: Any, **keywords: Any) -> None:
            init(animation, fig, *arguments, **keywords)
            self._track(fig).animated = True
            self._shown.notice(
                "dropped-output",
                "an animation is not shown by itself",
                'save it with .save("NAME.gif", writer="pillow"), and show that file as an image',
            )

        module.Animation.__init__ = noted_init

    def _capture_if_new(self, tracked: _Tracked) -> None:
        if (figure := tracked.figure()) is None:
            return
        content = _content(figure)
        last = tracked.captures[-1] if tracked.captures else None
        if last is None or last.content != content:
            wanted = bool(content)
        else:
            wanted = figure.stale and last.cell != self._shown.cell
        if wanted:
            self._capture(tracked, {})
        figure.stale = False

    def _capture(self, tracked: _Tracked, looks: Mapping[str, Any]) -> None:
        figure = tracked.figure()
        names = [figure.get_label()] if figure.get_label() else []
        svg = self.svg(figure, **looks)
        plotted = self.plotted(figure)
        tracked.captures.append(_Capture(names, svg, self._shown.cell, _content(figure), plotted))
        tracked.kept = None


def _content(figure: Any) -> list[Any]:
    """What is drawn, closely enough to tell that a figure was cleared and used again."""
    plotted = [
        item
        for axes in figure.axes
        for item in (*axes.lines, *axes.collections, *axes.patches, *axes.images)
    ]
    return list(
        map(weakref.ref, [*figure.axes, *figure.texts, *figure.images, *figure.artists, *plotted])
    )
