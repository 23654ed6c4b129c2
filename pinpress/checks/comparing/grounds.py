"""Says what a passage rests on, and which parts of it no check covers."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from pinpress.checks.explaining.layout import Layout
from pinpress.checks.explaining.scoring import label_fit
from pinpress.checks.prose.blocks import Block
from pinpress.english.words import prose_tokens, words
from pinpress.facts.index import Facts
from pinpress.facts.series import Series
from pinpress.model.documents import Passage
from pinpress.model.facts import Fact, Words
from pinpress.numbers.units import unit_after
from pinpress.patterns import regex

_JUST_BELOW = 120  # characters of prose: the first passage under an output, or a short second
_POINTS_AHEAD = regex(r"(?i)\b(?:below|following)\b")
_MOST_NAMED = 300  # a word that labels more facts names none of them
# These only hand a number to the reader.
_NEUTRAL = words(
    """come comes came reach reaches score scores scored take takes took need needs show shows find
    finds found make makes made measure measured compute computed report reports reported obtain
    obtained achieve achieves achieved yield yields sit sits stand stands run runs ran go goes went
    against versus vs compared while whereas respectively total overall mean model models data set
    dataset test train training sample samples point points percent gap difference ratio times
    after before between across all both one a i my s t today finally next"""
)


class Ground(NamedTuple):
    """What a passage rests on, apart from the facts that explain its numbers."""

    named: tuple[Fact, ...] = ()
    columns: tuple[Series, ...] = ()  # those that it names with none of their rows
    beside: tuple[Series, ...] = ()
    comments: bool = False  # in words alone: right under an output, or after the last


class Unchecked(NamedTuple):
    """Where a passage says what no check covers."""

    ranking: Sequence[range] = ()  # "wins", "lower", or a bold cell
    sizing: Sequence[range] = ()  # "nearly doubled"
    counting: Sequence[range] = ()  # "four models"
    numbers: Sequence[range] = ()  # those that nothing explains, or only a guess
    small: Sequence[range] = ()  # whole ones up to ten, which are seldom results
    says_more: bool = False  # it has any other words than its numbers' labels

    @property
    def spans(self) -> tuple[range, ...]:
        found = (*self.ranking, *self.sizing, *self.counting, *self.numbers, *self.small)
        return tuple(sorted(found, key=lambda span: span.start))


def ground_of(
    block: Block, unchecked: Unchecked, facts: Facts, layout: Layout, own: Sequence[Fact]
) -> Ground:
    """`own` are the results that its numbers quote."""
    start, quotes = block.span.start, bool(own)
    concludes = layout.is_past_all_output(start) and block.passages[0].kind != "heading"
    comments = bool(layout.above(start)) and layout.prose_since_output(start) < _JUST_BELOW
    judges = not quotes and (comments or concludes)  # whatever its words
    shown = _stands_beside(block, unchecked, facts, layout, own, comments)
    telling = _telling(block, unchecked, judges, anchored=bool(quotes or shown))
    named, columns = _named(block.words_around(telling), 0.7 if quotes else 1, start, facts, layout)
    reaches_far = quotes or concludes or unchecked.numbers
    if not (reaches_far or layout.is_before_all_output(start)):
        named = _in_its_section(named, start, layout)
    if concludes and not any((quotes, named, columns, shown)):
        shown = layout.last_shown(start)
    beside = tuple(dict.fromkeys(filter(None, map(facts.series_of.get, shown))))
    return Ground(named, columns if reaches_far or beside else (), beside, judges)


def _stands_beside(
    block: Block,
    unchecked: Unchecked,
    facts: Facts,
    layout: Layout,
    own: Sequence[Fact],
    comments: bool,
) -> Sequence[Fact]:
    """The output above it, if it may speak of that, and the one below, if it announces it."""
    above = layout.above(block.span.start)
    announces = not own and (block.text.endswith(":") or _POINTS_AHEAD.search(block.text))
    there = above[0].origin[:3] if above else None
    continues = any(fact.origin[:3] == there or not facts.is_seen(fact) for fact in own)
    shown = above if continues or comments or unchecked.numbers or announces else []
    return [*shown, *layout.below(block.span.start)] if announces and unchecked.spans else shown


def _telling(
    block: Block, unchecked: Unchecked, judges: bool, *, anchored: bool
) -> Sequence[range]:
    """The parts whose words may name results."""
    if judges:
        return (block.span,)
    return (
        unchecked.spans if anchored else (*unchecked.ranking, *unchecked.sizing, *unchecked.numbers)
    )


def _in_its_section(named: Sequence[Fact], start: int, layout: Layout) -> tuple[Fact, ...]:
    """Between outputs, words alone speak of those two."""
    near = {fact.origin[:3] for fact in (*layout.above(start)[:1], *layout.below(start)[:1])}
    return tuple(fact for fact in named if fact.origin[:3] in near)


def _in_sight(found: Words, start: int, facts: Facts, layout: Layout) -> Iterable[list[Fact]]:
    """The shown facts that have one of these words, by their output."""
    lists = (facts.by_word.get(word, ()) for word in sorted(found) if not word[0].isdigit())
    tables = defaultdict(list)
    for fact in dict.fromkeys(f for some in lists if len(some) <= _MOST_NAMED for f in some):
        seen = fact.shown and fact in facts.series_of and facts.is_seen(fact)
        if seen and layout.nearness(start, fact) > 0:
            tables[fact.origin[:3]].append(fact)
    return tables.values()


def _named(
    found: Words, least: float, start: int, facts: Facts, layout: Layout
) -> tuple[tuple[Fact, ...], tuple[Series, ...]]:
    said = dict.fromkeys(found, 1.0)
    named: list[Fact] = []
    columns: list[Series] = []
    for together in _in_sight(found, start, facts, layout):
        fits = {f: [label_fit([label], said) >= least for label in f.labels] for f in together}
        full = [fact for fact in together if all(fits[fact])]
        rows = [fact for fact in together if fits[fact][1:] == [True]]
        named += full or rows
        columns += () if full or rows else (facts.series_of[f] for f in together if fits[f][0])
    return tuple(named), tuple(dict.fromkeys(columns))


def words_like(block: Block, cue: re.Pattern[str]) -> list[range]:
    """Outside any claim. A table's headers only name its columns."""
    prose = (p for p in block.passages if p.headers or not block.is_table)
    return [
        span
        for passage in prose
        for span in _in_source(passage, (range(*m.span()) for m in cue.finditer(passage.text)))
    ]


