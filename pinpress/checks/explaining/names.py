"""Says how alike a typed name of a row or column is to one in the results."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import chain, pairwise, takewhile

from pinpress.english.words import stem, words
from pinpress.garbage import remembered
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
        self.like = remembered(self._like)

    @cached_property
    def _same(self) -> dict[object, list[str]]:
        found = defaultdict(list)
        for reading, name in self._readings:
            for key in _keys(reading):
                found[key].append(name)
        return found

    @cached_property
    def _by_start(self) -> dict[str, set[int]]:
        """The positions of the readings."""
        found = defaultdict(set)
        for at, (reading, _) in enumerate(self._readings):
            for start in chain(*_starts(reading, "<>")):
                found[start].add(at)
        return found

    def same_as(self, *typed: str) -> dict[str, float]:
        """By the first of these that any is."""
        found = (self._same.get(key) for name in typed for key in _keys(name))
        return dict.fromkeys(next(filter(None, found), ()), SAME)

    def _like(self, typed: str) -> Mapping[str, float]:
        """A name that is longer than the typed one has to meet each of its parts."""
        if not any(meeting := self._meeting(typed)):
            return {}
        longest, readings = len(_parts(typed)) + 1, self._readings
        short = (at for at in set[int]().union(*meeting) if len(_parts(readings[at][0])) <= longest)
        if (plain := _REMARK.sub(" ", typed)) != typed:
            meeting = self._meeting(plain) or meeting
        found: dict[str, float] = {}
        for reading, name in (
            readings[at] for at in sorted(set.intersection(*meeting).union(short))
        ):
            if score := likeness(typed, reading):
                found[name] = max(found.get(name, 0), score)
        return found

    def _meeting(self, typed: str) -> list[set[int]]:
        """For each of its parts, the readings that may have it."""
        index = self._by_start
        return [
            set().union(*map(index.__getitem__, index.keys() & starts))
            for starts in _starts(typed, "><")
        ]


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
    kept = (p for p in found if stem(p) or p.isupper())  # the TF of TF-IDF is no filler
    parts = tuple(stem(p) if p[0].isdecimal() else p.lower() for p in kept)
    return parts[:-1] if parts[1:] and parts[-1] == "score" else parts  # an F1 score is an F1


@lru_cache(maxsize=20_000)
def _starts(name: str, marks: str) -> list[set[str]]:
    """For each part, what it has in common with any name that has it. The `marks` make the start
    of a short part meet only the initials of two others."""
    parts = _parts(name) if len(_parts(name)) <= _LONGEST else ()
    pairs = [{marks[1] + a[0] + b[0], (a + b)[:3]} for a, b in pairwise(parts)]
    found = []
    for n, part in enumerate(parts):
        own = {part[:3], stem(part)[:3] or part, *([marks[0] + part[:2]] if len(part) < 6 else ())}
        found.append(own.union(*pairs[max(n - 2, 0) : n + 1]))
    return found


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
    stems = [stem(other) or other for other in long]
    for n, part in enumerate(short):
        for at, other in enumerate(long):
            if (stem(part) or part) == stems[at]:
                yield range(n, n + 1), range(at, at + 1)
            elif part[0] == other[0] and part.isalpha() and (taken := _shortens(part, long[at:])):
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
