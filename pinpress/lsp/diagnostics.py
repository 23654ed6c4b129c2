"""What is underlined: problems, questions, and results that are out of date."""

from collections.abc import Iterator

from lsprotocol import types
from lsprotocol.types import DiagnosticSeverity as Severity

from pinpress.lsp.definitions import in_a_file
from pinpress.lsp.views import View
from pinpress.model.problems import COMMAND, Problem
from pinpress.report import command

RUN = "Run the document's code"
_OF_THE_TEXT_ALONE = ("bad-input", "arithmetic", "script-failed")
_MOST_DETAIL = 12  # lines
Underline = tuple[str, types.Diagnostic]


def diagnostics(view: View) -> dict[str, list[types.Diagnostic]]:
    """By the address of each part of the buffer."""
    found: dict[str, list[types.Diagnostic]] = {part.uri: [] for part in view.buffer.parts}
    problems = (_of_problem(view, problem) for problem in view.problems)
    for uri, diagnostic in (*_out_of_date(view), *problems, *_questions(view)):
        diagnostic.message = view.masked(diagnostic.message)
        found[uri].append(diagnostic)
    return found


def underline(place: types.Location, code: str, message: str, severity: Severity) -> Underline:
    return place.uri, types.Diagnostic(place.range, message, severity, code, source="pinpress")


def _out_of_date(view: View) -> Iterator[Underline]:
    remedy = f"choose the quick fix “{RUN}”"
    if not view.opened.results.out_of_date:
        remedy = "run the notebook, and save it"
    for reason in view.out_of_date:
        yield underline(
            view.buffer.top, "out-of-date", f"{reason}\nhelp: {remedy}", Severity.Warning
        )


def _of_problem(view: View, problem: Problem) -> Underline:
    """One in another file stands at the top, and leads there."""
    is_here = problem.file == view.path
    detail = problem.detail.splitlines()
    lines: tuple[str, ...] = (
        problem.message if is_here else f"{problem.where.row}: {problem.message}",
        problem.label,
        *detail[:_MOST_DETAIL],
        "…" * (len(detail) > _MOST_DETAIL),
        problem.note and f"note: {problem.note}",
        problem.help and f"help: {_help(view, problem)}",
    )
    severity = Severity.Warning if problem.warning else Severity.Error
    if view.out_of_date and problem.code not in _OF_THE_TEXT_ALONE:
        lines = (*lines[:2], "note: the results are out of date, so this may not hold")
        severity = Severity.Information
    elif problem.code == "unpinned" and problem.label:  # a right number that has just been typed
        severity = Severity.Information
    place = view.buffer.locate(problem.where) if is_here else view.buffer.top
    uri, found = underline(place, problem.code, "\n".join(filter(None, lines)), severity)
    if not is_here:
        there = in_a_file(view, problem.where)
        found.related_information = [
            types.DiagnosticRelatedInformation(there, view.masked(problem.message))
        ]
    return uri, found


def _help(view: View, problem: Problem) -> str:
    if problem in view.verdict.fixable and problem.file == view.path:
        return "take the quick fix, then reread the sentence"
    help = problem.help.replace(COMMAND, command(view.opened.root))
    is_asked = f"{COMMAND} review" in problem.help and problem.file == view.path
    return f"choose a quick fix; or {help}" if is_asked else help


def _questions(view: View) -> Iterator[Underline]:
    """The open numbers that are no problem as they stand, which `review --all` asks about."""
    if not (view.subject and view.subject.facts.runs) or view.subject.obstacles:
        return
    said = {(p.file, p.cell, p.line, p.column) for p in view.verdict.problems}
    for number in view.verdict.accounts:
        doubts = {"unsure": "may match its source only by chance", "unaccounted": "has no source"}
        is_said = (number.file, number.cell, number.line, number.column) in said
        if number.account in doubts and not is_said and number.account not in view.ignored:
            if place := view.locate(number.start, number.end):
                message = f"{number.text} {doubts[number.account]}; hover to see what it may mean"
                yield underline(place, number.account, message, Severity.Hint)
