"""Reads a script's code: its literals, where its variables are set, and what each print shows."""

import ast
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from functools import cache, cached_property
from itertools import islice
from typing import NamedTuple

from pinpress.english.words import names
from pinpress.model.facts import Fact, Origin, Words
from pinpress.model.runs import OWN_CODE, Script
from pinpress.numbers.agreement import as_decimal
from pinpress.patterns import regex
from pinpress.privacy.secrets import Secrets

_MAGIC = regex(r"^([ \t]*)(?:%time(?:it)? +(?!-)|[%!?].*)", re.M)
# These say how a result looks, and are hardly ever what a sentence is about.
_COSMETIC = frozenset(
    """figsize fontsize labelsize dpi lw linewidth linewidths markersize ms s zorder pad labelpad
    rotation xytext bbox_to_anchor subplots subplot add_subplot axis xlim ylim set_xlim set_ylim
    text annotate legend round head tail set_option rc margin""".split()
)
_NO_LITERALS = (ast.JoinedStr, ast.Name, ast.expr_context, ast.operator)


class Assignment(NamedTuple):
    cell: int
    line: int
    context: Words
    firm: bool  # not a name that is used again for one thing after another


class Display(NamedTuple):
    """A call of `print` or `display`, or a cell's last expression."""

    code: str
    text: str  # the words that it prints as they are
    context: Words
    once: bool
    values: tuple["Display", ...] = ()  # each argument or item, where it lists several


class Code:
    def __init__(self, script: Script) -> None:
        self._script = script
        masked = Secrets(()).masked  # a snapshot knows a result by the code above it
        self._cells = [(first, _parse(masked(code))) for first, code in script.cells]

    @cached_property
    def assignments(self) -> dict[str, Assignment]:
        """The last of each top-level name."""
        found: dict[str, Assignment] = {}
        for cell, (first, tree) in enumerate(self._cells):
            for node, looped in _statements(tree.body, False):
                targets = getattr(node, "targets", [getattr(node, "target", None)])
                value = getattr(node, "value", None) or getattr(node, "iter", None)
                if value is None:
                    continue
                used = {n.id for n in ast.walk(value) if isinstance(n, ast.Name)}
                for name in (n for target in targets if target for n in _bound_names(target)):
                    before = found.get(name)
                    if before and (name in used or isinstance(node, ast.AugAssign)):
                        firm = before.firm
                    else:
                        firm = not (before or looped or isinstance(node, ast.For))
                    found[name] = Assignment(
                        cell, first + node.lineno - 1, _code_words(value), firm
                    )
        return found

    def line_that_sets(self, name: str, expression: str) -> tuple[int, int]:
        """With its cell. A container that was made empty is set where it is filled."""
        made = self.assignments.get(name)
        found, was_empty = (made.cell, made.line) if made else (0, 0), False
        for cell, line, node in self._placed:
            if made and line == made.line:
                was_empty = _is_empty(_value_for(node, name))
            elif made and line > made.line and (key := _key_filled(node, name)) is not None:
                named = key in expression.replace('"', "'")
                found = (cell, line) if (named if key else was_empty) else found
        return found

    @cached_property
    def _placed(self) -> list[tuple[int, int, ast.stmt]]:
        return [
            (cell, first + node.lineno - 1, node)
            for cell, (first, tree) in enumerate(self._cells)
            for node, _ in _statements(tree.body, False)
        ]

    def displays(self, cell: int) -> list[Display]:
        body = self._cells[cell][1].body if cell < len(self._cells) else []
        found = []
        for node, _ in _statements(body, False):
            if isinstance(node, ast.Expr) and (
                _called(node.value) in ("print", "display") or node is body[-1]
            ):
                texts = (n.value for n in ast.walk(node) if isinstance(n, ast.Constant))
                text = " ".join(t for t in texts if isinstance(t, str))
                values = tuple(
                    Display(_brief(value), "", self._meaning(value, cell), True)
                    for value in _listed(node.value)
                )
                context = self._meaning(node, cell)
                found.append(Display(_brief(node), text, context, node in body, values))
        return found

    def signature(self, cell: int) -> str:
        """What tells a cell from others that print the same words."""
        body = self._cells[cell][1].body if cell < len(self._cells) else []
        doing = (n for n in body if not isinstance(n, ast.Import | ast.ImportFrom))
        return next(map(_brief, doing), "") if self._script.cell_ends else ""

    def literals(self) -> Iterator[Fact]:
        for cell, (first, tree) in enumerate(self._cells):
            for statement in tree.body:
                if not (literals := list(_literals(statement, "", "", True))):
                    continue
                context, headings = _code_words(statement), (_heading(statement),)
                for node, value, name, call, alone in literals:
                    line = first + node.lineno - 1
                    what = f"{name} in {call}()" if name and call else name or f"{call}()"
                    yield Fact(
                        value,
                        "literal",
                        Origin(self._script.label, "code", cell, line, name),
                        f"literal {what}" if name or call else "literal",
                        f"{printer(self._script)} has “{self._line(line)}”",
                        (names(name),) if names(name) else (),
                        context,
                        headings,
                        firm=alone and bool(name),
                    )

    @cached_property
    def _lines(self) -> list[str]:
        return self._script.source.split("\n")

    def _line(self, number: int) -> str:
        return shortened(self._lines[number - 1].partition("  #")[0])

    def _meaning(self, node: ast.AST, cell: int) -> Words:
        """Its words, with those that the cell has just computed its variables from."""
        used = (self.assignments.get(n.id) for n in ast.walk(node) if isinstance(n, ast.Name))
        return _code_words(node).union(*(a.context for a in used if a and a.cell == cell))


