"""Makes a post of a document: what other pages know of it, its links and its anchors."""

import posixpath
import re
from dataclasses import replace
from datetime import datetime
from pathlib import PurePosixPath
from typing import Any

from pinpress.checker.result_files import saved_run
from pinpress.documents.fields import NO, SYNONYMS, YES, Fields
from pinpress.documents.front_matter import Block
from pinpress.documents.keys import FRONT_KEYS, near_miss
from pinpress.documents.reading import read_document
from pinpress.model.documents import Document, Mode, Node
from pinpress.model.problems import Problem
from pinpress.model.runs import Run
from pinpress.site import folders
from pinpress.site.addresses import page_address, permalink, post_address, post_name
from pinpress.site.anchors import Anchors
from pinpress.site.dates import parse_date
from pinpress.site.html.quotes import curled
from pinpress.site.openings import opening
from pinpress.site.post_types import Post, PostInfo
from pinpress.site.settings import Settings

_WORDS_A_MINUTE = 220
_CHARACTERS_A_MINUTE = 400
_UNSPACED = re.compile("[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")


def read_post(path: str, data: bytes, settings: Settings, defaults: Block | None = None) -> Post:
    mode: Mode = "lenient" if settings.numbers == "lenient" else "strict"
    document = read_document(path, data, mode, folders.CODE, defaults)
    document = document.rereading(strictly=settings.reread == "strict")
    fields, known = document.fields, len(document.fields.problems)
    name, is_page = post_name(path), folders.is_page(path)
    date = None if is_page else _date(fields, name.rpartition("/")[2])
    address = (
        _address(path, fields, date, settings.permalink)
        if settings.permalink
        else post_address(path)
    )
    typeset = curled if settings.quotes == "curly" else str
    info = PostInfo(
        source=path,
        name=name,
        address=address,
        is_page=is_page,
        title="",
        date=date,
        author=fields.text("author"),
        summary=typeset(document.summary.plain()),
        tags=() if is_page else _tags(fields),
        series="" if is_page else fields.text("series"),
        part=_part(fields),
        draft=_draft(fields) or "/_drafts/" in path,
        minutes=_minutes(document.source.text[fields.body :]),
        extra=_extra(fields),
        image=image.strip() if isinstance(image := fields.values.get("image"), str) else "",
        redirects=_redirects(fields, path, address),
        opening="" if document.summary.children else typeset(opening(document.tree)),
        comments=fields.switch("comments") is not False,
    )
    anchors = Anchors(document.source, info, settings.formats)
    anchors.visit(document)
    title = _take_title(document.tree, document.title.plain()) or name.rpartition("/")[2]
    saved = _saved(document, settings)
    return Post(
        replace(document, needs=document.needs._replace(own=None)) if saved else document,
        info._replace(title=typeset(title)),
        tuple(anchors.links),
        frozenset(anchors.names),
        (*fields.problems[known:], *_without_comments(fields, settings)),
        data if document.notebook else b"",
        saved,
        tuple(
            posixpath.normpath(posixpath.join(posixpath.dirname(path), file)).lstrip("/")
            for file in fields.words("bibliography")
            if file.lower().endswith(".bib")
        ),
    )


def _without_comments(fields: Fields, settings: Settings) -> list[Problem]:
    if settings.comments or "comments" not in fields.values or fields.switch("comments") is False:
        return []
    message = "the key `comments` is passed over, since the site has none"
    help = f"give giscus's settings under [comments] in {folders.SETTINGS}, or take the key out"
    return [fields.at("comments").warning("unsupported", message, help)]


def _saved(document: Document, settings: Settings) -> Run | None:
    wanted = document.fields.switch("run")
    runs = document.language == "python" and (settings.run if wanted is None else wanted)
    return saved_run(document) if document.notebook and not runs else None


def _address(path: str, fields: Fields, date: datetime | None, pattern: str) -> str:
    key = next((key for key in ("permalink", "url", "save_as") if fields.values.get(key)), "slug")
    try:
        written = fields.text(key)
        if key == "slug":
            written = permalink(
                pattern, path, date, written, fields.words("categories") or fields.words("category")
            )
    except ValueError:
        if not (fields.text("date") or _draft(fields)):
            fields.note(
                "date",
                "the site's `permalink` needs a date, and the post has none",
                "give it a `date`, or a `permalink` of its own",
            )
        return post_address(path)
    address = page_address(written)
    if address is None:
        fields.note(
            key, f"`{written}` can't be an address in the site", "write a path, like /blog/name/"
        )
    return address or post_address(path)


def _redirects(fields: Fields, path: str, address: str) -> tuple[str, ...]:
    """An alias that is no path is some other tool's second title."""
    folder = posixpath.dirname(post_address(path) if PurePosixPath(path).stem == "index" else path)
    written = (
        *fields.words("redirect_from"),
        *(
            posixpath.normpath(posixpath.join(folder, alias))
            for alias in fields.words("aliases")
            if "/" in alias or alias.endswith(".html")
        ),
    )
    return tuple(dict.fromkeys(old for old in map(page_address, written) if old and old != address))


def _tags(fields: Fields) -> tuple[str, ...]:
    if "tags" in fields.values:
        return fields.items("tags", ";" if ";" in fields.values["tags"] else ",")
    return fields.words("tag") or fields.words("categories")


def _minutes(text: str) -> int:
    """Chinese and Japanese have no spaces, and are counted by the character."""
    spaced, characters = (text, 0) if text.isascii() else _UNSPACED.subn(" ", text)
    return max(1, round(len(spaced.split()) / _WORDS_A_MINUTE + characters / _CHARACTERS_A_MINUTE))


def _extra(fields: Fields) -> dict[str, Any]:
    extra = {key: value for key, value in fields.extra.items() if key.lower() not in FRONT_KEYS}
    absent = [key for key in FRONT_KEYS if key not in fields.values]
    for key in extra:
        if key.lower() not in (*SYNONYMS.values(), "tag") and (
            meant := near_miss(key.lower(), absent)
        ):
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
