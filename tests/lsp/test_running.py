"""Opening runs nothing. A command does."""

import shutil
import sys
from contextlib import suppress

import psutil

from pinpress.gathering.caching import open_store
from tests.lsp.client import Editor

TELLING = """
import os, sys
open("ran", "w").close()
print("Content-Length: 5", flush=True)
os.write(1, b"noise\\n")
loss = 0.416207 + len(sys.stdin.read())
"""


class Mark:
    """Makes a file when it is unpickled."""

    def __init__(self, path):
        self.path = str(path)

    def __reduce__(self):
        return open, (self.path, "w")


def test_opening_runs_and_writes_nothing_and_the_command_runs_the_post(site, editor):
    site.post("It is [0.5](=s.loss).", TELLING)
    before = site.files(".")
    post = editor.open(site.root / "posts/a.md")
    assert [code for code, _ in post.underlined] == ["out-of-date"]
    assert "code/s.py has not been run here" in post.diagnostics[0]["message"]
    assert site.files(".") == before
    assert not (site.root / ".pinpress").exists()
    post.fix("---", "Run the document's code").comes_to("drift", "unpinned")
    assert (site.root / "ran").exists()
    assert editor.messages == ["pinpress: running code/s.py", "pinpress: ran code/s.py"]


def test_cells_run_as_they_are_typed_and_a_failure_stands_at_its_line(project, editor):
    text = "Start.\n\n```{python}\nrate = 1 / 0\n```\n\nIt is [0.25](=rate).\n"
    paper = editor.open(project.root / "a.qmd", text)
    assert paper.underlined == [("out-of-date", "Start.")]
    paper.run().comes_to("script-failed")
    assert paper.underlined == [("script-failed", "1 / 0")]
    assert paper.type("Start.", "One.\n\nTwo.").underlined == [("script-failed", "1 / 0")]
    paper.type("1 / 0", "1 / 5").run().comes_to("drift")


def test_a_cache_that_another_user_wrote_is_not_loaded(site, editor, monkeypatch, tmp_path):
    site.post("It is [0.416](=s.loss).", "loss = 0.416207")
    with monkeypatch.context() as other:
        other.setattr("platformdirs.user_cache_path", lambda name: tmp_path / "other" / name)
        open_store(site.root, "runs").put("code/s.py", Mark(tmp_path / "loaded"))
    post = editor.open(site.root / "posts/a.md")
    post.comes_to("out-of-date")
    post.run().comes_to("unpinned")
    assert not (tmp_path / "loaded").exists()


def test_nor_is_one_that_was_copied_from_another_folder(site, editor, tmp_path):
    open_store(tmp_path / "origin", "runs").put("code/s.py", Mark(tmp_path / "loaded"))
    shutil.copytree(tmp_path / "origin/.pinpress", site.root / ".pinpress")
    post = editor.open(site.post("It is [0.4](=s.loss).", "loss = 0.4").root / "posts/a.md")
    assert [code for code, _ in post.underlined] == ["out-of-date"]
    assert not (tmp_path / "loaded").exists()


def test_the_users_own_entry_is_loaded(site, tmp_path):
    open_store(site.root, "runs").put("key", Mark(tmp_path / "loaded"))
    open_store(site.root, "runs").only_own().get("key").close()
    assert (tmp_path / "loaded").exists()


def test_what_a_library_prints_stays_out_of_the_stream(project, as_this_user):
    program = """if True:
        import os, pinpress, pinpress.gathering.subjects as s
        verdict = s.Subject.verdict
        def noisy(subject, **options):
            print("chatter", flush=True), os.write(1, b"from C\\n")
            assert "boom" not in subject.document.source.text
            return verdict(subject, **options)
        s.Subject.verdict = noisy
        pinpress.main()
    """
    editor = Editor(as_this_user, program=("-c", program))
    try:
        text = editor.open(project.root / "a.md", "So 12 + 13 = 26. boom")
        assert "pinpress failed on this text" in text.diagnostics[0]["message"]
        assert text.type("boom", "").underlined == [("arithmetic", "26")]
    finally:
        assert editor.quit() == 0


def test_without_the_extra_it_says_how_to_install_it(site, monkeypatch):
    monkeypatch.setitem(sys.modules, "pygls", None)
    status, text = site.cli("lsp")
    assert status == 2
    assert 'pip install "PATH/TO/pinpress[lsp]"' in text


def start_a_long_run(site, editor, wait_until):
    script = 'import os, time\nopen("pid", "w").write(str(os.getpid()))\ntime.sleep(600)'
    post = editor.open(site.post("It waits.", script).root / "posts/a.md")
    editor.start("workspace/executeCommand", {"command": "pinpress.run", "arguments": [post.uri]})
    pid = int(wait_until(lambda: (site.root / "pid").exists() and site.read("pid")))
    return post, psutil.Process(pid)


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def test_typing_goes_on_during_a_run_and_closing_stops_it(site, editor, wait_until):
    post, script = start_a_long_run(site, editor, wait_until)
    assert ("arithmetic", "26") in post.type("It waits.", "So 12 + 13 = 26.").underlined
    assert "running already" in post.run().editor.messages[-1]
    editor.notify("textDocument/didClose", textDocument=post.id)
    editor.until(lambda: "was stopped" in editor.messages[-1])
    wait_until(lambda: has_ended(script))


def test_nothing_outlives_an_editor_that_crashes(site, as_this_user, wait_until):
    editor = Editor(as_this_user)
    _, script = start_a_long_run(site, editor, wait_until)
    editor.process.stdin.close()
    assert editor.process.wait(60) == 1
    wait_until(lambda: has_ended(script))
