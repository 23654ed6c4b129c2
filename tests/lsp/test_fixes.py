"""Quick fixes: prose goes through the editor, and answers into the snapshot."""

from pinpress.gathering.locking import writing
from tests.lsp.conftest import SCRIPT, commit


def saved(site, post):
    site.write({"posts/a.md": post.text.encode()})
    return site


def test_a_drifted_number_is_mended_in_the_editor_and_not_on_disk(site, post):
    site.replace("code/s.py", "0.416207", "0.418207")
    site.check()
    post.comes_to("drift", "output-changed")
    post.fix("0.416", "Fix: 0.416 → 0.418")
    assert "is 0.418." in post.text
    assert "is 0.416." in site.read("posts/a.md")


def test_a_picked_source_rewrites_the_number_and_binds_it(site, post):
    post.type("More to come.", "The lasso loss is 0.52.").fix("0.52", "Change 0.52 to 0.50")
    assert "The lasso loss is 0.50." in post.text
    post.comes_to()
    assert "lasso" not in site.read("posts/a.md")
    assert ("0.50", "bound") in saved(site, post).accounts()
    assert site.codes() == []


def test_given_is_kept_in_the_snapshot_and_leaves_the_prose_plain(site, post):
    text = post.type("More to come.", "They report 7.77.").text
    post.fix("7.77", "is given").comes_to()
    assert post.text == text
    assert ("7.77", "given") in saved(site, post).accounts()


def test_the_likelier_answer_comes_first(post):
    post.type("More to come.", "My rent is 7.77 a day. The lasso loss is 0.520.")
    assert next(iter(post.actions("7.77"))) == "7.77 is given: it is no result"
    assert next(iter(post.actions("0.520"))) == "Change 0.520 to 0.502: s.loss['lasso']"


def test_a_first_answer_says_that_it_starts_a_snapshot_and_asks_nothing_new(project, editor):
    results = "model,accuracy\nridge,0.8041\nlasso,{}\nforest,0.7713\n"
    prose = "Lasso does best, with an accuracy of 0.8132.\n\nWe have 7,043 customers.\n"
    project.write({"results.csv": results.format(0.8132), "README.md": prose})
    commit(project)
    project.write({"results.csv": results.format(0.8177)})
    commit(project)
    readme = editor.open(project.root / "README.md")
    assert not [title for title in readme.actions("Lasso") if "Confirm" in title]
    readme.fix("7,043", "is given: it is no result (starts README.pins)").comes_to("drift")
    result = project.check("README.md")
    assert [p.code for p in (*result.problems, *result.warnings)] == ["drift"]


def test_given_can_be_written_into_the_text(post):
    post.type("More to come.", "They report 7.77.").fix("7.77", "Mark it in the text")
    assert "[7.77](=given)" in post.text
    assert post.underlined == []


def test_bind_this_writes_a_claim_that_holds(post):
    post.type("More to come.", "Accuracy is 93.7%, and the rmse of boosting is 2.72.")
    for number in ("0.416", "93.7", "2.72"):
        post.fix(number, "Bind this")
    assert "[0.416](=s.loss['ridge'])" in post.text
    assert "[93.7%](=s.accuracy)" in post.text
    assert "[2.72](=s.scores.loc['boosting', 'rmse'])" in post.text
    assert post.underlined == []


def test_bind_this_spells_out_a_gap(post):
    post.type("More to come.", "The lasso loss is 0.0861 higher than the ridge loss.")
    post.fix("0.0861", "Bind this")
    assert "[0.0861](=s.loss['lasso'] - s.loss['ridge'])" in post.text


def test_no_claim_is_offered_where_it_would_not_be_one(post):
    post.type("is 0.416.", "is $x = 0.416$.")
    assert "0.416207" in post.hover("0.416")
    assert not [title for title in post.actions("0.416") if "Bind" in title]


