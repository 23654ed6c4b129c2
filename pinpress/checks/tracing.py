"""Ties numbers to their facts, and holds each to the tie that the snapshot has for it."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from pinpress.checks.comparing.pairing import Pair
from pinpress.checks.describing import candidates, offer_of, with_value
from pinpress.checks.findings import Findings
from pinpress.checks.judging import Judge, Judgement
from pinpress.checks.prose.bounds import bound_of
from pinpress.checks.prose.mentions import Mention, Offer, tie_text
from pinpress.checks.rewriting import Drift, agreed_value, obstacle
from pinpress.checks.scoring import Match
from pinpress.facts.index import Facts
from pinpress.facts.words import words
from pinpress.model.accounts import Choice, Kind, Question, Tie, TieKind
from pinpress.model.documents import OPAQUE, Document
from pinpress.model.facts import Fact
from pinpress.model.problems import COMMAND, Problem, shell_word
from pinpress.numbers.agreement import agrees, brief, rewrite
from pinpress.numbers.prose import read_prose
from pinpress.numbers.reading import Number

_MOST = 200  # ties of one text that are looked through
_GIVEN = Offer("given", "accepted as given")


class Traced(NamedTuple):
    """What tracing makes of one number."""

    offer: Offer | None = None
    tie: Tie | None = None  # the one that `pin` would write
    doubt: Judgement | None = None  # a mismatch or a cut value, if nothing else accounts for it
    unpinned: bool = False


class Tracer:
    def __init__(
        self,
        document: Document,
        facts: Facts,
        findings: Findings,
        in_sums: Collection[Mention],
        listed: Collection[Mention],
    ) -> None:
        """`listed` are the numbers that the front matter has under `given`."""
        self.judge = Judge(document, facts)
        self._facts = facts
        self._findings = findings
        self._in_sums = in_sums
        self._listed = listed
        self._ties: Sequence[Tie] = ()
        self._pairs: Mapping[Mention, Pair] = {}

    def trace(
        self,
        mentions: Sequence[Mention],
        ties: Sequence[Tie],
        pairs: Mapping[Mention, Pair],
        afresh: Collection[Mention],
    ) -> dict[Mention, Traced]:
        """The numbers to be traced `afresh` answer to no tie, not even another number's."""
        self._ties, self._pairs = ties, pairs
        found = {
            mention: self._tied(mention, pairs[mention])
            if mention in pairs
            else self._from(mention, self.afresh(mention))
            if mention in afresh
            else self._untied(mention)
            for mention in mentions
        }
        return _without_own_labels(found)

    def afresh(self, mention: Mention) -> Judgement:
        reluctant = mention in self._listed or bool(mention.exempt and mention.exempt.sure)
        quiet = reluctant or mention in self._in_sums or bool(mention.exempt)
        return self.judge.judge(mention, reluctant=reluctant, quiet=quiet)

    def tie(self, mention: Mention, kind: TieKind, matches: Sequence[Match]) -> Tie:
        places = tuple(dict.fromkeys(self._facts.place(m.fact, m.reading) for m in matches))
        named = {
            word
            for match, place in zip(matches, places, strict=False)
            for word in match.fact.words | words(place.under)
            if word in mention.sentence.weights
        }
        return Tie(
            kind,
            mention.key,
            mention.context,
            places,
            () if kind == "unsure" else tuple(sorted(named)),
        )

    def _untied(self, mention: Mention) -> Traced:
        judgement = self.afresh(mention)
        same = self._by_text.get(mention.key, []) if judgement.kind != "holds" else []
        if judgement.kind != "traced" and not (mention.exempt or mention in self._listed):
            for n in same[:20]:  # a copy of a stale number is stale
                if not self._holds(mention, self._ties[n]):
                    return self._drift(
                        mention, self._ties[n]._replace(kind="unsure"), Pair(n, likeness=0)
                    )
        traced = self._from(mention, judgement)
        repeated = traced.tie and any(
            {*self._ties[n].places} & {*traced.tie.places} for n in same[:20]
        )
        return traced._replace(unpinned=traced.tie is not None and not repeated)

    def _from(self, mention: Mention, judgement: Judgement) -> Traced:
        kind, matches = judgement
        if kind in ("mismatch", "truncated"):
            return Traced(doubt=judgement)
        if kind == "none":
            return Traced()
        if kind == "false":
            self._false(mention, matches[0].value, matches[0].fact)
        tied: TieKind = "traced" if kind == "traced" else "unsure" if kind == "unsure" else "limit"
        return Traced(offer_of(mention, tied, matches), self.tie(mention, tied, matches))

    def _tied(self, mention: Mention, pair: Pair) -> Traced:
        tie = self._ties[pair.tie]
        if tie.kind == "given":
            same = not pair.edited and pair.likeness >= 0.5
            return (
                Traced(_GIVEN, tie._replace(context=mention.context))
                if same
                else self._untied(mention)
            )
        if tie.kind == "unsure" and mention in self._listed:
            return Traced()
        same_sense = set(tie.named) <= mention.sentence.weights.keys()
        if tie.kind == "limit":
            return (
                self._limit(mention, tie)
                if same_sense and pair == Pair(pair.tie)
                else self._untied(mention)
            )
        if self._holds(mention, tie):
            return self._holding(mention, tie, pair, same_sense)._replace(unpinned=pair.edited)
        if pair.edited and same_sense:
            return self._edited(mention, tie, pair)
        if pair.edited or pair.likeness < 1 or not same_sense:
            # Other words may be about another fact, and then the tie does not pass to them.
            judgement = self.afresh(mention)
            best = judgement.matches[0] if judgement.kind == "traced" else None
            if pair.edited or (best and best.labelled > self._fit(mention, tie)):
                traced = self._from(mention, judgement)
                return traced._replace(unpinned=traced.tie is not None)
        return self._drift(mention, tie, pair)

    def _holding(self, mention: Mention, tie: Tie, pair: Pair, same_sense: bool) -> Traced:
        kind, matches = tie.kind, self._matches(mention, tie)
        if bound_of(mention.sentence) and pair.likeness < 1:
            return self._from(mention, self.afresh(mention))
        if kind == "unsure" or pair.likeness < 1 or not same_sense:
            judgement = self.afresh(mention)
            tied = {match.fact for match in matches}
            if judgement.kind == "traced" and (
                judgement.matches[0].fact in tied or judgement.matches[0].labelled
            ):
                return self._from(mention, judgement)
            if judgement.kind == "mismatch" and judgement.matches[0].labelled and kind != "unsure":
                return self._misplaced(mention, tie, judgement.matches[0])
            if not same_sense or (pair.likeness < 0.5 and not tie.named):
                kind = "unsure"
        return Traced(offer_of(mention, kind, matches), self.tie(mention, kind, matches))

    def _edited(self, mention: Mention, tie: Tie, pair: Pair) -> Traced:
        """The sentence is as it was, and its number no longer agrees with what it was about."""
        judgement, matches = self.afresh(mention), self._matches(mention, tie)
        swapped = any(n in self._vacated for n in self._by_text.get(mention.key, ())[:_MOST])
        if mention in self._in_sums and not (swapped or judgement.matches):
            # A slip in a sum's input may be too small to change its result.
            return Traced(unpinned=True)
        if mention in self._in_sums and not swapped:
            return self._from(mention, judgement)._replace(unpinned=True)
        restated = any(n.value == mention.number.value for n in read_prose(tie.text))
        if matches and (
            swapped or restated or (tie.kind == "traced" and judgement.kind in ("traced", "unsure"))
        ):
            return self._drift(mention, tie, pair)
        if matches and tie.kind == "traced" and judgement.kind in ("none", "mismatch"):
            if mention.exempt and mention not in self._listed:
                return self._drift(mention, tie, pair)
            return Traced(tie=tie, doubt=Judgement("mismatch", (matches[0],)))
        traced = self._from(mention, judgement)
        return traced._replace(unpinned=traced.tie is not None)

    def _limit(self, mention: Mention, tie: Tie) -> Traced:
        bound, matches = bound_of(mention.sentence), self._matches(mention, tie)
        if not bound:
            return self._untied(mention)
        if not matches:
            return self._drift(mention, tie, Pair(0))
        holds = bound.holds(matches[0].value, mention.number.value)
        return self._from(mention, Judgement("holds" if holds else "false", tuple(matches)))

    def _false(self, mention: Mention, value: Decimal, fact: Fact) -> None:
        bound, number = bound_of(mention.sentence), mention.number
        shown = brief(value.scaleb(2)) + "%" if number.percent else brief(value)
        problem = mention.where(self._findings.source).problem(
            "false-claim",
            f"the prose says {bound.relation if bound else ''} {number.text},"
            f" the code gives {shown}",
            "reword the sentence; if the bound is about something else,"
            f" write [{number.text}](=given)",
            label=fact.quote,
        )
        self._findings.problems.append(problem)
        self.ask(mention, problem, ())

    def _misplaced(self, mention: Mention, tie: Tie, meant: Match) -> Traced:
        """The words around a tied number were changed into those of another fact."""
        problem = self._findings.drift(
            mention,
            meant.value,
            meant.fact.quote,
            "the sentence is about another value now",
            self._way_out(mention),
        )
        self.ask(mention, problem, [meant, *self._matches(mention, tie)])
        return Traced(Offer("unsure", meant.fact.quote), tie)

    def _drift(self, mention: Mention, tie: Tie, pair: Pair) -> Traced:
        number, matches = mention.number, self._matches(mention, tie)
        moved = [match for match in matches if not agrees(match.value, number)]
        others = (
            [m for m in self.judge.sources(mention)[:3] if m.fact.shown]
            if pair.edited or not moved
            else []
        )
        if not moved:
            gone = next(place for place in tie.places if not self._facts.find(place))
            problem = mention.where(self._findings.source).problem(
                "drift",
                f"the prose says {number.text}, and the place it came from is gone",
                f"if it was only renamed, {self._retie(mention)};"
                " otherwise correct the number or bind it",
                label=f"was: {gone.script} {gone.key}",
                detail=f"now: {others[0].fact.quote}" if others else "",
            )
            self._findings.problems.append(problem)
        else:
            found = tuple(map(self._facts.find, tie.places))
            values = tuple(
                match.value for match in sorted(matches, key=lambda m: m.fact.quantum or 0)
            )
            drift = Drift(
                mention,
                tie,
                pair,
                found,
                values,
                mention in self._in_sums,
                self._contested(mention, tie, pair),
            )
            reason, value = obstacle(drift), agreed_value(drift)
            shown = next((match for match in moved if match.value == value), moved[0])
            problem = self._findings.drift(
                mention,
                shown.value,
                shown.fact.quote,
                reason,
                self._way_out(mention),
                candidates(mention, matches) if reason and len(matches) > 1 else "",
            )
            if len(matches) > 1 and tie.kind == "unsure":
                self._findings.problems[-1] = problem = replace(
                    problem,
                    message=(
                        f"the prose says {number.text}, and a value that it may quote has moved"
                    ),
                    label="",
                )
        if problem not in self._findings.fixable:
            self.ask(mention, problem, [*matches, *others])
        account: Kind = "unsure" if tie.kind == "unsure" else "traced"
        return Traced(Offer(account, matches[0].fact.quote if matches else ""), tie)

    def ask(
        self,
        mention: Mention,
        problem: Problem,
        matches: Sequence[Match],
        *,
        acceptable: bool = False,
    ) -> None:
        """Notes a question for `review`."""
        choices = {}
        for match in matches[:9]:
            agreeing = agrees(match.value, mention.number)
            edits = () if agreeing else tuple(self._findings.edits_for(mention, match.value))
            if agreeing or (
                edits and mention not in self._in_sums and not bound_of(mention.sentence)
            ):
                text = (
                    mention.key
                    if agreeing
                    else rewrite(mention.number, mention.passage.text, match.value).text
                )
                tie = self.tie(mention, "traced", [match])._replace(
                    text=tie_text(text, mention.number.percent)
                )
                choices[match.fact] = Choice(f"{text}  {with_value(match)}", tie, edits)
        before, after = (
            " ".join(side.replace(OPAQUE, "…").split(" ")) for side in mention.sentence[:2]
        )
        sentence = " ".join(
            f"{' | '.join(mention.passage.headers)} {before}«{mention.number.text}»{after}".split()
        )
        given = Tie("given", mention.key, mention.context)
        self._findings.questions.append(
            Question(
                problem.where, problem.message, sentence, tuple(choices.values()), given, acceptable
            )
        )

    def _contested(self, mention: Mention, tie: Tie, pair: Pair) -> bool:
        if pair.likeness == 1:
            return False
        fit = self._fit(mention, tie)
        tied = {match.fact for match in self._matches(mention, tie)}
        rivals = (m for m in self.judge.subjects(mention)[:5] if m.fact not in tied)
        better = any(rival.labelled > fit for rival in rivals)
        return better or any(
            self._holds(mention, self._ties[n]) for n in self._drifted[:_MOST] if n != pair.tie
        )

    def _matches(self, mention: Mention, tie: Tie) -> list[Match]:
        found = ((self._facts.find(place), place.reading) for place in tie.places)
        value = mention.number.value
        return [
            self.judge.scorer.as_source(
                mention, now.fact, reading, 1, reading.of(now.fact.value) == value
            )
            for now, reading in found
            if now
        ]

    def _fit(self, mention: Mention, tie: Tie) -> float:
        return max((match.labelled for match in self._matches(mention, tie)), default=0)

    def _holds(self, mention: Mention, tie: Tie) -> bool:
        return self._agrees(mention.number, tie)

    def _agrees(self, number: Number, tie: Tie) -> bool:
        """A traced quantity may lose one of its names. Any candidate of an unsure one counts."""
        found = [(self._facts.find(place), place.reading) for place in tie.places]
        there = [reading.of(now.fact.value) for now, reading in found if now]
        enough = len(there) == len(found) or (there and tie.kind == "traced")
        return bool(there and enough) and all(agrees(value, number) for value in there)

    def _retie(self, mention: Mention) -> str:
        return f"run `{COMMAND} pin --retie {shell_word(mention.where(self._findings.source).row)}`"

    def _way_out(self, mention: Mention) -> str:
        return (
            f", or choose in `{COMMAND} review`; if it is right and means another value,"
            f" {self._retie(mention)}"
        )

    @cached_property
    def _by_text(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for n, tie in enumerate(self._ties):
            if tie.kind in ("traced", "unsure"):
                found[tie.text].append(n)
        return dict(found)

    @cached_property
    def _vacated(self) -> set[int]:
        return {pair.tie for pair in self._pairs.values() if pair.edited}

    @cached_property
    def _drifted(self) -> list[int]:
        tied = (n for found in self._by_text.values() for n in found)
        return [
            n
            for n in tied
            if not any(self._agrees(x, self._ties[n]) for x in read_prose(self._ties[n].text)[:1])
        ]


def _without_own_labels(found: dict[Mention, Traced]) -> dict[Mention, Traced]:
    """In "of 200 questions, 533 words", a 200 that is traced itself does not label the 533."""
    own: dict[int, set[str]] = defaultdict(set)
    for mention, (_, tie, _, _) in found.items():
        if tie and tie.kind == "traced" and all(place.of == 1 for place in tie.places):
            own[id(mention.passage)] |= words(mention.number.text)
    for mention, traced in found.items():
        if (tie := traced.tie) and tie.named and all(place.of == 1 for place in tie.places):
            named = tuple(
                w for w in tie.named if not (w[0].isdigit() and w in own[id(mention.passage)])
            )
            found[mention] = traced._replace(tie=tie._replace(named=named))
    return found
