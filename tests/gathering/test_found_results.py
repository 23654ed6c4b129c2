"""A Markdown file with nothing named for it is checked against the results in its repository."""

import json
import re
import shlex
import shutil

import pytest
import yaml

from pinpress import limits
from tests.checks.test_tables import markdown
from tests.conftest import REPOSITORY, Site, posix
from tests.gathering.test_history import commit, git

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="needs git")
HEAD = ["Model", "Accuracy", "F1"]
TABLE = markdown(HEAD, ["Ridge", "0.812", "0.774"], ["Random forest", "0.857", "0.831"])
SCORES = "model,accuracy,f1\nridge,0.8121,0.7743\nrandom_forest,0.8568,0.8309\n"
RERUN = SCORES.replace("0.8568,0.8309", "0.8734,0.8466")


@pytest.fixture
def repo(project):
    git(project, "init")
    return project


def committed(repo, *states):
    for files in states:
        commit(
            repo.write(
                {p: v if isinstance(v, str | bytes) else json.dumps(v) for p, v in files.items()}
            )
        )
    return repo


def problems(repo, *arguments, kind="problems"):
    report = repo.json("check", *(arguments or ["README.md"]))
    return [(p["code"], *p["message"].replace(",", " ").split()[3::4]) for p in report[kind]]


def against(repo, *arguments):
    return repo.json("check", *(arguments or ["README.md"]))["documents"][0]["against"]


def accounts(repo):
    return [number["account"] for number in repo.json("check", "README.md")["numbers"]]


def fixed(repo, *arguments):
    repo.cli("fix", "README.md", *arguments)
    return repo.read("README.md")


def test_a_file_that_the_document_names_is_compared_and_fix_leaves_it_to_the_author(repo):
    text = "It reaches an accuracy of 91.2%; see `results/metrics.json`."
    committed(repo, {"README.md": text, "results/metrics.json": {"accuracy": 0.8531}})
    assert problems(repo) == [("mismatch", "91.2%", "85.3%")]
    assert "1 of 1 result compared, with results/metrics.json" in repo.cli("check", ".").text
    assert fixed(repo) == text


def test_a_table_that_never_agreed_is_found_by_its_labels_and_only_a_named_file_mends_it(repo):
    committed(repo, {"README.md": TABLE, "out/a.csv": RERUN})
    assert problems(repo) == [("mismatch", "0.857", "0.873"), ("mismatch", "0.831", "0.847")]
    assert fixed(repo) == TABLE
    assert "| 0.873 | 0.847 |" in fixed(repo, "--against", "out")


@pytest.mark.parametrize("is_committed", [True, False])
def test_history_shows_the_source_and_then_fix_mends(repo, is_committed):
    text = f"{TABLE}\n\nIn the end we got to 0.857 on unseen rows."
    committed(repo, {"README.md": text, "out/a.csv": SCORES}).write({"out/a.csv": RERUN})
    committed(repo, *[{}] * is_committed)
    assert [code for code, *_ in problems(repo)] == ["drift"] * 3
    assert fixed(repo) == text.replace("0.857", "0.873").replace("0.831", "0.847")
    assert problems(repo) == []


def test_a_file_with_no_label_in_common_is_found_by_what_it_held_through_moves_and_edits(repo):
    committed(repo, {"README.md": "Nous obtenons 0.8421.", "a/x.json": {"score": 0.8421}})
    committed(repo, {"a/x.json": {"score": 0.7365}})
    git(repo, "mv", "a", "b")
    committed(repo, *({"README.md": f"Nous obtenons 0.8421.\n\n{'x' * n}"} for n in range(25)))
    assert problems(repo) == [("drift", "0.8421", "0.7365")]
    assert against(repo, "README.md", "--no-history") == []


def test_a_value_that_only_passed_through_the_number_later_is_not_its_source(repo):
    text = "The old system got 0.842 (see r.json for ours)."
    states = ({"r.json": {"score": value}} for value in (0.611, 0.702, 0.842, 0.897))
    committed(repo, {"r.json": {"score": 0.5}, "README.md": text}, *states)
    assert problems(repo) == [] and fixed(repo) == text


