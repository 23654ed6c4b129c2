"""A number that is wrong from the start is asked about, with the value that it should be."""

from decimal import Decimal

import pytest

from tests.checks.conftest import prints, table

WEATHER = table("corr", temp=0.78, humidity=-0.25, wind=-0.18, rain=0.02)
SCORES = table("accuracy", tree=0.812, forest=0.874, boost=0.951)
FIT = prints(
    "                            OLS Regression Results",
    "==============================================================================",
    "Dep. Variable:                      y   R-squared:                       0.742",
    "Model:                            OLS   Adj. R-squared:                  0.737",
    "No. Observations:                 120   AIC:                             412.6",
    "==============================================================================",
    "                 coef    std err          t      P>|t|      [0.025      0.975]",
    "------------------------------------------------------------------------------",
    "const          1.2340      0.101     12.218      0.000       1.034       1.434",
    "dose           0.5210      0.031     16.806      0.000       0.460       0.582",
    "age           -0.0142      0.017     -0.835      0.405      -0.048       0.019",
    "==============================================================================",
)


def said(post):
    return [p for p in post.verdict().problems if p.code != "unpinned"]


@pytest.mark.parametrize(
    ("prose", "code", "true", "slip"),
    [
        ("Temp matters most, with a corr of {}.", WEATHER, "0.78", "0.76"),
        ("Humidity (-0.25) and wind ({}) matter less.", WEATHER, "-0.18", "-0.25"),
        ("The share of casual riders is {}.", prints("casual share 0.56"), "56%", "65%"),
        ("Boost: accuracy {}.", SCORES, "0.95", "0.88"),
        ("Forest has an accuracy of 0.874, and boost of {}.", SCORES, "0.951", "0.874"),
        (
            "It has a test accuracy of {}.",
            prints("test_accuracy 70.15", "cv_accuracy 71.40"),
            "70.15%",
            "70.88%",
        ),
        (
            "| model | accuracy |\n|-|-|\n| tree | 0.812 |\n| forest | 0.874 |\n| boost | {} |",
            SCORES,
            "0.951",
            "0.874",
        ),
    ],
)
def test_a_slip_is_asked_about_with_the_true_value_and_the_truth_is_not(
    desk, prose, code, true, slip
):
    assert said(desk(prose.format(true), code)) == []
    assert true in said(desk(prose.format(slip), code))[-1].message


def test_arithmetic_between_arbitrary_cells_explains_nothing(desk):
    assert desk("The kappa is 0.139.", SCORES).accounts() == ["unaccounted"]
    prose = "Tree has 0.812 and boost has 0.951, a gap of 0.139."
    assert desk(prose, SCORES).accounts() == ["traced", "traced", "worked"]


def test_no_two_choices_are_the_same_quantity(desk):
    code = "loss = 0.41621\nprint(f'loss {loss:.3f}')\nprint('gain', 0.452)"
    choices = desk("The loss is 0.418.", code).question("0.418").choices
    assert [choice.text for choice in choices].count("0.416") == 1


@pytest.mark.parametrize(("total", "codes"), [("435", []), ("535", ["arithmetic"])])
def test_a_total_has_to_be_the_sum_of_its_rows(desk, total, codes):
    prose = f"| part | n |\n|-|-|\n| cats | 120 |\n| dogs | 315 |\n| Total | {total} |"
    found = said(desk(prose, table("n", cats=120, dogs=315)))
    assert [problem.code for problem in found if problem.code == "arithmetic"] == codes


def test_a_misplaced_comma_is_named(desk):
    [problem] = said(desk("There are 2,1715 rows.", prints("rows 21715")))
    assert "misplaced" in problem.message


def test_a_count_of_patients_is_not_traced_to_a_count_of_columns(site):
    script = "import pandas as pd\nframe = pd.DataFrame([range(11)] * 303)\nprint(frame.shape)"
    site.post("I drop 11 patients.", script)
    assert site.accounts()[0][1] in ("unsure", "unaccounted")


def test_words_that_only_start_alike_are_not_confused(desk):
    code = prints("transform_time 4.87")
    [other] = said(desk("The transfer time is 4.21.", code))
    [same] = said(desk("The transform time is 4.21.", code))
    assert "the code gives" in same.message and "the code gives" not in other.message


def test_a_regression_table_is_read_by_its_rows_and_columns(desk):
    prose = (
        "The dose has a coef of 0.521 (std err 0.031, p < 0.001), and age of -0.014 (p = 0.405)."
    )
    accounts = desk(prose, FIT).verdict().accounts
    assert {account.account for account in accounts} == {"traced"}
    assert "dose" in accounts[2].source


@pytest.mark.parametrize(("gap", "fine"), [("14,000", True), ("15,000", False)])
def test_a_step_may_be_given_as_a_bound(desk, gap, fine):
    prose = f"Riders fell from 63,997 to 49,787, a difference of over {gap}."
    post = desk(prose, prints("riders before 63997", "riders after 49787"))
    assert (said(post) == []) == fine


