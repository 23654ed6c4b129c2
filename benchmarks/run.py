"""Times pinpress and its peers on the same sites, and prints the table of docs/performance.md."""

import argparse
import os
import platform
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from urllib.request import ProxyHandler, build_opener

from peers import build_arguments, command, version_of
from sites import edit_prose, edit_script, write_site

Edit = Callable[[Path, str, int], None]
BUILT = (
    "public",
    ".pinpress",
    "site",
    "_site",
    "_freeze",
    ".quarto",
    "posts/.jupyter_cache",
    "output",
)


class Bench:
    """One tool on one site. Times are medians of whole commands, in seconds."""

    def __init__(
        self, work: Path, tool: str, repeats: int, count: int, size: int = 5000, code: bool = False
    ) -> None:
        self.root, self.tool, self.repeats = work / f"site-{tool}", tool, repeats
        self.program = command(work, tool)
        self.count = count
        self.megabytes = 0.0
        self.edits = 0
        write_site(self.root, tool, count, size=size, code=code)
        if tool == "pinpress" and code:
            self.time(["pin"])

    def time(self, arguments: list[str]) -> float:
        os.sync()  # so that no run pays for writing out the files of the one before
        start = time.perf_counter()
        process = subprocess.Popen(
            [*self.program, *arguments], cwd=self.root, stdout=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = status
        if status:
            sys.exit(f"{self.tool} failed in {self.root}")
        self.megabytes = max(
            self.megabytes, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        )
        return seconds

    def from_nothing(self) -> float:
        def once() -> float:
            for folder in BUILT:
                shutil.rmtree(self.root / folder, ignore_errors=True)
            return self.time(build_arguments(self.tool))

        return self._median("from nothing", once)

    def after(self, edit: Edit) -> float:
        def once() -> float:
            self._edit(edit)
            return self.time(build_arguments(self.tool))

        return self._median(edit.__name__, once)

    def served(self) -> float:
        """From saving a script until its page, as served, shows the edit."""
        opener = build_opener(ProxyHandler({}))
        with subprocess.Popen(
            [*self.program, "serve", "--port", "0"],
            cwd=self.root,
            stdout=subprocess.PIPE,
            text=True,
        ) as server:
            assert server.stdout
            url = next(line for line in server.stdout if line.startswith("serving")).split()[1]

            def once() -> float:
                time.sleep(0.5)
                start = time.perf_counter()
                post = self._edit(edit_script)
                while b"edited" not in opener.open(f"{url}posts/p{post}/figure-1.svg").read():
                    if time.perf_counter() - start > 60:
                        sys.exit("serve never showed the edit")
                    time.sleep(0.02)
                return time.perf_counter() - start

            try:
                once()  # the first edit starts the worker
                return self._median("served", once)
            finally:
                server.terminate()

    def _edit(self, edit: Edit) -> int:
        """Of a recent post, as real edits are: it is in the feed and on the home page."""
        self.edits += 1
        post = self.count - 1 - self.edits % 20
        edit(self.root, self.tool, post)
        return post

    def _median(self, what: str, once: Callable[[], float]) -> float:
        times = [once() for _ in range(self.repeats)]
        print(self.tool, self.count, what, *(f"{t:.2f}" for t in times), file=sys.stderr)
        return median(times)


def row(
    work: str,
    ours: float,
    peer: str,
    theirs: float,
    target: float,
    *,
    slower: bool = False,
    also: tuple[str, bool] = ("", True),
) -> None:
    ratio = ours / theirs if slower else theirs / ours
    met = (ratio <= target if slower else ratio >= target) and also[1]
    wanted = f"at most {target:g}×" if slower else f"{target:g}× faster"
    print(
        f"| {work} | {ours:.2f} s | {peer} {theirs:.2f} s | {ratio:.1f}×"
        f" | {wanted}{also[0]} | {'met' if met else '**missed**'} |",
        flush=True,
    )


def scripts(work: Path, repeats: int, quarto: bool) -> None:
    times = {}
    for tool in ("pinpress", "mkdocs", "quarto")[: 2 + quarto]:
        bench = Bench(work, tool, 1 if tool == "quarto" else repeats, 20, size=2000, code=True)
        times[tool] = [bench.from_nothing(), bench.after(edit_prose), bench.after(edit_script)]
        if tool == "pinpress":
            served = bench.served()
    ours = times.pop("pinpress")
    names = {"mkdocs": "MkDocs", "quarto": "Quarto"}
    for tool, theirs in times.items():
        row(
            "20 posts with code and a plot, from nothing",
            ours[0],
            names[tool],
            theirs[0],
            1 if tool == "mkdocs" else 40,
        )
    (prose, prose_peer), (script, script_peer) = (
        min((t[n], names[tool]) for tool, t in times.items()) for n in (1, 2)
    )
    row(
        "the same, after a prose edit",
        ours[1],
        prose_peer,
        prose,
        10,
        also=(", under 0.5 s", ours[1] < 0.5),
    )
    row("the same, after one script's edit", ours[2], script_peer, script, 2.5)
    row("the same, under `serve`", served, script_peer, script, 6)


def prose(work: Path, repeats: int) -> None:
    bench = Bench(work, "pinpress", repeats, 1000)
    cold, edited = bench.from_nothing(), bench.after(edit_prose)
    memory = f", under 300 MB (took {bench.megabytes:.0f})", bench.megabytes < 300
    row(
        "1,000 prose posts of 5 kB, from nothing",
        cold,
        "Pelican",
        Bench(work, "pelican", repeats, 1000).from_nothing(),
        2,
        also=memory,
    )
    row(
        "the same, after one edit",
        edited,
        "Hugo, full build",
        Bench(work, "hugo", repeats, 1000).from_nothing(),
        2,
    )
    row(
        "10,000 posts",
        Bench(work, "pinpress", 1, 10_000).from_nothing(),
        "1,000 posts",
        cold,
        12,
        slower=True,
    )
    long, usual = (
        Bench(work, "pinpress", repeats, 100, size).from_nothing() for size in (50_000, 5000)
    )
    row("100 posts of 50 kB", long, "of 5 kB", usual, 12, slower=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--work",
        type=Path,
        default=Path(tempfile.gettempdir(), "pinpress-benchmark"),
        help="where the peers and sites go",
    )
    parser.add_argument("--repeats", type=int, default=5, choices=range(1, 7))
    parser.add_argument("--only", choices=["scripts", "prose"])
    parser.add_argument("--no-quarto", action="store_true")
    options = parser.parse_args()
    folder = options.work.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    tools = ["mkdocs", "quarto"][: 2 - options.no_quarto] * (options.only != "prose") + [
        "pelican",
        "hugo",
    ] * (options.only != "scripts")
    print(
        f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}",
        *(f"{tool} {version_of(folder, tool)}" for tool in tools),
        sep="; ",
    )
    print("\n| work | pinpress | compared with | ratio | target | |\n|---|--:|---|--:|---|---|")
    if options.only != "prose":
        scripts(folder, options.repeats, not options.no_quarto)
    if options.only != "scripts":
        prose(folder, options.repeats)
