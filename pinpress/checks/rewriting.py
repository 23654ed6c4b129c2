"""Decides whether `fix` may write a new value in a tied number's place. In any doubt it may not."""

from collections.abc import Callable
from decimal import Decimal
from typing import NamedTuple

from pinpress.checks.comparing.pairing import Pair
from pinpress.checks.prose.bounds import bound_of
from pinpress.checks.prose.mentions import Mention
from pinpress.facts.index import Found
from pinpress.facts.words import words
from pinpress.model.accounts import Tie
from pinpress.numbers.agreement import agrees, rewrite
from pinpress.numbers.prose import read_prose


class Drift(NamedTuple):
    """A tied number whose fact has moved."""

    mention: Mention
    tie: Tie
    pair: Pair
    found: tuple[Found | None, ...]  # for each of the tie's places
    values: tuple[Decimal, ...]  # of those that are there, as the prose would write them
    in_sum: bool
    contested: bool  # it may be another tie's correction, or mean another fact


def agreed_value(drift: Drift) -> Decimal | None:
    """Printed as 0.42 and held as 0.4213, the place with more digits gives the number to write."""
    number, text = drift.mention.number, drift.mention.passage.text
    for value in drift.values:
        rewritten = rewrite(number, text, value)
        if rewritten.obstacle:
            if len({rewrite(number, text, other).obstacle for other in drift.values}) == 1:
                return value
            continue
        written = read_prose(rewritten.text)[0]
        if number.percent and not written.percent:  # the 41 of "41–43%"
            written = read_prose(rewritten.text + "%")[0]
        written = written._replace(hedged=number.hedged)
        if not agrees(value, number) and all(agrees(other, written) for other in drift.values):
            return value
    return None


def _relabelled(drift: Drift) -> bool:
    facts = [found.fact for found in drift.found if found]
    known = frozenset[str]().union(*(f.words.union(*map(words, f.headings)) for f in facts))
    return not known.issuperset(drift.tie.named)


def _reworded(drift: Drift) -> bool:
    lost = not set(drift.tie.named) <= drift.mention.sentence.weights.keys()
    return lost or (drift.pair.likeness < 0.5 and not drift.tie.named)


# Each names what stands in the way. The first that applies is the one that the author reads.
GUARDS: dict[str, Callable[[Drift], object]] = {
    "it is part of a sum": lambda d: d.in_sum,
    "it is a bound": lambda d: bound_of(d.mention.sentence),
    "the match may be chance": lambda d: d.tie.kind == "unsure",
    "the number was edited after it was tied": lambda d: d.pair.edited,
    "it is worked out from the value": lambda d: any(
        p.reading.complement or (p.reading.shift and not d.mention.number.percent)
        for p in d.tie.places
    ),
    "one of the places it is tied to is gone": lambda d: None in d.found,
    "the places it is tied to disagree": lambda d: agreed_value(d) is None,
    "it is not certain which value is meant": lambda d: not all(f.certain for f in d.found if f),
    "its source has other labels now": _relabelled,
    "its sentence was reworded": _reworded,
    "the sentence may mean another value": lambda d: d.contested,
}


def obstacle(drift: Drift) -> str:
    return next((reason for reason, applies in GUARDS.items() if applies(drift)), "")
