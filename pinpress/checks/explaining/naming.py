"""Says how well the words around a number name a result's column and its row."""

from bisect import bisect_left
from operator import itemgetter
from typing import NamedTuple

from pinpress.checks.prose.mentions import Mention
from pinpress.english.exemptions import Exemption
from pinpress.english.words import Token, prose_tokens
from pinpress.facts.index import Facts
from pinpress.garbage import remembered
from pinpress.model.facts import Words

_CARRIED = 200  # characters of earlier sentences, whose subject "it" or "they" may carry on
_A_SENTENCE = 12  # words. A table's cell with so many is prose, and names no row
_TOUCHING = 28, 16  # characters before the number, and after it


class Fit(NamedTuple):
    """Each from 0 to 1."""

    clause: float = 0  # how much of a label the number's own clause has
    anywhere: float = 0  # the same, for its sentence and the one before
    close: float = 0  # how near to the number it stands


_NO_FIT, _AT = Fit(), itemgetter(1)


class Naming:
    """The words around one number. `close` has those that some result has too."""

    def __init__(self, mention: Mention, tokens: list[Token], headers: list[Token]) -> None:
        number, sentence = mention.number, mention.sentence
        start, end = number.start - len(sentence.before), number.end + len(sentence.after)
        left, right = number.start - len(sentence.clause[0]), number.end + len(sentence.clause[1])
        first, last = (bisect_left(tokens, at, key=_AT) for at in (start - _CARRIED, end))
        self.close: dict[str, float] = {}
        self._clause: dict[str, float] = {}
        self._anywhere: dict[str, float] = {}
        self.touching: set[str] = set()
        in_order = not sentence.is_respective
        for word, at, strength in tokens[first:last]:
            if number.start <= at < number.end or (at < start and word[0].isdigit()):
                continue
            own, gap = left <= at < right and in_order, at - number.start
            if gap < 0:
                close = (1 if own else 0.6 if at >= start else 0.4) / (1 - gap / 60)
            else:
                close = 1 / (1 + (at - number.end) / 30) if own else 0.1
            touches = -_TOUCHING[0] < gap and at - number.end < _TOUCHING[1]
            self._add(word, strength, close, own=own, touches=own and touches)
        for word, _, strength in headers:
            self._add(word, strength, 1, own=True, touches=True)
        self.known = frozenset(self.close)
        self._fits: dict[Words, Fit] = {}

    def _add(self, word: str, strength: float, close: float, *, own: bool, touches: bool) -> None:
        self.close[word] = max(self.close.get(word, 0), strength * close)
        self._anywhere[word] = max(self._anywhere.get(word, 0), strength)
        if own:
            self._clause[word] = max(self._clause.get(word, 0), strength)
        if touches and not word[0].isdigit():
            self.touching.add(word)

    def fit(self, label: Words) -> Fit:
        if (found := self._fits.get(label)) is None:
            found = self._fits[label] = self._fit(label)
        return found

    def _fit(self, label: Words) -> Fit:
        if not (shared := label & self.known):
            return _NO_FIT
        if len(shared) == 1:  # as most often
            [word] = shared
            clause, anywhere = self._clause.get(word, 0), self._anywhere[word]
            share = len(label)
            return Fit(
                (clause + clause / share) / 2, (anywhere + anywhere / share) / 2, self.close[word]
            )
        clauses, anywheres = ([d.get(w, 0) for w in shared] for d in (self._clause, self._anywhere))
        return Fit(
            (max(clauses) + sum(clauses) / len(label)) / 2,
            (max(anywheres) + sum(anywheres) / len(label)) / 2,
            max(map(self.close.__getitem__, shared)),
        )


class Namings:
    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._tokens, self.of = remembered(self._known_tokens), remembered(self._naming)

    def has_a_name_beside(self, mention: Mention) -> bool:
        """Without one, a year or a small count is no result: any output has those somewhere."""
        is_named = not self._facts.by_word.keys().isdisjoint(self.of(mention).touching)
        return is_named or mention.exempt == Exemption("split")

    def _naming(self, mention: Mention) -> Naming:
        labels = (header for header in mention.passage.headers if header.count(" ") < _A_SENTENCE)
        headers = [token for header in labels for token in self._tokens(header)]
        return Naming(mention, self._tokens(mention.passage.text), headers)

    def _known_tokens(self, text: str) -> list[Token]:
        known = self._facts.vocabulary
        return sorted([token for token in prose_tokens(text) if token[0] in known], key=_AT)
