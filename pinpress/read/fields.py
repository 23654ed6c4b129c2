"""Gives the keys of a post's front matter their meaning."""

import re
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from pinpress.model.posts import Source
from pinpress.model.problems import Location, Problem
from pinpress.read.dates import parse_date
from pinpress.read.frontmatter import Block
from pinpress.read.keys import find_key, near_miss
from pinpress.read.text import align

KEYS = (
    *("title", "date", "author", "summary", "tags", "series", "part", "draft"),
    *("scripts", "given", "numbers", "volatile"),
)
_SYNONYMS = {"summary": "description", "author": "authors"}
_YES, _NO = ("true", "yes", "on", "1"), ("false", "no", "off", "0")


class Fields:
    """Typed access to front matter. A bad value is noted in `problems` and read as absent."""

    def __init__(self, source: Source, block: Block) -> None:
        self._source = source
        self._block = block
        self._values = {key.lower(): value for key, value in block.written.items()}
        self.problems: list[Problem] = []
        self.extra: dict[str, Any] = {k: v for k, v in block.typed.items() if k.lower() not in KEYS}
        absent = [key for key in KEYS if key not in self._values]
        for key in self.extra:
            if key.lower() not in _SYNONYMS.values() and (meant := near_miss(key.lower(), absent)):
                self._note(
                    key,
                    f"`{key}` is no key of pinpress; did you mean `{meant}`?",
                    "correct it; if it is meant for your templates, name it less alike",
                )

    def at(self, key: str) -> Location:
        start, _ = find_key(self._source, key, self._block.start, self._block.end)
        return self._source.at(start, start + len(key))

    def text(self, key: str) -> str:
        value = self._values.get(self._present(key), "")
        if isinstance(value, list) and key in ("author", "series"):
            return ", ".join(self.items(self._present(key)))
        if isinstance(value, str):
            return " ".join(value.split())
        self._note(key, f"`{key}` must be text", "put the value in quotes")
        return ""

    def located(self, key: str) -> tuple[str, Sequence[int]]:
        """A text that readers will see, with the offset of each character."""
        text = self.text(key)
        if not text:
            return "", ()
        _, start = find_key(self._source, self._present(key), self._block.start, self._block.end)
        return text, align(text, self._source.text, start, self._block.end)

    def items(self, key: str, separator: str = ",") -> tuple[str, ...]:
        value = self._values.get(key, "")
        if isinstance(value, str):
            value = re.split(separator, value)
        if isinstance(value, list) and all(isinstance(item, str) for item in value):
            return tuple(filter(None, (item.strip() for item in value)))
        self._note(key, f"`{key}` must be a list of plain values", f"write {key}: ['a', 'b']")
        return ()

    def date(self, file_name: str) -> datetime | None:
        dated_name = re.match(r"\d{4}-\d\d-\d\d(?!\d)", file_name)
        text = self.text("date") or (dated_name[0] if dated_name else "")
        try:
            return parse_date(text) if text else None
        except ValueError as error:
            self._note("date", f"`{text}` {error}", "write it like 2026-06-05 or 5 June 2026")
            return None

    def draft(self) -> bool:
        if "draft" in self._values:
            return self.choice("draft", _YES + _NO, "true or false") in _YES
        published, status = (
            str(self._values.get(key, "")).lower() for key in ("published", "status")
        )
        return published in _NO or status in ("draft", "hidden", "skip")

    def choice(self, key: str, allowed: tuple[str, ...], wording: str) -> str:
        value = self.text(key).lower()
        if value and value not in allowed:
            self._note(key, f"`{key}` can't be `{value}`", f"write {wording}")
        return value

    def part(self) -> int | None:
        text = self.text("part")
        if re.fullmatch(r"[0-9]{1,6}", text):
            return int(text)
        if text:
            self._note("part", f"`part` can't be `{text}`", "write a whole number, like part: 2")
        return None

    def given(self) -> tuple[str, ...]:
        items = self.items("given", r",(?!\d{3}\b)")
        if items and isinstance(self._values["given"], list):
            _, start = find_key(self._source, "given", self._block.start, self._block.end)
            line = self._source.text[start : self._block.end].partition("\n")[0]
            for found in re.findall(r"(?<![\d.])\d{1,3}(?:,\d{3})+(?!\d)", line):
                if not any(found in item for item in items):
                    self._note(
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
                self._note(
                    "volatile",
                    f"`{pattern}` is no regular expression: {error}",
                    "put a backslash before any of ( ) [ ] * + ? that is meant as text",
                )
        return tuple(patterns)

    def _present(self, key: str) -> str:
        return key if key in self._values else _SYNONYMS.get(key, key)

    def _note(self, key: str, message: str, help: str) -> None:
        self.problems.append(self.at(key).problem("bad-input", message, help))
