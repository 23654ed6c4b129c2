"""Cuts a named part out of a script, and highlights code."""

import ast
import textwrap
from collections.abc import Iterator
from functools import cache
from html import escape
from typing import Any

from pinpress.model.nodes import Call
from pinpress.model.problems import did_you_mean
from pinpress.patterns import regex
from pinpress.site.html.urls import printable
from pinpress.store import Memo

_MARKER = regex(r"\s*# ?(?:region[ \t]+(?P<name>\S.*?)|endregion\b.*?)\s*")


def excerpt(source: str, call: Call) -> tuple[str, int]:
    """The code that a call shows, and its first line."""
    lines = source.rstrip().split("\n")
    first, last = 1, len(lines)
    if call.target is not None:
        parts = dict(_definitions(source)) | dict(_regions(lines))
        if call.target not in parts:
            raise call.where.refuse(
                f"{call.script} has no function, class or closed region `{call.target}`",
                did_you_mean(
                    str(call.target), parts, "mark one with `# region NAME` and `# endregion`"
                ),
            )
        first, last = parts[str(call.target)]
    kept = (line for line in lines[first - 1 : last] if not _MARKER.fullmatch(line))
    return textwrap.dedent("\n".join(kept)).strip("\n"), first


def _definitions(source: str) -> Iterator[tuple[str, tuple[int, int]]]:
    try:
        pending: list[tuple[str, ast.AST]] = [("", ast.parse(source))]
    except (SyntaxError, ValueError):
        return
    for prefix, parent in pending:
        for node in ast.iter_child_nodes(parent):
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
                first = min(part.lineno for part in (node, *node.decorator_list))
                yield prefix + node.name, (first, node.end_lineno or first)
                pending.append((f"{prefix}{node.name}.", node))
            elif isinstance(node, ast.stmt):
                pending.append((prefix, node))


def _regions(lines: list[str]) -> Iterator[tuple[str, tuple[int, int]]]:
    opened: list[tuple[str, int]] = []
    for number, line in enumerate(lines, 1):
        if marker := _MARKER.fullmatch(line):
            if marker["name"]:
                opened.append((marker["name"], number + 1))
            elif opened:
                name, first = opened.pop()
                yield name, (first, number - 1)


def highlight(code: str, language: str, memo: Memo) -> str:
    """HTML in which no element runs over the end of a line."""

    def compute() -> str:
        import pygments

        lexer = _lexer(language)
        return (
            str(pygments.highlight(code, lexer, _formatter())).removesuffix("\n")
            if lexer
            else escape(code)
        )

    code = printable(code.removesuffix("\n"))
    return memo.get(("highlight", language, code), compute)


@cache
def _lexer(language: str) -> Any:
    from pygments.lexers import get_lexer_by_name
    from pygments.util import ClassNotFound

    try:
        return get_lexer_by_name(language, stripnl=False)
    except ClassNotFound:
        return None


@cache
def _formatter() -> Any:
    from pygments.formatters.html import HtmlFormatter

    return HtmlFormatter(nowrap=True)
