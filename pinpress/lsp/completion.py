"""Offers the names that a claim can read, and fills in the number of the one that is taken."""

import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from itertools import islice

from lsprotocol import types

from pinpress import limits
from pinpress.checks.claims.blanks import rounded
from pinpress.documents.masks import claim_end
from pinpress.facts.code import shortened
from pinpress.lsp.buffers import Part
from pinpress.lsp.variables import Readable, is_a_name, readables
from pinpress.lsp.views import View
from pinpress.model.runs import OWN_CODE, claim_name
from pinpress.numbers.agreement import brief, quietly

TRIGGERS = ["=", ".", "[", '"']
_OPENING = re.compile(r"\[([^\[\]]*)\]\(=")
_KEY = r"""(?:"[^"]*"|'[^']*'|[^\[\]"'])*"""
# A name with its fields and keys, of which the last may be unfinished.
_OPERAND = re.compile(rf"""(?<![\w.])[^\W\d](?:[\w.]|\[{_KEY}\])*(?:\[{_KEY}(?:["'].*)?)?\Z""")
_REST_OF_A_NAME, _REST_OF_A_KEY = re.compile(r"\w*"), re.compile(r"""\w*["']?\]?""")
_PLAIN_WORDS = re.compile(r"[^\W_]+(?:[-_. ][^\W_]+)*")
_MOST_ITEMS = 2000


@quietly()
def completions(view: View, part: Part, position: types.Position) -> types.CompletionList | None:
    before, after = part.split_at(position)
    claim = max(_OPENING.finditer(before), key=lambda found: found.start(), default=None)
    if not claim or claim_end(before, claim.end()) or not view.subject or part.cell_type == "code":
        return None
    operand = _OPERAND.search(before, max(claim.end(), len(before) - limits.CLAIM_CHARS))
    typed = operand[0] if operand else ""
    rest = _REST_OF_A_KEY if typed.count("[") > typed.count("]") else _REST_OF_A_NAME
    start, end = len(before) - len(typed), len(before) + next(rest.finditer(after)).end()
    line = before + after
    is_closed = bool(claim_end(line[:start] + line[end:], claim.end()))
    is_alone = not line[claim.end() : start].strip() and (
        not is_closed or line[end:].lstrip()[0] == ")"
    )
    span = types.Range(part.position(position.line, start), part.position(position.line, end))
    blank = claim.start(1) + claim[1].index("?") if is_alone and claim[1].count("?") == 1 else None
    items = []
    for order, found in enumerate(islice(_offered(view, typed.replace("'", '"')), _MOST_ITEMS)):
        is_whole = found.value is not None
        closing = ")" * (is_whole and is_alone and not is_closed)
        shown = _shown(found, view.masked) + " (out of date)" * bool(view.out_of_date)
        item = types.CompletionItem(
            found.expression,
            types.CompletionItemLabelDetails(description=shown),
            types.CompletionItemKind.Value if is_whole else types.CompletionItemKind.Struct,
            detail=shown,
            sort_text=f"{order:05}",
            filter_text=found.expression.replace('"', "'") if "'" in typed else None,
            text_edit=types.TextEdit(span, found.expression + closing),
        )
        if blank is not None and not view.out_of_date:
            text = _filling(found, line[blank + 1 :])
            if text and text == view.masked(text):
                mark = (part.position(position.line, at) for at in (blank, blank + 1))
                item.additional_text_edits = [types.TextEdit(types.Range(*mark), text)]
        items.append(item)
    return types.CompletionList(is_incomplete=True, items=items)


def _offered(view: View, typed: str) -> Iterator[Readable]:
    """The variables, then their parts, and then the site's other scripts."""
    assert view.subject
    runs, variables = dict(view.subject.facts.runs), {}
    first, dot, _ = typed.partition(".")
    if dot and first not in runs:
        runs |= view.opened.other_script(first)
    for script, run in runs.items():
        for name in filter(is_a_name, run.result.variables):
            is_shared = name in runs or sum(name in r.result.variables for r in runs.values()) > 1
            is_bare = script == OWN_CODE and not is_shared and not typed.startswith("post.")
            spelled = name if is_bare and name != "given" else f"{script}.{name}"
            variables[spelled] = run.result.variables[name]
    # Once a dot or a bracket follows its name, the other variables are of no use.
    named = [name for name in variables if typed.startswith((f"{name}.", f"{name}["))]
    found = [r for name in named or variables for r in readables(name, variables[name], typed)]
    yield from sorted(found, key=lambda r: r.expression not in variables)
    if (workspace := view.opened.workspace) and not named:
        for path in workspace.scripts.paths:
            if claim_name(path) not in runs:
                yield Readable(claim_name(path), None, f"{path}, which the post does not use yet")


def _shown(found: Readable, masked: Callable[[str], str]) -> str:
    if isinstance(found.value, Decimal):
        return brief(found.value)
    return found.shape or shortened(masked(repr(found.value)), 60)


def _filling(found: Readable, after: str) -> str:
    """What `fix` would write for the blank. Where that takes thought, the blank stays for it."""
    value = found.value
    if isinstance(value, str):
        return value if len(value) <= 200 and _PLAIN_WORDS.fullmatch(value) else ""
    if not (isinstance(value, Decimal) and value.is_finite()):
        return ""
    if re.match(r"\s?(?:%|per ?cent\b)", after):
        return rounded(value, percent=True) if abs(value) <= 1 else ""
    return rounded(value) if after.startswith("]") else ""
