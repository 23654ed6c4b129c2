"""Finds the variable behind a printed value, which has the digits that printing left out."""

from decimal import Decimal

from pinpress.english.words import words
from pinpress.facts.series import in_unit
from pinpress.model.facts import Fact
from pinpress.numbers.agreement import Values, is_whole
from pinpress.numbers.units import base_unit

_MOST = 200  # variables of about the same value that are looked through


def twin_of(fact: Fact, variables: Values[Fact]) -> tuple[Fact, Decimal] | None:
    """The variable, and its value in the fact's unit. None if there is none, or any doubt."""
    if fact.quantum is None or not fact.value.is_finite():
        return None
    # pandas shows a column that was rounded to whole numbers with a ".0".
    rounded = is_whole(fact.value) and abs(fact.value) >= 100 and fact.slot
    half, found = max(fact.quantum, Decimal(bool(rounded))) * Decimal("0.500001"), []
    for unit in dict.fromkeys([fact.unit, base_unit(fact.unit)]):
        low, high = (in_unit(abs(fact.value) + d, fact.unit, unit) for d in (-half, half))
        for held, variable in variables.between(low, high)[:_MOST]:
            value = in_unit(held, unit, fact.unit)
            if abs(value - fact.value) <= half and (likeness := _likeness(fact, variable)):
                found.append((likeness, variable.firm, variable, value))
    if not found:
        return None
    likeness, _, twin, value = max(found, key=lambda item: item[:2])
    agreed = all(abs(v - value) <= abs(value) / 10**9 for like, *_, v in found if like == likeness)
    return (twin, value) if agreed else None


def _likeness(fact: Fact, variable: Fact) -> int:
    """0 unless they share each label that both have, or the code that prints names it."""
    if variable.origin.script != fact.origin.script:
        return 0
    name = words(variable.origin.name)
    is_short = len(fact.value.as_tuple().digits) < 3
    in_code = name <= fact.context and bool(name or not is_short)
    shared = sum(not label.isdisjoint(variable.words) for label in fact.labels)
    # Some cell rounds to any count, and a data set has most short values somewhere.
    is_common = variable.cell and (not variable.shown or (fact.quantum == 1 and not fact.percent))
    if is_short and is_common and variable.labels and variable.labels[0].isdisjoint(fact.words):
        return 0
    if (
        variable.slot
        and variable.words - name
        and shared < min(len(fact.labels), len(variable.labels))
    ):
        # One label will do where the other is the variable's own name, or a key that isn't printed.
        fits = shared and (in_code or not is_short)
        return int(
            bool(fits) and (len(fact.labels) < 2 or not fact.labels[1].isdisjoint(variable.words))
        )
    return 2 * shared + in_code
