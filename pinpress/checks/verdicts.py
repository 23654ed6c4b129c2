"""Gives every number in a document its account, and the document its verdict."""

from collections.abc import Collection
from dataclasses import replace

from pinpress.checks.comparing import wording
from pinpress.checks.comparing.numbers import Numbers
from pinpress.checks.comparing.passages import Flagged, Passages
from pinpress.checks.comparing.ties import Ties
from pinpress.checks.explaining.explainer import Explainer
from pinpress.checks.findings import Findings
from pinpress.checks.offers import first_offer, verdict_of
from pinpress.checks.open_numbers import report_open_numbers
from pinpress.checks.outputs import outputs_to_pin
from pinpress.checks.prose.blocks import Block
from pinpress.checks.prose.mentions import Mention
from pinpress.checks.questions import Questions
from pinpress.checks.written import Written, read_written
from pinpress.facts.index import Facts
from pinpress.model.accounts import Verdict
from pinpress.model.documents import Document, Source
from pinpress.model.problems import Location, Problem
from pinpress.model.snapshots import Snapshot
from pinpress.numbers.agreement import quietly
from pinpress.store import Memo


@quietly()
def check_document(
    document: Document,
    facts: Facts,
    before: Snapshot | None,
    memo: Memo,
    *,
    pinning: bool = False,
    retie: Collection[Location] = (),
) -> Verdict:
    """`pinning` also gives the next snapshot, and what `review` asks."""
    findings = Findings(document.source)
    written = read_written(document, facts, memo, findings)
    explainer, ties = explain(document, facts, written)
    numbers = Numbers(explainer, ties, findings, written, pinning=pinning)
    afresh = [[m for m in written.free if _is_at(m, place, document.source)] for place in retie]
    standings = numbers.compare(written.free, before.ties if before else (), afresh)
    offers = {m: first_offer(m, written, standings.get(m)) for m in written.mentions}
    report_open_numbers(
        document, explainer, standings, offers, before, findings, written.sums.all_hold
    )

    passages = Passages(document, explainer, standings, offers, written.claims.facts)
    flagged = passages.to_reread(before) if before else {}
    findings.problems += (
        _reread(document, block, found, before) for block, found in flagged.items()
    )
    outputs = outputs_to_pin(document, facts, before, findings)

    verdict = verdict_of(written, offers, findings, facts)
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
