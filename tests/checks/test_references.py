"""A number may equal a result and yet not be it. `fix` leaves those, and mends their twins."""

import pytest

from tests.checks.conftest import prints, table

BEFORE, AFTER = prints("accuracy 0.9134"), prints("accuracy 0.8712")


@pytest.mark.parametrize(
    "prose",
    [
        "The paper reports an accuracy of 0.913.",
        "According to the vendor, the accuracy is 0.913.",
        "Okafor et al. reach an accuracy of 0.913.",
        "The accuracy is 0.913 in the published table.",
        "Last year the accuracy was 0.913.",
        "Two versions ago, the accuracy was 0.913.",
        "In my previous post the accuracy came to 0.913.",
        "The accuracy used to be 0.913.",
        "In theory the accuracy is 0.913.",
        "We expected an accuracy of 0.913.",
        "The target accuracy is 0.913.",
        "Suppose that the accuracy is 0.913.",
        "The earlier accuracy was 0.913.",
        "The accuracy is 0.913 (Okafor, 2020).",
        "Okafor (2020) finds an accuracy of 0.913.",
        "The accuracy is 0.913 [@okafor2020].",
        "The slide was headed “an accuracy of 0.913”.",
        "| | accuracy in the paper |\n|---|---|\n| all | 0.913 |",
        "> The accuracy is 0.913.",
        "> - The accuracy is **0.913**.",
        "<blockquote>\n\nSo it goes.\n\nThe accuracy is 0.913.\n\n</blockquote>",
        "The slide had <q>an accuracy of 0.913</q>.",
        "~~The accuracy is 0.913.~~",
        "The accuracy is <s>0.913</s>.",
        "Okafor's accuracy is 0.913.",
        "The Smiths’ accuracy is 0.913.",
        "Their accuracy is 0.913.",
        "In 2019 the accuracy was 0.913.",
        "The accuracy is not 0.913.",
        "The accuracy is no longer 0.913.",
    ],
)
def test_a_figure_from_elsewhere_is_asked_about_and_not_rewritten(desk, prose):
    post = desk(prose, BEFORE).pin().change(AFTER)
    assert post.fix() == prose
    assert post.codes() == ["drift"]


@pytest.mark.parametrize(
    "prose",
    [
        "The accuracy is 0.913.",
        "This says that the accuracy is 0.913.",
        "We report an accuracy of 0.913.",
        "The paper has [0.95](=given), and our accuracy is 0.913.",
        "The paper gives no figure. The accuracy is 0.913.",
        "The “plain” model has an accuracy of 0.913.",
        "> So it goes.\n\nThe accuracy is 0.913.",
        "<blockquote>So it goes.</blockquote>\n\nThe accuracy is 0.913.",
        "> [!NOTE]\n> The accuracy is 0.913.",
        "The ~~score~~ accuracy is 0.913.",
        "The <del>score</del> accuracy is 0.913.",
        "That's an accuracy of 0.913.",
        "The model's accuracy is 0.913.",
        "It is not bad: the accuracy is 0.913.",
    ],
)
def test_the_authors_own_result_is_rewritten(desk, prose):
    assert desk(prose, BEFORE).pin().change(AFTER).fix() == prose.replace("0.913", "0.871")


@pytest.mark.parametrize(
    ("words", "label"),
    [
        ("The expected loss is", "expected loss"),
        ("Adam's loss is", "adam loss"),
        ("In 2019 the loss was", "loss_2019"),
        ("Cohen's d for the effect is", "effect d"),
        ("Welch's test gives a statistic of", "statistic"),
    ],
)
def test_a_cue_that_names_the_result_is_a_label(desk, words, label):
    post = desk(f"{words} 0.416.", prints(f"{label} 0.416")).pin()
    assert post.change(prints(f"{label} 0.382")).fix() == f"{words} 0.382."


@pytest.mark.parametrize(
    ("prose", "label"),
    [
        ("His loss is 0.416.", "history loss"),
        ("If the loss is 0.416, stop.", "classifier loss"),
        ("Last year the loss was 0.416.", "last loss"),
    ],
)
def test_a_part_of_a_label_is_no_cue(desk, prose, label):
    post = desk(prose, prints(f"{label} 0.416")).pin()
    assert post.change(prints(f"{label} 0.382")).fix() == prose


@pytest.mark.parametrize(
    ("prose", "printed", "fixed"),
    [
        ("A coin has an accuracy of 0.50.", "0.5021", "0.50"),
        ("The accuracy is 0.70.", "0.7021", "0.70"),
        ("The accuracy is about 0.70.", "0.7021", "0.63"),
        ("The accuracy is 0.70.", "0.7", "0.63"),
        ("The accuracy is 0.52.", "0.5221", "0.63"),
    ],
)
def test_a_round_figure_follows_only_a_result_that_it_clearly_was(desk, prose, printed, fixed):
    post = desk(prose, prints(f"accuracy {printed}")).pin().change(prints("accuracy 0.6312"))
    assert post.fix().endswith(f" {fixed}.")


def test_one_value_twice_in_a_sentence_is_two_things(desk):
    prose = "The accuracy is 0.913, like the accuracy of 0.913 that Bo got."
    assert desk(prose, BEFORE).pin().change(AFTER).fix() == prose


RANKED = table("accuracy", ridge=0.912, lasso=0.874, tree=0.851)
SAME_ORDER = table("accuracy", ridge=0.923, lasso=0.883, tree=0.861)
OTHER_ORDER = table("accuracy", ridge=0.843, lasso=0.883, tree=0.861)


@pytest.mark.parametrize(
    "prose",
    [
        "Of the three, the better has an accuracy of 0.912.",
        "The best model, ridge, has an accuracy of 0.912.",
        "Ridge is quick, and the best has an accuracy of 0.912.",
        "Between ridge and lasso, the loser has an accuracy of 0.874.",
    ],
)
def test_a_row_that_is_picked_by_rank_is_followed_only_while_it_keeps_it(desk, prose):
    assert desk(prose, RANKED).pin().change(OTHER_ORDER).fix() == prose
    mended = prose.replace("0.912", "0.923").replace("0.874", "0.883")
    assert desk(prose, RANKED).pin().change(SAME_ORDER).fix() == mended


def test_nor_is_one_of_two_that_are_both_named(desk):
    prose = "Of ridge and lasso, the better has an accuracy of 0.912."
    assert desk(prose, RANKED).pin().change(OTHER_ORDER).fix() == prose


@pytest.mark.parametrize("words", ["Ridge has", "Ridge wins, with", "Ridge is the best, with"])
def test_a_row_that_is_named_is_followed_to_any_rank(desk, words):
    post = desk(f"{words} an accuracy of 0.912.", RANKED).pin()
    assert post.change(OTHER_ORDER).fix() == f"{words} an accuracy of 0.843."
    assert bool(post.rereads()) == (words != "Ridge has")
