"""Makes a snapshot of an earlier version that nobody pinned: from history, or from saved outputs.

Its ties are put in terms of today's facts, and then go through the same comparison as any others.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from functools import cache

from pinpress.checks.comparing.numbers import Numbers
from pinpress.checks.comparing.pairing import pair_up
from pinpress.checks.explaining.candidates import Candidate
from pinpress.checks.findings import Findings
from pinpress.checks.found.doubts import Doubts
from pinpress.checks.found.holders import Holders, sources_in_files
from pinpress.checks.prose.mentions import Mention
from pinpress.checks.verdicts import Check
from pinpress.checks.written import read_written
from pinpress.facts.index import Facts
from pinpress.garbage import remembered
from pinpress.model.documents import Document
from pinpress.model.facts import Fact, Place
from pinpress.model.runs import OWN_CODE, Run
from pinpress.model.snapshots import Explanation, Snapshot, Tie
from pinpress.numbers.agreement import quietly
from pinpress.store import Memo

NEAR = range(-2, 3)  # cells, from the one above a passage
_SAME_CODE = 0.6  # how alike a cell's code has to be, to be the same cell


class Moment:
    """A version of a document, with its results."""

    def __init__(
        self, document: Document, facts: Facts, runs: Mapping[str, Run] | None = None
    ) -> None:
        """`runs` are the whole ones, where the facts are only of a part."""
        self.document, self.facts, self.runs = document, facts, runs or facts.runs
        self.written = read_written(document, facts, Memo(), Findings(document.source))
        self.numbers = Numbers(document, facts, self.written)


class Recall:
    """`before` gathers what earlier versions say of today's numbers, the latest first."""

    def __init__(self, document: Document, facts: Facts) -> None:
        with quietly():
            self._now = Moment(document, facts)
        marked, least = self._now.written.marked_given, 1 if facts.files else 2
        # Those with digits enough to be found again, of which no version has spoken yet.
        self.open = [
            m
            for m in self._now.written.unclaimed
            if m.digits >= least and not (m.exempt or m in marked)
        ]
        self._doubts = Doubts(document, facts, self._now.numbers)
        self._movings: dict[Moment, _Moving] = {}
        self._ties: dict[Mention, Tie] = {}
        self._latest = Snapshot({})

    @quietly()
    def unexplained(self, mentions: Sequence[Mention]) -> list[Mention]:
        """Those by which nothing is clearly meant today. The others are no longer open."""
        look, doubts = self._now.numbers.look, self._doubts
        sure = {m for m in mentions if doubts.about(m, look.outcome(m)).is_sure}
        self.open = [mention for mention in self.open if mention not in sure]
        return [mention for mention in mentions if mention not in sure]

    @property
    def before(self) -> Snapshot:
        ordered = sorted(self._ties, key=lambda mention: mention.start)
        return replace(
            self._latest, ties=tuple(map(self._ties.__getitem__, ordered)), recalled=True
        )

    @quietly()
    def take_whole(self, document: Document, facts: Facts, note: str) -> None:
        """The version that passages are to be reread against."""
        if not facts.runs:
            return
        check = Check(document, facts, None, Memo())
        snapshot = check.snapshot({m: t for m, t in check.ties.items() if t.kind != "unsure"})
        self._latest, moving = (
            replace(snapshot, outputs={}),
            _Moving(facts, self._now.facts, facts.runs),
        )
        free, ties = self._now.written.unclaimed, snapshot.ties
        for mention, pair in pair_up(free, [(t.text, t.context) for t in ties], _context).items():
            if tie := moving.tie(ties[pair.tie], note):
                self._ties[mention] = tie
                if not pair.edited and mention in self.open:
                    self.open.remove(mention)

    @quietly()
    def take(
        self, mentions: Sequence[Mention], document: Document, runs: Mapping[str, Run], note: str
    ) -> None:
        """An older one, which counts only where a number clearly quoted a result beside it."""
        texts = {mention.number.text for mention in mentions}
        passages = tuple(p for p in document.passages if any(text in p.text for text in texts))
        if not passages:
            return
        document = replace(document, passages=passages)
        then = Moment(document, Facts(document, _around(document, runs)), runs)
        for mention, old in _unchanged(mentions, then):
            found = then.numbers.look.outcome(old)
            if found.is_sure and _quoted_a_result(found.sources[0], then):
                self._tie(
                    mention, then.numbers.ties.record(old, "traced", found.sources), then, note
                )

    @quietly()
    def take_files(
        self,
        mentions: Sequence[Mention],
        document: Document,
        runs: Mapping[str, Run] | None,
        note: str,
        holders: Holders,
    ) -> None:
        """A version with files of results. With no `runs`, all was as it is today."""
        then = self._now if runs is None else Moment(document, Facts(document, runs))
        for mention, old in _unchanged(mentions, then):
            if sources := sources_in_files(old, then.numbers.look, holders(mention)):
                self._tie(mention, then.numbers.ties.record(old, "traced", sources), then, note)
        if then is not self._now and self._ties.keys() & mentions:
            self._take_corrections(then, note, {m.key for m in mentions if m in self._ties})

    def _take_corrections(self, then: Moment, note: str, stale: Collection[str]) -> None:
        """Where the document had a stale number once more, and now has its source's value."""
        earlier, now = then.written.unclaimed, self._now
        pairs = pair_up(now.written.unclaimed, [(m.key, m.context) for m in earlier], _context)
        sources = (
            source.now
            for mention, tie in self._ties.items()
            if mention.key in stale
            for source in filter(None, map(now.numbers.ties.follow, tie.sources[:1]))
        )
        moved = {source.fact for source in sources}
        for mention, pair in pairs.items():
            if pair.edited and mention not in self._ties:
                old = earlier[pair.tie]
                was, is_now = then.numbers.look.outcome(old), now.numbers.look.outcome(mention)
                if was.is_sure and is_now.is_sure and is_now.sources[0].fact in moved:
                    tie = then.numbers.ties.record(old, "traced", was.sources)
                    if today := self._as_of_today(tie, then, note):
                        self._ties[mention] = today

    def _as_of_today(self, old: Tie, then: Moment, note: str) -> Tie | None:
        if then not in self._movings:
            self._movings = {then: _Moving(then.facts, self._now.facts, then.runs)}
        return self._movings[then].tie(old, note)

    def _tie(self, mention: Mention, old: Tie, then: Moment, note: str) -> None:
        """Where some of its sources have moved and some have not, history decides nothing."""
        if tie := self._as_of_today(old, then, note):
            now = filter(None, map(self._now.numbers.ties.follow, tie.sources))
            if len({source.now.gives(mention) for source in now}) == 1:
                self._ties[mention] = tie
            self.open.remove(mention)


