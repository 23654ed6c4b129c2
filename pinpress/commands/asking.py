"""Shows a passage in the terminal, and reads the author's answer."""

import re
import shutil
import sys
import textwrap
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Literal

from pinpress.commands.editors import edit_passage
from pinpress.documents.text import spliced
from pinpress.gathering.subjects import Subject
from pinpress.model.accounts import Verdict
from pinpress.model.documents import Source
from pinpress.model.problems import count
from pinpress.model.questions import (
    Answer,
    Confirm,
    ConfirmRest,
    Doubt,
    Given,
    Pick,
    Question,
    Retype,
)
from pinpress.model.snapshots import Change

Reply = Answer | list[Answer] | Literal["edit", "skip", "quit", "one by one"]
_ALWAYS: dict[str, Reply] = {"s": "skip", "": "skip", "q": "quit", "e": "edit"}
_MOST_CHANGES = 30


class Asker:
    def __init__(self, say: Callable[[str], None], *, colour: bool) -> None:
        self._say, self._colour = say, colour
        self.position = self.total = 0

    def show_changes(self, source: Source, verdict: Verdict) -> None:
        """Once for a document: its results old and new, and mends that need no answer."""
        mended = [d for d in verdict.doubts if d.rewritten and not (d.reason or d.questions)]
        asked = any(d.reason or any(q.pressing for q in d.questions) for d in verdict.doubts)
        if verdict.changes and (asked or mended):
            self._say(f"\nwhat has changed in the results of {source.path}:")
            self._say("\n".join(_side_by_side(verdict.changes)))
        if mended:
            self._say("\nthese were corrected, and need no rereading:")
            for doubt in mended:
                self._show_passage(source, doubt)

    def ask(self, source: Source, doubt: Doubt) -> Reply:
        # One that `fix` would mend needs no choice of its own, unless it is all there is.
        question = next(iter([q for q in doubt.questions if not q.mend] or doubt.questions), None)
        alone = doubt.reason and not (doubt.minor and question)
        self._head(
            f"{doubt.where.row}: {doubt.reason if alone or not question else question.message}"
        )
        for change in filter(None, doubt.changes.split("; ")):
            self._say(f"  {change}")
        self._show_passage(source, doubt, question)
        if question:
            self._say(f"  {question.message}" * bool(alone))
            for number, choice in enumerate(question.choices, 1):
                self._say(f"  {number}  {choice.text}  {choice.source}")
        if cells := doubt.cells_as_before:
            self._say("  a  these cells, each from where it came before:")
            for cell in cells:
                self._say(f"     {cell.text} → {cell.choices[0].text}  {cell.choices[0].source}")
        replies, offers = dict(_ALWAYS), []
        for keys, offer in _offers(doubt, question):
            replies |= keys
            offers.append(offer)
        return self._reply([*offers, "e edit, s skip, q quit"], replies, question)

    def ask_together(self, source: Source, doubts: Sequence[Doubt]) -> Reply:
        self._head(f"{source.path}: {count(len(doubts), 'other passage')} to read together")
        for doubt in doubts:
            self._show_passage(source, doubt, numbered=True)
        replies: dict[str, Reply] = {**_ALWAYS, "y": ConfirmRest(), "o": "one by one"}
        return self._reply(["y all are right, o one by one, e edit, s skip, q quit"], replies, None)

    def refuse(self, reason: str) -> None:
        self._say(f"\n  that was not taken: {reason}")

    def edit(self, subject: Subject, doubt: Doubt) -> None:
        edit_passage(subject, doubt)

    def _head(self, text: str) -> None:
        self._say(f"\n[{self.position} of {max(self.total, self.position)}] {text}")

    def _reply(
        self, offers: Sequence[str], replies: Mapping[str, Reply], question: Question | None
    ) -> Reply:
        while True:
            try:
                key = self._key(", ".join(offers) + ": ")
                if (
                    key == "t"
                    and question
                    and (text := input("the number, or =expression: ").strip())
                ):
                    at = question.span.start
                    return Pick.expression(at, text) if text[0] == "=" else Retype(at, text)
            except EOFError:
                return "quit"
            if key in replies:
                return replies[key]

    def _show_passage(
        self, source: Source, doubt: Doubt, asked: Question | None = None, *, numbered: bool = False
    ) -> None:
        """What `fix` has mended, or is sure to, is «old → new». An open number is ‹thus›, and the
        one that is being asked about ‹‹thus››."""
        start = source.text.rfind("\n", 0, doubt.span.start) + 1
        end = source.text.find("\n", doubt.span.stop - 1)
        marks = {span: f"«{old} → {new}»" for span, old, new in doubt.rewritten}
        for q in (question for question in doubt.questions if question.pressing or not numbered):
            old = source.text[q.span.start : q.span.stop]
            marks[q.span] = (
                f"«{old} → {q.mend}»" if q.mend else f"‹‹{old}››" if q is asked else f"‹{old}›"
            )
        changes = sorted((s.start - start, s.stop - start, new) for s, new in marks.items())
        text = spliced(source.text[start : end if end >= 0 else None], changes)
        width = max(shutil.get_terminal_size().columns - 5, 40)
        lines = [part for line in text.split("\n") for part in textwrap.wrap(line, width)]
        place = [doubt.where.row.removeprefix(f"{doubt.where.file}:") + ":"] * numbered
        self._say("")
        self._say_marked(
            "\n".join([*(f"  {p}" for p in place), *(f"    {line}" for line in lines)])
        )
        if not numbered:
            self._say("")

    def _say_marked(self, text: str) -> None:
        from pinpress.privacy.secrets import Secrets
        from pinpress.report import plain

        shown = plain(Secrets.of_this_process().masked(text))
        if self._colour:
            shown = re.sub("«.*?»", "\x1b[1;32m\\g<0>\x1b[0m", shown, flags=re.S)
            shown = re.sub("‹+.*?›+", "\x1b[1;33m\\g<0>\x1b[0m", shown, flags=re.S)
        print(shown, flush=True)

    def _key(self, prompt: str) -> str:
        """In a terminal, with no Enter after it."""
        if not sys.stdin.isatty():
            typed = input(prompt).strip().lower()
            return typed[:1] if typed.isalpha() else typed
        from readchar import readkey

        print(prompt, end="", flush=True)
        key = readkey()
        print(key if key.isalnum() else "")
        if key == "\x04":
            raise EOFError
        return key.lower()  # Enter, typed after a key from habit, must not skip the next passage


