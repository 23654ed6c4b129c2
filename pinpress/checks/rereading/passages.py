"""Puts each passage in one of three groups when results change: not shown, shown by itself, or
shown with the rest."""

from collections.abc import Iterator, Mapping
from decimal import Decimal
from functools import cached_property

from pinpress.checks.outcomes import Outcome
from pinpress.checks.prose.blocks import Block, Blocks
from pinpress.checks.prose.mentions import Mention, Offer
from pinpress.checks.rereading.changes import Changes
from pinpress.checks.rereading.columns import Shift
from pinpress.checks.rereading.grounds import Ground, Grounds
from pinpress.checks.rereading.moves import Move, Reason, by_itself, changes_of_order, crossing
from pinpress.checks.rereading.pending import Pending
from pinpress.checks.rereading.quoting import Quoted, Quoting
from pinpress.checks.rereading.recording import Recording
from pinpress.english.dates import moments_in
from pinpress.facts.index import Facts
from pinpress.facts.series import Series
from pinpress.facts.wordings import Wordings, shown_in
from pinpress.model.documents import Document
from pinpress.model.facts import Fact
from pinpress.model.plots import same_data
from pinpress.model.snapshots import Change, Column, Reread, Results, Snapshot

MINOR = "results have changed, and this passage may be about them"
_MOST_CHANGES = 200


