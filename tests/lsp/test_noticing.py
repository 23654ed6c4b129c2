"""What changes on disk shows with no keystroke."""

from tests.lsp.conftest import SCRIPT, commit


def test_a_new_pin(site, editor):
    site.post("The ridge loss is 0.416.", SCRIPT).check()
    post = editor.open(site.root / "posts/a.md")
    assert {code for code, _ in post.underlined} == {"unpinned"}
    refreshes = editor.refreshes
    site.pin()
    post.comes_to()
    editor.until(lambda: editor.refreshes > refreshes)


def test_changed_data_and_then_a_finished_run(site, editor):
    site.write({"data/n.txt": "4162"})
    site.post("It is [0.416](=s.loss).", 'loss = int(open("data/n.txt").read()) / 10000').pin()
    post = editor.open(site.root / "posts/a.md")
    assert post.underlined == []
    site.write({"data/n.txt": "4192"})
    post.comes_to("out-of-date")
    assert "data/n.txt has changed" in post.diagnostics[0]["message"]
    assert "0.4162" in post.hover("0.416")
    site.check()
    post.comes_to("drift")


def test_nothing_is_rewritten_by_results_that_are_out_of_date(site, post):
    site.replace("code/s.py", "0.93714", "0.6")
    post.type("More to come.", "[0.5](=s.accuracy) [?](=").comes_to(
        "drift", "out-of-date", "bad-claim"
    )
    assert [d["severity"] for d in post.diagnostics if d["code"] == "drift"] == [3]
    assert list(post.actions("0.5")) == ["Run the document's code"]
    assert "additionalTextEdits" not in post.completions("[?](=")["s.accuracy"]


def test_a_changed_file_of_results(project, editor):
    project.write({"results.json": '{"accuracy": 0.93714}'})
    readme = editor.open(
        project.root / "README.md", "In results.json, [0.937](=results.accuracy).\n"
    )
    assert readme.underlined == []
    project.write({"results.json": '{"accuracy": 0.91714}'})
    readme.comes_to("drift")


def test_results_are_searched_for_again_as_the_text_grows(project, editor):
    project.write({"results.json": '{"accuracy": 0.93714}'})
    readme = editor.open(project.root / "README.md", "X\n")
    assert readme.underlined == []
    readme.type("X", "See results.json. Accuracy is 0.9371, at a cost of 7.77.")
    readme.comes_to("unaccounted")
    assert "0.93714" in readme.hover("0.9371")


def test_a_number_that_held_in_the_last_commit(project, editor):
    project.write({"results.json": '{"accuracy": 0.93714}', "README.md": "Accuracy is 0.9371.\n"})
    commit(project)
    project.write({"results.json": '{"accuracy": 0.93214}'})
    readme = editor.open(project.root / "README.md")
    assert readme.underlined == [("drift", "0.9371")]
    assert readme.type("Accuracy", "Hello.\n\nAccuracy").underlined == [("drift", "0.9371")]


def test_changed_settings(site, post):
    assert post.type("More to come.", "They report 7.77.").diagnostics[0]["severity"] == 1
    site.write({"site.toml": 'numbers = "lenient"\nignore = ["unaccounted"]\n'})
    post.comes_to()


def test_a_frozen_post_needs_no_cache_and_says_when_its_code_changes(site, editor):
    site.post("The ridge loss is 0.416.", SCRIPT).pin()
    assert site.cli("freeze", "a").status == 0
    (site.root / ".pinpress").rename(site.root / ".gone")
    post = editor.open(site.root / "posts/a.md")
    assert "0.416207" in post.hover("0.416")
    site.replace("code/s.py", "0.93714", "0.5")
    post.comes_to("frozen")


def test_a_save_shows_a_change_to_what_only_a_child_program_reads(site, editor):
    script = """
        import subprocess, sys
        code = "print(open('data/n.txt').read())"
        loss = float(subprocess.check_output([sys.executable, "-c", code]))
    """
    site.write({"data/n.txt": "0.4162"}).post("It is [0.416](=s.loss).", script).pin()
    post, other = editor.open(site.root / "posts/a.md"), editor.open(site.root / "posts/b.md", "B")
    assert post.underlined == []
    site.write({"data/n.txt": "0.5"})
    editor.notify("textDocument/didSave", textDocument=other.id)
    post.comes_to("out-of-date")


def test_an_edit_to_a_helper_module(site, editor):
    site.write({"code/helper.py": "loss = 0.4162"})
    site.post("It is [0.416](=s.loss).", "from helper import loss").pin()
    post = editor.open(site.root / "posts/a.md")
    assert post.underlined == []
    site.write({"code/helper.py": "loss = 0.5"})
    post.comes_to("out-of-date")