def _offers(doubt: Doubt, question: Question | None) -> Iterator[tuple[dict[str, Reply], str]]:
    """Keys, with what they do. `y` takes only what `fix` is sure of."""
    if all(q.mend for q in doubt.questions):
        at = doubt.span.start
        yield {"y": Confirm(at)}, "y take it as shown" if doubt.questions else "y it is right"
        if doubt.reason:
            yield {"i": Confirm(at, independent=True)}, "i right, and independent of the results"
    if question:
        if picks := {str(n): choice.answer for n, choice in enumerate(question.choices, 1)}:
            yield dict(picks), f"1-{len(picks)} pick".replace("1-1", "1")
        if cells := doubt.cells_as_before:
            yield {"a": [cell.choices[0].answer for cell in cells]}, f"a all {len(cells)} cells"
        if not question.in_a_claim:
            yield {"g": Given(question.span.start)}, "g given"
        yield {}, "t type"


def _side_by_side(changes: Sequence[Change]) -> Iterator[str]:
    """What is new, renamed or on top comes first, where there are too many to show."""
    telling = sorted(changes, key=lambda change: not (change.remark or change.name == "a line"))
    chosen = set(telling[:_MOST_CHANGES])
    shown = [change for change in changes if change in chosen]
    name, old = (max((len(c[n]) for c in shown if len(c[n]) < 40), default=0) for n in (0, 1))
    for change in shown:
        remark = f"  ({change.remark})" * bool(change.remark)
        yield f"  {change.name:<{name}}  {change.old:>{old}} → {change.new}{remark}"
    if len(changes) > len(shown):
        yield f"  and {len(changes) - len(shown):,} more"
