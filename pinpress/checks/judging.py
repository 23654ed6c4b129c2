"""Judges one number against the facts, with no snapshot: which one, if any, does it quote?"""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cache
from itertools import chain, islice, product
from typing import Literal, NamedTuple

from pinpress.checks.prose.bounds import Bound, bound_of
from pinpress.checks.prose.exemptions import Exemption
from pinpress.checks.prose.mentions import Mention
from pinpress.checks.readings import in_facts_terms, readings
from pinpress.checks.scoring import Match, Scorer, label_fit, significant_digits
from pinpress.checks.twins import same_quantity, with_twins
from pinpress.facts.index import Facts
from pinpress.facts.words import words
from pinpress.model.documents import Document
from pinpress.model.facts import Fact, Reading
from pinpress.numbers.agreement import Values, agrees
from pinpress.numbers.prose import read_prose

TRACED = 0.5  # the score of a source that is clearly meant
AHEAD = 0.7  # of the best different quantity
MISMATCH = 1.7
_FAR = 0.75  # as a logarithm: a value over twice or under half the number is another quantity
_NAMED = 0.7  # of a fact's labels
_POSSIBLE = -2.0  # below this a literal or an unseen value is not even a candidate
_MOST = 50  # facts that are weighed for one number
OPPOSITE = re.compile(
    r"(?i)\b(?:error|wrong|miss|mis\w+|remain\w*|rest|other|not|fail\w*|unexplained|incorrect\w*|left)\b"
)
_SYMBOL = re.compile(r"\b([A-Za-z])\s*[<>≤≥]=?\s*\Z")  # `n < 100` is about `n` alone
_OF_P = re.compile(r"(?i)\bp(?:-?value)?\W*(?:is\W*)?\Z")


class Judgement(NamedTuple):
    kind: Literal["traced", "unsure", "none", "mismatch", "truncated", "holds", "false"]
    matches: tuple[Match, ...] = ()  # the best first


