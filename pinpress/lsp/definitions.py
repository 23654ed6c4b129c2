"""Finds the line, the cell or the place in a file of results that gave a number."""

import re
from contextlib import suppress

from lsprotocol import types

from pinpress import limits
from pinpress.documents.reading import document_bytes, is_notebook_file
from pinpress.documents.text import decode, read_bytes
from pinpress.lsp.buffers import Part
from pinpress.lsp.result_places import places_in
from pinpress.lsp.views import View
from pinpress.model.documents import Document, Source
from pinpress.model.facts import Exhibit
from pinpress.model.problems import Location, SiteError
from pinpress.model.runs import Run
from pinpress.site.html.printing import Prints, printed_line


def definitions(view: View, place: types.Location) -> list[types.Location]:
    """A step has two."""
    exhibits = [exhibit for number in view.numbers_at(place) for exhibit in number.exhibits]
    for claim in () if exhibits else view.claims():
        if view.touches(claim.at, claim.until, place):
            inside = (n for n in view.verdict.accounts if claim.at <= n.start < claim.until)
            statement = view.verdict.statements.get(claim.at)
            exhibits += statement.exhibits if statement else (e for n in inside for e in n.exhibits)
    places = dict.fromkeys(where for exhibit in exhibits for where in source_of(view, exhibit))
    return [view.buffer.locate(w) if w.file == view.path else in_a_file(view, w) for w in places]


def source_of(view: View, exhibit: Exhibit) -> list[Location]:
    """Several, where a file has the value in places that can't be told apart."""
    assert view.subject
    facts, origin = view.subject.facts, exhibit.origin
    run = next((run for run in facts.runs.values() if run.script.label == origin.script), None)
    if run is None:
        return []
    if not run.script.source:
        source = _read(view, run.script.path)
        return (source and places_in(source, run, exhibit, facts)) or [Location(run.script.path)]
    line = _line(run, exhibit)
    if run.script.document == view.path:
        return [_in_own_cells(view.subject.document, run, line)]
    return [run.script.locate(run.script.path, line)]


def _line(run: Run, exhibit: Exhibit) -> int:
    """Of the script. Where no one `print` is known to have given it, its cell starts there."""
    origin, cells = exhibit.origin, run.script.cells
    first = cells[min(origin.cell, len(cells) - 1)][0]
    if origin.part != "output":
        return origin.line or first
    found = Prints(run.script).behind(printed_line(run, exhibit), exhibit.value)
    return found.line if found else first


def _in_own_cells(document: Document, run: Run, line: int) -> Location:
    """Where that line stands now, since the prose above it may have grown."""
    starts = [first for first, _ in run.script.cells if first <= line]
    offsets = document.cells[len(starts) - 1].lines
    return document.source.at(offsets[min(line - starts[-1], len(offsets) - 1)])


def in_a_file(view: View, where: Location) -> types.Location:
    """A notebook that is not open has no cells to lead to, so this leads into its JSON."""
    source = _read(view, where.file) or Source(where.file, "")
    if where.cell:
        cells = [found.start() for found in re.finditer(r'"cell_type"\s*:', source.text)]
        where = source.at(cells[where.cell - 1] if where.cell <= len(cells) else 0)
    uri = (view.opened.root / where.file).resolve().as_uri()
    return types.Location(uri, Part(uri, source.text, view.buffer.parts[0].codec).range(where))


def _read(view: View, path: str) -> Source | None:
    root = view.opened.root
    with suppress(SiteError):
        if is_notebook_file(path):
            return decode(path, document_bytes(root, path))
        return decode(path, read_bytes(root, path, limits.RESULT_FILE_BYTES))
    return None
