import pytest

from tests.conftest import posix

CLEAN = "---\ntitle: Hello\ndate: 2026-06-05\ntags: [a, b]\n---\nSo 1 + 1 = 2.\n\n- x\n"


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\n\n" + CLEAN,
        CLEAN.replace("---\n", "---  \n").rstrip(),
        CLEAN.replace("title", "Title").replace("[a, b]", "a, b"),
        CLEAN.replace("[a, b]", "\n  - a\n  - b").replace("2026-06-05", "5 June 2026"),
        CLEAN.replace("title: Hello\n", "layout: post\ncategories: x\n").replace(
            "So", "# Hello\nSo"
        ),
        '+++\ntitle = "Hello"\ndate = 2026-06-05\ntags = ["a", "b"]\n+++\nSo 1 + 1 = 2.\n\n- x\n',
        "Title: Hello\nDate: 2026-06-05\nTags: a, b\nSlug: x\n\nSo 1 + 1 = 2.\n\n- x\n",
    ],
)
def test_a_post_as_people_save_it_is_the_clean_one(site, saved):
    site.write({"posts/a.md": CLEAN}).build()
    clean = site.page().html
    site.write({"posts/a.md": saved.encode()}).build()
    assert site.page().html.replace(' id="hello"', "") == clean


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("---\ntitle: 1.10\n---\n", "1.10"),
        ("---\ntitle: no\n---\n", "no"),
        ("---\ntitle: a *b* `c` $d$\n---\n", "a *b* `c` $d$"),
        ("---\ntitle: At [0.5](=1/2) *now*\n---\n", "At 0.5 *now*"),
        ("# The *first*\n\n# Second", "The first"),
        ("Note: no front matter\n\ntext", "a"),
        ("---\n\nA rule, not front matter\n\n---\n", "a"),
        ("", "a"),
    ],
)
def test_the_title(site, text, title):
    site.write({"posts/a.md": text}).build()
    assert site.page().text.startswith(f"{title} · ")
    assert len(site.page().all("h1")) == 1


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("---\ntitle: a\ndate: 05/06/2026\n---\n", 3, "ambiguous"),
        ("---\ndate: 2026-02-30\n---\n", 2, "not a date"),
        ("---\ndate: June 2026\n---\n", 2, "lacks a day"),
        ("---\ndate: 2026-06-05 14:00 CST\n---\n", 2, "time zone"),
        ("---\ntitle: a: b\n---\n", 2, "not valid YAML"),
        ("---\ntitle:a\n---\n", 2, "not YAML"),
        ("---\ntitle: a\nTitle: b\n---\n", 3, "set twice"),
        ("---\ntitle: a\n\ntext", 1, "never closed"),
        ("---\nx: 1\ntitel: a\n---\n", 3, "did you mean `title`"),
        ("---\ndraf: true\n---\n", 2, "did you mean `draft`"),
        ("---\nnumbers: loose\n---\n", 2, "can't be"),
        ("---\npart: two\n---\n", 2, "can't be"),
        ("---\ngiven: [25,600]\n---\n", 2, "ambiguous"),
        ("---\ngiven: [half]\n---\n", 2, "no number"),
        ("---\nvolatile: ['(']\n---\n", 2, "no regular expression"),
        ("---\ntags: {a: b}\n---\n", 2, "list"),
        ("+++\ntitle = a\n+++\n", 2, "not valid TOML"),
        ("x\n\n{{ code(s.py) }}", 3, "text in quotes"),
        ("{{ code(“s.py”) }}", 1, "can't be read"),
        ('{{ figure("s.py",\n"a") }}', 1, "can't be read"),
        ('{{ figure("s.py", captoin="a") }}', 1, "no argument"),
        ('{{ code("s.py") }}', 1, "no script code/s.py"),
        ('{{ code("../site.toml") }}', 1, "not under code/"),
        ("```python run hid\n```", 1, "no option"),
        ("x\ncafé".encode("cp1252"), 2, "not UTF-8"),
        ("x".encode("utf-16"), 1, "not UTF-8"),
        ("x".encode("utf-16-le"), 1, "not UTF-8"),
    ],
)
def test_bad_input_is_named_with_its_line(site, text, line, words):
    problem = site.write({"posts/a.md": text}).problem("bad-input")
    assert (problem.file, problem.line) == ("posts/a.md", line)
    assert words in problem.message


