"""Says when two sources are one quantity, as a variable and the line that prints it are."""

from decimal import Decimal

from pinpress.checks.explaining.candidates import Candidate
from pinpress.checks.prose.mentions import Mention
from pinpress.english.words import words
from pinpress.facts.index import Facts
from pinpress.model.facts import Fact

_NOISE = Decimal("1e-9")


def same_quantity(a: Candidate, b: Candidate, mention: Mention, facts: Facts) -> bool:
    """Equal beyond what chance explains: in further digits, or under the same name."""
    if not (a.value.is_finite() and b.value.is_finite()):
        return False
    if a.facts == b.facts and not (a.operation or b.operation):
        return True
    if abs(a.value - b.value) > max(a.doubt, b.doubt) + abs(a.value) * _NOISE:
        return False
    written = abs(mention.number.value)
    further = abs(a.value) != written and abs(b.value) != written
    if a.is_derived or b.is_derived:
        alike = (a.operation, a.reading) == (b.operation, b.reading)
        alike = alike and all(
            _is_the_same_term(*pair, facts) for pair in zip(a.facts, b.facts, strict=True)
        )
        totals = a.fact.kind == b.fact.kind == "summary" and not (a.operation or b.operation)
        alike = alike or (totals and a.fact.key.split()[0] == b.fact.key.split()[0])
        return alike or (further and max(a.doubt, b.doubt) * 20 < mention.number.quantum)
    return _same_fact(a.fact, b.fact, facts, telling=further or mention.digits >= 3)


def _is_the_same_term(one: Fact, other: Fact, facts: Facts) -> bool:
    """As a variable and the literal that sets it are."""
    is_set_by = one.kind != other.kind and one.value == other.value and one.words & other.words
    return facts.are_one(one, other) or bool(is_set_by)


def _same_fact(one: Fact, other: Fact, facts: Facts, *, telling: bool) -> bool:
    """`telling` says that their digits agree too far for chance."""
    if facts.are_one(one, other) or (one.size and other.size):
        return True
    together = one.origin.output == other.origin.output and one.kind == other.kind != "literal"
    if together and one.words and other.words and one.words != other.words:
        return False  # two cells of one table, or two lines of one printout
    named = one.words & other.words or one.words & other.context or other.words & one.context
    return bool(telling or named or not (one.words and other.words))


def is_a_form_of(fact: Fact, best: Fact, facts: Facts) -> bool:
    """Of the facts with the same quantity, the ones that may be named as its source too."""
    if facts.are_one(fact, best):
        return True
    # A variable needs more than its digits: a label in common, or code that names it.
    named = fact.words & best.words or words(fact.origin.name) & (best.words | best.context)
    return fact.kind == "variable" and bool(named) and not best.firm
