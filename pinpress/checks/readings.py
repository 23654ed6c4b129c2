"""The ways in which prose restates a value: as a percentage, in points, or on another scale."""

import re

from pinpress.checks.prose.exemptions import Exemption
from pinpress.checks.prose.mentions import Mention
from pinpress.checks.scoring import Match
from pinpress.model.facts import Reading
from pinpress.numbers.reading import Number

_SCALES = {
    "k": 3, "K": 3, "thousand": 3, "M": 6, "million": 6,
    "bn": 9, "B": 9, "billion": 9, "trillion": 12,
}  # fmt: skip
_POINTS = re.compile(r"\s?(?:(?:percentage )?points?|pp|pts)\b")


def readings(mention: Mention) -> list[Reading]:
    """The ways in which the number may restate a value."""
    number, after = mention.number, mention.sentence.after
    found = [Reading()]
    scale = re.match(r"\s?([A-Za-z]+)\b", after)
    if number.percent or _POINTS.match(after):
        found.append(Reading(shift=-2 if number.percent else 2))
    elif scale and scale[1] in _SCALES:
        found.append(Reading(shift=-_SCALES[scale[1]]))
    elif re.match(r"/\d", after) or re.search(r"\d/\Z", mention.sentence.before):
        found += [Reading(shift=2)] if mention.exempt == Exemption("split") else []
    return found


def is_a_step(match: Match, mention: Mention) -> bool:
    """84.5% for a printed 84.5 is the value itself, and 1.2 million for 1,200,000 is worked out."""
    return match.reading.complement or (bool(match.reading.shift) and not mention.number.percent)


def in_facts_terms(number: Number, reading: Reading) -> Number:
    value, quantum = (n.scaleb(-reading.shift) for n in (number.value, number.quantum))
    return number._replace(value=1 - value if reading.complement else value, quantum=quantum)
