"""Puts the quick fixes, and the command that runs the code, in the protocol's terms."""

from collections.abc import Sequence

from lsprotocol import types
from lsprotocol.types import CodeActionKind as Kind

from pinpress.lsp.buffers import Buffer, meet
from pinpress.lsp.diagnostics import RUN
from pinpress.lsp.fixes import fixes
from pinpress.lsp.views import View
from pinpress.model.questions import Edit

ANSWER, RUN_COMMAND = "pinpress.answer", "pinpress.run"


def code_actions(
    view: View, place: types.Location, context: types.CodeActionContext, *, versioned: bool
) -> list[types.CodeAction]:
    found = []
    for fix in fixes(view, place):
        action = types.CodeAction(fix.title, Kind.QuickFix, is_preferred=fix.is_sure or None)
        if fix.answer is None:
            action.edit = as_workspace_edit(view.buffer, fix.edits, versioned=versioned)
        else:
            arguments = [view.buffer.digest, place, fix.title]
            action.command = types.Command(fix.title, ANSWER, arguments=arguments)
        found.append(action)
    if view.subject and (view.opened.results.scripts or view.subject.document.needs.own):
        # A source action lights no bulb, which would otherwise follow the cursor everywhere.
        unrun = any(p.code in ("skipped-file", "script-failed") for p in view.problems)
        is_at_issue = context.diagnostics or meet(view.buffer.top, place) or view.numbers_at(place)
        kind = (
            Kind.QuickFix
            if (unrun or view.opened.results.out_of_date) and is_at_issue
            else Kind.Source
        )
        command = types.Command(RUN, RUN_COMMAND, arguments=[place.uri])
        found.append(types.CodeAction(RUN, kind, command=command))
    return [action for action in found if not context.only or action.kind in context.only]


def as_workspace_edit(
    buffer: Buffer, edits: Sequence[Edit], *, versioned: bool
) -> types.WorkspaceEdit:
    """With its version, an editor refuses the edit if the text has changed meanwhile."""
    changes: dict[str, list[types.TextEdit]] = {}
    for where, old, new in edits:
        place = buffer.locate(where._replace(width=len(old)))
        span = place.range if old else types.Range(place.range.start, place.range.start)
        changes.setdefault(place.uri, []).append(types.TextEdit(span, new))
    if not versioned:
        return types.WorkspaceEdit(changes=changes)
    return types.WorkspaceEdit(
        document_changes=[
            types.TextDocumentEdit(
                types.OptionalVersionedTextDocumentIdentifier(part.uri, part.version),
                changes[part.uri],
            )
            for part in buffer.parts
            if part.uri in changes
        ]
    )
