"""Counts how many of a document's results were compared with anything."""

from collections.abc import Sequence

from pinpress.model.accounts import Verdict
from pinpress.model.problems import COMMAND, Location, Problem, shell_word
from pinpress.model.results import Coverage


def coverage_of(path: str, verdict: Verdict, against: Sequence[str]) -> Coverage:
    """A number that was found to be wrong was compared too."""
    wrong = {p.where for p in verdict.problems if p.code in ("mismatch", "drift", "truncated")}
    starts = {where._replace(width=0) for where in wrong}
    results = [a for a in verdict.accounts if a.account not in ("exempt", "given")]
    compared = (
        a for a in results if a.account != "unaccounted" or a.where._replace(width=0) in starts
    )
    return Coverage(path, len(results), sum(1 for _ in compared), tuple(against))


def too_little_checked(coverage: Coverage, percent: float) -> list[Problem]:
    if 100 * coverage.compared >= percent * coverage.results:
        return []
    return [
        Location(coverage.file).problem(
            "unchecked",
            f"{coverage.compared:,} of its {coverage.results:,} results were compared,"
            f" and --min-checked asks for {percent:g}%",
            f"`{COMMAND} explain {shell_word(coverage.file)}` lists the others as unaccounted;"
            " commit the files that hold them, or name them with --against;"
            " write a number that is no result as [42](=given)",
        )
    ]
