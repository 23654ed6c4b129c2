"""An answer is kept in the snapshot, and is as good as a binding."""

import pytest

from pinpress.model.facts import Place
from pinpress.model.questions import AnswerError, Confirm, Given, Pick, Retype
from tests.checks.conftest import prints, table

PROSE = "Some say 0.42 is enough."
SIZES = "width, height = {}, {}\nprint('width', width)\nprint('height', height)"


@pytest.fixture
def asked(desk):
    return desk(PROSE, SIZES.format(0.42, 0.42), numbers="confirmed")


def pick(post, text, word):
    return post.answer(next(c.answer for c in post.question(text).choices if word in c.source))


def test_a_picked_source_binds_the_number_and_leaves_the_prose_plain(asked):
    assert asked.codes() == ["unsure"]
    pick(asked, "0.42", "height")
    assert (asked.prose, asked.accounts(), asked.codes()) == (PROSE, ["bound"], [])
    assert asked.change(SIZES.format(0.77, 0.42)).codes() == []
    assert asked.change(SIZES.format(0.42, 0.57)).fix() == "Some say 0.57 is enough."


def test_so_does_an_expression(asked):
    asked.answer(Pick.expression(9, "=(s.width + s.height) / 2"))
    assert (asked.prose, asked.accounts()) == (PROSE, ["bound"])
    assert asked.change(SIZES.format(0.4, 0.5)).fix() == "Some say 0.45 is enough."


def test_no_list_of_words_is_consulted_about_an_answered_number(desk):
    prose = "In theory the paper's loss is not 0.416."
    post = pick(desk(prose, prints("loss 0.416")), "0.416", "loss")
    assert post.change(prints("loss 0.382")).fix() == prose.replace("0.416", "0.382")


def test_picking_a_value_that_disagrees_rewrites_the_number(desk):
    post = pick(
        desk("The corr of temp is 0.76.", table("corr", temp=0.78, wind=0.2)), "0.76", "temp"
    )
    assert (post.prose, post.accounts()) == ("The corr of temp is 0.78.", ["bound"])


def test_a_given_number_is_never_rewritten(asked):
    asked.answer(Given(9)).change(SIZES.format(0.57, 0.57))
    assert (asked.fix(), asked.accounts(), asked.codes()) == (PROSE, ["given"], [])


def test_a_given_number_that_is_changed_is_asked_about_again(asked):
    assert asked.answer(Given(9)).change(prose="Some say 0.93 is enough.").codes() == [
        "unaccounted"
    ]


def test_an_answered_number_in_an_edited_sentence_is_asked_about_if_it_disagrees(asked):
    pick(asked, "0.42", "height").change(prose="Some once said 0.42 is enough.")
    assert asked.codes() == []
    asked.change(SIZES.format(0.42, 0.57))
    assert (asked.fix(), asked.codes()) == ("Some once said 0.42 is enough.", ["drift"])


@pytest.mark.parametrize(
    ("answer", "why"),
    [
        (Pick.expression(9, "s.depth"), "depth"),
        (Pick.expression(3, "s.width"), "no number starts there"),
        (Retype(9, "a lot"), "not one number"),
        (Confirm(0), "answer for 0.42 first"),
    ],
)
def test_an_answer_that_can_not_be_taken_says_why(asked, answer, why):
    with pytest.raises(AnswerError, match=why):
        asked.answer(answer)


def test_confirming_a_passage_makes_no_guess_a_tie(desk):
    post = desk("Some say 0.42.\n\nThe loss is 0.731, a triumph.", prints("x 0.42", "loss 0.731"))
    post.answer(Confirm(16))
    assert [tie.text for tie in post.snapshot.ties] == ["0.731"]


def test_a_correction_that_the_author_typed_is_not_undone(desk):
    post = desk("The loss is 0.416, a triumph.", prints("loss 0.416")).pin()
    post.change(prints("loss 0.382"), "The loss is 0.391, a triumph.")
    assert post.question("0.391").mend == ""
    with pytest.raises(AnswerError):
        post.answer(Confirm(0))


