"""Finds credentials in what is about to be published or committed, and hides them in messages."""

import io
import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from html import escape
from typing import NamedTuple
from urllib.parse import quote

from pinpress import limits
from pinpress.files import digest
from pinpress.model.documents import Document
from pinpress.model.problems import Location, Problem
from pinpress.model.runs import Run
from pinpress.privacy.tokens import tokens_in
from pinpress.privacy.variables import is_credential

_ZIP = b"PK\x03\x04"
_NESTED = 2  # a download, and a workbook in it
_VISIBLE = ("text", "code", "math")


class Secret(NamedTuple):
    value: str
    kind: str  # as a message names it: "a GitHub token", "the value of $API_KEY"


class Secrets:
    """Knows every token of a known form, and the values of these environment variables."""

    def __init__(self, variables: Iterable[tuple[str, str]]) -> None:
        self.variables = sorted({pair for pair in variables if is_credential(*pair)})
        self._spellings = {
            spelling.encode(errors="replace"): Secret(value.strip(), f"the value of ${name}")
            for name, value in self.variables
            for spelling in _spellings(value.strip())
        }
        self.key = digest(*self._spellings)

    @classmethod
    def of_this_process(cls) -> "Secrets":
        return cls(os.environ.items())

    @classmethod
    def of_runs(cls, runs: Iterable[Run]) -> "Secrets":
        here = cls.of_this_process().variables
        return cls(pair for run in runs for pair in _variables_read(run, here))

    def found_in(self, data: bytes) -> list[Secret]:
        values = [secret for spelling, secret in self._spellings.items() if spelling in data]
        tokens = (Secret(*t) for t in tokens_in(data) if not any(t[0] in v.value for v in values))
        return list(dict.fromkeys([*values, *tokens]))

    def in_file(self, name: str, data: bytes, depth: int = 0) -> Iterator[tuple[Secret, str]]:
        """Each with the name of the member that has it, if this is a zip."""
        if data.startswith(_ZIP) and depth < _NESTED:
            for member, content in _members(data):
                yield from ((s, member) for s, _ in self.in_file(member, content, depth + 1))
        elif name.endswith(".html") and b'class="listing' in data:  # highlighting cuts words up
            data += re.sub(rb"</?span[^>]*>", b"", data)
        yield from ((secret, "") for secret in self.found_in(data))

    def masked(self, text: str) -> str:
        """It keeps its length, so that an underline stays in its place."""
        for secret in self.found_in(text.encode(errors="replace")):
            for spelling in _spellings(secret.value):
                text = text.replace(spelling, "*" * len(spelling))
        return text

    def masked_problem(self, problem: Problem) -> Problem:
        parts = (problem.message, problem.help, problem.label, problem.detail, problem.note)
        message, help, label, detail, note = map(self.masked, parts)
        return replace(problem, message=message, help=help, label=label, detail=detail, note=note)


def _members(data: bytes) -> Iterator[tuple[str, bytes]]:
    import zipfile
    import zlib

    with suppress(zipfile.BadZipFile, ValueError), zipfile.ZipFile(io.BytesIO(data)) as archive:
        for entry in archive.infolist():
            # One that is locked or damaged is passed over.
            with suppress(zipfile.BadZipFile, RuntimeError, EOFError, OSError, zlib.error):
                with archive.open(entry) as file:
                    content = file.read(limits.NOTEBOOK_BYTES)
                yield entry.filename, content


def _variables_read(run: Run, here: list[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    """A child program may read any. Code is taken to read those that it names, as it may have
    on an earlier run or another machine."""
    script, result = run
    read = {found.name for found in result.inputs if found.kind == "env"}
    unseen = any(found.kind == "environ" for found in result.inputs)
    read.update(name for name, _ in here if name in script.source)
    return ((name, value) for name, value in (*here, *result.credentials) if unseen or name in read)


def _spellings(value: str) -> list[str]:
    """As it is, and as Python, JSON, HTML and a web address escape it."""
    in_code = [value, repr(value)[1:-1]]
    in_json = [json.dumps(v, ensure_ascii=only)[1:-1] for v in in_code for only in (True, False)]
    in_html = [escape(v, quote=quotes) for v in in_code for quotes in (True, False)]
    in_jinja = [v.replace("&quot;", "&#34;").replace("&#x27;", "&#39;") for v in in_html]
    in_url = quote(value, safe="", errors="replace")
    return list(dict.fromkeys([*in_code, *in_json, *in_html, *in_jinja, in_url]))


def is_let_through(secret: Secret, document: Document) -> bool:
    """What its author typed for readers to see is an example. An HTML comment is not seen."""
    if "secret" in document.rules.ignore:
        return True
    nodes = (n for root in (document.title, document.summary, document.tree) for n in root.walk())
    # Markdown may take its underscores for emphasis, and a heading's anchor is in lower case.
    unmarked = str.maketrans("", "", "_*")
    prose = "".join(node.text for node in nodes if node.kind in _VISIBLE)
    return secret.value.translate(unmarked).lower() in prose.translate(unmarked).lower()


def origin_of(secret: Secret, document: Document, runs: Iterable[Run]) -> Location | None:
    """Where it is typed, or else the code that shows it."""
    if (at := document.source.text.find(secret.value)) >= 0:
        return document.source.at(at)
    runs = list(runs)
    for script, _ in runs:
        if where := place_in(script.source, script.path, secret):
            return script.locate(*where[:3])
    spellings = _spellings(secret.value)
    for script, result in runs:
        for (first, _), outputs in zip(script.cells, result.cells, strict=False):
            if any(spelling in str(outputs) for spelling in spellings):
                return script.locate(script.path, first)
    return None


def place_in(text: str, file: str, secret: Secret) -> Location | None:
    for spelling in _spellings(secret.value):
        if (at := text.find(spelling)) >= 0:
            return Location(file, text.count("\n", 0, at) + 1, at - text.rfind("\n", 0, at))
    return None


def refusal(secret: Secret, where: Location, fate: str, ignoring: str) -> Problem:
    """`fate` says where it would go, and `ignoring` where the author can overrule this."""
    remedy = (
        "keep it out of the code and of what that shows or writes"
        if secret.kind.startswith("the value of")
        else "take it out, or have the code read it from an environment variable and not show it"
    )
    help = f"{remedy}; revoke it if it was ever pushed. If it is no secret, put {ignoring}"
    return where.problem("secret", f"{secret.kind} would be {fate}", help)


def refusals_to_store(
    files: Mapping[str, bytes], document: Document, runs: Mapping[str, Run]
) -> tuple[Problem, ...]:
    """For the files, by their names, that a command is about to write beside a document."""
    secrets, found = Secrets.of_runs(runs.values()), dict[Secret, Problem]()
    for name, data in files.items():
        for secret, _ in secrets.in_file(name, data):
            if secret not in found and not is_let_through(secret, document):
                where = origin_of(secret, document, runs.values()) or Location(document.path)
                fate = f"written to {name}, which gets committed"
                found[secret] = refusal(secret, where, fate, ignoring_in(document))
    return tuple(found.values())


def ignoring_in(document: Document) -> str:
    return f"`ignore: [secret]` in the front matter of {document.path}"