def printer(script: Script) -> str:
    if script.label != OWN_CODE:
        return script.label
    return "the notebook" if script.notebook else "the post's code"


def shortened(text: str, most: int = 120) -> str:
    text = " ".join(text[: most * 8].split())
    return text if len(text) <= most else text[:most] + "…"


def _parse(code: str) -> ast.Module:
    """A cell that is no Python has no literals, and its output is read all the same."""
    for text in (code, _MAGIC.sub(r"\1pass; ", code)):
        with (
            suppress(SyntaxError, ValueError, RecursionError, MemoryError),
            warnings.catch_warnings(action="ignore"),
        ):
            return ast.parse(text)
    return ast.Module([], [])


def _statements(body: Sequence[ast.stmt], looped: bool) -> Iterator[tuple[ast.stmt, bool]]:
    """Those of the top level, each with whether every turn of a loop runs it."""
    for node in body:
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            continue
        yield node, looped
        inner = looped or isinstance(node, ast.For | ast.While)
        for block in ("body", "orelse", "finalbody"):
            yield from _statements(getattr(node, block, ()), inner)


def _value_for(statement: ast.stmt, name: str) -> ast.AST | None:
    return next((value for value, to, _, _ in _parts(statement, "", "") if to == name), None)


def _is_empty(value: ast.AST | None) -> bool:
    match value:
        case (
            ast.Dict(keys=[]) | ast.List(elts=[]) | ast.Call(func=ast.Name(), args=[], keywords=[])
        ):
            return True
    return value is not None and _called(value) in ("defaultdict", "zeros", "empty")


def _key_filled(statement: ast.stmt, name: str) -> str | None:
    """The subscript that it stores under, if it changes the variable. Empty where that varies."""
    match statement:
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(owner), "append" | "extend" | "update"))):
            return "" if owner == name else None
    for target in getattr(statement, "targets", None) or [getattr(statement, "target", None)]:
        for part in getattr(target, "elts", [target]):
            if isinstance(part, ast.Subscript) and getattr(part.value, "id", "") == name:
                return f"[{part.slice.value!r}]" if isinstance(part.slice, ast.Constant) else ""
    return None


