"""pinpress against what the real Jekyll, Hugo, Pelican and Quarto publish."""

import json
import re
from pathlib import Path

import pytest

from tests.originals.sites import SITES, content, mark

RECORDS = json.loads(Path(__file__).with_name("records.json").read_text("utf-8"))
# Where the manual says that files go: the first start of a path that fits.
MOVES = {
    "jekyll": {"_posts/": "posts/", "_drafts/": "posts/_drafts/", "": "pages/"},
    "hugo": {"content/posts/": "posts/", "content/": "pages/"},
    "pelican": {"content/pages/": "pages/", "content/": "posts/"},
    "quarto": {"posts/": "posts/", "_": "_", "": "pages/"},
}
SETTINGS = 'url = "https://a.test/"\nformats = ["md", "qmd", "ipynb"]\n'


def moved(generator, path):
    start = next(start for start in MOVES[generator] if path.startswith(start))
    return MOVES[generator][start] + path.removeprefix(start)


def move_in(site, generator, settings):
    files = {moved(generator, path): content(generator, path).encode() for path in SITES[generator]}
    return site.write(files | {"site.toml": SETTINGS + settings})


def published(site, generator):
    pages = {
        address: data.decode()
        for address, data in site.files().items()
        if address.endswith(".html") and b'<div class="prose">' in data
    }
    return {
        path: address
        for address, html in pages.items()
        for path in SITES[generator]
        if mark(path) in html.partition('<div class="prose">')[2]
    }


@pytest.mark.parametrize("generator", SITES)
def test_the_same_pages_at_the_same_addresses_with_the_same_tags_and_redirects(site, generator):
    move_in(site, generator, f'from = "{generator}"').build()
    record, files = RECORDS[generator], site.files()
    # Pelican puts its drafts on the site, under drafts/. Here a draft stays one.
    pages = {path: at for path, at in record["pages"].items() if not at.startswith("drafts/")}
    assert published(site, generator) == pages
    redirects = [address for address, data in files.items() if b'http-equiv="refresh"' in data]
    assert sorted(redirects) == [at for at in record["redirects"] if at != "index.html"]
    for path, tags in record["tags"].items():
        links = re.findall(
            r'href="[./]*tags/[^/"]+/index.html"[^>]*>(.*?)<', files[pages[path]].decode()
        )
        assert list(dict.fromkeys(links)) == tags
    everything = b"".join(files.values())
    assert not [p for p in SITES[generator] if p not in pages and mark(p).encode() in everything]


@pytest.mark.parametrize(
    ("generator", "names"),
    [
        ("jekyll", "2020-03-23-postdated 2999-01-01-future README undated"),
        ("hugo", "_index future released"),
        (
            "pelican",
            "README beside-draft cell-draft draft future misspelt"
            " no-post undated unfinished untitled",
        ),
        ("quarto", "future unlisted"),
    ],
)
def test_what_its_author_did_not_mean_to_hide_is_warned_of(site, generator, names):
    warnings = move_in(site, generator, f'from = "{generator}"').build().warnings
    assert " ".join(sorted({Path(warning.file).stem for warning in warnings})) == names


@pytest.mark.parametrize(
    ("generator", "names"),
    [
        (
            "jekyll",
            "README README _2020-03-25-underscored _private 2020-03-22-not-hugos First-Steps",
        ),
        (
            "hugo",
            "README _underscored child child embargoed expired index index linked more notes"
            " pubdate published unpublished unrendered",
        ),
        ("pelican", "README _underscored beside-draft cell-draft unsaved"),
        (
            "quarto",
            "AGENTS README README README _partial inside anchored anchored back barred listed"
            " listed-aside plans try-1",
        ),
    ],
)
def test_without_the_key_each_file_that_a_rule_would_hide_is_warned_of(site, generator, names):
    move_in(site, generator, "")
    (site.root / "posts/american.qmd").unlink(missing_ok=True)
    warned = [w.file for w in site.build().warnings if w.code == "maybe-draft"]
    assert sorted(Path(file).stem.replace(" ", "-") for file in warned) == sorted(names.split())
    assert set(warned) <= {moved(generator, path) for path in published(site, generator)}