def test_an_earlier_value_beside_todays_is_only_a_warning(repo):
    old = "At first the accuracy was 0.842."
    committed(repo, {"README.md": old, "r.json": {"accuracy": 0.8421}})
    text = f"{old}\n\nAfter tuning the accuracy is 0.897."
    committed(repo, {"README.md": text, "r.json": {"accuracy": 0.8968}})
    assert problems(repo) == [] and problems(repo, kind="warnings") == [("drift", "0.842", "0.897")]
    assert fixed(repo) == text


@pytest.mark.parametrize("is_committed", [True, False])
def test_a_number_that_an_update_overlooked_stays_an_error(repo, is_committed):
    text = f"{TABLE}\n\nThe random forest has an accuracy of 85.7%."
    committed(repo, {"README.md": text, "a.csv": SCORES}, {"a.csv": RERUN})
    repo.write({"README.md": text.replace("0.857", "0.873").replace("0.831", "0.847")})
    assert problems(committed(repo, *[{}] * is_committed)) == [("drift", "85.7%", "87.3%")]


def test_history_follows_a_percentage_that_has_no_sign(repo):
    states = ({"r.json": {"dice": value}} for value in (0.9081, 0.8712))
    committed(repo, {"README.md": "It has a Dice of 90.8."} | next(states), *states)
    assert problems(repo) == [("drift", "90.8", "87.1")]


@pytest.mark.parametrize(
    "text",
    [
        "## Changelog\n\nThe accuracy is 0.842.",
        "- v0.2: the accuracy is 0.842.",
        "Doe et al. (2021) find an accuracy of 0.842.",
    ],
)
def test_a_record_of_the_past_or_of_others_is_a_warning_and_pins_as_one(repo, text):
    text += "\n\nSee r.json."
    committed(repo, {"README.md": text, "r.json": {"accuracy": 0.8421}})
    committed(repo, {"r.json": {"accuracy": 0.8968}})
    assert problems(repo) == [] and problems(repo, kind="warnings") and fixed(repo) == text
    assert repo.cli("pin", "README.md").status == 0 and problems(repo) == []


def test_pin_refuses_what_history_shows_to_be_stale_and_takes_its_word_on_the_rest(repo):
    text = f"{TABLE}\n\nIn the end we got to 0.857 on unseen rows."
    committed(
        repo, {"README.md": text, "new/s.csv": SCORES, "old/s.csv": SCORES.replace("0.8", "0.6")}
    )
    committed(repo, {"new/s.csv": RERUN})
    status, said = repo.cli("pin", "README.md", "--accept")
    assert status == 1 and said.count("error[drift]") == 3
    repo.cli("fix", "README.md")
    assert committed(repo, {}).cli("pin", "README.md").status == 0
    assert set(accounts(repo)) == {"traced"}


def test_a_copy_of_a_wrong_number_is_wrong_too(repo):
    text = f"{TABLE}\n\nSo we ship the one with 0.857."
    assert problems(committed(repo, {"README.md": text, "a.csv": RERUN}))[2][1:] == (
        "0.857",
        "0.873",
    )


@pytest.mark.parametrize("flags", [(), ("--against", "linear.csv", "--against", "forest.csv")])
def test_the_words_of_a_path_label_its_values(repo, flags):
    text = "The error of the linear model is 0.431."
    committed(repo, {"README.md": text, "linear.csv": "error\n0.512", "forest.csv": "error\n0.431"})
    committed(repo, {"forest.csv": "error\n0.437"})
    assert fixed(repo, *flags) == text


