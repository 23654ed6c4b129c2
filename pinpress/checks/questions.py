"""Gathers what `review` asks, passage by passage."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from pinpress.checks.comparing import wording
from pinpress.checks.comparing.changes import Change
from pinpress.checks.comparing.guards import written
from pinpress.checks.comparing.numbers import Standing
from pinpress.checks.comparing.passages import Flagged, Passages
from pinpress.checks.comparing.ties import Ties
from pinpress.checks.explaining.candidates import Candidate
from pinpress.checks.explaining.explainer import Explainer
from pinpress.checks.explaining.readings import as_read
from pinpress.checks.explaining.subjects import factor
from pinpress.checks.findings import Findings
from pinpress.checks.prose.blocks import Block
from pinpress.checks.prose.mentions import Mention, Offer, tie_text
from pinpress.english.bounds import bound_of
from pinpress.model.accounts import Choice, Doubt, Edit, Question
from pinpress.model.snapshots import Tie, TieKind
from pinpress.numbers.agreement import rewrite

_MOST_CHOICES = 9


class Questions:
    def __init__(
        self, explainer: Explainer, ties: Ties, findings: Findings, in_sums: Collection[Mention]
    ) -> None:
        self._explainer, self._ties, self._findings, self._in_sums = (
            explainer,
            ties,
            findings,
            in_sums,
        )
        self._problems = {
            p.where: p for p in findings.problems if p.code not in ("unpinned", "reread")
        }

    def doubts(
        self,
        passages: Passages,
        standings: Mapping[Mention, Standing],
        offers: Mapping[Mention, Offer],
        flagged: Mapping[Block, Flagged],
    ) -> tuple[Doubt, ...]:
        asked = defaultdict(list)
        for mention, offer in offers.items():
            if question := self._question(mention, offer, standings.get(mention)):
                asked[passages.blocks.of(mention.passage)].append(question)
        return tuple(
            Doubt(
                self._findings.source.at(block.span.start),
                block.span,
                tuple(asked.get(block, ())),
                flagged[block].reread if block in flagged else None,
                passages.unchecked(block),
            )
            for block in passages.blocks.all
            if block in asked or block in flagged
        )

    def _question(
        self, mention: Mention, offer: Offer, standing: Standing | None
    ) -> Question | None:
        where, span = mention.where(self._findings.source), range(mention.start, mention.end)
        problem, given = self._problems.get(where), standing and self._ties.record(mention, "given")
        if problem and (mend := self._findings.mends.get(problem)):
            tie = self._mended(mention, standing.change, mend.text) if standing else None
            choice = Choice(mend.text, problem.label.rpartition(" = ")[0], tie, mend.edits)
            return Question(where, span, problem.message, (choice,), given, certain=True)
        if standing is None:  # a claim that only its author can mend
            return Question(where, span, problem.message, (), given) if problem else None
        unexplained = offer.account == "unaccounted" and standing.judgement.kind == "none"
        if not (problem or unexplained or offer.account == "unsure"):
            return None
        doubt = "has no explanation" if unexplained else "may match its source only by chance"
        return Question(
            where,
            span,
            problem.message if problem else f"{mention.number.text} {doubt}",
            self._choices(mention, standing),
            given,
            acceptable=unexplained and mention.number.form != "comma",
            pressing=problem is not None,
        )

    def _mended(self, mention: Mention, change: Change | None, text: str) -> Tie | None:
        """The same explanations, with today's values."""
        if change is None:
            return None
        meant = change.meant_candidates
        tie = self._ties.record(mention, change.tie.kind, meant, change.candidates[len(meant) :])
        return tie._replace(text=tie_text(text, mention.number.percent))

    def _choices(self, mention: Mention, standing: Standing) -> tuple[Choice, ...]:
        """What it was tied to comes first, and among equals what has moved."""
        found: Sequence[Candidate] = standing.judgement.candidates
        if change := standing.change:
            afresh = (c for c in change.afresh.candidates[:2] if change.edited or change.is_gone)
            found = [*found, *afresh]
        elif not found:
            named = self._explainer.subjects.named(mention)[:3]
            found = [c for c in named if factor(c.value, abs(mention.number.value)) < 1.5]
        choices: dict[tuple[str, str], Choice] = {}
        for candidate in found:
            if choice := self._choice(mention, standing, candidate):
                choices.setdefault((choice.text, choice.source), choice)
        return tuple(choices.values())[:_MOST_CHOICES]

    def _choice(self, mention: Mention, standing: Standing, candidate: Candidate) -> Choice | None:
        number, text, edits = mention.number, mention.number.text, tuple[Edit, ...]()
        if candidate.value < 0 and not number.sign:  # the author turns the words round
            turned = candidate.reading._replace(negated=not candidate.reading.negated)
            candidate = candidate._replace(value=-candidate.value, reading=turned)
        if not candidate.gives(number):
            new = (
                written(standing.change, candidate)
                if standing.change
                else rewrite(
                    as_read(number, candidate.reading), mention.passage.text, candidate.value
                )
            )
            text, edits = new.text, self._findings.edits_for(mention, new)
            if not edits or mention in self._in_sums or bound_of(mention.sentence):
                return None
        kind: TieKind = "worked" if candidate.is_worked(number) else "traced"
        tie = self._ties.record(mention, kind, [candidate])._replace(
            text=tie_text(text, number.percent)
        )
        return Choice(text, wording.source(candidate), tie, edits)
