"""Waits for a script's process, and sees to it that the process and its children end."""

import os
import signal
import sys
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from pinpress import limits
from pinpress.run.executor import Job

Poll = Callable[[], int | None]


def redirect(descriptor: int, path: str | Path, flags: int) -> None:
    opened = os.open(path, flags)
    os.dup2(opened, descriptor)
    os.close(opened)


def write_into(scratch: Path) -> None:
    """In a fork that is about to become a script."""
    if sys.platform != "win32":
        os.setsid()
    redirect(1, scratch / "stdout", os.O_WRONLY | os.O_APPEND)
    redirect(2, scratch / "stderr", os.O_WRONLY | os.O_APPEND)


def poller(pid: int) -> Poll:
    def poll() -> int | None:
        ended, status = os.waitpid(pid, os.WNOHANG)
        return os.waitstatus_to_exitcode(status) if ended else None

    return poll


def supervise(
    job: Job, scratch: Path, pid: int, poll: Poll, wanted: Callable[[], bool]
) -> int | str:
    """The script's exit status, or why it was stopped."""
    started, family = time.monotonic(), set[Any]()
    while (status := poll()) is None:
        if sys.platform == "win32":  # with no process group, children are lost once it has ended
            family |= _family(pid)
        elapsed = time.monotonic() - started
        if elapsed > job.timeout:
            reason = "timeout"
        elif not wanted() or (scratch / "stop").exists() or not scratch.exists():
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
    _kill(family)
    return status


def _family(pid: int) -> set[Any]:
    """With those that left its group."""
    import psutil

    with suppress(psutil.Error, OSError):
        script = psutil.Process(pid)
        return {script, *script.children(recursive=True)}
    return set()


def _kill(processes: Iterable[Any]) -> None:
    for process in processes:
        with suppress(sys.modules["psutil"].Error):
            process.kill()


def _end(pid: int, *, ask_where: bool) -> None:
    family = _family(pid)
    if ask_where and sys.platform != "win32":
        with suppress(OSError):
            os.kill(pid, signal.SIGUSR2)  # the harness answers by writing down its stack
            time.sleep(0.1)
    _kill(family)
    _end_group(pid)


def _end_group(pid: int) -> None:
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(pid, signal.SIGKILL)


def has_threads() -> bool:
    """On Linux: any that a fork would lose. The memory allocator's own starts again by itself."""
    names = (task.read_text().strip() for task in Path("/proc/self/task").glob("*/comm"))
    return sum(name != "jemalloc_bg_thd" for name in names) > 1
