"""Decides whether `fix` may write a new value in a number's place. In any doubt it may not."""

from collections.abc import Callable
from decimal import Decimal

from pinpress.checks.comparing.changes import Change, earlier
from pinpress.checks.explaining.candidates import Candidate
from pinpress.checks.explaining.readings import as_read
from pinpress.checks.explaining.references import is_cited, is_cued, is_denied, is_quoted
from pinpress.checks.explaining.subjects import factor
from pinpress.english.cues import CREDITED, OWNER, YARDSTICK
from pinpress.english.words import words
from pinpress.numbers.agreement import Rewrite, rewrite

_JUMP = 20  # a value that moves by more than this factor may be in another unit
_ROUND = {(2, 5), (7, 5), *((digit,) for digit in range(1, 10))}


def leading(change: Change) -> Candidate:
    """Of the forms that the quantity has, the one with the most digits."""
    return min(change.meant_candidates, key=lambda candidate: candidate.doubt)


def written(change: Change, candidate: Candidate, value: Decimal | None = None) -> Rewrite:
    """As the author would write what it gives now."""
    number, first = change.mention.number, next(iter(change.tie.meant), None)
    return rewrite(
        as_read(number, candidate.reading),
        change.mention.passage.text,
        candidate.value if value is None else value,
        earlier(first) if first else None,
    )


def _differs(change: Change, other: Candidate) -> bool:
    lead = leading(change)
    if not (other.value.is_finite() and lead.value.is_finite()):
        return other.value.is_finite() != lead.value.is_finite()
    near = abs(other.value - lead.value) <= other.doubt
    return not near and written(change, lead, other.value).text != written(change, lead).text


def _has_another_unit(change: Change) -> bool:
    pairs = (
        zip(n.was.operands, n.candidate.facts, strict=True) for n in change.meant if n.candidate
    )
    return any(operand.unit != fact.unit for pair in pairs for operand, fact in pair)


def _has_jumped(change: Change) -> bool:
    """As from a fraction to a percentage, or from seconds to milliseconds."""
    for now in change.meant:
        for was, fact in zip(
            now.was.operands, now.candidate.facts if now.candidate else (), strict=False
        ):
            if was.value and fact.value.is_finite() and fact.value:
                as_share = change.mention.number.percent and not now.was.operation
                past_one = as_share and abs(was.value) <= 1 < abs(fact.value) and not fact.percent
                if past_one or factor(fact.value, abs(was.value)) > _JUMP:
                    return True
    return False


def _is_blurred(change: Change) -> bool:
    """A printed 0.395 may stand for 0.39 or for 0.40."""
    lead = leading(change)
    if not lead.value.is_finite():
        return False
    # A value that is typed or saved with fewer digits than the prose has only dropped its zeros.
    slack = lead.doubt * Decimal("0.999")
    if 2 * lead.doubt > change.mention.number.quantum and not lead.hides_digits:
        return False
    return len({written(change, lead, lead.value + d).text for d in (-slack, slack)}) > 1


def _is_relabelled(change: Change) -> bool:
    facts = [fact for candidate in change.meant_candidates for fact in candidate.facts]
    known = frozenset[str]().union(*(f.words.union(*map(words, f.headings)) for f in facts))
    return not known.issuperset(change.tie.named)


def _may_be_a_yardstick(change: Change) -> bool:
    facts = [fact for candidate in change.meant_candidates for fact in candidate.facts]
    cued = (is_cued(cue, change.mention, facts) for cue in (CREDITED, YARDSTICK, OWNER))
    return is_quoted(change.mention) or is_cited(change.mention) or any(cued)


def _is_round(change: Change) -> bool:
    """A result of 0.502 may only have come close to the 0.50 of a fair coin."""
    number = change.mention.number
    is_round = number.value.normalize().as_tuple().digits in _ROUND
    return is_round and not number.hedged and earlier(change.tie.meant[0]) != number.value


# Each names what stands in the way. The first that applies is the one that the author reads.
GUARDS: dict[str, Callable[[Change], object]] = {
    "it is part of a sum": lambda c: c.in_sum,
    "it is a bound": lambda c: c.bound,
    "the number was edited after it was tied": lambda c: c.edited,
    "one of the places it is tied to is gone": lambda c: not all(n.candidate for n in c.meant),
    "the places it is tied to disagree": lambda c: any(_differs(c, m) for m in c.meant_candidates),
    "its source is in another unit now": _has_another_unit,
    "its source may be on another scale now": _has_jumped,
    "it is not certain which value is meant": lambda c: (
        not all(n.certain for n in c.meant if n.candidate)
    ),
    "its source has other labels now": _is_relabelled,
    "another explanation gives another value": lambda c: any(
        n.candidate is None or _differs(c, n.candidate) for n in c.rivals
    ),
    "its row has another rank now": lambda c: any(now.reranked for now in c.meant),
    "its source is too rounded to round again": _is_blurred,
    "its sentence was reworded": lambda c: c.reworded,
    "the sentence may mean another value": lambda c: c.contested,
    "it may be a figure to compare with, and not the result": _may_be_a_yardstick,
    "its sentence denies it": lambda c: is_denied(c.mention),
    "it is a round figure, which the result may only have come close to": _is_round,
    "its sentence has the same value twice": lambda c: c.repeated,
}


def obstacle(change: Change) -> str:
    if not change.meant_candidates:
        return "its source is gone" if change.tie.meant else "the match may be chance"
    return next((reason for reason, applies in GUARDS.items() if applies(change)), "")
