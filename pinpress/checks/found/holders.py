"""Says where in its files of results a number stood, in a version in which it was right."""

from collections.abc import Callable, Collection, Iterator

from pinpress.checks.comparing.guards import CLEARLY
from pinpress.checks.explaining.aligning import IN_PERCENT, ways_in_a_table
from pinpress.checks.explaining.candidates import Candidate, work_out
from pinpress.checks.explaining.first_look import FirstLook
from pinpress.checks.explaining.readings import closest_way
from pinpress.checks.found.rivals import RARE
from pinpress.checks.prose.mentions import Mention
from pinpress.english.others import is_credited
from pinpress.facts.index import Facts
from pinpress.model.facts import Fact
from pinpress.numbers.agreement import reach

Holders = Callable[[Mention], Collection[str]]  # the files that had a number when it was written
_DECOYS = 10  # units of its last digit, on either side
_MOST = 4
_NAMED = 0.75  # of the words of a column, or of a row


def sources_in_files(mention: Mention, look: FirstLook, files: Collection[str]) -> list[Candidate]:
    """What its table or its words point at, or else the one key that had it. The same value under
    the same name in other files goes with it. Empty where that may be chance."""
    found, facts = look.outcome(mention), look.facts
    if found.fault or mention.bound:
        return []
    holding = [c for c in _giving(mention, facts) if c.fact.origin.script in files]
    own = [c for c in found.sources if found.is_sure and c.fact.origin.script in files]
    own = [c for c in own if facts.is_seen(c.fact) and not c.operation]
    if own and (mention in look.tables.cells or not own[0].is_derived):
        first = own[0]
    elif first_of_all := _the_only_one(mention, look, holding):
        first = first_of_all
    else:
        return []
    twins = (c for c in holding if c.fact.origin.script != first.fact.origin.script)
    return [first, *(c for c in twins if _is_the_same(c, first))][:_MOST]


def _giving(mention: Mention, facts: Facts) -> Iterator[Candidate]:
    """The values in outputs and files that it is. A percentage may lack its sign."""
    size, room = abs(mention.number.value), reach(mention.number)
    is_bare = mention.digits >= RARE and IN_PERCENT in ways_in_a_table(mention)
    for n in (0, 2, -2):
        for _, fact in facts.values.between((size - room).scaleb(n), (size + room).scaleb(n)):
            way = IN_PERCENT if is_bare and n < 0 else closest_way(mention, fact)
            if way and facts.is_seen(fact) and fact.kind != "literal":
                found = work_out(facts, "", [fact], way.reading)
                yield from [found] if found.gives(mention) else []


def _the_only_one(mention: Mention, look: FirstLook, holding: list[Candidate]) -> Candidate | None:
    """In each file that has it. Digits that may agree by chance need the names of its column and
    its row beside them."""
    if not holding or len({c.fact.origin.script for c in holding}) < len(holding):
        return None
    first, naming = min(holding, key=lambda c: c.doubt), look.namings.of(mention)
    if not all(_is_the_same(c, first) for c in holding) or not first.fact.firm:
        return None
    if is_credited(mention.sentence, mention.passage, look.facts.wording_of(first.facts)):
        return None
    fits = [naming.fit(label) for label in first.fact.labels]
    is_named = any(fit.clause for fit in fits)
    is_rare = mention.digits >= RARE and not _has_company(mention, first.fact, look)
    is_meant = is_rare or (is_named and all(fit.anywhere >= _NAMED for fit in fits))
    return first if is_meant and not look.points_elsewhere(mention, holding, CLEARLY) else None


def _has_company(mention: Mention, fact: Fact, look: FirstLook) -> bool:
    """Whether a number a few units away would have been found in that file too."""
    size = abs(fact.value)
    room = size * _DECOYS * mention.number.quantum / abs(mention.number.value)
    near = look.facts.values.between(size - room, size + room)
    return sum(other.origin.script == fact.origin.script for _, other in near) > 2


def _is_the_same(one: Candidate, other: Candidate) -> bool:
    close = abs(one.value - other.value) <= max(one.doubt, other.doubt, abs(one.value) / 10**9)
    return one is other or (close and not one.fact.words.isdisjoint(other.fact.words))
