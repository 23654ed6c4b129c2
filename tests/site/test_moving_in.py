"""Other generators' addresses, front matter and syntax."""

import feedparser
import pytest
from PIL import Image

URL = 'url = "https://a.test/"\n'


def post(front, body="Text"):
    return f"---\n{front}\n---\n{body}"


@pytest.mark.parametrize(
    ("pattern", "path", "front", "address"),
    [
        (
            "/blog/{year}/{month}/{day}/{slug}/",
            "2013-08-28-name.md",
            "",
            "blog/2013/08/28/name/index.html",
        ),
        ("/{year}/{slug}.html", "a.md", "date: 2020-01-01 00:30 +0900\nslug: own", "2020/own.html"),
        ("/{categories}/{slug}.html", "a.md", "categories: [ML, tips]", "ml/tips/a.html"),
        ("/{categories}/{year}/{slug}.html", "2020-01-02-a.md", "", "2020/a.html"),
        ("/{slug}/", "2020-01-02-a.md", "permalink: /blog/:title/", "blog/a/index.html"),
        ("/posts/{name}.html", "x/a.md", "", "posts/x/a.html"),
        ("/posts/{name}.html", "x/index.md", "", "posts/x/index.html"),
        ("/{slug}/", "a.md", "permalink: /own/place", "own/place/index.html"),
        ("/{slug}/", "a.md", "url: /own.html", "own.html"),
        ("", "a.md", "slug: own\npermalink: /own/", "posts/a/index.html"),
    ],
)
def test_links_the_feed_the_sitemap_and_downloads_follow_the_address(
    site, pattern, path, front, address
):
    site.write(
        {
            "site.toml": URL + (f'permalink = "{pattern}"' if pattern else ""),
            f"posts/{path}": post(front, "x\n\n## Part\n\n```python run\nprint(1)\n```"),
            "pages/about.md": post("permalink: /about/", f"[it](../posts/{path}#part)"),
        }
    )
    assert f'href="../{address}#part"' in site.published("about/index.html").prose
    link = "https://a.test/" + address.removesuffix("index.html")
    assert feedparser.parse(site.read("public/feed.xml")).entries[0].link == link
    assert f"<loc>{link}</loc>" in site.read("public/sitemap.xml")
    [button] = [a for a in site.page(address).all("a") if a.get("class") == "button"]
    assert ((site.root / "public" / address).parent / button["href"]).is_file()


def test_a_link_follows_a_post_that_has_moved(site):
    site.write(
        {"site.toml": 'permalink = "/{slug}/"', "posts/a.md": "[b](b.md)", "posts/b.md": "x"}
    ).build()
    site.write({"posts/b.md": post("slug: c")}).build()
    assert (
        'href="../c/index.html"' in site.page("a/index.html").prose
        and "b/index.html" not in site.files()
    )


@pytest.mark.parametrize("front", ["title: No date", "permalink: /../out/"])
def test_an_address_that_cannot_be_made_is_a_problem(site, front):
    assert site.write(
        {"site.toml": 'permalink = "/{year}/{slug}/"', "posts/a.md": post(front)}
    ).problem("bad-input")


def test_redirects(site):
    front = "aliases: [/old/, A second title, /archive/]\nredirect_from: /2019/older.html"
    site.write({"site.toml": URL}).post("x", front=front).build()
    for path in ("old/index.html", "2019/older.html"):
        assert {"http-equiv": "refresh", "content": "0; url=../posts/a/index.html"} in site.page(
            path
        ).all("meta")
    assert site.warnings() == [
        ("skipped-file", "/archive/index.html is taken, so it doesn't redirect here")
    ]


@pytest.mark.parametrize(
    ("front", "address"),
    [
        ("", "posts/a/figure-1.png"),
        ("image: own.png", "posts/own.png"),
        ("image: images/x.png", "images/x.png"),
    ],
)
def test_the_picture_for_a_links_card(site, front, address):
    site.write({"site.toml": URL, "posts/own.png": "x", "static/images/x.png": "x"})
    page = site.post(
        '{{ figure("s.py") }}', "import matplotlib.pyplot as plt\nplt.plot([1, 2])", front
    ).published()
    assert {"property": "og:image", "content": f"https://a.test/{address}"} in page.all("meta")
    assert address in site.files()
    assert front or Image.open(site.root / "public" / address).format == "PNG"


