"""`review`, `pin --accept`, and the swaps of `audit`."""

import io
import sys

import pytest

from tests.conftest import posix

SCRIPT = "print('mean error', 14.68)\nprint('rows', 731)"


def review(site, monkeypatch, keys):
    monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{key}\n" for key in keys)))
    return site.cli("review")


def test_accept_records_a_number_for_its_own_sentence_only(site):
    site.post("A paper reported 0.4712 for it.", SCRIPT)
    assert site.cli("pin").status == 1 and site.cli("pin", "--accept").status == 0
    assert site.accounts() == [("0.4712", "given")]
    site.post("A paper reported 0.4712 for it. Our own weights sum to 0.4712.", SCRIPT)
    assert site.problem("unaccounted").column > 40


def test_accept_refuses_a_mismatch(site):
    outcome = site.post("The mean error is 14.63.", SCRIPT).cli("pin", "--accept")
    assert outcome.status == 1 and "the prose says 14.63, the code gives 14.68" in outcome.text
    assert not (site.root / "posts/a.pins").exists()


def test_a_mismatch_is_a_warning_in_a_lenient_post(site):
    site.post("The mean error is 14.63.", SCRIPT, "numbers: lenient").pin()
    assert [code for code, _ in site.warnings()] == ["mismatch"]


def test_review_takes_a_candidate_marks_as_given_and_skips(site, monkeypatch):
    site.post("The mean error is 14.63.\n\nA paper had 0.4712.\n\nAnother had 0.9137.", SCRIPT)
    outcome = review(site, monkeypatch, ["what", "1", "g", "s"])
    assert "The mean error is ‹‹14.63››" in outcome.text and "1  14.68" in outcome.text
    assert outcome.status == 1
    assert site.accounts() == [("14.68", "bound"), ("0.4712", "given"), ("0.9137", "unaccounted")]
    assert review(site, monkeypatch, "g").status == 0
    site.build()


@pytest.mark.parametrize("keys", ["", "q"])
def test_review_without_answers_changes_nothing(site, monkeypatch, keys):
    before = site.post("The mean error is 14.63.", SCRIPT).files("posts")
    assert review(site, monkeypatch, keys).status == 1 and site.files("posts") == before


OVENS = "print('gas rise {}\\nfan rise {}\\nloaves {}')"
PROSE = "Gas wins, at 42.1 against 41.0 for fan, a gap of 1.1.\n\nThe 731 loaves are plenty."


@pytest.fixture
def rerun(site):
    """Two passages, each with drifted numbers and to be reread."""
    site.write({"site.toml": 'reread = "strict"'}).post(
        PROSE, OVENS.format(42.1, "41.0", 731)
    ).pin()
    return site.write({"code/s.py": OVENS.format(40.8, 41.4, 310)})


def test_y_takes_a_passage_with_the_numbers_that_fix_is_sure_of(rerun, monkeypatch):
    outcome = review(rerun, monkeypatch, "y1yy")  # the gap has turned round, so `y` waits for it
    assert "wins, at «42.1 → 40.8»" in outcome.text and "gas rise: 42.1 → 40.8" in outcome.text
    assert outcome.text.count("what has changed in the results") == 1
    assert "at 40.8 against 41.4 for fan, a gap of 0.6.\n\nThe 310" in rerun.read("posts/a.md")
    assert outcome.status == 0 and rerun.codes() == ["output-changed"]
    rerun.pin().build()


def test_each_answer_is_saved_before_the_next_question(rerun, monkeypatch):
    def keys(prompt):
        if "40.8" in rerun.read("posts/a.md"):
            raise KeyboardInterrupt
        return "y" if prompt.startswith("y") else "1"

    monkeypatch.setattr("builtins.input", keys)
    assert rerun.cli("review").status == 130
    left = [(p.line, p.code) for p in rerun.check().problems if p.code in ("drift", "reread")]
    assert sorted(left) == [(7, "drift"), (7, "reread")]


