import os
import random
import shutil

import pytest

from tests.conftest import posix
from tests.run.inputs import UNSEEN_ONCE

NAMES = ["a", "b", "c", "sub/d"]


def post(rng):
    front = [
        f"title: T{rng.randrange(3)}",
        f"date: 2026-01-0{rng.randint(1, 3)}",
        f"tags: {rng.choice(['x', 'X, y'])}",
    ]
    front += [
        "series: S",
        f"part: {rng.randrange(3)}",
        "draft: true",
        "summary: Short",
        "mood: calm",
        f"aliases: /old-{rng.randrange(3)}/",
        "image: /posts/x.png",
    ]
    script = rng.choice(["s.py", "t.py"])
    body = [
        f"## H{rng.randrange(2)}",
        "word " * rng.randrange(600),
        "![x](/posts/x.png)",
        "So 2 × 3 = 6.",
    ]
    body += [
        f'{{{{ output("{script}") }}}}',
        f'{{{{ code("{script}") }}}}',
        "```python run\nimport helper\nprint(helper.X)\n```",
    ]
    return "---\n{}\n---\n{}".format(
        "\n".join(rng.sample(front, 3)), "\n\n".join(rng.sample(body, 3))
    )


def change(site, rng):
    n = rng.randrange(4)
    posts = sorted(site.root.glob("p*s/**/*.md"))
    optional = {
        "templates/blocks/output.html": f"<pre>{n} {{{{ text }}}}</pre>",
        "templates/home.html": f"{n} {{% for post in posts %}}{{{{ post.title }}}}"
        f" {{{{ post.extra }}}}{{% endfor %}}",
        "static/site.css": f"/* {n} */",
        "static/deep/file.txt": str(n),
        "pages/about.md": f"# About {n}",
        "data/more.txt": str(n),
        "site.toml": rng.choice(
            [
                'permalink = "/p/{name}.html"',
                f'title = "S{n}"',
                'url = "https://example.org/x"',
                'private = ["data/x.txt"]',
            ]
        ),
    }
    required = {
        "code/s.py": f"import helper\nprint({n}, helper.X)",
        "code/t.py": "import glob\n"
        f"print({n}, sorted(open(p).read() for p in glob.glob('data/*')))",
        "code/helper.py": f"X = {n}",
        "data/x.txt": str(n),
        "posts/x.png": str(n),
    }
    action = rng.choice(
        ["post", "post", "post", "rename", "delete", "file", "file", "file", "remove", "harm"]
    )
    if not (site.root / "code").exists():
        site.write(required | {f"posts/{name}.md": post(rng) for name in NAMES[:3]})
    elif action == "post" or not posts:
        site.write({f"posts/{rng.choice(NAMES)}.md": post(rng)})
    elif action == "rename":
        old = rng.choice(posts)
        site.write({f"posts/{rng.choice(NAMES)}.md": (old.read_bytes(), old.unlink())[0]})
    elif action == "delete":
        rng.choice(posts).unlink()
    elif action == "file":
        site.write(dict([rng.choice([*optional.items(), *required.items()])]))
    elif action == "remove":
        (site.root / rng.choice(list(optional))).unlink(missing_ok=True)
    else:
        (site.root / ".pinpress" / rng.choice(sorted(site.files(".pinpress")))).unlink()
        (
            site.root / "public" / rng.choice(sorted(set(site.files()) - {".pinpress-files"}))
        ).unlink()


@pytest.mark.parametrize("seed", range(5))
def test_after_any_changes_the_site_equals_one_built_from_nothing(site, new_site, seed):
    rng = random.Random(seed)
    for step in range(16):
        change(site, rng)
        site.pin().build()
        if step % 3 == 0:
            clean = new_site()
            shutil.copytree(
                site.root,
                clean.root,
                ignore=shutil.ignore_patterns("public", ".pinpress"),
                dirs_exist_ok=True,
            )
            clean.build()
            assert site.files() == clean.files()
            assert all(any(path.iterdir()) for path in site.root.glob("public/**/"))


def test_after_changes_to_what_is_hard_to_see_the_site_equals_one_from_nothing(site):
    write = "with open('posts/own.txt', 'w') as file: file.write('%d')"
    for number, (script, _) in enumerate(UNSEEN_ONCE.values()):
        if "read_parquet" not in script:  # it would take the others' files for its own
            site.write(
                {
                    f"code/s{number}.py": script,
                    f"posts/p{number}.md": f'{{{{ output("s{number}.py") }}}}',
                }
            )
    for n in (1, 2, 1):
        for _, prepare in UNSEEN_ONCE.values():
            prepare(site, n)
        site.post("[x](own.txt)", write % n).pin().build()
        kept = site.files()
        for folder in ("public", ".pinpress"):
            shutil.rmtree(site.root / folder)
        site.build()
        assert site.files() == kept