def test_one_file_for_each_model_is_a_table_with_a_row_each(repo):
    def runs(shift):
        return {
            f"runs/{model}/metrics.json": {
                "accuracy": round(a + shift, 4),
                "f1": round(f + shift, 4),
                "by_class": {"cat": {"accuracy": a / 2 + shift, "f1": f / 2 + shift}},
            }
            for model, a, f in (("ridge", 0.8121, 0.7743), ("random_forest", 0.8568, 0.8309))
        }

    assert accounts(committed(repo, {"README.md": TABLE, **runs(0)})) == ["traced"] * 4
    committed(repo, runs(0.1))
    assert len(problems(repo, "README.md", "--no-history")) == 4
    assert fixed(repo) == TABLE.replace("0.8", "0.9").replace("0.774", "0.874")


@pytest.mark.parametrize("text", [TABLE, "The accuracy of the random forest is 0.857."])
def test_where_two_runs_disagree_history_decides_and_without_it_the_number_is_unsure(repo, text):
    committed(repo, {"README.md": text, "run1/s.csv": SCORES, "run2/s.csv": RERUN})
    assert set(accounts(repo)) == {"traced"}
    report = repo.json("check", "README.md", "--no-history")
    assert report["problems"] == [] and report["numbers"][-1]["account"] == "unsure"
    assert {warning["code"] for warning in report["warnings"]} == {"unsure"}
    committed(repo, {"run2/s.csv": RERUN.replace("0.8734", "0.9")})
    assert problems(repo) == []
    committed(repo, {"run1/s.csv": SCORES.replace("0.8568", "0.8412")})
    assert problems(repo) == [("drift", "0.857", "0.841")]


def test_one_notebooks_table_is_not_taken_for_anothers(repo):
    def saved(path, values):
        text = "               accuracy      f1\nridge          {:8}{:8}\nrandom_forest  {:8}{:8}\n"
        return repo.notebook(("print(scores)", [text.format(*values)]), path=path)

    saved("a.ipynb", (0.8121, 0.7743, 0.8568, 0.8309)).write({"README.md": TABLE})
    commit(saved("b.ipynb", (0.7011, 0.6522, 0.7433, 0.7144)))
    commit(saved("b.ipynb", (0.7211, 0.6722, 0.7633, 0.7344)))
    assert problems(repo) == [] and fixed(repo) == TABLE
    commit(saved("a.ipynb", (0.8121, 0.7743, 0.8734, 0.8466)))
    assert "| 0.873 | 0.847 |" in fixed(repo)


@pytest.mark.parametrize(
    ("text", "name", "before", "after", "stale"),
    [
        ("It scores `0.8421` here.", "r.json", '{"score": 0.8421}', '{"score": 0.7}', ["0.8421"]),
        (
            "We drew 5000 samples.",
            "r.json",
            '{"samples": 5000, "x": 1}',
            '{"samples": 8000}',
            ["5000"],
        ),
        (
            "The odds are 0.71, 95% CI [0.54, 0.90].",
            "r.json",
            '{"odds": 0.71, "ci_lo": 0.541, "ci_hi": 0.903}',
            '{"odds": 0.71, "ci_lo": 0.487, "ci_hi": 0.962}',
            ["0.54", "0.90"],
        ),
        (
            "This is a 60-run sweep.",
            "sweep.csv",
            "seed,loss\n" + "".join(f"s{n},0.{n + 100}\n" for n in range(60)),
            "seed,loss\n" + "".join(f"s{n},0.{n + 100}\n" for n in range(80)),
            ["60"],
        ),
    ],
    ids=["backticks", "a round number", "an interval", "a count of rows"],
)
def test_these_go_stale_too(repo, text, name, before, after, stale):
    committed(repo, {"README.md": f"{text}\n\nSee {name}.", name: before})
    assert problems(repo) == []
    assert [number for _, number, _ in problems(committed(repo, {name: after}))] == stale


