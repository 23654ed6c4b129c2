"""Finds a text's formulas before Markdown is parsed, as Jupyter does, so that none is cut up."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pinpress import limits
from pinpress.patterns import regex

_ENVIRONMENTS = (
    r"(?:equation|align|alignat|aligned|flalign|gather|multline|eqnarray|cases|array|split|"
    r"[pbvBV]?matrix)\*?"
)
_OPENER = regex(rf"\$\$?|\\\\?[(\[]|\\begin\{{({_ENVIRONMENTS})\}}|\\.", re.S)
_INLINE_PART = regex(r"\\.|[{}$]|\n[ \t>]*\n", re.S)
_BLANK_LINE = regex(r"\n[ \t>]*\n")
_NEW_BLOCK = regex(r"\n[ \t>]*(?:[-+*#]+|\d+[.)])\s|\n[ \t]*\|| \| ")
_LATEX = regex(r"\\[A-Za-z]|(?<!\\)[_^=]")
_SENTENCE = regex(r"(?:^|\n)(?:#+ |[^\n{\\]*(?:[A-Za-z]{2,},? ){5})")
# R's `df$b and df$c`: each dollar stands between two names.
_COLUMNS = regex(r"[\w)\]]\$[A-Za-z][\w.]*[\s,+*/~)<>=-][^$\\^{]*?(?<=[A-Za-z\d)\]])\$[A-Za-z]")
_OF_A_PRICE = regex(r"\s(?:and|or|to|the|of|for|per|is|in|at|vs)\s")


class Formula(NamedTuple):
    start: int
    end: int
    inside: Sequence[int]  # the index of each character of its LaTeX
    display: bool
    doubtful: bool = False  # its marks have another meaning in Markdown


class _Code(NamedTuple):
    starts: list[int]
    spans: list[tuple[int, int, bool]]  # and whether it was marked as code, and not only indented

    def covers(self, at: int) -> bool:
        before = bisect_right(self.starts, at)
        return before > 0 and at < self.spans[before - 1][1]

    def marked_between(self, start: int, end: int) -> bool:
        within = self.spans[bisect_right(self.starts, start) : bisect_right(self.starts, end)]
        return any(marked for _, _, marked in within)


def find_formulas(
    text: str, code: list[tuple[int, int, bool]], *, jupyter: bool
) -> Iterator[Formula | int]:
    """Each formula, and the index of each plain dollar. `jupyter` allows `$ x $`."""
    spans, at = _Code([start for start, _, _ in code], code), 0
    while opener := _OPENER.search(text, at):
        at, mark = opener.end(), opener[0]
        if spans.covers(opener.start()):
            continue
        if mark == "$" and (github := re.compile(r"`[^`\n]+`\$").match(text, at)):
            found: Formula | None = Formula(
                at - 1, github.end(), range(at + 1, github.end() - 2), False
            )
        else:
            found = _inline(text, at, jupyter) if mark == "$" else _delimited(text, opener)
            found = None if found and spans.marked_between(found.start, found.end - 1) else found
        if found:
            yield _unquoted(text, found)
            at = found.end
        elif mark[0] == "$":
            yield from range(*opener.span())


def _inline(text: str, start: int, jupyter: bool) -> Formula | None:
    depth = 0
    for part in _INLINE_PART.finditer(text, start, start + limits.MATH_CHARS * 2):
        depth += (part[0] == "{") - (part[0] == "}")
        if part[0][0] == "\n" or depth < 0:
            break
        if part[0] == "$" and depth == 0:
            latex = text[start : part.start()]
            if _COLUMNS.match(text, start - 2, part.end() + 1) and start > 1:
                break
            if _is_math(latex, text[part.end() : part.end() + 1], jupyter):
                return Formula(
                    start - 1, part.end(), range(start, part.start()), False, latex != latex.strip()
                )
            break
    return None


def _is_math(latex: str, after: str, jupyter: bool) -> bool:
    plain = not _LATEX.search(latex)
    if not latex.strip() or (
        _NEW_BLOCK.search(latex) and "\\" not in latex and (plain or "\n" in latex)
    ):
        return False
    if latex[0].isdigit() and (after.isdigit() or (plain and _OF_A_PRICE.search(latex))):
        return False  # Pandoc's rule for prices, and "US$3 and 4$"
    if latex == latex.strip():
        return True
    both_sides = latex[0] == latex[-1] == " " and not re.search(r"[A-Za-z]{2}", latex)
    return (
        jupyter
        and not after.isdigit()
        and (not plain or both_sides)
        and not _SENTENCE.search(latex)
    )


def _delimited(text: str, opener: re.Match[str]) -> Formula | None:
    mark, start = opener[0], opener.end()
    if opener[1]:
        closer, start = rf"\end{{{opener[1]}}}", opener.start()
    elif mark == "$$" or mark[-1] in "([":
        closer = mark.translate(str.maketrans("([", ")]"))
    else:
        return None
    end = text.find(closer, opener.end(), start + limits.MATH_CHARS * 2)
    while (
        opener[1] and end > 0 and text.count(mark, start, end) > text.count(closer, start, end) + 1
    ):
        end = text.find(closer, end + 1)
    latex = text[start : max(end, 0)]
    if not latex.strip() or (
        _BLANK_LINE.search(latex) and (mark[-1] == "(" or _SENTENCE.search(latex))
    ):
        return None
    # `\[1\]` and `\(sic\)` are only escaped brackets.
    alone = re.fullmatch(r"\s*[A-Za-z]\s*", latex) and mark[-1] == "("
    if mark[-1] in "([" and not (_LATEX.search(latex) or alone or latex[0] == latex[-1] == "\n"):
        return None
    inside = range(start, end + len(closer) if opener[1] else end)
    return Formula(opener.start(), end + len(closer), inside, mark[-1] != "(", mark != "$$")


def _unquoted(text: str, formula: Formula) -> Formula:
    """Without the `>` that each line of a quote starts with."""
    line = text[text.rfind("\n", 0, formula.start) + 1 : formula.start]
    depth = next(re.finditer(r"[ \t>*+-]*", line))[0].count(">")
    marks = re.compile(rf"(?<=\n)(?:[ \t]*>){{1,{depth}}}") if depth else None
    found = marks.finditer(text, formula.start, formula.end) if marks else ()
    if hidden := {at for mark in found for at in range(*mark.span())}:
        return formula._replace(inside=[at for at in formula.inside if at not in hidden])
    return formula
