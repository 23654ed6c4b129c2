"""Says what the results were when an older snapshot was written.

It has only some of them. What it lacks is taken to have been as it is today.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from pinpress.checks.comparing.ties import Ties, earlier
from pinpress.checks.rereading.recording import Recording, kept_lines
from pinpress.checks.wording import name_of
from pinpress.facts.index import Facts
from pinpress.facts.noise import steady
from pinpress.facts.series import Series
from pinpress.facts.wordings import Shown, Wordings, digest_of, without_numbers
from pinpress.model.documents import Document
from pinpress.model.facts import Place
from pinpress.model.outputs import Output
from pinpress.model.runs import Run, RunResult, Script, Table
from pinpress.model.snapshots import Column, Explanation, Reading, Results, Row, Tie, Wording
from pinpress.snapshots.comparing import same_output


class OldResults:
    def __init__(
        self,
        outputs: Mapping[str, tuple[str, ...]],
        columns: Sequence[Column],
        document: Document,
        facts: Facts,
        ties: Ties,
    ) -> None:
        self._outputs, self._columns = outputs, columns
        self._document, self._facts, self._ties = document, facts, ties

    @cached_property
    def _changed(self) -> dict[str, tuple[str, ...]]:
        """The pinned text of each output that is another today."""
        old = {name: steady(lines, self._facts.volatile) for name, lines in self._outputs.items()}
        now, tolerance = self._facts.outputs, self._document.rules.tolerance
        return {
            n: lines
            for n, lines in old.items()
            if not same_output(lines, now.get(n, ()), tolerance)
        }

    @cached_property
    def _reworded(self) -> set[str]:
        now = self._facts.outputs
        return {
            n for n, lines in self._changed.items() if digest_of(lines) != digest_of(now.get(n, ()))
        }

    def is_unchanged(self, sources: Iterable[Explanation]) -> bool:
        """False where that is not known, as for a document of no site."""
        return bool(self._outputs) and not _of_these(self._changed, sources)

    def has_the_same_words(self, sources: Iterable[Explanation]) -> bool:
        return not _of_these(self._reworded, sources)

    def as_they_were(self, ties: Sequence[Tie]) -> Results:
        today = Recording(self._facts, self._ties.wordings)
        results = today.results("")
        columns: dict[Series | Place, Column] = dict(
            zip(today.series, results.columns, strict=True)
        )
        for column in (*self._from_text(), *self._columns):
            if not column.place.script:
                columns[column.place] = column
            elif found := self._facts.columns.find(column.place):
                columns[found.item] = column
        for source in (source for tie in ties for source in tie.sources[:1]):
            self._add(source, columns, today)
        wordings = (self._wording(shown, wording) for shown, wording in today.wordings.items())
        return results._replace(columns=tuple(columns.values()), wordings=tuple(wordings))

    def _add(
        self, source: Explanation, columns: dict[Series | Place, Column], today: Recording
    ) -> None:
        """A tie has the value of its source, which no column may have."""
        if (followed := self._ties.follow(source)) is None:
            return
        now, was = followed.now, source.operands[0]
        series = (
            None if now.operation or now.reading.complement else self._facts.series_of.get(now.fact)
        )
        if series is None:
            value = earlier(source._replace(reading=Reading(complement=now.reading.complement)))
            place = Place("", name_of(now))
            columns[place] = Column(place, (Row("", value),), 1)
        elif abs(was.value - self._facts.precise(now.fact)[0]) > abs(was.value) / 10**8:
            column, name = columns.get(series) or today.column(series), series.names[now.fact]
            rows = (
                Row(name, was.value, was.unit) if row.name == name else row for row in column.rows
            )
            columns[series] = column._replace(rows=tuple(rows))

    def _from_text(self) -> Iterator[Column]:
        runs = {}
        for name, lines in self._changed.items():
            kind, _, label = name.partition(" ")
            result = RunResult(cells=((Output.printed("\n".join(lines)),),))
            if kind == "table" and lines:
                label, _, variable = label.rpartition(" ")
                head, *rows = (tuple(cell.strip() for cell in f"{x} ".split("| ")) for x in lines)
                body = tuple(row for row in rows if len(row) == len(head))
                result = RunResult(tables={variable: Table(head, body, 0, tuple(range(len(body))))})
            runs[name] = Run(Script(label, "", label), result)
        then = Facts(replace(self._document, calls=()), runs)
        return map(Recording(then, Wordings(then)).column, then.series)

    def _wording(self, shown: Shown, today: Wording) -> Wording:
        """The pinned text doesn't say which cell showed what. So a cell has changed if it has a
        line that is new, and the lines that are gone are taken to have been in its place."""
        script, part = shown
        name = f"table {script} {part}" if isinstance(part, str) else f"output {script}"
        if name not in self._reworded:
            return today
        old = dict.fromkeys(map(without_numbers, self._changed[name]))
        now = set(map(without_numbers, self._facts.outputs[name]))
        lines = self._ties.wordings.lines[shown]
        kept = [line for line in lines if without_numbers(line) in old]
        gone = [line for line in old if line not in now]
        return today if len(kept) == len(lines) else Wording(script, kept_lines([*kept, *gone]))


def _of_these(outputs: Iterable[str], sources: Iterable[Explanation]) -> bool:
    """Whether any of these outputs is of a script that the sources come from."""
    scripts = {operand.place.script for source in sources for operand in source.operands}
    return any(
        name == f"output {s}" or name.startswith(f"table {s} ") for name in outputs for s in scripts
    )
