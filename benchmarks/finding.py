"""What it costs to find a README's results, against a check that is given the right files.

    python benchmarks/finding.py

It makes two repositories with the same README, four files of results and 30 commits. The large
one also has 10,000 small files of data and a data set of 1 GB. Each time is the least of seven,
in seconds of CPU, with git's.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

MODELS = ("ridge", "lasso", "forest", "boosting")
METRICS = ("accuracy", "precision", "recall", "f1", "auc")
RESULTS = [f"runs/{model}/metrics.json" for model in MODELS]


def git(root: Path, *arguments: str) -> None:
    who = ("-c", "user.name=A", "-c", "user.email=a@example.org")
    subprocess.run(["git", *who, *arguments], cwd=root, check=True, capture_output=True)


def write(file: Path, text: str) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)


def add_data(root: Path, rng: random.Random) -> None:
    for n in range(10_000):
        values = [round(rng.random(), 4) for _ in range(20)]
        name, text = [
            (f"annotations/{n // 500}/{n}.json", json.dumps({"id": n, "box": values})),
            (
                f"signals/{n // 500}/{n}.csv",
                "t,x\n" + "\n".join(map("{},{}".format, range(20), values)),
            ),
            (f"texts/{n // 500}/{n}.txt", f"Review {n}: it was fine, {values[0]} out of 1.\n" * 10),
        ][n % 3]
        write(root / name, text)
    rows = "".join(f"{n},{rng.random():.6f},{rng.random():.6f}\n" for n in range(45_000))
    with (root / "train.csv").open("w") as file:
        while file.tell() < 1_000_000_000:
            file.write(rows)


def make(root: Path, *, large: bool) -> None:
    """The README is as the 20th commit wrote it, and one model was run again since."""
    rng = random.Random(0)
    git(root, "init")
    git(root, "config", "core.compression", "1")
    if large:
        add_data(root, random.Random(1))
    for commit in range(30):
        scores = {m: {k: round(rng.uniform(0.6, 0.95), 5) for k in METRICS} for m in MODELS}
        for model, path in zip(MODELS, RESULTS, strict=True):
            if commit < 20 or (commit, model) == (25, "forest"):
                write(root / path, json.dumps(scores[model]))
        if commit < 20:
            rows: list[tuple[str, ...]] = [("model", *METRICS), ("---",) * 6]
            rows += [(m, *(f"{x:.3f}" for x in scores[m].values())) for m in MODELS]
            write(root / "README.md", "".join(f"| {' | '.join(row)} |\n" for row in rows))
        write(root / "train.py", f"SEED = {commit}\n")
        git(root, "add", ".")
        git(root, "commit", "-m", "Work")


def check(root: Path, *flags: str) -> tuple[float, float, int]:
    """Seconds of CPU, megabytes of memory, and problems. The cache starts empty."""
    with tempfile.TemporaryDirectory() as cache:
        command = [sys.executable, "-m", "pinpress", "check", "README.md", "--json", *flags]
        with subprocess.Popen(
            command,
            cwd=root,
            env=os.environ | {"XDG_CACHE_HOME": cache},
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        ) as process:
            assert process.stdout
            report, (_, _, usage) = json.load(process.stdout), os.wait4(process.pid, 0)
        return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000, len(report["problems"])


def main() -> None:
    given = [word for path in RESULTS for word in ("--against", path)]
    for large in (False, True):
        with tempfile.TemporaryDirectory() as folder:
            make(root := Path(folder), large=large)
            rounds = [(check(root, *given), check(root)) for _ in range(7)]
            named, found = (min(runs) for runs in zip(*rounds, strict=True))
        print(
            f"{'large' if large else 'small'}: given {named[0]:.2f} s, found {found[0]:.2f} s"
            f" ({found[0] / named[0]:.2f} times), {found[1]:.0f} MB;"
            f" {named[2]} and {found[2]} problems"
        )


if __name__ == "__main__":
    main()
