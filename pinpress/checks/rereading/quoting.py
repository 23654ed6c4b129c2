"""What each passage's own numbers rest on, and whether it says anything more than they do."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from pinpress.checks.outcomes import Outcome
from pinpress.checks.prose.blocks import Block, Blocks
from pinpress.checks.prose.mentions import Mention, Offer
from pinpress.checks.wording import name_of
from pinpress.english.sentences import sentences
from pinpress.english.words import GRAMMAR, stem, words
from pinpress.facts.index import Facts
from pinpress.model.accounts import CHECKED
from pinpress.model.documents import OPAQUE, Document, Passage
from pinpress.model.facts import Fact
from pinpress.model.runs import OWN_CODE
from pinpress.numbers.units import unit_after


class Quoted(NamedTuple):
    """One value that a passage shows."""

    at: int  # in the source
    facts: tuple[Fact, ...]  # the results that it comes from
    name: str = ""  # if no column has it, as for a step or an expression
    value: Decimal = Decimal(0)
    mention: Mention | None = None  # None for an inline value


class Quoting:
    def __init__(
        self,
        document: Document,
        facts: Facts,
        blocks: Blocks,
        outcomes: Mapping[Mention, Outcome],
        offers: Mapping[Mention, Offer],
        claimed: Mapping[Mention, Fact],
    ) -> None:
        self._facts, self._offers = facts, offers
        self.mentions: dict[Block, list[Mention]] = defaultdict(list)
        self.of: dict[Block, list[Quoted]] = defaultdict(list)
        for mention in offers:
            block = blocks.at(mention.start)
            self.mentions[block].append(mention)
            if fact := claimed.get(mention):
                self.of[block].append(Quoted(mention.start, (fact,), fact.key, fact.value, mention))
            elif mention in outcomes and outcomes[mention].sources:
                self.of[block].append(self._quoted(mention, outcomes[mention]))
        for node in document.inline if blocks.all else ():
            shown = facts.by_output.get((OWN_CODE, "output", node.cell), ())
            self.of[blocks.at(node.start)].append(Quoted(node.start, tuple(f for _, f in shown)))

    def _quoted(self, mention: Mention, outcome: Outcome) -> Quoted:
        """Of the forms of a value, the one that a reader sees."""
        source = max(outcome.sources, key=lambda s: outcome.is_sure and self._facts.is_seen(s.fact))
        summed = (self._facts.summarised[f][0] for f in source.facts if f.kind == "summary")
        facts = (*source.facts, *(series.facts[0] for series in summed))
        if source.fact in self._facts.series_of and not (
            source.operation or source.reading.complement
        ):
            return Quoted(mention.start, facts, mention=mention)
        value = -source.value if source.reading.negated else source.value
        scale = source.reading.scale
        return Quoted(
            mention.start,
            facts,
            name_of(source),
            value * scale.denominator / scale.numerator,
            mention,
        )

    def is_all_checked(self, block: Block) -> bool:
        """Each sentence has a checked number or a claim, and nothing else but their labels."""
        mentions, quoted = self.mentions.get(block, []), self.of.get(block, [])
        labels = frozenset[str]().union(*(fact.words for q in quoted for fact in q.facts))
        checked = {q.at for q in quoted if not q.mention}
        checked |= {m.start for m in mentions if self._offers[m].account in CHECKED}
        unchecked = [m for m in mentions if m.start not in checked and not _names_a_row(m)]
        if any(not words(m.number.text) <= labels or not m.exempt for m in unchecked):
            return False
        cells = (p for p in block.passages if not (block.is_table and _is_a_label(p)))
        passages = list(cells)
        return bool(passages) and all(_says_no_more(p, checked, labels) for p in passages)


def _is_a_label(cell: Passage) -> bool:
    return not cell.headers or (cell.first_in_row and not cell.emphasis)


def _names_a_row(mention: Mention) -> bool:
    return mention.passage.table >= 0 and _is_a_label(mention.passage)


def _says_no_more(passage: Passage, checked: set[int], labels: frozenset[str]) -> bool:
    if passage.emphasis or passage.asides:
        return False
    claims = [range(c.start, c.end) for c in passage.claims if c.expression != "given"]
    for sentence in sentences(passage):
        has_a_claim = any(claim.start in sentence for claim in claims)
        if not has_a_claim and checked.isdisjoint(passage.offsets[sentence.start : sentence.stop]):
            return False
        for word, at in _words(passage, sentence, claims):
            known = word.lower() in GRAMMAR or stem(word) in labels or unit_after(word)
            if not (
                known or passage.offsets[at] in checked or (words(word) and words(word) <= labels)
            ):
                return False
    return True


def _words(passage: Passage, sentence: range, claims: Sequence[range]) -> Iterator[tuple[str, int]]:
    """With inline code and signs like ✓, which may say anything."""
    found = re.compile(rf"[^\W\d]\w*|{OPAQUE}|[^\w\s!-~×−±–—≈≤≥‘’“”€£°]|!")
    for match in found.finditer(passage.text, sentence.start, sentence.stop):
        if not any(match.start() in claim for claim in claims):
            yield match[0], match.start()
