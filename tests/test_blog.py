"""This repository's own posts."""

import json
import re

import pytest

from tests.conftest import REPOSITORY

FEATURES, LEASH = "posts/features-and-overfitting.md", "posts/leash-and-wall.md"


@pytest.mark.parametrize(
    ("path", "claim", "right", "wrong"),
    [
        (FEATURES, "[0.416](=sweep.best_loss)", "0.416", "0.417"),
        (FEATURES, "[0.131 ± 0.082](=honest.gain", "0.131", "0.132"),
        (FEATURES, "[0.131 ± 0.082](=honest.gain", "0.082", "0.028"),
        (LEASH, "[0.260](=post.wall)", "0.260", "0.270"),
    ],
)
@pytest.mark.parametrize("pinned", [True, False])
def test_a_changed_headline_fails_the_build_and_pytest(blog, path, claim, right, wrong, pinned):
    if not pinned:
        (blog.root / path).with_suffix(".pins").unlink()
    line = blog.read(path).partition(claim)[0].count("\n") + 1
    before = blog.files()
    blog.replace(path, claim, claim.replace(right, wrong))
    expected = rf"{path}:{line}:\d+: error\[drift\]: the prose says {wrong}, the code gives {right}"
    for outcome in (blog.cli("build"), blog.pytest(), blog.cli("pin")):
        assert outcome.status == 1
        assert re.search(expected, outcome.text)
    assert blog.files() == before


@pytest.mark.parametrize(
    ("path", "old", "new", "post"),
    [
        ("code/logistic.py", "LEARNING_RATE = 0.5", "LEARNING_RATE = 0.4", FEATURES),
        ("data/word-counts.csv", "1,serving,cache,1\n", "1,serving,agent,1\n", FEATURES),
        (LEASH, "[[0.04, 0.90]", "[[0.04, 0.95]", LEASH),
    ],
)
def test_a_changed_experiment_fails_and_cannot_be_pinned(blog, path, old, new, post):
    pins = blog.read(post.replace(".md", ".pins"))
    blog.write({path: blog.read(path).replace(old, new, 1).encode()})
    for outcome in (blog.cli("build"), blog.pytest(), blog.cli("pin")):
        assert outcome.status == 1
        assert re.search(rf"{post}:\d+:\d+: error\[drift\]", outcome.text)
    assert blog.read(post.replace(".md", ".pins")) == pins


def test_every_number_is_accounted_for_and_every_checked_one_is_guarded(blog):
    assert blog.check().totals["unaccounted"] == 0
    audit = blog.cli("audit").text
    checked, total, _, caught = map(int, re.findall(r"\d+", audit.splitlines()[-1]))
    # 0.439 − 0.403 is 0.036 as written, and 0.035 before its operands were rounded: both are true.
    missed = re.findall(r"(\S+) +(?:bound|traced|worked) +would publish as (.*)", audit)
    assert missed == [("0.036", "0.035")] and checked - caught == 1
    assert json.loads((REPOSITORY / "docs/counts.json").read_text("utf-8")) == {
        "blog numbers": total,
        "checked numbers": checked,
        "checked share": round(checked / total, 4),
        "caught changes": caught,
    }, "the manual quotes these"


def test_its_own_templates_and_styles_are_in_use(built_blog):
    assert 'class="promise"' in built_blog.page("index.html").html
    assert built_blog.read("public/site.css") == built_blog.read("static/site.css")


def test_a_copy_without_the_virtual_environment_runs_nothing(built_blog):
    assert built_blog.first_build.ran == ()
