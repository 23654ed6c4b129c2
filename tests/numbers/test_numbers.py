from decimal import Decimal

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from pinpress.numbers.agreement import agrees, rewrite
from pinpress.numbers.reading import read_numbers


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("-0.5 and −0.5 and +1.70", ["-0.5", "-0.5", "1.7"]),
        (".5, 25,600, 1e-12", [".5", "25600", "1e-12"]),
        ("3.3 × 10^4 or 3.3×10⁻⁴ or 10^-3", ["33000", "0.00033", "0.001"]),
        ("79.4%, 2.8×, $25, 4ms", ["0.794", "2.8", "25", "4"]),
        ("0.131 ± 0.082, 1 +/- 2, 1 +/-2", ["0.131", "0.082", "1", "2", "1", "2"]),
        ("0.41–0.43 and 12-15", ["0.41", "0.43", "12", "15"]),
        ("41–43%", ["0.41", "0.43"]),
        ("28x28x16", ["28", "28", "16"]),
        ("1,2,3 and 0.1,0.2", ["1", "2", "3", "0.1", "0.2"]),
        ("L2 x1 float32 ResNet-50 GPT-3.5 v1.2 3fa9c1 0x1F", []),
        ("see https://example.org/12/3.4 or results/run-12.5.csv", []),
        ("a sub-0.5 loss, and 损失为0.416", ["0.5", "0.416"]),
        ("It ended at 12. 13 came next.", ["12", "13"]),
    ],
)
def test_forms(text, values):
    assert [number.value for number in read_numbers(text)] == list(map(Decimal, values))


@pytest.mark.parametrize(
    ("value", "right", "wrong"),
    [
        ("0.41621", ["0.416", "0.42", "41.6%"], ["0.420", "0.417", "-0.416", "0.416%"]),
        ("0.7675", ["0.767", "0.768"], ["0.766", "0.769"]),
        ("0.7674999999999999", ["0.767", "0.768"], ["0.769"]),
        ("2468", ["around 2,500", "~2500", "≈ 2,470"], ["2,500", "about 2,000", "about 2,600"]),
        ("140", ["about 140"], ["about 100"]),
        ("33316.7", ["33,316.7", "3.33e4"], ["3.34e4"]),
        ("10000000001", ["10,000,000,001"], ["10,000,000,002"]),
        ("NaN", [], ["0"]),
        ("Infinity", [], ["1e999"]),
    ],
)
def test_agreement(value, right, wrong):
    found = [text for text in right + wrong if agrees(Decimal(value), read_numbers(text)[0])]
    assert found == right


FORMS = [
    lambda v, d: f"{v:.{d}f}",
    lambda v, d: f"{v:+.{d}f}",
    lambda v, d: f"{v:,.{d}f}".replace("-", "−"),
    lambda v, d: f"{v:.{d}%}",
    lambda v, d: f"{v:.{d}e}",
    lambda v, d: f"{v:.{d}e}".replace("e", " × 10^"),
    lambda v, d: f"{v:.{d}f}×",
    lambda v, d: f"{v:.{d}f}ms",
    lambda v, d: f"{'-' * (v < 0)}${abs(v):,.{d}f}",
]
VALUES = st.floats(1e-3, 1e7) | st.floats(-1e7, -1e-3)


@given(VALUES, st.sampled_from(FORMS), st.integers(0, 5))
def test_a_value_agrees_with_itself_and_not_with_its_neighbours(value, form, digits):
    [number] = read_numbers(f"It is {form(value, digits)} now.")
    exact = Decimal(repr(value))
    assert agrees(exact, number)
    assume(abs(abs(exact - number.value) / number.quantum - Decimal("0.5")) > Decimal("0.001"))
    for step in (number.quantum, -number.quantum):
        assert not agrees(exact, number._replace(value=number.value + step))


@given(VALUES, VALUES, st.sampled_from(FORMS), st.integers(0, 5), st.sampled_from(["", "about "]))
def test_a_rewritten_number_agrees_with_the_new_value(old, new, form, digits, hedge):
    text = hedge + form(old, digits)
    rewritten = rewrite(read_numbers(text)[0], text, Decimal(repr(new)))
    assume(not rewritten.obstacle)
    for start, end, replacement in rewritten.changes[::-1]:
        text = text[:start] + replacement + text[end:]
    assert agrees(Decimal(repr(new)), read_numbers(text)[0])


@given(st.text("0123456789.,eE^×x-−+%$ :/⁴()a") | st.text())
def test_the_reader_gives_ordered_spans_of_any_text(text):
    position = 0
    for number in read_numbers(text):
        assert position <= number.start < number.end <= len(text)
        position = number.end
