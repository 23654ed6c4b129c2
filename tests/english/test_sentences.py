"""What the words around a number say of it, before any result is looked at."""

from decimal import Decimal

import pytest

from pinpress.documents.reading import read_document
from pinpress.english.bounds import bound_of
from pinpress.english.sentences import sentence_of
from pinpress.numbers.prose import numbers_of


def around_the_number(prose):
    [passage] = read_document("a.md", prose.encode()).passages
    [number] = numbers_of(passage)
    return sentence_of(number, passage)


def test_a_sentence_ends_at_its_own_full_stops():
    sentence = around_the_number("It ran. The loss is 0.41 at last. So it goes.")
    assert (sentence.before.strip(), sentence.after.strip(" .")) == ("The loss is", "at last")


@pytest.mark.parametrize(
    ("prose", "within"),
    [
        ("It is over 30.", [31]),
        ("It is at least 30.", [30, 31]),
        ("It is 30 or more.", [30, 31]),
        ("It is under 30.", [29]),
        ("We have n ≤ 30.", [29, 30]),
    ],
)
def test_a_bound_holds_on_its_own_side(prose, within):
    bound = bound_of(around_the_number(prose))
    assert [value for value in (29, 30, 31) if bound.holds(Decimal(value), Decimal(30))] == within


def test_a_plain_number_is_no_bound():
    assert bound_of(around_the_number("It is 30.")) is None
