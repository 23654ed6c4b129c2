"""Reads `site.toml`."""

import json
import posixpath
import re
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import Any, get_args

from pinpress.documents.keys import find_key, near_miss, parse_toml
from pinpress.documents.reading import FORMATS
from pinpress.documents.text import read_source
from pinpress.model.documents import REREAD, Source
from pinpress.model.problems import Problem, SiteError, WarningCode, did_you_mean
from pinpress.patterns import regex
from pinpress.site import folders
from pinpress.site.config.setting_values import giscus, menu, repository
from pinpress.site.config.settings import Settings
from pinpress.site.config.words import WORDS
from pinpress.site.generators import GENERATORS, generator_named
from pinpress.site.generators.own import OWN
from pinpress.site.generators.patterns import placeholders
from pinpress.site.generators.rules import Generator

_TEXT = ("title", "author", "description", "output")
_OF_ONE_POST = regex(r"slug|title|\bname|filename|basename")
_KEYS = (*_TEXT, "url", "language", "numbers", "timeout", "private")
# A site's own table may well have a `title` or a `url`, but hardly these.
_OF_THE_SITE_ALONE = (
    *("numbers", "reread", "private", "ignore", "formats"),
    *("from", "run", "quotes", "search"),
)


def _names(value: object, known: Collection[str]) -> tuple[str, ...]:
    listed = [value] if isinstance(value, str) else value
    if isinstance(listed, list) and all(isinstance(name, str) for name in listed):
        names = tuple(name.lower().removeprefix(".") for name in listed)
        if set(names) <= set(known):
            return names
    raise ValueError(f"give a list of any of {', '.join(map(json.dumps, known))}")


def _one_of(value: object, known: Collection[str]) -> str:
    if isinstance(value, str) and value.lower() in known:
        return value.lower()
    raise ValueError(f"write {' or '.join(map(json.dumps, known))}")


def _switch(value: object) -> bool:
    if isinstance(value, bool):
        return value
    raise ValueError("write true or false, with no quotes")


def _permalink(value: object, generator: Generator) -> str:
    if isinstance(value, str) and value in generator.styles:
        return generator.styles[value]
    found = placeholders(value) if isinstance(value, str) and ".." not in value else set()
    if generator is OWN:  # to which a colon is text
        found = {part for part in found if part[0] == "{"}
    if found <= set(generator.placeholders) and any(map(_OF_ONE_POST.search, found)):
        return str(value)
    parts = " ".join(sorted(generator.placeholders))
    raise ValueError(f'write a pattern like "/blog/{{year}}/{{slug}}/", from {parts}')


def _words(value: object) -> dict[str, str]:
    if not (isinstance(value, dict) and all(isinstance(text, str) for text in value.values())):
        raise ValueError('write a table, like [words] and then archive = "Archiv"')
    for key in sorted(value.keys() - WORDS.keys()):
        raise ValueError(
            f"the theme has no word `{key}`; " + did_you_mean(key, WORDS, "take it out")
        )
    if len(value.get("months", WORDS["months"]).split()) != 12:
        raise ValueError("give twelve `months`, with spaces between them")
    return value


# No value of these is an error: a site may have had its own use for the name first.
_LATER: dict[str, Callable[[object], object]] = {
    "formats": lambda value: _names(value, FORMATS),
    "ignore": lambda value: _names(value, (*get_args(WarningCode), "secret")),
    "run": _switch,
    "reread": lambda value: _one_of(value, REREAD),
    "from": lambda value: _one_of(value, GENERATORS),
    "words": _words,
    "quotes": lambda value: _one_of(value, ("curly", "as typed")),
    "search": _switch,
    "nav": menu,
    "links": menu,
    "repository": repository,
    "comments": giscus,
}


