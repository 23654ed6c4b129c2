"""Says where a number comes from: at length on hovering, and briefly in a hint beside it."""

import re
from collections.abc import Iterator, Sequence

from lsprotocol import types

from pinpress.facts.code import shortened
from pinpress.lsp.definitions import source_of
from pinpress.lsp.views import View
from pinpress.model.accounts import Account
from pinpress.model.facts import Exhibit
from pinpress.model.problems import Location, Problem

_MEANINGS = {
    "bound": "you named its source",
    "traced": "found among the results",
    "worked": "worked out from other numbers",
    "unsure": "not checked: it may agree by chance",
    "given": "not checked: it is no result of this document",
    "exempt": "not checked",
    "unaccounted": "no source is known",
}
_QUOTED = re.compile(r"(perhaps )?(1 − )?[^“]* (?:has|prints|shows) (?:“.*”, as )?“([^“]*)”[^“]*")
_HINT_CHARS, _MOST_MEANT = 36, 3


def hover(view: View, place: types.Location) -> types.Hover | None:
    for number in view.numbers_at(place):
        head = f"{_code(number.text)} is **{number.account}** ({_MEANINGS[number.account]})"
        source = f"Source: {_code(number.source)}" if number.source else ""
        if fault := view.fault_of(number):
            head = f"{_code(number.text)} **does not agree** with its source"
            source = source or (fault.label and f"Source: {_code(fault.label)}")
        elif number.account in ("unsure", "unaccounted"):
            source = _may_mean(view, number) or source
        if number.account in ("given", "exempt"):
            source = _code(number.source) if number.source else ""
        value = f"Value: {_code(number.value)}" if number.value else ""
        return _card(view, [head, value, source], number.exhibits, number.start, number.end)
    for claim in view.claims():
        statement = view.verdict.statements.get(claim.at)
        if statement and view.touches(claim.at, claim.until, place):
            values = statement.word or statement.values
            lines = [f"{_code(statement.expression)} **holds**", values and _code(values)]
            return _card(view, lines, statement.exhibits, claim.at, claim.until)
    return None


def _may_mean(view: View, number: Account) -> str:
    subject = view.subject
    has_results = subject and subject.facts.runs and not subject.obstacles
    choices = subject.choices(number.start)[:_MOST_MEANT] if subject and has_results else ()
    lines = [f"- {_code(choice.text)}: {_code(choice.source)}" for choice in choices]
    return "\n".join(["The sentence may mean:", "", *lines]) if lines else ""


def _card(
    view: View, lines: list[str], exhibits: Sequence[Exhibit], start: int, end: int
) -> types.Hover:
    for exhibit in exhibits:
        if where := source_of(view, exhibit):
            named = f"{_code(exhibit.quote)} is {_code(exhibit.value)}, from"
            several = len(exhibits) > 1 and exhibit.value
            lines.append(f"{named if several else 'From'} {_code(_row(where[0]))}")
    lines += ["**These results are out of date.**"] * bool(view.out_of_date)
    text, place = view.masked("\n\n".join(filter(None, lines))), view.locate(start, end)
    return types.Hover(
        types.MarkupContent(types.MarkupKind.Markdown, text), place.range if place else None
    )


def _row(where: Location) -> str:
    return where.row if where.line else where.file


def _code(text: str) -> str:
    """What a script printed stays text, and makes no link or picture."""
    ticks = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    space = " " * ("`" in text)
    return f"{ticks}{space}{' '.join(text.split())}{space}{ticks}"


def hints(view: View, place: types.Location) -> Iterator[types.InlayHint]:
    """A sum that is written out needs none. A claim has its source, and gets that one's place."""
    claims = list(view.claims())
    for number in view.numbers_at(place):
        claim = next((c for c in claims if c.at <= number.start < c.until), None)
        fault = view.fault_of(number)
        label = _place(view, number) if claim else _brief(number, fault)
        if label and (at := view.locate(number.start, claim.until if claim else number.end)):
            label = f"{'≠' if fault else '←'} {shortened(view.masked(label), _HINT_CHARS)}"
            old = " (out of date)" * bool(view.out_of_date and number.account != "given")
            yield types.InlayHint(at.range.end, label + old, padding_left=True)


def _brief(number: Account, fault: Problem | None) -> str:
    """The value's own label, without the file or script that has it."""
    if number.account == "given":
        return "given"
    is_a_sum = number.account == "worked" and not number.exhibits
    if is_a_sum or number.account == "exempt":
        return ""
    source = number.source or (fault.label if fault else "")
    quoted = _QUOTED.fullmatch(source)
    return "".join(quoted.groups("")) if quoted else source


def _place(view: View, number: Account) -> str:
    places = (where for exhibit in number.exhibits for where in source_of(view, exhibit))
    rows = (
        f"{f'cell {where.cell}, ' * bool(where.cell)}line {where.line}"
        if where.file == view.path
        else _row(where)
        for where in places
    )
    return ", ".join(dict.fromkeys(rows))
