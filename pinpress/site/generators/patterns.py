"""Fills in a pattern of addresses, whose placeholders are written `{name}` or `:name`."""

import posixpath
import re
from collections.abc import Callable, Mapping
from datetime import datetime
from pathlib import PurePosixPath

from pinpress.patterns import regex
from pinpress.site.content.addresses import post_name
from pinpress.site.generators.rules import Candidate

_PLACEHOLDER = regex(r"\{(date):(%[^{}]*)\}|\{\w+\}|:[a-z_]+")
Parts = Mapping[str, Callable[[Candidate], str]]


class NoDate(Exception):
    """The pattern needs one, and the post has none."""


def placeholders(pattern: str) -> set[str]:
    return {"{date}" if found[1] else found[0] for found in _PLACEHOLDER.finditer(pattern)}


def filled(pattern: str, parts: Parts, post: Candidate) -> str:
    """One that is not among the `parts` stays as it is."""

    def value(found: re.Match[str]) -> str:
        if found[1]:
            return _date(post).strftime(found[2])
        return parts[found[0]](post) if found[0] in parts else found[0]

    if PurePosixPath(post.path).stem == "index":  # it keeps its folder
        pattern = pattern.replace("{name}.html", "{name}/")
    text = _PLACEHOLDER.sub(value, pattern)
    return text if "://" in pattern else re.sub("//+", "/", text)


def dated(form: str) -> Callable[[Candidate], str]:
    return lambda post: form.format(_date(post))


def _date(post: Candidate) -> datetime:
    if post.date is None:
        raise NoDate
    return post.date


def undated_name(post: Candidate) -> str:
    return re.sub(r"^\d{4}-\d\d?-\d\d?-", "", posixpath.basename(post_name(post.path)))


def categories(post: Candidate) -> tuple[str, ...]:
    return post.fields.words("categories") or post.fields.words("category")


COMMON: Parts = {
    "{year}": dated("{0.year}"),
    "{month}": dated("{:%m}"),
    "{day}": dated("{:%d}"),
    "{slug}": lambda post: post.fields.text("slug") or undated_name(post),
    "{name}": lambda post: post_name(post.path),
    "{categories}": lambda post: "/".join(categories(post)).lower(),
}
