"""Makes a notebook of an editor's cells. Editors send no outputs, so those come from the file."""

import json
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any, NamedTuple

from pinpress.documents.formats.notebooks import open_notebook
from pinpress.documents.reading import document_bytes
from pinpress.lsp.buffers import Part


class Joined(NamedTuple):
    data: bytes
    edited: int  # the first cell, from 1, whose code is not what the file has; or 0


class SavedNotebook:
    def __init__(self, root: Path, path: str) -> None:
        self._cells: list[dict[str, Any]] = []
        self._keys: list[tuple[str, str]] = []
        self._language = "python"
        if (root / path).exists() and (data := document_bytes(root, path)).strip():
            notebook = open_notebook(path, data)
            self._cells, self._language = notebook.cells, notebook.language
            for index, cell in enumerate(self._cells):
                span = notebook.span(index)
                text = notebook.source.text[span.start : span.stop]
                self._keys.append((str(cell.get("cell_type")), text))

    def with_cells(self, parts: Sequence[Part]) -> Joined:
        """A cell keeps its tags and outputs when it is moved or edited."""
        keys = [(part.cell_type, "\n".join(part.lines)) for part in parts]
        saved, cells, edited = dict(self._pairs(keys)), [], []
        for index, (kind, text) in enumerate(keys):
            old = saved.get(index)
            cell = {} if old is None else self._cells[old]
            cells.append({"metadata": {}, **cell, "cell_type": kind, "source": text})
            if kind == "code" and text.strip() and (old is None or self._keys[old][1] != text):
                edited.append(index + 1)
        metadata = {"kernelspec": {"language": self._language}}
        whole = {"cells": cells, "metadata": metadata, "nbformat": 4}
        return Joined(json.dumps(whole).encode(), min(edited, default=0))

    def _pairs(self, keys: list[tuple[str, str]]) -> Iterator[tuple[int, int]]:
        """Each cell's index in the editor and in the file."""
        changes = SequenceMatcher(None, self._keys, keys, autojunk=False).get_opcodes()
        gone = [n for change, a, b, _, _ in changes if change != "equal" for n in range(a, b)]
        unmatched = []
        for change, a, b, c, d in changes:
            for index in range(c, d):
                if change == "equal":
                    yield index, a + index - c
                elif moved := [n for n in gone if self._keys[n] == keys[index]]:
                    gone.remove(moved[0])
                    yield index, moved[0]
                else:
                    unmatched.append((index, range(a, b)))
        for index, replaced in unmatched:
            if alike := [n for n in gone if n in replaced and self._keys[n][0] == keys[index][0]]:
                gone.remove(alike[0])
                yield index, alike[0]
