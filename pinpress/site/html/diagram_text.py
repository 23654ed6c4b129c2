"""Keeps a diagram's words as they were typed.

mmdr takes `x<y` and `List<int>` for tags and the stars of `2*3*4` for emphasis, and drops them. It
also drops raised text and formulas. So it is given a plain letter in place of each character that
it would misread, and the drawing gets the characters back. What has no plain form is refused.
"""

import re
from html import escape, unescape

from pinpress.patterns import regex

_FORMS = {
    "sup": dict(
        zip(
            "0123456789+-−=() abcdefghijklmnoprstuvwxyzT",
            "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᵀ",
            strict=True,
        )
    ),
    "sub": dict(
        zip("0123456789+-−=() aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎ ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", strict=True)
    ),
}
_STYLES = "b|i|u|em|strong|code|tt|small|big|span|font|mark"
_AT_AN_EDGE = r"(?<![^\W_])_|_(?![^\W_])"  # of a word, as in __init__
_PART = regex(
    # Settings, comments and colours hold no words for the reader.
    r"(?P<setting>\A\s*---\n(?s:.*?)\n---|%%\{(?s:.*?)\}%%"
    r"|^[ \t]*(?:%%|\#|Update\w+\().*"
    r"|(?:color|fill|stroke)\W{1,3}\#\w+|<br */?>|<<[\w ]+>>|\\[n_*])"
    r"|(?P<naming>^[ \t]*(?:style|classDef|linkStyle|click|rect|box) +[\w#].*)"
    r"|<(?P<shift>su[bp])>(?P<shifted>[^<\n]*)</(?P=shift)>"
    # A paragraph's tag is a style too, unless it is all that parts two words.
    rf"|(?P<style></?(?:{_STYLES})(?: +[\w-]+=[^<>\n]*)?>"
    r"|(?<![\w>])<(?:p|div|center)\b[^<>\n]*>|</(?:p|div|center)>(?![\w<]))"
    r"|(?P<refused>\$\$.+?\$\$|<(?:img|hr)\b[^<>\n]*>|<(?P<tag>\w+)\b[^<>\n]*>.*?</(?P=tag)>"
    r"|</?(?:p|div|center)>)"
    r"|[\#&]\#?(?P<entity>\w+);"
    rf"|<(?=[A-Za-z/!?])|(?<=[\w)])\*+(?=[\w(])|{_AT_AN_EDGE}|(?<!\[)\\(?=\w)|\#",
    re.M | re.I,
)
# Letters that mmdr takes in a name too, and measures about as wide as what they stand for.
_LETTERS = [chr(code) for code in (*range(0x0561, 0x0587), *range(0x0460, 0x0482))]


class Unfaithful(Exception):
    """The piece of the diagram that can't be drawn as it was typed, and where it starts."""


class Protected:
    """`text` is for mmdr. Raises Unfaithful."""

    def __init__(self, typed: str) -> None:
        self._free = (letter for letter in _LETTERS if letter not in typed)
        self._letters: dict[str, str] = {}
        self.text = _PART.sub(self._plain, typed)

    def restored(self, svg: str) -> str:
        return svg.translate({ord(letter): escape(own) for own, letter in self._letters.items()})

    def _plain(self, found: re.Match[str]) -> str:
        if found["setting"]:
            return found[0]
        if found["naming"]:  # a style has to call a node what the other lines do
            return re.sub(_AT_AN_EDGE, lambda _: self._letter("_", found), found[0])
        if found["style"]:
            return ""
        if found["shift"]:
            forms = _FORMS[found["shift"].lower()]
            if set(found["shifted"]) <= forms.keys():
                return "".join(forms[character] for character in found["shifted"])
        if found["shift"] or found["refused"]:
            raise Unfaithful(found[0], found.start())
        name = found["entity"]
        meant = unescape(f"&{'#' * name.isdigit()}{name};") if name else found[0]
        # What only looks like an entity is text, and its semicolon may end the line.
        meant, end = (found[0][:-1], ";") if name and name in meant else (meant, "")
        return "".join(c if c.isalnum() else self._letter(c, found) for c in meant) + end

    def _letter(self, character: str, found: re.Match[str]) -> str:
        if character not in self._letters:
            self._letters[character] = next(self._free, "")
        if not self._letters[character]:
            raise Unfaithful(found[0], found.start())
        return self._letters[character]
