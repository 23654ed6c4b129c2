"""Hugo's rules."""

import os
import posixpath
import re
from collections.abc import Callable
from functools import partial
from unicodedata import category

from pinpress.documents.fields import NO, YES, Fields
from pinpress.documents.front_matter import read_block
from pinpress.model.documents import Source
from pinpress.patterns import regex
from pinpress.site import folders
from pinpress.site.content.addresses import post_name
from pinpress.site.generators.doubts import IN_DOUBT
from pinpress.site.generators.hugo_settings import (
    DATE_KEYS,
    EXPIRED,
    KEYS,
    LIST_PAGE,
    NAMES,
    PUBLISHED,
    cascading_files,
    ignoring_rules,
    read_cascades,
)
from pinpress.site.generators.old_settings import lowered, table
from pinpress.site.generators.patterns import COMMON, Parts, dated, filled
from pinpress.site.generators.rules import (
    Candidate,
    File,
    Front,
    Generator,
    Placed,
    Rule,
    folders_above,
    is_to_come,
    tags_or_categories,
)

_INDEX = regex(r"index(?:\.[\w-]+)?\.(?:md|markdown|html?|adoc|org|rst|pandoc)")
_HEAD = regex(r'\s*(?:#\+\w+:|\{\s*")')
_ORG_DRAFT = regex(r"(?i)\s*(?:#\+.*\n)*?#\+draft: *true\b")
_RENDERED = ("none", "always", "true")


def _is_kept(letter: str) -> bool:
    return category(letter)[0] in "LMN" or letter in "./\\_#+~-@" or letter.isspace()


def _of_a_name(text: str) -> str:
    """In a file's name, each space becomes a hyphen."""
    return re.sub(r"\s", "-", "".join(filter(_is_kept, text))).lower()


def _of_words(text: str) -> str:
    """In a title or a slug, spaces become one hyphen, or none beside a hyphen."""
    kept = re.sub(r"\s*-\s*", "-", "".join(filter(_is_kept, text)))
    return "-".join(kept.split()).lower()


def _name(post: Candidate) -> str:
    """`b.en.md` is `b` on a site in English."""
    stem, _, ending = post.path.rpartition(".")
    bare, _, language = stem.rpartition(".")
    own = post.settings.language.lower()
    is_own = bare and language.lower() in (own, own.partition("-")[0])
    return post_name(f"{bare}.{ending}" if is_own else post.path)


def _parts(name: Callable[[Candidate], str], words: Callable[[str], str]) -> Parts:
    def file(post: Candidate) -> str:
        return _of_a_name(posixpath.basename(name(post)))

    def slug_or_file(post: Candidate) -> str:
        return words(post.fields.text("slug")) or file(post)

    def sections(post: Candidate) -> str:
        return _of_a_name(posixpath.dirname(name(post)))

    dates = {"year": "{0.year}", "month": "{:%m}", "day": "{:%d}", "yearday": "{:%j}"}
    return {
        **COMMON,
        **{f":{part}": dated(form) for part, form in dates.items()},
        ":monthname": lambda post: dated("{:%B}")(post).lower(),
        ":title": lambda post: words(post.title),
        ":slug": lambda post: words(post.fields.text("slug") or post.title),
        ":section": lambda post: folders.POSTS,
        ":sections": lambda post: f"{folders.POSTS}/{sections(post)}",
        **dict.fromkeys((":filename", ":contentbasename"), file),
        **dict.fromkeys((":slugorfilename", ":slugorcontentbasename", "{slug}"), slug_or_file),
        "{name}": lambda post: f"{sections(post)}/{slug_or_file(post)}",
    }


_PARTS = _parts(_name, _of_words)
_FORMER_PARTS = _parts(lambda post: post_name(post.path), _of_a_name)


def _place(parts: Parts, post: Candidate) -> Placed:
    pattern = "/{name}/" if folders.is_page(post.path) else post.settings.permalink
    own = post.fields.text("url")
    return Placed(filled(own or pattern, parts, post), "url" if own else "slug")


