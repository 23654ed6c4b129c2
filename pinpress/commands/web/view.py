"""What the layer gets of a document under review. Only what has changed is made again."""

from collections.abc import Callable, Iterable, Sequence

from pinpress.commands.web.before import Before, before_of
from pinpress.commands.web.lines import Lines
from pinpress.commands.web.marking import Body, Setting, marked_body
from pinpress.commands.web.sheet import sheet
from pinpress.commands.web.shown import Json, Shown
from pinpress.commands.web.sitting import Sitting
from pinpress.files import digest
from pinpress.model.documents import Document
from pinpress.model.questions import Choice
from pinpress.site.content.post_types import Post
from pinpress.store import Memo, Store


class View:
    """Of one sitting, under whose lock it is used. `post_of` gives a document as a post."""

    def __init__(
        self, sitting: Sitting, setting: Setting, post_of: Callable[[Document], Post], cache: Store
    ) -> None:
        self.sitting = sitting
        self._setting, self._post_of, self._cache = setting, post_of, cache
        self._memo = Memo()
        self._shown: Shown | None = None
        self._earlier: tuple[Before, Lines] | None = None
        self._body: tuple[object, str, Body] | None = None
        self.pictures: dict[str, bytes] = {}

    @property
    def shown(self) -> Shown:
        if self._shown is None or self._shown.version != self.sitting.version:
            self._shown = Shown(self.sitting)
        return self._shown

    def state(self, known: Sequence[str] = ()) -> Json:
        """The parts in HTML are left out if the page has them: `known` has their keys."""
        shown, sitting = self.shown, self.sitting
        before, lines = self._before_and_lines()
        key, body = self._rendered(before, lines)
        results = digest(sitting.results, str(bool(before.changes or before.outputs)))
        state = shown.state(lines)
        state |= {"keys": [key, results], "changes": before.changes, "undo": sitting.last_step}
        state |= {"hindrance": "running"} if sitting.is_held else {}
        if key not in known:
            state |= {"body": body.html, "title": body.title, "summary": body.summary}
        if results not in known:
            state["results"] = sheet(sitting.subject.facts, lines, before.when)
        return state

    def choices(self, choices: Iterable[Choice]) -> list[Json]:
        return self.shown.choices(choices, self._before_and_lines()[1])

    def _before_and_lines(self) -> tuple[Before, Lines]:
        """What was there before stays on the page until the document is done with."""
        subject, shown = self.sitting.subject, self.shown
        is_due = shown.check is not None and (shown.needs_pin or bool(shown.verdict.changes))
        kept = self._earlier[0] if self._earlier else Before()
        is_kept = bool(kept.changes or kept.outputs)
        if self._earlier is None or is_due != is_kept:
            before = before_of(subject, shown.verdict.changes, self._cache) if is_due else Before()
            if self._earlier is None or before != kept:
                self._earlier = before, Lines(subject.document, subject.facts, before.outputs)
        return self._earlier

    def _rendered(self, before: Before, lines: Lines) -> tuple[str, Body]:
        document, shown = self.sitting.subject.document, self.shown
        made_from = (shown.version.partition(".")[0], lines)
        if self._body is None or self._body[0] != made_from:
            post, accounts = self._post_of(document), shown.verdict.accounts
            sources, setting = self.sitting.sources, self._setting
            body = marked_body(
                post, sources, setting, accounts, shown.blocks, lines, before, self._memo
            )
            self._body = made_from, digest(*body[:3]), body
            self.pictures |= body.pictures
        return self._body[1:]
