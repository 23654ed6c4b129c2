"""What a generator decides: which files it publishes, where, and under which tags."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from pinpress.documents.fields import Fields
from pinpress.documents.formats.parsed import Parsed
from pinpress.documents.front_matter import Block, as_block
from pinpress.site.config.settings import Settings
from pinpress.site.content.dates import parse_date

T = TypeVar("T")
# Another file gives a post this key, with a reason, where it may make that post a draft.
UNCLEAR = "a setting that is not understood"
# The names in a folder of the site that start with some text, in order.
Listing = Callable[[str, str], Sequence[str]]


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

    reason: str  # `{}` stands for what `holds` gives
    holds: Callable[[T], object]
    meant: bool = True
    sure: bool = True  # False where the generator may publish it after all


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
    project: Callable[[Path], Iterable[Rule[File]]] = lambda root: ()
    fronts: Sequence[Rule[Front]] = ()
    # Why it would publish, or might, what is a draft here.
    despite: Sequence[Rule[Front]] = ()
    # By the name of its file of settings: the keys that can hide a post, and are read in part.
    unread: Mapping[str, Sequence[str]] = {}
    date: Callable[[Fields], str] = lambda fields: fields.text("date")
    unlisted: Callable[[Front], bool] = lambda front: False
    # Where other files may hold front matter for a post, the outermost first.
    defaults: Callable[[File, Listing], Sequence[str]] = lambda file, names_in: ()
    read_defaults: Callable[[File, Sequence[str]], Block] = lambda file, names: as_block({})
    # Where an earlier release put a post, for those whose address has been corrected since.
    former_place: Callable[[Candidate], Placed] | None = None
    # Reads its own syntax. It is given the site's root.
    prepare: Callable[[Path, Parsed], Parsed] = lambda root, parsed: parsed

    def file_rules(self, root: Path) -> Sequence[Rule[File]]:
        return *self.files, *self.project(root)


def is_to_come(date: datetime | None) -> bool:
    return date is not None and date > datetime.now(UTC)


def folders_above(path: str) -> list[str]:
    """The outermost first."""
    return [path[:at] for at, letter in enumerate(path) if letter == "/"]


def month_first(text: str) -> str:
    """Quarto and Pelican read 03/06/2020 as the sixth of March."""
    found = re.fullmatch(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})( .*)?", text)
    if not found or int(found[1]) > 12:
        return text
    return f"{found[3]}-{found[1]:0>2}-{found[2]:0>2}{found[4] or ''}"


def tags_or_categories(fields: Fields) -> tuple[str, ...]:
    written = fields.values.get("tags", "")
    own = fields.items("tags", ";" if ";" in written else ",")
    return own or fields.words("tag") or fields.words("categories")