def test_dates_of_every_form_sort_together(site):
    dates = ["2026-06-04", "5 June 2026", "2026-06-05T14:00+07:00", "2026-06-05 14:00"]
    dates += ["2026-06-06 01:00:00 +0200", "June 7, 2026", "25/06/2026"]
    site.write(
        {f"posts/{9 - n}.md": f"---\ntitle: P{n}\ndate: {d}\n---\n" for n, d in enumerate(dates)}
    )
    site.write({"posts/2026-07-01-last.md": "# P7", "posts/undated.md": "# P9"}).build()
    words = site.page("archive/index.html").text.split()
    assert [word for word in words if word[0] == "P"] == [
        f"P{n}" for n in (7, 6, 5, 4, 3, 2, 1, 0, 9)
    ]


def test_unknown_front_matter_reaches_templates(site):
    site.write({"posts/a.md": "---\nmood: [calm]\nsubtitle: x\nupdate: 1\ndata: 2\n---\n"})
    site.write(
        {"templates/post.html": "{{ post.extra.mood[0] }} {{ post.extra.update is defined }}"}
    ).build()
    assert site.page().text == "calm True"


@pytest.mark.parametrize("marker", ["draft: true", "published: false", "Status: draft"])
def test_a_draft_is_not_published_and_fails_only_by_name(site, marker):
    site.post("[1](=2) [x](gone.md)", "raise SystemExit(1)", marker)
    site.write({"posts/b.md": f"---\n{marker}\ntitle: a: b\n---\n"})
    assert site.build().ran == ()
    assert not any(path.startswith(("posts/", "code/")) for path in site.files())
    assert {p.code for p in site.check("a").problems} == {"drift", "broken-link", "script-failed"}
    assert not site.check("b").ok


def test_a_folder_from_another_generator(site):
    site.write(
        {
            "posts/_index.md": "section",
            "posts/2024/trip/index.md": "![map](map.png) [next](../../Học%20máy%201.md)",
            "posts/2024/trip/map.png": b"png",
            "posts/2024/trip/notes.txt": "not linked",
            "posts/Học máy 1.md": "[back]({filename}2024/trip/index.md) ![x](/img/x.png)",
            "posts/old.markdown": "text",
            "static/img/x.png": b"x",
        }
    ).build()
    assert {
        path for path in site.files() if path.startswith("posts/") and "_thumbnail" not in path
    } == {
        "posts/2024/trip/index.html",
        "posts/2024/trip/map.png",
        "posts/Học máy 1/index.html",
        "posts/old/index.html",
    }


@pytest.mark.parametrize(
    "other",
    ["posts/a/index.md", "posts/a.markdown", "pages/posts/a.md", "static/posts/a/index.html"],
)
def test_one_address_for_two_files_names_both(site, other):
    message = site.write({"posts/a.md": "x", other: "y"}).problem("bad-input").message
    assert "posts/a.md" in message and other in message


def test_settings_as_windows_saves_them(site):
    site.write({"site.toml": '\ufeffTitle = "Mé"\r\nlanguage = "fr"\r\n'.encode()}).post(
        "x"
    ).build()
    assert site.page().all("html") == [{"lang": "fr"}]
    assert "Mé" in site.page().text


@pytest.mark.parametrize(
    "line",
    [
        'titel = "a"',
        'url = "example.org"',
        "timeout = 0",
        "title = 1",
        "title = “a”",
        "private = 1",
    ],
)
def test_a_bad_setting_is_named_with_its_line(site, line):
    problem = site.write({"site.toml": f"# mine\n{line}\n"}).problem("bad-input")
    assert (problem.file, problem.line) == ("site.toml", 2)


@pytest.mark.parametrize(
    ("name", "words"),
    [pytest.param("caf\udce9.md", "rename", marks=posix), ("a" * 250 + ".md", "shorten")],
)
def test_a_name_that_cannot_be_published_is_refused(site, name, words):
    site.write({f"posts/{name}": "```python run\nx = 1\n```"})
    assert words in site.cli("build").text
    assert site.files() == {}


def test_a_pasted_no_break_space_is_named(site):
    assert "no-break" in site.write({"site.toml": 'title\xa0= "a"'}).problem("bad-input").message
