"""pinpress: a static site generator that refuses to publish a number its code doesn't give."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pinpress.api import Account, Problem, Ran, Result, UsageError, build, check
    from pinpress.commands.cli import main

__version__ = "0.1.0"
__all__ = ["Account", "Problem", "Ran", "Result", "UsageError", "build", "check", "main"]


def __getattr__(name: str) -> object:
    # Every script's process imports this package, and must not pay for the engine.
    if name not in __all__:
        raise AttributeError(f"module 'pinpress' has no attribute {name!r}")
    import gc
    from importlib import import_module

    thresholds = gc.get_threshold()
    gc.set_threshold(100_000)  # importing makes no garbage worth looking for
    try:
        module = import_module("pinpress.commands.cli" if name == "main" else "pinpress.api")
    finally:
        if not gc.get_freeze_count():  # this makes it all old, so no collection is due at once
            gc.freeze()
            gc.unfreeze()
        gc.set_threshold(*thresholds)
    return getattr(module, name)
