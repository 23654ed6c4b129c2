"""Checks a document against its results and its snapshot, stage by stage."""

from collections.abc import Collection
from dataclasses import replace
from functools import cached_property

from pinpress.checks import messages
from pinpress.checks.comparing.numbers import Numbers
from pinpress.checks.findings import Findings
from pinpress.checks.offers import first_offer, verdict_of
from pinpress.checks.outcomes import Outcome
from pinpress.checks.outputs import outputs_to_pin
from pinpress.checks.prose.blocks import Block
from pinpress.checks.prose.mentions import Mention
from pinpress.checks.reporting import Reporter, without_partial_mends
from pinpress.checks.rereading.passages import Passages
from pinpress.checks.sums.totals import check_totals
from pinpress.checks.wording import offer
from pinpress.checks.written import read_written
from pinpress.facts.index import Facts
from pinpress.model.accounts import Verdict
from pinpress.model.documents import Document, Source
from pinpress.model.problems import Location
from pinpress.model.runs import OWN_CODE
from pinpress.model.snapshots import Snapshot, Tie
from pinpress.numbers.agreement import quietly
from pinpress.store import Memo


class Check:
    """One check of one document, with all that its stages found.

    With `pinning`, its verdict also has the next snapshot, and the questions for the author.
    """

    @quietly()
    def __init__(
        self,
        document: Document,
        facts: Facts,
        before: Snapshot | None,
        memo: Memo,
        *,
        pinning: bool = False,
        retie: Collection[Location] = (),
        looks: Memo | None = None,
    ) -> None:
        self.document, self.facts, self.before, self._pinning = document, facts, before, pinning
        self.findings = findings = Findings(document.source)
        self.written = written = read_written(document, facts, memo, findings)
        self.numbers = numbers = Numbers(
            document,
            facts,
            written,
            before.ties if before else (),
            retie=[
                [m for m in written.unclaimed if _is_at(m, at, document.source)] for at in retie
            ],
            looks_again=pinning or document.rules.numbers == "confirmed",
            looks=looks,
        )
        outcomes = {mention: self._outcome(mention) for mention in written.unclaimed}
        if facts.found:
            from pinpress.checks.found.doubts import Doubts

            outcomes = Doubts(document, facts, numbers).about_all(outcomes)
        self.outcomes = outcomes = without_partial_mends(outcomes, numbers, findings)
        offers = {m: offer(m, outcome, facts) for m, outcome in outcomes.items()}
        self.offers = {
            m: first_offer(m, written, offers.get(m), outcomes.get(m)) for m in written.mentions
        }
        self.offers |= check_totals(document, self.offers, findings)
        Reporter(document, facts, before, numbers, findings).report(
            outcomes, self.offers, written.sums.all_hold
        )
        # History may give a number's tie and no whole results, and then no result is new.
        self._results_before = (
            before if before and (any(before.results) or not before.recalled) else None
        )
        self._minor = self._report_passages() if self._results_before else 0
        self._outputs = outputs_to_pin(document, facts, before, findings)

    def _outcome(self, mention: Mention) -> Outcome:
        """What an older release passed as no result stays so until the next pin."""
        excused = self.before and mention.start in self.before.excused
        if excused and (mention.exempt or mention in self.written.listed_given):
            return Outcome("unaccounted")
        return self.numbers.outcome(mention)

    @cached_property
    def passages(self) -> Passages:
        return Passages(
            self.document,
            self.facts,
            self.numbers.ties.wordings,
            self._results_before,
            self.outcomes,
            self.offers,
            self.written.claims.facts,
        )

    def _report_passages(self) -> int:
        """Returns how many are left out, since only small changes bear on them."""
        setting, recalled = self.document.rules.reread, bool(self.before and self.before.recalled)
        pending = self.passages.to_reread
        shown = {
            b: r for b, r in pending.items() if not r.minor or (setting == "all" and not recalled)
        }
        for block, reread in shown.items():
            where = self.document.source.at(block.span.start)
            strict = setting in ("all", "strict")
            self.findings.problems.append(
                messages.reread(reread, where, strict=strict, recalled=recalled)
            )
        return 0 if recalled else len(pending) - len(shown)

    @cached_property
    def verdict(self) -> Verdict:
        with quietly():
            verdict = verdict_of(
                self.document, self.written, self.offers, self.findings, self.facts
            )
            if not self._pinning:
                return replace(verdict, minor=self._minor)
            from pinpress.checks.questions import doubts_of

            return replace(
                verdict,
                snapshot=self.snapshot(self.ties) if self.facts.runs else None,
                doubts=doubts_of(self),
                changes=self.passages.changes,
                minor=self._minor,
            )

    @cached_property
    def ties(self) -> dict[Mention, Tie]:
        """Those that `pin` would write. One that has failed stays as it was."""
        found: dict[Mention, Tie] = {}
        for mention, outcome in self.outcomes.items():
            old = self.numbers.tie_of(mention)
            if outcome.fault == "edited" or mention in self.written.marked_given:
                continue
            if outcome.fault:
                found |= {mention: old} if old and not outcome.doubted else {}
            elif outcome.account != "unaccounted":
                tie = self.numbers.ties.record(mention, outcome.account, outcome.sources)
                found[mention] = tie._replace(was=self.rewritten_from(mention))
        return found

    def rewritten_from(self, mention: Mention) -> str:
        """What the number was, if it has been mended since its passage was last confirmed."""
        tie, outcome = self.numbers.tie_of(mention), self.outcomes.get(mention)
        if tie is None or outcome is None or outcome.fault:
            return ""
        return old if (old := tie.was or tie.text) != mention.key else ""

    @property
    def _against(self) -> tuple[str, ...]:
        """A post names its scripts itself."""
        labels = (run.script.label for name, run in self.facts.runs.items() if name != OWN_CODE)
        return tuple(labels) if self.document.rules.mode == "loose" else ()

    def snapshot(self, ties: dict[Mention, Tie], confirmed: Collection[Block] = ()) -> Snapshot:
        passages = self.passages
        pending = {b: reread for b, reread in passages.to_reread.items() if b not in confirmed}
        ordered = sorted(ties, key=lambda mention: mention.start)
        return Snapshot(
            self._outputs,
            tuple(
                ties[m] if passages.blocks.at(m.start) in pending else ties[m]._replace(was="")
                for m in ordered
            ),
            passages.results(),
            tuple(pending.values()),
            self.document.path.rpartition("/")[2],
            passages.changes if pending else (),
            tuple(dict.fromkeys(block.mark for block in passages.independent)),
            self._against,
        )


def _is_at(mention: Mention, place: Location, source: Source) -> bool:
    """A place with no column is a whole line."""
    where = mention.where(source)
    columns = range(where.column, where.column + where.width)
    return where.row == place.row and (not place.column or place.column in columns)
