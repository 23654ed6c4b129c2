"""A folder of cached objects, in which a damaged or missing entry is a miss."""

import os
import pickle
from collections.abc import Callable, Iterable
from contextlib import suppress
from copy import copy
from functools import cached_property
from hashlib import blake2b
from pathlib import Path
from typing import Any, TypeVar

from pinpress.files import digest, replace_file

T = TypeVar("T")


class Store:
    """An entry is a seal, a signature and a pickle. Anyone can make the seal, which shows damage.
    Only the user who wrote the entry can make its signature, which holds in that folder alone.
    Finding the user's key takes time, so a store is `signed` only if it is read with `only_own`."""

    _only_own = False

    def __init__(
        self, folder: Path, version: str, *, needed: bool = True, signed: bool = False
    ) -> None:
        self._signed = signed
        self._folder = folder
        self._version = version
        with suppress(*([] if needed else [OSError])):
            folder.mkdir(parents=True, exist_ok=True)

    def only_own(self) -> "Store":
        """The same folder, in which another's entry is a miss, as one that came with a clone is."""
        own = copy(self)
        own._only_own = True
        return own

    def get(self, key: str) -> Any:
        try:
            data = (self._folder / digest(key)).read_bytes()
        except OSError:
            return None
        seal, signature, payload = data[:32], data[32:64], data[64:]
        if self._only_own and signature != self._signature(seal):
            return None
        return pickle.loads(payload) if seal == self._seal(key, payload) else None

    def put(self, key: str, value: object) -> None:
        payload = pickle.dumps(value, protocol=5)
        seal = self._seal(key, payload)
        signature = self._signature(seal) if self._signed else bytes(32)
        with suppress(OSError):  # a full disk costs the next build time, and nothing else
            replace_file(self._folder / digest(key), seal + signature + payload)

    def keep_only(self, keys: Iterable[str]) -> None:
        wanted = set(map(digest, keys))
        for path in self._folder.iterdir():
            if path.name not in wanted:
                with suppress(OSError):
                    path.unlink()

    def _seal(self, key: str, payload: bytes) -> bytes:
        # With the version inside, another engine's entry is never unpickled.
        return digest(self._version, key, payload).encode()

    def _signature(self, seal: bytes) -> bytes:
        return blake2b(seal + self._place, key=self._key, digest_size=32).digest()

    @cached_property
    def _place(self) -> bytes:
        return os.fsencode(os.path.realpath(self._folder))

    @cached_property
    def _key(self) -> bytes:
        """Random bytes in the user's cache. If they can't be kept there, they fit nothing later."""
        from platformdirs import user_cache_path

        file, new = user_cache_path("pinpress") / "key", os.urandom(32)
        with suppress(OSError):
            if not (file.exists() and file.stat().st_size == len(new)):
                file.parent.mkdir(parents=True, exist_ok=True)
                replace_file(file, new)
            return file.read_bytes()
        return new


class Memo:
    """Slow answers that outlast an edit to a post. Only those asked for again are in `used`."""

    def __init__(self, known: dict[str, Any] | None = None) -> None:
        self._known = known or {}
        self.used: dict[str, Any] = {}

    def get(self, key: tuple[str, ...], compute: Callable[[], T]) -> T:
        name = digest(*key)
        if name not in self.used:
            self.used[name] = self._known[name] if name in self._known else compute()
        value: T = self.used[name]
        return value
