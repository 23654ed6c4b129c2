"""Takes out of a post's results what its author keeps from readers: the code of private cells,
and the outputs that the page hides."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from pinpress.documents.private_cells import STAND_IN
from pinpress.facts.code import shortened
from pinpress.facts.outputs import shown_lines
from pinpress.model.accounts import Account, Verdict
from pinpress.model.documents import Document
from pinpress.model.facts import Origin
from pinpress.model.outputs import Output
from pinpress.model.runs import Run, RunResult, Script
from pinpress.site.layout.rendered import Shown, Spot


def private_cells(document: Document) -> list[int]:
    return [n for n, cell in enumerate(document.cells) if cell.options.get("private")]


def private_lines(document: Document) -> set[str]:
    """Those that stand in no other cell."""
    private, public = set[str](), set[str]()
    for cell in document.cells if private_cells(document) else ():
        lines = private if cell.options.get("private") else public
        lines.update(map(str.strip, cell.code.split("\n")))
    return private - public - {""}


def is_shown(kind: str, options: Mapping[str, Any]) -> bool:
    """Whether a cell with these options shows an output of this kind."""
    switches = ("include", "output", *(["warning"] if kind == "stderr" else []))
    return not any(options.get(switch) is False for switch in switches)


def without_lines(warnings: str, private: Collection[str]) -> str:
    """A warning quotes the line of code that gave it."""
    lines = warnings.split("\n")
    return "\n".join("" if line.strip() in private else line for line in lines)


def without_private_code(run: Run, document: Document) -> Run:
    """Every line keeps its number, since receipts lead to lines."""
    script, result = run
    if not (script.document and (cells := private_cells(document))):
        return run
    lines, starts = script.source.split("\n"), [first for first, _ in script.cells]
    for cell in cells:
        first, last = starts[cell], script.cell_ends[cell]
        lines[first - 1 : last] = [STAND_IN, *[""] * (last - first)]
    private = private_lines(document)

    def quiet(output: Output) -> Output:
        is_warning = output.kind == "stderr"
        return (
            Output.printed(without_lines(output.text, private), "stderr") if is_warning else output
        )

    outputs = tuple(tuple(map(quiet, cell)) for cell in result.cells)
    return Run(script._replace(source="\n".join(lines)), replace(result, cells=outputs))


def without_hidden_outputs(script: Script, result: RunResult, document: Document) -> RunResult:
    if not script.notebook:
        return result
    cells = (
        tuple(output for output in outputs if is_shown(output.kind, cell.options))
        for cell, outputs in zip(document.cells, result.cells, strict=False)
    )
    return replace(result, cells=tuple(cells))


def listed_outputs(
    every: Sequence[Sequence[Shown]], shown: Sequence[Sequence[Shown]], anchors: Collection[str]
) -> tuple[tuple[Shown, ...], ...]:
    """For a script's page. Of a hidden output it has only what a receipt quotes, and leads to."""

    def quoted(parts: Sequence[Shown]) -> Iterator[Shown]:
        for part in parts:
            rows = [_only(row, anchors) for row in part.rows if _ids(row) & {*anchors}]
            if rows:
                yield part._replace(rows=(*part.rows[: part.is_table], *rows))

    return tuple(
        tuple(seen) if tuple(seen) == tuple(parts) else (*seen, *quoted(parts[len(seen) :]))
        for parts, seen in zip(every, shown, strict=False)
    )


def _ids(row: Spot) -> set[str]:
    return {row.id, *(cell.id for cell in row.cells)}


def _only(row: Spot, anchors: Collection[str]) -> Spot:
    return row._replace(cells=tuple(c if c.id in anchors else Spot(c.id, "…") for c in row.cells))


def without_private_quotes(
    verdict: Verdict, document: Document, runs: Mapping[str, Run]
) -> Verdict:
    """A receipt may quote the line that a number is typed in, or name an output by the code that
    showed it. Of a private line it quotes only the number, and of a private cell's output only
    words that stand in that output."""
    if not (cells := private_cells(document)):
        return verdict
    lines = [f"“{shortened(line.partition('  #')[0])}”" for line in private_lines(document)]
    shown = {
        (run.script.label, "output", cell): "\n".join([*shown_lines(own), *(o.text for o in own)])
        for run in runs.values()
        for cell, own in enumerate(run.result.cells)
        if run.script.document and cell in cells
    }

    def words(text: str, number: str, origin: Origin | None) -> str:
        for line in lines:
            text = text.replace(line, f"“{number}”")
        output = shown.get(origin.output) if origin else None
        if output is None:
            return text
        return re.sub("(?s)(?<=“).*(?=”)", lambda quote: _if_within(quote[0], output), text)

    def quiet(account: Account) -> Account:
        guess = account.account == "unsure"  # which has no origin to go by
        new = account._replace(
            source="" if guess else words(account.source, account.text, account.origin)
        )
        vars(new).update(vars(account), reasons="")
        new.exhibits = tuple(
            e._replace(quote=words(e.quote, e.value or account.text, e.origin))
            for e in account.exhibits
        )
        return new

    return replace(verdict, accounts=tuple(map(quiet, verdict.accounts)))


def _if_within(quote: str, output: str) -> str:
    return quote if all(word in output for word in re.findall(r"\w+", quote)) else "…"
