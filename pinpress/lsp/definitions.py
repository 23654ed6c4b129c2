"""Finds the line, the cell or the place in a file of results that gave a number."""

import re
from contextlib import suppress

from lsprotocol import types

from pinpress import limits
from pinpress.documents.reading import document_bytes, is_notebook_file
from pinpress.documents.text import decode, read_bytes
from pinpress.facts.exhibits import exhibit
from pinpress.facts.index import Facts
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
    exhibits = [shown for number in view.numbers_at(place) for shown in number.exhibits]
    for claim in () if exhibits else view.claims():
        if view.touches(claim.at, claim.until, place):
            inside = (n for n in view.verdict.accounts if claim.at <= n.start < claim.until)
            statement = view.verdict.statements.get(claim.at)
            exhibits += statement.exhibits if statement else (e for n in inside for e in n.exhibits)
    places = dict.fromkeys(where for shown in exhibits for where in source_of(view, shown))
    return [view.buffer.locate(w) if w.file == view.path else in_a_file(view, w) for w in places]


def source_of(view: View, shown: Exhibit) -> list[Location]:
    """Several, where a file has the value in places that can't be told apart. Line 0 stands for a
    file in which the place is not known."""
    assert view.subject
    facts, origin = view.subject.facts, shown.origin
    run = next((run for run in facts.runs.values() if run.script.label == origin.script), None)
    if run is None:
        return []
    if not run.script.source:
        source = _read(view, run.script.path)
        return (source and places_in(source, run, shown, facts)) or [Location(run.script.path, 0)]
    line, cells = _line(run, shown, facts), run.script.cells
    if line is None and len(cells) < 2 and not run.script.document:
        return [Location(run.script.path, 0)]
    line = line or cells[min(origin.cell, len(cells) - 1)][0]
    if run.script.document == view.path:
        return [_in_own_cells(view.subject.document, run, line)]
    return [run.script.locate(run.script.path, line)]


def _line(run: Run, shown: Exhibit, facts: Facts) -> int | None:
    """Of the script: that of the one `print` that gave it, or of the variable behind it."""
    origin = shown.origin
    if origin.part != "output":
        return origin.line or None
    if found := Prints(run.script).behind(printed_line(run, shown), shown.value):
        return found.line
    printed = (f for _, f in facts.by_output.get(origin.output, ()) if f.origin == origin)
    held = (facts.held(fact) for fact in printed if exhibit(facts, fact) == shown)
    lines = {exhibit(facts, fact).origin.line for fact in held if fact.origin.part != "output"}
    return lines.pop() or None if len(lines) == 1 else None


def _in_own_cells(document: Document, run: Run, line: int) -> Location:
    """Where that line stands now, since the prose above it may have grown."""
    starts = [first for first, _ in run.script.cells if first <= line]
    offsets = document.cells[len(starts) - 1].lines
    return document.source.at(offsets[min(line - starts[-1], len(offsets) - 1)])


def in_a_file(view: View, where: Location) -> types.Location:
    """A notebook that is not open has no cells to lead to, so this leads into its JSON."""
    source = _read(view, where.file) or Source(where.file, "")
    where = where._replace(line=where.line or 1)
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
