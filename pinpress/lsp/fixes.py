"""The quick fixes at a place: the answers of `review`, and the claims that could bind a number."""

import posixpath
from collections.abc import Iterator, Sequence
from decimal import Decimal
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
from pinpress.numbers.reading import read_numbers

_MOST_NUMBERS = 3  # in one selection
_MOST_CHANGES = 3  # of the values that a number may mean, and does not agree with
_NEAR = Decimal("1.3")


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
    starts = "" if subject.snapshot else f" (starts {posixpath.basename(subject.pins)})"
    titled = (
        fix._replace(title=view.masked(fix.title) + starts * (fix.answer is not None))
        for fix in found
    )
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
    agreeing = [choice for choice in choices if choice.agrees]
    # What `fix` is sure of is on offer already.
    others = [c for c in choices if not (c.agrees or (question and c.text == question.mend))]
    picks, given = [], []
    if (question and not question.in_a_claim) or is_unpinned:
        shown = [c for c in choices if c in agreeing or c in others[:_MOST_CHANGES]]
        picks = [Fix(_title(number, choice), answer=choice.answer) for choice in shown]
        given = [Fix(f"{number.text} is given: it is no result", answer=Given(number.start))]
    verb = "Bind this" if agreeing else f"Change {number.text} and bind it"
    bound = bindings(subject, number, agreeing or others[:1])
    picks += (Fix(f"{verb}: {edit.new}", (edit,)) for edit in bound)
    if question and (marked := as_given(subject, number)):
        given.append(Fix(f"Mark it in the text: {marked.new}", (marked,)))
    is_a_slip = view.fault_of(number) or any(_are_alike(number.text, c.text) for c in others[:1])
    yield from (*picks, *given) if agreeing or is_a_slip else (*given, *picks)


def _are_alike(*texts: str) -> bool:
    """A number far from its likeliest value is likelier to be no result."""
    sizes = [abs(number.value) for text in texts for number in read_numbers(text)]
    return max(sizes, default=0) <= _NEAR * min(sizes, default=0)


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
    shown = f" (with {', '.join([*mended, *mends])})" if mends or mended else ""
    at = doubt.span.start
    yield Fix(f"Confirm: I have reread this passage, and it is right{shown}", answer=Confirm(at))
    yield Fix(
        f"Confirm, and never ask again: its words don't depend on the results{shown}",
        answer=Confirm(at, independent=True),
    )
    rest = sum(other.is_among_the_rest for other in doubts)
    if doubt.is_among_the_rest and rest > 1:
        title = f"Confirm all {rest} passages that only small changes bear on"
        yield Fix(title, answer=ConfirmRest())
