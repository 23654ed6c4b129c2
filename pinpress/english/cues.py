"""The English words that announce a step, a role or a judgement. None of them decides alone."""

import re

from pinpress.model.snapshots import Operation
from pinpress.patterns import regex


def _any(words: str, more: str = "") -> re.Pattern[str]:
    return regex(rf"(?i)\b(?:{'|'.join(words.split())})\b{more}")


_COMPARATIVE = r"""more less fewer better worse (?:high|low|larg|small|bigg|great|fast|slow|quick
|long|short|cheap|dear|heavi|light|old|young|earli|lat|clos|wid|narrow|deep|strong|weak|hard|easi
|hott|cold|warm|cool|tall|tight|steep|busi)er""".replace("\n|", "|")
_SUPERLATIVE = r"(?!(?:inter|for|harv|requ|sugg|inv|cont|mod|hon|dig|near)est\b)\w{3,}est"
_MOVED = r"""ris(?:e|es|ing|en) rose fall(?:s|ing|en)? fell drop\w* gain\w* increas\w+ decreas\w+
    improv\w+ reduc\w+ cut(?:s|ting)? sav(?:e|es|ed|ing) grow\w* grew shr[iau]nk\w* climb\w* jump\w*
    declin\w+ los(?:e|es|ing) lost shav\w+ worsen\w*"""

STEPS: dict[Operation, re.Pattern[str]] = {
    "sum": _any(r"total\w* together combined overall altogether sum both all remaining"),
    "difference": _any(
        rf"""{_COMPARATIVE} {_MOVED} gap differ\w* points? pp by ahead behind clear apart margin
        lead\w* extra excess short remain\w* other rest leav\w+ left up down spread range"""
    ),
    "ratio": _any(
        r"times ratio factor \w*fold share fraction per every each speed-?up of",
        "|[×%]|^x|^ (?:\\w+ )?an? \\w",
    ),
    "change": _any(rf"{_COMPARATIVE} {_MOVED} up down above below off by chang\w+"),
    "share": _any(r"share fraction proportion rate of", "|%"),
}
SUMMARIES = {
    "largest": _any(r"best worst top peak\w* most max\w* winn\w+ wins \w{3,}est record up to"),
    "smallest": _any(r"best worst bottom\w* least min\w* winn\w+ wins \w{3,}est"),
    "first": _any(r"first initial\w* start\w* begin\w* began"),
    "last": _any(r"last final\w* end\w* finish\w* eventual\w* latest"),
    "count": _any(r"there all of we"),
    "sum": _any(r"total\w* together combined overall altogether sum\w* all"),
    "mean": _any(r"mean average\w* typical\w*"),
    "standard deviation": _any(r"deviation std sd spread", "|±"),
}
ROLE = _any(
    rf"""best worst top bottom peak\w* most least max\w* minim\w+ winn\w+ wins first last final\w*
    initial\w* {_SUPERLATIVE}"""
)
OPPOSITE = _any(
    r"error wrong miss mis\w+ remain\w* rest other not fail\w* unexplained incorrect\w* left else"
)
SUPPOSED = _any(
    r"""if suppose imagine assume assuming say example e\.g instance typically usually often would
    could might should whether unless previous(?:ly)? earlier originally published paper"""
)
# A number after these is another's, or of another time, though it may equal a result.
CREDITED = _any(
    r"""papers? literature published textbooks? datasheets? et.al study.(?:reports|found|finds)
    advertis\w+ originally previously formerly ago last.(?:year|quarter|month|week|season|time)
    (?:previous|earlier|last|first|original|old).(?:post|study|version|draft|run|try|attempt|work)"""
)
# After these it may be what someone said, what ought to come out, what might, or what once did.
YARDSTICK = _any(
    r"""according reports (?<!we.)(?<!I.)reported official\w* claim(?:s|ed) wrote said
    (?<!this.)(?<!that.)says theor\w+ analytic\w* exact true(?!.(?:pos|neg)) known nominal expect\w*
    should ought targets? goal aim(?:s|ed)? hop(?:e|es|ed) want(?:s|ed)? we.need budget\w*
    chance.level guess\w* suppos\w+ imagine assum\w+ if unless would before.(?:we|I|the) earlier
    previous yesterday used.to as.of at.first (?:half|mid)way humans? state.of.the.art sota
    leaderboard"""
)
# Whose figure it is, or of which year. "Cohen's d" and "Welch's test" only name a method.
_METHOD = r"(?:\w|alpha|kappa|rho|tau|test|correction|correlation|method|rule)\b"
OWNER = regex(
    r"\b(?!(?:It|That|Here|There|What|Let|Today)['’])[A-Z]\w+"
    rf"(?=(?:['’]s|(?<=s)['’]) (?!{_METHOD}))"
    r"|\b(?i:his|hers?|theirs?)\b|(?<=\b[Ii]n )(?:19|20)\d\d\b"
)
DENIAL = regex(r"(?i)(?:\b(?:not|never|no longer)|n['’]t)(?: \w+){0,2} \W?$")
CITATION = regex(r"(?<!\w)@\w|[A-Z][^\W\d]+\.?(?:,? \(?|, )(?:19|20)\d\d[a-z]?\)")
# These pick a row by its rank, as those of ROLE do.
PICKING = _any(
    rf"""the.(?:{"|".join(_COMPARATIVE.split())}) los(?:er|ing) middle runner\w*
    (?<!\ba.)(?<!per.)second third next"""
)
SUBJECT = regex(r"(?i)\b(\w+)(?: (?:is|are|was|were|comes?|came|does|did)(?: the)?)? $")
COUNTED = _any(r"two three four five six seven eight nine ten eleven twelve both all none every")
# What these say stays true while values keep their order and their signs.
RANKING = _any(
    rf"""{_COMPARATIVE} {_MOVED} {_SUPERLATIVE} best worst most least top\w* bottom\w* first second
    third last than wins? won(?!['’]) winn\w+ beat\w* outperform\w* overt[ao]\w+ trail\w*
    lead(?:s|er)? ahead behind exceed\w* surpass\w*
    positive\w* negative\w* help(?:s|ed) hurts? works? worked"""
)
# These also say how much.
SIZING = _any(
    r"""doubl\w+ tripl\w+ halv\w+ half twice thrice quarters? thirds tenths? \w+fold
    (?:in)?significan\w+ negligibl\w+ dominat\w+ edges? match(?:es|ed)? tie[ds]? same equal\w*
    similar\w* alike identical unchanged stable flat barely hardly majority minority fail\w*
    converg\w+ diverg\w+ overfit\w* perfect\w* slight\w* substantial\w* marginal\w* dramatic\w*
    sharp\w* narrowly comfortabl\w+ clearly considerabl\w+ vastly magnitude"""
)
# So do these, of a result that stands with them. They are too common to mean anything without one.
APPRAISING = _any(
    r"""good bad poor\w* great excellent decent respectable fine acceptable tolerable impressive
    high low long short small large big tiny huge modest\w* strong\w* weak\w* close\w* far fast slow
    cheap expensive rare\w* common near\w* almost just only mere\w* well much little above below
    under over within enough still even tight"""
)
