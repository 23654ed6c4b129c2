"""Gives every number in a document its account, and the document its verdict."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from pinpress.checks.comparing import wording
from pinpress.checks.comparing.numbers import Numbers, Standing
from pinpress.checks.comparing.passages import Flagged, Passages
from pinpress.checks.comparing.ties import Ties
from pinpress.checks.explaining.explainer import Explainer
from pinpress.checks.findings import Findings
from pinpress.checks.open_numbers import report_open_numbers
from pinpress.checks.outputs import outputs_to_pin
from pinpress.checks.prose.blocks import Block
from pinpress.checks.prose.mentions import Mention, Offer
from pinpress.checks.questions import Questions
from pinpress.checks.written import Written, read_written
from pinpress.facts.index import Facts
from pinpress.model.accounts import Account, Verdict
from pinpress.model.documents import Document, Source
from pinpress.model.problems import Location, Problem, each_once
from pinpress.model.snapshots import Snapshot
from pinpress.numbers.agreement import in_full, quietly
from pinpress.store import Memo


@quietly()
def check_document(
    document: Document,
    facts: Facts,
    before: Snapshot | None,
    memo: Memo,
    *,
    complete: bool = True,
    pinning: bool = False,
    retie: Collection[Location] = (),
) -> Verdict:
    """Unless the facts are `complete`, what would only echo a failed script is not reported.
    `pinning` also gives the next snapshot, and what `review` asks."""
    findings = Findings(document.source)
    written = read_written(document, facts, memo, findings, complete=complete)
    if not (complete and (facts.runs or before)):
        return _verdict(
            written, {m: _first_offer(m, written) for m in written.mentions}, findings, facts
        )

    explainer, ties = explain(document, facts, written)
    numbers = Numbers(explainer, ties, findings, written, pinning=pinning)
    afresh = [[m for m in written.free if _is_at(m, place, document.source)] for place in retie]
    standings = numbers.compare(written.free, before.ties if before else (), afresh)
    offers = {m: _first_offer(m, written, standings.get(m)) for m in written.mentions}
    report_open_numbers(
        document, explainer, standings, offers, before, findings, written.sums.all_hold
    )

    passages = Passages(document, explainer, standings, offers, written.claims.facts)
    flagged = passages.to_reread(before) if before else {}
    findings.problems += (
        _reread(document, block, found, before) for block, found in flagged.items()
    )
    outputs = outputs_to_pin(document, facts, before, findings)

    verdict = _verdict(written, offers, findings, facts)
    if not pinning:
        return verdict
    tied = {m.where(document.source): s.tie for m, s in standings.items() if s.tie}
    rereads = tuple(found.reread for found in flagged.values())
    after = Snapshot(
        outputs, tuple(tied.values()), passages.columns(), rereads, document.path.rpartition("/")[2]
    )
    doubts = Questions(explainer, ties, findings, written.sums.offers).doubts(
        passages, standings, offers, flagged
    )
    return replace(verdict, snapshot=after if facts.runs else None, doubts=doubts, ties=tied)


def explain(document: Document, facts: Facts, written: Written) -> tuple[Explainer, Ties]:
    bound, given = written.claims.facts, written.listed | written.marked
    explainer = Explainer(
        document, facts, written.mentions, bound=bound, given=given, in_sums=written.sums.offers
    )
    return explainer, Ties(explainer, {fact.key: fact for fact in bound.values()})


def _is_at(mention: Mention, place: Location, source: Source) -> bool:
    """A place with no column is a whole line."""
    where = mention.where(source)
    return where.row == place.row and place.column in (
        0,
        *range(where.column, where.column + where.width),
    )


def _reread(document: Document, block: Block, flagged: Flagged, before: Snapshot | None) -> Problem:
    """At the passage's first line, under the first thing there that no check covers."""
    start = document.source.at(block.span.start)
    spots = (document.source.at(span.start, span.stop) for span in flagged.unchecked[:1])
    where = next((spot for spot in spots if spot.row == start.row), start)
    return wording.reread_problem(
        flagged.reread,
        where,
        strict=bool(document.rules.strict_reread),
        recalled=bool(before and before.recalled),
    )


def _first_offer(mention: Mention, written: Written, standing: Standing | None = None) -> Offer:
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


def _verdict(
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
