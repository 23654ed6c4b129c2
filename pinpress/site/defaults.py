"""Reads the front matter that other files hold for a post: Quarto's `_metadata.yml`, the `cascade`
of Hugo's `_index.md`, and pelican-jupyter's `NAME.nbdata`."""

import posixpath
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pinpress.documents.fields import merged
from pinpress.documents.front_matter import Block, as_block, bare_keys, parse_yaml, read_block
from pinpress.documents.text import read_source
from pinpress.model.documents import Source

_HIDING = {"draft", "build", "_build", "headless", "publishDate", "expiryDate"}


def read_defaults(root: Path, files: Sequence[str]) -> Block:
    written: dict[str, Any] = {}
    typed: dict[str, Any] = {}
    for file in files:
        block = _READERS[file.rpartition(".")[2]](read_source(root, file))
        written, typed = written | block.written, merged(typed, block.typed)
    return Block(written, typed, 0, 0, 0)


def _metadata(source: Source) -> Block:
    block = parse_yaml(source, 0, len(source.text)) or as_block({})
    if listed := block.written.get("bibliography"):  # its paths are from its own folder
        names, folder = (
            [listed] if isinstance(listed, str) else listed,
            posixpath.dirname(source.path),
        )
        block.written["bibliography"] = [posixpath.join("/", folder, str(n)) for n in names]
    return block


def _cascade(source: Source) -> Block:
    """One with a `target` is taken for every post, so that no draft gets out."""
    cascade = read_block(source).typed.get("cascade")
    groups = (
        g for g in (cascade if isinstance(cascade, list) else [cascade]) if isinstance(g, dict)
    )
    pairs = ((str(key), value, group) for group in groups for key, value in group.items())
    # Its `target` is kept only where it hides a post, which is then warned of.
    return as_block({k: v for k, v, g in pairs if k.lstrip("_") != "target" or _HIDING & {*g}})


def _bare(source: Source) -> Block:
    return as_block(bare_keys(source.text))


_READERS = {"yml": _metadata, "md": _cascade, "nbdata": _bare}
