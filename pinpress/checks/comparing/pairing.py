"""Finds which number in the prose each of the snapshot's ties belongs to.

A tie is known first by the words around its number, so it is clear when that number was edited.
Only where the words have changed does a tie follow its number's text.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from pinpress.checks.prose.mentions import Mention
from pinpress.english.sentences import without_numbers
from pinpress.english.words import names

_MOST = 200  # numbers, and ties, of one text that are compared word by word


class Pair(NamedTuple):
    tie: int  # its position in the snapshot
    edited: bool = False  # the words are the same, and the number is not
    likeness: float = 1.0  # of the words, from 0 to 1


def pair_up(
    mentions: Sequence[Mention], ties: Sequence[tuple[str, str]], context: Callable[[Mention], str]
) -> dict[Mention, Pair]:
    """Each tie is given as its text and its context."""
    pairs: dict[Mention, Pair] = {}
    free = dict(enumerate(ties))
    contexts = {mention: context(mention) for mention in mentions} if ties else {}

    def groups(
        of_mention: Callable[[Mention], object], of_tie: Callable[[tuple[str, str]], object]
    ) -> Iterator[tuple[list[Mention], list[int]]]:
        found: dict[object, tuple[list[Mention], list[int]]] = {}
        for n, tie in free.items():
            found.setdefault(of_tie(tie), ([], []))[1].append(n)
        for mention in contexts if found else ():
            if mention not in pairs and (group := found.get(of_mention(mention))):
                group[0].append(mention)
        return iter(found.values())

    def take(mention: Mention, n: int, alike: float = 1.0) -> None:
        pairs[mention] = Pair(n, mention.key != free.pop(n)[0], alike)

    for blank in (str, without_numbers):
        for here, tied in groups(lambda m: blank(contexts[m]), lambda tie: blank(tie[1])):  # noqa: B023
            for mention, n in _within_a_context(here, {n: free[n][0] for n in tied}, blank is str):
                take(mention, n)
    for here, tied in groups(lambda mention: mention.key, lambda tie: tie[0]):
        options = sorted(
            (-likeness(contexts[m], free[n][1]), m.exempt is not None, at, n)
            for at, m in enumerate(here[:_MOST])
            for n in tied[:_MOST]
        )
        for unlike, exempt, at, n in options:
            # A year or a small count that happens to have the same digits is another number.
            if here[at] not in pairs and n in free and not (exempt and -unlike < 0.3):
                take(here[at], n, min(-unlike, 0.99))
    return pairs


def likeness(one: str, other: str, *, both: bool = False) -> float:
    """The share of their words that two texts have in common: of the shorter's, or of `both`."""
    a, b = names(one), names(other)
    return len(a & b) / ((max if both else min)(len(a), len(b)) or 1) if a or b else 1.0


def _within_a_context(
    here: Sequence[Mention], texts: dict[int, str], word_for_word: bool
) -> Iterator[tuple[Mention, int]]:
    """In their order, unless numbers have come, gone, or changed places."""
    swapped = Counter(mention.key for mention in here) == Counter(texts.values())
    if len(here) == len(texts) and (len(here) == 1 or word_for_word or not swapped):
        yield from zip(here, texts, strict=True)
        return
    by_text = defaultdict(list)
    for n in reversed(texts):
        by_text[texts[n]].append(n)
    yield from ((m, by_text[m.key].pop()) for m in here if by_text[m.key])