def read_settings(root: Path) -> Settings:
    if not (root / folders.SETTINGS).exists():
        return Settings()
    source = read_source(root, folders.SETTINGS)
    values: dict[str, Any] = {}
    extra: dict[str, Any] = {}
    problems: list[Problem] = []
    warnings: list[Problem] = []
    table = parse_toml(source, 0, len(source.text))
    origin = next((str(value).lower() for key, value in table.items() if key.lower() == "from"), "")
    generator = generator_named(origin)
    later = _LATER | {"permalink": lambda value: _permalink(value, generator)}
    for written, value in table.items():
        key = written.lower()
        start, _ = find_key(source, written, 0, len(source.text))
        where = source.at(start, start + len(written))
        if key in _KEYS and value == "":
            continue
        if key in _KEYS:
            try:
                values[key] = _convert(key, value)
            except ValueError as error:
                problems.append(
                    where.problem("bad-input", f"`{key}` can't be {value!r}", str(error))
                )
        elif meant := near_miss(key, _KEYS):
            message = f"`{written}` is no setting; did you mean `{meant}`?"
            problems.append(
                where.problem("bad-input", message, "correct it, or name it less alike")
            )
        else:
            extra[written] = value
            try:
                values |= {key: later[key](value)} if key in later else {}
            except ValueError as error:
                message = f"`{key}` is not understood as a setting, and only reaches templates"
                warnings.append(where.warning("unsupported", message, str(error)))
    if problems:
        raise SiteError(*problems)
    warnings += _misplaced(table, source)
    values = {"permalink": generator.permalink, "generator": values.pop("from", ""), **values}
    return Settings(**values, extra=extra, warnings=tuple(warnings))


def _misplaced(table: dict[str, Any], source: Source) -> Iterator[Problem]:
    """In TOML, a line that is added below `[[nav]]` or `[words]` belongs to that table."""
    for name, value in table.items():
        entries = value if isinstance(value, list) else [value]
        for key, given in (pair for e in entries if isinstance(e, dict) for pair in e.items()):
            if key not in table and _is_a_setting(key, given):
                start, _ = find_key(source, key, 0, len(source.text))
                yield source.at(start, start + len(key)).warning(
                    "unsupported",
                    f"`{key}` stands in the table `{name}`, so it is not read as a setting",
                    "move it above the first line that starts with `[`",
                )


def _is_a_setting(key: str, value: object) -> bool:
    if key not in _OF_THE_SITE_ALONE:
        return False
    try:
        _LATER[key](value) if key in _LATER else _convert(key, value)
    except ValueError:
        return False
    return True


def site_url(value: object) -> str:
    if value == "":
        return ""
    if not (
        isinstance(value, str) and re.fullmatch(r"https?://[^\s/?#\"<>]+(/[^\s?#\"<>]*)?", value)
    ):
        raise ValueError('give the whole address, like "https://example.org/blog/"')
    return value.rstrip("/") + "/"


def _convert(key: str, value: object) -> object:
    match key, value:
        case "url", _:
            return site_url(value)
        case "numbers", "confirmed" | "strict" | "lenient":
            return value
        case "numbers", _:
            raise ValueError('write "confirmed", "strict" or "lenient"')
        case "timeout", int() | float() as seconds if seconds is not True and 0 < seconds < 1e7:
            return seconds
        case "timeout", _:
            raise ValueError("give the seconds that a script may take, like timeout = 600")
        case "language", str(tag) if re.fullmatch(r"[A-Za-z]{2,3}([-_][A-Za-z0-9]+)*", tag):
            return tag.replace("_", "-")
        case "language", _:
            raise ValueError('give a language tag, like "en" or "pt-BR"')
        case "private", str(path):
            return _convert(key, [path])
        case "private", list(paths) if all(isinstance(path, str) for path in paths):
            return tuple(posixpath.normpath(p.replace("\\", "/")).lstrip("/") for p in paths)
        case "private", _:
            raise ValueError('give a list of paths or patterns, like ["data/raw/*.csv"]')
        case _, str():
            return value
    raise ValueError("put the text in quotes")
