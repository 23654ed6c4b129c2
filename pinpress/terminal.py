"""Gives what a terminal would end up showing for a stream of output."""

import re

from pinpress.patterns import regex

_CONTROL = regex(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_PIECE = regex(
    r"\x1b\[([0-9;?]{0,40})[ -/]*([@-~])|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)|\x1b[()]?[0-~]"
    r"|([^\x00-\x08\x0a-\x1f\x7f-\x9f]+)|.",
    re.S,
)


def as_shown(raw: bytes) -> str:
    text = raw.decode("utf-8", "replace").replace("\r\n", "\n")
    if not _CONTROL.search(text):
        return text
    lines: list[list[str]] = [[]]
    row = column = 0
    for piece in _PIECE.finditer(text):
        parameter, command, printed = piece.groups()
        line = lines[row]
        count = min(int(parameter), 1000) if parameter and parameter.isdigit() else 0
        if printed:
            line += " " * (column - len(line))
            line[column : column + len(printed)] = printed
            column += len(printed)
        elif piece[0] == "\n":
            row, column = row + 1, 0
            lines += [[] for _ in range(row + 1 - len(lines))]
        elif piece[0] == "\r" or command == "G":
            column = max(count - 1, 0)
        elif piece[0] == "\b" or command == "D":
            column = max(column - (count or 1), 0)
        elif command in ("A", "F"):
            row, column = max(row - (count or 1), 0), column if command == "A" else 0
        elif command == "K":
            line[:] = (
                line[:column]
                if count == 0
                else [" "] * column + line[column:]
                if count == 1
                else []
            )
    return "\n".join("".join(line).rstrip() for line in lines)
