"""Words a problem for a person, for GitHub Actions, and for a program."""

import json
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from unicodedata import combining, east_asian_width

from pinpress import limits
from pinpress.documents.reading import document_bytes, parse_file
from pinpress.files import real_path, relative_path
from pinpress.model.documents import Source
from pinpress.model.problems import COMMAND, Problem, SiteError, count, errors
from pinpress.model.results import Result
from pinpress.patterns import regex
from pinpress.privacy.secrets import Secrets

_WINDOW = 160
_MANY = 3
# Each of these is about another number.
_EACH_ITS_OWN = ("mismatch", "reread", "unaccounted", "unsure", "truncated", "arithmetic")
_PARTICULARS = regex(r" \([\d,]+ times, first here\)|\d[\d.,-]*|(?<=alias )`.*`|(?<=published): .*")
_SUMMARY_CHARS = 300_000  # GitHub drops a summary of over 1 MiB


def command(root: Path) -> str:
    """How this site's author calls pinpress."""
    return COMMAND if (root / "build.py").is_file() else "pinpress"


def plain(text: str) -> str:
    """With no control character that a terminal would obey."""
    return re.sub("[\x00-\x08\x0b-\x1f\x7f-\x9f\ufffc]", "\ufffd", text)


def grouped(problems: Sequence[Problem]) -> list[Problem]:
    """Of many warnings of one kind, the first stands for all."""
    kinds: dict[object, list[Problem]] = defaultdict(list)
    minor: dict[str, list[Problem]] = defaultdict(list)
    for problem in problems:
        if problem.minor:
            minor[problem.file].append(problem)
            continue
        alike = problem.warning and problem.code not in _EACH_ITS_OWN
        kinds[(problem.code, _PARTICULARS.sub("", problem.message)) if alike else problem].append(
            problem
        )
    found = list(map(together, minor.values()))
    for first, *rest in kinds.values():
        files = count(len({problem.file for problem in rest}), "file")
        note = f"{len(rest):,} more like it, in {files}; `--all-warnings` lists them"
        found += [replace(first, note=note)] if len(rest) >= _MANY else [first, *rest]
    return sorted(found)


def together(minor: Sequence[Problem]) -> Problem:
    """One for all the passages of a document that are confirmed together."""
    passages = count(len(minor), "passage")
    message = f"results have changed, so reread {passages} that may speak of them"
    return replace(minor[0], line=1, column=1, width=0, cell=None, message=message)


def format_problems(root: Path, problems: Iterable[Problem], *, colour: bool = False) -> str:
    @cache
    def source_of(file: str, in_cells: bool) -> Source:
        with suppress(OSError, ValueError, SiteError):
            if in_cells:
                return parse_file(file, document_bytes(root, file)).source
            # A link that leaves the site is refused, and what it leads to is not shown either.
            escapes = real_path(root, file) is None and not (
                file.startswith("../") or os.path.isabs(file)
            )
            if not escapes and (root / file).stat().st_size <= limits.POST_BYTES:
                text = (root / file).read_text("utf-8-sig", "replace")
                return Source(file, "" if "\0" in text else text)
        return Source(file, "")

    def paint(text: str, style: str) -> str:
        return f"\x1b[{style}m{plain(text)}\x1b[0m" if colour else plain(text)

    blocks, secrets = [], Secrets.of_this_process()
    for problem in map(secrets.masked_problem, problems):
        place = f"{problem.where}:"
        level, tone = ("warning", "33") if problem.warning else ("error", "31")
        rows = [
            f"{paint(place, '1')} {paint(f'{level}[{problem.code}]:', f'1;{tone}')}"
            f" {plain(' '.join(problem.message.split()))}"
        ]
        gutter = " " * max(5, len(str(problem.line)))
        source = source_of(problem.file, bool(problem.cell)).line(problem.line, problem.cell or 0)
        # The line of a secret is never shown: a private key fills many, and only one is known.
        source = "" if problem.code == "secret" else secrets.masked(source)
        if source.strip() and (
            problem.width or problem.line > 1 or problem.code.startswith("script-") or problem.cell
        ):
            shown, lead, width = _excerpt(source, problem.column - 1, problem.width)
            rows.append(f"{problem.line:>{len(gutter)}} | {plain(shown)}")
            if problem.width:
                underline = paint(f"{'^' * width} {problem.label}".rstrip(), tone)
                rows.append(f"{gutter} | {' ' * lead}{underline}")
        rows += [
            f"{gutter} = {plain(line)}".rstrip()
            for line in problem.detail.split("\n")
            if problem.detail
        ]
        rows += [f"  {paint('note:', '1;36')} {plain(problem.note)}"] if problem.note else []
        rows.append(
            f"  {paint('help:', '1;36')} {plain(problem.help.replace(COMMAND, command(root)))}"
        )
        blocks.append("\n".join(rows))
    return "\n\n".join(blocks)


