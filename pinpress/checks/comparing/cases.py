"""One number that has a tie: all that its outcome is decided from."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from pinpress.checks.comparing.pairing import Pair
from pinpress.checks.comparing.ties import Followed, earlier
from pinpress.checks.explaining.candidates import Candidate
from pinpress.checks.outcomes import Outcome
from pinpress.checks.prose.mentions import Mention
from pinpress.model.snapshots import Tie


@dataclass(frozen=True)
class Case:
    mention: Mention
    tie: Tie
    pair: Pair
    followed: tuple[Followed, ...]  # those of its sources that are still there
    # These take time, and most numbers need none of them.
    first_look: Callable[[], Outcome]  # what would be said of it with no tie
    points_elsewhere: Callable[[float], Candidate | None]  # by so many times the weight
    is_named: Callable[[], bool]  # its sentence says what its source measures
    has_a_label: Callable[[], bool]  # it names its source's row or column, or its rank
    has_same_output: Callable[[], bool]  # the words around its source are as they were
    results_wording: Callable[[], str]
    has_a_new_label: Callable[[], bool]  # its sentence has gained a word that some result has
    in_sum: bool = False
    twice: bool = False  # another number of its sentence is tied to the same value
    superseded: bool = False  # a new number of its sentence has its source's value
    of_sure_values: bool = True  # if it is a step, the prose surely quotes both of them
    looks_again: bool = False  # if it is unsure, a first look may settle it now

    @property
    def is_answered(self) -> bool:
        return self.tie.kind in ("bound", "given")

    @cached_property
    def sources(self) -> tuple[Candidate, ...]:
        """A correction may turn a step round, as from "ahead by" to "behind by"."""
        found = (source.now for source in self.followed)
        return tuple(
            _turned(now)
            if self.pair.edited and now.operation and _turned(now).gives(self.mention)
            else now
            for now in found
        )

    @cached_property
    def holds(self) -> bool:
        """A value may lose one of its names. Of a guess among several, each has to be there."""
        needed = len(self.tie.sources) if self.tie.kind == "unsure" else 1
        return len(self.sources) >= needed and all(s.gives(self.mention) for s in self.sources)

    @cached_property
    def is_reworded(self) -> bool:
        """At all. Older snapshots know only the words nearest to the number."""
        if self.tie.sentence:
            return self.tie.sentence != self.mention.wording
        return self.pair.likeness < 1

    @property
    def is_rewritten(self) -> bool:
        """Most of its words are new."""
        return self.pair.likeness < 0.5

    @property
    def is_reranked(self) -> bool:
        return any(source.reranked for source in self.followed)

    @property
    def is_a_limit(self) -> bool:
        return any(source.reading.limit for source in self.tie.sources)

    @property
    def has_moved(self) -> bool:
        room = self.mention.number.quantum / 2
        return not all(abs(s.now.value - earlier(s.was)) <= room for s in self.followed)


def _turned(step: Candidate) -> Candidate:
    reading = step.reading._replace(negated=not step.reading.negated)
    return step._replace(value=-step.value, reading=reading)
