"""One version of an editor's text, checked."""

from collections.abc import Iterator
from functools import cached_property

from lsprotocol import types

from pinpress.gathering.subjects import Subject
from pinpress.lsp.buffers import Buffer, meet
from pinpress.lsp.opening import Opened
from pinpress.model.accounts import Account, Verdict
from pinpress.model.documents import Claim, Document
from pinpress.model.problems import Problem, SiteError, each_once, unless_ignored
from pinpress.model.runs import OWN_CODE
from pinpress.privacy.secrets import Secrets
from pinpress.store import Memo

_FAULTS = ("drift", "false-claim", "mismatch", "truncated", "arithmetic")


class View:
    """`subject` has the buffer's text, and the results of `opened`.

    Looking for a number's source is most of a check. So one that has an `earlier` view looks only
    in the passages that have changed since. That `is_quick`, and may be off until it is `settled`.
    """

    def __init__(
        self,
        buffer: Buffer,
        opened: Opened,
        subject: Subject | None,
        edited: int,
        earlier: "View | None" = None,
    ) -> None:
        self.buffer, self.opened, self.subject, self.path = buffer, opened, subject, opened.path
        known = earlier._looks.used if earlier else {}
        self._looks: Memo = Memo(known)
        self._edited, self.verdict = edited, Verdict(opened.problems, (), {})
        if subject:
            self.verdict = subject.verdict(looks=self._looks)
        self.is_quick = not known.keys().isdisjoint(self._looks.used)
        self.out_of_date = list(opened.results.out_of_date)
        self.masked = Secrets.of_this_process().masked
        problems, own = self.verdict.problems, subject and subject.facts.runs.get(OWN_CODE)
        if edited and own and own.result.saved and not self.out_of_date:
            self.out_of_date = [
                f"the saved outputs are out of date: cell {edited} has changed since the last save"
            ]
        of_site = opened.workspace.settings.ignore if opened.workspace else ()
        self.ignored = (*(subject.document.rules.ignore if subject else ()), *of_site)
        if subject and opened.subject:
            # Opening a document of no site adds these, and reading it again does not.
            skipped = (p for p in opened.subject.document.problems if p.code == "skipped-file")
            # These say that a script was not run, in words for the command line.
            unrun = [p for p in subject.obstacles if p.code == "skipped-file"]
            found = (p for p in each_once([*problems, *skipped]) if p not in unrun)
            problems = unless_ignored(found, self.ignored)
        self.problems = problems

    @classmethod
    def of(cls, buffer: Buffer, opened: Opened) -> "View":
        """For the buffer that was opened."""
        edited = opened.joined(buffer).edited if opened.subject else 0
        return cls(buffer, opened, opened.subject, edited)

    def settled(self) -> "View":
        return View(self.buffer, self.opened, self.subject, self._edited)

    @classmethod
    def retyped(cls, buffer: Buffer, opened: Opened, earlier: "View | None") -> "View | None":
        """With the results as they have been indexed. None if more than the prose has changed."""
        if not opened.subject:
            return None
        subject = opened.subject.copy()
        try:
            data, edited = opened.joined(buffer)
            subject.reopen(data)
        except SiteError:
            return None
        runs = subject.facts.runs.values()
        placed = bool(subject.obstacles) or any(run.result.notices for run in runs)
        same = _grounds(subject.document, placed) == _grounds(opened.subject.document, placed)
        return cls(buffer, opened, subject, edited, earlier) if same else None

    @cached_property
    def is_rough(self) -> bool:
        """Whether opening this text anew might say more. The search for results and the look at
        history go by the prose, and so does the upgrade of an old snapshot."""
        now, then = self.subject, self.opened.subject
        if not (now and then) or now is then:
            return False
        return bool(
            not self.opened.workspace
            or then.old_format
            or now.document.needs.names != then.document.needs.names
        )

    def locate(self, start: int, end: int) -> types.Location | None:
        """Of offsets in the source. None in a notebook that the post only includes."""
        assert self.subject
        where = self.subject.document.source.at(start, end)
        return self.buffer.locate(where) if where.file == self.path else None

    def touches(self, start: int, end: int, place: types.Location) -> bool:
        return bool((found := self.locate(start, end)) and meet(found, place))

    def numbers_at(self, place: types.Location) -> list[Account]:
        lines = range(place.range.start.line + 1, place.range.end.line + 2)
        near = (
            account
            for account in self.verdict.accounts
            if account.line in lines and self.buffer.part_at(account.where).uri == place.uri
        )
        return [account for account in near if self.touches(account.start, account.end, place)]

    def claims(self) -> Iterator[Claim]:
        for passage in self.subject.document.passages if self.subject else ():
            yield from passage.claims

    def fault_of(self, number: Account) -> Problem | None:
        """The problem, if the number has a source and disagrees with it."""
        here = (problem for problem in self.verdict.problems if problem.where == number.where)
        return next(
            (p for p in here if p.code in _FAULTS or (p.code == "unaccounted" and p.label)), None
        )


def _grounds(document: Document, placed: bool) -> object:
    """What its results and their index follow from, apart from its code. If it has problems that
    were `placed` as it was opened, such as a cell's failure, they hold only while nothing moves."""
    return (
        placed and document.needs,
        [(cell.options, cell.saved) for cell in document.cells],
        [(call.name, call.script, call.target, call.digits) for call in document.calls],
        document.rules.volatile,
        document.needs.own is None,
    )
