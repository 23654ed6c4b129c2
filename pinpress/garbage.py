"""Keeps Python's search for cycles from slowing a short command."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def seldom_collected() -> Iterator[None]:
    """For work that makes many small objects and few cycles, as importing and building do."""
    thresholds = gc.get_threshold()
    gc.set_threshold(100_000)
    try:
        yield
    finally:
        if not gc.get_freeze_count():  # this makes it all old, so no collection is due at once
            gc.freeze()
            gc.unfreeze()
        gc.set_threshold(*thresholds)
