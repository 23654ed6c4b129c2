"""Regular expressions that are compiled on first use. Most commands need few of them, and
compiling them all would take a third of a small rebuild."""

import re
from typing import Any, cast


class _Lazy:
    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    def __getattr__(self, name: str) -> Any:
        found = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, found)  # so that the next call costs nothing more
        return found


def regex(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """Call its methods: the functions of `re` don't take it."""
    return cast("re.Pattern[str]", _Lazy(pattern, flags))
