"""Names facts and columns so that a later run can find them again."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Generic, NamedTuple, TypeVar

from pinpress.model.facts import Place

T = TypeVar("T")


class Found(NamedTuple, Generic[T]):
    item: T
    by_name: bool  # and not by its position among others of its name


class Places(Generic[T]):
    """Each item comes with its script, its key and its headings."""

    def __init__(self, items: Iterable[tuple[T, str, str, Sequence[str]]]) -> None:
        self._alike: dict[tuple[str, str], list[T]] = defaultdict(list)
        self._under: dict[tuple[str, str, str], list[T]] = defaultdict(list)
        self._names: dict[int, tuple[str, str, Sequence[str], int]] = {}
        for item, script, key, headings in items:
            self._alike[script, key].append(item)
            self._names[id(item)] = script, key, headings, len(self._alike[script, key])
            for heading in set(headings):
                self._under[script, key, heading].append(item)

    def __contains__(self, item: T) -> bool:
        return id(item) in self._names

    def place(self, item: T) -> Place:
        script, key, headings, nth = self._names[id(item)]
        own = (h for h in headings if h and len(self._under[script, key, h]) == 1)
        return Place(script, key, next(own, ""), nth, len(self._alike[script, key]))

    def find(self, place: Place) -> Found[T] | None:
        """What stands at a place now."""
        alike = self._alike.get((place.script, place.key), [])
        under = self._under.get((place.script, place.key, place.under), []) if place.under else []
        if len(under) == 1:
            return Found(under[0], True)
        if len(alike) == place.of == 1:
            return Found(alike[0], True)
        if place.nth > len(alike) or (place.under and not under and len(alike) != place.of):
            return None
        return Found(alike[place.nth - 1], False)