def test_data_sets_lock_files_settings_and_untracked_files_are_no_results(repo):
    text = "The accuracy is 0.8421. See data/train.csv, config.json and package-lock.json."
    rows = "id,accuracy\n" + "".join(f"{n},0.{8400 + n}\n" for n in range(50))
    files = dict.fromkeys(("config.json", "package-lock.json", ".x/r.json"), '{"accuracy": 0.8421}')
    committed(
        repo, {"README.md": text, "data/train.csv": rows, "other.json": {"speed": 3.5}, **files}
    )
    assert against(repo.write({"r.json": '{"accuracy": 0.8421}'})) == []
    git(repo, "add", "r.json")
    assert against(repo) == ["r.json"]


def test_files_that_are_unfit_are_counted_and_the_others_still_used(repo):
    unfit = {
        "big.csv": "1,2\n" * limits.FOUND_FILE_BYTES,
        "binary.log": b"\xff\0\1",
        "cut.json": '{"a": ',
        "cut.ipynb": '{"cells": [1]}',
        "deep.json": "[" * 100_000,
        "lfs.csv": "version https://git-lfs.github.com/spec/v1\nsize 9\n",
        "lines.jsonl": '{"accuracy": 0.812, "f1": 0.774}\n{"acc',
        "gone.csv": "a\n1",
    }
    (committed(repo, {"README.md": TABLE, "a.csv": SCORES, **unfit}).root / "gone.csv").unlink()
    status, text = repo.cli("check", "README.md")
    assert status == 0 and "4 of 4 results compared, with a.csv\n" in text
    assert "passed over 8 files" in text and "4 damaged (cut.ipynb, …), 1 in Git LFS" in text


def test_past_the_limit_on_files_the_likeliest_are_read_and_the_rest_counted(repo, monkeypatch):
    monkeypatch.setattr(limits, "SKIMMED_FILES", 5)
    items = {f"a/{n}.json": {"label": n} for n in range(60)}
    text = committed(repo, {"README.md": TABLE, "z/a.csv": SCORES, **items}).cli("check", ".").text
    assert "with z/a.csv" in text and "56 past the limit" in text


@pytest.mark.parametrize(("folder", "is_read"), [("boxes", False), ("results", True)])
def test_a_folder_of_hundreds_is_a_data_set_unless_it_is_called_results(
    repo, monkeypatch, folder, is_read
):
    monkeypatch.setattr(limits, "FOLDER_FILES", 3)
    items = {f"{folder}/{n}.json": {"size": 0.8121 + n} for n in range(4)}
    text = committed(repo, {"README.md": "The size is 0.8121.", **items}).cli("check").text
    assert (f"with {folder}/0.json" in text) == is_read
    assert ("4 in a folder of hundreds" in text) != is_read


def test_labels_alone_dont_reach_into_another_project(repo):
    committed(
        repo,
        {
            "a/README.md": TABLE,
            "b/README.md": "Words.",
            "b/scores.csv": RERUN.replace("0.8121,0.7743", "0.7,0.6"),
        },
    )
    assert against(repo, "a/README.md") == []


def test_outside_git_the_folder_is_searched_and_the_help_works_as_typed(project):
    project.write({"p/docs/README.md": TABLE, "p/out/a.csv": SCORES})
    assert against(project, "p/docs") == []
    assert against(project, "p") == ["p/out/a.csv"]
    text = (
        project.write({"p/docs/README.md": TABLE.replace("0.831", "0.813")}).cli("check", "p").text
    )
    assert "`pinpress review p`" in text


@pytest.mark.parametrize("listed", ["[]", '["b.csv"]'])
def test_a_list_even_an_empty_one_replaces_the_search(repo, listed):
    settings = f'[tool.pinpress.documents]\n"README.md" = {listed}'
    committed(
        repo, {"README.md": TABLE, "a.csv": RERUN, "b.csv": SCORES, "pyproject.toml": settings}
    )
    assert against(repo) == json.loads(listed) and problems(repo) == []


