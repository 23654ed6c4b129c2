"""Gathers the facts that belong together, like a column or a log, and summarises them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property

from pinpress.english.words import words
from pinpress.model.facts import Fact, Slot
from pinpress.numbers.units import conversion
from pinpress.patterns import regex

# The rows that prose picks by rank, and how to find the position of each.
ENDS: dict[str, Callable[[Sequence[Decimal]], int]] = {
    "largest": lambda values: values.index(max(values)),
    "smallest": lambda values: values.index(min(values)),
    "first": lambda values: 0,
    "last": lambda values: len(values) - 1,
}
TOTALS: dict[str, Callable[[Sequence[Decimal]], Decimal]] = {
    "count": lambda values: Decimal(len(values)),
    "sum": lambda values: sum(values, Decimal(0)),
    "mean": lambda values: sum(values, Decimal(0)) / len(values),
    "standard deviation": lambda values: _spread(values, of_a_sample=True),
    "population standard deviation": lambda values: _spread(values, of_a_sample=False),
}
_FIGURE = regex(r"(?<![\w.])-?\d[\d.,]*%?(?!\w)")
_LARGEST = 150  # as a power of ten: the square of more does not fit a float


@dataclass(frozen=True, eq=False)
class Series:
    name: str
    rows: dict[str, Fact]  # by name, or by "#1" and so on

    @property
    def is_a_column(self) -> bool:
        """One quantity for several rows, and not only lines that were printed together."""
        return len(self.rows) > 1 and self.name not in ("values", "counts")

    @cached_property
    def facts(self) -> list[Fact]:
        return list(self.rows.values())

    @cached_property
    def values(self) -> list[Decimal]:
        """In the unit of the first."""
        return [in_unit(fact.value, fact.unit, self.facts[0].unit) for fact in self.facts]

    @cached_property
    def names(self) -> dict[Fact, str]:
        return {fact: name for name, fact in self.rows.items()}

    @cached_property
    def ranks(self) -> dict[Fact, int]:
        """From the largest."""
        order = sorted(range(len(self.facts)), key=lambda n: -self.values[n])
        return {self.facts[n]: rank for rank, n in enumerate(order, 1)}

    @cached_property
    def ends(self) -> dict[str, Fact]:
        return {end: self.facts[find(self.values)] for end, find in ENDS.items()}

    @property
    def headings(self) -> tuple[str, ...]:
        """Those that all its rows stand under."""
        first, last = self.facts[0], self.facts[-1]
        return tuple(heading for heading in first.headings if heading in last.headings)

    def groups(self) -> dict[str, "Series"]:
        """The rows that share their words, like the seeds of each model."""
        found: dict[str, dict[str, Fact]] = defaultdict(dict)
        for name, fact in self.rows.items():
            if fact.slot and fact.slot.group:
                for group in {fact.slot.group, *fact.slot.group.split(", ")}:
                    found[group][name] = fact
        return {
            g: Series(f"{self.name} of {g}", rows)
            for g, rows in sorted(found.items())
            if len(rows) > 1
        }

    def summary(self, name: str) -> Fact:
        """For one of ENDS or TOTALS."""
        fact = self.ends.get(name, self.facts[0])
        column = words(self.name.rpartition(": ")[2]) or words(self.name)
        summary = replace(
            fact,
            kind="summary",
            key=f"{name} of {self.name}",
            quote=f"the {name} of “{self.name}”",
            labels=(column,) if column else (),
            headings=self.headings,
            firm=True,
            slot=None,
        )
        if name in TOTALS:
            summary.value = TOTALS[name](self.values)
        if name == "count":
            summary.unit, summary.percent, summary.quantum = "", False, None
        return summary


def _spread(values: Sequence[Decimal], *, of_a_sample: bool) -> Decimal:
    from statistics import pstdev, stdev

    return Decimal(repr((stdev if of_a_sample else pstdev)(map(float, values))))


def in_unit(value: Decimal, source: str, target: str) -> Decimal:
    """As it is, where it can't be converted."""
    factor = conversion(source, target) if source != target else None
    return value * factor.numerator / factor.denominator if factor else value


def gather(facts: Iterable[Fact]) -> Iterator[Series]:
    """Every fact but a literal or a length is in one series, if need be of its own."""
    sources = defaultdict(list)
    for fact in facts:
        plain = fact.value.is_finite() and fact.value.adjusted() < _LARGEST
        if plain and fact.kind != "literal" and not fact.size:
            sources[fact.origin.output].append(fact)
    for together in sources.values():
        columns = defaultdict(list)
        for fact, slot in _slots(together):
            columns[slot.table, slot.column].append((slot.row, fact))
        for (_, name), rows in columns.items():
            # A result that stands in a row's name, as in "ridge 0.81 (n = 40)", is no part of it.
            worded = [(_FIGURE.sub("", row).strip(), fact) for row, fact in rows]
            rows = worded if len({row for row, _ in worded if row}) == len(rows) else rows
            counts = Counter(row for row, _ in rows)
            named = {
                row if row and counts[row] == 1 else f"#{n}": fact
                for n, (row, fact) in enumerate(rows, 1)
            }
            yield Series(name or "the column", named)


def _slots(facts: Sequence[Fact]) -> Iterator[tuple[Fact, Slot]]:
    """Lines that are no table still form columns: by a name that repeats, or its last word."""
    names = {fact: fact.key.removeprefix("prints ") for fact in facts if fact.slot is None}
    repeats = Counter(names.values())
    endings = Counter(name.rpartition(" ")[2] for name in repeats)
    for fact in facts:
        name = names.get(fact, "")
        row, _, ending = name.rpartition(" ")
        if fact.slot:
            yield fact, fact.slot
        elif fact.kind != "printed":
            yield fact, Slot(name)
        elif repeats[name] > 1:
            yield fact, Slot(name.strip("# "), next(iter(fact.headings), ""))
        elif row and endings[ending] > 1:
            yield fact, Slot(ending, row)
        else:
            counted = fact.quantum == 1 and not fact.unit
            yield fact, Slot("counts" if counted else "values", name)
