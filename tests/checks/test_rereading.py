"""A passage is reread when what it rests on has changed in a way that could matter."""

import pytest

from tests.checks.conftest import prints, table


def ovens(gas=42.1, fan=41.0, rows=731, **more):
    return table("rise", gas=gas, fan=fan, **more) + "\n" + prints("", "", f"loaves: {rows}")


WINS = "Gas wins, at 42.1 against 41.0 for fan."
BOLD = "| oven | rise |\n|-|-|\n| gas | **42.1** |\n| fan | 41.0 |"


@pytest.mark.parametrize(
    ("prose", "after", "reason"),
    [
        (WINS, ovens(40.8, 41.4), "the order of rise of gas and rise of fan has changed"),
        (WINS, ovens(coal=47.5), "there is a new row, rise: coal"),
        ("Gas wins.", ovens(40.8, 41.4), "the order of"),
        ("So the answer is gas.", ovens(40.8, 41.4), "the order of"),
        (BOLD, ovens(40.8, 41.4), "the order of"),
        ("Gas nearly doubled, to 42.1.", ovens(48.2), "by more than a tenth"),
        ("Gas, at 42.1, is a triumph.", ovens(72.5), "by more than a quarter"),
        ("Gas is rising, at 42.1.", ovens(-4.2, -9), "has changed sign"),
        ("Of the two ovens, gas has 42.1.", ovens(coal=17.5), "a new row"),
        ("Gas has 42.1, in 3 of the tins.", ovens(42.12), "has moved"),
    ],
)
def test_these_are_reread(desk, prose, after, reason):
    post = desk(prose, ovens()).pin().change(after)
    [found] = post.rereads()
    assert reason in found.message and found.line == 1 and found.warning


@pytest.mark.parametrize(
    ("prose", "after"),
    [
        (WINS, ovens()),
        (WINS, ovens(42.3, 41.1)),
        (WINS, ovens(rows=950)),
        ("Gas wins.", ovens(52.1)),
        (BOLD, ovens(42.9)),
        (BOLD.replace("**", ""), ovens(40.8, 41.4)),
        ("Gas has 42.1.", ovens(12.5)),
        ("Gas has 42.1, and [17.25](=given) is usual.", ovens(42.12)),
        ("In 2019 gas had 42.1.", ovens(42.12)),
        ("[Gas wins](=1 > 0), with 42.1.", ovens(42.9)),
    ],
)
def test_these_are_spared(desk, prose, after):
    assert desk(prose, ovens()).pin().change(after).rereads() == []


def test_only_the_passage_about_the_result_is_reread(desk):
    post = desk(f"{WINS}\n\nThe 731 loaves are more than enough.", ovens()).pin()
    assert [found.line for found in post.change(ovens(rows=950)).rereads()] == [3]
    assert [found.line for found in post.change(ovens(40.8, 41.4)).rereads()] == [1]


def test_an_exempt_number_that_loses_its_explanation_is_reread(desk):
    prose = "The rates are 58% and 6.4%, so 9 times as high."
    post = desk(prose, prints("rate a 0.58", "rate b 0.064")).pin()
    [found] = post.change(prints("rate a 0.58", "rate b 0.069")).rereads()
    assert found.message.startswith("9 is not checked")


def test_a_p_value_that_crosses_a_level_is_reread(desk):
    post = desk("It is significant, with p = 0.049.", "p = 0.049").pin()
    assert post.change("p = 0.047").rereads() == []
    assert "has crossed 0.05" in post.change("p = 0.051").rereads()[0].message


def test_bound_numbers_that_change_order_are_reread(desk):
    post = desk("[0.52](=s.a) beats [0.51](=s.b).", "a, b = 0.52, 0.51").pin()
    assert "the order of s.a and s.b" in post.change("a, b = 0.50, 0.51").rereads()[0].message


def test_it_lasts_through_fix_pin_and_a_small_edit(desk):
    post = desk(f"Words.\n\n{WINS}", ovens()).pin().change(ovens(40.8, 41.4))
    assert post.fix() == "Words.\n\nGas wins, at 40.8 against 41.4 for fan."
    post.pin().change(prose=f"New words.\n\n{post.prose} Truly.").pin()
    assert [found.line for found in post.rereads()] == [5]
    assert post.change(prose="Nothing of that is left.").rereads() == []


@pytest.mark.parametrize(("front", "warning"), [("strict", False), ("warn", True), ("often", True)])
def test_the_front_matter_may_make_it_a_problem(desk, front, warning):
    post = desk(f"---\nreread: {front}\n---\nGas wins.", ovens()).pin().change(ovens(40.8, 41.4))
    assert [found.warning for found in post.rereads()] == [warning]


def test_a_long_log_is_kept_short_and_still_watched(desk):
    log = "for n in range(1, %d):\n    print('epoch', n, 'loss', round(1 / n + (n == %d), 4))"
    post = desk("The loss only ever falls.", log % (200, 0)).pin()
    assert max(len(column.rows) for column in post.snapshot.columns) < 5
    assert post.rereads() == []
    assert post.change(log % (230, 0)).rereads() != []
