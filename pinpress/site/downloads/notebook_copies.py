"""Makes the copy of a notebook that readers get. One that has nothing to lose keeps its bytes."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from pinpress.documents.formats.notebooks import Notebook, is_left_out, open_notebook
from pinpress.documents.formats.percent import PROSE_MARKER, cell_spans
from pinpress.documents.private_cells import STAND_IN, is_private
from pinpress.documents.reading import format_of, parse_file, read_document
from pinpress.documents.text import decode, spliced
from pinpress.model.documents import Document
from pinpress.model.nodes import CellNode
from pinpress.model.problems import Location, SiteError
from pinpress.privacy.paths import Paths
from pinpress.site.content.withholding import is_shown, private_lines, without_lines
from pinpress.site.downloads.hidden_prose import hidden_lines, may_hide_prose

_OF_THE_NOTEBOOK = ("kernelspec", "language_info")
_OF_A_CELL = ("tags", "format", "raw_mimetype")
_KEYS = ("cell_type", "id", "metadata", "source", "attachments", "execution_count", "outputs")
# What an editor saves for its own viewers. It may hold rows that the page's table leaves out.
_FOR_EDITORS = tuple(f"application/vnd.{maker}" for maker in ("google.colab", "microsoft"))


def published_copy(root: Path, path: str, data: bytes, post: Document | None = None) -> bytes:
    """`post` is the one that shows its cells. A file that is no notebook stays as it is."""
    kind = format_of(path)
    hidden = _hidden_prose(path, data, post) if kind in ("ipynb", "qmd", "py") else []
    if kind == "ipynb":
        try:
            return _of_json(Paths(str(root)), data, post or read_document(path, data), hidden)
        except (SiteError, ValueError, LookupError, TypeError, AttributeError):
            if re.search(rb'(?i)"private"|# ?\| *private', data):
                raise Location(path).refuse(
                    "this notebook can't be read, so its private cells can't be left out",
                    "open and save it in Jupyter",
                ) from None
    elif kind in ("qmd", "py") and (hidden or b"private" in data.lower()):
        with suppress(SiteError):  # it is no text
            private = list(_private_spans(path, data))
            others = [
                (a, b, "") for a, b in hidden if not any(a < z and y < b for y, z, _ in private)
            ]
            if spans := sorted([*private, *others]):
                return spliced(decode(path, data).text, spans).encode()
    return data


def _hidden_prose(path: str, data: bytes, post: Document | None) -> list[tuple[int, int]]:
    with suppress(SiteError):
        if may_hide_prose(data):
            is_its_own = post and not post.source.included
            return list(hidden_lines(post if post and is_its_own else read_document(path, data)))
    return []


def _without(notebook: Notebook, hidden: Sequence[tuple[int, int]]) -> Iterator[dict[str, Any]]:
    """Its cells, less these lines of their text."""
    for index, cell in enumerate(notebook.cells):
        span = notebook.span(index)
        own = [(a - span.start, b - span.start, "") for a, b in hidden if a in span]
        if own and cell["cell_type"] != "code":
            text = spliced(notebook.source.text[span.start : span.stop + 1], own)
            cell = cell | {"source": text.rstrip("\n")}
            if pictures := cell.get("attachments"):
                cell["attachments"] = {n: p for n, p in pictures.items() if n in unquote(text)}
        yield cell


def _private_spans(path: str, data: bytes) -> Iterator[tuple[int, int, str]]:
    if format_of(path) == "py":
        text = decode(path, data).text
        for start, end, marker, tags in cell_spans(text):
            if is_private("" if PROSE_MARKER.search(marker) else text[start:end], tags):
                yield start - len(marker), end, f"# %%\n{STAND_IN}\n\n"
        return
    for node in parse_file(path, data).tree.walk():
        if (
            isinstance(node, CellNode)
            and node.kind == "code-cell"
            and is_private(node.text, node.tags)
        ):
            yield node.offsets[0], node.offsets[len(node.text.rstrip()) - 1] + 1, STAND_IN


def _of_json(
    paths: Paths, data: bytes, document: Document, hidden: Sequence[tuple[int, int]]
) -> bytes:
    notebook = json.loads(data)
    seen = _without(open_notebook(document.path, data), hidden) if hidden else notebook["cells"]
    options = {document.source.at(cell.lines[0]).cell: cell.options for cell in document.cells}
    private = private_lines(document)
    cells = [
        _cell(cell, options.get(number), paths, private)
        for number, cell in enumerate(seen, 1)
        if not is_left_out(cell)
    ]
    clean = _only(notebook, ("cells", "metadata", "nbformat", "nbformat_minor"))
    metadata = paths.in_value(_only(notebook.get("metadata", {}), _OF_THE_NOTEBOOK))
    clean |= {"cells": cells, "metadata": metadata}
    if clean == {"metadata": {}} | notebook:
        return data
    return (json.dumps(clean, indent=1, ensure_ascii=False) + "\n").encode(errors="replace")


def _only(values: Mapping[str, Any], keys: tuple[str, ...]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if key in keys}


def _cell(
    cell: dict[str, Any], options: Mapping[str, Any] | None, paths: Paths, private: set[str]
) -> dict[str, Any]:
    """One with no `options` is not on the page."""
    clean = _only(cell, _KEYS)
    if "metadata" in cell:
        clean["metadata"] = _only(cell["metadata"], _OF_A_CELL)
    code = "".join(cell["source"]) if cell["cell_type"] == "code" else ""
    if is_private(code, cell.get("metadata", {}).get("tags") or ()):
        clean["source"] = [STAND_IN]
    if "outputs" in cell:
        clean["outputs"] = [
            _output(output, paths, private)
            for output in cell["outputs"]
            if options is not None and is_shown(output.get("name", ""), options)
        ]
    return clean


def _output(output: dict[str, Any], paths: Paths, private: set[str]) -> dict[str, Any]:
    if output["output_type"] == "error":  # the page has no traceback, which quotes code
        name, value = output.get("ename"), paths.in_value(output.get("evalue"))
        return output | {"evalue": value, "traceback": [f"{name}: {value}"]}
    if output["output_type"] == "stream":
        text = "".join(output["text"])
        new = paths.in_text(without_lines(text, private) if output["name"] == "stderr" else text)
        return output if new == text else output | {"text": new.splitlines(keepends=True)}
    forms = {k: v for k, v in output.get("data", {}).items() if not k.startswith(_FOR_EDITORS)}
    return output | {
        "data": paths.in_forms(forms),
        "metadata": _only(output.get("metadata") or {}, (*forms, "needs_background")),
    }
