"""The protocol's messages, each handed to the tab that it is about."""

import asyncio
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import TypeVar
from urllib.parse import unquote

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path, uri_scheme

from pinpress import __version__
from pinpress.documents.reading import can_be_read, is_notebook_file
from pinpress.lsp import acting, completion, receipts
from pinpress.lsp.actions import ANSWER, RUN_COMMAND, as_workspace_edit, code_actions
from pinpress.lsp.buffers import Buffer, Part, Text
from pinpress.lsp.definitions import definitions
from pinpress.lsp.tabs import Tab, Underlines
from pinpress.lsp.views import View
from pinpress.model.problems import SiteError
from pinpress.model.questions import AnswerError, Edit

T = TypeVar("T")
_EDIT_SECONDS = 30  # for the editor to make an edit, since the lock is held meanwhile
_ACTING = ThreadPoolExecutor()  # not the loop's own, for which the server would wait as it ends


class Server(LanguageServer):
    def __init__(self) -> None:
        notebooks = types.NotebookDocumentFilterWithNotebook(notebook="jupyter-notebook")
        sync = types.NotebookDocumentSyncOptions([notebooks], save=True)
        super().__init__("pinpress", __version__, notebook_document_sync=sync)
        self.tabs: dict[str, Tab] = {}
        self.was_shut_down = False

    def open(self, uri: str, texts: Iterable[types.TextDocumentItem], *, notebook: bool) -> None:
        """Only a file has a project. A notebook that is opened as text is only its JSON."""
        self.adopt(texts)
        self.close(uri)
        path = to_fs_path(uri) if uri_scheme(uri) == "file" else None
        if path and can_be_read(path) and is_notebook_file(path) == notebook:
            file = Path(path).parent.resolve() / Path(path).name
            self.tabs[unquote(uri)] = Tab(file, self._buffer(uri), self._publish)

    def adopt(self, texts: Iterable[types.TextDocumentItem]) -> None:
        for item in texts:
            self.workspace.text_documents[unquote(item.uri)] = Text(
                item.uri,
                self.workspace.get_text_document(item.uri).source,
                item.version,
                item.language_id,
                position_codec=self.workspace.position_codec,
            )

    def changed(self, uri: str) -> None:
        if tab := self.tabs.get(unquote(uri)):
            before, buffer = tab.buffer, self._buffer(uri)
            self._clear(part for part in before.parts if not buffer.part(part.uri))
            tab.typed(buffer)

    def saved(self, uri: str) -> None:
        for other, tab in self.tabs.items():
            tab.saved(own=other == unquote(uri))

    def close(self, uri: str) -> None:
        if tab := self.tabs.pop(unquote(uri), None):
            tab.close()
            self._clear(tab.buffer.parts)

    def tab_of(self, uri: str) -> Tab | None:
        """By the address of a file, a notebook or a cell."""
        notebook = self.workspace.get_notebook_document(cell_uri=uri)
        return self.tabs.get(unquote(notebook.uri if notebook else uri))

    async def ask(self, uri: str, question: Callable[[View], T]) -> T | None:
        tab = self.tab_of(uri)
        return await tab.ask(question) if tab else None

    def say(self, message: str, kind: types.MessageType = types.MessageType.Info) -> None:
        self.window_show_message(types.ShowMessageParams(kind, f"pinpress: {message}"))

    @property
    def versions_edits(self) -> bool:
        workspace = self.client_capabilities.workspace
        return bool(
            workspace and workspace.workspace_edit and workspace.workspace_edit.document_changes
        )

    def _buffer(self, uri: str) -> Buffer:
        notebook = self.workspace.get_notebook_document(notebook_uri=uri)
        if notebook is None:
            return Buffer((self._part(uri, None),))
        return Buffer(tuple(self._part(c.document, c.kind) for c in notebook.cells), True)

    def _part(self, uri: str, kind: types.NotebookCellKind | None) -> Part:
        text = self.workspace.get_text_document(uri)
        code = "raw" if text.language_id == "raw" else "code"
        cell_type = "markdown" if kind == types.NotebookCellKind.Markup else code if kind else ""
        return Part(uri, text.source, text.position_codec, text.version, cell_type)

    def _publish(self, buffer: Buffer, found: Underlines, is_news: bool) -> None:
        for part in (part for part in buffer.parts if part.uri in found):
            self.text_document_publish_diagnostics(
                types.PublishDiagnosticsParams(part.uri, found[part.uri], part.version)
            )
        workspace = self.client_capabilities.workspace
        if is_news and workspace and workspace.inlay_hint and workspace.inlay_hint.refresh_support:
            self.workspace_inlay_hint_refresh(None)

    def _clear(self, parts: Iterable[Part]) -> None:
        for part in parts:
            self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(part.uri, []))


server = Server()


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
def _opened(params: types.DidOpenTextDocumentParams) -> None:
    server.open(params.text_document.uri, [params.text_document], notebook=False)


@server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
def _changed(params: types.DidChangeTextDocumentParams) -> None:
    server.changed(params.text_document.uri)


