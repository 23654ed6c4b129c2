"""Fits the weights in pinpress/checks/explaining/scoring.py: python benchmarks/fitting.py FOLDER

It reads only the notebooks and the trials that are tuned on, and prints the weights. In a trial,
a source is right if it gives the true value after every rerun. A number's neighbours are read with
the weights of the round before, so it takes a few rounds to settle.
"""

import argparse
import re
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

import numpy as np
import trial
from scipy.optimize import minimize
from scipy.sparse import csr_array
from tracing import HALVES, Notebook, decoy, notebooks, read_labels

from pinpress.checks.comparing.numbers import Numbers
from pinpress.checks.explaining import scoring
from pinpress.checks.explaining.candidates import Candidate, Guess
from pinpress.checks.explaining.odds import agreeing, by_its_digits, exact, no_result
from pinpress.checks.explaining.scoring import Signals
from pinpress.checks.findings import Findings
from pinpress.checks.prose.mentions import Mention
from pinpress.checks.written import read_written
from pinpress.facts.index import Facts
from pinpress.model.documents import Document
from pinpress.numbers.agreement import quietly
from pinpress.run.runner import Runner
from pinpress.store import Memo
from pinpress.targets import Targets

_ROUNDS, _PULL = 3, 0.3
# These can only speak for a value, whatever a few hundred examples suggest.
_FOR = re.compile(r"(column|row|cell|step|fully) named|(?<!un)announced|in clause|close|^same ")


class Choice(NamedTuple):
    """Among some options, of which the `right` ones are to get the weight."""

    options: Sequence[Signals]
    right: Sequence[bool]
    worth: float = 1


class Rerun(NamedTuple):
    document: Document
    facts: Facts
    truths: Sequence[float]  # of the trial's marks


def opened(document: Document, facts: Facts) -> tuple[list[Mention], Numbers]:
    written = read_written(document, facts, Memo(), Findings(document.source))
    free = (m for m in written.unclaimed if not (m.is_surely_exempt or m in written.sums.offers))
    return [m for m in free if not m.bound], Numbers(document, facts, written)


def choices(
    mention: Mention,
    signals: Sequence[Signals],
    agrees: Sequence[bool],
    right: Sequence[bool],
    worth: float = 1,
) -> Iterator[Choice]:
    """First with the number covered, and then among the values that give it."""
    none = no_result(mention)
    yield Choice([*signals, none], [*right, not any(right)], worth)
    equal = [n for n, agreed in enumerate(agrees) if agreed]
    if equal:
        options = [*(signals[n] for n in equal), {**none, **by_its_digits(mention)}]
        yield Choice(options, [*(right[n] for n in equal), not any(right)], worth)


