"""Keeps the outlines of all posts in the cache, where one build loads them at once."""

from collections.abc import Mapping

from pinpress.site.layout.rendered import Outline
from pinpress.store import Store

_ALL, _RECENT = "index", "recent"
_MOST_RECENT = 20


class OutlineIndex:
    """The few that have changed lately are kept apart, so that an edit doesn't write them all.
    `setup` names the settings. `paths` has the posts that were stored under any settings."""

    def __init__(self, store: Store, setup: str) -> None:
        self._store, self._setup = store, setup
        found: list[tuple[str, dict[str, Outline]]]
        found = [store.get(key) or ("", {}) for key in (_ALL, _RECENT)]
        self._all, self._recent = (known if theirs == setup else {} for theirs, known in found)
        self.paths = set(found[0][1])
        self.outlines: Mapping[str, Outline] = self._all | self._recent

    def save(self, outlines: Mapping[str, Outline]) -> None:
        """The store forgets each post that is not among them."""
        recent = {path: new for path, new in outlines.items() if new != self._all.get(path)}
        if outlines.keys() != self._all.keys() or len(recent) > _MOST_RECENT:
            self._store.keep_only([_ALL, *outlines])
            self._store.put(_ALL, (self._setup, outlines))
        elif recent != self._recent:
            self._store.put(_RECENT, (self._setup, recent))
