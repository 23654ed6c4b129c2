"""Search, menus, lists, comments, diagrams and layouts, as far as the built files show them."""

import gzip
import io
import sys

import pytest
from PIL import Image

from pinpress.site.html.quotes import curled

PLOTS = "import matplotlib.pyplot as plt\nfor n in (1, 2):\n    plt.plot([n, 0])\n    plt.show()"
GISCUS = '[comments]\nrepo = "o/n"\nrepoId = "R</script>"\nreactions_enabled = false\n'


def links(page, start, end):
    html = page.html.partition(start)[2].partition(end)[0]
    return [a["href"] for a in type(page)(html).all("a")]


def indexed(site):
    return b"".join(map(gzip.decompress, site.files("public/search/pagefind/fragment").values()))


def test_search_indexes_what_is_published_and_only_its_page_has_a_script(site):
    site.write({"site.toml": "search = true", "posts/b.md": "---\ndraft: true\n---\nDirigible"})
    site.post("A zeppelin of [0.42](=s.x).", "x = 0.42").published()
    assert b"A zeppelin of 0.42." in indexed(site) and b"Dirigible" not in indexed(site)
    pages = [p for p, data in site.files().items() if p.endswith("html") and b"<script" in data]
    assert pages == ["search/index.html"] and site.build().written == ()
    site.replace("posts/a.md", "zeppelin", "balloon")
    site.published()
    assert b"balloon" in indexed(site) and b"zeppelin" not in indexed(site)


def test_search_without_its_extra_says_what_to_install(site, monkeypatch):
    monkeypatch.setitem(sys.modules, "pagefind", None)
    [warning] = (
        site.write({"site.toml": "search = true"}).post("A").build(url="https://a.test").warnings
    )
    assert 'pip install "pagefind[bin]"' in warning.help and "search" not in site.page().html


def test_nav_and_links_are_the_headers_and_the_footers(site):
    settings = """
        nav = [{title = "Me", href = "about.md"}, {title = "<Old>", href = "/archive"}]
        links = [{title = "Code", href = "https://example.org/a?b&c"}]
    """
    site.write({"site.toml": settings, "pages/about.md": "A", "pages/other.md": "B"})
    page = site.post("A").published()
    assert links(page, "<nav", "</nav>") == ["../../about/index.html", "../../archive/index.html"]
    assert links(page, "<footer", "</footer>")[0] == "https://example.org/a?b&c"
    assert "<Old>" in page.text and "other/index.html" in site.files() and site.warnings() == []
    site.replace("site.toml", "/archive", "/archiv")
    assert "“<Old>” leads to /archiv/" in site.warnings()[0][1]


@pytest.mark.parametrize(
    "line",
    [
        'nav = ["a"]',
        'links = [{title = "a", href = " javascript:b()"}]',
        'repository = "o/n"',
        'comments = "on"',
        'comments = {repo = "o/n"}',
        'search = "algolia"',
    ],
)
def test_another_use_of_a_key_is_only_a_warning(site, line):
    site.write({"site.toml": line}).post("A").build()
    assert [code for code, _ in site.warnings()] == ["unsupported"]
    assert "script" not in site.page().html


@pytest.mark.parametrize(
    ("address", "tree"), [("o/n.git", "HEAD"), ("o/n/tree/main/blog/", "main/blog")]
)
def test_repository_gives_view_source_and_colab(site, address, tree):
    site.write(
        {"site.toml": f'formats = ["md", "ipynb"]\nrepository = "https://github.com/{address}"'}
    )
    site.notebook("md:A", path="posts/b c.ipynb").post("A").build()
    assert links(site.page(), '<p class="meta">', "</p>") == [
        f"https://github.com/o/n/blob/{tree}/posts/a.md"
    ]
    assert links(site.page("posts/b c/index.html"), '<p class="meta">', "</p>")[1] == (
        f"https://colab.research.google.com/github/o/n/blob/{tree}/posts/b%20c.ipynb"
    )


def test_comments_are_under_each_post_that_does_not_refuse_them(site):
    site.write({"site.toml": GISCUS, "pages/b.md": "B"}).post("A", front="comments: true").build()
    html = site.page().html
    assert '"reactions-enabled": "0"' in html and html.count("</script>") == 1
    assert site.warnings() == [] and "<script" not in site.read("public/b/index.html")
    assert "<script" not in site.post("A", front="comments: false").published().html
    site.write({"site.toml": ""}).post("A", front="comments: true")
    assert "the site has none" in site.warnings()[0][1]


def test_a_list_has_a_small_thumbnail_the_opening_and_the_tags(site):
    Image.new("RGB", (1600, 900)).save(site.root / "posts/photo.jpg")
    long = "This is the first sentence, of 2.5 words. " + "And it goes on, " * 20
    site.post(f"![](photo.jpg)\n\n{long}", front="tags: [C++]")
    site.write(
        {"posts/b.md": f"```python run\n{PLOTS}\n```\n\nSo, as is well known by now, $x$ is."}
    )
    home = site.published("index.html")
    sources = [img["src"] for img in home.all("img")]
    assert sources == ["posts/b/figure-1.svg", "posts/a/_thumbnail.webp"]
    assert Image.open(io.BytesIO(site.files()[sources[1]])).size == (400, 225)
    assert "a This is the first sentence, of 2.5 words. C++" in home.text
    assert "by now …" in home.text and 'href="tags/c-plus-plus/index.html"' in home.html
    site.replace("posts/b.md", "```python run", "```python")
    assert len(site.published("index.html").all("img")) == 1


