"""Judges from the text around a step whether it can be read in only one way."""

import re
from collections.abc import Callable

from pinpress.checks.sums.sides import Side
from pinpress.checks.sums.tokens import LINKING_WORDS, Token
from pinpress.model.documents import OPAQUE
from pinpress.numbers.reading import UNITS

# Words that go on computing where the symbols stop.
_OPERATING = frozenset(
    """times plus minus over by mod modulo log ln sin cos tan tanh sigmoid softmax relu exp
    sqrt root squared cubed twice half double choose per than less more floor ceil round
    dot xor factorial negative remainder rem r x out""".split()
)
_PART_OF = re.compile(
    r"(?:\d|%|\b(?:half|thirds?|quarters?|root|square|cube|logarithm|inverse|reciprocal|percent"
    rf"|power|ceiling|abs|absolute value|(?:co)?sine|{'|'.join(sorted(_OPERATING))}))\s+of\s*\Z",
    re.I,
)
_BEFORE_A_FUNCTION = re.compile(r"-?\(?\d+(?P<decimals>\.\d+)?\)? (?:ln|log|sqrt|√)")
_MEAN_OF = re.compile(r"\b(?:mean|average|midpoint)\s+of\s*\Z", re.I)
_OTHER_ARITHMETIC = re.compile(
    r"\b(?:mod|modulo|binary|octal|hex|xor|boolean|GF|integer division"
    r"|floor division|round(?:s|ed|ing)? (?:up|down)|truncated|base[- ]\d+)\b"
    r"(?! (?:class|cross|label))",
    re.I,
)
_OF_WHOLE_NUMBERS = ("binary", "octal", "hex", "xor", "boolean")
_SUPPOSED = re.compile(
    r"\b(?:if|whether|is|not|when|unless|test|check|need|want|until|while)\b[^.=<>\n]{0,12}\Z", re.I
)
_DENIED = re.compile(
    r"\W{0,12}(?:is |which is |that is )?(?:false|wrong|incorrect|not true|fails)\b", re.I
)
_COUNTED = re.compile(r" (?:false|wrong|incorrect)\b")  # "= 9 false alarms", "= 4 wrong"
_REMARK = re.compile(r" (?:an?|[A-Za-z]{2,}) [a-z]{2,}")
_ANSWERED = re.compile(r"\s*\?|\W{0,24}(?:no|nope)\b", re.I)
_JOINS_ON = (
    OPAQUE,
    "_",
    "±",
    "+/-",
    "+/−",
    "…",
    "...",
    "//",
    "%",
    "&",
    "@",
    "∘",
    "⊕",
    "⊗",
    "∑",
    "∏",
    "\\",
    "<<",
    ">>",
    "{",
    "}",
)