class Judge:
    def __init__(self, document: Document, facts: Facts) -> None:
        self.facts = facts
        self.scorer = Scorer(document, facts)
        self._lint = document.rules.mode == "loose"

    def judge(self, mention: Mention, *, reluctant: bool = False, quiet: bool = False) -> Judgement:
        """A `reluctant` number has an account already, which only a fact that it names outranks.
        A `quiet` one is never called a mismatch."""
        if mention.number.form == "comma" or not self.facts.all:
            return Judgement("none")
        if reluctant and not self._may_name_one(mention):
            return Judgement("none")
        matches = self.sources(mention)
        if bound := bound_of(mention.sentence):
            return self._judge_bound(mention, bound, matches, reluctant)
        found = self.choose(mention, matches, reluctant=reluctant)
        if rival := self._named_instead(mention, matches):
            if quiet:
                return Judgement("none") if reluctant else Judgement("unsure", tuple(matches))
            if not self._lint or rival.score >= MISMATCH:
                return Judgement("mismatch", (rival,))
            return Judgement("unsure", tuple(matches))
        if quiet or (found.kind == "traced" and found.matches[0].labelled == 1):
            return found
        if found.kind != "traced" and not reluctant and (cut := self._cut(mention)):
            return Judgement("truncated", (cut,))
        meant = self._meant(mention)
        if (
            meant
            and not agrees(meant.value, mention.number)
            and _outweighs(meant, matches, found, reluctant)
        ):
            turned = None if matches else self._complement(mention)
            return Judgement("traced", (turned,)) if turned else Judgement("mismatch", (meant,))
        if found.kind == "none" and not reluctant and (turned := self._complement(mention)):
            return Judgement("traced", (turned,))
        return found

    def _named_instead(self, mention: Mention, matches: Sequence[Match]) -> Match | None:
        """The cell of a table that the sentence names in full, where the number is another's."""
        if not matches or len(matches[0].fact.labels) < 2:
            return None
        weights, fit = mention.sentence.weights, max(match.labelled for match in matches)
        if fit > 0.8:
            return None
        named = [
            fact
            for _, fact in self.facts.by_cell.get(matches[0].fact.origin[:3], ())
            if len(fact.labels) > 1 and label_fit(fact.labels, weights) >= max(fit + 0.2, 0.75)
        ]
        if not named or significant_digits(mention.number) < 2:
            return None
        best = max(named, key=lambda fact: label_fit(fact.labels, weights))
        rival = self.scorer.as_meant(mention, best, matches[0].reading)
        return None if rival.signals["unlike"] else rival

    def _may_name_one(self, mention: Mention) -> bool:
        """A quick look, since most numbers are small counts that any output has somewhere."""
        beside, weights = mention.sentence.beside, mention.sentence.weights
        if mention.exempt == Exemption("split") or bound_of(mention.sentence):
            return True
        agreeing = (
            self.facts.values.matching(in_facts_terms(mention.number, way))
            for way in readings(mention)
        )
        return bool(beside) and any(
            not beside.isdisjoint(fact.words) and label_fit(fact.labels, weights) >= _NAMED
            for _, fact in chain.from_iterable(agreeing)
        )

    def sources(self, mention: Mention, ways: Sequence[Reading] = ()) -> list[Match]:
        """Every fact that agrees with the number, the best supported first."""
        number = mention.number
        found = [
            (fact, reading)
            for reading in ways or readings(mention)
            for _, fact in self.facts.values.matching(in_facts_terms(number, reading))
            if not (reading.shift < 0 and fact.percent)
        ]
        rivals = len({fact.value for fact, _ in found})
        if len(found) > _MOST:
            promise = self._promise(mention)
            found.sort(key=lambda item: promise(item[0]))
        matches = []
        for fact, way in found[:_MOST]:
            value = way.of(fact.value)
            reading = way._replace(negated=value < 0 and not number.sign)
            exact = abs(value) == abs(number.value)
            matches.append(self.scorer.as_source(mention, fact, reading, rivals, exact))
        # A literal is not rounded in the telling, unless the sentence says so or has the digits.
        strict = not number.hedged and significant_digits(number) < 3
        kept = (
            m
            for m in matches
            if not (strict and m.fact.kind == "literal" and not m.signals["exact"])
        )
        return sorted(kept, key=lambda match: -match.score)

    def _promise(self, mention: Mention) -> Callable[[Fact], tuple[float, int]]:
        """Sorts the facts that are worth weighing to the front."""
        last, weights = self.scorer.cell_before(mention), mention.sentence.weights
        fits = cache(lambda labels: -label_fit(labels, weights))
        return lambda fact: (fits(fact.labels), abs(fact.origin.cell - last))

    def choose(
        self, mention: Mention, matches: Sequence[Match], *, reluctant: bool = False
    ) -> Judgement:
        if (
            matches
            and matches[0].score >= TRACED
            and not _says_something_else(matches[0], mention)
            and not (reluctant and not _names_it(matches[0], mention))
        ):
            best = matches[0]
            close = [m for m in matches if m.score > best.score - AHEAD]
            if all(m is best or same_quantity(m, best, mention) for m in close):
                twins = with_twins(mention, close, matches)
                if not self._is_everywhere(twins[0]):
                    return Judgement("traced", twins)
        seen = any(map(_is_output, matches))
        possible = (
            m
            for m in matches
            if _is_output(m) or (m.score >= _POSSIBLE and (m.fact.firm or not seen))
        )
        candidates = () if reluctant else tuple(possible)
        return Judgement("unsure" if candidates else "none", candidates)

    def _is_everywhere(self, match: Match) -> bool:
        """A counter takes every value in turn, and any code has a 1 or a 2 somewhere."""
        fact = match.fact
        if fact.value != fact.value.to_integral_value():
            return False
        if fact.kind == "literal":
            return abs(fact.value) <= 10 and not (fact.firm and match.labelled)
        among = self.facts.by_cell.get(fact.origin[:3], Values())
        near = (v for v, f in among.between(fact.value - 4, fact.value + 4) if f.key == fact.key)
        return len({value for value in near if value == value.to_integral_value()}) >= 5

    def _cut(self, mention: Mention) -> Match | None:
        number = mention.number
        if number.whole or significant_digits(number) < 2:
            return None
        half = (number.quantum * Decimal("0.75")).copy_sign(number.value)
        moved = replace(
            mention, number=number._replace(value=number.value + half, quantum=number.quantum / 2)
        )
        found = (
            self.scorer.as_source(mention, m.fact, m.reading, 1, False)
            for m in self.sources(moved)[:3]
            if m.fact.kind != "literal" and abs(m.value - number.value) < number.quantum
        )
        return next((match for match in found if match.score >= TRACED + 0.5), None)

    def _complement(self, mention: Mention) -> Match | None:
        """The error rate, for an accuracy. With no label to go by, it needs digits and nearness."""
        number = mention.number
        if (
            not 0 < number.value < 1
            or significant_digits(number) < 2
            or not OPPOSITE.search(mention.context)
        ):
            return None
        found = self.choose(mention, self.sources(mention, [Reading(complement=True)]))
        return (
            found.matches[0]
            if found.kind == "traced" and found.matches[0].score >= TRACED + 1
            else None
        )

    def subjects(self, mention: Mention) -> list[Match]:
        """The facts that the sentence may be about, whatever their value, the likeliest first."""
        weights = mention.sentence.weights
        named = sorted((self.facts.by_word.get(word, []) for word in weights), key=len)
        # A word that labels hundreds of facts singles out none, where a rarer one has found some.
        rare = [facts for facts in named if 0 < len(facts) <= 6 * _MOST]
        sharing = dict.fromkeys(islice(chain.from_iterable(rare or named), 12 * _MOST))
        pool = dict.fromkeys(sorted(sharing, key=self._promise(mention))[: _MOST // 2])
        size, last = abs(mention.number.value), self.scorer.cell_before(mention)
        ways = readings(mention)
        for cell, part, reading in product(range(last - 2, last + 3), ("output", "code"), ways):
            if among := self.facts.by_cell.get(("post", part, cell)):
                centre = size.scaleb(-reading.shift)
                pool |= dict.fromkeys(
                    f
                    for v, f in among.around(centre, 3)
                    if centre * 2 / 3 <= abs(v) <= centre * 3 / 2
                )
        if len(self.facts.all) <= 40:
            pool |= dict.fromkeys(self.facts.all)
        found = []
        for fact in pool:
            if fact.value.is_finite():
                fitting = (way for way in ways if not (way.shift < 0 and fact.percent))
                reading = min(fitting, key=lambda way: _distance(way.of(fact.value), size))
                negated = fact.value < 0 and not mention.number.sign
                found.append(self.scorer.as_meant(mention, fact, reading._replace(negated=negated)))
        return sorted(found, key=lambda match: -match.score)

    def _meant(self, mention: Mention) -> Match | None:
        subjects = self.subjects(mention)
        if not subjects or subjects[0].score < MISMATCH or subjects[0].signals["gap"] > _FAR:
            return None
        best = subjects[0]
        close = [m for m in subjects if m.score > best.score - AHEAD]
        if any(agrees(m.value, mention.number) for m in close) or _is_taken(best, mention):
            return None
        # Between two values that the sentence names equally, it is unknown which one it misquotes.
        differ = (
            m for m in close if m.labelled and not same_quantity(m, best, mention) and m is not best
        )
        return None if any(differ) else best

    def _is_one_row_of_many(self, match: Match) -> bool:
        """A bound on "miles" is not about any one row of a column of that name."""
        fact = match.fact
        if len(fact.labels) > 1 and not match.signals["row"]:
            return False
        alike = self.facts.by_word[min(fact.labels[0])]
        return any(
            other.labels[0] == fact.labels[0]
            and other.origin[:3] == fact.origin[:3]
            and other.value != fact.value
            for other in alike
        )

    def _judge_bound(
        self, mention: Mention, bound: Bound, matches: list[Match], reluctant: bool
    ) -> Judgement:
        number, weights = mention.number, mention.sentence.weights
        equal = self.choose(mention, matches, reluctant=reluctant)
        if (
            equal.kind == "traced"
            and equal.matches[0].signals["exact"]
            and not _OF_P.search(mention.sentence.before)
        ):
            return equal  # a threshold that the code has too
        symbol = _SYMBOL.search(mention.sentence.before)
        named = [
            m
            for m in self.subjects(mention)
            if m.fact.kind != "literal"
            and not (symbol and m.fact.words.isdisjoint(words(symbol[1])))
            and m.signals["beside"]
            and m.labelled >= 0.75
            and all(word in weights for word in m.fact.labels[0])
            and not (number.percent and not 0 <= abs(m.value) <= 1)
            and not self._is_one_row_of_many(m)
        ]
        if not named:  # "over 90%" beside the only value that is about that
            named = list(equal.matches[:1] if equal.kind == "traced" else ())
        fit = max((m.signals["words"] + m.labelled for m in named), default=0)
        named = [m for m in named if m.signals["words"] + m.labelled == fit]
        if (
            bound.asserted
            and named
            and all(m is named[0] or same_quantity(m, named[0], mention) for m in named)
        ):
            best = min(named, key=lambda m: m.fact.quantum or 0)
            if bound.holds(best.value, number.value):
                return Judgement("holds", (best,))
            # Printed as 0.050, it may yet be under 0.05.
            near = best.signals.get("gap", 0) <= _FAR or _OF_P.search(
                mention.sentence.before.rstrip(" <>≤≥=")
            )
            if near and (best.value != number.value or best.fact.quantum is None):
                return Judgement("false", (best,))
        return (
            Judgement("unsure", equal.matches)
            if equal.matches and not reluctant
            else Judgement("none")
        )


def _is_taken(meant: Match, mention: Mention) -> bool:
    """In "the accuracy is 0.845, against 0.731 elsewhere", the label belongs to the first."""
    others = chain.from_iterable(map(read_prose, mention.sentence[:2]))
    return not meant.signals["beside"] and any(agrees(meant.value, other) for other in others)


def _says_something_else(match: Match, mention: Mention) -> bool:
    """Two digits of a count meet by chance too often to outweigh another label."""
    signals = match.signals
    plain = not signals["fraction"] and signals["digits"] < 3
    return bool(plain and signals["other labels"] and not signals["code"])


def _names_it(match: Match, mention: Mention) -> bool:
    exact = match.signals["exact"] or not mention.number.whole or mention.number.percent
    split = mention.exempt == Exemption("split") and match.signals["code"] and match.reading.shift
    beside = any(not word[0].isdigit() for word in mention.sentence.beside & match.fact.words)
    return bool(exact and (split or (beside and match.labelled >= _NAMED)))


def _is_output(match: Match) -> bool:
    return match.fact.shown and match.fact.kind != "literal" and not match.reading.shift


def _outweighs(meant: Match, matches: Sequence[Match], found: Judgement, reluctant: bool) -> bool:
    """Whether a fact that disagrees is more surely meant than any that agrees."""
    agreeing = max((match.labelled for match in matches), default=0)
    if reluctant or (matches and agreeing >= meant.labelled > 0):
        return False
    if found.kind == "traced":
        return (
            meant.labelled >= 0.75
            and meant.labelled >= agreeing + 0.2
            and bool(meant.signals["beside"])
        )
    return not matches or meant.labelled > 0 or matches[0].score < meant.score - 2


def _distance(a: Decimal, b: Decimal) -> Decimal:
    return abs(abs(a) - b) / (abs(a) + b or 1)
