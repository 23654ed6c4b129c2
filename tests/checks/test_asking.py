"""One slip in a draft, or one change to a pinned post: nothing wrong or unseen is published."""

import random

import pytest

from pinpress.model.questions import Confirm, ConfirmRest, Pick
from tests.checks.conftest import table

MODELS = ["ridge", "lasso", "forest", "boosting"]
QUOTES = ["The {} model has a score of {}.", "For {} we get {}, a fine thing.", "Then {}: {}."]
REMARKS = ["That settles it.", "The first one wins.", "No model is far ahead.", "It converged."]


class Study:
    def __init__(self, rng):
        self.rng, self.verdict = rng, "converged"
        values = rng.sample(range(501, 949), 3)
        self.scores = {model: value / 1000 for model, value in zip(MODELS, values, strict=False)}
        self.curve = [rng.random() for _ in range(5)]
        self.quotes = [(model, rng.choice(QUOTES)) for model in self.scores]
        self.remarks = rng.sample(REMARKS, 2)

    def code(self):
        named = "".join(f"{model} = {value}\n" for model, value in self.scores.items())
        return f"{named}{table('score', **self.scores)}\nprint('\\nsolver: {self.verdict}')"

    def passages(self, scores=None):
        scores = scores or self.scores
        return [*(form.format(m, f"{scores[m]:.3f}") for m, form in self.quotes), *self.remarks]

    def slip(self):
        model, other = self.rng.sample(list(self.scores), 2)
        nudged = self.scores[model] + self.rng.choice([-0.009, -0.002, 0.001, 0.018])
        return self.scores | {model: self.rng.choice([nudged, self.scores[other]])}

    def change(self, kind):
        rng = self.rng
        if kind == "word":
            self.verdict = "failed"
        elif kind == "plot":
            self.curve[rng.randrange(5)] += rng.choice([0.01, 1])
        else:
            model = MODELS[3] if kind == "row" else rng.choice(MODELS[:3])
            step = rng.choice([-0.2, -0.003, 0.001, 0.04])
            self.scores[model] = round(self.scores.get(model, 0.7) + step, 3)


def answered(post, study):
    """The author says where each number comes from."""
    starts = [mention.start for mention in post.check().outcomes]
    pairs = zip(starts, study.quotes, strict=True)
    return post.answer(*(Pick.expression(at, f"s.{model}") for at, (model, _) in pairs)).pin()


def strictly(desk, passages, code):
    return desk("\n\n".join(passages), code, numbers="confirmed", reread="all")


@pytest.mark.parametrize("seed", range(40))
def test_a_slip_in_an_answered_number_never_publishes(desk, seed):
    study = Study(random.Random(seed))
    draft, true = study.passages(study.slip()), "\n\n".join(study.passages())
    post = answered(strictly(desk, draft, study.code()), study)
    assert post.prose == true
    assert post.change(prose="\n\n".join(draft)).problems()
    assert post.fix() in (true, "\n\n".join(draft))


@pytest.mark.parametrize("seed", range(60))
def test_after_a_change_no_number_is_stale_and_no_passage_goes_out_unconfirmed(desk, seed):
    study = Study(random.Random(seed))
    post = answered(strictly(desk, study.passages(), study.code()), study)
    study.change(study.rng.choice(["word", "value", "row"]))
    assert post.change(study.code()).fix() == "\n\n".join(study.passages())
    post.pin()
    shown = {post.prose.split("\n")[problem.line - 1] for problem in post.problems()}
    assert shown >= set(study.remarks)
    for doubt in post.verdict().doubts:
        assert post.problems()
        if not doubt.minor:
            post.answer(Confirm(doubt.span.start))
    assert post.answer(ConfirmRest()).problems() == []


@pytest.mark.parametrize("seed", range(3))
def test_nor_after_a_change_to_a_plot(site, seed):
    study = Study(random.Random(seed))

    def write():
        plot = f"import matplotlib.pyplot as plt\nplt.plot({study.curve})\n"
        prose = "\n\n".join(['{{ figure("s.py") }}', *study.remarks])
        return site.post(prose, plot, "reread: all")

    write().pin().build()
    study.change("plot")
    assert write().cli("pin").status == 0 and site.cli("build").status == 1
    assert site.codes() == ["reread"] * len(study.remarks)
    site.cli("pin", "--confirm")
    site.build()