def test_a_number_that_fix_rewrote_is_shown_as_old_and_new(desk):
    post = desk(
        "The contract requires an accuracy of 0.913.", prints("accuracy 0.913"), reread="all"
    )
    post.pin().change(prints("accuracy 0.927")).fix()
    for _ in range(2):
        [doubt] = post.verdict().doubts
        assert [mended[1:] for mended in doubt.rewritten] == [("0.913", "0.927")]
        assert post.codes() == ["reread"]
        post.pin()


@pytest.mark.parametrize(
    ("prose", "before", "after", "edited", "fixed"),
    [
        (
            "The accuracy is 0.913.",
            prints("accuracy 0.913"),
            prints("accuracy 0.927"),
            "The accuracy is 0.927, up from 0.913.",
            None,
        ),
        (
            "Ridge has the best accuracy, 0.913.",
            prints("best accuracy 0.913 (ridge)"),
            prints("best accuracy 0.921 (lasso)"),
            None,
            None,
        ),
        (
            "On iris the accuracy is 0.913.",
            prints("Dataset: iris", "accuracy 0.913"),
            prints("Dataset: wine", "accuracy 0.921"),
            None,
            None,
        ),
        (
            "Ridge (54.8) and the lasso (54.8) tie.",
            table("rmse", ridge=54.81, lasso=54.79),
            table("rmse", ridge=54.71, lasso=54.79),
            None,
            "Ridge (54.7) and the lasso (54.8) tie.",
        ),
    ],
)
def test_fix_writes_no_false_number(desk, prose, before, after, edited, fixed):
    post = desk(prose, before).pin().change(after, edited)
    assert post.fix() in (edited or prose, fixed)


def test_a_row_of_a_table_is_mended_whole_or_not_at_all(desk):
    prose = "| model | loss | gain |\n|-|-|-|\n| ridge | 0.416 | 0.73 |\n| lasso | 0.512 | 0.64 |"
    code = prints("model   loss   gain", "ridge  {}  {}", "lasso  {}  0.641")
    post = desk(prose, code.format(0.416, 0.731, 0.512)).pin()
    fixed = post.change(code.format(0.427, 0.745, 0.533)).fix()  # 0.745 may round either way
    assert fixed == prose.replace("0.512", "0.533")


def test_an_answer_for_the_winner_follows_whichever_row_wins(desk):
    post = desk("The winner gets that down to 52.9.", table("rmse", ridge=52.8, svr=53.4, knn=58.1))
    pick(post, "52.9", "smallest")
    assert post.prose == "The winner gets that down to 52.8."
    assert "51.7" in post.change(table("rmse", ridge=52.2, svr=51.7, knn=58.1)).fix()


def test_a_step_is_asked_about_again_once_its_number_quotes_another_row(desk):
    prose = "The dummy has an rmse of 77.2 and ridge of 53.9, a reduction of 30%."
    post = desk(prose, table("rmse", dummy=77.2, ridge=53.9, svr=51.8), numbers="confirmed").pin()
    assert post.accounts()[2] == "worked"
    post.change(prose=prose.replace("ridge", "the winner")).answer(
        Pick(prose.index("53.9") + 5, (Place("s.py", "prints rmse of svr"),))
    )
    assert "51.8" in post.prose and post.question("30%").choices[0].text == "33%"


def test_a_number_that_the_author_corrected_is_offered_its_own_value_first(desk):
    post = desk("It has 0.812.", table("score", ridge=0.812, lasso=0.774))
    post.pin().change(table("score", ridge=0.815, lasso=0.831), "It has 0.831.")
    assert post.question("0.831").choices[0].agrees


def test_a_choice_says_when_a_gap_has_turned_round(desk):
    prose = "Kenya has a price of 14.7 and Peru of 12.9, a gap of 1.8."
    post = desk(prose, table("price", Kenya=14.7, Peru=12.9)).pin()
    first = post.change(table("price", Kenya=10.6, Peru=12.9)).question("1.8").choices[0]
    assert first.text == "2.3" and "changed sign" in first.source
    assert "price of Peru − price of Kenya" in first.source


def test_a_picked_step_gives_what_its_working_shows(desk):
    post = desk("Oak gives 71% more than elm.", prints("oak 29.7", "elm 17.4"))
    places = tuple(Place("s.py", f"prints {name}") for name in ("oak", "elm"))
    assert post.answer(Pick(10, places, "ratio")).prose == "Oak gives 171% more than elm."
