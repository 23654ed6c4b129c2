"""One number before and after, and the questions that the comparison asks of it."""

from dataclasses import dataclass
from decimal import Decimal, localcontext
from functools import cached_property

from pinpress.checks.comparing.pairing import Pair
from pinpress.checks.comparing.ties import Now
from pinpress.checks.explaining.candidates import OPERATIONS, Candidate
from pinpress.checks.explaining.explainer import Judgement
from pinpress.checks.explaining.readings import restated
from pinpress.checks.explaining.scoring import label_fit
from pinpress.checks.prose.mentions import Mention
from pinpress.english.bounds import Bound, bound_of
from pinpress.facts.series import in_unit
from pinpress.model.snapshots import Explanation, Tie
from pinpress.numbers.reading import QUIET


@dataclass(frozen=True)
class Change:
    mention: Mention
    tie: Tie
    pair: Pair
    meant: tuple[Now, ...]
    rivals: tuple[Now, ...]
    afresh: Judgement  # what would be said of it with no snapshot
    in_sum: bool = False
    swapped: bool = False  # it has the text that another edited number had
    contested: bool = False  # it may be the correction of another number
    repeated: bool = False  # another number of its sentence is tied to the same value

    @property
    def edited(self) -> bool:
        return self.pair.edited

    @property
    def is_sure(self) -> bool:
        return self.tie.kind in ("traced", "worked")

    @property
    def is_unsure(self) -> bool:
        return self.tie.kind == "unsure"

    @cached_property
    def bound(self) -> Bound | None:
        return bound_of(self.mention.sentence)

    @cached_property
    def reworded(self) -> bool:
        """The words that named its fact are gone, or most of the others are."""
        lost = not set(self.tie.named) <= self.mention.sentence.weights.keys()
        return lost or (self.pair.likeness < 0.5 and not self.tie.named)

    @cached_property
    def candidates(self) -> list[Candidate]:
        return [now.candidate for now in (*self.meant, *self.rivals) if now.candidate]

    @cached_property
    def meant_candidates(self) -> list[Candidate]:
        return [now.candidate for now in self.meant if now.candidate]

    def holds(self, candidate: Candidate) -> bool:
        if self.bound and self.tie.kind in ("limit", "watched"):
            return self.bound.holds(candidate.value, self.mention.number.value)
        return candidate.gives(self.mention.number)

    @cached_property
    def meant_holds(self) -> bool:
        """A quantity may lose one of its names. A correction may turn a step round."""
        turned = (
            c._replace(value=-c.value) if self.edited and c.operation and not self.holds(c) else c
            for c in self.meant_candidates
        )
        return bool(self.meant_candidates) and all(map(self.holds, turned))

    @property
    def any_holds(self) -> bool:
        return any(map(self.holds, self.candidates))

    @property
    def rival_holds(self) -> bool:
        return any(now.candidate and self.holds(now.candidate) for now in self.rivals)

    @cached_property
    def all_hold(self) -> bool:
        """Beside a quantity that holds, a rival that is gone gives no other value."""
        rivals = (self.holds(n.candidate) if n.candidate else bool(self.meant) for n in self.rivals)
        return not self.edited and (self.meant_holds or not self.meant) and all(rivals)

    @property
    def is_gone(self) -> bool:
        return not (self.meant_candidates if self.meant else self.candidates)

    @cached_property
    def has_moved(self) -> bool:
        return any(
            n.candidate is None
            or abs(n.candidate.value - earlier(n.was)) * 2 > self.mention.number.quantum
            for n in self.meant
            if n.candidate is None or n.candidate.value.is_finite()
        )

    @property
    def is_mistyped(self) -> bool:
        """Edited into something that nothing explains, while its fact stayed as it was."""
        unexplained = (
            self.afresh.kind in ("none", "mismatch", "truncated") and not self.mention.exempt
        )
        is_sure = self.is_sure and not (self.in_sum or self.reworded)
        return self.edited and is_sure and unexplained and not (self.has_moved or self.meant_holds)

    @property
    def recalled(self) -> bool:
        """Nobody pinned its tie, so only a sure one that has failed is held against it."""
        return bool(self.tie.note)

    @property
    def has_surely_moved(self) -> bool:
        explained = self.afresh.kind == "sure" and self.afresh.meant[0].signals.labels > self.fit
        return self.tie.kind in ("traced", "worked", "limit") and not (
            self.meant_holds or explained
        )

    @cached_property
    def fit(self) -> float:
        """How fully the sentence now names what it was tied to."""
        weights = self.mention.sentence.weights
        return max((label_fit(c.fact.labels, weights) for c in self.candidates), default=0)

    @property
    def is_better_explained(self) -> bool:
        """Other words may be about another fact."""
        touched = self.pair.likeness < 1 or self.reworded
        sure = self.afresh.meant[0] if self.afresh.kind in ("sure", "holds") else None
        return bool(touched and sure and not sure.operation and sure.signals.labels > self.fit)

    @property
    def names_another_value(self) -> bool:
        touched = self.pair.likeness < 1 or self.reworded
        return self.is_sure and touched and self.afresh.kind == "mismatch"


def earlier(was: Explanation) -> Decimal:
    """What an explanation gave when it was recorded."""
    unit = was.operands[0].unit
    values = (in_unit(operand.value, operand.unit, unit) for operand in was.operands)
    with localcontext(QUIET):
        return restated(OPERATIONS[was.operation](*values), was.reading)
