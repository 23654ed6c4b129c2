from collections import defaultdict

from pinpress.documents.reading import read_document
from tests.conftest import REPOSITORY

DIRECTIVES = (
    b"```{epigraph}\nSo.\n```\n\n```{list-table}\n* - a\n* - 1\n```\n\n```{=html}\n<b>\n```"
)


def test_a_node_that_changes_its_kind_changes_its_class_too():
    files = {"a.md": DIRECTIVES}
    for name in ("everything.md", "cells.qmd", "layouts.qmd"):
        files[name] = (REPOSITORY / "tests/browser" / name).read_bytes()
    classes = defaultdict(set)
    for name, data in files.items():
        for node in read_document(name, data).tree.walk():
            classes[node.kind].add(type(node).__name__)
    assert len(classes) > 30
    assert {kind: names for kind, names in classes.items() if len(names) > 1} == {
        "text": {"Node", "ListingLine"}
    }
