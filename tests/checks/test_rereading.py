"""When results change, a passage is shown by itself, with the rest, or not at all."""

import pytest

from pinpress.model.questions import Confirm, ConfirmRest
from tests.checks.conftest import prints, table


def ovens(gas=42.1, fan=41.0, rows=731, **more):
    return table("rise", gas=gas, fan=fan, **more) + "\n" + prints("", "", f"loaves: {rows}")


def groups(post):
    return {found.line: "rest" if found.minor else "itself" for found in post.rereads()}


WINS = "Gas wins, at 42.1 against 41.0 for fan."
BOLD = "| oven | rise |\n|-|-|\n| gas | **42.1** |\n| fan | 41.0 |"


@pytest.mark.parametrize(
    ("prose", "after", "reason"),
    [
        (WINS, ovens(40.8, 41.4), "the order of rise of gas and rise of fan has changed"),
        (WINS, ovens(coal=47.5), "there is a new row, rise of coal, which is the largest"),
        ("Gas wins.", ovens(40.8, 41.4), "the order of"),
        ("So the answer is gas.", ovens(40.8, 41.4), "the order of"),
        (BOLD, ovens(40.8, 41.4), "the order of"),
        ("Gas nearly doubled, to 42.1.", ovens(44.3), "by 5% or more"),
        ("Gas gives a splendid 42.1.", ovens(-4.2, -9), "has changed sign"),
        ("Of the two ovens, gas has 42.1.", ovens(coal=17.5), "a new row"),
        ("Gas has 42.1, and [43](=given) would be plenty.", ovens(43.2), "has crossed 43"),
    ],
)
def test_these_are_shown_by_themselves(desk, prose, after, reason):
    [found] = desk(prose, ovens()).pin().change(after).rereads()
    assert reason in found.message and found.line == 1 and found.warning and not found.minor


@pytest.mark.parametrize(
    ("prose", "before", "after"),
    [
        ("It is faster, with a speedup of 1.02×.", "speedup 1.02", "speedup 0.99"),
        ("More than half came, a share of 50.9%.", "share 0.509", "share 0.492"),
        ("Smoking harms, with an odds ratio of 1.01.", "odds ratio 1.01", "odds ratio 0.98"),
        ("It is significant, with p = 0.049.", "p 0.049", "p 0.051"),
        ("Ridge is the winner.", "winner: ridge", "winner: lasso"),
        ("The solver converged.", "converged: True", "converged: False"),
        ("No values are missing.", "missing values: 0", "missing values: 37"),
        ("I held 5:41 all the way.", "pace 5:41", "pace 5:58"),
        ("It was worst on 2021-03-14.", "peak 2021-03-14", "peak 2021-04-02"),
    ],
)
def test_so_is_a_crossing_and_a_change_of_word_truth_or_date(desk, prose, before, after):
    post = desk(prose, prints(before)).pin()
    assert groups(post) == {}
    assert groups(post.change(prints(after))) == {1: "itself"}


@pytest.mark.parametrize(
    ("prose", "after"),
    [
        (WINS, ovens(42.3, 41.1)),
        (WINS, ovens(rows=950)),
        (BOLD, ovens(42.9)),
        ("Thanks for reading.", ovens(40.8, 41.4)),
        ("Gas has 42.1, in 3 of the tins.", ovens(42.12)),
    ],
)
def test_these_are_shown_with_the_rest_and_only_under_all(desk, prose, after):
    assert desk(prose, ovens(), reread="strict").pin().change(after).rereads() == []
    [found] = desk(prose, ovens(), reread="all").pin().change(after).rereads()
    assert found.minor and not found.warning


@pytest.mark.parametrize(
    ("prose", "after"),
    [
        (WINS, ovens()),
        (BOLD.replace("**", ""), ovens(40.8, 41.4)),
        ("The rise of gas is 42.1.", ovens(12.5)),
        ("[Gas wins](=1 > 0).", ovens(42.9)),
    ],
)
def test_these_are_not_shown(desk, prose, after):
    assert desk(prose, ovens(), reread="all").pin().change(after).rereads() == []


