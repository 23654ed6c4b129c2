"""A document, with all that it is checked against."""

import copy
import operator
import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from pinpress.checks.offers import check_as_written
from pinpress.facts.index import Facts
from pinpress.files import file_digest, replace_file
from pinpress.gathering.held_back import without_held_back
from pinpress.gathering.moved import with_paths_alike
from pinpress.gathering.pins_files import pins_file
from pinpress.model.accounts import Verdict
from pinpress.model.documents import Document
from pinpress.model.problems import COMMAND, Location, Problem, SiteError, unless_ignored
from pinpress.model.questions import Answer, AnswerError, Applied, Choice, Edit
from pinpress.model.runs import OWN_CODE, Sources
from pinpress.model.snapshots import Snapshot
from pinpress.privacy.secrets import refusals_to_store
from pinpress.run.faults import notices
from pinpress.snapshots.old_formats import OldSnapshot
from pinpress.snapshots.reading import read_snapshot
from pinpress.snapshots.writing import format_snapshot
from pinpress.store import Memo

if TYPE_CHECKING:
    from pinpress.checks.verdicts import Check


class Subject:
    """`data` is the file as it was read, which `fix` needs in order to write it back.
    `arguments` are what a command in a help line needs in order to reach this document.
    `read` makes a document of the file's bytes, once they have been edited."""

    def __init__(
        self,
        root: Path,
        data: bytes,
        document: Document,
        sources: Sources,
        memo: Memo | None = None,
        arguments: str = "",
        read: Callable[[bytes], Document] | None = None,
    ) -> None:
        self.root, self.data, self.document, self.path = root, data, document, document.path
        self.pins = pins_file(root, self.path)
        self._pins_as_read = file_digest(root / self.pins)
        self.snapshot: Snapshot | None = None
        self.recalled: Snapshot | None = None  # what stands in for a snapshot, where there is none
        self.old_format = 0  # of its file, if that is not today's
        self.arguments = arguments
        self._read = read
        self._last: tuple[Sequence[object], Check | None] = (), None
        self._memo = memo or Memo()
        self.obstacles = list(sources.problems)  # what keeps it from being checked in full
        quiet = [n for n, cell in enumerate(document.cells) if cell.options.get("warning") is False]
        self._warnings = [
            warning
            for name, run in sources.runs.items()
            for warning in notices(run, quiet if name == OWN_CODE else ())
        ]
        self._waiting = sources.waiting
        self.facts = Facts(document, {} if sources.waiting else sources.runs)
        try:
            if pinned := read_snapshot(root, self.pins):
                self.facts, pinned = with_paths_alike(root, document, self.facts, pinned)
            self.snapshot = self._upgraded(pinned)
            self.snapshot = self.snapshot and without_held_back(self.snapshot, self.facts)
        except SiteError as error:
            self.obstacles += error.problems

    def _upgraded(self, snapshot: Snapshot | OldSnapshot | None) -> Snapshot | None:
        if not isinstance(snapshot, OldSnapshot):
            return snapshot
        from pinpress.upgrades.upgrading import upgraded

        self.old_format = snapshot.format
        return upgraded(snapshot, self.document, self.facts, self._memo)

    def verdict(
        self,
        changed: Document | None = None,
        *,
        pinning: bool = False,
        retie: Collection[Location] = (),
        looks: Memo | None = None,
    ) -> Verdict:
        """Of the document, or of a `changed` copy of it. `pinning` excuses no number. With the
        `looks` of an earlier verdict it is quicker, and may be off outside the edited passages."""
        document, before = changed or self.document, self.snapshot or self.recalled
        complete = not (self.obstacles or self._waiting)
        if complete and (self.facts.runs or before):
            verdict = self._check(document, pinning, retie, looks).verdict
        else:
            verdict = check_as_written(document, self.facts, self._memo, complete=complete)
        found = (*document.problems, *self.obstacles, *self._warnings, *verdict.problems)
        return replace(
            verdict,
            problems=unless_ignored(map(self._as_typed, found), document.rules.ignore),
            fixable=frozenset(map(self._as_typed, verdict.fixable)),
        )

    def _check(
        self,
        document: Document,
        pinning: bool,
        retie: Collection[Location],
        looks: Memo | None = None,
    ) -> "Check":
        """The last one for `pin` or `review` is kept, since an answer to it is likely to follow."""
        from pinpress.checks.verdicts import Check  # plain prose goes without it

        before, (known, check) = self.snapshot or self.recalled, self._last
        state = [document, before, self.facts, *retie]
        if pinning and check and len(known) == len(state) and all(map(operator.is_, known, state)):
            return check
        before = replace(before, excused=frozenset()) if before and pinning else before
        check = Check(
            document, self.facts, before, self._memo, pinning=pinning, retie=retie, looks=looks
        )
        self._last = (state, check) if pinning else self._last
        return check

    def consider(
        self, answers: Sequence[Answer], *, pinning: bool = False, retie: Collection[Location] = ()
    ) -> Applied:
        """What these answers would change. It writes nothing, and may raise AnswerError."""
        from pinpress.checks.answering import apply_answers

        if self.obstacles or self._waiting:
            raise AnswerError("the results are not whole, since a script is running or has failed")
        return apply_answers(self._check(self.document, True, retie), answers, pinning=pinning)

    def answer(self, answers: Sequence[Answer]) -> Applied:
        """The prose is written first: with the old snapshot, a kill in between only asks again."""
        applied = self.consider(answers)
        if applied.edits:
            self.edit(applied.edits)
        if applied.snapshot:
            self.save(applied.snapshot)
        return applied

    def last_check(self) -> "Check":
        """All that lies behind `verdict(pinning=True)`, for a document that has results."""
        return self._check(self.document, True, ())

    def copy(self) -> "Subject":
        """One that stays as this is now, whatever is answered here later."""
        other = copy.copy(self)
        other._last = (), None
        return other

    @property
    def snapshot_is_as_read(self) -> bool:
        return file_digest(self.root / self.pins) == self._pins_as_read

    def choices(self, number: int) -> tuple[Choice, ...]:
        """The values that the number at this offset may mean, though nothing is asked about it."""
        from pinpress.checks.questions import choices_for

        check = self._check(self.document, True, ())
        found = (
            m for m in check.outcomes if m.start == number and m not in check.written.marked_given
        )
        return next((choices_for(check, mention) for mention in found), ())

    def edit(self, edits: Sequence[Edit]) -> None:
        from pinpress.documents.editing import write_edits

        self.reopen(write_edits(self.root, self.document.source, self.data, edits))

    def reopen(self, data: bytes) -> None:
        """Only its prose may have changed, since its results stay as they are."""
        assert self._read
        document, old = self._read(data), self.document
        code = [([c.code for c in d.cells], [f for f, _ in d.needs.files]) for d in (document, old)]
        if code[0] != code[1] or not set(document.needs.names) <= {
            *old.needs.names,
            *self.facts.runs,
        }:
            raise Location(self.path).refuse(
                "its code has changed, or it names another script", "run the command again"
            )
        self.data, self.document = data, document

    def save(self, snapshot: Snapshot | None) -> None:
        if not self.snapshot_is_as_read:
            raise Location(self.pins).refuse(
                "the snapshot changed while this command ran, so it was left alone",
                "run the command again",
            )
        if snapshot is None:
            (self.root / self.pins).unlink(missing_ok=True)
        else:  # it gets committed, so it may hold no secret
            data = format_snapshot(snapshot).encode(errors="replace")
            if refused := refusals_to_store({self.pins: data}, self.document, self.facts.runs):
                raise SiteError(*refused)
            replace_file((self.root / self.pins).resolve(), data, durable=True)
        self._pins_as_read = file_digest(self.root / self.pins)
        self.snapshot, self.old_format = snapshot, 0

    def _as_typed(self, problem: Problem) -> Problem:
        if not self.arguments:
            return problem
        named = re.compile(rf"{re.escape(COMMAND)} (?:fix|pin|review)\b")
        return replace(
            problem, help=named.sub(lambda found: f"{found[0]} {self.arguments}", problem.help)
        )
