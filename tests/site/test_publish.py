import errno
import json
import os
import shutil
import subprocess
import sys

import pytest

import pinpress
from pinpress.site.output import publishing as publish


def test_only_its_own_files_are_deleted(site):
    site.write({"posts/a.md": "x", "posts/b.md": "x", "posts/c.md": "x"}).build()
    theirs = {
        "public/CNAME": "host",
        "public/.git/HEAD": "ref",
        "public/posts/a/mine.txt": "mine",
        "public/posts/c/index.html": "edited",
    }
    site.write(theirs)
    shutil.rmtree(site.root / ".pinpress")
    for name in "abc":
        (site.root / f"posts/{name}.md").unlink()
    site.build()
    assert {path: site.read(path) for path in theirs} == theirs
    assert not (site.root / "public/posts/a/index.html").exists()
    assert not (site.root / "public/posts/b").exists()


def test_a_file_may_become_a_folder_and_back(site):
    site.write({"static/x": "file"}).build()
    (site.root / "static/x").unlink()
    site.write({"static/x/y": "inner"}).build()
    assert site.read("public/x/y") == "inner"
    shutil.rmtree(site.root / "static")
    site.write({"static/x": "file"}).build()
    assert site.read("public/x") == "file"


@pytest.mark.parametrize(
    "output", [".", "..", "../elsewhere", "posts", "static/out", ".git", "link"]
)
def test_an_output_folder_that_holds_sources_or_is_outside_is_refused(site, output):
    (site.root / "link").symlink_to(".")
    site.write({"posts/a.md": "x", "site.toml": f'output = "{output}"'})
    [problem] = pinpress.build(site.root).problems
    assert "output folder" in problem.message
    assert not list(site.root.parent.rglob("index.html"))


def test_another_output_folder_is_used_but_never_overwritten(site):
    site.write({"posts/a.md": "x", "site.toml": 'output = "docs"', "docs/index.html": "mine"})
    assert "did not write" in pinpress.build(site.root).problems[0].message
    assert site.files("docs") == {"index.html": b"mine"}
    (site.root / "docs/index.html").unlink()
    site.build()
    assert "posts/a/index.html" in site.files("docs")


@pytest.mark.parametrize("link", ["public", "public/posts", ".pinpress", ".pinpress/posts"])
def test_nothing_is_written_through_a_link(site, tmp_path, link):
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside/kept").write_text("kept")
    (site.root / link).parent.mkdir(exist_ok=True)
    (site.root / link).symlink_to(tmp_path / "outside")
    assert site.write({"posts/a.md": "x"}).cli("build").status == 1
    assert os.listdir(tmp_path / "outside") == ["kept"]


@pytest.mark.parametrize(
    ("link", "prose"),
    [
        ("static/x.txt", ""),
        ("posts/b.md", ""),
        ("posts/a.pins", ""),
        ("templates/x.html", ""),
        ("code/s.py", '{{ code("s.py") }}'),
        ("posts/x.png", "![x](x.png)"),
        ("data/x.csv", "[x](../data/x.csv)"),
        ("unused", "[x](../../secret.txt)"),
        ("unused", "[x](%2e%2e/%2e%2e/secret.txt)"),
        ("unused", "[x](../data/.env)"),
        ("unused", '{{ code("../../secret.txt") }}'),
    ],
)
def test_nothing_outside_the_site_is_published(site, tmp_path, link, prose):
    (tmp_path / "secret.txt").write_text("SECRET = 1")
    (site.root / link).parent.mkdir(exist_ok=True)
    (site.root / link).symlink_to(tmp_path / "secret.txt")
    outcome = site.write({"data/.env": "SECRET"}).post(prose).cli("build")
    assert outcome.status == 1 and "SECRET" not in outcome.text
    assert site.files() == {}


def test_a_changed_manifest_deletes_nothing_outside(site):
    site.write({"posts/a.md": "x"}).build()
    manifest = {"../posts/a.md": publish.file_digest(site.root / "posts/a.md")}
    site.write({"public/.pinpress-files": json.dumps(manifest)}).build()
    assert site.read("posts/a.md") == "x"


def test_a_full_disk_while_staging_changes_nothing(site, monkeypatch):
    site.write({"posts/a.md": "old"}).build()
    before = site.files()

    def full(path, data):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(path))

    monkeypatch.setattr(publish, "replace_file", full)
    outcome = site.write({"posts/a.md": "new"}).cli("build")
    assert outcome.status == 1 and "No space left" in outcome.text
    assert site.files() == before


@pytest.mark.parametrize("renames", range(5))
def test_a_death_between_renames_is_mended_by_the_next_run_even_a_failing_one(site, renames):
    site.write({"posts/a.md": "old", "posts/gone.md": "x"}).build()
    (site.root / "posts/gone.md").unlink()
    site.write(
        {
            "posts/a.md": "new",
            "die.py": f"""
            import os, pinpress
            replace, left = os.replace, iter(range({renames}))
            def dying(old, new):
                if str(old)[-1].isdigit() and next(left, None) is None: os._exit(9)
                replace(old, new)
            os.replace = dying
            pinpress.build()
            """,
        }
    )
    assert subprocess.run([sys.executable, "die.py"], cwd=site.root).returncode == 9
    assert site.write({"posts/bad.md": "1 + 1 = 3"}).cli("build").status == 1
    mended = site.files()
    (site.root / "posts/bad.md").unlink()
    shutil.rmtree(site.root / "public")
    site.build()
    assert mended == site.files()


def test_a_long_address_is_published_and_a_name_that_is_too_long_is_refused(site):
    site.write({"site.toml": 'permalink = "/{slug}/"'}).post("x", front=f"slug: {'a' * 99}").build()
    assert "too long" in site.post("x", front=f"slug: {'a' * 256}").problem("bad-input").message


def test_a_clash_is_reported_at_the_file_that_came_second(site):
    site.write({"static/posts/a/index.html": "x"}).post("x")
    assert site.problem("bad-input").file == "static/posts/a/index.html"


def test_a_link_to_a_line_of_a_posts_script_is_not_held_to_the_posts_anchors(site):
    site.post("[line](/posts/a/a.py.html#L1)\n\n```python run\npass\n```").published()


@pytest.mark.parametrize("path", ["data/raw.csv", "data/.keys.txt"])
def test_a_link_publishes_no_private_file(site, path):
    site.write({"site.toml": 'private = ["raw.*"]', path: "x", "data/open.csv": "x"})
    assert "is private" in site.post(f"[a](../{path})").problem("bad-input").message
    site.post("[a](../data/open.csv)").build()


def test_a_published_file_that_is_changed_is_mended_though_its_size_and_time_stay(
    site, monkeypatch
):
    monkeypatch.setattr("pinpress.gathering.caching._COARSEST_CLOCK", 0)
    site.write({"static/a.txt": "one"}).build()
    assert site.build().written == ()
    file = site.root / "public/a.txt"
    before = file.stat()
    file.write_text("two")
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert site.build().written == ("a.txt",)
    assert file.read_text() == "one"
