"""Picks each number's account from those that the checks offer, and makes the verdict of them."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from pinpress.checks.findings import Findings
from pinpress.checks.prose.mentions import Mention, Offer
from pinpress.checks.written import Written, read_written
from pinpress.facts.index import Facts
from pinpress.model.accounts import Account, Verdict
from pinpress.model.documents import Document, Source
from pinpress.model.problems import each_once
from pinpress.numbers.agreement import in_full, quietly
from pinpress.store import Memo

if TYPE_CHECKING:
    from pinpress.checks.comparing.numbers import Standing


@quietly()
def check_as_written(
    document: Document, facts: Facts, memo: Memo, *, complete: bool = True
) -> Verdict:
    """Only its sums and claims, for a document with nothing to compare its numbers with. Unless
    the facts are `complete`, what would only echo a failed script is not reported."""
    findings = Findings(document.source)
    written = read_written(document, facts, memo, findings, complete=complete)
    offers = {mention: first_offer(mention, written) for mention in written.mentions}
    return verdict_of(written, offers, findings, facts)


def first_offer(mention: Mention, written: Written, standing: "Standing | None" = None) -> Offer:
    """The one list of precedence."""
    wrong = standing and standing.judgement.kind == "mismatch"
    sums, exempt = written.sums, None if wrong else mention.exempt
    tied = standing.offer if standing else None
    sure = tied if tied and tied.account != "unsure" else None
    worked = sums.offers.get(mention)
    if worked and sure and sure.origin:
        worked = sure._replace(account="worked", source=f"{worked.source}; tied to {sure.source}")
    reasons = _passed_over(sums.passed_over.get(mention))
    given = mention in written.listed and not sure
    offers = (
        written.claims.offers.get(mention),
        Offer("given", "listed under given") if given else None,
        worked,
        sure,
        Offer("exempt", exempt.rule, reasons=reasons)
        if exempt and (exempt.sure or not tied)
        else None,
    )
    first = next(filter(None, offers), None)
    return first or sums.repeated(mention) or tied or Offer("unaccounted", "", reasons=reasons)


def _passed_over(guard: str | None) -> str:
    return f"in a sum that was passed over: {guard}" if guard else ""


def verdict_of(
    written: Written, offers: Mapping[Mention, Offer], findings: Findings, facts: Facts
) -> Verdict:
    return Verdict(
        each_once(findings.problems),
        tuple(
            _account(mention, offer, findings.source, facts) for mention, offer in offers.items()
        ),
        written.claims.statements,
        edits=tuple(edit for mend in findings.mends.values() for edit in mend.edits),
        fixable=frozenset(findings.mends),
    )


def _account(mention: Mention, offer: Offer, source: Source, facts: Facts) -> Account:
    start, end = mention.start, mention.end
    file, line, column, _, cell = source.at(start)
    value = "" if offer.value is None else in_full(offer.value)
    account = Account(
        file, line, column, mention.number.text, offer.account, offer.source, value, start, end
    )
    if cell or offer.origin or offer.reasons:
        account.cell, account.origin, account.reasons = cell or None, offer.origin, offer.reasons
        account.exhibits = offer.exhibits
        account.source_cell = facts.source_cell(offer.origin) if offer.origin else None
    return account
