"""Finds a number that is the sum, difference or ratio of two checked ones in its paragraph."""

import operator
import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from itertools import permutations

from pinpress.checks.judging import OPPOSITE
from pinpress.checks.prose.mentions import Mention, Offer
from pinpress.checks.scoring import significant_digits
from pinpress.numbers.agreement import agrees

_OPERATIONS: dict[str, tuple[Callable[[Decimal, Decimal], Decimal], re.Pattern[str]]] = {
    "−": (
        operator.sub,
        re.compile(
            r"(?i)\b(?:more|less|fewer|gap|differ\w*|points?|pp|by|gain\w*|drop\w*|ahead|behind|remain\w*|other|rest"
            r"|apart|margin|improv\w+|increase|decrease|leav\w+|\w+er)\b"
        ),
    ),
    "+": (
        operator.add,
        re.compile(r"(?i)\b(?:total\w*|together|combined|in all|overall|altogether|sum)\b"),
    ),
    "/": (
        operator.truediv,
        re.compile(r"(?i)\b(?:times|ratio|factor|fold|share|fraction|per|of)\b|^[×x]|%"),
    ),
}
_MOST = 12


def step_away(mention: Mention, checked: Sequence[tuple[Mention, Decimal]]) -> Offer | None:
    """It takes a word that announces the step, two digits, and only one way to get there."""
    number, sentence = mention.number, mention.sentence
    if (
        significant_digits(number) < 2 - (not number.whole)
        or mention.exempt
        or number.form == "comma"
    ):
        return None
    nearest = sorted(checked, key=lambda item: abs(item[0].start - mention.start))[:_MOST]
    around = f"{sentence.after[:40]} {sentence.before[-60:]}{'%' if number.percent else ''}"
    found = {}
    for (a, x), (b, y) in permutations(nearest, 2):
        for sign, (operation, cue) in _OPERATIONS.items():
            if y and cue.search(around) and (sign == "/" or a.number.percent == b.number.percent):
                # A difference of percentages is told in points.
                shift = 2 if sign != "/" and a.number.percent and not number.percent else 0
                value = operation(x, y).scaleb(shift)
                if agrees(value, number):
                    found[sign, *sorted((x, y))] = Offer(
                        "worked", f"{a.number.text} {sign} {b.number.text}", value
                    )
    for a, x in nearest:
        if 0 < x < 1 and OPPOSITE.search(around) and agrees(1 - x, number):
            found["1 −", x, x] = Offer(
                "worked", f"{'100%' if a.number.percent else 1} − {a.number.text}", 1 - x
            )
    return found.popitem()[1] if len(found) == 1 else None
