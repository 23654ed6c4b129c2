"""Reads what the layer asks for into the engine's own answers, and has them taken."""

from collections.abc import Sequence
from contextlib import suppress
from typing import TypeVar

from pinpress.checks.picking import closest, picked
from pinpress.checks.wording import described
from pinpress.commands.web.shown import Json
from pinpress.commands.web.view import View
from pinpress.documents.text import spliced
from pinpress.model.questions import AnswerError, Choice, Confirm, Given, Pick, Retype
from pinpress.model.snapshots import Operation
from pinpress.numbers.agreement import quietly

T = TypeVar("T")
_STEPS: tuple[Operation, ...] = ("difference", "ratio", "change", "share", "sum")


class BadRequest(Exception):
    """The layer would never have sent it."""


def act(view: View, request: Json) -> None:
    sitting, shown = view.sitting, view.shown
    sitting.expect(field(request, "version", str))
    match field(request, "do", str):
        case "undo":
            sitting.undo()
        case "pin":
            sitting.confirm_the_rest_and_pin()
        case "edit":
            block = _one_of(shown.blocks.all, request.get("passage"))
            text = field(request, "text", str).replace("\r\n", "\n").rstrip("\n")
            sitting.edit(block, text, confirm=request.get("confirm") is True)
        case "confirm" | "independent" as kind:
            block = _one_of(shown.blocks.all, request.get("passage"))
            sitting.answer("the confirmation", Confirm(block.span.start, kind == "independent"))
        case "cells":
            span = _one_of(shown.blocks.all, request.get("passage")).span
            cells = (q for d in shown.verdict.doubts if d.span == span for q in d.cells_as_before)
            if not (answers := [cell.choices[0].answer for cell in cells]):
                raise BadRequest("that passage has no such cells")
            sitting.answer("the answers for the table", *answers)
        case "given" | "type" | "choice" as kind:
            number = _one_of(shown.verdict.accounts, request.get("number"))
            answer = _for_a_number(view, kind, number.start, request)
            sitting.answer(f"the answer for {number.text}", answer)
        case _:
            raise BadRequest("there is no such action")


def _for_a_number(view: View, kind: str, at: int, request: Json) -> Given | Pick | Retype:
    if kind == "given":
        return Given(at)
    if kind == "choice":
        view.sitting.expect_whole_results()
        return _one_of(choices(view, request), request.get("choice")).answer
    if not (text := field(request, "text", str).strip()):
        raise AnswerError("type a number, or an expression like =scores.max()")
    return Pick.expression(at, text) if text[0] == "=" else Retype(at, text)


def choices(view: View, request: Json) -> Sequence[Choice]:
    """For a number: what its sentence may mean, or what the `values` that were clicked give."""
    shown, subject = view.shown, view.sitting.subject
    at = _one_of(shown.verdict.accounts, request.get("number")).start
    if shown.check is None:
        return ()
    if "expression" in request:
        return [_from_expression(view, at, field(request, "expression", str))]
    if request.get("values"):
        return _from_values(view, at, field(request, "values", list))
    asked = (q.choices for q in shown.verdict.questions if q.span.start == at)
    return next(asked, None) or subject.choices(at)


def _from_expression(view: View, at: int, text: str) -> Choice:
    answer, subject = Pick.expression(at, text), view.sitting.subject
    edits, source = subject.consider([answer]).edits, subject.document.source
    [number] = (account for account in view.shown.verdict.accounts if account.start == at)
    # An edit may be to some of a number's characters, or to a unit after it.
    starts = (at + edit.where.column - number.column for edit in edits)
    changes = [(n - at, n - at + len(e.old), e.new) for n, e in zip(starts, edits, strict=True)]
    written = spliced(source.text[at : number.end], sorted(c for c in changes if c[0] >= 0))
    return Choice(written.replace("\\%", "%"), answer.places[0].key, answer, not edits)


def _from_values(view: View, at: int, values: Sequence[object]) -> list[Choice]:
    check = view.shown.check
    mention = next((m for m in check.outcomes if m.start == at), None) if check else None
    if check is None or mention is None or len(values) > 2:
        raise BadRequest("that number takes no such source")
    facts = [_one_of(check.facts.all, value) for value in values]
    found = []
    for operation in _STEPS if facts[1:] else ("",):
        for order in (facts, facts[::-1]) if operation in _STEPS[1:4] else (facts,):
            with quietly(), suppress(AnswerError):
                source = closest(check, mention, operation, order)
                if source.value.is_finite():
                    source, text, edits = picked(check, mention, source)
                    answer = Pick(at, tuple(map(check.facts.place, order)), operation)
                    choice = Choice(text, described(source, check.facts), answer, not edits)
                    found += [choice] if choice.agrees or order is facts else []
    return sorted(found, key=lambda choice: not choice.agrees)


def field(request: Json, name: str, kind: type[T]) -> T:
    if not isinstance(value := request.get(name), kind):
        raise BadRequest(f"`{name}` is missing")
    if isinstance(value, str) and _has_no_bytes(value):
        raise BadRequest(f"`{name}` is not text")
    return value


def _has_no_bytes(text: str) -> bool:
    """JSON can spell half of a character, which no file can hold."""
    return text != text.encode(errors="replace").decode()


def _one_of(items: Sequence[T], index: object) -> T:
    if type(index) is not int or not 0 <= index < len(items):
        raise BadRequest("it names something that the page does not have")
    return items[index]
