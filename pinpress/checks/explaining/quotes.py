"""Lists the results that a sentence may quote, with its number covered.

Only the number's form counts here: its size, its decimals, its unit. Values close to it are
listed whether or not they agree, so that agreement by chance shows for what it is.
"""

import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator
from decimal import Decimal
from functools import cache, cached_property
from itertools import chain, islice
from operator import itemgetter

from pinpress.checks.explaining.candidates import Guess, factor
from pinpress.checks.explaining.layout import Layout
from pinpress.checks.explaining.naming import Naming, Namings
from pinpress.checks.explaining.readings import Way, as_read, scaled, ways_to_read
from pinpress.checks.prose.mentions import Mention
from pinpress.english.cues import RANKED, SUMMARIES
from pinpress.english.words import words
from pinpress.facts.index import Facts
from pinpress.facts.series import Series
from pinpress.garbage import remembered
from pinpress.model.facts import Fact, Words
from pinpress.numbers.agreement import is_whole, reach

DECOYS = 10  # units of the last digit, on either side
_ALIKE, _ALIKE_IF_NAMED = 2.5, 12  # a value that is off by a larger factor is another quantity
_MOST_EQUAL, _MOST_CLOSE, _MOST_BESIDE, _MOST_NAMED = 12, 12, 24, 24
_COMMON = 300  # a word that labels more results singles out none, where a rarer one has found some
_NEAR = 0.3
_RIGHT_UNDER, _SHORT = 260, 3  # characters of prose, and values
_FEW = 20  # values in an output


