"""Opening runs nothing. A command does."""

import sys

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
    assert "skipped-file" in [code for code, _ in paper.underlined]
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
