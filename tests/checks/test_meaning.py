"""A number is tied to the quantity that its sentence means, or to none."""

import re

import pytest

from pinpress.english.exemptions import RULES
from tests.checks.conftest import prints


def test_a_threshold_is_never_traced_to_a_count_that_equals_it(desk):
    post = desk("A BMI of 30 or more is obese.", prints("test positives: 30"))
    assert post.accounts() == ["unsure"]
    assert "30 or more" in post.pin().change(prints("test positives: 29")).fix()


def test_a_split_is_not_tied_to_a_date_or_an_f_statistic(desk):
    post = desk("We use a 75/25 split.", prints("Date: Fri, 25 Dec 2026   F-statistic: 75.2"))
    assert post.accounts() == ["exempt", "exempt"]


def test_a_named_value_outranks_an_equal_one_with_another_name(desk):
    post = desk("We reach about 86% accuracy.", prints("size (MB): 0.86", "accuracy 0.845"))
    assert post.accounts() in (["unsure"], ["unaccounted"])
    assert "accuracy 0.845" in post.question("86%").choices[0].source


@pytest.mark.parametrize("prose", [*(rule.example for rule in RULES), "0000-0002-1825-0097"])
def test_each_rule_exempts_its_example_though_the_value_is_printed(desk, prose):
    *_, last = desk(prose, prints("x 4.0 y 5.7 z 500 3.11")).verdict().accounts
    rules = {rule.example: rule.name for rule in RULES}
    assert (last.account, last.source) == ("exempt", rules.get(prose, "identifier"))


@pytest.mark.parametrize(
    ("prose", "code"),
    [
        ("It took 29 epochs.", "for n in range(1, 41):\n    print(f'Epoch {n}')"),
        ("A stone marked 0 turns over.", "stone = 4.5\nturned = stone == 0"),
        ("Count the roots, with n ≤ 10000.", prints("roots: 20")),
    ],
    ids=["a counter", "a small operand", "another symbol"],
)
def test_a_shared_word_does_not_make_these_a_source(desk, prose, code):
    assert "traced" not in desk(prose, code).accounts()


def test_a_far_literal_does_not_stand_in_for_the_near_one(project):
    far = [("width = size(16)\nunits = 16", []), *[("pass", [])] * 9]
    cells = [*far, "md:The output layer has 16 neurons.", ("output = layer(16, size)", [])]
    [number] = project.notebook(*cells, path="n.ipynb").json("check", "n.ipynb")["numbers"]
    assert (number["account"], number["source_cell"]) == ("traced", 12)


def test_a_literal_is_a_source(desk):
    post = desk("We train on batches of 64.", "dict(batch_size=64, epochs=3)")
    assert post.accounts() == ["traced"]
    assert post.pin().change("dict(batch_size=32, epochs=3)").codes() == ["drift"]


@pytest.mark.parametrize(
    ("prose", "code", "codes"),
    [
        ("It is significant, p < 0.05.", "p = 0.054", ["false-claim"]),
        ("It is significant, p < 0.05.", "p = 0.44", ["false-claim"]),
        ("It is significant, p < 0.05.", "p = 0.012", []),
        ("Accuracy is over 90%.", "accuracy = 0.897", ["false-claim"]),
        ("Accuracy is over 90%.", "accuracy = 0.93", []),
        ("It is significant, p < .001.", "p = 0.00004", []),
        ("We give the 95% CI.", "x = 1.5", []),
        ("We reject if p < 0.05.", "p = 0.054", []),
    ],
)
def test_a_bound_is_an_inequality(desk, prose, code, codes):
    assert desk(prose, code).codes() == codes


def test_a_bound_is_never_rewritten(desk):
    post = desk("So p < 0.05.", "p = 0.012").pin().change("p = 0.21")
    assert (post.codes(), post.fix()) == (["false-claim"], "So p < 0.05.")


def test_swapped_columns_are_no_drift(desk):
    before = prints(
        "       precision  recall", "ridge      0.812   0.701", "lasso      0.774   0.655"
    )
    after = prints(
        "       recall  precision", "ridge   0.701      0.812", "lasso   0.655      0.774"
    )
    assert desk("Ridge has a precision of 0.812.", before).pin().change(after).codes() == []


