"""Lists the steps that a sentence may take: a gap, a ratio, a change, a share or a sum.

A step is only taken between values that the prose surely quotes, or that the sentence names.
Between any two cells there is always some arithmetic that gives a number.
"""

from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import NamedTuple

from pinpress.checks.explaining.candidates import Guess
from pinpress.checks.explaining.layout import Layout
from pinpress.checks.explaining.naming import Namings
from pinpress.checks.explaining.neighbours import Neighbour
from pinpress.checks.explaining.readings import Way, ways_to_read
from pinpress.checks.prose.mentions import Mention
from pinpress.english.cues import STEPS
from pinpress.facts.index import Facts
from pinpress.facts.series import Series
from pinpress.model.facts import Fact
from pinpress.model.snapshots import Operation
from pinpress.numbers.units import conversion

_OF_A_KIND = 12  # values of no one column are of one kind only within this factor
_ALIKE = 2  # a step that is off by a larger factor is not the number's
_MOST_NAMED = 12


class _Term(NamedTuple):
    fact: Fact
    value: float
    series: Series | None  # its own, or that which it sums up
    quoted: float = 0  # how close by the prose quotes it
    named: float = 0  # how well the sentence names it
    whole: bool = False  # the sentence says all of which value it is
    just_before: bool = False  # it is one of the two numbers before this one


class Steps:
    def __init__(self, facts: Facts, layout: Layout, namings: Namings) -> None:
        self._facts, self._layout, self._namings = facts, layout, namings

    def of(self, mention: Mention, sure: Sequence[Neighbour], named: Sequence[Fact]) -> list[Guess]:
        size, found = mention.size, []
        terms = self._terms(mention, sure, named)
        if len(terms) < 2:
            return []
        ways: dict[Operation, list[Way]] = {operation: [] for operation in STEPS}
        for operation, way in _ways(mention):
            ways[operation].append(way)
        announced: dict[Operation, bool] = {}
        for a, b in permutations(terms, 2):
            column = _are_of_a_kind(a, b)
            if not (column or (a.whole and b.whole)):
                continue
            for operation, value in _worked(a, b, of_a_kind=column):
                for way in ways[operation]:
                    if not size / _ALIKE <= abs(value) * way.factor <= size * _ALIKE:
                        continue
                    if operation in ("sum", "difference") and not way.suits(
                        a.fact.unit, a.fact.percent
                    ):
                        continue
                    if operation not in announced:
                        announced[operation] = bool(STEPS[operation].search(mention.around))
                    supports = sorted(max(term.quoted, term.named) for term in (a, b))
                    counted = a.value.is_integer() and b.value.is_integer()
                    signals = {
                        operation: 1,
                        f"{operation} announced": announced[operation],
                        "step weakest": supports[0],
                        "step strongest": supports[1],
                        "step quoted": (a.quoted + b.quoted) / 2,
                        "step named": (a.named + b.named) / 2,
                        "step just after": (a.just_before + b.just_before) / 2,
                        "step in a column": column,
                        "step in a row": not _share_a_series(a, b)
                        and self._facts.share_a_row(a.fact, b.fact),
                        "step of a total": "summary" in (a.fact.kind, b.fact.kind),
                        "step of a literal": "literal" in (a.fact.kind, b.fact.kind),
                        "step unannounced": way.stretch(a.fact.unit),
                        "step of counts": counted and _suits_counts(mention, operation),
                        "step percent of a gap": mention.number.percent
                        and operation in ("sum", "difference"),
                    }
                    found.append(_signed(mention, operation, a, b, way, value, signals))
        return found

    def _terms(
        self, mention: Mention, sure: Sequence[Neighbour], named: Sequence[Fact]
    ) -> list[_Term]:
        naming, facts, quoted = self._namings.of(mention), self._facts, dict[Fact, float]()
        for fact, closeness, _ in sure:
            quoted[fact] = max(quoted.get(fact, 0), closeness)
        columns = [
            s for f, close in quoted.items() if close > 0.5 and (s := facts.series_of.get(f))
        ]
        others = (fact for series in columns if series.is_a_column for fact in series.facts[:50])
        before = {neighbour.fact for neighbour in sure if neighbour.step in (-1, -2)}
        terms, held = list[_Term](), set[Fact]()
        for fact in dict.fromkeys((*quoted, *others, *named)):
            fits = [naming.fit(label) for label in facts.column_and_row(fact) if label]
            strength = sum(fit.anywhere + fit.close for fit in fits) / (2 * len(fits) or 1)
            whole = bool(fits) and all(fit.anywhere >= 0.5 for fit in fits)
            near = self._layout.nearness(mention.start, fact) > 0 and fact.kind != "literal"
            is_named = near and fits and fits[-1].anywhere >= 0.5 and fact.shown
            if fact in quoted or (is_named and facts.held(fact) not in held):
                held.add(facts.held(fact))
                known = quoted.get(fact, 0), strength, whole or fact in quoted, fact in before
                terms.append(_Term(fact, facts.as_float(fact), self._series_of(fact), *known))
        terms[len(quoted) :] = sorted(terms[len(quoted) :], key=lambda t: -t.named)[:_MOST_NAMED]
        totals = (facts.summary(s, "sum") for s in dict.fromkeys(columns) if len(s.rows) > 1)
        terms += (_Term(total, facts.as_float(total), self._series_of(total)) for total in totals)
        return [term for term in terms if 1e-100 < abs(term.value) < 1e100]

    def _series_of(self, fact: Fact) -> Series | None:
        facts = self._facts
        return facts.summarised[fact][0] if fact.kind == "summary" else facts.series_of.get(fact)


