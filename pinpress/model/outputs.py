"""What a cell or a script shows."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple


class Output(NamedTuple):
    """As Jupyter has it: one thing shown, in each of its forms by media type."""

    kind: str  # "stdout", "stderr", "display" or "error"
    forms: Mapping[str, Any]
    metadata: Mapping[str, Any] = {}

    @classmethod
    def printed(cls, text: str, kind: str = "stdout") -> "Output":
        return cls(kind, {"text/plain": text})

    @property
    def text(self) -> str:
        return str(self.forms.get("text/plain", ""))


def printed_text(outputs: Iterable[Output]) -> str:
    return "".join(output.text for output in outputs if output.kind == "stdout")
