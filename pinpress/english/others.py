"""Tells where a sentence may give a number as someone else's figure, or as a yardstick.

A paper's figure or a target may equal a result on purpose, and must not follow it when it moves.
These signs can't be complete, so `review` shows every number that `fix` has rewritten.
"""

import re

from pinpress.english.cues import any_of
from pinpress.english.sentences import Sentence
from pinpress.english.words import snowball
from pinpress.model.documents import Passage
from pinpress.numbers.reading import Number
from pinpress.patterns import regex

# A number after these is another's, or of another time, though it may equal a result.
_CREDITED = any_of(
    r"""papers? literature published textbooks? datasheets? et.al study.(?:reports|found|finds)
    advertis\w+ originally previously formerly ago last.(?:year|quarter|month|week|season|time)
    (?:previous|earlier|last|first|original|old).(?:post|study|version|draft|run|try|attempt|work)"""
)
# After these it may be what someone said, what ought to come out, what might, or what once did.
_YARDSTICK = any_of(
    r"""according reports (?<!we.)(?<!I.)reported official\w* claim(?:s|ed) wrote said
    (?<!this.)(?<!that.)says theor\w+ analytic\w* exact true(?!.(?:pos|neg)) known nominal expect\w*
    should ought targets? goal aim(?:s|ed)? hop(?:e|es|ed) want(?:s|ed)? we.need budget\w*
    chance.level guess\w* suppos\w+ imagine assum\w+ if unless would before.(?:we|I|the) earlier
    previous yesterday used.to as.of at.first (?:half|mid)way humans? state.of.the.art sota
    leaderboard"""
)
# Whose figure it is, or of which year. "Cohen's d" and "Welch's test" only name a method.
_METHOD = r"(?:\w|alpha|kappa|rho|tau|test|correction|correlation|method|rule)\b"
_OWNER = regex(
    r"\b(?!(?:It|That|Here|There|What|Let|Today)['’])[A-Z]\w+"
    rf"(?=(?:['’]s|(?<=s)['’]) (?!{_METHOD}))"
    r"|\b(?i:his|hers?|theirs?)\b|(?<=\b[Ii]n )(?:19|20)\d\d\b"
)
_DENIAL = regex(r"(?i)(?:\b(?:not|never|no longer)|n['’]t)(?: \w+){0,2} \W?$")
_CITATION = regex(r"(?<!\w)@\w|[A-Z][^\W\d]+\.?(?:,? \(?|, )(?:19|20)\d\d[a-z]?\)")
_OWN_AGAIN = regex(r"(?i)\b(?:we|our|ours|I|my|mine|here|now|today)\b")
_WORD = regex(r"[^\W\d_]+|\d+")


def is_credited(sentence: Sentence, passage: Passage, known: str) -> bool:
    """To another source, or another time. `known` is how the results themselves are worded."""
    return _is_cued(_CREDITED, sentence, passage, known)


def may_be_a_yardstick(number: Number, sentence: Sentence, passage: Passage, known: str) -> bool:
    before = passage.text[: number.start]
    in_marks = before.count("“") > before.count("”") or before.count('"') % 2 == 1
    quoted = in_marks or any(number.start in aside for aside in passage.asides)
    cited = any(map(_CITATION.search, (sentence.before, sentence.after)))
    cues = (_CREDITED, _YARDSTICK, _OWNER)
    return quoted or cited or any(_is_cued(cue, sentence, passage, known) for cue in cues)


def is_denied(sentence: Sentence) -> bool:
    return bool(_DENIAL.search(sentence.before))


def _is_cued(cue: re.Pattern[str], sentence: Sentence, passage: Passage, known: str) -> bool:
    """Unless the results have that word too, as `target = 0.9` does."""
    before, after = sentence.clause
    earlier = sentence.before.removesuffix(before)
    carried = "" if _OWN_AGAIN.search(before) else _OWN_AGAIN.split(earlier)[-1]
    found = cue.findall(" | ".join([*passage.headers, carried + before, after]))
    return bool(found) and not _stems(" ".join(found)) <= _stems(known)


def _stems(text: str) -> set[str]:
    """With "if" and "their", which are cues here."""
    return {snowball(word) for word in _WORD.findall(text.lower())}
