"""Judges the ties of a format 1 snapshot again, and gives them today's form."""

import re
from collections.abc import Collection, Sequence

from pinpress.checks.comparing.pairing import Pair, pair_up
from pinpress.checks.prose.bounds import bound_of
from pinpress.checks.prose.mentions import Mention
from pinpress.checks.tracing import Tracer
from pinpress.facts.code import Code
from pinpress.facts.index import Facts
from pinpress.facts.noise import steady
from pinpress.facts.outputs import output_facts
from pinpress.model.accounts import OldPlace, OldTie, Snapshot, Tie
from pinpress.model.facts import Fact, Place, Reading
from pinpress.model.outputs import Output
from pinpress.model.runs import Run, RunResult, Table
from pinpress.numbers.agreement import agrees
from pinpress.snapshots.format1 import OldPrintout, old_cell_keys


def old_context(mention: Mention) -> str:
    text, number = mention.passage.text, mention.number
    before, after = (
        text[max(number.start - 100, 0) : number.start],
        text[number.end : number.end + 80],
    )
    if mention.passage.kind == "pre":
        before, after = before.rpartition("\n")[2], after.partition("\n")[0]
    left, right = (re.findall(r"[^\W\d]+|\d[\d.,]*", part) for part in (before, after))
    return " ".join("#" if word[0].isdigit() else word for word in (*left[-4:], "@", *right[:3]))


class OldTies:
    def __init__(self, snapshot: Snapshot, facts: Facts, tracer: Tracer) -> None:
        self._old = snapshot.old_ties or ()
        self._facts = facts
        self._tracer = tracer
        self._outputs = snapshot.outputs
        self._printouts: dict[str, tuple[OldPrintout, dict[tuple[int, int], Fact]]] = {}
        self.had_ties: set[Mention] = set()

    def migrated(self, mentions: Sequence[Mention]) -> tuple[list[Tie], dict[Mention, Pair]]:
        ties: list[Tie] = []
        pairs = {}
        paired = pair_up(mentions, [tie[:2] for tie in self._old], old_context)
        texts = {tie.text for tie in self._old}
        self.had_ties = {
            m for m in mentions if m.key in texts and not (m in paired and paired[m].edited)
        }
        for mention, pair in paired.items():
            if tie := self._judged(mention, self._old[pair.tie]):
                pairs[mention] = pair._replace(
                    tie=len(ties), likeness=pair.likeness if pair.likeness < 0.5 else 1
                )
                ties.append(tie)
        return ties, pairs

    def _judged(self, mention: Mention, old: OldTie) -> Tie | None:
        """None if the number is now read as a bound, or its places are no facts any more."""
        judge, matches, gone = self._tracer.judge, [], []
        for place in old.places:
            facts = self._find(place)
            if facts is None:
                gone.append(Place(place.script, place.key))
            for fact in facts or ():
                # Whether it agreed exactly when it was tied is no longer known.
                matches.append(
                    judge.scorer.as_source(
                        mention, fact, Reading(place.negated), len(old.places), mention.number.whole
                    )
                )
        holds = not gone and all(agrees(match.value, mention.number) for match in matches)
        if not (matches or gone) or (holds and bound_of(mention.sentence)):
            return None
        matches.sort(key=lambda match: -match.score)
        chosen = self._tracer.afresh(mention) if holds else judge.choose(mention, matches)
        if chosen.kind == "traced" and not gone:
            return self._tracer.tie(mention, "traced", chosen.matches)._replace(text=old.text)
        tie = self._tracer.tie(mention, "unsure", matches)
        return tie._replace(text=old.text, places=(*tie.places, *gone))

    def _find(self, place: OldPlace) -> list[Fact] | None:
        """None if the place is gone, and empty if it holds what is no fact, like a date."""
        run = next((r for r in self._facts.runs.values() if r.script.label == place.script), None)
        if run is None:
            return None
        if place.column:
            return self._printed(run, place)
        if found := self._facts.find(Place(place.script, place.key)):
            return [found.fact]
        return self._in_a_table(run, place)

    def _printed(self, run: Run, place: OldPlace) -> list[Fact] | None:
        """Looked up in the output as it was pinned, and from there by today's names."""
        if place.script not in self._printouts:
            lines = self._outputs.get(f"output {place.script}", ())
            then = Run(run.script, RunResult(cells=((Output.printed("\n".join(lines)),),)))
            now = steady(lines, self._facts.volatile) == self._facts.outputs.get(
                f"output {place.script}"
            )
            facts = self._facts.all if now else list(output_facts(then, Code(run.script), []))
            spots = {
                f.spot: f for f in facts if f.kind == "printed" and f.origin.script == place.script
            }
            self._printouts[place.script] = OldPrintout(lines), spots
        printout, spots = self._printouts[place.script]
        found = []
        for row in printout.rows(place):
            for number in printout.lines[row].numbers[place.column - 1 : place.column]:
                # A date's numbers counted as columns then, so the value says which is meant.
                on_line = (spots.get((row + 1, n)) for n in range(place.column, 0, -1))
                if fact := next((f for f in on_line if f and f.value == number.value), None):
                    found.append(self._today(fact, spots.values()))
        return (
            None if None in found or not printout.rows(place) else [fact for fact in found if fact]
        )

    def _today(self, fact: Fact, then: Collection[Fact]) -> Fact | None:
        if self._facts.has(fact):
            return fact
        alike = [other for other in then if other.key == fact.key]
        own = (h for h in fact.headings if sum(h in other.headings for other in alike) == 1)
        found = self._facts.find(
            Place(fact.origin.script, fact.key, next(own, ""), alike.index(fact) + 1, len(alike))
        )
        if found is None:  # bare numbers are named by their cell's code, which the snapshot lacks
            return next(
                (
                    f
                    for f in self._facts.all
                    if (f.kind, f.origin.script, f.spot)
                    == (fact.kind, fact.origin.script, fact.spot)
                    and not (f.words or fact.words)
                ),
                None,
            )
        return found.fact if found.certain or found.fact.value == fact.value else None

    def _in_a_table(self, run: Run, place: OldPlace) -> list[Fact] | None:
        tables = dict(run.result.tables)
        for name, leaves in run.result.small.items():
            tables |= {
                name + path: leaf for path, leaf in leaves if isinstance(leaf, Table) and path
            }
        key = re.sub(r" number \d+$", "", place.key)
        for name, table in tables.items():
            if key.startswith(f"{name}.columns["):
                return []
            if key.startswith(name) and (spot := old_cell_keys(name, table).get(key)):
                return [
                    fact
                    for fact in self._facts.all
                    if fact.spot == spot
                    and fact.origin.script == place.script
                    and fact.key.startswith(f"{name}: ")
                ][int(place.key[len(key) + 8 :] or 1) - 1 :][:1]
        return None
