"""Finds a number that is one step from two facts: a gap, a ratio, a change or a share."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import permutations, product
from operator import itemgetter
from typing import NamedTuple

from pinpress.checks.explaining.candidates import Candidate, work_out
from pinpress.checks.explaining.readings import Way, as_read, ways_to_read
from pinpress.checks.explaining.scoring import OF_A_STEP, Signals, label_fit
from pinpress.checks.prose.mentions import Mention
from pinpress.english.cues import STEPS
from pinpress.facts.index import Facts
from pinpress.facts.series import Series
from pinpress.model.facts import Fact
from pinpress.model.snapshots import Operation
from pinpress.numbers.agreement import is_whole, reach
from pinpress.numbers.units import conversion

_FEW = 8  # in an output of no more facts, any two may be taken together
_ALIKE = 12  # values of no one column are of one kind only within this factor
_MOST = 12  # steps that are weighed for one number
_SIZE = itemgetter(0)

_Step = tuple[float, Fact, Fact, float]  # its size, its facts, and their kinship
_Table = dict[Operation, list[_Step]]


class _Term(NamedTuple):
    """A fact, with what the search asks of it again and again."""

    fact: Fact
    value: float
    series: Series | None
    name: object  # the same for values of one kind
    row: str
    whole: bool  # as a count is


class Steps:
    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._term = cache(self._as_term)
        self._among, self._joining = cache(self._steps_among), cache(self._steps_joining)

    def of(
        self,
        mention: Mention,
        quoted: tuple[Fact, ...],
        beside: tuple[Fact, ...],
        pointed: Mapping[Fact, float],
    ) -> list[Candidate]:
        """`pointed` says, from 0 to 1, how surely the passage quotes each fact."""
        weights, tables = (
            mention.wider_weights,
            (self._among(beside), self._joining(quoted, beside)),
        )
        support = cache(lambda f: max(pointed.get(f, 0), 0.8 * label_fit(f.labels, weights)))
        found = []
        for operation, way in _ways(mention):
            number = as_read(mention.number, way.reading)
            size, slack = (float(x) / way.reading.scale for x in (abs(number.value), reach(number)))
            hits = _between(tables, operation, size - slack * 1.001, size + slack * 1.001)
            about = _between(tables, operation, size / 2, size * 2) if hits else []
            supports = sorted(support(a) + support(b) for _, a, b, _ in about)
            announced = bool(hits and STEPS[operation].search(mention.around))
            for _, a, b, kinship in hits:
                if operation in ("sum", "difference") and not way.suits(a.unit, a.percent):
                    continue
                labels = support(a) + support(b)
                rivals = math.log10(max(len(supports) - bisect_left(supports, labels - 0.01), 1))
                stretch = way.stretch(a.unit)
                signals = Signals(
                    mention.precision, labels / 2, announced, kinship, rivals, stretch
                )
                found.append((OF_A_STEP.score(signals), signals, operation, a, b, way))
        found.sort(key=lambda item: -item[0])
        worked = (
            self._signed(mention, operation, a, b, way)._replace(signals=signals, score=score)
            for score, signals, operation, a, b, way in found[:_MOST]
        )
        return [candidate for candidate in worked if candidate.gives(mention.number)]

    def _steps_among(self, beside: tuple[Fact, ...]) -> _Table:
        few = sum(fact.kind != "summary" for fact in beside) <= _FEW
        pairs = permutations(self._terms(beside), 2)
        return _table(pair for pair in pairs if few or _kinship(*pair))

    def _steps_joining(self, quoted: tuple[Fact, ...], beside: tuple[Fact, ...]) -> _Table:
        """Of two quoted facts, or one and its kin in the output, that `_steps_among` leaves out."""
        own, shown = self._terms(quoted), set(beside)
        few = sum(fact.kind != "summary" for fact in beside) <= _FEW
        pairs = [
            (a, b)
            for a, b in permutations(own, 2)
            if not (a.fact in shown and b.fact in shown and (few or _kinship(a, b)))
        ]
        others = self._terms([fact for fact in beside if fact not in quoted])
        for a, b in product((term for term in own if term.fact not in shown), others):
            pairs += [(a, b), (b, a)] if few or _kinship(a, b) else []
        return _table(pairs)

    def _terms(self, facts: Sequence[Fact]) -> list[_Term]:
        usable = (f for f in dict.fromkeys(facts) if f.value.is_finite() and f.value)
        return [self._term(fact) for fact in usable if abs(fact.value.adjusted()) < 100]

    def _as_term(self, fact: Fact) -> _Term:
        summarised = self._facts.summarised.get(fact)
        return _Term(
            fact,
            float(self._facts.precise(fact)[0] or fact.value),
            summarised[0] if summarised else self._facts.series_of.get(fact),
            "a length" if fact.size else next(iter(fact.labels), None),
            fact.slot.row if fact.slot else "",
            is_whole(fact.value) and fact.quantum in (None, 1),
        )

    def _signed(
        self, mention: Mention, operation: Operation, a: Fact, b: Fact, way: Way
    ) -> Candidate:
        candidate = work_out(self._facts, operation, [a, b], way.reading)
        if (candidate.value < 0) == (mention.number.sign == "-"):
            return candidate
        turnable = operation == "difference" or not mention.number.sign
        return work_out(self._facts, operation, [a, b], way.reading._replace(negated=turnable))


def _kinship(a: _Term, b: _Term) -> float:
    """1 in one column, or under one name. Half that in one row, or on lines printed together."""
    if a.name is not None and a.name == b.name:
        return 1
    if a.series is not None and a.series is b.series:
        return 1 if a.series.is_a_column else 0.5
    return 0.5 if a.row and a.row == b.row else 0


def _table(pairs: Iterable[tuple[_Term, _Term]]) -> _Table:
    table: _Table = {operation: [] for operation in STEPS}
    for a, b in pairs:
        kinship = _kinship(a, b)
        for operation, value in _worked(a, b, kinship):
            table[operation].append((abs(value), a.fact, b.fact, kinship))
    for steps in table.values():
        steps.sort(key=_SIZE)
    return table


def _worked(a: _Term, b: _Term, kinship: float) -> Iterator[tuple[Operation, float]]:
    """In floats, which are enough to find the few that are then worked out exactly."""
    factor = conversion(b.fact.unit, a.fact.unit) if a.fact.unit != b.fact.unit else 1
    x, y, totals = a.value, b.value * (factor or 1), [a.fact.kind, b.fact.kind].count("summary")
    if x == y or totals == 2 or abs(y) == 1 or _is_an_operand(a.fact) or _is_an_operand(b.fact):
        return
    yield "ratio", x / y
    alike = a.whole == b.whole and 1 / _ALIKE < abs(x / y) < _ALIKE
    if (a.fact.unit and b.fact.unit and not factor) or not (kinship == 1 or alike):
        return  # they are not of one kind, and only a rate makes sense of them
    if x > y:
        yield "difference", x - y
    if not totals and x * y > 0:
        yield "change", x / y - 1
        yield "share", x / (x + y)
        if x > y:
            yield "sum", x + y


def _is_an_operand(fact: Fact) -> bool:
    """Of the code's own arithmetic, and no setting with a name."""
    return fact.kind == "literal" and not fact.firm


def _ways(mention: Mention) -> Iterator[tuple[Operation, Way]]:
    for way in ways_to_read(mention):
        if not way.reading.complement:
            yield from (("difference", way), ("sum", way))
            in_percent = mention.unit == "%" and way.reading.scale == 100
            if way.reading.scale == 1 or in_percent:
                yield "ratio", way
                if mention.number.percent or in_percent:
                    yield from (("change", way), ("share", way))


def _between(
    tables: Iterable[_Table], operation: Operation, low: float, high: float
) -> list[_Step]:
    lists = (table[operation] for table in tables)
    return [
        step
        for steps in lists
        for step in steps[bisect_left(steps, low, key=_SIZE) : bisect_right(steps, high, key=_SIZE)]
    ]