@pytest.mark.parametrize("flags", [(), ("--against", "out/a.csv")])
def test_pin_records_its_files_so_that_later_commands_need_nothing(project, flags):
    project.write({"README.md": TABLE, "out/a.csv": SCORES})
    assert project.cli("pin", "README.md", *flags).status == 0
    project.write({"out/a.csv": RERUN, "out/b.csv": SCORES})
    assert against(project) == ["out/a.csv"] and "| 0.873 | 0.847 |" in fixed(project)
    (project.root / "out/a.csv").unlink()
    status, text = project.cli("check", "README.md")
    assert status == 1 and "is gone" in text and "1 missing (out/a.csv)" in text


def test_a_snapshot_of_an_earlier_release_gets_no_search_until_the_next_pin(project):
    old = (REPOSITORY / "tests/released/pending/README.pins").read_text("utf-8")
    project.write(
        {"README.md": TABLE, "a.csv": SCORES, "README.pins": old.partition("\n")[0] + "\nend\n"}
    )
    assert against(project) == []
    assert project.cli("pin", "README.md").status == 0 and against(project) == ["a.csv"]


def test_what_a_partial_clone_lacks_of_its_results_is_said(repo, tmp_path, capsys):
    committed(repo, {"README.md": "Ici 0.8421.", "r.json": {"s": 0.8421}}, {"r.json": {"s": 0.7}})
    git(repo, "config", "uploadpack.allowFilter", "true")
    git(repo, "clone", "--filter=blob:none", repo.root.as_uri(), str(tmp_path / "partial"))
    assert "were passed over" in Site(tmp_path / "partial", capsys).cli("check", "README.md").text


@posix
def test_the_hook_stops_the_commit_of_results_whose_readme_is_now_stale(repo):
    hook = yaml.safe_load((REPOSITORY / ".pre-commit-hooks.yaml").read_text())[0]
    committed(repo, {"README.md": TABLE, "out/a.csv": SCORES, "notes.md": "So 7 × 8 = 54."})
    assert re.search(hook["files"], "out/a.csv")
    command = [*shlex.split(hook["entry"])[1:], "out/a.csv"]
    assert repo.cli(*command).status == 0
    status, text = repo.write({"out/a.csv": RERUN}).cli(*command)
    assert status == 1 and "README.md:4:19: error[drift]" in text and "notes.md" not in text


REPORT = """\
              precision    recall  f1-score   support

        cats       0.91      0.84      0.87       120
        dogs       0.78      0.88      0.83       100
"""
CLASSES = markdown(
    ["Class", "Precision", "Recall"], ["Cats", "0.91", "0.84"], ["Dogs", "0.78", "0.95"]
)
POOLS = {
    model: {kind: {"recall": value, "rank": value - 0.04} for kind, value in values.items()}
    for model, values in {
        "ridge": {"near": 0.4121, "far": 0.2134},
        "lasso": {"near": 0.5232, "far": 0.3345},
    }.items()
}


