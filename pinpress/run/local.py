"""Executes scripts on this machine, through a pool of workers."""

import os
import pickle
import subprocess
import sys
import tempfile
import threading
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path
from typing import IO

from pinpress.model.problems import Location
from pinpress.model.runs import Project, RunResult
from pinpress.run.environment import core_count, python_command
from pinpress.run.executor import Job, Ticket


@dataclass
class _Worker:
    suits: tuple[Project, str]
    requests: IO[bytes]
    replies: IO[bytes]
    process: "subprocess.Popen[bytes] | None" = None  # a copy is no child of this process

    def accepts(self, job: Job, scratch: Path) -> bool:
        with suppress(OSError):
            pickle.dump((job, scratch), self.requests)
            self.requests.flush()
            return bool(self.replies.read(1))
        return False

    def ending(self) -> int | str | OSError:
        with suppress(EOFError, OSError):
            status: int | str | OSError = pickle.load(self.replies)
            return status
        return "stopped"

    def close(self) -> None:
        with suppress(OSError):
            self.requests.close()
        with suppress(OSError), self.replies:
            self.replies.read()
        if self.process:
            self.process.wait()


def _start_workers(job: Job, environment: Mapping[str, str], count: int) -> list[_Worker]:
    """Only the first is a new process. It forks the others once it has imported what its first
    script needs, so that numpy and matplotlib are imported once and not on each core."""
    copies, theirs = [], []
    try:
        for _ in range(count - 1):
            (reads, requests), (replies, writes) = os.pipe(), os.pipe()
            theirs += [reads, writes]
            copies.append(_Worker(_key(job), os.fdopen(requests, "wb"), os.fdopen(replies, "rb")))
        process = subprocess.Popen(
            [*python_command("pinpress.run.worker"), *map(str, (os.getpid(), *theirs))],
            cwd=job.root,
            env=environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
            pass_fds=theirs,
        )
    except OSError as error:
        raise _not_started(job, error) from None
    finally:
        for descriptor in theirs:
            os.close(descriptor)
    assert process.stdin and process.stdout
    return [_Worker(_key(job), process.stdin, process.stdout, process), *copies]


def _key(job: Job) -> tuple[Project, str]:
    return job.project, job.installed


def _not_started(job: Job, error: OSError) -> Exception:
    """No failure of the script, so a preview tries again at the next save."""
    return Location(job.script.id).refuse(
        f"the system would not start a process to run this: {error.strerror or error}",
        "run again, with a lower --jobs if memory or processes are short",
    )


def _resume(job: Job, scratch: Path) -> int | str | None:
    """How the paused run ended; None if it is no longer there."""
    import socket

    with suppress(OSError, EOFError), socket.socket(socket.AF_UNIX) as connection:
        connection.connect(os.path.join(job.pauses, job.resume))
        connection.sendall(pickle.dumps((job, scratch)))
        with connection.makefile("rb") as answer:
            ending: int | str = pickle.load(answer)
            return ending
    for name in ("stdout", "stderr", "log"):
        (scratch / name).write_bytes(b"")
    return None


def _collect(job: Job, scratch: Path, ending: int | str, ticket: Ticket) -> RunResult:
    from pinpress.run.collect import collect
    from pinpress.run.pauses import taken_over

    ticket.script = taken_over(scratch) if job.pauses else None
    if ticket.script is None:
        return collect(job, scratch, ending)
    return replace(collect(job._replace(script=ticket.script), scratch, ending), resumed=True)


class LocalExecutor:
    def __init__(self, width: int | None, environment: Mapping[str, str]) -> None:
        self.width = width or core_count()
        self._environment = environment
        self._idle: list[_Worker] = []
        self._running: set[Ticket] = set()
        self._closed = False
        self._may_copy = sys.platform == "linux" and hasattr(os, "fork")  # only the first worker
        self._lock = threading.Lock()

    def execute(self, job: Job, ticket: Ticket) -> RunResult:
        with tempfile.TemporaryDirectory(
            prefix="pinpress-run-", ignore_cleanup_errors=True
        ) as folder:
            scratch = ticket.scratch = Path(folder)
            for stream in ("stdout", "stderr"):
                (scratch / stream).touch()
            with self._lock:
                self._running.add(ticket)
                if self._closed or ticket.stopped:
                    ticket.stop()
            try:
                if job.resume and (ending := _resume(job, scratch)) is not None:
                    return _collect(job, scratch, ending, ticket)
                return self._from_the_start(job._replace(resume=""), scratch, ticket)
            finally:
                with self._lock:
                    self._running.remove(ticket)

    def _from_the_start(self, job: Job, scratch: Path, ticket: Ticket) -> RunResult:
        with self._lock:
            worker = self._idle.pop() if self._idle else None
            if self._may_copy and job.workers > 1 and not (worker or job.fresh or self._closed):
                worker, *self._idle = _start_workers(job, self._environment, job.workers)
            self._may_copy = False
        if worker is None or worker.suits != _key(job) or not worker.accepts(job, scratch):
            if worker:
                worker.close()
            [worker] = _start_workers(job, self._environment, 1)
            worker.accepts(job, scratch)
        import_module("pinpress.run.collect")  # a slow import, made while the script runs
        ending = worker.ending()
        with self._lock:
            if keep := not self._closed:
                self._idle.append(worker)
        if not keep:
            worker.close()
        if isinstance(ending, OSError):
            raise _not_started(job, ending)
        return _collect(job, scratch, ending, ticket)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            idle, self._idle = self._idle, []
            for ticket in self._running:
                ticket.stop()
        for worker in idle:
            worker.close()
