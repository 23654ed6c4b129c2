"""Picks each number's account from those that the checks offer, and makes the verdict of them."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from pinpress.checks.findings import Findings
from pinpress.checks.prose.mentions import Mention, Offer
from pinpress.checks.sums.totals import check_totals
from pinpress.checks.written import Written, read_written
from pinpress.facts.index import Facts
from pinpress.model.accounts import Account, Verdict
from pinpress.model.documents import Document, Source
from pinpress.model.facts import Exhibit, Origin
from pinpress.model.problems import each_once
from pinpress.model.runs import OWN_CODE
from pinpress.numbers.agreement import in_full, quietly
from pinpress.store import Memo

if TYPE_CHECKING:
    from pinpress.checks.outcomes import Outcome


@quietly()
def check_as_written(
    document: Document, facts: Facts, memo: Memo, *, complete: bool = True
) -> Verdict:
    """Only its sums and claims, for a document with nothing to compare its numbers with. Unless
    the facts are `complete`, what would only echo a failed script is not reported."""
    findings = Findings(document.source)
    written = read_written(document, facts, memo, findings, complete=complete)
    offers = {mention: first_offer(mention, written) for mention in written.mentions}
    offers |= check_totals(document, offers, findings) if complete and not facts.runs else {}
    return verdict_of(document, written, offers, findings, facts)


def first_offer(
    mention: Mention, written: Written, tied: Offer | None = None, outcome: "Outcome | None" = None
) -> Offer:
    """The one list of precedence. `tied` is what the `outcome` offers."""
    sums, fault = written.sums, outcome and outcome.fault
    sure = tied if tied and (tied.account != "unsure" or fault) else None
    worked = sums.offers.get(mention)
    if worked and sure and sure.origin:
        account = "bound" if sure.account == "bound" else worked.account
        worked = sure._replace(
            account=account, source=f"{worked.source}; its source is {sure.source}"
        )
    guard = sums.passed_over.get(mention)
    reasons = f"in a sum that was passed over: {guard}" if guard else ""
    given = mention in written.listed_given and not sure
    listed = Offer("given", "listed under given") if given else None
    if first := written.claims.offers.get(mention) or listed or worked or sure:
        return first
    if not (fault or tied) and mention.exempt:
        return Offer("exempt", mention.exempt.rule, reasons=reasons)
    repeated = None if fault else sums.repeated(mention)
    return repeated or tied or Offer("unaccounted", "", reasons=reasons)


def verdict_of(
    document: Document,
    written: Written,
    offers: Mapping[Mention, Offer],
    findings: Findings,
    facts: Facts,
) -> Verdict:
    source = document.source
    accounts = [
        _account(m.start, m.end, m.number.text, offer, source, facts) for m, offer in offers.items()
    ]
    if document.inline:
        accounts = sorted([*accounts, *_inline_accounts(document, facts)], key=lambda a: a.start)
    return Verdict(
        each_once(findings.problems),
        tuple(accounts),
        written.claims.statements,
        edits=tuple(edit for mend in findings.mends.values() for edit in mend.edits),
        fixable=frozenset(findings.mends),
    )


def _inline_accounts(document: Document, facts: Facts) -> Iterator[Account]:
    """A `{python} x` that shows a number is bound to its expression."""
    run = facts.runs.get(OWN_CODE)
    for node in document.inline:
        shown = [fact for _, fact in facts.by_output.get((OWN_CODE, "output", node.cell), ())]
        if run and shown and (text := run.result.inline_text(node.cell)):
            origin = Origin(OWN_CODE, "code", node.cell, run.script.cells[node.cell][0])
            value = facts.precise(shown[0])[0] if len(shown) == 1 else None
            offer = Offer("bound", node.text, value, origin, exhibits=(Exhibit(origin, node.text),))
            yield _account(node.start, node.end, text, offer, document.source, facts)


def _account(
    start: int, end: int, text: str, offer: Offer, source: Source, facts: Facts
) -> Account:
    file, line, column, _, cell = source.at(start)
    value = "" if offer.value is None else in_full(offer.value)
    account = Account(file, line, column, text, offer.account, offer.source, value, start, end)
    if cell or offer.origin or offer.reasons:
        account.cell, account.origin, account.reasons = cell or None, offer.origin, offer.reasons
        account.exhibits = offer.exhibits
        account.source_cell = facts.source_cell(offer.origin) if offer.origin else None
    return account
