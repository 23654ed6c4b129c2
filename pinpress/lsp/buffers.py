"""A document as the editor has it, and the way between its places and the protocol's."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from lsprotocol import types
from pygls.workspace import PositionCodec, TextDocument

from pinpress.files import digest
from pinpress.model.problems import Location

_LINE_END = re.compile(r"\r\n?|\n")


class Text(TextDocument):
    """pygls also ends a line at a form feed or U+2028. Editors don't, so edits would go astray."""

    @property
    def lines(self) -> Sequence[str]:
        return re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", self.source)


@dataclass(frozen=True)
class Part:
    """A file's whole text, or one cell of a notebook."""

    uri: str
    text: str
    codec: PositionCodec
    version: int | None = None
    cell_type: str = ""

    @cached_property
    def lines(self) -> list[str]:
        return _LINE_END.split(self.text)

    def position(self, line: int, index: int) -> types.Position:
        """Both count from 0, and `index` counts characters."""
        return types.Position(line, self.codec.client_num_units(self.lines[line][:index]))

    def split_at(self, position: types.Position) -> tuple[str, str]:
        """The text of its line before the position, and after it."""
        line = "".join(self.lines[position.line :][:1])
        same_line = types.Position(0, min(position.character, self.codec.client_num_units(line)))
        index = self.codec.position_from_client_units([line], same_line).character
        return line[:index], line[index:]

    def range(self, where: Location) -> types.Range:
        """A place with no width is the rest of its line."""
        line = min(where.line, len(self.lines)) - 1
        start = where.column - 1 + (line == 0 and self.text.startswith("\ufeff"))
        last, end = line, start + where.width if where.width else len(self.lines[line])
        while end > len(self.lines[last]) and last + 1 < len(self.lines):
            last, end = last + 1, end - len(self.lines[last]) - 1
        return types.Range(
            self.position(line, min(start, end) if last == line else start),
            self.position(last, end),
        )


@dataclass(frozen=True)
class Buffer:
    parts: tuple[Part, ...]
    is_notebook: bool = False

    @cached_property
    def digest(self) -> str:
        return digest(*(part.text for part in self.parts))

    def part(self, uri: str) -> Part | None:
        return next((part for part in self.parts if part.uri == uri), None)

    def part_at(self, where: Location) -> Part:
        return self.parts[min(max(where.cell, 1), len(self.parts)) - 1]

    @property
    def top(self) -> types.Location:
        """Where what is said of the whole stands. A rendered Markdown cell shows no underline."""
        code = (part for part in self.parts if part.cell_type == "code" and part.text.strip())
        part = next(code, self.parts[0])
        line = next((n for n, text in enumerate(part.lines, 1) if text.strip()), 1)
        return types.Location(part.uri, part.range(Location("", line)))

    def locate(self, where: Location) -> types.Location:
        if self.is_notebook and not where.cell:
            return self.top
        part = self.part_at(where)
        return types.Location(part.uri, part.range(where))


def meet(one: types.Location, other: types.Location) -> bool:
    """A cursor at either end of a number is on it."""
    return (
        one.uri == other.uri
        and one.range.start <= other.range.end
        and other.range.start <= one.range.end
    )
