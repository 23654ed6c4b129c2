"""Publishes each trial, reruns it with other results, and counts what is false on the page.

    python benchmarks/rerun.py [FOLDER…] [-v]

The author is honest but does no more than they are told. They run `fix`, correct each number that
a problem points at, correct all of a passage that they are asked to reread, and accept the rest.
"""

import shutil
import tempfile
from collections import Counter
from pathlib import Path

from trial import NUMBER, VARIANTS, Spot, Trial
from trial_site import Post, report


def publish(trial: Trial, post: Post, count: Counter[str]) -> list[Spot]:
    """The first publication. Returns the spot of each mark."""
    spots = post.draft(trial, trial.texts(0))
    results = {spot for spot, mark in zip(spots, trial.marks, strict=True) if not mark.words}
    count["results"] += len(results)
    for _ in range(4):
        problems = post.problems()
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

    def correct(self, count: Counter[str]) -> set[int]:
        """Answers problems until the post is pinned. Returns the passages shown by themselves."""
        post, asked, bothered = self.post, set[Spot](), set[int]()
        for _ in range(8):
            problems = post.problems()
            rereads = [p for p in problems if p["code"] == "reread"]
            reread = {n for p in rereads for n in post.passage(p["line"] - 1)}
            pointed = {post.spot(p) for p in problems if p["code"] != "reread"}
            alone = {n for p in rereads if "minor" not in p for n in post.passage(p["line"] - 1)}
            alone |= {line for line, _ in pointed}
            bothered |= {min(post.passage(n)) for n in alone}
            for (line, first), words in list(self.false_words):
                spots = ((line, first + k) for k, _ in enumerate(NUMBER.findall(words)))
                if line in reread or not pointed.isdisjoint(spots):
                    self.false_words.remove(((line, first), words))
                    if line not in alone:
                        count["false words among the rest"] += 1
                        post.note("only among the rest", line, words)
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
    bothered = run.correct(count)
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
    "false numbers that `fix` writes, or `review` fills in": ("false rewrites", "stale"),
    "stale numbers that are published": ("wrong numbers published", "stale"),
    "false statements in words that are published": ("false words published", "false words"),
    "false statements that are only among the passages confirmed together": (
        "false words among the rest",
        "false words",
    ),
    "passages shown by themselves that had nothing wrong": (
        "needless passages",
        "passages pointed at",
    ),
    "stale numbers that `fix` mends, with no answer given": ("mended", "stale"),
    "true numbers called wrong at the first pin": ("false errors", "results"),
}

if __name__ == "__main__":
    report(__doc__, measure, ROWS)
