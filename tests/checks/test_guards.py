"""Each guard is all that stops some rewrite, and each veto all that stops some receipt."""

import pytest

from pinpress.checks.comparing.guards import GUARDS
from pinpress.checks.explaining.vetoes import VETOES
from tests.checks.conftest import prints, table

TWO = "The ridge loss is {}. The lasso loss is {}."
BOTH = prints("ridge loss 0.416", "lasso loss 0.512")
# The prose and code when pinned, and then the code and prose that are changed.
GUARDED = {
    "it is part of a sum": ("So the loss 0.416 × 2 = 0.832.", "loss = 0.416", "loss = 0.5"),
    "it is a bound": ("We keep scores of at least 0.75.", "min_score = 0.75", "min_score = 0.8"),
    "the number was edited after it was tied": (
        "The ridge loss is 0.416.",
        BOTH,
        prints("ridge loss 0.432", "lasso loss 0.512"),
        "The ridge loss is 0.423.",
    ),
    "one of the places it is tied to is gone": (
        "The loss is 0.416.",
        "loss = 0.4161\nprint('loss', loss)",
        "print('loss', 0.5)",
    ),
    "the places it is tied to disagree": (
        "The loss is 0.416.",
        "loss = 0.4161\nprint('loss', loss)",
        "loss = 0.5\nprint('loss', 0.6)",
    ),
    "its source is in another unit now": (
        "The latency is 8.5 milliseconds.",
        prints("latency 8.5 ms"),
        prints("latency 1.2341 s"),
    ),
    "its source may be on another scale now": (
        "The accuracy is 91.2%.",
        prints("accuracy 0.912"),
        prints("accuracy 93.7"),
    ),
    "it is not certain which value is meant": (
        "It is 0.416.",
        prints("[0.416, 0.2]"),
        prints("[0.7, 0.2]"),
    ),
    "its source has other labels now": (
        "At depth 8 the loss is 0.354.",
        prints("depth 8", "loss 0.354", "depth 2", "gap 1.5"),
        prints("depth 9", "loss 0.311", "depth 2", "gap 1.5"),
    ),
    "another explanation gives another value": (
        "The final loss is 0.3511.",
        prints("epoch 1 loss 0.9123", "epoch 2 loss 0.3511"),
        prints("epoch 1 loss 0.9123", "epoch 2 loss 0.3611", "epoch 3 loss 0.3102"),
    ),
    "its row has another rank now": (
        "The runner-up has an accuracy of 0.874.",
        table("accuracy", ridge=0.912, lasso=0.874, tree=0.851, knn=0.801),
        table("accuracy", ridge=0.912, lasso=0.842, tree=0.851, knn=0.801),
    ),
    "its source is too rounded to round again": (
        "The loss is 0.42.",
        prints("loss 0.421"),
        prints("loss 0.395"),
    ),
    "its sentence was reworded": (
        "The ridge loss is 0.416.",
        prints("ridge loss 0.416"),
        prints("ridge loss 0.5"),
        "The other loss is 0.416.",
    ),
    "the sentence may mean another value": (
        TWO.format(0.416, 0.512),
        BOTH,
        prints("ridge loss 0.3", "lasso loss 0.416"),
        "The ridge loss is, as we saw, 0.416. The lasso loss is 0.512.",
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
}


@pytest.mark.parametrize("guard", sorted({*GUARDED, *GUARDS}))
def test_each_guard_is_all_that_stops_some_rewrite(desk, guard, monkeypatch):
    prose, code, *changes = GUARDED[guard]
    post = desk(prose, code).pin().change(*changes)
    guarded = post.verdict()
    assert any(guard in problem.help for problem in guarded.problems)
    monkeypatch.delitem(GUARDS, guard)
    assert len(post.verdict().edits) > len(guarded.edits)


# The prose, whose last number is not to be traced, and the code.
VETOED = {
    "the sentence does not name it, and a rule accounts for the number": (
        "The rate is 7, we see.",
        prints("mean loss rate per day 7"),
    ),
    "the sentence names another value": (
        "So the accuracy is 0.861, and more.",
        prints("size 0.861", "accuracy 0.845"),
    ),
    "its label says something else": (
        "It holds 83% of the Forest's importance.",
        table("RMSE", Forest=0.833, Linear=1.214),
    ),
    "it is a counter or a small operand": (
        "It took 29 epochs.",
        "for n in range(21, 41):\n    print(f'Epoch {n}')",
    ),
    "the number is part of a compound word": ("Each got a 15-minute call.", prints("calls 15")),
    "the number has a unit that nothing gives it": ("It is charged to 4.2 V.", prints("4.2")),
    "the number is part of a name": ("Now for Problem 591.", prints("591")),
    "the sentence credits it to another source, or another time": (
        "The paper has a loss of 0.416.",
        prints("loss 0.416"),
    ),
    "no word announces the step": (
        "Ridge has 0.812 and lasso has 0.774, so 0.038.",
        table("precision", Ridge=0.812, lasso=0.774),
    ),
    "nothing but two rounded digits speaks for it": ("Some say 0.42.", prints("0.4162")),
    "one digit is too few for a step": (
        "Ridge has 0.81, and lasso 0.77. The gap is 0.04.",
        table("precision", Ridge=0.812, lasso=0.774),
    ),
}


@pytest.mark.parametrize("veto", sorted({*VETOED, *VETOES}))
def test_each_veto_is_all_that_stops_some_receipt(desk, veto, monkeypatch):
    post = desk(*VETOED[veto])
    last = post.verdict().accounts[-1]
    assert last.account not in ("traced", "worked")
    assert last.account != "unsure" or veto in last.reasons
    monkeypatch.delitem(VETOES, veto)
    assert post.accounts()[-1] in ("traced", "worked")
