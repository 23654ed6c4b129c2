"""Reads a document's numbers, and checks what needs no snapshot: its sums and its claims."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from pinpress.checks.claims.accounts import Claims
from pinpress.checks.findings import Findings
from pinpress.checks.prose.mentions import Mention
from pinpress.checks.sums.accounts import SumAccounts
from pinpress.facts.index import Facts
from pinpress.model.documents import Claim, Document
from pinpress.numbers.prose import numbers_of, read_prose
from pinpress.numbers.reading import read_numbers
from pinpress.patterns import regex
from pinpress.store import Memo

_STANDS_ALONE = regex(r"(?:\A|[=≈<>≤≥])\s*\Z")
_ENDS_THERE = regex(r"\s*(?:\Z|[,;.])")


@dataclass(frozen=True)
class Written:
    mentions: Sequence[Mention]
    sums: SumAccounts
    claims: Claims
    listed_given: frozenset[Mention]  # under `given` in the front matter

    @cached_property
    def marked_given(self) -> frozenset[Mention]:
        return frozenset(m for m, offer in self.claims.offers.items() if offer.account == "given")

    @cached_property
    def unclaimed(self) -> Sequence[Mention]:
        """Those that no claim binds."""
        offers, marked = self.claims.offers, self.marked_given
        return [
            m for m in self.mentions if not m.number.notation and (m not in offers or m in marked)
        ]


def read_written(
    document: Document, facts: Facts, memo: Memo, findings: Findings, *, complete: bool = True
) -> Written:
    sums = SumAccounts(findings, facts, lint=document.rules.mode == "loose")
    claims = Claims(facts, memo, findings, sums.offers, failed=not complete)
    mentions: list[Mention] = []
    for passage in document.passages:
        found = [Mention(number, passage) for number in numbers_of(passage)]
        sums.check(passage, found)
        inside: dict[Claim | None, list[Mention]] = defaultdict(list)
        for mention in found if passage.claims else ():
            inside[passage.claim_at(mention.number.digits[0])].append(mention)
        for claim in passage.claims:
            claims.check(claim, passage, inside[claim])
        if spelled := [m for m in claims.in_words if m.passage is passage]:
            found = sorted([*found, *spelled], key=lambda mention: mention.number.start)
        mentions += (
            m for m in found if _is_a_quantity(m) or m in sums.offers or m in claims.offers
        )
    return Written(mentions, sums, claims, frozenset(_listed(document, mentions, findings)))


def _is_a_quantity(mention: Mention) -> bool:
    """In a formula, a whole number is mostly an index or a power. `n = 300` is a quantity."""
    number, passage = mention.number, mention.passage
    if not (passage.math and number.whole and not number.percent and passage.in_math(number.start)):
        return True
    span = next(span for span in passage.math if number.start in span)
    before = passage.text[max(span.start, number.start - 4) : number.start]
    alone = _STANDS_ALONE.search(before) and (before.strip() or number.start - span.start < 4)
    return bool(
        alone and _ENDS_THERE.match(passage.text[number.end : min(span.stop, number.end + 4)])
    )


def _listed(document: Document, mentions: Sequence[Mention], findings: Findings) -> set[Mention]:
    """The numbers that the front matter has under `given`."""
    given = set()
    for entry in document.rules.given:
        numbers = {*read_numbers(entry), *read_prose(entry)}
        given |= {(number.value, number.percent) for number in numbers if not number.notation}
        if not numbers:
            findings.problems.append(
                document.rules.given_at.problem(
                    "bad-input",
                    f"`{entry}` under `given` is no number",
                    "list numbers as the prose writes them, like [0.5, 75%]",
                )
            )
    return {
        m
        for m in mentions
        if given and not m.number.notation and (m.number.value, m.number.percent) in given
    }
