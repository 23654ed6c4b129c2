"""Finds what a document's outputs and figures were before they changed."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from pinpress.checks.rereading.changes import summary_of
from pinpress.commands.web.lines import BETWEEN_CELLS, tables_of
from pinpress.documents.text import decode
from pinpress.facts.index import Facts
from pinpress.facts.outputs import shown_lines
from pinpress.gathering.git import Repositories
from pinpress.gathering.result_files import results_in
from pinpress.gathering.subjects import Subject
from pinpress.model.outputs import Output
from pinpress.model.plots import Plotted, same_data
from pinpress.model.problems import SiteError
from pinpress.model.runs import Run, RunResult
from pinpress.model.snapshots import Change
from pinpress.run.cache import results_kept
from pinpress.site.html.pictures import Picture, for_phones, picture_in, svg_picture
from pinpress.snapshots.comparing import same_output
from pinpress.snapshots.reading import parse_snapshot
from pinpress.store import Store

_PINNED, _COMMITTED = "as pinned", "as last committed"


class OldFigure(NamedTuple):
    picture: Picture | None  # None if the cache has it no more
    change: Change | None = None


class Before(NamedTuple):
    """`outputs` are under a snapshot's headings. `figures` are by today's picture."""

    changes: tuple[Change, ...] = ()
    outputs: Mapping[str, Sequence[str]] = {}
    figures: Mapping[bytes, OldFigure] = {}
    when: str = _PINNED


class _Drawn(NamedTuple):
    cell: int
    picture: Picture
    plotted: tuple[Plotted, ...]


def before_of(subject: Subject, changes: tuple[Change, ...], cache: Store) -> Before:
    """The snapshot has the old outputs until the next pin. After that, git may."""
    snapshot, facts = subject.snapshot or subject.recalled, subject.facts
    if snapshot is None:
        return Before()
    figures = dict(_old_figures(subject, changes, cache))
    if _differ(snapshot.outputs, facts):
        return Before(changes, snapshot.outputs, figures)
    outputs: dict[str, Sequence[str]] = {}
    if changes and snapshot.outputs:
        with suppress(SiteError):
            pins = _committed(subject.root / subject.pins)
            outputs |= parse_snapshot(decode(subject.pins, pins)).outputs if pins else {}
    for run in facts.runs.values() if changes else ():
        if run.result.saved and (old := _as_committed(subject.root, run)):
            shown = shown_lines(output for cell in old.cells for output in cell)
            outputs.setdefault(f"output {run.script.label}", shown)
            for name, table in tables_of(old).items():
                rows = map(BETWEEN_CELLS.join, [table.headings(), *table.shown(None)])
                outputs[f"table {run.script.label} {name}"] = list(rows)
            figures |= _other_pictures(old, run.result)
    return Before(changes, outputs, figures, _COMMITTED)


def _differ(old: Mapping[str, Sequence[str]], facts: Facts) -> bool:
    return any(not same_output(lines, facts.outputs.get(name, ())) for name, lines in old.items())


def _committed(file: Path) -> bytes:
    with closing(Repositories()) as repositories:
        file = Path(os.path.realpath(file))
        git = repositories.holding(file.parent)
        blob = git.blob("HEAD", git.path_of(file)) if git and not git.refusal else None
        return git.read(blob) if git and blob else b""


def _as_committed(root: Path, run: Run) -> RunResult | None:
    with suppress(SiteError):
        data = _committed(root / run.script.id)
        return results_in(run.script.id, data, run.script.label).result if data else None
    return None


def _picture(output: Output) -> Picture | None:
    with suppress(ValueError):
        return picture_in(output.forms, output.metadata) if output.form == "picture" else None
    return None


def _pictures(result: RunResult) -> list[_Drawn]:
    """In the order of `RunResult.drawn`."""
    found = [_Drawn(f.cell, svg_picture(f.svg), f.plotted) for f in result.figures]
    for cell, outputs in enumerate(result.cells):
        found += (_Drawn(cell, p, o.plotted) for o in outputs if (p := _picture(o)))
    return sorted(found, key=lambda drawn: drawn.cell)


def _as_published(picture: Picture) -> bytes:
    return for_phones(picture.data) if picture.ending == "svg" else picture.data


def _old_figures(
    subject: Subject, changes: Sequence[Change], cache: Store
) -> Iterator[tuple[bytes, OldFigure]]:
    """A picture from the cache counts only if it plots what the snapshot says was plotted."""
    changed = {change.name: change for change in changes if change.old}
    pinned = [plot.plotted for plot in subject.snapshot.results.plots] if subject.snapshot else []
    number = 0
    for run in subject.facts.runs.values() if any(n.startswith("figure ") for n in changed) else ():
        earlier = [_pictures(result) for result in results_kept(cache, run.script)]
        for nth, now in enumerate(drawn for drawn in _pictures(run.result) if drawn.plotted):
            number += 1
            if change := changed.get(f"figure {number}"):
                alike = [
                    (not any(same_data(old.plotted, plot) for plot in pinned), at != nth, old)
                    for pictures in earlier
                    for at, old in enumerate(drawn for drawn in pictures if drawn.plotted)
                    if change.old in map(summary_of, old.plotted)
                    and not same_data(old.plotted, now.plotted)
                ]
                best = min(alike, key=lambda found: found[:2])[2].picture if alike else None
                yield _as_published(now.picture), OldFigure(best, change)


def _other_pictures(old: RunResult, new: RunResult) -> dict[bytes, OldFigure]:
    """A saved notebook has no record of what its pictures plot, so their order pairs them."""
    before, after = _pictures(old), _pictures(new)
    pairs = zip(before, after, strict=True) if len(before) == len(after) else ()
    return {_as_published(b.picture): OldFigure(a.picture) for a, b in pairs if a != b}
