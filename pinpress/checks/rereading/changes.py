"""Compares all of today's results with the snapshot's: values, words, figures and dates."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import zip_longest

from pinpress.checks.rereading.columns import shifts
from pinpress.checks.rereading.moves import Move, Reason, move
from pinpress.checks.rereading.recording import Recording
from pinpress.english.words import names
from pinpress.facts.index import Facts
from pinpress.facts.wordings import Shown, shown_in
from pinpress.model.facts import Words
from pinpress.model.plots import Plotted, same_data
from pinpress.model.snapshots import Change, Results, Wording
from pinpress.numbers.agreement import kept_digits


class Changes:
    def __init__(self, facts: Facts, today: Recording, before: Results, tolerance: float) -> None:
        self.shifts = shifts(facts, today.series, before.columns, tolerance)
        self.own: dict[str, Move] = {
            name: move(name, row.value, kept_digits(today.own[name]), row.earlier, tolerance)
            for place, rows, _ in before.columns
            for row in rows
            if not place.script and (name := place.key) in today.own
        }
        self.of_words: dict[Shown, Reason] = {}
        self.words: list[tuple[Words, Reason]] = []  # those that name each changed line
        self.of_figures: dict[int, Reason] = {}  # by the figure's place in `today.figures`
        self.moments = set(before.moments) - today.moments if before.moments else set()
        seen = {series: shift for series, shift in self.shifts.items() if today.is_seen(series)}
        self.of_values: dict[Shown, Reason] = {}
        for series, shift in seen.items():
            if reason := shift.reason:
                self.of_values.setdefault(shown_in(series.facts[0].origin), reason)
        values = [change for shift in seen.values() for change in shift.changes]
        worded = list(self._compare_words(today, before.wordings))
        renames = [change for shift in seen.values() for change in shift.renames if worded]
        # A line that only has a new or renamed row or column says nothing more.
        rows = [*(c for c in values if not (c.old and c.new)), *renames]
        said = names(" ".join(f"{c.name} {c.old} {c.new}" for c in rows))
        # All that a reader could see.
        self.seen = [
            *renames,
            *values,
            *(c for c in worded if not _differing(c) or not _differing(c) <= said),
            *self._compare_figures(today, before),
            *(Change("a date or time", moment, "", "gone") for moment in sorted(self.moments)),
        ]

    def _compare_words(self, today: Recording, before: Sequence[Wording]) -> Iterator[Change]:
        now = list(today.wordings.items())
        for was, at in _differences(before, [wording for _, wording in now]):
            old, new = before[was].lines if was >= 0 else (), now[at][1].lines if at >= 0 else ()
            changes = [_of_a_line(old, new, a, b) for a, b in _differences(old, new)]
            reason = Reason("the words in the output have changed", tuple(changes[:2]))
            if at >= 0:
                self.of_words[now[at][0]] = reason
            if old:
                self.words += ((_differing(c), reason._replace(changes=(c,))) for c in changes)
            yield from changes

    def _compare_figures(self, today: Recording, before: Results) -> Iterator[Change]:
        left: dict[str, list[Sequence[Plotted]]] = defaultdict(list)
        for plot in before.plots:
            left[plot.script].append(plot.plotted)
        changed = []
        for n, (script, figure) in enumerate(today.figures):
            if same := next((old for old in left[script] if same_data(old, figure.plotted)), None):
                left[script].remove(same)
            else:
                changed.append(n)
        for n in changed:
            script, figure = today.figures[n]
            old = left[script].pop(0) if left[script] else ()
            pairs = zip_longest(old, figure.plotted)
            a, b = next(((a, b) for a, b in pairs if not (a and b and a.is_like(b))), (None, None))
            change = Change(
                f"figure {n + 1}", summary_of(a), summary_of(b), "other data" if old else "new"
            )
            what = "plots other data" if old else "is new"
            self.of_figures[n] = Reason(f"the figure next to it {what}", (change,))
            yield change


def _differences(old: Sequence[Hashable], new: Sequence[Hashable]) -> Iterator[tuple[int, int]]:
    """The positions of what has taken another's place, with -1 for what is new or gone."""
    if list(old) == list(new):
        return
    from difflib import SequenceMatcher

    for tag, first, last, start, end in SequenceMatcher(None, old, new).get_opcodes():
        if tag != "equal":
            yield from zip_longest(range(first, last), range(start, end), fillvalue=-1)


def _of_a_line(old: Sequence[str], new: Sequence[str], was: int, at: int) -> Change:
    before, after = old[was] if was >= 0 else "", new[at] if at >= 0 else ""
    if was >= 0 and at >= 0:
        return Change("a line", before, after)
    has_moved = (before or after) in old and (before or after) in new
    return Change("a line", before, after, "moved" if has_moved else "new" if after else "gone")


def _differing(change: Change) -> Words:
    """The words that are new or gone. Where those are only filler, like True, all of the line's."""
    old, new = names(change.old), names(change.new)
    return old ^ new or old


def summary_of(plotted: Plotted | None) -> str:
    if plotted is None:
        return ""
    what = " ".join(filter(None, (plotted.kind, plotted.label)))
    return (
        f"{what}, {plotted.count:,} values from {plotted.low:.4g} to {plotted.high:.4g},"
        f" mean {plotted.mean:.4g}"
    )
