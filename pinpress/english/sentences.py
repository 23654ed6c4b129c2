"""The words around a number, each weighed by how surely it is about that number."""

import re
from bisect import bisect_left
from collections.abc import Mapping
from itertools import pairwise
from typing import NamedTuple

from pinpress.english.words import prose_tokens, words
from pinpress.model.documents import Passage
from pinpress.model.facts import Words
from pinpress.numbers.prose import numbers_of
from pinpress.numbers.reading import Number
from pinpress.patterns import regex

_END = regex(r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)[.!?。][)”’\"]*\s+(?![a-z])")
_JOINT = regex(
    r"[,;(—]|\.\s|"
    r"\b(?:and|but|while|whereas|or|vs|versus|against|compared|than|to|instead|where)\b"
)
_ARTICLE = regex(r"a\s+[^\s=<>]|A\s+[a-z]|I\b")
_REACH = 240
_OWN, _SHARED = 1.0, 0.5


class Sentence(NamedTuple):
    before: str
    after: str
    weights: Mapping[str, float]  # 1 in the number's own clause, less in the rest of the sentence
    beside: Words  # those that touch it
    clause: tuple[str, str]  # its own part, before it and after


def sentence_of(number: Number, passage: Passage) -> Sentence:
    text = passage.text
    start, end = _span(number, passage)
    left, right = _clause(number, passage, start, end)
    if "respectively" in text[start:end]:
        left = right = number.start  # the order of the words says nothing
    weights: dict[str, float] = {}
    near_before, near_after = [], []
    for word, at in prose_tokens(text[start:end]):
        at += start
        if number.start <= at < number.end or (len(word) == 1 and _is_article(text, at, start)):
            continue
        weights[word] = max(weights.get(word, 0), _OWN if left <= at < right else _SHARED)
        if left <= at < right and not word[0].isdigit():
            if 0 < number.start - at < 28:
                near_before.append(word)
            elif 0 <= at - number.end < 16:
                near_after.append(word)
    heading = frozenset[str]().union(*map(words, passage.headers))
    weights |= dict.fromkeys(heading, _OWN)
    beside = heading.union(near_before[-2:], near_after[:2])
    before, after = text[start : number.start], text[number.end : end]
    clause = (
        (text[left : number.start], text[number.end : right]) if left < right else (before, after)
    )
    return Sentence(before, after, weights, beside, clause)


def sentences(passage: Passage) -> list[range]:
    ends = [0, *(found.end() for found in _END.finditer(passage.text)), len(passage.text)]
    return [range(start, end) for start, end in pairwise(ends) if start < end]


def _is_article(text: str, at: int, start: int) -> bool:
    """The A of "model A" is a name."""
    return bool(_ARTICLE.match(text, at)) and (text[at] != "A" or at == start)


def _span(number: Number, passage: Passage) -> tuple[int, int]:
    text, ending = passage.text, re.compile("\n") if passage.kind == "pre" else _END
    start, end = max(number.start - _REACH, 0), min(number.end + _REACH, len(text))
    for found in ending.finditer(text, start, number.start + 1):
        start = min(found.end(), number.start)
    stop = ending.search(text, number.end, end)
    return start, stop.start() if stop else end


def _clause(number: Number, passage: Passage, start: int, end: int) -> tuple[int, int]:
    """It reaches to the first joint that has another number beyond it."""
    numbers = numbers_of(passage)
    at = bisect_left(numbers, number.start, key=lambda other: other.start)
    left, right, edge = start, end, number.start
    for other in numbers[max(at - 8, 0) : at][::-1]:
        if other.start >= start and (
            joints := list(_JOINT.finditer(passage.text, other.end, edge))
        ):
            left = joints[-1].end()
            break
        edge = other.start
    edge = number.end
    for other in numbers[at + 1 : at + 9]:
        if other.end <= end and (joint := _JOINT.search(passage.text, edge, other.start)):
            right = joint.start()
            break
        edge = other.end
    return left, right


def context_of(sentence: Sentence, passage: Passage) -> str:
    """How a tie knows its number: by its table's headers, and the nearest words of its sentence."""
    before, after = (
        re.findall(r"[^\W\d]\w*|\d+(?:[.,]\d+)*|[<>≤≥]", side) for side in sentence[:2]
    )
    headers = [f"{' '.join(header.split()[:12])} |" for header in passage.headers]
    return " ".join([*headers, *before[-12:], "@", *after[:8]])


def without_numbers(context: str) -> str:
    """What `fix` leaves of a context."""
    return re.sub(r"(?<![\w.,])\d+(?:[.,]\d+)*", "#", context)
