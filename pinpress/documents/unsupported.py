"""Counts the syntax that is not understood, to give one warning for each kind."""

import re

from pinpress.documents.fields import Fields
from pinpress.model.documents import Source
from pinpress.model.nodes import FenceNode, Node
from pinpress.model.problems import Problem
from pinpress.patterns import regex

# Each stays in the page as it was typed.
_IN_TEXT = {
    "a `{% notebook %}`": r"\{% *notebook ",
    "a Liquid tag": r"\{%.*?%\}|\{\{-? *(?:(?:site|page|post)\.|['\"])",
    "an embed of fastpages": r"^(?:twitter|youtube): https?:",
    "a shortcode": r"\{\{[<%]",
    "a span that may be meant to be hidden": r"\]\{[^{}]*\.(?:content-)?(?:hidden|visible)\b",
    "a list of attributes": r"\{:[ .#\w]|\]\{[.#]\w|\]\{\w+=",
    "a MyST role": r"\{(?:cite|ref|doc|numref|term|eq)(?::\w+)?\}$",
    "a `$$` with no partner": r"\$\$(?![\w$])",
    "an inline footnote": r"\^\[",
}
_HELP = {
    "a `{% notebook %}`": 'it needs from = "pelican" in site.toml, a line of its own, one notebook'
    " for each post, and ranges that go forward",
    "a span that may be meant to be hidden": "readers will see it; delete it, or move it into a"
    " `::: {.content-hidden}` block",
}
_ANY = regex("|".join(f"({pattern})" for pattern in _IN_TEXT.values()))
_CONFLICT = regex(r"^<{7} .*\n(?:.*\n)*?={7}\n", re.M)
_DRAWN = ("dot", "graphviz", "plantuml", "tikz")
# Keys of other generators' front matter that change what a page shows.
_KEYS = (
    "listing",
    "csl",
    "filters",
    "include-in-header",
    "include-before-body",
    "include-after-body",
    "redirect_to",
    "hide",
    "unlisted",
)


class Unsupported:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._found: dict[tuple[str, str], list[int]] = {}

    def note(self, kind: str, offset: int, outcome: str = "is passed over") -> None:
        self._found.setdefault((kind, outcome), []).append(offset)

    def scan(self, text: Node) -> None:
        for found in _ANY.finditer(text.text):
            at = text.offsets[found.start()]
            if self._source.text[at - 1] != "\\":
                self.note(list(_IN_TEXT)[(found.lastindex or 1) - 1], at, "stays as text")

    def fence(self, fence: FenceNode) -> None:
        """One that another tool would run or draw."""
        language, *flags = fence.info.split() or [""]
        if language.strip("{}") in _DRAWN or re.match(r"\{[A-Za-z=]", language):
            self.note(f"a `{language.rstrip(',')}` fence", fence.start, "is shown as code")
        elif "run" in flags:
            self.note(f"`run` on a `{language}` fence", fence.start, "nothing runs")

    def whole(self, tree: Node, fields: Fields) -> None:
        text = self._source.text
        for found in _CONFLICT.finditer(text) if "<<<<<<< " in text else ():
            if not any(n.kind == "fence" and n.start < found.start() < n.end for n in tree.walk()):
                self.note("a merge conflict", found.start(), "both of its sides are shown")
        for key in fields.values.keys() & _KEYS:
            if fields.switch(key) is not False:
                self.note(f"the key `{key}`", fields.offset(key))
        for key in fields.repeated:
            self.note(f"a second `{key}`", fields.offset(key), "only the last counts")
        written = fields.extra.get("format")
        for name in written if isinstance(written, dict) else [written]:
            if str(name).endswith(("revealjs", "beamer", "pptx", "pdf", "docx", "dashboard")):
                self.note(f"the format `{name}`", fields.offset("format"), "only a page is made")

    def warnings(self) -> list[Problem]:
        return [
            self._source.at(min(offsets), min(offsets) + 1).warning(
                "unsupported",
                f"{kind} is not understood, and {outcome}"
                + (f" ({len(offsets):,} times, first here)" if len(offsets) > 1 else ""),
                _HELP.get(kind, "write it another way, or list `unsupported` under `ignore`"),
            )
            for (kind, outcome), offsets in self._found.items()
        ]
