"""Lists all of a document's results, for those that its page does not show."""

from collections import defaultdict
from collections.abc import Iterator

from pinpress.commands.web import outputs
from pinpress.commands.web.lines import Lines
from pinpress.facts.index import Facts
from pinpress.model.facts import Fact
from pinpress.model.runs import OWN_CODE
from pinpress.numbers.agreement import brief
from pinpress.site.html import tags

_MOST_ROWS = 500  # of one output or table, and of one script's other values


def sheet(facts: Facts, lines: Lines, when: str) -> str:
    others: dict[str, list[Fact]] = defaultdict(list)
    for fact, id in lines.ids.items():
        if fact.kind == "variable" and not fact.size and id not in lines.placed:
            others[fact.origin.script].append(fact)
    sections = []
    for script, _ in facts.runs.values():
        parts = [*_shown(script.label, lines, when), _values(others[script.label], lines)]
        title = "Its own cells" if script.label == OWN_CODE else script.path
        if any(parts):
            sections.append(f"<section><h3>{tags.text(title)}</h3>{''.join(parts)}</section>")
    return "".join(sections)


def _shown(label: str, lines: Lines, when: str) -> Iterator[str]:
    cells = (parts for (script, _), parts in lines.cells.items() if script == label)
    named = [("", part) for parts in cells for part in parts]
    named += ((name, part) for (script, name), part in lines.tables.items() if script == label)
    for name, part in named:
        if any(piece.values for line in part for piece in line.pieces):
            yield f"<h4>{tags.text(name)}</h4>" if name not in ("", "rows") else ""
            yield outputs.written(part[:_MOST_ROWS], when) + _more(len(part))


def _values(facts: list[Fact], lines: Lines) -> str:
    rows = "".join(
        f'<tr><th scope="row">{tags.text(fact.key)}</th>'
        f'<td><span data-value="{lines.ids[fact]}">{brief(fact.value)}</span></td></tr>'
        for fact in facts[:_MOST_ROWS]
    )
    return f'<table class="pp-values">{rows}</table>{_more(len(facts))}' if rows else ""


def _more(total: int) -> str:
    left = total - _MOST_ROWS
    return f"<p>and {left:,} more, which an expression can reach</p>" if left > 0 else ""
