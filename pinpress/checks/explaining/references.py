"""Tells where a sentence may give a number as another's figure, or as a yardstick.

A replication, a simulation or a target agrees with such a number on purpose, so the digits and the
labels fit, and yet the number must not follow the result when that moves.
"""

import re
from collections.abc import Iterable

from pinpress.checks.prose.mentions import Mention
from pinpress.english.cues import CITATION, DENIAL
from pinpress.model.facts import Fact
from pinpress.patterns import regex

_OWN_AGAIN = regex(r"(?i)\b(?:we|our|ours|I|my|mine|here|now|today)\b")
_WORD = regex(r"[^\W\d_]+|\d+")


def is_cued(cue: re.Pattern[str], mention: Mention, facts: Iterable[Fact]) -> bool:
    """Unless the facts have that word too, as `target = 0.9` does."""
    before, after = mention.sentence.clause
    earlier = mention.sentence.before.removesuffix(before)
    carried = "" if _OWN_AGAIN.search(before) else _OWN_AGAIN.split(earlier)[-1]
    found = cue.findall(" | ".join([*mention.passage.headers, carried + before, after]))
    if not found:
        return False
    known = " ".join(" ".join([f.key, f.quote, *f.headings, *f.context]) for f in facts)
    return not _stems(" ".join(found)) <= _stems(known)


def _stems(text: str) -> set[str]:
    """Not `facts.words`, which drops cues like "if" and "their" as filler."""
    return {word[:5] for word in _WORD.findall(text.lower())}


def is_quoted(mention: Mention) -> bool:
    before = mention.passage.text[: mention.number.start]
    in_marks = before.count("“") > before.count("”") or before.count('"') % 2 == 1
    return in_marks or any(mention.number.start in aside for aside in mention.passage.asides)


def is_denied(mention: Mention) -> bool:
    return bool(DENIAL.search(mention.sentence.before))


def is_cited(mention: Mention) -> bool:
    return any(map(CITATION.search, (mention.sentence.before, mention.sentence.after)))