def test_a_receipt_shows_arithmetic_that_a_reader_can_redo(desk):
    code = "a, b = 0.44136, 0.27700\nprint(f'recall new {a:.3f}\\nrecall old {b:.3f}')"
    prose = "The new recall is 44.1% and the old 27.7%, a gap of 16.4 points."
    gap = desk(prose, code).verdict().accounts[-1]
    redone = eval(gap.source.replace("−", "-").replace("×", "*"))
    assert round(Decimal(redone), 9) == Decimal(gap.value)


@pytest.mark.parametrize(("rules", "stops"), [({}, False), ({"numbers": "confirmed"}, True)])
def test_unsure_is_a_warning_until_pinned_or_a_problem_until_answered(desk, rules, stops):
    post = desk("Some say 0.42 is enough.", prints("width 0.42", "height 0.42"), **rules)
    assert [(p.code, not p.warning) for p in said(post)] == [("unsure", stops)]
    assert stops or said(post.pin()) == []


def test_two_labels_of_two_words_in_one_line_are_kept_apart(desk):
    post = desk("The test loss is 0.4172.", prints("train loss 0.4172  test loss 0.4172"))
    assert post.pin().snapshot.ties[0].sources[0].operands[0].place.key == "prints test loss"


@pytest.mark.parametrize(
    ("words", "source"), [("validation rows", "len(s.validation)"), ("rows", "perhaps")]
)
def test_of_equal_sizes_only_one_that_is_named_is_sure(site, words, source):
    script = "import numpy as np\ntest, validation = np.zeros(43), np.ones(43)"
    [number] = site.post(f"We have 43 {words}.", script).check().numbers
    assert number.source.startswith(source)


def test_a_sentence_in_a_tables_first_cell_names_no_row(desk):
    row = "A passage that has only checked numbers and their labels is never shown to anyone"
    [problem] = said(desk(f"| rule | example |\n|-|-|\n| {row} | 0.715 |", "checked_share = 0.898"))
    assert "the code gives" not in problem.message


def test_a_bound_is_not_about_a_value_of_quite_another_size(desk):
    code = prints("income 1.08")
    assert desk("Low income, under $25,000.", code).accounts() == ["unaccounted"]
    assert desk("The income is under 1.5.", code).accounts() == ["traced"]


def test_one_row_of_a_data_set_is_no_source(site):
    script = "import pandas as pd\npeople = pd.DataFrame({'age': range(31, 231, 4)})"
    [number] = site.post("We keep those of age 43 and up.", script).check().numbers
    assert number.account in ("unsure", "unaccounted")


def test_words_after_a_number_are_not_the_next_ones_label(desk):
    post = desk("The kettle used 106.3 Wh.", prints("kettle: 186.0 seconds, 106.3 Wh")).pin()
    assert post.snapshot.ties[0].sources[0].operands[0].place.key == "prints kettle Wh"


@pytest.mark.parametrize(("header", "wrong"), [("Δ accuracy", False), ("accuracy", True)])
def test_a_column_of_changes_is_not_the_column_itself(desk, header, wrong):
    prose = f"| model | {header} |\n|-|-|\n| tree | 0.802 |\n| forest | 0.864 |\n| boost | 0.941 |"
    assert any("the code gives" in p.message for p in said(desk(prose, SCORES))) == wrong


def test_a_ratio_is_not_taken_for_a_variable_that_is_named_times(desk):
    code = "times = 2.3\n" + prints("insertion 126 ns", "quicksort 291 ns")
    post = desk("Insertion takes 126 ns and quicksort 291 ns, or 2.3 times as long.", code)
    assert post.accounts()[-1] != "traced"


def test_a_long_name_that_is_spelled_out_is_offered_first(desk):
    code = "\n".join([table("time", wheat=0.86, rye=1.14), prints("corr of rise and time: 0.682")])
    prose = "Across wheat and the rest, the corr of rise and time is 0.87."
    choices = desk(prose, code).question("0.87").choices
    assert [choice.text for choice in choices[:2]] == ["0.68", "0.86"]


def test_pasted_data_is_not_named_by_the_numbers_around_it(desk):
    rows = [
        "  11   26   20   23  133   16   76",
        " 139   56   16  126   19   16   18",
        "  25   27   12   16   25  140   55",
        " 115   34  111  151   25   26   24",
    ]
    post = desk("The sheet:\n\n" + "".join(f"    {row}\n" for row in rows), prints(*rows))
    assert not [problem for problem in said(post) if "the code gives" in problem.message]


@pytest.mark.parametrize(
    ("prose", "account"),
    [("Jars sell at £11.50.", "unsure"), ("The lightest sells at £11.50.", "traced")],
)
def test_a_price_is_not_taken_for_a_weight_that_it_does_not_name(desk, prose, account):
    assert desk(prose, prints("lightest: 11.50 kg")).accounts() == [account]
