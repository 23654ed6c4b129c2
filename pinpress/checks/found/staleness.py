"""Tells a stale result from a number that only shares its name."""

from decimal import Decimal

from pinpress.checks.explaining.candidates import Candidate, factor
from pinpress.checks.explaining.grids import Headings
from pinpress.checks.explaining.tables import Cell
from pinpress.checks.found.rivals import RARE
from pinpress.checks.prose.mentions import Mention
from pinpress.numbers.units import base_unit
from pinpress.patterns import regex

_FEW = 2  # cells of a table
_TWICE = Decimal("0.55")  # of a last digit: 0.1249 is 0.125, and then 0.13
_DATE = r"v\d+\.\d|\d+\.\d+\.\d+\W*\d{4}-|\d{4}-\d\d-\d\d"
_DATED = regex(rf"\W*(?:{_DATE})")
_LOG = regex(rf"(?i)\W*(?:change ?log|release notes|{_DATE})")
_CITED = regex(r"\bet al\b[^;]{0,12}\d{4}(?:(?!\. ).)*\Z")
_WORD = regex(r"[^\W\d_]{3}")


def may_be_stale(mention: Mention, source: Candidate, cell: Cell | None) -> bool:
    """Whether it looks like another run's value of this result, and not like something else of
    the same name. The fewer cells that bear each other out, the more alike it has to be."""
    number, passage, fact = mention.number, mention.passage, source.fact
    # A time differs from one run to the next, unless its column shows that this is the run.
    is_a_time = base_unit(mention.unit) == "s" and not (cell and cell.column_agrees)
    is_a_remark = passage.table >= 0 and _WORD.search(passage.text, 0, number.start)
    is_rounded_twice = abs(source.value - number.value) <= number.quantum * _TWICE
    if number.hedged or is_a_time or is_a_remark or is_rounded_twice:
        return False
    if cell and cell.is_backed:
        return True
    if mention.unit.strip("%") and not fact.unit and source.reading.scale != 1:
        return False  # only its size says that the file has it in another unit
    is_a_count = number.whole and not (number.percent or fact.size)
    if cell and len(cell.among) > _FEW:
        return passage.table >= 0 or not is_a_count
    is_a_setting = len(fact.value.normalize().as_tuple().digits) == 1 and mention.digits > RARE
    is_near = factor(source.value, number.value) < 2 and (source.value < 0) == (number.value < 0)
    return is_near and not (is_a_count or is_a_setting or passage.kind == "pre")


def is_a_record(mention: Mention, path: str, headings: Headings) -> bool:
    """In a changelog, under a version or a date, or just after a citation."""
    passage, start = mention.passage, mention.number.start
    titles = [path.rpartition("/")[2], *headings.above(mention.start)]
    if any(_LOG.match(title) for title in titles) or _DATED.match(passage.text[:start]):
        return True
    return bool(_CITED.search(passage.text[max(start - 80, 0) : start]))


def is_cut(mention: Mention, source: Candidate) -> bool:
    dropped = abs(source.value) - abs(mention.number.value)
    return 0 < dropped < mention.number.quantum and not mention.number.whole