def _unchanged(mentions: Sequence[Mention], then: Moment) -> Iterator[tuple[Mention, Mention]]:
    """Each of today's numbers that stood there among much the same words, and itself as it was."""
    earlier = then.written.unclaimed
    for mention, pair in pair_up(mentions, [(m.key, m.context) for m in earlier], _context).items():
        if not pair.edited and pair.likeness >= 0.7:
            yield mention, earlier[pair.tie]


def _context(mention: Mention) -> str:
    return mention.context


def _around(document: Document, runs: Mapping[str, Run]) -> dict[str, Run]:
    """With only the cells near its passages, since reading all of each version would be slow."""
    if OWN_CODE not in runs:
        return dict(runs)
    (script, result), starts = runs[OWN_CODE], [cell.lines[0] for cell in document.cells]
    above = {bisect_right(starts, passage.offsets[0]) - 1 for passage in document.passages}
    near = {cell + step for cell in above for step in NEAR}
    lines = script.source.split("\n")
    for n, (first, code) in enumerate(script.cells):
        if n not in near:
            lines[first - 1 : first + code.count("\n")] = [""] * (code.count("\n") + 1)
    cells = tuple(outputs if n in near else () for n, outputs in enumerate(result.cells))
    return {
        **runs,
        OWN_CODE: Run(script._replace(source="\n".join(lines)), replace(result, cells=cells)),
    }


