"""Evaluates a claim: a small part of Python that can't call, import or change anything."""

import ast
import pickle
import warnings
from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from typing import Any

from simpleeval import SimpleEval

from pinpress.checks.claims.operations import (
    FUNCTIONS,
    METHODS,
    OPERATORS,
    WITH_ARGUMENTS,
    ClaimError,
    call_method,
    is_array,
    items,
    usable,
)
from pinpress.model.problems import did_you_mean
from pinpress.model.runs import OWN_CODE, Record, RunResult
from pinpress.numbers.agreement import as_decimal

Value = Decimal | bool | str

_MOST_VALUES = 1000
_SYNTAX = (
    *(ast.Constant, ast.Name, ast.Attribute, ast.Subscript, ast.Slice, ast.Tuple, ast.List),
    *(ast.UnaryOp, ast.BinOp, ast.BoolOp, ast.Compare, ast.Call, ast.keyword, ast.Load, ast.boolop),
)
_ARRAY_ATTRIBUTES = (
    "shape",
    "size",
    "ndim",
    "T",
    "loc",
    "iloc",
    "at",
    "iat",
    "index",
    "columns",
    "values",
)


def evaluate(expression: str, results: Mapping[str, RunResult]) -> tuple[Value, ...]:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(expression, mode="eval").body
            _vet(tree)
            return tuple(_flatten(_Evaluator(results).eval(expression, tree)))
    except ClaimError:
        raise
    except SyntaxError as error:
        raise ClaimError(
            f"the expression is not Python: {error.msg}",
            "write it like =sweep.best_loss, with straight quotes",
        ) from None
    except (RecursionError, MemoryError):
        raise ClaimError(
            "the expression is too deep or too large", "compute it in the script"
        ) from None
    except Exception as error:  # whatever numpy or pandas raise is a fault of the claim
        raise ClaimError(
            f"the expression fails with {type(error).__name__}: {error}",
            "correct it, or compute the value in the script",
        ) from None


def _vet(tree: ast.expr) -> None:
    for node in ast.walk(tree):
        match node:
            case ast.Call(func=ast.Attribute(attr=name), args=[], keywords=[]) if name in METHODS:
                continue
            case ast.Call(func=ast.Attribute(attr=name) | ast.Name(id=name)) if (
                name in WITH_ARGUMENTS
            ):
                continue
        if isinstance(node, ast.Call) and (
            node.keywords or getattr(node.func, "id", "") not in FUNCTIONS
        ):
            raise ClaimError(
                f"a claim can't call `{ast.unparse(node.func)}` like this",
                f"it may call {', '.join(f for f in FUNCTIONS if f not in WITH_ARGUMENTS)},"
                f" with no keywords; the methods {', '.join(METHODS)}, with no arguments;"
                f" and {', '.join(WITH_ARGUMENTS)}",
            )
        if not isinstance(node, _SYNTAX) and type(node) not in OPERATORS:
            raise ClaimError(
                f"a claim can't have {_in_words(node)}",
                "compute the value in the script, and name its variable",
            )


def _in_words(node: ast.AST) -> str:
    if isinstance(node, ast.GeneratorExp | ast.ListComp | ast.SetComp | ast.DictComp):
        return "a loop with `for`"
    return f"`{ast.unparse(node)[:40]}`" if isinstance(node, ast.expr) else "that operator"


