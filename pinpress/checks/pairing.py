"""Finds which number in the prose each of the snapshot's ties belongs to.

A tie follows its text. That alone fails when `fix` turns 0.416 into 0.421 while another 0.421
becomes 0.430, so a number may also be the correction of a tie that has drifted, and the words
around the numbers decide between the two readings.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from pinpress.checks.mentions import Mention
from pinpress.model.accounts import Tie


class Pair(NamedTuple):
    tie: Tie
    corrected: bool = False  # the number was edited to what the tie's places now give
    doubtful: bool = False  # it may be another number with the same text, so `fix` keeps off


def pair_up(
    mentions: Sequence[Mention],
    ties: Sequence[Tie],
    drifted: Callable[[Tie], bool],
    fits: Callable[[Mention, Tie], bool],
) -> tuple[dict[Mention, Pair], dict[Mention, Tie]]:
    """Each number's tie, and the ties that ended because their number was edited."""
    pairing = _Pairing(mentions, ties, [n for n, tie in enumerate(ties) if drifted(tie)], fits)
    pairing.by_context()
    pairing.by_correction()
    pairing.by_text()
    pairing.doubts()
    pairing.repeats()
    return pairing.pairs, pairing.edited


class _Pairing:
    def __init__(
        self,
        mentions: Sequence[Mention],
        ties: Sequence[Tie],
        drifted: list[int],
        fits: Callable[[Mention, Tie], bool],
    ) -> None:
        self.ties = ties
        self.drifted = drifted
        self.fits = fits
        self.pairs: dict[Mention, Pair] = {}
        self.edited: dict[Mention, Tie] = {}
        self.contexts = {mention: mention.context() for mention in mentions} if ties else {}
        self.free: dict[str, list[int]] = defaultdict(list)
        for n, tie in enumerate(ties):
            self.free[tie.text].append(n)
        self.all = {text: list(found) for text, found in self.free.items()}

    def by_context(self) -> None:
        """Where the words are untouched, each number stands where its tie was made."""
        ties: dict[str, list[int]] = defaultdict(list)
        mentions: dict[str, list[Mention]] = defaultdict(list)
        for n, tie in enumerate(self.ties):
            ties[tie.context].append(n)
        for mention, context in self.contexts.items():
            mentions[context].append(mention)
        drifted = set(self.drifted)
        for context, here in ties.items():
            found = mentions[context]
            if len(found) != len(here):
                found = [m for m in found if m.key in self.all or not m.surely_no_result]
            for mention, n in zip(found, here, strict=True) if len(found) == len(here) else ():
                if mention.key == self.ties[n].text:
                    self._take(mention, n)
                elif n in drifted and self.fits(mention, self.ties[n]):
                    self._take(mention, n, corrected=True)
                else:
                    self.edited[mention] = self.ties[n]

    def by_correction(self) -> None:
        """A number that no tie is left for may be a correction, which can free another in turn."""
        progress = bool(self.drifted)
        while progress:
            progress = False
            for mention in self._open():
                if not (self.free.get(mention.key) or mention.surely_no_result):
                    found = [
                        n
                        for n in self.drifted
                        if n in self.free[self.ties[n].text] and self.fits(mention, self.ties[n])
                    ]
                    if found:
                        self._take(
                            mention,
                            self._likest(mention, found),
                            corrected=True,
                        )
                        progress = True

    def by_text(self) -> None:
        waiting: dict[str, list[Mention]] = defaultdict(list)
        for mention in self._open():
            waiting[mention.key].append(mention)
        for text, mentions in waiting.items():
            free = self.free.get(text, [])
            options = [
                (m.exempt is None, self._likeness(m, self.ties[n]), -at, -n)
                for at, m in enumerate(mentions[:200])
                for n in free[:200]
            ]
            for _, likeness, at, n in sorted(options, reverse=True):
                mention = mentions[-at]
                if mention not in self.pairs and -n in free:
                    self._take(
                        mention,
                        -n,
                        doubtful=mention.exempt is not None
                        and mention.exempt.sure
                        and likeness < 0.3,
                    )

    def doubts(self) -> None:
        """A reworded number may instead be the correction of a tie that it fits, and resembles."""
        holders = {id(pair.tie): mention for mention, pair in self.pairs.items()}
        rivals = {}
        for mention, pair in self.pairs.items():
            if not pair.corrected and self.contexts[mention] != pair.tie.context:
                own = self._likeness(mention, pair.tie)
                for tie in (self.ties[n] for n in self.drifted):
                    if tie is not pair.tie and self.fits(mention, tie):
                        if id(tie) not in holders or self._likeness(mention, tie) > own:
                            rivals[mention] = tie
        before = dict(self.pairs)
        for mention, tie in rivals.items():
            other = holders.get(id(tie))
            if other is not None and rivals.get(other) is before[mention].tie:  # two values swapped
                self.pairs[mention] = Pair(tie, corrected=True)
            else:
                self.pairs[mention] = before[mention]._replace(doubtful=True)

    def repeats(self) -> None:
        """A new mention of a tied number shares its tie: a copy of a stale number is stale."""
        corrections = {mention.key for mention, pair in self.pairs.items() if pair.corrected}
        for mention in self._open():
            found = self.all.get(mention.key, [])
            if mention in self.edited:
                found = [n for n in found if n in self.drifted]
            if found and not mention.surely_no_result:
                best = self._likest(mention, found)
                self.pairs[mention] = Pair(self.ties[best], doubtful=mention.key in corrections)

    def _open(self) -> list[Mention]:
        return [mention for mention in self.contexts if mention not in self.pairs]

    def _take(
        self, mention: Mention, n: int, *, corrected: bool = False, doubtful: bool = False
    ) -> None:
        self.free[self.ties[n].text].remove(n)
        self.pairs[mention] = Pair(self.ties[n], corrected, doubtful)

    def _likest(self, mention: Mention, ties: list[int]) -> int:
        return max(ties[:200], key=lambda n: self._likeness(mention, self.ties[n]))

    def _likeness(self, mention: Mention, tie: Tie) -> float:
        a, b = (set(text.lower().split()) - {"@"} for text in (self.contexts[mention], tie.context))
        return len(a & b) / (len(a | b) or 1)
