"""Quarto's rules for a website."""

import posixpath
import re

from pinpress.documents.fields import Fields
from pinpress.patterns import regex
from pinpress.site import folders
from pinpress.site.generators.patterns import COMMON, filled
from pinpress.site.generators.quarto_project import NAMES, project_rules
from pinpress.site.generators.rules import (
    Candidate,
    File,
    Generator,
    Placed,
    Rule,
    in_each_folder,
    tags_or_categories,
)

_FOR_TOOLS = regex(r"(?i:readme)\.q?md|(?:CLAUDE|AGENTS)\.md")


def _output_file(fields: Fields) -> str:
    formats = fields.extra.get("format")
    html = formats.get("html") if isinstance(formats, dict) else None
    name = html.get("output-file") if isinstance(html, dict) else None
    return str(name or fields.text("output-file")).removesuffix(".html")


def _place(post: Candidate) -> Placed:
    folder, file = posixpath.split(post.path)
    renamed = (
        post._replace(path=f"{folder}/{own}.md") if (own := _output_file(post.fields)) else post
    )
    pattern = "/{name}.html" if folders.is_page(post.path) else post.settings.permalink
    if folder == folders.PAGES and (own or file.rpartition(".")[0]) == "index":
        pattern = "/"
    return Placed(filled(pattern, COMMON, renamed), "output-file")


def _aliases(post: Candidate, address: str) -> dict[str, str]:
    folder = "/" + posixpath.dirname(address)
    return {a: posixpath.normpath(posixpath.join(folder, a)) for a in post.fields.words("aliases")}


def _is_underscored(file: File) -> bool:
    """A post in `_drafts/` is a draft everywhere, which `serve` shows."""
    return "/_" in file.path.replace("/_drafts/", "/")


def _date(fields: Fields) -> str:
    """With slashes, the month comes first."""
    found = re.fullmatch(r"(\d\d?)/(\d\d?)/(\d{4})", text := fields.text("date"))
    return f"{found[3]}-{found[1]:0>2}-{found[2]:0>2}" if found and int(found[1]) <= 12 else text


QUARTO = Generator(
    "Quarto",
    f"/{folders.POSTS}/{{name}}.html",
    COMMON,
    _place,
    lambda fields: fields.words("categories") or tags_or_categories(fields),
    _aliases,
    files=(
        Rule("its name, or its folder's, starts with _", _is_underscored),
        Rule("it is a README, or the like", lambda file: _FOR_TOOLS.fullmatch(file.name)),
    ),
    project=project_rules,
    unread=dict.fromkeys(NAMES, ("profile",)),
    fronts=(
        Rule("its folder's `_metadata.yml` makes it a draft", lambda f: f.word("draft") == "true"),
    ),
    date=_date,
    defaults=lambda path: in_each_folder(path, "_metadata.yml"),
)
