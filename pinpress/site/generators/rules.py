"""What a generator decides: which files it publishes, where, and under which tags."""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from pinpress.documents.fields import Fields
from pinpress.documents.formats.parsed import Parsed
from pinpress.site.dates import parse_date
from pinpress.site.settings import Settings

T = TypeVar("T")


class File(NamedTuple):
    root: Path
    path: str

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]


class Front(NamedTuple):
    """A file's front matter, with what its folder adds. Its keys are in lower case."""

    path: str
    values: Mapping[str, Any]
    date: datetime | None
    text: str

    def word(self, key: str) -> str:
        return str(self.values.get(key, "")).lower()

    def moment(self, *keys: str) -> datetime | None:
        """That of the first key that has one."""
        for key in keys:
            with suppress(KeyError, ValueError):
                return parse_date(str(self.values[key]))
        return None


class Candidate(NamedTuple):
    """A post that is to get its address."""

    path: str
    fields: Fields
    title: str
    date: datetime | None
    settings: Settings


class Rule(NamedTuple, Generic[T]):
    """Why a generator publishes no page for a file. Where the author `meant` that, a site that
    doesn't follow the rule is warned. Otherwise a site that follows it is."""

    reason: str
    holds: Callable[[T], object]
    meant: bool = True


class Placed(NamedTuple):
    address: str  # as a path from the site's root
    key: str = "slug"  # of the front matter, to blame if it can't be one


class Generator(NamedTuple):
    name: str
    permalink: str
    placeholders: Collection[str]  # as a pattern writes them
    place: Callable[[Candidate], Placed]
    tags: Callable[[Fields], tuple[str, ...]]
    aliases: Callable[[Candidate, str], Mapping[str, str]]  # each as written, and as a path
    styles: Mapping[str, str] = {}  # the patterns that have a name
    files: Sequence[Rule[File]] = ()
    # The same, from its own settings. It is given the site's root.
    project: Callable[[Path], Sequence[Rule[File]]] = lambda root: ()
    fronts: Sequence[Rule[Front]] = ()
    # Why it would publish, or might, what is a draft here.
    despite: Sequence[Rule[Front]] = ()
    # By the name of its file of settings: the keys that can hide a post, and are not read.
    unread: Mapping[str, Sequence[str]] = {}
    date: Callable[[Fields], str] = lambda fields: fields.text("date")
    unlisted: Callable[[Front], bool] = lambda front: False
    # Where other files may hold front matter for a post, the outermost first.
    defaults: Callable[[str], Sequence[str]] = lambda path: ()
    # Reads its own syntax. It is given the site's root.
    prepare: Callable[[Path, Parsed], Parsed] = lambda root, parsed: parsed

    def file_rules(self, root: Path) -> Sequence[Rule[File]]:
        return *self.files, *self.project(root)


def is_to_come(date: datetime | None) -> bool:
    return date is not None and date > datetime.now(UTC)


def in_each_folder(path: str, name: str) -> list[str]:
    """The file of this name in each folder above a path, the outermost first."""
    parts = path.split("/")
    return ["/".join([*parts[:depth], name]) for depth in range(1, len(parts))]


def tags_or_categories(fields: Fields) -> tuple[str, ...]:
    written = fields.values.get("tags", "")
    own = fields.items("tags", ";" if ";" in written else ",")
    return own or fields.words("tag") or fields.words("categories")