@pytest.mark.parametrize(
    ("text", "files", "wrong"),
    [
        (f"```\n{REPORT.replace('0.88', '0.95')}```", {"r.txt": REPORT}, [("0.95", "0.88")]),
        (CLASSES, {"r.json": {"test": {"report": REPORT}}}, [("0.95", "0.88")]),
        (f"{CLASSES}\n\nSee report.md.", {"report.md": f"```\n{REPORT}```"}, [("0.95", "0.88")]),
        (
            "## Lasso\n\nAccuracy: 0.684",
            {"a_ridge.json": {"accuracy": 0.671}, "a_lasso.json": {"accuracy": 0.525}},
            [("0.684", "0.525")],
        ),
        (
            "## Recall\n\n"
            + markdown(
                ["", "Near", "Far"], ["Ridge", "0.371", "0.213"], ["Lasso", "0.481", "0.291"]
            ),
            {"r.json": POOLS},
            [("0.371", "0.412"), ("0.481", "0.523"), ("0.291", "0.335")],
        ),
        (
            markdown(
                ["Metric", "Value"],
                ["Test accuracy", "98.3%"],
                ["5-fold speed", "0.984"],
                ["Size", "18.2"],
            ),
            {"r.json": {"test_accuracy": 0.9141, "loss": 0.2}},
            [("98.3%", "91.4%")],
        ),
        (
            markdown(
                HEAD,
                ["Theirs", "0.71", "0.62"],
                ["Others", "0.5", "0.4"],
                ["Ridge", "0.851", "0.792"],
            ),
            {"r.csv": SCORES},
            [("0.851", "0.812"), ("0.792", "0.774")],
        ),
        (
            markdown(["Metric", "Full", "Small"], ["Test accuracy", "96.37%", "varies"]),
            {"r.txt": "Test accuracy: 0.9636\nSeed: 96"},
            [("96.37%", "96.36%")],
        ),
        (
            markdown(["Model", "Latency (ms)"], ["Ridge", "12.5"], ["Forest", "38.5"]),
            {"r.csv": "model,latency_ms\nridge,12.5\nforest,45.2"},
            [("38.5", "45.2")],
        ),
        (
            markdown(["Model", "Accuracy"], ["Ridge (ours)", "0.781"], ["Lasso", "0.856"]),
            {"r.csv": "model,accuracy\nridge,0.80\nridge,0.822\nlasso,0.85\nlasso,0.862"},
            [("0.781", "0.811")],
        ),
    ],
    ids=[
        "a pasted report",
        "a report in a string",
        "a report saved as Markdown",
        "a heading names the file",
        "a heading names the measure",
        "one of many metrics",
        "one of many models",
        "a slip in the last digit",
        "a time beside one that agrees",
        "means of groups, and a remark",
    ],
)
def test_these_never_agreed_and_are_problems(repo, text, files, wrong):
    text += f"\n\nSee {', '.join(files)}."
    committed(repo, {"README.md": text, **files})
    assert problems(repo) == [("mismatch", *pair) for pair in wrong]


@pytest.mark.parametrize(
    ("text", "files"),
    [
        ("The accuracy is about 92%.", {"r.json": {"accuracy": 0.951}}),
        ("The accuracy is 85.95%.\n\nWe like that 85.95%.", {"r.json": {"accuracy": 0.859571}}),
        ("The accuracy is 0.8596.", {"r.json": {"accuracy": 0.859547}}),
        ("Threshold: 0.4523", {"r.json": {"threshold": 0.3}}),
        ("It prints:\n\n```\nconfidence: 0.952\n```", {"r.json": {"confidence": 0.811}}),
        ("The mean is 261 tokens.", {"r.json": {"mean": 233.79}}),
        (
            "The accuracy peaked at 70.6%.",
            {"a.json": {"accuracy": 0.581}, "b.json": {"accuracy": 0.52}},
        ),
        (
            "- Shaft: 29.2 Hz\n- Cage: 162.2 Hz\n- Ball: 107.4 Hz",
            {"r.json": {"weight_shaft": 0.0559, "weight_cage": 0.0693, "weight_ball": 0.0777}},
        ),
        (
            markdown(
                ["Model", "Δ accuracy"], *[[n, "0.712"] for n in ("Ridge", "Forest", "Lasso")]
            ),
            {"r.csv": "model,accuracy\nridge,0.8121\nforest,0.8568\nlasso,0.7933"},
        ),
        (
            markdown(
                ["Model", "RMSE", "MAE", "R²"],
                ["Ridge", "0.0185", "0.0090", "0.327"],
                ["Lasso", "0.0094", "0.0030", "0.827"],
            ),
            {
                "a.csv": "model,rmse,mae,r2\nridge,0.0109,0.0064,0.544\nlasso,0.0094,0.0030,0.827",
                "b.txt": "Second run\nrmse was 0.01852\nand then r2 0.3271",
            },
        ),
        ("Training time: 9.6 seconds", {"r.json": {"training_time_seconds": 8.04}}),
        (CLASSES, {"results.md": CLASSES.replace("0.95", "0.88")}),
    ],
    ids=[
        "a rough figure",
        "cut digits",
        "rounded twice",
        "a setting",
        "an example",
        "a count",
        "no run is named",
        "another unit",
        "a change",
        "a row from another run",
        "a time",
        "other prose",
    ],
)
def test_these_may_be_something_else_and_fail_nothing(repo, text, files):
    text += f"\n\nSee {', '.join(files)}."
    assert problems(committed(repo, {"README.md": text, **files})) == []
    assert fixed(repo) == text


