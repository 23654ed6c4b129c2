"""A script's page: its lines and what it showed, with an anchor wherever a receipt may lead."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, repeat

from pinpress.facts.outputs import readable_parts, shown_lines
from pinpress.files import digest
from pinpress.model.facts import Exhibit
from pinpress.model.outputs import Output
from pinpress.model.runs import Run, Script
from pinpress.patterns import regex
from pinpress.site.html.urls import printable
from pinpress.site.layout.rendered import Shown, Spot

_SEVERAL_NAMES = regex(r"\s*(?:for )?[\w\s()\[\]*]+,[\w\s,()\[\]*]+(?:=(?!=)| in )")


def anchor_of(exhibit: Exhibit, script: Script) -> str:
    origin = exhibit.origin
    if origin.part == "table" and exhibit.cell:
        return f"T-{origin.name}-{exhibit.cell[0]}-{exhibit.cell[1]}"
    if not origin.line:
        return ""
    if origin.part == "output":
        return f"O{origin.cell + 1}-{origin.line}" + (f"-{exhibit.cell[1]}" if exhibit.cell else "")
    line = script.source.split("\n", origin.line)[origin.line - 1]
    targets = _SEVERAL_NAMES.match(line)
    named = targets and origin.name in re.findall(r"\w+", targets[0])
    return f"L{origin.line}" + (f"-{origin.name}" if named else "")


def arrival(anchor: str, post: str, number: str) -> str:
    """The same place as one number's receipt names it, so that the page knows the way back."""
    return f"{anchor}.{digest(post)[:6]}{number}"


def with_arrivals(html: str, ways_back: Mapping[str, str]) -> str:
    """`ways_back` has, by the id of each arrival at this text, the link that it shows."""
    for id, link in ways_back.items():
        html = f'<span class="from" id="{id}">{html}<span class="backs" hidden>{link}</span></span>'
    return html


def with_anchors(lines: Sequence[str], arrivals: Mapping[str, Mapping[str, str]]) -> list[str]:
    """Highlighted lines, with their arrivals, and an id on each name that an anchor singles out."""
    marked = list(lines)
    for anchor in sorted(arrivals, key=lambda anchor: "-" not in anchor):
        if place := re.fullmatch(r"L(\d+)(?:-(\w+))?", anchor):
            n, name = int(place[1]) - 1, place[2]
            marked += [""] * (n + 1 - len(marked))  # a private cell's blank lines may end the code
            if name and f">{name}</span>" in marked[n]:
                named = f' id="{anchor}">{with_arrivals(name, arrivals[anchor])}</span>'
                marked[n] = marked[n].replace(f">{name}</span>", named, 1)
            else:
                marked[n] = with_arrivals(marked[n], arrivals[anchor])
    return marked


def printed(run: Run) -> tuple[tuple[int, tuple[str, ...]], ...]:
    """Each cell's last line, and its output as lines of text."""
    ends = run.script.cell_ends or (run.script.source.rstrip("\n").count("\n") + 1,)
    texts = ["\n".join(shown_lines(cell)).rstrip() for cell in run.result.cells]
    return tuple(
        (end, tuple(printable(text).split("\n")) if text else ())
        for end, text in zip(ends, chain(texts, repeat("")), strict=False)
    )


def outputs(run: Run) -> tuple[tuple[Shown, ...], ...]:
    return tuple(tuple(_parts(n, cell)) for n, cell in enumerate(run.result.cells, 1))


def _parts(cell: int, shown: Sequence[Output]) -> Iterator[Shown]:
    """In the lines that a fact's origin counts."""
    done = 0
    for part in readable_parts(shown):
        if isinstance(part, str):
            lines = enumerate(printable(part).removesuffix("\n").split("\n"), done + 1)
            yield Shown(tuple(Spot(f"O{cell}-{n}", text) for n, text in lines))
            done += part.count("\n")
        else:
            yield _table(f"O{cell}", done + 1, [part.headers, *part.rows])
            done += len(part.rows) + 1


def variable_table(run: Run, name: str) -> Shown:
    table = run.result.tables[name]
    return _table(f"T-{name}", 0, [table.headings(), *table.shown(None)])._replace(name=name)


def _table(prefix: str, first: int, rows: Sequence[Sequence[str]]) -> Shown:
    def spot(n: int, row: Sequence[str]) -> Spot:
        cells = (Spot(f"{prefix}-{n}-{at}", printable(text)) for at, text in enumerate(row, 1))
        return Spot(f"{prefix}-{n}", "", tuple(cells))

    return Shown(tuple(spot(n, row) for n, row in enumerate(rows, first)), is_table=True)
