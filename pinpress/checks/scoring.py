"""The one model of how well a fact supports a number. docs/tracing.md says how it was fitted.

A score is a weighted sum of signals, on the scale of log-odds. One set of weights asks whether an
agreeing fact is the number's source; another, whether a disagreeing one is what the sentence means.
"""

import math
import operator
import re
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from pinpress.checks.prose.mentions import Mention
from pinpress.facts.index import Facts
from pinpress.facts.words import stem
from pinpress.model.documents import Document
from pinpress.model.facts import Fact, Reading, Words
from pinpress.model.problems import count
from pinpress.numbers.reading import EXACT, Number

# Saved notebooks hold no variables, so "unseen" is set by judgement. "adjacent" and "remote" were
# set afterwards, on the labelled sample, and all the rest is fitted.
SOURCE = {
    "always": -3.1,
    "digits": -0.1,
    "rarity": 0.9,
    "labels": 2.7,
    "words": 0.2,
    "beside": 0.7,
    "code": 0.7,
    "other labels": -0.1,
    "near": 3.1,
    "rivals": -0.5,
    "exact": -0.3,
    "literal": 0.1,
    "small": -0.6,
    "formula": -0.2,
    "name": -1.1,
    "supposed": -0.3,
    "position": -0.4,
    "unseen": -0.5,
    "rescaled": -0.1,
    "few facts": 2.0,
    "row": -0.1,
    "heading": -1.8,
    "large": 0.1,
    "next literal": 1.2,
    "among many": -0.6,
    "in a table": -0.8,
    "adjacent": 0.5,
    "remote": -2.0,
}
MEANT = {
    "always": -3.7,
    "digits": 0.8,
    "labels": 1.8,
    "words": 0.1,
    "beside": 0.6,
    "code": 0.7,
    "other labels": -1.5,
    "near": 2.4,
    "crowd": 0.0,
    "gap": -0.6,
    "literal": -3.4,
    "small": -1.8,
    "formula": -0.9,
    "name": -1.8,
    "supposed": -0.8,
    "position": -0.5,
    "unseen": -0.5,
    "rescaled": -1.3,
    "few facts": 2.2,
    "unlike": -2.3,
    "hedged": 0.5,
    "row": -0.3,
    "round": -1.2,
    "heading": -0.6,
    "among many": -0.6,
    "in a table": -1.0,
    "same places": 0.4,
    "fraction": -0.3,
    "far off": -3.9,
    "just shown": 0.4,
}
_BY_DISTANCE = (1.0, 0.65, 0.5, 0.4, 0.3, 0.25, 0.2, 0.15, 0.1)
_SUPPOSED = re.compile(
    r"(?i)\b(?:if|suppose|imagine|assume|assuming|say|example|e\.g|instance|typically|usually|often|would"
    r"|could|might|should|whether|unless|previous(?:ly)?|earlier|originally|published|paper"
    r"|instead of)\b"
)
_NAME = re.compile(r"\b[A-Z][A-Za-z]+ \Z")

Signals = dict[str, float]


class Match(NamedTuple):
    fact: Fact
    reading: Reading
    score: float
    signals: Signals

    @property
    def value(self) -> Decimal:
        """As the prose would write it."""
        return self.reading.of(self.fact.value)

    @property
    def labelled(self) -> float:
        return self.signals["labels"]


def significant_digits(number: Number) -> int:
    """A whole number's last zeros don't count, since round numbers meet by chance."""
    digits = "".join(map(str, number.value.as_tuple().digits)).lstrip("0")
    return max(len(digits.rstrip("0") if number.whole or number.exponent else digits), 1)


def label_fit(labels: Sequence[Words], weights: Mapping[str, float]) -> float:
    """From 0 to 1: how fully the sentence names the fact, by its column and by its row."""
    fit = 0.0
    for label in labels:
        if shared := [weights[word] for word in label if word in weights]:
            fit += (max(shared) + sum(shared) / len(label)) / 2
    return fit / len(labels) if fit else 0.0


def shared_words(fact: Fact, mention: Mention) -> list[str]:
    return sorted(fact.words.intersection(mention.sentence.weights))


