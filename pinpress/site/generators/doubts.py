"""The rule that comes after a generator's own: a post is held back if something may make it a
draft, and is not understood. No list of rules will ever match another generator's in full."""

from collections.abc import Iterator, Mapping
from typing import Any

from pinpress.documents.fields import NO, YES
from pinpress.site.generators.rules import UNCLEAR, Front, Rule


def _doubt(front: Front) -> str:
    """A post that says plainly that it is to be published is believed."""
    for key in ("draft", "headless"):
        if front.word(key) not in ("", *YES, *NO):
            return f"its `{key}` is neither true nor false"
    if front.word("draft") in NO or front.word("status") == "published":
        return ""
    if UNCLEAR in front.values:
        return str(front.values[UNCLEAR])
    keys = (f"`{key}` may mean that it is a draft" for key in _draft_keys(front.values, ""))
    return next(keys, "")


def _draft_keys(values: Mapping[Any, Any], above: str, depth: int = 0) -> Iterator[str]:
    """Such as `is_draft: true`, or `draft: true` within a group of options."""
    for key, value in values.items():
        if isinstance(value, dict):
            yield from _draft_keys(value, f"{above}{key}.", depth + 1) if depth < 5 else ()
        elif "draft" in str(key).lower() and str(value).lower() in YES:
            yield f"{above}{key}"


IN_DOUBT: Rule[Front] = Rule("{}", _doubt, meant=False, sure=False)
