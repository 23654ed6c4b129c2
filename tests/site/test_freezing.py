"""A frozen post builds without its code being run, and its prose is checked as before."""

import io
import json
import os
import pickle
import re
import shutil
import zipfile
from datetime import date
from decimal import Decimal
from fractions import Fraction

import pytest
from PIL import Image

from pinpress.model.runs import Table
from pinpress.site.freezing.encoding import decode_value, encode_value

SCRIPT = """
    import matplotlib.pyplot as plt
    import pandas as pd
    import kilnlib
    import helper

    kilns = pd.read_csv("data/kilns.csv", index_col=0)
    open("data/model.bin", "rb").read()
    mean_yield = kilns["yield"].mean() * kilnlib.SCALE * helper.ONE
    spread = {"low": 0.13579, "high": 0.97531}
    unused = 86420.975
    print(f"mean yield: {mean_yield:.3f}")
    plt.plot(kilns["yield"].values)
"""
PROSE = """
    The mean yield is 0.634. The best is [0.812](=s.kilns["yield"].max()), so
    [gas wins](=s.kilns["yield"]["gas"] > 0.5). The low spread is 0.136.

    {{ table("s.py", "kilns") }}

    {{ figure("s.py", alt="Yields") }}
"""
INDEX = "posts/a.frozen/results.json"


@pytest.fixture
def kilns(site, tmp_path, monkeypatch):
    """Its script imports a package from outside the site."""
    (tmp_path / "packages").mkdir()
    (tmp_path / "packages/kilnlib.py").write_text("SCALE = 1\n")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "packages"))
    data = {"data/kilns.csv": "kiln,yield\ngas,0.8123\nwood,0.4561\n", "code/helper.py": "ONE = 1"}
    return site.write(data | {"data/model.bin": pickle.dumps([1])}).post(PROSE, SCRIPT).pin()


def freeze(site, *more):
    outcome = site.cli("freeze", "a", *more)
    assert outcome.status == 0, outcome.text
    return site


@pytest.fixture
def small(site):
    site.write({"data/x.txt": "0.4162\n"})
    script = "loss = float(open('data/x.txt').read())\nprint('loss:', loss)"
    return freeze(site.post("The loss is 0.416.", script).pin())


def test_it_gives_the_same_site_with_no_data_no_package_and_no_cache(kilns, tmp_path):
    kilns.build()
    live = kilns.files()
    freeze(kilns).build()
    frozen, page = kilns.files(), "posts/a/index.html"
    assert f'computed on <time datetime="{date.today()}">' in frozen[page].decode()
    assert frozen | {page: re.sub(rb"<p>Its results were.*\n", b"", frozen[page])} == live | {
        ".pinpress-files": frozen[".pinpress-files"]
    }
    for folder in ("data", "public", ".pinpress", tmp_path / "packages"):
        shutil.rmtree(kilns.root / folder)
    (kilns.root / "code/helper.py").unlink()
    result = kilns.build()
    assert result.ran == () and [w.code for w in result.warnings] == ["no-url"]
    assert kilns.files() == frozen
    assert "data/model.bin" in zipfile.ZipFile(io.BytesIO(frozen["posts/a/a.zip"])).namelist()
    assert kilns.pytest().status == 0

    for right, wrong in [("0.634", "0.643"), ("0.812", "0.821"), ("0.136", "0.163")]:
        kilns.replace("posts/a.md", right, wrong)
        assert f"the prose says {wrong}, the code gives {right}" in kilns.cli("build").text
        if right == "0.634":
            assert kilns.pytest().status == 1
        kilns.replace("posts/a.md", wrong, right)


def test_the_folder_is_text_with_no_unused_value(kilns):
    stored = freeze(kilns).files("posts/a.frozen")
    assert all("\0" not in data.decode() for name, data in stored.items() if name[-4:] != ".png")
    assert json.loads(stored["results.json"])["format"] == 1
    assert b"0.13579" in stored["results.json"] and b"86420" not in stored["results.json"]


