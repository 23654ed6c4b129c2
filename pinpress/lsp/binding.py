"""Writes a number's source into the prose, as a claim. Each is tried before it is offered."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from pinpress.checks.offers import check_as_written
from pinpress.documents.editing import edited
from pinpress.facts.index import Facts
from pinpress.gathering.subjects import Subject
from pinpress.model.accounts import Account
from pinpress.model.problems import SiteError
from pinpress.model.questions import Choice, Edit, Pick
from pinpress.store import Memo

_MOST_TRIED = 3
_STEPS = {
    "": "{0}",
    "sum": "{0} + {1}",
    "difference": "{0} - {1}",
    "ratio": "{0} / {1}",
    "change": "{0} / {1} - 1",
    "share": "{0} / ({0} + {1})",
}
_TURNED = {"": "-{0}", "difference": "{1} - {0}", "change": "1 - {0} / {1}"}


def bindings(subject: Subject, number: Account, choices: Sequence[Choice]) -> Iterator[Edit]:
    picks = ((c, c.answer) for c in choices if isinstance(c.answer, Pick))
    spelled = (
        (c, spellings) for c, pick in picks if (spellings := _spellings(subject.facts, pick))
    )
    for choice, spellings in islice(spelled, _MOST_TRIED):
        edits = (_claim(subject, number, choice.text, expression) for expression in spellings)
        yield from islice((edit for edit in edits if _gives(subject, number, edit, "bound")), 1)


def as_given(subject: Subject, number: Account) -> Edit | None:
    edit = _claim(subject, number, number.text, "given")
    return edit if _gives(subject, number, edit, "given") else None


def _claim(subject: Subject, number: Account, text: str, expression: str) -> Edit:
    source = subject.document.source
    old = source.text[number.start : number.end]
    new = f"[{old if text == number.text else text}](={expression})"
    return Edit(source.at(number.start, number.end), old, new)


def _spellings(facts: Facts, pick: Pick) -> list[str]:
    """None unless variables hold its values. A claim reads a share as a percentage by itself, and
    a variable may be on another scale than what was printed of it, so there are a few to try."""
    operands = []
    for place in pick.places:
        found = facts.find(place) if place.script else None
        fact = facts.held(found.item) if found else None
        if place.script and not (fact and fact.origin.name and fact.kind in ("variable", "table")):
            return []
        operands.append(fact.quote if fact else f"({place.key})" if pick.operation else place.key)
    step, reading = _STEPS[pick.operation], pick.reading
    if reading and reading.negated:
        step = _TURNED.get(pick.operation, f"-({step})")
    expression = step.format(*operands)
    whole = f"({expression})" if step != "{0}" else expression
    if reading and reading.complement:
        expression, whole = f"1 - {whole}", f"(1 - {whole})"
    ratio = reading.scale.as_integer_ratio() if reading else (1, 1)
    scale = "".join(f" {sign} {n}" for sign, n in zip("*/", ratio, strict=True) if n != 1)
    return [expression, *[whole + scale] * bool(scale), f"{whole} / 100"]


def _gives(subject: Subject, number: Account, edit: Edit, account: str) -> bool:
    """Whether the claim holds in that place. In a formula or a link, it would not even be one."""
    trial = subject.copy()
    try:
        trial.reopen(edited(subject.path, subject.data, [edit]))
    except SiteError:
        return False
    start, end = number.start, number.start + len(edit.new)
    own = (p for p in trial.document.passages if any(c.at == start for c in p.claims))
    alone = replace(trial.document, passages=tuple(own))
    verdict = check_as_written(alone, trial.facts, Memo())
    where = alone.source.at(start)
    columns = range(where.column, where.column + len(edit.new))
    if any(p.where.row == where.row and p.column in columns for p in verdict.problems):
        return False
    return [a.account for a in verdict.accounts if start <= a.start < end] == [account]
