"""Writes outputs as HTML in which each value can be pointed at, beside what they were before."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from html import unescape

from pinpress.commands.web.lines import BETWEEN_CELLS, Line, Piece
from pinpress.patterns import regex
from pinpress.site.html import tags

_OUTPUT = regex(
    r"(?s)(<pre\b[^>]*><samp>)(.*?)(</samp></pre>)"
    r'|(?:<div class="scroll"[^>]*>\s*<table\b.*?</table>\s*</div>|<table\b.*?</table>)'
)
_ROW = regex(r"(?s)<tr\b.*?</tr>")
_CELL = regex(r"(?s)(<t[dh]\b[^>]*>)(.*?)(</t[dh]>)")
_WORD = regex(r"[-+−]?\d[\w.,]*\w%?|[-+−]?\d%?|\w+|\S")
_PIXELS_A_CHARACTER = 8.4


def marked(html: str, lines: Sequence[Line], when: str) -> str:
    """Finds the lines in a block of the page. What is not found word for word stays as it is."""
    left = _Left(lines)

    def output(found: re.Match[str]) -> str:
        left.taken = []
        if found[1]:
            texts = (_in_text(text, left) for text in found[2].split("\n"))
            after = found[1] + "\n".join(texts) + found[3]
        else:
            after = _ROW.sub(lambda row: _in_row(row[0], left), found[0])
        return _with_before(after, left.taken, when)

    return _OUTPUT.sub(output, html)


def written(part: Sequence[Line], when: str) -> str:
    """For what the page itself does not show."""
    if part[0].in_table:
        after = _table([[_piece(p, old) for p, old in _paired(line)] for line in part])
    else:
        after = _text([_piece(line.pieces[0], _was(line)) for line in part])
    return _with_before(after, part, when)


def side_by_side(before: str, after: str, when: str, width: int, kind: str = "") -> str:
    """One above the other, where there is no room for two of this `width` in pixels."""
    return (
        f'<div class="pp-pair {kind}" style="--least:{width}px">'
        f'<div class="pp-before"><p class="pp-side">Before <span>{tags.text(when)}</span></p>'
        f'{before}</div><div class="pp-after"><p class="pp-side">Now</p>{after}</div></div>'
    )


class _Left:
    """The lines that have not been found yet. A page shows them in order, and may skip some."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self._lines, self._next = lines, 0
        self.taken: list[Line] = []

    def take(self, texts: list[str], *, in_table: bool) -> Line | None:
        """A row may lack its first cells, where those of a row above reach down into it."""
        for at in range(self._next, len(self._lines)) if texts else ():
            line = self._lines[at]
            own = [piece.text.rstrip() for piece in line.pieces[-len(texts) :]]
            if line.in_table == in_table and own == texts:
                self._next = at + 1
                self.taken.append(line)
                return line
        return None


def _in_text(html: str, left: _Left) -> str:
    if not html.strip():
        left.taken.append(Line([Piece("")]))
        return html
    line = left.take([unescape(html).rstrip()], in_table=False)
    return _piece(line.pieces[0], _was(line)) if line else html


def _in_row(html: str, left: _Left) -> str:
    texts = [" ".join(unescape(re.sub("<[^>]*>", "", c[1])).split()) for c in _CELL.findall(html)]
    if (line := left.take(texts, in_table=True)) is None:
        return html
    pieces = iter(_paired(line)[-len(texts) :])

    def cell(found: re.Match[str]) -> str:
        piece, old = next(pieces)
        return found[0] if "<" in found[2] else found[1] + _piece(piece, old) + found[3]

    return _CELL.sub(cell, html)


def _was(line: Line) -> str | None:
    """None if it is as it was, and empty if it is new."""
    return (line.old or "") if line.changed else None


def _paired(line: Line) -> list[tuple[Piece, str | None]]:
    """Each cell of a row, with what it was."""
    if not line.changed:
        return [(piece, None) for piece in line.pieces]
    old = _cells(line.old) if line.old else []
    old = old if len(old) == len(line.pieces) else [" ".join(old)] * len(line.pieces)
    return list(zip(line.pieces, old, strict=True))


def _cells(row: str) -> list[str]:
    return [cell.strip() for cell in f"{row} ".split(BETWEEN_CELLS)]


def _differing(text: str, other: str) -> Iterator[range]:
    """The words and numbers of the text that the other does not have there."""
    words = list(_WORD.finditer(text))
    mine, theirs = [word[0] for word in words], _WORD.findall(other)
    for tag, first, last, _, _ in SequenceMatcher(None, mine, theirs).get_opcodes():
        yield from (range(*word.span()) for word in words[first:last] if tag != "equal")


def _piece(piece: Piece, other: str | None, changed: str = "ins") -> str:
    text, parts, done = piece.text, [], 0
    moved = list(_differing(text, other)) if other is not None else []
    spans = [(value.start, value.end, value.id) for value in piece.values]
    words = (m for m in moved if not any(m.start < b and a < m.stop for a, b, _ in spans))
    for start, end, id in sorted([*spans, *((word.start, word.stop, -1) for word in words)]):
        html = tags.text(text[start:end])
        html = f'<span data-value="{id}">{html}</span>' if id >= 0 else html
        if any(word.start < end and start < word.stop for word in moved):
            html = f'<{changed} class="pp-moved">{html}</{changed}>'
        parts += [tags.text(text[done:start]), html]
        done = end
    return "".join(parts) + tags.text(text[done:])


def _with_before(after: str, lines: Sequence[Line], when: str) -> str:
    if not any(line.changed or line.gone for line in lines):
        return after
    pairs: list[tuple[str, str]] = []  # each old line, and what stands for it now
    for line in lines:
        old = line.old if line.changed else line.text
        pairs += [(old, line.text)] if old is not None else []
        pairs += ((gone, "") for gone in line.gone)
    if not any(old for old, _ in pairs):
        return after  # all of it is new
    if lines[0].in_table:
        before = _table([_old_row(*pair) for pair in pairs])
    else:
        before = _text([_piece(Piece(old), new, "del") for old, new in pairs])
    longest = max(len(text) for pair in pairs for text in pair)
    return side_by_side(before, after, when, round(longest * _PIXELS_A_CHARACTER) + 30)


def _old_row(old: str, new: str) -> list[str]:
    was, now = _cells(old), _cells(new)
    now = now if len(now) == len(was) else [new] * len(was)
    return [_piece(Piece(a), b, "del") for a, b in zip(was, now, strict=True)]


def _text(lines: Sequence[str]) -> str:
    text = "\n".join(lines).strip("\n")
    return f'<pre class="pp-text" tabindex="0"><samp>{text}</samp></pre>'


def _table(rows: Sequence[Sequence[str]]) -> str:
    head = "".join(f'<th scope="col">{cell}</th>' if cell else "<td></td>" for cell in rows[0])
    body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows[1:])
    return (
        '<div class="scroll pp-table" tabindex="0">'
        f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"
    )
