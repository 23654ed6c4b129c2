"""Records the results that a reader can see, and the others that numbers in the prose rest on."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from decimal import Decimal
from functools import cached_property

from pinpress.english.dates import moments_in
from pinpress.facts.index import Facts
from pinpress.facts.noise import steady_line
from pinpress.facts.outputs import shown_lines
from pinpress.facts.series import TOTALS, Series
from pinpress.facts.wordings import Shown, Wordings, shown_in, without_numbers
from pinpress.files import digest
from pinpress.model.facts import Fact, Place
from pinpress.model.runs import Figure
from pinpress.model.snapshots import MEAN, Column, Plot, Results, Row, Wording
from pinpress.numbers.agreement import kept_digits

_MOST_ROWS, _MOST_LINES, _LONGEST_LINE = 24, 40, 160


class Recording:
    """`quoted` are the results that the prose quotes. `own` has, by name, the values that only
    the prose shows: its steps, its expressions, and the settings that it quotes."""

    def __init__(
        self,
        facts: Facts,
        wordings: Wordings,
        quoted: Collection[Fact] = (),
        own: Mapping[str, Decimal] | None = None,
    ) -> None:
        self._facts, self._wordings = facts, wordings
        self._quoted, self.own = quoted, own or {}

    def is_seen(self, series: Series) -> bool:
        """Standard error varies too much to count."""
        fact = series.facts[0]
        return self._facts.is_seen(fact) and not fact.aside

    @cached_property
    def series(self) -> list[Series]:
        wanted = set(map(self._facts.series_of.get, self._quoted))
        return [series for series in self._facts.series if series in wanted or self.is_seen(series)]

    @cached_property
    def series_in(self) -> dict[Shown, list[Series]]:
        found = defaultdict(list)
        for series in filter(self.is_seen, self.series):
            found[shown_in(series.facts[0].origin)].append(series)
        return found

    def column(self, series: Series) -> Column:
        """Of a long one: the rows that are quoted, its extremes and its ends, and its mean."""
        long = len(series.rows) > _MOST_ROWS
        ends = series.ends.values() if long else ()
        rows = [
            Row(name, kept_digits(fact.value), fact.unit)
            for name, fact in series.rows.items()
            if not long or fact in self._quoted or fact in ends
        ]
        rows += [Row(MEAN, mean_of(series), series.facts[0].unit)] if long else []
        return Column(self._facts.columns.place(series), tuple(rows), len(series.rows))

    @cached_property
    def wordings(self) -> dict[Shown, Wording]:
        return {
            shown: Wording(shown[0], kept_lines(lines))
            for shown, lines in self._wordings.lines.items()
        }

    @cached_property
    def figures(self) -> list[tuple[str, Figure]]:
        """Each with its script."""
        runs = self._facts.runs.values()
        return [(run.script.label, f) for run in runs for f in run.result.drawn if f.plotted]

    @cached_property
    def moments(self) -> set[str]:
        """The dates and times in all outputs."""
        cells = (cell for run in self._facts.runs.values() for cell in run.result.cells)
        lines = (line for outputs in cells for line in shown_lines(outputs))
        kept = (line for line in lines if steady_line(line, self._facts.volatile) is not None)
        return moments_in("\n".join(kept))

    def results(self, prose: str) -> Results:
        own = (
            Column(Place("", name), (Row("", kept_digits(x)),), 1) for name, x in self.own.items()
        )
        said = moments_in(prose)
        return Results(
            (*map(self.column, self.series), *own),
            tuple(self.wordings.values()),
            tuple(Plot(script, figure.plotted) for script, figure in self.figures),
            tuple(sorted(said & self.moments)) if said else (),
        )


def mean_of(series: Series) -> Decimal:
    return kept_digits(TOTALS["mean"](series.values))


def kept_lines(lines: Collection[str]) -> tuple[str, ...]:
    """Each different line once. A digest stands for what is too long to keep."""
    worded = [line for line in dict.fromkeys(map(without_numbers, lines)) if line]
    short = [_cut(line, line[:_LONGEST_LINE]) for line in worded[:_MOST_LINES]]
    return (*short, _cut("\n".join(worded), "")) if worded[_MOST_LINES:] else tuple(short)


def _cut(whole: str, start: str) -> str:
    return whole if whole == start else f"{start} … {digest(whole)[:8]}".strip()
