"""Finds a number's sentence, and its own clause within that."""

import re
from bisect import bisect_left
from itertools import pairwise
from typing import NamedTuple

from pinpress.model.documents import Passage
from pinpress.numbers.prose import numbers_of
from pinpress.numbers.reading import Number
from pinpress.patterns import regex

_END = regex(r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)[.!?。][)”’\"]*\s+(?![a-z])")
_JOINT = regex(
    r"[,;(—]|\.\s|"
    r"\b(?:and|but|while|whereas|or|vs|versus|against|compared|than|to|instead|where)\b"
)
_REACH = 240  # characters on either side


class Sentence(NamedTuple):
    """The text on either side of a number."""

    before: str
    after: str
    clause: tuple[str, str]  # the part that is about this number, and not about its neighbours

    @property
    def is_respective(self) -> bool:
        """With "respectively", the order of the words says nothing."""
        return "respectively" in self.before + self.after


def sentence_of(number: Number, passage: Passage) -> Sentence:
    text = passage.text
    start, end = _span(number, passage)
    left, right = _clause(number, passage, start, end)
    whole = text[start : number.start], text[number.end : end]
    own = Sentence(*whole, (text[left : number.start], text[number.end : right]))
    return Sentence(*whole, whole) if own.is_respective else own


def sentences(passage: Passage) -> list[range]:
    ends = [0, *(found.end() for found in _END.finditer(passage.text)), len(passage.text)]
    return [range(start, end) for start, end in pairwise(ends) if start < end]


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
        re.findall(r"[^\W\d]\w*|\d+(?:[.,]\d+)*|[<>≤≥]", side)
        for side in (sentence.before, sentence.after)
    )
    headers = [f"{' '.join(header.split()[:12])} |" for header in passage.headers]
    return " ".join([*headers, *before[-12:], "@", *after[:8]])


def without_numbers(context: str) -> str:
    """What `fix` leaves of a context."""
    return re.sub(r"(?<![\w.,])\d+(?:[.,]\d+)*", "#", context)