def test_a_notebook_keeps_its_pictures_and_draws_its_charts(site):
    site.notebook(
        "from PIL import Image\nImage.new('RGB', (4, 4))",
        "import altair, pandas\nframe = pandas.DataFrame({'x': [0.5123, 2]})\n"
        "altair.Chart(frame).mark_point().encode(x='x')",
        "frame",
        "md:The first x is 0.512.",
    ).published()
    live = site.files()
    freeze(site).build()
    changed = {name for name, data in site.files().items() if live[name] != data}
    assert changed == {"posts/a/index.html", ".pinpress-files"}
    stored = site.files("posts/a.frozen")
    assert "vega-lite" not in stored["results.json"].decode()
    [png] = (data for name, data in stored.items() if name.endswith(".png"))
    assert Image.open(io.BytesIO(png)).size == (4, 4)


@pytest.mark.parametrize(
    ("path", "old", "new", "words"),
    [
        ("code/s.py", "loss:", "error:", "this code has changed"),
        ("data/x.txt", "0.4162", "0.5", "data/x.txt, which this code read, has changed"),
        ("posts/a.md", "[s.py]", "[s.py, t.py]", "was frozen without code/t.py"),
        (INDEX, "0.4162", "0.5", "has been edited"),
        (INDEX, '"format": 1', '"format": 2', "have format 2"),
        (INDEX, ' "computed"', '<<<<<<< HEAD\n "computed"', "a merge conflict"),
        (INDEX, "\n}", "", "not whole JSON"),
    ],
)
def test_a_change_or_damage_is_the_problem_frozen(small, path, old, new, words):
    small.write({"code/t.py": ""}).replace(path, old, new)
    assert words in small.problem("frozen").message
    assert "frozen" not in freeze(small).codes()


@pytest.mark.parametrize("pattern", ["results.json", "download-*"])
@pytest.mark.parametrize("content", [None, b"", b"\xff\0", b"[]"])
def test_a_missing_or_spoiled_file_is_named(small, pattern, content):
    small.build()
    [file] = small.root.glob(f"posts/a.frozen/{pattern}")
    file.unlink() if content is None else file.write_bytes(content)
    assert small.problem("frozen").file == f"posts/a.frozen/{file.name}"


def test_other_line_ends_and_new_prose_are_no_change(small):
    for path in ("data/x.txt", "code/s.py", INDEX):
        small.replace(path, "\n", "\r\n")
    small.replace("posts/a.md", "The loss", "In the end, the loss")
    assert small.codes() == [] and small.ran() == []


def test_a_claim_that_came_later_asks_for_a_new_freeze(small):
    small.replace("posts/a.md", "0.416.", "0.416, or [0.83](=2 * s.loss) for two.")
    assert "frozen without this claim" in small.problem("bad-claim").message
    assert freeze(small).codes() == []


def test_new_results_are_frozen_and_then_mended(small):
    small.write({"data/x.txt": "0.4371\n"})
    assert "does not pass its checks yet" in small.cli("freeze", "a").text
    assert len(list(small.root.glob("posts/a.frozen/download-*"))) == 1
    assert "drift" in small.codes()
    small.cli("fix")
    assert "0.437" in small.published().text


def test_thaw_removes_the_folder_and_the_post_runs_again(small):
    freeze(small, "--thaw").write({"data/x.txt": "0.4162"})
    assert sorted(small.files("posts")) == ["a.md", "a.pins"] and small.ran() == ["code/s.py"]
    assert "is not frozen" in small.cli("freeze", "--thaw", "a").text


def test_a_failing_script_leaves_the_old_results(small):
    before = small.files("posts")
    outcome = small.write({"data/x.txt": "none"}).cli("freeze", "a")
    assert outcome.status == 1 and "script-failed" in outcome.text
    assert small.files("posts") == before


def test_check_fresh_runs_it_and_reports_what_differs(site, monkeypatch):
    monkeypatch.setenv("GAIN", "0.131")
    freeze(site.post("[0.131](=s.gain)", "import os\ngain = float(os.environ['GAIN'])").pin())
    assert site.check(fresh=True).problems == () and site.ran(fresh=True) == ["code/s.py"]
    monkeypatch.setenv("GAIN", "0.252")
    [problem] = site.check(fresh=True).problems
    assert problem.code == "frozen" and "+s.gain = 0.252" in problem.detail
    assert site.build(fresh=True).ran == ()


