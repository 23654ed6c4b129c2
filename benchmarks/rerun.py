"""Publishes each trial, reruns it with other results, and counts what is false on the page.

    python benchmarks/rerun.py [FOLDER…] [-v]

The author is honest but does no more than they are told. They run `fix`, correct each number that
a problem points at, correct all of a passage that they are asked to reread, and accept the rest.
"""

import argparse
import contextlib
import io
import json
import shutil
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

from trial import HALVES, NUMBER, VARIANTS, Spot, Trial

import pinpress

Problem = dict[str, Any]


class Post:
    """A trial's site, as its author handles it. `cases` has what went wrong."""

    def __init__(self, root: Path, cases: list[str]) -> None:
        self.root, self.file, self._cases = root, root / "posts/a.qmd", cases

    def pinpress(self, *arguments: str) -> tuple[int, str]:
        out, err = io.StringIO(), io.StringIO()
        with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            return pinpress.main(arguments, site=self.root), out.getvalue()

    def problems(self) -> list[Problem]:
        found = json.loads(self.pinpress("check", "--json")[1])["problems"]
        assert not [p for p in found if p["code"] in ("script-failed", "bad-input")], found
        return [p for p in found if p["code"] not in ("unpinned", "output-changed")]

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


def publish(trial: Trial, post: Post, count: Counter[str]) -> list[Spot]:
    """The first publication. Returns the spot of each mark."""
    text, spots = trial.first_post()
    post.file.parent.mkdir(parents=True)
    post.file.write_text(text, encoding="utf-8")
    (post.root / "posts/variant.txt").write_text("")
    (post.root / "site.toml").write_text('formats = ["qmd"]\nreread = "strict"\n')
    results = {spot for spot, mark in zip(spots, trial.marks, strict=True) if not mark.words}
    count["results"] += len(results)
    for attempt in range(4):
        problems = post.problems()
        for problem in problems if not attempt else ():
            if post.spot(problem) in results:
                count["first questions"] += 1
                post.note("first question", problem["line"] - 1, problem["message"])
        false = [
            p for p in problems if p["code"] != "unaccounted" or "the code gives" in p["message"]
        ]
        count["false errors"] += len(false)
        for problem in false:
            post.note("false error", problem["line"] - 1, problem["message"])
        post.overrule(set(map(post.spot, false)))
        if post.pinpress("pin", "--accept")[0] == 0:
            return spots
    raise AssertionError(f"{trial.name} can't be pinned: {problems}")


class Rerun:
    """The truth about a post after one rerun."""

    def __init__(self, trial: Trial, post: Post, spots: list[Spot], variant: int) -> None:
        marked = list(zip(spots, trial.marks, trial.values(variant), strict=True))
        self.post, self.before = post, post.numbers()
        self.results = {spot: (mark, value) for spot, mark, value in marked if not mark.words}
        self.false_words = [(spot, m.words) for spot, m, value in marked if m.words and not value]
        (post.root / "posts/variant.txt").write_text("x" * variant)

    def truth(self, spot: Spot) -> str:
        if spot not in self.results:
            return self.before[spot]
        mark, value = self.results[spot]
        return mark.text(value).rstrip("%") + "%" * self.before[spot].endswith("%")

    def wrong(self) -> set[Spot]:
        numbers = self.post.numbers()
        return {s for s, (mark, value) in self.results.items() if not mark.holds(numbers[s], value)}

    def fix(self, count: Counter[str]) -> None:
        stale = self.wrong()
        self.post.pinpress("fix")
        after, left = self.post.numbers(), self.wrong()
        changed = {spot for spot, text in self.before.items() if after[spot] != text}
        spoiled = changed - (self.results.keys() - left)
        for spot in spoiled:
            what = f"{self.before[spot]} became {after[spot]}, for {self.truth(spot)}"
            self.post.note("false rewrite", spot[0], what)
        count.update({"stale": len(stale), "mended": len(stale - left)})
        count.update({"false rewrites": len(spoiled), "false words": len(self.false_words)})
        count["wrong numbers published"] += len(spoiled - self.results.keys())

    def correct(self) -> set[int]:
        """Answers problems until the post is pinned. Returns the passages that were pointed at."""
        post, asked, bothered = self.post, set[Spot](), set[int]()
        for _ in range(8):
            problems = post.problems()
            lines = (post.passage(p["line"] - 1) for p in problems if p["code"] == "reread")
            reread = set[int]().union(*lines)
            pointed = {post.spot(p) for p in problems if p["code"] != "reread"}
            bothered |= {min(post.passage(n)) for n in reread | {line for line, _ in pointed}}
            self.false_words = [
                ((line, first), words)
                for (line, first), words in self.false_words
                if line not in reread
                and not any(
                    (line, first + k) in pointed for k, _ in enumerate(NUMBER.findall(words))
                )
            ]
            now = self.wrong()
            for spot in now:
                if spot in pointed or spot[0] in reread:
                    post.write(spot, self.truth(spot))
            post.overrule({spot for spot in pointed if spot in asked or spot not in now})
            asked |= pointed
            confirm = ["--confirm"] if reread else []
            if not pointed and post.pinpress("pin", "--accept", *confirm)[0] == 0:
                return bothered
        raise AssertionError(f"{post.root.name} can't be pinned: {problems}")


def rerun(run: Rerun, count: Counter[str]) -> None:
    post = run.post
    run.fix(count)
    false_lines = {line for line, _ in (*run.wrong(), *(spot for spot, _ in run.false_words))}
    bothered = run.correct()
    numbers, needless = post.numbers(), [n for n in bothered if not post.passage(n) & false_lines]
    for spot in run.wrong():
        post.note("wrong number", spot[0], f"{numbers[spot]} for {run.truth(spot)}")
    for (line, _), words in run.false_words:
        post.note("false words", line, words)
    for line in needless:
        post.note("needless", line, "")
    count["wrong numbers published"] += len(run.wrong())
    count["false words published"] += len(run.false_words)
    count.update({"passages pointed at": len(bothered), "needless passages": len(needless)})


def measure(path: Path) -> tuple[Counter[str], list[str]]:
    trial, count, cases = Trial(path), Counter[str](), list[str]()
    with tempfile.TemporaryDirectory() as folder:
        first = Post(Path(folder, f"{trial.name} 0"), cases)
        spots = publish(trial, first, count)
        for variant in VARIANTS:
            post = Post(Path(folder, f"{trial.name} {variant}"), cases)
            shutil.copytree(first.root, post.root)
            rerun(Rerun(trial, post, spots, variant), count)
    return count, cases


ROWS = {
    "false numbers written by `fix`": ("false rewrites", "stale"),
    "stale numbers that are published": ("wrong numbers published", "stale"),
    "false statements in words that are published": ("false words published", "false words"),
    "stale numbers that `fix` mends": ("mended", "stale"),
    "results that need a decision at the first pin": ("first questions", "results"),
    "true numbers called wrong at the first pin": ("false errors", "results"),
    "passages pointed at that had nothing wrong": ("needless passages", "passages pointed at"),
}


def print_table(rows: dict[str, tuple[str, str]], columns: dict[str, Counter[str]]) -> None:
    print(f"| | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    for title, (part, whole) in rows.items():
        counts = columns.values()
        cells = (f"{c[part] / max(c[whole], 1):.1%} ({c[part]:,} of {c[whole]:,})" for c in counts)
        print(f"| {title} | {' | '.join(cells)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, default=list(HALVES.values()))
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
    print_table(ROWS, columns)


if __name__ == "__main__":
    main()
