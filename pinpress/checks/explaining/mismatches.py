"""Says when a sentence clearly points at a value that its number is not."""

import math
import re
from collections.abc import Sequence

from pinpress.checks.explaining.candidates import Candidate, Guess, factor
from pinpress.checks.explaining.layout import Layout
from pinpress.checks.explaining.naming import Naming, Namings
from pinpress.checks.explaining.odds import Odds, exact
from pinpress.checks.explaining.quotes import Quotes
from pinpress.checks.explaining.readings import Way
from pinpress.checks.explaining.scoring import score
from pinpress.checks.outcomes import Outcome
from pinpress.checks.prose.mentions import Mention
from pinpress.english.cues import SUPPOSED, is_a_change
from pinpress.english.words import stem
from pinpress.facts.index import Facts
from pinpress.model.facts import Words
from pinpress.numbers.agreement import is_whole
from pinpress.numbers.prose import numbers_of

_LEAST = 0.25  # of all the weight
_AHEAD = 5  # times the weight of any other value
_NAMED = 0.75  # of each of a result's labels
_NEAR = 0.35


class Mismatches:
    def __init__(self, facts: Facts, layout: Layout, namings: Namings) -> None:
        self._facts, self._layout, self._namings = facts, layout, namings

    def of(self, mention: Mention, odds: Odds) -> Outcome | None:
        """It takes as much evidence as a rewrite would."""
        if not odds.others or any(map(is_a_change, mention.passage.headers[:1])):
            return None
        best, *rest = odds.others
        guess = next((g for g in best.forms if not g.operation), None)
        runner_up = max((quantity.weight for quantity in (*rest[:1], *odds.agreeing)), default=0)
        if guess is None or best.weight < runner_up * _AHEAD:
            return None
        found, number = exact(self._facts, guess), mention.number
        if found.fact.kind in ("literal", "summary") or guess.signals.get("unannounced"):
            return None
        dropped = (abs(found.value) - abs(number.value)) / number.quantum
        if 0 < dropped < 1 and not number.whole and mention.digits > 1 and best.weight > _LEAST:
            return Outcome("unaccounted", (found,), "cut")
        # Far off, it is another quantity, unless the number is that of another cell there.
        equal = [g.facts[0] for q in odds.agreeing for g in q.forms if not g.operation]
        mixed_up = any(c.slot and c.origin.output == found.fact.origin.output for c in equal)
        if not mixed_up and mention.digits > 2 and any(f.origin.part != "code" for f in equal):
            return None  # some output has this very number, so the author is asked
        if factor(found.value, number.value) > 2 and not (mixed_up and mention.digits > 2):
            return None
        clear = best.weight >= _LEAST and self._is_named(mention, found)
        return (
            Outcome("unaccounted", (found,), "mismatch")
            if clear and not _is_unlike(mention, found)
            else None
        )

    def _is_named(self, mention: Mention, found: Candidate) -> bool:
        """In full, by its own sentence."""
        fact, naming = found.fact, self._namings.of(mention)
        labels = [label for label in self._facts.column_and_row(fact) if label]
        fits = [naming.fit(label) for label in labels]
        if (
            not fits
            or min(fit.anywhere for fit in fits) < _NAMED
            or not max(f.clause for f in fits)
        ):
            return False
        if any(_is_qualified_otherwise(mention, label, fact.words, naming) for label in labels):
            return False
        touches = len(labels) > 1 or not naming.touching.isdisjoint(fact.words)
        near = self._layout.nearness(mention.start, fact) >= _NEAR
        # In "a mean of 54.6, above the usual average of 51.5", the label belongs to the first.
        others = (n for n in numbers_of(mention.passage) if n != mention.number)
        taken = len(labels) < 2 and any(found.gives(Mention(n, mention.passage)) for n in others)
        is_placed = fact.firm or fact.shown
        if mention.passage.kind == "pre":  # in pasted data, numbers beside it name nothing
            is_placed = fact.firm and not all(word[0].isdigit() for word in fact.words)
        return touches and near and is_placed and not taken

    def rather_than(
        self,
        mention: Mention,
        sources: Sequence[Candidate],
        guesses: Sequence[Guess],
        quotes: Quotes,
        lead: float,
    ) -> Candidate | None:
        """Another result that the sentence points at more than at these, whatever their size."""

        def weight(guess: Guess) -> float:
            return math.exp(score({**guess.signals, "far": 0, "exact": 0}))

        def is_theirs(guess: Guess) -> bool:
            return any(
                self._facts.are_one(guess.facts[0], s.fact) or math.isclose(guess.value, s.value)
                for s in sources
            )

        plain = [guess for guess in guesses if not guess.operation]
        own = [
            quotes.guess(mention, s.fact, Way(s.reading._replace(negated=False))) for s in sources
        ]
        theirs = max(map(weight, filter(None, (*own, *filter(is_theirs, plain)))), default=0)
        best = max((guess for guess in plain if not is_theirs(guess)), key=weight, default=None)
        return exact(self._facts, best) if best and weight(best) > theirs * lead else None


def _is_qualified_otherwise(mention: Mention, label: Words, own: Words, naming: Naming) -> bool:
    """ "The time" may be `transform_time`, but "the transfer time" is another time."""
    if label <= naming.close.keys():
        return False
    pairs = (
        map(stem, pair) for pair in re.findall(r"(?=\b([a-z]+) ([a-z]+))", mention.clause.lower())
    )
    return any(first and first not in own and second in label for first, second in pairs)


def _is_unlike(mention: Mention, found: Candidate) -> bool:
    """A count is not misquoted with decimals, nor a rounded value by its further digits."""
    number = mention.number
    return bool(
        abs(found.value - number.value) <= found.doubt
        or (is_whole(found.value) and not number.whole)
        or (found.fact.percent and not mention.is_a_share)
        or mention.digits < 2
        or (mention.passage.kind == "heading" and number.whole)
        or SUPPOSED.search(mention.sentence.before)
    )
