"""Reads what a fence's first line says: its language, and whether it runs."""

from pinpress.model.documents import Source
from pinpress.model.nodes import CellNode, FenceNode, ListingLine
from pinpress.model.problems import did_you_mean

_PYTHON = ("python", "py", "python3")
_FLAGS = ("run", "hide", "show")


def as_cell(fence: FenceNode) -> CellNode:
    fence.text = "".join(line.text for line in fence.children)
    fence.offsets = [offset for line in fence.children for offset in line.offsets]
    fence.children = []
    return fence.become(CellNode, "code-cell")


def read_fence(source: Source, fence: FenceNode) -> None:
    language, *flags = fence.info.split() or [""]
    language = language.lower()
    fence.text = "".join(line.text for line in fence.children)
    for line in fence.children:
        line.become(ListingLine, "text")
    fence.language = language.strip("{.}")
    fence.is_prose = language in ("", "text", "txt", "plain", "plaintext")
    if language not in _PYTHON or "run" not in flags:
        return
    if unknown := [flag for flag in flags if flag not in _FLAGS]:
        if flags[0] != "run":
            return  # another tool's options
        raise source.at(fence.start).refuse(
            f"a `run` fence has no option `{unknown[0]}`",
            did_you_mean(unknown[0], _FLAGS, "write `python run`, and then `hide` or `show`"),
        )
    as_cell(fence).options = {"echo": "hide" not in flags, "show": "show" in flags}