class _Evaluator(SimpleEval):  # type: ignore[misc]
    def __init__(self, results: Mapping[str, RunResult]) -> None:
        super().__init__(operators=OPERATORS, functions=FUNCTIONS, names={})
        self._results = results
        self._own = list(results[OWN_CODE].variables) if OWN_CODE in results else []
        self.nodes.update(
            {
                ast.Name: self._name,
                ast.Attribute: self._attribute,
                ast.Subscript: self._subscript,
                ast.Call: self._call,
                ast.Tuple: lambda node: tuple(map(self._eval, node.elts)),
                ast.List: lambda node: list(map(self._eval, node.elts)),
            }
        )

    def _name(self, node: ast.Name) -> Any:
        """A variable of the post's own code, unless a script has one of that name too."""
        owners = [name for name, result in self._results.items() if node.id in result.variables]
        if owners == [OWN_CODE]:
            return self._variable(OWN_CODE, node.id, node)
        spellings = " or ".join(f"`{owner}.{node.id}`" for owner in owners)
        if OWN_CODE in owners:
            raise ClaimError(
                f"`{node.id}` is ambiguous: the post's code and a script both have that variable",
                f"write {spellings}",
            )
        help = did_you_mean(
            node.id, ["given", *self._own], "name the script first, like =sweep.best_loss"
        )
        raise ClaimError(
            f"`{node.id}` by itself is no variable",
            f"did you mean {spellings}?" if owners else help,
        )

    def _call(self, node: ast.Call) -> Any:
        arguments = list(map(self._eval, node.args))
        keywords = {str(keyword.arg): self._eval(keyword.value) for keyword in node.keywords}
        if isinstance(node.func, ast.Attribute):
            return call_method(self._eval(node.func.value), node.func.attr, *arguments, **keywords)
        return FUNCTIONS[getattr(node.func, "id", "")](*arguments, **keywords)

    def _variable(self, script: str, name: str, node: ast.expr) -> Any:
        variables = self._results[script].variables
        if name in variables:
            return usable(pickle.loads(variables[name]), node)
        if script in self._own:
            raise ClaimError(
                f"`{script}` is ambiguous: it is a script, which leaves no variable `{name}`,"
                " and a variable of the post's code",
                f"write `post.{script}.{name}` for the variable",
            )
        help = did_you_mean(
            name, variables, "keep the value in a top-level variable with no leading underscore"
        )
        raise ClaimError(f"`{script}` leaves no variable `{name}`", help)

    def _attribute(self, node: ast.Attribute) -> Any:
        if isinstance(node.value, ast.Name):
            first = node.value.id
            if first in self._results:
                return self._variable(first, node.attr, node)
            if not any(first in result.variables for result in self._results.values()):
                help = did_you_mean(
                    first,
                    [*self._results, *self._own],
                    f"claims read code/{first}.py by that name, and `run` fences as `post`",
                )
                either = "script or variable" if self._own else "script"
                raise ClaimError(f"the post has no {either} `{first}`", help)
        owner = self._eval(node.value)
        known: list[Any] = []
        if isinstance(owner, Record | dict):
            fields = owner.fields if isinstance(owner, Record) else owner
            if node.attr in fields:
                return usable(fields[node.attr], node)
            known = list(fields)
        elif is_array(owner):
            known = [name for name in _ARRAY_ATTRIBUTES if hasattr(owner, name)]
            if node.attr in ("height", "width") and node.attr not in getattr(owner, "columns", ()):
                return owner.shape[node.attr == "width"]  # polars' words
            if node.attr in known:
                return getattr(owner, node.attr)
            labels = list(owner.keys()) if hasattr(owner, "loc") else []
            if node.attr in labels:
                return owner[node.attr]
            known += labels
        help = did_you_mean(
            node.attr, map(str, known), "keep the value in a variable or a field of its own"
        )
        raise ClaimError(
            f"`{ast.unparse(node.value)}` has no `{node.attr}` that a claim can read", help
        )

    def _subscript(self, node: ast.Subscript) -> Any:
        owner, key = items(self._eval(node.value)), self._eval(node.slice)
        try:
            if hasattr(owner, "columns") and isinstance(key, tuple) and key not in owner.columns:
                row, column = key  # as polars reads it
                return (owner[column] if isinstance(column, str) else owner.iloc[:, column]).iloc[
                    row
                ]
            return usable(owner[key], node)
        except LookupError:
            keys = [repr(known) for known in list(owner)[:8]] if isinstance(owner, dict) else []
            help = (
                f"its keys include {', '.join(keys)}"
                if keys
                else "check the key against the script"
            )
            raise ClaimError(f"`{ast.unparse(node.value)}` has no {key!r}", help) from None


def _flatten(value: Any) -> list[Value]:
    value = items(usable(value, None))
    if isinstance(value, list | tuple) or is_array(value):
        flat: list[Value] = []
        for item in value.to_numpy() if hasattr(value, "to_numpy") else getattr(value, "A", value):
            flat += _flatten(item)
            if len(flat) > _MOST_VALUES:
                raise ClaimError(
                    f"the expression gives over {_MOST_VALUES:,} values",
                    "pick the ones that the text quotes",
                )
        return flat
    if type(value).__module__ == "numpy":
        value = float(str(value)) if value.dtype.kind == "f" else value.item()
    if isinstance(value, date):  # as the label of a row may be
        return [str(value).removesuffix(" 00:00:00")]
    if isinstance(value, bool | str):
        return [value]
    if (number := as_decimal(value)) is None:
        raise ClaimError(
            f"the expression gives a {type(value).__name__}",
            "make it give numbers, a string, or true or false",
        )
    return [number]
