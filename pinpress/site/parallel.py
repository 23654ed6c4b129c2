"""Spreads work that is only a head start over the machine's cores."""

import os
import pickle
import sys
import threading
from array import array
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import TypeVar

from pinpress.run.environment import core_count

T = TypeVar("T")
R = TypeVar("R")


def in_parallel(
    work: Callable[[Iterator[T]], dict[str, R]],
    items: Sequence[T],
    jobs: int | None,
    least: int = 24,
) -> dict[str, R]:
    """What `work` gives on each core, merged. A share that fails is lost, and so is all where forks
    are unsafe or would get under `least` items each: the caller must be able to do the rest."""
    cores = min(jobs or core_count(), len(items) // least)
    if (
        cores < 2
        or sys.platform != "linux"
        or not hasattr(os, "fork")
        or threading.active_count() > 1
    ):
        return {}
    import tempfile

    parent, children = os.getpid(), []
    # The forks share this file's position, so each takes the next item when it is free.
    with tempfile.TemporaryFile() as file:
        queue = os.dup(file.fileno())
    os.pwrite(queue, array("I", range(len(items))), 0)

    def share() -> Iterator[T]:
        while os.getppid() == parent and (taken := os.read(queue, 4)):
            yield items[int.from_bytes(taken, sys.byteorder)]

    for _ in range(cores):
        reading, writing = os.pipe()
        if (pid := os.fork()) == 0:
            try:
                os.close(reading)
                with open(writing, "wb") as pipe:
                    pickle.dump(work(share()), pipe)
            finally:
                os._exit(0)
        os.close(writing)
        children.append((pid, reading))
    os.close(queue)
    results: dict[str, R] = {}
    for pid, reading in children:
        with open(reading, "rb") as answer, suppress(EOFError, pickle.UnpicklingError):
            results |= pickle.load(answer)
        os.waitpid(pid, 0)
    return results