class Passages:
    def __init__(
        self,
        document: Document,
        facts: Facts,
        wordings: Wordings,
        before: Snapshot | None,
        outcomes: Mapping[Mention, Outcome],
        offers: Mapping[Mention, Offer],
        claimed: Mapping[Mention, Fact],
    ) -> None:
        self._document, self._facts, self._before = document, facts, before
        self._outcomes, self._offers, self.blocks = outcomes, offers, Blocks(document)
        self._quoting = Quoting(document, facts, self.blocks, outcomes, offers, claimed)
        quoted = [one for some in self._quoting.of.values() for one in some]
        own = {one.name: one.value for one in quoted if one.name}
        self._today = Recording(facts, wordings, {f for one in quoted for f in one.facts}, own)
        self._grounds = Grounds(document, facts, self._today, self.blocks.all)

    @cached_property
    def _changes(self) -> Changes:
        results = self._before.results if self._before else Results()
        return Changes(self._facts, self._today, results, self._document.rules.tolerance)

    @cached_property
    def _pending(self) -> Pending:
        return Pending(self.blocks.all)

    @cached_property
    def _new_changes(self) -> list[Change]:
        """Those in the outputs, and in other values as far as the prose would show them."""
        if self._before is None:
            return []
        seen, hidden = self._changes.seen, []
        for quoted in (one for some in self._quoting.of.values() for one in some):
            if quoted.mention and (move := self._move_of(quoted)) and move.has_moved:
                fact = quoted.facts[0]
                unseen = not self._is_shown(fact) or fact.kind == "claim"
                noticed = by_itself(move) or self._shows(quoted.mention, move)
                hidden += [move.change] if unseen and noticed else []
        return list(dict.fromkeys([*seen, *hidden]))

    def _is_shown(self, fact: Fact) -> bool:
        return self._facts.is_seen(fact) or fact in self._printed_variables

    @cached_property
    def _printed_variables(self) -> set[Fact]:
        shown = (series for series in self._today.series if self._today.is_seen(series))
        return {self._facts.held(fact) for series in shown for fact in series.facts[:50]}

    def _shows(self, mention: Mention, move: Move) -> bool:
        """Whether the move reaches the digits that the number has."""
        outcome = self._outcomes.get(mention)
        if outcome is None:
            return len({round(x / mention.number.quantum) for x in (move.old, move.new)}) > 1
        return bool(outcome.fault or outcome.unpinned)

    @property
    def changes(self) -> tuple[Change, ...]:
        """Since the author last had nothing to reread."""
        earlier = {c.name: c for c in self._before.changes} if self._before else {}
        since = [
            c._replace(old=first.old)
            if (first := earlier.get(c.name)) and first.new == c.old
            else c
            for c in self._new_changes
        ]
        again = {change.name for change in since}
        kept = [c for c in (self._before.changes if self._before else ()) if c.name not in again]
        return tuple([*kept, *since][:_MOST_CHANGES])

    @cached_property
    def independent(self) -> list[Block]:
        marked = set(self._before.independent) if self._before else set()
        return [block for block in self.blocks.all if marked and block.mark in marked]

    @cached_property
    def to_reread(self) -> dict[Block, Reread]:
        """Those that the snapshot has as unconfirmed, and those that changes since bear on."""
        if not (self._before and (self._before.rereads or self._new_changes)):
            return {}
        found, entries = self._pending.find(self._before.rereads), {}
        spared = set(self.independent)
        for block in self.blocks.all:
            pending = found.get(block)
            reason, changes, minor = (
                (pending.reason, pending.changes, pending.minor) if pending else (MINOR, "", True)
            )
            watched = self._new_changes and not (
                block in spared or self._quoting.is_all_checked(block)
            )
            if watched and (new := next(self._reasons(block), None)):
                reason, changes, minor = new.words, "; ".join(map(str, new.changes)), False
            if (watched or pending) and block not in spared:
                entries[block] = self._pending.entry(block, reason, changes, minor=minor)
        return entries

    def _reasons(self, block: Block) -> Iterator[Reason]:
        """Those about its own numbers come first."""
        changes, quoted = self._changes, self._quoting.of.get(block, [])
        moves = [move for one in quoted if (move := self._move_of(one))]
        yield from (reason for *_, reason in changes_of_order(moves, of_a_kind=False))
        own = [fact for one in quoted for fact in one.facts]
        yield from filter(None, (shift.whole for shift in map(self._shift_of, own)))
        yield from filter(None, map(self._of_row, own))
        yield from filter(None, map(by_itself, moves))
        ground = self._grounds.of(block)
        named = [move for fact in ground.rows if (move := self._move_of_fact(fact))]
        yield from filter(None, (crossing(move, self._limits(block)) for move in (*moves, *named)))
        yield from filter(
            None, (changes.of_words.get(shown_in(f.origin)) for f in own if self._facts.is_seen(f))
        )
        columns = (self._facts.series_of.get(fact) for fact in own)
        yield from self._of_columns([s for s in columns if s and s.is_a_column])
        yield from self._of_ground(ground)
        for moment in sorted(changes.moments & moments_in(block.text)) if changes.moments else ():
            yield Reason(f"no output has {moment} any more")

    def _of_ground(self, ground: Ground) -> Iterator[Reason]:
        changes = self._changes
        yield from filter(None, map(self._of_row, ground.rows))
        yield from filter(None, (self._shift_of(fact).whole for fact in ground.rows))
        yield from self._of_columns(list(ground.columns))
        yield from (reason for words, reason in changes.words if not words.isdisjoint(ground.words))
        for shown in ground.next_to:
            yield from filter(None, map(changes.of_figures.get, shown.figures))
            found = (
                of.get(shown.output) for of in (changes.of_values, changes.of_words) if shown.output
            )
            yield from filter(None, found)

    def _limits(self, block: Block) -> list[Decimal]:
        """Its numbers that are no results, and so may be thresholds."""
        mentions = self._quoting.mentions.get(block, ())
        stated = (m for m in mentions if m.bound or self._offers[m].account in ("exempt", "given"))
        return [mention.number.value for mention in stated if not mention.number.notation]

    def _shift_of(self, fact: Fact) -> Shift:
        """A hidden value that the snapshot lacks is no news. The prose has begun to quote it."""
        series = self._facts.series_of.get(fact)
        shift = self._changes.shifts.get(series) if series else None
        return shift if shift and (shift.moves or self._facts.is_seen(fact)) else Shift()

    def _of_columns(self, columns: list[Series]) -> Iterator[Reason]:
        return filter(None, (self._shift_of(series.facts[0]).reason for series in columns))

    def _of_row(self, fact: Fact) -> Reason | None:
        series = self._facts.series_of.get(fact)
        return self._shift_of(fact).reasons.get(series.names[fact]) if series else None

    def _move_of_fact(self, fact: Fact) -> Move | None:
        series = self._facts.series_of.get(fact)
        return self._shift_of(fact).moves.get(series.names[fact]) if series else None

    def _move_of(self, quoted: Quoted) -> Move | None:
        if quoted.name:
            return self._changes.own.get(quoted.name)
        return self._move_of_fact(quoted.facts[0]) if quoted.facts else None

    def results(self) -> Results:
        """For the next snapshot. A small move is remembered, unless all who rest on it saw it."""
        results = self._today.results(" ".join(block.text for block in self.blocks.all))
        if self._before is None:
            return results
        shifts = [self._changes.shifts.get(series, Shift()).moves for series in self._today.series]
        own = [
            {"": move} if (move := self._changes.own.get(name)) else {} for name in self._today.own
        ]
        keys: list[Series | str] = [*self._today.series, *self._today.own]
        moves = zip(results.columns, [*shifts, *own], keys, strict=True)
        # A figure keeps its old record while it plots the same, so that noise changes no file.
        plots = (
            next(
                (old for old in self._before.results.plots if same_data(old.plotted, new.plotted)),
                new,
            )._replace(script=new.script)
            for new in results.plots
        )
        columns = (self._remembering(*each) for each in moves)
        return results._replace(columns=tuple(columns), plots=tuple(plots))

    def _remembering(self, column: Column, moves: Mapping[str, Move], key: Series | str) -> Column:
        def earlier(move: Move | None) -> tuple[Decimal, ...]:
            if move is None or not (move.has_moved or move.earlier) or by_itself(move):
                return ()
            past = [move.old, *move.earlier]
            extremes = tuple(sorted({min(past), max(past)} - {move.new}))
            return () if key in self._shown_alone else extremes

        rows = (row._replace(earlier=earlier(moves.get(row.name))) for row in column.rows)
        return column._replace(rows=tuple(rows))

    @cached_property
    def _shown_alone(self) -> set[Series | str]:
        """The columns and values on which only passages rest that are shown by themselves."""
        if not self._new_changes:
            return set()
        alone, others = set[Series | str](), set[Series | str]()
        for block, reread in self.to_reread.items():
            quoted, ground = self._quoting.of.get(block, []), self._grounds.of(block)
            facts = (*(fact for one in quoted for fact in one.facts), *ground.rows)
            outputs = {shown.output for shown in ground.next_to}
            (others if reread.minor else alone).update(
                filter(None, map(self._facts.series_of.get, facts)),
                (one.name for one in quoted),
                ground.columns,
                (s for output in outputs if output for s in self._today.series_in.get(output, ())),
            )
        return alone - others
