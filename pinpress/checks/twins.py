"""Says when two facts are one quantity, as a variable and the line that prints it are."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import islice

from pinpress.checks.prose.mentions import Mention
from pinpress.checks.scoring import Match, significant_digits
from pinpress.facts.words import words
from pinpress.model.facts import Fact


def same_quantity(a: Match, b: Match, mention: Mention) -> bool:
    """Equal beyond what chance explains: in further digits, or under the same name."""
    slack = max(
        (m.fact.quantum or Decimal(0)).scaleb(m.reading.shift) / 2 + abs(m.value) / 10**9
        for m in (a, b)
    )
    if not (a.value.is_finite() and b.value.is_finite()) or abs(a.value - b.value) > slack:
        return False
    same_source = a.fact.origin[:3] == b.fact.origin[:3] and a.fact.kind == b.fact.kind != "literal"
    if same_source and a.fact.words != b.fact.words and a.fact.words and b.fact.words:
        return False  # two cells of one table, or two lines of one printout
    further = a.value != mention.number.value and b.value != mention.number.value
    named = (
        a.fact.words & b.fact.words
        or a.fact.words & b.fact.context
        or b.fact.words & a.fact.context
    )
    bare = not (a.fact.words and b.fact.words)
    return bool(further or named or bare or significant_digits(mention.number) >= 3)


def with_twins(mention: Mention, close: list[Match], matches: Sequence[Match]) -> tuple[Match, ...]:
    """The facts to tie to. A variable has more digits, and a name outlasts a position."""
    best = close[0]
    twins = [m for m in close if m is best or _is_related(m.fact, best.fact)]
    behind = (
        m
        for m in matches
        if m not in twins and _stands_behind(m, best) and same_quantity(m, best, mention)
    )
    firm = [m for m in (*twins, *islice(behind, 1)) if m.fact.firm]
    earlier = (m for m in matches if _is_copied(m.fact, best.fact) and m.value == best.value)
    return tuple(firm[:6]) or (next(earlier, best),)


def _is_copied(fact: Fact, copy: Fact) -> bool:
    """As a loop's variable is, from the one that it went over."""
    name = words(fact.origin.name)
    both = fact.kind == copy.kind == "variable" and fact.origin.script == copy.origin.script
    return both and fact.origin.line < copy.origin.line and bool(name) and name <= copy.context


def _is_related(fact: Fact, best: Fact) -> bool:
    """A variable needs more than its digits: a label in common, or code that names it."""
    name = words(fact.origin.name)
    shared = fact.words & best.words or name & (best.words | best.context)
    return fact.kind != "variable" or bool(shared or not (name or fact.words))


def _stands_behind(match: Match, best: Match) -> bool:
    """Whether it is the best fact under a firmer name, however little support it has itself."""
    fact, shown = match.fact, best.fact
    if not (fact.firm and fact.origin.script == shown.origin.script and _is_related(fact, shown)):
        return False
    if shown.firm:
        return (fact.kind, shown.kind) == ("variable", "printed")
    together = fact.kind == "variable" or fact.origin.cell == shown.origin.cell
    return together and match.labelled >= best.labelled
