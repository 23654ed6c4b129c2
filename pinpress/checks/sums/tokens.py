"""Cuts a passage into the tokens of arithmetic, and decides which line breaks a sum runs over."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from pinpress.numbers.reading import UNITS, Number
from pinpress.patterns import regex

FUNCTIONS = (
    "sqrt",
    "√",
    "cbrt",
    "∛",
    "abs",
    "exp",
    "ln",
    "log",
    "log2",
    "log10",
    "log₂",
    "max",
    "min",
    "mean",
)
OPERAND_WORDS = frozenset((*FUNCTIONS, "π", "pi"))
LINKING_WORDS = frozenset(
    """so is are was and or but then gives give giving get gets since because that as thus
    hence which the this it not we where while with namely""".split()
)

_TOKEN = regex(
    r"(?P<space>\s*+)(?:"
    r"(?P<other><[-=]+>|<-+(?![\d.(])|[-=]+>|={3,}|-{2,}|<<+|>>+|!=|=/=|:=|\+/[-−]|//|\.\.+|[-+*/]=)"
    r"|(?P<relation>~=|<=|>=|==?|[≈≃≅<>≤≥]|(?<= )~(?= ))"
    r"|(?P<operator>\*\*|[-+−–*×·⋅∙/÷^]|(?<![^\W\d])x(?![^\W\d]))"
    r"|(?P<power>[⁻]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+)"
    r"|(?P<open>[(\[])|(?P<close>[)\]])|(?P<bar>\|\|(?=\()|(?<=\))\|\||[|‖])|(?P<comma>,)"
    r"|(?P<word>[√∛]|[^\W\d⁰¹²³⁴⁵⁶⁷⁸⁹](?:[^\W⁰¹²³⁴⁵⁶⁷⁸⁹]|[-.'’](?=\w))*)|(?P<rest>.)|\Z)",
    re.S,
)
# Only the two words at each end of a run of plain words can bear on a sum.
_FILLER = regex(r"[A-Za-z .,'’]+(?= [A-Za-z]+[.,]? [A-Za-z])")
_SPELLINGS = {
    **dict.fromkeys("−–", "-"),
    **dict.fromkeys("×x", "*"),
    **dict.fromkeys("⋅∙", "·"),
    **dict.fromkeys(("~=", "≃", "≅", "~"), "≈"),
    "÷": "/",
    "**": "^",
    "==": "=",
    "<=": "≤",
    ">=": "≥",
}
_SHARE = regex(r"(?<![\d/.,])(\d[\d,]*) ?/ ?(\d[\d,]*) \Z")
_NO_NOUNS = LINKING_WORDS | OPERAND_WORDS
_ENDS_OPERAND = ("number", "close", "power", "bar")


class Token(NamedTuple):
    kind: str
    text: str
    start: int
    end: int
    space: int  # before it: 0 none, 1 a space, 2 a gap as between columns, 3 a new line
    number: Number | None = None
    unit: str = ""


def tokenize(text: str, numbers: Sequence[Number], preformatted: bool) -> list[Token]:
    tokens: list[Token] = []
    position = space = words = 0
    for number in (*numbers, None):
        stop = number.start + len(number.sign) if number else len(text)
        while position < stop and (match := _TOKEN.match(text, position, stop)):
            kind, position = match.lastgroup or "", match.end()
            if gap := match["space"]:
                space = 3 if "\n" in gap else 1 + (preformatted and len(gap.expandtabs()) > 1)
            if kind == "space":  # and nothing after it
                break
            start, found = match.start(kind), match[kind]
            if found == "~" and kind == "rest" and tokens and tokens[-1].kind == "relation":
                continue  # "= ~4.7": the number knows that it is hedged
            if kind in ("operator", "relation"):
                found = _SPELLINGS.get(found, found)
            tokens.append(Token("other" if kind == "rest" else kind, found, start, position, space))
            space, words = 0, words + 1 if kind == "word" else 0
            if words == 2 and (filler := _FILLER.match(text, position, stop)):
                position = filler.end()
        if number:
            tokens.append(_of_number(number, stop, space))
            position, space, words = number.end, 0, 0
    tokens = _absorb_units(_spell_out(text, _name_variables(text, tokens)))
    return _break_lines(_absorb_rates(tokens) if "/" in text else tokens)


def _name_variables(text: str, tokens: list[Token]) -> list[Token]:
    """An `x` means times only where a factor follows it: not in `2x + 1` or `2x = 10`."""
    for index, token in enumerate(tokens):
        if token.kind == "operator" and text[token.start] == "x":
            first, second = [*tokens[index + 1 : index + 3], token, token][:2]
            signed = first.text in ("-", "+") and token.space and first.space and not second.space
            if not (
                signed or first.kind in ("number", "open", "bar") or first.text in OPERAND_WORDS
            ):
                tokens[index] = token._replace(kind="word", text="x")
    return tokens


def _spell_out(text: str, tokens: list[Token]) -> list[Token]:
    """`20% of 150 =` is a product, and `35/50 (70%)` an equation."""
    for index, token in enumerate(tokens if "%" in text else ()):
        before, after = text[max(token.start - 24, 0) : token.start], text[token.end :][:24]
        if token.text == "of" and before.endswith("% ") and re.match(r" [\d,.]+ ?[=≈]", after):
            tokens[index] = token._replace(kind="operator", text="*")
        elif (
            token.text == "(" and (share := _SHARE.search(before)) and re.match(r"[\d.]+%\)", after)
        ):
            part, whole = (int(n.replace(",", "")) for n in share.groups())
            if part <= whole and part + whole != 100:  # "20/80 (20%)" is a split
                tokens[index] = token._replace(kind="relation", text="=")
    return tokens


def _absorb_rates(tokens: list[Token]) -> list[Token]:
    """`km/h` is one unit."""
    kept: list[Token] = []
    for token in tokens:
        rate = len(kept) > 1 and kept[-2].unit in UNITS and kept[-1].text == "/"
        if rate and token.text in UNITS and not (token.space or kept[-1].space):
            kept[-2:] = [kept[-2]._replace(end=token.end, unit=f"{kept[-2].unit}/{token.text}")]
        else:
            kept.append(token)
    return kept


def _of_number(number: Number, start: int, space: int) -> Token:
    kind = "word" if number.notation or number.form in ("comma", "duration") else "number"
    currency = number.unit if number.unit in number.text else ""
    return Token(kind, number.text, start, number.end, space, number, currency)


def _absorb_units(tokens: list[Token]) -> list[Token]:
    """`4ms + 3ms` and `16 inputs x 8` read on past the word, which stays with its number."""
    kept: list[Token] = []
    for index, token in enumerate(tokens):
        follows_a_number = token.kind == "word" and kept and kept[-1].kind == "number"
        if follows_a_number and _is_its_unit(kept[-1], *tokens[index : index + 3]):
            kept[-1] = kept[-1]._replace(end=token.end, unit=token.text)
        else:
            kept.append(token)
    return kept


def _is_its_unit(last: Token, word: Token, *after: Token) -> bool:
    if not last.number or last.unit:
        return False
    plain = len(word.text) > 1 or word.space or word.text in "kKMBsg"
    if word.text == last.number.unit and word.space < 2 and plain:
        return True
    if not (word.space == 1 and len(word.text) > 1 and word.text not in _NO_NOUNS and after[1:]):
        return False
    spaced = after[0].kind == "operator" and after[0].space and after[1].space
    return after[0].space < 3 and bool(after[0].kind == "relation" or spaced)


def _break_lines(tokens: list[Token]) -> list[Token]:
    """A line goes on from the one above only if an operator, a relation or a bracket says so."""
    kept: list[Token] = []
    depth, bullets = 0, False
    for token, following in zip(tokens, [*tokens[1:], *tokens[-1:]], strict=True):
        if not kept or token.space == 3:
            spaced = token.kind == "operator" and following.space in (1, 2)
            bullet = spaced and token.text in "-*·" and following.start - token.end < 3
            resumes = _resumes(token, kept, spaced, in_a_list=bullet and bullets)
            if not (kept and _goes_on(kept[-1], depth, resumes, bullet)):
                kept.append(Token("break", "", token.start, token.start, 3))
                depth, bullets = 0, bullet
                if bullet:
                    continue
        depth += (token.kind == "open") - (token.kind == "close")
        kept.append(token)
    end = tokens[-1].end if tokens else 0
    return [*kept, *[Token("break", "", end, end, 3)] * 3]


def _resumes(first: Token, above: list[Token], spaced: bool, *, in_a_list: bool) -> bool:
    if first.kind != "operator":
        return first.kind in ("relation", "close")
    # A sign on its number goes on from "1+2", which wants a result, and not from "= 3".
    unfinished = len(above) > 2 and above[-2].kind == "operator" and above[-3].kind in _ENDS_OPERAND
    return not in_a_list if spaced else unfinished


def _goes_on(last: Token, depth: int, resumes: bool, bullet: bool) -> bool:
    if last.kind in ("operator", "relation", "open") or (depth > 0 and last.kind == "comma"):
        return True
    return resumes and (last.kind in _ENDS_OPERAND or not bullet)
