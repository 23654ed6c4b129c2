"""Times one tool's commands on one site."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from statistics import median
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

from peers import build_arguments, command
from sites import Form, edit_prose, edit_script, write_site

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


def timed(
    program: Sequence[str | Path], folder: Path, *, statuses: Collection[int] = (0,)
) -> tuple[float, float]:
    """The seconds of a whole command, and the megabytes of its largest process."""
    os.sync()  # so that no run pays for writing out the files of the one before
    start = time.perf_counter()
    process = subprocess.Popen(program, cwd=folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    seconds = time.perf_counter() - start
    if process.returncode not in statuses:
        sys.exit(f"{program[0]} ended with status {process.returncode} in {folder}")
    return seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


@contextmanager
def served(program: Sequence[str], root: Path) -> Iterator[Callable[[str, str], None]]:
    """Runs `serve`, and gives a function that waits until an address shows a text."""
    opener, serve = build_opener(ProxyHandler({})), [*program, "serve", "--port", "0"]
    with subprocess.Popen(serve, cwd=root, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        url = next(line for line in server.stdout if line.startswith("serving")).split()[1]

        def wait_for(address: str, text: str) -> None:
            """As the page's script does: it waits for news of a change, and then loads."""
            deadline, version = time.perf_counter() + 90, ""
            while time.perf_counter() < deadline:
                version = opener.open(f"{url}.pinpress/wait?{version}").read().decode()
                with suppress(HTTPError):  # not built yet
                    if text.encode() in opener.open(url + address).read():
                        return
            sys.exit(f"serve never showed “{text}”")

        try:
            yield wait_for
        finally:
            server.terminate()


class Bench:
    """Each trial runs once, and gives the seconds of the whole command."""

    def __init__(
        self, work: Path, tool: str, count: int, size: int = 5000, form: Form = "prose"
    ) -> None:
        self.root, self.tool, self.count = work / f"{tool}-{form}-{count}x{size}", tool, count
        self.program = command(work, tool)
        self.megabytes = 0.0
        self.edits = 0
        write_site(self.root, tool, count, size, form)
        if tool == "pinpress" and form != "prose":
            timed([*self.program, "pin"], self.root)

    def from_nothing(self) -> float:
        for folder in BUILT:
            shutil.rmtree(self.root / folder, ignore_errors=True)
        return self._build("from nothing")

    def freeze(self) -> None:
        timed([*self.program, "freeze", *(f"p{n}" for n in range(self.count))], self.root)

    def after_prose_edit(self) -> float:
        self._edit(edit_prose)
        return self._build("prose edit")

    def after_script_edit(self) -> float:
        self._edit(edit_script)
        return self._build("script edit")

    @contextmanager
    def serving(self) -> Iterator[tuple[Trial, Trial]]:
        """Two trials, from a save until what is served shows it: of prose, and of a script."""
        with served(self.program, self.root) as wait_for:

            def trial(edit: Callable[[Path, str, int], str], file: str) -> float:
                time.sleep(0.5)
                start, (post, text) = time.perf_counter(), self._edit(edit)
                wait_for(f"posts/p{post}/{file}", text)
                return self._logged(f"served {file}", time.perf_counter() - start)

            prose = partial(trial, edit_prose, "index.html")
            script = partial(trial, edit_script, "figure-1.svg")
            in_turns(1, prose, script)  # the first edits load the checks and start the worker
            yield prose, script

    def _build(self, what: str) -> float:
        seconds, megabytes = timed([*self.program, *build_arguments(self.tool)], self.root)
        self.megabytes = max(self.megabytes, megabytes)
        return self._logged(what, seconds)

    def _edit(self, edit: Callable[[Path, str, int], str]) -> tuple[int, str]:
        """Of a recent post, as real edits are: it is in the feed and on the home page.
        Returns the post, and the text that was added."""
        self.edits += 1
        post = self.count - 1 - self.edits % 20
        return post, edit(self.root, self.tool, post)

    def _logged(self, what: str, seconds: float) -> float:
        print(f"{self.root.name}, {what}: {seconds:.2f} s", file=sys.stderr)
        return seconds
