"""Turns outcomes into problems and warnings, as the document's settings ask."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace

from pinpress.checks import messages
from pinpress.checks.comparing.guards import most_precise, written
from pinpress.checks.comparing.numbers import Numbers
from pinpress.checks.findings import Findings, Mend
from pinpress.checks.messages import Messages
from pinpress.checks.outcomes import Outcome
from pinpress.checks.prose.mentions import Mention, Offer
from pinpress.checks.slips import looks_like_a_slip
from pinpress.facts.index import Facts
from pinpress.model.documents import Document
from pinpress.model.problems import Problem
from pinpress.model.runs import OWN_CODE
from pinpress.model.snapshots import Snapshot


def without_partial_mends(
    outcomes: Mapping[Mention, Outcome], numbers: Numbers, findings: Findings
) -> dict[Mention, Outcome]:
    """Leaves to the author what `fix` can't write in place, and a table's row that it could only
    mend in part."""
    found, rows = dict(outcomes), defaultdict(list)
    for mention, outcome in outcomes.items():
        if outcome.mendable and not _mend(mention, outcome, numbers, findings).edits:
            reason = "markup runs through the number"
            found[mention] = outcome._replace(mendable=False, obstacle=reason)
        if mention.passage.headers and not mention.passage.first_in_row:
            rows[mention.where(findings.source).row].append(mention)
    for row in rows.values():
        if any(_is_left_open(mention, found[mention]) for mention in row):
            reason = "another number in its row is wrong, or has no sure source"
            guessed = (m for m in row if found[m].mendable and found[m].account != "bound")
            found |= {m: found[m]._replace(mendable=False, obstacle=reason) for m in guessed}
    return found


def _is_left_open(mention: Mention, outcome: Outcome) -> bool:
    unchecked = outcome.account in ("unsure", "unaccounted") and not mention.exempt
    return not outcome.mendable and bool(outcome.fault or unchecked)


def _mend(mention: Mention, outcome: Outcome, numbers: Numbers, findings: Findings) -> Mend:
    new = written(mention, most_precise(outcome.sources), numbers.tie_of(mention))
    return Mend(new.text, findings.edits_for(mention, new))


class Reporter:
    def __init__(
        self,
        document: Document,
        facts: Facts,
        before: Snapshot | None,
        numbers: Numbers,
        findings: Findings,
    ) -> None:
        self._document, self._facts, self._before = document, facts, before
        self._numbers, self._findings = numbers, findings
        self._mode, self._confirmed = document.rules.mode, document.rules.numbers == "confirmed"
        self._pinned = before is not None and not before.recalled
        self._tied = {
            (tie.text, source.operands[0].place)
            for tie in (before.ties if before else ())
            for source in tie.sources
        }

    def report(
        self, outcomes: Mapping[Mention, Outcome], offers: Mapping[Mention, Offer], sums_hold: bool
    ) -> None:
        excused = self._before.excused if self._before else ()
        for mention, outcome in outcomes.items():
            if outcome.fault == "edited" and not sums_hold:
                continue
            for problem in self._problems(mention, outcome, offers[mention]):
                if mention.start in excused and problem.code in ("unsure", "unpinned"):
                    continue
                is_doubted = outcome.doubted and not self._confirmed
                warning = problem.warning or is_doubted or mention.start in excused
                problem = replace(problem, warning=warning)
                self._findings.problems.append(problem)
                if outcome.mendable:
                    mend = _mend(mention, outcome, self._numbers, self._findings)
                    self._findings.mends[problem] = mend
        if any(
            mention.passage.headers and outcome.unpinned for mention, outcome in outcomes.items()
        ):
            self._report_stray_rows(offers)

    def _problems(self, mention: Mention, outcome: Outcome, offer: Offer) -> Iterator[Problem]:
        if not (outcome.fault or outcome.unpinned or outcome.account in ("unsure", "unaccounted")):
            return
        say = Messages(self._document, self._facts, mention, self._numbers.tie_of(mention))
        match outcome.fault:
            case "drift":
                yield say.drift(outcome)
            case "gone":
                yield say.gone(outcome, self._numbers.look.choices(mention))
            case "false":
                yield say.false_bound(outcome)
            case "edited":
                yield say.sum_edited()
            case "mismatch" | "cut":
                problem = say.mismatch(outcome)
                if offer.account == "unaccounted":
                    yield replace(problem, warning=problem.warning and not self._confirmed)
            case _:
                if self._is_asked(mention, outcome, offer):
                    choices = self._numbers.look.choices(mention)
                    if offer.account == "unsure":
                        yield replace(say.unsure(outcome, choices), warning=not self._confirmed)
                    else:
                        stops = self._confirmed or self._mode == "strict"
                        yield replace(say.unaccounted(choices), warning=not stops)
                if self._needs_a_pin(mention, outcome, offer):
                    yield replace(say.unpinned(offer.source), warning=self._mode == "loose")

    def _is_asked(self, mention: Mention, outcome: Outcome, offer: Offer) -> bool:
        """A lint speaks only of what looks like a slip. Most of its numbers are no results."""
        if offer.account not in ("unsure", "unaccounted") or not self._facts.runs:
            return False
        if self._confirmed:
            return True
        if self._mode == "loose" and not self._pinned:
            of_files = offer.account == "unsure" and self._facts.runs.keys() != {OWN_CODE}
            return of_files or looks_like_a_slip(mention, self._numbers.look)
        if offer.account == "unsure":
            return outcome.unpinned
        return self._mode != "lenient" or mention.number.form == "comma"

    def _needs_a_pin(self, mention: Mention, outcome: Outcome, offer: Offer) -> bool:
        """A step from checked numbers, and a repeat of one, can wait for the next pin."""
        if not (self._pinned and outcome.unpinned and outcome.sources):
            return False
        if outcome.account == "unsure" and (self._mode == "loose" or self._confirmed):
            return False
        tie = self._numbers.tie_of(mention)
        if tie and tie.text != mention.key:
            return True
        places = (self._facts.place(source.fact) for source in outcome.sources)
        repeated = any((mention.key, place) in self._tied for place in places)
        return not (repeated or (outcome.is_sure and outcome.sources[0].operation))

    def _report_stray_rows(self, offers: Mapping[Mention, Offer]) -> None:
        source = self._document.source
        reported = {problem.where for problem in self._findings.problems}
        for row in self._numbers.look.tables.strays:
            unexplained = [m for m in row if offers[m].account in ("unaccounted", "unsure")]
            if unexplained and reported.isdisjoint(m.where(source) for m in row):
                self._findings.problems.append(messages.stray_row(unexplained[0].where(source)))
