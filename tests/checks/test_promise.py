"""After any changes, and then `fix` and `pin`, either the build fails or every number is true."""

import random
import re

import pytest

from tests.checks.conftest import prints

MODELS, METRICS = ["ridge", "lasso", "forest", "boosting"], ["precision", "recall", "auc"]
SENTENCES = ["The {metric} of {model} is {value}.", "For {model}, {metric} comes to {value}."]


def as_table(values, models, metrics):
    rows = [f"{m:<9}" + "".join(f"{values[m, k]:>11}" for k in metrics) for m in models]
    return [" " * 9 + "".join(f"{k:>11}" for k in metrics), *rows]


def as_lines(values, models, metrics):
    return [f"{m} " + " ".join(f"{k} {values[m, k]}" for k in metrics) for m in models]


def as_ranking(values, models, metrics):
    return [f"{n}. {line}" for n, line in enumerate(as_lines(values, models, metrics), 1)]


@pytest.fixture
def desk(desk):
    class Remembering(desk):
        """These tests ask about the same state several times."""

        last = None, None

        def verdict(self):
            if self.last[0] != (state := (self.prose, self.code, self.snapshot)):
                self.last = state, super().verdict()
            return self.last[1]

    return Remembering


@pytest.mark.parametrize("seed", range(150))
def test_after_any_changes_the_build_fails_or_every_number_is_true(desk, seed):
    rng = random.Random(seed)
    layout = rng.choice([as_table, as_lines, as_ranking])
    pool = [f"0.{n}" for n in rng.sample(range(101, 999), 14)]  # few, so that values meet
    cells = [(m, k) for m in MODELS for k in METRICS]
    values = dict(zip(cells, pool, strict=False))
    models, metrics = MODELS[:2], METRICS[:2]
    said = [[m, k, values[m, k], rng.choice(SENTENCES)] for m in models for k in metrics]

    def state():
        prose = " ".join(s.format(model=m, metric=k, value=v) for m, k, v, s in said)
        return prints(*layout(values, models, metrics)), prose

    post = desk(*state()[::-1], numbers="confirmed").pin()
    for _ in range(4):
        for _ in range(rng.randint(1, 3)):
            one, other = rng.sample(said, 2)
            match rng.randrange(7):
                case 0 | 1:
                    values[tuple(one[:2])] = rng.choice(pool)
                case 2:
                    models = _shuffled(rng, MODELS)
                    metrics = _shuffled(rng, METRICS)
                case 3:
                    one[2] = rng.choice([values[tuple(one[:2])], *pool])
                case 4:
                    one[2], other[2] = other[2], one[2]
                case 5:
                    one[3] = rng.choice(SENTENCES)
                case 6:
                    one[0] = rng.choice(MODELS[:2])
        post.change(*state())
        for sentence, value in zip(said, re.findall(r"0\.\d+", post.fix()), strict=True):
            assert value in (sentence[2], values[tuple(sentence[:2])])
            sentence[2] = value
        if not post.problems():
            assert all(values[m, k] == value for m, k, value, _ in said)
            post.pin()


def _shuffled(rng, names):
    chosen = names[: rng.randint(2, len(names))]
    return rng.sample(chosen, len(chosen))


class Study:
    """Scores of some models, a log and a timing, with prose that quotes and works from them."""

    def __init__(self, rng):
        self.rng = rng
        self.scores = {model: self.score() for model in MODELS[:3]}
        self.scores["lasso"] += 0.013 * (not self.gap())
        self.log = sorted((rng.randint(1000, 9999) / 10_000 for _ in range(3)), reverse=True)
        self.seconds, self.unit, self.in_percent = rng.randint(101, 899) / 10_000, "ms", False
        self.twin = self.gap()  # another result that happens to equal the gap

    def score(self):
        return self.rng.randint(601, 949) / 1000

    def gap(self):
        return round(abs(self.scores["ridge"] - self.scores["lasso"]), 3)

    def code(self):
        scale = 100 if self.in_percent else 1
        took = self.seconds * {"ms": 1000, "s": 1}[self.unit]
        return prints(
            "            accuracy",
            *(f"{model:<10}{value * scale:>10.3f}" for model, value in self.scores.items()),
            *("", ""),
            *(f"epoch {n} loss {loss:.4f}" for n, loss in enumerate(self.log, 1)),
            f"latency {took:.5g} {self.unit}",
            f"noise {self.twin:.3f}",
        )

    def prose(self):
        ridge, lasso = self.scores["ridge"], self.scores["lasso"]
        return [
            f"Ridge has an accuracy of {ridge:.1%} and lasso of {lasso:.1%},"
            f" a gap of {self.gap():.3f}.",
            f"{'Ridge' if ridge > lasso else 'Lasso'} is the better of those.",
            f"The best accuracy is {max(self.scores.values()):.1%}.",
            f"The final loss is {self.log[-1]:.4f}.",
            f"The latency is {self.seconds * 1000:.1f} ms.",
        ]

    def change(self):
        rng, scores = self.rng, self.scores
        match rng.randrange(8):
            case 0:
                scores[rng.choice(list(scores))] = self.score()
            case 1:
                scores[rng.choice(MODELS)] = min(max(scores.values()) + 0.011, 0.999)
            case 2:
                scores["ridge"], scores["lasso"] = scores["lasso"], scores["ridge"]
            case 3:
                self.log.append(round(self.log[-1] * 0.9, 4))
            case 4:
                self.unit = rng.choice(["ms", "s"])
                self.seconds = rng.choice([self.seconds, rng.randint(101, 29_999) / 10_000])
            case 5:
                self.twin = rng.choice([self.gap(), self.score() / 10])
            case 6:
                self.in_percent = not self.in_percent
            case 7:
                self.log[-1] = round(self.log[-1] * 0.97, 4)


@pytest.mark.parametrize("seed", range(120))
def test_nor_do_changes_of_unit_role_order_or_a_chance_twin_let_one_through(desk, seed):
    study = Study(random.Random(seed))
    said = study.prose()
    post = desk("\n\n".join(said), study.code()).pin()
    for _ in range(3):
        for _ in range(study.rng.randint(1, 2)):
            study.change()
        truth, fixed = study.prose(), post.change(study.code()).fix().split("\n\n")
        for old, new, true in zip(*map(_numbers, (said, fixed, truth)), strict=True):
            assert new in (old, true)
        shown = {(p.line - 1) // 2 for p in (*post.problems(), *post.rereads())}
        assert all(fixed[n] == truth[n] or n in shown for n in range(len(truth)))
        if post.problems():
            post.snapshot = None  # the author starts again from true prose
        said = truth
        if study.in_percent or not study.gap() or post.change(prose="\n\n".join(said)).problems():
            break
        post.pin(confirm=True)


def _numbers(passages):
    return re.findall(r"\d[\d.]*\d", " ".join(passages))
