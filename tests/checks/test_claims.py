import pytest

SCRIPT = """
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
import numpy as np
import pandas as pd

@dataclass
class Fit:
    loss: float

scalar, single, zero_d = np.float64(0.416), np.float32(0.7675), np.array(0.416)
fraction, decimal = Fraction(52, 125), Decimal("0.416")
fit, gain, se, best = Fit(0.416), 0.131477, 0.082106, "l2"
loss = {"l2": {0.003: 0.416}}
midpoint = np.array([0.1, 0.675])
results = pd.DataFrame({"loss": [0.416, 0.5]}, index=["l2", "l1"])
nan, model, huge = float("nan"), object(), np.zeros(2_000_000)
"""
RIGHT = [
    "[0.416](=s.scalar) [0.416](=s.zero_d) [0.416](=s.fraction) [0.416](=s.decimal)",
    "[0.767](=s.single) [0.768](=s.single) [41.6%](=s.fit.loss) [0.832](=s.decimal * 2.0)",
    '[0.416](=s.loss["l2"][0.003]) [0.416](=s.results.loc["l2", "loss"])',
    "[0.458](=mean(s.results.loss)) [2](=len(s.results)) [0.675](=max(s.midpoint))",
    "[0.131 ± 0.082](=s.gain, s.se) [(0.10, 0.675)](=s.midpoint) [0.131 ± 0.082](=s.gain,\ns.se)",
    "[1.6](=round(abs(-s.gain) / s.se, 1)) [2.0](=sqrt(exp(log(4)))) [0.775](=sum(s.midpoint))",
    '[L2 wins](=s.best == "l2") [l2](=s.best) [it pays](=s.gain > s.se and not s.se < 0)',
    "[above 0.1](=s.gain > 0.1) [**0.416**](=s.scalar) [$p = 0.416$](=s.scalar)",
    '| a |\n|---|\n| [yes](=s.best != "a|b") |',
    "<p>so [0.416](=s.scalar)</p>",
]
WRONG = {
    "[0.417](=s.scalar)": "drift",
    "[−0.131](=s.gain)": "drift",
    "[0.131](=-s.gain)": "drift",
    "[0.131 ± 0.083](=s.gain, s.se)": "drift",
    "[0](=s.nan)": "drift",
    "[0.1](=max(0.1, s.nan))": "drift",
    "[it fails](=s.gain < s.se)": "false-claim",
    "[l1](=s.best)": "false-claim",
    "[above 0.2](=s.gain > 0.1)": "unaccounted",
    "[0.131](=s.gain, s.se)": "bad-claim",
    "[words](=s.gain)": "bad-claim",
    "[1](=s.gian)": "bad-claim",
    "[1](=t.gain)": "bad-claim",
    "[1](=gain)": "bad-claim",
    '[1](=s.loss["l3"])': "bad-claim",
    "[1](=s.model)": "bad-claim",
    "[1](=s.huge[0])": "bad-claim",
    "[1](=1/0)": "bad-claim",
    "[1](=s.gain +)": "bad-claim",
    "[1](=max(s.gain)": "bad-claim",
    "[1](=9**9**9)": "bad-claim",
    "[1](=len([0] * 10**10))": "bad-claim",
    "[1](=round(5, -10**9))": "bad-claim",
    '[1](=__import__("os"))': "bad-claim",
    '[1](=s.midpoint.tofile("out"))': "bad-claim",
    "[1](=s.midpoint.ctypes)": "bad-claim",
    "[1](=s.gain.__class__)": "bad-claim",
    "[1](=max(s.midpoint, key=abs))": "bad-claim",
    "[1](=sum(x for x in s.midpoint))": "bad-claim",
    "[1](=(lambda: 1)())": "bad-claim",
}


def test_claims_that_hold(site):
    site.post("\n\n".join(RIGHT), SCRIPT).pin().build()
    assert {account for _, account in site.accounts()} == {"bound"}
    assert "L2 wins l2 it pays" in site.page().text
    assert "(=" not in site.page().text


def test_each_claim_that_fails_is_reported_once_in_one_run(site):
    claims = dict(enumerate(WRONG))
    problems = site.post("\n\n".join(WRONG), SCRIPT).check().problems
    found = [(claims[(p.line - 5) // 2], p.code) for p in problems if p.code != "unpinned"]
    assert found == list(WRONG.items())
    assert not (site.root / "out").exists()


def test_a_drift_reads_as_the_design_shows(site):
    site.write({"build.py": "", "code/sweep.py": "best_loss = 0.416207"})
    site.write({"posts/ridge.md": "The loss falls to [0.416](=sweep.best_loss) and then climbs."})
    site.pin().write({"code/sweep.py": "best_loss = 0.421336"})
    outcome = site.cli("build")
    assert outcome.status == 1
    assert (
        "posts/ridge.md:1:20: error[drift]: the prose says 0.416, the code gives 0.421\n"
        "    1 | The loss falls to [0.416](=sweep.best_loss) and then climbs.\n"
        "      |                    ^^^^^ sweep.best_loss = 0.421336\n"
        "  help: run `python build.py fix`, then reread the sentence\n"
    ) in outcome.text


@pytest.mark.parametrize(
    ("claim", "hint"), [("s.los", "`loss`"), ("loss", "`s.loss`"), ("s.loss.max()", "max(…)")]
)
def test_a_mistyped_name_gets_a_suggestion(site, claim, hint):
    assert hint in site.post(f"[1](={claim})", "loss = 1").problem("bad-claim").help


def test_a_claim_in_code_is_text(site):
    site.post("`[1](=s.x)`\n\n```python\ny[1](=s.x * 2)\n```").build()
    assert "[1](=s.x) y[1](=s.x * 2)" in site.page().text


def test_a_script_name_that_is_no_identifier(site):
    site.write({"code/01-my sweep.py": "x = 0.5", "posts/a.md": "[0.5](=_01_my_sweep.x)"}).pin()
    assert site.accounts() == [("0.5", "bound")]


def test_claims_and_traces_on_frames_and_fits(site):
    script = """
    import pandas as pd, polars as pl, statsmodels.formula.api as smf
    penguins = pd.DataFrame({"x": range(344), "y": [n * 2.5 + n % 3 for n in range(344)]})
    model = smf.ols("y ~ x", penguins).fit()
    scores = pl.DataFrame({"a": [1.5, 2.25]})
    names = ["bmi", "age", "sex", "bp", "s1", "s2"]
    rows = [[(i * j * 7 + i + j) % 50 / 100 + 0.18 for i in range(6)] for j in range(6)]
    corr = pd.DataFrame(rows, names, names)
    """
    claims = (
        '[2.50](=s.model.params["x"]), [1.875](=s.scores["a"].mean()), '
        "[171.5](=s.penguins.x.mean())"
    )
    site.post(
        f"{claims}.\n\nThere are 344 penguins.\n\nBMI and age correlate at 0.19.", script
    ).pin()
    assert [account for _, account in site.accounts()] == ["bound"] * 3 + ["traced"] * 2
