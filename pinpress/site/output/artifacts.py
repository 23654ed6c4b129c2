"""A file of the built site."""

import zlib
from collections.abc import Callable
from functools import partial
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

    @classmethod
    def packed(cls, path: str, data: bytes) -> "Artifact":
        """For many pages that have to wait in memory. It can be handed back from a fork."""
        return cls(path, digest(data), partial(zlib.decompress, zlib.compress(data, 1)))
