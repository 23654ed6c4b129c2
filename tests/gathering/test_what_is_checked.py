"""A command says what it checked, with what, and what it left out."""

import pickle
import shlex

import pytest

import pinpress
from tests.gathering.test_history import commit, git

CLAIM = "The accuracy is 91.2%, on 1,250 images."
RESULTS = '{"accuracy": 0.9124}'
TELLTALE = "open('ran', 'w').close()\nprint('accuracy 0.9124')"


def documents(project, *arguments):
    return project.json("check", *arguments)["documents"]


def test_the_summary_and_the_json_count_what_was_compared(project):
    project.write({"a.md": CLAIM + " In 2020 it was [88.5%](=given).", "r.json": RESULTS})
    assert documents(project, "a.md", "--against", "r.json") == [
        {"file": "a.md", "results": 2, "compared": 1, "against": ["r.json"]}
    ]
    text = project.cli("check", "a.md", "--against", "r.json").text
    assert "a.md: 1 of 2 results compared, with r.json\n" in text


def test_a_wrong_number_was_compared_too(project):
    project.write({"a.md": "The accuracy is 85.3%.", "r.json": RESULTS})
    assert documents(project, "a.md", "--against", "r.json")[0]["compared"] == 1


def test_a_document_with_nothing_to_compare_with_says_so(project):
    project.write({"a.md": CLAIM, "b.md": "No numbers."})
    text = project.cli("check", ".").text
    assert "a.md: none of its 2 results was compared" in text
    assert "b.md: no results to compare" in text


def test_a_notebook_is_compared_with_its_own_outputs(project):
    project.notebook(("f()", ["accuracy 0.9124"]), f"md:{CLAIM}", path="a.ipynb")
    for _ in ("checked", "remembered"):
        assert "1 of 2 results compared, with its own outputs" in project.cli("check", ".").text


@pytest.mark.parametrize(("percent", "failing"), [("50", []), ("50.1%", ["a.md"])])
def test_min_checked_fails_each_document_below_the_share(project, percent, failing):
    project.write({"a.md": CLAIM, "b.md": "Since 2020.", "r.json": RESULTS})
    report = project.json("check", ".", "--against", "r.json", "--min-checked", percent)
    assert [p["file"] for p in report["problems"] if p["code"] == "unchecked"] == failing
    assert project.cli("check", ".", "--min-checked", "101").status == 2


@pytest.mark.parametrize("selection", ["out", "out/*", "**/*.json"])
def test_against_takes_a_folder_or_a_pattern_and_never_a_script_from_it(project, selection):
    project.write({"a.md": CLAIM, "out/r.json": RESULTS, "out/bad.json": "{", "out/s.py": TELLTALE})
    assert documents(project, "a.md", "--against", selection)[0]["against"] == ["out/r.json"]
    status, text = project.cli("check", "a.md", "--against", selection)
    assert status == 0 and "1 damaged (out/bad.json)" in text
    assert not (project.root / "ran").exists()


@pytest.mark.parametrize("selection", ["code", "code/*.py", "none.json"])
def test_against_that_selects_nothing_is_refused(project, selection):
    project.write({"a.md": CLAIM, "code/s.py": TELLTALE})
    assert project.cli("check", "a.md", "--against", selection).status == 2


def test_the_command_that_fix_suggests_for_several_documents_works(project):
    project.write({"a.md": CLAIM, "b.md": CLAIM, "r.json": RESULTS})
    assert project.cli("pin", "a.md", "--against", "r.json", "b.md", "--accept").status == 0
    project.write({"r.json": '{"accuracy": 0.9371}'})
    text = project.cli("fix", "a.md", "b.md", "--against", "r.json").text
    suggested = text.rpartition("run `pinpress ")[2].partition("`")[0]
    assert suggested == "pin a.md b.md --against r.json"
    assert project.cli(*shlex.split(suggested)).status == 0


