"""Parses the longest wholly numeric expressions out of a run of tokens."""

from collections.abc import Iterator
from typing import NamedTuple

from pinpress import limits
from pinpress.checks.sums.tokens import FUNCTIONS, OPERAND_WORDS, Token
from pinpress.numbers.reading import SUPERSCRIPTS


class TooLarge(Exception):
    """Carries the limit that was passed, and where."""


class Term(NamedTuple):
    """`kind` is "number", "constant", "negative", "tuple", "chain" or a function's name."""

    kind: str
    parts: tuple["Term", ...] = ()
    operators: tuple[str, ...] = ()
    token: Token | None = None

    def leaves(self) -> Iterator[Token]:
        if self.token and self.kind == "number":
            yield self.token
        for part in self.parts:
            yield from part.leaves()

    @property
    def bare(self) -> bool:
        """A number or a tuple of numbers, with nothing left to work out."""
        return self.kind == "number" or (
            self.kind in ("negative", "tuple") and all(p.bare for p in self.parts)
        )

    @property
    def computed(self) -> bool:
        """`10^-2` is read as one number, and is a sum all the same."""
        return not self.bare or any(t.number and t.number.exponent for t in self.leaves())


class Side(NamedTuple):
    term: Term
    first: int
    stop: int  # the index of the token after it


_Parse = tuple[Term, int] | None
_LEVELS = ("+-", "*·/")
_WRITTEN_BARE = ("√", "∛", "ln", "log", "log2", "log₂", "log10", "sqrt")  # these need no brackets


def sides(tokens: list[Token]) -> Iterator[Side]:
    parser, position = _Parser(tokens), 0
    while position < len(tokens):
        parsed = None
        if tokens[position].kind not in ("word", "other", "break") or parser.opens(position):
            parsed = parser.chain(position, 0, 0)
        if parsed:
            yield Side(parsed[0], position, parsed[1])
        position = parsed[1] if parsed else position + 1


class _Parser:
    def __init__(self, tokens: list[Token]) -> None:
        self.tokens = tokens
        self.failed: set[int] = set()  # so that unclosed brackets are not tried over and over

    def opens(self, at: int) -> bool:
        token = self.tokens[at]
        if token.text == "e":
            return self.tokens[at + 1].text == "^" or self.tokens[at - 1].text == "/"
        return token.kind == "word" and token.text in OPERAND_WORDS

    def chain(self, at: int, level: int, depth: int) -> _Parse:
        if level == len(_LEVELS):
            return self._signed(at, depth)
        if not (parsed := self.chain(at, level + 1, depth)):
            return None
        parts, operators, at = [parsed[0]], [], parsed[1]
        while True:
            token = self.tokens[at]
            # After a gap, a sign that touches its number opens the next column.
            new_column = (
                level == 0
                and token.space == 2
                and not self.tokens[min(at + 1, len(self.tokens) - 1)].space
            )
            if token.kind == "operator" and token.text in _LEVELS[level] and not new_column:
                operator, parsed = token.text, self.chain(at + 1, level + 1, depth)
            elif level and self._multiplies(at):
                operator, parsed = "", self.chain(at, level + 1, depth)
            else:
                break
            if not parsed:
                break
            parts.append(parsed[0])
            operators.append(operator)
            at = parsed[1]
        return (Term("chain", tuple(parts), tuple(operators)) if operators else parts[0]), at

    def _multiplies(self, at: int) -> bool:
        """With no sign, as in `2(3)`, `2π` and `0.6 log(0.6)`."""
        token = self.tokens[at]
        if not token.space:
            return token.text == "(" or self.opens(at)
        return token.space == 1 and token.text in _WRITTEN_BARE

    def _signed(self, at: int, depth: int) -> _Parse:
        token = self.tokens[at]
        signed = token.kind == "operator" and token.text in "+-"
        parsed = self._power(at + signed, depth)
        return (
            (Term("negative", parsed[:1]), parsed[1])
            if parsed and signed and token.text == "-"
            else parsed
        )

    def _power(self, at: int, depth: int) -> _Parse:
        if at in self.failed or not (parsed := self._atom(at, depth)):
            self.failed.add(at)
            return None
        base, at = parsed
        token = self.tokens[at]
        if token.kind == "power" and not token.space:
            exponent = Term(
                "constant", token=token._replace(text=token.text.translate(SUPERSCRIPTS))
            )
            return Term("chain", (base, exponent), ("^",)), at + 1
        if token.text == "^" and (raised := self._signed(at + 1, self._deeper(at, depth))):
            return Term("chain", (base, raised[0]), ("^",)), raised[1]
        return parsed

    def _atom(self, at: int, depth: int) -> _Parse:
        token = self.tokens[at]
        if token.kind == "number":
            return Term("number", token=token), at + 1
        if token.kind == "open":
            return self._bracket(at, self._deeper(at, depth))
        if token.kind == "bar" and depth < 4 and self.tokens[at + 1].kind != "bar":
            inner = self.chain(at + 1, 0, depth + 1)
            if inner and self.tokens[inner[1]].text == token.text:
                return Term("abs", inner[:1]), inner[1] + 1
        elif self.opens(at):
            if token.text not in FUNCTIONS:
                return Term("constant", token=token), at + 1
            # With a space, "max 3 + 4" is a label and a sum.
            after = self.tokens[at + 1]
            applies = token.text in _WRITTEN_BARE or (after.text == "(" and not after.space)
            if (
                applies
                and after.space < 2
                and (inner := self._atom(at + 1, self._deeper(at, depth)))
            ):
                return Term(token.text, inner[:1]), inner[1]
        return None

    def _bracket(self, at: int, depth: int) -> _Parse:
        items = []
        while parsed := self.chain(at + 1, 0, depth):
            items.append(parsed[0])
            at = parsed[1]
            if self.tokens[at].kind == "close":
                return (Term("tuple", tuple(items)) if len(items) > 1 else items[0]), at + 1
            if self.tokens[at].kind != "comma":
                break
        return None

    def _deeper(self, at: int, depth: int) -> int:
        if depth >= limits.NESTING:
            raise TooLarge(
                f"is nested deeper than the limit of {limits.NESTING}", self.tokens[at].start
            )
        return depth + 1