@pytest.mark.parametrize("again", [False, True])
@pytest.mark.own_workers
def test_a_kill_at_any_step_leaves_the_old_results_or_the_new(small, monkeypatch, again):
    small.write({"data/x.txt": "0.41623\n"})
    if not again:
        freeze(small, "--thaw")
    old, states = small.files("posts/a.frozen").get("results.json"), []
    replace = os.replace

    def watched(source, target):
        """Keeps the site as a kill before this step would leave it."""
        if "frozen" in str(target):
            states.append(shutil.copytree(small.root, small.root.with_name(f"at{len(states)}")))
        replace(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", watched)
        freeze(small)
    assert len(states) == 3
    for small.root in states:
        assert small.files("posts/a.frozen").get("results.json") == old
        assert small.write({"data/x.txt": "0.4162\n"}).codes() == []


PRIVATE = """
    import pandas as pd

    people = pd.read_csv("data/people.csv", index_col=0)
    ages = dict(people["age"])
    mean_age = people["age"].mean()
    print(f"mean age: {mean_age:.1f}")
"""


@pytest.fixture
def people(site):
    rows = "name,age\nQuillon,61.375\nZephyrine,49.125\nOrsolya,33.875\n"
    return site.write({"site.toml": 'private = ["people.csv"]', "data/people.csv": rows})


def test_nothing_private_gets_into_the_folder(people):
    page = people.post("The mean age is 48.1, of [3](=len(s.people)).", PRIVATE).published()
    stored = b"".join(freeze(people).files("posts/a.frozen").values())
    assert not re.search(rb"Quillon|Zephyrine|Orsolya|61\.375|33\.875", stored)
    (people.root / "data/people.csv").unlink()
    people.build()
    assert people.page().prose == page.prose and "Not included: data/people.csv" in page.text


def test_a_number_that_needs_a_private_table_is_refused(people):
    people.post("Orsolya's age is 33.875.", PRIVATE.replace("ages =", "_ages =")).pin()
    outcome = people.cli("freeze", "a")
    assert outcome.status == 1 and "posts/a.md:5:" in outcome.text and "private" in outcome.text
    assert not (people.root / "posts/a.frozen").exists()


def test_a_file_that_becomes_private_has_to_leave_the_folder(small):
    small.write({"site.toml": 'private = ["x.txt"]'})
    (small.root / small.problem("frozen").file).unlink()
    small.build()
    assert "data/x.txt" not in zipfile.ZipFile(small.root / "public/posts/a/a.zip").namelist()


def test_a_folder_with_no_post_is_a_warning(small):
    for name in ("a.md", "a.pins"):
        (small.root / "posts" / name).unlink()
    assert small.warnings() == [("orphan-snapshot", "these frozen results have no post")]


def test_every_kind_of_value_comes_back_as_it_was():
    cells = (
        None,
        True,
        10**5000,
        -0.0,
        float("-inf"),
        "é",
        Decimal("1.50"),
        Fraction(1, 3),
        (1, 2),
    )
    table = Table(tuple("abcdefghi"), (cells,), 0, (0,))
    back = decode_value(json.loads(json.dumps(encode_value(table), allow_nan=False)))
    assert back == table and list(map(type, back.rows[0])) == list(map(type, cells))


def test_check_fresh_does_not_run_a_post_whose_frozen_results_are_refused(small):
    small.replace("code/s.py", "loss:", "error:")
    result = small.check(fresh=True)
    assert [problem.code for problem in result.problems] == ["frozen"] and result.ran == ()


def test_freezing_again_and_thawing_leave_the_authors_own_files(small):
    small.write({"posts/a.frozen/notes.txt": "Mine."})
    freeze(freeze(small), "--thaw")
    assert small.files("posts/a.frozen") == {"notes.txt": b"Mine."}
    assert small.ran(fresh=True) == ["code/s.py"] and small.codes() == []
