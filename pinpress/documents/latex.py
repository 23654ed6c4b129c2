"""Rewrites LaTeX as the plain arithmetic that it shows, keeping each character's offset."""

import re
from collections.abc import Sequence

from pinpress.documents.inline import INLINE
from pinpress.model.documents import OPAQUE
from pinpress.patterns import regex

_TOKEN = regex(
    rf"{INLINE}|"
    r"\\(?:begin|end|label|tag|color|textcolor|[hv]space|phantom)\*?\{[^{}]*\}(?:\{[lcr| ]+\})?"
    r"|\\log_(?:2|\{2\}|\{10\})|(?<=\d)\\,(?=\d{3}(?!\d))|\\sqrt\[\d\]"
    r"|\\\\(?:\[[^\]]{0,20}\])?|\\[A-Za-z]+|\\.|\{,\}|\s+|.",
    re.S,
)
_SYMBOLS = {
    **dict.fromkeys(
        (r"\left", r"\right", r"\big", r"\Big", r"\bigl", r"\bigr", r"\Bigl", r"\Bigr"), ""
    ),
    **dict.fromkeys((r"\!", "&", r"\displaystyle", r"\textstyle", r"\nonumber"), ""),
    **dict.fromkeys((r"\,", r"\;", r"\:", "\\ ", "~"), " "),
    **dict.fromkeys((r"\quad", r"\qquad"), "   "),
    **dict.fromkeys((r"\lvert", r"\rvert", r"\vert", r"\lVert", r"\rVert", r"\|"), "|"),
    **dict.fromkeys((r"\Rightarrow", r"\implies", r"\to", r"\rightarrow"), " → "),
    r"\times": "×",
    r"\cdot": "·",
    r"\div": "÷",
    r"\ast": "*",
    r"\pm": "±",
    r"\%": "%",
    r"\$": "$",
    r"\approx": "≈",
    r"\simeq": "≈",
    r"\sim": "~",
    r"\lt": "<",
    r"\gt": ">",
    r"\pi": "π",
    r"\le": "≤",
    r"\leq": "≤",
    r"\ge": "≥",
    r"\geq": "≥",
    r"\ldots": "…",
    r"\dots": "…",
    "{,}": ",",
    **{"\\" + name: f" {name}" for name in ("ln", "log", "exp", "max", "min")},
    **dict.fromkeys((r"\log_2", r"\log_{2}"), " log2 "),
    r"\log_{10}": " log10 ",
    r"\pmod": " mod ",
    r"\bmod": " mod ",
    r"\mod": " mod ",
}
_FRACTIONS = (r"\frac", r"\dfrac", r"\tfrac")
_STYLES = (r"\mathbf", r"\boldsymbol", r"\boxed", r"\underline", r"\mathit", r"\bm")
_WORDS = (r"\text", r"\textrm", r"\textbf", r"\textit", r"\mathrm", r"\operatorname", r"\mbox")
# What stands before and after each argument of a command. A \0 stands for no brackets at all.
_WRAPPERS: dict[str, tuple[tuple[str, str], ...]] = {
    **dict.fromkeys(_WORDS, ((" ", " "),)),
    **dict.fromkeys(_STYLES, (("\0", "\0"),)),
    **dict.fromkeys(_FRACTIONS, (("((", ")/"), ("(", "))"))),
    r"\sqrt": ((" sqrt(", ")"),),
    "_": ((f"_{OPAQUE}", OPAQUE),),
}


def as_plain(latex: str, offsets: Sequence[int]) -> tuple[str, list[int]]:
    out: list[str] = []
    places: list[int] = []
    # The wrappers that the next arguments will get, and what each open brace has interrupted.
    waiting: list[tuple[str, str]] = []
    open_groups: list[tuple[str, list[tuple[str, str]]]] = []

    def emit(text: str, at: int) -> None:
        out.append(text)
        places.extend([offsets[at]] * len(text))

    for match in _TOKEN.finditer(latex):
        token, at = match[0], match.start()
        if token.isspace():
            # Space means nothing in math, so `= - 0.5` is a sign as much as `= -0.5`.
            if not (waiting or re.search(r"(^|[=(,≈<>]) ?[-+]$", "".join(out[-3:]))):
                emit(" ", at)
            continue
        before, after = waiting.pop(0) if waiting else ("", "")
        if token == "{":
            if not (before or after):
                before, after = (
                    ("", "") if re.match(r"\{[^{}+*/-]*\}|\{[-+]\}", latex[at : at + 40]) else "()"
                )
            emit(before.strip("\0"), at)
            open_groups.append((after.strip("\0"), waiting))
            waiting = []
            continue
        emit(before.strip("\0"), at)
        if token == "}" and open_groups:
            closer, waiting = open_groups.pop()
            emit(closer, at)
        else:
            text, wrappers = _meaning(latex, match)
            emit(text, at)
            waiting = waiting if wrappers is None else wrappers
        emit(after.strip("\0"), at)
    return "".join(out), places


def _meaning(latex: str, match: re.Match[str]) -> tuple[str, list[tuple[str, str]] | None]:
    """A token's text, and the wrappers of its arguments, if it takes any."""
    token, at = match[0], match.start()
    if token.startswith("`{"):
        return OPAQUE, None
    if token in _WRAPPERS and not (token == r"\sqrt" and latex.startswith("[", match.end())):
        return "", list(_WRAPPERS[token])
    if token == r"\," and re.fullmatch(r"\d\\,\d{3}\D?", latex[max(at - 1, 0) : at + 6]):
        return "\u2009", None
    if token.startswith(r"\sqrt["):
        return "", [({"2": " sqrt(", "3": " cbrt("}.get(token[-2], f"{OPAQUE}("), ")")]
    if token == "^":
        return "^", [("(", ")")] if latex.startswith("{", match.end()) else []
    if token.startswith(("\\\\", r"\begin", r"\end")):
        return f"\n{OPAQUE}" if re.search("matrix|cases|array", token) else "\n", None
    if token.endswith("}") and len(token) > 2 and token not in _SYMBOLS:
        return "", [("\0", "\0")] if token.startswith(r"\textcolor") else []
    return _SYMBOLS.get(token, OPAQUE if token[0] == "\\" else token), None
