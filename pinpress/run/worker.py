"""A process that starts one script at a time, and sees to it that the script and its children end.

It stands outside the build's process group, so it outlives even a killed build for long enough
to clean up. It reads pickled jobs on standard input, and answers each on standard output.
Its arguments are the build's process id, and two pipes for each copy that it is to make of itself.
"""

import atexit
import os
import pickle
import selectors
import shutil
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO

from pinpress.run.child.harness import Harness
from pinpress.run.child.imports import watch_loaded
from pinpress.run.environment import python_command
from pinpress.run.executor import Job
from pinpress.run.forking import Forker, after_fork, skip_teardown
from pinpress.run.supervising import Poll, has_threads, poller, redirect, supervise, write_into


def main(_at_start: set[str]) -> None:
    build, *of_copies = map(int, sys.argv[1:])
    requests, replies = _opened(os.dup(0), os.dup(1))
    is_wanted: Callable[[], bool] = partial(_alive, build)
    redirect(0, os.devnull, os.O_RDONLY)
    redirect(1, os.devnull, os.O_WRONLY)
    harness = forker = None
    while True:
        try:
            job, scratch = pickle.load(requests)
        except EOFError:
            os._exit(0)
        if harness is None or forker is None:
            harness = Harness(job.project)
            forker = Forker(harness.watch)
            atexit.register(skip_teardown, harness)  # first in, so last out
        elif harness.watch.stale():  # such as an edited matplotlibrc, read when matplotlib loaded
            os._exit(0)
        replies.write(b".")
        may_fork = forker.prepare(job)
        with harness.watch.paused():
            pipes, of_copies = _make_copies(of_copies), []
        if pipes:  # this is a copy, and the job is the original's
            requests.close()
            replies.close()
            requests, replies = _opened(*pipes)
            is_wanted = partial(_has_a_writer, pipes[0])
            continue
        try:
            with harness.watch.paused():
                pid, poll = _fork() if may_fork else _start_anew(job, scratch)
        except OSError as error:
            pickle.dump(error, replies)
            continue
        if pid == 0:
            requests.close()
            replies.close()
            with harness.watch.paused():
                write_into(scratch)
            after_fork()
            watch_loaded(harness.watch, forker.unasked)
            harness.run(job, scratch)
        with harness.watch.paused():
            ending = supervise(job, scratch, pid, poll, is_wanted)
            if not is_wanted():
                shutil.rmtree(scratch, ignore_errors=True)
                os._exit(0)
        pickle.dump(ending, replies)


def _opened(requests: int, replies: int) -> tuple[IO[bytes], IO[bytes]]:
    return os.fdopen(requests, "rb"), os.fdopen(replies, "wb", buffering=0)


def _make_copies(descriptors: list[int]) -> list[int]:
    """In a copy, returns its two pipes. Where none can be made, the build finds them closed."""
    own: list[int] = []
    with suppress(OSError):
        for n in range(0, len(descriptors), 2) if descriptors and not has_threads() else ():
            if os.fork() == 0:
                own = descriptors[n : n + 2]
                break
    for descriptor in set(descriptors) - set(own):
        os.close(descriptor)
    return own


def _has_a_writer(pipe: int) -> bool:
    """The build sends nothing while a script runs, so a pipe that can be read has been closed."""
    with selectors.DefaultSelector() as selector:
        selector.register(pipe, selectors.EVENT_READ)
        return not selector.select(0)


def _fork() -> tuple[int, Poll]:
    pid = os.fork()
    return pid, poller(pid)


def _start_anew(job: Job, scratch: Path) -> tuple[int, Poll]:
    (scratch / "job").write_bytes(pickle.dumps(job))
    python, *harnessed = [*python_command("pinpress.run.child.harness"), str(scratch)]
    with (scratch / "stdout").open("ab") as stdout, (scratch / "stderr").open("ab") as stderr:
        process = subprocess.Popen(
            [job.python or python, *([job.script.path] if job.plain else harnessed)],
            cwd=job.root,
            stdout=stdout,
            stderr=stderr,
            start_new_session=True,
        )
    return process.pid, process.poll


def _alive(build: int) -> bool:
    if sys.platform != "win32":
        return os.getppid() == build
    import psutil

    return psutil.pid_exists(build)
