"""Cuts prose, labels and code into the same word stems, so that they can be compared."""

import re
import threading
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from itertools import pairwise

import Stemmer

from pinpress.model.facts import Words
from pinpress.patterns import regex

_WORD = regex(r"[A-Z]+\d*(?![a-z])|[^\W\d_][a-zß-ɏά-ԯ]*\d*|\d+(?:,\d{3})*(?:\.\d+)?(?:e-?\d+)?|%")
# Words that only hold a sentence together. None of them can become false.
GRAMMAR = frozenset(
    """a an the of in on at for with and is are was were has have had it its we our i my
    s""".split()
)
# These say nothing of which value is meant.
_FILLER = (GRAMMAR - {"a", "i", "my", "s"}) | frozenset(
    """to from by as be been being this that
    these those you your they their he she his her or but so if then than there here
    which what who when where how do does did not can will would could should may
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
_SPELLINGS = regex(
    r"\b[Rr](?:²|\^\(?2\)?|-squared)|\bP>\|[tz]\||\blr\b|\[0\.025|0\.975\]|\bstd err\b"
)
_SPELLED = {"P": "p", "l": "learning rate", "[": "ci", "0": "ci", "s": "se"}  # by their first sign
_ARTICLE = regex(r"a\s+[^\s=<>]|A\s+[a-z]|I\b")
_LETTERS = regex(r"[A-Za-z]+")
_SNOWBALL, _ONE_AT_A_TIME = Stemmer.Stemmer("english", 0), threading.Lock()
_SHORTENED = 0.75
# A word, where it stands, and its strength: 1, or less where code may have shortened a word to it.
Token = tuple[str, int, float]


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
    return snowball(_SAME.get(word, word))


@lru_cache(maxsize=50_000)
def snowball(word: str) -> str:
    with _ONE_AT_A_TIME:
        return str(_SNOWBALL.stemWord(word))


def prose_tokens(text: str) -> Iterator[Token]:
    """Its words, and what code may call them: `mergesort` for "merge sort", `temp` for
    "temperature", and `mae` for "mean absolute error"."""
    for found in _WORD.finditer(text):
        word, at = found[0], found.start()
        if (word in "RrPl" or word == "lr") and (spelled := _SPELLINGS.match(text, at)):
            yield from ((stem(part), at, 1) for part in _spelled_out(spelled).split())
        elif (stemmed := stem(word)) and not (stemmed in "ai" and _is_an_article(text, at)):
            yield stemmed, at, 1
    plain = [(m[0].lower(), m.start()) for m in _LETTERS.finditer(text) if stem(m[0])]
    joins = [len(a) > 1 and i + len(a) + 1 == k for (a, i), (_, k) in pairwise(plain)] + [False]
    for n, (word, at) in enumerate(plain):
        if not text[at + 1 : at + len(word)].islower():  # NumPy, which is cut in two above
            yield stem(word), at, 1
        for k in range(3, min(len(word) - 1, 7)):
            yield word[:k], at, _SHORTENED
        initials, joined = word[0], word
        for k in (n, n + 1):
            if not joins[k]:
                break
            initials, joined = initials + plain[k + 1][0][0], joined + plain[k + 1][0]
            yield initials, at, _SHORTENED
            yield snowball(joined), at, 1


def _is_an_article(text: str, at: int) -> bool:
    """The A of "model A" is a name."""
    opens = text[max(at - 2, 0) : at].strip() in ("", ".", "!", "?")
    return bool(_ARTICLE.match(text, at)) and (text[at] != "A" or opens)


@lru_cache(maxsize=20_000)
def words(text: str) -> Words:
    return frozenset(filter(None, map(stem, _WORD.findall(_SPELLINGS.sub(_spelled_out, text)))))


def _spelled_out(found: re.Match[str]) -> str:
    return _SPELLED.get(found[0][0], "r2")


@lru_cache(maxsize=20_000)
def names(text: str) -> Words:
    """Its words, and not its numbers."""
    return frozenset(word for word in words(text) if not word[0].isdigit())