@pytest.mark.parametrize(("text", "warned"), [("60-run sweep", True), ("60-day trial", False)])
def test_a_count_that_names_a_file_of_other_length_is_a_warning(repo, text, warned):
    rows = "seed,loss\n" + "".join(f"s{n},0.{n + 100}\n" for n in range(80))
    committed(repo, {"README.md": f"This is a {text}.\n\nSee sweep.csv.", "sweep.csv": rows})
    assert problems(repo, kind="warnings") == [("mismatch", "60", "80")] * warned


def test_history_takes_no_row_of_a_sweep_for_a_source_by_its_digits(repo):
    def sweep(shift):
        return "trial,score\n" + "".join(f"ppo_t{n},0.{350 + 7 * n + shift}\n" for n in range(9))

    text = "PPO ends at 0.371 over three seeds. See trials.csv."
    committed(repo, {"README.md": text, "trials.csv": sweep(0)}, {"trials.csv": sweep(200)})
    assert problems(repo) == [] and fixed(repo) == text


def test_rare_digits_are_traced_and_a_count_beside_a_like_word_is_not_asked_about(repo):
    text = "Hits: 44,345 in all, in week 3. See r.json."
    committed(repo, {"README.md": text, "r.json": {"matrix": [[44345, 6661]], "week": 2}})
    report = repo.json("check", "README.md", "--no-history")
    assert [n["account"] for n in report["numbers"]] == ["traced", "exempt"]
    assert report["warnings"] == []


def test_past_the_limit_on_values_a_file_is_counted(repo, monkeypatch):
    monkeypatch.setattr(limits, "FOUND_VALUES", 6)
    text = committed(repo, {"README.md": TABLE, "a.csv": SCORES, "b.csv": SCORES}).cli("check").text
    assert "with a.csv\n" in text and "1 past the limit on what is searched (b.csv)" in text


SEEDS = {
    "results/ridge.csv": "seed,accuracy\n0,0.9108\n1,0.9178\n2,0.9119\n",
    "results/forest.csv": "seed,accuracy\n0,0.9227\n1,0.9251\n2,0.9290\n",
}


def test_a_file_for_each_model_stands_for_the_mean_and_spread_of_its_seeds(repo):
    table = markdown(HEAD[:2], ["Ridge", "91.4 ± 0.4"], ["Forest", "92.6 ± 0.3"])
    committed(repo, {"README.md": table, **SEEDS})
    assert accounts(repo) == ["worked"] * 4
    committed(repo, {"README.md": table.replace("92.6", "93.6")})
    assert problems(repo) == [("mismatch", "93.6", "92.6")]


def test_a_short_log_is_not_averaged_into_a_table(project):
    logs = {name: text.replace("seed", "epoch") for name, text in SEEDS.items()}
    table = markdown(HEAD[:2], ["Ridge", "0.902"], ["Forest", "0.941"])
    project.write({"README.md": table, **logs})
    assert fixed(project, "--against", "results") == table


def test_a_pinned_release_note_is_not_rewritten(repo):
    text = "The accuracy is 0.8421; see r.json.\n\n## v0.2.0\n\nThe accuracy rose to 0.8421.\n"
    committed(repo, {"README.md": text, "r.json": {"accuracy": 0.8421}})
    assert repo.cli("pin", "README.md").status == 0
    committed(repo, {"r.json": {"accuracy": 0.8512}})
    assert fixed(repo) == text.replace("0.8421", "0.8512", 1)
    assert problems(repo) == [("drift", "0.8421", "0.8512")]
