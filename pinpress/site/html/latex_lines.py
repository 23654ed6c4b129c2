r"""Line breaks in a formula. MathJax takes `\\` anywhere, and math-core only between the rows of an
environment, so whatever holds one is made an environment."""

import re
from dataclasses import dataclass, field

from pinpress.patterns import regex

_TOKEN = regex(
    r"\\(?:begin|end)\{[^{}]*\}|\\left(?![A-Za-z])\s*(?:\\[A-Za-z]+|\\?.)"
    r"|\\(?:substack|displaylines|text\w*|[mh]box)\s*\{|\\[A-Za-z]+|\\.|%.*|[{}&]|[^\\{}&%]+|\\"
)
_NUMBERED = regex(r"\\begin\{(?:equation|align|gather|multline)\*?\}")
_MARKS = regex(r"(?:\s|\\(?:tag\*?|label)\s*\{[^{}]*\})*")
_BREAK = "\\\\"


@dataclass
class _Group:
    opening: str
    parts: list[str] = field(default_factory=list)  # a group within it is one part


def lines_of(latex: str) -> list[str]:
    """Without comments or an empty last line. A break within a group has become a row."""
    lines: list[list[str]] = [[]]
    for part in _parts(latex):
        if part == _BREAK:
            lines.append([])
        else:
            lines[-1].append(part)
    texts = ["".join(line) for line in lines]
    while len(texts) > 1 and _MARKS.fullmatch(texts[-1]):
        texts[-2:] = [f"{texts[-2]} {texts[-1]}"]
    return texts


def stacked(latex: str) -> str:
    """For a formula within a line of prose."""
    lines = lines_of(latex)
    return _rows(_parts(_BREAK.join(lines))) if len(lines) > 1 else lines[0]


def displays_of(latex: str) -> list[str]:
    """One formula, unless a line of it is a numbered environment, which can't stand in a row."""
    lines = lines_of(latex)
    if any(_NUMBERED.match(line.strip()) for line in lines):
        return [line for line in lines if line.strip()]
    return [_BREAK.join(lines)]


def _parts(latex: str) -> list[str]:
    groups = [_Group("")]
    for token in _TOKEN.findall(latex):
        if re.match(r"\\left(?![A-Za-z])|(?:\\(?!end)[A-Za-z]+\s*)?\{", token):
            groups.append(_Group(token))
        elif len(groups) > 1 and (token in ("}", r"\right") or token.startswith(r"\end{")):
            group = groups.pop()
            has_no_rows = group.opening == "{" or group.opening.startswith(r"\left")
            inside = _rows(group.parts) if has_no_rows else "".join(group.parts)
            groups[-1].parts.append(group.opening + inside + token)
        elif not token.startswith("%"):
            groups[-1].parts.append(token)
    # What is never closed stays as it is, for the converter to report.
    return [*groups[0].parts, *(group.opening + "".join(group.parts) for group in groups[1:])]


def _rows(parts: list[str]) -> str:
    text, kind = "".join(parts), "aligned" if "&" in parts else "gathered"
    if _BREAK not in parts:
        return text
    return rf"\begin{{{kind}}}{text.rstrip().removesuffix(_BREAK)}\end{{{kind}}}"
