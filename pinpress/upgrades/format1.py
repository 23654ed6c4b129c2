"""Finds the facts that the ties of a format 1 snapshot lead to, and gives them format 2's form."""

import re
from collections.abc import Collection, Sequence

from pinpress.checks.comparing.pairing import pair_up
from pinpress.checks.explaining.candidates import Candidate, work_out
from pinpress.checks.explaining.first_look import FirstLook
from pinpress.checks.prose.mentions import Mention
from pinpress.checks.written import Written
from pinpress.facts.code import Code
from pinpress.facts.noise import steady
from pinpress.facts.outputs import output_facts
from pinpress.model.documents import Document
from pinpress.model.facts import Fact, Place
from pinpress.model.outputs import Output
from pinpress.model.runs import Run, RunResult, Table
from pinpress.model.snapshots import Reading
from pinpress.numbers.agreement import agrees
from pinpress.snapshots.lines import read_line
from pinpress.snapshots.old_formats import OldSnapshot, Place1, Tie1, Tie2
from pinpress.upgrades.format1_places import OldPrintout, old_cell_keys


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


class Format1:
    def __init__(
        self, snapshot: OldSnapshot, document: Document, look: FirstLook, written: Written
    ) -> None:
        self._old, self._outputs = snapshot.ties_1, snapshot.outputs
        self._document, self._look, self._facts = document, look, look.facts
        self._mentions = written.unclaimed
        self._pairs = pair_up(
            written.unclaimed, [(t.text, t.context) for t in self._old], old_context
        )
        self._printouts: dict[str, tuple[OldPrintout, dict[tuple[int, int], Fact]]] = {}

    def outputs(self) -> dict[str, tuple[str, ...]]:
        """It holds tables as they were rounded then."""
        now = self._facts.outputs
        return {
            name: now[name]
            if name.startswith("table") and _rounds_to(now.get(name, ()), old)
            else old
            for name, old in self._outputs.items()
        }

    def ties(self) -> tuple[Tie2, ...]:
        judged = (self._judged(m, self._old[pair.tie]) for m, pair in self._pairs.items())
        return tuple(filter(None, judged))

    def excused(self) -> set[Mention]:
        """What it had tied in some way, what it did not read, and what it had no source for."""
        texts, text = {tie.text for tie in self._old}, self._document.source.text
        return {
            m
            for m in self._mentions
            if (m.key in texts and not (m in self._pairs and self._pairs[m].edited))
            or m.number.form
            or (m.number.whole and m.passage.in_math(m.number.start))
            or "<code" in text[m.passage.offsets[0] - 6 : m.start]
        }

    def _judged(self, mention: Mention, old: Tie1) -> Tie2 | None:
        """None if the number is now read as a bound, or its places are no facts any more."""
        found, gone = list[Candidate](), []
        for place in old.places:
            facts, reading = self._find(place), Reading(place.negated)
            gone += [(Place(place.script, place.key), reading)] if facts is None else []
            found += (work_out(self._facts, "", [fact], reading) for fact in facts or ())
        holds = not gone and all(candidate.gives(mention) for candidate in found)
        if not (found or gone) or (holds and mention.bound):
            return None
        # Format 1 tied a number to all that had its digits, so the sentence has to pick among them.
        meant = self._look.meant_among(mention, found)
        sure = bool(meant) and not gone and self._pairs[mention].likeness >= 0.5
        kept = meant if sure and holds else found
        places = dict.fromkeys((self._facts.place(c.fact), c.reading) for c in kept)
        return Tie2("traced" if sure else "unsure", old.text, mention.context, (*places, *gone))

    def _find(self, place: Place1) -> list[Fact] | None:
        """None if the place is gone, and empty if it holds what is no fact, like a date."""
        run = next((r for r in self._facts.runs.values() if r.script.label == place.script), None)
        if run is None:
            return None
        if place.column:
            return self._printed(run, place)
        if found := self._facts.find(Place(place.script, place.key)):
            return [found.item]
        return self._in_a_table(run, place)

    def _printed(self, run: Run, place: Place1) -> list[Fact] | None:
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
        now = found.item
        return now if (found.by_name and now.firm) or now.value == fact.value else None

    def _in_a_table(self, run: Run, place: Place1) -> list[Fact] | None:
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


def _rounds_to(new: Sequence[str], old: Sequence[str]) -> bool:
    lines = [(read_line(a), read_line(b)) for a, b in zip(new, old, strict=False)]
    return len(new) == len(old) > 0 and all(
        a.words == b.words
        and all(
            x.value == y.value or (not y.value and agrees(x.value, y))
            for x, y in zip(a.numbers, b.numbers, strict=False)
        )
        for a, b in lines
    )
