"""Times one tool's commands on one site."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from urllib.request import ProxyHandler, build_opener

from peers import build_arguments, command
from sites import edit_prose, edit_script, write_site

Trial = Callable[[], float]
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


def in_turns(repeats: int, *trials: Trial) -> list[float]:
    """Each trial's median. A machine has fast and slow minutes, and turns share them out fairly."""
    rounds = [[trial() for trial in trials] for _ in range(repeats)]
    return [median(times) for times in zip(*rounds, strict=True)]


class Bench:
    """Each trial runs once, and gives the seconds of the whole command."""

    def __init__(
        self, work: Path, tool: str, count: int, size: int = 5000, code: bool = False
    ) -> None:
        self.root, self.tool, self.count = work / f"{tool}-{count}x{size}", tool, count
        self.program = command(work, tool)
        self.megabytes = 0.0
        self.edits = 0
        write_site(self.root, tool, count, size=size, code=code)
        if tool == "pinpress" and code:
            subprocess.run([*self.program, "pin"], cwd=self.root, capture_output=True, check=True)

    def from_nothing(self) -> float:
        for folder in BUILT:
            shutil.rmtree(self.root / folder, ignore_errors=True)
        return self._build("from nothing")

    def after_prose_edit(self) -> float:
        self._edit(edit_prose)
        return self._build("prose edit")

    def after_script_edit(self) -> float:
        self._edit(edit_script)
        return self._build("script edit")

    @contextmanager
    def serving(self) -> Iterator[Trial]:
        """A trial from saving a script until its figure, as served, shows the edit."""
        opener = build_opener(ProxyHandler({}))
        with subprocess.Popen(
            [*self.program, "serve", "--port", "0"],
            cwd=self.root,
            stdout=subprocess.PIPE,
            text=True,
        ) as server:
            assert server.stdout
            url = next(line for line in server.stdout if line.startswith("serving")).split()[1]

            def trial() -> float:
                time.sleep(0.5)
                start = time.perf_counter()
                post = self._edit(edit_script)
                while b"edited" not in opener.open(f"{url}posts/p{post}/figure-1.svg").read():
                    if time.perf_counter() - start > 60:
                        sys.exit("serve never showed the edit")
                    time.sleep(0.02)
                return self._logged("served", time.perf_counter() - start)

            try:
                trial()  # the first edit starts the worker
                yield trial
            finally:
                server.terminate()

    def _build(self, what: str) -> float:
        os.sync()  # so that no run pays for writing out the files of the one before
        start = time.perf_counter()
        process = subprocess.Popen(
            [*self.program, *build_arguments(self.tool)], cwd=self.root, stdout=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = status
        if status:
            sys.exit(f"{self.tool} failed in {self.root}")
        self.megabytes = max(
            self.megabytes, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        )
        return self._logged(what, seconds)

    def _edit(self, edit: Callable[[Path, str, int], None]) -> int:
        """Of a recent post, as real edits are: it is in the feed and on the home page."""
        self.edits += 1
        post = self.count - 1 - self.edits % 20
        edit(self.root, self.tool, post)
        return post

    def _logged(self, what: str, seconds: float) -> float:
        print(f"{self.root.name}, {what}: {seconds:.2f} s", file=sys.stderr)
        return seconds
