"""Notices a number that agrees with one value while its own clause names another."""

from pinpress.checks.explaining.candidates import Guess
from pinpress.checks.explaining.odds import Odds
from pinpress.facts.index import Facts

_ROW, _COLUMN = "row in clause", "column in clause"


def names_another(facts: Facts, odds: Odds) -> bool:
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
