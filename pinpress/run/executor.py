"""The interface between the runner and whatever executes scripts."""

from typing import NamedTuple, Protocol

from pinpress.model.runs import Project, RunResult, Script


class Job(NamedTuple):
    project: Project
    script: Script
    fresh: bool = False  # start a new interpreter even where a fork would do
    warm: bool = False  # more scripts will follow, so preparing for them pays
    installed: str = ""  # names the packages' versions, for whatever has loaded or listed them
    plain: bool = False  # run the file as a reader would, with nothing of pinpress in the process

    @property
    def root(self) -> str:
        return self.project.root


class Executor(Protocol):
    @property
    def width(self) -> int:
        """How many threads may usefully call `execute` at once."""

    def execute(self, job: Job) -> RunResult:
        """Run one script to its end. Whatever goes wrong with it is the result's `failure`."""

    def close(self) -> None:
        """End every script that is still running, and let go of processes and connections."""
