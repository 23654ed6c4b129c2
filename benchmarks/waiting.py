"""The cases in which an author waits: a slow cell, a large table, many rereads, many figures."""

import random
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from statistics import median

import psutil
from peers import command
from sites import notebook, write_files
from timing import served, timed

FIGURES = """import matplotlib.pyplot as plt
import numpy as np

for n in range(40):
    figure, axes = plt.subplots()
    axes.imshow(np.random.default_rng(n).random((1500, 1500)))
    figure.savefig(f"{n}.png")
    plt.close(figure)
"""


def resumed_and_whole(work: Path, repeats: int) -> tuple[float, float]:
    """Seconds under `serve` until an edit shows: to the last cell, and to the slow first one."""
    root = work / "slow-cell"

    def edition(first: int, last: int) -> str:
        slow = f"import time\nimport matplotlib.pyplot as plt\ntime.sleep(20)  # {first}"
        plot = f"plt.plot([1, 3, 2])\nplt.title('edition {last}');"
        return notebook(("code", slow), ("code", plot))

    write_files(root, {"site.toml": 'formats = ["ipynb"]\n', "posts/a.ipynb": edition(0, 0)})
    with served(command(work, "pinpress"), root) as wait_for:

        def edit(first: int, last: int) -> float:
            time.sleep(0.5)
            start = time.perf_counter()
            (root / "posts/a.ipynb").write_text(edition(first, last), "utf-8")
            wait_for("posts/a/figure-1.svg", f"edition {last}")
            return time.perf_counter() - start

        wait_for("posts/a/figure-1.svg", "edition 0")
        return median(edit(0, n + 1) for n in range(repeats)), edit(1, repeats + 1)


def changed_table(work: Path, rows: int) -> float:
    """Seconds that `pin` takes to refuse a table of five columns whose values have all moved."""
    root, program = work / f"table-{rows}", command(work, "pinpress")

    def table(seed: int, count: int) -> list[list[str]]:
        rng = random.Random(seed)
        values = ([f"{rng.random():.5f}" for _ in range(5)] for _ in range(count))
        head = ["model", "loss", "gain", "recall", "bias", "drop"]
        return [head, *([f"m{n}x", *row] for n, row in enumerate(values))]

    def script(seed: int, count: int) -> str:
        lines = ("".join(cell.rjust(10) for cell in row) for row in table(seed, count))
        return "".join(f"print({line!r})\n" for line in lines)

    head, *body = ("| " + " | ".join(row) + " |" for row in table(0, rows))
    prose = "\n".join(["---\nscripts: [s.py]\n---\n", head, "|---" * 6 + "|", *body, ""])
    write_files(root, {"posts/a.md": prose, "code/s.py": script(0, rows)})
    timed([*program, "pin"], root)
    (root / "code/s.py").write_text(script(1, rows + 1), "utf-8")
    return timed([*program, "pin"], root, statuses=(1,))[0]


def pending_rereads(work: Path, passages: int) -> float:
    """Seconds that `check` takes when each passage stands under an output that has changed."""
    root, program = work / f"rereads-{passages}", command(work, "pinpress")
    names = ["".join(chr(97 + int(digit)) for digit in f"{n:04}") for n in range(passages)]

    def script(seed: int) -> str:
        rng = random.Random(seed)
        return "".join(f"print('score of {name}: {rng.random():.3f}')\n" for name in names)

    prose = "".join(f"The score of {name} is good.\n\n" for name in names)
    files = {
        "posts/a.md": f"---\nscripts: [s.py]\nreread: all\n---\n{prose}",
        "code/s.py": script(0),
    }
    write_files(root, files)
    timed([*program, "pin"], root)
    (root / "code/s.py").write_text(script(1), "utf-8")
    subprocess.run([*program, "pin"], cwd=root, stdout=subprocess.DEVNULL)
    return timed([*program, "check"], root, statuses=(1,))[0]


def figure_memory(work: Path) -> tuple[float, float]:
    """The peak megabytes of a script that saves and closes figures: in a build, and by itself."""
    root = work / "figures"
    write_files(root, {"posts/a.md": '{{ figure("s.py", 1) }}\n', "code/s.py": FIGURES})
    ours = _peak([*command(work, "pinpress"), "pin"], root)
    plain = _peak([sys.executable, "code/s.py"], root)
    shutil.rmtree(root)
    return ours, plain


def _peak(program: list[str], root: Path) -> float:
    """By sampling, since a script's process is no child that the command waits for."""
    process, peak = psutil.Popen(program, cwd=root, stdout=subprocess.DEVNULL), 0
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, *(p.memory_info().rss for p in (process, *process.children(True))))
        time.sleep(0.01)
    if process.returncode:
        sys.exit(f"{program[0]} failed in {root}")
    return peak / 2**20
