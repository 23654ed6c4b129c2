"""Adds up the columns of a typed table whose last row is called Total."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from pinpress.checks.findings import Findings
from pinpress.checks.prose.mentions import Mention, Offer
from pinpress.english.cues import TOTAL
from pinpress.model.accounts import CHECKED
from pinpress.model.documents import Document
from pinpress.numbers.agreement import rewrite


def check_totals(
    document: Document, offers: Mapping[Mention, Offer], findings: Findings
) -> dict[Mention, Offer]:
    """Returns the accounts of the totals that add up. A total that the code gives, or that lies
    among the values above it as a mean does, is left alone."""
    columns = defaultdict(list)
    for mention in offers:
        if mention.passage.headers and not (
            mention.passage.first_in_row or mention.number.notation
        ):
            columns[mention.passage.table, mention.passage.headers[0]].append(mention)
    found = {}
    for *parts, total in columns.values():
        if not _may_add_up(parts, total) or offers[total].account in (*CHECKED, "given"):
            continue
        whole = sum((part.number.value for part in parts[1:]), parts[0].number.value)
        rounded = not all(m.number.whole and not m.number.percent for m in parts)
        room = sum(m.number.quantum for m in (*parts, total)) / 2 * rounded
        if abs(whole - total.number.value) <= room:
            found[total] = Offer("worked", " + ".join(part.number.text for part in parts), whole)
        elif max(part.number.value for part in parts) < total.number.value < 2 * whole:
            gives = rewrite(total.number, total.passage.text, whole).text
            warning = total.where(document.source).warning(
                "arithmetic",
                f"the rows above add up to {gives}, not {total.number.text}",
                f"correct it; if it is not their sum, write [{total.number.text}](=given)",
            )
            findings.problems.append(
                replace(warning, warning=document.rules.numbers != "confirmed")
            )
    return found


def _may_add_up(parts: Sequence[Mention], total: Mention) -> bool:
    cells = (*parts, total)
    one_each = len({id(mention.passage) for mention in cells}) == len(cells)
    alike = len({(mention.number.percent, mention.unit) for mention in cells}) == 1
    named = [bool(TOTAL.fullmatch(mention.passage.headers[1])) for mention in cells]
    return len(parts) > 1 and one_each and alike and named[-1] and not any(named[:-1])
