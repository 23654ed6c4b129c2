"""Finds the facts that a sentence is about, whatever their values: for mismatches and bounds."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cache
from itertools import chain, islice

from pinpress.checks.explaining.candidates import Candidate
from pinpress.checks.explaining.layout import Layout
from pinpress.checks.explaining.quotes import Quotes
from pinpress.checks.explaining.readings import restated, ways_to_read
from pinpress.checks.explaining.sameness import same_quantity
from pinpress.checks.explaining.scoring import SURE, label_fit
from pinpress.checks.prose.mentions import Mention
from pinpress.english.bounds import Bound
from pinpress.english.cues import SUPPOSED
from pinpress.english.words import words
from pinpress.facts.index import Facts
from pinpress.model.facts import Fact
from pinpress.numbers.agreement import is_whole
from pinpress.numbers.prose import numbers_of
from pinpress.patterns import regex

_NAMED = 0.75  # of a fact's labels
_CLEARLY = 0.2  # more of them than another's
_NEAR = 0.35
_COMMON = 300  # a word that labels more facts singles out none, where a rarer one has found some
_MOST = 12
_SYMBOL = regex(r"\b([A-Za-z])\s*[<>≤≥]=?\s*\Z")  # `n < 100` is about `n` alone
_OF_P = regex(r"(?i)\bp(?:-?value)?\W*(?:is\W*)?\Z")


class Subjects:
    def __init__(self, facts: Facts, layout: Layout, quotes: Quotes) -> None:
        self._facts, self._layout, self._quotes = facts, layout, quotes
        self._ranked, self._weighed = cache(self._rank), cache(self.as_subject)

    def named(self, mention: Mention, least: float = 0) -> list[Candidate]:
        """Those with at `least` that share of their labels in the sentence."""
        facts = (fact for fit, fact in self._ranked(mention) if fit >= least)
        return [found for fact in facts if (found := self._weighed(mention, fact))]

    def _rank(self, mention: Mention) -> list[tuple[float, Fact]]:
        """The most fully named first, and then the nearest."""
        weights, last = mention.sentence.weights, self._layout.cell_before(mention.start)
        lists = sorted((self._facts.by_word.get(word, []) for word in weights), key=len)
        rare = [facts for facts in lists if 0 < len(facts) <= _COMMON]
        sharing = dict.fromkeys(islice(chain.from_iterable(rare or lists), 2 * _COMMON))
        fits = cache(lambda labels: label_fit(labels, weights))
        results = (f for f in sharing if f.kind != "literal" and fits(f.labels) >= 0.5)
        ranked = sorted(results, key=lambda f: (-fits(f.labels), abs(f.origin.cell - last)))
        return [(fits(fact.labels), fact) for fact in ranked[:_MOST] if fact.value.is_finite()]

    def as_subject(self, mention: Mention, fact: Fact) -> Candidate | None:
        """In the announced reading that brings it closest to the number."""
        ways = [
            way
            for way in ways_to_read(mention)
            if way.suits(fact.unit, fact.percent)
            and not (way.stretch(fact.unit) or way.reading.complement)
        ]
        size = abs(mention.number.value)
        way = min(ways, key=lambda w: factor(restated(fact.value, w.reading), size), default=None)
        if way is None:
            return None
        # What an earlier sentence names is too little to call a number wrong by.
        found = self._quotes.weigh(mention, fact, way)
        labels = label_fit(fact.labels, mention.sentence.weights)
        return found._replace(signals=found.signals._replace(labels=labels))

    def meant(self, mention: Mention) -> Candidate | None:
        """The one fact that the sentence names in full, if the number is not its value."""
        named = self.named(mention, _NAMED)
        if not named or any(c.gives(mention.number) for c in named):
            return None
        best = named[0]
        close = [c for c in named if c.signals.labels > best.signals.labels - _CLEARLY]
        if any(not same_quantity(c, best, mention, self._facts) for c in close[1:]):
            return None
        if names_its_cell(mention, best):
            return best
        in_full = len(best.fact.labels) > 1 and best.signals.labels == 1
        is_a_neighbour = self._has_a_neighbour(best, mention)
        if is_a_neighbour and not (in_full and mention.digits > 2):
            return None  # another cell of that table has the number, and may well be meant
        far_off = factor(best.value, abs(mention.number.value)) > 2 and not is_a_neighbour
        return None if far_off or _is_doubtful(mention, best) else best

    def _has_a_neighbour(self, subject: Candidate, mention: Mention) -> bool:
        among = self._facts.by_cell.get(subject.fact.origin[:3]) if subject.fact.slot else None
        return any(fact.slot for _, fact in (among.matching(mention.number) if among else ()))

    def cut(self, mention: Mention) -> Candidate | None:
        """A value whose digits were dropped, where they should have been rounded."""
        number = mention.number
        if number.whole or mention.digits < 2:
            return None
        beyond = number.value + (number.quantum * Decimal("0.75")).copy_sign(number.value)
        moved = replace(mention, number=number._replace(value=beyond, quantum=number.quantum / 2))
        for found in self._quotes.of(moved)[:3]:
            plain = found.fact.kind not in ("literal", "summary") and not found.signals.stretch
            candidate = self.as_subject(mention, found.fact) if plain else None
            if candidate and abs(candidate.value - number.value) < number.quantum:
                return candidate if candidate.score >= SURE + 1 else None
        return None

    def bounded(self, mention: Mention) -> list[Candidate]:
        """The facts that a bound may be about, all named equally well."""
        weights, symbol = mention.sentence.weights, _SYMBOL.search(mention.sentence.before)
        named = [
            c
            for c in self.named(mention)
            if not (symbol and c.fact.words.isdisjoint(words(symbol[1])))
            and not mention.sentence.beside.isdisjoint(c.fact.labels[0])
            and all(word in weights for word in c.fact.labels[0])
            and not (mention.number.percent and not 0 <= abs(c.value) <= 1)
            and c.signals.nearness >= _NEAR
        ]
        return [c for c in named if c.signals.labels == named[0].signals.labels]

    def is_one(self, mention: Mention, named: Sequence[Candidate]) -> bool:
        """A bound on "miles" is not about any one row of a column of that name."""
        alike = all(same_quantity(c, named[0], mention, self._facts) for c in named[1:])
        series = self._facts.series_of.get(named[0].fact)
        among_rows = series is not None and series.is_a_column
        return alike and (
            not among_rows
            or (
                named[0].signals.labels >= _NAMED and self._quotes.names_row(mention, named[0].fact)
            )
        )


def is_false(mention: Mention, bound: Bound, subject: Candidate) -> bool:
    """Printed as 0.050, it may yet be under 0.05. Far off, it is another quantity."""
    limit = mention.number.value
    ends = (subject.value - subject.doubt, subject.value + subject.doubt)
    of_p = _OF_P.search(mention.sentence.before.rstrip(" <>≤≥="))
    near = factor(subject.value, abs(limit)) <= 2 or of_p
    return bool(near) and not any(bound.holds(end, limit) for end in ends)


def is_about_p(mention: Mention) -> bool:
    return bool(_OF_P.search(mention.sentence.before))


def names_its_cell(mention: Mention, subject: Candidate) -> bool:
    """Whether the number stands in a table under that fact's column, in that fact's row."""
    in_table = bool(mention.passage.headers) and len(subject.fact.labels) > 1
    alone = len(numbers_of(mention.passage)) == 1
    return in_table and alone and subject.signals.labels == 1 and subject.fact.firm


def _is_taken(mention: Mention, subject: Candidate) -> bool:
    """In "a mean of 54.6, above the usual average of 51.5", the label belongs to the first."""
    number, (before, after, *_) = mention.number, mention.sentence
    start, end = number.start - len(before), number.end + len(after)
    in_full = len(subject.fact.labels) > 1 and subject.signals.labels == 1
    others = (n for n in numbers_of(mention.passage) if not in_full or start <= n.start < end)
    return any(map(subject.gives, others))


def _is_unlike(mention: Mention, subject: Candidate) -> bool:
    """A count is not misquoted with decimals, nor a rounded value by its further digits."""
    number, fact = mention.number, subject.fact
    coarse = abs(subject.value - number.value) <= subject.doubt
    counted = is_whole(subject.value) and not number.whole
    return counted or coarse or (fact.percent and not number.percent)


def factor(value: Decimal, size: Decimal) -> float:
    """How many times the one is the other, whichever is larger."""
    low, high = sorted((float(abs(value)), float(size)))
    return high / low if low else float("inf") if high else 1


def _is_doubtful(mention: Mention, best: Candidate) -> bool:
    touches = not mention.sentence.beside.isdisjoint(best.fact.words)
    return bool(
        not (touches or len(best.fact.labels) > 1)
        or best.signals.nearness < _NEAR
        or not (best.fact.firm or best.fact.shown)
        or mention.digits < 2
        or (mention.passage.kind == "heading" and mention.number.whole)
        or _is_unlike(mention, best)
        or SUPPOSED.search(mention.sentence.before)
        or _is_taken(mention, best)
    )
