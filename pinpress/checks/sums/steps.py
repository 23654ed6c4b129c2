"""Pairs the two sides of each relation into a step."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from pinpress import limits
from pinpress.checks.sums.sides import Term, TooLarge, sides
from pinpress.checks.sums.surroundings import Surroundings
from pinpress.checks.sums.tokens import Token, tokenize
from pinpress.numbers.reading import Number
from pinpress.patterns import regex

_RELATION = regex(r"[=≈≃≅<>≤≥]| ~ |%\)")


class Step(NamedTuple):
    left: Term
    relation: Token
    right: Term
    left_span: tuple[int, int]
    right_span: tuple[int, int]
    doubt: Callable[[], str]  # why it may be read another way, which matters only if it fails
    continues: bool  # its left side is the right side of the step before
    goes_on: bool  # and its right side is the left of the next
    after: str  # the word or mark that follows, such as a unit


def read_steps(
    text: str, numbers: tuple[Number, ...], preformatted: bool, math: tuple[range, ...]
) -> tuple[Step, ...]:
    if not _RELATION.search(text) or len(numbers) < 2:
        return ()
    tokens = tokenize(text, numbers, preformatted)
    reader = Surroundings(text, tokens, {index for span in math for index in span})
    pairs = []
    for left, right in pairwise(sides(tokens)):
        relation = right.first - 1
        if tokens[relation].kind == "relation" and (
            left.stop == relation or reader.only_a_remark(left, relation)
        ):
            if max(left.stop - left.first, right.stop - right.first) > limits.SUM_TOKENS:
                raise TooLarge(
                    f"is longer than the limit of {limits.SUM_TOKENS:,} terms and signs",
                    tokens[left.first].start,
                )
            pairs.append((left, right))
    rights, lefts = {right.first for _, right in pairs}, {left.first for left, _ in pairs}
    return tuple(
        Step(
            left.term,
            tokens[right.first - 1],
            right.term,
            reader.span(left),
            reader.span(right),
            partial(reader.doubt, left, right, left.first in rights, right.first in lefts),
            left.first in rights,
            right.first in lefts,
            tokens[right.stop - 1].unit
            or (tokens[right.stop].text if tokens[right.stop].space < 2 else ""),
        )
        for left, right in pairs
    )
