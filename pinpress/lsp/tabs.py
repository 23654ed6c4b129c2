"""Keeps one open document checked, as its text and the files around it change."""

import asyncio
import gc
import logging
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event
from typing import NamedTuple, TypeVar

from lsprotocol import types
from lsprotocol.types import DiagnosticSeverity as Severity

from pinpress.documents.reading import format_of, marks_cells
from pinpress.lsp.buffers import Buffer
from pinpress.lsp.diagnostics import diagnostics, underline
from pinpress.lsp.opening import Asked, Opened
from pinpress.lsp.views import View

T = TypeVar("T")
Underlines = dict[str, list[types.Diagnostic]]
_POLL_SECONDS = 0.3
_PAUSE_SECONDS = 1.0  # in typing, after which the text is checked in full, or opened anew
_MOST_EDITS = 100  # on one index of the results


class _Checked(NamedTuple):
    buffer: Buffer
    view: View | None  # None if it is no document
    underlines: Underlines


class Tab:
    """Checks take turns in a thread of its own, and each takes the newest text, so none queue up.

    Opening it anew reads the disk and can be slow, so that happens beside them.
    `publish` gets the underlines that are new, and whether more than the text has changed.
    """

    def __init__(
        self, file: Path, buffer: Buffer, publish: Callable[[Buffer, Underlines, bool], None]
    ) -> None:
        self.file, self.buffer, self._publish = file, buffer, publish
        self.asked = Asked()
        self.is_running, self.closed = False, Event()
        self._view: View | None = None
        self._checked: Buffer | None = None
        self._edits, self._typed_at = 0, 0.0
        self._is_suspect = False
        self._sent: dict[str, tuple[int | None, list[types.Diagnostic]]] = {}
        self._loop, self._thread = asyncio.get_running_loop(), ThreadPoolExecutor(1)
        self._reloading = asyncio.Lock()
        self._watching = self._loop.create_task(self._watch())
        self.typed(buffer)

    def typed(self, buffer: Buffer) -> None:
        self.buffer, self._typed_at = buffer, time.monotonic()
        self._thread.submit(self._catch_up)

    def saved(self, *, own: bool) -> None:
        """Its own file has been saved, or another, which its scripts may read unwatched."""
        self._is_suspect |= own or bool(self._view and self._view.opened.results.reads_more)

    async def ask(self, question: Callable[[View], T], *, quick: bool) -> T | None:
        """About the newest text, or None if that is no document. What is asked at each keystroke
        makes do with a `quick` view."""

        def answer() -> T | None:
            self._catch_up()
            if not quick:
                self._settle()
            return question(self._view) if self._view else None

        return await self._loop.run_in_executor(self._thread, answer)

    def opened_anew(self, buffer: Buffer) -> View:
        """It shares nothing with the tab's own view, so any thread may ask for it."""
        return View.of(buffer, Opened(self.file, buffer, self.asked))

    async def reload(self, *, for_the_text: bool = False) -> None:
        """If it is only `for_the_text`, it is of no use once that has changed again."""
        async with self._reloading:  # so that a slow one never replaces a newer one
            self._is_suspect = False
            fresh = await asyncio.to_thread(self._safely, self.buffer, self.opened_anew)
            if not (self.closed.is_set() or (for_the_text and fresh.buffer is not self.buffer)):
                await self._loop.run_in_executor(self._thread, self._take, fresh)
        # The old index of results is large and full of cycles. Python would be long in freeing it.
        gc.collect()

    def close(self) -> None:
        self.closed.set()
        self._watching.cancel()
        self._thread.shutdown(wait=False, cancel_futures=True)

    async def _watch(self) -> None:
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            await self._look_around()

    async def _look_around(self) -> None:
        view, pause = self._view, time.monotonic() - self._typed_at
        if self._is_suspect or (view and view.opened.is_behind()):
            await self.reload()
        elif view and view.is_quick and pause > _PAUSE_SECONDS:
            await self._loop.run_in_executor(self._thread, self._settle)
        elif view and view.is_rough and pause > _PAUSE_SECONDS:
            await self.reload(for_the_text=True)

    def _catch_up(self) -> None:
        if (buffer := self.buffer) is not self._checked:
            self._show(self._safely(buffer, self._retyped), is_news=False)

    def _settle(self) -> None:
        if (view := self._view) and view.is_quick and view.buffer is self.buffer:
            settled = self._safely(view.buffer, lambda _: view.settled())
            accounts = settled.view and settled.view.verdict.accounts
            self._show(settled, is_news=accounts != view.verdict.accounts)

    def _retyped(self, buffer: Buffer) -> View:
        self._edits += 1
        opened = self._view.opened if self._view else None
        if opened and self._edits > _MOST_EDITS:
            self._edits, self._view = 0, None
            opened.drop_index()
            gc.collect()
        view = opened and View.retyped(buffer, opened, self._view)
        return view or View.of(buffer, Opened(self.file, buffer, self.asked, opened))

    def _take(self, fresh: _Checked) -> None:
        self._edits, self._view = 0, fresh.view
        is_newest = fresh.buffer is self.buffer
        self._show(fresh if is_newest else self._safely(self.buffer, self._retyped), is_news=True)

    def _safely(self, buffer: Buffer, check: Callable[[Buffer], View]) -> _Checked:
        found: Underlines = {part.uri: [] for part in buffer.parts}
        if not buffer.parts or (
            format_of(self.file.name) == "py"
            and not marks_cells(buffer.parts[0].text.encode(errors="replace"))
        ):
            return _Checked(buffer, None, found)
        try:
            return _Checked(buffer, view := check(buffer), diagnostics(view))
        except Exception as error:  # the next keystroke may well mend it
            logging.exception("checking %s failed", self.file)
            message = f"pinpress failed on this text ({type(error).__name__}); its log has more"
            uri, failure = underline(buffer.top, "bad-input", message, Severity.Error)
            return _Checked(buffer, None, found | {uri: [failure]})

    def _show(self, checked: _Checked, *, is_news: bool) -> None:
        self._checked, self._view, found = checked
        self._loop.call_soon_threadsafe(self._send, checked.buffer, found, is_news)

    def _send(self, buffer: Buffer, found: Underlines, is_news: bool) -> None:
        if buffer is self.buffer and not self.closed.is_set():
            # Of a notebook's many cells, a keystroke changes what is said of few.
            now = {part.uri: (part.version, found[part.uri]) for part in buffer.parts}
            changed = {uri: found[uri] for uri in now if now[uri] != self._sent.get(uri)}
            self._sent = now
            self._publish(buffer, changed, is_news)
