"""A document as read: its text, its tree, its prose, its cells and the scripts that it names."""

import re
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple

from pinpress.model.nodes import Call, CellNode, Node
from pinpress.model.outputs import Output
from pinpress.model.problems import Location, Problem
from pinpress.model.runs import Script

Mode = Literal["strict", "lenient", "loose"]
REREAD = ("all", "strict", "warn")

# Stands in prose for what holds no numbers but is not nothing: inline code, a LaTeX command.
OPAQUE = "\ufffc"


class Piece(NamedTuple):
    """From `start` on, the text is that of another source from `since` on."""

    start: int
    source: "Source"
    since: int


class Included(NamedTuple):
    """A notebook whose cells stand within a post."""

    source: "Source"
    data: bytes
    pieces: tuple[Piece, ...]  # of the post and the notebook, in turn


@dataclass(frozen=True)
class Source:
    """A file's text with `\\n` line ends. Every offset in a document is an index into it.

    A notebook's text is that of its cells, one after another, and `cells` says where each starts.
    """

    path: str
    text: str
    cells: tuple[int, ...] = ()
    included: Included | None = None

    @property
    def holds_outputs(self) -> bool:
        return bool(self.cells or self.included)

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]

    def line(self, number: int, cell: int = 0) -> str:
        """Empty if there is no such line."""
        if self.included:
            own = self.included.source if cell else self.included.pieces[0].source
            return own.line(number, cell)
        if 0 < cell <= len(self.cells):
            number += bisect_right(self._line_starts, self.cells[cell - 1]) - 1
        start, end = [*self._line_starts[number - 1 : number + 1], None, None][:2]
        return "" if start is None else self.text[start:end].removesuffix("\n")

    def at(self, start: int, end: int = 0) -> Location:
        if self.included:
            pieces = self.included.pieces
            piece = pieces[bisect_right(pieces, start, key=lambda piece: piece.start) - 1]
            shift = piece.since - piece.start
            return piece.source.at(start + shift, max(start, end) + shift)
        line = bisect_right(self._line_starts, start)
        column = start - self._line_starts[line - 1] + 1
        if cell := bisect_right(self.cells, start):
            line -= bisect_right(self._line_starts, self.cells[cell - 1]) - 1
        return Location(self.path, line, column, max(0, end - start), cell)


class Claim(NamedTuple):
    """`[text](=expression)`. `start` and `end` index the passage; `at` is the bracket's offset."""

    start: int
    end: int
    expression: str
    at: int
    until: int


class Passage(NamedTuple):
    """A stretch of prose as the reader sees it, with the source offset of each character."""

    text: str
    offsets: Sequence[int]
    kind: str = "paragraph"  # or "heading", "pre"
    claims: tuple[Claim, ...] = ()
    math: tuple[range, ...] = ()
    headers: tuple[str, ...] = ()  # in a table: its column's header, and its row's words
    table: int = -1  # the offset of that table
    first_in_row: bool = False
    emphasis: tuple[range, ...] = ()  # in bold or in italics
    asides: tuple[range, ...] = ()  # in a block quote, or struck out

    def in_math(self, index: int) -> bool:
        after = bisect_right(self.math, index, key=lambda span: span.start)
        return after > 0 and index in self.math[after - 1]

    def claim_at(self, index: int) -> Claim | None:
        after = bisect_right(self.claims, index, key=lambda claim: claim.start)
        return self.claims[after - 1] if after and index < self.claims[after - 1].end else None


class Cell(NamedTuple):
    """Code of the document's own that runs: a notebook's cell, or a `run` fence."""

    code: str
    lines: tuple[int, ...]  # the offset of each of its lines
    options: Mapping[str, Any] = {}  # under Quarto's names, whatever the format
    saved: tuple[Output, ...] = ()


class Needs(NamedTuple):
    """The scripts that a document names: by file, by a claim's first word, and in its cells."""

    files: tuple[tuple[str, Location], ...] = ()
    names: tuple[str, ...] = ()
    own: Script | None = None
    timeout: float = 0  # the seconds that each may take, if the document says


@dataclass(frozen=True)
class Rules:
    """What steers checking. A `loose` document is no post, and answers only for what it quotes."""

    mode: Mode = "strict"
    given: tuple[str, ...] = ()
    volatile: tuple[str, ...] = ()
    tolerance: float = 0
    ignore: tuple[str, ...] = ()
    given_at: Location = field(default_factory=lambda: Location(""))
    # Each of these is empty where the document leaves it to its site or its project.
    reread: str = ""  # one of REREAD
    numbers: str = ""  # "confirmed", or else what `mode` says


@dataclass(frozen=True)
class Document:
    source: Source
    title: Node
    summary: Node
    tree: Node
    passages: tuple[Passage, ...]  # those with a digit or a claim
    cells: tuple[Cell, ...]
    calls: tuple[Call, ...]
    needs: Needs
    rules: Rules
    problems: tuple[Problem, ...]
    notebook: bool = False  # its cells have IPython's meaning
    language: str = "python"
    interactive: bool = False  # its outputs keep their scripts
    inline: tuple[CellNode, ...] = ()  # every `{python} x`, wherever it stands

    @property
    def path(self) -> str:
        return self.source.path

    def under(self, *, reread: str, numbers: str) -> "Document":
        """With its site's or its project's settings, where it has none of its own."""
        own = self.rules
        rules = replace(own, reread=own.reread or reread, numbers=own.numbers or numbers)
        return replace(self, rules=rules)
