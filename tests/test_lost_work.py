"""No command loses what another command, an editor or the author has written."""

import json
import os
import subprocess
import sys
import threading
import time

import pytest

from pinpress.documents import swapping
from pinpress.documents.editing import write_unless_changed
from pinpress.files import drafted, replace_file
from pinpress.gathering.locking import writing
from pinpress.model.problems import SiteError

pytestmark = pytest.mark.own_workers

linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
PINPRESS = [sys.executable, "-m", "pinpress"]


def start(folder, *arguments):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    environment = os.environ | {"PYTHONUNBUFFERED": "1"}
    return subprocess.Popen(
        [*PINPRESS, *arguments], cwd=folder, text=True, env=environment, **pipes
    )


def prose(name, loss):
    return f"Document {name}. The loss is [{loss}](=r.loss), and the gain is 0.7315.\n"


def results(loss):
    return {"r.json": json.dumps({"loss": loss, "gain": 0.7315})}


def drafts(folder):
    return [path.name for path in folder.rglob("*.tmp")]


@pytest.mark.parametrize("with_a_lock", [True, False])
def test_commands_in_one_folder_each_write_their_own_files(project, monkeypatch, with_a_lock):
    if not with_a_lock:  # a cache that can't be made
        monkeypatch.setenv("XDG_CACHE_HOME", str(project.root / "r.json"))
    groups = [[f"{letter}{n}.md" for n in range(20)] for letter in "abc"]
    names = [name for group in groups for name in group]
    project.write({name: prose(name, 0.416) for name in names} | results(0.527))
    for command in ("fix", "pin"):
        for process in [start(project.root, command, *g, "--against", "r.json") for g in groups]:
            text = process.communicate()[0]
            assert process.returncode == 0, text
    for name in names:
        assert project.read(name) == prose(name, 0.527)
        assert f'of "{name}"' in project.read(name.replace(".md", ".pins"))
    assert drafts(project.root) == [] and not (project.root / ".pinpress").exists()


@pytest.mark.parametrize("command", ["fix", "pin", "review"])
def test_a_second_command_waits_wherever_it_was_typed(project, command):
    project.write({"docs/a.md": "The loss is [0.416](=r.loss).", "docs/r.json": '{"loss": 0.527}'})
    with start(project.root, "review", "docs/a.md", "--against", "docs/r.json") as first:
        assert any("0.527" in line for line in first.stdout)
        second = start(project.root / "docs", command, "a.md", "--against", "r.json")
        assert "waiting for another pinpress command" in second.stdout.readline()
        looking = start(project.root / "docs", "fix", "--dry-run", "a.md", "--against", "r.json")
        assert "would fix" in looking.communicate()[0]
        first.communicate("y\n")
    text = second.communicate()[0]
    assert second.returncode == 0 and "0.416" not in text, text
    assert project.read("docs/a.md") == "The loss is [0.527](=r.loss)."


class Busy(Exception):
    pass


def is_locked(*paths):
    def refuse():
        raise Busy

    try:
        with writing(paths, refuse):
            return False
    except Busy:
        return True


def test_a_lock_covers_a_repository_or_else_a_folder(project):
    project.write(dict.fromkeys(("r/.git/HEAD", "r/x/a.md", "p/a.md", "q/a.md"), ""))
    root = project.root
    with writing([root / "r/x/a.md", root / "p/a.md"]):
        assert is_locked(root / "r/README.md") and is_locked(root / "q/a.md", root / "p/b.md")
        assert not is_locked(root / "q/a.md")
    assert not is_locked(root / "r/x/a.md", root / "p/a.md")


def test_a_snapshot_that_changes_during_a_review_is_left_alone(project):
    project.write({"a.md": prose("a", 0.416)} | results(0.416))
    arguments = ("a.md", "--against", "r.json")
    assert project.cli("pin", *arguments).status == 0
    with start(project.write(results(0.527)).root, "review", *arguments) as process:
        assert any("0.527" in line for line in process.stdout)
        project.replace("a.pins", "The loss", "Our loss")
        merged = project.read("a.pins")
        assert "the snapshot changed" in process.communicate("y\n")[0]
    assert project.read("a.pins") == merged


def in_place(path, text):
    path.write_text(text)


def by_renaming(path, text):
    path.with_name("saving").write_text(text)
    os.rename(path.with_name("saving"), path)


def saving_before(monkeypatch, owner, name, *saves):
    """An editor saves just before each of the first calls of this function."""
    real, left = getattr(owner, name), list(saves)

    def late(*arguments):
        if left:
            left.pop(0)()
        return real(*arguments)

    monkeypatch.setattr(owner, name, late)


@pytest.mark.parametrize("save", [in_place, by_renaming])
@pytest.mark.parametrize(
    "moment", [(os, "fsync"), pytest.param((swapping, "_exchange"), marks=linux)]
)
def test_a_save_at_the_last_moment_is_kept(project, monkeypatch, save, moment):
    project.write({"a.md": prose("a", 0.416)} | results(0.527))
    saving_before(monkeypatch, *moment, lambda: save(project.root / "a.md", "Saved."))
    outcome = project.cli("fix", "a.md", "--against", "r.json")
    assert outcome.status == 1 and "changed while it was being checked" in outcome.text
    assert project.read("a.md") == "Saved." and drafts(project.root) == []


@linux
@pytest.mark.parametrize("save", [in_place, by_renaming])
def test_of_two_saves_the_later_is_kept(tmp_path, monkeypatch, save):
    (file := tmp_path / "a.md").write_text("old")
    saves = (lambda: save(file, "first")), (lambda: save(file, "second"))
    saving_before(monkeypatch, swapping, "_exchange", *saves)
    with pytest.raises(SiteError):
        write_unless_changed(tmp_path, "a.md", b"old", b"new")
    assert file.read_text() == "second" and drafts(tmp_path) == []


