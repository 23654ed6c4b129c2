"""Jekyll's rules, with those of jekyll-redirect-from."""

import posixpath
import re
from contextlib import suppress
from datetime import UTC
from unicodedata import category

from pinpress.documents.fields import NO, Fields
from pinpress.documents.reading import format_of
from pinpress.site import folders
from pinpress.site.addresses import post_name
from pinpress.site.generators.patterns import COMMON, Parts, dated, filled, undated_name
from pinpress.site.generators.rules import (
    Candidate,
    File,
    Front,
    Generator,
    Placed,
    Rule,
    is_to_come,
)

_STYLES = {
    "date": "/:categories/:year/:month/:day/:title:output_ext",
    "pretty": "/:categories/:year/:month/:day/:title/",
    "ordinal": "/:categories/:year/:y_day/:title:output_ext",
    "weekdate": "/:categories/:year/W:week/:short_day/:title:output_ext",
    "none": "/:categories/:title:output_ext",
}


def _slugified(text: str, kept: str = "") -> str:
    words = "".join(c if category(c)[0] in "LMN" or c in kept else " " for c in text).split()
    return "-".join(words)


def _listed(fields: Fields, one: str, several: str) -> tuple[str, ...]:
    """Text under the plural key is cut at spaces, and under the singular it is not."""
    single = fields.items(one, "\n") if fields.values.get(one) else ()
    return tuple(dict.fromkeys([*single, *fields.items(several, r"\s+")]))


def _categories(post: Candidate) -> str:
    above = post_name(post.path).rpartition("_posts/")[0].split("/")
    names = (*above, *_listed(post.fields, "category", "categories"))
    return "/".join(dict.fromkeys(name.lower() for name in names))


def _title(post: Candidate) -> str:
    return _slugified(post.fields.text("slug") or undated_name(post), "._~!$&'()+,;=@")


_DATES = {
    "year": "{0.year}",
    "short_year": "{:%y}",
    "w_year": "{:%G}",
    "week": "{:%V}",
    "month": "{:%m}",
    "i_month": "{0.month}",
    "short_month": "{:%b}",
    "long_month": "{:%B}",
    "day": "{:%d}",
    "i_day": "{0.day}",
    "y_day": "{:%j}",
    "w_day": "{:%u}",
    "short_day": "{:%a}",
    "long_day": "{:%A}",
    "hour": "{:%H}",
    "minute": "{:%M}",
    "second": "{:%S}",
}
PARTS: Parts = {
    **COMMON,
    **{f":{name}": dated(form) for name, form in _DATES.items()},
    **dict.fromkeys((":title", "{slug}"), _title),
    **dict.fromkeys((":categories", "{categories}"), _categories),
    ":slug": lambda post: _slugified(_title(post)).lower(),
    ":slugified_categories": lambda post: "/".join(map(_slugified, _categories(post).split("/"))),
    ":name": lambda post: _slugified(posixpath.basename(post_name(post.path))).lower(),
    ":output_ext": lambda post: ".html",
}


def _as_a_file(path: str) -> str:
    return path if path.endswith(("/", ".html", ".htm")) else path + ".html"


def _in_the_sites_zone(post: Candidate) -> Candidate:
    """A time with an offset is moved to the site's `timezone`, or else to UTC."""
    if not (post.date and post.date.utcoffset()):
        return post
    from zoneinfo import ZoneInfo

    with suppress(LookupError, ValueError, OSError):
        zone = ZoneInfo(str(post.settings.extra["timezone"]))
        return post._replace(date=post.date.astimezone(zone))
    return post._replace(date=post.date.astimezone(UTC))


def _place(post: Candidate) -> Placed:
    own, pattern = post.fields.text("permalink"), post.settings.permalink
    if folders.is_page(post.path):
        pattern = "/{name}/" if pattern.endswith("/") else "/{name}.html"
    if post.path.rpartition(".")[0] == f"{folders.PAGES}/index":
        pattern = "/"
    return Placed(_as_a_file(filled(own or pattern, PARTS, _in_the_sites_zone(post))), "permalink")


def _aliases(post: Candidate, _: str) -> dict[str, str]:
    return {old: _as_a_file(old) for old in post.fields.words("redirect_from")}


def _has_no_date(file: File) -> bool:
    is_post = not (folders.is_page(file.path) or "/_drafts/" in file.path)
    return is_post and not re.match(r"\d{2,4}-\d\d?-\d\d?-", file.name)


def _has_no_front_matter(file: File) -> bool:
    if not folders.is_page(file.path) or format_of(file.path) != "md":
        return False
    with suppress(OSError), (file.root / file.path).open("rb") as page:
        return not page.read(6).removeprefix(b"\xef\xbb\xbf").startswith(b"---")
    return False


def _is_published(front: Front) -> bool:
    return front.word("published") not in NO and "/_drafts/" not in front.path


JEKYLL = Generator(
    "Jekyll",
    _STYLES["date"],
    PARTS,
    _place,
    lambda fields: _listed(fields, "tag", "tags") or _listed(fields, "category", "categories"),
    _aliases,
    _STYLES,
    files=(
        Rule("its name starts with _ or #", lambda file: file.name[0] in "_#"),
        Rule("it is a README", lambda file: file.path == f"{folders.POSTS}/README.md"),
        Rule("its name doesn't start with a date", _has_no_date, meant=False),
        Rule("it has no front matter", _has_no_front_matter, meant=False),
    ),
    fronts=(Rule("its date is still to come", lambda front: is_to_come(front.date), meant=False),),
    despite=(Rule("it lacks `published: false`", _is_published),),
    unread=dict.fromkeys(("_config.yml", "_config.yaml", "_config.toml"), ("exclude", "defaults")),
)
