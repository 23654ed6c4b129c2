"""Turns a number's sources into what a snapshot keeps of them, and back into today's values."""

from collections.abc import Callable, Sequence
from decimal import Decimal, localcontext
from typing import NamedTuple

from pinpress.checks.explaining.candidates import OPERATIONS, Candidate, work_out
from pinpress.checks.explaining.naming import Namings
from pinpress.checks.explaining.readings import restated
from pinpress.checks.prose.mentions import Mention
from pinpress.english.cues import SUMMARIES, picks_by_rank
from pinpress.facts.index import Facts
from pinpress.facts.places import Found
from pinpress.facts.series import in_unit
from pinpress.facts.wordings import Wordings
from pinpress.model.facts import Fact, Place
from pinpress.model.snapshots import Explanation, Kind, Operand, Operation, Reading, Tie
from pinpress.numbers.agreement import kept_digits
from pinpress.numbers.reading import QUIET
from pinpress.numbers.units import conversion


class Followed(NamedTuple):
    """One of a tie's sources, as it was and as it is today."""

    was: Explanation
    now: Candidate
    by_name: bool  # each of its values is known by its name, and has not merely taken a position
    reranked: bool  # a row that the sentence does not name has another rank


class Ties:
    def __init__(self, facts: Facts, evaluate: Callable[[str], Fact | None]) -> None:
        """`evaluate` gives the value of an expression."""
        self._facts, self._evaluate = facts, evaluate
        self.namings, self.wordings = Namings(facts), Wordings(facts)

    def record(self, mention: Mention, kind: Kind, sources: Sequence[Candidate] = ()) -> Tie:
        guessed = kind not in ("bound", "given")
        kept = (self._explanation(mention, source, guessed=guessed) for source in sources)
        output = self.output_of(sources) if sources else ""
        return Tie(
            kind, mention.key, mention.context, tuple(dict.fromkeys(kept)), mention.wording, output
        )

    def output_of(self, sources: Sequence[Candidate]) -> str:
        return self.wordings.digest(fact.origin for source in sources for fact in source.facts)

    def _explanation(self, mention: Mention, source: Candidate, *, guessed: bool) -> Explanation:
        operands = tuple(
            Operand(
                self._facts.place(fact),
                kept_digits(self._facts.precise(fact)[0]),
                fact.unit,
                rank
                if guessed and (rank := self._rank(fact)) and not self._names_row(mention, fact)
                else 0,
            )
            for fact in source.facts
        )
        return Explanation(source.operation, operands, source.reading)

    def _rank(self, fact: Fact) -> int:
        series = self._facts.series_of.get(fact)
        return series.ranks[fact] if series and series.is_a_column else 0

    def _names_row(self, mention: Mention, fact: Fact) -> bool:
        """Near a word for a rank, that takes a clause with no other row in it."""
        naming, row = self.namings.of(mention), self._facts.column_and_row(fact)[1]
        if mention.passage.headers:
            return True
        if not picks_by_rank(f"{mention.sentence.before} {mention.sentence.after}"):
            return naming.fit(row).anywhere > 0
        rows = (self._facts.column_and_row(f)[1] for f in self._facts.series_of[fact].facts[:50])
        contested = any(naming.fit(other - row).clause == 1 for other in rows)
        picked = picks_by_rank(mention.clause, but_for=row)
        return naming.fit(row).clause > 0 and not (contested or picked)

    def by_its_rank(self, mention: Mention, source: Candidate) -> Candidate:
        """For "the winner", the column's largest value, whichever row has that after a rerun."""
        series = None if source.operation else self._facts.series_of.get(source.fact)
        if not (series and series.is_a_column) or self._names_row(mention, source.fact):
            return source
        held = (end for end in ("largest", "smallest", "last") if series.ends[end] is source.fact)
        said = f"{mention.sentence.before} {mention.sentence.after}"
        ends = [end for end in held if picks_by_rank(said) and SUMMARIES[end].search(said)]
        if len(ends) != 1:
            return source
        return self.worked("", [self._facts.summary(series, ends[0])], source.reading)

    def find(self, place: Place) -> Found[Fact] | None:
        if place.script:
            return self._facts.find(place)
        return Found(fact, True) if (fact := self._evaluate(place.key)) else None

    def worked(self, operation: Operation, facts: Sequence[Fact], reading: Reading) -> Candidate:
        return work_out(self._facts, operation, facts, reading)

    def follow(self, was: Explanation) -> Followed | None:
        """None if one of its values is gone."""
        found = [now for operand in was.operands if (now := self.find(operand.place))]
        if len(found) < len(was.operands):
            return None
        facts, reading = [now.item for now in found], was.reading
        # A ratio has no unit. Anything else is restated from the one that its value has now.
        factor = conversion(facts[0].unit, was.operands[0].unit)
        if factor and was.operation in ("", "sum", "difference"):
            reading = reading._replace(scale=reading.scale * factor)
        ranks = zip(was.operands, facts, strict=True)
        return Followed(
            was,
            work_out(self._facts, was.operation, facts, reading),
            all(now.by_name and now.item.firm for now in found),
            any(operand.rank and operand.rank != self._rank(fact) for operand, fact in ranks),
        )


def earlier(was: Explanation) -> Decimal:
    """What a source gave when it was recorded."""
    unit = was.operands[0].unit
    values = (in_unit(operand.value, operand.unit, unit) for operand in was.operands)
    with localcontext(QUIET):
        return restated(OPERATIONS[was.operation](*values), was.reading)
