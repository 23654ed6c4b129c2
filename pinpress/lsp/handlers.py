"""The protocol's messages, each handed to the tab that it is about."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from lsprotocol import types

from pinpress.lsp import acting, completion, receipts
from pinpress.lsp.actions import ANSWER, RUN_COMMAND, as_workspace_edit, code_actions
from pinpress.lsp.buffers import Buffer
from pinpress.lsp.definitions import definitions
from pinpress.lsp.server import Server
from pinpress.lsp.tabs import Tab
from pinpress.lsp.views import View
from pinpress.model.problems import SiteError
from pinpress.model.questions import AnswerError, Edit

_EDIT_SECONDS = 30  # for the editor to make an edit, since the lock is held meanwhile
_ACTING = ThreadPoolExecutor()  # not the loop's own, for which the server would wait as it ends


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
    return await server.ask(place.uri, lambda view: list(receipts.hints(view, place)), quick=True)


@server.feature(
    types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=completion.TRIGGERS)
)
async def _completion(params: types.CompletionParams) -> types.CompletionList | None:
    def complete(view: View) -> types.CompletionList | None:
        part = view.buffer.part(params.text_document.uri)
        return completion.completions(view, part, params.position) if part else None

    return await server.ask(params.text_document.uri, complete, quick=True)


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
