"""Turns what each cell showed into facts, and into the text that a snapshot keeps."""

import re
from collections.abc import Iterable, Iterator, Sequence
from html import unescape
from itertools import accumulate, groupby

from pinpress.english.words import names
from pinpress.facts.code import Code, Display, printer, shortened
from pinpress.facts.noise import steady_line, without_noise
from pinpress.facts.printed import Printed, printed_numbers
from pinpress.facts.tables import Grid, entries
from pinpress.model.facts import Fact, Origin
from pinpress.model.outputs import Output, is_stand_in
from pinpress.model.runs import Run, Script
from pinpress.patterns import regex

# What libraries say on standard error: a warning with its line of code, and a progress bar.
_CHATTER = regex(r"(?m)^.*:\d+: \w*Warning: .*\n?(?:[ \t]+.*\n?)*|^.*(?:%\||it/s|s/it).*\n?")


class Aside(str):
    """Text that no print or last expression of the cell accounts for."""


def shown_parts(outputs: Iterable[Output]) -> Iterator[str | Grid]:
    """What a snapshot keeps, in order. The text that stands in for a picture is not among it."""
    for output in outputs:
        if output.kind == "stdout":
            yield output.text
        elif output.kind == "display" and not output.is_plot_handle:
            yield from _displayed(output)


def _displayed(output: Output) -> Iterator[str | Grid]:
    plain = "" if is_stand_in(output.text) else output.text
    match output.form:
        case "html":
            html = re.sub(r"(?is)<(style|script|svg)\b.*?</\1>", "", output.html)
            if "<table" in html:
                from pinpress.facts.html_tables import html_grids  # it loads an HTML parser

                yield from html_grids(html)
            rest = re.sub(r"(?is)<table.*</table>|</(?:p|div|li|h\d)>|<br/?>", "\n", html)
            if text := unescape(re.sub(r"<[^<>]*>", "", rest)).strip():
                yield re.sub(r"\n\s*\n", "\n", text) + "\n"
        case "latex":
            yield (plain or output.forms["text/latex"].strip()) + "\n"
        case "json":
            yield (plain or output.json) + "\n"
        case "markdown":
            yield output.forms["text/markdown"] + "\n"
        case "text":
            yield output.text + "\n"


def readable_parts(outputs: Sequence[Output]) -> list[str | Grid]:
    """Those of one cell, and then its errors and standard error, which vary too much to be kept."""
    parts = list(shown_parts(outputs))
    others = (o.text.rstrip() + "\n" for o in outputs if o.kind in ("stderr", "error"))
    if not (aside := _CHATTER.sub("", "".join(others))).strip():
        return parts
    ended = (p if isinstance(p, Grid) or p.endswith("\n") else p + "\n" for p in parts)
    return [*ended, Aside(aside)]


def shown_lines(outputs: Iterable[Output]) -> list[str]:
    return "".join(
        part
        if isinstance(part, str)
        else "".join(" | ".join(row) + "\n" for row in (part.headers, *part.rows))
        for part in shown_parts(outputs)
    ).split("\n")


def output_facts(run: Run, code: Code, volatile: Sequence[re.Pattern[str]]) -> Iterator[Fact]:
    done = 0  # the lines of the whole printed output, as format 1 counted them
    for cell, outputs in enumerate(run.result.cells):
        parts = readable_parts(outputs)
        displays, line = code.displays(cell) if parts else [], 0
        final = next((part for part in parts[::-1] if not isinstance(part, Aside)), None)
        for part in parts:
            last = displays[-1:] if part is final and outputs[-1].kind == "display" else []
            displays = [] if isinstance(part, Aside) else displays
            origin = Origin(run.script.label, "output", cell, line)
            if isinstance(part, Grid):
                yield from _of_table(part, run.script, origin, last or displays, code, volatile)
                line += len(part.rows) + 1
            else:
                lines = [steady_line(text, volatile) for text in part.split("\n")]
                for fact in _of_text(lines, run.script, origin, done, last or displays, code):
                    fact.aside = isinstance(part, Aside)
                    yield fact
                line += len(lines) - 1
                done += sum(text is not None for text in lines[:-1])


def _of_table(
    grid: Grid,
    script: Script,
    origin: Origin,
    displays: list[Display],
    code: Code,
    volatile: Sequence[re.Pattern[str]],
) -> Iterator[Fact]:
    context = frozenset[str]().union(*(display.context for display in displays))
    heading = displays[0].code if len(displays) == 1 else code.signature(origin.cell)
    hidden = {
        n
        for n, row in enumerate(grid.rows)
        if volatile and steady_line(" | ".join(row), volatile) is None
    }
    for entry in entries(Grid(grid.headers, [list(map(without_noise, row)) for row in grid.rows])):
        if entry.row not in hidden:
            yield Fact(
                entry.number.value,
                "table",
                origin._replace(line=origin.line + entry.row + 2),
                f"shows {entry.key}",
                f"{printer(script)} shows “{shortened(entry.key)}” in a table",
                entry.labels,
                context,
                (heading,),
                entry.firm,
                quantum=entry.number.quantum,
                percent=entry.number.percent,
                unit=entry.unit,
                slot=entry.slot._replace(table=origin.line),
                cell=(entry.row + 1, entry.column + 1),
            )


def _of_text(
    steady: list[str | None],
    script: Script,
    origin: Origin,
    done: int,
    displays: list[Display],
    code: Code,
) -> Iterator[Fact]:
    lines = [line or "" for line in steady]
    counted = list(accumulate(line is not None for line in steady))
    signature, givers = code.signature(origin.cell), _givers(lines, displays)
    for at, group in groupby(printed_numbers(lines), lambda found: found.line):
        on_line, (display, sure) = list(group), givers.get(at, (None, False))
        quote = f"{printer(script)} prints “{shortened(lines[at])}”"
        titles = map(names, on_line[0].headings[:2])
        context = frozenset[str]().union(*titles, display.context if display else ())
        place = origin._replace(line=origin.line + at + 1)
        for found in on_line:
            key, value = _by_its_code(found, len(on_line), display if sure else None)
            headings = (*found.headings, signature) if signature else found.headings
            yield Fact(
                found.number.value,
                "printed",
                place,
                f"prints {key or '#'}",
                quote,
                found.labels,
                value.context if value else context,
                (value.code, *headings) if value else headings,
                bool(value or (found.firm and (key or found.slot))),
                quantum=found.number.quantum,
                percent=found.number.percent,
                unit=found.unit,
                slot=found.slot,
                spot=(done + counted[at], found.position + 1),
            )


def _givers(lines: list[str], displays: list[Display]) -> dict[int, tuple[Display, bool]]:
    """By line: the code that showed it, and whether that showed nothing else. It is known where
    each print gives one line, or there is only one."""
    filled = [at for at, line in enumerate(lines) if line]
    if len(filled) == len(displays) and all(display.once for display in displays):
        return {at: (display, True) for at, display in zip(filled, displays, strict=True)}
    return dict.fromkeys(filled, (displays[0], False)) if len(displays) == 1 else {}


def _by_its_code(found: Printed, among: int, display: Display | None) -> tuple[str, Display | None]:
    """A bare number is known by the code that showed it. So is each of several, where the code
    lists as many values as the line has."""
    if found.key or display is None:
        return found.key, None
    key = display.code if found.number.text not in display.text else ""
    return key, display.values[found.position] if len(display.values) == among > 1 else None
