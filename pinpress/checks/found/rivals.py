"""Says what else in a repository a number may mean, beside the source that was guessed."""

import math
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import islice

from pinpress.checks.comparing.numbers import Numbers
from pinpress.checks.explaining.aligning import telling_digits
from pinpress.checks.explaining.candidates import Candidate, work_out
from pinpress.checks.explaining.quotes import DECOYS
from pinpress.checks.explaining.readings import scaled
from pinpress.checks.explaining.tables import Cell
from pinpress.checks.prose.mentions import Mention
from pinpress.english.words import words
from pinpress.facts.index import Facts
from pinpress.facts.paths import names_of
from pinpress.garbage import remembered
from pinpress.model.facts import Fact

RARE = 3  # digits, which a value seldom has by chance
_SAMPLE = 40  # cells of a table


class Rivals:
    def __init__(self, facts: Facts, numbers: Numbers) -> None:
        self._facts, self._numbers = facts, numbers
        self._is_elsewhere = remembered(self._look_elsewhere)

    def is_crowded(self, mention: Mention, source: Candidate) -> bool:
        """Whether numbers a few units away would have been found too."""
        size, unit = (
            scaled(abs(x), 1 / source.reading.scale)
            for x in (mention.number.value, mention.number.quantum)
        )
        near = self._facts.values.between(size - unit * DECOYS, size + unit * DECOYS)
        return len({round((abs(f.value) - size) / unit) for _, f in near}) > 2

    def may_be_from_elsewhere(self, mention: Mention, source: Candidate, cell: Cell | None) -> bool:
        """A table's cells go together, since a few agree with something by chance."""
        cells = self._numbers.look.tables.cells
        others = [(m, cells[m].candidate) for m in islice(cell.among if cell else (), _SAMPLE)]
        wrong = [self._is_elsewhere(*pair) for pair in others if not pair[1].gives(pair[0])]
        if wrong[1:] and 2 * sum(wrong) > len(wrong):
            return True
        is_alone = 2 * sum(wrong) >= len(wrong) or not self.is_crowded(mention, source)
        return is_alone and self._is_elsewhere(mention, source)

    def _look_elsewhere(self, mention: Mention, source: Candidate) -> bool:
        """Another output has these digits, for something of the same name unless they are rare, and
        not as a neighbour of the value that was meant."""
        if telling_digits(mention) < RARE:
            return False
        name, facts = words(names_of(source.fact)[-1]), self._facts
        is_rare = telling_digits(mention) > RARE and not self.is_crowded(mention, source)

        def is_beside_it(fact: Fact) -> bool:
            column = facts.series_of[fact].values if fact in facts.series_of else ()
            return any(math.isclose(x, source.fact.value, rel_tol=1e-4) for x in column)

        giving = self._numbers.look.odds(mention).agreeing
        plain = (g for q in giving for g in q.forms if not (g.operation or g.reading.complement))
        found = (guess.facts[0] for guess in plain if guess.facts[0].kind != "summary")
        named = (f for f in found if facts.is_seen(f) and (is_rare or name & f.words))
        return not all(map(is_beside_it, named))

    def rival(self, mention: Mention, source: Candidate) -> Candidate | None:
        """A namesake that agrees where the source does not, or the other way round."""
        found = self.namesakes(mention, source)
        return next((c for c in found if c.gives(mention) != source.gives(mention)), None)

    def namesakes(self, mention: Mention, source: Candidate) -> Iterable[Candidate]:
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
