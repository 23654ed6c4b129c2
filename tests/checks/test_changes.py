"""What becomes of a number when results change: it holds, is mended, or is left for a person."""

import pytest

from tests.checks.conftest import prints, table

LOG = ("epoch 1 loss 0.9123", "epoch 2 loss 0.5012", "epoch 3 loss 0.3511")
SCORES = table("accuracy", ridge=0.912, lasso=0.874, knn=0.801)
FIT = (
    "            coef    std err          t      P>|t|",
    "const      1.234      0.101     12.218      0.000",
    "dose       0.521      0.031     16.806      {}",
)


def fit(p):
    return prints(*(line.format(p) for line in FIT))


@pytest.mark.parametrize(
    ("prose", "before", "after", "mended"),
    [
        (
            "Ridge has {} and lasso {}, a gap of {}.",
            (SCORES, "0.912", "0.874", "0.038"),
            table("accuracy", ridge=0.931, lasso=0.874, knn=0.801),
            ("0.931", "0.874", "0.057"),
        ),
        (
            "Ridge has {} and lasso {}, a gap of {} points.",
            (SCORES, "91.2%", "87.4%", "3.8"),
            table("accuracy", ridge=0.931, lasso=0.874, knn=0.801),
            ("93.1%", "87.4%", "5.7"),
        ),
        (
            "The old time is {} and the new {}, {} times as long.",
            (prints("old time 13.1", "new time 47.3"), "13.1", "47.3", "3.61"),
            prints("old time 13.1", "new time 52.9"),
            ("13.1", "52.9", "4.04"),
        ),
        (
            "The old cost is {} and the new {}, down {}.",
            (prints("old cost 812", "new cost 593"), "812", "593", "27%"),
            prints("old cost 812", "new cost 547"),
            ("812", "547", "33%"),
        ),
        (
            "The error rate is {}.",
            (prints("accuracy 0.845"), "15.5%"),
            prints("accuracy 0.861"),
            ("13.9%",),
        ),
        ("It has {} million rows.", ("rows = 1_250_000", "1.25"), "rows = 1_350_000", ("1.35",)),
        (
            "The latency is {} ms.",
            (prints("latency 0.0385 s"), "38.5"),
            prints("latency 0.0412 s"),
            ("41.2",),
        ),
        (
            "The best accuracy is {}.",
            (SCORES, "0.912"),
            table("accuracy", ridge=0.925, lasso=0.871, knn=0.801),
            ("0.925",),
        ),
        ("About {} is the share.", (prints("share 0.722"), "72%"), prints("share 0.649"), ("65%",)),
        ("About {} rows came.", ("rows = 2468", "2,500"), "rows = 3141", ("3,100",)),
        ("About {} rows came.", ("rows = 2501", "2,500"), "rows = 3141", ("3,140",)),
        (
            "The loss is {}.",
            ("loss = 0.4212\nprint(f'loss {loss:.3f}')", "0.42"),
            "loss = 0.3949\nprint(f'loss {loss:.3f}')",
            ("0.39",),
        ),
        (
            "The mean depth is {}.",
            (table("depth", north=12.25, south=14.75, west=19.41), "15.47"),
            table("depth", north=12.25, south=14.75, west=22.41),
            None,
        ),
    ],
)
def test_fix_mends_what_was_clearly_meant(desk, prose, before, after, mended):
    post = desk(prose.format(*before[1:]), before[0]).pin().change(after)
    assert set(post.codes()) == {"drift"}
    if mended:
        assert post.fix() == prose.format(*mended)
        assert post.pin().codes() == []


@pytest.mark.parametrize(
    ("prose", "before", "after", "candidate"),
    [
        (
            "The best accuracy is 0.912.",
            SCORES,
            table("accuracy", ridge=0.905, lasso=0.931, knn=0.801),
            "0.931",
        ),
        (
            "The best accuracy is 0.912.",
            SCORES,
            table("accuracy", ridge=0.912, lasso=0.931, knn=0.801),
            "0.931",
        ),
        ("The final loss is 0.3511.", prints(*LOG), prints(*LOG, "epoch 4 loss 0.3102"), "0.3102"),
        ("Each got a 15-minute call.", prints("calls 15"), prints("calls 17"), "17"),
        (
            "It has 83% of the Forest's importance.",
            table("RMSE", Forest=0.833, Linear=1.214),
            table("RMSE", Forest=0.871, Linear=1.214),
            "87%",
        ),
        ("The latency is 38.5 ms.", prints("latency 38.5 ms"), prints("latency 1.2 s"), "1200"),
        ("The accuracy is 91.2%.", prints("accuracy 0.912"), prints("accuracy 93.7"), "93.7%"),
        ("The loss is 0.42.", prints("loss 0.421"), prints("loss 0.395"), "0.40"),
    ],
)
def test_anything_else_is_left_for_a_person_with_the_candidates(
    desk, prose, before, after, candidate
):
    post = desk(prose, before).pin().change(after)
    assert post.fix() == prose and post.codes() == ["drift"]
    [question] = [q for q in post.verdict().questions if q.pressing]
    assert candidate in [choice.text for choice in question.choices]


