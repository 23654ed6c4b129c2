"""After `[?](=`: names with their values."""

import pytest

from tests.privacy.made_up import token


def test_variables_keys_rows_and_columns_come_with_their_values(post):
    items = post.type("More to come.", "[?](=").completions("[?](=")
    assert {label: item["detail"] for label, item in items.items()} == {
        "s.loss": "dict of 2",
        "s.accuracy": "0.93714",
        "s.winner": "'ridge'",
        "s.scores": "DataFrame, 2 × 1",
        's.loss["ridge"]': "0.416207",
        's.loss["lasso"]': "0.502335",
        's.scores.loc["forest", "rmse"]': "3.14271",
        's.scores.loc["boosting", "rmse"]': "2.71935",
    }


@pytest.mark.parametrize(
    ("before", "after", "label", "result"),
    [
        ("[?](=", "", "s.accuracy", "[0.937](=s.accuracy)"),
        ("[?](=", ") so", "s.accuracy", "[0.937](=s.accuracy) so"),
        ("[?](=", " so (a) on", "s.accuracy", "[0.937](=s.accuracy) so (a) on"),
        ("(at [?%](=s.a", "))", "s.accuracy", "(at [93.7%](=s.accuracy))"),
        ("[?](=s.win", ")", "s.winner", "[ridge](=s.winner)"),
        ('[?](=s.loss["la', '"])', 's.loss["lasso"]', '[0.502](=s.loss["lasso"])'),
        ("[?](=s.loss['", "", 's.loss["lasso"]', '[0.502](=s.loss["lasso"])'),
        ("[0.94](=", ")", "s.accuracy", "[0.94](=s.accuracy)"),
        ("[?](=", "", 's.scores.loc["forest", "rmse"]', '[3.14](=s.scores.loc["forest", "rmse"])'),
    ],
)
def test_taking_one_fills_in_the_number(post, before, after, label, result):
    post.type("More to come.", before + after).complete(before, label)
    assert post.text.endswith(f"\n{result}\n")
    assert post.underlined == []


def test_within_a_longer_expression_the_blank_is_left_to_the_quick_fix(post):
    post.type("More to come.", "[?](=1 - s.ac)").complete("1 - s.ac", "s.accuracy")
    assert "[?](=1 - s.accuracy)" in post.text
    assert "[0.0629](=1 - s.accuracy)" in post.fix("?", "Fix").text


def test_nothing_is_offered_outside_a_claim(post):
    post.type("More to come.", "[0.937](=s.accuracy) and s. or [a](b.")
    assert post.completions("and s.") == post.completions("(b.") == {}


def test_each_name_is_one_that_a_claim_can_read(site, editor):
    code = """
        import collections, numpy as np, pandas as pd
        s = 1.5
        Fit = collections.namedtuple("Fit", "slope")
        fit = Fit(np.float32(0.1))
        grid = np.array([[1.25, 2.5]])
        odd = {(1, "a"): 0.3, 'say "b|c"': 0.4, 0.01: 0.5}
        days = pd.Series([1.5, 2.5], pd.date_range("2020-01-01", periods=2))
        both = pd.DataFrame({"x": [0.7, 0.8], "k": ["a", "b"], "n": [1, 2]}).set_index(["k", "n"])
        long = list(range(5000))
    """
    fence = "\n".join(line.strip() for line in code.split("\n"))
    site.post(f"```python run{fence}```\n\nX", "s = 2.5").pin()
    post = editor.open(site.root / "posts/a.md").type("X", "[?](=")
    items = post.completions("[?](=")
    assert {"post.s", "s.s", "fit.slope", "grid[0][1]", "days.iloc[1]", "odd[0.01]"} <= set(items)
    assert 'both.loc[("b", 2), "x"]' in items
    assert "long[0]" not in items
    assert "long[4321]" in post.type("(=", "(=long[432").completions("long[432")
    filled = (
        f"[{item['additionalTextEdits'][0]['newText']}](={label})"
        for label, item in items.items()
        if "additionalTextEdits" in item
    )
    assert post.type("[?](=long[432", "\n\n".join(filled)).underlined == []


def test_a_secret_is_neither_shown_nor_written_into_the_prose(site, editor):
    secret = token("an AWS access key")
    site.post("Words.", f"key = {secret[:2]!r} + {secret[2:]!r}\nname = 'ridge'").pin()
    items = editor.open(site.root / "posts/a.md").type("Words.", "[?](=").completions("[?](=")
    assert "ridge" in str(items["s.name"]["additionalTextEdits"])
    assert secret not in str(items["s.key"])
