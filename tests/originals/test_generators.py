"""pinpress against what the real Jekyll, Hugo, Pelican and Quarto publish."""

import json
import re
from pathlib import Path

import pytest

from tests.originals.cases import CASES
from tests.originals.sites import SITES, content, files_of, generator_of, mark

RECORDS = json.loads(Path(__file__).with_name("records.json").read_text("utf-8"))
# Where the manual says that files go: the first start of a path that fits.
MOVES = {
    "jekyll": {
        "_posts/": "posts/",
        "_drafts/": "posts/_drafts/",
        "_config": "_config",
        "": "pages/",
    },
    "hugo": {"content/posts/": "posts/", "content/": "pages/", "": ""},
    "pelican": {"content/pages/": "pages/", "content/": "posts/", "": ""},
    "quarto": {"posts/": "posts/", "_": "_", "": "pages/"},
}
SETTINGS = 'url = "https://a.test/"\nformats = ["md", "qmd", "ipynb"]\n'


def moved(generator, path):
    start = next(start for start in MOVES[generator] if path.startswith(start))
    return MOVES[generator][start] + path.removeprefix(start)


def move_in(site, name, settings):
    files = {moved(generator_of(name), p): content(name, p).encode() for p in files_of(name)}
    return site.write(files | {"site.toml": SETTINGS + settings})


def published(site, name):
    pages = {
        address: data.decode()
        for address, data in site.files().items()
        if address.endswith(".html") and b'<div class="prose">' in data
    }
    return {
        path: address
        for address, html in pages.items()
        for path in files_of(name)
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


# What the generator publishes, though its author wrote `draft: true`.
HELD_BACK = {"hugo front matter": "content/posts/params.md"}
# The addresses that earlier releases gave these posts.
FORMER = {
    "hugo front matter": "posts/bundle/index.en/",
    "hugo addresses": "-who--knows--it-/ 3.13---what/ foo--baz/ posts/b.en/ posts/this--that/",
    "jekyll west": "2020/03/12/early.html 2020/03/15/utc.html 2020/03/16/zulu.html"
    " 2020/03/18/late.html",
    "jekyll east": "2020/03/18/evening.html",
    "pelican addresses": "2020/03/06/gulls-amp-terns-eacute.html",
}


@pytest.mark.parametrize("name", CASES)
def test_the_same_pages_in_each_case_and_a_redirect_from_a_corrected_address(site, name):
    generator = generator_of(name)
    pattern = re.search(r"ARTICLE_SAVE_AS( = .*)", CASES[name].get("pelicanconf.py", ""))
    settings = f'from = "{generator}"\n' + (f"permalink{pattern[1]}" if pattern else "")
    warned = {warning.file for warning in move_in(site, name, settings).build().warnings}
    pages = {p: at for p, at in RECORDS[name]["pages"].items() if not at.startswith("drafts/")}
    if held := HELD_BACK.get(name):
        assert pages.pop(held)
        assert moved(generator, held) in warned
    assert published(site, name) == pages
    everything = b"".join(site.files().values())
    assert not [p for p in CASES[name] if p not in pages and mark(p).encode() in everything]
    redirects = (at for at, data in site.files().items() if b'http-equiv="refresh"' in data)
    assert " ".join(sorted(at.removesuffix("index.html") for at in redirects)) == FORMER.get(
        name, ""
    )


@pytest.mark.parametrize("name", [name for name in CASES if "addresses" not in name])
def test_without_the_key_no_case_publishes_a_hidden_post_in_silence(site, name):
    move_in(site, name, "")
    warned = {warning.file for warning in site.build().warnings}
    shown = {p for p, at in RECORDS[name]["pages"].items() if not at.startswith("drafts/")}
    assert {moved(generator_of(name), p) for p in published(site, name).keys() - shown} <= warned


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
