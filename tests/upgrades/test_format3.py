"""What ada81f5 made, with snapshots of format 3. None of those files may change.

`ranks` is a site with every kind of tie. `frozen-cells` has frozen results of format 1, without
the data that they came from. `pending` has documents of no site, and a passage still to reread.
Beside each is what that release's `check --json` gave, and for a site the files that it built.
"""

import io
import json
import shutil

import pytest

from tests.test_released import RELEASED

SITES = ["ranks", "frozen-cells"]
ALL = [*SITES, "pending"]


@pytest.fixture
def released(project):
    def copy(name):
        shutil.copytree(RELEASED / name, project.root, dirs_exist_ok=True)
        return project

    return copy


def stored(folder):
    """The documents and their snapshots."""
    files = folder.files(".").items()
    kept = (".md", ".qmd", ".ipynb", ".pins", "results.json")
    return {p: data for p, data in files if p.endswith(kept) and not p.startswith("public/")}


def listed(entries, *keys):
    return [tuple(entry[key] for key in keys) for entry in entries]


@pytest.mark.parametrize("name", SITES)
def test_a_site_builds_as_it_is_at_the_same_addresses(released, name):
    site = released(name)
    before = stored(site)
    outcome = site.cli("build", "--strict")
    assert outcome.status == 0, outcome.text
    assert set((RELEASED / f"{name}.addresses").read_text().split()) <= set(site.files())
    assert stored(site) == before


@pytest.mark.parametrize(
    ("name", "post", "words"),
    [
        ("ranks", "rain", "The wettest month was May, with 58.3"),
        ("frozen-cells", "heap", "over 4"),
    ],
)
def test_inline_values_and_figures_are_on_the_page(released, name, post, words):
    site = released(name)
    assert site.cli("build").status == 0
    page = site.page(f"posts/{post}/index.html")
    assert words in page.text and any(i["src"].endswith(".svg") for i in page.all("img"))


@pytest.mark.parametrize("name", ALL)
def test_there_is_no_new_warning_and_each_number_keeps_its_account(released, name):
    old, new = json.loads((RELEASED / f"{name}.json").read_text()), released(name).json("check")
    assert new["problems"] == old["problems"] == []
    place = ("code", "file", "line")
    assert listed(new["warnings"], *place) == listed(old["warnings"], *place)
    fields = ("file", "cell", "line", "column", "text", "account")
    assert set(listed(old["numbers"], *fields)) <= set(listed(new["numbers"], *fields))
    assert all(set(old["numbers"][0]) <= set(number) for number in new["numbers"])


@pytest.mark.parametrize(
    ("name", "documents"),
    [("ranks", []), ("frozen-cells", []), ("pending", ["README.md", "notes/probe.ipynb"])],
)
def test_review_has_no_question(released, monkeypatch, name, documents):
    folder = released(name)
    before, keys = stored(folder), io.StringIO("y\n" * 20)
    monkeypatch.setattr("sys.stdin", keys)
    assert folder.cli("review", *documents).status == 0
    assert keys.tell() == 0 and stored(folder) == before


@pytest.mark.parametrize("name", ALL)
def test_pin_needs_no_flag_and_a_second_changes_nothing(released, name):
    folder = released(name)
    once = stored(folder.pin())
    assert folder.cli("check").status == 0 and stored(folder.pin()) == once


