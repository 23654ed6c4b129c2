"""Joins a post's `run` fences into one script."""

import re
import sys
from collections.abc import Sequence

from pinpress.model.posts import Node, Source
from pinpress.model.problems import did_you_mean
from pinpress.model.runs import Script


def read_fence(source: Source, fence: Node) -> None:
    language, *flags = fence.attrs["info"].split() or [""]
    language = language.lower()
    runs = language in ("python", "py", "python3") and flags[:1] == ["run"]
    fence.text = "".join(line.text for line in fence.children)
    fence.attrs.update(
        language=language,
        prose=language in ("", "text", "txt", "plain", "plaintext"),
        run=runs,
        hide=runs and "hide" in flags,
    )
    for flag in flags[1:] if runs else ():
        if flag != "hide":
            raise source.at(fence.start).refuse(
                f"a `run` fence has no option `{flag}`",
                did_you_mean(flag, ["hide"], "write `python run` or `python run hide`"),
            )


def embedded_script(source: Source, name: str, fences: Sequence[Node]) -> Script:
    lines: list[str] = []
    positions: list[tuple[int, int]] = []
    ends = []
    for number, fence in enumerate(fences):
        fence.attrs["block"] = number
        opening = source.at(fence.start)
        block = fence.text.removesuffix("\n").split("\n")
        gap = [""] if lines else []
        lines += gap + block
        positions += [
            (opening.line + n, opening.column - 1) for n in range(1 - len(gap), len(block) + 1)
        ]
        ends.append(len(lines))
    text = "\n".join(lines) + "\n"
    stem = name.rpartition("/")[2]
    # A script called random.py or numpy.py would import itself in the reader's download.
    imported = re.search(rf"^\s*(from|import)\b.*\b{re.escape(stem)}\b", text, re.M)
    if imported or stem in sys.stdlib_module_names:
        stem += "_post"
    return Script(f"code/{stem}.py", text, source.path, tuple(ends), tuple(positions))
