"""Spreads work that is only a head start over the machine's cores."""

import gc
import os
import pickle
import sys
import threading
from array import array
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TypeVar

from pinpress.run.environment import core_count

T = TypeVar("T")
R = TypeVar("R")


def in_parallel(
    work: Callable[[Iterator[T]], dict[str, R]],
    items: Sequence[T],
    jobs: int | None,
    least: int = 24,
    first: Callable[[], None] | None = None,
) -> dict[str, R]:
    """What `work` gives on each core, merged. A share that fails is lost, and so is all where forks
    are unsafe or would get under `least` items each: the caller must be able to do the rest.
    `first` does, before any fork, what each would otherwise do for itself."""
    cores = min(_cores(jobs), len(items) // least)
    if cores < 2:
        return {}
    import tempfile

    if first:
        first()
    parent = os.getpid()
    # The forks share this file's position, so each takes the next item when it is free.
    with tempfile.TemporaryFile() as file:
        queue = os.dup(file.fileno())
    os.pwrite(queue, array("I", range(len(items))), 0)

    def share() -> Iterator[T]:
        while os.getppid() == parent and (taken := os.read(queue, 4)):
            yield items[int.from_bytes(taken, sys.byteorder)]
            gc.collect(0)  # each item leaves cycles behind, and only now are they all garbage

    answers = [_forked(lambda: work(share())) for _ in range(cores)]
    os.close(queue)
    return {name: result for answer in answers for name, result in (answer() or {}).items()}


@contextmanager
def on_the_side(work: Callable[[], None] | None, jobs: int | None) -> Iterator[None]:
    """Does work that only fills a cache on another core, if there is one, while the block runs."""
    wait = _forked(work) if work and _cores(jobs) > 1 else None
    try:
        yield
    finally:
        if wait:
            wait()


def in_a_fork(work: Callable[[], R], meanwhile: Callable[[], None], jobs: int | None) -> R | None:
    """What `work` gives on another core. None if there is none, or if it fails there."""
    if _cores(jobs) < 2:
        return None
    answer = _forked(work)
    try:
        meanwhile()
    finally:
        found = answer()
    return found


def _cores(jobs: int | None) -> int:
    is_safe = sys.platform == "linux" and hasattr(os, "fork") and threading.active_count() == 1
    return jobs or core_count() if is_safe else 1


def _forked(work: Callable[[], R]) -> Callable[[], R | None]:
    """Starts the work, and gives a function that waits for its result."""
    reading, writing = os.pipe()
    try:
        pid = os.fork()
    except OSError:
        os.close(reading)
        os.close(writing)
        return lambda: None
    if pid == 0:
        try:
            os.close(reading)
            gc.freeze()  # looking for garbage among the parent's objects would copy every page
            gc.set_threshold(1_000_000)
            with open(writing, "wb") as pipe:
                pickle.dump(work(), pipe)
        finally:
            os._exit(0)
    os.close(writing)

    def answer() -> R | None:
        found: R | None = None
        with open(reading, "rb") as pipe, suppress(EOFError, pickle.UnpicklingError):
            found = pickle.load(pipe)
        os.waitpid(pid, 0)
        return found

    return answer
