"""What speaks for a file being one that a document takes its numbers from."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple
from urllib.parse import unquote

from pinpress.checks.explaining.grids import all_tables
from pinpress.checks.prose.mentions import Mention
from pinpress.english.words import words
from pinpress.gathering.searching.listing import ENDINGS
from pinpress.gathering.searching.skimming import Skim, Sought, letters
from pinpress.model.documents import Document
from pinpress.numbers.prose import numbers_of
from pinpress.patterns import regex

_FILE_NAME = regex(
    rf"(?i)(?<![\w./*-])[\w./*-]+(?:{'|'.join(map(re.escape, (*ENDINGS, '.md')))})(?!\w)"
)
_REMARK = regex(r"\([^()]*\)|\[[^\[\]]*\]")
_MANY_ROWS = 50  # above which a table needs more of the labels, since it may be one of data
_BEYOND_CHANCE = 4  # times as many of its numbers as a file holds of those a few units away


class _Labels(NamedTuple):
    """Of a typed table."""

    rows: Sequence[tuple[str, str]]  # the whole name of each, and its first cell
    columns: Sequence[str]


class Evidence:
    """`path` is the document's own, in the terms of the files' paths."""

    def __init__(self, document: Document, path: str) -> None:
        self._document, self._folder = document, posixpath.dirname(path)
        every = (Mention(n, passage) for passage in document.passages for n in numbers_of(passage))
        self._mentions = [mention for mention in every if not mention.number.notation]
        self.has_results = any(not mention.exempt for mention in self._mentions)

    @cached_property
    def numbers(self) -> list[Sought]:
        kept = {mention.key: mention for mention in self._mentions if not mention.exempt}
        return [Sought(m.number, m.digits) for m in kept.values() if m.digits > 1 or m.size > 10]

    @cached_property
    def _text(self) -> str:
        return unquote(self._document.source.text).replace("\\_", "_").replace("\\", "/")

    @cached_property
    def _file_names(self) -> set[str]:
        return {name.strip("*") for name in _FILE_NAME.findall(self._text)}

    def named(self, paths: Sequence[str]) -> list[str]:
        """Those that it links to or names. A name that several files have names none of them,
        unless it has a `*`."""
        by_name: dict[str, list[str]] = {}
        for path in paths:
            by_name.setdefault(path.rpartition("/")[2], []).append(path)
        found = [
            p for name, ps in by_name.items() if " " in name and name in self._text for p in ps
        ]
        for name in sorted(self._file_names):
            alike = by_name.get(name.rpartition("/")[2], [])
            if "*" in name and "/" in name and name.count("*") < 4:
                pattern = "[^/]*".join(map(re.escape, name.lstrip("./").split("*")))
                found += filter(re.compile(rf"(?:^|/){pattern}\Z").search, paths)
            elif (beside := posixpath.normpath(posixpath.join(self._folder, name))) in alike:
                found.append(beside)
            else:
                ends = [p for p in alike if f"/{p}".endswith(f"/{name.lstrip('./')}")]
                ends = ends or [p for p in alike if name.endswith(f"/{p}")]  # as in an address
                found += ends if len(ends) == 1 else [p for p in ends if p == name]
        return found

    def holds_its_numbers(self, skim: Skim) -> bool:
        """More of them than chance would give."""
        held = sum(number.weight for number in self.numbers if skim.times(number))
        return held >= 1 and held >= _BEYOND_CHANCE * sum(
            number.weight * skim.chance(number) for number in self.numbers
        )

    def has_its_labels(self, skim: Skim) -> bool:
        """Those of one typed table: of half its rows and a column, or of half its columns and a
        row, as one file for each model has. A table of one column needs no header."""
        for labels in self._labels:
            columns = sum(_has(skim, name) for name in labels.columns)
            in_part = any(words(name) & skim.words for name in labels.columns)
            if not (columns or (skim.rows <= _MANY_ROWS and (in_part or len(labels.columns) == 1))):
                continue
            rows = sum(any(_has(skim, name) for name in names) for names in labels.rows)
            if 2 * rows >= len(labels.rows) and rows + columns > 1:
                return True
            if rows and 2 * columns >= len(labels.columns) and skim.rows <= _MANY_ROWS:
                return True
        return False

    @cached_property
    def _labels(self) -> list[_Labels]:
        return list(self._tables())

    def _tables(self) -> Iterator[_Labels]:
        for table in all_tables(self._document, self._mentions):
            results = [
                n
                for n in range(len(table.headers))
                if any(not m.exempt for row in table.rows for m in row.cells[n])
            ]
            if results:
                yield _Labels(
                    [(row.name, row.readings[-1]) for row in table.rows],
                    [table.headers[n] for n in results],
                )


def _has(skim: Skim, name: str) -> bool:
    """As it is, in other forms of its words, or by its initials."""
    name = _REMARK.sub("", name)
    if len(joined := letters(name)) > 3 and joined in skim.letters:
        return True
    parts = re.findall(r"[^\W\d_]+", name)
    forms = [words(name), *([words("".join(p[0] for p in parts).lower())] if parts[1:] else [])]
    return any(form and form <= skim.words for form in forms)
