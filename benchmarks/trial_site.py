"""A trial as a site that its author works on, and the table of what became of the trials."""

import argparse
import contextlib
import io
import json
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

from trial import FOLDERS, NUMBER, Spot, Trial

import pinpress

Rows = dict[str, tuple[str, str]]  # each title, with the names of its part and its whole
Measure = Callable[[Path], tuple[Counter[str], list[str]]]
Problem = dict[str, Any]


class Post:
    """A trial's site, as its author handles it. `cases` has what went wrong."""

    def __init__(self, root: Path, cases: list[str]) -> None:
        self.root, self.file, self._cases = root, root / "posts/a.qmd", cases

    def pinpress(self, *arguments: str) -> tuple[int, str]:
        out, err = io.StringIO(), io.StringIO()
        with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            return pinpress.main(arguments, site=self.root), out.getvalue()

    def draft(self, trial: Trial, texts: Sequence[str]) -> list[Spot]:
        """Writes the post with these texts for its marks, and returns the spot of each."""
        text, spots = trial.post(texts)
        self.file.parent.mkdir(parents=True, exist_ok=True)
        self.file.write_text(text, encoding="utf-8")
        (self.root / "posts/variant.txt").write_text("")
        (self.root / "site.toml").write_text('formats = ["qmd"]\nreread = "all"\n')
        return spots

    def problems(self, *, warnings: bool = False) -> list[Problem]:
        """But for those that only ask for a pin, or for the site's address."""
        checked = json.loads(self.pinpress("check", "--json")[1])
        found = checked["problems"] + checked["warnings"] * warnings
        assert not [p for p in found if p["code"] in ("script-failed", "bad-input")], found
        return [p for p in found if p["code"] not in ("unpinned", "output-changed", "no-url")]

    def lines(self) -> list[str]:
        return self.file.read_text(encoding="utf-8").split("\n")

    def numbers(self) -> dict[Spot, str]:
        rows = enumerate(map(NUMBER.findall, self.lines()))
        return {(n, k): text for n, texts in rows for k, text in enumerate(texts)}

    def spot(self, problem: Problem) -> Spot:
        n = problem["line"] - 1
        return n, sum(m.end() < problem["column"] for m in NUMBER.finditer(self.lines()[n]))

    def passage(self, n: int) -> set[int]:
        """A line, or all of a table."""
        rows, first, last = [line.startswith("|") for line in (*self.lines(), "")], n, n
        while rows[n] and rows[first - 1]:
            first -= 1
        while rows[n] and rows[last + 1]:
            last += 1
        return set(range(first, last + 1))

    def write(self, spot: Spot, text: str) -> None:
        lines = self.lines()
        line, found = lines[spot[0]], list(NUMBER.finditer(lines[spot[0]]))[spot[1]]
        lines[spot[0]] = line[: found.start()] + text + line[found.end() :]
        self.file.write_text("\n".join(lines), encoding="utf-8")

    def overrule(self, spots: set[Spot]) -> None:
        numbers = self.numbers()
        for spot in spots & numbers.keys():
            self.write(spot, f"[{numbers[spot]}](=given)")

    def note(self, kind: str, line: int, what: str) -> None:
        self._cases.append(f"{self.root.name}: {kind}: {what}\n    {self.lines()[line][:400]}")


def print_table(rows: Rows, columns: dict[str, Counter[str]]) -> None:
    print(f"| | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    for title, (part, whole) in rows.items():
        counts = columns.values()
        cells = (f"{c[part] / max(c[whole], 1):.1%} ({c[part]:,} of {c[whole]:,})" for c in counts)
        print(f"| {title} | {' | '.join(cells)} |")


def report(about: str | None, measure: Measure, rows: Rows) -> None:
    parser = argparse.ArgumentParser(description=about)
    parser.add_argument("folders", nargs="*", type=Path, default=list(FOLDERS.values()))
    parser.add_argument("-v", dest="verbose", action="store_true", help="list each case")
    options = parser.parse_args()
    columns = {}
    with ProcessPoolExecutor() as pool:
        for folder in options.folders:
            total = columns[folder.name.replace("_", " ")] = Counter[str]()
            for count, cases in pool.map(measure, sorted(folder.glob("*.qmd"))):
                total += count
                if options.verbose:
                    print(*cases, sep="\n")
    print_table(rows, columns)
