"""Uncovers the number, and weighs the values that give it against those that don't.

Each value has a weight: how well the sentence points at it. The number is right if it was copied
from a value that gives it. It is wrong if it is a slip for another, or it is no result at all.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from pinpress.checks.explaining.candidates import Candidate, Guess, factor, work_out
from pinpress.checks.explaining.quotes import DECOYS
from pinpress.checks.explaining.sameness import same_quantity
from pinpress.checks.explaining.scoring import Signals, score
from pinpress.checks.prose.mentions import Mention
from pinpress.english.cues import SUPPOSED
from pinpress.facts.index import Facts
from pinpress.numbers.agreement import reach

# How much a value that does not give the number counts against one that does.
SLIP = 0.04  # each decoy: one that is a few units away, or has two digits swapped
MIX_UP = 0.025  # the one that the sentence points at best, wherever it lies
COPIED = 10  # and how many times as much, where another number of the passage has that source
SURE = 0.55  # the least share of all the weight
_POINTERS = (
    *("column named", "row named", "words in its code", "summary announced", "rank announced"),
    *("same row", "same column", "in turn", "the rest of a neighbour"),
)
_UNLIKELY = 0.005  # of the likeliest value's weight
_MOST_EQUAL = 16


class Quantity(NamedTuple):
    """One value, in each form that the results have it, the best supported first."""

    forms: tuple[Guess, ...]
    weight: float  # as a share of all


class Odds(NamedTuple):
    agreeing: Sequence[Quantity]  # the likeliest first
    others: Sequence[Quantity]  # those that the sentence points at best first
    slips: Sequence[float]  # for each of the others, how much it counts against the number
    chance: float  # the weight of the number being no result

    @property
    def total(self) -> float:
        return sum(q.weight for q in self.agreeing) + sum(self.slips) + self.chance

    @property
    def certainty(self) -> float:
        """From 0 to 1: that the number is right, and comes from the first that agrees."""
        return self.agreeing[0].weight / self.total if self.agreeing else 0

    @property
    def likeliest(self) -> list[Quantity]:
        """What the author may have meant, whether or not it agrees."""
        weighed = [
            *((quantity.weight, quantity) for quantity in self.agreeing),
            *(
                (s + q.weight * MIX_UP / 20, q)
                for s, q in zip(self.slips, self.others, strict=True)
            ),
        ]
        weighed.sort(key=lambda pair: -pair[0])
        return [quantity for weight, quantity in weighed if weight > weighed[0][0] * _UNLIKELY]


def no_result(mention: Mention) -> Signals:
    """What speaks for a number that is none of the values."""
    number, passage = mention.number, mention.passage
    return {
        "none": 1,
        "none whole": number.whole and not number.percent,
        "none in a formula": passage.in_math(number.start),
        "none in a heading": passage.kind == "heading",
        "none in a table": passage.table >= 0,
        "none supposed": bool(SUPPOSED.search(mention.sentence.before)),
        "none hedged": number.hedged,
    }


def by_its_digits(mention: Mention) -> Signals:
    """Few digits agree by chance, and many don't."""
    return {"chance": 1, "chance digits": mention.precision, "chance exempt": bool(mention.exempt)}


def is_pointed_at(guess: Guess) -> bool:
    """Whether anything but its digits speaks for it: a word, a neighbour, or its very place."""
    signals = guess.signals
    if guess.operation:
        return bool(signals[f"{guess.operation} announced"] or signals["step just after"] == 1)
    if signals.get("compound"):  # "a 15-minute call" is no count of calls
        return False
    bare = not (signals["has a column"] or signals["has a row"] or signals.get("summary"))
    return any(map(signals.get, _POINTERS)) or bool(bare and signals["adjacent"])


def exact(facts: Facts, guess: Guess) -> Candidate:
    guess.exact = guess.exact or work_out(facts, guess.operation, guess.facts, guess.reading)
    return guess.exact


def are_close(mention: Mention, guesses: Sequence[Guess]) -> list[bool]:
    """In floats, which rule out nearly all that don't agree."""
    number = mention.number
    rooms = [float(reach(n)) * 1.001 for n in (number, number._replace(hedged=True))]
    value = float(number.value)
    return [g.reading.limit or abs(g.value - value) <= rooms[g.reading.rough] for g in guesses]


def agreeing(facts: Facts, mention: Mention, guesses: Sequence[Guess]) -> list[bool]:
    close = zip(are_close(mention, guesses), guesses, strict=True)
    return [is_close and exact(facts, guess).gives(mention) for is_close, guess in close]


def weigh(facts: Facts, mention: Mention, guesses: Sequence[Guess]) -> Odds:
    weights = [math.exp(guess.score) for guess in guesses]
    nothing = math.exp(score(no_result(mention)))
    whole = sum(weights) + nothing
    weighed = zip(guesses, weights, agreeing(facts, mention, guesses), strict=True)
    ranked = sorted(weighed, key=lambda item: -item[1])
    equal = _quantities(facts, mention, [(g, w / whole) for g, w, agrees in ranked if agrees])
    sources = {guess.facts for quantity in equal for guess in quantity.forms}
    rest = [(g, w / whole) for g, w, agrees in ranked if not agrees and g.facts not in sources]
    others = _by_value(rest)
    units = [2 * float(reach(n)) for n in (mention.number, mention.number._replace(hedged=True))]
    slips = [
        q.weight * SLIP * _is_a_decoy(mention, q.forms[0], units[q.forms[0].reading.rough])
        for q in others
    ]
    if others:
        copied = max((g.signals.get("taken", 0) for q in equal[:1] for g in q.forms), default=0)
        slips[0] += others[0].weight * MIX_UP * (1 + COPIED * copied)
    return Odds(equal, others, slips, nothing / whole * math.exp(score(by_its_digits(mention))))


def _quantities(
    facts: Facts, mention: Mention, equal: Sequence[tuple[Guess, float]]
) -> list[Quantity]:
    groups: list[tuple[Candidate, list[tuple[Guess, float]]]] = []
    for guess, weight in equal[:_MOST_EQUAL]:
        found = exact(facts, guess)
        group = next((g for first, g in groups if same_quantity(found, first, mention, facts)), [])
        groups += [] if group else [(found, group)]
        group.append((guess, weight))
    return _ranked([group for _, group in groups])


def _by_value(guesses: Sequence[tuple[Guess, float]]) -> list[Quantity]:
    groups = defaultdict(list)
    for guess, weight in guesses:
        groups[f"{guess.value:.7g}"].append((guess, weight))
    return _ranked(list(groups.values()))


def _ranked(groups: Sequence[Sequence[tuple[Guess, float]]]) -> list[Quantity]:
    found = (Quantity(tuple(g for g, _ in group), sum(w for _, w in group)) for group in groups)
    return sorted(found, key=lambda quantity: -quantity.weight)


def _is_a_decoy(mention: Mention, guess: Guess, unit: float) -> float:
    """1 for a value a few units away, and less for one that an earlier run may have had."""
    units = abs(abs(guess.value) - mention.size) / unit if unit else math.inf
    if units <= DECOYS:
        return 1 if units < 3.5 else 0.5
    digits, own = (f"{size / unit:.0f}" for size in (abs(guess.value), mention.size))
    if len(own) < 20 and sorted(digits) == sorted(own):
        return 0.5
    return 0.5 * DECOYS / units if factor(guess.value, mention.size) < 1.3 else 0
