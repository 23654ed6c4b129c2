"""Judges from the text around a step whether it can be read in only one way."""

import re
from collections.abc import Callable

from pinpress.checks.sums.sides import Side
from pinpress.checks.sums.tokens import LINKING_WORDS, Token
from pinpress.english import arithmetic
from pinpress.model.documents import OPAQUE
from pinpress.numbers.reading import UNITS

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
                (named := arithmetic.OTHER_ARITHMETIC.search(before + " " + after))
                and not (
                    named[0].lower() in arithmetic.OF_WHOLE_NUMBERS and "." in self.text[start:end]
                )
            ),
            "said to be false": lambda: (
                arithmetic.DENIED.match(after) and (compares or not arithmetic.COUNTED.match(after))
            ),
            "only supposed": lambda: (
                compares
                and (
                    arithmetic.SUPPOSED.search(before)
                    or arithmetic.ANSWERED.match(after)
                    or relation.space == 3
                )
            ),
            "a mean": lambda: (
                set(left.term.operators) == {"+"} and arithmetic.MEAN_OF.search(before)
            ),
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
        found = arithmetic.BEFORE_A_FUNCTION.match(self.text, start, end)
        if not found or start in self.math:
            return False
        return not found["decimals"] or side.term.operators == ("",)

    def _starts_cleanly(self, side: Side, compares: bool) -> bool:
        first, before = self.tokens[side.first], self.tokens[side.first - 1]
        labelled = before.kind == "word" and before.text.lower() not in LINKING_WORDS
        if before.kind in ("break", "relation"):
            is_a_bound = before.kind == "relation" and before.text not in "=≈"
            return compares or not (side.term.bare and is_a_bound)
        if first.kind == "operator" and before.kind not in ("open", "comma"):
            # "x + 1", or "n -1" with the sign on its number.
            after_a_variable = first.space == 1 and labelled and len(before.text) == 1
            if self.tokens[side.first + 1].space or not first.space or after_a_variable:
                return False
        return not _is_a_label(side, before, labelled, compares) and self._may_follow(before, first)

    def _may_follow(self, before: Token, first: Token) -> bool:
        in_math = before.start in self.math
        if first.space >= 2:
            return before.kind != "operator"
        match before.kind:
            case "word":
                operates = before.text.lower() in arithmetic.OPERATING or (
                    in_math and len(before.text) == 1
                )
                part = arithmetic.PART_OF.search(self.text, max(first.start - 30, 0), first.start)
                return bool(first.space) and not (operates or part)
            case "comma":
                return bool(first.space)
            case "other" if before.text == OPAQUE and first.space and not in_math:
                return True  # inline code
            case "other":
                after_a_digit = self.text[before.start - 1 : before.start].isdigit()
                glued = not first.space and before.text in ":." and after_a_digit
                return not glued and before.text not in _JOINS_ON
            case "close":
                return first.kind == "number" and first.space > 0 and not in_math
        return before.kind in ("open", "bar")

    def _ends_cleanly(self, side: Side, is_ratio: bool) -> bool:
        after, next_one = self.tokens[side.stop : side.stop + 2]
        if after.text == "x" and not after.space:  # "10 / 5 = 2x faster"
            return is_ratio and side.term.bare and next_one.kind not in ("operator", "power")
        if after.kind == "operator":
            return side.term.bare and self._is_punctuation(after, next_one)
        if after.space >= 2 or after.kind in ("break", "close", "bar", "relation"):
            return True
        if after.kind == "word":
            return bool(after.space) and not self._word_goes_on(side)
        if after.kind == "open":  # "(33%)" is a remark, and "(3 + 4)" perhaps a factor
            opens_a_sum = (
                next_one.kind == "number" and self.tokens[side.stop + 2].kind == "operator"
            )
            factor = opens_a_sum and not side.term.bare
            return bool(after.space) and not factor and after.start not in self.math
        return after.kind in ("comma", "other") and self._mark_ends(after, next_one)

    def _is_punctuation(self, operator: Token, next_one: Token) -> bool:
        """As in "2× faster", a dash before a remark, and the gap before a next column."""
        if self.text[operator.start] == "×" and not operator.space:
            return next_one.kind not in ("operator", "open")
        words = operator.start not in self.math and arithmetic.REMARK.match(self.text, operator.end)
        dash = operator.text == "-" and operator.space
        if dash and (words or next_one.text.lower() in LINKING_WORDS):
            return True
        return operator.space == 2 and next_one.kind == "number"

    def _word_goes_on(self, side: Side) -> bool:
        """The word after a side may be a variable, an operation, or the middle of "3 in 4"."""
        word, next_one = self.tokens[side.stop : side.stop + 2]
        if len(word.text) == 1:
            if word.start in self.math or not (word.text in "aAI" or word.text in UNITS):
                return True
        ratio = (
            word.text in ("in", "of", "to", "and")
            and next_one.kind == "number"
            and next_one.text != "1"
            and self.tokens[side.stop + 2].kind not in ("operator", "relation")
            and "." not in self.tokens[side.stop - 1].text
        )
        return ratio or word.text.lower() in arithmetic.OPERATING - {
            "per",
            "more",
            "less",
            "times",
            "by",
            "over",
        }

    def _mark_ends(self, mark: Token, next_one: Token) -> bool:
        glued = (
            mark.text in ",:" and next_one.kind == "number" and not (mark.space or next_one.space)
        )
        code = mark.space and mark.text == OPAQUE and mark.start not in self.math
        spread = mark.text in ("±", "+/-", "+/−", "…", "...")
        return not glued and bool(code or spread or mark.text not in _JOINS_ON)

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
        given = [token.unit for token in inside[0] if token.kind == "number"]
        units = {token.unit for tokens in inside for token in tokens if token.unit}
        if not any(given) and (right.term.bare or not units):
            return True
        if units & arithmetic.OPERATING:
            return False  # "3 squared + 4 squared"
        if _gives_unit(left.term.operators, given, inside[1][-1].unit):
            return True
        measures = units <= UNITS - {"k", "K", "M", "B", "T", "G"} | set("$€£¥₹")
        return len(units) == 1 and len(given) > 1 and (measures or all(given))

    def _in_columns(self, left: Side, relation: Token) -> bool:
        """With two sums side by side, a line that opens with `=` may go on with either."""
        start, end = self.span(left)
        line = self.text[max(start - 300, 0) : end].rpartition("\n")[2]
        if relation.space == 2:
            return bool(re.fullmatch(r"\s*=[^=]*", line)) and left.term.bare
        return relation.space == 3 and bool(
            re.search(r"=.*?[\d)]  +[^\s+*/-]", line.rpartition("=")[0] + "=")
        )


def _gives_unit(operators: tuple[str, ...], given: list[str], result: str) -> bool:
    if operators == ("/",) and result == "/".join(given):
        return True  # "120 km / 2 h = 60 km/h"
    scaled = set(operators) == {"*"} or (operators == ("/",) and given[0])
    return bool(scaled) and list(filter(None, given)) == [result]  # "1.2M × 3 = 3.6M"


def _is_a_label(side: Side, before: Token, labelled: bool, compares: bool) -> bool:
    """In "fold 1 = 14/20" and "2, 4, 6 = 12/3" the number is part of one."""
    if not ((side.term.bare and labelled) or (before.kind == "comma" and not side.term.computed)):
        return False
    return not compares or all(t.number and t.number.whole for t in side.term.leaves())
