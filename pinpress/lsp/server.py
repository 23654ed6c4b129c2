"""The documents that an editor has open, and what is sent to it about them."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar
from urllib.parse import unquote

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path, uri_scheme

from pinpress import __version__
from pinpress.documents.reading import can_be_read, is_notebook_file
from pinpress.lsp.buffers import Buffer, Part, Text
from pinpress.lsp.tabs import Tab, Underlines
from pinpress.lsp.views import View

T = TypeVar("T")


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

    async def ask(
        self, uri: str, question: Callable[[View], T], *, quick: bool = False
    ) -> T | None:
        tab = self.tab_of(uri)
        return await tab.ask(question, quick=quick) if tab else None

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
