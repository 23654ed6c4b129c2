"""An explanation on today's facts: what it gives, and how well the prose supports it."""

from collections.abc import Callable, Sequence
from decimal import Decimal, localcontext
from itertools import product
from typing import NamedTuple

from pinpress.checks.explaining.readings import as_read, restated
from pinpress.checks.explaining.scoring import Signals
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


class Candidate(NamedTuple):
    operation: Operation
    facts: tuple[Fact, ...]
    reading: Reading
    value: Decimal  # in the prose's terms, from the most precise form of each fact
    doubt: Decimal  # how far off the digits that printing left out may put it
    hides_digits: bool = False  # code that ran here has more digits of it than anyone can see
    signals: Signals = Signals()
    score: float = 0
    veto: str = ""  # why it can't be clearly meant, whatever its score

    @property
    def fact(self) -> Fact:
        return self.facts[0]

    @property
    def identity(self) -> tuple[Operation, tuple[Fact, ...], Reading]:
        return self.operation, self.facts, self.reading

    @property
    def is_derived(self) -> bool:
        return bool(self.operation) or self.fact.kind == "summary"

    def is_clear(self, number: Number) -> bool:
        """Whether it gives the number whatever the digits that are missing."""
        ends = (self.value + self.doubt * side for side in (Decimal("-0.999"), Decimal("0.999")))
        return not self.hides_digits or all(self._replace(value=end).gives(number) for end in ends)

    def is_exact(self, number: Number) -> bool:
        """Whether it can be rounded to the number's last digit, whatever digits are missing."""
        if not self.value.is_finite() or (
            2 * self.doubt > number.quantum and not self.hides_digits
        ):
            return self.value.is_finite()  # typed or saved with fewer digits, it has dropped zeros
        ends = (self.value + self.doubt * side for side in (Decimal("-0.999"), Decimal("0.999")))
        return len({round(end / number.quantum) for end in ends}) == 1

    def gives(self, number: Number) -> bool:
        return agrees(self.value, as_read(number, self.reading))

    def is_worked(self, number: Number) -> bool:
        """84.5% for a printed 84.5 is the value itself, and 1.2 million for 1,200,000 is not."""
        rescaled = self.reading.scale != 1 and not number.percent
        return self.is_derived or self.reading.complement or rescaled


def work_out(
    facts: Facts, operation: Operation, operands: Sequence[Fact], reading: Reading
) -> Candidate:
    """The reading is for the first operand's unit."""
    unit = operands[0].unit
    precise = [[in_unit(x, fact.unit, unit) for x in facts.precise(fact)] for fact in operands]
    # A step on digits that were saved or typed is one that a reader can redo.
    hidden = [
        bool(d) and facts.has_hidden_digits(f) for f, (_, d) in zip(operands, precise, strict=True)
    ]
    slack = [d * (h or not operation) for h, (_, d) in zip(hidden, precise, strict=True)]
    with localcontext(QUIET):
        value = restated(OPERATIONS[operation](*(x for x, _ in precise)), reading)
        doubt = Decimal(0)
        if any(slack) and value.is_finite():
            ends = ((x - d, x + d) for (x, _), d in zip(precise, slack, strict=True))
            corners = (restated(OPERATIONS[operation](*xs), reading) for xs in product(*ends))
            doubt = max(abs(c - value) if c.is_finite() else abs(value) for c in corners)
    return Candidate(operation, tuple(operands), reading, value, doubt, any(hidden))
