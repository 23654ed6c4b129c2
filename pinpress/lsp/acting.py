"""The two things that the server does on request: keep an answer, and run a document's code.

Both may wait for a lock, so they are called in a thread.
"""

from collections.abc import Callable, Sequence

from lsprotocol import types

from pinpress.checks.prose.blocks import Blocks
from pinpress.documents.reading import document_bytes
from pinpress.gathering.caching import refusals_as_problems
from pinpress.gathering.locking import writing
from pinpress.gathering.subjects import Subject
from pinpress.lsp.buffers import Buffer
from pinpress.lsp.fixes import fixes
from pinpress.lsp.opening import Asked, Opened
from pinpress.lsp.tabs import Tab
from pinpress.model.problems import SiteError
from pinpress.model.questions import AnswerError, Edit
from pinpress.model.runs import Progress

_WAITING = "waiting for another pinpress command to finish"


def keep_answer(
    tab: Tab,
    offered: tuple[str, types.Location, str],
    apply: Callable[[Buffer, Sequence[Edit]], bool],
    say: Callable[[str], None],
) -> None:
    """`offered` has the text's digest, the place and the title of the fix. It is taken only if
    it would still be offered in those words. The prose comes first, as in `review`."""
    digest, place, title = offered
    with writing([tab.file], lambda: say(_WAITING)):
        buffer = tab.buffer
        if buffer.digest != digest:
            raise AnswerError("the text has changed; ask for the quick fix again")
        view = tab.opened_anew(buffer)
        answer = next((fix.answer for fix in fixes(view, place) if fix.title == title), None)
        if answer is None or view.subject is None:
            raise AnswerError(
                "the results or the snapshot have changed; ask for the quick fix again"
            )
        if _would_clear_saved_words(view.subject):
            raise AnswerError(
                "save the document first: the results have changed, and the saved file has words"
                " that you have since corrected"
            )
        edits, snapshot = view.subject.consider([answer])
        if any(edit.where.file != view.path for edit in edits):
            raise AnswerError("it would edit the notebook that this post includes; use `review`")
        if edits and not apply(buffer, edits):
            raise AnswerError("the editor did not make the edit")
        if snapshot:
            with refusals_as_problems(view.opened.root):
                view.subject.save(snapshot)


def _would_clear_saved_words(subject: Subject) -> bool:
    """The snapshot will list what is left to reread in the editor's text. A passage that only the
    saved file has would be on no list, and could be published unread."""
    if not subject.verdict(pinning=True).changes:
        return False
    saved = subject.copy()
    try:
        saved.reopen(document_bytes(subject.root, subject.path))
    except SiteError:
        return True
    kept = {block.keys for block in Blocks(subject.document).all}
    return any(block.keys not in kept for block in Blocks(saved.document).all)


class _Telling(Progress):
    def __init__(self, say: Callable[[str], None]) -> None:
        self._say = say

    def waiting(self) -> None:
        self._say(_WAITING)

    def started(self, script: str, reason: str) -> None:
        self._say(f"running {script}")


def run_code(tab: Tab, say: Callable[[str], None]) -> str:
    """Returns how it went."""
    opened = Opened(tab.file, tab.buffer, tab.asked._replace(runs_cells=True))
    if opened.problems:
        raise SiteError(*opened.problems)
    if not opened.results.scripts:
        return f"{opened.path} has no code that a build would run"
    recent, ran = opened.results.run(_Telling(say), tab.closed)
    if tab.closed.is_set():
        return f"the run was stopped, since {opened.path} was closed"
    tab.asked = Asked(True, recent)
    if failed := [each.script for each in ran if each.failed]:
        return f"{', '.join(failed)} failed"
    return f"ran {', '.join(each.script for each in ran)}" if ran else "the results are up to date"
