"""Holds back where a number's source is a file that pinpress found, and nobody named.

Such a file may be of another run or model. So only history lets `fix` write, and a number that
some file agrees with is never called wrong.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property

from pinpress.checks.comparing.guards import CLEARLY
from pinpress.checks.comparing.numbers import Numbers
from pinpress.checks.explaining.aligning import telling_digits
from pinpress.checks.explaining.candidates import Candidate, factor, work_out
from pinpress.checks.explaining.grids import Headings
from pinpress.checks.found.rivals import RARE, Rivals
from pinpress.checks.found.staleness import is_a_record, is_cut, may_be_stale
from pinpress.checks.outcomes import Outcome, explained
from pinpress.checks.prose.mentions import Mention
from pinpress.english.words import words
from pinpress.facts.index import Facts
from pinpress.facts.paths import names_of
from pinpress.model.documents import Document
from pinpress.model.facts import Fact
from pinpress.model.snapshots import Reading
from pinpress.numbers.agreement import Values

_KNOWN = "the document has today's value too, and may mean an earlier one here"
_RECORD = "it may be a record of an earlier result, or of someone else's"
_NAMED = 0.75  # of the words that say what a value measures
_SLIP = 3  # units of a last digit


class Doubts:
    def __init__(self, document: Document, facts: Facts, numbers: Numbers) -> None:
        self._document, self._headings = document, Headings(document)
        self._facts, self._numbers = facts, numbers
        self._rivals = Rivals(facts, numbers)

    def about_all(self, outcomes: Mapping[Mention, Outcome]) -> dict[Mention, Outcome]:
        found = {mention: self.about(mention, outcome) for mention, outcome in outcomes.items()}
        guessed = [
            m for m, outcome in found.items() if outcome.fault and self._is_a_guess(m, outcome)
        ]
        quoting: dict[Fact, list[Mention]] = defaultdict(list)
        for mention, outcome in found.items():
            for source in outcome.sources if outcome.is_sure else ():
                quoting[source.fact] += [] if source.operation else [mention]
        for mention in guessed:
            if others := quoting[found[mention].sources[0].fact]:
                found[mention] = self._beside_todays_value(mention, found[mention], others)
        wrong = Values((m.number.value, m) for m in guessed if _is_an_error(found[m]))
        for mention in (m for m in outcomes if len(wrong) and self._may_be_a_copy(m, found[m])):
            originals = [m for _, m in wrong.matching(mention.number) if _is_alike(m, mention)]
            if len({found[m].sources[0].value for m in originals}) == 1:
                sources, unpinned = found[originals[0]].sources[:1], outcomes[mention].unpinned
                if not sources[0].gives(mention):
                    found[mention] = Outcome("unaccounted", sources, "mismatch", unpinned=unpinned)
                    guessed.append(mention)
        # A pin is no word of the author's that a release note follows the results. An answer is.
        pinned = {m for m, o in found.items() if o.mendable and o.account != "bound"} - {*guessed}
        for mention in (*guessed, *pinned):
            if is_a_record(mention, self._document.path, self._headings):
                found[mention] = found[mention]._replace(
                    mendable=False, obstacle=_RECORD, doubted=mention not in pinned
                )
        return found

    def _beside_todays_value(
        self, mention: Mention, outcome: Outcome, others: Sequence[Mention]
    ) -> Outcome:
        """It was overlooked if one of those took the old value's place. Otherwise the author may
        tell of both."""
        cell, tie_of = self._numbers.look.tables.cells.get(mention), self._numbers.tie_of
        was_replaced = any((tie := tie_of(m)) and tie.text != m.key for m in others)
        is_wrong = (was_replaced and tie_of(mention)) or (cell and cell.firm and cell.is_backed)
        doubted = outcome.doubted or not is_wrong
        return outcome._replace(
            mendable=False, obstacle=outcome.obstacle or _KNOWN, doubted=doubted
        )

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
            if rows := self._as_a_count_of_rows(mention):
                return outcome._replace(sources=(rows,), fault="mismatch", doubted=True)
        if not self._is_found(outcome):
            return outcome
        source, cell = outcome.sources[0], self._numbers.look.tables.cells.get(mention)
        rival = cell.rival if cell else self._rivals.rival(mention, source)
        if outcome.is_sure:
            return outcome._replace(account="unsure") if rival and not tie else outcome
        if not outcome.fault:
            return self._by_its_digits(mention, outcome, is_rivalled=bool(rival))
        if rival and rival.gives(mention):
            return Outcome("unsure", (rival,), unpinned=outcome.unpinned)
        firm = cell.firm if cell else self._is_named(mention, source)
        firm = (firm or self._is_a_slip(mention, source)) and may_be_stale(mention, source, cell)
        return outcome._replace(
            fault="cut" if is_cut(mention, source) else outcome.fault,
            mendable=False,
            doubted=not firm or self._rivals.may_be_from_elsewhere(mention, source, cell),
        )

    def _is_named(self, mention: Mention, source: Candidate) -> bool:
        """By its own clause, and so that no other file's value is meant as well. A table that
        matches nothing is about something else."""
        is_open = any(
            abs(other.value - source.value) > mention.number.quantum
            for other in self._rivals.namesakes(mention, source)
        )
        return mention.passage.table < 0 and self._says(mention, source.fact) and not is_open

    def _says(self, mention: Mention, fact: Fact) -> bool:
        measure = words(names_of(fact)[-1])
        return self._numbers.look.namings.of(mention).fit(measure).clause >= _NAMED

    def _is_a_slip(self, mention: Mention, source: Candidate) -> bool:
        """Four digits don't come this close by chance to a value that their words name."""
        is_close = abs(source.value - mention.number.value) <= mention.number.quantum * _SLIP
        is_rare = telling_digits(mention) > RARE and not self._rivals.is_crowded(mention, source)
        return is_close and is_rare and self._says(mention, source.fact)

    def _as_a_count_of_rows(self, mention: Mention) -> Candidate | None:
        """As in "a 60-run sweep", beside `sweep.csv`."""
        number = mention.number
        if not number.whole or number.percent or mention.unit or mention.exempt or mention.bound:
            return None
        following = words(" ".join(mention.sentence.clause[1].split()[:2]))
        named = [fact for fact in self._row_counts if frozenset() < fact.words <= following]
        if len(named) != 1 or not 1 < factor(named[0].value, number.value) < 2:
            return None
        return work_out(self._facts, "", named, Reading())

    @cached_property
    def _row_counts(self) -> list[Fact]:
        return [f for f in self._facts.all if f.size and f.origin.script in self._facts.found]

    def _by_its_digits(self, mention: Mention, outcome: Outcome, *, is_rivalled: bool) -> Outcome:
        """Of a number that only agrees with something. Among all of a repository's values, some
        give any two digits, and some step any three."""
        if outcome.account != "unsure":
            return outcome
        look, digits = self._numbers.look, telling_digits(mention)
        quoted = [s for s in outcome.sources if not (s.is_derived or s.reading.complement)]
        quoted = [source for source in quoted if source.fact.kind != "literal"]
        if mention.exempt or digits < 2 or not quoted:
            return Outcome("unaccounted", unpinned=outcome.unpinned)
        naming, is_crowded = look.namings.of(mention), self._rivals.is_crowded(mention, quoted[0])
        if not any(naming.fit(s.fact.words).clause for s in quoted) and (
            digits < RARE or is_crowded
        ):
            return Outcome("unaccounted", unpinned=outcome.unpinned)
        if digits > RARE and not (is_crowded or is_rivalled or quoted[1:]):
            if not look.points_elsewhere(mention, quoted, CLEARLY):
                return explained(mention, quoted)._replace(unpinned=outcome.unpinned)
        return outcome._replace(sources=tuple(quoted))


def _is_an_error(outcome: Outcome) -> bool:
    return not outcome.doubted and outcome.fault != "cut"


def _is_alike(one: Mention, other: Mention) -> bool:
    same_form = (one.number.percent, one.unit) == (other.number.percent, other.unit)
    return same_form and telling_digits(other) >= RARE
