"""Reads what a fence's first line says: its language, and whether it runs."""

from pinpress.model.documents import Source
from pinpress.model.nodes import Node
from pinpress.model.problems import did_you_mean

_PYTHON = ("python", "py", "python3")
_FLAGS = ("run", "hide", "show")


def as_cell(fence: Node) -> None:
    fence.kind = "code-cell"
    fence.text = "".join(line.text for line in fence.children)
    fence.offsets = [offset for line in fence.children for offset in line.offsets]
    fence.children = []


def read_fence(source: Source, fence: Node) -> None:
    language, *flags = fence.info.split() or [""]
    language = language.lower()
    fence.text = "".join(line.text for line in fence.children)
    for line in fence.children:
        line.in_listing = True
    fence.language = language.strip("{.}")
    fence.is_prose = language in ("", "text", "txt", "plain", "plaintext")
    if fence.language == "=html":
        fence.kind = "html-block"
    if language not in _PYTHON or "run" not in flags:
        return
    if unknown := [flag for flag in flags if flag not in _FLAGS]:
        if flags[0] != "run":
            return  # another tool's options
        raise source.at(fence.start).refuse(
            f"a `run` fence has no option `{unknown[0]}`",
            did_you_mean(unknown[0], _FLAGS, "write `python run`, and then `hide` or `show`"),
        )
    as_cell(fence)
    fence.options = {"echo": "hide" not in flags, "show": "show" in flags}
