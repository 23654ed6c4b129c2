"""Takes each of a document's numbers to its outcome: by its tie, or else by a first look."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from pinpress.checks.comparing.cases import Case
from pinpress.checks.comparing.decision import decide
from pinpress.checks.comparing.pairing import Pair, pair_up
from pinpress.checks.comparing.ties import Followed, Ties
from pinpress.checks.outcomes import Outcome
from pinpress.checks.prose.mentions import Mention
from pinpress.checks.written import Written
from pinpress.english.words import names
from pinpress.facts.index import Facts
from pinpress.model.documents import Document
from pinpress.model.facts import Fact
from pinpress.model.snapshots import Tie
from pinpress.store import Memo

if TYPE_CHECKING:
    from pinpress.checks.explaining.first_look import FirstLook

_SURE = ("bound", "traced", "worked")


class Numbers:
    """`retie` has the numbers of some lines, to be looked at afresh. Where one of a line's ties
    has failed, those that hold are left alone. `looks` has the first looks of a moment
    ago, which an editor takes again for the passages that a keystroke has left alone."""

    def __init__(
        self,
        document: Document,
        facts: Facts,
        written: Written,
        before: Sequence[Tie] = (),
        *,
        retie: Sequence[Sequence[Mention]] = (),
        looks_again: bool = False,
        looks: Memo | None = None,
    ) -> None:
        self._document, self._facts, self._written = document, facts, written
        self._before, self._looks_again, self._looks = before, looks_again, looks
        self.ties = Ties(facts, written.claims.value_of)
        pairs = pair_up(
            written.unclaimed, [(t.text, t.context) for t in before], lambda m: m.context
        )
        self._pairs = {m: p for m, p in pairs.items() if not self._is_overruled(m, before[p.tie])}
        self._followed = {m: self._follow(before[pair.tie]) for m, pair in self._pairs.items()}
        self._afresh = {m for line in retie for m in (list(filter(self._fails, line)) or line)}
        self._pairs = {m: pair for m, pair in self._pairs.items() if m not in self._afresh}

    def _is_overruled(self, mention: Mention, tie: Tie) -> bool:
        """The author has said since that it is no result."""
        listed = mention in self._written.listed_given and tie.kind == "unsure"
        return listed or mention in self._written.marked_given

    def _follow(self, tie: Tie) -> tuple[Followed, ...]:
        return tuple(filter(None, map(self.ties.follow, tie.sources)))

    def _fails(self, mention: Mention) -> bool:
        if (tie := self.tie_of(mention)) is None:
            return not mention.exempt
        followed = self._followed[mention]
        return len(followed) < len(tie.sources) or not all(s.now.gives(mention) for s in followed)

    def tie_of(self, mention: Mention) -> Tie | None:
        return self._before[pair.tie] if (pair := self._pairs.get(mention)) else None

    @cached_property
    def look(self) -> "FirstLook":
        from pinpress.checks.explaining.first_look import FirstLook  # a pinned post seldom needs it

        written = self._written
        return FirstLook(
            self._document,
            self._facts,
            written.mentions,
            self.ties.namings,
            known=self._known,
            given=written.listed_given,
            in_sums=written.sums.offers,
        )

    @cached_property
    def _known(self) -> Mapping[Mention, Fact | None]:
        """What each number quotes, where a claim or a tie says so."""
        known: dict[Mention, Fact | None] = dict.fromkeys(self._written.claims.offers)
        for mention, pair in self._pairs.items():
            tie, first = self._before[pair.tie], next(iter(self._followed[mention]), None)
            if tie.sentence in ("", mention.wording) and pair.likeness == 1:
                quotes = first and tie.kind in _SURE and not first.now.operation
                plain = first and not (first.now.reading.complement or first.now.reading.limit)
                if not pair.edited or (first and first.now.gives(mention)):
                    known[mention] = first.now.fact if first and quotes and plain else None
        return known | self._written.claims.facts

    def outcome(self, mention: Mention) -> Outcome:
        if mention in self._written.marked_given:
            return Outcome("given")
        if mention not in self._pairs:
            return self._first_look(mention)._replace(unpinned=mention not in self._afresh)
        return decide(self._case(mention, self._pairs[mention]))

    def _first_look(self, mention: Mention) -> Outcome:
        may_be_a_cell = mention.passage.headers or self._facts.files
        if mention.is_surely_exempt and not may_be_a_cell:
            if not self.ties.namings.has_a_name_beside(mention):
                return Outcome("unaccounted")
        if self._looks is None:
            return self.look.outcome(mention)
        return self._looks.get(self._names[mention], lambda: self.look.outcome(mention))

    @cached_property
    def _names(self) -> dict[Mention, tuple[str, ...]]:
        """What each is known by while the text around its passage changes."""
        found, seen = {}, Counter[object]()
        for mention in self._written.unclaimed:
            name = mention.passage.text, *mention.passage.headers, str(mention.number.start)
            seen[name] += 1
            found[mention] = *name, str(seen[name])
        return found

    def _case(self, mention: Mention, pair: Pair) -> Case:
        tie, followed = self._before[pair.tie], self._followed[mention]
        sources = [source.now for source in followed]
        moved = not all(source.gives(mention) for source in sources)
        return Case(
            mention,
            tie,
            pair,
            followed,
            lambda: self._first_look(mention),
            lambda lead: self.look.points_elsewhere(mention, sources, lead),
            lambda: self.look.says_what_it_measures(mention, sources),
            lambda: self.look.has_a_label(mention, sources),
            lambda: tie.output in ("", self.ties.output_of(sources)),
            lambda: self._facts.wording_of(fact for source in sources for fact in source.facts),
            lambda: (
                not self._facts.by_word.keys().isdisjoint(
                    names(mention.context) - names(tie.context)
                )
            ),
            in_sum=mention in self._written.sums.offers,
            twice=moved and self._quotations[_quotation(mention, tie)] > 1,
            superseded=moved and any(map(sources[0].gives, self._untied[_sentence(mention)])),
            of_sure_values=not (moved and sources[0].operation)
            or all(self._facts.held(fact) in self._quoted for fact in sources[0].facts),
            looks_again=self._looks_again,
        )

    @cached_property
    def _quoted(self) -> set[Fact]:
        return {self._facts.held(fact) for fact in self._known.values() if fact}

    @cached_property
    def _quotations(self) -> Counter[object]:
        return Counter(_quotation(m, self._before[pair.tie]) for m, pair in self._pairs.items())

    @cached_property
    def _untied(self) -> dict[int, list[Mention]]:
        """By sentence."""
        found: dict[int, list[Mention]] = defaultdict(list)
        for mention in self._written.unclaimed:
            found[_sentence(mention)] += [] if mention in self._pairs else [mention]
        return found


def _sentence(mention: Mention) -> int:
    return mention.passage.offsets[mention.number.start - len(mention.sentence.before)]


def _quotation(mention: Mention, tie: Tie) -> object:
    """The same for two numbers of a sentence that give one value in one form."""
    sources = [(s.operation, s.reading.scale, *(o.place for o in s.operands)) for s in tie.sources]
    return (_sentence(mention), mention.number.percent, sources[0]) if sources else mention
