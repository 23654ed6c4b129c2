"""Problems and questions are underlined in text that is not saved."""

import pytest

from tests.lsp.client import Editor
from tests.lsp.conftest import SCRIPT

ERROR, WARNING, INFORMATION, HINT = 1, 2, 3, 4


def test_a_wrong_number_is_underlined_until_it_is_put_right(site, post):
    saved = site.files("posts")
    assert post.underlined == []
    [found] = post.type("0.416", "0.461").diagnostics
    assert (post.within(found["range"]), found["severity"]) == ("0.461", ERROR)
    assert "0.416" in found["message"]
    assert "python build.py" not in found["message"]  # this site has no build.py
    assert post.type("0.461", "0.416").underlined == []
    assert site.files("posts") == saved


def test_it_says_what_check_says_of_the_same_text(site, post):
    post.type("More to come.", "We saw 7.77 and [0.9](=s.accuracy * 2), so 12 + 13 = 26.")
    shown = sorted((d["code"], d["message"].split("\n")[0]) for d in post.diagnostics)
    site.write({"posts/a.md": post.text.encode()})
    assert shown == sorted((p.code, p.message) for p in site.check().problems)
    assert {"unaccounted", "drift", "arithmetic"} <= {code for code, _ in shown}


def test_a_right_number_that_is_not_pinned_is_no_error(post):
    [found] = post.type("More to come.", "The lasso loss is 0.502.").diagnostics
    assert (found["code"], found["severity"]) == ("unpinned", INFORMATION)


def test_a_question_that_is_no_problem_is_a_hint(project, editor):
    project.write({"README.md": "See results.json. Accuracy is 0.9371, at a cost of 7.77.\n"})
    project.write({"results.json": '{"accuracy": 0.93714}'})
    readme = editor.open(project.root / "README.md")
    assert [(readme.within(d["range"]), d["severity"]) for d in readme.diagnostics] == [
        ("7.77", HINT)
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
def test_places_hold_with_wide_characters_and_crlf(site, as_this_user, encoding):
    site.post("The ridge loss is 0.416.\n", SCRIPT).pin()
    text = (
        site.read("posts/a.md")
        + "\n😀 损失 é\u2028\x0c 👩‍🔬 gives [0.111](=s.accuracy) here.\n\nEnd 😀 X.\n"
    )
    editor = Editor(as_this_user, encoding)
    try:
        post = editor.open(site.root / "posts/a.md", text.replace("\n", "\r\n"))
        assert post.underlined == [("drift", "0.111")]
        post.fix("0.111", "Fix").type("X", "[?](=s.acc").complete("😀 [?](=s.acc", "s.accuracy")
        assert post.text.endswith(
            " [0.937](=s.accuracy) here.\r\n\r\nEnd 😀 [0.937](=s.accuracy).\r\n"
        )
        assert post.underlined == []
        assert "0.93714" in post.hover("0.937")
    finally:
        assert editor.quit() == 0


def test_a_half_typed_document_gets_a_diagnostic_and_the_server_goes_on(post):
    assert [code for code, _ in post.type("[s.py]", "[s.py").underlined] == ["bad-input"]
    assert post.hover("0.416") is None
    assert post.type("[s.py", "[s.py]").underlined == []
    assert post.type("More", "[1.5](=s.loss[) \0").diagnostics[0]["code"] == "bad-input"
    assert post.type("\0", "").underlined == [("bad-claim", "[1.5](=s.loss[)")]


def test_text_past_the_limit_is_refused(post):
    [found] = post.type("More", "word " * 500_000).diagnostics
    assert "larger than the limit of 2 MB" in found["message"]


def test_a_file_that_is_not_on_disk_yet_is_checked(site, editor, post):
    new = editor.open(site.root / "posts/new.md", "Accuracy is [0.5](=s.accuracy).\n")
    assert ("drift", "0.5") in new.underlined


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "So 12 + 13 = 26.\n"),
        ("a.qmd", "---\ntitle: A\n---\n\nSo 12 + 13 = 26.\n"),
        ("a.py", "# %% [markdown]\n# So 12 + 13 = 26.\n"),
    ],
)
def test_each_format_is_checked_with_no_site(project, editor, name, text):
    assert editor.open(project.root / name, text).underlined == [("arithmetic", "26")]
    assert list(project.root.iterdir()) == []


def test_a_plain_script_is_no_document_until_it_has_cells(project, editor):
    script = editor.open(project.root / "a.py", "# So 12 + 13 = 26.\n")
    assert script.underlined == []
    assert script.type("# So", "# %% [markdown]\n# So").underlined == [("arithmetic", "26")]


def test_a_problem_in_another_file_stands_at_the_top_and_leads_there(site, post):
    site.write({"site.toml": 'title = "A"\nurl = \n'})
    post.comes_to("bad-input")
    [found] = post.diagnostics
    assert found["message"].startswith("site.toml:2: ")
    assert found["relatedInformation"][0]["location"]["uri"].endswith("/site.toml")


def test_closing_a_document_takes_its_underlines_away(editor, post):
    assert post.type("0.416", "0.461").underlined
    editor.notify("textDocument/didClose", textDocument=post.id)
    editor.until(lambda: editor.published[post.uri]["diagnostics"] == [])


def test_naming_another_script_brings_its_results(site, editor, post):
    site.write({"code/other.py": "gain = 0.25", "posts/b.md": "It is [0.25](=other.gain).\n"}).pin()
    assert "other" in post.type("More to come.", "[?](=)").completions("[?](=")
    post.type("(=)", "(=other.)").complete("(=other.", "other.gain")
    assert post.text.endswith("[0.25](=other.gain)\n")
    assert [code for code, _ in post.underlined] == ["output-changed"]
    post.type("[0.25](=other.gain)", "").comes_to()


def test_a_credential_is_shown_nowhere(site, editor):
    token = bytes.fromhex("68665f").decode() + "madeUp" * 6
    site.post(
        "The loss is 0.4162. [?](=", f'key = "{token}"\nprint(key, "loss", 4162 / 1e4)'
    ).check()
    post = editor.open(site.root / "posts/a.md")
    shown = [post.diagnostics, post.hover("0.4162"), post.hints(), list(post.actions("0.4162"))]
    shown.append(post.completions("[?](=")["s.key"])
    assert "****" in str(shown[:-1]) and "****" in str(shown[-1]), shown
    assert "madeUp" not in str(shown)


def test_what_an_edit_means_for_another_passage_shows_after_a_pause(site, editor):
    prose = "The ridge loss is 0.416. The lasso loss is 0.502.\n\nThe gap is 0.086.\n"
    site.post(prose, SCRIPT).check()
    post = editor.open(site.root / "posts/a.md")
    assert {code for code, _ in post.underlined} == {"unpinned"}
    site.write({"posts/a.md": post.type(prose.partition("\n")[0], "Hello.").text.encode()})
    codes = site.codes()
    assert "unaccounted" in codes
    post.comes_to(*codes)


def test_a_long_spell_of_typing_changes_nothing_that_is_said(post):
    first = post.type("0.416", "0.461").diagnostics
    for _ in range(110):
        assert post.type("come.", "come.").diagnostics == first
