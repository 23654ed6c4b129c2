"""Measures `check` with no set-up: python benchmarks/linting.py FOLDER [-v]

FOLDER holds a clone of each repository that docs/tracing.md lists, with its history.
"""

import argparse
import contextlib
import difflib
import io
import json
import random
import re
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import trial
from tracing import HALVES, read_labels
from trial_site import print_table

import pinpress
from pinpress.run.runner import Runner
from pinpress.targets import Targets

Notebook = dict[str, Any]
_FIGURE = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?")


def git(folder: Path, *arguments: str) -> bytes:
    who = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@example.org"]
    return subprocess.run(["git", *who, *arguments], cwd=folder, capture_output=True).stdout


def with_history(folder: Path, *versions: Notebook) -> Path:
    """Commits all but the last, which is left in the work tree."""
    git(folder, "init")
    for version in versions:
        git(folder, "add", ".")
        git(folder, "commit", "-m", "A version")
        (folder / "a.ipynb").write_text(json.dumps(version, indent=1), "utf-8")
    return folder / "a.ipynb"


def as_notebook(text: str, variant: int) -> Notebook:
    """A trial, with each line of its prose in a cell of its own, and its outputs saved."""
    with tempfile.TemporaryDirectory() as folder, closing(Runner()) as runner:
        Path(folder, "a.qmd").write_text(text, "utf-8")
        Path(folder, "variant.txt").write_text("x" * variant)
        with Targets(folder, ["a.qmd"], run=True).subjects(runner) as ([subject], _):
            shown = iter(subject.facts.runs["post"].result.cells)
    cells: list[dict[str, Any]] = []
    for n, piece in enumerate(trial.CELL.split(text)):
        outputs = [
            {"output_type": "display_data", "data": dict(o.forms), "metadata": {}}
            if o.kind == "display"
            else {"output_type": "stream", "name": o.kind, "text": o.text}
            for o in (next(shown) if n % 2 else ())
        ]
        kind = {"cell_type": "code", "outputs": outputs} if n % 2 else {"cell_type": "markdown"}
        cells.append(kind | {"source": piece, "metadata": {}})
    return {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}


def rerun_trial(path: Path) -> Counter[str]:
    one, count = trial.Trial(path), Counter[str]()
    text, spots = one.post(one.texts(0))
    lines, first = text.split("\n"), as_notebook(text, 0)
    for variant in trial.VARIANTS:
        with tempfile.TemporaryDirectory() as folder:
            with_history(Path(folder), first, as_notebook(text, variant))
            result = pinpress.check(folder, ["a.ipynb"])
        pointed, passages = set(), set()
        for p in (*result.problems, *result.warnings):
            line = first["cells"][(p.cell or 1) - 1]["source"].split("\n")[p.line - 1]
            pointed.add((line, sum(m.end() < p.column for m in trial.NUMBER.finditer(line))))
            passages |= {line[:1] == "|" or line} if p.code == "reread" else set()
        for (n, k), mark, value in zip(spots, one.marks, one.values(variant), strict=True):
            if not mark.words and not mark.holds(trial.NUMBER.findall(lines[n])[k], value):
                count["stale"] += 1
                count["shown"] += (lines[n], k) in pointed or (
                    lines[n][:1] == "|" or lines[n]
                ) in passages
    return count


class Correction(NamedTuple):
    """A commit changed a result, and the number that quotes it."""

    where: str
    before: Notebook
    after: Notebook
    cell: int
    span: tuple[int, int]  # of the new number, in that cell
    old: str


def _values_near(notebook: Notebook, cell: int) -> list[float]:
    near = notebook["cells"][max(cell - 3, 0) : cell + 2]
    outputs = (o for c in near for o in c.get("outputs", ()))
    texts = ("".join(o.get("text") or o.get("data", {}).get("text/plain", "")) for o in outputs)
    return [
        float(n.replace(",", "")) for text in texts for n in _FIGURE.findall(text) if len(n) < 30
    ]


def _quotes(text: str, values: list[float]) -> bool:
    half = 0.5001 * 10.0 ** -len(text.partition(".")[2])
    return any(
        abs(v * scale - float(text.replace(",", ""))) <= half for v in values for scale in (1, 100)
    )


def corrections(file: Path) -> Iterator[Correction]:
    """Found with no help from the checks: by a diff of the prose, and the outputs near it."""
    commits = git(file.parent, "log", "--format=%H", "--", file.name).decode().split()
    versions = []
    for commit in commits:
        with contextlib.suppress(ValueError):
            versions.append(
                (commit, json.loads(git(file.parent, "show", f"{commit}:./{file.name}")))
            )
    for (commit, after), (_, before) in pairwise(versions):
        prose = [
            {
                n: "".join(c["source"])
                for n, c in enumerate(v.get("cells", ()))
                if c["cell_type"] == "markdown"
            }
            for v in (before, after)
        ]
        shapes = {_FIGURE.sub("#", text): n for n, text in prose[0].items()}
        for n, text in prose[1].items():
            if text in prose[0].values():
                continue
            for shape in difflib.get_close_matches(_FIGURE.sub("#", text), shapes, 1, 0.95):
                olds, news = _FIGURE.findall(prose[0][shapes[shape]]), list(_FIGURE.finditer(text))
                then, now = _values_near(before, shapes[shape]), _values_near(after, n)
                for old, new in zip(olds, news, strict=True) if len(olds) == len(news) else ():
                    digits = min(len(re.sub(r"\D", "", x).lstrip("0")) for x in (old, new[0]))
                    moved = _quotes(old, then) and _quotes(new[0], now) and not _quotes(old, now)
                    if digits > 1 and moved:
                        yield Correction(
                            f"{file.name} {commit[:7]}", before, after, n, new.span(), old
                        )


