"""Each guard stops some rewrite by itself."""

import pytest

from pinpress.checks.comparing import guards
from pinpress.checks.comparing.guards import OF_A_GUESS, OF_ANY
from tests.checks.conftest import prints, table

BOTH = prints("ridge loss 0.416", "lasso loss 0.512")
GRID = prints("        loss   gain", "ridge  {}  0.731", "lasso  0.512  0.642")
# The prose and code when pinned, and then the code and prose that are changed.
GUARDED = {
    "it is part of a sum": ("So the loss 0.416 × 2 = 0.832.", "loss = 0.416", "loss = 0.5"),
    "it is a bound": ("We keep scores of at least 0.75.", "min_score = 0.75", "min_score = 0.8"),
    "the number was edited after it was pinned": (
        "The ridge loss is 0.416.",
        BOTH,
        prints("ridge loss 0.432", "lasso loss 0.512"),
        "The ridge loss is 0.423.",
    ),
    "its sentence has been edited": (
        "The ridge loss is 0.416.",
        prints("ridge loss 0.416"),
        prints("ridge loss 0.503"),
        "The other loss is 0.416.",
    ),
    "its source may be on another scale now": (
        "The accuracy is 91.2%.",
        prints("accuracy 0.912"),
        prints("accuracy 93.7"),
    ),
    "its source lacks the digits": (
        "The loss is 0.42.",
        prints("loss 0.421"),
        prints("loss 0.395"),
    ),
    "its source is known only by its position": (
        "The loss is 0.416.",
        "for loss in (0.9, 0.416):\n    pass",
        "for loss in (0.9, 0.416, 0.312):\n    pass",
    ),
    "the match may be chance": (
        "Some say 0.42 will do.",
        prints("width 0.4213"),
        prints("width 0.5713"),
    ),
    "its source is in another unit now": (
        "The latency is 8.5 milliseconds.",
        "latency_ms = 0\n" + prints("latency 8.5 ms"),
        "latency_ms = 0\n" + prints("latency 0.01234 s"),
    ),
    "the words in its output have changed": (
        "The accuracy is 0.913.",
        prints("Dataset: iris", "accuracy 0.913"),
        prints("Dataset: wine", "accuracy 0.921"),
    ),
    "one of its sources is gone": (
        "The loss is 0.416.",
        "loss = 0.4161\nprint('loss', loss)",
        "print('loss', 0.5031)",
    ),
    "its sources disagree": (
        "The loss is 0.416.",
        "loss = 0.4161\nprint('loss', loss)",
        "loss = 0.5031\nprint('loss', 0.6031)",
    ),
    "the rows have changed order, and the sentence names none": (
        "The top accuracy is 0.9121.",
        table("accuracy", ridge=0.9121, lasso=0.2741),
        table("accuracy", ridge=0.9051, lasso=0.9741),
    ),
    "it is worked from a value that the prose does not quote": (
        "Ridge has a precision of 0.812, which is 0.038 more than lasso.",
        table("precision", ridge=0.81204, lasso=0.77402),
        table("precision", ridge=0.81204, lasso=0.76102),
    ),
    "it may be a figure to compare with, and not the result": (
        "In theory the loss is 0.416.",
        prints("loss 0.416"),
        prints("loss 0.382"),
    ),
    "its sentence denies it": (
        "The loss is not 0.416.",
        prints("loss 0.416"),
        prints("loss 0.382"),
    ),
    "it is a round figure, which the result may only have come close to": (
        "A coin has an accuracy of 0.50.",
        prints("accuracy 0.502"),
        prints("accuracy 0.631"),
    ),
    "its sentence has the same value twice": (
        "The loss is 0.416, like the loss of 0.416 that Bo got.",
        prints("loss 0.416"),
        prints("loss 0.382"),
    ),
    "the sentence does not say which column it is from": (
        "It has 83% of the Forest's importance.",
        table("RMSE", Forest=0.833, Linear=1.214),
        table("RMSE", Forest=0.871, Linear=1.214),
    ),
    "the sentence may mean another value": (
        "It is 0.4162.",
        prints("width 0.4162", "height 0.7731"),
        prints("width 0.4873", "height 0.4161"),
    ),
}


@pytest.mark.parametrize("guard", sorted({*GUARDED, *OF_ANY, *OF_A_GUESS}))
def test_each_guard_stops_some_rewrite_by_itself(desk, guard, monkeypatch):
    prose, code, *changes = GUARDED[guard]
    post = desk(prose, code).pin().change(*changes)
    guarded = post.verdict()
    assert any(guard in problem.help for problem in guarded.problems)
    monkeypatch.setattr(guards, "OF_A_GUESS", {})  # several may stand in the way of one rewrite
    monkeypatch.setattr(guards, "OF_ANY", {guard: (OF_ANY | OF_A_GUESS)[guard]})
    alone = post.verdict().edits
    monkeypatch.setattr(guards, "OF_ANY", {})
    assert len(post.verdict().edits) > len(alone)


@pytest.mark.parametrize(("number", "is_held_back"), [("83%", True), ("83.3%", False)])
def test_three_digits_settle_the_column_that_the_sentence_does_not_name(desk, number, is_held_back):
    def scores(rmse):
        return prints("          RMSE     MAE", f"Forest  {rmse}  0.4127", "Linear  1.2140  0.6355")

    post = desk(f"The Forest gets {number}.", scores(0.8331))
    [drift] = post.pin().change(scores(0.8712)).problems()
    assert ("does not say which column" in drift.help) == is_held_back


@pytest.mark.parametrize(
    ("before", "after", "is_mended"),
    [
        ("sort 900 µs", "sort 1.1 ms", True),
        ("{'won': 12, 'lost': 11}", "{'lost': 14, 'won': 12}", True),
        ("{'won': 12, 'lost': 11}", "{'drawn': 14, 'won': 12}", False),
        ("sort 900 cats", "sort 900 dogs", False),
    ],
)
def test_another_unit_or_order_elsewhere_is_no_change_of_words(desk, before, after, is_mended):
    post = desk("The loss is 0.416.", prints("loss 0.416", before)).pin()
    assert ("0.382" in post.change(prints("loss 0.382", after)).fix()) == is_mended