def _excerpt(line: str, start: int, width: int) -> tuple[str, int, int]:
    """The line, cut to a window if it is long, and the cells before and under the underline."""
    line = line.replace("\t", " ")
    first = max(0, start - 60) if len(line) > _WINDOW else 0
    cut, more = "…" if first else "", "…" if len(line) > first + _WINDOW else ""
    shown = cut + line[first : first + _WINDOW] + more
    return (
        shown,
        _cells(cut + line[first:start]),
        max(1, _cells(line[start : min(start + width, first + _WINDOW)])),
    )


def _cells(text: str) -> int:
    return sum(0 if combining(c) else 1 + (east_asian_width(c) in "WF") for c in text)


def annotation(root: Path, problem: Problem) -> str:
    """A workflow command, which GitHub shows on the problem's line of a pull request."""

    def escaped(text: str, more: str = "") -> str:
        return re.sub(f"[%\r\n{more}]", lambda found: f"%{ord(found[0]):02X}", text)

    problem = Secrets.of_this_process().masked_problem(problem)
    file = relative_path(root / problem.file, os.environ.get("GITHUB_WORKSPACE", root))
    note = f"\nnote: {problem.note}" if problem.note else ""
    message = f"{problem.message}{note}\nhelp: {problem.help.replace(COMMAND, command(root))}"
    place = f"file={escaped(file, ':,')},line={problem.line},col={problem.column}"
    if problem.cell:  # GitHub counts the lines of the JSON
        place, message = (
            f"file={escaped(file, ':,')}",
            f"cell {problem.cell}:{problem.line}: {message}",
        )
    level = "warning" if problem.warning else "error"
    return f"::{level} {place},title={problem.code}::{plain(escaped(message))}"


def job_summary(root: Path, problems: Sequence[Problem]) -> str:
    """Markdown for the page of a GitHub job, since a step shows only ten annotations."""

    def cell(text: object) -> str:
        return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", " ".join(plain(str(text)).split()))

    changes = (re.match(r"the prose says (.+?), the code gives (.+)", p.message) for p in problems)
    rows = [
        f"| {cell(p.where)} | {cell(found[1])} | {cell(found[2])} |"
        for p, found in zip(problems, changes, strict=True)
        if found
    ]
    table = [
        "### Changed numbers",
        "",
        "| place | the prose says | the code gives |",
        "|---|--:|--:|",
        *rows,
        "",
    ]
    text = format_problems(root, problems)
    fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", text)))
    found = (
        f"{count(len(errors(problems)), 'problem')}, "
        f"{count(sum(p.warning for p in problems), 'warning')}"
    )
    head = "\n".join([f"## pinpress: {found}", "", *(table if rows else [])])[:_SUMMARY_CHARS]
    cut = "\n… the log has the rest" if len(text) > _SUMMARY_CHARS else ""
    return f"{head}\n{fence}text\n{text[:_SUMMARY_CHARS]}{cut}\n{fence}\n"


def as_json(result: Result) -> str:
    def rows(items: Iterable[object], keys: str) -> list[dict[str, object]]:
        return [{key: getattr(item, key) for key in keys.split()} for item in items]

    def with_notes(problems: Sequence[Problem]) -> list[dict[str, object]]:
        pairs = zip(problems, rows(problems, "code file cell line column message"), strict=True)
        return [
            row | ({"note": p.note} if p.note else {}) | ({"minor": True} if p.minor else {})
            for p, row in pairs
        ]

    text = json.dumps(
        {
            "problems": with_notes(result.problems),
            "warnings": with_notes(result.warnings),
            "numbers": rows(
                result.numbers, "file cell line column text account source source_cell"
            ),
            "documents": rows(result.coverage, "file results compared against"),
        },
        indent=1,
    )
    return Secrets.of_this_process().masked(text)