@pytest.mark.parametrize(
    ("typed", "written"), [("0.60", "a gap of 0.60."), ("=41.4 - 40.8", "a gap of 0.6.")]
)
def test_a_value_or_an_expression_can_be_typed(rerun, monkeypatch, typed, written):
    review(rerun, monkeypatch, ["t", "one", "t", typed, "y", "q"])
    assert written in rerun.read("posts/a.md")


@posix
def test_the_editor_opens_and_its_changes_are_checked(rerun, monkeypatch, tmp_path):
    editor = tmp_path / "an editor.py"
    editor.write_text(
        "import sys, pathlib\nf = pathlib.Path(sys.argv[-1])\n"
        "f.write_text(f.read_text().replace('Gas wins,', 'Gas loses,'))"
    )
    monkeypatch.delenv("VISUAL", raising=False)
    monkeypatch.setenv("EDITOR", f"'{sys.executable}' '{editor}'")
    review(rerun, monkeypatch, "e111yy")  # the sentence is another now, so each number is asked
    assert "Gas loses, at 40.8" in rerun.read("posts/a.md") and rerun.pin().codes() == []


@posix
def test_a_notebooks_cell_is_edited_as_markdown(site, monkeypatch, tmp_path):
    site.notebook("print('winner: ridge')", "md:Ridge wins.\nIt is “good”.").pin()
    before = site.notebook("print('winner: lasso')", "md:Ridge wins.\nIt is “good”.").files("posts")
    editor = tmp_path / "editor.py"
    editor.write_text(
        "import sys, pathlib\nf = pathlib.Path(sys.argv[-1])\n"
        "assert f.read_bytes().startswith(b'Ridge wins.')\n"
        "f.write_bytes(f.read_bytes().replace(b'Ridge', b'Lasso'))"
    )
    monkeypatch.setenv("VISUAL", f"'{sys.executable}' '{editor}'")
    review(site, monkeypatch, "eq")
    assert site.files("posts")["a.ipynb"] == before["a.ipynb"].replace(b"Ridge", b"Lasso")


def test_the_rest_is_one_line_in_the_console_and_one_key_in_review(site, monkeypatch):
    site.write({"site.toml": 'reread = "all"'}).post("Hello.\n\nGood.\n\nBye.", SCRIPT).pin()
    site.replace("code/s.py", "731", "732")
    assert site.cli("check").text.count("[reread]") == 1
    assert [p["minor"] for p in site.json("check")["problems"] if p["code"] == "reread"] == [
        True
    ] * 3
    assert "3 other passages" in review(site, monkeypatch, "y").text
    site.pin().build()


def test_i_spares_a_passage_from_then_on(site, monkeypatch):
    site.write({"site.toml": 'reread = "all"'}).post("Hello.\n\nIt is plenty.", SCRIPT).pin()
    site.replace("code/s.py", "731", "732")
    review(site, monkeypatch, "oiy")
    site.pin().replace("code/s.py", "732", "733")
    assert site.problem("reread").line == 7


@pytest.mark.parametrize("place", ["site.toml", "pyproject.toml", "front matter"])
def test_under_confirmed_pin_refuses_an_unsure_number_and_accept_takes_it_as_given(project, place):
    front = "---\nnumbers: confirmed\n---\n" * (place == "front matter")
    cell = "```{python}\nprint('width 0.42\\nheight 0.42')\n```\n\n"
    path, table = "posts/a.qmd" if place == "site.toml" else "a.qmd", "[tool.pinpress]\n"
    settings = {"site.toml": 'formats = ["qmd"]\n', "pyproject.toml": table}
    project.write({path: f"{front}{cell}Some say 0.42 is enough."})
    if place in settings:
        project.write({place: settings[place] + 'numbers = "confirmed"'})
    refused = project.cli("pin", "--run", path)
    assert refused.status == 1 and "error[unsure]" in refused.text
    assert project.cli("pin", "--accept", "--run", path).status == 0
    assert [n["account"] for n in project.json("check", path)["numbers"]] == ["given"]


