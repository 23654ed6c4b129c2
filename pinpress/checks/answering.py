"""Applies the author's answers. It is the one place that does, for every view of the questions."""

from collections.abc import Sequence
from dataclasses import replace

from pinpress.checks.comparing.guards import most_precise
from pinpress.checks.picking import closest, picked, retyped
from pinpress.checks.prose.blocks import Block
from pinpress.checks.prose.mentions import Mention, tie_text
from pinpress.checks.verdicts import Check
from pinpress.model.facts import Fact, Place
from pinpress.model.questions import (
    Answer,
    AnswerError,
    Applied,
    Confirm,
    ConfirmRest,
    Doubt,
    Edit,
    Given,
    Pick,
    Retype,
)
from pinpress.model.snapshots import Snapshot, Tie
from pinpress.numbers.agreement import quietly


@quietly()
def apply_answers(check: Check, answers: Sequence[Answer], *, pinning: bool = False) -> Applied:
    """Only `pinning` accepts new output, and keeps the guesses that the author has not seen."""
    applying = _Applying(check, pinning=pinning)
    for answer in answers:
        applying.take(answer)
    return Applied(tuple(applying.edits), applying.snapshot() if check.facts.runs else None)


class _Applying:
    def __init__(self, check: Check, *, pinning: bool) -> None:
        self._check, self._pinning = check, pinning
        unseen = (m for m, o in check.outcomes.items() if o.account == "unsure" and o.unpinned)
        left_out = set() if pinning else set(unseen)
        self._ties = {m: tie for m, tie in check.ties.items() if m not in left_out}
        self._numbers = {mention.start: mention for mention in check.offers}
        self._passages = {block.span.start: block for block in check.passages.blocks.all}
        self._confirmed: set[Block] = set()
        self._independent: list[str] = []
        self.edits: list[Edit] = []

    def take(self, answer: Answer) -> None:
        match answer:
            case Pick():
                self._pick(self._free(answer.number), answer)
            case Given():
                mention = self._free(answer.number)
                self._ties[mention] = self._check.numbers.ties.record(mention, "given")
            case Retype():
                self.edits += retyped(self._check, self._number(answer.number), answer.text)
            case Confirm():
                block = self._passage(answer.passage)
                self._confirm([d for d in self._check.verdict.doubts if d.span == block.span])
                self._independent += [block.mark] * answer.independent
            case ConfirmRest():
                self._confirm([d for d in self._check.verdict.doubts if d.is_among_the_rest])

    def _number(self, offset: int) -> Mention:
        if offset not in self._numbers:
            raise AnswerError("no number starts there; the document may have changed")
        return self._numbers[offset]

    def _free(self, offset: int) -> Mention:
        mention = self._number(offset)
        if mention not in self._check.outcomes or mention in self._check.written.marked_given:
            raise AnswerError("the prose itself says where this number comes from, so edit that")
        if not self._check.facts.runs:
            raise AnswerError(
                "this document has no results, and so no snapshot to keep an answer in"
            )
        return mention

    def _passage(self, offset: int) -> Block:
        if offset not in self._passages:
            raise AnswerError("no passage starts there; the document may have changed")
        return self._passages[offset]

    def _pick(self, mention: Mention, answer: Pick) -> None:
        check, facts = self._check, list(map(self._fact, answer.places))
        if len(facts) != (2 if answer.operation else 1):
            raise AnswerError("a step takes two values, and anything else takes one")
        if answer.reading:
            source = check.numbers.ties.worked(answer.operation, facts, answer.reading)
        else:
            source = closest(check, mention, answer.operation, facts)
        source, text, edits = picked(check, mention, source)
        old = self._ties.get(mention)
        self._rewrite(mention, check.numbers.ties.record(mention, "bound", [source]), text, edits)
        if old and edits:
            self._untie_steps(mention, _places(old))

    def _untie_steps(self, mention: Mention, left: set[Place]) -> None:
        """A number now quotes another result. A gap or ratio that its passage worked from the one
        that it `left` is asked about again."""
        blocks = self._check.passages.blocks
        beside = {
            m: t for m, t in self._ties.items() if blocks.at(m.start) is blocks.at(mention.start)
        }
        steps = [m for m, tie in beside.items() if any(source.operation for source in tie.sources)]
        left = left.difference(*(_places(tie) for m, tie in beside.items() if m not in steps))
        for step in steps:
            if step is not mention and left & _places(beside[step]):
                del self._ties[step]

    def _fact(self, place: Place) -> Fact:
        if found := self._check.numbers.ties.find(place):
            return found.item
        if place.script:
            raise AnswerError(f"the results have no “{place.key}” any more")
        raise AnswerError(self._check.written.claims.why_no_value(place.key))

    def _rewrite(self, mention: Mention, tie: Tie, text: str, edits: Sequence[Edit]) -> None:
        was = self._check.rewritten_from(mention) or (mention.key if edits else "")
        self._ties[mention] = tie._replace(text=tie_text(text, mention.number.percent), was=was)
        self.edits += edits

    def _confirm(self, doubts: Sequence[Doubt]) -> None:
        """With the numbers that `fix` would mend, and no others."""
        check = self._check
        mends = {problem.where: mend for problem, mend in check.findings.mends.items()}
        for doubt in doubts:
            if left := doubt.open_questions:
                raise AnswerError(f"answer for {left[0].text} first")
            for question in (q for q in doubt.questions if q.mend):
                mention, (text, edits) = self._numbers[question.span.start], mends[question.where]
                old, outcome = check.numbers.tie_of(mention), check.outcomes.get(mention)
                if old and outcome:
                    sources = dict.fromkeys([most_precise(outcome.sources), *outcome.sources])
                    self._rewrite(
                        mention,
                        check.numbers.ties.record(mention, old.kind, list(sources)),
                        text,
                        edits,
                    )
                else:
                    self.edits += edits
            self._confirmed.add(self._passage(doubt.span.start))

    def snapshot(self) -> Snapshot:
        check = self._check
        after = check.snapshot(self._ties, self._confirmed)
        outputs = (
            after.outputs
            if self._pinning or check.before is None or check.before.recalled
            else check.before.outputs
        )
        independent = tuple(dict.fromkeys([*after.independent, *self._independent]))
        return replace(after, outputs=outputs, independent=independent)


def _places(tie: Tie) -> set[Place]:
    return {operand.place for source in tie.sources for operand in source.operands}
