"""A site's settings, and the files that it publishes."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from pinpress.model.problems import Problem
from pinpress.site.config.words import worded

_RIGHT_TO_LEFT = ("ar", "ckb", "dv", "fa", "he", "ps", "sd", "ug", "ur", "yi")


class MenuItem(NamedTuple):
    title: str
    href: str


class Repository(NamedTuple):
    name: str  # OWNER/NAME, on GitHub
    tree: str  # the branch, and the site's folder in it


@dataclass(frozen=True)
class Settings:
    title: str = "Blog"
    url: str = ""
    author: str = ""
    description: str = ""
    language: str = "en"
    numbers: str = "strict"
    timeout: float = 600
    output: str = "public"
    private: tuple[str, ...] = ()
    extra: Mapping[str, Any] = field(default_factory=dict)
    # These are in `extra` too, since a site may have used their names for something else.
    formats: tuple[str, ...] = ("md",)
    ignore: tuple[str, ...] = ()
    run: bool = True
    reread: str = "warn"
    generator: str = ""  # the key `from`
    permalink: str = ""
    words: Mapping[str, str] = field(default_factory=dict)
    quotes: str = "as typed"
    search: bool = False
    nav: tuple[MenuItem, ...] | None = None
    links: tuple[MenuItem, ...] = ()
    repository: Repository | None = None
    comments: Mapping[str, str] = field(default_factory=dict)
    warnings: tuple[Problem, ...] = ()

    @property
    def right_to_left(self) -> bool:
        language, *rest = self.language.lower().split("-")
        return "latn" not in rest and (
            language in _RIGHT_TO_LEFT or bool({"arab", "hebr"} & {*rest})
        )

    def say(self, key: str, /, **values: object) -> str:
        return worded(self.words, key, values)

    def is_private(self, path: str) -> bool:
        """Whether a pattern names this file or a folder above it, by path or by name alone."""
        file = PurePosixPath(path.casefold())
        names = [*file.parts, *map(str, (file, *file.parents[:-1]))]
        patterns = [pattern.casefold() for pattern in self.private]
        return any(name == p or fnmatchcase(name, p) for name in names for p in patterns)

    def withholds(self, path: str) -> bool:
        return any(part.startswith(".") for part in path.split("/")) or self.is_private(path)
