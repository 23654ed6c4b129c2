"""Has Pagefind index the published posts and pages."""

import re
from collections.abc import Callable, Iterable, Iterator
from html import escape
from importlib.util import find_spec
from pathlib import Path

from pinpress.files import digest
from pinpress.gathering.caching import open_store
from pinpress.model.problems import Location, Problem
from pinpress.patterns import regex
from pinpress.site import folders
from pinpress.site.content.post_types import PostInfo
from pinpress.site.html.aids import without_aids
from pinpress.site.html.urls import place, printable, with_addresses
from pinpress.site.layout.rendered import Outline, RenderedPost
from pinpress.site.output.artifacts import Artifact
from pinpress.site.workspace import Workspace

PAGE = "search/index.html"
_BUNDLE = "search/pagefind"
_UNUSED = ("-ui.js", "-ui.css", "-highlight.js")  # the theme has a search box of its own
_NOT_READ = "math, .source, .aside, .cite, .anchor, [role=doc-backlink]"
_TABLE, _LISTING = regex(r"(?s)<table\b.*?</table>"), regex(r"(?s)<pre\b.*?</pre>")
# search.html knows these two: it ends an excerpt at the mark, and finds such words by character.
_APART = "<p>¶</p>"
_UNSPACED = regex("(<[^<>]*>)|[\u3000-\u30ff\u3400-\u9fff\uff01-\uff9f]")


def missing_extra() -> Problem | None:
    if find_spec("pagefind"):
        return None
    return Location(folders.SETTINGS).warning(
        "unsupported",
        "`search` needs Pagefind, which is not installed, so the site has no search",
        'run `pip install "pagefind[bin]"`',
    )


def search_index(
    workspace: Workspace, entries: Iterable[Outline], rendered: Callable[[str], RenderedPost]
) -> list[Artifact]:
    """A draft is left out, in a preview too."""
    public = (entry for entry in entries if entry.info.listed and not entry.info.draft)
    wanted = [entry for entry in public if entry.info.address != "404/index.html"]
    language, store = workspace.settings.language, open_store(workspace.root, "search")
    key = digest(language, *(entry.stamp for entry in wanted))
    known, files = store.get("index") or ("", {})
    if known != key:
        pages = (_page(e.info, rendered(e.info.source).body, language) for e in wanted)
        files = dict(_indexed(pages)) if wanted else {}
        store.put("index", (key, files))
    return [Artifact.of(f"{_BUNDLE}/{name}", data) for name, data in files.items()]


def _page(post: PostInfo, body: str, language: str) -> str:
    body = _TABLE.sub(_as_rows, with_addresses(without_aids(body), str))
    body = _LISTING.sub(lambda listing: _aside(listing[0]), body)
    about = escape(" · ".join(filter(None, [post.summary, *post.tags])))
    text = _spaced(f"<h1>{escape(post.title)}</h1>{_APART}<p>{about}</p>{_APART}{body}")
    values = f'data-title="{escape(post.title)}" data-address="{escape(post.address)}"'
    # For these it would cut a query into words, where the index has characters.
    language = "unknown" if re.match("zh|ja", language) else language
    html = (
        f'<html lang="{escape(language)}"><body {values}'
        f' data-pagefind-meta="title[data-title], address[data-address]">{text}</body></html>'
    )
    return printable(place(html, ""))


def _spaced(html: str) -> str:
    """Pagefind parts words at spaces, which Chinese and Japanese don't have."""
    return _UNSPACED.sub(lambda found: found[1] or f" {found[0]} ", html.replace("\u200b", ""))


def _aside(html: str) -> str:
    """It can be found, and is an excerpt only where the prose has no match."""
    return f'{_APART}<div data-pagefind-weight="0.3">{html}</div>{_APART}'


def _as_rows(table: re.Match[str]) -> str:
    """Each cell beside its column's name, so that a row can be read by itself."""
    from pinpress.facts.html_tables import html_grids

    rows = (
        " · ".join(
            f"{name}: {cell}" if name else cell
            for name, cell in zip(grid.headers, row, strict=False)
            if cell
        )
        for grid in html_grids(table[0])
        for row in grid.rows
    )
    return _aside(_APART.join(f"<p>{escape(row)}</p>" for row in rows))


def _indexed(pages: Iterable[str]) -> Iterator[tuple[str, bytes]]:
    import subprocess
    import sys
    import tempfile

    with tempfile.TemporaryDirectory(prefix="pinpress-") as folder:
        source, bundle = Path(folder, "pages"), Path(folder, "bundle")
        source.mkdir()
        for n, page in enumerate(pages):
            (source / f"{n:06}.html").write_text(page, "utf-8")
        options = ["--site", source, "--output-path", bundle, "--exclude-selectors", _NOT_READ]
        command = [sys.executable, "-m", "pagefind", "--silent", *map(str, options)]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
        if done.returncode:
            reason = (done.stderr or done.stdout).strip().rpartition("\n")[2]
            raise Location(folders.SETTINGS).refuse(
                f"Pagefind could not index the site: {reason}", 'run `pip install "pagefind[bin]"`'
            )
        for file in sorted(bundle.rglob("*")):
            if file.is_file() and not file.name.endswith(_UNUSED):
                yield file.relative_to(bundle).as_posix(), file.read_bytes()