@pytest.mark.parametrize(
    "form",
    [
        "print('   depth   loss')\nfor n, (d, x) in enumerate(%s): print(f'{n}  {d:5}  {x:.3f}')",
        "for n, (d, x) in enumerate(%s, 1): print(f'{n}. depth {d} loss {x:.3f}')",
        "print('loss', [x for _, x in %s])",
    ],
)
def test_a_new_row_does_not_lend_its_value(desk, form):
    prose, rows = "At depth 8 the loss is 0.354.", [(2, 0.611), (8, 0.354), (16, 0.402)]
    post = desk(prose, form % rows).pin().change(form % sorted([*rows, (4, 0.478)]))
    assert post.fix() == prose


def test_what_a_loop_leaves_behind_is_not_written(desk):
    prose = "At depth 8 the loss is 0.354."
    loop = (
        "for depth in range(1, %d):\n    loss = round(2.832 / depth, 3)\n    print('depth', "
        "depth, 'loss', loss)"
    )
    post = desk(prose, loop % 9).pin().change(loop % 10)
    assert (post.codes(), post.fix()) == ([], prose)


def test_a_correct_hand_edit_stays(desk):
    post = desk("Here p = 0.82. And the AUC is 0.87.", "p, auc = 0.82, 0.87").pin()
    post.change("p, auc = 0.86, 0.82", "Here p = 0.82. And the AUC is 0.82.")
    assert post.fix() == "Here p = 0.86. And the AUC is 0.82."


@pytest.mark.parametrize(
    "prose",
    ["Ridge scores {} and lasso {}.", "| model | score |\n|-|-|\n| ridge | {} |\n| lasso | {} |"],
)
def test_a_swap_is_a_problem(desk, prose):
    post = desk(prose.format(0.812, 0.774), prints("ridge 0.812", "lasso 0.774")).pin()
    assert post.change(prose=prose.format(0.774, 0.812)).codes() == ["drift", "drift"]


def test_a_tie_does_not_pass_to_the_model_that_now_has_its_value(desk):
    post = desk("Model A gives 0.42.", prints("model A 0.42", "model B 0.55")).pin()
    assert post.change(prints("model A 0.47", "model B 0.42"), "Model A gives 0.420.").codes()


def test_a_drift_names_the_right_value_or_every_candidate(desk):
    post = desk("The interval ends at 7.0.", prints("t -6.99", "ci_hi 7.03")).pin()
    [problem] = post.change(prints("t -6.41", "ci_hi 6.77")).problems()
    assert "6.8" in problem.message or {"6.41", "6.77"} <= set(
        re.findall(r"[\d.]+", problem.detail)
    )


@pytest.mark.parametrize(
    ("prose", "line", "moved"),
    [
        ("It raised 7 false alarms.", "false alarms: 7", "false alarms: 3"),
        ("It took NumPy 0.42.", "numpy 0.42", "numpy 0.52"),
        ("We see Llama 71.3.", "llama 71.3", "llama 70.1"),
        ("It has volume 4512.", "volume 4512", "volume 4600"),
        (r"The share is $93\%$.", "share 0.93", "share 0.91"),
        ("So $n = 1{,}250$.", "n 1250", "n 1300"),
        ("It has 1_000_000 rows.", "rows 1000000", "rows 2000000"),
        ("It has 12 500 rows.", "rows 12500", "rows 12600"),
        ("It took 2m35s.", "took 155", "took 170"),
        ("The gain is Δ0.83.", "gain 0.83", "gain 0.93"),
        ("An <code>open tag, and the loss is 0.416.", "loss 0.416", "loss 0.5"),
    ],
)
def test_these_are_read_traced_and_drift(desk, prose, line, moved):
    post = desk(prose, prints(line))
    assert post.accounts() == ["traced"]
    assert post.pin().change(prints(moved)).codes() == ["drift"]


def test_degrees_of_freedom_are_two_numbers(desk):
    assert [a.text for a in desk("F(1,210)", "df = 210").verdict().accounts] == ["1", "210"]


def test_a_decimal_comma_is_named(desk):
    assert "decimal comma" in desk("It is 2,5 metres.", "x = 2.5").problems()[0].message