def test_hugos_json_front_matter(site):
    site.write(
        {
            "posts/a.md": '{\n  "title": "T",\n  "draft": true\n}\nx',
            "posts/b.md": '{"title": "B"}\nx',
        }
    ).build()
    assert (
        "posts/a/index.html" not in site.files()
        and "<h1>B</h1>" in site.page("posts/b/index.html").html
    )


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (post("date: 2020-05-01 10:00 UTC+2"), "2020-05-01T10:00:00+02:00"),
        (post("title: Tip #1 is best"), "<h1>Tip #1 is best</h1>"),
        (post("title: Tip # a comment"), "<h1>Tip</h1>"),
        (post("tag: gulls"), "tags/gulls/"),
        ("Title: T\nTags: a, b; c\n\nx", ">a, b</a>"),
        (post("author: {name: Ann, url: x}"), "Ann ·"),
        (post("author:\n  - name: Ann\n  - name: Bo"), "Ann, Bo ·"),
        (post("title: T", "字" * 6000), "15 min read"),
        ("![x]({static}/images/a.png)", 'src="../../images/a.png"'),
        ("![x]({{ site.baseurl }}/images/a.png)", 'src="../../images/a.png"'),
        ("> [!NOTE] My title\n>\n> The body.", '<p class="label">My title</p>'),
        (
            '<picture><source srcset="x.png 1x, /images/a.png 2x"></picture>',
            '"../../posts/x.png 1x, ../../images/a.png 2x"',
        ),
    ],
    ids=lambda text: ascii(text[:30]),
)
def test_as_in_their_home(site, text, shown):
    site.write({"posts/a.md": text, "static/images/a.png": "x", "posts/x.png": "x"}).build()
    assert shown in site.page().html


def test_a_srcset_is_checked(site):
    assert site.post('<img srcset="gone.png 2x" alt="">').problem("broken-link")


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        (
            "{% include a.html %}\n\n{% include b.html %}",
            "a Liquid tag is not understood, and stays as text (2 times, first here)",
        ),
        ("{{< youtube x >}}", "a shortcode"),
        ("```dot\ngraph\n```", "a `dot` fence"),
        ("<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n", "a merge conflict"),
        ("::: {.column-margin}\nx\n:::", "the div `column-margin`"),
    ],
)
def test_what_is_not_understood_is_one_warning_and_none_in_code(site, text, kind):
    site.write({"site.toml": URL}).post(text)
    for _ in range(2):
        [warning] = site.build().warnings
        assert (warning.code, warning.line) == ("unsupported", 5) and warning.message.startswith(
            kind
        )
    assert site.cli("build", "--strict").status == 1
    assert site.post(f"````\n{text}\n````").cli("build", "--strict").status == 0
    assert (
        site.post(text).write({"site.toml": URL + 'ignore = ["unsupported"]'}).build().warnings
        == ()
    )


@pytest.mark.parametrize(
    ("files", "code"),
    [
        ({"site.toml": ""}, "no-url"),
        ({"site.toml": 'url = "https://blog.example/"'}, "no-url"),
        ({"posts/b.md": post("date: 2999-01-01")}, "future-date"),
        ({"posts/b.md": post("output-file: c.html")}, "unsupported"),
        ({"posts/gone.pins": ""}, "orphan-snapshot"),
        ({"posts/b.rst": ""}, "skipped-file"),
        ({"site.toml": URL + 'permalink = "pretty"'}, "unsupported"),
        ({"site.toml": URL + '[words]\narchiv = "x"'}, "unsupported"),
    ],
)
def test_warnings_about_the_site(site, files, code):
    assert (
        site.write({"site.toml": URL, "posts/a.md": post("date: 2020-01-01")}).build().warnings
        == ()
    )
    assert [warning.code for warning in site.write(files).build().warnings] == [code]


def test_another_language(site):
    words = (
        '[words]\narchive = "ארכיון"\nminutes = "{count} <דקות>"\ndate = "{day}.{month}"\n'
        'months = "1 2 3 4 5 6 7 8 9 10 11 12"'
    )
    page = (
        site.write({"site.toml": f'language = "he"\n{words}'})
        .post("x", front="date: 2020-03-04")
        .published()
    )
    assert page.all("html") == [{"lang": "he", "dir": "rtl"}]
    assert "ארכיון" in page.text and "4.3 · 1 <דקות>" in page.text and "Archive" not in page.text


def test_a_404_page_of_ones_own_is_styled_at_any_depth(site):
    site.write(
        {
            "site.toml": URL,
            "pages/404.md": "# Lost",
            "static/site.css": "body { background: url('a.png') }",
        }
    ).build()
    page = site.page("404.html")
    assert "<h1>Lost</h1>" in page.html and "url('https://a.test/a.png')" in page.html
    assert "Lost" not in site.page("index.html").text


