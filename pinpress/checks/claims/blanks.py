"""`[?](=expression)`: a claim that leaves it to `fix` to write the value."""

from decimal import ROUND_HALF_UP, Decimal, localcontext

from pinpress.checks.findings import Findings
from pinpress.checks.prose.mentions import Mention
from pinpress.model.documents import Claim, Passage
from pinpress.model.problems import COMMAND
from pinpress.numbers.agreement import Rewrite, agrees, brief, is_whole
from pinpress.numbers.prose import read_prose
from pinpress.numbers.reading import Number
from pinpress.patterns import regex

_BLANK = regex(r"(?<![\w?)\]”\"'])\?(?!\?)")  # and not the end of a question
_PERCENT = regex(r"(?:(?:[-–]|\s?±\s?)[?\d.]+)?\s?(?:%|per ?cent\b)")
_PLAIN_WORDS = regex(r"[^\W_]+(?:[-_. ][^\W_]+)*")  # which mean nothing to Markdown or YAML
_DIGITS = 3


def blanks_in(claim: Claim, passage: Passage) -> list[Mention]:
    found = (
        m.start() + claim.start for m in _BLANK.finditer(passage.text[claim.start : claim.end])
    )
    return [
        Mention(Number(at, at + 1, "?", Decimal(0), Decimal(1), (at, at + 1)), passage)
        for at in found
    ]


def report_blank(blank: Mention, value: Decimal | str, findings: Findings) -> None:
    at, passage = blank.number.start, blank.passage.text
    if isinstance(value, str):
        text, shown = value, f"“{value[:200]}”"
        is_plain = len(value) <= 200 and _PLAIN_WORDS.fullmatch(value)
        obstacle = "" if is_plain else "the value is not a few plain words"
    else:
        text, shown = rounded(value, percent=bool(_PERCENT.match(passage, at + 1))), brief(value)
        obstacle = _misreading(passage, at, text, value)
    where, message = blank.where(findings.source), f"this is not filled in; the code gives {shown}"
    fixable = where.problem("drift", message, f"run `{COMMAND} fix`, which writes {text}")
    new = Rewrite(text, ((at, at + 1, text),))
    if obstacle or not findings.offer_to_mend(blank, new, fixable):
        help = f"{obstacle or 'markup runs through it'}, so write it by hand"
        findings.problems.append(where.problem("drift", message, help))


def _misreading(passage: str, at: int, text: str, value: Decimal) -> str:
    """Why `text` in that place would not be read as the value. Other blanks will be numbers."""
    filled = _BLANK.sub("1", passage)
    before, after = filled[:at], filled[at + 1 :]
    number = next((n for n in read_prose(before + text + after) if n.start <= at < n.end), None)
    if not (number and agrees(value, number)):
        return "the value can't be written in this form"
    if number.percent and abs(value) > 1:
        return "the value is over 1 and may be a percentage already, which needs `/ 100`"
    return ""


def rounded(value: Decimal, *, percent: bool = False) -> str:
    """To three digits, or to a whole number if it has more. What is only near 1 or 100% gets
    as many as show that, since those mean "all" or "no difference"."""
    if not value.is_finite():
        return brief(value)
    size = value.scaleb(2 * percent)
    with localcontext(rounding=ROUND_HALF_UP):
        if size and not -5 < size.adjusted() < 15:
            return format(size, f".{_DIGITS - 1}e").replace("+", "")
        places = 0 if is_whole(size) else max(_DIGITS - 1 - size.adjusted(), 0)
        while abs(round(value, places + 2 * percent)) == 1 != abs(round(value, 9)):
            places += 1
        text = format(size, f"z{',' * (abs(size) >= 10_000)}.{places}f")
    is_exact = abs(Decimal(text.replace(",", "")) - size) <= abs(size).scaleb(-12)
    return text.rstrip("0").removesuffix(".") if is_exact and places else text
