"""Finds and parses the block at the top of a post: YAML, TOML, JSON, or Pelican's bare keys."""

import json
import re
from contextlib import suppress
from datetime import date
from functools import partial
from typing import Any, NamedTuple

from pinpress import limits
from pinpress.documents.keys import FRONT_KEYS, parse_toml, too_deep
from pinpress.model.documents import Source
from pinpress.patterns import regex
from pinpress.store import Memo

_FENCE = regex(r"\s*?^(---|\+\+\+)[ \t]*\n", re.M)
_KEY_LINE = regex(r"""\s*["']?[\w-]+["']?[ \t]*[:=]""")
_BARE = regex(r"\s*((?:[\w-]+:.*(?:\n|\Z)(?:[ \t]+\S.*(?:\n|\Z))*)+)(?=[ \t]*(?:\n|\Z))")


_OURS = (*FRONT_KEYS, "run", "permalink", "slug", "published", "status")
_IN_JSON = {"title", "date", "draft", "cascade", "build", "headless"}  # else it may be a listing
_PROSE_KEYS = ("title", "summary", "description", "series")


class Block(NamedTuple):
    """`written` has each value as typed, so `1.10` and `no` stay text; `typed` is for templates."""

    written: dict[str, Any]
    typed: dict[str, Any]
    start: int
    end: int
    body: int
    repeated: tuple[str, ...] = ()


def read_block(source: Source, memo: Memo | None = None) -> Block:
    """With the `memo` of its last reading, an edit to the prose needn't load the YAML parser."""
    text = source.text
    if fence := _FENCE.match(text):
        start, toml = fence.end(), fence[1] == "+++"
        closer = re.compile(r"^\+\+\+[ \t]*$" if toml else r"^(---|\.\.\.)[ \t]*$", re.M)
        close = closer.search(text, start)
        if close is None and _KEY_LINE.match(text, start):
            raise source.at(fence.start(1), fence.end(1)).refuse(
                "the front matter is never closed", f"end it with a line of {fence[1]}"
            )
        if close:
            end = close.start()
            if end - start > limits.FRONT_MATTER_CHARS:
                raise source.at(start).refuse(
                    "the front matter is over the limit of"
                    f" {limits.FRONT_MATTER_CHARS:,} characters",
                    "move its data into a file",
                )
            if toml:
                return as_block(parse_toml(source, start, end), start, end, close.end())
            parse = partial(parse_yaml, source, start, end)
            if block := memo.get(("front matter", text[:end]), parse) if memo else parse():
                return block._replace(body=close.end())
    elif opening := re.match(r'\s*(?=\{\s*"[\w-]+"\s*:)', text):
        with suppress(ValueError, RecursionError):  # then it is the post's first paragraph
            typed, end = json.JSONDecoder().raw_decode(text, opening.end())
            if _IN_JSON & {key.lower() for key in typed}:
                return as_block(typed, opening.end(), end, end)
    elif (bare := _BARE.match(text)) and re.search(r"^title:", bare[1], re.M | re.I):
        return as_block(bare_keys(bare[1]), bare.start(1), bare.end(), bare.end())
    return Block({}, {}, 0, 0, 0)


def bare_keys(text: str) -> dict[str, str]:
    pairs = re.findall(r"^([\w-]+) *:(.*(?:\n[ \t].*)*)", text, re.M)
    return {key: " ".join(value.split()) for key, value in pairs}


def as_block(typed: dict[str, Any], start: int = 0, end: int = 0, body: int = 0) -> Block:
    written = {key: _as_text(value) for key, value in typed.items() if value is not None}
    return Block(written, typed, start, end, body)


def _as_text(value: object) -> object:
    if isinstance(value, list):
        return [_as_text(item) for item in value]
    if isinstance(value, dict):
        return value
    return value.isoformat() if isinstance(value, date) else str(value)


def parse_yaml(source: Source, start: int, end: int) -> Block | None:
    """None if the text between two rules is no mapping, and so is part of the post."""
    import yaml

    text = source.text[start:end]
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    try:
        depth = aliases = 0
        # The composer recurses, so look before it does. Each level and each alias takes a mark.
        may_be_deep = "*" in text or 2 * sum(map(text.count, "[{-:?")) > limits.NESTING
        for event in yaml.parse(text, loader) if may_be_deep else ():
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            aliases += isinstance(event, yaml.AliasEvent)
            if depth > limits.NESTING:
                raise too_deep(source.at(start))
            if aliases > limits.ALIASES:
                raise source.at(start).refuse(
                    f"the front matter has more than the limit of {limits.ALIASES} YAML aliases",
                    "write the values out",
                )
        root = yaml.compose(text, loader)
        if root is None:
            return Block({}, {}, start, end, end)
        if not isinstance(root, yaml.MappingNode):
            if _KEY_LINE.match(text):
                raise source.at(start).refuse(
                    "the front matter is not YAML",
                    "write `key: value`, with a space after the colon",
                )
            return None
    except yaml.YAMLError as error:
        if "nesting depth" in str(error):  # the scanner looks ahead, and has a limit of its own
            raise too_deep(source.at(start)) from None
        mark = getattr(error, "problem_mark", None)
        first = source.at(start)
        where = (
            first._replace(line=first.line + mark.line, column=mark.column + 1) if mark else first
        )
        raise where.refuse(
            "the front matter is not valid YAML:"
            f" {getattr(error, 'problem', 'it has a control character')}",
            "put a value in 'single quotes' if it holds `: ` or a backslash, or starts with"
            " punctuation; indent with spaces",
        ) from None

    def written(node: yaml.Node, nested: bool = False) -> object:
        if isinstance(node, yaml.ScalarNode):
            return "" if node.tag.endswith(":null") else node.value
        if isinstance(node, yaml.SequenceNode) and not nested:
            return [written(item, True) for item in node.value]
        return {}

    texts: dict[str, Any] = {}
    typed: dict[str, Any] = {}
    repeated = []
    for key_node, node in root.value:
        key = str(written(key_node))
        if key in texts and key.lower() not in _OURS:
            repeated.append(key)  # other generators take the last
        elif key.lower() in map(str.lower, texts):
            first = source.at(start)
            raise first._replace(line=first.line + key_node.start_mark.line).refuse(
                f"`{key}` is set twice", "keep one of the two"
            )
        texts[key] = written(node)
        rest = text.split("\n")[node.end_mark.line :][:1] if key.lower() in _PROSE_KEYS else []
        if (
            rest
            and not getattr(node, "style", "'")
            and re.match(r" +#\S", tail := rest[0][node.end_mark.column :])
        ):
            texts[key] += tail.rstrip()  # to YAML, "Tip #1 is best" ends in a comment
        try:
            typed[key] = yaml.constructor.SafeConstructor().construct_document(node)
        except (yaml.YAMLError, ValueError, LookupError, AttributeError):
            typed[key] = texts[key]  # such as a day that no month has: still good as text
    return Block(texts, typed, start, end, end, tuple(repeated))
