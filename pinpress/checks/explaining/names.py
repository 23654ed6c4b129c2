"""Says how alike a typed name of a row or column is to one in the results."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import takewhile

from pinpress.english.words import stem, words
from pinpress.numbers.units import without_unit
from pinpress.patterns import regex

SAME = 1.0  # but for case, punctuation, units and the forms of words
CLOSE = 0.8  # or for a remark in brackets, or an abbreviation
NARROWER = 0.6  # the result's name has more words: `test_accuracy` for "Accuracy"
WIDER = 0.4  # the typed name has more: "Balanced accuracy" for `accuracy`

_PART = regex(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+|\d+(?:\.\d+)?|\+")
_REMARK = regex(r"\([^()]*\)|\[[^\[\]]*\]")
_CHARACTERS = 120  # of a name, above which it is a text
_LONGEST = 16  # parts of a name, above which it is a sentence


class Names:
    """Those of a table's rows, or of its columns. Each may be read in several ways."""

    def __init__(self, readings: Iterable[tuple[str, str]]) -> None:
        self._readings = [pair for pair in readings if len(pair[0]) < _CHARACTERS]

    @cached_property
    def _same(self) -> dict[object, list[str]]:
        found = defaultdict(list)
        for reading, name in self._readings:
            for key in _keys(reading):
                found[key].append(name)
        return found

    @cached_property
    def _by_start(self) -> dict[str, list[tuple[str, str]]]:
        found = defaultdict(list)
        for reading in self._readings:
            for start in _starts(reading[0], "<>"):
                found[start].append(reading)
        return found

    def same_as(self, *typed: str) -> dict[str, float]:
        """By the first of these that any is."""
        found = (self._same.get(key) for name in typed for key in _keys(name))
        return dict.fromkeys(next(filter(None, found), ()), SAME)

    def like(self, typed: str) -> dict[str, float]:
        found: dict[str, float] = {}
        starts = _starts(typed, "><")
        for reading, name in dict.fromkeys(
            x for start in starts for x in self._by_start.get(start, ())
        ):
            if score := likeness(typed, reading):
                found[name] = max(found.get(name, 0), score)
        return found


def without_what_all_share(names: Sequence[str]) -> list[str]:
    """In "TF-IDF + ridge" and "TF-IDF + lasso", the start tells no row from another."""
    parts = [name.split() for name in names]
    shared = takewhile(lambda found: len(set(found)) == 1, zip(*parts, strict=False))
    start = len(list(shared)) if len(names) > 1 else 0
    return [" ".join(own[start:]) for own in parts]


@lru_cache(maxsize=20_000)
def _keys(name: str) -> tuple[object, ...]:
    name = without_unit(name)
    text = name.casefold().replace("²", "2").replace(",", "")
    letters = "".join(re.findall(r"\d+(?:\.\d+)?|[^\W_]|\+", text))
    return tuple(filter(None, (letters, words(name))))


@lru_cache(maxsize=20_000)
def _parts(name: str) -> tuple[str, ...]:
    found = _PART.findall(without_unit(name).replace("²", "2"))
    parts = tuple(stem(p) if p[0].isdecimal() else p.lower() for p in found if stem(p))
    return parts[:-1] if parts[1:] and parts[-1] == "score" else parts  # an F1 score is an F1


@lru_cache(maxsize=20_000)
def _starts(name: str, marks: str) -> tuple[str, ...]:
    """Two names that are at all alike have one of these in common. The `marks` make the start of
    a short part meet only the initials of two others."""
    parts, found = _parts(name), list[str]()
    for n, part in enumerate(parts if len(parts) <= _LONGEST else ()):
        found += (part[:3], stem(part)[:3]) if part.isalpha() or len(parts) < 4 else ()
        found += [marks[0] + part[:2]] if len(part) < 6 else ()
        for after in parts[n + 1 : n + 2]:
            found += (marks[1] + part[0] + after[0], (part + after)[:3])
    return tuple(dict.fromkeys(found))


@lru_cache(maxsize=50_000)
def likeness(typed: str, result: str) -> float:
    """0 unless all the words of one are in the other. Of two of a kind, the one with fewer words
    left over is a little higher."""
    if not set(_keys(typed)).isdisjoint(_keys(result)):
        return SAME
    mine, theirs = _parts(typed), _parts(result)
    if not (0 < len(mine) <= _LONGEST and 0 < len(theirs) <= _LONGEST):
        return 0
    met = [*_meetings(mine, theirs), *((a, b) for b, a in _meetings(theirs, mine))]
    own, other = (len({at for pair in met for at in pair[n]}) for n in (0, 1))
    shares = own / len(mine), other / len(theirs)
    if min(shares) == 1:
        return CLOSE + 0.1
    plain = _REMARK.sub(" ", typed)
    by_rest = likeness(plain, result) if plain != typed else 0
    if by_rest >= CLOSE:
        return CLOSE
    is_worded = any(not mine[at][0].isdecimal() for pair in met for at in pair[0])
    if max(shares) < 1 or not is_worded:
        return max(by_rest - 0.1, 0)
    return max((NARROWER if shares[0] == 1 else WIDER) + min(shares) / 10, by_rest - 0.1)


def _meetings(short: Sequence[str], long: Sequence[str]) -> Iterator[tuple[range, range]]:
    """Each part of the one, with the parts of the other that it stands for."""
    for n, part in enumerate(short):
        for at, other in enumerate(long):
            if part[0] != other[0] and stem(part) != stem(other):
                continue
            if stem(part) == stem(other):
                yield range(n, n + 1), range(at, at + 1)
            elif part.isalpha() and (taken := _shortens(part, long[at:])):
                if taken > 1 or len(part) > 2:
                    yield range(n, n + 1), range(at, at + taken)


def _shortens(text: str, parts: Sequence[str]) -> int:
    """How many of the parts it is the starts of, as `logreg` and `rf` are of two. 0 if of none."""
    for size in range(min(len(text), len(parts[0])) if parts else 0, 0, -1):
        if text[:size] == parts[0][:size]:
            if size == len(text):
                return 1
            if rest := _shortens(text[size:], parts[1:]):
                return rest + 1
    return 0