def test_a_gap_does_not_follow_a_result_that_happened_to_equal_it(desk):
    prose, means = "Means of 213 and 108, a gap of 105.", ("obese mean 213.0", "normal mean 108.0")
    post = desk(prose, prints(*means, "bp max 105.0")).pin()
    assert post.change(prints(*means, "bp max 111.0")).fix() == prose


def test_the_same_value_in_another_unit_still_holds(desk):
    post = desk("The latency is 38.5 ms.", prints("latency 38.5 ms")).pin()
    assert post.change(prints("latency 0.0385 s")).codes() == []


def test_a_step_on_digits_that_the_code_rounded_away_is_not_written(desk):
    code = "print('old loss', round(%s / 7, 3))\nprint('new loss', round(2 / 7, 3))"
    post = desk("The old loss is 0.429 and the new 0.286, a gap of 0.143.", code % 3).pin()
    assert post.change(code % 4).fix() == "The old loss is 0.571 and the new 0.286, a gap of 0.143."
    assert post.codes() == ["drift"]


def test_a_doubt_is_not_asked_until_a_result_moves(desk):
    post = desk("About 75% of adults drink coffee.", prints("memory (GB): 0.75"))
    assert (post.accounts(), post.codes()) == (["unsure"], [])
    assert post.pin().change(prints("memory (GB): 0.81")).codes() == ["drift"]


def test_a_level_is_a_bound_on_the_row_that_the_sentence_names(desk):
    prose = "The dose has an effect of 0.521 (p < 0.001)."
    assert desk(prose, fit("0.412")).codes() == ["false-claim"]
    assert desk(prose, fit("0.000")).pin().change(fit("0.412")).codes() == ["false-claim"]


def test_a_copy_in_code_does_not_vouch_for_stale_prose(desk):
    code = "print('rain', 713 / 10_000)\nline = lambda x: 0.0642 * x"
    [problem] = desk("The rain coefficient is 0.0642.", code).problems()
    assert "the code gives 0.0713" in problem.message


def test_a_span_of_epochs_is_no_bound(desk):
    assert desk("It improves over 3 epochs.", "rounds = 5").accounts() == ["exempt"]
    assert desk("It improves over 3 epochs.", "epochs = 2").codes() == []


@pytest.mark.parametrize(
    ("prose", "lines"),
    [
        (
            "Linear wins with 54.5 and an R² of 0.49. kNN is second at 56.6.",
            ["          RMSE     R2", "Linear  54.527  0.489", "kNN     56.555  0.451"],
        ),
        (
            "Ages range from 19 to 79 and average 48.5.",
            ["          age", "mean   48.518", "min    19.000", "max    79.000"],
        ),
        (
            "We find an ATE of 0.52.",
            [
                "          Est.    S.e.       z   P>|z|   [95% Conf. int.]",
                "  ATE    0.521   0.031  16.806   0.000  0.460       0.582",
            ],
        ),
        (
            "It has a mean of 54.6, above the usual average of [51.5](=given).",
            ["Sample mean: 54.6"],
        ),
        ("So 41.25 + 12.31 = 53.56 ≈ 53.61, the measured mean.", ["measured mean 53.61"]),
        ("So e^1.84 = 6.32.", ["coef 1.8443"]),
        (
            "The best accuracy is 0.912.",
            ["model   accuracy", "ridge      0.912", "knn        0.801"],
        ),
    ],
)
def test_true_prose_is_not_refused(desk, prose, lines):
    assert desk(prose, prints(*lines)).codes() == []


def test_a_fact_that_one_number_has_taken_is_not_held_against_the_next(desk):
    post = desk("A mean of 54.6, above the usual average of 51.5.", prints("Sample mean: 54.6"))
    [problem] = post.problems()
    assert "the code gives" not in problem.message


@pytest.mark.parametrize("prose", ["So 41.25 + 12.31 = 53.56 ≈ 53.61.", "So e^1.84 = 6.32."])
def test_a_sum_gets_no_such_allowance_without_the_result(desk, prose):
    assert desk(prose, prints("other 7.77")).codes() == ["arithmetic"]
