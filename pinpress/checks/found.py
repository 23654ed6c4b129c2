"""Holds back where a number's source is a file that pinpress found, and nobody named.

Such a file may be of another run or model. So only history lets `fix` write, and a number that
some file agrees with is never called wrong.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from decimal import Decimal
from functools import cache, cached_property
from itertools import islice

from pinpress.checks.comparing.numbers import Numbers
from pinpress.checks.explaining.aligning import telling_digits
from pinpress.checks.explaining.candidates import Candidate, factor, work_out
from pinpress.checks.explaining.quotes import DECOYS
from pinpress.checks.explaining.readings import scaled
from pinpress.checks.explaining.tables import Cell
from pinpress.checks.holders import values_near
from pinpress.checks.outcomes import Outcome, explained
from pinpress.checks.prose.mentions import Mention
from pinpress.english.words import words
from pinpress.facts.index import Facts
from pinpress.facts.paths import names_of
from pinpress.model.facts import Fact
from pinpress.numbers.agreement import Values
from pinpress.numbers.units import base_unit
from pinpress.patterns import regex

_KNOWN = "the document has today's value too, and may mean an earlier one here"
_NAMED = 0.75  # of the words that say what a value measures
_RARE = 3  # digits, which a value seldom has by chance
_FEW, _SAMPLE = 2, 40  # cells of a table
_TWICE = Decimal("0.55")  # of a last digit: 0.1249 is 0.125, and then 0.13
_SLIP = 3  # units of a last digit
_WORD = regex(r"[^\W\d_]{3}")
_CLEARLY = 3  # times the weight that a sentence gives another value


class Doubts:
    def __init__(self, facts: Facts, numbers: Numbers) -> None:
        self._facts, self._numbers = facts, numbers
        self._is_elsewhere = cache(self._look_elsewhere)

    def about_all(self, outcomes: Mapping[Mention, Outcome]) -> dict[Mention, Outcome]:
        found = {mention: self.about(mention, outcome) for mention, outcome in outcomes.items()}
        quoted = {s.fact for o in found.values() if o.is_sure for s in o.sources if not s.operation}
        guessed = [
            m for m, outcome in found.items() if outcome.fault and self._is_a_guess(m, outcome)
        ]
        for mention in (m for m in guessed if found[m].sources[0].fact in quoted):
            cell = self._numbers.look.tables.cells.get(mention)
            doubted = found[mention].doubted or not (cell and cell.firm and cell.is_backed)
            found[mention] = found[mention]._replace(
                mendable=False, obstacle=_KNOWN, doubted=doubted
            )
        wrong = Values((m.number.value, m) for m in guessed if not found[m].doubted)
        for mention in (m for m in outcomes if len(wrong) and self._may_be_a_copy(m, found[m])):
            originals = [m for _, m in wrong.matching(mention.number) if _is_alike(m, mention)]
            if len({found[m].sources[0].value for m in originals}) == 1:
                source, unpinned = found[originals[0]].sources[:1], outcomes[mention].unpinned
                if not source[0].gives(mention):
                    found[mention] = Outcome("unaccounted", source, "mismatch", unpinned=unpinned)
        return found

    def _is_a_guess(self, mention: Mention, outcome: Outcome) -> bool:
        tie = self._numbers.tie_of(mention)
        return self._is_found(outcome) and bool(tie is None or tie.note or outcome.unpinned)

    def _may_be_a_copy(self, mention: Mention, outcome: Outcome) -> bool:
        """Of a wrong number, as a summary repeats a table. Nothing else explains it."""
        is_free = not (
            mention.exempt or mention.bound or mention in self._numbers.look.tables.cells
        )
        return (
            is_free and outcome.account == "unaccounted" and (outcome.doubted or not outcome.fault)
        )

    def _is_found(self, outcome: Outcome) -> bool:
        return bool(outcome.sources) and outcome.sources[0].fact.origin.script in self._facts.found

    def about(self, mention: Mention, outcome: Outcome) -> Outcome:
        """A tie outranks all this."""
        tie = self._numbers.tie_of(mention)
        if tie and not outcome.unpinned:
            return outcome
        if outcome.account == "unsure" and not outcome.sources:  # a count near a like word
            return Outcome("unaccounted", unpinned=outcome.unpinned)
        if outcome.account == "unaccounted" and not outcome.fault:
            outcome = self._as_a_slip(mention, outcome)
        if not self._is_found(outcome):
            return outcome
        source, cell = outcome.sources[0], self._numbers.look.tables.cells.get(mention)
        rival = cell.rival if cell else self._rival(mention, source)
        if outcome.is_sure:
            return outcome._replace(account="unsure") if rival else outcome
        if not outcome.fault:
            return self._by_its_digits(mention, outcome, is_rivalled=bool(rival))
        if rival and rival.gives(mention):
            return Outcome("unsure", (rival,), unpinned=outcome.unpinned)
        firm = cell.firm if cell else self._is_named(mention, source)
        firm = (firm or self._is_a_slip(mention, source)) and _may_be_stale(mention, source, cell)
        return outcome._replace(
            fault="cut" if _is_cut(mention, source) else outcome.fault,
            mendable=False,
            doubted=not firm or self._may_be_from_elsewhere(mention, source, cell),
        )

    def _is_named(self, mention: Mention, source: Candidate) -> bool:
        """By its own clause, and so that no other file's value is meant as well. A table that
        matches nothing is about something else."""
        is_open = any(
            abs(other.value - source.value) > mention.number.quantum
            for other in self._namesakes(mention, source)
        )
        return mention.passage.table < 0 and self._says(mention, source.fact) and not is_open

    def _says(self, mention: Mention, fact: Fact) -> bool:
        measure = words(names_of(fact)[-1])
        return self._numbers.look.namings.of(mention).fit(measure).clause >= _NAMED

    def _is_a_slip(self, mention: Mention, source: Candidate) -> bool:
        """Four digits don't come this close by chance to a value that their words name."""
        is_close = abs(source.value - mention.number.value) <= mention.number.quantum * _SLIP
        is_rare = telling_digits(mention) > _RARE and not self._is_crowded(mention, source)
        return is_close and is_rare and self._says(mention, source.fact)

    def _as_a_slip(self, mention: Mention, outcome: Outcome) -> Outcome:
        """For a number that nothing explains."""
        if telling_digits(mention) <= _RARE or mention.exempt or mention.bound:
            return outcome
        near = values_near(mention, self._facts, mention.number.quantum * _SLIP)
        found = (c for c in near if c.fact in self._facts.series_of and not c.gives(mention))
        source = next((c for c in found if self._is_a_slip(mention, c)), None)
        return outcome._replace(sources=(source,), fault="mismatch") if source else outcome

    def _by_its_digits(self, mention: Mention, outcome: Outcome, *, is_rivalled: bool) -> Outcome:
        """Of a number that only agrees with something. Among all of a repository's values, some
        give any two digits, and some step any three."""
        look, digits = self._numbers.look, telling_digits(mention)
        quoted = [s for s in outcome.sources if not (s.is_derived or s.reading.complement)]
        quoted = [source for source in quoted if source.fact.kind != "literal"]
        if outcome.account != "unsure":
            return outcome
        if mention.exempt or digits < 2 or not quoted:
            return Outcome("unaccounted", unpinned=outcome.unpinned)
        naming, is_crowded = look.namings.of(mention), self._is_crowded(mention, quoted[0])
        if not any(naming.fit(s.fact.words).clause for s in quoted) and (
            digits < _RARE or is_crowded
        ):
            return Outcome("unaccounted", unpinned=outcome.unpinned)
        if digits > _RARE and not (is_crowded or is_rivalled or quoted[1:]):
            if not look.points_elsewhere(mention, quoted, _CLEARLY):
                return explained(mention, quoted)._replace(unpinned=outcome.unpinned)
        return outcome._replace(sources=tuple(quoted))

    def _is_crowded(self, mention: Mention, source: Candidate) -> bool:
        """Whether numbers a few units away would have been found too."""
        size, unit = (
            scaled(abs(x), 1 / source.reading.scale)
            for x in (mention.number.value, mention.number.quantum)
        )
        near = self._facts.values.between(size - unit * DECOYS, size + unit * DECOYS)
        return len({round((abs(f.value) - size) / unit) for _, f in near}) > 2

    def _may_be_from_elsewhere(
        self, mention: Mention, source: Candidate, cell: Cell | None
    ) -> bool:
        """In a table that differs as a whole, a few cells agree with something by chance."""
        if not self._is_elsewhere(mention, source):
            return False
        cells = self._numbers.look.tables.cells
        others = [(m, cells[m].candidate) for m in islice(cell.among if cell else (), _SAMPLE)]
        wrong = [self._is_elsewhere(*pair) for pair in others if not pair[1].gives(pair[0])]
        return not self._is_crowded(mention, source) or 2 * sum(wrong) >= len(wrong)

    def _look_elsewhere(self, mention: Mention, source: Candidate) -> bool:
        """Another output has these digits, for something of the same name unless they are rare, and
        not as a neighbour of the value that was meant."""
        if telling_digits(mention) < _RARE:
            return False
        name, facts = words(names_of(source.fact)[-1]), self._facts
        is_rare = telling_digits(mention) > _RARE and not self._is_crowded(mention, source)

        def is_beside_it(fact: Fact) -> bool:
            column = facts.series_of[fact].values if fact in facts.series_of else ()
            return any(math.isclose(x, source.fact.value, rel_tol=1e-4) for x in column)

        giving = self._numbers.look.odds(mention).agreeing
        plain = (g for q in giving for g in q.forms if not (g.operation or g.reading.complement))
        found = (guess.facts[0] for guess in plain if guess.facts[0].kind != "summary")
        named = (f for f in found if facts.is_seen(f) and (is_rare or name & f.words))
        return not all(map(is_beside_it, named))

    def _rival(self, mention: Mention, source: Candidate) -> Candidate | None:
        found = self._namesakes(mention, source)
        return next((c for c in found if c.gives(mention) != source.gives(mention)), None)

    def _namesakes(self, mention: Mention, source: Candidate) -> Iterable[Candidate]:
        """What other files have under the same names, unless the sentence names this one."""
        if source.is_derived or source.reading.limit:
            return ()
        fact, naming = source.fact, self._numbers.look.namings.of(mention)

        def fit(other: Fact) -> float:
            return naming.fit(words(self._facts.files[other.origin.script])).anywhere

        others = (
            f for f in self._by_names[names_of(fact)] if f.origin.script != fact.origin.script
        )
        return (
            work_out(self._facts, "", [f], source.reading) for f in others if fit(f) >= fit(fact)
        )

    @cached_property
    def _by_names(self) -> dict[tuple[str, ...], list[Fact]]:
        found = defaultdict(list)
        for fact in self._facts.series_of:
            if fact.origin.script in self._facts.found and fact.firm:
                found[names_of(fact)].append(fact)
        return found


