"""Spreads work that is only a head start over the machine's cores."""

import os
import pickle
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import takewhile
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
    """What `work` gives for each core's share, of `least` items or more, merged. A share that fails
    is lost, and so is all where forking is unsafe: the caller must be able to do the rest."""
    cores = min(jobs or core_count(), len(items) // least)
    if (
        cores < 2
        or sys.platform != "linux"
        or not hasattr(os, "fork")
        or threading.active_count() > 1
    ):
        return {}
    parent, children = os.getpid(), []
    for share in range(cores):
        reading, writing = os.pipe()
        if (pid := os.fork()) == 0:
            try:
                os.close(reading)
                with open(writing, "wb") as pipe:
                    pickle.dump(
                        work(takewhile(lambda _: os.getppid() == parent, items[share::cores])), pipe
                    )
            finally:
                os._exit(0)
        os.close(writing)
        children.append((pid, reading))
    results: dict[str, R] = {}
    for pid, reading in children:
        with open(reading, "rb") as answer, suppress(EOFError, pickle.UnpicklingError):
            results |= pickle.load(answer)
        os.waitpid(pid, 0)
    return results
