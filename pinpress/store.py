"""A folder of cached objects, in which a damaged or missing entry is a miss."""

import pickle
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from pinpress.files import digest, replace_file

T = TypeVar("T")


class Store:
    def __init__(self, folder: Path, version: str, *, needed: bool = True) -> None:
        self._folder = folder
        self._version = version
        with suppress(*([] if needed else [OSError])):
            folder.mkdir(parents=True, exist_ok=True)

    def get(self, key: str) -> Any:
        try:
            data = (self._folder / digest(key)).read_bytes()
        except OSError:
            return None
        payload = data[32:]
        return pickle.loads(payload) if data[:32] == self._seal(key, payload) else None

    def put(self, key: str, value: object) -> None:
        payload = pickle.dumps(value, protocol=5)
        with suppress(OSError):  # a full disk costs the next build time, and nothing else
            replace_file(self._folder / digest(key), self._seal(key, payload) + payload)

    def keep_only(self, keys: Iterable[str]) -> None:
        wanted = set(map(digest, keys))
        for path in self._folder.iterdir():
            if path.name not in wanted:
                with suppress(OSError):
                    path.unlink()

    def _seal(self, key: str, payload: bytes) -> bytes:
        # With the version inside, another engine's entry is never unpickled.
        return digest(self._version, key, payload).encode()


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
