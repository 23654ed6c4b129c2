"""Finds the tables in printed text: rows whose numbers stand under a line of headers."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pinpress.facts.tables import Grid
from pinpress.patterns import regex

_DELIMITER = regex(r"(?<= )[|│┆](?= |$)|^[|│]|\t")
_RULE = regex(r"[-=─═╌┌┐└┘├┤┬┴┼╞╡╪│┆|+: ]*")
_TOKEN = regex(r"\S+")
_NUMERIC = regex(r"[-−+$(]?\.?\d[\d.,]*(?:e[-+]?\d+)?[%)]?")
_POLARS_TYPE = regex(r"[iuf]\d\d?|str|bool|cat|date")


class TextTable(NamedTuple):
    grid: Grid
    lines: list[int]  # the line of each row
    end: int


def table_at(lines: Sequence[str], top: int) -> TextTable | None:
    """The table whose headers are on this line, if there is one."""
    header = lines[top]
    tokens = header.split()
    if not tokens or _RULE.fullmatch(header) or header.endswith((":", ",")):
        return None
    if _DELIMITER.search(header):
        return _delimited(lines, top)
    if not header.startswith("  ") and any(map(_NUMERIC.fullmatch, tokens)):
        return None  # a line of results, like the ones below it
    return _aligned(lines, top)


def _below(lines: Sequence[str], top: int) -> Iterator[int]:
    """The lines that may be rows. One blank line does not end a table, as in scikit-learn's."""
    for at in range(top + 1, len(lines)):
        if not lines[at].strip() and not lines[at - 1].strip():
            return
        if not _RULE.fullmatch(lines[at]):
            yield at


def _delimited(lines: Sequence[str], top: int) -> TextTable | None:
    def cells(line: str) -> list[str]:
        return [cell.strip() for cell in _DELIMITER.split(line.strip("|│ "))]

    headers, rows, found = cells(lines[top]), [], []
    if any(_NUMERIC.fullmatch(word) for header in headers[1:] for word in header.split()):
        return None
    for at in _below(lines, top):
        if len(row := cells(lines[at])) != len(headers) or len(row) < 2:
            break
        if not all(map(_POLARS_TYPE.fullmatch, row)):
            rows.append(row)
            found.append(at)
    return TextTable(Grid(headers, rows), found, found[-1] + 1) if found else None


def _aligned(lines: Sequence[str], top: int) -> TextTable | None:
    heads = list(_TOKEN.finditer(lines[top]))
    index, rows, found = "", [], []
    for at in _below(lines, top):
        row = _cut(lines[at], heads, spaced="  " in lines[top])
        if (
            row is None
            and at == top + 1
            and lines[top][0] == " "
            and not re.search(r"\d", lines[at])
        ):
            index = lines[at].strip()  # pandas names the index on a line of its own
        elif row is None:
            break
        else:
            rows.append(row)
            found.append(at)
    return TextTable(_grid(lines[top], heads, index, rows), found, found[-1] + 1) if found else None


def _grid(top: str, heads: list[re.Match[str]], index: str, rows: list[dict[int, str]]) -> Grid:
    # Left-aligned names, of which some are as long as their header.
    if (
        top[0] != " "
        and all((-1 in row) != (0 in row) for row in rows)
        and any(0 in r for r in rows)
    ):
        rows = [{max(n, 0): cell for n, cell in row.items()} for row in rows]
    used = sorted({column for row in rows for column in row})
    skipped = -1
    if used[0] == -1 and 0 not in used and re.match(r"\S+  ", top):
        index, skipped = heads[0][0], 0  # it stands over the rows' names, on their left
    # A header's other words, like the "std" of "std err", stand before the one that lines up.
    headers = [
        " ".join(head[0] for head in heads[max(before, skipped) + 1 : n + 1]) if n >= 0 else index
        for before, n in zip([-1, *used], used, strict=False)
    ]
    return Grid(headers, [[row.get(n, "") for n in used] for row in rows])


def _lines_up(
    line: str,
    tokens: list[re.Match[str]],
    numeric: list[re.Match[str]],
    under_a_head: set[re.Match[str]],
    least: int,
) -> bool:
    """Enough of its numbers do, and none stands apart between the columns."""
    first = next((token.start() for token in tokens if token in under_a_head), 0)
    strays = (t.start() for t in numeric if t not in under_a_head and t.start() > first)
    enough = len(under_a_head.intersection(numeric)) >= least
    return enough and not any(line[at - 2 : at] == "  " for at in strays)


def _cut(line: str, heads: list[re.Match[str]], *, spaced: bool) -> dict[int, str] | None:
    """The row's cells by their header's position, with -1 for what stands before them all."""
    tokens = list(_TOKEN.finditer(line))
    numeric = [token for token in tokens if _NUMERIC.fullmatch(token[0])]
    if not numeric or len(tokens) < 2 - spaced or ":" in line or "=" in line:
        return None
    for edge in (re.Match.end, re.Match.start):
        edges = {edge(head): n for n, head in enumerate(heads)}
        if _lines_up(line, tokens, numeric, {t for t in tokens if edge(t) in edges}, 2 - spaced):
            if edge is re.Match.end or edge(tokens[0]) in edges:
                return _by_edges(line, tokens, edges, right=edge is re.Match.end)
    # As `print(a, b, c)` under `print("a b c")` gives: as many values as headers.
    if len(tokens) == len(heads) >= 2 and len(numeric) >= len(tokens) - 1 and tokens[-1] in numeric:
        if len(numeric) >= 2 or spaced:
            return {n: token[0] for n, token in enumerate(tokens)}
    return None


def _by_edges(
    line: str, tokens: list[re.Match[str]], edges: dict[int, int], *, right: bool
) -> dict[int, str]:
    row: dict[int, str] = {}
    column = -1
    if right:
        later = len(line) + 1
        # A word belongs to the cell on its right, unless a gap parts them.
        for token in reversed(tokens):
            # A row's name is parted from the widest number by one space alone.
            joined = later - token.end() == 1 and not _NUMERIC.fullmatch(row.get(column, ""))
            column = edges.get(token.end(), column if joined else -1)
            row[column] = f"{token[0]} {row.get(column, '')}".strip()
            later = token.start()
        return row
    for token in tokens:
        column = edges.get(token.start(), column)
        row[column] = f"{row.get(column, '')} {token[0]}".strip()
    return row
