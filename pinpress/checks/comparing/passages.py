"""Takes each passage through the comparison, and keeps those that are still to be reread."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from decimal import Decimal
from functools import cache, cached_property
from typing import NamedTuple

from pinpress.checks.comparing import columns, wording
from pinpress.checks.comparing.changes import Change
from pinpress.checks.comparing.columns import Move, has_moved
from pinpress.checks.comparing.grounds import (
    Ground,
    Unchecked,
    bold_results,
    ground_of,
    other_words,
    words_like,
)
from pinpress.checks.comparing.numbers import Standing
from pinpress.checks.comparing.outcomes import Outcome
from pinpress.checks.comparing.pairing import likeness
from pinpress.checks.comparing.rereading import Event, Happenings, Own, Reason, reason_to_reread
from pinpress.checks.explaining.explainer import Explainer
from pinpress.checks.prose.blocks import Block, Blocks
from pinpress.checks.prose.mentions import Mention, Offer
from pinpress.english.cues import APPRAISING, COUNTED, RANKING, SIZING
from pinpress.english.exemptions import SMALL
from pinpress.facts.series import Series, in_unit
from pinpress.model.documents import Document
from pinpress.model.facts import Fact
from pinpress.model.snapshots import Column, Reread, Snapshot
from pinpress.numbers.agreement import kept_digits

_WORDS = 240  # characters that a snapshot knows a passage by


class Flagged(NamedTuple):
    reread: Reread
    unchecked: tuple[range, ...]


class Passages:
    def __init__(
        self,
        document: Document,
        explainer: Explainer,
        standings: Mapping[Mention, Standing],
        offers: Mapping[Mention, Offer],
        bound: Mapping[Mention, Fact],
    ) -> None:
        self._document, self._facts = document, explainer.facts
        self._standings, self._offers, self._bound = standings, offers, bound
        self._layout, self._read = explainer.layout, cache(self._unchecked_and_ground)

    @cached_property
    def blocks(self) -> Blocks:
        return Blocks(self._document)

    @cached_property
    def _mentions(self) -> dict[Block, list[Mention]]:
        found = defaultdict(list)
        for mention in self._offers:
            found[self.blocks.of(mention.passage)].append(mention)
        return found

    def _has_changed(
        self, shifts: Collection[columns.Shift], claims: Mapping[str, Decimal]
    ) -> bool:
        moves = [
            *(move for shift in shifts for move in (*shift.moves.values(), shift.mean) if move),
            *self._own(list(self._offers), claims).moves,
        ]
        return (
            any(has_moved(move, self._document.rules.tolerance) for move in moves)
            or any(shift.came or shift.went for shift in shifts)
            or any(standing.outcome == Outcome.REREAD for standing in self._standings.values())
        )

    def to_reread(self, before: Snapshot) -> dict[Block, Flagged]:
        """Those that the snapshot has as unconfirmed, and those that changes since bear on."""
        found = {}
        for pending in before.rereads:
            if block := self._block_of(pending):
                found[block] = pending._replace(words=block.text[:_WORDS])
        tolerance = self._document.rules.tolerance
        shifts = columns.shifts(self._facts, before.columns)
        claims = {
            c.place.key: c.rows[0].value for c in before.columns if not c.place.script and c.rows
        }
        changed = self._has_changed(shifts.values(), claims)
        if lost := sum(bool(c.place.script) for c in before.columns) > len(shifts):
            shifts |= self._replacements(shifts)
        happenings = Happenings(shifts, self._facts.series_of, tolerance)
        for block in self.blocks.all if changed or lost else ():
            own = self._own(self._mentions.get(block, ()), claims)
            unchecked, ground = self._read(block)
            if reason := reason_to_reread(unchecked, own, ground, happenings):
                found[block] = wording.reread(block.text[:_WORDS], reason)
        ordered = sorted(found, key=lambda block: block.span.start)
        return {block: Flagged(found[block], self.unchecked(block)) for block in ordered}

    def _replacements(self, known: Mapping[Series, columns.Shift]) -> dict[Series, columns.Shift]:
        """Where a column has gone, an output that has nothing of old may stand in its place."""
        familiar = {series.facts[0].origin[:3] for series in known}
        strange = (s for s in self._facts.series if s.facts[0].origin[:3] not in familiar)
        return {
            s: columns.Shift(replaced=True) for s in strange if s.facts[0].origin.part != "code"
        }

    def columns(self) -> tuple[Column, ...]:
        """What the next comparison will need."""
        wanted: dict[Series, set[Fact]] = defaultdict(set)
        for block in self.blocks.all:
            own = self._facts_of(self._mentions.get(block, ()))
            unchecked, ground = self._read(block)
            for fact in (*(own if any(unchecked) else ()), *ground.named):
                series = self._facts.series_of.get(fact)
                if series and (len(series.rows) > 1 or fact in ground.named):
                    wanted[series].add(fact)
            for series in (*ground.columns, *ground.beside):
                wanted[series] |= set()
        kept = (
            columns.record(self._facts, s, wanted[s]) for s in self._facts.series if s in wanted
        )
        return (
            *kept,
            *map(columns.record_claim, {f.key: f for f in self._bound.values()}.values()),
        )

    def unchecked(self, block: Block) -> tuple[range, ...]:
        return self._read(block)[0].spans

    def _block_of(self, pending: Reread) -> Block | None:
        """None if the passage was deleted, or written anew."""
        scored = (
            (
                likeness(pending.words, b.text[:_WORDS], both=True),
                b.text[:_WORDS] == pending.words,
                -n,
            )
            for n, b in enumerate(self.blocks.all)
        )
        best, _, n = max(scored, default=(0, False, 0))
        return self.blocks.all[-n] if best >= 0.5 else None

    def _unchecked_and_ground(self, block: Block) -> tuple[Unchecked, Ground]:
        mentions = self._mentions.get(block, ())
        own = [fact for fact in self._facts_of(mentions) if fact.kind != "literal"]
        unchecked = Unchecked(
            [*words_like(block, RANKING), *bold_results(block)],
            [*words_like(block, SIZING), *(words_like(block, APPRAISING) if own else ())],
            words_like(block, COUNTED),
            [range(m.start, m.end) for m in mentions if self._is_open(m)],
            [range(m.start, m.end) for m in mentions if self._offers[m].source == SMALL],
            bool(own and other_words(block, own)),
        )
        return unchecked, ground_of(block, unchecked, self._facts, self._layout, own)

    def _is_open(self, mention: Mention) -> bool:
        """Whether it may be a result that no tie would show to have gone stale."""
        offer, standing = self._offers[mention], self._standings.get(mention)
        if offer.account == "exempt":
            return False
        if standing is None or (offer.account == "given" and not standing.offer):
            return False
        if offer.account == "unsure":
            if (
                standing.judgement.candidates[:1]
                and standing.judgement.candidates[0].fact.kind == "literal"
            ):
                return False  # most likely a setting, which its tie watches
            return mention.digits < 3 or all(c.is_derived for c in standing.judgement.candidates)
        if offer.account in ("given", "unaccounted"):
            return True
        is_new = standing.outcome == Outcome.NEW and standing.offer is not None
        blurred = any(
            c.doubt and not c.is_clear(mention.number) for c in standing.judgement.meant[:1]
        )
        return blurred or (
            is_new
            and self._was_pinned
            and standing.judgement.meant[:1] != ()
            and bool(standing.judgement.meant[0].operation)
        )

    @cached_property
    def _was_pinned(self) -> bool:
        return any(standing.change for standing in self._standings.values())

    def _facts_of(self, mentions: Sequence[Mention]) -> list[Fact]:
        """Those that explain its numbers. A summary stands for all of its column."""
        found = [self._bound[mention] for mention in mentions if mention in self._bound]
        for standing in filter(None, map(self._standings.get, mentions)):
            best = standing.judgement.candidates[:1] if standing.offer else ()
            for fact in (fact for candidate in best for fact in candidate.facts):
                summarised = self._facts.summarised.get(fact)
                found += summarised[0].facts[:50] if summarised else [fact]
        return found

    def _own(self, mentions: Sequence[Mention], claims: Mapping[str, Decimal]) -> Own:
        moves, lapsed = [], []
        asked = any(
            self._standings[m].outcome == Outcome.ASK for m in mentions if m in self._standings
        )
        limits = [
            m.number.value for m in mentions if self._offers[m].account in ("exempt", "given")
        ]
        for mention in mentions:
            standing, claim = self._standings.get(mention), self._bound.get(mention)
            if standing and standing.change and not standing.change.tie.recent:
                continue
            if claim and claim.key in claims:
                moves.append(Move(claim.key, claims[claim.key], kept_digits(claim.value)))
            elif standing and standing.change and standing.outcome == Outcome.REREAD:
                moved = tuple(self._moves(standing.change, lapsed=True))[:2]
                lapsed.append(Reason(Event.UNEXPLAINED, moved, mention.number.text))
            elif (
                standing
                and standing.change
                and standing.change.tie.kind not in ("given", "watched")
            ):
                moves += self._moves(standing.change, lapsed=standing.outcome == Outcome.ASK)
        return Own(list(dict.fromkeys(moves)), self._facts_of(mentions), lapsed, limits, asked)

    def _moves(self, change: Change, *, lapsed: bool = False) -> Iterator[Move]:
        """Of the facts of its first explanation, or of the first that has stopped holding."""
        there = (n for n in (*change.meant, *change.rivals) if n.candidate)
        now = next(
            (n for n in there if not (lapsed and n.candidate and change.holds(n.candidate))), None
        )
        if now and now.candidate:
            for was, fact in zip(now.was.operands, now.candidate.facts, strict=True):
                new = in_unit(kept_digits(self._facts.precise(fact)[0]), fact.unit, was.unit)
                yield Move(wording.short_name(fact), was.value, new)