class Quotes:
    def __init__(self, facts: Facts, layout: Layout, namings: Namings) -> None:
        self._facts, self._layout, self._namings = facts, layout, namings
        self.named, self._traits = remembered(self._named), remembered(self._traits_of)
        self._ways, self._form = cache(ways_to_read), cache(_form_of)
        self._between = remembered(self._nearest_between)
        self._labelled = remembered(self._nearest_labelled)

    def of(self, mention: Mention) -> list[Guess]:
        named, found = dict.fromkeys((*self.named(mention), *self.right_above(mention))), []
        for way in self._ways(mention):
            plain = way.announced and not way.reading.complement
            pool = dict.fromkeys(chain(self._of_like_size(mention, way), named if plain else ()))
            for fact, off in zip(pool, self._factors(mention, way, pool), strict=True):
                most = _ALIKE_IF_NAMED if fact in named else _ALIKE
                if off <= most and way.suits(fact.unit, fact.percent):
                    if guess := self.guess(mention, fact, way):
                        found.append(guess)
        return found

    def may_quote(self, mention: Mention, fact: Fact, *, as_it_is: bool) -> bool:
        """By its size alone: rightly, or else as a slip. No guess is of any other result."""
        most: float = _ALIKE_IF_NAMED
        if as_it_is and mention.size and not mention.bound:
            room = float(reach(mention.number._replace(hedged=True))) * 1.001
            most = mention.size / (mention.size - room) if room < mention.size else most
        return any(self._factors(mention, way, [fact])[0] <= most for way in self._ways(mention))

    def _factors(self, mention: Mention, way: Way, facts: Collection[Fact]) -> list[float]:
        """By how many times each is off. Any size will do for a zero."""
        size, scale, values = mention.size, way.factor, map(self._facts.as_float, facts)
        if way.reading.complement:
            return [factor((1 - value) * scale, size) if size else 1 for value in values]
        return [factor(value * scale, size) if size else 1 for value in values]

    def right_above(self, mention: Mention) -> list[Fact]:
        """The values of a short output that the number closely follows."""
        above = self._layout.above(mention.start)
        is_close = self._layout.prose_since_output(mention.start) <= _RIGHT_UNDER
        return above if is_close and len(above) <= _SHORT else []

    def _named(self, mention: Mention) -> list[Fact]:
        """Whatever their values: the most fully named first, and then the nearest."""
        naming, last = self._namings.of(mention), self._layout.cell_before(mention.start)
        labels = tuple(word for word in naming.close if word in self._facts.by_word)
        return self._by_fit(naming, self._labelled(labels, last))[:_MOST_NAMED]

    def _nearest_labelled(self, labels: tuple[str, ...], cell: int) -> list[Fact]:
        """The numbers of one sentence have the same words around them, and share this list."""
        lists = sorted((self._facts.by_word[word] for word in labels), key=len)
        rare = [facts for facts in lists if len(facts) <= _COMMON]
        sharing = dict.fromkeys(islice(chain.from_iterable(rare or lists), 2 * _COMMON))
        return _by_nearness([fact for fact in sharing if fact.value.is_finite()], cell)

    def _by_fit(self, naming: Naming, facts: list[Fact]) -> list[Fact]:
        """The best named first. Those that are named equally well keep their order."""
        labels = list(map(self._facts.column_and_row, facts))
        fits = {both: sum(naming.fit(both[0])) + sum(naming.fit(both[1])) for both in set(labels)}
        if len(set(fits.values())) < 2:
            return facts
        by_fact = dict(zip(facts, map(fits.__getitem__, labels), strict=True))
        return sorted(facts, key=by_fact.__getitem__, reverse=True)

    def _of_like_size(self, mention: Mention, way: Way) -> Iterator[Fact]:
        number = as_read(mention.number, way.reading)
        size, slack = number.value.copy_abs(), reach(number)
        if way.factor != 1:
            size, slack = (scaled(x, 1 / way.reading.scale) for x in (size, slack))
        size = 1 - size if way.reading.complement else size
        naming, last = self._namings.of(mention), self._layout.cell_before(mention.start)
        for width, most in ((slack, _MOST_EQUAL), (slack * 2 * DECOYS, _MOST_CLOSE)):
            found = self._between(size - width, size + width, last, most)
            yield from self._by_fit(naming, found)[:most] if len(found) > most else found
        for shown in (self._layout.above(mention.start), self._layout.below(mention.start)):
            among = self._facts.by_output.get(shown[0].origin.output) if shown else None
            around = among.around(size, _MOST_BESIDE // 2) if among and way.announced else ()
            yield from (fact for _, fact in around)
        if not (way.reading.complement or mention.is_surely_exempt):
            low, high = (float(size + slack * side * 2 * DECOYS) for side in (-1, 1))
            yield from self._totals_between(mention, low, high)

    def _nearest_between(self, low: Decimal, high: Decimal, cell: int, most: int) -> list[Fact]:
        """Up to `most` come in the order of their values. Of more, the nearest are worth a look."""
        found = [fact for _, fact in self._facts.values.between(low, high)]
        return _by_nearness(found, cell)[: 8 * most] if len(found) > most else found

    def _totals_between(self, mention: Mention, low: float, high: float) -> Iterator[Fact]:
        """Of the columns that a reader sees near the number."""
        first = bisect_left(self._totals, low, key=itemgetter(0))
        last = bisect_right(self._totals, high, key=itemgetter(0))
        near = (
            self._facts.summary(series, name)
            for _, series, name in self._totals[first:last]
            if self._layout.nearness(mention.start, series.facts[0]) >= _NEAR
        )
        return islice(near, _MOST_CLOSE)

    @cached_property
    def _totals(self) -> list[tuple[float, Series, str]]:
        """In floats, which are enough to find the few that are then worked out exactly."""
        found = []
        for series in self._facts.series:
            if (count := len(series.rows)) > 1 and series.facts[0].shown:
                values = list(map(float, series.values))
                total = math.fsum(values)
                spread = math.dist(values, [total / count] * count) / math.sqrt(count - 1)
                sizes = {"count": count, "sum": total}
                if series.is_a_column:
                    sizes |= {"mean": total / count, "standard deviation": spread}
                found += [(abs(size), series, name) for name, size in sizes.items()]
        return sorted(found, key=itemgetter(0))

    def guess(self, mention: Mention, fact: Fact, way: Way) -> Guess | None:
        """None if the prose would not put this result in that way."""
        value, reading = self._facts.as_float(fact), way.reading
        if not math.isfinite(value) or not self._may_be_put(mention, fact, way, value):
            return None
        if value < 0 and not mention.number.sign:
            value, reading = -value, reading._replace(negated=True)
        value = (1 - value if reading.complement else value) * way.factor
        signals = self._traits(fact) | self._by_words(mention, fact)
        signals |= self._by_form(mention, fact, way, value)
        if signals.get("cell named"):  # then neither its size nor its table's speaks against it
            signals["crowd"] = min(signals["crowd"], math.log(_FEW))
        else:
            signals["far"] = max(math.log2(min(factor(value, mention.size), 64)) - 1, 0)
        return Guess("", (fact,), reading, value, signals)

    def _may_be_put(self, mention: Mention, fact: Fact, way: Way, value: float) -> bool:
        if fact.size and way.unit and way.factor != 1:  # a length is in no unit
            return False
        if way.reading.complement and not 0 < value < 1:
            return False
        if way.reading.rough:  # a count is not rounded unless the prose says so
            return fact.kind != "literal" and (not value.is_integer() or abs(value) >= 10_000)
        return fact.kind != "literal" or not self._is_pasted(fact, mention)

    def _is_pasted(self, literal: Fact, mention: Mention) -> bool:
        """A result that was copied into code goes stale with the prose, and can't vouch for it."""
        if literal.firm or mention.digits < 3 or mention.number.whole:
            return False
        size = abs(literal.value)
        alike = self._facts.visible.between(size * Decimal("0.75"), size * Decimal("1.25"))
        shown = self._layout.last_shown(mention.start)
        return any(
            fact.origin.part != "code"
            and (not shown or fact.origin.output == shown[0].origin.output)
            for _, fact in alike
        )

    def _traits_of(self, fact: Fact) -> dict[str, float]:
        column, row = self._facts.column_and_row(fact)
        among = self._facts.by_output.get(fact.origin.output) if fact.shown else None
        return {
            fact.kind: 1,
            "hidden": not fact.shown and not fact.size,
            "size": fact.size,
            "width": fact.size and fact.key.startswith("columns"),
            "positional": not fact.firm,
            "has a column": bool(column),
            "has a row": bool(row),
            "crowd": math.log(len(among)) if among and fact.kind != "literal" else 0,
        }

    def _by_words(self, mention: Mention, fact: Fact) -> dict[str, float]:
        naming = self._namings.of(mention)
        labels = self._facts.column_and_row(fact)
        in_code = (naming.known & fact.context) - fact.words
        nearness = self._layout.nearness(mention.start, fact)
        signals: dict[str, float] = {"nearness": nearness, "adjacent": nearness > 0.66}
        column, row = naming.fit(labels[0]), naming.fit(labels[1])
        if column.anywhere or row.anywhere:
            fully = bool((column.anywhere or not labels[0]) and (row.anywhere or not labels[1]))
            signals |= {
                "column in clause": column.clause,
                "column named": column.anywhere,
                "column close": column.close,
                "row in clause": row.clause,
                "row named": row.anywhere,
                "row close": row.close,
                "fully named": fully,
                "cell named": min(column.clause, row.clause) >= 0.75 and fact.kind != "literal",
                "size named": fact.size * column.close,
            }
        if in_code:
            signals["words in its code"] = min(sum(naming.close[w] for w in in_code if w[1:]), 1)
        if fact.kind == "summary":
            name = self._facts.summarised[fact][1].removeprefix("population ")
            signals["summary announced"] = bool(SUMMARIES[name].search(mention.clause))
        elif (series := self._facts.series_of.get(fact)) and series.is_a_column and not row.clause:
            signals["at an end"] = at_an_end = fact in series.ends.values()
            if at_an_end and RANKED.search(mention.clause):
                ranks = (end for end, held in series.ends.items() if held is fact)
                signals["rank announced"] = any(SUMMARIES[r].search(mention.clause) for r in ranks)
        return signals

    def _by_form(self, mention: Mention, fact: Fact, way: Way, value: float) -> dict[str, float]:
        number, (quantum, has_a_unit, joined) = mention.number, self._form(mention)
        whole, scale = number.whole, way.factor
        last = float(fact.quantum or 0) * scale
        counted = is_whole(fact.value) and fact.quantum in (None, 1)
        # A value that needs no rounding is likelier than one that the author cut short.
        units = value / quantum if quantum else 0.0
        exact = math.isfinite(units) and abs(units - round(units)) < 1e-6
        return {
            "exact": exact,
            "rounded to a whole": whole and not (exact or number.percent or number.hedged),
            "rounded literal": fact.kind == "literal" and not exact,
            "as printed": math.isclose(last, quantum),
            "lacks digits": last > quantum * 1.01,
            "count for a fraction": counted and (not whole or number.percent) and scale == 1,
            "unannounced": way.stretch(fact.unit),
            "one minus": way.reading.complement,
            "in points": number.percent and scale != 1,
            "same unit": bool(fact.unit and mention.unit) or (number.percent and fact.percent),
            "other unit": (has_a_unit and not fact.unit)
            or (fact.percent and not mention.is_a_share),
            "sign left out": fact.value < 0 and not number.sign,
            "compound": fact.kind != "literal"
            and joined is not None
            and joined.isdisjoint(fact.words),
        }


def _form_of(mention: Mention) -> tuple[float, bool, Words | None]:
    """The worth of its last digit, whether it has a unit, and any word hyphenated to it."""
    number, joined = mention.number, re.match(r"-([a-z]{2,})", mention.sentence.after)
    has_a_unit = number.unit.isalpha() and number.unit not in "xkKMBT"
    return float(number.quantum), has_a_unit, words(joined[1]) if joined else None


def _by_nearness(facts: list[Fact], cell: int) -> list[Fact]:
    return sorted(facts, key=lambda fact: abs(fact.origin.cell - cell))
