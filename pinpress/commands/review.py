"""`review`: goes through the passages that need a person, and saves each answer at once."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from pinpress.commands.asking import Answer, Asker, Confirm, Decide, Open, Type
from pinpress.commands.pin import SETTLED_BY_PIN, with_ties
from pinpress.documents.editing import edits_as_diff
from pinpress.documents.reading import document_bytes
from pinpress.gathering.subjects import Subject
from pinpress.model.accounts import Choice, Doubt, Edit, Question, Report, Verdict
from pinpress.model.problems import SiteError, count, errors


def review(subjects: Sequence[Subject], asker: Asker, *, everything: bool) -> list[Report]:
    """With `everything`, it also asks about unsure and unexplained numbers that are no problem."""
    sittings = [_Sitting(subject, everything) for subject in subjects]
    asker.total = sum(len(sitting.doubts()) for sitting in sittings)
    for sitting in sittings:
        if not sitting.go_through(asker):
            break
    return [sitting.report() for sitting in sittings]


class _Sitting:
    """One document. After each answer it is checked again, so the next question is of today."""

    def __init__(self, subject: Subject, everything: bool) -> None:
        self._subject, self._everything = subject, everything
        self._verdict = subject.verdict(pinning=True)
        self._diffs: list[str] = []
        self._answers = 0
        self._failure: SiteError | None = None

    def doubts(self) -> list[Doubt]:
        chosen = (
            doubt._replace(
                questions=tuple(q for q in doubt.questions if q.pressing or self._everything)
            )
            for doubt in self._verdict.doubts
        )
        return [doubt for doubt in chosen if doubt.questions or doubt.reread]

    def go_through(self, asker: Asker) -> bool:
        """False if the author has quit."""
        done, current = -1, -1  # offsets of passages
        while doubt := next((d for d in self.doubts() if d.span.start > done), None):
            asker.position += doubt.span.start != current
            current = doubt.span.start
            answer = asker.ask(self._subject.document.source, doubt)
            if answer == "quit":
                return False
            try:
                if answer == "skip":
                    done = current
                else:
                    self._act(answer, doubt, asker)
            except SiteError as error:
                self._failure = error
                break
        return True

    def _act(self, answer: Answer, doubt: Doubt, asker: Asker) -> None:
        subject = self._subject
        match answer:
            case Confirm():
                proposed = {q: q.choices[0] for q in doubt.questions if q.choices}
                self._decide(proposed, confirmed=doubt)
            case Decide(question, choice):
                self._decide({question: choice})
            case Type(question, text):
                old = subject.document.source.text[question.span.start : question.span.stop]
                new = f"[{old}]({text})" if text.startswith("=") else text
                self._decide({question: Choice(new, "", None, (Edit(question.where, old, new),))})
            case Open():
                asker.edit(subject.root / doubt.where.file, doubt.where)
                subject.reopen(document_bytes(subject.root, subject.path))
        self._verdict = subject.verdict(pinning=True)

    def _decide(self, chosen: Mapping[Question, Choice], confirmed: Doubt | None = None) -> None:
        """The prose first: with the old snapshot a kill in between only asks again."""
        subject, verdict = self._subject, self._verdict
        if edits := [edit for choice in chosen.values() for edit in choice.edits]:
            diff = edits_as_diff(subject.document.source, edits)
            subject.edit(edits)
            self._diffs.append(diff)
        self._answers += 1
        if verdict.snapshot is None:
            return
        snapshot = with_ties(verdict, {q.where: choice.tie for q, choice in chosen.items()})
        pending = list(snapshot.rereads)
        if confirmed and confirmed.reread:
            pending.remove(confirmed.reread)
        # A change of output is accepted only by `pin`, which shows it.
        outputs = (subject.snapshot or snapshot).outputs
        subject.save(replace(snapshot, outputs=outputs, rereads=tuple(pending)))

    def report(self) -> Report:
        verdict: Verdict = self._subject.verdict() if self._answers else self._verdict
        problems = errors([*verdict.problems, *(self._failure.problems if self._failure else ())])
        recorded = f"recorded {count(self._answers, 'answer')} for {self._subject.path}"
        return Report(
            self._subject.path,
            tuple(problem for problem in problems if problem.code not in SETTLED_BY_PIN),
            "\n".join([*self._diffs, recorded]) if self._answers else "",
            needs_pin=any(problem.code in SETTLED_BY_PIN for problem in problems),
        )
