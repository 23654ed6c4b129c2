"""Reads the tables of an HTML output."""

from html.parser import HTMLParser

from pinpress.facts.tables import Grid


class _Tables(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.tables: list[list[list[tuple[str, bool]]]] = []  # each cell's text, and if it heads
        self._spans: dict[tuple[int, int], tuple[str, bool]] = {}
        self._cell: tuple[list[str], bool, int, int] | None = None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in ("table", "tr", "td", "th"):
            self._close_cell()
        if tag == "table":
            self.tables.append([])
            self._spans = {}
        elif tag == "tr" and self.tables:
            self.tables[-1].append([])
        elif tag in ("td", "th") and self.tables and self.tables[-1]:
            across, down = (
                min(int(span), 200) if (span := dict(attrs).get(name) or "").isdecimal() else 1
                for name in ("colspan", "rowspan")
            )
            self._cell = [], tag == "th", across, down
        elif tag == "br":
            self.handle_data(" ")

    def handle_endtag(self, tag: str) -> None:
        if tag in ("table", "tr", "td", "th"):
            self._close_cell()

    def handle_data(self, data: str) -> None:
        if self._cell:
            self._cell[0].append(data)

    def _close_cell(self) -> None:
        if self._cell:
            (pieces, heads, across, down), self._cell = self._cell, None
            rows = self.tables[-1]
            row, cell = rows[-1], (" ".join("".join(pieces).split()), heads)
            for _ in range(across):
                while above := self._spans.get((len(rows), len(row))):
                    row.append(above)
                self._spans |= {(len(rows) + n, len(row)): cell for n in range(1, down)}
                row.append(cell)


def html_grids(html: str) -> list[Grid]:
    parser = _Tables()
    parser.feed(html)
    grids = []
    for table in filter(any, parser.tables):
        width = max(map(len, table))
        # The rows at the top that hold only headings, or blanks, name the columns.
        top = next(
            (n for n, row in enumerate(table) if any(t and not h for t, h in row)), len(table)
        )
        rows = [[text for text, _ in row] + [""] * (width - len(row)) for row in table]
        headers = [
            " ".join(dict.fromkeys(filter(None, (r[n] for r in rows[:top])))) for n in range(width)
        ]
        if top == 0 and width % 2 == 0 and all(h for row in table for _, h in row[::2]):
            # Names and values take turns, as at the top of a regression summary.
            pairs = [row[n : n + 2] for row in rows for n in range(0, width, 2) if row[n]]
            grids.append(Grid(["", ""], pairs))
        else:
            grids.append(Grid(headers, rows[top:]))
    return grids