class Scorer:
    def __init__(self, document: Document, facts: Facts) -> None:
        self._facts = facts
        self._cells = [cell.lines[0] for cell in document.cells]
        self._ends = [cell.lines[-1] for cell in document.cells]
        self._calls = [(call.where.cell, call.where.line, call.script) for call in document.calls]
        self._source = document.source
        self._of_number = lru_cache(maxsize=4)(self._number_signals)
        self._nearness = lru_cache(maxsize=64)(self._nearness_of_cell)

    def cell_before(self, mention: Mention) -> int:
        return bisect_right(self._cells, mention.start) - 1

    def as_source(
        self, mention: Mention, fact: Fact, reading: Reading, rivals: int, exact: bool
    ) -> Match:
        signals = self._signals(mention, fact, reading)
        # How many of the values around the fact would have matched a number of this precision.
        chance = self._crowd(fact, 2) * 10.0 ** -signals["digits"] * 3
        between = self._cells_between(mention, fact.origin.script, fact.origin.cell)
        if fact.firm and len(fact.labels) > 1 and signals["labels"] == 1:
            signals["among many"] = 0  # its row and its column single it out of any table
        weak = signals["literal"] or (signals["labels"] < 0.7 and signals["digits"] < 4)
        signals |= {
            "adjacent": between == 0 and signals["near"] > 0.62,
            "remote": bool(weak) and (between or 0) >= 5,
            "rarity": min(-math.log10(chance), 3),
            "rivals": math.log(rivals),
            "exact": exact,
        }
        return Match(fact, reading, _sum(SOURCE, signals), signals)

    def as_meant(self, mention: Mention, fact: Fact, reading: Reading) -> Match:
        signals, number = self._signals(mention, fact, reading), mention.number
        value, size = abs(reading.of(fact.value)), abs(number.value)
        whole = value == value.to_integral_value()
        # A count is not misquoted with decimals, nor a printed value with more than it has.
        coarse = fact.quantum is not None and fact.quantum.scaleb(reading.shift) > number.quantum
        signals |= {
            "gap": (gap := _gap(value, size)),
            "far off": (gap > 0.25) * (0.5 if signals["labels"] > 0.9 and signals["beside"] else 1),
            "same places": fact.quantum is not None
            and fact.quantum.scaleb(reading.shift) == number.quantum,
            "just shown": not signals["literal"] and signals["near"] > 0.7,
            "crowd": math.log(self._crowd(fact, 1.5)) * (1 - signals["labels"]),
            "unlike": (whole and not number.whole)
            or coarse
            or (fact.percent and not number.percent),
            "hedged": number.hedged,
            "round": number.whole
            and number.value % (Decimal("0.05") if number.percent else 10) == 0,
        }
        return Match(fact, reading, _sum(MEANT, signals), signals)

    def _signals(self, mention: Mention, fact: Fact, reading: Reading) -> Signals:
        _, _, weights, beside = mention.sentence
        own = fact.words
        shared = [word for word in own if word in weights]
        in_code = sum(weights[w] for w in fact.context.intersection(weights) - own if len(w) > 1)
        literal = fact.kind == "literal"
        near = self._nearness(mention, fact.origin.script, fact.origin.cell, literal)
        return self._of_number(mention) | {
            "labels": label_fit(fact.labels, weights) if shared else 0,
            "words": min(sum(weights[word] for word in shared), 2),
            "beside": not beside.isdisjoint(own),
            "code": min(in_code, 2),
            "other labels": not shared and any(len(w) > 1 and not w[0].isdigit() for w in own),
            "row": len(fact.labels) > 1 and fact.labels[1].isdisjoint(weights),
            "near": near,
            "next literal": literal and near > 0.62,
            "among many": math.log10(max(len(self._facts.by_cell.get(fact.origin[:3], ())), 1)),
            "literal": literal,
            "position": not fact.firm,
            "unseen": not fact.shown,
            "rescaled": reading.complement or bool(reading.shift),
        }

    def _number_signals(self, mention: Mention) -> Signals:
        number, before = mention.number, mention.sentence.before
        plain = number.whole and not number.percent
        return {
            "always": 1,
            "digits": min(significant_digits(number), 4),
            "small": plain and abs(number.value) <= 10,
            "formula": mention.passage.in_math(number.start) or mention.passage.kind == "pre",
            "name": plain and bool((word := _NAME.search(before[-20:])) and stem(word[0].strip())),
            "heading": mention.passage.kind == "heading",
            "in a table": mention.passage.table >= 0,
            "large": plain and abs(number.value) >= 100,
            "fraction": not plain,
            "supposed": bool(_SUPPOSED.search(before)),
            "few facts": 1 / len(self._facts.all) ** 0.5,
        }

    def _crowd(self, fact: Fact, factor: float) -> int:
        """How many values of about its size stand with the fact."""
        among = self._facts.by_cell.get(fact.origin[:3]) if fact.shown else None
        among = self._facts.sizes if fact.size else among
        size, by = abs(fact.value), Decimal(factor)
        return max((among or self._facts.values).count_between(size / by, size * by), 1)

    def _cells_between(self, mention: Mention, script: str, cell: int) -> int | None:
        """None if the fact is not from one of the document's own cells."""
        if script != "post" or cell >= len(self._cells):
            return None
        last = self.cell_before(mention)
        return last - cell if cell <= last else cell - last - 1

    def _nearness_of_cell(self, mention: Mention, script: str, cell: int, literal: bool) -> float:
        if (between := self._cells_between(mention, script, cell)) is None:
            where = mention.where(self._source)
            at = bisect_right(self._calls, (where.cell, where.line, ""))
            beside = [called for _, _, called in self._calls[max(at - 1, 0) : at + 1]]
            return 0.8 if script in beside else 0.6
        last = self.cell_before(mention)
        # Prose follows the output that it quotes, and comes before the code that it announces.
        edge = self._ends[last] if cell <= last else self._cells[last + 1]
        usual = 1 if (cell <= last) != literal else 0.8
        near = _BY_DISTANCE[between] if between < len(_BY_DISTANCE) else 0
        return usual * near / (1 + abs(mention.start - edge) / 2500)


def _gap(value: Decimal, size: Decimal) -> float:
    ratio = float(EXACT.divide(value, size)) if value and size else 0
    return min(abs(math.log(ratio)), 1) if ratio else 1


def _sum(weights: Mapping[str, float], signals: Signals) -> float:
    return float(sum(map(operator.mul, weights.values(), map(signals.__getitem__, weights))))


def reasons(match: Match, mention: Mention) -> str:
    """For `explain`."""
    signals, fact = match.signals, match.fact
    spelled = {stem(word): word for word in re.findall(r"\w+(?:\.\d+)?", mention.context)}
    shared = [spelled.get(word, word) for word in shared_words(fact, mention)]
    parts = [
        count(significant_digits(mention.number), "digit"),
        f"shares “{' '.join(shared)}”" if shared else "shares no label",
        "words in its code" if signals["code"] else "",
        "stands beside it" if signals["near"] > 0.62 else "",
        count(others, "other value") + " as close"
        if (others := round(math.exp(signals.get("rivals", 0))) - 1)
        else "",
    ]
    return f"{', '.join(filter(None, parts))}; score {match.score:.1f}"
