"""Shows a passage in the terminal, and reads the author's answer."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import textwrap
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from pinpress.documents.text import spliced
from pinpress.model.accounts import Choice, Doubt, Question
from pinpress.model.documents import Source
from pinpress.model.problems import Location
from pinpress.numbers.prose import read_prose
from pinpress.report import plain

_TAKE_A_LINE = ("vi", "vim", "nvim", "nano", "emacs", "micro", "kak")


class Confirm(NamedTuple):
    """The passage is right, with the proposed numbers in place."""


class Decide(NamedTuple):
    question: Question
    choice: Choice


class Type(NamedTuple):
    question: Question
    text: str  # a number, or an expression after `=`


class Open(NamedTuple):
    """In the author's editor."""


Answer = Confirm | Decide | Type | Open | Literal["skip", "quit"]


class Asker:
    def __init__(self, say: Callable[[str], None], *, colour: bool) -> None:
        self._say, self._colour = say, colour
        self.position = self.total = 0

    def ask(self, source: Source, doubt: Doubt) -> Answer:
        # One that `fix` would mend needs no choice of its own, unless it is all there is.
        open_ones = [q for q in doubt.questions if not q.certain] or doubt.questions
        question = next(iter(open_ones), None)
        self._show(source, doubt, question)
        answers = dict(self._answers(doubt, question))
        prompt = ", ".join(self._offers(doubt, question)) + ": "
        while True:
            try:
                key = self._key(prompt)
                if key == "t" and question and (text := self._typed()):
                    return Type(question, text)
            except EOFError:
                return "quit"
            if key in answers:
                return answers[key]

    def _answers(self, doubt: Doubt, question: Question | None) -> Iterator[tuple[str, Answer]]:
        yield from (("s", "skip"), ("", "skip"), ("q", "quit"), ("e", Open()))
        if all(q.choices for q in doubt.questions):
            yield "y", Confirm()
        if question:
            yield from ((str(n), Decide(question, c)) for n, c in enumerate(question.choices, 1))
            if question.given:
                yield "g", Decide(question, Choice("", "", question.given))

    def _offers(self, doubt: Doubt, question: Question | None) -> Iterator[str]:
        if all(q.choices for q in doubt.questions):
            yield "y take it as shown" if doubt.questions else "y it is right"
        if question:
            yield from [f"1-{len(question.choices)} pick".replace("1-1", "1")] * bool(
                question.choices
            )
            yield from ["g given"] * bool(question.given)
            yield "t type"
        yield "e edit, s skip, q quit"

    def _show(self, source: Source, doubt: Doubt, question: Question | None) -> None:
        reason = doubt.reread.reason if doubt.reread else doubt.questions[0].message
        self._say(
            f"\n[{self.position} of {max(self.total, self.position)}] {doubt.where.row}: {reason}"
        )
        if doubt.reread and doubt.reread.changes:
            self._say(f"  {doubt.reread.changes}")
        print(f"\n{self._passage(source, doubt)}\n", flush=True)
        for other in doubt.questions:
            if other is not question and other.choices:
                self._say(f"     {other.choices[0].text}  {other.choices[0].source}")
        if question:
            self._say(f"  {question.message}")
            for number, choice in enumerate(question.choices, 1):
                self._say(f"  {number}  {choice.text}  {choice.source}")

    def _passage(self, source: Source, doubt: Doubt) -> str:
        """With each open number as «old → new», and what no check covers in ‹these›."""
        start = source.text.rfind("\n", 0, doubt.span.start) + 1
        end = source.text.find("\n", doubt.span.stop - 1)
        text, marks = source.text[start : end if end >= 0 else None], []
        for question in doubt.questions:
            old = source.text[question.span.start : question.span.stop]
            new = next((f" → {c.text}" for c in question.choices[:1] if c.edits), "")
            marks.append((question.span, f"«{old}{new}»"))
        for span in doubt.unchecked:
            if not any(span.start < s.stop and s.start < span.stop for s, _ in marks):
                marks.append((span, f"‹{source.text[span.start : span.stop]}›"))
        marked = plain(spliced(text, ((s.start - start, s.stop - start, new) for s, new in marks)))
        width = max(shutil.get_terminal_size().columns - 5, 40)
        lines = (part for line in marked.split("\n") for part in textwrap.wrap(line, width))
        shown = "\n".join(f"    {line}" for line in lines)
        if not self._colour:
            return shown
        shown = re.sub("«.*?»", "\x1b[1;32m\\g<0>\x1b[0m", shown, flags=re.S)
        return re.sub("‹(.*?)›", "\x1b[4;33m\\1\x1b[0m", shown, flags=re.S)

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
        return key.strip().lower() if key != " " else key

    def _typed(self) -> str:
        text = input("the number, or =expression: ").strip()
        if text.startswith("=") or [number.text for number in read_prose(text)] == [text]:
            return text
        self._say("that is neither one number nor an expression" if text else "")
        return ""

    def edit(self, file: Path, where: Location) -> None:
        chosen = os.environ.get("VISUAL") or os.environ.get("EDITOR")
        default = "notepad" if sys.platform == "win32" else "vi"
        try:
            editor = shlex.split(chosen or default, posix=sys.platform != "win32")
            at_line = Path(editor[0]).name in _TAKE_A_LINE and not where.cell
            subprocess.run([*editor, *[f"+{where.line}"] * at_line, str(file)], check=False)
        except (OSError, ValueError, IndexError):
            self._say(
                f"`{chosen or default}` can't be started; set EDITOR to your editor's command"
            )
