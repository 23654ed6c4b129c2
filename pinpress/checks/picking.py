"""Works out what a number would be, if the author picked some source for it."""

from collections.abc import Sequence
from decimal import Decimal
from typing import TYPE_CHECKING, NamedTuple

from pinpress.checks.comparing.guards import written
from pinpress.checks.explaining.candidates import Candidate, factor
from pinpress.checks.explaining.readings import ways_to_read
from pinpress.checks.prose.mentions import Mention
from pinpress.model.facts import Fact
from pinpress.model.questions import AnswerError, Edit
from pinpress.model.snapshots import Operation, Reading
from pinpress.numbers.agreement import brief
from pinpress.numbers.prose import read_prose

if TYPE_CHECKING:
    from pinpress.checks.verdicts import Check


class Picked(NamedTuple):
    source: Candidate
    text: str  # the number as it would stand
    edits: tuple[Edit, ...]  # none if it agrees


def closest(
    check: "Check", mention: Mention, operation: Operation, facts: Sequence[Fact]
) -> Candidate:
    """In the reading that gives the number, or else in the announced one that comes closest."""
    first, worked = facts[0], check.numbers.ties.worked
    unitless = operation not in ("", "sum", "difference")
    ways = [
        w
        for w in ways_to_read(mention)
        if (w.reading.scale in (1, 100) if unitless else w.suits(first.unit, first.percent))
    ]
    if operation or first.kind == "claim":  # a step or an expression says all that is done
        ways = [way for way in ways if not way.reading.complement]
    readings = [(way.reading._replace(negated=n), way) for way in ways for n in (False, True)]
    turnable = operation == "difference" or not mention.number.sign
    found = [(worked(operation, facts, r), way) for r, way in readings if turnable or not r.negated]
    if agreeing := next((source for source, _ in found if source.gives(mention)), None):
        return agreeing
    plain = (
        s
        for s, way in found
        if not (s.reading.negated or s.reading.complement or way.stretch(first.unit))
    )
    source = min(
        plain,
        key=lambda s: factor(s.value, mention.size),
        default=worked(operation, facts, Reading()),
    )
    is_a_bound = mention.bound and mention.bound.asserted
    return source._replace(reading=source.reading._replace(limit=True)) if is_a_bound else source


def picked(check: "Check", mention: Mention, source: Candidate) -> Picked:
    number = mention.number
    if source.value < 0 and not (number.sign or source.reading.limit):  # its words say "down"
        turned = source.reading._replace(negated=not source.reading.negated)
        source = source._replace(value=-source.value, reading=turned)
    if source.gives(mention):
        return Picked(source, number.text, ())
    if source.reading.limit:
        raise AnswerError(
            f"that is {brief(source.value)}, so the bound is false; reword the sentence"
        )
    new = written(mention, source, check.numbers.tie_of(mention))
    text = _with_known_digits(new.text, source, number.quantum)
    edits = check.findings.edits_for(mention, new) if text == new.text else ()
    return Picked(source, text, edits or retyped(check, mention, text, source))


def _with_known_digits(text: str, source: Candidate, quantum: Decimal) -> str:
    """A printed 0.5 is not written as 0.500."""
    while source.doubt > 4 * quantum and "." in text and text.rstrip("%").endswith("0"):
        digits = text.rstrip("%")
        text, quantum = digits[:-1].removesuffix(".") + text[len(digits) :], quantum * 10
    return text


def retyped(
    check: "Check", mention: Mention, text: str, source: Candidate | None = None
) -> tuple[Edit, ...]:
    """Puts the text in the whole number's place."""
    numbers, document = read_prose(text), check.document
    if [number.text for number in numbers] != [text] or numbers[0].notation:
        raise AnswerError(f"{text} is not one number")
    if source and numbers[0].percent != mention.number.percent:
        raise AnswerError(f"{text} can't be written in this form; edit the passage")
    old = document.source.text[mention.start : mention.end]
    if old.replace("\\%", "%") != mention.number.text:
        raise AnswerError("markup runs through the number; edit the passage")
    new = text.replace("%", "\\%") if "\\%" in old else text
    return (Edit(mention.where(document.source), old, new),)
