"""The quick fixes at a place: the answers of `review`, and the claims that could bind a number."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lsprotocol import types

from pinpress.facts.code import shortened
from pinpress.gathering.subjects import Subject
from pinpress.lsp.binding import as_given, bindings
from pinpress.lsp.views import View
from pinpress.model.accounts import Account
from pinpress.model.problems import count
from pinpress.model.questions import (
    Answer,
    Choice,
    Confirm,
    ConfirmRest,
    Doubt,
    Edit,
    Given,
    Question,
)

_MOST_NUMBERS = 3  # in one selection


class Fix(NamedTuple):
    """Edits to the prose, or an answer, which the snapshot keeps."""

    title: str
    edits: tuple[Edit, ...] = ()
    answer: Answer | None = None
    is_sure: bool = False  # `fix` would make it


def fixes(view: View, place: types.Location) -> list[Fix]:
    """There are none by results that are out of date. No two have one title."""
    subject, numbers = view.subject, view.numbers_at(place)[:_MOST_NUMBERS]
    if subject is None or view.out_of_date:
        return []
    found = list(_mends(view, place))
    if subject.facts.runs and not subject.obstacles and (numbers or _has_rereads(view)):
        doubts = subject.verdict(pinning=True).doubts
        questions = {q.span.start: q for doubt in doubts for q in doubt.questions}
        for number in numbers:
            found += _for_number(view, subject, number, questions.get(number.start))
        for doubt in doubts:
            if doubt.reason and view.touches(doubt.span.start, doubt.span.stop - 1, place):
                found += _for_passage(doubt, doubts)
    titled = (fix._replace(title=view.masked(fix.title)) for fix in found)
    unique: dict[str, Fix] = {}
    for fix in titled:
        nth = sum(title.startswith(fix.title) for title in unique) + 1
        title = f"{fix.title} ({nth})" if fix.title in unique else fix.title
        unique[title] = fix._replace(title=title)
    return list(unique.values())


def _has_rereads(view: View) -> bool:
    return bool(view.verdict.minor) or any(p.code == "reread" for p in view.verdict.problems)


def _mends(view: View, place: types.Location) -> Iterator[Fix]:
    """`fix` mends a table's row whole or not at all, so this mends all of a line."""
    edits = [edit for edit in view.verdict.edits if edit.where.file == view.path]
    lines = range(place.range.start.line + 1, place.range.end.line + 2)
    here = [e for e in edits if e.where.line in lines]
    here = [e for e in here if view.buffer.part_at(e.where).uri == place.uri]
    if here:
        changes = ", ".join(f"{edit.old} → {edit.new}" for edit in here)
        yield Fix(f"Fix: {shortened(changes, 80)}", tuple(here), is_sure=True)
    if here and len(edits) > len(here):
        numbers = count(sum(p.file == view.path for p in view.verdict.fixable), "number")
        yield Fix(f"Fix all {numbers} that pinpress is sure of", tuple(edits))


def _for_number(
    view: View, subject: Subject, number: Account, question: Question | None
) -> Iterator[Fix]:
    if any(claim.at <= number.start < claim.until for claim in view.claims()):
        return
    choices = question.choices if question else subject.choices(number.start)
    is_unpinned = any(p.code == "unpinned" and p.where == number.where for p in view.problems)
    if not question:  # nothing is asked, so only the source that it has is on offer
        has_source = number.exhibits or number.account == "exempt"
        choices = tuple(choice for choice in choices if choice.agrees and has_source)[:1]
    if (question and not question.in_a_claim) or is_unpinned:
        yield from (Fix(_title(number, choice), answer=choice.answer) for choice in choices)
        yield Fix(f"{number.text} is given: it is no result", answer=Given(number.start))
    agreeing = [choice for choice in choices if choice.agrees]
    for edit in bindings(subject, number, agreeing or choices):
        verb = "Bind this" if agreeing else f"Change {number.text} and bind it"
        yield Fix(f"{verb}: {edit.new}", (edit,))
    if question and (edit_given := as_given(subject, number)):
        yield Fix(f"Mark it in the text: {edit_given.new}", (edit_given,))


def _title(number: Account, choice: Choice) -> str:
    source = choice.source
    if choice.agrees:
        return f"{number.text} comes from: {source}"
    return f"Change {number.text} to {choice.text}: {source}"


def _for_passage(doubt: Doubt, doubts: Sequence[Doubt]) -> Iterator[Fix]:
    if doubt.open_questions:
        return
    mends = [f"{q.text} → {q.mend}" for q in doubt.questions if q.mend]
    mended = [f"{old} → {new}" for _, old, new in doubt.rewritten]
    shown = f" with {', '.join([*mended, *mends])}" if mends or mended else ""
    at = doubt.span.start
    yield Fix(f"Confirm: this passage is right{shown}", answer=Confirm(at))
    yield Fix(
        f"Confirm{shown}, and its words never depend on the results",
        answer=Confirm(at, independent=True),
    )
    rest = sum(other.is_among_the_rest for other in doubts)
    if doubt.is_among_the_rest and rest > 1:
        title = f"Confirm all {rest} passages that only small changes bear on"
        yield Fix(title, answer=ConfirmRest())
