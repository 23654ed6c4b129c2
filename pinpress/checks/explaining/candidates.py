"""A possible source of a number: one result, or a step between two."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal, localcontext
from itertools import product
from typing import NamedTuple

from pinpress.checks.explaining.readings import as_read, restated
from pinpress.checks.explaining.scoring import Signals, score
from pinpress.checks.prose.mentions import Mention
from pinpress.facts.index import Facts
from pinpress.facts.series import in_unit
from pinpress.model.facts import Fact
from pinpress.model.snapshots import Operation, Reading
from pinpress.numbers.agreement import agrees
from pinpress.numbers.reading import QUIET, Number

OPERATIONS: dict[Operation, Callable[..., Decimal]] = {
    "": lambda x: x,
    "sum": lambda a, b: a + b,
    "difference": lambda a, b: a - b,
    "ratio": lambda a, b: a / b,
    "change": lambda a, b: a / b - 1,
    "share": lambda a, b: a / (a + b),
}
_AS_IT_IS = Reading()
_INSIDE = Decimal("0.999")  # of a doubt, so that a value that is exactly halfway is in none


@dataclass(slots=True, eq=False)
class Guess:
    """One of many, in floats. Only the few that matter are worked out exactly."""

    operation: Operation
    facts: tuple[Fact, ...]
    reading: Reading
    value: float  # in the prose's terms
    signals: Signals
    score: float = field(init=False)
    exact: "Candidate | None" = field(init=False, default=None)  # once it has been worked out

    def __post_init__(self) -> None:
        self.score = score(self.signals)


class Candidate(NamedTuple):
    operation: Operation
    facts: tuple[Fact, ...]
    reading: Reading
    value: Decimal  # in the prose's terms, from the most precise form of each fact
    doubt: Decimal  # how far off the digits that printing left out may put it

    @property
    def fact(self) -> Fact:
        return self.facts[0]

    @property
    def is_derived(self) -> bool:
        return bool(self.operation) or self.fact.kind == "summary"

    @property
    def ends(self) -> tuple[Decimal, Decimal]:
        """The least and the most that it may be."""
        return self.value - self.doubt * _INSIDE, self.value + self.doubt * _INSIDE

    def has_the_digits_of(self, number: Number) -> bool:
        """Whether it rounds to that many digits in only one way."""
        return self.value.is_finite() and len({round(x / number.quantum) for x in self.ends}) == 1

    def gives(self, mention: Mention) -> bool:
        if self.reading.limit:
            return bool(mention.bound and mention.bound.holds(self.value, mention.number.value))
        return agrees(self.value, as_read(mention.number, self.reading))

    def is_worked(self, number: Number) -> bool:
        """84.5% for a printed 84.5 is the value itself, and 1.2 million for 1,200,000 is not."""
        rescaled = self.reading.scale != 1 and not number.percent
        return self.is_derived or self.reading.complement or rescaled


def work_out(
    facts: Facts, operation: Operation, operands: Sequence[Fact], reading: Reading
) -> Candidate:
    """The reading is for the first operand's unit."""
    unit = operands[0].unit
    if not operation and reading == _AS_IT_IS:  # as most are
        value, doubt = facts.precise(operands[0])
        if value.is_finite() and not doubt:
            return Candidate(operation, tuple(operands), reading, value, Decimal(0))
    precise = [[in_unit(x, fact.unit, unit) for x in facts.precise(fact)] for fact in operands]
    # A step on digits that were saved or typed is one that a reader can redo.
    slack = [
        doubt if doubt and (not operation or facts.has_hidden_digits(fact)) else 0
        for fact, (_, doubt) in zip(operands, precise, strict=True)
    ]
    with localcontext(QUIET):
        value = restated(OPERATIONS[operation](*(x for x, _ in precise)), reading)
        doubt = Decimal(0)
        if any(slack) and value.is_finite():
            ends = ((x - d, x + d) for (x, _), d in zip(precise, slack, strict=True))
            corners = (restated(OPERATIONS[operation](*xs), reading) for xs in product(*ends))
            doubt = max(abs(c - value) if c.is_finite() else abs(value) for c in corners)
    return Candidate(operation, tuple(operands), reading, value, doubt)


def factor(value: Decimal | float, size: Decimal | float) -> float:
    """How many times the one is the other, whichever is larger."""
    low, high = abs(float(value)), abs(float(size))
    if high < low:
        low, high = high, low
    return high / low if low else float("inf") if high else 1
