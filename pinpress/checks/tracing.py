"""Ties plain numbers to the places they came from, and checks the ties that the snapshot holds."""

from collections.abc import Collection, Sequence
from decimal import Decimal

from pinpress.checks.evidence import Evidence
from pinpress.checks.mentions import Findings, Mention
from pinpress.checks.pairing import Pair, pair_up
from pinpress.model.accounts import Place, Snapshot, Tie
from pinpress.model.problems import COMMAND
from pinpress.numbers.agreement import agrees, brief, rewrite
from pinpress.numbers.reading import Number, read_numbers


class Tracer:
    def __init__(self, evidence: Evidence, snapshot: Snapshot | None, findings: Findings) -> None:
        self._evidence = evidence
        self._snapshot = snapshot
        self._findings = findings

    def trace(self, mentions: Sequence[Mention], retie: Collection[int]) -> tuple[Tie, ...]:
        """Settles what can be traced, and returns the ties that `pin` would write."""
        old = self._snapshot.ties if self._snapshot else ()
        pairs, edited = pair_up(
            mentions, old, self._drifted, lambda m, tie: self._holds(m.number, tie.places)
        )
        sums_hold = not any(p.code == "arithmetic" for p in self._findings.problems)
        ties = []
        for mention in mentions:
            pair = pairs.get(mention)
            if pair and retie and mention.where(self._findings.source).line in retie:
                pair = None
            places = pair.tie.places if pair else self._afresh(mention)
            if not places:
                if (
                    sums_hold
                    and mention.in_sum
                    and mention.account == "worked"
                    and mention in edited
                ):
                    self._cut_loose(mention, edited[mention])
                continue
            if pair and not self._holds(mention.number, places):
                self._drift(mention, pair)
            elif pair:  # under today's names, should its rows now be told apart in another way
                places = tuple(
                    sorted({new for place in places for new in self._evidence.today(place)})
                )
            if self._snapshot and (pair is None or pair.corrected):
                self._unpinned(mention, places)
            self._settle(mention, places)
            ties.append(Tie(mention.key, mention.context(), places))
        return tuple(ties)

    def unaccounted(self, mention: Mention) -> None:
        number = mention.number
        nearest = [
            f"  {brief(value, number)}  {self._evidence.describe(place)}"
            for value, place in self._evidence.nearest(number)
        ]
        expression = (
            self._evidence.nearest_variable(number) or f"{next(iter(self._evidence.runs))}.variable"
        )
        self._findings.problems.append(
            mention.where(self._findings.source).problem(
                "unaccounted",
                f"{number.text} is not a number that the post's scripts give",
                f"correct it; or bind it, like [{number.text}](={expression});"
                f" or, if it is no result, write [{number.text}](=given)",
                detail="\n".join(["the nearest values are", *nearest]) if nearest else "",
            )
        )

    def _afresh(self, mention: Mention) -> tuple[Place, ...]:
        return () if mention.surely_no_result else self._evidence.trace(mention.number)

    def _holds(self, number: Number, places: Sequence[Place]) -> bool:
        found = [self._evidence.find(place).values for place in places]
        return not number.notation and all(
            values and all(agrees(value, number) for value in values) for values in found
        )

    def _drifted(self, tie: Tie) -> bool:
        return not any(self._holds(number, tie.places) for number in read_numbers(tie.text)[:1])

    def _settle(self, mention: Mention, places: Sequence[Place]) -> None:
        """Names the likeliest of the places: the closest in value, since others match by chance."""
        size = abs(mention.number.value)
        values = {
            p: v for p in places for v in self._evidence.find(p._replace(negated=False)).values
        }
        best = min(values, key=lambda p: (abs(abs(values[p]) - size), p.column), default=places[0])
        # The variable behind a printed number has more digits to show.
        behind = [p for p in values if not p.column and p.script == best.script]
        if best.column and len({values[p] for p in behind}) == 1 and not mention.number.whole:
            best = behind[0]
        more = f" (one of {len(places)} places that match)" * (len(places) > 1)
        source = self._evidence.quote(best) + more
        if mention.account == "worked":
            mention.source += f"; tied to {source}"
        else:
            mention.settle("traced", source, values.get(best))

    def _cut_loose(self, mention: Mention, tie: Tie) -> None:
        """A slip in a sum's input can be too small to change its rounded result."""
        self._findings.problems.append(
            mention.where(self._findings.source).problem(
                "unpinned",
                f"{mention.number.text} stands where {tie.text} was tied, and no script gives it",
                f"restore it; or, if the sum no longer quotes a result, run `{COMMAND} pin`",
                label=f"was: {self._evidence.describe(tie.places[0])}",
            )
        )

    def _unpinned(self, mention: Mention, places: Sequence[Place]) -> None:
        self._findings.problems.append(
            mention.where(self._findings.source).problem(
                "unpinned",
                f"{mention.number.text} is not tied to its source yet",
                f"if that is where it comes from, run `{COMMAND} pin`",
                label=self._evidence.describe(places[0]),
            )
        )

    def _drift(self, mention: Mention, pair: Pair) -> None:
        number, where = mention.number, mention.where(self._findings.source)
        target = f"{where.file}:{where.line}"
        retie = f"run `{COMMAND} pin --retie {target if ' ' not in target else repr(target)}`"
        found = {place: self._evidence.find(place) for place in pair.tie.places}
        if gone := [place for place, now in found.items() if not now.values]:
            elsewhere = self._evidence.trace(number)
            self._findings.problems.append(
                where.problem(
                    "drift",
                    f"the prose says {number.text}, and the place it came from is gone",
                    f"if it was only renamed, {retie}; otherwise correct the number or bind it",
                    label=f"was: {self._evidence.describe(gone[0])}",
                    detail=f"now: {self._evidence.describe(elsewhere[0])}" if elsewhere else "",
                )
            )
            return
        values = [(value, place) for place, now in found.items() for value in now.values]
        moved = [(value, place) for value, place in values if not agrees(value, number)]
        everywhere = [value for value, _ in values]
        # Printed as 0.42 and held as 0.4213, the place with more digits gives the number to write.
        agreed = next(
            (item for item in moved[:50] if self._suits_all(mention, item[0], everywhere)), None
        )
        obstacle = ""
        if agreed is None:
            obstacle = "the places it is tied to disagree"
        elif pair.doubtful or not all(
            now.certain and not self._evidence.has_moved_nearby(place, number)
            for place, now in found.items()
        ):
            obstacle = "it is not certain which value is meant"
        value, place = agreed or moved[0]
        origin = "minus " * place.negated + self._evidence.describe(place)
        self._findings.drift(
            mention, value, origin, obstacle, f"; if it is right and means another value, {retie}"
        )

    def _suits_all(self, mention: Mention, value: Decimal, values: Sequence[Decimal]) -> bool:
        number = mention.number
        rewritten = rewrite(number, mention.passage.text, value)
        if rewritten.obstacle:
            return (
                len({rewrite(number, mention.passage.text, other).obstacle for other in values})
                == 1
            )
        shared = "%" * (number.percent and not read_numbers(rewritten.text)[0].percent)
        new = read_numbers(rewritten.text + shared)[0]._replace(hedged=number.hedged)
        return all(agrees(other, new) for other in values)
