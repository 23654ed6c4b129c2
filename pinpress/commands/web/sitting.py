"""One document under review: takes answers and edits for it, and can take each of them back."""

import threading
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple

from pinpress.checks.prose.blocks import Block, Blocks
from pinpress.commands.pin import pin
from pinpress.documents.editing import edited, write_unless_changed
from pinpress.documents.reading import read_document
from pinpress.files import digest, replace_file
from pinpress.gathering.locking import writing
from pinpress.gathering.subjects import Subject
from pinpress.model.documents import Source
from pinpress.model.problems import SiteError
from pinpress.model.questions import Answer, AnswerError, Confirm, ConfirmRest, Doubt, Edit
from pinpress.model.runs import Sources

_MOST_UNDONE = 100

Files = dict[str, bytes | None]  # None for one that is not there


class Conflict(Exception):
    """The files are not as the page showed them, or another command is writing them."""


class _Step(NamedTuple):
    """What was there before one answer."""

    name: str
    files: Files
    subject: Subject


def is_with_the_rest(doubt: Doubt) -> bool:
    """Whether the one button confirms it, as `y` would once `fix` had mended its numbers."""
    is_mended = any(question.mend for question in doubt.questions) and not doubt.reason
    return (doubt.minor or is_mended) and not doubt.open_questions


def lines_of(source: Source, block: Block) -> range:
    """A passage is edited as whole lines, with the marks that open and close it."""
    end = source.text.find("\n", block.span.stop - 1)
    start = source.text.rfind("\n", 0, block.span.start) + 1
    return range(start, len(source.text) if end < 0 else end)


