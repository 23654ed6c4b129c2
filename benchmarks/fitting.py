"""Fits the weights in pinpress/checks/explaining/scoring.py: python benchmarks/fitting.py FOLDER

It reads only the notebooks and the trials that are tuned on, and prints the weights. In a trial,
an explanation is right if it gives the true value after every rerun.
"""

import argparse
import tempfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import numpy as np
import trial
from scipy.optimize import minimize
from scipy.special import expit, logsumexp
from tracing import HALVES, Notebook, decoy, notebooks, read_labels

from pinpress.checks.comparing.ties import Ties
from pinpress.checks.explaining.candidates import Candidate
from pinpress.checks.explaining.explainer import Explainer
from pinpress.checks.explaining.scoring import Signals
from pinpress.checks.findings import Findings
from pinpress.checks.prose.mentions import Mention
from pinpress.checks.verdicts import explain
from pinpress.checks.written import read_written
from pinpress.english.bounds import bound_of
from pinpress.facts.index import Facts
from pinpress.model.documents import Document
from pinpress.numbers.agreement import quietly
from pinpress.run.runner import Runner
from pinpress.store import Memo
from pinpress.targets import Targets

_KEPT = 8  # candidates of one case


class Case(NamedTuple):
    candidates: list[Candidate]
    right: bool  # one of them is
    worth: float = 1


def opened(document: Document, facts: Facts) -> tuple[list[Mention], Explainer, Ties]:
    written = read_written(document, facts, Memo(), Findings(document.source))
    free = (m for m in written.free if not (m.exempt or m in written.sums.offers))
    return [m for m in free if not bound_of(m.sentence)], *explain(document, facts, written)


def notebook_cases(found: list[Notebook]) -> Iterator[Case]:
    labels = read_labels("labels.tsv")
    for position, (document, facts, _) in enumerate(found):
        mentions, explainer, _ = opened(document, facts)
        for mention in mentions:
            at = mention.where(document.source)
            if label := labels.get((at.file, at.cell, at.line, at.column)):
                cells = label["sources"].split(",") if label["label"] in ("quoted", "cut") else []
                quotes = explainer.quotes.of(mention)
                plain = (c for c in quotes if not c.is_derived)
                right = [c for c in plain if str(facts.source_cell(c.fact.origin)) in cells]
                yield Case(right, True)
                yield Case([c for c in quotes if c not in right], False)
        other = found[(position + len(found) // 2) % len(found)]
        mentions, explainer, _ = opened(*decoy(found[position], other))
        yield from (Case(explainer.candidates(mention), False, 0.1) for mention in mentions)


def trial_cases(path: Path) -> Iterator[Case]:
    one = trial.Trial(path)
    text, spots = one.first_post()
    runs = [opened(*found) for found in _runs(text)]
    truths = [one.values(variant) for variant in trial.VARIANTS]
    (mentions, explainer, ties), lines = runs[0], text.split("\n")
    for mention in mentions:
        line = text.count("\n", 0, mention.start)
        column = mention.start - text.rfind("\n", 0, mention.start)
        spot = line, sum(m.end() < column for m in trial.NUMBER.finditer(lines[line]))
        marks = [n for n, at in enumerate(spots) if at == spot and not one.marks[n].words]
        right, wrong = list[Candidate](), list[Candidate]()
        for candidate in explainer.candidates(mention):
            [was] = ties.record(mention, "traced", [candidate]).meant
            now = [later.now(was).candidate for _, _, later in runs[1:]]
            wanted = [t[marks[0]] if marks else float(mention.number.value) for t in truths]
            room = float(mention.number.quantum)
            hits = [
                abs(abs(float(c.value)) - abs(value)) <= max(room, abs(value) / 500)
                for c, value in zip(now, wanted, strict=True)
                if c
            ]
            (right if len(hits) > 1 and all(hits) else wrong).append(candidate)
        yield from (Case(right, True), Case(wrong, False))


def _runs(text: str) -> Iterator[tuple[Document, Facts]]:
    with tempfile.TemporaryDirectory() as folder, closing(Runner()) as runner:
        Path(folder, "posts").mkdir()
        Path(folder, "posts/a.qmd").write_text(text, "utf-8")
        Path(folder, "site.toml").write_text('formats = ["qmd"]')
        for variant in (0, *trial.VARIANTS):
            Path(folder, "posts/variant.txt").write_text("x" * variant)
            with Targets(folder).subjects(runner) as ([subject], _):
                yield subject.document, subject.facts


def fit(cases: list[Case], *, steps: bool) -> str:
    """Logistic regression on each case's best candidate."""
    kept = ([c for c in case.candidates if bool(c.operation) == steps][:_KEPT] for case in cases)
    cases = [case._replace(candidates=k) for case, k in zip(cases, kept, strict=True) if k]
    signals = np.zeros((len(cases), _KEPT, 1 + len(Signals._fields)))
    absent = np.full((len(cases), _KEPT), -np.inf)
    for n, case in enumerate(cases):
        for k, candidate in enumerate(case.candidates):
            signals[n, k], absent[n, k] = [1, *candidate.signals], 0
    right, worth = (np.array([case[n] for case in cases], dtype=float) for n in (1, 2))
    pull = np.array([0.01, *[0.2] * len(Signals._fields)])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = 4 * (signals @ weights) + absent
        best = logsumexp(scores, axis=1) / 4
        shares = np.exp(scores - 4 * best[:, None])
        slope = np.einsum("n,nk,nkf->f", worth * (expit(best) - right), shares, signals)
        total = worth @ (np.logaddexp(0, best) - right * best) + pull @ weights**2 / 2
        return total, slope + pull * weights

    always, *each = minimize(loss, np.zeros(len(pull)), jac=True, method="L-BFGS-B").x
    named = (f"{name}={w:.1f}" for name, w in zip(Signals._fields, each, strict=True))
    return f"Weights({always:.1f}, Signals({', '.join(named)}))"


@quietly()
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    corpus = parser.parse_args().corpus
    cases = [
        c for path in sorted(trial.HALVES["tuned_on"].glob("*.qmd")) for c in trial_cases(path)
    ]
    cases += notebook_cases([n for folder in HALVES["tuned on"] for n in notebooks(corpus, folder)])
    print("OF_A_FACT =", fit(cases, steps=False))
    print("OF_A_STEP =", fit(cases, steps=True))


if __name__ == "__main__":
    main()
