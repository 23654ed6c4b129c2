"""Measures tracing on other authors' notebooks: python benchmarks/tracing.py FOLDER

FOLDER holds a checkout of each repository that docs/tracing.md lists, under its own name.
"""

import argparse
import csv
import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from pinpress.checks.audit import with_number
from pinpress.checks.verdicts import Check
from pinpress.documents.reading import read_document
from pinpress.facts.index import Facts
from pinpress.gathering.sources import saved_run
from pinpress.model.accounts import Account, Verdict
from pinpress.model.documents import Document
from pinpress.model.problems import errors
from pinpress.numbers.agreement import agrees, rewrite
from pinpress.numbers.prose import numbers_of
from pinpress.store import Memo

HALVES = {
    "tuned on": ("textbook/chapters", "pytudes/ipynb", "course22"),
    "held out": ("course-notes/content", "handson-ml3"),
}
OPEN = ("traced", "unsure", "unaccounted")
Spot = tuple[str, int, int, int]


class Notebook(NamedTuple):
    document: Document
    facts: Facts
    verdict: Verdict


def read_labels(name: str) -> dict[Spot, dict[str, str]]:
    lines = Path(__file__).with_name(name).read_text("utf-8").splitlines()
    rows = csv.DictReader((line for line in lines if line[0] != "#"), delimiter="\t")
    return {(r["notebook"], int(r["cell"]), int(r["line"]), int(r["column"])): r for r in rows}


def lint(document: Document, facts: Facts) -> Verdict:
    return Check(document, facts, None, Memo()).verdict


def notebooks(corpus: Path, folder: str) -> Iterator[Notebook]:
    """Those with saved outputs."""
    for file in sorted((corpus / folder).rglob("*.ipynb")):
        document = read_document(file.relative_to(corpus).as_posix(), file.read_bytes())
        run = saved_run(document)
        if run and any(run.result.cells):
            facts = Facts(document, {"post": run})
            yield Notebook(document, facts, lint(document, facts))


def decoy(prose: Notebook, cells: Notebook) -> tuple[Document, Facts]:
    return prose.document, Facts(prose.document, cells.facts.runs)


def spoiled(notebook: Notebook, rng: random.Random) -> Iterator[tuple[Account, Document]]:
    """For each number that is traced to an output: its paragraph, with it moved by 1 to 20%."""
    results = {
        account.start: account
        for account in notebook.verdict.accounts
        if account.account == "traced" and account.origin and account.origin.part == "output"
    }
    for passage in notebook.document.passages:
        for number in numbers_of(passage):
            if account := results.get(passage.offsets[number.start]):
                value = number.value * Decimal(1 + rng.choice((-1, 1)) * rng.uniform(0.01, 0.2))
                moved = rewrite(number, passage.text, value)
                if not (moved.obstacle or agrees(value, number)):
                    changed = with_number(passage, number, moved.text)
                    yield account, replace(notebook.document, passages=(changed,))


def score(found: list[Notebook], sample: str) -> Counter[str]:
    labels, counts = read_labels(sample), Counter[str]()
    for a in (account for notebook in found for account in notebook.verdict.accounts):
        if label := labels.get((a.file, a.cell or 0, a.line, a.column)):
            traced, quoted = a.account == "traced", label["label"] == "quoted"
            right = traced and str(a.source_cell) in label["sources"].split(",")
            right = right and label["label"] in ("quoted", "cut")
            found_it = right and quoted
            counts += Counter(traced=traced, right=right, quoted=quoted, found=found_it)
    return counts


def measure(found: list[Notebook]) -> Counter[str]:
    """What needs no labels, but for the list of problems that are real."""
    real = read_labels("real_problems.tsv")
    counts, rng = Counter({"notebooks": len(found)}), random.Random(0)
    for position, notebook in enumerate(found):
        other = found[(position + len(found) // 2) % len(found)]
        for a in lint(*decoy(notebook, other)).accounts:
            counts["decoys"] += a.account in OPEN
            counts["decoys traced"] += a.account == "traced"
        for a, document in spoiled(notebook, rng):
            problems = lint(document, notebook.facts).problems
            counts["spoiled"] += 1
            codes = {p.code for p in problems if (p.line, p.column) == (a.line, a.column)}
            counts += Counter(mismatch="mismatch" in codes, reported=bool(codes))
        for p in errors(notebook.verdict.problems):
            counts["false"] += (p.file, p.cell or 0, p.line, p.column) not in real
    return counts


ROWS = {
    "`traced` numbers whose source is the right one": ("right", "traced"),
    "numbers that quote an output or a literal, and are `traced` to it": ("found", "quoted"),
    "decoy prose that gets `traced`": ("decoys traced", "decoys"),
    "spoiled results that `check` with no history reports, or warns of": ("reported", "spoiled"),
    "those that it calls a mismatch": ("mismatch", "spoiled"),
    "false problems from `check`, per notebook": ("false", "notebooks"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    corpus = parser.parse_args().corpus
    tuned, held = (
        [n for folder in folders for n in notebooks(corpus, folder)] for folders in HALVES.values()
    )
    # Both samples are drawn from all the repositories. The errors in labels.tsv have been read.
    halves = {
        "tuned on": measure(tuned) + score(tuned + held, "labels.tsv"),
        "held out": measure(held) + score(tuned + held, "labels_held_out.tsv"),
    }
    print(f"| | {' | '.join(halves)} |\n|---|{'--:|' * len(halves)}")
    for title, (part, whole) in ROWS.items():
        cells = (f"{c[part] / c[whole]:.1%} ({c[part]:,} of {c[whole]:,})" for c in halves.values())
        print(f"| {title} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
