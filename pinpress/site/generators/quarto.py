"""Quarto's rules for a website."""

import posixpath

from pinpress.documents.fields import NO, Fields
from pinpress.patterns import regex
from pinpress.site import folders
from pinpress.site.generators.doubts import IN_DOUBT
from pinpress.site.generators.old_settings import table
from pinpress.site.generators.patterns import COMMON, filled
from pinpress.site.generators.quarto_metadata import OVERRULED, metadata_files, read_metadata
from pinpress.site.generators.quarto_project import NAMES, project_rules
from pinpress.site.generators.rules import (
    Candidate,
    File,
    Front,
    Generator,
    Placed,
    Rule,
    month_first,
    tags_or_categories,
)

_FOR_TOOLS = regex(r"(?i:readme)\.q?md|(?:CLAUDE|AGENTS)\.md")
_FENCE = regex(r"(?ms)^(`{3,}|~{3,}).*?(?:^\1|\Z)")
_YAML_BLOCK = regex(r"(?ms)^--- *\n(?=\S)(.*?)^(?:---|\.\.\.) *$")
_DRAFT_LINE = regex(r"(?m)^draft *: *(\S*)")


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


def _is_a_draft_as_html(front: Front) -> bool:
    return str(table(table(front.values.get("format")).get("html")).get("draft")).lower() == "true"


def _is_a_draft_further_down(front: Front) -> bool:
    """Pandoc reads metadata between any two lines of `---`, but not in a fence."""
    if "draft" in front.values or "draft" not in front.text:
        return False
    blocks = _YAML_BLOCK.findall(_FENCE.sub("", front.text))
    values = (value for block in blocks for value in _DRAFT_LINE.findall(block))
    return any(value.lower() not in NO for value in values)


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
        Rule("Quarto's metadata makes it a draft", lambda front: front.word("draft") == "true"),
        Rule("one of its `metadata-files` makes it a draft", lambda f: OVERRULED in f.values),
        Rule("its `format` makes it a draft", _is_a_draft_as_html),
        Rule("a later block of YAML makes it a draft", _is_a_draft_further_down),
        IN_DOUBT,
    ),
    date=lambda fields: month_first(fields.text("date")),
    defaults=metadata_files,
    read_defaults=read_metadata,
)
