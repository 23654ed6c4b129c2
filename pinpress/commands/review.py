"""`review`: goes through the passages that need a person, and saves each answer at once."""

from collections.abc import Sequence

from pinpress.commands.asking import Asker, Reply
from pinpress.commands.pin import SETTLED_BY_PIN
from pinpress.documents.editing import edits_as_diff
from pinpress.gathering.subjects import Subject
from pinpress.model.accounts import Report
from pinpress.model.problems import SiteError, count, errors
from pinpress.model.questions import AnswerError, Doubt


def review(subjects: Sequence[Subject], asker: Asker, *, everything: bool) -> list[Report]:
    """With `everything`, it also asks about the open numbers that are no problem as they stand."""
    sittings = [_Sitting(subject, asker, everything) for subject in subjects]
    asker.total = sum(len(sitting.alone()) + bool(sitting.together()) for sitting in sittings)
    for sitting in sittings:
        if not sitting.go_through():
            break
    return [sitting.report() for sitting in sittings]


class _Sitting:
    """One document. After each answer it is checked again, so the next question is of today."""

    def __init__(self, subject: Subject, asker: Asker, everything: bool) -> None:
        self._subject, self._asker, self._everything = subject, asker, everything
        self._verdict = subject.verdict(pinning=True)
        self._one_by_one = False
        self._diffs: list[str] = []
        self._answers = 0
        self._failure: SiteError | None = None

    def alone(self) -> list[Doubt]:
        """The passages that are shown by themselves, each with the questions to ask."""
        chosen = (
            doubt._replace(
                questions=tuple(q for q in doubt.questions if q.pressing or self._everything)
            )
            for doubt in self._verdict.doubts
        )
        return [
            d for d in chosen if d.questions or (d.reason and (self._one_by_one or not d.minor))
        ]

    def together(self) -> list[Doubt]:
        return [doubt for doubt in self._verdict.doubts if doubt.is_among_the_rest]

    def go_through(self) -> bool:
        """False if the author has quit."""
        self._asker.show_changes(self._subject.document.source, self._verdict)
        try:
            return self._each_by_itself() and self._the_rest()
        except SiteError as error:
            self._failure = error
            return True

    def _each_by_itself(self, only_minor: bool = False) -> bool:
        done, current, asker = -1, -1, self._asker  # offsets of passages
        while left := [d for d in self.alone() if d.span.start > done and d.minor >= only_minor]:
            asker.position += left[0].span.start != current
            asker.total = max(asker.total, asker.position + len(left) - 1)
            current = left[0].span.start
            reply = asker.ask(self._subject.document.source, left[0])
            if reply == "quit":
                return False
            if reply == "skip":
                done = current
            else:
                self._act(reply, left[0])
        return True

    def _the_rest(self) -> bool:
        self._asker.position += bool(self.together())
        while rest := self.together():
            reply = self._asker.ask_together(self._subject.document.source, rest)
            if reply in ("quit", "skip"):
                return reply == "skip"
            if reply == "one by one":
                self._one_by_one = True
                self._asker.total += len(rest)
                return self._each_by_itself(only_minor=True)
            self._act(reply, rest[0])
        return True

    def _act(self, reply: Reply, doubt: Doubt) -> None:
        subject = self._subject
        try:
            if not isinstance(reply, str):
                answers = reply if isinstance(reply, list) else [reply]
                source, edits = subject.document.source, subject.answer(answers).edits
                self._diffs += [edits_as_diff(source, edits)] if edits else []
                self._answers += len(answers)
            else:
                self._asker.edit(subject, doubt)
        except AnswerError as error:
            self._asker.refuse(str(error))
        self._verdict = subject.verdict(pinning=True)

    def report(self) -> Report:
        verdict = self._subject.verdict() if self._answers else self._verdict
        problems = errors([*verdict.problems, *(self._failure.problems if self._failure else ())])
        recorded = f"recorded {count(self._answers, 'answer')} for {self._subject.path}"
        return Report(
            self._subject.path,
            tuple(problem for problem in problems if problem.code not in SETTLED_BY_PIN),
            "\n".join([*self._diffs, recorded]) if self._answers else "",
            needs_pin=any(problem.code in SETTLED_BY_PIN for problem in problems),
        )
