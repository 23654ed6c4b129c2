"""Rewrites drifted numbers in a post, and no other byte of it."""

import re
from collections.abc import Sequence
from pathlib import Path

from pinpress.files import replace_file
from pinpress.model.accounts import Edit
from pinpress.model.problems import Location


def apply_edits(
    root: Path, path: str, checked: bytes, edits: Sequence[Edit], *, dry_run: bool
) -> str:
    """Returns the diff. `checked` is the file as it was when the edits were worked out."""
    text = checked.decode()
    mark = "\ufeff" * text.startswith("\ufeff")
    old = re.split(r"(\r\n|\r|\n)", text.removeprefix(mark))  # lines, and between them their ends
    new = list(old)
    for (_, line, column, _), before, after in sorted(edits, reverse=True):
        at = 2 * (line - 1)
        new[at] = new[at][: column - 1] + after + new[at][column - 1 + len(before) :]
    if not dry_run:
        file = (root / path).resolve()
        if file.read_bytes() != checked:
            raise Location(path).refuse(
                "the file changed while it was being checked, so it was left alone",
                "run `fix` again",
            )
        replace_file(file, (mark + "".join(new)).encode(), durable=True)
    hunks = (
        f"@@ -{n} +{n} @@\n-{a}\n+{b}"
        for n, (a, b) in enumerate(zip(old[::2], new[::2], strict=True), 1)
        if a != b
    )
    return "\n".join([f"--- {path}", f"+++ {path}", *hunks])
