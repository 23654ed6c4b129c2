"""Keeps Python's search for cycles from slowing a short command."""

import gc
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from types import MethodType
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])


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


def remembered(method: F) -> F:
    """`functools.cache` for an object's own method, but with no hold on the object. With no such
    cycle, a document's many facts and guesses are freed at once. Call it only while that lives."""
    assert isinstance(method, MethodType)
    owner, function = weakref.ref(method.__self__), method.__func__
    return cast(F, cache(lambda *arguments: function(owner(), *arguments)))
