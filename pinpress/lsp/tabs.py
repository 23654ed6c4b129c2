"""Keeps one open document checked, as its text and the files around it change."""

import asyncio
import logging
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from lsprotocol import types

from pinpress.documents.reading import format_of, marks_cells
from pinpress.lsp.buffers import Buffer
from pinpress.lsp.diagnostics import diagnostics, underline
from pinpress.lsp.opening import Asked, Opened
from pinpress.lsp.views import View
from pinpress.model.problems import Location
from pinpress.run.runner import Runner

T = TypeVar("T")
Underlines = dict[str, list[types.Diagnostic]]
_POLL_SECONDS = 0.3
_PAUSE_SECONDS = 1.0  # in typing, after which the text is opened anew if that may say more
_MOST_EDITS = 200  # on one index of the results, which remembers a little of each check


class Tab:
    """Checks take turns in a thread of its own, and each takes the newest text, so none queue up.

    Opening it anew reads the disk and can be slow, so that happens beside them.
    `publish` gets each set of underlines, and whether more than the text has changed.
    """

    def __init__(
        self, file: Path, buffer: Buffer, publish: Callable[[Buffer, Underlines, bool], None]
    ) -> None:
        self.file, self.buffer, self._publish = file, buffer, publish
        self.asked = Asked()
        self.runner: Runner | None = None  # while its code runs
        self._view: View | None = None
        self._checked: Buffer | None = None
        self._edits, self._typed_at = 0, 0.0
        self._is_suspect = self._is_closed = False
        self._loop, self._thread = asyncio.get_running_loop(), ThreadPoolExecutor(1)
        self._watching = self._loop.create_task(self._watch())
        self.typed(buffer)

    def typed(self, buffer: Buffer) -> None:
        self.buffer, self._typed_at = buffer, time.monotonic()
        self._thread.submit(self._catch_up)

    def suspect(self) -> None:
        """Some file has been saved, which it may rest on without knowing."""
        self._is_suspect = True

    async def ask(self, question: Callable[[View], T]) -> T | None:
        """About the newest text. None if that is no document."""

        def answer() -> T | None:
            self._catch_up()
            return question(self._view) if self._view else None

        return await self._loop.run_in_executor(self._thread, answer)

    def opened_anew(self, buffer: Buffer) -> View:
        """It shares nothing with the tab's own view, so any thread may ask for it."""
        return View.of(buffer, Opened(self.file, buffer, self.asked))

    async def reload(self) -> None:
        self._is_suspect, buffer, asked = False, self.buffer, self.asked
        view = await asyncio.to_thread(self._safely, buffer, self.opened_anew)
        if not self._is_closed and asked is self.asked:
            await self._loop.run_in_executor(self._thread, self._take, buffer, view)

    def close(self) -> None:
        self._is_closed = True
        self._watching.cancel()
        self._thread.shutdown(wait=False, cancel_futures=True)
        if self.runner:
            self.runner.close()

    async def _watch(self) -> None:
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            view, has_paused = self._view, time.monotonic() - self._typed_at > _PAUSE_SECONDS
            is_due = view and (
                view.opened.is_behind()
                or self._edits > _MOST_EDITS
                or (has_paused and view.is_rough)
            )
            if is_due or self._is_suspect:
                await self.reload()

    def _catch_up(self) -> None:
        if (buffer := self.buffer) is not self._checked:
            self._show(buffer, self._safely(buffer, self._retyped), is_news=False)

    def _retyped(self, buffer: Buffer) -> View:
        self._edits += 1
        earlier = self._view.opened if self._view else None
        view = earlier and View.retyped(buffer, earlier)
        return view or View.of(buffer, Opened(self.file, buffer, self.asked, earlier))

    def _take(self, buffer: Buffer, view: View | Exception | None) -> None:
        self._edits = 0
        if buffer is not self.buffer:
            self._view = view if isinstance(view, View) else None
            buffer = self.buffer
            view = self._safely(buffer, self._retyped)
        self._show(buffer, view, is_news=True)

    def _safely(self, buffer: Buffer, check: Callable[[Buffer], View]) -> View | Exception | None:
        if not buffer.parts or (
            format_of(self.file.name) == "py"
            and not marks_cells(buffer.parts[0].text.encode(errors="replace"))
        ):
            return None
        try:
            return check(buffer)
        except Exception as error:  # the next keystroke may well mend it
            logging.exception("checking %s failed", self.file)
            return error

    def _show(self, buffer: Buffer, view: View | Exception | None, *, is_news: bool) -> None:
        self._checked, self._view = buffer, view if isinstance(view, View) else None
        found: Underlines = {part.uri: [] for part in buffer.parts}
        if isinstance(view, View):
            found = diagnostics(view)
        elif view:
            message = f"pinpress failed on this text ({type(view).__name__}); its log has more"
            top = buffer.locate(Location(""))
            uri, failure = underline(top, "bad-input", message, types.DiagnosticSeverity.Error)
            found[uri].append(failure)
        self._loop.call_soon_threadsafe(self._send, buffer, found, is_news)

    def _send(self, buffer: Buffer, found: Underlines, is_news: bool) -> None:
        if buffer is self.buffer and not self._is_closed:
            self._publish(buffer, found, is_news)