def test_an_editors_leftovers_are_not_published(site):
    site.write(
        {f"static/{name}": "x" for name in ("site.css~", ".site.css.swp", ".well-known/x")}
    ).build()
    assert [path for path in site.files() if "site.css" in path or "well" in path] in (
        ["site.css", ".well-known/x"],
        [".well-known/x", "site.css"],
    )


def test_a_file_that_was_edited_by_hand_in_another_output_folder_is_kept(site):
    site.write({"site.toml": 'output = "docs"'}).post("x").build()
    assert "docs/index.html" in site.write({"docs/index.html": "mine"}).cli("build").text
    assert site.read("docs/index.html") == "mine"


def test_the_feed_keeps_whole_formulas_and_an_undated_entry_stays_put(site):
    def entry():
        site.build()
        return next(
            e for e in feedparser.parse(site.read("public/feed.xml")).entries if e.title == "a"
        )

    site.post(r"$a \quad b \, c$")
    before = entry()
    assert before.content[0].value.count("</mspace>") == 2
    site.write({"posts/b.md": post("date: 2020-01-01")})
    assert entry().updated == before.updated


def test_lists_show_a_series_order_and_start(site):
    site.write(
        {f"posts/p{n}.md": post(f"series: S\npart: {n}\ntags: t{n}") for n in (1, 2)}
    ).build()
    site.write({"posts/p3.md": post("series: S\npart: 3")}).build()
    for path in ("index.html", "archive/index.html", "tags/t2/index.html"):
        assert "S, part 2 of 3 (start here)" in site.page(path).text
        assert 'posts/p1/index.html">start here' in site.page(path).html


@pytest.mark.parametrize(
    ("settings", "front", "address"),
    [
        ('from = "jekyll"\npermalink = "pretty"', "", "2020/01/02/a/index.html"),
        ('from = "jekyll"\npermalink = "/blog/:title/"', "", "blog/a/index.html"),
        (
            'from = "jekyll"\ntimezone = "America/Lima"',
            "date: 2020-01-02 23:00 -0500",
            "2020/01/02/a.html",
        ),
        ('from = "hugo"\npermalink = "/:year/:title/"', "title: A b", "2020/a-b/index.html"),
        (
            'from = "pelican"\npermalink = "{category}/{date:%Y/%b}/{slug}/"',
            "title: A b",
            "misc/2020/Jan/a-b/index.html",
        ),
    ],
)
def test_a_pattern_is_written_as_its_generator_writes_it(site, settings, front, address):
    site.write({"site.toml": URL + settings, "posts/2020-01-02-a.md": post(front)})
    assert site.build().warnings == () and address in site.files()


@pytest.mark.parametrize(
    ("alias", "redirect"),
    [
        ("https://a.test/old/", "old/index.html"),
        ("http://a.test/old.html#part", "old.html"),
        ("https://b.test/old/", ""),
        ("/?p=12", ""),
        ("old-name", ""),
    ],
)
def test_an_alias_gives_a_redirect_or_a_warning(site, alias, redirect):
    site.write({"site.toml": URL}).post("x", front=f"aliases: ['{alias}']").build()
    assert (redirect in site.files()) != bool(site.warnings()) and bool(redirect) != bool(
        site.warnings()
    )


@pytest.mark.parametrize("old", ["old", "old/sitemap.xml"])
def test_the_old_addresses_that_the_site_lacks_are_listed(site, old):
    paths = ["posts/a/", "posts/caf%C3%A9/", "", "gone.html"]
    urls = "".join(f"<url><loc>https://a.test/blog/{path}</loc></url>" for path in paths)
    files = {
        "site.toml": 'url = "https://a.test/blog/"',
        "old/sitemap.xml": f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{urls}</urlset>',
        **dict.fromkeys(
            ("old/posts/a/index.html", "old/gone.html", "old/a.css", "posts/café.md"), ""
        ),
    }
    site.write(files).post("x")
    assert "build it first" in site.cli("addresses", str(site.root / old)).text
    site.build()
    status, text = site.cli("addresses", str(site.root / old))
    assert status == 1 and text.startswith("/gone.html\nthe site lacks 1 of the")
    site.post("x", front="aliases: [/gone.html]").build()
    assert site.cli("addresses", str(site.root / old)).status == 0
    assert "not XML" in site.cli("addresses", str(site.root / "site.toml")).text


def test_a_lists_summary_comes_from_above_the_more_mark(site):
    site.write(
        {"posts/a.md": "A short start.\n\n<!--more-->\n\nA much longer paragraph that follows it."}
    )
    home = site.published("index.html").text
    assert "A short start." in home and "much longer" not in home
