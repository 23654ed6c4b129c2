"""Makes a post of a document: what other pages know of it, its links and its anchors."""

import re
from datetime import datetime
from typing import Any
from unicodedata import category

from pinpress.documents.fields import NO, SYNONYMS, YES, Fields
from pinpress.documents.keys import near_miss
from pinpress.documents.reading import read_document
from pinpress.model.documents import Mode, Node, Source
from pinpress.site import folders
from pinpress.site.addresses import post_address, post_name, resolve
from pinpress.site.dates import parse_date
from pinpress.site.post_types import Link, Post, PostInfo
from pinpress.site.settings import Settings

_WORDS_A_MINUTE = 220
_THEME_ANCHORS = ("_main", "_receipts")
_KEYS = (
    *("title", "date", "author", "summary", "tags", "series", "part", "draft"),
    *("scripts", "given", "numbers", "volatile"),
)


def read_post(path: str, data: bytes, settings: Settings) -> Post:
    mode: Mode = "lenient" if settings.numbers == "lenient" else "strict"
    document = read_document(path, data, mode, folders.CODE)
    fields, known = document.fields, len(document.fields.problems)
    survey = _Survey(document.source)
    survey.visit(document.title, document.summary, document.tree)
    name, is_page = post_name(path), folders.is_page(path)
    info = PostInfo(
        source=path,
        name=name,
        address=post_address(path),
        is_page=is_page,
        title=_take_title(document.tree, document.title.plain()) or name.rpartition("/")[2],
        date=None if is_page else _date(fields, name.rpartition("/")[2]),
        author=fields.text("author"),
        summary=document.summary.plain(),
        tags=() if is_page else fields.items("tags"),
        series="" if is_page else fields.text("series"),
        part=_part(fields),
        draft=_draft(fields) or "/_drafts/" in path,
        minutes=max(1, round(len(document.source.text[fields.body :].split()) / _WORDS_A_MINUTE)),
        extra=_extra(fields),
    )
    problems = tuple(fields.problems[known:])
    return Post(document, info, tuple(survey.links), frozenset(survey.anchors), problems)


def _extra(fields: Fields) -> dict[str, Any]:
    extra = {key: value for key, value in fields.extra.items() if key.lower() not in _KEYS}
    absent = [key for key in _KEYS if key not in fields.values]
    for key in extra:
        if key.lower() not in SYNONYMS.values() and (meant := near_miss(key.lower(), absent)):
            fields.note(
                key,
                f"`{key}` is no key of pinpress; did you mean `{meant}`?",
                "correct it; if it is meant for your templates, name it less alike",
            )
    return extra


def _date(fields: Fields, file_name: str) -> datetime | None:
    dated_name = re.match(r"\d{4}-\d\d-\d\d(?!\d)", file_name)
    text = fields.text("date") or (dated_name[0] if dated_name else "")
    try:
        return parse_date(text) if text else None
    except ValueError as error:
        fields.note("date", f"`{text}` {error}", "write it like 2026-06-05 or 5 June 2026")
        return None


def _draft(fields: Fields) -> bool:
    if "draft" in fields.values:
        return fields.choice("draft", YES + NO, "true or false") in YES
    published, status = (str(fields.values.get(key, "")).lower() for key in ("published", "status"))
    return published in NO or status in ("draft", "hidden", "skip")


def _part(fields: Fields) -> int | None:
    text = fields.text("part")
    if re.fullmatch(r"[0-9]{1,6}", text):
        return int(text)
    if text:
        fields.note("part", f"`part` can't be `{text}`", "write a whole number, like part: 2")
    return None


def _take_title(tree: Node, title: str) -> str:
    """The title, else the first heading. A heading that opens the post with it isn't repeated."""
    heading = next((node for node in tree.children if node.kind == "heading"), None)
    if heading is None:
        return title
    title = title or heading.plain()
    if heading.plain() == title and (heading is tree.children[0] or heading.attrs["level"] == 1):
        heading.kind = "title"
    return title


class _Survey:
    """Names a post's anchors, and lists its links."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.links: list[Link] = []
        self.anchors: set[str] = set(_THEME_ANCHORS)
        self._repeats: dict[str, int] = {}

    def visit(self, *roots: Node) -> None:
        for node in (node for root in roots for node in root.walk() if node.attrs):
            if node.kind == "heading":
                node.attrs["id"] = self._anchor(node.attrs["id"] or _slug(node.plain()))
            elif node.kind == "attribute" and "id" in node.attrs:
                self.anchors.add(node.attrs["id"])
            elif "url" in node.attrs:
                where = self.source.at(node.start, node.end)
                if link := resolve(node.attrs["url"], self.source.path, where):
                    node.attrs["link"] = link
                    self.links.append(link)

    def _anchor(self, slug: str) -> str:
        """GitHub's rule for repeated headings: `setup`, `setup-1`, `setup-2`."""
        anchor = slug
        while anchor in self.anchors:
            self._repeats[slug] = self._repeats.get(slug, 0) + 1
            anchor = f"{slug}-{self._repeats[slug]}"
        self.anchors.add(anchor)
        return anchor


def _slug(text: str) -> str:
    kept = (c for c in text.lower().replace(" ", "-") if c in "-_" or category(c)[0] in "LNM")
    return "".join(kept) or "section"
