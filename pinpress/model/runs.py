"""A script, and what running it gave."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import PurePosixPath
from typing import Any, Literal, NamedTuple

from pinpress.model.outputs import Output, printed_text
from pinpress.model.plots import Plotted
from pinpress.model.problems import Location, Problem

# What claims and snapshots call a document's own cells or `run` fences, among its scripts.
OWN_CODE = "post"


class Project(NamedTuple):
    """The folder that scripts run in, and what they may be assumed to leave alone there."""

    root: str
    timeout: float = 600
    output: str = ""  # a folder of built files
    code: str = ""  # the folder of its scripts and helpers
    prose: tuple[str, ...] = ()  # the folders of its documents


class Script(NamedTuple):
    """A Python file, or a document's cells joined as if they stood at `path`."""

    path: str
    source: str
    label: str = OWN_CODE  # how calls, messages and snapshots refer to it
    document: str = ""
    cell_ends: tuple[int, ...] = ()  # the last line of each cell within `source`
    lines: tuple[Location, ...] = ()  # where each line starts in the document
    modes: tuple[str, ...] = ()  # for each cell: "", "show", "inline", or "error" if it may fail
    notebook: bool = False
    timeout: float = 0  # its document's own limit, if that has one

    @property
    def id(self) -> str:
        return self.document or self.path

    @property
    def name(self) -> str:
        return f"{self.document} (run fences)" if self.document and not self.notebook else self.id

    @property
    def cells(self) -> list[tuple[int, str]]:
        """Each cell's first line and code. A blank line parts one from the next."""
        lines, ends = self.source.split("\n"), self.cell_ends
        starts = [0, *(end + 1 for end in ends)]
        spans = zip(starts, ends, strict=False)
        return [(a + 1, "\n".join(lines[a:b])) for a, b in spans] or [(1, self.source)]

    @property
    def starts_a_pool(self) -> bool:
        return "multiprocessing" in self.source or "ProcessPool" in self.source

    def cell_file(self, file: str, cell: int) -> str:
        """A notebook's cell is compiled under a name of its own, and counts its lines from 1."""
        return f"{file} (cell {cell})"

    def uncelled(self, frame: Location) -> Location:
        """A frame in one of those cells, as a line of the whole script."""
        if found := self.notebook and re.fullmatch(r"(.*) \(cell (\d+)\)", frame.file):
            first = self.cells[int(found[2])][0]
            return frame._replace(file=found[1], line=frame.line + first - 1)
        return frame

    def locate(self, file: str, line: int, column: int = 1, width: int = 0) -> Location:
        if not (self.lines and file == self.path):
            return Location(file, line, column, width)
        start = self.lines[min(line, len(self.lines)) - 1]
        return start._replace(column=start.column + column - 1, width=width)


class Input(NamedTuple):
    """Something that a script looked at, and what it found. `run.probes` lists the kinds."""

    kind: str
    name: str
    state: str
    own: bool = True  # False if an installed package looked for purposes of its own


class Figure(NamedTuple):
    names: tuple[str, ...]
    svg: bytes
    cell: int
    animated: bool = False
    plotted: tuple[Plotted, ...] = ()


class Table(NamedTuple):
    """A DataFrame in plain values. The first `index_columns` cells of a row are its index."""

    columns: tuple[Any, ...]
    rows: tuple[tuple[Any, ...], ...]
    index_columns: int
    labels: tuple[Any, ...]  # what `.loc` takes for each row
    series: bool = False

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
    if type(value) is int:
        return str(Decimal(value))  # `str` refuses one of thousands of digits
    return "" if value is None else " ".join(str(value).split())


def _column(cells: tuple[Any, ...], digits: int | None) -> list[str]:
    floats = [cell for cell in cells if isinstance(cell, float) and cell == cell]
    style = f"z.{digits}f"
    if digits is None:  # as few decimals as show every value, up to six
        exact = (n for n in range(6) if all(round(cell, n) == cell for cell in floats))
        tiny = any(0 < abs(cell) < 1e-4 for cell in floats)
        style = "z.6g" if tiny else f"z.{next(exact, 6)}f"
    elif any(cell != cell for cell in cells) and all(cell.is_integer() for cell in floats):
        style = "z.0f"  # counts, which a missing one has turned into floats
    # Without the nudge, noise would decide whether 0.7675 shows as 0.767 or as 0.768.
    nudge = 1 + 1e-13 if (digits or 0) < 9 else 1

    def shown(cell: float) -> str:
        text = format(cell * nudge if abs(cell) < 1e3 else cell, style)
        # Far below its last digit a value is no zero, unless it is only noise.
        hidden = digits and 1e-15 < abs(cell) < 10.0 ** -(digits + 1)
        return format(cell, ".2g" if abs(cell) < 1e-4 else ".1e") if hidden else text

    return [shown(cell) if isinstance(cell, float) else _plain(cell) for cell in cells]


