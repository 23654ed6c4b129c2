"""Documents that belong to no site."""

import json
import shutil
import subprocess
import sys

import pytest

from tests.conftest import REPOSITORY, notebook

CELL = ("print(report)", ["test accuracy: 0.8451\nmean error: 14.68\n"])
LISTED = '[tool.pinpress.documents]\n"README.md" = ["results.json"]\n'


def test_a_lint_says_little_runs_nothing_and_writes_nothing(project):
    project.notebook(
        CELL,
        "md:The test accuracy is 0.845, against 0.731 in a paper. [x](gone.md) $\\oops$",
        path="n.ipynb",
    )
    before = project.files(".")
    report = project.json("check", "n.ipynb")
    assert report["problems"] == report["warnings"] == [] and project.files(".") == before
    traced, other = report["numbers"]
    assert (traced["account"], traced["cell"], traced["source_cell"]) == ("traced", 2, 1)
    assert other["account"] == "unaccounted"


@pytest.mark.parametrize(
    ("prose", "expected", "status"),
    [
        (
            "The mean error is 14.63.",
            "cell 2:1:19: error[mismatch]: the prose says 14.63, the code gives 14.68",
            1,
        ),
        ("So 7 × 8 = 54.", "error[arithmetic]", 1),
        ("The test accuracy is over 90%.", "error[false-claim]", 1),
        ("The mean error is 14.6.", "warning[truncated]", 0),
    ],
)
def test_what_a_lint_reports(project, prose, expected, status):
    outcome = project.notebook(CELL, f"md:{prose}", path="n.ipynb").cli("check", "n.ipynb")
    assert expected in outcome.text and outcome.status == status
    assert project.cli("check", "n.ipynb", "--strict").status == 1


def test_run_checks_against_a_new_run(project):
    code = ("print('mean error:', 14.9)", ["mean error: 14.68\n"])
    project.notebook(code, "md:The mean error is 14.68.", path="deep/n.ipynb")
    assert project.cli("check", "deep").status == 0
    assert "the code gives 14.90" in project.cli("check", "deep", "--run").text


def test_a_changed_result_fails_check_and_pytest_and_fix_changes_no_other_byte(project):
    readme = "\ufeff# Tool\r\n\r\nIts accuracy is 84.5%,  with a latency of 12.3 ms.\r\n".encode()
    project.write(
        {
            "pyproject.toml": LISTED,
            "README.md": readme,
            "results.json": '{"accuracy": 0.8451, "latency": 12.3, "seed": 71}',
        }
    )
    assert project.pin().cli("check").status == project.pytest().status == 0
    project.replace("results.json", "71", "72")
    assert project.cli("check").status == 0
    project.replace("results.json", "0.8451", "0.9123")
    assert project.cli("check").status == project.pytest().status == 1
    assert project.cli("fix").status == 0
    assert (project.root / "README.md").read_bytes() == readme.replace(b"84.5", b"91.2")
    assert project.pin().pytest().status == 0


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("r.py", "print('ridge error', 14.68)"),
        ("r.csv", "model,error\nridge,14.68\nlasso,15.21\n"),
        ("r.csv", "\ufeffResults;\r\nmodel;error\r\n\r\nridge;14.68\r\nlasso;15.21\r\n"),
        (
            "r.json",
            json.dumps([{"model": "ridge", "error": 14.68}, {"model": "lasso", "error": 15.21}]),
        ),
        ("r.log", "ridge error: 14.68\n"),
        ("r.ipynb", notebook(("x", ["ridge error: 14.68\n"]))),
    ],
    ids=range(6),
)
def test_any_file_of_results_will_do(project, name, content):
    project.write({name: content, "a.md": "The ridge error is 14.68."})
    assert [n["account"] for n in project.json("check", "a.md", "--against", name)["numbers"]] == [
        "traced"
    ]
    project.replace("a.md", "14.68", "14.63")
    assert "the code gives 14.68" in project.cli("check", "a.md", "--against", name).text


