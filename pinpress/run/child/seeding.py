"""Gives seaborn's error bars and bands a seed, where the script gives none.

They come from a bootstrap, so the same data would otherwise be plotted differently in each run,
and the words beside it would have to be reread each time.
"""

import functools
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any


def _seeded(bootstrap: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(bootstrap)
    def seeded(*arguments: Any, seed: Any = None, **keywords: Any) -> Any:
        return bootstrap(*arguments, seed=0 if seed is None else seed, **keywords)

    return seeded


def _patch_statistics(module: Any) -> None:
    if hasattr(module, "bootstrap"):
        module.bootstrap = _seeded(module.bootstrap)


def _patch_regression(module: Any) -> None:
    """Only its own view of the function changes, since a script may call that for a result."""
    if hasattr(module, "algo"):
        seeded = {"bootstrap": _seeded(module.algo.bootstrap)}
        module.algo = SimpleNamespace(**vars(module.algo) | seeded)


SEEDED = {"seaborn._statistics": _patch_statistics, "seaborn.regression": _patch_regression}
