"""Finds the code behind a printed number: the `print` that wrote its line, and its value."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from itertools import takewhile
from string import Formatter
from typing import NamedTuple

from pinpress.documents.private_cells import STAND_IN
from pinpress.facts.outputs import shown_lines
from pinpress.model.facts import Exhibit
from pinpress.model.runs import Run, Script
from pinpress.numbers.agreement import agrees
from pinpress.numbers.reading import read_numbers
from pinpress.patterns import regex

_LONGEST = 300  # characters of a line that is matched, since a pattern may have to try many splits
_MOST_OPEN = 4  # values of no fixed form in one `print`, for the same reason
_LEAST_EVIDENCE = 3  # letters. A number in a fixed form counts as that many
_PERCENT_FIELD = regex(r"%((?:\(\w+\))?[-+ #\d.*]*[a-zA-Z%])")


class Printing(NamedTuple):
    line: int  # of the script
    expression: str = ""  # of the number, if only one of the values can be it


class _Value(NamedTuple):
    expression: str
    format: str = ""


class _Print(NamedTuple):
    line: int
    pattern: re.Pattern[str]
    values: tuple[_Value, ...]


def printed_line(run: Run, exhibit: Exhibit) -> str:
    origin = exhibit.origin
    cells = run.result.cells[origin.cell :][:1] if origin.part == "output" and origin.line else ()
    return "".join(shown_lines(cells[0])[origin.line - 1 :][:1]) if cells else ""


def as_printed(text: str, value: str) -> str:
    """The number in a printed text that is this value, perhaps rounded."""
    found = (n.text for n in read_numbers(text) if value and agrees(Decimal(value), n))
    return next(found, "")


class Prints:
    """A script's `print` calls. In any doubt it names none."""

    def __init__(self, script: Script) -> None:
        self._prints: list[_Print] = []
        self._set_in: dict[str, list[int]] = defaultdict(list)
        self._is_whole = STAND_IN not in script.source  # a private cell may set any variable
        for first, code in script.cells:
            with suppress(SyntaxError, ValueError, RecursionError):  # IPython's syntax, or R
                for node in ast.walk(ast.parse(code)):
                    self._note(node, first + getattr(node, "lineno", 1) - 1)

    def behind(self, text: str, value: str) -> Printing | None:
        text = text.strip()
        prints = self._prints if len(text) <= _LONGEST else ()
        fitting = [(p, found) for p in prints if (found := p.pattern.fullmatch(text))]
        if len(fitting) != 1:
            return None
        [(call, found)] = fitting
        pairs = zip(call.values, found.groups(), strict=True)
        meant = [v.expression for v, part in pairs if as_printed(part, value)]
        if len(meant) != 1:
            return Printing(call.line) if meant else None
        return self._computed(meant[0], call.line)

    def last_expression(self, run: Run, cell: int) -> Printing | None:
        """Of a notebook's cell that shows one thing, if that is made from one of its tables."""
        first, code = run.script.cells[cell]
        if [output.kind for output in run.result.cells[cell]].count("display") != 1:
            return None
        with suppress(SyntaxError, ValueError, RecursionError, IndexError):
            last = ast.parse(code).body[-1]
            if isinstance(last, ast.Expr) and "display" not in code:
                expression = ast.unparse(last)
                if re.split(r"\W", expression)[0] in run.result.tables:
                    return self._computed(expression, first + last.lineno - 1)
        return None

    def _computed(self, expression: str, shown_in: int) -> Printing:
        """A variable that only one line sets was computed there, even if it is shown rounded."""
        with suppress(SyntaxError, ValueError):
            name = ast.unparse(_unformatted(ast.parse(expression, mode="eval").body))
            if self._is_whole and len(lines := self._set_in.get(name, [])) == 1:
                return Printing(lines[0], name)
            return Printing(shown_in, name)
        return Printing(shown_in, expression)

    def _note(self, node: ast.AST, line: int) -> None:
        match node:
            case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name):
                self._set_in[name].append(line)
            case (
                ast.Subscript(value=changed, ctx=ast.Store())
                | ast.Attribute(value=changed, ctx=ast.Store())
            ):
                self._set_in[re.split(r"\W", ast.unparse(changed))[0]].append(line)
            case ast.Call(func=ast.Name(id="print"), args=arguments, keywords=[]):
                parts = [part for argument in arguments for part in (*_parts(argument), " ")]
                self._prints += filter(None, (_print(line, each) for each in _lines(parts)))


