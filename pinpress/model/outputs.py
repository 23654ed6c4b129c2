"""What a cell or a script shows."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

IMAGE_ENDINGS = {
    "image/svg+xml": "svg",
    "image/png": "png",
    "image/jpeg": "jpg",
    "image/gif": "gif",
    "image/webp": "webp",
}
_HANDLE = re.compile(
    r"(?:array\()?[\[(]*(?:<(?:matplotlib|seaborn|mpl_toolkits)\.|<(?:\w*Axes\w*|Figure size)\b"
    r"|<\w+Container object|Text\([-\d.]+, )"
)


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

    @property
    def is_plot_handle(self) -> bool:
        """What a plotting call returns, like `<Axes: >`, which tells a reader nothing."""
        plain = self.kind == "display" and len(self.forms) == 1
        return plain and bool(_HANDLE.match(self.text))


def printed_text(outputs: Iterable[Output]) -> str:
    return "".join(output.text for output in outputs if output.kind == "stdout")