def _quoted_a_result(source: Candidate, then: Moment) -> bool:
    return then.facts.is_seen(source.fact) and not (source.is_derived or source.reading.limit)


class _Moving:
    """Finds an old fact among today's, though the code that shows it may have been edited."""

    def __init__(self, then: Facts, now: Facts, runs: Mapping[str, Run]) -> None:
        """`runs` are the old ones, with all their code."""
        self._then, self._now, self._runs = then, now, runs
        self._cell_now = remembered(self._matching_cell)
        self._shown = cache(_shown_by_cell)

    def tie(self, tie: Tie, note: str) -> Tie | None:
        """None if what it was tied to can't be found again, which says nothing of the number."""
        sources = tuple(self._explanations(tie.sources))
        return tie._replace(sources=sources, note=note) if sources else None

    def _explanations(self, found: Collection[Explanation]) -> Iterator[Explanation]:
        for explanation in found:
            places = [self._place(operand.place) for operand in explanation.operands]
            pairs = zip(explanation.operands, places, strict=True)
            operands = tuple(operand._replace(place=place) for operand, place in pairs if place)
            if len(operands) == len(places):
                yield explanation._replace(operands=operands)

    def _place(self, place: Place) -> Place | None:
        old = self._then.find(place) if place.script else None
        if old is None or old.item.origin.part != "output" or old.item.kind == "summary":
            now = self._now.find(place)
            return place if not place.script or (now and now.by_name) else None
        fact = old.item
        cell = self._cell_now(fact.origin.script, fact.origin.cell)
        before = self._shown(self._then)[fact.origin.script, fact.origin.cell]
        after = self._shown(self._now).get((fact.origin.script, cell), [])
        return self._now.place(found) if (found := _counterpart(fact, before, after)) else None

    def _matching_cell(self, label: str, cell: int) -> int:
        """The one with the same code, or the most alike, and of those the nearest in place."""
        then, now = (
            [
                code
                for run in runs.values()
                if run.script.label == label
                for _, code in run.script.cells
            ]
            for runs in (self._runs, self._now.runs)
        )

        def likeness(n: int) -> tuple[float, int, int]:
            same = (
                1
                if now[n] == then[cell]
                else SequenceMatcher(None, now[n].split(), then[cell].split()).ratio()
            )
            around = sum(
                now[n + d : n + d + 1] == then[cell + d : cell + d + 1] for d in (-2, -1, 1, 2)
            )
            return same, around, -abs(n - cell)

        equal = [n for n, code in enumerate(now) if code == then[cell]]
        old = set(then)
        changed = [n for n, code in enumerate(now) if code not in old]
        best = max(equal or changed, key=likeness, default=-1)
        return (
            best
            if best >= 0 and (likeness(best)[0] >= _SAME_CODE or likeness(best)[1] >= 3)
            else -1
        )


def _shown_by_cell(facts: Facts) -> dict[tuple[str, int], list[Fact]]:
    found = defaultdict(list)
    for fact in facts.all:
        if fact.origin.part == "output":
            found[fact.origin.script, fact.origin.cell].append(fact)
    return found


def _counterpart(fact: Fact, before: Sequence[Fact], after: Sequence[Fact]) -> Fact | None:
    """By its name and its row, or by its position where the output has kept its shape."""
    old, new = ([f for f in facts if f.key == fact.key] for facts in (before, after))
    in_row = [f for f in new if f.slot and fact.slot and f.slot.row and f.slot.row == fact.slot.row]
    if len(in_row) == 1:
        return in_row[0]
    if len(old) == len(new):
        return new[old.index(fact)]
    same_shape = [f.labels for f in before] == [f.labels for f in after]
    return after[before.index(fact)] if same_shape else None