class Sitting:
    """Hold its `lock` to use it. It lasts until its results change, or others write its files."""

    def __init__(self, subject: Subject, sources: Sources) -> None:
        self.subject, self.sources = subject, sources
        self.lock = threading.RLock()
        self.results = results_key(sources)
        self.is_held = False  # its results are about to be replaced
        self._files = self._on_disk() | self._as_read()
        self._steps: deque[_Step] = deque(maxlen=_MOST_UNDONE)

    @property
    def paths(self) -> list[str]:
        return list(self._files)

    @property
    def is_current(self) -> bool:
        with self.lock:
            return self._files == self._on_disk() and self.subject.snapshot_is_as_read

    @property
    def version(self) -> str:
        """Names the text, the snapshot and the results that a page shows."""
        pins = self._files[self.subject.pins] or b""
        return ".".join([digest(*self._as_read().values())[:16], digest(pins)[:16], self.results])

    @property
    def last_step(self) -> str:
        return self._steps[-1].name if self._steps else ""

    @property
    def can_be_answered(self) -> bool:
        return self.sources.whole and not self.subject.obstacles

    def expect(self, version: str) -> None:
        """Refuses to go on from anything but what the author was shown."""
        text, pins, results = [*version.split("."), "", ""][:3]
        now = self.version.split(".")
        if text != now[0] or not self.is_current:
            raise Conflict(f"{self.subject.path} was saved elsewhere after this page showed it")
        if pins != now[1]:
            raise Conflict(f"{self.subject.pins} was written elsewhere after this page showed it")
        if results != now[2]:
            raise Conflict("the results have changed since this page showed them")

    def expect_whole_results(self) -> None:
        if self.is_held or not self.can_be_answered:
            raise AnswerError("the results are not whole, since a script is running or has failed")

    def answer(self, name: str, *answers: Answer) -> None:
        self.expect_whole_results()
        with self._step(name):
            self.subject.answer(answers)

    def edit(self, block: Block, text: str, *, confirm: bool) -> None:
        """Unless the new text raises a question, `confirm` also says that it is right."""
        subject, source = self.subject, self.subject.document.source
        span = lines_of(source, block)
        starts = self._starts_within(span)
        with self._step("the edit"):
            if edit := _changed_lines(source, span, text):
                self._try_out(edit)
                subject.edit([edit])
            if confirm and self.can_be_answered and not self.is_held:
                now = self._starts_within(range(span.start, span.start + len(text)))
                # A caption may share its line with a description, which is asked about by itself.
                own = now[starts.index(block.span.start) :][:1] if starts[1:] else now
                doubts = (d for d in subject.verdict(pinning=True).doubts if d.span.start in own)
                sound = [d for d in doubts if d.reason and not any(q.pressing for q in d.questions)]
                if sound:
                    subject.answer([Confirm(doubt.span.start) for doubt in sound])

    def _starts_within(self, span: range) -> list[int]:
        return [b.span.start for b in Blocks(self.subject.document).all if b.span.start in span]

    def confirm_the_rest_and_pin(self) -> None:
        subject = self.subject
        self.expect_whole_results()
        with self._step("the pin"):
            rest = list(filter(is_with_the_rest, subject.verdict(pinning=True).doubts))
            mended = [Confirm(d.span.start) for d in rest if not d.is_among_the_rest]
            if rest:
                subject.answer([*mended, ConfirmRest()])
            for report in pin([subject], (), accept=False, confirm=False):
                if report.problems:
                    raise SiteError(*report.problems)

    def undo(self) -> None:
        if not self._steps:
            raise AnswerError("there is nothing to undo")
        with self._writing():
            self._go_back_to(self._steps[-1])
            self._steps.pop()

    def _try_out(self, edit: Edit) -> None:
        """Before it is written, since a preview runs whatever code a saved file has."""
        source, data = self.subject.document.source, self._as_read()[edit.where.file]
        new = edited(edit.where.file, data, [edit])
        try:
            old_code, new_code = (_code_in(edit.where.file, each) for each in (data, new))
            if old_code != new_code:
                raise AnswerError("this would change code; do that in your editor")
            if edit.where.file == source.path:
                self.subject.copy().reopen(new)
        except SiteError as error:
            raise AnswerError(error.problems[0].message) from None

    @contextmanager
    def _step(self, name: str) -> Iterator[None]:
        step = _Step(name, self._files, self.subject.copy())
        with self._writing():
            try:
                yield
            finally:  # what was written before a refusal can be taken back too
                self._files = self._on_disk() | self._as_read()
                self._steps += [step] if self._files != step.files else []

    def _go_back_to(self, step: _Step) -> None:
        root = self.subject.root
        for path, old in step.files.items():
            now = self._files[path]
            if old is None:
                (root / path).unlink(missing_ok=True)
            elif now is None:
                replace_file(root / path, old, durable=True)
            elif old != now:
                write_unless_changed(root, path, now, old)
        self._files, self.subject = step.files, step.subject

    @contextmanager
    def _writing(self) -> Iterator[None]:
        def refuse() -> None:
            raise Conflict("another pinpress command is writing here, so try again when it ends")

        with writing([self.subject.root / self.subject.path], refuse):
            self.expect(self.version)
            yield

    def _as_read(self) -> dict[str, bytes]:
        included = self.subject.document.source.included
        own = {self.subject.path: self.subject.data}
        return own | ({included.source.path: included.data} if included else {})

    def _on_disk(self) -> Files:
        found: Files = dict.fromkeys([*self._as_read(), self.subject.pins])
        for path in found:
            with suppress(OSError):
                found[path] = (self.subject.root / path).read_bytes()
        return found


def results_key(sources: Sources) -> str:
    runs = (f"{name} {run.result.digest}" for name, run in sources.runs.items())
    return digest(*runs, repr((sources.waiting, [p.message for p in sources.problems])))[:16]


def _code_in(path: str, data: bytes) -> list[str]:
    return [cell.code for cell in read_document(path, data).cells]


def _changed_lines(source: Source, span: range, text: str) -> Edit | None:
    """The lines before and after them keep their bytes, whatever their line ends and escapes."""
    old, new = source.text[span.start : span.stop].split("\n"), text.split("\n")
    if old == new:
        return None
    spare = min(len(old), len(new)) - 1
    head = min(_alike(old, new), spare)
    tail = min(_alike(old[::-1], new[::-1]), spare - head)
    start = span.start + sum(len(line) + 1 for line in old[:head])
    was, now = ("\n".join(lines[head : len(lines) - tail]) for lines in (old, new))
    return Edit(source.at(start, start + len(was)), was, now)


def _alike(one: Sequence[str], other: Sequence[str]) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((n for n, (a, b) in pairs if a != b), min(len(one), len(other)))
