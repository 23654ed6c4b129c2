"""Reads `{{ figure("sweep.py", "u_curve") }}` and the other three calls."""

import ast
import posixpath
import re
import warnings
from contextlib import suppress

from pinpress.documents.markdown import parse_phrase
from pinpress.documents.text import align
from pinpress.model.documents import Source
from pinpress.model.nodes import Call, CallNode, Node
from pinpress.model.problems import Location, did_you_mean

_PARAMETERS = {
    "code": ("script", "name"),
    "output": ("script",),
    "figure": ("script", "name", "alt", "caption", "label"),
    "table": ("script", "name", "digits", "caption", "label"),
}
_LABELS = {"figure": "fig-", "table": "tbl-"}
_EXAMPLES = {
    "code": '{{ code("sweep.py", "evaluate") }}',
    "output": '{{ output("sweep.py") }}',
    "figure": '{{ figure("sweep.py", "u_curve", alt="…", caption="…") }}',
    "table": '{{ table("sweep.py", "results", digits=3) }}',
}


def script_label(name: str, folder: str, where: Location) -> str:
    """A script's path within the folder of scripts."""
    prefix = folder + "/"
    path = posixpath.normpath(prefix + name.replace("\\", "/").removeprefix(prefix))
    if name.startswith("/") or not path.startswith(prefix) or "\0" in path:
        raise where.refuse(
            f"`{name}` is not under {prefix}", f"name a script by its path within {prefix}"
        )
    return path.removeprefix(prefix)


def read_call(source: Source, node: CallNode, folder: str) -> Call:
    """The call on this node's line. Its alt text and caption become the node's children."""
    where = source.at(node.start, node.start + len(node.text))
    name = re.findall("[a-z]+", node.text)[0]
    example = f"write it on one line, with straight quotes, like {_EXAMPLES[name]}"
    inner = node.text[2:].removesuffix("}}").lstrip()
    parameters, call = _PARAMETERS[name], _parsed(inner) if node.text.endswith("}}") else None
    if call is None:
        raise where.refuse(f"this `{name}` call can't be read", example)
    if len(call.args) > len(parameters):
        raise where.refuse(f"`{name}` is given too many arguments", example)

    values: dict[str, str | int] = {}
    node.children = []
    base = node.start + node.text.index(inner)
    arguments = [
        *zip(parameters, call.args, strict=False),
        *((k.arg or "**", k.value) for k in call.keywords),
    ]
    for key, argument in arguments:
        if key not in parameters:
            raise where.refuse(
                f"`{name}` has no argument `{key}`", did_you_mean(key, parameters, example)
            )
        wanted = (
            int if key == "digits" else (str, int) if (name, key) == ("figure", "name") else str
        )
        if key in values or not (
            isinstance(argument, ast.Constant) and isinstance(argument.value, wanted)
        ):
            kind = "a whole number" if key == "digits" else "text in quotes"
            raise where.refuse(f"`{key}` must be given once, as {kind}", example)
        values[key] = argument.value
        if key in ("alt", "caption") and argument.value:
            node.children.append(_phrase(source, key, inner, base, argument))

    if "script" not in values or (name == "table" and "name" not in values):
        raise where.refuse(f"`{name}` lacks an argument", example)
    node.label = str(values.get("label", ""))
    return _call(name, values, folder, where, example)


def _parsed(text: str) -> ast.Call | None:
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        with warnings.catch_warnings(action="ignore"):  # LaTeX is full of unknown escapes
            call = ast.parse(text, mode="eval").body
        return call if isinstance(call, ast.Call) and isinstance(call.func, ast.Name) else None
    return None


def _call(
    name: str, values: dict[str, str | int], folder: str, where: Location, example: str
) -> Call:
    digits = int(values["digits"]) if "digits" in values else None
    if (digits or 0) > 17:
        raise where.refuse("`digits` must be from 0 to 17", example)
    script = script_label(str(values["script"]), folder, where)
    label = str(values.get("label", ""))
    if label and not re.fullmatch(rf"{_LABELS[name]}\w(?:[\w.:-]*\w)?", label):
        raise where.refuse(
            f"`{label}` can't be the label of a {name}", f'write it like "{_LABELS[name]}results"'
        )
    return Call(name, script, values.get("name"), where, digits, label)


def _phrase(source: Source, role: str, line: str, base: int, literal: ast.Constant) -> Node:
    start, end = (
        len(line.encode()[:n].decode()) for n in (literal.col_offset, literal.end_col_offset)
    )
    written = line[start:end]
    # Only quotes and backslashes are unescaped, so that `$\beta$` is not a backspace and "eta".
    text = written.lstrip("rRuU")[1:-1]
    if written[0] not in "rR":
        text = re.sub(r"""\\(["'\\])""", r"\1", text)
    offsets = align(text, source.text, base + start + 1, base + end)
    phrase = parse_phrase(source, text, offsets, markup=role == "caption")
    phrase.role = role
    return phrase
