"""Traces a document's numbers, and says what is left open as its mode and snapshot require."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from pinpress.checks.comparing.pairing import pair_up
from pinpress.checks.findings import Findings
from pinpress.checks.judging import Judgement
from pinpress.checks.old_ties import OldTies
from pinpress.checks.prose.mentions import Mention, Offer
from pinpress.checks.sums.accounts import SumAccounts
from pinpress.checks.tracing import Traced, Tracer
from pinpress.facts.index import Facts
from pinpress.model.accounts import Question, Snapshot, Tie
from pinpress.model.documents import Document
from pinpress.model.problems import COMMAND, WarningCode
from pinpress.numbers.agreement import brief, rewrite


class Tracing:
    def __init__(
        self,
        document: Document,
        facts: Facts,
        snapshot: Snapshot | None,
        findings: Findings,
        sums: SumAccounts,
        listed: Collection[Mention],
        mentions: Sequence[Mention],
        retie: Collection[str],
        pinning: bool,
    ) -> None:
        self._document, self._facts, self._snapshot = document, facts, snapshot
        self._findings, self._sums, self._pinning = findings, sums, pinning
        self._tracer = Tracer(document, facts, findings, sums.offers, listed)
        self._allowed: Collection[Mention] | None = None
        ties: Sequence[Tie] = snapshot.ties if snapshot else ()
        if snapshot and snapshot.old_ties is not None:
            old = OldTies(snapshot, facts, self._tracer)
            ties, pairs = old.migrated(mentions)
            self._allowed = None if pinning else old.had_ties
        else:
            pairs = pair_up(mentions, [tie[1:3] for tie in ties], lambda mention: mention.context)
        afresh = {m for m in mentions if retie and m.where(document.source).row in retie}
        dropped = {pair.tie for mention, pair in pairs.items() if mention in afresh}
        ties = [tie._replace(text="") if n in dropped else tie for n, tie in enumerate(ties)]
        kept = {mention: pair for mention, pair in pairs.items() if mention not in afresh}
        self._before = {mention: ties[pair.tie] for mention, pair in kept.items()}
        self.found = self._tracer.trace(mentions, ties, kept, afresh)
        self.ties = {mention: traced.tie for mention, traced in self.found.items() if traced.tie}

    def report(self, offers: Mapping[Mention, Offer]) -> None:
        """Once every number has its account."""
        for mention, traced in self.found.items():
            offer = offers[mention]
            if traced.unpinned and self._snapshot:
                self._unpinned(mention, traced)
            if offer.account == "unaccounted" and self._facts.runs:
                self._unaccounted(mention, traced.doubt)
            elif self._pinning and offer.account == "unsure" and offer.reasons:  # for `review`
                where = mention.where(self._document.source)
                doubt = where.problem(
                    "unaccounted", f"{mention.number.text} may match its source only by chance", ""
                )
                self._tracer.ask(mention, doubt, self._tracer.afresh(mention).matches)

    def _is_new_since_format_1(self, mention: Mention) -> bool:
        """What the release that wrote the snapshot passed, and can't be held against it now."""
        if self._allowed is None:
            return False
        in_math = mention.number.whole and mention.passage.in_math(mention.number.start)
        after_code = (
            "<code" in self._document.source.text[mention.passage.offsets[0] - 6 : mention.start]
        )
        return bool(mention in self._allowed or mention.number.form or in_math or after_code)

    def _unpinned(self, mention: Mention, traced: Traced) -> None:
        where, text, pin = (
            mention.where(self._document.source),
            mention.number.text,
            f"run `{COMMAND} pin`",
        )
        if traced.offer is None:
            if self._sums.all_hold:
                was = self._before[mention]
                self._findings.problems.append(
                    where.problem(
                        "unpinned",
                        f"{text} stands where {was.text} was tied, and no script gives it",
                        f"restore it; or, if the sum no longer quotes a result, {pin}",
                    )
                )
            return
        problem = where.problem(
            "unpinned",
            f"{text} is not tied to its source yet",
            f"if that is where it comes from, {pin}",
            label=traced.offer.source,
        )
        if self._allowed is not None and mention not in self._before:
            seen = any(
                f.shown and f.kind != "literal"
                for _, f in self._facts.values.matching(mention.number)
            )
            had_account = (
                mention.exempt or self._document.rules.given or mention in self._sums.offers
            )
            lenient = self._is_new_since_format_1(mention) or had_account or not seen
        else:
            lenient = self._document.rules.mode == "loose"
        if not (lenient and traced.offer.account == "unsure"):
            self._findings.problems.append(replace(problem, warning=bool(lenient)))

    def _unaccounted(self, mention: Mention, doubt: Judgement | None) -> None:
        mode, number = self._document.rules.mode, mention.number
        where = mention.where(self._document.source)
        if mode != "strict" and not doubt:
            given = Tie("given", mention.key, mention.context)
            self._findings.questions.append(Question(where, "", "", (), given, acceptable=True))
            return
        help = self._help(mention, doubt)
        if doubt:
            best = doubt.matches[0]
            message = (
                f"the prose says {number.text},"
                f" the code gives {rewrite(number, mention.passage.text, best.value).text}"
            )
            if doubt.kind == "truncated":
                message += (
                    f": {brief(best.value.scaleb(2 * number.percent), number)} was cut,"
                    " and not rounded"
                )
            problem = where.problem("unaccounted", message, help, label=best.fact.quote)
            if mode != "strict":
                code: WarningCode = "truncated" if doubt.kind == "truncated" else "mismatch"
                problem = replace(problem, code=code, warning=(mode, code) != ("loose", "mismatch"))
            choices = list(doubt.matches)
        elif number.form == "comma":
            fixed = number.text.replace(",", ".")
            message = f"{number.text} has a decimal comma, or is two numbers"
            problem = where.problem(
                "unaccounted", message, f"write {fixed}, or put a space after the comma"
            )
            choices = []
        else:
            nearest = self._facts.visible.nearest(number, 3)
            lines = [f"  {brief(value, number)}  {fact.quote}" for value, fact in nearest]
            problem = where.problem(
                "unaccounted",
                f"{number.text} is not a number that the post's scripts give",
                help,
                detail="\n".join(["the nearest values are", *lines]) if lines else "",
            )
            choices = [
                m for m in self._tracer.judge.subjects(mention)[:3] if m.signals["gap"] < 0.4
            ]
        if self._is_new_since_format_1(mention):
            problem = replace(problem, warning=True)
        self._findings.problems.append(problem)
        self._tracer.ask(mention, problem, choices, acceptable=not doubt and number.form != "comma")

    def _help(self, mention: Mention, doubt: Judgement | None) -> str:
        text, size = mention.number.text, abs(mention.number.value)
        if self._document.rules.mode != "strict":
            return (
                f"correct it; if it means something else, write [{text}](=given),"
                f" or say so in `{COMMAND} review`"
            )
        near = [
            fact
            for value, fact in self._facts.visible.nearest(mention.number, 3)
            if abs(abs(value) - size) <= size / 20
        ]
        facts = [*(match.fact for match in doubt.matches[:1]), *near] if doubt else near
        expression = next(
            (f.quote for f in facts if f.kind == "variable"),
            f"{next(iter(self._facts.runs))}.variable",
        )
        return (
            f"correct it; or bind it, like [{text}](={expression}); or, if it is no result,"
            f" write [{text}](=given)"
        )
