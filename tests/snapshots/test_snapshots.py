from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pinpress.model.documents import Source
from pinpress.model.facts import Place
from pinpress.model.problems import SiteError
from pinpress.model.snapshots import (
    Change,
    Column,
    Explanation,
    Operand,
    Reading,
    Reread,
    Results,
    Row,
    Snapshot,
    Tie,
    Wording,
)
from pinpress.snapshots.reading import parse_snapshot
from pinpress.snapshots.writing import format_snapshot

# Sites have stored this. It has to open in every later release.
FORMAT_1 = """\
pinpress snapshot, format 1

[output s.py]
| A
| loss 0.416
|
| B
| loss 0.5
| 0.1 0.75
| 0.2 0.85

[ties]
"0.416" in "It is @ and # and"
    "s.py" "loss #" column 1 under "A" of 2
"0.85" in "It is # and @ and #"
    "s.py" "0.2 #" column 2 of 2
"0.131" in "# and # and @"
    minus "s.py" "gap['a']"

end
"""
SCRIPT = r"""gap = {"a": -0.131}; print("A\nloss 0.416\n\nB\nloss 0.5\n0.1 0.75\n0.2 0.85")"""


@pytest.fixture
def pinned(site):
    return site.post("It is 0.416 and 0.85 and 0.131.", SCRIPT).write({"posts/a.pins": FORMAT_1})


def test_format_1_opens_as_it_is_and_pin_upgrades_it(pinned):
    assert pinned.codes() == []
    assert "upgraded from format 1" in pinned.cli("pin").text
    assert pinned.read("posts/a.pins").startswith("pinpress snapshot, format 4")
    assert pinned.codes() == []


@pytest.mark.parametrize("value", ["0.416", "0.85", "0.131"])
def test_each_tie_of_format_1_still_catches_a_drift(pinned, value):
    pinned.replace("code/s.py", value, "0.777")
    assert value in pinned.problem("drift").message


def test_a_snapshot_as_git_on_windows_saves_it(pinned):
    saved = ("\ufeff" + pinned.pin().read("posts/a.pins").replace("\n", " \r\n")).rstrip().encode()
    assert pinned.write({"posts/a.pins": saved}).codes() == []
    assert (pinned.pin().root / "posts/a.pins").read_bytes() == saved


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (FORMAT_1.replace("format 1", "format 5"), "has format 5"),
        (FORMAT_1.replace("| B", "<<<<<<< HEAD"), "merge conflict"),
        (FORMAT_1.partition('"0.85"')[0], "cut short"),
        (FORMAT_1.replace("column 2", "colum 2"), "damaged"),
        ("", "cut short"),
    ],
)
def test_a_bad_snapshot_is_refused_and_not_overwritten(pinned, text, message):
    assert message in pinned.write({"posts/a.pins": text}).problem("bad-input").message
    assert pinned.cli("pin").status == 1
    assert pinned.read("posts/a.pins") == text


LINES = st.text(st.characters(exclude_categories=["Cc", "Cs"])).map(str.rstrip)
COUNTS = st.integers(1, 99)
TEXT = st.text()
VALUES = st.decimals(allow_nan=False) | st.sampled_from([Decimal("1e400"), Decimal("-3.5e-80")])
SCALES = st.sampled_from([1, 60, 100, "1/60", "1e-9", "1e12", "1/100"]).map(Fraction)
READINGS = st.builds(Reading, st.booleans(), st.booleans(), SCALES, st.booleans(), st.booleans())
PLACES = st.builds(Place, TEXT, TEXT, TEXT, COUNTS, COUNTS)
OPERANDS = st.builds(Operand, PLACES, VALUES, TEXT, st.integers(0, 9))
STEPS = st.sampled_from(["sum", "difference", "ratio", "change", "share"])
EXPLANATIONS = st.builds(Explanation, st.just(""), st.tuples(OPERANDS), READINGS) | st.builds(
    Explanation, STEPS, st.tuples(OPERANDS, OPERANDS), READINGS
)


def some(strategy, least=0):
    return st.lists(strategy, min_size=least, max_size=2).map(tuple)


KINDS = st.sampled_from(["bound", "traced", "worked", "unsure", "given"])
DIGESTS = st.from_regex(r"[a-f0-9]{8}", fullmatch=True)
TIES = st.builds(Tie, KINDS, TEXT, TEXT, some(EXPLANATIONS, 1), DIGESTS, DIGESTS, TEXT, st.just(""))
ROWS = some(st.builds(Row, TEXT, VALUES, TEXT, some(VALUES)), 1)
COLUMNS = st.builds(lambda place, rows: Column(place, rows, len(rows)), PLACES, ROWS)
WORDINGS = st.builds(Wording, TEXT, some(TEXT))
RESULTS = st.builds(Results, some(COLUMNS), some(WORDINGS), st.just(()), some(TEXT))
REREADS = st.builds(Reread, some(TEXT, 1), TEXT, TEXT, st.booleans(), st.just(2), st.just(3))
CHANGES = st.builds(Change, TEXT, TEXT, TEXT, TEXT)


@given(some(LINES), some(TIES), RESULTS, some(REREADS), TEXT, some(CHANGES), some(TEXT), some(TEXT))
def test_what_is_written_reads_back(lines, ties, results, rereads, name, changes, marks, files):
    outputs = {"output a b.py": lines}
    snapshot = Snapshot(outputs, ties, results, rereads, name, changes, marks, files)
    assert parse_snapshot(Source("a.pins", format_snapshot(snapshot))) == snapshot


@given(st.integers(0, len(FORMAT_1)), st.integers(0, 20), st.text())
def test_any_damage_gives_a_snapshot_or_a_problem(at, length, text):
    try:
        assert parse_snapshot(
            Source("a.pins", FORMAT_1[:at] + text + FORMAT_1[at + length :])
        ).outputs
    except SiteError as error:
        assert error.problems[0].code == "bad-input"


@pytest.mark.parametrize("kind", ["traced", "unsure"])
def test_a_tie_that_has_lost_its_explanations_is_damage(kind):
    text = f'pinpress snapshot, format 3\n[ties]\n{kind} "0.4" in "@"\nend\n'
    with pytest.raises(SiteError, match="damaged here"):
        parse_snapshot(Source("a.pins", text))
    assert parse_snapshot(Source("a.pins", text.replace(kind, "given"))).ties


def format_1(text, context, key):
    ties = f'"{text}" in "{context}"\n    "s.py" "{key}"'
    return {"posts/a.pins": f"pinpress snapshot, format 1\n[output s.py]\n[ties]\n{ties}\nend\n"}


def test_format_1_names_a_value_of_a_series_by_its_label(site):
    script = "import pandas\nloss = pandas.Series({'ridge': 0.416, 'lasso': 0.502})"
    site.post("The ridge loss is 0.416.", script)
    assert site.write(format_1("0.416", "The ridge loss is @", "loss.loc['ridge']")).codes() == []
    site.replace("code/s.py", "0.416", "0.427")
    assert site.problem("drift").message == "the prose says 0.416, the code gives 0.427"


def test_what_format_1_tied_as_a_value_is_now_read_as_a_bound(site):
    site.post("The loss is under 0.42.", "loss = 0.416")
    site.write(format_1("0.42", "The loss is under @", "loss")).pin()
    assert 'limit of "s.py" "loss"' in site.read("posts/a.pins")
