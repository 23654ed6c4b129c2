"""Gives every number in a document its account, and the document its verdict."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from pinpress.checks.claims.accounts import Claims
from pinpress.checks.findings import Findings
from pinpress.checks.outputs import outputs_to_pin, suspects
from pinpress.checks.prose.bounds import bound_of
from pinpress.checks.prose.mentions import Mention, Offer, in_full
from pinpress.checks.reporting import Tracing
from pinpress.checks.steps_away import step_away
from pinpress.checks.sums.accounts import SumAccounts
from pinpress.checks.tracing import Traced
from pinpress.facts.index import Facts
from pinpress.model.accounts import Account, Snapshot, Verdict
from pinpress.model.documents import Claim, Document, Source
from pinpress.model.problems import each_once
from pinpress.numbers.agreement import agrees
from pinpress.numbers.prose import numbers_of, read_prose
from pinpress.numbers.reading import read_numbers
from pinpress.store import Memo

_STANDS_ALONE = re.compile(r"(?:\A|[=≈<>≤≥])\s*\Z")
_ENDS_THERE = re.compile(r"\s*(?:\Z|[,;.])")


def check_document(
    document: Document,
    facts: Facts,
    snapshot: Snapshot | None,
    memo: Memo,
    *,
    complete: bool = True,
    pinning: bool = False,
    retie: Collection[str] = (),
) -> Verdict:
    """Unless the facts are `complete`, what would only echo a failed script is not reported.
    `pinning` gives a format 1 snapshot no allowance. `retie` has `Location.row`s.
    """
    findings, loose = Findings(document.source), document.rules.mode == "loose"
    sums = SumAccounts(findings, lint=loose)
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
        mentions += (
            m for m in found if _is_a_quantity(m) or m in sums.offers or m in claims.offers
        )
    listed = _listed(document, mentions, findings)
    tracing = None
    if complete and (facts.runs or snapshot):
        free = [m for m in mentions if m not in claims.offers and not m.number.notation]
        tracing = Tracing(document, facts, snapshot, findings, sums, listed, free, retie, pinning)
    traced = tracing.found if tracing else {}
    offers = {m: _first_offer(m, claims, sums, listed, traced.get(m)) for m in mentions}
    pinned, doubted = None, []
    if tracing:
        offers |= _steps_away(offers)
        tracing.report(offers)
        if facts.runs:
            outputs = {} if loose else outputs_to_pin(document, facts, snapshot, findings)
            pinned = Snapshot(outputs, tuple(tracing.ties.values()))
        if snapshot and pinned and pinned.outputs != snapshot.outputs:
            unchecked = (m for m, offer in offers.items() if offer.account in ("exempt", "given"))
            doubted = suspects(snapshot.outputs, pinned.outputs, unchecked)
    accounts = {m: _account(m, offer, document.source, facts) for m, offer in offers.items()}
    return Verdict(
        each_once(findings.problems),
        tuple(accounts.values()),
        claims.statements,
        pinned,
        tuple(findings.edits),
        frozenset(findings.fixable),
        tuple(accounts[mention] for mention in doubted),
        tuple(sorted(findings.questions, key=lambda q: (q.where.cell, q.where))),
        {m.where(document.source): tie for m, tie in tracing.ties.items()} if tracing else {},
    )


def _first_offer(
    mention: Mention,
    claims: Claims,
    sums: SumAccounts,
    listed: Collection[Mention],
    traced: Traced | None,
) -> Offer:
    """The one list of precedence."""
    tied = traced.offer if traced else None
    sure = tied if tied and tied.account != "unsure" else None
    worked, exempt = sums.offers.get(mention), mention.exempt
    if worked and sure and sure.account != "given":
        worked = sure._replace(account="worked", source=f"{worked.source}; tied to {sure.source}")
    passed_over = sums.passed_over.get(mention)
    reasons = f"in a sum that was passed over: {passed_over}" if passed_over else ""
    return (
        claims.offers.get(mention)
        or (Offer("given", "listed under given") if mention in listed and not sure else None)
        or worked
        or sure
        or (
            Offer("exempt", exempt.rule, reasons=reasons)
            if exempt and (exempt.sure or not tied)
            else None
        )
        or sums.repeated(mention)
        or tied
        or Offer("unaccounted", "", reasons=reasons)
    )


def _steps_away(offers: Mapping[Mention, Offer]) -> dict[Mention, Offer]:
    checked = defaultdict(list)
    for mention, offer in offers.items():
        if offer.account in ("bound", "traced") and not bound_of(mention.sentence):
            exact = offer.value is not None and agrees(offer.value, mention.number)
            checked[id(mention.passage)].append(
                (mention, offer.value if exact and offer.value else mention.number.value)
            )
    open_ones = (m for m, offer in offers.items() if offer.account in ("unsure", "unaccounted"))
    return {
        m: step
        for m in open_ones
        if (near := checked.get(id(m.passage))) and (step := step_away(m, near))
    }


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


def _account(mention: Mention, offer: Offer, source: Source, facts: Facts) -> Account:
    start, end = mention.start, mention.end
    file, line, column, _, cell = source.at(start)
    value = "" if offer.value is None else in_full(offer.value)
    account = Account(
        file, line, column, mention.number.text, offer.account, offer.source, value, start, end
    )
    if cell or offer.origin or offer.reasons:
        account.cell, account.origin, account.reasons = cell or None, offer.origin, offer.reasons
        account.source_cell = facts.source_cell(offer.origin) if offer.origin else None
    return account
