"""A draft stays one, and what a generator would hide is hidden or warned of."""

import gzip
import io
import zipfile
from datetime import UTC, datetime

import pytest

from tests.conftest import notebook

URL = 'url = "https://a.test/"\nformats = ["md", "qmd", "ipynb", "py"]\n'
BADGE = 'md:<a href="https://colab.test/a"><img src="https://colab.test/b.svg" alt="Open"/></a>'


def opened(name, data):
    if name.endswith(".zip"):
        archive = zipfile.ZipFile(io.BytesIO(data))
        return b"".join(entry.encode() + archive.read(entry) for entry in archive.namelist())
    return gzip.decompress(data) if data[:2] == b"\x1f\x8b" else data


@pytest.mark.parametrize(
    ("settings", "path", "mark"),
    [
        ("", "zeppelin.md", "draft: true"),
        ('from = "jekyll"', "2020-01-01-zeppelin.md", "published: false"),
        ('from = "hugo"', "zeppelin.md", "expiryDate: 2001-01-01"),
        ('from = "pelican"', "zeppelin.md", "status: draft"),
        ('from = "quarto"', "_zeppelin.md", ""),
    ],
)
def test_a_drafts_words_reach_no_page_feed_sitemap_index_download_or_redirect(
    site, settings, path, mark
):
    front = "title: Zeppelin\ndate: 2020-01-01\ntags: zeppelins\nseries: S\nscripts: [s.py]\n"
    front += "aliases: [/zeppelin-old/]\nredirect_from: /zeppelin-older/\nimage: zeppelin.png\n"
    body = "A zeppelin at [0.42](=s.x) ![](zeppelin.png)\n\n```python run\nprint('zeppelin')\n```"
    public = "---\ntitle: A\ndate: 2020-01-02\nseries: S\n---\nA balloon at [0.42](=s.x)."
    files = {
        "site.toml": f"{URL}search = true\n{settings}",
        "code/s.py": "import os\nos.system('echo')\nx = 0.42",
        "posts/2020-01-02-a.md": public,
        "posts/zeppelin.png": "x",
        f"posts/{path.lstrip('_')}": f"---\n{front}---\n{body}",
    }

    def leaks():
        site.pin().build()
        whole = {name: name.encode() + opened(name, data) for name, data in site.files().items()}
        return {name for name, data in whole.items() if b"zeppelin" in data.lower()}

    site.write(files)
    assert {name.rpartition(".")[2] for name in leaks()} >= {"html", "xml", "zip", "pf_fragment"}
    (site.root / "posts" / path.lstrip("_")).unlink()
    site.write({f"posts/{path}": f"---\n{front}{mark}\n---\n{body}"})
    assert leaks() == set()


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.ipynb", notebook(BADGE, "md:---\ndraft: DRAFT\n---", "md:Text")),
        (
            "a.ipynb",
            notebook(
                "md:", "md:[![a](https://b.test/c)](https://d.test)", "md:---\ndraft: DRAFT\n---"
            ),
        ),
        ("a.ipynb", notebook("md:---\n# a remark\ndraft: DRAFT\n---", "md:Text")),
        ("a.py", b"# %% [markdown]\n# ---\n# draft: DRAFT\n# ---\n# Text\n"),
        ("a.py", b"# %% [raw]\n# ---\n# draft: DRAFT\n# ---\n\n# %% [markdown]\n# Text\n"),
        ("a.py", b'# %% [markdown]\n"""\n---\ndraft: DRAFT\n---\nText\n"""\n'),
    ],
    ids=range(6),
)
def test_front_matter_is_found_where_people_put_it(site, name, data):
    site.write({"site.toml": URL, f"posts/{name}": data.replace(b"DRAFT", b"true")}).build()
    assert "posts/a/index.html" not in site.files()
    site.write({f"posts/{name}": data.replace(b"DRAFT", b"false")}).build()
    assert "draft" not in site.page().prose and site.warnings() == []


@pytest.mark.parametrize(
    ("div", "shown", "warned"),
    [
        ('.content-visible when-profile="staff"', False, True),
        ('.content-hidden unless-profile="staff"', False, True),
        ('.content-visible unless-profile="staff"', True, True),
        ('.content-visible when-meta="own.answers"', False, False),
        ('.content-visible when-meta="own.hints"', True, False),
        ('.content-visible when-meta="own.absent"', False, True),
        ('.content-visible when-format="html" when-meta="own.answers"', False, False),
        ('.content-hidden when-format="pdf"', True, False),
        (".content-hidden .callout-note", False, False),
    ],
)
def test_conditional_content(site, div, shown, warned):
    text = f"---\nown: {{answers: false, hints: true}}\n---\n::: {{{div}}}\nSecret\n:::\n"
    site.write({"site.toml": URL, "posts/a.qmd": text}).build()
    assert ("Secret" in site.page().html, bool(site.warnings())) == (shown, warned)


def told(site):
    return [(w.code, w.file, w.line) for w in site.build().warnings]