def test_the_home_page_lists_a_series_from_its_start(site):
    for name, more in zip("xyz", ["series: S", "", "series: S"], strict=True):
        site.write({f"posts/2026-01-0{ord(name) - 119}-{name}.md": f"---\n{more}\n---\nA"})
    titles = site.published("index.html").html.split("</a></h2>")[:-1]
    assert [title[-1] for title in titles] == ["x", "z", "y"]


DIAGRAM = "Text\n\n```mermaid\nflowchart LR\n  A[Run] --> B[Check]\n```"


def test_a_mermaid_fence_is_a_picture_that_says_its_words(site):
    [image] = site.post(DIAGRAM).published().all("img")
    assert image["alt"] == "A diagram: Run, Check" and site.warnings() == []
    assert site.read("public/" + image["src"].removeprefix("../../")).startswith("<svg")


def test_a_diagram_that_cannot_be_drawn_is_code_and_a_warning_at_its_fence(site, monkeypatch):
    warning = site.post(DIAGRAM.replace("B[", "B[[")).build().warnings[0]
    assert (warning.line, warning.code) == (7, "unsupported") and "flowchart" in site.page().text
    monkeypatch.setitem(sys.modules, "mmdr", None)
    assert site.post(DIAGRAM).build().warnings[0].help == "run `pip install mmdr`"


@pytest.mark.parametrize(
    "figure",
    [
        "```{mermaid}\n%%| fig-cap: So 1 + 1 = 3\nflowchart LR\n  A --> B\n```",
        f"```{{python}}\n#| fig-subcap: [One, So 1 + 1 = 3]\n{PLOTS}\n```",
        "::: panel-tabset\n## One\n\n## Two\n\nSo 1 + 1 = 3\n:::",
    ],
)
def test_captions_and_tabs_are_checked(site, figure):
    site.write({"site.toml": 'formats = ["qmd"]', "posts/a.qmd": figure}).problem("arithmetic")


def test_parts_of_a_figure_are_lettered_and_can_be_referred_to(site):
    text = f"""See @fig-b, @fig-all and @fig-cell-1.

::: {{#fig-all layout-ncol=2}}
![Left](/favicon.svg){{#fig-a}}

![Right](/favicon.svg){{#fig-b}}

Both
:::

```{{python}}
#| label: fig-cell
#| fig-cap: Two
#| fig-subcap: [Up, Down]
#| layout-nrow: 1
#| echo: false
{PLOTS}
```
"""
    page = site.write({"site.toml": 'formats = ["qmd"]', "posts/a.qmd": text}).published()
    assert (
        "See Figure 1 (b), Figure 1 and Figure 2 (a). (a) Left (b) Right Figure 1. Both"
        " (a) Up (b) Down Figure 2. Two"
    ) in page.text
    assert page.html.count("--columns: 2") == 2 and site.warnings() == []


def test_figure_and_table_calls_take_a_label(site):
    calls = '{{ figure("s.py", label="fig-x") }}\n\n{{ table("s.py", "t", label="tbl-y") }}'
    site.post(f"@fig-x, @tbl-y\n\n{calls}", f"{PLOTS}\nimport pandas\nt = pandas.Series([1])")
    page = site.write({"posts/b.md": "[A](a.md#fig-x) [B](a.md#tbl-y)"}).published()
    assert "Figure 1, Table 1" in page.text and "Table 1. Computed by s.py" in page.text
    assert [figure["id"] for figure in page.all("figure")] == ["fig-x", "tbl-y"]
    site.replace("posts/a.md", '"tbl-y"', '"y"')
    assert "can't be the label of a table" in site.cli("check").text


@pytest.mark.parametrize(("code", "swaps"), [("plot([1, 2])", True), ("imshow([[1, 2]])", False)])
def test_only_a_plot_with_no_colour_scale_swaps_light_for_dark(site, code, swaps):
    page = site.post(f"```python run\nimport matplotlib.pyplot as plt\nplt.{code}\n```").published()
    assert ('class="plate plot"' in page.html) == swaps


def test_quotes_are_curled_in_prose_if_the_site_asks(site):
    site.post("""He said "it's *'odd'*" of `"x"`'s <kbd>"y"</kbd>.""", front="title: Bo's")
    assert """"it's 'odd'" of""" in site.published().text
    text = site.write({"site.toml": 'quotes = "curly"'}).published().text
    assert 'He said “it’s ‘odd’” of "x"’s "y".' in text and text.startswith("Bo’s")
    assert curled("""the '90s ("'a' b") """) == "the ’90s (“‘a’ b”) "


def test_a_reference_keeps_its_formulas_and_its_eprint(site):
    entry = "@misc{a, title = {The $L_1$ ball}, year = 2018, eprint = {1710.10345}}"
    page = site.write({"posts/w.bib": entry}).post("@a", front="bibliography: w.bib").published()
    listed = page.html.partition('class="references"')[2]
    assert "<msub>" in listed and 'href="https://arxiv.org/abs/1710.10345"' in listed


@pytest.mark.parametrize("table", ['[[nav]]\ntitle = "Tags"\nhref = "tags/"', "[words]", "[mine]"])
def test_a_setting_that_slipped_into_a_table_is_pointed_out(site, table):
    site.write({"site.toml": f'{table}\nreread = "strict"\n'}).post("A").build()
    assert any("`reread` stands in the table" in message for _, message in site.warnings())
    site.write({"site.toml": '[words]\nsearch = "Suche"\n[mine]\ntitle = "x"\nrun = "5k"'}).build()
    assert site.warnings() == []
