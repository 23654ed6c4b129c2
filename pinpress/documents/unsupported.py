"""Counts the syntax that is not understood, to give one warning for each kind."""

from pinpress.model.documents import Source
from pinpress.model.problems import Problem


class Unsupported:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._found: dict[tuple[str, str], list[int]] = {}

    def note(self, kind: str, offset: int, outcome: str = "is passed over") -> None:
        self._found.setdefault((kind, outcome), []).append(offset)

    def warnings(self) -> list[Problem]:
        return [
            self._source.at(min(offsets), min(offsets) + 1).warning(
                "unsupported",
                f"{kind} is not understood, and {outcome}"
                + (f" ({len(offsets):,} times, first here)" if len(offsets) > 1 else ""),
                "write it another way, or list `unsupported` under `ignore`",
            )
            for (kind, outcome), offsets in self._found.items()
        ]
