"""Reports the numbers that have no account, or no tie yet, as the document's mode requires."""

from collections.abc import Mapping
from dataclasses import replace

from pinpress.checks.comparing import wording
from pinpress.checks.comparing.numbers import Standing
from pinpress.checks.comparing.outcomes import Outcome
from pinpress.checks.explaining.explainer import Explainer
from pinpress.checks.findings import Findings
from pinpress.checks.prose.mentions import Mention, Offer
from pinpress.checks.slips import nearest_to_a_slip
from pinpress.model.documents import Document
from pinpress.model.problems import COMMAND, Problem
from pinpress.model.snapshots import Snapshot
from pinpress.numbers.agreement import rewrite


def report_open_numbers(
    document: Document,
    explainer: Explainer,
    standings: Mapping[Mention, Standing],
    offers: Mapping[Mention, Offer],
    before: Snapshot | None,
    findings: Findings,
    sums_hold: bool,
) -> None:
    mode, facts = document.rules.mode, explainer.facts
    pinned = before is not None and not before.recalled
    for mention, standing in standings.items():
        where, account, problem = mention.where(document.source), offers[mention].account, None
        excused = before is not None and mention.start in before.excused
        if account == "unaccounted" and standing.judgement.kind in ("mismatch", "truncated"):
            problem = wording.mismatch(mention, standing.judgement, where, mode, facts)
        elif (
            account == "unaccounted"
            and facts.runs
            and (mode == "strict" or (mode == "loose" and pinned))
        ):
            problem, excused = (
                wording.unaccounted(mention, where, mode, facts),
                excused or mode == "loose",
            )
        elif mode == "loose" and not pinned and account in ("unaccounted", "unsure"):
            nearest = (
                None
                if standing.change
                else nearest_to_a_slip(mention, standing.judgement, explainer)
            )
            problem = wording.slip(mention, nearest, where) if nearest else None
        elif standing.unpinned and pinned and standing.offer:
            excused = excused or mode == "loose"
            if not (excused and standing.offer.account == "unsure"):
                problem = wording.unpinned(mention, standing.offer, where)
        elif standing.outcome == Outcome.SUM_EDITED and standing.change and sums_hold and pinned:
            problem = wording.sum_edited(standing.change, where)
        if problem:
            _report(
                mention, standing, replace(problem, warning=problem.warning or excused), findings
            )
    reported = {problem.where for problem in findings.problems}
    for row in explainer.tables.strays:
        unexplained = [m for m in row if offers[m].account in ("unaccounted", "unsure")]
        if unexplained and reported.isdisjoint(m.where(document.source) for m in row):
            findings.problems.append(wording.stray_row(unexplained[0].where(document.source)))


def _report(mention: Mention, standing: Standing, problem: Problem, findings: Findings) -> None:
    """A cell of a matched table is clearly meant, so `fix` mends it."""
    if standing.judgement.certain:
        new = rewrite(mention.number, mention.passage.text, standing.judgement.meant[0].value)
        if findings.offer_to_mend(mention, new, replace(problem, help=f"run `{COMMAND} fix`")):
            return
    findings.problems.append(problem)