def test_no_run_skips_what_would_need_code_and_loads_no_pickle(project, monkeypatch):
    listed = '[tool.pinpress.documents]\n"a.md" = ["s.py"]\n"*.qmd" = []\n"*.ipynb" = []\n'
    quarto = f"```{{python}}\n{TELLTALE}\n```\n\nThe accuracy is 0.912, and 7 × 8 = 56."
    project.write({"a.md": CLAIM, "s.py": TELLTALE, "b.qmd": quarto, "pyproject.toml": listed})
    project.notebook(("f()", ["accuracy 0.9124"]), "md:The accuracy is 0.853.", path="c.ipynb")
    project.cli("pin", "b.qmd", "--run")
    git(project, "init")
    commit(project)
    project.cli("check")
    (project.root / "ran").unlink()
    pinned = project.read("b.pins")
    for name in ("load", "loads"):
        monkeypatch.setattr(pickle, name, None)
    report = project.json("check", "--no-run")
    assert [(w["file"], w["code"]) for w in report["warnings"]] == [
        ("a.md", "skipped-file"),
        ("b.qmd", "skipped-file"),
    ]
    assert [(p["file"], p["code"]) for p in report["problems"]] == [("c.ipynb", "mismatch")]
    project.cli("pin", "b.qmd", "--no-run")
    assert project.read("b.pins") == pinned and not (project.root / "ran").exists()


def test_no_run_checks_a_sites_prose_and_runs_none_of_its_scripts(site):
    site.post("It is 0.912.", TELLTALE).write({"posts/b.md": "So 7 × 8 = 54."})
    result = pinpress.check(site.root, no_run=True)
    assert [(w.file, w.code) for w in result.warnings] == [("posts/a.md", "skipped-file")]
    assert [p.code for p in result.problems] == ["arithmetic"]
    assert not list(site.root.rglob("ran"))
    assert site.cli("check", "--no-run", "--downloads").status == 2


def test_a_runner_that_runs_no_code_still_gives_what_is_cached(project):
    from pinpress.run.runner import Runner
    from pinpress.targets import Targets

    def accounts():
        result = Targets(project.root, ["a.md"], ["s.py"]).check(Runner(runs_code=False))
        return [number.account for number in result.numbers], [w.code for w in result.warnings]

    project.write({"a.md": "The accuracy is 0.912.", "s.py": "print('accuracy 0.9124')"})
    assert accounts() == (["unaccounted"], ["skipped-file"])
    project.cli("check", "a.md", "--against", "s.py")
    assert accounts() == (["traced"], [])


@pytest.mark.parametrize("name", ["a.Rmd", "a.qmd"])
def test_prose_beside_r_is_read_and_its_code_is_said_not_to_be(project, name):
    project.write({name: "```{r}\nx <- 0.123\n```\n\nThe accuracy is 85.3%, or `r 1.5 * x`."})
    report = project.json("check", ".")
    assert [(w["code"], w["line"]) for w in report["warnings"]] == [("skipped-file", 1)]
    assert report["documents"] == [{"file": name, "results": 1, "compared": 0, "against": []}]
    report = project.write({"r.json": RESULTS}).json("check", name, "--against", "r.json")
    assert [p["code"] for p in report["problems"]] == ["mismatch"] and not report["warnings"]


def test_a_format_that_is_not_read_fails_nothing_and_a_tables_original_is_no_org_file(project):
    project.write({"a.md": "Words.", "b.tex": "x", "x.csv.org": "a,b\n1,2", "n.org": "* Notes"})
    report = project.json("check", ".", "--strict")
    assert report["problems"] == []
    assert [warning["file"] for warning in report["warnings"]] == ["b.tex", "n.org"]


def test_with_no_path_a_repository_that_lists_nothing_is_checked_whole(project):
    git(project, "init")
    assert project.write({"tool.py": "x = 1"}).cli("check").status == 0
    assert project.write({"docs/a.md": "So 7 × 8 = 54."}).cli("check").status == 1


def test_changed_files_stand_for_the_documents_that_rest_on_them(project):
    listed = '[tool.pinpress.documents]\n"a.md" = ["r.json"]\n'
    project.write({"pyproject.toml": listed, "a.md": CLAIM, "b.md": "So 7 × 8 = 54."})
    project.write({"r.json": RESULTS, "other.json": "{}", "c.md": "Words."})
    assert [d["file"] for d in documents(project, "--changed", "r.json", "c.md")] == [
        "c.md",
        "a.md",
    ]
    assert project.cli("check", "--changed", "other.json").status == 0
