"""Finds the facts, and the summaries of columns, that a number may quote or restate."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from decimal import Decimal
from functools import cache, cached_property
from operator import itemgetter

from pinpress.checks.explaining.candidates import Candidate, work_out
from pinpress.checks.explaining.layout import Layout
from pinpress.checks.explaining.readings import Way, as_read, scaled, ways_to_read
from pinpress.checks.explaining.scoring import OF_A_FACT, Signals, label_fit
from pinpress.checks.prose.mentions import Mention
from pinpress.english.cues import PICKING, ROLE, SUBJECT, SUMMARIES
from pinpress.english.words import words
from pinpress.facts.index import Facts
from pinpress.facts.series import ROLES, Series
from pinpress.model.facts import Fact, Words
from pinpress.numbers.agreement import is_whole, reach

_NEAR = 0.3
_MOST = 16  # facts that are weighed for one number


class Quotes:
    def __init__(self, facts: Facts, layout: Layout) -> None:
        self._facts, self._layout = facts, layout

    def of(self, mention: Mention) -> list[Candidate]:
        """Each that agrees with the number, the best supported first."""
        found = [
            (fact, way)
            for way in ways_to_read(mention)
            for fact in self._agreeing(mention, way)
            if way.suits(fact.unit, fact.percent)
        ]
        others = len({fact.value for fact, way in found if not way.stretch(fact.unit)})
        if len(found) > _MOST:
            last, weights = self._layout.cell_before(mention.start), mention.sentence.weights
            fits = cache(lambda labels: -label_fit(labels, weights))
            found.sort(key=lambda item: (fits(item[0].labels), abs(item[0].origin.cell - last)))
        weighed = (self.weigh(mention, fact, way, others) for fact, way in found[:_MOST])
        kept = (c for c in weighed if c.gives(mention.number) and self._may_explain(c, mention))
        return sorted(kept, key=lambda candidate: -candidate.score)

    def _agreeing(self, mention: Mention, way: Way) -> Iterator[Fact]:
        number, back = as_read(mention.number, way.reading), 1 / way.reading.scale
        size, slack = scaled(number.value.copy_abs(), back), scaled(reach(number), back)
        size = 1 - size if way.reading.complement else size
        for value, fact in self._facts.values.between(size - slack, size + slack):
            if not (way.reading.complement and value < 0):
                yield fact
        if not (way.reading.complement or (mention.exempt and mention.exempt.sure)):
            yield from self._totals_between(mention, float(size - slack), float(size + slack))

    def _totals_between(self, mention: Mention, low: float, high: float) -> Iterator[Fact]:
        """Of the columns that a reader sees, near the number or named by its sentence."""
        first = bisect_left(self._totals, low * (1 - 1e-9), key=itemgetter(0))
        last = bisect_right(self._totals, high * (1 + 1e-9), key=itemgetter(0))
        for _, series, name in self._totals[first:last]:
            named = not words(series.name).isdisjoint(mention.sentence.weights)
            if named or self._layout.nearness(mention.start, series.facts[0]) >= _NEAR:
                yield self._facts.summary(series, name)

    @cached_property
    def _totals(self) -> list[tuple[float, Series, str]]:
        """In floats, which are enough to find the few that are then worked out exactly."""
        found = []
        for series in self._facts.series:
            if (count := len(series.rows)) > 1 and series.facts[0].shown:
                values = list(map(float, series.values))
                total = math.fsum(values)
                spread = math.dist(values, [total / count] * count) / math.sqrt(count - 1)
                sizes = {
                    "count": count,
                    "sum": total,
                    "mean": total / count,
                    "standard deviation": spread,
                }
                found += [(abs(size), series, name) for name, size in sizes.items()]
        return sorted(found, key=itemgetter(0))

    def weigh(self, mention: Mention, fact: Fact, way: Way, others: int = 1) -> Candidate:
        number, weights = mention.number, mention.sentence.weights
        negated = fact.value.is_finite() and fact.value < 0 and not number.sign
        candidate = work_out(self._facts, "", [fact], way.reading._replace(negated=negated))
        in_code = sum(
            weights[w] for w in fact.context.intersection(weights) - fact.words if len(w) > 1
        )
        wording, stretch = min(in_code, 2) / 2, way.stretch(fact.unit)
        if fact.kind == "summary":
            wording = bool(
                SUMMARIES[self._facts.summarised[fact][1].removeprefix("population ")].search(
                    mention.clause
                )
            )
            stretch += 1 if wording else 1.5
        labels = label_fit(fact.labels, mention.wider_weights)
        singled_out = fact.firm and len(fact.labels) > 1 and labels == 1
        signals = Signals(
            mention.precision,
            labels,
            wording,
            self._layout.nearness(mention.start, fact),
            math.log10(max(others, 1) * (1 if singled_out else self._crowd(fact))),
            stretch + (not fact.shown) * (1 - labels * fact.firm / 2),
        )
        return candidate._replace(signals=signals, score=OF_A_FACT.score(signals))

    def _crowd(self, fact: Fact) -> float:
        """How many values stand with it, times how many there and elsewhere have its size."""
        size = abs(fact.value) if fact.value.is_finite() else Decimal(0)
        among = self._facts.by_cell.get(fact.origin[:3]) if fact.shown else None
        counts = (
            max(values.count_between(size / 2, size * 2), 1)
            for values in (among or self._facts.values, self._facts.values)
        )
        return math.sqrt(math.prod(counts)) * len(among or (fact,))

    def _may_explain(self, candidate: Candidate, mention: Mention) -> bool:
        fact, number, reading = candidate.fact, mention.number, candidate.reading
        if reading.rough:  # a count is not rounded unless the prose says so
            return fact.kind != "literal" and (
                not is_whole(fact.value) or abs(fact.value) >= 10_000
            )
        if fact.kind != "literal":
            return True
        # A literal is not rounded in the telling, unless the sentence says so or has the digits.
        exact = abs(candidate.value) == abs(number.value) or number.hedged or mention.digits >= 3
        return exact and not self._is_pasted(fact, mention)

    def _is_pasted(self, literal: Fact, mention: Mention) -> bool:
        """A result that was copied into code goes stale with the prose, and can't vouch for it."""
        if literal.firm or mention.digits < 3 or mention.number.whole:
            return False
        shown = self._layout.last_shown(mention.start) or self._facts.all
        size = abs(literal.value)
        return any(
            fact.origin.part == "output" and abs(abs(fact.value) - size) <= size / 4
            for fact in shown
            if fact.value.is_finite()
        )

    def roles(self, mention: Mention, candidate: Candidate) -> list[Candidate]:
        """The sentence may mean the best or the last, whichever row that is."""
        found = []
        for position, fact in enumerate(candidate.facts):
            for summary in self._roles_of(mention, fact):
                operands = [*candidate.facts[:position], summary, *candidate.facts[position + 1 :]]
                found.append(
                    work_out(self._facts, candidate.operation, operands, candidate.reading)
                )
        return found

    def _roles_of(self, mention: Mention, fact: Fact) -> Iterator[Fact]:
        """Those that its words suggest, and in a column any, unless its row is named."""
        series = self._facts.series_of.get(fact)
        if series is None or self.names_row(mention, fact, in_its_clause=True):
            return
        unnamed = series.is_a_column and not (series.is_a_list or self.names_row(mention, fact))
        for role in (role for role in ROLES if series.holders[role] is fact):
            told = ROLE.search(mention.clause) and SUMMARIES[role].search(mention.clause)
            if told or (unnamed and (role in ("largest", "smallest") or series.is_a_sequence)):
                yield self._facts.summary(series, role)

    def singles_out_row(self, mention: Mention, fact: Fact) -> bool:
        """By its name. Near a word for a rank, that takes a clause with no other row in it."""
        series, sentence = self._facts.series_of.get(fact), mention.sentence
        if series is None or len(series.rows) < 2 or mention.passage.table >= 0:
            return True
        if not _picks_by_rank(f"{sentence.before} {sentence.after}"):
            return self.names_row(mention, fact)
        own = words(series.names[fact])
        others = (words(name) - own for name in list(series.rows)[:50])
        rivalled = any(o and all(sentence.weights.get(w) == 1 for w in o) for o in others)
        named = self.names_row(mention, fact, in_its_clause=True)
        return named and not rivalled and not _picks_by_rank(mention.clause, but_for=own)

    def names_row(self, mention: Mention, fact: Fact, *, in_its_clause: bool = False) -> bool:
        series = self._facts.series_of.get(fact)
        if series is None or len(series.rows) < 2 or mention.passage.table >= 0:
            return True
        others = (words(name) for name in list(series.rows)[:50] if series.rows[name] is not fact)
        own = words(series.names[fact]) - frozenset.intersection(*others)
        weight = max((mention.wider_weights.get(word, 0) for word in own), default=0)
        return series.names[fact][0] != "#" and weight > (0.5 if in_its_clause else 0)


def _picks_by_rank(text: str, but_for: Words = frozenset()) -> bool:
    """In "gas wins" and "gas is the best" the rank is said of a row, and picks none."""
    ranks = (found.start() for cue in (ROLE, PICKING) for found in cue.finditer(text))
    subjects = (SUBJECT.search(text, 0, at) for at in ranks)
    return not all(subject and words(subject[1]) & but_for for subject in subjects)