@linux
def test_a_save_that_has_only_opened_the_file_is_kept(tmp_path):
    (file := tmp_path / "a.md").write_text("old")
    with file.open("r+") as editor:
        with pytest.raises(SiteError, match="open for writing"):
            write_unless_changed(tmp_path, "a.md", b"old", b"new")
        editor.write("saved")
    with file.open():  # a reader is no obstacle
        write_unless_changed(tmp_path, "a.md", b"saved", b"new")
    assert file.read_text() == "new"


@pytest.mark.parametrize("links", [True, False])
def test_where_names_cannot_be_exchanged(tmp_path, monkeypatch, links):
    def refuse(*_):
        raise PermissionError

    (file := tmp_path / "a.md").write_text("old")
    monkeypatch.setattr(swapping, "_exchange", lambda *_: False)
    monkeypatch.setattr(os, "link", os.link if links else refuse)
    write_unless_changed(tmp_path, "a.md", b"old", b"new")
    assert file.read_text() == "new"
    moment = "replace" if links else "fsync"
    saving_before(monkeypatch, os, moment, lambda: in_place(file, "saved"))
    with pytest.raises(SiteError):
        write_unless_changed(tmp_path, "a.md", b"new", b"newer")
    assert file.read_text() == "saved" and drafts(tmp_path) == []


REWRITER = """
import sys
from contextlib import suppress
from pathlib import Path
from pinpress.documents.editing import write_unless_changed
from pinpress.model.problems import SiteError

while not Path("stop").exists():
    before = Path("a.md").read_bytes()
    if before.endswith(b";"):
        with suppress(SiteError):
            write_unless_changed(Path(), "a.md", before, before + b" fixed")
"""


@linux
@pytest.mark.parametrize("save", [in_place, by_renaming])
def test_no_save_is_lost_to_a_process_that_keeps_rewriting(tmp_path, save, wait_until):
    (file := tmp_path / "a.md").write_text("start;")
    with subprocess.Popen([sys.executable, "-c", REWRITER], cwd=tmp_path) as process:
        try:
            wait_until(lambda: "fixed" in file.read_text())
            for n in range(150):
                save(file, f"draft {n};")
                time.sleep(n % 15 / 5000)  # so that the next save meets each step of the rewrite
                save(file, f"save {n};")
                wait_until(lambda n=n: file.read_text() == f"save {n}; fixed", seconds=20)
        finally:
            (tmp_path / "stop").touch()
    assert process.returncode == 0 and drafts(tmp_path) == []


def test_threads_that_write_one_folder_do_not_mix_their_files(tmp_path):
    def write(name):
        for _ in range(30):
            replace_file(tmp_path / name, name.encode(), durable=True)
            seen.append((tmp_path / name).read_text() == name)

    seen, threads = [], [threading.Thread(target=write, args=[name]) for name in "abc"]
    for step in (threading.Thread.start, threading.Thread.join):
        list(map(step, threads))
    assert seen == [True] * 90


def test_only_a_draft_that_was_abandoned_is_cleared_away(tmp_path, monkeypatch):
    (tmp_path / ".pinpress-notes.tmp").write_text("the author's")
    with drafted(tmp_path / "a.md", b"a", durable=True) as draft:
        replace_file(tmp_path / "b.md", b"b", durable=True)
        assert draft.exists()
        later = time.time() + 3600
        monkeypatch.setattr(time, "time", lambda: later)
        replace_file(tmp_path / "b.md", b"b", durable=True)
        assert drafts(tmp_path) == [".pinpress-notes.tmp"]


OWN = {
    "notes.txt": b"why it is frozen",
    "figure-0123456789abcdef.svg": b"<svg>drawn by the author</svg>",
    "raw/results.json": b"{}",
    ".gitattributes": b"* -text\n*.svg filter=lfs\n",
}


@pytest.mark.parametrize("name", OWN)
def test_freezing_and_thawing_keep_the_authors_files(site, name):
    site.post("It is [0.5](=s.x).", "x = 0.5").pin().cli("freeze", "a")
    site.write({f"posts/a.frozen/{name}": OWN[name]})
    assert site.cli("freeze", "a").status == 0
    outcome = site.cli("freeze", "--thaw", "a")
    assert outcome.status == 0 and outcome.text.split()[-1] == name.partition("/")[0]
    assert site.files("posts/a.frozen") == {name: OWN[name]}
    assert site.write({"code/s.py": "x = 0.7"}).codes() == ["drift"]  # it runs again


@pytest.mark.parametrize("flags", [[], ["--thaw"]])
def test_an_index_of_the_authors_is_neither_overwritten_nor_deleted(site, flags):
    site.post("x", "x = 0.5").write({"posts/a.frozen/results.json": '{"loss": 0.4}'})
    outcome = site.cli("freeze", *flags, "a")
    assert outcome.status == 1 and "did not write this file" in outcome.text
    assert site.files("posts/a.frozen") == {"results.json": b'{"loss": 0.4}'}


@pytest.mark.parametrize("flags", [[], ["--thaw"]])
def test_a_damaged_index_is_still_replaced_or_removed(site, flags):
    site.post("x", "x = 0.5").pin().cli("freeze", "a")
    site.write({"posts/a.frozen/results.json": ""})
    assert site.cli("freeze", *flags, "a").status == 0 and site.codes() == []
