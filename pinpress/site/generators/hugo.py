"""Hugo's rules."""

import posixpath
import re
from unicodedata import category

from pinpress.documents.fields import Fields
from pinpress.site import folders
from pinpress.site.addresses import post_name
from pinpress.site.generators.patterns import COMMON, Parts, dated, filled
from pinpress.site.generators.rules import (
    Candidate,
    File,
    Front,
    Generator,
    Placed,
    Rule,
    in_each_folder,
    is_to_come,
    tags_or_categories,
)

_PUBLISHED = ("publishdate", "pubdate", "published")
_EXPIRED = ("expirydate", "unpublishdate")


def _urlized(text: str) -> str:
    kept = (c for c in text if category(c)[0] in "LMN" or c in "./\\_#+~-@" or c.isspace())
    return re.sub(r"\s", "-", "".join(kept)).lower()


def _file(post: Candidate) -> str:
    return _urlized(posixpath.basename(post_name(post.path)))


def _slug_or_file(post: Candidate) -> str:
    return _urlized(post.fields.text("slug")) or _file(post)


def _sections(post: Candidate) -> str:
    return _urlized(posixpath.dirname(post_name(post.path)))


_DATES = {"year": "{0.year}", "month": "{:%m}", "day": "{:%d}", "yearday": "{:%j}"}
_PARTS: Parts = {
    **COMMON,
    **{f":{name}": dated(form) for name, form in _DATES.items()},
    ":monthname": lambda post: dated("{:%B}")(post).lower(),
    ":title": lambda post: _urlized(post.title),
    ":slug": lambda post: _urlized(post.fields.text("slug") or post.title),
    ":section": lambda post: folders.POSTS,
    ":sections": lambda post: f"{folders.POSTS}/{_sections(post)}",
    **dict.fromkeys((":filename", ":contentbasename"), _file),
    **dict.fromkeys((":slugorfilename", ":slugorcontentbasename", "{slug}"), _slug_or_file),
    "{name}": lambda post: f"{_sections(post)}/{_slug_or_file(post)}",
}


def _place(post: Candidate) -> Placed:
    pattern = "/{name}/" if folders.is_page(post.path) else post.settings.permalink
    own = post.fields.text("url")
    return Placed(filled(own or pattern, _PARTS, post), "url" if own else "slug")


def _aliases(post: Candidate, address: str) -> dict[str, str]:
    """One that is relative stands beside the page."""
    folder = "/" + posixpath.dirname(address.removesuffix("/index.html"))
    return {a: posixpath.normpath(posixpath.join(folder, a)) for a in post.fields.words("aliases")}


def _is_in_a_bundle(file: File) -> bool:
    indexes = in_each_folder(file.path, "index.md")[1:]
    return any(index != file.path and (file.root / index).is_file() for index in indexes)


def _built(front: Front, option: str) -> str:
    options = front.values.get("build") or front.values.get("_build")
    return str(options.get(option)).lower() if isinstance(options, dict) else ""


def _has_expired(front: Front) -> bool:
    expiry = front.moment(*_EXPIRED)
    return expiry is not None and not is_to_come(expiry)


def _date(fields: Fields) -> str:
    dates = (str(fields.values.get(key, "")) for key in (*_PUBLISHED, "lastmod", "modified"))
    return fields.text("date") or next((date for date in dates if date[:1].isdigit()), "")


HUGO = Generator(
    "Hugo",
    f"/{folders.POSTS}/{{name}}/",
    _PARTS,
    _place,
    tags_or_categories,
    _aliases,
    files=(Rule("it is only a resource of the bundle that holds it", _is_in_a_bundle),),
    fronts=(
        Rule("its folder's `_index.md` makes it a draft", lambda f: f.word("draft") == "true"),
        Rule("its `publishDate` is still to come", lambda f: is_to_come(f.moment(*_PUBLISHED))),
        Rule("its `expiryDate` has passed", _has_expired),
        Rule("it is `headless`", lambda f: f.word("headless") == "true"),
        Rule(
            "it is not to be rendered", lambda f: _built(f, "render") in ("never", "link", "false")
        ),
        Rule(
            "its date is still to come",
            lambda f: is_to_come(f.date) and not f.moment(*_PUBLISHED),
            meant=False,
        ),
    ),
    despite=(
        Rule(
            "a `cascade` above it has a `target`, which is taken to fit every post",
            lambda front: "target" in front.values or "_target" in front.values,
        ),
    ),
    unread={
        f"{name}.{kind}": ("ignoreFiles", "excludeFiles", "cascade")
        for name in ("hugo", "config", "config/_default/hugo", "config/_default/config")
        for kind in ("toml", "yaml", "yml", "json")
    },
    date=_date,
    unlisted=lambda front: _built(front, "list") in ("never", "false"),
    defaults=lambda path: in_each_folder(path, "_index.md"),
)
