"""Turns explanations into what a snapshot keeps of them, and back into today's values."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from pinpress.checks.explaining.candidates import Candidate, work_out
from pinpress.checks.explaining.explainer import Explainer
from pinpress.checks.prose.mentions import Mention
from pinpress.english.words import words
from pinpress.facts.places import Found
from pinpress.model.facts import Fact, Place
from pinpress.model.snapshots import Explanation, Operand, Tie, TieKind
from pinpress.numbers.agreement import kept_digits
from pinpress.numbers.units import conversion


class Now(NamedTuple):
    """What has become of one explanation."""

    was: Explanation
    candidate: Candidate | None  # None if one of its facts is gone
    certain: bool = False  # each fact is known by its name, and has not merely taken a position
    reranked: bool = False  # a row that the sentence does not name has another rank


class Ties:
    def __init__(self, explainer: Explainer, claimed: Mapping[str, Fact]) -> None:
        self._explainer = explainer
        self._facts, self._quotes, self._claimed = explainer.facts, explainer.quotes, claimed

    def record(
        self,
        mention: Mention,
        kind: TieKind,
        meant: Sequence[Candidate] = (),
        rivals: Sequence[Candidate] = (),
    ) -> Tie:
        kept = [self._explanation(mention, candidate) for candidate in (*meant, *rivals)]
        sure = tuple(dict.fromkeys(kept[: len(meant)]))
        others = tuple(e for e in dict.fromkeys(kept[len(meant) :]) if e not in sure)
        return Tie(kind, mention.key, mention.context, sure, others, self._named(mention, meant))

    def _explanation(self, mention: Mention, candidate: Candidate) -> Explanation:
        operands = tuple(
            Operand(
                self._facts.place(fact),
                self.value_of(fact),
                fact.unit,
                0 if self._quotes.singles_out_row(mention, fact) else self._rank(fact),
            )
            for fact in candidate.facts
        )
        return Explanation(candidate.operation, operands, candidate.reading)

    def _rank(self, fact: Fact) -> int:
        """Only where the sentence could mean a row by its rank."""
        series = self._facts.series_of.get(fact)
        return series.ranks[fact] if series and series.is_a_column else 0

    def _named(self, mention: Mention, meant: Sequence[Candidate]) -> tuple[str, ...]:
        """In "of 200 questions, 533 words", the 200 is a result too, and labels nothing."""
        named = set[str]()
        for fact in (fact for candidate in meant for fact in candidate.facts):
            place = self._facts.place(fact)
            shared = (fact.words | words(place.under)).intersection(mention.sentence.weights)
            by_number = place.of > 1 or not any(word[0].isdigit() for word in shared)
            named |= shared if by_number else shared - self._explainer.results_around(mention)
        return tuple(sorted(named))

    def value_of(self, fact: Fact) -> Decimal:
        return kept_digits(self._facts.precise(fact)[0])

    def find(self, place: Place) -> Found[Fact] | None:
        if place.script:
            return self._facts.find(place)
        return Found(self._claimed[place.key], True) if place.key in self._claimed else None

    def now(self, was: Explanation) -> Now:
        found = [now for operand in was.operands if (now := self.find(operand.place))]
        if len(found) < len(was.operands):
            return Now(was, None)
        facts = [now.item for now in found]
        ranks = zip(was.operands, map(self._rank, facts), strict=True)
        # A ratio has no unit. Anything else is restated from the one that its fact has now.
        factor = conversion(facts[0].unit, was.operands[0].unit)
        has_a_unit = factor and was.operation in ("", "sum", "difference")
        reading = (
            was.reading._replace(scale=was.reading.scale * factor)
            if factor and has_a_unit
            else was.reading
        )
        return Now(
            was,
            work_out(self._facts, was.operation, facts, reading),
            all(now.by_name and now.item.firm for now in found),
            any(operand.rank and operand.rank != rank for operand, rank in ranks),
        )
