"""Sites made with each release, with what it gave for them. None of those files may change.

`ties` and `themed` are from afd30f9, and `cells` and `loose` from f7dbf76. `frozen` holds
frozen results of format 1, without the data that they came from.
"""

import json
import shutil
from pathlib import Path

import pytest

RELEASED = Path(__file__).with_name("released")


@pytest.fixture(params=["ties", "themed", "cells"])
def name(request, site):
    shutil.copytree(RELEASED / request.param, site.root, dirs_exist_ok=True)
    return request.param


def test_it_builds_with_no_new_pin_at_the_same_addresses(site, name):
    before = site.files("posts")
    site.build()
    assert set((RELEASED / f"{name}.addresses").read_text().split()) <= set(site.files())
    assert site.files("posts") == before


def test_the_json_keeps_its_fields_and_its_numbers(site, name):
    old, new = json.loads((RELEASED / f"{name}.json").read_text()), site.json("check")
    assert new["problems"] == old["problems"] == []
    now = {(n["file"], n["line"], n["column"]): n for n in new["numbers"]}
    for number in old["numbers"]:
        today = now[number["file"], number["line"], number["column"]]
        assert set(number) <= set(today)
        assert today["text"] == number["text"]


def test_its_templates_get_their_values(site):
    shutil.copytree(RELEASED / "themed", site.root, dirs_exist_ok=True)
    site.build()
    text = site.page("posts/2026-06-05-beans/index.html").text
    for piece in ("print and web, daily, 1200", "a drawing of a bean · other", "19.25traced"):
        assert piece in text


@pytest.mark.parametrize("value", ["0.8123", "-0.131", "0.354", "0.416", "0.0861"])
def test_a_drift_is_still_caught(site, value):
    shutil.copytree(RELEASED / "ties", site.root, dirs_exist_ok=True)
    site.replace("code/study.py", value, f"{float(value) * 1.1:.4f}")
    assert "drift" in site.codes()


@pytest.mark.parametrize("value", ["0.8452", "0.731", "0.663", "4.75", "0.131"])
def test_a_drift_from_a_format_2_snapshot_is_still_caught(site, value):
    shutil.copytree(RELEASED / "cells", site.root, dirs_exist_ok=True)
    site.replace("code/kiln.py", value, f"{float(value) * 1.1:.4f}")
    assert "drift" in site.codes()


def test_loose_documents_pass_with_no_new_pin_and_still_catch_a_drift(project):
    shutil.copytree(RELEASED / "loose", project.root, dirs_exist_ok=True)
    old, new = json.loads((RELEASED / "loose.json").read_text()), project.json("check")
    assert new["problems"] == old["problems"] == []
    assert [n["text"] for n in new["numbers"]] == [n["text"] for n in old["numbers"]]
    project.replace("results/run.json", "38.5", "41.7")
    assert project.codes() == ["drift"]


def test_a_format_2_snapshot_gets_the_new_checks_with_no_new_pin(site):
    shutil.copytree(RELEASED / "cells", site.root, dirs_exist_ok=True)
    site.replace("code/kiln.py", "[12, 31]", "[12, 9]")
    found = [warning for warning in site.check().warnings if warning.code == "reread"]
    assert any(warning.line == 13 and "the order of" in warning.message for warning in found)


@pytest.mark.parametrize("name", ["ties", "themed", "cells"])
def test_pin_upgrades_it_and_asks_nothing(site, name):
    shutil.copytree(RELEASED / name, site.root, dirs_exist_ok=True)
    assert "upgraded from format" in site.cli("pin", "--accept").text
    pins = site.files("posts")
    assert site.codes() == [] and site.pin().files("posts") == pins


def test_an_old_snapshot_does_not_excuse_a_new_number(site):
    shutil.copytree(RELEASED / "cells", site.root, dirs_exist_ok=True)
    site.replace("posts/kiln.md", "Some say", "The yield is 0.5591. Some say")
    assert site.codes() == ["unaccounted"]


def test_frozen_results_of_format_1_build_and_are_still_checked(site):
    shutil.copytree(RELEASED / "frozen", site.root, dirs_exist_ok=True)
    assert site.build().ran == ()
    assert "0.879166666667" in site.page("posts/seeds/index.html").text
    assert {"posts/seeds/figure-1.svg", "posts/seeds/seeds.zip"} <= set(site.files())
    site.replace("posts/seeds.md", "87.9%", "78.9%")
    assert site.codes() == ["drift"]