def test_figures_and_archives_are_the_same_bytes_forked_or_fresh(site):
    script = (
        "import matplotlib.pyplot as plt, pandas\nplt.scatter([1, 2], [3, 4]); plt.title('$x^2$')"
    )
    site.write({f"code/s{n}.py": script for n in range(3)})
    site.post("\n".join(f'{{{{ figure("s{n}.py") }}}}' for n in range(3))).cli("pin", "--jobs", "1")
    site.build()
    forked = site.files()
    for folder in ("public", ".pinpress"):
        shutil.rmtree(site.root / folder)
    site.build(fresh=True)
    assert site.files() == forked


def test_an_unchanged_post_is_neither_parsed_nor_written(site, monkeypatch):
    from pinpress.site.content import posts

    site.write({f"posts/{name}.md": "words" for name in "abc"}).build()
    parsed, read_post = [], posts.read_post
    monkeypatch.setattr(
        posts,
        "read_post",
        lambda file, *others: parsed.append(file.path) or read_post(file, *others),
    )
    assert site.build().written == ()
    assert site.write({"posts/b.md": "other words"}).build().written == (
        "posts/b/index.html",
        "feed.xml",
    )
    assert parsed == ["posts/b.md"]


def test_an_unchanged_post_notices_that_its_link_has_died(site):
    site.write({"posts/a.md": "[x](b.md#h)", "posts/b.md": "x\n## H"}).build()
    assert site.write({"posts/b.md": "x"}).codes() == ["broken-link"]


def test_many_posts_on_many_cores_give_the_same_site_and_problems(site):
    site.write(
        {f"posts/p{n}.md": f"---\ntags: t{n % 3}\n---\n{n} + 1 = {n + 1}" for n in range(80)}
    )
    built = []
    for jobs in ("1", "3"):
        for folder in ("public", ".pinpress"):
            shutil.rmtree(site.root / folder, ignore_errors=True)
        site.start("--jobs", jobs).communicate()
        built.append(site.files())
    assert built[0] == built[1] and len(built[0]) > 80
    shutil.rmtree(site.root / ".pinpress")
    site.write({"posts/p7.md": "1 + 1 = 3", "posts/p8.md": b"\xff"})
    assert "2 problems" in site.start("--jobs", "3").communicate()[0]


def test_two_sites_in_one_process_keep_their_own_templates(new_site):
    for word in ("first", "second", "first"):
        site = new_site().post("x").write({"templates/home.html": word})
        site.build()
        assert site.read("public/index.html") == word


def test_an_edit_that_is_checked_on_another_core_gives_the_same_problems_and_page(site):
    site.post("It is 0.25, and 2 + 2 = 4.", "print(0.25)", "title: A").pin().build()
    site.replace("posts/a.md", "= 4", "= 5")
    assert "2 + 2 is 4, not 5" in site.start("--jobs", "2").communicate()[0]
    site.replace("posts/a.md", "2 + 2 = 5", "2 + 3 = 5")
    assert "2 files written" in site.start("--jobs", "2").communicate()[0]
    forked = site.files()
    shutil.rmtree(site.root / ".pinpress")
    site.build()
    assert site.files() == forked


def test_front_matter_is_parsed_again_only_when_it_has_changed(site, monkeypatch):
    from pinpress.documents import front_matter

    site.post("Words.", front="title: One").build()
    parsed, parse_yaml = [], front_matter.parse_yaml
    monkeypatch.setattr(front_matter, "parse_yaml", lambda *a: parsed.append(a) or parse_yaml(*a))
    site.post("Other words.", front="title: One").build()
    assert not parsed and "Other words." in site.page().text
    site.post("Other words.", front="title: Two").build()
    assert len(parsed) == 1 and "Two" in site.page().text


@posix
def test_an_edit_that_keeps_a_posts_size_and_time_is_seen(site, monkeypatch):
    monkeypatch.setattr("pinpress.gathering.caching._COARSEST_CLOCK", 0)
    site.post("The sky is blue.").build()
    site.build()
    file = site.root / "posts/a.md"
    before = file.stat()
    site.replace("posts/a.md", "blue", "grey")
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    site.build()
    assert "grey" in site.page().text


def test_edits_to_one_post_after_another_all_last(site):
    for name in "abc":
        site.write({f"posts/{name}.md": f"---\ntitle: {name}\ndate: 2026-01-01\n---\nText.\n"})
    site.build()
    for name in "ab":
        site.replace(f"posts/{name}.md", f"title: {name}", f"title: New {name}")
        site.build()
    assert site.build().written == ()
    assert all(title in site.page("index.html").text for title in ("New a", "New b"))
