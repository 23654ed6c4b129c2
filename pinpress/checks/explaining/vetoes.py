"""The named reasons why an explanation is not clearly meant, whatever its score."""

import re
from collections.abc import Callable
from typing import NamedTuple

from pinpress.checks.explaining.candidates import Candidate
from pinpress.checks.explaining.layout import ELSEWHERE
from pinpress.checks.explaining.references import is_cued
from pinpress.checks.explaining.scoring import label_fit
from pinpress.checks.prose.mentions import Mention
from pinpress.english.cues import CREDITED
from pinpress.english.exemptions import Exemption
from pinpress.english.words import stem, words
from pinpress.facts.index import Facts
from pinpress.numbers.agreement import Values, is_whole
from pinpress.patterns import regex

_SHARES = words(
    "accuracy precision recall f1 r2 rate share fraction proportion probability percent frequency"
    " ratio importance score coverage"
)
_CAPITALISED = regex(r"\b([A-Z][A-Za-z]+) \Z")
_NAMED = 0.7  # of a fact's labels


class Case(NamedTuple):
    mention: Mention
    candidate: Candidate
    facts: Facts
    reluctant: bool  # the number is exempt or given, which only a fact that it names outranks
    named_instead: bool  # the sentence names another fact more fully


def _says_something_else(case: Case) -> bool:
    """Two digits meet by chance too often to outweigh a label that the sentence lacks."""
    fact, signals, mention = case.candidate.fact, case.candidate.signals, case.mention
    if case.candidate.operation or mention.digits > 2 or signals.wording or not fact.labels:
        return False
    column = {word for word in fact.labels[0] if len(word) > 2 and not word[0].isdigit()} - {
        "count"
    }
    if not column or not column.isdisjoint(mention.sentence.weights):
        return False
    if mention.number.percent:
        return not fact.percent and column.isdisjoint(_SHARES)
    return (
        mention.number.whole
        and not signals.labels
        and (signals.nearness < 0.8 or signals.rivals > 1.3)
    )


def _is_everywhere(case: Case) -> bool:
    """A counter takes every value in turn, and any code has a 1 or a 2 somewhere."""
    fact = case.candidate.fact
    if case.candidate.operation or not is_whole(fact.value):
        return False
    if fact.kind == "literal":
        return abs(fact.value) <= 10 and not (fact.firm and case.candidate.signals.labels)
    if fact.kind == "variable" and not (fact.firm or fact.slot or fact.size):
        return abs(fact.value) <= 10  # what a loop leaves behind
    among = case.facts.by_cell.get(fact.origin[:3], Values())
    near = (v for v, f in among.between(fact.value - 4, fact.value + 4) if f.key == fact.key)
    return len({value for value in near if is_whole(value)}) >= 5


def _is_a_compound(case: Case) -> bool:
    """As in "a 15-minute call": a setting, and no count that happens to equal it."""
    word = re.match(r"-([a-z]{2,})", case.mention.sentence.after)
    fact = case.candidate.fact
    return bool(word and fact.kind != "literal" and words(word[1]).isdisjoint(fact.words))


def _has_another_unit(case: Case) -> bool:
    """One that does not convert, like the volts of "4.2 V", and that the fact does not have."""
    unit, fact = case.mention.number.unit, case.candidate.fact
    stated = unit.isalpha() and unit not in "xkKMBT" and not case.mention.unit
    return stated and case.mention.digits < 3 and not (fact.unit or case.candidate.signals.labels)


def _is_a_name(case: Case) -> bool:
    """As in "Problem 59", which the code next to it may well have as an index."""
    mention = case.mention
    word = _CAPITALISED.search(mention.sentence.before[-20:])
    plain = mention.number.whole and not mention.number.percent
    named = word and stem(word[1]) and (word.start() or mention.passage.kind == "heading")
    return bool(plain and named and not case.candidate.signals.labels)


def _is_not_named(case: Case) -> bool:
    mention, candidate = case.mention, case.candidate
    if not case.reluctant:
        return False
    number, fact = mention.number, candidate.fact
    exact = abs(candidate.value) == abs(number.value) or not number.whole or number.percent
    if mention.exempt == Exemption("split"):
        return not (exact and candidate.signals.wording and candidate.reading.scale != 1)
    beside = any(not word[0].isdigit() for word in mention.sentence.beside & fact.words)
    named = beside and label_fit(fact.labels, mention.sentence.weights) >= _NAMED
    return bool(candidate.operation or fact.kind == "summary" or not (exact and named))


def _is_unannounced(case: Case) -> bool:
    candidate = case.candidate
    derived = candidate.operation or candidate.fact.kind == "summary"
    return bool(derived and not candidate.signals.wording) and case.mention.digits < 4


def _is_too_rough(case: Case) -> bool:
    candidate, number = case.candidate, case.mention.number
    rounded = abs(candidate.value) != abs(number.value) and case.mention.digits < 3
    supported = candidate.signals.labels or candidate.signals.wording
    return rounded and not supported and candidate.signals.nearness <= ELSEWHERE


VETOES: dict[str, Callable[[Case], object]] = {
    "the sentence does not name it, and a rule accounts for the number": _is_not_named,
    "the sentence names another value": lambda case: case.named_instead,
    "its label says something else": _says_something_else,
    "it is a counter or a small operand": _is_everywhere,
    "the number is part of a compound word": _is_a_compound,
    "the number has a unit that nothing gives it": _has_another_unit,
    "the number is part of a name": _is_a_name,
    "the sentence credits it to another source, or another time": lambda case: is_cued(
        CREDITED, case.mention, case.candidate.facts
    ),
    "no word announces the step": _is_unannounced,
    "nothing but two rounded digits speaks for it": _is_too_rough,
    "one digit is too few for a step": lambda c: (
        c.candidate.operation and c.mention.digits < 2 and c.candidate.signals.labels < 1
    ),
}


def veto(case: Case) -> str:
    return next((reason for reason, applies in VETOES.items() if applies(case)), "")
