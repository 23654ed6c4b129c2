"""Gives the keys of the front matter their types."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from pinpress.documents.front_matter import Block
from pinpress.documents.keys import find_key
from pinpress.documents.text import align
from pinpress.model.documents import Source
from pinpress.model.problems import Location, Problem

SYNONYMS = {"summary": "description", "author": "authors"}
YES, NO = ("true", "yes", "on", "1"), ("false", "no", "off", "0")


class Fields:
    """Typed access to front matter. A bad value is noted in `problems` and read as absent."""

    def __init__(self, source: Source, block: Block, defaults: Block | None = None) -> None:
        self._source = source
        self._block = block
        blocks = [defaults, block] if defaults else [block]
        self.values = {key.lower(): value for b in blocks for key, value in b.written.items()}
        self.extra = merged(defaults.typed, block.typed) if defaults else block.typed
        self.repeated = block.repeated
        self.own_keys = {key.lower() for key in block.written}
        self.problems: list[Problem] = []

    @property
    def body(self) -> int:
        return self._block.body

    def words(self, key: str) -> tuple[str, ...]:
        """A key that sites may already use for something else, so that no value is an error."""
        value = self.values.get(key, "")
        listed = value.split(",") if isinstance(value, str) else value
        return tuple(item.strip() for item in listed if isinstance(item, str) and item.strip())

    def switch(self, key: str) -> bool | None:
        value = str(self.values.get(key)).lower()
        return value in YES if value in YES + NO else None

    def tolerance(self) -> float:
        with suppress(ValueError):
            if 0 < (tolerance := float(str(self.values.get("tolerance")))) < 1:
                return tolerance
        return 0

    def at(self, key: str) -> Location:
        return self._source.at(self.offset(key), self.offset(key) + len(key))

    def offset(self, key: str) -> int:
        return find_key(self._source, key, self._block.start, self._block.end)[0]

    def text(self, key: str) -> str:
        value = self.values.get(self._present(key), "")
        if key == "author" and (people := self._people()):
            return ", ".join(people)
        if isinstance(value, list) and key in ("author", "series"):
            return ", ".join(self.items(self._present(key)))
        if isinstance(value, str):
            return " ".join(value.split())
        self.note(key, f"`{key}` must be text", "put the value in quotes")
        return ""

    def located(self, key: str) -> tuple[str, Sequence[int]]:
        """A text that readers will see, with the offset of each character."""
        text = self.text(key)
        if not text:
            return "", ()
        if self._present(key) not in self.own_keys:
            return text, [self._block.start] * len(text)
        _, start = find_key(self._source, self._present(key), self._block.start, self._block.end)
        return text, align(text, self._source.text, start, self._block.end)

    def items(self, key: str, separator: str = ",") -> tuple[str, ...]:
        value = self.values.get(key, "")
        if isinstance(value, str):
            value = re.split(separator, value)
        if isinstance(value, list) and all(isinstance(item, str) for item in value):
            return tuple(filter(None, (item.strip() for item in value)))
        self.note(key, f"`{key}` must be a list of plain values", f"write {key}: ['a', 'b']")
        return ()

    def choice(self, key: str, allowed: tuple[str, ...], wording: str) -> str:
        value = self.text(key).lower()
        if value and value not in allowed:
            self.note(key, f"`{key}` can't be `{value}`", f"write {wording}")
        return value

    def given(self) -> tuple[str, ...]:
        items = self.items("given", r",(?!\d{3}\b)")
        if items and isinstance(self.values["given"], list):
            _, start = find_key(self._source, "given", self._block.start, self._block.end)
            line = self._source.text[start : self._block.end].partition("\n")[0]
            for found in re.findall(r"(?<![\d.])\d{1,3}(?:,\d{3})+(?!\d)", line):
                if not any(found in item for item in items):
                    self.note(
                        "given",
                        f"`{found}` in a list is ambiguous: one number or several?",
                        f'write "{found}" in quotes, or put a space after the comma',
                    )
        return items

    def volatile(self) -> tuple[str, ...]:
        patterns = []
        for pattern in self.items("volatile", "\n"):
            try:
                re.compile(pattern)
                patterns.append(pattern)
            except (re.error, OverflowError, RecursionError) as error:
                self.note(
                    "volatile",
                    f"`{pattern}` is no regular expression: {error}",
                    "put a backslash before any of ( ) [ ] * + ? that is meant as text",
                )
        return tuple(patterns)

    def _people(self) -> list[str]:
        """Authors as Quarto and Jekyll give them, each with a `name` among other details."""
        typed = {key.lower(): value for key, value in self.extra.items()}.get(
            self._present("author")
        )
        listed = typed if isinstance(typed, list) else [typed]
        if not any(isinstance(person, dict) for person in listed):
            return []
        names = (person.get("name") if isinstance(person, dict) else person for person in listed)
        return [
            " ".join(map(str, n.values())) if isinstance(n, dict) else str(n) for n in names if n
        ]

    def _present(self, key: str) -> str:
        return key if key in self.values else SYNONYMS.get(key, key)

    def note(self, key: str, message: str, help: str) -> None:
        self.problems.append(self.at(key).problem("bad-input", message, help))


def merged(outer: Mapping[str, Any], inner: Mapping[str, Any]) -> dict[str, Any]:
    """Groups of options, like `execute`, are merged key by key."""
    groups = (k for k in inner if isinstance(inner[k], dict) and isinstance(outer.get(k), dict))
    return {**outer, **inner, **{key: merged(outer[key], inner[key]) for key in groups}}