def test_fix_changes_only_the_numbers_bytes_in_a_notebook(project):
    project.notebook(CELL, 'md:Naïve 😀 "test":\nthe mean error is 14.68.', path="n.ipynb")
    assert project.cli("pin", "n.ipynb").status == 0
    project.replace("n.ipynb", "error: 14.68", "error: 9.5021")
    before = project.read("n.ipynb")
    assert "`pinpress fix n.ipynb`" in project.cli("check", "n.ipynb").text
    project.cli("fix", "n.ipynb")
    assert project.read("n.ipynb") == before.replace("is 14.68", "is 9.50")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (notebook("x")[:40], "is damaged"),
        (b"", "it is empty"),
        (b'{"cells": [1]}', "is damaged"),
        (b'{"nbformat": 3, "worksheets": []}', "has format 3"),
        (b"{\n<<<<<<< HEAD\n=======\n>>>>>>> b\n}", "merge conflict"),
        (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
    ],
    ids=range(6),
)
def test_a_bad_notebook_is_named_and_the_others_are_checked(project, content, cause):
    problems = project.write({"bad.ipynb": content, "good.md": "2 + 2 = 5"}).json("check", ".")[
        "problems"
    ]
    assert [p["file"] for p in problems] == ["bad.ipynb", "good.md"] and cause in problems[0][
        "message"
    ]


def test_a_notebook_past_its_limit_is_refused_unread(project):
    with (project.root / "n.ipynb").open("wb") as file:
        file.truncate(200_000_001)
    assert "limit of 200 MB" in project.cli("check", "n.ipynb").text


def test_many_notebooks_give_the_same_on_one_core_as_on_several(project):
    for n in range(6):
        project.notebook(CELL, f"md:The mean error is 14.6{n + 1}.", path=f"n{n}.ipynb")
    project.write({"n3.ipynb": "{"})
    one, several = (project.start("check", ".", "--json", "-j", n, cwd=project.root) for n in "12")
    reports = [process.communicate()[0] for process in (one, several)]
    assert reports[0] == reports[1] and reports[0].count('"mismatch"') == 5


def test_pandas_columns_are_tied_by_their_rows_names(project):
    def results(*rows):
        names, errors = (dict(enumerate(column)) for column in zip(*rows, strict=True))
        return {"r.json": json.dumps({"model": names, "error": errors})}

    against = ("a.md", "--against", "r.json")
    project.write(
        {"a.md": "The ridge error is 14.68."} | results(("ridge", 14.68), ("lasso", 15.21))
    )
    assert project.cli("pin", *against).status == 0
    project.write(results(("lasso", 15.21), ("ridge", 14.93))).cli("fix", *against)
    assert project.read("a.md") == "The ridge error is 14.93."


@pytest.mark.parametrize(
    ("name", "form"), [("r.json", '{"latency": "%s"}'), ("r.csv", "name,latency\nours,%s\n")]
)
def test_a_unit_in_a_file_is_part_of_its_value(project, name, form):
    project.write({"a.md": "The latency is 38.5 ms.", name: form % "38.5 ms"})
    assert project.cli("pin", "a.md", "--against", name).status == 0
    outcome = project.write({name: form % "1.2 s"}).cli("fix", "a.md", "--against", name)
    assert "gives 1200.0" in outcome.text and "38.5 ms" in project.read("a.md")


def test_a_chunk_of_a_stream_overwrites_the_one_before(project):
    cell = ("train()", ["\rloss: 0.741", "\rloss: 0.523\n"])
    project.notebook(cell, "md:The loss is 0.741.", path="n.ipynb")
    assert "the code gives 0.523" in project.cli("check", "n.ipynb").text


def test_the_project_may_make_reread_a_problem(project):
    project.write({"pyproject.toml": LISTED, "README.md": "Ridge wins, with 0.812."})
    project.write({"results.json": '{"ridge": {"auc": 0.812}, "lasso": {"auc": 0.774}}'}).pin()
    project.replace("results.json", "0.774", "0.853")
    assert project.codes() == [] and [code for code, _ in project.warnings()] == ["reread"]
    project.write({"pyproject.toml": '[tool.pinpress]\nreread = "strict"\n' + LISTED})
    assert project.codes() == ["reread"]


@pytest.mark.parametrize("first", ["a.ipynb", "a.md"])
def test_two_documents_with_one_stem_keep_a_snapshot_each(project, first):
    project.notebook(CELL, "md:The mean error is 14.68.", path="a.ipynb")
    project.write({"a.md": "Its latency is 12.3.", "r.json": '{"latency": 12.3}'})
    project.write({"pyproject.toml": '[tool.pinpress.documents]\n"a.md" = ["r.json"]'})
    assert project.cli("pin", first).status == 0
    kept = project.read("a.pins")
    assert project.cli("pin", ".").status == 0 and project.read("a.pins") == kept
    assert len(list(project.root.glob("*.pins"))) == 2
    project.replace("a.ipynb", "error: 14.68", "error: 41.7")
    project.replace("r.json", "12.3", "45.6")
    assert [p["code"] for p in project.json("check", ".")["problems"]] == ["drift", "drift"]