def test_otherwise_pin_lists_the_unsure_numbers(site):
    site.post("Some say 0.42 is enough.", "print('width 0.42\\nheight 0.42')")
    outcome = site.cli("pin")
    assert outcome.status == 0 and "posts/a.md:5:10: unsure: the prose says 0.42" in outcome.text


def test_a_missing_editor_is_named(rerun, monkeypatch):
    monkeypatch.setenv("VISUAL", "no-such-editor")
    assert "`no-such-editor` can't be started" in review(rerun, monkeypatch, "eq").text


def test_reread_lasts_until_it_is_confirmed(rerun):
    assert "2 passages to reread" in rerun.cli("fix").text
    rerun.replace("posts/a.md", "1.1", "0.6")
    assert "pin --confirm" in rerun.cli("pin").text and rerun.codes() == ["reread", "reread"]
    assert rerun.cli("build").status == rerun.pytest().status == 1
    assert "confirmed 2 passages" in rerun.cli("pin", "--confirm").text
    rerun.build()


def test_without_the_key_reread_is_a_warning(rerun):
    rerun.write({"site.toml": ""}).cli("fix")
    rerun.replace("posts/a.md", "1.1", "0.6")
    assert [w.code for w in rerun.pin().build().warnings].count("reread") == 2


def test_an_unsure_number_that_holds_is_asked_about_only_under_all(site, monkeypatch):
    site.post("Some say 0.42 is enough.", "print('width 0.42\\nheight 0.42')").pin()
    assert "0.42" not in review(site, monkeypatch, "1").text
    monkeypatch.setattr("sys.stdin", io.StringIO("2\n"))
    assert site.cli("review", "--all").status == 0
    assert site.pin().accounts() == [("0.42", "bound")]
    site.write({"code/s.py": "print('width 0.42\\nheight 0.57')"}).cli("fix")
    assert "0.57" in site.read("posts/a.md")


def test_fix_says_how_to_reach_a_draft(site):
    site.post("It is [0.5](=s.x).", "x = 0.7", "draft: true")
    assert (
        "1 draft left out; name one to reach it: `pinpress fix posts/a.md`" in site.cli("fix").text
    )


def test_audit_tries_swaps(site):
    site.post("Ridge has 0.812 and lasso has 0.774.", "print('ridge 0.812\\nlasso 0.774')").pin()
    assert "swaps: 1 of 1 caught" in site.cli("audit").text


def test_the_command_in_a_drafts_help_works_as_typed(site):
    site.post("It is [0.5](=s.x).", "x = 0.7", "draft: true")
    [help] = [p.help for p in site.check("a").problems if p.code == "drift"]
    site.cli(*help.split("`")[1].split()[2:])
    assert "[0.7]" in site.read("posts/a.md")


def test_github_gets_every_problem_in_its_summary(site, monkeypatch, tmp_path):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "summary"))
    site.post("fine").write({"site.toml": 'url = "https://a.test/"'}).cli("build")
    assert not (tmp_path / "summary").exists()
    site.post("".join(f"[0.{n + 10}](=s.x) ```\n\n" for n in range(12)), "x = 0.77").cli("build")
    summary = (tmp_path / "summary").read_text("utf-8")
    assert (
        summary.count("error[drift]") == summary.count("| 0\\.77 |") == 12 and "````text" in summary
    )


def test_a_takes_all_of_a_tables_cells_from_where_they_came(site, monkeypatch):
    code = "print('data: {}\\nmodel   loss   gain\\nridge  {}  {}\\nlasso  0.512  0.642')"
    table = "| model | loss | gain |\n|-|-|-|\n| ridge | {} | {} |\n| lasso | 0.512 | 0.642 |"
    site.post(table.format(0.416, 0.731), code.format("iris", 0.416, 0.731)).pin()
    site.write({"code/s.py": code.format("wine", 0.427, 0.755)})
    assert "0.731 → 0.755" in review(site, monkeypatch, "aq").text
    assert site.read("posts/a.md").endswith(table.format(0.427, 0.755))
