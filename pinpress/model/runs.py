"""A script, and what running it gave."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pinpress.model.problems import Location


class Script(NamedTuple):
    """A file under `code/`, or a post's `run` fences joined as if they stood at `path`."""

    path: str
    source: str
    post: str = ""
    block_ends: tuple[int, ...] = ()  # the last line of each fence within `source`
    post_lines: tuple[tuple[int, int], ...] = ()  # each line's line and indent in the post

    @property
    def id(self) -> str:
        return self.post or self.path

    @property
    def name(self) -> str:
        return f"{self.post} (run fences)" if self.post else self.path

    @property
    def label(self) -> str:
        """How calls, messages and snapshots refer to it."""
        return "post" if self.post else self.path.removeprefix("code/")

    def locate(self, file: str, line: int, column: int = 1, width: int = 0) -> Location:
        if not (self.post and file == self.path):
            return Location(file, line, column, width)
        post_line, indent = self.post_lines[min(line, len(self.post_lines)) - 1]
        return Location(self.post, post_line, column + indent, width)


class Input(NamedTuple):
    """Something that a script looked at, and what it found. `run.probes` lists the kinds."""

    kind: str
    name: str
    state: str
    own: bool = True  # False if an installed package looked for purposes of its own


class Figure(NamedTuple):
    names: tuple[str, ...]
    svg: bytes
    block: int


class Table(NamedTuple):
    """A DataFrame in plain values. The first `index_columns` cells of a row are its index."""

    columns: tuple[Any, ...]
    rows: tuple[tuple[Any, ...], ...]
    index_columns: int
    labels: tuple[Any, ...]  # what `.loc` takes for each row

    def headings(self) -> list[str]:
        return [_plain(column) for column in self.columns]

    def shown(self, digits: int | None) -> list[tuple[str, ...]]:
        """The cells as a reader sees them. `digits` is for results, and leaves the index alone."""
        columns = [
            _column(cells, digits if position >= self.index_columns else None)
            for position, cells in enumerate(zip(*self.rows, strict=True))
        ]
        return list(zip(*columns, strict=True))


def _plain(value: Any) -> str:
    if isinstance(value, tuple):
        return " ".join(map(_plain, value))
    return "" if value is None else " ".join(str(value).split())


def _column(cells: tuple[Any, ...], digits: int | None) -> list[str]:
    style = f"z.{digits}f"
    if digits is None:  # as few decimals as show every value, up to six
        floats = [cell for cell in cells if isinstance(cell, float) and cell == cell]
        exact = (n for n in range(6) if all(round(cell, n) == cell for cell in floats))
        tiny = any(0 < abs(cell) < 1e-4 for cell in floats)
        style = "z.6g" if tiny else f"z.{next(exact, 6)}f"
    # Without the nudge, noise would decide whether 0.7675 shows as 0.767 or as 0.768.
    nudge = 1 + 1e-13 * ((digits or 0) < 9)
    return [
        format(cell * nudge if abs(cell) < 1e3 else cell, style)
        if isinstance(cell, float)
        else _plain(cell)
        for cell in cells
    ]


class Record(NamedTuple):
    """A dataclass or named tuple, without the class that only its script could import."""

    fields: dict[str, Any]


class Unusable(NamedTuple):
    """Stands for a value that claims can't read."""

    reason: str


class Failure(NamedTuple):
    message: str
    help: str
    frames: tuple[Location, ...] = ()  # the site's own, outermost first
    stderr: str = ""


@dataclass(frozen=True)
class RunResult:
    blocks: tuple[str, ...] = ()  # what it printed: one entry, or one for each `run` fence
    figures: tuple[Figure, ...] = ()
    variables: Mapping[str, bytes] = field(default_factory=dict)  # pickled one by one
    small: Mapping[str, tuple[tuple[str, Any], ...]] = field(default_factory=dict)
    tables: Mapping[str, Table] = field(default_factory=dict)
    inputs: tuple[Input, ...] = ()
    writes: tuple[str, ...] = ()
    packages: tuple[tuple[str, str], ...] = ()
    python: str = ""
    failure: Failure | None = None
    digest: str = ""

    @property
    def stdout(self) -> str:
        return "".join(self.blocks)


class Run(NamedTuple):
    script: Script
    result: RunResult


class Supplies(NamedTuple):
    """The files that a post's scripts read: those that may be packed, and those that may not."""

    packed: Mapping[str, bytes]
    private: frozenset[str]
    elsewhere: frozenset[str]


class Ran(NamedTuple):
    """A script that was executed, not taken from the cache."""

    script: str
    reason: str
    seconds: float
    failed: bool


class Progress:
    """Hears of scripts as they start and end, from several threads. This one ignores them."""

    def started(self, script: str, reason: str) -> None:
        pass

    def finished(self, ran: Ran) -> None:
        pass

    def all_finished(self) -> None:
        pass
