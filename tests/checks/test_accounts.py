import pytest

SCRIPT = 'loss = 0.41621\nprint("steps 2000 share 7%")'


@pytest.mark.parametrize(
    "prose",
    [
        "pages 12–15, pp. 33-48, 2019-2021, 2019–21, doi:10.1023/A:1024068626366",
        "Python 3.11.7, Python 3.11, numpy 2.4, §3.4, Figure 12, Table 14, Section 4.2, eq. (12)",
        "on 2026-06-05 at 14:00, 25 December 2026, June 15, 2026, in the 1990s",
        "Tibshirani (1996), Hoerl and Kennard 1970, 58(1), 267–288, arXiv:1706.03762",
        "three models, 7 features, a 3x3 filter, 10 folds, 2D plots, the 1st run",
        "L2, x1, float32, `0.999`, <code>0.999</code>, https://example.org/0.999",
        "```python\nx = 0.999\n```\n\n<!-- 0.999 -->\n\n<style>p { width: 99px }</style>",
        "$x_{12} + 256 y$ and [a link](https://example.org/0.999)",
        "12. item\n13. item\n\n## 3.4 Results",
    ],
)
def test_what_is_no_result_is_not_reported(site, prose):
    assert site.post(prose, SCRIPT).pin().codes() == []


@pytest.mark.parametrize(
    "prose",
    [
        "It is 0.999.",
        "## At 0.999",
        "- a\n  - b 0.999",
        "| a |\n|---|\n| 0.999 |",
        "> [!NOTE]\n> so 0.999",
        "x[^n]\n\n[^n]: so 0.999",
        "[at 0.999](https://example.org/)",
        "![at 0.999](https://example.org/a.png)",
        "<div>\nso <b>0.999</b>\n</div>",
        '<img src="https://example.org/a.png" alt="0.999">',
        "```\nloss 0.999\n```",
        "```text\nloss 0.999\n```",
        "para\n\n    loss 0.999",
        "$x = 0.999$",
        "> $$\n> x = 0.999\n> $$",
        "é 😀 &amp; \\* **0.999**",
        '{{ table("s.py", "t", caption="é \\"so\\" 0.999") }}',
        "Python took 0.999 s",
    ],
)
def test_a_number_is_found_wherever_a_reader_sees_it(site, prose):
    site.post(
        prose, "import pandas as pd\nt = pd.DataFrame({'a': [1]})" if "table" in prose else SCRIPT
    )
    problem = site.problem("unaccounted")
    line = site.read("posts/a.md").split("\n")[problem.line - 1]
    assert line[problem.column - 1 :].startswith("0.999")


@pytest.mark.parametrize(
    "front", ["title: At 0.999", 'summary: "a \\"b\\" 0.999"', "summary: >\n  a\n  b 0.999"]
)
def test_the_title_and_summary_are_prose(site, front):
    problem = site.post("", SCRIPT, front).problem("unaccounted")
    assert (
        site.read("posts/a.md").split("\n")[problem.line - 1].index("0.999") == problem.column - 1
    )


@pytest.mark.parametrize(
    "prose", ["1999 steps", "6%", "4ms", "4 ms", "-3", "+3", "$5", "3×", "11", "n = 1999"]
)
def test_these_are_not_exempt(site, prose):
    assert site.post(f"So {prose} here.", SCRIPT).problem().code == "unaccounted"


def test_each_number_takes_the_first_account_that_fits(site):
    prose = (
        "[0.416](=s.loss), [0.9](=given), 0.5, 1.5 + 1.5 = 3.0, in 2019, 0.42, 2000 steps, 7%, 0.77"
    )
    site.post(prose, SCRIPT, "given: [0.5]\nnumbers: lenient").pin()
    assert site.accounts() == [
        ("0.416", "bound"),
        ("0.9", "given"),
        ("0.5", "given"),
        ("1.5", "worked"),
        ("1.5", "worked"),
        ("3.0", "worked"),
        ("2019", "exempt"),
        ("0.42", "unsure"),
        ("2000", "traced"),
        ("7%", "traced"),
        ("0.77", "unaccounted"),
    ]
    totals = "11 numbers: 1 bound, 2 traced, 3 worked, 1 unsure, 2 given, 1 exempt, 1 unaccounted"
    assert site.cli("build").text.splitlines()[-1] == totals


def test_unaccounted_suggests_the_nearest_values_and_a_claim(site):
    text = site.post("It is 0.417.", SCRIPT).cli("check").text
    assert "0.416  s.loss" in text
    assert "[0.417](=s.loss)" in text
    assert "[90.5](=s.variable)" in site.post("It is 90.5.", SCRIPT).cli("check").text


def test_lenient_can_be_the_sites_default_and_a_post_can_opt_out(site):
    site.write({"site.toml": 'numbers = "lenient"'}).post("0.999", SCRIPT).pin()
    assert site.codes() == []
    assert site.post("0.999", SCRIPT, "numbers: strict").codes() == ["unaccounted"]


def test_a_post_without_scripts_is_counted_and_needs_no_snapshot(site):
    site.post("It is 0.999.").pin().build()
    assert site.accounts() == [("0.999", "unaccounted")]
    assert not (site.root / "posts/a.pins").exists()


def test_a_long_array_is_no_source(site):
    assert (
        site.post("It is 0.15.", "xs = [n / 100 for n in range(21)]").problem().code
        == "unaccounted"
    )
    assert site.post("It is 0.15.", "xs = [n / 100 for n in range(20)]").pin().codes() == []


def test_explain_lists_each_number_with_its_source(site):
    outcome = site.post("[0.416](=s.loss) after 2000 steps", SCRIPT).pin().cli("explain", "a")
    first, second = outcome.text.splitlines()[:2]
    assert first.split() == ["posts/a.md:5:2", "0.416", "bound", "s.loss", "=", "0.41621"]
    assert "traced" in second and "steps 2000 share 7%" in second


def test_audit_lists_what_would_publish_and_runs_nothing(site):
    site.post("[0.416](=s.loss), 2000 steps, 1.5 × 2 = 3.0, and [0.9](=given)", SCRIPT).pin()
    outcome = site.cli("audit")
    assert outcome.status == 0
    assert [line.split()[1:] for line in outcome.text.splitlines() if "would" in line] == [
        ["0.9", "given", "would", "publish", "as", "0.8"]
    ]
    assert "5 of 6 numbers are checked (83%); a change is caught in 5 of those" in outcome.text
    assert "ran " not in outcome.text


def test_audit_admits_a_sum_too_coarse_to_notice(site):
    assert "would publish as 100.2" in site.post("100.1 / 50 ≈ 2").cli("audit").text


def test_an_unsure_number_has_its_reasons_too(desk):
    [account] = desk("Some 0.42 or so.", "print('a', 0.42)\nprint('b', 0.421)").verdict().accounts
    assert account.account == "unsure" and "2 digits" in account.reasons