def _may_be_stale(mention: Mention, source: Candidate, cell: Cell | None) -> bool:
    """Whether it looks like another run's value of this result, and not like something else of
    the same name. The fewer cells that bear each other out, the more alike it has to be."""
    number, passage, fact = mention.number, mention.passage, source.fact
    is_a_time = base_unit(mention.unit) == "s"  # which differs from one run to the next
    is_a_remark = passage.table >= 0 and _WORD.search(passage.text, 0, number.start)
    is_rounded_twice = abs(source.value - number.value) <= number.quantum * _TWICE
    if number.hedged or is_a_time or is_a_remark or is_rounded_twice:
        return False
    if cell and cell.is_backed:
        return True
    if mention.unit.strip("%") and not fact.unit and source.reading.scale != 1:
        return False  # only its size says that the file has it in another unit
    is_a_count = number.whole and not (number.percent or fact.size)
    if cell and len(cell.among) > _FEW:
        return passage.table >= 0 or not is_a_count
    is_a_setting = len(fact.value.normalize().as_tuple().digits) == 1 and mention.digits >= _RARE
    is_near = factor(source.value, number.value) < 2 and (source.value < 0) == (number.value < 0)
    return is_near and not (is_a_count or is_a_setting or passage.kind == "pre")


def _is_cut(mention: Mention, source: Candidate) -> bool:
    dropped = abs(source.value) - abs(mention.number.value)
    return 0 < dropped < mention.number.quantum and not mention.number.whole


def _is_alike(one: Mention, other: Mention) -> bool:
    same_form = (one.number.percent, one.unit) == (other.number.percent, other.unit)
    return same_form and telling_digits(other) >= _RARE