def test_only_the_passage_about_the_result_is_shown_by_itself(desk):
    post = desk(f"{WINS}\n\nThe 731 loaves are more than enough.", ovens(), reread="all").pin()
    assert groups(post.change(ovens(rows=950))) == {1: "rest", 3: "itself"}
    assert groups(post.change(ovens(40.8, 41.4))) == {1: "itself", 3: "rest"}


def test_bound_numbers_that_change_order_are_reread(desk):
    post = desk("[0.52](=s.a) beats [0.51](=s.b).", "a, b = 0.52, 0.51").pin()
    assert "the order of s.a and s.b" in post.change("a, b = 0.505, 0.51").rereads()[0].message


def test_small_moves_add_up(desk):
    post, seen = desk("Gas has 42.1, which is plenty.", ovens(fan=9), reread="all").pin(), []
    for rise in (42.9, 43.7, 44.5):
        seen.append(groups(post.change(ovens(rise, fan=9)))[1])
        post.fix()
        post.pin(confirm=True)
    assert seen == ["rest", "rest", "itself"]


@pytest.fixture
def flagged(desk):
    post = desk(f"Words.\n\n{WINS}", ovens()).pin().change(ovens(40.8, 41.4))
    assert post.fix() == "Words.\n\nGas wins, at 40.8 against 41.4 for fan."
    return post.pin()


@pytest.mark.parametrize(
    ("prose", "line"),
    [
        ("Words.\n\n{} And I have a great deal more to say about my kitchen than that.", 3),
        ("Words, and then some more of them, in a long row. {}", 1),
        ("{}\n\nWords.", 1),
        ("New words.\n\n- {}", 3),
    ],
    ids=["added to", "joined", "moved", "listed"],
)
def test_what_is_pending_stays_so(flagged, prose, line):
    flagged.change(prose=prose.format(flagged.prose.split("\n\n")[1]))
    assert groups(flagged) == groups(flagged.pin()) == {line: "itself"}


def test_writing_it_anew_or_confirming_it_clears_it(flagged):
    assert groups(flagged.change(prose="Words.\n\nNothing of that is left.")) == {}
    flagged.change(prose="Words.\n\nGas wins, at 40.8 against 41.4 for fan.")
    assert groups(flagged.answer(Confirm(8))) == {}


def test_two_equal_passages_are_each_pending(desk):
    post = desk("Gas wins.\n\nGas wins.", ovens()).pin().change(ovens(40.8, 41.4)).pin()
    assert groups(post) == {1: "itself", 3: "itself"}
    assert groups(post.answer(Confirm(0))) == {3: "itself"}


def test_a_sentence_that_was_written_after_the_last_pin_is_watched(desk):
    post = desk("Words.", ovens()).pin().change(prose="Words.\n\nGas wins.")
    assert groups(post.change(ovens(40.8, 41.4))) == {3: "itself"}


def test_confirming_the_rest_leaves_those_that_are_shown_by_themselves(desk):
    post = desk("Gas wins.\n\nHello.\n\nBye.", ovens(), reread="all").pin()
    assert groups(post.change(ovens(40.8, 41.4)).answer(ConfirmRest())) == {1: "itself"}


def test_an_independent_passage_is_not_shown_until_it_is_edited(desk):
    post = desk("Gas is a fuel.", ovens(), reread="all").pin().change(ovens(40.8, 41.4))
    post.answer(Confirm(0, independent=True)).pin()
    assert groups(post.change(ovens())) == {}
    assert groups(post.change(prose="Gas is the best fuel.")) == {1: "itself"}


@pytest.mark.parametrize(
    ("front", "warning"), [("all", False), ("strict", False), ("warn", True), ("often", True)]
)
def test_the_front_matter_may_make_it_a_problem(desk, front, warning):
    post = desk(f"---\nreread: {front}\n---\nGas wins.", ovens()).pin().change(ovens(40.8, 41.4))
    assert [found.warning for found in post.rereads()] == [warning]


