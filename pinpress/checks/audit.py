"""Tests the checks: changes each number by one in its last digit, swaps neighbours, and sees if
anything notices."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from pinpress.checks.offers import check_as_written
from pinpress.facts.index import Facts
from pinpress.model.accounts import Account, Swap, Trial, Verdict
from pinpress.model.documents import Document, Passage
from pinpress.model.problems import errors
from pinpress.numbers.prose import numbers_of
from pinpress.numbers.reading import Number
from pinpress.store import Memo

Check = Callable[[Document], Verdict]
_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"


class _Spot(NamedTuple):
    passage: int
    number: Number
    account: Account


def audit_document(
    document: Document, facts: Facts, check: Check
) -> tuple[tuple[Trial, ...], tuple[Swap, ...]]:
    memo = Memo()
    accounts = {account.start: account for account in check(document).accounts}
    spots = [
        _Spot(position, number, accounts[passage.offsets[number.start]])
        for position, passage in enumerate(document.passages)
        for number in numbers_of(passage)
        if passage.offsets[number.start] in accounts
    ]

    def passes(*changes: tuple[_Spot, str]) -> bool:
        """Sums and claims are the first stage of `check`, and take a tenth of its time."""
        changed = _changed(document, changes)
        written = check_as_written(changed, facts, memo)
        return not (errors(written.problems) or errors(check(changed).problems))

    trials = tuple(
        Trial(spot.account, tuple(text for text in _nudged(spot.number) if passes((spot, text))))
        for spot in spots
    )
    swaps = tuple(
        Swap(a.account, b.account, not passes((a, b.number.text), (b, a.number.text)))
        for a, b in _neighbours(document, spots)
    )
    return trials, swaps


def _nudged(number: Number) -> Iterator[str]:
    start, end = (
        number.digits if number.digits[0] < number.digits[1] else (number.start, number.end)
    )
    text = number.text
    last = max(at for at in range(start - number.start, end - number.start) if text[at].isdigit())
    alphabet = "0123456789" if text[last].isdecimal() else _SUPERSCRIPTS
    value = int(text[last]) if text[last].isdecimal() else alphabet.find(text[last])
    return (
        text[:last] + alphabet[n] + text[last + 1 :] for n in (value + 1, value - 1) if 0 <= n <= 9
    )


def _neighbours(document: Document, spots: Sequence[_Spot]) -> Iterator[tuple[_Spot, _Spot]]:
    """Each bound or traced number, and the next different one of its paragraph or table."""

    def block(spot: _Spot) -> tuple[int, int]:
        table = document.passages[spot.passage].table
        return table, spot.passage if table < 0 else 0

    quoted = [spot for spot in spots if spot.account.account in ("bound", "traced")]
    return (
        (a, b)
        for a, b in pairwise(quoted)
        if block(a) == block(b) and a.number.value != b.number.value
    )


def _changed(document: Document, changes: Sequence[tuple[_Spot, str]]) -> Document:
    passages = list(document.passages)
    for spot, text in sorted(changes, key=lambda change: -change[0].number.start):
        passages[spot.passage] = with_number(passages[spot.passage], spot.number, text)
    return replace(document, passages=tuple(passages))


def with_number(passage: Passage, number: Number, text: str) -> Passage:
    start, end = number.start, number.end

    def moved(at: int) -> int:
        return at + len(text) - (end - start) if at >= end else at

    offsets = passage.offsets
    return passage._replace(
        text=passage.text[:start] + text + passage.text[end:],
        offsets=[
            *offsets[:start],
            *(offsets[min(start + n, end - 1)] for n in range(len(text))),
            *offsets[end:],
        ],
        claims=tuple(c._replace(start=moved(c.start), end=moved(c.end)) for c in passage.claims),
        math=tuple(range(moved(span.start), moved(span.stop)) for span in passage.math),
    )
