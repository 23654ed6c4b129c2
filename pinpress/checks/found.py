"""Holds back where a number's source is a file that pinpress found, and nobody named.

Such a file may be of another run or model. So only history lets `fix` write, and a number that
some file agrees with is never called wrong.
"""

import math
from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property

from pinpress.checks.comparing.numbers import Numbers
from pinpress.checks.explaining.aligning import telling_digits
from pinpress.checks.explaining.candidates import Candidate, work_out
from pinpress.checks.outcomes import Outcome
from pinpress.checks.prose.mentions import Mention
from pinpress.english.words import words
from pinpress.facts.index import Facts
from pinpress.facts.paths import names_of
from pinpress.model.facts import Fact
from pinpress.numbers.agreement import Values
from pinpress.numbers.units import base_unit

_KNOWN = "the document has today's value too, and may mean an earlier one here"
_NAMED = 0.75  # of the words that say what a value measures
_RARE = 3  # digits, which a value seldom has by chance


class Doubts:
    def __init__(self, facts: Facts, numbers: Numbers) -> None:
        self._facts, self._numbers = facts, numbers

    def about_all(self, outcomes: Mapping[Mention, Outcome]) -> dict[Mention, Outcome]:
        found = {mention: self.about(mention, outcome) for mention, outcome in outcomes.items()}
        quoted = {s.fact for o in found.values() if o.is_sure for s in o.sources if not s.operation}
        guessed = [
            m for m, outcome in found.items() if outcome.fault and self._is_a_guess(m, outcome)
        ]
        for mention in (m for m in guessed if found[m].sources[0].fact in quoted):
            cell = self._numbers.look.tables.cells.get(mention)
            doubted = found[mention].doubted or not (cell and cell.firm)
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
        if not self._is_found(outcome) or (tie and not outcome.unpinned):
            return outcome
        source, cell = outcome.sources[0], self._numbers.look.tables.cells.get(mention)
        rival = cell.rival if cell else self._rival(mention, source)
        if outcome.is_sure:
            return outcome._replace(account="unsure") if rival else outcome
        if not outcome.fault:
            is_chance = outcome.account == "unsure" and self._is_mere_chance(mention, outcome)
            return Outcome("unaccounted", unpinned=outcome.unpinned) if is_chance else outcome
        if rival and rival.gives(mention):
            return Outcome("unsure", (rival,), unpinned=outcome.unpinned)
        firm = cell.firm if cell else self._is_named(mention, source)
        firm &= base_unit(mention.unit) != "s"  # a time differs from one run to the next
        return outcome._replace(
            mendable=False, doubted=not firm or self._is_elsewhere(mention, source)
        )

    def _is_named(self, mention: Mention, source: Candidate) -> bool:
        """By its own clause. A table that matches nothing is about something else."""
        naming = self._numbers.look.namings.of(mention)
        measure = words(names_of(source.fact)[-1])
        return mention.passage.table < 0 and naming.fit(measure).clause >= _NAMED

    def _is_mere_chance(self, mention: Mention, outcome: Outcome) -> bool:
        """Among all of a repository's values, some give any two digits, and some step any three."""
        naming, digits = self._numbers.look.namings.of(mention), telling_digits(mention)
        if mention.exempt or digits < 2 or all(source.is_derived for source in outcome.sources):
            return True
        return digits < _RARE and not any(naming.fit(s.fact.words).clause for s in outcome.sources)

    def _is_elsewhere(self, mention: Mention, source: Candidate) -> bool:
        """Another output has these digits for something of the same name, and not as a
        neighbour of the value that was meant."""
        if telling_digits(mention) < _RARE:
            return False
        name, facts = words(names_of(source.fact)[-1]), self._facts

        def is_beside_it(fact: Fact) -> bool:
            column = facts.series_of[fact].values if fact in facts.series_of else ()
            return any(math.isclose(x, source.fact.value, rel_tol=1e-4) for x in column)

        giving = self._numbers.look.odds(mention).agreeing
        found = (g.facts[0] for quantity in giving for g in quantity.forms if not g.operation)
        return any(facts.is_seen(f) and name & f.words and not is_beside_it(f) for f in found)

    def _rival(self, mention: Mention, source: Candidate) -> Candidate | None:
        """What another file has under the same names, unless the sentence names this one."""
        if source.is_derived or source.reading.limit:
            return None
        fact, naming = source.fact, self._numbers.look.namings.of(mention)

        def fit(other: Fact) -> float:
            return naming.fit(words(self._facts.files[other.origin.script])).anywhere

        others = (
            f for f in self._by_names[names_of(fact)] if f.origin.script != fact.origin.script
        )
        found = (
            work_out(self._facts, "", [f], source.reading) for f in others if fit(f) >= fit(fact)
        )
        return next((c for c in found if c.gives(mention) != source.gives(mention)), None)

    @cached_property
    def _by_names(self) -> dict[tuple[str, ...], list[Fact]]:
        found = defaultdict(list)
        for fact in self._facts.series_of:
            if fact.origin.script in self._facts.found and fact.firm:
                found[names_of(fact)].append(fact)
        return found


def _is_alike(one: Mention, other: Mention) -> bool:
    same_form = (one.number.percent, one.unit) == (other.number.percent, other.unit)
    return same_form and telling_digits(other) >= _RARE
