"""Makes a post of a document: what other pages know of it, its links and its anchors."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from pinpress.documents.cells import is_switched_off
from pinpress.documents.fields import NO, SYNONYMS, YES, Fields
from pinpress.documents.front_matter import Block
from pinpress.documents.inline import as_written
from pinpress.documents.keys import FRONT_KEYS, near_miss
from pinpress.documents.reading import parse_file
from pinpress.documents.survey import survey
from pinpress.gathering.sources import own_cells
from pinpress.model.documents import Document, Mode
from pinpress.model.nodes import HeadingNode, Node
from pinpress.model.problems import Problem
from pinpress.model.runs import Run
from pinpress.patterns import regex
from pinpress.site import folders
from pinpress.site.config.settings import Settings
from pinpress.site.content.addresses import post_name
from pinpress.site.content.anchors import Anchors
from pinpress.site.content.dates import parse_date
from pinpress.site.content.hiding import first_rule, hidden_elsewhere, left_out, shown_elsewhere
from pinpress.site.content.openings import opening
from pinpress.site.content.placing import address_of, redirects_to
from pinpress.site.content.post_types import Post, PostInfo
from pinpress.site.generators import generator_named
from pinpress.site.generators.rules import Candidate, File, Front, Generator, Rule, is_to_come
from pinpress.site.html.quotes import curled
from pinpress.store import Memo

_RELATIVE = ("today", "now", "last-modified")  # Quarto's dates
_WORDS_A_MINUTE = 220
_CHARACTERS_A_MINUTE = 400
_UNSPACED = regex("[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")


def read_post(
    file: File, data: bytes, settings: Settings, defaults: Mapping[str, Block], memo: Memo | None
) -> Post:
    """`defaults` has, by generator, the front matter that other files hold for it."""
    path, generator = file.path, generator_named(settings.generator)
    mode: Mode = "lenient" if settings.numbers == "lenient" else "strict"
    parsed = generator.prepare(file.root, parse_file(path, data, memo))
    fields = Fields(parsed.source, parsed.front, defaults.get(generator.name))
    document = survey(parsed, fields, mode, folders.CODE)
    document = document.under(reread=settings.reread, numbers=settings.numbers)
    known = len(fields.problems)
    name, is_page = post_name(path), folders.is_page(path)
    date = None if is_page else _date(fields, generator.date(fields), file)
    front = _front(document, fields, date, None)
    is_marked = _draft(fields, unlisted=generator.unlisted(front)) or "/_drafts/" in path
    rule = None if is_marked else first_rule(generator.fronts, front)
    draft = is_marked or rule is not None
    title = _take_title(document.tree, document.title.plain(as_written)) or name.rpartition("/")[2]
    candidate = Candidate(path, fields, title, date, settings)
    address = address_of(candidate, generator, draft=draft)
    redirects, warnings = redirects_to(address, candidate, generator)
    typeset = curled if settings.quotes == "curly" else str
    info = PostInfo(
        source=path,
        name=name,
        address=address,
        is_page=is_page,
        title=typeset(title),
        date=date,
        author=fields.text("author"),
        summary=typeset(document.summary.plain(as_written)),
        tags=() if is_page else generator.tags(fields),
        series="" if is_page else fields.text("series"),
        part=_part(fields),
        draft=draft,
        minutes=_minutes(document.source.text[fields.body :]),
        extra=_extra(fields),
        image=image.strip() if isinstance(image := fields.values.get("image"), str) else "",
        redirects=redirects,
        opening="" if document.summary.children else typeset(opening(document.tree)),
        comments=fields.switch("comments") is not False,
        listed=not generator.unlisted(front),
    )
    anchors = Anchors(document.source, info, settings.formats)
    anchors.visit(document)
    if not (draft or settings.generator):
        warnings += [*_hidden_elsewhere(document, fields, date, defaults), *_renamed(fields)]
    saved = own_cells(document, run=_runs_cells(document, fields, settings)).saved
    warnings += [*_without_comments(fields, settings), *_without_outputs(document, saved)]
    included = document.source.included
    return Post(
        replace(document, needs=document.needs._replace(own=None)) if saved else document,
        fields,
        info,
        tuple(anchors.links),
        frozenset(anchors.names),
        (*fields.problems[known:], *warnings),
        included.data if included else data if document.notebook else b"",
        saved,
        tuple(
            posixpath.normpath(posixpath.join(posixpath.dirname(path), file)).lstrip("/")
            for file in fields.words("bibliography")
            if file.lower().endswith(".bib")
        ),
        _omission(front, generator, rule) if draft else (),
        _follows_the_clock(front),
    )


def _front(
    document: Document, fields: Fields, date: datetime | None, defaults: Block | None
) -> Front:
    values = (*(defaults.typed.items() if defaults else ()), *fields.extra.items())
    folded = {key.lower(): "" if value is None else value for key, value in values}
    return Front(document.path, {**fields.values, **folded}, date, document.source.text)


def _omission(front: Front, generator: Generator, rule: Rule[Front] | None) -> tuple[Problem, ...]:
    unmeant = left_out(front.path, generator, rule) if rule else []
    return tuple(unmeant or shown_elsewhere(front, generator))


def _hidden_elsewhere(
    document: Document, fields: Fields, date: datetime | None, defaults: Mapping[str, Block]
) -> list[Problem]:
    def rules(generator: Generator) -> Iterator[Rule[Front]]:
        front = _front(document, fields, date, defaults.get(generator.name))
        return (rule for rule in generator.fronts if rule.meant and rule.holds(front))

    return hidden_elsewhere(document.path, rules)


def _renamed(fields: Fields) -> list[Problem]:
    if "output-file" not in fields.values:
        return []
    message, help = (
        "the key `output-file` is passed over",
        f'put from = "quarto" in {folders.SETTINGS}',
    )
    return [fields.at("output-file").warning("unsupported", message, help)]


def _follows_the_clock(front: Front) -> bool:
    dates = (front.moment(key) for key in front.values if key.endswith(("date", "published")))
    return front.word("date") in _RELATIVE or any(map(is_to_come, (front.date, *dates)))


def _without_outputs(document: Document, saved: Run | None) -> list[Problem]:
    if not saved or document.source.holds_outputs:
        return []
    message = "its cells are not run, and such a file saves no outputs, so the page shows none"
    help = "give it `run: true`, and `freeze` it if it should not run again"
    return [document.source.at(document.cells[0].lines[0]).warning("dropped-output", message, help)]


def _without_comments(fields: Fields, settings: Settings) -> list[Problem]:
    if settings.comments or "comments" not in fields.values or fields.switch("comments") is False:
        return []
    message = "the key `comments` is passed over, since the site has none"
    help = f"give giscus's settings under [comments] in {folders.SETTINGS}, or take the key out"
    return [fields.at("comments").warning("unsupported", message, help)]


def _runs_cells(document: Document, fields: Fields, settings: Settings) -> bool:
    """`run` fences always do."""
    wanted = fields.switch("run")
    usually = settings.run and not is_switched_off(fields)
    return not document.notebook or (usually if wanted is None else wanted)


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


def _date(fields: Fields, written: str, file: File) -> datetime | None:
    if written.lower() in _RELATIVE:
        changed = written.lower() == "last-modified" and (file.root / file.path).stat().st_mtime
        moment = datetime.fromtimestamp(changed, UTC) if changed else datetime.now(UTC)
        return moment.replace(hour=0, minute=0, second=0, microsecond=0)
    name = post_name(file.path).rpartition("/")[2]
    dated_name = re.match(r"\d{4}-\d\d-\d\d(?!\d)|\d{4}-\d\d?-\d\d?(?=-)", name)
    text = written or (dated_name[0] if dated_name else "")
    try:
        return parse_date(text) if text else None
    except ValueError as error:
        if written or len(text) == len("2026-06-05"):  # a shorter one may be any three numbers
            fields.note("date", f"`{text}` {error}", "write it like 2026-06-05 or 5 June 2026")
        return None


def _draft(fields: Fields, *, unlisted: bool) -> bool:
    if "draft" in fields.values:
        return fields.choice("draft", YES + NO, "true or false") in YES
    published, status = (str(fields.values.get(key, "")).lower() for key in ("published", "status"))
    return published in NO or status in ("draft", "skip") or (status == "hidden" and not unlisted)


def _part(fields: Fields) -> int | None:
    text = fields.text("part")
    if re.fullmatch(r"[0-9]{1,6}", text):
        return int(text)
    if text:
        fields.note("part", f"`part` can't be `{text}`", "write a whole number, like part: 2")
    return None


def _take_title(tree: Node, title: str) -> str:
    """The title, else the first heading. A heading that opens the post with it isn't repeated."""
    heading = next((n for n in tree.children_that_are(HeadingNode) if n.kind == "heading"), None)
    if heading is None:
        return title
    title = title or heading.plain()
    repeats = title in (heading.plain(), heading.plain(as_written))
    if repeats and (heading is tree.children[0] or heading.level == 1):
        heading.kind = "title"
    return title
