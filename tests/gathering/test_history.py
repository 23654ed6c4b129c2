"""A document with no snapshot is compared with its git history, or with its saved outputs."""

import shutil
import subprocess
import sys

import pytest

from pinpress.gathering.subjects import Subject
from tests.conftest import REPOSITORY, Site, posix

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="needs git")
PROSE = "md:That comes to 0.842 on the held-out half."


def git(site, *arguments):
    who = [
        "-c",
        "user.name=A",
        "-c",
        "user.email=a@example.org",
        "-c",
        "protocol.file.allow=always",
    ]
    done = subprocess.run(["git", *who, *arguments], cwd=site.root, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def commit(site):
    git(site, "add", ".")
    git(site, "commit", "--allow-empty", "-m", "Work")
    return git(site, "rev-parse", "HEAD")[:7]


def fit(site, value, *more, path="fit.ipynb", code="model.score(x, y)", prose=PROSE):
    return site.notebook((code, [{"text/plain": value}]), prose, *more, path=path)


def found(site, *arguments):
    report = site.json("check", *(arguments or ["."]))
    return [(p["code"], p["message"], p.get("note")) for p in report["problems"]]


DRIFT = ("drift", "the prose says 0.842, the code gives 0.317")


@pytest.fixture
def repo(project):
    """Its one commit has a notebook whose prose is true."""
    git(project, "init")
    fit(project, "0.8421")
    commit(project)
    return project


def test_a_rerun_is_caught_before_it_is_committed_and_fix_mends_it(repo):
    assert found(repo) == []
    [(*drift, note)] = found(fit(repo, "0.3172"))
    assert tuple(drift) == DRIFT and note.endswith("the last commit")
    assert found(repo, ".", "--no-history") == []
    assert repo.cli("fix", ".").status == 0
    assert "comes to 0.317 on" in repo.read("fit.ipynb") and found(repo) == []
    assert not list(repo.root.glob("*.pins")) and not (repo.root / ".pinpress").exists()


def test_it_goes_back_through_a_rename_and_edited_code_and_says_when(repo):
    fit(repo, "0.3172", code="model.score(x, y)  # again")
    moved = commit(repo)
    (repo.root / "my notes").mkdir()
    git(repo, "mv", "fit.ipynb", "my notes/the fit.ipynb")
    commit(repo)
    before = repo.files(".")
    assert f"  note: it gave 0.842 until {moved} (20" in repo.cli("check", ".").text
    assert repo.files(".") == before


@pytest.mark.parametrize(("later", "codes"), [(18, ["drift"]), (19, [])])
def test_it_looks_at_twenty_versions(repo, later, codes):
    for n in range(later + 1):
        commit(fit(repo, "0.3172", f"md:Note {'x' * n}."))
    assert [code for code, _, _ in found(repo)] == codes


def test_since_compares_with_that_revision_alone(repo):
    base = git(repo, "rev-parse", "HEAD")
    commit(fit(repo, "0.3172"))
    assert found(repo, ".", "--since", "HEAD") == []
    assert [problem[:2] for problem in found(repo, ".", "--since", base)] == [DRIFT]
    assert f"fix fit.ipynb --since {base}`" in repo.cli("check", ".", "--since", base).text
    outcome = repo.cli("check", ".", "--since=--output=x")
    assert outcome.status == 2 and "no revision" in outcome.text and not (repo.root / "x").exists()


@pytest.mark.parametrize(
    ("value", "prose"),
    [
        ("0.3172", "md:That comes to 0.317 on the held-out half."),
        ("0.3172", "md:That comes to [0.842](=given) on the held-out half."),
        ("0.3172", "md:A paper of 1998 had 0.842."),
        ("0.8423", PROSE),
    ],
)
def test_these_are_no_drift(repo, value, prose):
    assert found(fit(repo, value, prose=prose)) == []


def test_a_cell_that_is_gone_says_nothing_of_its_number(repo):
    assert found(fit(repo, "count: 17 of 912", code="report(counts, style='long')")) == []


def test_a_file_of_results_is_read_at_the_same_revision(repo):
    listed = '[tool.pinpress.documents]\n"README.md" = ["out/r.json"]\n'
    repo.write({"pyproject.toml": listed, "README.md": "It reaches 84.2% on average."})
    commit(repo.write({"out/r.json": '{"score": 0.8421}'}))
    moved = commit(repo.write({"out/r.json": '{"score": 0.3172}'}))
    [(_, message, note)] = found(repo, "README.md")
    assert "gives 31.7%" in message and f"until {moved}" in note


def test_reread_is_a_warning_against_head_alone(repo):
    def scores(ridge):
        cell = ("report()", [f"ridge auc {ridge}\nlasso auc 0.774\n"])
        return repo.notebook(cell, "md:Ridge wins.", path="fit.ipynb")

    commit(scores(0.812).write({"pyproject.toml": '[tool.pinpress]\nreread = "strict"\n'}))
    report = scores(0.731).json("check", ".")
    assert report["problems"] == [] and [w["code"] for w in report["warnings"]] == ["reread"]
    commit(repo)
    assert repo.json("check", ".")["warnings"] == []


def test_a_snapshot_outranks_history(repo):
    fit(repo, "0.3172").cli("pin", "fit.ipynb", "--accept")
    assert found(repo) == []


def test_run_compares_with_the_saved_outputs(project):
    fit(project, "0.8421", code="round(2 / 6.305, 4)")
    assert found(project) == []
    assert found(project, ".", "--run") == [(*DRIFT, "it gave 0.842 in the saved outputs")]


@pytest.mark.parametrize("old", ["{ <<<<", "version https://git-lfs.github.com/spec/v1\n", "[1]"])
def test_an_old_version_that_is_no_notebook_is_passed_over(repo, old):
    commit(repo.write({"fit.ipynb": old}))
    outcome = fit(repo, "0.3172").cli("check", ".")
    assert "it gave 0.842 until" in outcome.text and "were passed over" in outcome.text


def test_a_shallow_clone_says_so(repo, tmp_path, capsys):
    commit(fit(repo, "0.3172"))
    git(repo, "clone", "--depth=1", repo.root.as_uri(), str(tmp_path / "shallow"))
    outcome = Site(tmp_path / "shallow", capsys).cli("check", "fit.ipynb")
    assert outcome.status == 0 and "this clone is shallow" in outcome.text


def test_a_worktree_and_a_submodule_have_their_history(repo, tmp_path, capsys):
    commit(fit(repo, "0.3172"))
    git(repo, "worktree", "add", str(tmp_path / "tree"))
    outer = Site(tmp_path / "outer", capsys)
    git(outer, "init")
    git(outer, "submodule", "add", repo.root.as_uri(), "inner")
    for site, path in ((Site(tmp_path / "tree", capsys), "fit.ipynb"), (outer, "inner/fit.ipynb")):
        assert [problem[:2] for problem in found(site, path)] == [DRIFT]


def test_with_no_repository_no_commit_or_no_git_it_says_so(project, monkeypatch):
    assert "no git history" in fit(project, "0.8421").cli("check", ".").text
    assert project.cli("check", ".", "--since", "main").status == 2
    git(project, "init")
    assert "no git history" in project.cli("check", ".").text
    monkeypatch.setenv("PATH", "")
    outcome = project.cli("check", ".")
    assert outcome.status == 0 and "git is not installed" in outcome.text


@posix
def test_as_a_hook_it_stops_the_commit_of_a_rerun(repo):
    assert (
        "entry: pinpress check --changed\n" in (REPOSITORY / ".pre-commit-hooks.yaml").read_text()
    )
    hook = repo.root / ".git/hooks/pre-commit"
    hook.write_text(
        f"#!/bin/sh\nXDG_CACHE_HOME=.git/c '{sys.executable}' -m pinpress check --changed fit.ipynb"
    )
    hook.chmod(0o755)
    with pytest.raises(AssertionError, match=r"error\[drift\]"):
        commit(fit(repo, "0.3172"))


def test_a_verdict_is_kept_until_the_notebook_its_snapshot_or_history_changes(repo, monkeypatch):
    checked, verdict = [], Subject.verdict
    monkeypatch.setattr(Subject, "verdict", lambda *a, **k: checked.append(1) or verdict(*a, **k))

    def again(*arguments):
        checked.clear()
        return [code for code, *_ in found(repo, ".", *arguments)], bool(checked)

    assert (again(), again(), again("--fresh")) == (([], True), ([], False), ([], True))
    fit(repo, "0.3172")
    assert (again(), again()) == ((["drift"], True), (["drift"], False))
    commit(repo)
    assert (again(), again("--no-history")) == ((["drift"], True), ([], True))
    repo.write({"fit.pins": "<<<<<<< HEAD\n"})
    assert again("--no-history")[0]


@pytest.mark.parametrize(
    "setting",
    [
        "log.showRoot=false",
        "i18n.logOutputEncoding=UTF-16",
        "color.ui=always",
        "diff.orderFile=nowhere",
        "format.pretty=oneline",
        "diff.renames=false",
        "log.diffMerges=off",
        *(f"GIT_{kind}_PATHSPECS=1" for kind in ("ICASE", "GLOB", "NOGLOB")),
    ],
)
def test_the_users_settings_of_git_change_nothing(repo, monkeypatch, setting):
    commit(fit(repo, "0.3172"))
    name, value = setting.split("=")
    monkeypatch.setenv(name, value) if name.isupper() else git(repo, "config", name, value)
    assert [problem[:2] for problem in found(repo)] == [DRIFT]


def test_a_repository_that_git_refuses_is_reported_with_the_reason(repo, monkeypatch):
    commit(fit(repo, "0.3172"))
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(repo.root / "none"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    assert "would not read the history: detected dubious ownership" in repo.cli("check", ".").text
    status, text = repo.cli("check", ".", "--since", "HEAD")
    assert status == 2 and "dubious ownership" in text and "no revision" not in text


@pytest.mark.parametrize("flags", [(), ("--since", "HEAD~")])
def test_what_a_partial_clone_lacks_is_said_and_not_remembered(repo, tmp_path, capsys, flags):
    commit(fit(repo, "0.3172", "md:No other test has this commit in the cache."))
    git(repo, "config", "uploadpack.allowFilter", "true")
    git(repo, "clone", "--filter=blob:none", repo.root.as_uri(), str(tmp_path / "partial"))
    clone = Site(tmp_path / "partial", capsys)
    for _ in range(2):
        status, text = clone.cli("check", "fit.ipynb", *flags)
        assert status == 0 and "were passed over" in text
    git(clone, "show", "HEAD~:fit.ipynb")
    assert [problem[:2] for problem in found(clone, "fit.ipynb", *flags)] == [DRIFT]


def test_it_says_when_outputs_were_stripped_or_versions_left_unread(repo):
    assert "history" not in repo.cli("check", ".").text
    for n in range(20):
        commit(fit(repo, "0.3172", f"md:Note {'x' * n}."))
    assert all("history was cut short" in repo.cli("check", ".").text for _ in range(2))
    commit(repo.notebook("model.score(x, y)", PROSE, path="fit.ipynb"))
    assert "committed without their outputs" in fit(repo, "0.3172").cli("check", ".").text
