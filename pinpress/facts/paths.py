"""Names the values in files of results by their keys, and by the words of their files' paths."""

import posixpath
import re
from collections.abc import Iterable, Mapping

from pinpress.english.words import words
from pinpress.model.facts import Fact
from pinpress.model.runs import OWN_CODE, Run
from pinpress.patterns import regex

_TABLES = (".csv", ".tsv", ".jsonl", ".ndjson")
_KEY = regex(r"\[['\"]?(.*?)['\"]?\]")


def names_of(fact: Fact) -> tuple[str, ...]:
    """The outermost first: the keys that lead to it, then its row's names and its column's."""
    if fact.kind == "variable" and fact.cell is None:
        return fact.origin.name, *_KEY.findall(fact.key.removeprefix(fact.origin.name))
    if fact.slot is None:
        return (fact.key.partition(" ")[2],)
    path, _, column = (
        fact.slot.column.rpartition(": ") if fact.kind == "variable" else ("", "", fact.slot.column)
    )
    outer = [fact.origin.name, *_KEY.findall(path)] if path and path != "rows" else []
    return *outer, *filter(None, fact.slot.row.split(", ")), column


def label_by_paths(facts: Iterable[Fact], runs: Mapping[str, Run]) -> dict[str, str]:
    """Adds what tells each file from its like to its values' rows, and returns that by label."""
    labels = [
        run.script.label for name, run in runs.items() if name != OWN_CODE and run.result.saved
    ]
    by_file: dict[str, list[Fact]] = {label: [] for label in labels}
    for fact in facts if by_file else ():
        if fact.origin.script in by_file and fact.kind != "literal":
            by_file[fact.origin.script].append(fact)
    measures = {
        label: {names_of(f)[-1] for f in own if not f.size} for label, own in by_file.items()
    }
    names = _distinct_words(measures)
    found = {run.script.label for run in runs.values() if run.result.found}
    for label, own in by_file.items():
        row, path = words(names[label]), words(posixpath.splitext(label)[0])
        for fact in own:
            fact.context |= path
            if fact.size and fact.origin.script.endswith(_TABLES):  # which counts what it lists
                fact.labels = (words(posixpath.splitext(posixpath.basename(label))[0]),)
                fact.words, fact.quote = fact.labels[0], f"the number of rows in {label}"
                continue
            if fact.kind == "variable" and fact.cell is None and (row or label in found):
                fact.quote = f"{label} has “{'.'.join(names_of(fact))}”"
            if row and fact.labels:
                fact.labels = (fact.labels[0], row.union(*fact.labels[1:]))
                fact.words |= row
    return names


def _distinct_words(measures: Mapping[str, Iterable[str]]) -> dict[str, str]:
    """By each file's path: what tells it from the others that measure the same things. Of
    `runs/ridge/scores.json` beside `runs/lasso/scores.json` that is "ridge". It is empty for a
    file that is the only one of its kind."""
    kinds = {path: frozenset(names) for path, names in measures.items()}
    parts = {path: re.findall(r"\d+\.\d+|[^\W_]+", posixpath.splitext(path)[0]) for path in kinds}
    found = {}
    for path, own in kinds.items():
        alike = [
            set(parts[other])
            for other, theirs in kinds.items()
            if 2 * len(own & theirs) >= max(len(own), len(theirs), 1)
        ]
        shared = set.intersection(*alike) if alike else set(parts[path])
        found[path] = " ".join(part for part in parts[path] if part not in shared)
    return found
