"""Pelican's rules, with those of pelican-jupyter and of the Liquid tag `notebook`."""

import posixpath
import re
from contextlib import suppress
from functools import partial
from html import unescape
from pathlib import Path
from unicodedata import normalize

from pinpress.documents.formats.parsed import Parsed
from pinpress.documents.reading import is_notebook_file
from pinpress.documents.text import walk
from pinpress.model.problems import Location, did_you_mean
from pinpress.patterns import regex
from pinpress.site import folders
from pinpress.site.content.addresses import post_name
from pinpress.site.generators.doubts import IN_DOUBT
from pinpress.site.generators.patterns import COMMON, Parts, filled
from pinpress.site.generators.pelican_settings import (
    KEYS,
    NAMES,
    NO_FUTURE,
    data_beside,
    excluding_rules,
    metadata_files,
    read_metadata,
)
from pinpress.site.generators.rules import (
    Candidate,
    File,
    Front,
    Generator,
    Placed,
    Rule,
    is_to_come,
    month_first,
    tags_or_categories,
)

_STATUSES = ("", "published", "hidden", "draft", "skip")
_ENTITY = regex(r"&#?\w+;")
_LISTED_DRAFT = regex(r"\A(?:[-*+#].*\n+)*?[-*+] *status *: *(draft|skip)\b", re.I)


def _slugified(text: str) -> str:
    text = normalize("NFKC", re.sub(r"<[^<>]*>", "", text))
    if not text.isascii():
        from unidecode import unidecode

        text = unidecode(text)
    return re.sub(r"[-\s]+", "-", re.sub(r"[^\w\s-]", "", text).strip()).lower()


def _slug(post: Candidate) -> str:
    return post.fields.text("slug") or _slugified(post.title)


def _category(post: Candidate) -> str:
    folder = posixpath.basename(posixpath.dirname(post_name(post.path)))
    return _slugified(post.fields.text("category") or folder or "misc")


def _language(post: Candidate) -> str:
    return (post.fields.text("lang") or post.settings.language).lower()


_PARTS: Parts = {
    **COMMON,
    "{slug}": _slug,
    "{category}": _category,
    "{author}": lambda post: _slugified(post.fields.text("author") or post.settings.author),
    "{lang}": _language,
}


def _place(post: Candidate) -> Placed:
    if own := post.fields.text("save_as"):
        return Placed(own, "save_as")
    pattern, is_page = post.settings.permalink, folders.is_page(post.path)
    if _language(post) != post.settings.language.lower():
        pattern = "/pages" * is_page + "/{slug}-{lang}.html"
    elif is_page:
        pattern = "/pages/{slug}.html"
    return Placed(filled(pattern, _PARTS, post))


def _former_place(post: Candidate) -> Placed:
    """An entity in a title was spelled out, as `amp`."""
    typed = next((v for key, v in post.fields.extra.items() if key.lower() == "title"), None)
    return _place(post._replace(title=typed) if isinstance(typed, str) and "&" in typed else post)


def _is_only_a_notebook(file: File) -> bool:
    """One with no metadata is there for a post to include."""
    if not is_notebook_file(file.path) or (file.root / data_beside(file.path)).is_file():
        return False
    with suppress(OSError), (file.root / file.path).open("rb") as notebook:
        return not re.search(rb'(?i)(?:"|\\n)\s*(?:[-*+] *)?(?:date|title) *:', notebook.read(4000))
    return False


def _is_a_draft(front: Front) -> bool:
    listed = is_notebook_file(front.path) and _LISTED_DRAFT.match(front.text[:4000])
    return bool(listed) or front.word("status") in ("draft", "skip")


def _prepare(root: Path, parsed: Parsed) -> Parsed:
    from pinpress.documents.formats.including import with_notebook
    from pinpress.documents.formats.notebooks import with_listed_front_matter

    if is_notebook_file(parsed.source.path):
        parsed = with_listed_front_matter(parsed)
    else:
        parsed = with_notebook(parsed, root, partial(_find_notebook, root))
    # A title is HTML there.
    written = parsed.front.written
    titles = {
        key: _ENTITY.sub(lambda found: unescape(found[0]), value)
        for key, value in written.items()
        if key.lower() == "title" and isinstance(value, str)
    }
    return parsed._replace(front=parsed.front._replace(written=written | titles))


def _find_notebook(root: Path, written: str, where: Location) -> str:
    """`NOTEBOOK_DIR` may be any folder, so the one file whose path ends like this."""
    name = posixpath.normpath(written).lstrip("/")
    if (root / (usual := f"{folders.POSTS}/notebooks/{name}")).is_file():
        return posixpath.normpath(usual)
    places = (*folders.PROSE, folders.STATIC)
    known = [p for folder in places for p in walk(root, folder, []) if is_notebook_file(p)]
    found = [path for path in known if path.endswith(f"/{name}")]
    found = [path for path in found if folders.within(path, *folders.PROSE)] or found
    if len(found) == 1:
        return found[0]
    if found:
        raise where.refuse(f"`{written}` may be {' or '.join(found)}", "name its folder too")
    help = did_you_mean(name, map(posixpath.basename, known), f"put it under {folders.POSTS}/")
    raise where.refuse(f"there is no notebook `{written}`", help)


PELICAN = Generator(
    "Pelican",
    "/{slug}.html",
    {*_PARTS, "{date}"},
    _place,
    lambda fields: tags_or_categories(fields) or fields.words("category"),
    lambda post, _: {old: old for old in post.fields.words("alias")},
    files=(Rule("the notebook has no metadata", _is_only_a_notebook, meant=False),),
    project=excluding_rules,
    fronts=(
        Rule("its `Status` makes it a draft", _is_a_draft),
        Rule("its `Save_as` is empty", lambda front: front.values.get("save_as") == ""),
        Rule("its date is still to come", lambda f: NO_FUTURE in f.values and is_to_come(f.date)),
        Rule("its `Status` is not known", lambda f: f.word("status") not in _STATUSES, meant=False),
        Rule("it has no `Title`", lambda front: not front.word("title"), meant=False),
        Rule("it has no `Date`", lambda f: not (f.date or folders.is_page(f.path)), meant=False),
        IN_DOUBT,
    ),
    despite=(Rule("it would go under drafts/", lambda f: f.word("status") == "draft"),),
    unread=dict.fromkeys(NAMES, KEYS),
    date=lambda fields: month_first(fields.text("date")),
    unlisted=lambda front: front.word("status") == "hidden",
    defaults=metadata_files,
    read_defaults=read_metadata,
    former_place=_former_place,
    prepare=_prepare,
)
