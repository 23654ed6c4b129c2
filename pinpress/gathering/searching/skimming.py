"""A quick look at a file of results: its numbers and its words, and not what they mean."""

import json
import os
import stat
from bisect import bisect_left, bisect_right
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from pinpress import limits
from pinpress.english.words import words
from pinpress.gathering.searching.listing import RECORDS, TABLES, is_kept_with_data
from pinpress.model.facts import Words
from pinpress.numbers.agreement import reach
from pinpress.numbers.reading import Number
from pinpress.patterns import regex

Flaw = Literal["too large", "a data set", "not UTF-8 text", "damaged", "in Git LFS", "missing"]
POINTER = b"version https://git-lfs"
_PLAIN = r"\d+(?:\.\d+)?(?:[eE][-+]?\d{1,2})?"
_NUMBER = regex(rf"(?<![\w.])(?:\d{{1,3}}(?:,\d{{3}})+(?:\.\d+)?|{_PLAIN})")
_UNGROUPED = regex(rf"(?<![\w.]){_PLAIN}")
_WORD = regex(r"[^\W\d_][^\W_]*")
_NO_LETTER = regex(r"[\W_]+")
_LONG_CELL = regex(r'"[^",\n][^"]{80,}+"|[^,;\t\n]{80,}+')
_KEY = regex(r'"([^"]{1,80})"\s*:')
_DECOYS = 20  # on either side of a number
_FEW_ROWS = 20


class UnfitError(Exception):
    """The file can't be read as results."""

    def __init__(self, flaw: Flaw) -> None:
        super().__init__(flaw)
        self.flaw = flaw


def size_limit(path: str) -> int:
    is_a_notebook = path.lower().endswith(".ipynb")
    return limits.FOUND_NOTEBOOK_BYTES if is_a_notebook else limits.FOUND_FILE_BYTES


def content(file: Path) -> bytes:
    """A link is not followed, since a repository may point one anywhere."""
    try:
        status = os.lstat(file)
        if not stat.S_ISREG(status.st_mode):
            raise UnfitError("missing")
        if status.st_size > size_limit(file.name):
            raise UnfitError("too large")
        return file.read_bytes()
    except OSError:
        raise UnfitError("missing") from None


class Skim:
    """`rows` is 0 unless the file is a table. Of a `long` one only the words are read."""

    def __init__(self, path: str, data: bytes) -> None:
        self.path, name = path, path.lower()
        self.text = _text(name, data)
        self._is_separated = name.endswith((*TABLES, *RECORDS, ".json"))
        lines = self.text.strip().count("\n") + 1
        self.rows = lines - name.endswith(TABLES) if name.endswith((*TABLES, *RECORDS)) else 0
        self.long = self.rows > limits.FOUND_ROWS

    @property
    def is_a_data_set(self) -> bool:
        if self.path.lower().endswith(".ipynb"):
            return False
        if is_kept_with_data(self.path):
            return self.rows > _FEW_ROWS or len(self.text) > limits.FOUND_DATA_CHARS
        commas = max(map(self.text.count, ",;\t")) if self._is_separated else 0
        return commas > limits.TABLE_CELLS and not self.path.lower().endswith(".json")

    @property
    def is_prose(self) -> bool:
        """Markdown is a log only if nearly all its numbers are in fences, as they were printed.
        Other prose may be as stale as the document."""
        if not self.path.lower().endswith(".md"):
            return False
        return 5 * len(_NUMBER.findall("".join(self.text.split("```")[::2]))) >= len(self.sizes)

    @cached_property
    def sizes(self) -> list[float]:
        """In order, with a table's count of rows."""
        if self.long:
            return [self.rows]
        found = (_UNGROUPED if self._is_separated else _NUMBER).findall(self.text)
        return sorted([float(n.replace(",", "")) for n in found] + [self.rows] * bool(self.rows))

    @cached_property
    def _labels(self) -> str:
        """A table's long cells are texts, which have any word."""
        return f"{self.path} {_LONG_CELL.sub('', self.text) if self.rows else self.text}"

    @cached_property
    def words(self) -> Words:
        """With those of its path."""
        found = set(_WORD.findall(self._labels))
        return frozenset[str]().union(*map(words, found))

    @cached_property
    def kind(self) -> frozenset[str]:
        """The same for files that one program wrote: their headers, their keys, or their words."""
        name = self.path.lower()
        if self.long or name.endswith(".ipynb"):
            return frozenset()
        if name.endswith(TABLES):
            return frozenset(_WORD.findall(self.text.lstrip().partition("\n")[0]))
        return frozenset((_KEY if self._is_separated else _WORD).findall(self.text))

    @cached_property
    def letters(self) -> str:
        return letters(self._labels)

    def times(self, number: "Sought") -> int:
        """How often it holds the number."""
        return sum(
            bisect_right(self.sizes, size + slack) - bisect_left(self.sizes, size - slack)
            for size, slack in number.ranges
        )

    def chance(self, number: "Sought") -> float:
        """The share of the numbers a few units away that it holds."""
        held = set()
        for size, slack in number.ranges:
            first = bisect_left(self.sizes, size - (2 * _DECOYS + 1) * slack)
            last = bisect_right(self.sizes, size + (2 * _DECOYS + 1) * slack)
            held |= {round((near - size) / (2 * slack)) for near in self.sizes[first:last][:500]}
        return len(held - {0}) / (2 * _DECOYS)