def _aliases(post: Candidate, address: str) -> dict[str, str]:
    """One that is relative stands beside the page."""
    folder = "/" + posixpath.dirname(address.removesuffix("/index.html"))
    return {a: posixpath.normpath(posixpath.join(folder, a)) for a in post.fields.words("aliases")}


def _is_in_a_bundle(file: File) -> bool:
    """The indexes of one folder are one page, in several languages."""
    above = folders_above(file.path)[1 : -1 if _INDEX.fullmatch(file.name) else None]
    return any(_INDEX.fullmatch(name) for path in above for name in os.listdir(file.root / path))


def _build_options(front: Front) -> object:
    return front.values.get("build") or front.values.get("_build")


def _built(front: Front, option: str) -> str:
    return str(lowered(table(_build_options(front))).get(option)).lower()


def _unread_key(front: Front) -> str:
    """One that Hugo hides posts by, with a value that makes no sense here."""
    options = _build_options(front)
    if options and not (isinstance(options, dict) and _built(front, "render") in _RENDERED):
        return "build"
    dates = (key for key in (*PUBLISHED, *EXPIRED) if front.word(key) not in ("", *YES, *NO))
    return next((key for key in dates if not front.moment(key)), "")


def _has_unread_head(front: Front) -> bool:
    """Hugo takes Org mode's keywords for front matter too, and any JSON object."""
    return bool(_HEAD.match(front.text)) and not read_block(Source(front.path, front.text)).body


def _has_expired(front: Front) -> bool:
    expiry = front.moment(*EXPIRED)
    return expiry is not None and not is_to_come(expiry)


def _hiding_date(front: Front) -> str:
    """A key that `frontmatter` in the settings takes a date from, if that may hide the post."""
    named = table(front.values.get(DATE_KEYS))
    for kind in ("date", "publishdate", "expirydate"):
        for key in map(str.lower, named.get(kind, ())):
            if (moment := front.moment(key)) and is_to_come(moment) != (kind == "expirydate"):
                return key
    return ""


def _date(fields: Fields) -> str:
    dates = (str(fields.values.get(key, "")) for key in (*PUBLISHED, "lastmod", "modified"))
    return fields.text("date") or next((date for date in dates if date[:1].isdigit()), "")


HUGO = Generator(
    "Hugo",
    f"/{folders.POSTS}/{{name}}/",
    _PARTS,
    partial(_place, _PARTS),
    tags_or_categories,
    _aliases,
    files=(
        Rule("it is only a resource of the bundle that holds it", _is_in_a_bundle),
        Rule("it is a folder's list page", lambda f: LIST_PAGE.fullmatch(f.name), meant=False),
    ),
    project=ignoring_rules,
    fronts=(
        Rule("a `cascade` above it makes it a draft", lambda f: f.word("draft") == "true"),
        Rule("its `publishDate` is still to come", lambda f: is_to_come(f.moment(*PUBLISHED))),
        Rule("its `#+DRAFT` makes it a draft", lambda f: _ORG_DRAFT.match(f.text)),
        Rule("its `expiryDate` has passed", _has_expired),
        Rule("it is `headless`", lambda f: f.word("headless") == "true"),
        Rule(
            "it is not to be rendered", lambda f: _built(f, "render") in ("never", "link", "false")
        ),
        Rule(
            "its date is still to come",
            lambda f: is_to_come(f.date) and not f.moment(*PUBLISHED),
            meant=False,
        ),
        Rule("by the site's settings its `{}` may hide it", _hiding_date, meant=False, sure=False),
        Rule("its `{}` is not understood", _unread_key, meant=False, sure=False),
        Rule("its front matter is not understood", _has_unread_head, meant=False, sure=False),
        IN_DOUBT,
    ),
    despite=(
        Rule(
            "a `cascade` above it has a `target`, which is taken to fit every post",
            lambda front: "target" in front.values or "_target" in front.values,
        ),
    ),
    unread=dict.fromkeys(NAMES, KEYS),
    date=_date,
    unlisted=lambda front: _built(front, "list") in ("never", "false"),
    defaults=cascading_files,
    read_defaults=read_cascades,
    former_place=partial(_place, _FORMER_PARTS),
)