class Record(NamedTuple):
    """A dataclass or named tuple, without the class that only its script could import."""

    fields: dict[str, Any]


class Columns(NamedTuple):
    """A polars frame or series, as plain lists."""

    values: dict[str, list[Any]]
    series: bool


class Unusable(NamedTuple):
    """Stands for a value that claims can't read."""

    reason: str


class Failure(NamedTuple):
    message: str
    help: str
    frames: tuple[Location, ...] = ()  # the site's own, outermost first
    stderr: str = ""


NoticeCode = Literal["script-warning", "dropped-output", "unsupported"]


class Notice(NamedTuple):
    """What a run has to tell its author, though it went on."""

    code: NoticeCode
    message: str
    help: str
    cell: int
    frames: tuple[Location, ...] = ()  # the site's own, outermost first


class Frozen(NamedTuple):
    """What a frozen post keeps, in place of its variables and of the files that it read."""

    computed: str  # the date
    claims: Mapping[str, Any]  # by expression: its values, and its error
    packed: Mapping[str, bytes]  # the files of its download
    private: frozenset[str]
    elsewhere: frozenset[str]
    cards: Mapping[str, bytes] = {}  # the PNG for a link's card, by the digest of its drawing
    held_back: frozenset[str] = frozenset()  # variables that may hold private data


@dataclass(frozen=True)
class RunResult:
    cells: tuple[tuple[Output, ...], ...] = ()  # what each showed; a plain script is one cell
    figures: tuple[Figure, ...] = ()
    variables: Mapping[str, bytes] = field(default_factory=dict)  # pickled one by one
    small: Mapping[str, tuple[tuple[str, Any], ...]] = field(default_factory=dict)
    tables: Mapping[str, Table] = field(default_factory=dict)
    shapes: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    inputs: tuple[Input, ...] = ()
    writes: tuple[str, ...] = ()
    # The variables of that kind that it set for itself, as from a .env file, with their values.
    credentials: tuple[tuple[str, str], ...] = ()
    packages: tuple[tuple[str, str], ...] = ()
    python: str = ""
    failure: Failure | None = None
    digest: str = ""
    saved: bool = False  # read from a file, and not run here
    found: bool = False  # that file was not named: pinpress chose it
    notices: tuple[Notice, ...] = ()
    resumed: bool = False  # from a paused run, and so only for a preview
    frozen: Frozen | None = None

    @property
    def drawn(self) -> tuple[Figure, ...]:
        """Its figures, and those among its cells' outputs, whose pictures stay there."""
        shown = (
            Figure((), b"", cell, plotted=output.plotted)
            for cell, outputs in enumerate(self.cells)
            for output in outputs
            if output.plotted
        )
        return tuple(sorted((*self.figures, *shown), key=lambda figure: figure.cell))

    @property
    def stdout(self) -> str:
        return "".join(map(printed_text, self.cells))

    def inline_text(self, cell: int) -> str | None:
        """The value of an inline expression, if it has been computed."""
        outputs = self.cells[cell] if cell < len(self.cells) else ()
        return str(outputs[-1].forms.get("text/markdown", outputs[-1].text)) if outputs else None


class Run(NamedTuple):
    script: Script
    result: RunResult


class Ran(NamedTuple):
    """A script that was executed, not taken from the cache."""

    script: str
    reason: str
    seconds: float
    failed: bool


class Progress:
    """Hears of scripts as they start and end, from several threads. This one ignores them."""

    def waiting(self) -> None:
        """Another command holds the lock."""

    def started(self, script: str, reason: str) -> None:
        pass

    def finished(self, ran: Ran) -> None:
        pass

    def stopped(self, script: str) -> None:
        pass

    def all_finished(self) -> None:
        pass

    def checking(self, documents: int) -> None:
        """So many documents of no site are about to be checked."""

    def checked(self, path: str) -> None:
        """One of them is done. This may be called in a fork."""


class Sources(NamedTuple):
    """A document's runs by their names in claims, and the problems that kept any from it."""

    runs: Mapping[str, Run] = {}
    problems: tuple[Problem, ...] = ()
    waiting: bool = False  # in a preview: some are still running, and have their old results here

    @property
    def whole(self) -> bool:
        return not (self.problems or self.waiting)


def claim_name(path: str) -> str:
    """`code/my-sweep.py` is `my_sweep` in a claim, and `code/01_intro.py` is `_01_intro`."""
    return re.sub(r"\W|^(?=\d)", "_", PurePosixPath(path).stem)