def _listed(node: ast.expr) -> list[ast.expr]:
    """The arguments of a print, or the items of a tuple. A starred one may be any number."""
    printing = isinstance(node, ast.Call) and _called(node) in ("print", "display")
    items = getattr(node, "args" if printing else "elts", [])
    return [] if any(isinstance(item, ast.Starred) for item in items) else items


def _bound_names(target: ast.AST) -> list[str]:
    nodes = ast.walk(target)
    return [n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]


def _called(node: ast.AST) -> str:
    function = node.func if isinstance(node, ast.Call) else None
    return str(getattr(function, "attr", None) or getattr(function, "id", ""))


def _code_words(node: ast.AST) -> Words:
    texts = (getattr(part, field) for part in ast.walk(node) for field in _worded(part._fields))
    first = islice((text[:80] for text in texts if isinstance(text, str)), 200)
    return frozenset().union(*map(names, first))


@cache
def _worded(fields: tuple[str, ...]) -> list[str]:
    """Those of a node that may hold a name or a string."""
    return [field for field in ("id", "attr", "arg", "name", "value") if field in fields]


def _brief(node: ast.AST) -> str:
    with suppress(RecursionError, ValueError):
        return shortened(ast.unparse(node).partition("\n")[0], 100)
    return ""


def _heading(statement: ast.stmt) -> str:
    """What a statement sets or defines, which stays when its numbers change."""
    targets = getattr(statement, "targets", ())
    return str(getattr(statement, "name", "") or " ".join(map(_brief, targets)))


def _literals(
    node: ast.AST, name: str, call: str, alone: bool
) -> Iterator[tuple[ast.expr, Decimal, str, str, bool]]:
    """Each number, the name and the call that it is given to, and whether it is all they get."""
    pending = [(node, name, call, alone)]
    while pending:
        node, name, call, alone = pending.pop()
        negative = isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub)
        number = node.operand if isinstance(node, ast.UnaryOp) and negative else node
        if isinstance(number, ast.Constant):
            value = as_decimal(number.value)
            if value is not None and not {name, call} & _COSMETIC:
                yield number, value.copy_negate() if negative else value, name, call, alone
        elif not isinstance(node, _NO_LITERALS):
            pending += list(_parts(node, name, call))[::-1]


def _parts(node: ast.AST, name: str, call: str) -> Iterator[tuple[ast.AST, str, str, bool]]:
    match node:
        case ast.Assign(targets=[ast.Tuple(elts=targets)], value=ast.Tuple(elts=values)):
            yield from ((v, _name(t), "", True) for t, v in zip(targets, values, strict=False))
        case ast.Assign(targets=[target, *_]) | ast.AnnAssign(target=target) if node.value:
            yield node.value, _name(target), "", True
        case ast.Call():
            yield node.func, "", call, False
            yield from ((value, "", _called(node), False) for value in node.args)
            yield from ((k.value, k.arg or "", _called(node), True) for k in node.keywords)
        case ast.arguments():
            last = [*node.posonlyargs, *node.args][::-1]
            pairs = [*zip(last, node.defaults[::-1], strict=False)][::-1]
            for argument, default in (*pairs, *zip(node.kwonlyargs, node.kw_defaults, strict=True)):
                yield from [(default, argument.arg, call, True)] if default else ()
        case ast.Dict():
            for key, value in zip(node.keys, node.values, strict=True):
                text = _name(key) if key else ""
                yield value, f"{name} {text}".strip(), call, bool(text)
        case ast.Compare():
            yield from (
                (part, _name(node.left), "", False) for part in (node.left, *node.comparators)
            )
        case _:
            kept = name if isinstance(node, ast.List | ast.Tuple | ast.BinOp) else ""
            yield from ((child, kept, call, False) for child in ast.iter_child_nodes(node))


def _name(node: ast.AST) -> str:
    if isinstance(node, ast.Subscript):
        return _name(node.slice) or _name(node.value)
    text = getattr(node, "id", None) or getattr(node, "attr", None) or getattr(node, "value", "")
    return text[:60] if isinstance(text, str) else ""