def test_a_long_log_is_kept_short_and_still_watched(desk):
    log = "for n in range(1, %d):\n    print('epoch', n, 'loss', round(1 / n + (n == %d), 4))"
    post = desk("The loss only ever falls.", log % (200, 0)).pin()
    assert max(len(column.rows) for column in post.snapshot.results.columns) < 6
    assert post.rereads() == []
    assert post.change(log % (230, 0)).rereads() != []


def test_a_renamed_column_is_shown_as_a_rename(desk):
    post = desk("Gas wins.", table("rise", gas=42.1, fan=41.0)).pin()
    changes = post.change(table("height", gas=42.1, fan=41.0)).verdict().changes
    assert [c[1:] for c in changes if c.remark] == [("rise", "height", "renamed")]


def cells(site, *cells):
    site.write({"site.toml": 'formats = ["ipynb"]\nurl = "https://a.test/"\nreread = "strict"'})
    return site.notebook(*cells)


def test_an_inline_value_has_a_receipt_and_its_passage_is_reread(site):
    prose = "md:The forest wins, with `{python} a` against `{python} b`."
    page = cells(site, "a, b = 0.812, 0.809", prose).published()
    assert site.accounts() == [("0.812", "bound"), ("0.809", "bound")]
    assert len([button for button in page.all("button") if "aria-label" in button]) == 2
    assert "the order of" in cells(site, "a, b = 0.808, 0.809", prose).problem("reread").message


def test_a_count_in_words_above_a_cell_that_gains_a_row_is_reread(site):
    code = "for name in {}:\n    print(name, 'scores', len(name) / 7)"
    cells(site, "md:I compare two models.", code.format(["ridge", "tree"])).pin()
    cells(site, "md:I compare two models.", code.format(["ridge", "tree", "knn"]))
    assert site.problem("reread").cell == 1


def test_words_under_a_plot_are_reread_when_its_data_changes_and_not_its_colour(site):
    code = "import matplotlib.pyplot as plt\nplt.plot({}, color='{}');"
    cells(site, code.format([1, 2, 3], "red"), "md:It climbs.").pin()
    assert cells(site, code.format([1, 2, 3], "blue"), "md:It climbs.").codes() == []
    assert cells(site, code.format([3, 2, 1], "red"), "md:It climbs.").problem("reread").cell == 2


def test_a_changed_word_is_shown_beside_the_values_that_changed_order(desk):
    code = prints("ridge accuracy {}", "lasso accuracy {}", "winner: {}")
    post = desk("It went well.", code.format(0.913, 0.887, "ridge")).pin()
    changes = post.change(code.format(0.908, 0.931, "lasso")).verdict().changes
    assert ("winner: ridge", "winner: lasso") in [(change.old, change.new) for change in changes]


@pytest.mark.parametrize(("value", "remark"), [(0.513, "new"), (0.514, "new, and the largest")])
def test_a_new_row_is_the_largest_only_if_no_other_is_as_large(desk, value, remark):
    post = desk("It went well.", table("r2", ridge=0.513, knn=0.41)).pin()
    [change] = post.change(table("r2", svr=value, ridge=0.513, knn=0.41)).verdict().changes
    assert change.remark == remark


def test_a_caption_does_not_stand_between_a_figure_and_the_passage_under_it(site):
    script = "import matplotlib.pyplot as plt\nplt.plot([1, 2, 3])"
    site.post('{{ figure("s.py", caption="The curve.") }}\n\nIt rises.', script).pin()
    site.replace("code/s.py", "[1, 2, 3]", "[3, 2, 1]")
    result = site.check()
    assert [p.line for p in (*result.problems, *result.warnings) if p.code == "reread"] == [5, 7]


def test_a_line_that_has_only_moved_is_not_called_new(desk):
    post = desk("It went well.", prints("gas is hot", "fan is even", "coal is slow")).pin()
    post.change(prints("coal is slow", "gas is hot", "fan is even"))
    assert {change.remark for change in post.verdict().changes} == {"moved"}
