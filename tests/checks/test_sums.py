import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pinpress.checks.offers import check_as_written
from pinpress.documents.reading import read_document
from pinpress.facts.index import Facts
from pinpress.model.problems import SiteError
from pinpress.store import Memo

CHOICE = re.compile(r"«(.*?)\|(.*?)»")
CASES = Path(__file__).with_name("sums.txt").read_text("utf-8").strip().split("\n\n")[1:]
WRONG = [
    CHOICE.sub(r"\1", case[: choice.start()] + choice[2] + case[choice.end() :])
    for case in CASES
    for choice in CHOICE.finditer(case)
]


def verdict(text):
    post = read_document("a.md", text.encode(errors="replace"), "strict", "code")
    return check_as_written(post, Facts(post, {}), Memo())


@pytest.mark.parametrize("case", CASES)
def test_right_arithmetic_raises_no_alarm(case):
    assert [p.message for p in verdict(CHOICE.sub(r"\1", case)).problems] == []


@pytest.mark.parametrize("case", WRONG)
def test_wrong_arithmetic_is_caught(case):
    assert {p.code for p in verdict(case).problems} == {"arithmetic"}


def test_the_wrong_step_is_named_once_with_its_right_value():
    [problem] = verdict("Intro.\n\nSo (8.2 + 5.7 + 0.3) / 3 = 14.2 / 3 = 4.83.").problems
    assert (problem.line, problem.column) == (3, 39)
    assert problem.message == "14.2 / 3 is 4.73, not 4.83"


def test_a_sum_and_a_later_mention_of_its_result_are_worked():
    accounts = verdict("Before: 4.73. Then 14.2 / 3 = 4.73. It is 4.7, not 4.74.").accounts
    assert [a.account for a in accounts] == ["unaccounted", *["worked"] * 4, "unaccounted"]


def test_what_is_no_sum_gets_no_worked_account():
    accounts = verdict("a 3x3 filter, x = 5, lambda = 10, 1, 2, ..., 9").accounts
    assert {a.account for a in accounts} == {"exempt"}


@pytest.mark.parametrize(
    "text",
    ["9^9^9 = 1", "(" * 60 + "1" + ")" * 60 + " = 1", "1 + " * 1500 + "1 = 2", "exp(10^9) = 1"],
)
def test_arithmetic_past_a_limit_is_refused(text):
    [problem] = verdict(text).problems
    assert problem.code == "bad-input"
    assert "limit" in problem.message


@given(st.integers(1, 9999), st.integers(1, 999), st.integers(1, 99), st.integers(1, 4))
def test_a_rounded_quotient_holds_and_one_two_off_does_not(a, b, c, digits):
    value = (a + b) / c
    assert not verdict(f"({a} + {b}) / {c} = {value:.{digits}f}").problems
    assert verdict(f"({a} + {b}) / {c} = {value + 2 * 10**-digits:.{digits}f}").problems


PIECES = [
    *"0123456789 \n.,+-−*x×·/÷^²√|()[]{}%=≈<>$!e_\\&~`#:٣",
    *(
        "  ",
        "10^",
        "1e",
        "sqrt",
        "log",
        "max(",
        "](=",
        "](=given)",
        "\\frac",
        "$$",
        "```\n",
        "<sup>",
    ),
    *("<div>", "> [!NOTE]", "{{ code(", " }}", "[^1]", "---\n", "| - |", " ms", "about ", "⁻⁴"),
]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join) | st.text())
def test_any_text_gives_accounts_at_real_positions_or_a_refusal(text):
    try:
        accounts = verdict(text).accounts
    except SiteError as error:
        assert error.problems
    else:
        assert all(0 <= account.start < len(text) for account in accounts)


@pytest.mark.parametrize(
    ("text", "flagged"),
    [("False: 3 < 2", False), ("What if 2^7 = 5^3?", False), ("2^7 = 125", True)],
)
def test_a_lint_flags_only_a_stated_result(text, flagged):
    document = read_document("a.md", text.encode())
    assert bool(check_as_written(document, Facts(document, {}), Memo()).problems) == flagged
