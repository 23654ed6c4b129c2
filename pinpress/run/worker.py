"""A process that starts one script at a time, and sees to it that the script and its children end.

It stands outside the build's process group, so it outlives even a killed build for long enough
to clean up. It reads pickled jobs on standard input, and answers each on standard output.
"""

import atexit
import os
import pickle
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from pinpress import limits
from pinpress.run.child.harness import Harness
from pinpress.run.environment import python_command
from pinpress.run.executor import Job
from pinpress.run.forking import Forker, after_fork, skip_teardown

Poll = Callable[[], int | None]


def main(_at_start: set[str]) -> None:
    build = int(sys.argv[1])
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb", buffering=0)
    _redirect(0, os.devnull, os.O_RDONLY)
    _redirect(1, os.devnull, os.O_WRONLY)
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
        if may_fork and (pid := os.fork()) == 0:
            requests.close()
            replies.close()
            os.setsid()
            with harness.watch.paused():
                _redirect(1, scratch / "stdout", os.O_WRONLY | os.O_APPEND)
                _redirect(2, scratch / "stderr", os.O_WRONLY | os.O_APPEND)
            after_fork()
            harness.run(job, scratch)
        with harness.watch.paused():
            pid, poll = (pid, _poller(pid)) if may_fork else _start_anew(job, scratch)
            ending = _supervise(job, scratch, pid, poll, build)
            if not _alive(build):
                shutil.rmtree(scratch, ignore_errors=True)
                os._exit(0)
        pickle.dump(ending, replies)


def _redirect(descriptor: int, path: str | Path, flags: int) -> None:
    opened = os.open(path, flags)
    os.dup2(opened, descriptor)
    os.close(opened)


def _poller(pid: int) -> Poll:
    def poll() -> int | None:
        ended, status = os.waitpid(pid, os.WNOHANG)
        return os.waitstatus_to_exitcode(status) if ended else None

    return poll


def _start_anew(job: Job, scratch: Path) -> tuple[int, Poll]:
    (scratch / "job").write_bytes(pickle.dumps(job))
    harnessed = [*python_command("pinpress.run.child.harness"), str(scratch)]
    with (scratch / "stdout").open("ab") as stdout, (scratch / "stderr").open("ab") as stderr:
        process = subprocess.Popen(
            [sys.executable, job.script.path] if job.plain else harnessed,
            cwd=job.root,
            stdout=stdout,
            stderr=stderr,
            start_new_session=True,
        )
    return process.pid, process.poll


def _supervise(job: Job, scratch: Path, pid: int, poll: Poll, build: int) -> int | str:
    """The script's exit status, or why it was stopped."""
    started = time.monotonic()
    while (status := poll()) is None:
        elapsed = time.monotonic() - started
        if elapsed > job.project.timeout:
            reason = "timeout"
        elif not _alive(build) or (scratch / "stop").exists() or not scratch.exists():
            reason = "stopped"
        elif (
            max(os.path.getsize(scratch / name) for name in ("stdout", "stderr"))
            > limits.STREAM_BYTES
        ):
            reason = "output"
        else:
            time.sleep(0.004 if elapsed < 1 else 0.02)
            continue
        _end(pid, ask_where=reason != "stopped")
        while poll() is None:
            time.sleep(0.002)
        return reason
    _end_group(pid)
    return status


def _end(pid: int, *, ask_where: bool) -> None:
    import psutil

    with suppress(psutil.Error, OSError):
        script = psutil.Process(pid)
        family = [script, *script.children(recursive=True)]  # those that left the group too
        if ask_where and sys.platform != "win32":
            os.kill(pid, signal.SIGUSR2)  # the harness answers by writing down its stack
            time.sleep(0.1)
        for process in family:
            with suppress(psutil.Error):
                process.kill()
    _end_group(pid)


def _end_group(pid: int) -> None:
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(pid, signal.SIGKILL)


def _alive(build: int) -> bool:
    if sys.platform != "win32":
        return os.getppid() == build
    import psutil

    return psutil.pid_exists(build)
