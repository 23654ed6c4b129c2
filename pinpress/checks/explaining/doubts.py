"""The reasons to ask about a number although the odds are in its favour."""

from itertools import pairwise

from pinpress.checks.explaining.candidates import Guess
from pinpress.checks.explaining.layout import ELSEWHERE
from pinpress.checks.explaining.odds import Odds, is_pointed_at
from pinpress.checks.prose.mentions import Mention
from pinpress.facts.index import Facts
from pinpress.model.facts import Fact
from pinpress.numbers.reading import CURRENCIES
from pinpress.numbers.units import units_like

RARE = 3  # so many digits seldom agree by chance
_SURER, _SUREST = 0.8, 0.96
_NEAR, _NAMED = 0.2, 0.75
_ROW, _COLUMN = "row in clause", "column in clause"


def may_be_chance(facts: Facts, mention: Mention, odds: Odds, source: Fact) -> bool:
    forms, runners_up = odds.agreeing[0].forms, odds.agreeing[1:2]
    best = forms[0]
    return (
        odds.certainty < _certainty_needed(mention, best)
        or (mention.digits < RARE and not any(map(is_pointed_at, forms)))
        or _is_money_for_a_measure(facts, mention, best)
        or any(other.forms[0].score >= best.score for other in runners_up)
        or (mention.digits < RARE and _is_also_worked(odds))
        or _is_too_far(best)
        or _counts(facts, best)
        or _is_one_of_many_rows(best)
        or bool(mention.exempt and is_rather_no_result(facts, mention, best))
        or _is_near_a_goal(mention, best)
        or (source.size and mention.digits < RARE and _is_one_of_many_sizes(odds))
        or _names_another(facts, odds)
    )


def _certainty_needed(mention: Mention, guess: Guess) -> float:
    """Single digits are everywhere, and so are numbers in code."""
    if guess.facts[0].kind == "literal" and not guess.operation:
        return _SURER if guess.signals.get(_COLUMN) else _SUREST
    return _SURER if mention.digits == 1 else 0


def _is_money_for_a_measure(facts: Facts, mention: Mention, guess: Guess) -> bool:
    """A price of £11.50 is not a weight of 11.5 kg. It may be a `cost_per_kg` that it names."""
    is_named = guess.operation or guess.signals.get(_ROW) or guess.signals.get(_COLUMN)
    is_a_measure = units_like(facts.held(guess.facts[0]).unit)
    return bool(mention.number.unit in CURRENCIES and is_a_measure and not is_named)


def _is_one_of_many_rows(guess: Guess) -> bool:
    """A data set that is not shown has most ages, so "aged 40" is not one patient's."""
    signals = guess.signals
    picked = signals.get("row named") or signals.get("rank announced")
    return bool(signals.get("hidden") and guess.facts[0].slot and not picked)


def is_rather_no_result(facts: Facts, mention: Mention, guess: Guess) -> bool:
    """For a number that looks like a year or a small count. Any code has a 0 and a 1."""
    return (
        guess.signals.get("nearness", 0) < ELSEWHERE
        or (mention.digits == 1 and mention.passage.in_math(mention.number.start))
        or (guess.facts[0].kind == "literal" and mention.size in (0, 1))
        or _counts(facts, guess)
    )


def _is_near_a_goal(mention: Mention, guess: Guess) -> bool:
    """ "Over 97%" does not quote a result of 96.9%."""
    return bool(mention.bound and not (guess.reading.limit or guess.signals.get("exact")))


def _counts(facts: Facts, guess: Guess) -> bool:
    """A log that counts its epochs has every number up to the last, so only that one is news."""
    series = None if guess.operation else facts.series_of.get(guess.facts[0])
    if series is None or len(series.facts) < 3 or guess.facts[0] is series.facts[-1]:
        return False
    return all(b.value - a.value == 1 for a, b in pairwise(series.facts[:12]))


def _is_also_worked(odds: Odds) -> bool:
    """The two numbers just before it give it too, as in "126 and 291, or 2.3 times as long"."""
    steps = (guess for other in odds.agreeing[1:] for guess in other.forms if guess.operation)
    is_plain = not odds.agreeing[0].forms[0].operation
    return is_plain and any(
        step.signals["step just after"] == 1 and step.signals[f"{step.operation} announced"]
        for step in steps
    )


def _is_too_far(guess: Guess) -> bool:
    """Code is full of numbers, so a literal has to be near. Anything else may be named instead."""
    if guess.operation:
        return False
    is_named = max(guess.signals.get(signal, 0) for signal in (_ROW, _COLUMN)) >= _NAMED
    if guess.facts[0].kind == "literal":
        return guess.signals["nearness"] < (_NEAR if is_named else ELSEWHERE)
    return guess.signals["nearness"] < _NEAR and not is_named


def _is_one_of_many_sizes(odds: Odds) -> bool:
    """Many arrays have the same length, and only the sentence can say whose it means."""
    sizes = [g for g in odds.agreeing[0].forms if not g.operation and g.facts[0].size]
    return len(sizes) > 1 and not any(guess.signals.get(_COLUMN) for guess in sizes)


def _names_another(facts: Facts, odds: Odds) -> bool:
    """As "the recall of ridge" does, with lasso's recall or with ridge's precision."""
    own = [guess for guess in odds.agreeing[0].forms if not guess.operation]
    others = [guess for q in odds.others for guess in q.forms if not guess.operation]
    has_row, has_column = (any(g.signals.get(signal) for g in own) for signal in (_ROW, _COLUMN))
    return any(
        (not has_row and other.signals.get(_ROW) == 1 and _share_a_column(facts, guess, other))
        or (
            not has_column
            and other.signals.get(_COLUMN) == 1
            and (
                facts.share_a_row(guess.facts[0], other.facts[0])
                or (not has_row and _are_plain_names(guess, other))
            )
        )
        for guess in own
        for other in others
    )


def _share_a_column(facts: Facts, one: Guess, other: Guess) -> bool:
    series = facts.series_of.get(one.facts[0])
    return bool(series and series.is_a_column and series is facts.series_of.get(other.facts[0]))


def _are_plain_names(one: Guess, other: Guess) -> bool:
    """Two variables, or two printed lines, that each have a name and no row."""
    kinds = {guess.facts[0].kind for guess in (one, other)}
    named = all(g.signals["has a column"] and not g.signals["has a row"] for g in (one, other))
    return named and kinds in ({"variable"}, {"printed"})
