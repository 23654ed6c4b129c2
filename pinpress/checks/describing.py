"""Puts the facts that a number matches into words, for its account and for messages."""

from collections.abc import Sequence

from pinpress.checks.prose.mentions import Mention, Offer
from pinpress.checks.readings import is_a_step
from pinpress.checks.scoring import Match, reasons
from pinpress.model.accounts import Kind, TieKind
from pinpress.model.facts import Fact
from pinpress.model.problems import count
from pinpress.numbers.agreement import brief
from pinpress.numbers.reading import read_numbers


def with_value(match: Match) -> str:
    quoted = match.fact.kind in ("printed", "literal") and match.fact.quote.count("“")
    return _named(match.fact) + ("" if quoted else f" = {brief(match.fact.value)}")


def _named(fact: Fact) -> str:
    """A printed line may hold several candidates."""
    name = fact.key.removeprefix("prints ")
    several = fact.kind == "printed" and name != "#" and len(read_numbers(fact.quote)) > 1
    return f"{fact.quote}, as “{name}”" if several else fact.quote


def candidates(mention: Mention, matches: Sequence[Match]) -> str:
    lines = [f"  {brief(match.value, mention.number)}  {_named(match.fact)}" for match in matches]
    return "\n".join(["the candidates are now", *lines])


def offer_of(mention: Mention, kind: TieKind, matches: Sequence[Match]) -> Offer:
    best = matches[0]
    if kind == "unsure":
        more = f", and {count(len(matches) - 1, 'other')}" if len(matches) > 1 else ""
        return Offer("unsure", f"perhaps {best.fact.quote}{more}", reasons=reasons(best, mention))
    # The variable behind a printed number has more digits to show.
    exact = next(
        (m for m in matches if m.fact.kind == "variable" and not mention.number.whole), best
    )
    source = exact.fact.quote
    if exact.reading.complement:
        source = f"1 − x, where x is from {source}"
    elif is_a_step(exact, mention):
        source = f"{source}, on another scale"
    offered: Kind = "worked" if is_a_step(exact, mention) else "traced"
    return Offer(offered, source, exact.fact.value, exact.fact.origin, reasons(best, mention))
