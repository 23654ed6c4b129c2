"""Takes each number through the comparison, and acts on its outcome."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from pinpress.checks.comparing import wording
from pinpress.checks.comparing.changes import Change
from pinpress.checks.comparing.guards import leading, written
from pinpress.checks.comparing.outcomes import Outcome, compare
from pinpress.checks.comparing.pairing import Pair, pair_up
from pinpress.checks.comparing.ties import Now, Ties
from pinpress.checks.explaining import scoring
from pinpress.checks.explaining.candidates import Candidate
from pinpress.checks.explaining.explainer import Explainer, Judgement
from pinpress.checks.findings import Findings
from pinpress.checks.prose.mentions import Mention, Offer
from pinpress.checks.written import Written
from pinpress.model.accounts import Kind
from pinpress.model.snapshots import Tie, TieKind
from pinpress.numbers.prose import read_prose

_MOST = 200  # ties of one text that are looked through
_ACCOUNTS: dict[TieKind, Kind] = {
    "traced": "traced",
    "limit": "traced",
    "worked": "worked",
    "unsure": "unsure",
}
_ACCEPTED = Offer("given", "accepted as given")


class Standing(NamedTuple):
    """What has become of one number."""

    outcome: Outcome
    judgement: Judgement  # what explains it now, or what it fails to match
    offer: Offer | None = None
    tie: Tie | None = None  # the one that `pin` would write
    change: Change | None = None
    unpinned: bool = False


class Numbers:
    def __init__(
        self,
        explainer: Explainer,
        ties: Ties,
        findings: Findings,
        written: Written,
        *,
        pinning: bool,
    ) -> None:
        self._explainer, self._ties, self._findings = explainer, ties, findings
        self._in_sums, self._marked, self._listed = (
            written.sums.offers,
            written.marked,
            written.listed,
        )
        self._pinning = pinning
        self._before: Sequence[Tie] = ()
        self._pairs: Mapping[Mention, Pair] = {}

    def compare(
        self, mentions: Sequence[Mention], before: Sequence[Tie], retie: Sequence[Sequence[Mention]]
    ) -> dict[Mention, Standing]:
        """`retie` has the numbers of some lines, to be explained afresh. Where one of a line's
        ties has failed, those that hold are left alone."""
        pairs = pair_up(mentions, [(t.text, t.context) for t in before], lambda m: m.context)
        self._before, self._pairs = before, pairs
        afresh = {m for line in retie for m in (list(filter(self._has_failed, line)) or line)}
        void = {
            m for m, pair in pairs.items() if m in afresh or self._overrules(m, before[pair.tie])
        }
        dropped = {pairs[mention].tie for mention in void}
        self._before = [t._replace(text="") if n in dropped else t for n, t in enumerate(before)]
        self._pairs = {mention: pair for mention, pair in pairs.items() if mention not in void}
        return {
            mention: self._new(mention) if mention in afresh else self._standing(mention)
            for mention in mentions
        }

    def _has_failed(self, mention: Mention) -> bool:
        if (pair := self._pairs.get(mention)) is None:
            return self._explainer.judge(mention).kind != "none" and not mention.exempt
        return compare(self._compared(mention, pair)) not in (Outcome.HOLDS, Outcome.CORRECTED)

    def _overrules(self, mention: Mention, tie: Tie) -> bool:
        """The author has said since that it is no result."""
        if mention in self._marked:
            return tie.kind != "watched"
        if tie.kind == "watched":  # and by now a rule may no longer exempt it
            return not (mention.exempt or mention in self._listed)
        return mention in self._listed and tie.kind == "unsure"

    def _standing(self, mention: Mention) -> Standing:
        change = (
            self._change(mention, self._pairs[mention])
            if mention in self._pairs
            else self._as_a_copy(mention)
        )
        outcome = compare(change) if change else Outcome.NEW
        if change is None or outcome == Outcome.NEW:
            new = self._new(mention)
            return new._replace(change=change, unpinned=self._needs_a_pin(mention, new))
        if outcome in (Outcome.HOLDS, Outcome.CORRECTED):
            return self._holding(change)._replace(
                outcome=outcome, change=change, unpinned=change.edited
            )
        if outcome == Outcome.REREAD:
            renewed = self._holding(change) if change.tie.kind == "given" else self._new(mention)
            return renewed._replace(outcome=outcome, change=change)
        if outcome == Outcome.SUM_EDITED:
            return self._new(mention)._replace(outcome=outcome, change=change, unpinned=True)
        return self._failing(change, outcome)

    def _compared(self, mention: Mention, pair: Pair, tie: Tie | None = None) -> Change:
        tie = tie or self._before[pair.tie]
        meant, rivals = (tuple(map(self._ties.now, part)) for part in (tie.meant, tie.rivals))
        return Change(mention, tie, pair, meant, rivals, self._explainer.judge(mention))

    def _change(self, mention: Mention, pair: Pair, tie: Tie | None = None) -> Change:
        """With what the other ties say of it."""
        change = self._compared(mention, pair, tie)
        return replace(
            change,
            in_sum=mention in self._in_sums,
            swapped=pair.edited and mention.key in self._vacated,
            contested=pair.likeness < 1 and self._is_contested(change),
            repeated=self._quoted[_quotation(mention, change.tie)] > 1,
        )

    def _as_a_copy(self, mention: Mention) -> Change | None:
        """A copy of a stale number is stale."""
        explainer = self._explainer
        if (
            self._is_recalled
            or mention.key not in self._by_text
            or mention.exempt
            or explainer.is_reluctant(mention)
        ):
            return None
        if explainer.judge(mention).kind in ("sure", "holds"):
            return None
        for n in self._by_text[mention.key][:20]:
            tie = self._before[n]
            doubted = tie._replace(
                kind="unsure", meant=(), rivals=tie.meant or tie.rivals, named=()
            )
            if not (change := self._change(mention, Pair(n, likeness=0), doubted)).all_hold:
                return change
        return None

    def _new(self, mention: Mention) -> Standing:
        found = Judgement("none") if mention in self._marked else self._explainer.judge(mention)
        if found.kind in ("mismatch", "truncated"):
            return Standing(Outcome.NEW, found)
        if found.kind == "false":
            self._false(mention, found.meant[0])
        if found.kind != "none":
            return self._explained(mention, found)
        reluctant = self._pinning and self._explainer.is_reluctant(mention)
        watched = self._explainer.watched(mention) if reluctant else []
        tie = self._ties.record(mention, "watched", (), watched) if watched else None
        return Standing(Outcome.NEW, found, tie=tie)

    def _explained(self, mention: Mention, found: Judgement) -> Standing:
        offer = wording.offer(mention, found, self._explainer.facts)
        kind: TieKind = "limit" if found.kind in ("holds", "false") else "unsure"
        if found.kind == "sure":
            kind = "worked" if offer.account == "worked" else "traced"
        return Standing(
            Outcome.NEW, found, offer, self._ties.record(mention, kind, found.meant, found.rivals)
        )

    def _needs_a_pin(self, mention: Mention, new: Standing) -> bool:
        """A step from checked numbers, and a repeat of one, can wait for the next pin."""
        if new.tie is None or new.tie.kind == "watched":
            return False
        if mention in self._pairs and self._pairs[mention].edited:
            return True
        known = (self._before[n] for n in self._by_text.get(mention.key, ())[:20])
        places = {o.place for e in new.tie.explanations for o in e.operands}
        repeated = any(o.place in places for t in known for e in t.explanations for o in e.operands)
        return not (repeated or (new.tie.kind == "worked" and new.tie.meant[0].operation))

    def _holding(self, change: Change) -> Standing:
        """It keeps what it was clearly meant for, and takes on today's rivals."""
        mention, tie, afresh = change.mention, change.tie, change.afresh
        if tie.kind == "given":
            watched = self._explainer.watched(mention) if self._pinning else ()
            return Standing(
                Outcome.HOLDS,
                Judgement("none"),
                _ACCEPTED,
                self._ties.record(mention, "given", (), watched),
            )
        if tie.kind == "watched" or (change.bound and change.pair.likeness < 1):
            return self._new(mention)
        weighed = {candidate.identity: candidate for candidate in afresh.candidates}
        kept = [
            weighed.get(c.identity) or self._weighed(mention, c)
            for c in change.candidates
            if change.holds(c)
        ]
        meant = tuple(kept[: len(change.meant_candidates)])
        if tie.kind == "limit":
            return self._explained(mention, Judgement("holds", meant))
        agreed = afresh.kind == "sure" and any(c in kept for c in afresh.meant)
        if not kept or (agreed and (change.is_unsure or change.reworded)):
            return self._new(mention)
        if change.is_unsure and meant and meant[0] in afresh.meant:
            return self._new(mention)
        return self._explained(mention, self._with_rivals(change, meant, kept, agreed))

    def _with_rivals(
        self, change: Change, meant: tuple[Candidate, ...], kept: list[Candidate], agreed: bool
    ) -> Judgement:
        fresh = [c for c in change.afresh.candidates if change.holds(c)]
        if change.is_unsure or change.reworded:
            rivals = (*kept, *(c for c in fresh if c not in kept))
            return Judgement("unsure", (), rivals[: 2 * scoring.MOST_RIVALS])
        roles = self._explainer.quotes.roles(change.mention, meant[0])
        if not (agreed or change.tie.rivals):  # a tie that the author chose has none, and gets none
            return Judgement("sure", meant, tuple(roles))
        close = (c for c in fresh if c.score > meant[0].score - scoring.RIVAL)
        others = change.afresh.rivals if agreed else close
        return Judgement("sure", meant, tuple(c for c in (*others, *roles) if c not in meant))

    def _weighed(self, mention: Mention, candidate: Candidate) -> Candidate:
        subject = (
            None
            if candidate.operation
            else self._explainer.subjects.as_subject(mention, candidate.fact)
        )
        return (
            candidate._replace(signals=subject.signals, score=subject.score)
            if subject
            else candidate
        )

    def _failing(self, change: Change, outcome: Outcome) -> Standing:
        mention, findings = change.mention, self._findings
        where, meant = mention.where(findings.source), tuple(change.meant_candidates)
        if outcome == Outcome.MISTYPED:
            return Standing(outcome, Judgement("mismatch", meant[:1]), None, change.tie, change)
        found = Judgement(
            "unsure", (), tuple(self._rescaled(mention, c) for c in change.candidates)
        )
        if outcome == Outcome.FALSE_BOUND:
            self._false(mention, meant[0])
        elif outcome == Outcome.MISPLACED:
            named = change.afresh.meant[0]
            found = found._replace(rivals=(named, *found.rivals))
            reason = "the sentence is about another value now"
            findings.drift(
                mention,
                written(change, named),
                named.value,
                named.fact.quote,
                reason,
                wording.way_out(change, where),
            )
        elif outcome == Outcome.MEND:
            lead = leading(change)
            findings.drift(
                mention,
                written(change, lead),
                lead.value,
                wording.source(lead),
                "",
                wording.way_out(change, where),
            )
        else:
            findings.problems.append(wording.drift(change, found.rivals, where))
        if change.recalled:
            findings.annotate(wording.recalled(change))
        source = wording.source(change.candidates[0]) if change.candidates else ""
        return Standing(
            outcome, found, Offer(_ACCOUNTS[change.tie.kind], source), change.tie, change
        )

    def _rescaled(self, mention: Mention, candidate: Candidate) -> Candidate:
        """A share that is now printed as 93.7 is offered as 93.7%, and not as 9370%."""
        if candidate.operation or candidate.reading.complement or not mention.number.percent:
            return candidate
        return self._explainer.subjects.as_subject(mention, candidate.fact) or candidate

    def _false(self, mention: Mention, subject: Candidate) -> None:
        where = mention.where(self._findings.source)
        self._findings.problems.append(wording.false_bound(mention, subject, where))

    def _is_contested(self, change: Change) -> bool:
        """Its words have changed, and they name another fact, or it has another's new value."""
        mention, tied = change.mention, {c.fact for c in change.candidates}
        named = self._explainer.subjects.named(mention)[:5]
        if any(c.signals.labels > change.fit and c.fact not in tied for c in named):
            return True
        others = (now.candidate for n, now in self._drifted[:_MOST] if n != change.pair.tie)
        return any(candidate and candidate.gives(mention.number) for candidate in others)

    @cached_property
    def _is_recalled(self) -> bool:
        return any(tie.note for tie in self._before)

    @cached_property
    def _by_text(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for n, tie in enumerate(self._before):
            if tie.kind in ("traced", "worked", "unsure"):
                found[tie.text].append(n)
        return dict(found)

    @cached_property
    def _quoted(self) -> Counter[object]:
        return Counter(_quotation(m, self._before[pair.tie]) for m, pair in self._pairs.items())

    @cached_property
    def _vacated(self) -> set[str]:
        return {self._before[pair.tie].text for pair in self._pairs.values() if pair.edited}

    @cached_property
    def _drifted(self) -> list[tuple[int, Now]]:
        leads = (
            (n, self._ties.now(self._before[n].explanations[0]))
            for ns in self._by_text.values()
            for n in ns
        )
        return [
            (n, now)
            for n, now in leads
            if now.candidate
            and not any(map(now.candidate.gives, read_prose(self._before[n].text)[:1]))
        ]


def _quotation(mention: Mention, tie: Tie) -> object:
    """The same for two numbers of a sentence that give one value in one form."""
    sentence = mention.passage.offsets[mention.number.start - len(mention.sentence.before)]
    meant = [(e.operation, e.reading.scale, *(o.place for o in e.operands)) for e in tie.meant]
    return (sentence, mention.number.percent, meant[0]) if meant else mention
