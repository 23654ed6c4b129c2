"""A file of the built site."""

from collections.abc import Callable
from typing import NamedTuple

from pinpress.files import digest


class Artifact(NamedTuple):
    """A file of the built site. Its bytes are made only if the published ones differ."""

    path: str
    digest: str
    load: Callable[[], bytes]

    @classmethod
    def of(cls, path: str, data: bytes) -> "Artifact":
        return cls(path, digest(data), lambda: data)
