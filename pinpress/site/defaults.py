"""Reads Quarto's `_metadata.yml`: the front matter that a folder's posts share."""

import posixpath
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pinpress.documents.fields import merged
from pinpress.documents.front_matter import Block, parse_yaml
from pinpress.documents.text import read_source


def read_defaults(root: Path, files: Sequence[str]) -> Block | None:
    written: dict[str, Any] = {}
    typed: dict[str, Any] = {}
    for file in files:
        source = read_source(root, file)
        own, values = (parse_yaml(source, 0, len(source.text)) or ({}, {}))[:2]
        if listed := own.get("bibliography"):  # its paths are from its own folder
            names = [listed] if isinstance(listed, str) else listed
            own["bibliography"] = [
                posixpath.join("/", posixpath.dirname(file), str(n)) for n in names
            ]
        written, typed = written | own, merged(typed, values)
    return Block(written, typed, 0, 0, 0) if files else None