def bold_results(block: Block) -> list[range]:
    """In a table, a bold cell says that it is the best."""
    cells = (passage for passage in block.passages if passage.headers)
    return [
        span for cell in cells for span in _in_source(cell, filter(None, cell.bold), claims=True)
    ]


def other_words(block: Block, own: Iterable[Fact]) -> list[range]:
    """Those that are neither the labels of its numbers nor known to say nothing of them."""
    labels: Words = _NEUTRAL.union(*(fact.words | fact.context for fact in own))
    found: list[range] = []
    for passage in block.passages:
        is_a_name = not passage.headers or passage.text.strip() in passage.headers[1]
        if not (block.is_table and is_a_name):
            found += _in_source(passage, _unknown(passage.text, labels))
    return found


def _unknown(text: str, known: Words) -> Iterator[range]:
    for word, at in prose_tokens(text):
        if not (
            word in known or len(word) < 2 or word[0].isdigit() or unit_after(text[at : at + 14])
        ):
            yield range(at, at + 1)


def _in_source(
    passage: Passage, spans: Iterable[range], *, claims: bool = False
) -> Sequence[range]:
    free = (
        s
        for s in spans
        if s.stop <= len(passage.text) and (claims or not passage.claim_at(s.start))
    )
    return [range(passage.offsets[s.start], passage.offsets[s.stop - 1] + 1) for s in free]
