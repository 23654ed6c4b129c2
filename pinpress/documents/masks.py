"""Hides from the Markdown parser what it would misread, without moving a character.

Each mask is as long as what it covers, so the parser's offsets hold for the real text, and the
tree takes its text from there. A mask that lands in a code listing therefore does no harm.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import pyromark

from pinpress import limits
from pinpress.documents import inline
from pinpress.documents.autolinks import autolinks
from pinpress.documents.math_spans import Formula, find_formulas
from pinpress.patterns import regex

MASK = "\ue000"

_CALL = regex(
    r"^[ \t>]*(?:(?:[-+*]|\d{1,9}[.)])[ \t]+)?(\{\{[ \t]*(?:code|output|figure|table)[ \t]*\(.*)$",
    re.M,
)
_DIV = regex(r"^[ \t]*(:{3,}[ \t]*(?:\{.*\}.*|[\w-]+[ \t:]*|))$", re.M)
# A lone star between operands, or Python's power, is arithmetic and not emphasis.
_ARITHMETIC = regex(
    r"\*(?:(?<=[\d)%²³]\*)(?=[-−.]?[\d(]|sqrt|√)|(?<=\d\*)(?=[A-Za-z])|(?<=[A-Za-z]\*)(?=\d)"
    r"|(?<=[\d)]\*)\*(?=-?[\d(]))"
)
_STARS = regex(r"\\.|\*+|\n[ \t>]*\n", re.S)
_SITE_VARIABLE = regex(r"\]\((?:\{\{ *site\.(?:base)?url *\}\})+")
# Jupyter writes an attached image's name as it is, with any spaces and brackets.
_ATTACHMENT = regex(r"\]\(attachment:([^\n\"]{1,255}?\.\w{3,4})\)")
_CLAIM_PART = regex(r"""[()`]|"(?>(?:[^"\\\n]|\\.)*)"|'(?>(?:[^'\\\n]|\\.)*)'|\n[ \t>]*\n""")


class Masked(NamedTuple):
    text: str
    calls: dict[int, int]  # where each call starts, and ends
    claims: dict[int, int]  # where each claim ends, and where its expression starts
    divs: dict[int, int]  # where each `:::` line starts, and ends
    formulas: dict[int, Formula]  # by their start


def claim_end(text: str, start: int) -> int | None:
    """The offset after the bracket that closes the expression beginning at `start`."""
    depth = 1
    for part in _CLAIM_PART.finditer(text, start, start + limits.CLAIM_CHARS + 1):
        if part[0][0] in "\n`":
            return None
        depth += (part[0] == "(") - (part[0] == ")")
        if depth == 0:
            return part.end()
    return None


def mask(text: str, *, jupyter: bool = False, computed: bool = False) -> Masked:
    """A `computed` text may have inline expressions in its formulas and addresses."""
    computed = computed and inline.OPENING in text
    calls, claims = _calls(text) if "{{" in text else {}, _claims(text)
    divs = {found.start(1): found.end(1) for found in _DIV.finditer(text)} if ":::" in text else {}
    # As a heading, either may follow a paragraph, list or table with no blank line between.
    spans = [(start, "# " + MASK * (end - start - 2)) for start, end in (calls | divs).items()]
    spans += [(start, MASK * (end - 1 - start)) for end, start in claims.items()]
    spans += _in_targets(text, jupyter)
    masked, formulas = _covered(text, spans), dict[int, Formula]()
    if "$" in masked or "\\" in masked:
        masked, formulas = _without_formulas(masked, jupyter, computed)
    if computed:
        masked = _covered(masked, ((at, MASK) for at in inline.in_addresses(masked)))
    if "*" in masked or "_" in masked:
        masked = _covered(masked, _in_addresses(masked))
    if _ARITHMETIC.search(masked):
        masked = _covered(masked, ((run.start(), MASK * len(run[0])) for run in _times(masked)))
    return Masked(masked, calls, claims, divs, formulas)


def _calls(text: str) -> dict[int, int]:
    lines = ((match.start(1), match[1].rstrip()) for match in _CALL.finditer(text))
    return {
        start: start + len(line)
        for start, line in lines
        if "}}" not in line or (line.endswith("}}") and not re.search(r"\)\s*\}\}.*\{\{", line))
    }


def _claims(text: str) -> dict[int, int]:
    claims, done = {}, 0
    for match in re.finditer(r"\]\(=", text):
        if match.start() >= done and (end := claim_end(text, match.end())):
            claims[end], done = match.end(), end
    return claims


def _in_targets(text: str, jupyter: bool) -> Iterator[tuple[int, str]]:
    """What would keep a link from being one."""
    for found in _SITE_VARIABLE.finditer(text) if "{{" in text else ():
        yield found.start() + 2, MASK * (len(found[0]) - 2)
    for found in _ATTACHMENT.finditer(text) if jupyter and "](attachment:" in text else ():
        yield from ((at, MASK) for at in range(*found.span(1)) if text[at] in " ()")


def _without_formulas(text: str, jupyter: bool, computed: bool) -> tuple[str, dict[int, Formula]]:
    spans, formulas, seen = [], {}, inline.as_digits(text) if computed else text
    for span in find_formulas(seen, _code(seen), jupyter=jupyter):
        if isinstance(span, int):
            spans.append((span, MASK))
        else:
            formulas[span.start] = span
            spans.append((span.start, f"${MASK * (span.end - span.start - 2)}$"))
    return _covered(text, spans), formulas


def _in_addresses(text: str) -> Iterator[tuple[int, str]]:
    for start, end, _ in autolinks(text):
        if text[start] not in "*_" and not re.search(r"\]\(|\]\[", text[start:end]):
            yield from ((at, MASK) for at in range(start, end) if text[at] in "*_")


def _covered(text: str, spans: Iterable[tuple[int, str]]) -> str:
    pieces, done = [], 0
    for start, cover in sorted(spans):
        if start >= done:
            pieces += [text[done:start], cover]
            done = start + len(cover)
    return "".join([*pieces, text[done:]])


def characters(text: str) -> Sequence[int]:
    """The index of the character at each byte, since the parser counts in UTF-8."""
    if text.isascii():
        return range(len(text) + 1)
    return [0, *accumulate(byte & 0xC0 != 0x80 for byte in text.encode())]


def _code(text: str) -> list[tuple[int, int, bool]]:
    """What holds no formula, and whether it was marked as code."""
    if not re.search(r"[`<]|~~~|(?m:^[> ]*(?:    |\t))", text):
        return []
    found, at = [], characters(text)
    events: Any = pyromark.events_with_range(text, options=pyromark.Options.ENABLE_FOOTNOTES)
    for event, span in events:
        if type(event) is dict:
            name, value = event.popitem()
            block = value.get("CodeBlock") if name == "Start" and type(value) is dict else None
            if block or name == "Code" or (name, value) == ("Start", "HtmlBlock"):
                found.append(
                    (at[span["start"]], at[span["end"]], name == "Code" or type(block) is dict)
                )
    return found


def _times(text: str) -> Iterator[re.Match[str]]:
    """The stars between operands, but for those that close or open an emphasis, as in *F*1."""
    runs = [run for run in _STARS.finditer(text) if run[0][0] != "\\"]
    between = [
        (found := _ARITHMETIC.match(text, run.start())) and found.end() == run.end() for run in runs
    ]
    opened = set[str]()
    for n, run in enumerate(runs):
        if run[0][0] == "\n":
            opened.clear()
        elif between[n]:
            later = _next_of_its_kind(run, runs[n + 1 : n + 50], between[n + 1 : n + 50])
            closed_later = bool(later and later[0] == run[0] and _side(text, later) == "closes")
            # In `*a*1 and 5*b*` each star has a partner one word away.
            paired = run[0] in opened and all(r and _ends_one_word(text, r) for r in (run, later))
            if (run[0] in opened) == closed_later and not paired:
                yield run
            else:
                opened ^= {run[0]}
        elif side := _side(text, run):
            (opened.add if side == "opens" else opened.discard)(run[0])


def _next_of_its_kind(
    run: re.Match[str], later: list[re.Match[str]], between: Sequence[object]
) -> re.Match[str] | None:
    """The next as long a run that is between no operands, or else the paragraph's end."""
    others = (other for other, sure in zip(later, between, strict=True) if not sure)
    return next((other for other in others if other[0][0] == "\n" or other[0] == run[0]), None)


def _ends_one_word(text: str, run: re.Match[str]) -> bool:
    return bool(re.search(r"\*[\w.]+\Z", text[max(run.start() - 40, 0) : run.start()]))


def _side(text: str, run: re.Match[str]) -> str:
    before, after = (
        text[run.start() - 1 : run.start()] or " ",
        text[run.end() : run.end() + 1] or " ",
    )
    if not before.isalnum() and not after.isspace() and (after.isalnum() or before.isspace()):
        return "opens"
    return "closes" if not before.isspace() and not after.isalnum() else ""
