"""Fits the weights in pinpress/checks/scoring.py: python benchmarks/fitting.py FOLDER

It reads only the half of the corpus that is tuned on, and prints the weights.
"""

import argparse
import random
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logsumexp
from tracing import HALVES, Notebook, decoy, notebooks, read_labels, spoiled

from pinpress.checks.judging import Judge
from pinpress.checks.prose.bounds import bound_of
from pinpress.checks.prose.mentions import Mention
from pinpress.checks.scoring import MEANT, SOURCE, Match
from pinpress.model.documents import Document
from pinpress.numbers.agreement import agrees
from pinpress.numbers.prose import numbers_of

# Some candidates, whether one of them is right, and how much the case counts.
Case = tuple[list[Match], bool, float]
# What a word of a label is worth in a short post, which the corpus of long notebooks can't show.
START = {"labels": 3.0, "words": 0.7, "beside": 1.0, "few facts": 2.0, "near": 2.5, "code": 0.7}


def mentions(document: Document) -> Iterator[Mention]:
    found = (Mention(n, passage) for passage in document.passages for n in numbers_of(passage))
    return (m for m in found if not (m.exempt or m.number.notation or bound_of(m.sentence)))


def source_cases(found: list[Notebook]) -> Iterator[Case]:
    labels = read_labels("labels.tsv")
    for position, (document, facts, _) in enumerate(found):
        judge = Judge(document, facts)
        for mention in mentions(document):
            at = mention.where(document.source)
            if label := labels.get((at.file, at.cell, at.line, at.column)):
                cells = label["sources"].split(",") if label["label"] in ("quoted", "cut") else []
                matches = judge.sources(mention)
                right = [m for m in matches if str(facts.source_cell(m.fact.origin)) in cells]
                yield right, True, 1
                yield [m for m in matches if m not in right], False, 1
        judge = Judge(*decoy(found[position], found[(position + len(found) // 2) % len(found)]))
        yield from ((judge.sources(m)[:8], False, 0.1) for m in mentions(document))


def meant_cases(found: list[Notebook]) -> Iterator[Case]:
    real, rng = read_labels("real_problems.tsv"), random.Random(1)
    for notebook in found:
        document, facts, verdict = notebook
        judge = Judge(document, facts)
        unexplained = {
            a.start
            for a in verdict.accounts
            if a.account in ("unsure", "unaccounted")
            and (a.file, a.cell or 0, a.line, a.column) not in real
        }
        for mention in mentions(document):
            if mention.start in unexplained:
                subjects = judge.subjects(mention)[:8]
                if not any(agrees(m.value, mention.number) for m in subjects[:1]):
                    yield subjects, False, 1
        changed = list(spoiled(notebook, rng))
        for account, copy in changed:
            for mention in mentions(copy):
                if mention.start == account.start:
                    right = [m for m in judge.subjects(mention) if m.fact.origin == account.origin]
                    yield right, True, min(1, 10 / len(changed))


def fit(cases: list[Case], names: list[str]) -> dict[str, float]:
    """Logistic regression on each case's best candidate, pulled towards START."""
    cases = [case for case in cases if case[0]]
    signals = np.zeros((len(cases), 8, len(names)))
    absent = np.full((len(cases), 8), -np.inf)
    for n, (matches, _, _) in enumerate(cases):
        for k, match in enumerate(matches[:8]):
            signals[n, k], absent[n, k] = [match.signals[name] for name in names], 0
    right, worth = (np.array([case[n] for case in cases], dtype=float) for n in (1, 2))
    start = np.array([START.get(name, 0) for name in names])
    pull = np.array([8 if name in START else 0.01 if name == "always" else 0.7 for name in names])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = 4 * (signals @ weights) + absent
        best = logsumexp(scores, axis=1) / 4
        shares = np.exp(scores - 4 * best[:, None])
        slope = np.einsum("n,nk,nkf->f", worth * (expit(best) - right), shares, signals)
        total = worth @ (np.logaddexp(0, best) - right * best) + pull @ (weights - start) ** 2 / 2
        return total, slope + pull * (weights - start)

    fitted = minimize(loss, start, jac=True, method="L-BFGS-B").x
    return {name: round(float(weight), 1) for name, weight in zip(names, fitted, strict=True)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    corpus = parser.parse_args().corpus
    found = [n for folder in HALVES["tuned on"] for n in notebooks(corpus, folder)]
    print("SOURCE =", fit(list(source_cases(found)), list(SOURCE)))
    print("MEANT =", fit(list(meant_cases(found)), list(MEANT)))


if __name__ == "__main__":
    main()