def _share_a_series(a: _Term, b: _Term) -> bool:
    if a.series is None or a.series is not b.series:
        return False
    return a.series.is_a_column or "summary" in (a.fact.kind, b.fact.kind)


def _are_of_a_kind(a: _Term, b: _Term) -> bool:
    """Of one column, or of one name."""
    one, other = a.fact, b.fact
    alike = (one.size and other.size) or bool(one.labels and one.labels[:1] == other.labels[:1])
    return alike or _share_a_series(a, b)


def _suits_counts(mention: Mention, operation: Operation) -> bool:
    is_a_count = mention.number.whole and not mention.number.percent
    return is_a_count == (operation in ("sum", "difference"))


def _signed(
    mention: Mention,
    operation: Operation,
    a: _Term,
    b: _Term,
    way: Way,
    value: float,
    signals: dict[str, float],
) -> Guess:
    """A gap may be told from either end, and words like "down" may stand for a sign."""
    sign, reading = mention.number.sign, way.reading
    if (value < 0) != (sign == "-") and (operation == "difference" or not sign):
        value, reading = -value, reading._replace(negated=True)
    return Guess(operation, (a.fact, b.fact), reading, value * way.factor, signals)


def _worked(a: _Term, b: _Term, *, of_a_kind: bool) -> Iterator[tuple[Operation, float]]:
    factor = conversion(b.fact.unit, a.fact.unit) if a.fact.unit != b.fact.unit else 1
    x, y, totals = a.value, b.value * (factor or 1), [a.fact.kind, b.fact.kind].count("summary")
    if x == y or totals == 2 or abs(y) == 1:
        return
    yield "ratio", x / y
    alike = x.is_integer() == y.is_integer() and 1 / _OF_A_KIND < abs(x / y) < _OF_A_KIND
    if (a.fact.unit and b.fact.unit and not factor) or not (of_a_kind or alike):
        return  # only a rate makes sense of them
    if x > y:
        yield "difference", x - y
    if not totals and x * y > 0:
        yield "change", x / y - 1
        yield "share", x / (x + y)
        if x > y:
            yield "sum", x + y


def _ways(mention: Mention) -> Iterator[tuple[Operation, Way]]:
    for way in ways_to_read(mention):
        if not way.reading.complement:
            yield from (("difference", way), ("sum", way))
            in_percent = mention.unit == "%" and way.reading.scale == 100
            if way.reading.scale == 1 or in_percent:
                yield "ratio", way
                if mention.number.percent or in_percent:
                    yield from (("change", way), ("share", way))
