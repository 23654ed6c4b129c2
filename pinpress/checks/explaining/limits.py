"""Checks a bound, like `p < 0.05` or `over 90%`, against the value that its sentence names."""

from collections.abc import Sequence
from dataclasses import replace

from pinpress.checks.explaining.candidates import Candidate, Guess, factor, work_out
from pinpress.checks.explaining.layout import Layout
from pinpress.checks.explaining.naming import Namings
from pinpress.checks.explaining.quotes import Quotes
from pinpress.checks.explaining.readings import closest_way
from pinpress.checks.explaining.sameness import same_quantity
from pinpress.checks.outcomes import Outcome
from pinpress.checks.prose.mentions import Mention
from pinpress.english.bounds import is_about_p, symbol_before
from pinpress.english.words import words
from pinpress.facts.index import Facts
from pinpress.model.facts import Fact
from pinpress.numbers.agreement import reach

_ABOUT_IT = 10  # a value that is further from the bound by this factor is another quantity
_NEAR = 0.35


class Limits:
    def __init__(self, facts: Facts, layout: Layout, namings: Namings, quotes: Quotes) -> None:
        self._facts, self._layout, self._namings, self._quotes = facts, layout, namings, quotes

    def of(self, mention: Mention) -> Outcome | None:
        """None unless the sentence asserts it of one value."""
        bound, limit, of_p = mention.bound, mention.number.value, is_about_p(mention.sentence)
        named = self._bounded(mention) if bound and bound.asserted else []
        if not (bound and named):
            return None
        best = min(named, key=lambda candidate: candidate.doubt)
        if not all(same_quantity(other, best, mention, self._facts) for other in named):
            return None
        if best.value == limit and not of_p:
            return None  # a threshold that the code has too
        if not of_p and factor(best.value, limit) > _ABOUT_IT:
            return None
        if best.gives(mention):
            return Outcome("traced", (best,))
        # Printed as 0.050, it may yet be under 0.05. Far off, it is another quantity.
        may_hold = any(bound.holds(end, limit) for end in best.ends)
        is_false = not may_hold and (of_p or factor(best.value, limit) <= 2)
        return Outcome("traced", (best,), "false") if is_false else None

    def _bounded(self, mention: Mention) -> list[Candidate]:
        """The results that it may be about, all named equally well."""
        fits = {fact: self._fit(mention, fact) for fact in self._quotes.named(mention)}
        most = max(fits.values(), default=0)
        ways = ((f, closest_way(mention, f)) for f, fit in fits.items() if most and fit == most)
        found = (
            work_out(self._facts, "", [fact], way.reading._replace(limit=True))
            for fact, way in ways
            if way
        )
        return [c for c in found if not mention.number.percent or abs(c.value) <= 1]

    def _fit(self, mention: Mention, fact: Fact) -> float:
        """0 unless its column is named beside the number, and its row somewhere."""
        naming, symbol = self._namings.of(mention), symbol_before(mention.sentence)
        column, row = self._facts.column_and_row(fact)
        column, row = (column, row) if column else (row, column)
        if fact.kind == "literal" or self._layout.nearness(mention.start, fact) < _NEAR:
            return 0
        if naming.touching.isdisjoint(column) or naming.fit(column).anywhere < 1:
            return 0
        if symbol and fact.words.isdisjoint(words(symbol)):
            return 0
        return (1 + naming.fit(row).close if naming.fit(row).anywhere >= 0.5 else 0) if row else 1

    def as_bounds(self, mention: Mention, guesses: Sequence[Guess]) -> list[Guess]:
        """In "a difference of over 14,000", a value that is just over gives the number."""
        if not (mention.bound and mention.bound.asserted) or mention.exempt:
            return list(guesses)
        room, size = 2 * float(reach(mention.number._replace(hedged=True))), mention.size
        room, side = min(room, size / 10), 1 if mention.bound.relation in ">≥" else -1
        return [
            replace(guess, reading=guess.reading._replace(limit=True, rough=False))
            if 0 < (guess.value - size) * side < room and guess.facts[0].kind != "literal"
            else guess
            for guess in guesses
        ]
