import re

import pytest

from pinpress.numbers.reading import read_numbers
from tests.conftest import REPOSITORY


def test_no_group_is_possessive():
    """Before Python 3.11.5, `(?:…)++` keeps part of a failed turn. `(?>(?:…)+)` does not."""
    sources = {path: path.read_text("utf-8") for path in (REPOSITORY / "pinpress").rglob("*.py")}
    assert [
        path.name for path, text in sources.items() if re.search(r"(?<!\()\)[*+?]\+", text)
    ] == []


@pytest.mark.parametrize(
    ("text", "read"),
    [("is 1,480, so", "1,480"), ("is 12,000,000,then", "12,000,000"), ("Python 3.11.2.", "3.11.2")],
)
def test_a_number_ends_before_its_sentences_punctuation(text, read):
    assert [number.text for number in read_numbers(text)] == [read]
