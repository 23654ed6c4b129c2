"""Cites the entries of a post's BibTeX files by author and year, and lists those that it cited."""

import codecs
import re
from collections.abc import Callable
from contextlib import suppress
from html import escape, unescape
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

from pinpress.model.nodes import CitationNode, Cited, MathNode
from pinpress.model.problems import Problem, SiteError, did_you_mean
from pinpress.patterns import regex
from pinpress.site.content.bibtex import Work, read_works
from pinpress.site.content.post_types import Post
from pinpress.site.html.aids import margin_mark, on_the_page, opener, with_margin
from pinpress.site.html.escaped import Html
from pinpress.site.html.tags import bare_link
from pinpress.site.html.urls import HERE, fragment, printable

if TYPE_CHECKING:
    from pinpress.site.html.formulas import Formulas

_ARXIV = regex(r"(?i:arxiv:)?((?:\d{4}\.\d{4,5}|[a-zA-Z.-]+/\d{7})(?:v\d+)?)")
_FORMULA = "\ue000"  # of private use, so that it passes through the decoding of LaTeX
_SHORT = 24  # characters of names, which fit on a phone's line with their year


class Bibliography:
    def __init__(
        self, root: Path, post: Post, say: Callable[..., str], formulas: Callable[[], "Formulas"]
    ) -> None:
        self._source = post.document.source
        self._say, self._formulas = say, formulas
        self._entries: dict[str, Work] = {}
        self._cited: dict[str, None] = {}
        self._uncited: set[str] = set()  # and listed all the same
        self._whole = True
        self.problems: list[Problem] = []
        for path in post.bibliographies:
            try:
                self._entries |= read_works(root, path)
            except SiteError as error:
                self._whole = False
                self.problems += error.problems if (root / path).exists() else [_absent(post, path)]
        fields = post.fields
        for key in re.findall(r"@([^\s,;]+)", " ".join(fields.words("nocite"))):
            if key == "*" or key.lower() in self._entries:
                self._uncited.update(self._entries if key == "*" else [key.lower()])
            elif self._whole:
                message, help = f"the bibliography has no entry `{key}`", "add it, or take it out"
                self.problems.append(fields.at("nocite").warning("unsupported", message, help))

    def cite(self, node: CitationNode) -> str:
        """A mark for each work stands in for its year, which may yet need a letter."""
        cited = node.cited
        for key, at, *_ in (item for item in cited if item.key.lower() not in self._entries):
            if self._whole:
                known = (entry.key for entry in self._entries.values())
                help = did_you_mean(key, known, r"add it; for a plain @, write \@")
                message = f"the bibliography has no entry `{key}`"
                self.problems.append(
                    self._source.at(at, at + len(key) + 1).problem("broken-link", message, help)
                )
            return _text(node.text)
        parts, margin, last = list[str](), "", ""
        for item in cited:
            key = item.key.lower()
            margin += margin_mark("work", key) * (key not in self._cited)
            self._cited[key] = None
            # Works of the same authors share one mention of their names.
            again = self._authors(key) == last and not item.before
            parts += [", " if again else "; ", self._one(item, node.bracketed, again)]
            last = "" if item.after else self._authors(key)
        return (f"({''.join(parts[1:])})" if node.bracketed else parts[1]) + margin

    def _one(self, item: Cited, bracketed: bool, again: bool) -> str:
        key = item.key.lower()
        names, year = _text(self._authors(key)), f"\x04{escape(key)}\x04"
        if bracketed:
            text, after = year if item.year_only or again else f"{names} {year}", item.after
        else:
            text, after = f"{names} ({year}{_text(item.after)})", ""
        id = f"ref-{self._entries[key].key}"
        link = f'<a href="{HERE}{fragment(id)}" role="doc-biblioref">{text}</a>'
        start = on_the_page(f'<span class="cited{" short" * (len(names) < _SHORT)}">')
        name = printable(f"{self._say('reference')}: {self._authors(key)} {self._year(key)}")
        end = on_the_page(opener(f"_{id}", name) + "</span>")
        return _text(item.before) + start + link + end + _text(after)

    def finished(self, html: str) -> tuple[str, list[dict[str, str]]]:
        """The text with its years, and the list of works."""
        keys = sorted(
            {*self._cited, *self._uncited},
            key=lambda k: (self._authors(k).casefold(), self._year(k), k),
        )
        years: dict[str, str] = {}
        for (_, year), group in groupby(keys, lambda key: (self._authors(key), self._year(key))):
            alike = list(group)
            years |= {
                key: year + (chr(97 + n % 26) if alike[1:] else "") for n, key in enumerate(alike)
            }
        listed = {key: self._listed(key, years[key]) for key in keys}
        html = re.sub("\x04(.*?)\x04", lambda mark: _text(years[unescape(mark[1])]), html)
        works = [{"id": f"ref-{self._entries[k].key}", "html": Html(listed[k])} for k in keys]
        return with_margin(html, "work", listed), works

    def _title(self, key: str) -> str:
        """With its formulas."""
        pieces = re.split(r"(?<!\\)\$(.+?)\$", self._entries[key].fields.get("title", ""))
        words = _text(_plain(_FORMULA.join(pieces[::2])))
        for latex in pieces[1::2]:
            html = _text(latex)
            with suppress(ValueError):
                html = self._formulas().convert(latex, MathNode("math", 0, 0), display=False)
            words = words.replace(_FORMULA, html, 1)
        return words

    def _authors(self, key: str) -> str:
        names = [_plain(person.family) for person in self._entries[key].people]
        if len(names) > 2 or "others" in names:
            return f"{names[0]} et al."
        return f" {self._say('and')} ".join(names) or self._field(key, "title") or key

    def _year(self, key: str) -> str:
        return self._field(key, "year") or self._field(key, "date")[:4] or "n.d."

    def _field(self, key: str, *names: str) -> str:
        fields = self._entries[key].fields
        return _plain(next((fields[name] for name in names if fields.get(name)), ""))

    def _listed(self, key: str, year: str) -> str:
        people = [_plain(" ".join(person)) for person in self._entries[key].people]
        within = self._field(key, "journal", "journaltitle", "booktitle")
        title, fields = self._title(key), self._entries[key].fields
        volume, number, pages = (self._field(key, name) for name in ("volume", "number", "pages"))
        place = " ".join(filter(None, [volume, number and f"({number})"]))
        details = ", ".join(
            filter(None, [within and f"<em>{_text(within)}</em>", _text(place), _text(pages)])
        )
        doi = re.sub(r"^https?://(dx\.)?doi\.org/|\\", "", fields.get("doi", ""))
        address = f"https://doi.org/{doi}" if doi else fields.get("url", "").replace("\\", "")
        eprint, archive = fields.get("eprint", ""), self._field(key, "archiveprefix", "eprinttype")
        on_arxiv = archive.lower() in ("arxiv", "") and _ARXIV.fullmatch(eprint)
        addresses = [address, f"https://arxiv.org/abs/{on_arxiv[1]}" if on_arxiv else ""]
        sentences = [
            _text(", ".join(people).replace(", others", " et al")),
            _text(year),
            title if within or not title else f"<em>{title}</em>",
            details,
            _text(self._field(key, "publisher", "school", "institution", "howpublished")),
            _text(self._field(key, "note")),
        ]
        html = " ".join(s if s.endswith((".", "?", "!")) else s + "." for s in sentences if s)
        links = (a for a in dict.fromkeys(addresses) if re.match("https?://", a))
        return html + "".join(f" {bare_link(link, link)}" for link in links)


def _absent(post: Post, path: str) -> Problem:
    """Markdown was free to have a key of this name, so there it stops nothing."""
    where, message = (
        post.fields.at("bibliography"),
        f"there is no file {path}, so nothing is cited",
    )
    help = "give its path from this file"
    if post.document.notebook:
        return where.problem("broken-link", message, help)
    return where.warning("skipped-file", message, help)


def _plain(latex: str) -> str:
    import latexcodec  # noqa: F401 (it registers its codec)

    with suppress(ValueError):
        latex = codecs.decode(latex.replace(r"\%", "%").replace("%", r"\%"), "ulatex")  # type: ignore[call-overload]
    return " ".join(re.sub(r"\\(?:text\w+|emph|url|it|bf|em)\b|[{}$]", "", latex).split())


def _text(text: str) -> str:
    return escape(printable(text))
