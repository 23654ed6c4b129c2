"""Gives a number its account, where no snapshot has one for it.

It covers the number, and asks which value the sentence points at. Only then does it look at the
digits. It is sure, or it leaves the number for the author, with the likeliest values.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from operator import is_

from pinpress.checks.explaining import odds
from pinpress.checks.explaining.candidates import Candidate, Guess
from pinpress.checks.explaining.doubts import RARE, is_rather_no_result, may_be_chance
from pinpress.checks.explaining.layout import Layout
from pinpress.checks.explaining.limits import Limits
from pinpress.checks.explaining.mismatches import Mismatches
from pinpress.checks.explaining.naming import Namings
from pinpress.checks.explaining.neighbours import Neighbours
from pinpress.checks.explaining.odds import Odds, Quantity, exact, weigh
from pinpress.checks.explaining.quotes import Quotes
from pinpress.checks.explaining.readings import Way
from pinpress.checks.explaining.sameness import is_a_form_of
from pinpress.checks.explaining.scoring import Signals
from pinpress.checks.explaining.steps import Steps
from pinpress.checks.explaining.tables import Cell, Tables
from pinpress.checks.outcomes import Outcome, explained
from pinpress.checks.prose.mentions import Mention
from pinpress.english.exemptions import SMALL, Exemption
from pinpress.english.others import is_credited
from pinpress.facts.index import Facts
from pinpress.garbage import remembered
from pinpress.model.documents import Document
from pinpress.model.facts import Fact
from pinpress.model.snapshots import Reading

_LIKELY = 0.4  # the certainty at which a number says something of its neighbours
_POSSIBLE = 0.02  # below this share of the weight, a value that agrees explains nothing
_POINTED = 0.5  # the weight of a value that a small count has to answer to
_FAR_BEHIND = 1.5  # in score
_MOST_SOURCES, _MOST_CHOICES = 3, 9
_NOTHING = Outcome("unaccounted")


class FirstLook:
    def __init__(
        self,
        document: Document,
        facts: Facts,
        mentions: Sequence[Mention],
        namings: Namings,
        *,
        known: Mapping[Mention, Fact | None],
        given: Collection[Mention],
        in_sums: Collection[Mention],
    ) -> None:
        """`known` has the numbers whose source is settled, by a claim or by the snapshot."""
        self.facts, self.layout, self.namings = facts, Layout(document, facts), namings
        self.quotes = Quotes(facts, self.layout, self.namings)
        self.tables = Tables(
            document, facts, self.layout, [m for m in mentions if not m.number.notation]
        )
        self._steps = Steps(facts, self.layout, self.namings)
        self._limits = Limits(facts, self.layout, self.namings, self.quotes)
        self._mismatches = Mismatches(facts, self.layout, self.namings)
        self._neighbours = Neighbours(facts, mentions)
        self._known, self._given, self._in_sums = known, given, in_sums
        self._alone, self._in_company = cache(self.quotes.of), remembered(self._among_neighbours)
        self._likely_source, self.sure_source = remembered(self._likely), remembered(self._sure)
        self.odds, self.outcome = remembered(self._odds), remembered(self._outcome)
        self._is_unnamed = remembered(self._unnamed)
        self._last_weighed: dict[Mention, tuple[Sequence[Guess], Odds]] = {}

    def guesses(self, mention: Mention) -> list[Guess]:
        """All that the sentence may mean."""
        found = self._in_company(mention)
        if mention.passage.kind != "pre" and mention.size and mention not in self._in_sums:
            sure = self._neighbours.of(mention, self.sure_source, earlier=True)
            found = [*found, *self._steps.of(mention, sure, self.quotes.named(mention))]
        return self._limits.as_bounds(mention, found)

    def _odds(self, mention: Mention) -> Odds:
        return self._weigh(mention, self.guesses(mention))

    def _weigh(self, mention: Mention, guesses: Sequence[Guess]) -> Odds:
        """A number is weighed again with its neighbours and with steps, which may add nothing."""
        last = self._last_weighed.get(mention)
        if not (last and len(last[0]) == len(guesses) and all(map(is_, last[0], guesses))):
            last = self._last_weighed[mention] = guesses, weigh(self.facts, mention, guesses)
        return last[1]

    def _among_neighbours(self, mention: Mention) -> list[Guess]:
        if not (around := self._neighbours.of(mention, self._likely_source)):
            return self._alone(mention)
        return [
            replace(guess, signals={**guess.signals, **more})
            if (more := self._neighbours.of_guess(guess, around))
            else guess
            for guess in self._alone(mention)
        ]

    def _likely(self, mention: Mention) -> Fact | None:
        return self._quoted(mention, alone=True)

    def _sure(self, mention: Mention) -> Fact | None:
        return self._quoted(mention, alone=False)

    def _quoted(self, mention: Mention, *, alone: bool) -> Fact | None:
        """The result that it quotes, before any step is tried."""
        if mention in self._known:
            return self._known[mention]
        if cell := self._as_a_cell(mention):
            return None if cell.fault else cell.sources[0].fact
        if mention.bound or not self._is_worth_a_look(mention) or self._is_unnamed(mention):
            return None
        if not any(odds.are_close(mention, self._alone(mention))):
            return None
        found = self._weigh(mention, (self._alone if alone else self._in_company)(mention))
        if found.certainty < (_LIKELY if alone else odds.SURE) or self._is_doubted(mention, found):
            return None
        best = self._sources(found.agreeing[0])[0]
        return None if best.reading.complement else best.fact

    def _is_exempt_or_given(self, mention: Mention) -> bool:
        return mention.is_surely_exempt or mention in self._given

    def _is_worth_a_look(self, mention: Mention) -> bool:
        if mention.number.form == "comma" or not self.facts.all:
            return False
        return not self._is_exempt_or_given(mention) or self.namings.has_a_name_beside(mention)

    def _unnamed(self, mention: Mention) -> bool:
        """An exempt number has no source unless one is named beside it. That is quick to rule out,
        which saves weighing most of a document's numbers."""
        if not self._is_exempt_or_given(mention) or mention.exempt == Exemption("split"):
            return False
        touching = self.namings.of(mention).touching
        beside = (fact for word in touching for fact in self.facts.by_word.get(word, ()))
        named = (fact for fact in beside if self._has_its_name(mention, fact))
        is_small = mention.exempt == Exemption(SMALL)  # which may be taken for another count
        return not any(
            self.quotes.may_quote(mention, fact, as_it_is=not is_small or fact.kind == "literal")
            for fact in named
        )

    def _outcome(self, mention: Mention) -> Outcome:
        if cell := self._as_a_cell(mention):
            return cell
        if not self._is_worth_a_look(mention):
            return _NOTHING
        if mention.bound and (limited := self._limits.of(mention)):
            return limited
        if self._is_unnamed(mention):
            return _NOTHING
        found = self.odds(mention)
        if found.certainty >= odds.SURE and not self._is_doubted(mention, found):
            return explained(mention, self._sources(found.agreeing[0]))
        if self._is_exempt_or_given(mention):
            return self._small_count(mention, found)
        possible = [q for q in found.agreeing if self._is_possible(q, found)][:_MOST_SOURCES]
        unsure = Outcome("unsure", tuple(self._sources(q)[0] for q in possible))
        if mention.exempt or mention.bound or mention in self._in_sums:
            return unsure if possible else _NOTHING
        return self._mismatches.of(mention, found) or (unsure if possible else _NOTHING)

    def _cell(self, mention: Mention) -> Cell | None:
        is_in_a_table = mention.passage.headers or self.facts.files  # or in a list, which is one
        return self.tables.cells.get(mention) if is_in_a_table else None

    def _as_a_cell(self, mention: Mention) -> Outcome | None:
        """Where its table is matched as a whole, its row and column say what it is."""
        cell = self._cell(mention)
        if cell is None or mention.bound:
            return None
        if cell.candidate.gives(mention):
            return explained(mention, (cell.candidate,))
        wrong = Outcome(
            "unaccounted", (cell.candidate,), "mismatch", cell.certain, doubted=not cell.firm
        )
        return None if mention in self._given else wrong

    def _is_doubted(self, mention: Mention, found: Odds) -> bool:
        """Whatever the odds."""
        best = found.agreeing[0].forms[0]
        if is_credited(mention.sentence, mention.passage, self.facts.wording_of(best.facts)):
            return True
        if self._is_exempt_or_given(mention):
            is_named = self._is_named_beside(mention, best)
            return not is_named or is_rather_no_result(self.facts, mention, best)
        source = self._sources(found.agreeing[0])[0]
        return may_be_chance(self.facts, mention, found, source.fact)

    def _is_named_beside(self, mention: Mention, guess: Guess) -> bool:
        """Only that outranks a rule: "7 false alarms" for `false alarms: 7`."""
        fact = guess.facts[0]
        if guess.operation or fact.kind == "summary" or guess.signals.get("rounded to a whole"):
            return False
        if mention.exempt == Exemption("split"):
            return bool(guess.signals.get("words in its code")) and guess.reading.scale != 1
        return self._has_its_name(mention, fact)

    def _has_its_name(self, mention: Mention, fact: Fact) -> bool:
        if fact.kind == "literal" and not fact.firm:  # any code has a 1 or a 2 somewhere
            return False
        naming = self.namings.of(mention)
        labels = filter(None, self.facts.column_and_row(fact))
        named = all(naming.fit(label).anywhere >= 0.7 for label in labels)
        return named and not naming.touching.isdisjoint(fact.words)

    def _small_count(self, mention: Mention, found: Odds) -> Outcome:
        """It stays exempt, unless its sentence names a count that is another."""
        pointed = found.others[0] if found.others and mention.exempt == Exemption(SMALL) else None
        if pointed is None or pointed.weight < _POINTED or mention in self._given or mention.bound:
            return _NOTHING
        guess = pointed.forms[0]
        named = guess.facts[0].kind != "literal" and self._is_named_beside(mention, guess)
        return Outcome("unsure") if named and not guess.signals.get("taken") else _NOTHING

    def _is_possible(self, quantity: Quantity, found: Odds) -> bool:
        """A value that stands in an output as it is always counts."""
        seen = any(
            not (g.operation or g.signals.get("unannounced"))
            and g.facts[0].shown
            and g.facts[0].kind not in ("literal", "summary")
            for g in quantity.forms
        )
        return seen or quantity.weight >= found.total * _POSSIBLE

    def _sources(self, quantity: Quantity) -> tuple[Candidate, ...]:
        """What to tie it to. A result outranks a step that equals it, and a name a position."""
        plain = [g for g in quantity.forms if not g.operation and g.facts[0].kind != "summary"]
        plain = [guess for guess in plain if self._may_stand_for(guess, plain[0])]
        plain.sort(
            key=lambda g: (
                g.reading.complement,
                g.facts[0].kind == "literal" and not g.facts[0].firm,
            )
        )
        if plain and plain[0].facts[0].size:  # of equal sizes, the one that it names
            plain.sort(key=lambda g: (not g.facts[0].size, -g.signals.get("column close", 0)))
        best = plain[0] if plain and not plain[0].reading.complement else quantity.forms[0]
        forms = [g for g in plain if is_a_form_of(g.facts[0], best.facts[0], self.facts)]
        firm = {g.facts: g for g in forms[::-1] if g.facts[0].firm and not best.operation}
        kept = [guess for guess in forms if firm.get(guess.facts) is guess][:_MOST_SOURCES]
        return tuple(exact(self.facts, guess) for guess in kept or [best])

    def _may_stand_for(self, guess: Guess, best: Guess) -> bool:
        """Far away, a value with the same digits is another value."""
        is_as_good = guess.score > best.score - _FAR_BEHIND
        if (
            best.facts[0].kind == "literal"
            and guess.facts[0].origin.cell != best.facts[0].origin.cell
        ):
            is_as_good = False
        return is_as_good or is_a_form_of(guess.facts[0], best.facts[0], self.facts)

    def choices(self, mention: Mention) -> list[Candidate]:
        """The values that the sentence best points at, whether or not they agree."""
        if not self._is_worth_a_look(mention):
            return []
        found = self.odds(mention)
        # A count is not misquoted with decimals or as a percentage.
        likely = [
            quantity
            for quantity in found.likeliest
            if quantity in found.agreeing
            or not quantity.forms[0].signals.get("count for a fraction")
        ]
        likely.sort(key=lambda quantity: not self._is_spelled_out(quantity.forms[0]))
        return [self._sources(quantity)[0] for quantity in likely[:_MOST_CHOICES]]

    def _is_spelled_out(self, guess: Guess) -> bool:
        """The number's own clause has all of a long name, like "correlation of rise and time"."""
        column, row = self.facts.column_and_row(guess.facts[0])
        signals = guess.signals
        is_whole = signals.get("column in clause") == 1 and (not row or signals["row named"] == 1)
        return is_whole and len(column) > 2

    def meant_among(self, mention: Mention, sources: Sequence[Candidate]) -> list[Candidate]:
        """Those that the number surely quotes, or that its covered sentence clearly points at."""
        outcome = self.outcome(mention)
        meant = [source.fact for source in outcome.sources if outcome.is_sure or outcome.fault]
        if not meant and self._is_worth_a_look(mention):
            pointed = (q for q in self.odds(mention).others[:1] if q.weight >= _POINTED)
            meant = [guess.facts[0] for q in pointed for guess in q.forms if not guess.operation]
        return [s for s in sources if any(self.facts.are_one(s.fact, fact) for fact in meant)]

    def says_what_it_measures(self, mention: Mention, sources: Sequence[Candidate]) -> bool:
        """Among many values, a row and two digits don't settle which column is meant."""
        if mention.digits >= RARE or sources[0].is_derived or mention in self.tables.cells:
            return True
        return any(
            signals.get("column named")
            or signals.get("words in its code", 0) > 0.3
            or signals.get("same column", 0) > 0.7
            or (signals.get("row in clause") and not mention.is_a_share)
            for signals in self._signals(mention, sources)
        )

    def has_a_label(self, mention: Mention, sources: Sequence[Candidate]) -> bool:
        """Whether the sentence names their row or column, or picks them by their rank."""
        named = ("column named", "row named", "rank announced")
        return any(any(map(signals.get, named)) for signals in self._signals(mention, sources))

    def _signals(self, mention: Mention, sources: Sequence[Candidate]) -> Iterator[Signals]:
        around = self._neighbours.of(mention, self._likely_source)
        for source in sources:
            guess = self.quotes.guess(mention, source.fact, Way(Reading()))
            yield {
                **(guess.signals if guess else {}),
                **self._neighbours.signals(source.fact, around),
            }

    def points_elsewhere(
        self, mention: Mention, sources: Sequence[Candidate], lead: float
    ) -> Candidate | None:
        """A value that the covered sentence gives over `lead` times the weight of these."""
        if cell := self._cell(mention):
            found = cell.candidate
            return None if any(self._is_same(found, source) for source in sources) else found
        guesses = self.guesses(mention)
        return self._mismatches.rather_than(mention, sources, guesses, self.quotes, lead)

    def _is_same(self, one: Candidate, other: Candidate) -> bool:
        alike = all(map(self.facts.are_one, one.facts, other.facts))
        return alike or abs(one.value - other.value) <= max(one.doubt, other.doubt)
