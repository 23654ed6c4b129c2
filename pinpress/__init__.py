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
    from importlib import import_module

    from pinpress.garbage import seldom_collected

    with seldom_collected():
        module = import_module("pinpress.commands.cli" if name == "main" else "pinpress.api")
    return getattr(module, name)
