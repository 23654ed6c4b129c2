import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pinpress.english.numerals import in_words, read_words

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


def fenced(code):
    return f"```python run\n{textwrap.dedent(code).strip()}\n```\n\n"


def test_post_may_be_left_out(site):
    code = 'loss, mean, fit, größe = 0.416, 2.5, {"gain": 0.131}, [1, 2, 3]'
    prose = (
        '[0.416](=loss), [0.131](=fit["gain"]), [0.131](=fit.gain), [2.5](=mean),'
        " [5.0](=mean(größe) * mean), [0.916](=s.half + loss), [it is low](=loss < post.mean)"
    )
    site.post(fenced(code) + prose, "half = 0.5").pin()
    numbers = site.check().numbers
    assert [number.account for number in numbers] == ["bound"] * 6
    assert [number.origin.name for number in numbers] == [
        "loss",
        "fit",
        "fit",
        "mean",
        "größe",
        "half",
    ]


@pytest.mark.parametrize(
    ("claim", "message", "help"),
    [
        ("loss", "`loss` is ambiguous", "write `post.loss` or `s.loss`"),
        ("loss.real", "`loss` is ambiguous", "write `post.loss` or `s.loss`"),
        ("s.gain", "`s` is ambiguous", "`post.s.gain`"),
        ("totl", "`totl` by itself is no variable", "`total`"),
        ("totl.x", "no script or variable `totl`", "`total`"),
    ],
)
def test_a_name_that_is_ambiguous_or_unknown_is_explained(site, claim, message, help):
    site.post(fenced("loss, total, s = 1, 1, {'gain': 1}") + f"[1](={claim})", "loss = 1")
    problem = site.problem("bad-claim")
    assert message in problem.message and help in problem.help


def test_a_scripts_variable_still_comes_before_a_field_of_the_posts(site):
    assert site.post(fenced("s = {'x': 1}") + "[2](=s.x)", "x = 2").pin().codes() == []


def test_a_bare_name_in_saved_outputs_is_not_checked_and_says_so(project):
    project.notebook(("x = 1", ["1"]), "md:[1](=x)", path="a.ipynb")
    result = project.check("a.ipynb")
    assert result.problems == () and [w.code for w in result.warnings] == ["unsupported"]


def test_a_frozen_claim_may_gain_or_lose_its_post(site):
    code = "import numpy as np\nloss, runs = 0.416, np.array([1, 2, 4])"
    prose = "[0.416](=post.loss) [3.6](=runs.quantile(0.9)) [it is low](=loss < len(runs))"
    assert site.post(fenced(code) + prose).pin().cli("freeze", "a").status == 0
    site.replace("posts/a.md", "=post.loss", "=loss")
    site.replace("posts/a.md", "=runs", "=post.runs")
    assert site.codes() == [] and site.ran() == []
    site.replace("posts/a.md", "[3.6]", "[3.7]")
    assert site.codes() == ["drift"]