@server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
def _closed(params: types.DidCloseTextDocumentParams) -> None:
    server.close(params.text_document.uri)


@server.feature(types.NOTEBOOK_DOCUMENT_DID_OPEN)
def _notebook_opened(params: types.DidOpenNotebookDocumentParams) -> None:
    server.open(params.notebook_document.uri, params.cell_text_documents, notebook=True)


@server.feature(types.NOTEBOOK_DOCUMENT_DID_CHANGE)
def _notebook_changed(params: types.DidChangeNotebookDocumentParams) -> None:
    if (cells := params.change.cells) and cells.structure:
        server.adopt(cells.structure.did_open or ())
    server.changed(params.notebook_document.uri)


@server.feature(types.NOTEBOOK_DOCUMENT_DID_CLOSE)
def _notebook_closed(params: types.DidCloseNotebookDocumentParams) -> None:
    server.close(params.notebook_document.uri)


@server.feature(types.TEXT_DOCUMENT_DID_SAVE)
def _saved(params: types.DidSaveTextDocumentParams) -> None:
    server.saved(params.text_document.uri)


@server.feature(types.NOTEBOOK_DOCUMENT_DID_SAVE)
def _notebook_saved(params: types.DidSaveNotebookDocumentParams) -> None:
    server.saved(params.notebook_document.uri)


@server.feature(types.SHUTDOWN)
def _shut_down(_: None) -> None:
    server.was_shut_down = True
    while server.tabs:
        server.tabs.popitem()[1].close()


def _cursor(params: types.HoverParams | types.DefinitionParams) -> types.Location:
    return types.Location(params.text_document.uri, types.Range(params.position, params.position))


@server.feature(types.TEXT_DOCUMENT_HOVER)
async def _hover(params: types.HoverParams) -> types.Hover | None:
    place = _cursor(params)
    return await server.ask(place.uri, lambda view: receipts.hover(view, place))


@server.feature(types.TEXT_DOCUMENT_DEFINITION)
async def _definition(params: types.DefinitionParams) -> list[types.Location] | None:
    place = _cursor(params)
    return await server.ask(place.uri, lambda view: definitions(view, place))


@server.feature(types.TEXT_DOCUMENT_INLAY_HINT)
async def _hints(params: types.InlayHintParams) -> list[types.InlayHint] | None:
    place = types.Location(params.text_document.uri, params.range)
    return await server.ask(place.uri, lambda view: list(receipts.hints(view, place)))


@server.feature(
    types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=completion.TRIGGERS)
)
async def _completion(params: types.CompletionParams) -> types.CompletionList | None:
    def complete(view: View) -> types.CompletionList | None:
        part = view.buffer.part(params.text_document.uri)
        return completion.completions(view, part, params.position) if part else None

    return await server.ask(params.text_document.uri, complete)


@server.feature(types.TEXT_DOCUMENT_CODE_ACTION)
async def _code_actions(params: types.CodeActionParams) -> list[types.CodeAction] | None:
    place, versioned = types.Location(params.text_document.uri, params.range), server.versions_edits
    return await server.ask(
        place.uri, lambda view: code_actions(view, place, params.context, versioned=versioned)
    )


@server.command(ANSWER)
async def _answer(digest: str, place: types.Location, title: str) -> None:
    loop = asyncio.get_running_loop()

    async def through_the_editor(buffer: Buffer, edits: Sequence[Edit]) -> bool:
        edit = as_workspace_edit(buffer, edits, versioned=server.versions_edits)
        asking = server.workspace_apply_edit_async(types.ApplyWorkspaceEditParams(edit, title))
        try:
            return (await asyncio.wait_for(asking, _EDIT_SECONDS)).applied
        except TimeoutError:
            return False

    def apply(buffer: Buffer, edits: Sequence[Edit]) -> bool:
        return asyncio.run_coroutine_threadsafe(through_the_editor(buffer, edits), loop).result()

    if tab := server.tab_of(place.uri):
        await _act(tab, partial(acting.keep_answer, tab, (digest, place, title), apply))


@server.command(RUN_COMMAND)
async def _run(uri: str) -> None:
    if (tab := server.tab_of(uri)) is None:
        server.say("only a Markdown or Quarto file, a `# %%` script or a notebook can be run")
    elif tab.is_running:
        server.say("its code is running already")
    else:
        tab.is_running = True
        try:
            await _act(tab, partial(acting.run_code, tab))
        finally:
            tab.is_running = False


async def _act(tab: Tab, work: Callable[[Callable[[str], None]], str | None]) -> None:
    loop = asyncio.get_running_loop()

    def say(message: str) -> None:
        loop.call_soon_threadsafe(server.say, message)

    try:
        if outcome := await loop.run_in_executor(_ACTING, work, say):
            server.say(outcome)
    except AnswerError as error:
        server.say(f"that was not taken: {error}", types.MessageType.Error)
    except SiteError as error:
        for problem in error.problems:
            text = f"{problem.where.row}: {problem.message}; {problem.help}"
            server.say(text, types.MessageType.Error)
    await tab.reload()