class Surroundings:
    def __init__(self, text: str, tokens: list[Token], math: set[int]) -> None:
        self.text = text
        self.tokens = tokens
        self.math = math

    def span(self, side: Side) -> tuple[int, int]:
        return self.tokens[side.first].start, self.tokens[side.stop - 1].end

    def only_a_remark(self, left: Side, relation: int) -> bool:
        """`= 14.2 / 3    (the sum)`, and then `= 4.73` on the next line."""
        between = self.tokens[left.stop : relation]
        return (
            self.tokens[relation].space == 3
            and self.tokens[left.first - 1].kind == "relation"
            and between[0].space == 2
            and between[0].kind != "operator"
            and all(token.kind not in ("relation", "break") for token in between)
        )

    def doubt(self, left: Side, right: Side, continues: bool, goes_on: bool) -> str:
        """The name of the first guard that finds another reading, if any does."""
        start, end = self.span(left)[0], self.span(right)[1]
        relation, second = self.tokens[right.first - 1], self.tokens[left.first + 1]
        before, after = self.text[max(start - 60, 0) : start], self.text[end : end + 60]
        compares = relation.text not in "=≈"
        guards: dict[str, Callable[[], object]] = {
            "other arithmetic": lambda: (
                (named := _OTHER_ARITHMETIC.search(before + " " + after))
                and not (named[0].lower() in _OF_WHOLE_NUMBERS and "." in self.text[start:end])
            ),
            "said to be false": lambda: (
                _DENIED.match(after) and (compares or not _COUNTED.match(after))
            ),
            "only supposed": lambda: (
                compares
                and (_SUPPOSED.search(before) or _ANSWERED.match(after) or relation.space == 3)
            ),
            "a mean": lambda: set(left.term.operators) == {"+"} and _MEAN_OF.search(before),
            "a running column": lambda: (
                continues and second.kind == "operator" and second.space == 3
            ),
            "sums side by side": lambda: self._in_columns(left, relation),
            "unclear start": lambda: not (continues or self._starts_cleanly(left, compares)),
            "unclear end": lambda: (
                not (goes_on or self._ends_cleanly(right, "/" in left.term.operators))
            ),
            "unclear sign": lambda: self._has_an_unclear_sign(left, right),
            "a shape or a range": lambda: self._is_a_shape_or_range(left, right),
            "mixed units": lambda: not self._units_agree(left, right),
            "a label first": lambda: any(map(self._may_open_with_a_label, (left, right))),
            "one of a list": lambda: self._is_one_of_a_list(left, right),
        }
        return next((name for name, fires in guards.items() if fires()), "")

    def _is_one_of_a_list(self, left: Side, right: Side) -> bool:
        """In `4-7, 7-7, 10-7 = -3, 0, 3` the sides are lists."""
        return all(
            self.tokens[comma].kind == "comma"
            and self.tokens[beyond].kind in ("number", "operator", "break")
            for comma, beyond in (
                (left.first - 1 - (self.tokens[left.first - 1].kind == "break"), left.first - 3),
                (right.stop, right.stop + 1),
            )
        ) and not any(
            t.kind == "relation" for t in self.tokens[max(left.first - 6, 0) : left.first]
        )

    def _may_open_with_a_label(self, side: Side) -> bool:
        """In `step 2 log(0.5)` and `p = 0.5 log(0.5)` the first number need not be a factor."""
        start, end = self.span(side)
        found = _BEFORE_A_FUNCTION.match(self.text, start, end)
        if not found or start in self.math:
            return False
        return not found["decimals"] or side.term.operators == ("",)

    def _starts_cleanly(self, side: Side, compares: bool) -> bool:
        first, before = self.tokens[side.first], self.tokens[side.first - 1]
        labelled = before.kind == "word" and before.text.lower() not in LINKING_WORDS
        if before.kind in ("break", "relation"):
            return not (
                side.term.bare
                and before.kind == "relation"
                and before.text not in "=≈"
                and not compares
            )
        if first.kind == "operator" and before.kind not in ("open", "comma"):
            # "x + 1", or "n -1" with the sign on its number.
            if (
                self.tokens[side.first + 1].space
                or not first.space
                or (first.space == 1 and labelled and len(before.text) == 1)
            ):
                return False
        if (side.term.bare and labelled) or (before.kind == "comma" and not side.term.computed):
            # In "fold 1 = 14/20" and "2, 4, 6 = 12/3" the number is part of a label.
            if not compares or all(t.number and t.number.whole for t in side.term.leaves()):
                return False
        if first.space >= 2:
            return before.kind != "operator"
        if before.kind == "word":
            return bool(
                first.space
                and before.text.lower() not in _OPERATING
                and not (before.start in self.math and len(before.text) == 1)
                and not _PART_OF.search(self.text, max(first.start - 30, 0), first.start)
            )
        if before.kind == "comma":
            return bool(first.space)
        if before.kind == "other":
            glued = (
                not first.space
                and before.text in ":."
                and self.text[before.start - 1 : before.start].isdigit()
            )
            code = before.text == OPAQUE and first.space and before.start not in self.math
            return bool(code or (not glued and before.text not in _JOINS_ON))
        return before.kind in ("open", "bar") or (
            before.kind == "close"
            and first.kind == "number"
            and first.space > 0
            and before.start not in self.math
        )

    def _ends_cleanly(self, side: Side, is_ratio: bool) -> bool:
        after, next_one = self.tokens[side.stop : side.stop + 2]
        if after.text == "x" and not after.space:  # "10 / 5 = 2x faster"
            return is_ratio and side.term.bare and next_one.kind not in ("operator", "power")
        if after.kind == "operator":
            times = (
                self.text[after.start] == "×"
                and not after.space
                and next_one.kind not in ("operator", "open")
            )
            words = after.start not in self.math and _REMARK.match(self.text, after.end)
            dash = (
                after.text == "-"
                and after.space
                and (words or next_one.text.lower() in LINKING_WORDS)
            )
            return side.term.bare and bool(
                times or dash or (after.space == 2 and next_one.kind == "number")
            )
        if after.space >= 2 or after.kind in ("break", "close", "bar", "relation"):
            return True
        if after.kind == "word":
            variable = len(after.text) == 1 and after.text not in "aAI" and after.text not in UNITS
            ratio = (
                after.text in ("in", "of", "to", "and")
                and next_one.kind == "number"
                and next_one.text != "1"
            )
            ratio = (
                ratio
                and self.tokens[side.stop + 2].kind not in ("operator", "relation")
                and "." not in self.tokens[side.stop - 1].text
            )
            opaque = after.start in self.math and len(after.text) == 1
            return bool(after.space) and not (
                variable
                or ratio
                or opaque
                or after.text.lower() in _OPERATING - {"per", "more", "less", "times", "by", "over"}
            )
        if after.kind == "open":  # "(33%)" is a remark, and "(3 + 4)" perhaps a factor
            factor = (
                next_one.kind == "number"
                and self.tokens[side.stop + 2].kind == "operator"
                and not side.term.bare
            )
            return bool(after.space) and not factor and after.start not in self.math
        if after.kind in ("comma", "other"):
            glued = (
                after.text in ",:"
                and not after.space
                and next_one.kind == "number"
                and not next_one.space
            )
            spread = after.text in ("±", "+/-", "+/−", "…", "...") or (
                after.space and after.text == OPAQUE and after.start not in self.math
            )
            return not glued and bool(spread or after.text not in _JOINS_ON)
        return False

    def _has_an_unclear_sign(self, left: Side, right: Side) -> bool:
        inside = self.tokens[left.first : left.stop], self.tokens[right.first : right.stop]
        for tokens in inside:
            for one, two, three in zip(tokens, tokens[1:], tokens[2:], strict=False):
                dash = (
                    two.kind == "operator"
                    and two.text in "+-"
                    and one.kind in ("number", "close", "bar")
                )
                if dash and (
                    (two.space and not three.space and two.start not in self.math)
                    or (two.space == 3 and two.text == "-")
                ):
                    return True  # "5 -3", or a dash that may be a bullet
                if (
                    one.text == "/"
                    and two.kind == "number"
                    and three.text == "("
                    and not three.space
                ):
                    return True  # 6/2(1+2)
                if (
                    two.text in ("/", "^")
                    and three.number
                    and three.number.exponent
                    and " " in three.text.replace("×", " ").replace("*", " ")
                ):
                    return True
        return False

    def _is_a_shape_or_range(self, left: Side, right: Side) -> bool:
        left_text, right_text = (self.text[slice(*self.span(side))] for side in (left, right))
        if (
            re.fullmatch(r"\(?\d+ ?[x×] ?\d+\)?", right_text)
            and len(re.findall("[x×]", left_text)) > 1
        ):
            return True  # the shapes of matrices
        if (ends := re.fullmatch(r"([\d.]+)[-–]([\d.]+)", left_text)) and right_text[
            0
        ] not in "-−–":
            if float(ends[1]) < float(ends[2]):
                return True  # "pages 12–15 = 4"
        return False

    def _units_agree(self, left: Side, right: Side) -> bool:
        inside = self.tokens[left.first : left.stop], self.tokens[right.first : right.stop]
        operands = [token for token in inside[0] if token.kind == "number"]
        units = {token.unit for tokens in inside for token in tokens if token.unit}
        if not any(token.unit for token in operands) and (right.term.bare or not units):
            return True
        if units & _OPERATING:
            return False  # "3 squared + 4 squared"
        given, result = [token.unit for token in operands], inside[1][-1].unit
        if left.term.operators == ("/",) and result == "/".join(given):
            return True  # "120 km / 2 h = 60 km/h"
        scaled = set(left.term.operators) == {"*"} or (left.term.operators == ("/",) and given[0])
        if scaled and [unit for unit in given if unit] == [result]:
            return True  # "1.2M × 3 = 3.6M"
        measures = units <= UNITS - {"k", "K", "M", "B", "T", "G"} | set("$€£¥₹")
        return len(units) == 1 and len(operands) > 1 and (measures or all(t.unit for t in operands))

    def _in_columns(self, left: Side, relation: Token) -> bool:
        """With two sums side by side, a line that opens with `=` may go on with either."""
        start, end = self.span(left)
        line = self.text[max(start - 300, 0) : end].rpartition("\n")[2]
        if relation.space == 2:
            return bool(re.fullmatch(r"\s*=[^=]*", line)) and left.term.bare
        return relation.space == 3 and bool(
            re.search(r"=.*?[\d)]  +[^\s+*/-]", line.rpartition("=")[0] + "=")
        )
