"""Cuts prose, labels and code into the same small words, so that they can be compared."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache

from pinpress.model.facts import Words
from pinpress.patterns import regex

_WORD = regex(r"[A-Z]+\d*(?![a-z])|[^\W\d_][a-zß-ɏά-ԯ]*\d*|\d+(?:,\d{3})*(?:\.\d+)?(?:e-?\d+)?|%")
_FILLER = frozenset(
    """an the of in on at to for from by with as is are was were be been being it its this that
    these those we our you your they their he she his her and or but so if then than there here
    which what who when where how has have had do does did not can will would could should may
    about around roughly nearly almost approximately just only also very each per into over under
    up out get gets got give gives use using used let us see now value values number numbers num
    result results print display show self np pd plt df round float int str array dtype float64
    int64 true false none return def import item format tf""".split()
)
_SAME = {
    alias: word
    for word, aliases in {
        "accuracy": "acc accurate",
        "mean": "avg average averages averaged",
        "std": "sd stdev stddev deviation",
        "correlation": "corr r rho",
        "p": "pvalue pval pvalues pvals",
        "validation": "val valid",
        "min": "minimum lowest smallest",
        "max": "maximum highest largest",
        "coefficient": "coef coeff coefs slope params",
        "probability": "prob proba chance",
        "percent": "% pct percentage",
        "interval": "ci",
        "prediction": "pred preds",
        "error": "err",
        "lambda": "lam λ",
        "alpha": "α",
        "iteration": "iter iters",
        "repetition": "reps",
        "second": "sec secs",
        "r2": "rsquared",
        "intercept": "const",
    }.items()
    for alias in aliases.split()
}
_MIXED_CASE = regex(r"\b[A-Z][a-z]*[A-Z]+[a-z][A-Za-z]*\b")
_SPELLINGS = regex(r"\b[Rr](?:²|\^\(?2\)?|-squared)|\bP>\|[tz]\||\blr\b")


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """Empty for a word that says nothing of what a value is."""
    word = word.lower()
    if word in _FILLER:
        return ""
    if word[0].isdecimal():
        return (
            format(Decimal(word.replace(",", "")).normalize(), "f")
            if len(word) < 20 and not re.search(r"e-?\d{3}", word)
            else ""
        )
    word = _SAME.get(word, word)
    if len(word) > 3:
        word = re.sub(r"(?<=...)(?:ies|ing|ed|es|(?<!s)s|e|y)$", "", word)
    return word[:6]


def tokens(text: str) -> Iterator[tuple[str, int]]:
    """Each word's stem, and where the word starts."""
    for found in _WORD.finditer(text):
        word, at = found[0], found.start()
        if word in "RrPl" or word == "lr":
            if _SPELLINGS.match(text, at):
                yield from (
                    (w, at) for w in {"P": ["p"], "l": ["learn", "rat"]}.get(word[0], ["r2"])
                )
                continue
        if stemmed := stem(word):
            yield stemmed, at


def prose_tokens(text: str) -> Iterator[tuple[str, int]]:
    """Prose writes NumPy or XGBoost where code has one lower-case word."""
    yield from tokens(text)
    for found in _MIXED_CASE.finditer(text):
        if stemmed := stem(found[0]):
            yield stemmed, found.start()


@lru_cache(maxsize=20_000)
def words(text: str) -> Words:
    return frozenset(word for word, _ in tokens(_SPELLINGS.sub(_spelled_out, text)))


def _spelled_out(found: re.Match[str]) -> str:
    return {"P": "p", "l": "learning rate"}.get(found[0][0], "r2")


def names(text: str) -> Words:
    """Its words, and not its numbers."""
    return frozenset(word for word in words(text) if not word[0].isdigit())
