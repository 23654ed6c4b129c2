"""What the numbers around one say of it: authors quote a row, or a column, at a time."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from pinpress.checks.explaining.candidates import Guess
from pinpress.checks.explaining.scoring import Signals
from pinpress.checks.prose.blocks import block_key
from pinpress.checks.prose.mentions import Mention
from pinpress.facts.index import Facts
from pinpress.model.facts import Fact

_AROUND, _EARLIER = 7, 10  # numbers on either side in its passage, and before that passage


class Neighbour(NamedTuple):
    fact: Fact
    closeness: float  # 1 in the same sentence, and less further off
    step: int  # -1 for the number just before, 1 for the one just after, and so on


class Neighbours:
    def __init__(self, facts: Facts, mentions: Sequence[Mention]) -> None:
        self._facts = facts
        self._mentions = [mention for mention in mentions if not mention.number.notation]
        self._position = {mention: n for n, mention in enumerate(self._mentions)}
        self._blocks = defaultdict(list)
        for n, mention in enumerate(self._mentions):
            self._blocks[block_key(mention.passage)].append(n)

    def of(
        self, mention: Mention, source: Callable[[Mention], Fact | None], *, earlier: bool = False
    ) -> list[Neighbour]:
        """Those that have a `source`: in its passage, and if asked in the `earlier` ones."""
        at, block = self._position[mention], self._blocks[block_key(mention.passage)]
        first, last = max(at - _AROUND, block[0]), min(at + _AROUND, block[-1])
        found = (
            (self._mentions[n], n) for n in range(max(first - earlier * _EARLIER, 0), last + 1)
        )
        return [
            Neighbour(fact, _closeness(mention, other), n - at)
            for other, n in found
            if n != at and (fact := source(other))
        ]

    def signals(self, fact: Fact, neighbours: Sequence[Neighbour]) -> Signals:
        found: dict[str, float] = {}
        for neighbour in neighbours:
            for name, strength in self._kinship(fact, neighbour):
                found[name] = max(found.get(name, 0), strength)
        return found

    def of_guess(self, guess: Guess, neighbours: Sequence[Neighbour]) -> Signals:
        """A value is seldom quoted twice, but "32% ... the other 68%" is common."""
        found = dict(self.signals(guess.facts[0], neighbours))
        if guess.reading.complement and "taken" in found:
            found["the rest of a neighbour"] = found.pop("taken")
        return found

    def _kinship(self, fact: Fact, neighbour: Neighbour) -> Iterator[tuple[str, float]]:
        other, closeness, step = neighbour
        if self._facts.are_one(fact, other):
            yield "taken", closeness
        elif fact.origin.output == other.origin.output and fact.kind == other.kind:
            weight = closeness / abs(step) ** 0.5
            yield "same output", weight
            if self._facts.share_a_row(fact, other):
                yield "same row", weight
            series = self._facts.series_of.get(fact)
            if series and series.is_a_column and series is self._facts.series_of.get(other):
                yield "same column", weight
            if abs(step) == 1 and self._facts.distance(fact, other) == step:
                yield "in turn", closeness


def _closeness(mention: Mention, other: Mention) -> float:
    if other.passage is mention.passage:
        gap, sentence = other.number.start - mention.number.start, mention.sentence
        reach = len(sentence.after) + len(mention.number.text)
        return 1 if -len(sentence.before) <= gap <= reach else 0.7
    if block_key(other.passage) == block_key(mention.passage):
        own, theirs = mention.passage.headers, other.passage.headers
        return 1 if own[:1] == theirs[:1] or own[1:] == theirs[1:] else 0.4
    return 0.3
