"""Jekyll's rules, with those of jekyll-redirect-from."""

import posixpath
import re
from contextlib import suppress
from datetime import UTC, datetime, tzinfo
from unicodedata import category

from pinpress.documents.fields import NO, YES, Fields
from pinpress.documents.reading import format_of
from pinpress.site import folders
from pinpress.site.content.addresses import post_name
from pinpress.site.content.dates import parse_date
from pinpress.site.generators.doubts import IN_DOUBT
from pinpress.site.generators.jekyll_settings import (
    KEYS,
    NAMES,
    ZONE,
    excluding_rules,
    read_defaults,
    settings_files,
)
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


def _zone(name: object) -> tzinfo | None:
    from zoneinfo import ZoneInfo

    with suppress(LookupError, ValueError, OSError):
        return ZoneInfo(str(name)) if name else None
    return None


def _is_a_moment(fields: Fields) -> bool:
    """A date is read in the site's zone, unless it has an offset, or YAML takes it for UTC."""
    has_offset = re.search(r"(?:Z|UTC|GMT|:\d\d(?:\.\d+)? ?[-+]\d[\d:]*)$", fields.text("date"))
    return bool(has_offset) or isinstance(fields.extra.get("date"), datetime)


def _date(fields: Fields) -> str:
    """Where `_config.yml` names a zone, the post shows the day that it is there."""
    written = fields.text("date")
    if ZONE in fields.extra and _is_a_moment(fields) and (zone := _zone(fields.extra[ZONE])):
        with suppress(ValueError):
            return parse_date(written).astimezone(zone).isoformat()
    return written


def _place(post: Candidate) -> Placed:
    if post.date and _is_a_moment(post.fields):
        zone = _zone(post.settings.extra.get("timezone") or post.fields.extra.get(ZONE))
        post = post._replace(date=post.date.astimezone(zone or UTC))
    return _place_by_its_date(post)


def _former_place(post: Candidate) -> Placed:
    """Only a time with an offset was moved, and only to the zone in site.toml."""
    date = parse_date(post.fields.text("date")) if _is_a_moment(post.fields) and post.date else None
    if date and date.utcoffset():
        date = date.astimezone(_zone(post.settings.extra.get("timezone")) or UTC)
    return _place_by_its_date(post._replace(date=date or post.date))


def _place_by_its_date(post: Candidate) -> Placed:
    own, pattern = post.fields.text("permalink"), post.settings.permalink
    if folders.is_page(post.path):
        pattern = "/{name}/" if pattern.endswith("/") else "/{name}.html"
    if post.path.rpartition(".")[0] == f"{folders.PAGES}/index":
        pattern = "/"
    return Placed(_as_a_file(filled(own or pattern, PARTS, post)), "permalink")


def _aliases(post: Candidate, _: str) -> dict[str, str]:
    return {old: _as_a_file(old) for old in post.fields.words("redirect_from")}


def _is_in_a_special_folder(file: File) -> bool:
    inner = file.path.split("/")[1:-1]
    return any(name[0] in "_#" and name not in ("_drafts", "_posts") for name in inner)


def _is_unclear(front: Front) -> bool:
    """An imported post may have its date under that key."""
    return front.word("published") not in ("", *YES, *NO) and not front.moment("published")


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
        Rule(
            "its folder's name starts with _ or #",
            lambda file: not folders.is_page(file.path) and _is_in_a_special_folder(file),
        ),
        Rule(
            "its folder's name starts with _, as that of a collection does",
            _is_in_a_special_folder,
            meant=False,
            sure=False,
        ),
        Rule("it is a README", lambda file: file.path == f"{folders.POSTS}/README.md"),
        Rule("its name doesn't start with a date", _has_no_date, meant=False),
        Rule("it has no front matter", _has_no_front_matter, meant=False),
    ),
    project=excluding_rules,
    fronts=(
        Rule("`published` is false for it", lambda front: front.word("published") in NO),
        Rule("its date is still to come", lambda front: is_to_come(front.date), meant=False),
        Rule("its `published` is neither true nor false", _is_unclear, meant=False, sure=False),
        IN_DOUBT,
    ),
    despite=(Rule("it lacks `published: false`", _is_published),),
    unread=dict.fromkeys(NAMES, KEYS),
    date=_date,
    defaults=settings_files,
    read_defaults=read_defaults,
    former_place=_former_place,
)
