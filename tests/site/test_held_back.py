"""With `from`, what may make a post a draft and is not understood holds it back."""

import pytest

from tests.conftest import notebook

URL = 'url = "https://a.test/"\nformats = ["md", "qmd", "ipynb"]\n'
POST = "posts/2020-01-01-a.md"
DATES = {"hugo.toml": "[frontmatter]\nexpiryDate = ['until']\npublishDate = [':default', 'live']"}


def moved_in(site, generator, front="", files=()):
    post = f"---\ntitle: T\ndate: 2020-01-01\n{front}\n---\nZeppelin"
    return site.write({"site.toml": f'{URL}from = "{generator}"', POST: post, **dict(files)})


def is_out(site):
    return b"Zeppelin" in b"".join(site.files().values())


@pytest.mark.parametrize(
    ("generator", "front", "files", "reason"),
    [
        *((g, "draft: maybe", {}, "neither true nor false") for g in ("jekyll", "hugo", "quarto")),
        ("pelican", "draft: [true]", {}, "neither true nor false"),
        ("jekyll", "published: later", {}, "`published` is neither"),
        ("jekyll", "is_draft: yes", {}, "`is_draft` may mean"),
        ("jekyll", "", {"_config.yml": "exclude: [a"}, "can't be read"),
        ("jekyll", "", {"_config.yml": "defaults: [{published: false}]"}, "under `defaults`"),
        ("hugo", "until: 2021-06-01", DATES, "its `until` may hide it"),
        ("hugo", "Live: 2999-06-01", DATES, "its `live` may hide it"),
        ("hugo", "build: never", {}, "`build` is not understood"),
        ("hugo", "build: {render: sometimes}", {}, "`build` is not understood"),
        ("hugo", "publishDate: soon", {}, "`publishdate` is not understood"),
        ("hugo", "", {"posts/_index.md": "---\ncascade: draft\n---"}, "`cascade` of posts/_index"),
        ("hugo", "", {"posts/_index.md": "---\ncascade: {values: {draft: true}}\n---"}, "values."),
        ("hugo", "", {"hugo.toml": r"ignoreFiles = ['\pL']"}, "`ignoreFiles`"),
        (
            "hugo",
            "",
            {"hugo.yaml": "module: {mounts: [{target: content, excludeFiles: '2020-*'}]}"},
            "`excludeFiles`",
        ),
        (
            "pelican",
            "",
            {"pelicanconf.py": "DEFAULT_METADATA = dict(status=S)"},
            "gives a `status`",
        ),
        ("pelican", "", {"pelicanconf.py": "IGNORE_FILES = listed()"}, "`IGNORE_FILES`"),
        ("quarto", "metadata-files: [_gone.yml]", {}, "posts/_gone.yml"),
        (
            "quarto",
            "metadata-files: [_a.yml]",
            {"posts/_a.yml": "metadata-files: [_b.yml]", "posts/_b.yml": "draft: true"},
            "posts/_b.yml, which posts/_a.yml names",
        ),
        (
            "hugo",
            "",
            {POST: "#+TITLE: T\n#+EXPIRYDATE: 2020-01-01\n\nZeppelin"},
            "its front matter is not",
        ),
        ("hugo", "", {POST: '{"expiryDate": "2020-01-01"}\n\nZeppelin'}, "its front matter is not"),
        ("quarto", "website: {draft: true}", {}, "`website.draft`"),
        ("quarto", "", {"_quarto.yml": "website: {drafts: ['posts/*']}"}, "pattern under"),
        (
            "quarto",
            "",
            {"_quarto.yml": "", "_quarto-live.yml": f"website: {{drafts: [{POST}]}}"},
            "_quarto-live.yml",
        ),
    ],
)
def test_it_is_held_back_with_a_warning_that_says_why(site, generator, front, files, reason):
    warnings = moved_in(site, generator, front, files).build().warnings
    [warning] = [warning for warning in warnings if warning.file == POST]
    assert reason in warning.message
    assert warning.message.endswith("so it is held back")
    assert not is_out(site)


@pytest.mark.parametrize(
    ("generator", "front", "files"),
    [
        ("jekyll", "published: 2020-01-01\npaper: {draft: a.pdf}", {}),
        ("jekyll", "", {"_config.yml": "title: [a"}),
        ("hugo", "until: 2999-06-01\nlive: 2021-06-01", DATES),
        ("hugo", "draft: false\nparams: {draft: true}", {}),
        ("hugo", "", {"posts/_index.md": "---\ncascade: {banner: a.png}\n---"}),
        ("pelican", "", {"pelicanconf.py": "DEFAULT_METADATA = {'author': AUTHOR}"}),
        ("pelican", "", {"pelicanconf.py": "OWN = ['extra']\nARTICLE_EXCLUDES = OWN"}),
        ("quarto", "metadata-files: [_more.yml]", {"posts/_more.yml": "draft: false"}),
        ("hugo", "", {POST: '{"title": "T"}\n\nZeppelin'}),
    ],
)
def test_what_is_clear_or_beside_the_point_holds_nothing_back(site, generator, front, files):
    warnings = moved_in(site, generator, front, files).build().warnings
    assert [warning for warning in warnings if warning.file == POST] == []
    assert is_out(site)


