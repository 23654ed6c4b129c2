"""Hides from the Markdown parser what it would misread, without moving a character.

Each mask is as long as what it covers, so the parser's offsets hold for the real text, and the
tree takes its text from there. A mask that lands in a code listing therefore does no harm.
"""

import re
from typing import NamedTuple

from pinpress import limits

MASK = "\ue000"

_CALL = re.compile(
    r"^[ \t>]*(?:(?:[-+*]|\d{1,9}[.)])[ \t]+)?(\{\{[ \t]*(?:code|output|figure|table)[ \t]*\(.*)$",
    re.M,
)
# A lone star between operands, or Python's power, is arithmetic and not emphasis.
_STAR = re.compile(
    r"\*(?:(?<=[\d)%²³]\*)(?=[-−.]?[\d(]|sqrt|√)|(?<=\d\*)(?=[A-Za-z])|(?<=[A-Za-z]\*)(?=\d)"
    r"|(?<=[\d)]\*)\*(?=-?[\d(](?![\d.]{0,30}\*\*(?!\d))))"
)
# Pandoc's rule: a dollar before a digit opens math only if the next one could close it.
_PRICE = re.compile(r"\$(?<![$\\]\$)(?=\d)(?!(?:[^$`\n]|\n(?![ \t]*\n)){1,2000}+(?<!\s)\$(?!\d))")
_CLAIM_PART = re.compile(r"""[()`]|"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|\n[ \t>]*\n""")


class Masked(NamedTuple):
    text: str
    calls: dict[int, int]  # where each call starts, and ends
    claims: dict[int, int]  # where each claim ends, and where its expression starts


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


def mask(text: str) -> Masked:
    spans: list[tuple[int, str]] = []
    calls, claims = {}, {}
    for match in _CALL.finditer(text) if "{{" in text else ():
        line = match[1].rstrip()
        if "}}" not in line or (line.endswith("}}") and not re.search(r"\)\s*\}\}.*\{\{", line)):
            # As a heading it may follow a paragraph, list or table with no blank line between.
            spans.append((match.start(1), "# " + MASK * (len(line) - 2)))
            calls[match.start(1)] = match.start(1) + len(line)
    done = 0
    for match in re.finditer(r"\]\(=", text):
        if match.start() >= done and (end := claim_end(text, match.end())):
            spans.append((match.end(), MASK * (end - 1 - match.end())))
            claims[end] = match.end()
            done = end
    pieces, done = [], 0
    for start, cover in sorted(spans):
        if start >= done:
            pieces += [text[done:start], cover]
            done = start + len(cover)
    masked = "".join([*pieces, text[done:]])
    masked = _STAR.sub(lambda star: MASK * len(star[0]), masked)
    return Masked(_PRICE.sub(MASK, masked), calls, claims)