def put_back(file: Path) -> tuple[Counter[str], list[str]]:
    count, cases = Counter[str](), []
    for where, before, after, cell, (start, end), old in corrections(file):
        stale = json.loads(json.dumps(after))
        right = "".join(after["cells"][cell]["source"])
        stale["cells"][cell]["source"] = wrong = right[:start] + old + right[end:]
        line, column = wrong.count("\n", 0, start) + 1, start - wrong.rfind("\n", 0, start)
        with tempfile.TemporaryDirectory() as folder:
            notebook = with_history(Path(folder), before, stale)
            result = pinpress.check(folder, ["a.ipynb"])
            with contextlib.redirect_stdout(io.StringIO()):
                pinpress.main(["fix", "a.ipynb"], site=folder)
            fixed = json.loads(notebook.read_text("utf-8"))["cells"][cell]["source"]
        here = (
            p for p in (*result.problems, *result.warnings) if (p.cell, p.line) == (cell + 1, line)
        )
        reported = any(p.code != "reread" and 0 <= column - p.column <= 2 for p in here)
        position = len(_FIGURE.findall(right[:start]))
        written = _FIGURE.findall(fixed)[position]
        otherwise = written.replace(",", "") not in (
            x.replace(",", "") for x in (old, right[start:end])
        )
        count.update(
            {
                "corrections": 1,
                "reported": reported,
                "rewritten": written != old,
                "otherwise": otherwise,
            }
        )
        if otherwise or not reported:
            cases.append(
                f"{where}: {old}, by fix {written}: {right[max(start - 70, 0) : end + 30]!r}"
            )
    return count, cases


def spoiled_tables() -> Counter[str]:
    rng, count = random.Random(0), Counter[str]()
    for rows, columns in ((5, 5), (7, 5), (40, 12), (400, 8)):
        names = ["model", *(f"score {chr(97 + n) * 3}" for n in range(columns))]
        true = [
            [f"run{n}", *(f"{rng.uniform(0.1, 0.9):.4f}" for _ in names[1:])] for n in range(rows)
        ]
        typed = [[name, *(f"{float(x) + 0.01:.3f}" for x in values)] for name, *values in true]
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "r.csv").write_text("\n".join(map(",".join, [names, *true])))
            Path(folder, "a.md").write_text(
                "\n".join(f"|{'|'.join(r)}|" for r in [names, "-" * len(names), *typed])
            )
            problems = pinpress.check(folder, ["a.md"], against=["r.csv"]).problems
        count.update({"cells": rows * columns, "found": len({p.where for p in problems})})
    return count


def on_repositories(corpus: Path, folders: tuple[str, ...]) -> Counter[str]:
    real, count = read_labels("real_problems.tsv"), Counter[str]()
    result = pinpress.check(corpus, folders)
    count["notebooks"] = sum(path.endswith(".ipynb") for path in result.posts)
    for p in (*result.problems, *(w for w in result.warnings if w.code == "unaccounted")):
        kind = "warnings" if p.warning else "problems"
        count.update({kind: 1, f"real {kind}": (p.file, p.cell or 0, p.line, p.column) in real})
    return count


ROWS = {
    "trials, rerun with no pin: stale numbers reported, or in a passage to reread": (
        "shown",
        "stale",
    ),
    "authors' own corrections, put back: reported": ("reported", "corrections"),
    "those that `fix` writes otherwise than the author did": ("otherwise", "rewritten"),
    "wrong cells of a table that has a file of results: reported": ("found", "cells"),
    "problems on real repositories that are real": ("real problems", "problems"),
    "warnings for unexplained results, per 100 notebooks": ("warnings", "notebooks"),
    "those that are worth a correction": ("real warnings", "warnings"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("-v", dest="verbose", action="store_true", help="list what was missed")
    options = parser.parse_args()
    corpus, columns = options.corpus.resolve(), {}
    with ProcessPoolExecutor() as pool:
        for (name, folders), trials in zip(HALVES.items(), trial.FOLDERS.values(), strict=True):
            total = sum(pool.map(rerun_trial, sorted(trials.glob("*.qmd"))), spoiled_tables())
            files = sorted(f for folder in folders for f in (corpus / folder).rglob("*.ipynb"))
            for count, cases in pool.map(put_back, files):
                total += count
                print(
                    *cases * options.verbose, sep="\n", end="\n" * bool(cases and options.verbose)
                )
            columns[name] = total + on_repositories(corpus, folders)
    print_table(ROWS, columns)


if __name__ == "__main__":
    main()
