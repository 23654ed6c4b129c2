"""One version of a document under review, in the plain values that the layer draws."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

from pinpress.checks.prose.blocks import Blocks
from pinpress.checks.verdicts import Check
from pinpress.commands.pin import SETTLED_BY_PIN
from pinpress.commands.web.lines import Lines
from pinpress.commands.web.sitting import Sitting, is_with_the_rest, lines_of
from pinpress.documents.text import spliced
from pinpress.model.accounts import Verdict
from pinpress.model.problems import COMMAND, Location, Problem
from pinpress.model.questions import Choice, Doubt, Pick, Question
from pinpress.report import command

Json = dict[str, Any]


class Shown:
    """One version of a document. A number is known by its place in `verdict.accounts`, and a
    passage by its place in `blocks.all`."""

    def __init__(self, sitting: Sitting) -> None:
        self._subject = subject = sitting.subject
        self._sitting, self.version = sitting, sitting.version
        self.verdict: Verdict = subject.verdict(pinning=True)
        has_results = sitting.can_be_answered and subject.facts.runs
        self.check: Check | None = subject.last_check() if has_results else None
        self.blocks = self.check.passages.blocks if self.check else Blocks(subject.document)
        self._numbers = {account.start: n for n, account in enumerate(self.verdict.accounts)}
        self._passages = {block.span.start: n for n, block in enumerate(self.blocks.all)}

    @cached_property
    def needs_pin(self) -> bool:
        """Nothing asks a document of no site for a pin, though one would keep its ties."""
        if any(problem.code in SETTLED_BY_PIN for problem in self.verdict.problems):
            return True
        old, new = self._subject.snapshot, self.verdict.snapshot
        ties = [[tie[:2] for tie in snapshot.ties] if snapshot else [] for snapshot in (old, new)]
        return bool(new) and ties[0] != ties[1]

    def state(self, lines: Lines) -> Json:
        source, independent = self._subject.document.source, self._independent()
        spans = (lines_of(source, block) for block in self.blocks.all)
        return {
            "path": source.path,
            "version": self.version,
            "hindrance": self._hindrance(),
            "hasResults": self.check is not None,
            "needsPin": self.needs_pin,
            "numbers": list(self._all_numbers(lines)),
            "passages": [source.text[span.start : span.stop] for span in spans],
            "independent": independent,
            "doubts": [self._doubt(doubt, lines) for doubt in self.verdict.doubts],
            "faults": list(self._faults()),
        }

    def choices(self, choices: Iterable[Choice], lines: Lines) -> list[Json]:
        def lit(choice: Choice) -> list[int]:
            places = choice.answer.places if isinstance(choice.answer, Pick) else ()
            found = (self._subject.facts.find(place) for place in places if place.script)
            return lines.showing(each.item for each in found if each)

        return [
            {"text": c.text, "source": c.source, "agrees": c.agrees, "lights": lit(c)}
            for c in choices
        ]

    def _hindrance(self) -> str:
        if self._subject.obstacles:
            return self._subject.obstacles[0].message
        return "running" if self._sitting.sources.waiting else ""

    def _independent(self) -> list[int]:
        blocks = self.check.passages.independent if self.check else ()
        return [self._passages[block.span.start] for block in blocks]

    def _all_numbers(self, lines: Lines) -> Iterator[Json]:
        check = self.check
        outcomes = {m.start: outcome for m, outcome in check.outcomes.items()} if check else {}
        marked = {mention.start for mention in check.written.marked_given} if check else set()
        was = {r.span.start: r.old for doubt in self.verdict.doubts for r in doubt.rewritten}
        for account in self.verdict.accounts:
            outcome = outcomes.get(account.start)
            facts = [fact for source in outcome.sources for fact in source.facts] if outcome else []
            yield {
                "text": account.text,
                "account": account.account,
                "source": account.source,
                "value": account.value,
                "passage": self._passages[self.blocks.at(account.start).span.start],
                "lights": lines.showing(facts or lines.named_in(account.exhibits)),
                "free": outcome is not None and account.start not in marked,
                "was": was.get(account.start, ""),
            }

    def _doubt(self, doubt: Doubt, lines: Lines) -> Json:
        source, n = self._subject.document.source, self._passages[doubt.span.start]
        span = lines_of(source, self.blocks.all[n])
        mends = [
            (q.span.start - span.start, q.span.stop - span.start, q.mend)
            for q in doubt.questions
            if q.mend and source.text[q.span.start : q.span.stop] == q.text
        ]
        return {
            "passage": n,
            "where": doubt.where.row,
            "reason": doubt.reason,
            "changes": list(filter(None, doubt.changes.split("; "))),
            "minor": doubt.minor,
            "cells": [self._numbers[cell.span.start] for cell in doubt.cells_as_before],
            "withTheRest": is_with_the_rest(doubt),
            "mended": spliced(source.text[span.start : span.stop], mends) if mends else "",
            "questions": [self._question(question, lines) for question in doubt.questions],
        }

    def _question(self, question: Question, lines: Lines) -> Json:
        problem = self._problems.get(_place(question.where))
        return {
            "number": self._numbers[question.span.start],
            "message": question.message,
            "mend": question.mend,
            "pressing": question.pressing,
            "stops": bool(problem and not problem.warning),
            "wrong": bool(problem and problem.code not in ("unsure", "unaccounted")),
            "choices": self.choices(question.choices, lines),
        }

    @cached_property
    def _problems(self) -> dict[tuple[str, int, int, int], Problem]:
        own = (p for p in self.verdict.problems if p.code not in (*SETTLED_BY_PIN, "reread"))
        return {_place(problem.where): problem for problem in own}

    def _faults(self) -> Iterator[Json]:
        """The problems that no question is about, like a false claim in words."""
        source, asked = self._subject.document.source, self.verdict.questions
        left = self._problems.keys() - {_place(question.where) for question in asked}
        starts: dict[tuple[str, int], list[tuple[int, int, int]]] = defaultdict(list)
        for n, block in enumerate(self.blocks.all) if left else ():
            first, last = source.at(block.span.start), source.at(block.span.stop - 1)
            starts[first.file, first.cell].append((first.line, last.line, n))
        for file, cell, line, column in sorted(left):
            problem, near = self._problems[file, cell, line, column], sorted(starts[file, cell])
            at = bisect_right(near, line, key=lambda lines: lines[0]) - 1
            if at >= 0 and line <= near[at][1]:
                yield {
                    "passage": near[at][2],
                    "message": problem.message,
                    "help": problem.help.replace(COMMAND, command(self._subject.root)),
                    "stops": not problem.warning,
                }


def _place(where: Location) -> tuple[str, int, int, int]:
    return where.file, where.cell, where.line, where.column
