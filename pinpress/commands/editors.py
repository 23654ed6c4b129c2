"""Opens a passage in the author's own editor."""

import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from pinpress.documents.reading import document_bytes
from pinpress.gathering.subjects import Subject
from pinpress.model.questions import AnswerError, Doubt, Edit

_TAKE_A_LINE = ("vi", "vim", "nvim", "nano", "emacs", "micro", "kak")
_TAKE_A_PLACE = {"code": ["--goto"], "codium": ["--goto"], "hx": [], "subl": [], "zed": []}


def edit_passage(subject: Subject, doubt: Doubt) -> None:
    """A notebook's cell is edited as a Markdown file of its own, and not as JSON."""
    where, source = doubt.where, subject.document.source
    if not where.cell:
        _open(subject.root / where.file, where.line)
        subject.reopen(document_bytes(subject.root, subject.path))
        return
    cells = source.included.source if source.included else source
    start, end, *_ = *cells.cells[where.cell - 1 : where.cell + 1], None
    old = cells.text[start:end].rstrip("\n")
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, f"cell-{where.cell}.md")
        file.write_text(f"{old}\n", "utf-8")
        _open(file, where.line)
        new = file.read_text("utf-8-sig").rstrip("\n")
    if new != old:
        subject.edit([Edit(where._replace(line=1, column=1, width=len(old)), old, new)])


def _open(file: Path, line: int) -> None:
    chosen = os.environ.get("VISUAL") or os.environ.get("EDITOR")
    chosen = chosen or ("notepad" if sys.platform == "win32" else "vi")
    try:
        editor = shlex.split(chosen, posix=sys.platform != "win32")
        name = Path(editor[0]).stem
        if name in _TAKE_A_PLACE:
            place = [*_TAKE_A_PLACE[name], f"{file}:{line}"]
        else:
            place = [*[f"+{line}"] * (name in _TAKE_A_LINE), str(file)]
        subprocess.run([*editor, *place], check=False)
    except (OSError, ValueError, IndexError):
        raise AnswerError(
            f"`{chosen}` can't be started; set EDITOR to your editor's command"
        ) from None
