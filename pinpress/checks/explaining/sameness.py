"""Says when two explanations are one quantity, as a variable and the line that prints it are."""

from decimal import Decimal

from pinpress.checks.explaining.candidates import Candidate
from pinpress.checks.explaining.scoring import AHEAD
from pinpress.checks.prose.mentions import Mention
from pinpress.english.words import words
from pinpress.facts.index import Facts
from pinpress.model.facts import Fact

_NOISE = Decimal("1e-9")


def same_quantity(a: Candidate, b: Candidate, mention: Mention, facts: Facts) -> bool:
    """Equal beyond what chance explains: in further digits, or under the same name."""
    if not (a.value.is_finite() and b.value.is_finite()):
        return False
    if abs(a.value - b.value) > max(a.doubt, b.doubt) + abs(a.value) * _NOISE:
        return False
    written = abs(mention.number.value)
    further = abs(a.value) != written and abs(b.value) != written
    if a.operation or b.operation or "summary" in (a.fact.kind, b.fact.kind):
        alike = (a.operation, a.reading) == (b.operation, b.reading) and all(
            x is y or are_twins(x, y, facts) for x, y in zip(a.facts, b.facts, strict=True)
        )
        return alike or (further and max(a.doubt, b.doubt) * 20 < mention.number.quantum)
    return _same_fact(a.fact, b.fact, facts, telling=further or mention.digits >= 3)


def _same_fact(one: Fact, other: Fact, facts: Facts, *, telling: bool) -> bool:
    """`telling` says that their digits agree too far for chance."""
    if are_twins(one, other, facts) or (one.size and other.size):
        return True
    together = one.origin[:3] == other.origin[:3] and one.kind == other.kind != "literal"
    if together and one.words and other.words and one.words != other.words:
        return False  # two cells of one table, or two lines of one printout
    named = one.words & other.words or one.words & other.context or other.words & one.context
    return bool(telling or named or not (one.words and other.words))


def are_twins(one: Fact, other: Fact, facts: Facts) -> bool:
    pairs = ((facts.twin(one), other), (facts.twin(other), one))
    return any(twin and twin[0] is fact for twin, fact in pairs)


def is_a_form_of(other: Candidate, best: Candidate, facts: Facts) -> bool:
    """Of those with the same quantity, the ones that may be named as its source."""
    fact, shown = other.fact, best.fact
    if fact is shown or are_twins(fact, shown, facts):
        return True
    # A variable needs more than its digits: a label in common, or code that names it.
    name = words(fact.origin.name)
    shared = fact.words & shown.words or name & (shown.words | shown.context)
    if fact.kind == "variable" and not shared and (name or fact.words):
        return False
    behind = not shown.firm and fact.kind == "variable"
    return behind or other.score > best.score - AHEAD
