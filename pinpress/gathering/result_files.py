"""Reads results that were computed elsewhere: JSON, CSV, a notebook's outputs, or any text."""

import json
import pickle
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from pinpress import limits
from pinpress.documents.reading import document_bytes, format_of, read_document
from pinpress.documents.text import decode, read_bytes
from pinpress.facts.tables import unit_of
from pinpress.facts.text_tables import table_at
from pinpress.files import digest
from pinpress.gathering.csv_files import read_csv
from pinpress.gathering.searching.skimming import without_long_lists
from pinpress.gathering.sources import saved_run
from pinpress.model.documents import Source
from pinpress.model.outputs import Output
from pinpress.model.problems import Location
from pinpress.model.runs import Run, RunResult, Script, Table
from pinpress.numbers.reading import read_numbers
from pinpress.terminal import as_shown


def result_file(root: Path, path: str, label: str) -> Run:
    if format_of(path) == "ipynb":
        return results_in(path, document_bytes(root, path), label)
    remedy = "write a summary of it, and check against that"
    return results_in(path, read_bytes(root, path, limits.RESULT_FILE_BYTES, remedy), label)


def results_in(path: str, data: bytes, label: str, *, found: bool = False) -> Run:
    """Of a file that was `found`, the long lists are left out."""
    run = _results_in(path, data, label, found)
    return run._replace(result=replace(run.result, found=True)) if found else run


def _results_in(path: str, data: bytes, label: str, brief: bool) -> Run:
    kind = format_of(path)
    if kind == "ipynb":
        run = saved_run(read_document(path, data), label)
        return run or Run(Script(path, "", label), RunResult(saved=True))
    source = decode(path, data)
    if kind == "json":
        result = _of_json(source, brief)
    elif kind in ("jsonl", "ndjson") and (table := _of_lines(source)):
        result = _of_table(table)
    elif kind in ("csv", "tsv"):
        result = _of_table(read_csv(source))
    else:
        result = RunResult(cells=((Output.printed(as_shown(source.text.encode())),),))
    return Run(Script(path, "", label), replace(result, digest=digest(data), saved=True))


def _of_table(table: Table) -> RunResult:
    return RunResult(small={"rows": (("", table),)}, shapes={"rows": (len(table.rows),)})


def _of_json(source: Source, brief: bool) -> RunResult:
    try:
        found = json.loads(source.text)
        found = without_long_lists(found) if brief else found
        named = found if isinstance(found, dict) else {"rows": found}
        small = {name: tuple(_leaves(value, "")) for name, value in named.items()}
        if table := _by_columns(found):
            small = {"rows": (("", table),)}
        reports = "".join(_reports(found, ""))
        return RunResult(
            cells=((Output.printed(reports),),) if reports else (),
            variables={k: pickle.dumps(v) for k, v in named.items()},
            small=small,
        )
    except (ValueError, RecursionError) as error:
        raise source.at(getattr(error, "pos", 0)).refuse(
            f"this is not valid JSON: {getattr(error, 'msg', 'it is too deep or too large')}",
            "write it again; for a JSON value on each line, name the file .jsonl",
        ) from None


def _reports(value: Any, title: str) -> Iterator[str]:
    """Printed tables that are kept as strings, like scikit-learn's report, each under its keys."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _reports(item, f"{title} {key}".strip())
    elif isinstance(value, str) and table_at(value.lstrip("\n").split("\n"), 0):
        yield f"{title}:\n{value}\n\n\n"


def _of_lines(source: Source) -> Table | None:
    """None unless each line is an object. A nested one gives columns like `test.loss`."""
    records = []
    for number, line in enumerate(source.text.split("\n"), 1):
        try:
            records += [json.loads(line)] if line.strip() else []
        except (ValueError, RecursionError):
            raise Location(source.path, number).refuse(
                "this line is not valid JSON", "write the file again; a run may have been cut short"
            ) from None
    return _records([dict(_flat(r, "")) if isinstance(r, dict) else r for r in records])


def _flat(record: dict[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flat(value, f"{prefix}{key}.")
        elif not isinstance(value, list):
            yield prefix + key, value


def _leaves(value: Any, path: str) -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _leaves(item, f"{path}[{key!r}]")
    elif isinstance(value, list) and (table := _records(value)):
        yield path, table
    elif isinstance(value, list):
        for position, item in enumerate(value):
            yield from _leaves(item, f"{path}[{position}]")
    elif isinstance(value, str) and len(numbers := read_numbers(value[:100])) == 1:
        number = numbers[0]._replace(unit=unit_of(numbers[0], value))  # like "91.2%" or "38.5 ms"
        yield from [] if number.notation else [(path, number)]
    else:
        yield path, value


def _by_columns(found: object) -> Table | None:
    """pandas writes each column as {"0": …, "1": …}. Those are positions, and name no row."""
    if not (isinstance(found, dict) and all(isinstance(cells, dict) for cells in found.values())):
        return None
    positions = list(dict.fromkeys(key for cells in found.values() for key in cells))
    if not all(map(str.isdecimal, positions)):
        return None
    table = _records([{name: cells.get(n) for name, cells in found.items()} for n in positions])
    counted = sorted(positions) == sorted(map(str, range(len(positions))))
    named = table and any(isinstance(cell, str) for cell in table.rows[0])
    return table if counted or named else None


def _records(items: list[Any]) -> Table | None:
    """A list of flat objects is a table, whose rows are known by name and not by position."""
    if not items or not all(isinstance(item, dict) for item in items):
        return None
    if any(isinstance(value, dict | list) for item in items for value in item.values()):
        return None
    columns = tuple(dict.fromkeys(key for item in items for key in item))
    rows = tuple(tuple(item.get(key) for key in columns) for item in items)
    return Table(columns, rows, 0, tuple(range(len(rows))))
