"""Turns the variables that a script left into facts."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from pinpress import limits
from pinpress.english.words import words
from pinpress.facts.code import Assignment, Code
from pinpress.facts.noise import steady_line
from pinpress.facts.tables import Grid, entries
from pinpress.model.facts import Fact, Origin, Slot
from pinpress.model.runs import Run, Table
from pinpress.numbers.agreement import as_decimal
from pinpress.numbers.reading import Number
from pinpress.numbers.units import unit_in_header
from pinpress.patterns import regex

_POSITION = regex(r"\[\d+\]")
_STEP = regex(r"\[['\"]?(.*?)['\"]?\]|\.(?!loc\[)(\w+)")
_AXES = ("rows", "columns")


def variable_facts(
    name: str, run: Run, code: Code, shown: Collection[str], volatile: Sequence[re.Pattern[str]]
) -> Iterator[Fact]:
    """`name` is the script's in claims, and `shown` has the tables that the document shows."""
    result = run.result
    for variable in dict.fromkeys([*result.small, *result.tables, *result.shapes]):
        made = code.assignments.get(variable, Assignment(0, 0, frozenset(), True))
        origin = Origin(run.script.label, "code", made.cell, made.line, variable)
        base = Fact(
            Decimal(0),
            "variable",
            origin,
            variable,
            f"{name}.{variable}",
            (),
            made.context,
            firm=made.firm,
        )
        leaves, table = result.small.get(variable, ()), result.tables.get(variable)
        if table and variable in shown:
            base = replace(base, origin=origin._replace(part="table"), kind="table")
            yield from _of_table(base, table, volatile)
        elif table and len(table.rows) * len(table.columns) <= limits.HIDDEN_CELLS:
            few = (
                len(table.rows) * (len(table.columns) - table.index_columns) <= limits.TRACED_VALUES
            )
            yield from _of_table(replace(base, shown=few), table, volatile)
        elif not table:
            few = result.saved or len(leaves) <= limits.TRACED_VALUES
            for path, leaf in leaves:
                part = replace(base, key=variable + path, quote=base.quote + path, shown=few)
                if isinstance(leaf, Table):
                    yield from _of_table(part, leaf, volatile, in_a_file=result.saved)
                else:
                    yield from _of_leaf(part, variable, path, leaf, in_a_file=result.saved)
        for axis, size in enumerate(result.shapes.get(variable, ())[:2]):
            yield replace(
                base,
                value=Decimal(size),
                kind="variable",
                origin=origin,
                key=f"{_AXES[axis]} of {variable}",
                quote=f"{base.quote}.shape[1]" if axis else f"len({base.quote})",
                labels=(words(f"{variable} {_AXES[1]}" if axis else variable),),
                context=made.context
                | words("columns features" if axis else "rows observations samples n"),
                shown=False,
                size=True,
            )


def _of_leaf(
    base: Fact, variable: str, path: str, leaf: object, *, in_a_file: bool
) -> Iterator[Fact]:
    """A leaf of a file may be a number as it was written, with a unit."""
    written = leaf if isinstance(leaf, Number) else None
    if (value := written.value if written else as_decimal(leaf)) is None:
        return
    steps = ["".join(step) for step in _STEP.findall(path)]
    slot = None
    if len(steps) > (not in_a_file) and not _POSITION.fullmatch(path[path.rfind("[") :]):
        row = [variable, *steps[:-1]] if in_a_file else steps[:-1]
        slot = Slot(steps[-1] if in_a_file else f"{variable}: {steps[-1]}", " ".join(row))
    elif steps:
        slot = Slot(" ".join([variable, *steps[:-1]]), steps[-1])
    yield replace(
        base,
        value=value,
        labels=tuple(filter(None, (words(variable), words(_POSITION.sub("", path))))),
        firm=base.firm and not _POSITION.search(path),
        percent=bool(written and written.percent),
        unit=(written.unit if written else "") or unit_in_header(steps[-1] if steps else variable),
        slot=slot,
    )


def _of_table(
    base: Fact, table: Table, volatile: Sequence[re.Pattern[str]], *, in_a_file: bool = False
) -> Iterator[Fact]:
    cells = table.shown(None)
    hidden = {
        n
        for n, row in enumerate(cells)
        if volatile and steady_line(" | ".join(row), volatile) is None
    }
    variable = words(base.origin.name)
    for entry in entries(Grid(table.headings(), cells)):
        if entry.row in hidden:
            continue
        exact = as_decimal(table.rows[entry.row][entry.column])
        column, label = table.columns[entry.column], table.labels[entry.row]
        if entry.column < table.index_columns:
            path = f".index[{entry.row}]"
        else:
            path = f".loc[{label!r}]" if table.series else f".loc[{label!r}, {column!r}]"
        yield replace(
            base,
            value=entry.number.value if exact is None else exact,
            percent=entry.number.percent,
            key=f"{base.key}: {entry.key}",
            quote=f"{base.origin.script} has “{entry.key}”" if in_a_file else base.quote + path,
            labels=entry.labels,
            context=base.context | variable,
            firm=base.firm and entry.firm,
            quantum=entry.number.quantum if exact is None else None,
            unit=entry.unit,
            slot=entry.slot._replace(column=f"{base.key}: {entry.slot.column}"),
            cell=(entry.row + 1, entry.column + 1),
            spot=(entry.row + 1, entry.column + 1),
        )