class Sought:
    """A number of a document, as the sizes that a file may hold it in: a share may be either a
    fraction or a percentage."""

    def __init__(self, number: Number, digits: int) -> None:
        size, slack = abs(float(number.value)), float(reach(number)) * 1.001
        scales = [
            1.0,
            *([0.01] if number.percent or (1 < size <= 100 and not number.whole) else []),
        ]
        scales += [100] if size < 1 and digits > 2 else []
        usable = 1e-200 < slack < 1e200
        self.ranges = [(size * scale, slack * scale) for scale in scales if usable]
        self.text = number.text
        # As evidence. Whole numbers are often settings, and two digits often meet by chance.
        self.weight = 1 if digits > 2 and not number.whole else 0.5


def letters(text: str) -> str:
    return _NO_LETTER.sub("", text.casefold())


def _text(name: str, data: bytes) -> str:
    if data.startswith(POINTER):
        raise UnfitError("in Git LFS")
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise UnfitError("not UTF-8 text") from None
    if "\0" in text:
        raise UnfitError("not UTF-8 text")
    try:
        if name.endswith(".ipynb"):
            return "\n".join(_shown(cell) for cell in json.loads(text)["cells"])
        if name.endswith(".json"):
            return json.dumps(without_long_lists(json.loads(text)), ensure_ascii=False)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise UnfitError("damaged") from None
    return text


def _shown(cell: dict[str, Any]) -> str:
    """A table's plain form may lack columns that its HTML has."""
    texts = []
    for output in cell.get("outputs", ()):
        forms = output.get("data", {})
        html = "".join(forms.get("text/html", ""))
        table = (
            _TAG.sub(" ", html[html.find("<table") : html.rfind("</table>")])
            if "<table" in html
            else ""
        )
        plain = output.get("text") or forms.get("text/markdown") or forms.get("text/plain", "")
        texts.append(table or "".join(plain))
    return "\n".join(texts)[: limits.OUTPUT_CHARS]


_TAG = regex(r"<[^<>]*>")


def without_long_lists(value: Any) -> Any:
    """Predictions and curves are data, among which any number would be found."""
    if isinstance(value, list | dict) and len(value) > limits.FOUND_ROWS:
        return None
    if isinstance(value, dict):
        return {key: without_long_lists(item) for key, item in value.items()}
    return list(map(without_long_lists, value)) if isinstance(value, list) else value