DATA = """
import numpy as np, pandas as pd, polars as pl

x, y = [3.0, 9.0, 1.0, 4.0, 7.0, 6.0], [2.0, 8.0, 3.0, 1.0, 9.0, 5.0]
array, grid, scores = np.array(x), np.array([x, y]), {"ridge": 0.8, "lasso": 0.7}
df = pd.DataFrame({"x": x, "y": y, "name": list("abcdef")}, index=list("uvwxyz"))
gappy, daily = pd.Series([*x, None]), pd.Series(x, pd.date_range("2026-03-01", periods=6))
polar, wide = pl.DataFrame({"x": x, "y": y}), pd.DataFrame(np.zeros((2, 201)))
"""
# Where there are two, the second is how the script would write it.
CALLS = [
    *("df.x.idxmax()", "df.y.idxmin()", "df.loc[df.x.idxmax(), 'name']", "df.x.argmin()"),
    *("df[['x', 'y']].idxmax(axis=1)['w']", "df.idxmin(numeric_only=True)['y']"),
    *("array.argmax()", "grid.argmin(axis=1)[1]", "grid.argmax(0)[2]", "y[array.argmin()]"),
    *("df.x.quantile(0.9)", "gappy.quantile(q=0.25)", "df.x.quantile([0.1, 0.9]).sum()"),
    *("df.x.quantile(0.5, interpolation='lower')", "df.quantile(0.3, numeric_only=True)['y']"),
    *("df.x.corr(df.y)", "df.x.corr(df.y, method='spearman')", "df.x.corr(df.y[::-1])"),
    *("df.corr(numeric_only=True).loc['x', 'y']", "df[['x', 'y']].corr('kendall').iloc[0, 1]"),
    *(f"polar['x'].quantile({q})" for q in (0, 0.1, 0.3, 0.5, 0.75, 0.9, 1)),
    *(
        "(polar['x'] * polar['y']).quantile(0.5)",
        "polar['x'].quantile(0.5, interpolation='linear')",
    ),
    *("polar['x'].arg_max()", "polar.corr()[0, 'y']"),
    ("polar.quantile(0.5)['y']", "polar.quantile(0.5)['y'][0]"),
    ("polar['x'].corr(polar['y'])", "polar.select(pl.corr('x', 'y')).item()"),
    ("array.quantile(0.9)", "np.quantile(array, 0.9)"),
    ("quantile(x, 0.9)", "np.quantile(x, 0.9)"),
    ("corr(x, y)", "np.corrcoef(x, y)[0, 1]"),
    ("array.corr(df.y)", "np.corrcoef(x, y)[0, 1]"),
    ("argmax(y)", "np.argmax(y)"),
    ("idxmax(scores)", "max(scores, key=scores.get)"),
    ("daily.idxmax()", "'2026-03-02'"),
]


def test_a_call_gives_what_its_library_gives(site):
    names, claims = {}, []
    exec(DATA, names)
    for call in CALLS:
        claim, in_python = (call, call) if isinstance(call, str) else call
        value = eval(in_python, names)
        claims.append(f"[{value if isinstance(value, str) else format(value, '.6f')}](={claim})")
    problems = site.post(fenced(DATA) + "\n\n".join(claims)).check().problems
    assert [(p.message, p.label) for p in problems if p.code != "unpinned"] == []


REFUSED = {
    "array.argmax(0, array)": "can't take these arguments",
    "array.argmax(out=array)": "can't take these arguments",
    "df.x.quantile(**scores)": "can't take these arguments",
    "array.idxmax()": "needs labels",
    "x.argmax()": "only an array or a table",
    "df.x.corr()": "a table, or two columns",
    "corr(x, y[1:])": "differ in length",
    "wide.corr()": "over 200 columns",
    "polar['x'].quantile(-0.5)": "between 0 and 1",
    "df.x.mean(skipna=False)": "can't call",
}


def test_a_call_that_makes_no_sense_is_refused_with_its_reason(site):
    site.post(fenced(DATA) + "\n\n".join(f"[1](={claim})" for claim in REFUSED))
    messages = [p.message for p in site.check().problems if p.code == "bad-claim"]
    for message, words in zip(messages, REFUSED.values(), strict=True):
        assert words in message