def notebook_choices(found: list[Notebook]) -> Iterator[Choice]:
    labels = read_labels("labels.tsv")
    for position, (document, facts, _) in enumerate(found):
        mentions, numbers = opened(document, facts)
        for mention in mentions:
            at = mention.where(document.source)
            label = labels.get((at.file, at.cell, at.line, at.column))
            if label and label["label"] not in ("derived", "stale", "cut"):
                guesses = numbers.look.guesses(mention)
                agrees = agreeing(facts, mention, guesses)
                right = [
                    agreed
                    and not (guess.operation or guess.facts[0].kind == "summary")
                    and str(facts.source_cell(guess.facts[0].origin)) in label["sources"].split(",")
                    for guess, agreed in zip(guesses, agrees, strict=True)
                ]
                yield from choices(mention, [g.signals for g in guesses], agrees, right, 2)
        document, facts = decoy(found[position], found[(position + len(found) // 2) % len(found)])
        mentions, numbers = opened(document, facts)
        for mention in mentions[:8]:
            guesses = numbers.look.guesses(mention)
            agrees, right = agreeing(facts, mention, guesses), [False] * len(guesses)
            yield from choices(mention, [g.signals for g in guesses], agrees, right, 0.15)


def trial_choices(spots: Mapping[trial.Spot, int], runs: Sequence[Rerun]) -> Iterator[Choice]:
    """`spots` has the mark at each place."""
    (mentions, numbers), *later = (opened(run.document, run.facts) for run in runs)
    text, facts = runs[0].document.source.text, runs[0].facts
    for mention in mentions:
        start = text.rfind("\n", 0, mention.start) + 1
        before = (
            m for m in trial.NUMBER.finditer(text, start, mention.end) if m.end() <= mention.start
        )
        mark = spots.get((text.count("\n", 0, start), sum(1 for _ in before)))
        truths = [mention.size if mark is None else abs(run.truths[mark]) for run in runs[1:]]
        guesses = numbers.look.guesses(mention)
        agrees, right = agreeing(facts, mention, guesses), []
        for guess, agreed in zip(guesses, agrees, strict=True):
            kept = numbers.ties.record(mention, "bound", [exact(facts, guess)] * agreed).sources
            followed = ((then.ties.follow(was), then) for was in kept for _, then in later)
            hits = [
                any(
                    abs(abs(float(value)) - truth)
                    <= max(float(mention.number.quantum), truth / 500)
                    for value in _values_later(guess, now.now, then)
                )
                for (now, then), truth in zip(followed, truths, strict=False)
                if now
            ]
            right.append(len(hits) > 1 and all(hits))
        yield from choices(mention, [guess.signals for guess in guesses], agrees, right)


def _values_later(guess: Guess, now: Candidate, then: Numbers) -> Iterator[Decimal]:
    """ "The best score" is rightly read from the best row, though another may be best later."""
    yield now.value
    series = then.look.facts.series_of.get(now.fact)
    for fact in series.ends.values() if series and guess.signals.get("rank announced") else ():
        yield then.ties.worked("", [fact], now.reading).value


def reruns(path: Path) -> tuple[dict[trial.Spot, int], list[Rerun]]:
    one, found = trial.Trial(path), []
    text, spots = one.post(one.texts(0))
    with tempfile.TemporaryDirectory() as folder, closing(Runner()) as runner:
        Path(folder, "posts").mkdir()
        Path(folder, "posts/a.qmd").write_text(text, "utf-8")
        Path(folder, "site.toml").write_text('formats = ["qmd"]')
        for variant in (0, *trial.VARIANTS):
            Path(folder, "posts/variant.txt").write_text("x" * variant)
            with Targets(folder).subjects(runner) as ([subject], _):
                found.append(Rerun(subject.document, subject.facts, one.values(variant)))
    return {spot: n for n, spot in enumerate(spots) if not one.marks[n].words}, found


def fit(cases: Sequence[Choice]) -> dict[str, float]:
    """A conditional logit model, with its weights pulled towards zero."""
    options = [option for case in cases for option in case.options]
    names = sorted({name for option in options for name, x in option.items() if x})
    columns = {name: n for n, name in enumerate(names)}
    cells = [(float(x), n, columns[k]) for n, o in enumerate(options) for k, x in o.items() if x]
    values, *places = zip(*cells, strict=True)
    signals = csr_array((values, places), shape=(len(options), len(names)))
    owner = np.repeat(np.arange(len(cases)), [len(case.options) for case in cases])
    right = np.array([is_right for case in cases for is_right in case.right], dtype=float)
    worth = np.array([case.worth for case in cases])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(np.clip(signals @ weights, -60, 60))
        every, good = np.bincount(owner, odds), np.bincount(owner, odds * right)
        slope = signals.T @ (worth[owner] * odds * (1 / every[owner] - right / good[owner]))
        return worth @ np.log(every / good) + _PULL * weights @ weights / 2, slope + _PULL * weights

    bounds = [(0 if _FOR.search(name) else None, None) for name in names]
    best = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B", bounds=bounds).x
    return {name: round(float(weight), 1) for name, weight in zip(names, best, strict=True)}


@quietly()
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    corpus = parser.parse_args().corpus
    trials = list(map(reruns, sorted(trial.FOLDERS["tuned_on"].glob("*.qmd"))))
    found = [notebook for folder in HALVES["tuned on"] for notebook in notebooks(corpus, folder)]
    for _ in range(_ROUNDS):
        cases = [case for each in trials for case in trial_choices(*each)]
        scoring.WEIGHTS.update(fit([*cases, *notebook_choices(found)]))
    for name, weight in scoring.WEIGHTS.items():
        print(f'    "{name}": {weight},')


if __name__ == "__main__":
    main()
