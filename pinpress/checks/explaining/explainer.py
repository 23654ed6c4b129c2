"""Says what explains each number, with no snapshot: the first table of docs/numbers.md."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from typing import Literal, NamedTuple

from pinpress.checks.explaining import scoring
from pinpress.checks.explaining.candidates import Candidate
from pinpress.checks.explaining.layout import Layout
from pinpress.checks.explaining.quotes import Quotes
from pinpress.checks.explaining.sameness import is_a_form_of, same_quantity
from pinpress.checks.explaining.scoring import label_fit
from pinpress.checks.explaining.steps import Steps
from pinpress.checks.explaining.subjects import Subjects, is_about_p, is_false, names_its_cell
from pinpress.checks.explaining.tables import Tables
from pinpress.checks.explaining.vetoes import Case, veto
from pinpress.checks.prose.blocks import block_key
from pinpress.checks.prose.mentions import Mention
from pinpress.english.bounds import Bound, bound_of
from pinpress.english.cues import STEPS
from pinpress.english.exemptions import Exemption
from pinpress.english.words import words
from pinpress.facts.index import Facts
from pinpress.model.documents import Document
from pinpress.model.facts import Fact, Words
from pinpress.patterns import regex

_NUMBERED = regex(r"(?i)\b(?:step|part|figure|table|section|chapter|exercise) \Z")
_MOST_BESIDE = 80  # facts of an output that steps are tried on
_MOST_QUOTED = 14  # the same, of the numbers nearest in the passage
_EARLIER = 10  # and of those before it


class Judgement(NamedTuple):
    """With `mismatch`, `truncated` and `false`, `meant` is the fact that the number is not.
    With `unsure` it has the likeliest, if only its rivals keep that from being sure."""

    kind: Literal["sure", "unsure", "none", "mismatch", "truncated", "holds", "false"]
    meant: tuple[Candidate, ...] = ()
    rivals: tuple[Candidate, ...] = ()
    certain: bool = False  # of a mismatch: `fix` may mend it

    @property
    def candidates(self) -> tuple[Candidate, ...]:
        return self.meant + self.rivals


class Explainer:
    def __init__(
        self,
        document: Document,
        facts: Facts,
        mentions: Sequence[Mention],
        *,
        bound: Mapping[Mention, Fact],
        given: Collection[Mention],
        in_sums: Collection[Mention],
    ) -> None:
        """`bound` has the value of each claim. `given` are marked or listed as no results."""
        self.facts, self.layout = facts, Layout(document, facts)
        self.quotes = Quotes(facts, self.layout)
        self.subjects = Subjects(facts, self.layout, self.quotes)
        self.tables = Tables(
            document, facts, self.layout, [m for m in mentions if not m.number.notation]
        )
        self._bound, self._given, self._in_sums = bound, given, in_sums
        self._mentions = [m for m in mentions if not m.number.notation]
        self._position = {mention: n for n, mention in enumerate(self._mentions)}
        self._blocks = defaultdict(list)
        for mention in self._mentions:
            self._blocks[block_key(mention.passage)].append(mention)
        self._quoting, self.as_quote = cache(self.quotes.of), cache(self._judge_as_quote)
        self._steps = Steps(facts)
        self._quoted_by = cache(self._fact_quoted_by)
        self.judge = cache(self._judge)

    def is_reluctant(self, mention: Mention) -> bool:
        """It has an account already, which only a fact that it names outranks."""
        return mention in self._given or bool(mention.exempt and mention.exempt.sure)

    def _judge(self, mention: Mention) -> Judgement:
        if mention.number.form == "comma" or not self.facts.all:
            return Judgement("none")
        if cell := self._as_a_cell(mention):
            return cell
        if bound := bound_of(mention.sentence):
            return self._judge_bound(mention, bound)
        if self.is_reluctant(mention):
            named = self.as_quote(mention)
            return named if named.kind == "sure" else Judgement("none")
        found = self.choose(mention, self.candidates(mention))
        if mention.exempt or mention in self._in_sums:
            return found
        return self._mismatch(mention, found) or found

    def _as_a_cell(self, mention: Mention) -> Judgement | None:
        """Where its table is matched as a whole, its row and column say what it is."""
        cell = self.tables.cells.get(mention) if mention.passage.headers else None
        if cell is None or bound_of(mention.sentence):
            return None
        if cell.candidate.gives(mention.number):
            return Judgement("sure", (cell.candidate,))
        return (
            None
            if mention in self._given
            else Judgement("mismatch", (cell.candidate,), certain=cell.certain)
        )

    def watched(self, mention: Mention) -> list[Candidate]:
        """What may explain a number that is exempt or given after all."""
        if mention.number.form == "comma" or not self.facts.all:
            return []
        if _NUMBERED.search(mention.sentence.before[-20:]):
            return []
        if bound := bound_of(mention.sentence):
            named = self.subjects.bounded(mention)
            return [c for c in named if bound.holds(c.value, mention.number.value)]
        likely = (c for c in self.candidates(mention) if c.score >= scoring.WATCHED)
        return [c for c in likely if c.fact.shown][: scoring.MOST_RIVALS]

    def candidates(self, mention: Mention) -> list[Candidate]:
        """All that give the number, the best supported first."""
        found = [*self._quoting(mention), *self._stepping(mention)]
        return sorted(found, key=lambda candidate: -candidate.score)

    def results_around(self, mention: Mention) -> Words:
        """The passage's numbers that quote the only fact of some name, as words."""
        quoted = ((m, *self._quoted_by(m)) for m in self._blocks[block_key(mention.passage)][:50])
        alone = (m for m, fact, sure in quoted if fact and sure and self.facts.place(fact).of == 1)
        return frozenset[str]().union(*(words(m.number.text) for m in alone))

    def choose(self, mention: Mention, found: Sequence[Candidate]) -> Judgement:
        possible = [c for c in found if c.score >= scoring.POSSIBLE or _is_plain_to_see(c)]
        if not possible:
            return Judgement("none")
        best = possible[0]
        reason = self.veto(mention, best)
        least = scoring.SURE_OF_A_STEP if best.operation else scoring.SURE
        if reason or best.score < least:
            likely = [
                c for c in possible[1:] if reason or c.score > best.score - scoring.FAR_BEHIND
            ]
            kept = (best._replace(veto=reason), *likely[: scoring.MOST_RIVALS - 1])
            return Judgement("unsure", (), (*kept, *self.quotes.roles(mention, best)))
        return self._against_rivals(mention, possible)

    def _against_rivals(self, mention: Mention, possible: Sequence[Candidate]) -> Judgement:
        """The first is good enough, and is meant unless another quantity comes close."""
        best = possible[0]
        same = [c for c in possible if c is best or same_quantity(c, best, mention, self.facts)]
        others = [c for c in possible if c not in same]
        meant = self._forms(best, same)
        # Facts that only have the same digits may part ways, and then one has to choose.
        close = (c for c in same if c.fact.firm and c.score > best.score - scoring.AHEAD)
        rivals = [
            *[c for c in others if c.score > best.score - scoring.RIVAL][: scoring.MOST_RIVALS],
            *[c for c in close if c not in meant][:3],
            *self.quotes.roles(mention, meant[0]),
        ]
        contested = others and others[0].score > best.score - scoring.AHEAD
        return Judgement("unsure" if contested else "sure", meant, tuple(rivals))

    def veto(self, mention: Mention, candidate: Candidate) -> str:
        reluctant = self.is_reluctant(mention)
        subject = None if reluctant or candidate.operation else self.subjects.meant(mention)
        fit = label_fit(candidate.fact.labels, mention.sentence.weights)
        instead = subject is not None and subject.signals.labels >= fit + 0.2
        if subject and fit >= 0.5:
            instead &= subject.signals.nearness >= candidate.signals.nearness
        return veto(Case(mention, candidate, self.facts, reluctant, instead))

    def _forms(self, best: Candidate, same: Sequence[Candidate]) -> tuple[Candidate, ...]:
        """The facts to tie to, the best supported first. A name outlasts a position."""
        if best.is_derived:
            return (best,)
        forms = (c for c in same if not c.is_derived and is_a_form_of(c, best, self.facts))
        return tuple(c for c in forms if c.fact.firm)[:4] or (best,)

    def _judge_as_quote(self, mention: Mention) -> Judgement:
        """Before any step is tried, since steps start from what the passage quotes."""
        if cell := self._as_a_cell(mention):
            return cell if cell.kind == "sure" else Judgement("none")
        if self.is_reluctant(mention) and not self._may_name_one(mention):
            return Judgement("none")
        return self.choose(mention, self._quoting(mention))

    def _may_name_one(self, mention: Mention) -> bool:
        """A quick look, since most numbers are small counts that any output has somewhere."""
        agreeing = self.facts.values.matching(mention.number)
        return (
            mention.exempt == Exemption("split")
            or mention.number.percent
            or any(not mention.sentence.beside.isdisjoint(fact.words) for _, fact in agreeing)
        )

    def _stepping(self, mention: Mention) -> list[Candidate]:
        if mention.passage.kind == "pre" or not mention.number.value or mention in self._in_sums:
            return []
        block = self._blocks[block_key(mention.passage)]
        at = self._position[mention] - self._position[block[0]]
        first = max(at - _MOST_QUOTED // 2, 0) if len(block) > _MOST_QUOTED else 0
        start = self._position[block[0]]
        pointed: dict[Fact, float] = {}
        quoted = []
        for other in (
            *self._mentions[max(start - _EARLIER, 0) : start],
            *block[first : first + _MOST_QUOTED],
        ):
            fact, sure = self._quoted_by(other)
            if fact and (sure or self._position[other] >= start):
                quoted.append(fact)
                if other is not mention:
                    support = _closeness(mention, other) * (1 if sure else 0.5)
                    pointed[fact] = max(pointed.get(fact, 0), support)
        return self._steps.of(mention, tuple(quoted), self._beside(mention), pointed)

    def _fact_quoted_by(self, mention: Mention) -> tuple[Fact | None, bool]:
        if mention in self._bound:
            return self._bound[mention], True
        found = Judgement("none") if bound_of(mention.sentence) else self.as_quote(mention)
        best = next(iter(found.candidates), None)
        usable = best and not best.reading.complement
        return (best.fact if best and usable else None), found.kind == "sure"

    def _beside(self, mention: Mention) -> tuple[Fact, ...]:
        """With the totals of its columns. A post that shows no output has all that it printed."""
        shown = self.layout.beside(mention.start) or self.layout.last_shown(mention.start)
        if not shown and len(self.facts.visible) <= _MOST_BESIDE:
            shown = [fact for _, fact in self.facts.visible]
        if len(shown) > _MOST_BESIDE:
            return ()
        columns = dict.fromkeys(s for fact in shown if (s := self.facts.series_of.get(fact)))
        totals = (self.facts.summary(s, "sum") for s in columns if len(s.rows) > 1)
        return (*shown, *totals)

    def _mismatch(self, mention: Mention, found: Judgement) -> Judgement | None:
        """It takes as much evidence as a rewrite would."""
        subject = self.subjects.meant(mention)
        quoted = found.kind == "sure" and not found.meant[0].operation
        if subject and names_its_cell(mention, subject) and not quoted:
            return Judgement("mismatch", (subject,))
        if found.kind == "sure" and (quoted or not subject or subject.signals.labels < 1):
            return None
        if any(self._rules_out_a_mismatch(mention, c, subject) for c in found.candidates):
            return None
        if not any(map(_is_plain_to_see, found.candidates)) and (cut := self.subjects.cut(mention)):
            return Judgement("truncated", (cut,))
        return Judgement("mismatch", (subject,)) if subject else None

    def _rules_out_a_mismatch(
        self, mention: Mention, other: Candidate, subject: Candidate | None
    ) -> bool:
        """A likely step does, or the very value: named as well, or in the output beside it."""
        if not other.signals.digits:  # a role, which only goes with another candidate
            return False
        named = subject.signals.labels if subject else 0
        if other.operation:
            announced = STEPS[other.operation].search(mention.clause.replace(" of ", " "))
            return other.score >= scoring.SURE_OF_A_STEP - scoring.RIVAL and (
                named < 1 or bool(announced)
            )
        as_named = subject and label_fit(other.fact.labels, mention.sentence.weights) > named - 0.2
        beside = other.fact in self.layout.beside(mention.start) and not other.signals.stretch
        return bool(as_named or beside)

    def _judge_bound(self, mention: Mention, bound: Bound) -> Judgement:
        equal, limit = self.as_quote(mention), mention.number.value
        sure = equal.meant if equal.kind == "sure" else ()
        if sure and sure[0].value == limit and not is_about_p(mention):
            return equal  # a threshold that the code has too
        named = self.subjects.bounded(mention) or sure[:1]
        if bound.asserted and named and self.subjects.is_one(mention, named):
            best = min(named, key=lambda candidate: candidate.doubt)
            if bound.holds(best.value, limit):
                return Judgement("holds", (best,))
            if is_false(mention, bound, best):
                return Judgement("false", (best,))
        if equal.candidates and not self.is_reluctant(mention):
            return Judgement("unsure", (), equal.candidates)
        return Judgement("none")


def _is_plain_to_see(candidate: Candidate) -> bool:
    """The number stands in an output as it is."""
    fact = candidate.fact
    seen = fact.shown and fact.kind != "literal"
    return seen and not (candidate.is_derived or candidate.signals.stretch)


def _closeness(mention: Mention, other: Mention) -> float:
    if other.passage is mention.passage:
        between = other.number.start - mention.number.start
        inside = (
            -len(mention.sentence.before)
            <= between
            <= len(mention.sentence.after) + len(mention.number.text)
        )
        return 1 if inside else 0.85
    if block_key(other.passage) == block_key(mention.passage):
        return 1 if other.passage.headers[1:] == mention.passage.headers[1:] else 0.7
    return 0.5
