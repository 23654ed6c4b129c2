"""Rewrites the paths in a result: the site's folder becomes relative, and a home folder `~`."""

import os
import re
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from itertools import groupby
from typing import Any, TypeVar

from pinpress.model.outputs import Output
from pinpress.model.runs import RunResult

T = TypeVar("T")

_SLASH = r"(?:/|\\{1,4})"  # a repr doubles a backslash, and JSON doubles it again
# Not in the middle of a path or a web address. A colour's code or an escape may stand before it.
_START = r"(?:(?<![\w.~/\\+%-])|(?<=//)|(?<=\\[nt])|(?<=\[\dm)|(?<=[\[;]\d\dm)|(?<= -[IL]))"
_END = r"(?![\w-]|\.\w)"
# Saved outputs come from other machines, so a home folder is also known by its form.
_ANY_HOME = (
    rf"(?:(?:/var|/usr|/export)?/home|(?:/mnt/[a-z])?/Users)/\w(?:[\w.@-]*(?=/)|[\w-]*{_END})"
    rf"|[A-Za-z]:{_SLASH}[Uu]sers{_SLASH}\w(?:[\w.@~ -]{{0,40}}(?=[/\\])|[\w.@~-]*)"
)


def _spelling(folder: str) -> str:
    return _SLASH.join(map(re.escape, re.split(r"[/\\]", folder)))


def _last_name(folder: str) -> str:
    return re.split(r"[/\\]", folder)[-1]


class Paths:
    """`roots` are the names that the site's folder has, or has had."""

    def __init__(self, *roots: str) -> None:
        home = os.path.expanduser("~").rstrip("/\\")
        self._home = home if re.search(r"[/\\]\w", home) else ""
        self._roots = tuple(root for root in roots if re.search(r"[/\\]\w", root))
        names = map(_last_name, filter(None, (self._home, *self._roots)))
        self._signs = {"/home/", "Users", "users", *names}

    def in_text(self, text: str) -> str:
        if not any(sign in text for sign in self._signs):
            return text
        lines = text.split("\n")
        return "\n".join(line for _, alike in groupby(lines, len) for line in self._rows([*alike]))

    def in_value(self, value: T) -> T:
        """In each text that it holds."""
        found: Any = value
        if isinstance(value, str):
            found = self.in_text(value)
        elif isinstance(value, Mapping):
            found = {self.in_value(key): self.in_value(item) for key, item in value.items()}
        elif isinstance(value, tuple | list):
            make = getattr(value, "_make", type(value))
            found = make([v if type(v) in (int, float) else self.in_value(v) for v in value])
        return found  # type: ignore[no-any-return]

    def in_result(self, result: RunResult) -> RunResult:
        return replace(
            result,
            cells=tuple(tuple(map(self._in_output, cell)) for cell in result.cells),
            figures=self.in_value(result.figures),
            small=self.in_value(result.small),
            tables=self.in_value(result.tables),
        )

    def in_forms(self, forms: Mapping[str, Any]) -> dict[str, Any]:
        """Of an output, by media type. A picture's bytes are left alone."""
        return {
            kind: form if kind.startswith("image/") and "svg" not in kind else self.in_value(form)
            for kind, form in forms.items()
        }

    def _in_output(self, output: Output) -> Output:
        return self.in_value(output._replace(forms={}))._replace(forms=self.in_forms(output.forms))

    def _rows(self, lines: list[str]) -> list[str]:
        """Lines of one length, under a first that has no path, are a table. It stays in line."""
        new = [self._line(line, padded=False) for line in lines]
        if new != lines and new[0] == lines[0] and ("  " in lines[0] or "─" in lines[0]):
            return [self._line(line, padded=True) for line in lines]
        return new

    def _line(self, line: str, *, padded: bool) -> str:
        def short(found: re.Match[str]) -> str:
            folder, rest = found["folder"], found["rest"]
            before = found.string[: found.start()][-8:]
            if re.search(r"\w:/$", before) or (before.endswith("<") and rest.startswith(">")):
                return found[0]  # a host's name, or the end of an XML element
            if found["root"] is None:
                path = "~" + rest
            else:
                path = re.sub(rf"^\.{_SLASH}(?=[\w.])", "", "." + rest)
            width = len(folder + rest) if padded else 0
            return path.rjust(width) if found.start() else path.ljust(width)

        if not any(sign in line for sign in self._signs):
            return line
        return _pattern(self._home, self._roots).sub(short, line)


@lru_cache(maxsize=8)
def _pattern(home: str, roots: tuple[str, ...]) -> re.Pattern[str]:
    homes = "|".join([_spelling(home) + _END, _ANY_HOME] if home else [_ANY_HOME])
    from_home = (re.sub(f"^(?:{homes})", "~", root) for root in roots)
    names = sorted({*roots, *from_home} - {"~"}, key=len, reverse=True)
    root = "|".join(map(_spelling, names)) or "(?!)"
    return re.compile(
        rf"(?=[/\\~]|[A-Za-z]:){_START}(?P<folder>(?P<root>{root}){_END}|{homes})"
        r"(?P<rest>>|(?:[/\\]+[\w.-]*)?)"
    )


def former_folder(long: str, short: str) -> str | None:
    """The folder that one line spells out, where the other is the same but for relative paths."""
    start = next((n for n, (a, b) in enumerate(zip(long, short, strict=False)) if a != b), 0)
    folder = re.compile(r"(?:~|[A-Za-z]:)?[/\\].{0,300}").match(long, start)
    if folder is None:
        return None
    ends = (found.start() for found in re.finditer(r"[^\w.-]|$", folder[0]))
    rest = short[start : start + 2]
    names = (folder[0][:n] for n in ends if rest[:1] == "." or rest in folder[0][n : n + 4])
    return next((n for n in names if Paths(n).in_text(long) == short), None)