def test_a_passage_is_confirmed_or_marked_as_independent(site, editor):
    prose = "Ridge does well, with a loss of 0.416.\n\nLasso trails the ridge loss badly.\n"
    site.write({"site.toml": 'reread = "all"\n'}).post(prose, SCRIPT).pin()
    site.replace("code/s.py", "0.416207", "0.716207")
    site.check()
    post = editor.open(site.root / "posts/a.md")
    assert [code for code, _ in post.underlined].count("reread") == 2
    post.fix("Ridge", "it is right (with 0.416 → 0.716)")
    assert "0.716" in post.text
    post.fix("trails", "never ask again").comes_to("output-changed")
    assert saved(site, post).pin().codes() == []


def test_an_edit_that_the_editor_refuses_records_nothing(site, editor, post):
    pins, editor.makes_edits = site.read("posts/a.pins"), False
    post.type("More to come.", "The lasso loss is 0.52.").fix("0.52", "Change 0.52")
    assert site.read("posts/a.pins") == pins
    assert "did not make the edit" in editor.messages[-1]


def test_an_answer_to_older_text_is_not_taken(site, editor, post):
    pins = site.read("posts/a.pins")
    action = post.type("More to come.", "They report 7.77.").action("7.77", "is given")
    post.type("7.77", "8.88")
    editor.request("workspace/executeCommand", **action["command"])
    assert site.read("posts/a.pins") == pins
    assert "the text has changed" in editor.messages[-1]


def test_an_answer_to_older_results_is_not_taken(site, editor, post):
    action = post.type("More to come.", "The lasso loss is 0.52.").action("0.52", "Change 0.52")
    site.replace("code/s.py", "0.502335", "0.552335")
    site.check()
    editor.request("workspace/executeCommand", **action["command"])
    assert "0.52." in post.text
    assert "have changed" in editor.messages[-1]


def test_an_answer_waits_for_a_commands_lock_and_typing_does_not(site, editor, post):
    pins = site.read("posts/a.pins")
    action = post.type("More to come.", "They report 7.77.").action("7.77", "is given")
    with writing([site.root / "posts"]):
        reply = editor.start("workspace/executeCommand", action["command"])
        editor.until(lambda: any("waiting for another" in m for m in editor.messages))
        assert "0.416207" in post.hover("0.416")
        assert site.read("posts/a.pins") == pins
    assert "error" not in reply.result(60)
    assert "7.77" in site.read("posts/a.pins")


def test_a_number_in_a_claim_is_offered_only_the_claims_own_fix(post):
    post.type("More to come.", "It is [0.503](=s.loss['lasso']).\n\nOr [0.937](=given).")
    assert list(post.actions("0.503")) == ["Fix: 0.503 → 0.502"]
    assert not list(post.actions("0.937"))


def test_corrected_words_are_saved_before_they_are_confirmed(site, editor):
    prose = "Ridge wins, by its loss.\n\nThe lasso loss is 0.502.\n"
    site.write({"site.toml": 'reread = "all"\n'}).post(prose, SCRIPT).pin()
    site.replace("code/s.py", "0.416207", "0.716207")
    site.check()
    pins, post = site.read("posts/a.pins"), editor.open(site.root / "posts/a.md")
    assert {d["severity"] for d in post.diagnostics if d["code"] == "reread"} == {1}
    post.type("Ridge wins, by its loss", "Lasso comes out ahead").fix("Lasso", "it is right")
    assert "save the document first" in editor.messages[-1]
    assert site.read("posts/a.pins") == pins
    saved(site, post)
    post.fix("Lasso", "it is right")
    assert site.read("posts/a.pins") != pins
    assert "ahead" not in site.read("posts/a.pins")


def test_a_wrong_sum_is_offered_its_own_result(post):
    post.type("More to come.", "The gap is 0.502 − 0.416 = 0.486.")
    changes = [title for title in post.actions("0.486") if title.startswith("Change")]
    assert changes == ["Change 0.486 to 0.086: what the sum gives"]
    assert "= 0.086." in post.fix("0.486", "what the sum gives").text
