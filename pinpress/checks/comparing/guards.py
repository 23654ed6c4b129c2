"""Decides whether `fix` may write a new value in a number's place. In any doubt it may not."""

from collections.abc import Callable
from decimal import Decimal

from pinpress.checks.comparing.cases import Case
from pinpress.checks.comparing.ties import earlier
from pinpress.checks.explaining.candidates import Candidate, factor
from pinpress.checks.explaining.readings import as_read
from pinpress.checks.prose.mentions import Mention
from pinpress.english.others import is_denied, may_be_a_yardstick
from pinpress.model.snapshots import Tie
from pinpress.numbers.agreement import Rewrite, rewrite

_JUMP = 20  # a value that moves by more than this factor may be in another unit
# How well a sentence points at another value, as a multiple of its source's weight.
_AS_WELL, CLEARLY = 0.99, 3
_ROUND = {(2, 5), (7, 5), *((digit,) for digit in range(1, 10))}


def written(
    mention: Mention, source: Candidate, tie: Tie | None = None, value: Decimal | None = None
) -> Rewrite:
    """As the author would write what it gives. What the `tie` gave shows how they round."""
    return rewrite(
        as_read(mention.number, source.reading),
        mention.passage.text,
        source.value if value is None else value,
        earlier(tie.sources[0]) if tie and tie.sources else None,
    )


def most_precise(sources: tuple[Candidate, ...]) -> Candidate:
    return min(sources, key=lambda source: source.doubt)


def _texts(case: Case, *values: Decimal) -> set[str]:
    lead = most_precise(case.sources)
    return {written(case.mention, lead, case.tie, value).text for value in values}


def _sources_disagree(case: Case) -> bool:
    lead = most_precise(case.sources)
    apart = (s.value for s in case.sources if not abs(s.value - lead.value) <= s.doubt)
    return len(_texts(case, lead.value, *apart)) > 1


def _has_jumped(case: Case) -> bool:
    """As from a fraction to a percentage, or from seconds to milliseconds."""
    for source in case.followed:
        for was, fact in zip(source.was.operands, source.now.facts, strict=True):
            if was.value and fact.value.is_finite() and fact.value and was.unit == fact.unit:
                as_share = case.mention.number.percent and not source.was.operation
                past_one = as_share and abs(was.value) <= 1 < abs(fact.value) and not fact.percent
                if past_one or (factor(fact.value, was.value) > _JUMP and not case.is_answered):
                    return True
    return False


def _may_have_shifted(case: Case) -> bool:
    """A position in an output holds while the output keeps its shape. What a loop left does not."""
    placed = [f for source in case.followed if not source.by_name for f in source.now.facts]
    printed = case.is_answered or all(fact.origin.part != "code" for fact in placed)
    return bool(placed) and not (printed and case.has_same_output())


def _has_another_unit(case: Case) -> bool:
    pairs = (zip(s.was.operands, s.now.facts, strict=True) for s in case.followed)
    return any(operand.unit != fact.unit for pair in pairs for operand, fact in pair)


def _is_round(case: Case) -> bool:
    """A result of 0.502 may only have come close to the 0.50 of a fair coin."""
    number = case.mention.number
    is_round = number.value.normalize().as_tuple().digits in _ROUND
    return is_round and not number.hedged and earlier(case.tie.sources[0]) != number.value


def _may_be_a_yardstick(case: Case) -> bool:
    mention = case.mention
    known = case.results_wording()
    return may_be_a_yardstick(mention.number, mention.sentence, mention.passage, known)


def _may_mean_another(case: Case) -> bool:
    """Where no word points at the source, nothing else may be as likely."""
    if case.sources[0].operation:
        return False
    return case.points_elsewhere(CLEARLY if case.has_a_label() else _AS_WELL) is not None


Guards = dict[str, Callable[[Case], object]]
# Each names what stands in the way. The first that applies is the one that the author reads.
OF_ANY: Guards = {
    "it is part of a sum": lambda c: c.in_sum,
    "it is a bound": lambda c: c.mention.bound and not c.is_answered,
    "the number was edited after it was pinned": lambda c: c.pair.edited,
    "its sentence has been edited": lambda c: c.is_reworded,
    "its source may be on another scale now": _has_jumped,
    "its source lacks the digits": lambda c: len(_texts(c, *most_precise(c.sources).ends)) > 1,
    "its source is known only by its position": _may_have_shifted,
}
# The author has not said what these numbers are, so nothing else may have changed.
OF_A_GUESS: Guards = {
    "the match may be chance": lambda c: c.tie.kind == "unsure",
    "its source is in another unit now": _has_another_unit,
    "the words in its output have changed": lambda c: not c.has_same_output(),
    "one of its sources is gone": lambda c: len(c.followed) < len(c.tie.sources),
    "its sources disagree": _sources_disagree,
    "the rows have changed order, and the sentence names none": lambda c: c.is_reranked,
    "it is worked from a value that the prose does not quote": lambda c: not c.of_sure_values,
    "it may be a figure to compare with, and not the result": _may_be_a_yardstick,
    "its sentence denies it": lambda c: is_denied(c.mention.sentence),
    "it is a round figure, which the result may only have come close to": _is_round,
    "its sentence has the same value twice": lambda c: c.twice,
    "the sentence does not say which column it is from": lambda c: not c.is_named(),
    "the sentence may mean another value": _may_mean_another,
}


def obstacle(case: Case) -> str:
    guards = OF_ANY if case.is_answered else OF_ANY | OF_A_GUESS
    found = next((reason for reason, applies in guards.items() if applies(case)), "")
    return found or written(case.mention, most_precise(case.sources), case.tie).obstacle
