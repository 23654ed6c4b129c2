"""The interface between the runner and whatever executes scripts."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Protocol

from pinpress.model.runs import Project, RunResult, Script


class Job(NamedTuple):
    project: Project
    script: Script
    fresh: bool = False  # start a new interpreter even where a fork would do
    warm: bool = False  # more scripts will follow, so preparing for them pays
    workers: int = 1  # how many to start at once, if none has started yet
    installed: str = ""  # names the packages' versions, for whatever has loaded or listed them
    plain: bool = False  # run the file as a reader would, with nothing of pinpress in the process
    pauses: str = ""  # the folder of paused runs, if this one may pause after its slow cells
    resume: str = ""  # the paused run to go on from
    withheld: frozenset[str] = frozenset()  # files that are not here: to touch one ends the run
    python: str = ""  # another interpreter, for a fresh job

    @property
    def root(self) -> str:
        return self.project.root

    @property
    def timeout(self) -> float:
        return self.script.timeout or self.project.timeout


class Ticket:
    """Lets another thread stop a job, or see what it has read so far."""

    def __init__(self) -> None:
        self.stopped = False
        self.scratch: Path | None = None
        self.script: Script | None = None  # the edited one that it went on with, if any

    def stop(self) -> None:
        self.stopped = True
        if self.scratch:
            with suppress(OSError):  # it has ended by itself
                (self.scratch / "stop").touch()


class Executor(Protocol):
    @property
    def width(self) -> int:
        """How many threads may usefully call `execute` at once."""

    def execute(self, job: Job, ticket: Ticket) -> RunResult:
        """Run one script to its end. Whatever goes wrong in it is the result's `failure`."""

    def close(self) -> None:
        """End every script that is still running, and let go of processes and connections."""
