"""What every reader gives."""

from typing import NamedTuple

from pinpress.documents.front_matter import Block
from pinpress.model.documents import Source
from pinpress.model.nodes import Node


class Parsed(NamedTuple):
    source: Source
    front: Block
    tree: Node
    notebook: bool = True
    language: str = "python"