@pytest.mark.parametrize(
    ("prose", "code"),
    [
        ("The error rate is 15.5%.", prints("accuracy 0.845")),
        ("It has 1.25 million rows.", "rows = 1_250_000"),
        ("It has 12k rows.", "rows = 12_040"),
        ("Ridge has 84.5% and lasso 81.3%, a gap of 3.2 points.", "ridge, lasso = 0.845, 0.813"),
    ],
)
def test_one_step_away_is_worked(desk, prose, code):
    assert desk(prose, code).accounts()[-1] == "worked"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Time: 10:15:01   Log-Likelihood: -412.7", "Time: 10:15:02   Log-Likelihood: -412.7"),
        ("<object at 0x7f12ab34cd> [-0.  1.]", "<object at 0x7f99ab34cd> [0. 1.]"),
    ],
)
def test_clocks_addresses_and_signed_zeros_are_no_change(desk, before, after):
    prose = "The log-likelihood is -412.7." if "Log" in before else "Words."
    assert desk(prose, prints(before)).pin().change(prints(after)).verdict().problems == ()


def test_a_receipt_never_names_a_variable_that_only_has_the_same_digits(desk):
    code = "slope = 11.1586\nprint(f'{46} large flats, {46 / 412:.1%} of all')"
    [_, share] = desk("Only 46 flats (11.2% of all) are large.", code).verdict().accounts
    assert share.account == "traced" and "large flats" in share.source


def with_front(front, prose="Nothing is quoted."):
    return f"---\n{front}\n---\n{prose}"


def changed_output(post, *lines):
    problems = post.change(prints(*lines)).verdict().problems
    return "output-changed" in [problem.code for problem in problems]


def test_a_tolerance_widens_what_counts_as_noise(desk):
    exact, wide = (desk(with_front(f), prints("x 1.234567")).pin() for f in ("", "tolerance: 1e-5"))
    assert changed_output(exact, "x 1.234569") and not changed_output(wide, "x 1.234569")
    assert changed_output(wide, "x 1.234667")


def test_a_skip_group_hides_only_its_part_of_the_line(desk):
    prose = with_front(r"volatile: ['in (?P<skip>\S+) s']", "The loss is 0.416.")
    post = desk(prose, prints("loss 0.416 in 3.25 s")).pin()
    assert post.accounts() == ["traced"] and not changed_output(post, "loss 0.416 in 11.5 s")
    assert changed_output(post, "loss 0.527 in 3.25 s") and post.codes() == ["drift"]


@pytest.mark.parametrize(
    ("mode", "text", "expected"),
    [
        ("strict", "14.63", ("unaccounted", False)),
        ("lenient", "14.63", ("mismatch", True)),
        ("strict", "14.6", ("unaccounted", False)),
        ("lenient", "14.6", ("truncated", True)),
    ],
)
def test_what_a_mismatch_is_in_each_mode(desk, mode, text, expected):
    prose = with_front(f"numbers: {mode}", f"The mean error is {text}.")
    problems = desk(prose, prints("mean error: 14.68")).verdict().problems
    [problem] = [p for p in problems if p.code != "unpinned"]
    assert (problem.code, problem.warning) == expected and "the code gives 14." in problem.message


def test_an_unsure_number_stops_the_build_when_any_candidate_moves(desk):
    post = desk("Some say 0.42 is enough.", prints("width 0.42", "height 0.42")).pin()
    assert post.accounts() == ["unsure"]
    [problem] = post.change(prints("width 0.42", "height 0.57")).problems()
    assert problem.code == "drift" and "width" in problem.detail and "height" in problem.detail
    assert post.fix() == "Some say 0.42 is enough."


def test_a_name_outranks_the_given_list(desk):
    prose = with_front("given: [0.25]", "The dropout is 0.25. Others like 0.25 too.")
    assert desk(prose, "dropout = 0.25").accounts() == ["traced", "given"]


def test_a_cell_named_by_its_row_and_column_is_traced_in_a_table_of_any_size(desk):
    rows = [f"m{n:<4}  0.{4000 + n}  0.{6000 + n}" for n in range(1000)]
    post = desk(
        "| model | loss |\n|---|---|\n| m17 | 0.4017 |", prints("model    loss    gain", *rows)
    )
    assert post.accounts() == ["traced"]
