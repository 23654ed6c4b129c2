"""Words a number's source, for a message and for a receipt."""

import re
from collections.abc import Callable
from decimal import Decimal

from pinpress.checks.explaining.candidates import Candidate
from pinpress.checks.outcomes import Outcome
from pinpress.checks.prose.mentions import Mention, Offer
from pinpress.english.words import names, words
from pinpress.facts.exhibits import exhibit
from pinpress.facts.index import Facts
from pinpress.facts.series import in_unit
from pinpress.model.facts import Exhibit, Fact
from pinpress.model.problems import count
from pinpress.numbers.agreement import brief, in_full
from pinpress.numbers.reading import read_numbers

_STEPS = {
    "sum": "{0} + {1}",
    "difference": "{0} − {1}",
    "ratio": "{0} / {1}",
    "change": "{0} / {1} − 1",
    "share": "{0} / ({0} + {1})",
}
_TURNED = {"difference": "{1} − {0}", "change": "1 − {0} / {1}"}


def _short_name(fact: Fact) -> str:
    if fact.size and fact.kind == "variable" and fact.key.startswith("rows of "):
        return f"len({fact.key.removeprefix('rows of ')})"
    name = re.sub(r"^(?:prints|shows|literal) ?|^rows: ", "", fact.key).strip("# ")
    name += ")" * (name.count("(") - name.count(")"))  # a key ends at its last word
    name = re.sub(r"^(\w+): (?=\1\b)", "", name)  # a column that is named like its table
    if (
        name.isalpha() and not names(name) and " prints " in fact.quote and name.islower()
    ):  # like the "of" in "3 of 12"
        return f"the {brief(fact.value)} in {fact.quote.partition(' prints ')[2]}"
    return name or next(iter(fact.headings), "") or "the value"


def name_of(source: Candidate) -> str:
    """As the code or its output calls it."""
    if source.operation:
        forms = _STEPS | _TURNED if source.reading.negated else _STEPS
        return forms[source.operation].format(*map(_short_name, source.facts))
    return "1 − " * source.reading.complement + _short_name(source.fact)


def described(source: Candidate, facts: Facts) -> str:
    """With what was printed. A line may hold several values, so the one that is meant is named."""
    if source.operation:
        return f"{_working(source, facts, brief)}, which is {name_of(source)}"
    fact, name = source.fact, source.fact.key.removeprefix("prints ")
    several = fact.kind == "printed" and name != "#" and len(read_numbers(fact.quote)) > 1
    named = f"{fact.quote}, as “{name}”" if several else fact.quote
    return f"1 − x, where x is from {named}" if source.reading.complement else named


def _working(step: Candidate, facts: Facts, shown: Callable[[Decimal], str]) -> str:
    """Arithmetic that a reader can redo, and that gives the step's value."""
    values = (shown(in_unit(facts.precise(f)[0], f.unit, step.fact.unit)) for f in step.facts)
    negated, scale = step.reading.negated, step.reading.scale
    form = (
        _TURNED.get(step.operation, f"−({_STEPS[step.operation]})")
        if negated
        else _STEPS[step.operation]
    )
    working = form.format(*(f"({value})" if value[0] == "-" else value for value in values))
    if scale == 1:
        return working
    times, over = (
        f" {sign} {n:,}" * (n != 1) for sign, n in zip("×/", scale.as_integer_ratio(), strict=True)
    )
    return f"({working}){times}{over}"


def exhibits_of(source: Candidate, facts: Facts) -> tuple[Exhibit, ...]:
    return tuple(exhibit(facts, fact) for fact in source.facts if fact.origin.script)


def _evidence(mention: Mention, source: Candidate) -> str:
    """For `explain`."""
    labels = frozenset[str]().union(*(fact.words for fact in source.facts))
    shared = [word for word in mention.context.split() if word != "@" and words(word) & labels]
    named = f"by the words “{' '.join(dict.fromkeys(shared))}”" if shared else "by no word"
    return f"matched by {count(mention.digits, 'digit')}, and {named}"


def offer(mention: Mention, outcome: Outcome, facts: Facts) -> Offer | None:
    """What the outcome says for the number's account, if anything."""
    account, sources = outcome.account, outcome.sources
    if account in ("given", "unaccounted"):
        return Offer("given", "accepted as given") if account == "given" else None
    if not sources:
        return Offer(account, "")
    best = sources[0]
    if outcome.fault:
        return Offer(account, described(best, facts))
    reasons = "your answer" if account == "bound" else _evidence(mention, best)
    if account == "unsure":
        more = f", and {count(len(sources) - 1, 'other')}" if sources[1:] else ""
        return Offer(account, f"perhaps {described(best, facts)}{more}", reasons=reasons)
    if best.operation:
        working, named_values = (
            _working(best, facts, in_full),
            "; ".join(filter(None, (name_of(best), reasons))),
        )
        return Offer(account, working, best.value, None, named_values, exhibits_of(best, facts))
    # The variable behind a printed number has more digits to show.
    exact = next(
        (s for s in sources if s.fact.kind == "variable" and not mention.number.whole), best
    )
    # A cell that the reader can see says more than the variable behind it.
    named = next(
        (s for s in sources if s.fact.kind == "table" and s.reading == exact.reading), exact
    ).fact
    said = named.quote
    if exact.reading.complement:
        said = f"1 − x, where x is from {said}"
    elif exact.is_worked(mention.number) and exact.reading.scale != 1:
        said = f"{said}, on another scale"
    shown = exhibits_of(exact._replace(facts=(named,)), facts)
    origin = shown[0].origin if shown else None
    return Offer(account, said, facts.precise(exact.fact)[0], origin, reasons, shown)