def test_a_cascade_for_other_posts_brings_no_draft_out(site):
    cascade = "---\ncascade: [{draft: false, target: {path: /b}}, {draft: true}]\n---"
    moved_in(site, "hugo", "", {"posts/_index.md": cascade}).build()
    assert not is_out(site)


def test_a_post_follows_its_metadata_file_from_one_build_to_the_next(site):
    moved_in(site, "quarto", "metadata-files: [../_more.yml]")
    for draft in (False, True, False):
        site.write({"_more.yml": f"draft: {draft}"}).build()
        assert is_out(site) != draft


CELL = "```{python}\nprint('r' + 'an')\n```\n"


@pytest.mark.parametrize("origin", ["", 'from = "quarto"'])
@pytest.mark.parametrize(
    ("front", "files"),
    [
        ("execute: {enabled: false}", {}),
        ("execute: false", {}),
        ("", {"_quarto.yml": "execute: {enabled: false}"}),
        ("", {"posts/_metadata.yml": "execute: {enabled: false}"}),
    ],
)
def test_quarto_can_switch_running_off_and_the_post_on_again(site, origin, front, files):
    site.write({"site.toml": URL + origin, "posts/a.qmd": f"---\n{front}\n---\n{CELL}", **files})
    assert site.ran() == []
    site.write({"posts/a.qmd": f"---\nrun: true\n{front}\n---\n{CELL}"})
    assert site.ran() == ["posts/a.qmd"]


@pytest.mark.parametrize("origin", ["", 'from = "quarto"'])
@pytest.mark.parametrize(
    "project", ["execute: {echo: false}", "echo: false", "format: {html: {echo: false}}"]
)
def test_the_projects_options_for_cells_count_and_its_title_does_not(site, origin, project):
    files = {"_quarto.yml": f"title: Project\n{project}", "posts/a/index.qmd": CELL}
    page = site.write({"site.toml": URL + origin, **files}).published()
    assert "ran" in page.prose
    assert "print" not in page.prose.replace("printed", "")
    assert "Project" not in page.text


def test_jekylls_timezone_decides_the_day_that_a_post_shows(site):
    files = {
        "_config.yml": "timezone: Asia/Tokyo",
        POST: "---\ndate: 2020-01-01 20:00 +0000\n---\nx",
    }
    assert (
        "2 January 2020" in moved_in(site, "jekyll", "", files).published("2020/01/02/a.html").text
    )


def test_pelicans_title_is_html(site):
    files = {POST: "Title: Gulls &amp; Terns &copy 2\n\nx"}
    page = moved_in(site, "pelican", "", files).published("gulls-terns-copy-2.html")
    assert "<h1>Gulls &amp; Terns &amp;copy 2</h1>" in page.html


def test_an_included_notebook_may_have_moved_into_static_with_its_folder(site):
    files = {
        POST: "Title: T\n\n{% notebook n.ipynb %}\n",
        "static/downloads/notebooks/n.ipynb": notebook("print(open('n.txt').read())"),
        "static/downloads/notebooks/n.txt": "Zeppelin",
    }
    assert "Zeppelin" in moved_in(site, "pelican", "", files).published("t.html").text
    assert site.check(downloads=True).notes[-1].startswith("downloads: 1 of 1")


def test_addresses_lists_the_posts_that_the_old_site_did_not_have(site):
    blank = '<!DOCTYPE html>\n<html xmlns="http://www.w3.org/1999/xhtml" lang="en"></html>'
    fronts = {"old": "", "moved": "aliases: [/was/]", "new": "", "blank": "", "no": "draft: true"}
    site.write({f"posts/{name}.md": f"---\n{front}\n---\nx" for name, front in fronts.items()})
    site.write({"old/posts/old/index.html": "x", "old/was/index.html": "x"})
    site.write({"old/posts/blank/index.html": blank}).build()
    status, text = site.cli("addresses", str(site.root / "old"))
    assert (status, text.split("\n")[1:3]) == (
        0,
        ["new: /posts/blank/ (posts/blank.md)", "new: /posts/new/ (posts/new.md)"],
    )
    assert "did not have 2 posts" in text
