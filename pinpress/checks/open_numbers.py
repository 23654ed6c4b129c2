"""Reports the numbers that have no account, or no tie yet, as the document's mode requires."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from pinpress.checks.comparing import wording
from pinpress.checks.comparing.numbers import Standing
from pinpress.checks.comparing.outcomes import Outcome
from pinpress.checks.explaining.explainer import Explainer
from pinpress.checks.findings import Findings
from pinpress.checks.prose.mentions import Mention, Offer
from pinpress.checks.slips import nearest_to_a_slip
from pinpress.model.documents import Document, Mode
from pinpress.model.problems import COMMAND, Location, Problem
from pinpress.model.snapshots import Snapshot
from pinpress.numbers.agreement import rewrite


class _Case(NamedTuple):
    mention: Mention
    where: Location
    account: str
    standing: Standing


def report_open_numbers(
    document: Document,
    explainer: Explainer,
    standings: Mapping[Mention, Standing],
    offers: Mapping[Mention, Offer],
    before: Snapshot | None,
    findings: Findings,
    sums_hold: bool,
) -> None:
    mode, pinned = document.rules.mode, before is not None and not before.recalled
    for mention, standing in standings.items():
        case = _Case(mention, mention.where(document.source), offers[mention].account, standing)
        excused = before is not None and mention.start in before.excused
        problem = _unexplained(case, mode, pinned, explainer)
        if not problem and pinned:
            problem = _untied(case, excused or mode == "loose", sums_hold)
        if problem:
            warning = problem.warning or excused
            _report(mention, standing, replace(problem, warning=warning), findings)
    _report_stray_rows(document, explainer, offers, findings)


def _unexplained(case: _Case, mode: Mode, pinned: bool, explainer: Explainer) -> Problem | None:
    mention, where, account, standing = case
    facts, judgement = explainer.facts, standing.judgement
    if account == "unaccounted" and judgement.kind in ("mismatch", "truncated"):
        return wording.mismatch(mention, judgement, where, mode, facts)
    if mode == "loose" and not pinned:
        may_be_a_slip = account in ("unaccounted", "unsure") and not standing.change
        nearest = nearest_to_a_slip(mention, judgement, explainer) if may_be_a_slip else None
        return wording.slip(mention, nearest, where) if nearest else None
    if account == "unaccounted" and facts.runs and mode != "lenient":
        return replace(wording.unaccounted(mention, where, mode, facts), warning=mode == "loose")
    return None


def _untied(case: _Case, excused: bool, sums_hold: bool) -> Problem | None:
    mention, where, _, standing = case
    if standing.unpinned and standing.offer:
        problem = replace(wording.unpinned(mention, standing.offer, where), warning=excused)
        return None if excused and standing.offer.account == "unsure" else problem
    if standing.outcome == Outcome.SUM_EDITED and standing.change and sums_hold:
        return wording.sum_edited(standing.change, where)
    return None


def _report_stray_rows(
    document: Document, explainer: Explainer, offers: Mapping[Mention, Offer], findings: Findings
) -> None:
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
