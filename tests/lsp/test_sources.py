"""Receipts, definitions and inlay hints."""

import pytest

from tests.lsp.conftest import SCRIPT


def test_hovering_on_a_number_shows_its_receipt(post):
    receipt = post.hover("416")
    assert all(part in receipt for part in ("traced", "0.416207", "ridge", "code/s.py:2"))
    assert post.hover("ridge") is None


def test_hovering_on_a_claim_in_words_shows_the_values_compared(post):
    post.type("More to come", '[Ridge wins](=s.loss["ridge"] < s.loss["lasso"])')
    assert "0.416207 < 0.502335" in post.hover("wins")
    assert post.definitions("wins") == [("s.py", 2, SCRIPT.split("\n")[2])]


def test_what_a_script_prints_stays_text_in_a_receipt(site, editor):
    site.post("The loss is 0.4162.", 'print("` ![a](b) loss", 4162 / 10000)').pin()
    assert "`` s.py prints “` ![a](b) loss 0.4162” ``" in editor.open(
        site.root / "posts/a.md"
    ).hover("0.4162")


def test_a_printed_number_leads_to_its_print(site, editor):
    script = 'import math\n\nprint("start")\nprint(f"test error {math.pi / 7:.4f}")\n'
    site.post("The test error is 0.4488.", script).pin()
    [(name, line, _)] = editor.open(site.root / "posts/a.md").definitions("0.4488")
    assert (name, line) == ("s.py", 4)


def test_a_line_of_the_posts_own_code_is_followed_as_prose_moves_it(site, editor):
    site.post(
        "Start.\n\n```python run\nimport math\nrate = math.e / 9\n```\n\nIt is [0.302](=rate)."
    ).pin()
    post = editor.open(site.root / "posts/a.md")
    assert post.definitions("0.302") == [("a.md", 9, "rate = math.e / 9")]
    post.type("Start.", "One.\n\nTwo.")
    assert post.definitions("0.302") == [("a.md", 11, "rate = math.e / 9")]


@pytest.mark.parametrize(
    ("name", "results", "line"),
    [
        ("r.csv", "model,recall,f1\r\n\r\nridge,0.8123,0.7345\r\nlasso,0.6,0.8123\r\n", 4),
        ("r.json", '{"ridge": {"recall": 0.8123, "f1": 0.7},\n"lasso": {\n"f1": 0.8123}}', 3),
        ("r.json", '[{"model": "ridge", "f1": 0.8123},\n{"model": "lasso", "f1": 0.8123}]', 2),
        ("r.jsonl", '{"model": "ridge", "f1": 0.7}\n{"model": "lasso", "f1": 0.8123}\n', 2),
        ("r.log", "started\nridge recall 0.7\n😀 lasso f1 0.8123\n", 3),
    ],
)
def test_a_number_leads_to_its_place_in_a_file_of_results(project, editor, name, results, line):
    settings = f'[tool.pinpress.documents]\n"README.md" = ["{name}"]\n'
    project.write({name: results.encode(), "pyproject.toml": settings, "README.md": ""})
    readme = editor.open(project.root / "README.md", "The f1 of lasso is 0.8123.\n")
    assert readme.definitions("0.8123") == [(name, line, "0.8123")]


def test_a_claim_leads_to_its_key_in_a_json_file(project, editor):
    settings = '[tool.pinpress.documents]\n"README.md" = ["r.json"]\n'
    project.write(
        {
            "r.json": '{"a": {"f1": 0.25},\n"b": {"f1": 0.25}}',
            "pyproject.toml": settings,
            "README.md": "",
        }
    )
    readme = editor.open(
        project.root / "README.md", 'It is [0.25](=r.b["f1"]), or [2.5](=r.b["f1"] * 10).\n'
    )
    assert readme.definitions("0.25") == readme.definitions("2.5") == [("r.json", 2, "0.25")]


def test_a_number_with_no_source_leads_nowhere(post):
    assert post.type("More to come", "It took 7.77").definitions("7.77") == []


def test_hints_give_each_numbers_source(post):
    post.type("More to come.", "Accuracy is [0.937](=s.accuracy) in 2019, but 7.77 is not.")
    assert post.hints() == {"0.416": "← s.loss['ridge']", "[0.937](=s.accuracy)": "← code/s.py:3"}


def test_a_number_that_has_drifted_gets_no_receipt_that_vouches_for_it(site, post):
    site.replace("code/s.py", "0.416207", "0.418207")
    site.check()
    post.comes_to("drift", "output-changed")
    assert "does not agree" in post.hover("0.416")
    assert post.hints()["0.416"].startswith("≠")


def test_a_hint_has_the_label_alone_and_an_open_number_says_what_it_may_mean(project, editor):
    results = "model,recall,accuracy\nridge,0.5481,0.8041\nlasso,0.4973,0.7913\n"
    prose = "| model | recall | accuracy |\n|-|-|-|\n| ridge | 0.5481 | 0.8041 |\n"
    prose += "| lasso | 0.4973 | 0.7193 |\n\nSee scores.csv. Recall was 0.31."
    readme = editor.open(project.write({"scores.csv": results}).root / "README.md", prose)
    hints = readme.hints()
    assert (hints["0.5481"], hints["0.7193"]) == ("← recall of ridge", "≠ accuracy of lasso")
    assert "recall of lasso" in readme.hover("0.31")


def test_a_cell_of_a_printed_frame_leads_to_the_line_that_set_it(site, editor):
    script = 'import pandas as pd\nt = pd.DataFrame({"rise": [78.74, 42.28]}, ["wheat", "rye"])\n'
    table = "| flour | rise |\n|-|-|\n| wheat | 78.7 |\n| rye | 42.3 |"
    site.post(table, f"{script}print(t.round(2))\n").pin()
    post = editor.open(site.root / "posts/a.md")
    assert [line for _, line, _ in post.definitions("42.3")] == [2]


def test_a_receipt_names_no_line_where_none_is_known(site, editor):
    site.post(
        "The test error is 0.4488.", 'import sys\nsys.stdout.write("test error 0.4488")'
    ).pin()
    post = editor.open(site.root / "posts/a.md")
    assert post.hover("0.4488").endswith("From `code/s.py`")
    assert [(name, line) for name, line, _ in post.definitions("0.4488")] == [("s.py", 1)]