def _unformatted(shown: ast.expr) -> ast.expr:
    """Without the calls that only say how to show it."""
    match shown:
        case ast.Call(func=ast.Name(id="round" | "float" | "str"), args=[inner, *_]):
            return _unformatted(inner)
        case ast.Call(func=ast.Attribute(value=ast.Name(id="np" | "numpy"), attr="round")):
            return _unformatted(shown.args[0]) if shown.args else shown
        case ast.Call(func=ast.Attribute(value=inner, attr="round" | "to_frame")):
            return _unformatted(inner)
    return shown


def _parts(argument: ast.expr) -> Iterator[str | _Value]:
    match argument:
        case ast.Constant(value=str(text)):
            yield text
        case ast.JoinedStr(values=pieces):
            for piece in pieces:
                yield from _parts(piece)
        case ast.FormattedValue(value=value, format_spec=spec):
            form = "".join(p for p in _parts(spec) if isinstance(p, str)) if spec else ""
            yield _Value(ast.unparse(value), form)
        case ast.Call(func=ast.Attribute(value=ast.Constant(value=str(text)), attr="format")):
            given = _in_order(argument.args)
            for literal, name, written, _ in Formatter().parse(text):
                yield literal
                if name is not None:
                    yield _Value("" if name else next(given, ""), written or "")
        case ast.BinOp(left=ast.Constant(value=str(text)), op=ast.Mod(), right=values):
            yield from _percent_parts(text, values)
        case _:
            yield _Value(ast.unparse(argument))


def _percent_parts(text: str, values: ast.expr) -> Iterator[str | _Value]:
    """Of `"loss %.3f" % loss`."""
    pieces = _PERCENT_FIELD.split(text)
    fields = [piece for piece in pieces[1::2] if piece != "%"]
    listed = values.elts if isinstance(values, ast.Tuple) else [values]
    in_order = len(listed) == len(fields) and not any(field[0] == "(" for field in fields)
    given = _in_order(listed if in_order else [])
    for n, piece in enumerate(pieces):
        yield _Value(next(given, ""), piece) if n % 2 and piece != "%" else piece


def _in_order(values: list[ast.expr]) -> Iterator[str]:
    """After a `*rest`, it is not known which field takes which value."""
    return map(ast.unparse, takewhile(lambda value: not isinstance(value, ast.Starred), values))


def _lines(parts: list[str | _Value]) -> list[list[str | _Value]]:
    lines: list[list[str | _Value]] = [[]]
    for part in parts:
        first, *others = part.split("\n") if isinstance(part, str) else [part]
        lines[-1].append(first)
        lines += [[other] for other in others]
    return lines


def _print(line: int, parts: list[str | _Value]) -> _Print | None:
    """None for one with so little text of its own that it would fit any line."""
    pieces, values, evidence = list[str](), list[_Value](), 0
    for part in parts:
        if isinstance(part, str):
            evidence += sum(map(str.isalpha, part))
            pieces += map(re.escape, part.split())
            continue
        fixed = re.search(r"\.([1-9]\d?)(?:f|(%))\Z", part.format)
        evidence += _LEAST_EVIDENCE * bool(fixed)
        pieces.append(rf"([-+]?[\d,_]++\.\d{{{fixed[1]}}}{fixed[2] or ''})" if fixed else "(.+?)")
        values.append(part)
    if evidence < _LEAST_EVIDENCE or pieces.count("(.+?)") > _MOST_OPEN:
        return None
    return _Print(line, re.compile(r"\s*+".join(pieces)), tuple(values))