def outcomes(site, claims, script):
    """For each claim, its problems and what `fix` makes of it."""
    site.post("\n\n".join(claims), script)
    problems = [p for p in site.check().problems if p.code != "unpinned"]
    site.cli("fix")
    fixed = site.read("posts/a.md").partition("\n---\n")[2].split("\n\n")
    return [
        ([p for p in problems if (p.line - 5) // 2 == n], text.partition("(=")[0])
        for n, text in enumerate(fixed)
    ]


def test_a_number_in_words_is_bound_and_has_a_receipt(site):
    prose = (
        "I compare [four](=len(s.models)) models, [Twenty-one runs](=21), "
        "[two of 4](=2, len(s.models)), [a hundred and five](=105),"
        " [nine percent](=0.09) and [one run in 12](=12)."
    )
    page = site.post(prose, "models = list('abcd')").published()
    texts = ["four", "Twenty-one", "two", "4", "a hundred and five", "nine percent", "12"]
    assert site.accounts() == [(text, "bound") for text in texts]
    assert "7 numbers checked" in page.text and site.cli("audit").status == 0


IN_WORDS = {
    "[four models](=5)": "[five models]",
    "[Four](=21)": "[Twenty-one]",
    "[**NINETY NINE**](=100)": "[**ONE HUNDRED**]",
    "[two of three](=0, 3)": "[zero of three]",
    "[two thousand](=2500)": "[two thousand five hundred]",
    "[a four-fold rise](=5.8)": "[a six-fold rise]",
    "[ten per cent](=0.12)": "[twelve per cent]",
    "[six months](=7)": "[seven months]",
}
LEFT_IN_WORDS = {
    **dict.fromkeys(["[four](=-4)", "[four](=0.2)", "[four](=123456)", "[four](=s.nan)"], "drift"),
    **{
        f"[{words}](=7)": "bad-claim"
        for words in (
            *("two thirds", "twenty-first", "one and a half", "two point five", "minus four"),
            *("two dozen", "no one", "someone", "half a million", "two of three", "one tenth"),
        )
    },
}


def test_fix_mends_a_number_in_words_with_words_or_not_at_all(site):
    found = outcomes(site, [*IN_WORDS, *LEFT_IN_WORDS], "nan = float('nan')")
    expected = [(["drift"], text) for text in IN_WORDS.values()]
    expected += [([code], claim.partition("(=")[0]) for claim, code in LEFT_IN_WORDS.items()]
    assert [([p.code for p in problems], text) for problems, text in found] == expected
    assert found[0][0][0].message == "the prose says four, the code gives five"


@given(st.integers(0, 1200) | st.integers(0, 10**12 - 1))
def test_words_are_read_as_they_are_written(number):
    text = in_words(number)
    assert [(n.text, n.value) for n in read_words(text, 0, len(text))] == [(text, number)]


FILLED = {
    "[?](=0.416207)": "[0.416]",
    "[?%](=0.416207)": "[41.6%]",
    "[?](=-12.3456)": "[-12.3]",
    "[? ms](=1234.56)": "[1235 ms]",
    "[$?](=27612)": "[$27,612]",
    "[?](=0.1 + 0.2)": "[0.3]",
    "[?](=0.50012)": "[0.500]",
    "[?](=0.99987)": "[0.9999]",
    "[?%](=0.99996)": "[99.996%]",
    "[?](=1.0)": "[1]",
    "[?](=0)": "[0]",
    "[?](=0.00000012345)": "[1.23e-7]",
    "[? ± ?](=0.131477, 0.082106)": "[0.131 ± 0.0821]",
    "[? of 12](=7, 12)": "[7 of 12]",
    "[?–?%](=0.41, 0.43)": "[41–43%]",
    "[$r = ?$](=0.7812)": "[$r = 0.781$]",
    "[**?**](=s.best)": "[**random_forest**]",
}
NOT_FILLED = {
    "[?](=s.nan)": "can't be written",
    "[?%](=41.6)": "/ 100",
    "[?](=s.marked)": "plain words",
    "[?](=1 < 2)": "write the words",
    "[?](=1, 2)": "one value for each",
    "[?](=s.lost)": "variable",
}


def test_fix_fills_in_a_blank_with_what_then_passes(site):
    script = "nan, best, marked = float('nan'), 'random_forest', 'a*b]'"
    found = outcomes(site, [*FILLED, *NOT_FILLED], script)
    unchanged = [claim.partition("(=")[0] for claim in NOT_FILLED]
    assert [text for _, text in found] == [*FILLED.values(), *unchanged]
    helps = [*[" fix`"] * len(FILLED), *NOT_FILLED.values()]
    assert all(help in problems[0].help for help, (problems, _) in zip(helps, found, strict=True))
    left = [p for p in site.check().problems if p.code != "unpinned"]
    assert [(p.line - 5) // 2 - len(FILLED) for p in left] == list(range(len(NOT_FILLED)))


def test_a_blank_is_never_pinned_and_a_question_is_no_blank(site):
    assert site.post("[?](=s.x)", "x = 0.5").cli("pin").status == 1
    assert site.post("[Is it 0.5 ?](=s.x) [Is it low ?](=s.x < 1)", "x = 0.5").pin().codes() == []


def test_a_frozen_post_and_a_notebook_have_their_blanks_and_words_mended(site):
    site.notebook("models, loss = 'abc', 0.41621", "md:[four](=len(models)) at [?](=loss)")
    site.cli("freeze", "a")
    site.cli("fix")
    assert "[three](=len(models)) at [0.416](=loss)" in site.read("posts/a.ipynb")
    assert site.pin().codes() == [] and site.ran() == []