def test_a_namesake_with_nothing_to_pin_does_not_delete_an_old_snapshot(project):
    shutil.copytree(REPOSITORY / "tests/released/loose", project.root, dirs_exist_ok=True)
    project.write({"fit.md": "Notes on the fit, from 1984."})
    assert project.cli("pin", ".").status == 0
    assert 'of "fit.ipynb"' in project.read("fit.pins")


@pytest.mark.parametrize(
    ("output", "prose", "nearest"),
    [
        ("0.02514", "The variance is 0.25.", "0.02514"),
        ("0.023716", "That makes 0.237 in all.", "0.023716"),
        ("tensor(-21.4471)", "We end at −8.1932 here.", "−21.4471"),
        ("0.6245", "He won 65% of them.", "62%"),
        ("0.9412", "We use a 95% confidence interval.", None),
        ("0.02514", "The variance is 0.025.", None),
        ("0.02514", "So $y = 0.25 x$.", None),
        ("0.02514", "Words. " * 60 + "The variance is 0.25.", None),
    ],
)
def test_a_slip_right_under_its_output_is_a_warning(project, output, prose, nearest):
    project.notebook(("work()", [{"text/plain": output}]), f"md:{prose}", path="n.ipynb")
    report = project.json("check", "n.ipynb")
    found = [w["message"].rpartition(" ")[2] for w in report["warnings"]]
    assert report["problems"] == [] and found == ([nearest] if nearest else [])


def test_once_pinned_each_unexplained_number_is_a_warning_that_pin_lists(project):
    project.write({"pyproject.toml": LISTED, "results.json": '{"auc": 0.8123}'})
    project.write({"README.md": "It costs 129 euros."})
    assert project.cli("check", "--strict").status == 0
    assert "README.md:1:10: 129 has no source" in project.cli("pin").text
    assert project.cli("check").status == 0 and project.cli("check", "--strict").status == 1
    assert project.cli("pin", "--accept").status == project.cli("check", "--strict").status == 0


def test_a_mismatch_names_the_value_with_the_sentences_label(project):
    log = "rmse (log model): 0.1291\nmape (full model): 22.604\n"
    project.write({"a.md": "MAPE (full model): 14.20%", "r.log": log})
    assert "the code gives 22.60%" in project.cli("check", "a.md", "--against", "r.log").text


@pytest.mark.parametrize("name", ["a.tex", "a.typ", "a.rst", "a.mdx", "a.py"])
def test_a_format_that_is_passed_over_is_named(project, name):
    project.write({name: "import marimo\napp = marimo.App()\n", "tool.py": "x = 1"})
    [warning] = project.json("check", ".")["warnings"]
    assert (warning["code"], warning["file"]) == ("skipped-file", name)
    outcome = project.cli("check", name)
    assert outcome.status == 2 and "can't read" in outcome.text and "--against" not in outcome.text


@pytest.mark.parametrize(
    "prose",
    [
        "```{note}\n:class: dropdown\nThe mean error is 14.63.\n```",
        "```{list-table}\n:header-rows: 1\n* - what\n  - mean error\n* - ours\n  - 14.63\n```",
    ],
)
def test_prose_in_a_myst_directive_is_read_and_mended_in_place(project, prose):
    project.notebook(CELL, f"md:{prose}", path="n.ipynb")
    assert "the code gives 14.68" in project.cli("check", "n.ipynb").text
    project.replace("n.ipynb", "14.63", "14.68")
    assert project.cli("pin", "n.ipynb").status == 0
    project.replace("n.ipynb", "error: 14.68", "error: 15.21")
    project.cli("fix", "n.ipynb")
    assert project.read("n.ipynb").count("15.21") == 2


def test_a_pages_folder_does_not_make_a_site(project):
    project.write({"pages/about.md": "[x](gone.md)", "app.js": "", "package.json": "{}"})
    assert project.cli("check", ".").status == 0 and not (project.root / ".pinpress").exists()
    assert "broken-link" in project.write({"site.toml": ""}).cli("check", ".").text


def test_a_lint_imports_nothing_that_only_a_site_needs(project):
    project.notebook(("print(1)", ["1\n"]), "md:It is 1.", path="a.ipynb")
    code = (
        "import sys, pinpress; pinpress.main(['check', '.', '--no-history']); print(*sys.modules)"
    )
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=project.root, capture_output=True, text=True
    )
    loaded = set(done.stdout.split())
    assert "pinpress.checks.verdicts" in loaded
    assert (
        not {"jinja2", "numpy", "pinpress.site.config.settings", "pinpress.site.building"} & loaded
    )
