import posixpath
from urllib.parse import unquote, urlsplit
from xml.etree import ElementTree

import feedparser

HOSTILE = '<b>R&D</b> "x"'


def test_series_neighbours_and_tags(site):
    for name, day, part, tags in [
        ("a", 1, 2, "C, ML"),
        ("b", 2, 3, "C++, ml"),
        ("c", 3, 1, "C#, a/b"),
    ]:
        site.write(
            {
                f"posts/{name}.md": f"---\ndate: 2026-01-0{day}\nseries: S\n"
                f"part: {part}\ntags: {tags}\n---\n"
            }
        )
    site.write({"pages/about.md": "# About"}).build()
    page = site.page("posts/b/index.html")
    assert "part 3 of 3" in page.text and "post 2 of 3" not in page.text
    assert {a["rel"]: a["href"] for a in page.all("a") if "rel" in a} == {
        "prev": "../../posts/a/index.html",
        "next": "../../posts/c/index.html",
    }
    tags = {path.split("/")[1] for path in site.files() if path.startswith("tags/")}
    assert len(tags - {"index.html"}) == 5 and {"c", "c-plus-plus", "c-sharp", "ml"} < tags
    assert len(site.page("tags/ml/index.html").all("h2")) == 2
    assert "about" not in site.read("public/feed.xml").lower()


def test_users_text_stays_text_everywhere(site):
    quoted = f"'{HOSTILE}'"
    site.write(
        {
            "site.toml": f'title = {quoted}\ndescription = {quoted}\nauthor = {quoted}\nurl = "https://example.org/blog"'
        }
    )
    front = "\n".join(f"{key}: {quoted}" for key in ("title", "summary", "author", "series"))
    script = (
        f"import pandas as pd\nx = {quoted}\n"
        f"t = pd.DataFrame({{x: [x]}})\nprint('</pre><script>\\0\\1 0.5')"
    )
    calls = ['output("s.py")', 'code("s.py")', f'table("s.py", "t", caption={quoted})']
    calls = "\n".join("{{ " + call + " }}" for call in calls)
    site.post(
        f"0.5 [so](=s.x == {quoted})\n{calls}", script, f"{front}\ntags: [{quoted}]"
    ).pin().build()
    for path in (path for path in site.files() if path.endswith(".html")):
        page = site.page(path)
        assert HOSTILE in page.text
        assert not page.all("script") and "<b>R" not in page.html
    assert "</pre><script>" in site.page().text
    feed = feedparser.parse(site.read("public/feed.xml"), sanitize_html=False)
    assert not feed.bozo
    assert feed.feed.title == feed.entries[0].title == feed.entries[0].summary == HOSTILE
    assert "<script>" not in feed.entries[0].content[0].value


def test_every_link_of_the_blog_works_from_disk(built_blog):
    files = built_blog.files()
    pages = {path: built_blog.page(path) for path in files if path.endswith(".html")}
    followed = 0
    for path, page in pages.items():
        for _, attrs in page.tags:
            link = urlsplit(attrs.get("href") or attrs.get("src") or "https:")
            if not link.scheme:
                target = (
                    posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(link.path)))
                    if link.path
                    else path
                )
                assert target in files, (path, link)
                assert not link.fragment or f'id="{unquote(link.fragment)}"' in pages[target].html
                followed += 1
    assert followed > 100


def test_the_feed_and_sitemap_are_absolute_under_a_subfolder(site):
    site.write(
        {
            "posts/b c.md": "---\ndate: 2026-01-02\n---\n"
            "![x](x.png) [a](a.md) note[^1]\n\n[^1]: END",
            "posts/x.png": b"x",
        }
    )
    site.post("x").build(url="https://example.org/blog")
    feed = feedparser.parse(site.read("public/feed.xml"), resolve_relative_uris=False)
    assert (feed.version, feed.bozo) == ("atom10", False)
    entry = feed.entries[0]
    assert entry.link == "https://example.org/blog/posts/b%20c/"
    for part in (
        "https://example.org/blog/posts/x.png",
        "https://example.org/blog/posts/a/",
        f"{entry.link}#fn:1",
        "END",
    ):
        assert part in entry.content[0].value
    assert entry.link in [
        node.text for node in ElementTree.fromstring(site.read("public/sitemap.xml")).iter()
    ]
    page = site.page("posts/b c/index.html")
    assert {"rel": "canonical", "href": entry.link} in page.all("link")
    assert {"property": "og:title", "content": "b c"} in page.all("meta")
    assert 'href="https://example.org/blog/archive/' in site.page("404.html").html
