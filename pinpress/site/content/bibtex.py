"""Reads a BibTeX file, once for all the posts that cite from it."""

from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from pinpress import limits
from pinpress.documents.text import read_source
from pinpress.files import digest
from pinpress.gathering.caching import open_store
from pinpress.model.documents import Source
from pinpress.model.problems import Location
from pinpress.patterns import regex

# Pandoc passes over a line that starts with %. To BibTeX itself, any other @ opens an entry.
_REMARK = regex(r"(?m)^[ \t]*%.*")
_NO_ENTRY = regex(r"@(?!\s*[A-Za-z]+\s*[{(])")
_AT = "\ue001"  # of private use


class Person(NamedTuple):
    given: str
    family: str


class Work(NamedTuple):
    key: str
    fields: Mapping[str, str]  # by their names in lower case
    people: tuple[Person, ...]  # its authors, or else its editors


def read_works(root: Path, path: str) -> Mapping[str, Work]:
    """By their keys in lower case."""
    return _remembered(root, read_source(root, path, limits.RESULT_FILE_BYTES))


@lru_cache(maxsize=8)
def _remembered(root: Path, source: Source) -> Mapping[str, Work]:
    store, key = open_store(root, "bibliographies"), digest(source.text)
    works: dict[str, Work]
    known, works = store.get(source.path) or ("", {})
    if known != key:
        store.put(source.path, (key, works := _parsed(source)))
    return works


def _parsed(source: Source) -> dict[str, Work]:
    from pybtex import errors
    from pybtex.database import parse_string

    with errors.capture() as faults:
        entries = parse_string(_NO_ENTRY.sub(_AT, _REMARK.sub("", source.text)), "bibtex").entries
    # A repeated entry or an odd name costs little. Bad syntax loses what follows it.
    for fault in (f for f in faults if getattr(f, "error_type", "") == "syntax error"):
        raise Location(source.path, fault.lineno or 1).refuse(
            f"this is not valid BibTeX: {fault.args[0]}", "check the entry's braces and commas"
        )
    works = {
        key.lower(): Work(
            key,
            {name.lower(): text.replace(_AT, "@") for name, text in entry.fields.items()},
            tuple(
                Person(
                    " ".join(p.first_names + p.middle_names),
                    " ".join(p.prelast_names + p.last_names),
                )
                for p in entry.persons.get("author") or entry.persons.get("editor") or ()
            ),
        )
        for key, entry in entries.items()
    }
    return {key: _with_parent(work, works) for key, work in works.items()}


def _with_parent(work: Work, works: Mapping[str, Work]) -> Work:
    """What `crossref` names gives the fields that it lacks, and the title of its book."""
    parent = works.get(work.fields.get("crossref", "").lower())
    if parent is None:
        return work
    inherited = {name: text for name, text in parent.fields.items() if name not in ("doi", "url")}
    fields = {"booktitle": parent.fields.get("title", ""), **inherited, **work.fields}
    return Work(work.key, fields, work.people or parent.people)
