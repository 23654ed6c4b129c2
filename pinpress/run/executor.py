"""The interface between the runner and whatever executes scripts."""

from typing import NamedTuple, Protocol

from pinpress.model.runs import RunResult, Script


class Job(NamedTuple):
    root: str
    script: Script
    timeout: float
    output: str  # the folder of the built site, which no script is assumed to read
    fresh: bool = False  # start a new interpreter even where a fork would do
    warm: bool = False  # more scripts will follow, so preparing for them pays
    installed: str = ""  # names the packages' versions, for whatever has loaded or listed them
    plain: bool = False  # run the file as a reader would, with nothing of pinpress in the process


class Executor(Protocol):
    @property
    def width(self) -> int:
        """How many threads may usefully call `execute` at once."""

    def execute(self, job: Job) -> RunResult:
        """Run one script to its end. Whatever goes wrong with it is the result's `failure`."""

    def close(self) -> None:
        """End every script that is still running, and let go of processes and connections."""
