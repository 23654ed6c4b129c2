"""`review`, `pin --accept`, and the swaps of `audit`."""

import io

import pytest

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
    assert "The mean error is «14.63»" in outcome.text and outcome.status == 1
    assert site.accounts() == [("14.68", "traced"), ("0.4712", "given"), ("0.9137", "unaccounted")]
    assert review(site, monkeypatch, "g").status == 0
    site.build()


@pytest.mark.parametrize("keys", ["", "q"])
def test_review_without_answers_changes_nothing(site, monkeypatch, keys):
    before = site.post("The mean error is 14.63.", SCRIPT).files("posts")
    assert review(site, monkeypatch, keys).status == 1 and site.files("posts") == before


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
