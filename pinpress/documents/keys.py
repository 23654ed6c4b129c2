"""What `site.toml` and front matter share: TOML errors, a key's line, a mistyped key."""

import re
from collections.abc import Collection
from typing import Any

from pinpress import limits
from pinpress.model.documents import Source
from pinpress.model.problems import Location

FRONT_KEYS = (
    *("title", "date", "author", "summary", "tags", "series", "part", "draft"),
    *("scripts", "given", "numbers", "volatile"),
)
# Other generators' keys, and plain words, that happen to be a letter away from one of ours.
_NO_TYPOS = {
    "data",
    "dates",
    "rate",
    "path",
    "port",
    "cart",
    "parts",
    "outputs",
    "languages",
    "uri",
}


def parse_toml(source: Source, start: int, end: int) -> dict[str, Any]:
    import tomllib

    first_line = source.at(start).line
    try:
        return tomllib.loads(source.text[start:end])
    except RecursionError:
        raise too_deep(source.at(start)) from None
    except ValueError as error:
        message, _, position = str(error).partition(" (at ")
        line, column = map(int, re.findall(r"\d+", position) or (0, 1))
        where = Location(source.path, first_line + line - 1, column) if line else source.at(end - 1)
        if "\xa0" in source.text.split("\n")[where.line - 1]:
            message = "the line has a no-break space, as text copied from a page often does"
        raise where.refuse(
            f"this is not valid TOML: {message}",
            'write key = "value" with straight quotes, and / in paths',
        ) from None


def too_deep(where: Location) -> Exception:
    return where.refuse(f"this is nested deeper than the limit of {limits.NESTING}", "flatten it")


def find_key(source: Source, key: str, start: int, end: int) -> tuple[int, int]:
    """The offsets of a key and of its value; where there is a nested twin, the outer one's."""
    for indent in ("", r"[ \t#-]*"):
        pattern = rf"""^{indent}["']?({re.escape(key)})["']?[ \t]*[:=]"""
        if match := re.compile(pattern, re.M | re.I).search(source.text, start, end):
            return match.start(1), match.end()
    return start, start


def near_miss(key: str, known: Collection[str]) -> str | None:
    """The known key that `key` is one slip of the fingers away from."""

    def shortened(word: str) -> set[str]:
        return {word, *(word[:i] + word[i + 1 :] for i in range(len(word)))}

    if key in _NO_TYPOS or not 2 < len(key) < 20:
        return None
    slips = shortened(key)
    return next((k for k in known if slips & shortened(k) and {*key[:2]} & {*k[:2]}), None)
