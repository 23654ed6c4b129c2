"""Finds the passages that a snapshot has as unconfirmed, however they were moved or added to."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from pinpress.checks.prose.blocks import Block, as_key
from pinpress.english.words import names
from pinpress.garbage import remembered
from pinpress.model.snapshots import Reread

_KEPT = 0.6  # a sentence that keeps this share of its words has not been written anew
_COMMON = 50  # a word that more sentences have finds none of them, where a rarer one has


class Pending:
    def __init__(self, blocks: Sequence[Block]) -> None:
        self._blocks = blocks
        self._alike: dict[tuple[str, ...], list[Block]] = defaultdict(list)
        self._nth = {}
        for block in blocks:
            self._alike[block.keys].append(block)
            self._nth[block] = len(self._alike[block.keys])
        self._having = remembered(self._blocks_having)

    def entry(self, block: Block, reason: str, changes: str, *, minor: bool) -> Reread:
        of = len(self._alike[block.keys])
        return Reread(block.sentences, reason, changes, minor, self._nth[block], of)

    def find(self, rereads: Sequence[Reread]) -> dict[Block, Reread]:
        found: dict[Block, Reread] = {}
        searched = set()
        for reread in sorted(rereads, key=lambda reread: reread.minor):
            keys = tuple(map(as_key, reread.sentences))
            same = self._alike.get(keys, [])
            if len(same) == reread.of >= reread.nth:
                found.setdefault(same[reread.nth - 1], reread)
            elif keys not in searched:
                searched.add(keys)
                for block in (block for key in keys for block in self._having(key)):
                    found.setdefault(block, reread)
        return found

    def _blocks_having(self, key: str) -> list[Block]:
        return self._by_key.get(key) or list(self._with_most_of(key))

    def _with_most_of(self, key: str) -> Iterator[Block]:
        words = names(key)
        lists = sorted((self._by_word.get(word, []) for word in words), key=len)
        rare = [sentences for sentences in lists if 0 < len(sentences) <= _COMMON] or lists[:1]
        for block, other in Counter(sentence for sentences in rare for sentence in sentences):
            if len(words & names(other)) >= _KEPT * len(words):
                yield block

    @cached_property
    def _by_key(self) -> dict[str, list[Block]]:
        found = defaultdict(list)
        for block in self._blocks:
            for key in block.keys:
                found[key].append(block)
        return found

    @cached_property
    def _by_word(self) -> dict[str, list[tuple[Block, str]]]:
        found = defaultdict(list)
        for block in self._blocks:
            for key in block.keys:
                for word in names(key):
                    found[word].append((block, key))
        return found