MULCH, BEDS, SCORES = "posts/mulch.md", "data/beds.csv", "results/scores.csv"
MENDED = {
    "traced and worked": (
        ("ranks", BEDS, "14.62", "14.91"),
        (MULCH, "harvest of 14.91 and bark of 11.37, a gap of 3.54"),
    ),
    "ranked, with a rival": (("ranks", BEDS, "8.94", "8.71"), (MULCH, "lowest harvest is 8.71")),
    "the last of a log": (("ranks", "code/mulch.py", "33.7", "34.2"), (MULCH, "height is 34.2")),
    "bound": (("ranks", "code/mulch.py", "0.2846", "0.2931"), (MULCH, "[29.3%]")),
    "from a cell": (
        ("ranks", "posts/rain.qmd", "overflow 17.25", "overflow 17.85"),
        ("posts/rain.qmd", "overflow is 17.85 litres"),
    ),
    "from JSON": (
        ("pending", "results/run.json", "0.9127", "0.9243"),
        ("README.md", "accuracy is 92.4%"),
    ),
    "in a table": (("pending", SCORES, "0.7741", "0.7812"), ("README.md", "| lasso | 0.781 |")),
    "a step between cells": (
        ("pending", SCORES, "0.7026", "0.7112"),
        ("README.md", "lasso of 0.711, a gap of 0.067"),
    ),
    "from a saved output": (
        ("pending", "notes/probe.ipynb", "sensor drift 0.2371", "sensor drift 0.2449"),
        ("notes/probe.ipynb", "sensor drift is 0.245"),
    ),
}


@pytest.mark.parametrize("pinned_again", [False, True])
@pytest.mark.parametrize("tie", MENDED)
def test_a_changed_result_is_a_drift_that_fix_mends(released, tie, pinned_again):
    (name, *change), (document, words) = MENDED[tie]
    folder = released(name).pin() if pinned_again else released(name)
    folder.replace(*change)
    assert ("drift", document) in listed(folder.json("check")["problems"], "code", "file")
    folder.cli("fix")
    assert words in folder.read(document)
    assert ("drift",) not in listed(folder.json("check")["problems"], "code")


LEFT = {
    "unsure": (("ranks", "code/mulch.py", "0.8731", "0.9054"), "drift", MULCH, 14),
    "limit": (("ranks", "code/mulch.py", "0.0123", "0.0812"), "false-claim", MULCH, 14),
    "a claim in words": (("ranks", "code/mulch.py", "6.43", "7.43"), "false-claim", MULCH, 16),
    "another row is lowest": (("ranks", BEDS, "11.37", "7.52"), "drift", MULCH, 10),
    "watched, exempt": (("ranks", "code/mulch.py", "nights 6", "nights 9"), "reread", MULCH, 20),
    "watched, given": (("ranks", "code/mulch.py", "0.75", "0.95"), "reread", MULCH, 20),
    "a loose limit": (
        ("pending", "results/run.json", "0.0031", "0.031"),
        "false-claim",
        "README.md",
        3,
    ),
    "another row is best": (("pending", SCORES, "0.8123", "0.8923"), "drift", "README.md", 10),
}


@pytest.mark.parametrize("tie", LEFT)
def test_what_fix_cannot_be_sure_of_is_left_and_stops_the_check(released, tie):
    (name, *change), code, document, line = LEFT[tie]
    folder = released(name)
    before = folder.read(document).split("\n")[line - 1]
    folder.replace(*change)
    folder.cli("fix")
    assert folder.read(document).split("\n")[line - 1] == before
    problems = folder.json("check")["problems"]
    assert (code, document, line) in listed(problems, "code", "file", "line")


def test_a_given_number_excuses_no_other(released):
    site = released("ranks")
    site.replace(MULCH, "claims 19.45", "claims 19.54")
    assert listed(site.json("check")["problems"], "code", "line") == [("unaccounted", 22)]


@pytest.mark.parametrize(
    ("post", "old", "new"),
    [
        ("heap.qmd", "57.3", "53.7"),
        ("heap.qmd", "54.2%", "45.2%"),
        ("turning.md", "15.75", "17.55"),
    ],
)
def test_frozen_prose_is_still_checked_and_nothing_runs(released, post, old, new):
    site = released("frozen-cells")
    site.replace(f"posts/{post}", old, new)
    outcome = site.cli("check")
    assert outcome.status == 1 and f"says {new}" in outcome.text and old[:3] in outcome.text
    assert not any(line.startswith("ran ") for line in outcome.text.split("\n"))


def test_a_pending_passage_stays_until_it_is_confirmed(released):
    folder = released("pending").pin()
    assert listed(folder.json("check")["warnings"], "code", "file") == [("reread", "notes/race.md")]
    assert folder.cli("pin", "--confirm").status == 0
    assert folder.cli("check", "--strict").status == 0