@pytest.mark.parametrize(
    ("generator", "front", "folder", "warned"),
    [
        ("jekyll", "draft: true", "", True),
        ("jekyll", "published: false", "", False),
        ("jekyll", "draft: true\nignore: [skipped-file]", "", False),
        ("pelican", "status: draft", "", True),
        ("pelican", "status: skip", "", False),
        ("hugo", "", "cascade: {draft: true, target: {path: /posts/other}}", True),
        ("hugo", "", "cascade: {draft: true}", False),
        ("hugo", "draft: true", "cascade: {banner: a.png, target: {kind: page}}", False),
    ],
)
def test_a_draft_that_its_generator_may_publish_is_hidden_with_a_warning(
    site, generator, front, folder, warned
):
    path = "posts/2020-01-01-a.md"
    site.write({"posts/_index.md": f"---\n{folder}\n---\n"} if folder else {})
    site.write({"site.toml": f'{URL}from = "{generator}"'})
    site.write({path: f"---\ntitle: T\n{front}\n---\nZeppelin"})
    assert (("skipped-file", path, 1) in told(site)) == warned
    assert b"Zeppelin" not in b"".join(site.files().values())


@pytest.mark.parametrize(
    ("generator", "name", "harmless", "hiding"),
    [
        ("jekyll", "_config.yml", "title: exclude nobody", "exclude: [_posts/old]"),
        ("hugo", "hugo.toml", "# ignoreFiles = []", "[[cascade]]"),
        ("hugo", "config.json", "{", '  "ignorefiles": ["old"]}'),
        ("pelican", "pelicanconf.py", "PATH = 'content'", "DEFAULT_METADATA = {'status': 'draft'}"),
        ("quarto", "_quarto.yml", "website: {title: profile}", "profile: {default: live}"),
    ],
)
def test_an_old_setting_that_may_hide_posts_is_warned_of(site, generator, name, harmless, hiding):
    assert told(site.write({"site.toml": f'{URL}from = "{generator}"', name: harmless})) == []
    assert told(site.write({name: f"{harmless}\n{hiding}"})) == [("maybe-draft", name, 2)]
    assert told(site.write({"site.toml": URL})) == []


def test_a_post_follows_quartos_list_of_drafts_from_one_build_to_the_next(site):
    site.write({"site.toml": URL + 'from = "quarto"', "posts/a.md": "Zeppelin", "posts/b.md": "x"})
    for listed in ("b", "a", "b"):
        site.write({"_quarto.yml": f"website:\n  drafts: [./posts/{listed}.md]"}).build()
        assert (b"Zeppelin" in b"".join(site.files().values())) == (listed == "b")


def test_a_broken_quarto_project_stops_only_a_site_that_is_from_quarto(site):
    site.write({"site.toml": URL, "posts/a.md": "x", "_quarto.yml": "title: T\nwebsite: [a"})
    assert told(site) == []
    site.write({"site.toml": URL + 'from = "quarto"'})
    for command in (["build"], ["check", "posts/a.md"], ["pin"]):
        status, text = site.cli(*command)
        assert status == 1 and "_quarto.yml:" in text and "not valid YAML" in text


def test_a_post_comes_out_when_its_date_has_come(site, monkeypatch):
    site.write({"site.toml": URL + 'from = "hugo"'}).post(
        "x", front="publishDate: 2999-01-01"
    ).build()
    assert "posts/a/index.html" not in site.files()

    class Later(datetime):
        now = classmethod(lambda cls, zone: datetime(3000, 1, 1, tzinfo=UTC))

    monkeypatch.setattr("pinpress.site.generators.rules.datetime", Later)
    site.build()
    assert "1 January 2999" in site.page().text


@pytest.mark.parametrize(
    ("generator", "front", "address"),
    [
        ("pelican", "status: hidden", "t.html"),
        ("hugo", "build: {list: never}", "posts/a/index.html"),
    ],
)
def test_an_unlisted_post_has_its_page_and_nothing_leads_to_it(site, generator, front, address):
    site.write({"site.toml": f'{URL}search = true\nfrom = "{generator}"'})
    site.post("Zeppelin", front=f"title: T\ndate: 2020-01-01\ntags: zeppelins\n{front}").build()
    assert [n for n, data in site.files().items() if b"eppelin" in opened(n, data)] == [address]
    assert address.removesuffix("index.html") not in site.read("public/sitemap.xml")


def test_many_warnings_of_one_kind_are_shown_as_one(site):
    site.write({f"posts/p{n}.md": "{{< x >}}\n\n" * n for n in range(1, 7)} | {"site.toml": URL})
    text = site.cli("build").text
    assert text.count("warning[") == 1 and "6 warnings" in text
    assert "5 more like it, in 5 files; `--all-warnings` lists them" in text
    assert site.cli("build", "--all-warnings").text.count("warning[") == 6
    assert len(site.json("check")["warnings"]) == 6


def test_a_marimo_notebook_is_not_skipped_in_silence(site):
    site.write(
        {"site.toml": URL, "posts/a.py": "import marimo\napp = marimo.App()", "posts/b.py": ""}
    )
    assert site.warnings() == [("skipped-file", "pinpress can't make a post of a marimo notebook")]
