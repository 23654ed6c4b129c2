"""The front matter that Quarto gives a post from `_quarto.yml`, from its folders'
`_metadata.yml`, and from the `metadata-files` that any of them names."""

import posixpath
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from pinpress.documents.fields import NO, merged
from pinpress.documents.front_matter import Block, as_block, parse_yaml
from pinpress.documents.reading import document_bytes, parse_file
from pinpress.documents.text import read_source
from pinpress.model.problems import SiteError
from pinpress.site.generators.old_settings import read_table, table, texts
from pinpress.site.generators.quarto_project import NAMES
from pinpress.site.generators.rules import UNCLEAR, File, Listing, folders_above

OVERRULED = "a draft by another file"  # as a key of the front matter, which no post has
_OF_A_FOLDER = ("_metadata.yml", "_metadata.yaml")
_OF_CELLS = ("echo", "eval", "output", "include", "warning", "error", "code-fold", "code-summary")


def _outer_files(file: File, names_in: Listing, of_a_folder: Sequence[str]) -> list[str]:
    return [
        posixpath.join(folder, name)
        for folder in ("", *folders_above(file.path))
        for name in names_in(folder, "_metadata." if folder else "_quarto.")
        if name in (of_a_folder if folder else NAMES)
    ]


def plain_files(file: File, names_in: Listing) -> list[str]:
    """For a site with no `from`."""
    return _outer_files(file, names_in, _OF_A_FOLDER[:1])


def metadata_files(file: File, names_in: Listing) -> list[str]:
    """Each is followed by those that it names. The post stands for its own."""
    found = []
    for name in _outer_files(file, names_in, _OF_A_FOLDER):
        found.append(name)
        with suppress(SiteError):  # which is reported when it is read
            found += _named_by(name, read_table(file.root, name))
    with suppress(SiteError):
        if b"metadata-file" in (data := document_bytes(file.root, file.path)):
            found += [file.path, *_named_by(file.path, parse_file(file.path, data).front.typed)]
    return found


def _named_by(name: str, values: Mapping[str, Any]) -> Iterator[str]:
    for written in (*texts(values.get("metadata-file")), *texts(values.get("metadata-files"))):
        yield posixpath.normpath(posixpath.join(posixpath.dirname(name), written)).lstrip("/")


def read_metadata(file: File, names: Sequence[str]) -> Block:
    """Of any file but a `_metadata.yml` it takes only `draft`, and how cells are run and shown."""
    written: dict[str, Any] = {}
    typed: dict[str, Any] = {}
    is_named_by_the_post = False
    for name in names:
        if name == file.path:
            is_named_by_the_post = True
            continue
        if name.startswith("../") or not (file.root / name).is_file():
            reason = f"{name}, which is under `metadata-files` and may make it a draft, is not here"
            block = as_block({UNCLEAR: reason})
        elif posixpath.basename(name) in _OF_A_FOLDER:
            block = _of_a_folder(file, name)
        else:
            whole = read_table(file.root, name)
            values = _few(whole, "draft")
            if unread := [more for more in _named_by(name, whole) if more not in names]:
                values[UNCLEAR] = f"{unread[0]}, which {name} names, may make it a draft"
            if is_named_by_the_post and str(values.get("draft", False)).lower() not in NO:
                values[OVERRULED] = True
            block = as_block(values)
        written, typed = written | block.written, merged(typed, block.typed)
    return Block(written, typed, 0, 0, 0)


def read_plainly(file: File, names: Sequence[str]) -> Block:
    """With no `from`, `_quarto.yml` says only how cells are run and shown, and may be broken."""
    block, project = read_metadata(file, [name for name in names if name not in NAMES]), {}
    for name in (name for name in names if name in NAMES):
        with suppress(SiteError):
            project = _few(read_table(file.root, name))
    return block._replace(typed=merged(project, block.typed))


def _few(values: Mapping[str, Any], *more: str) -> dict[str, Any]:
    keys = (*_OF_CELLS, "execute", *more)
    html = {k: v for k, v in table(table(values.get("format")).get("html")).items() if k in keys}
    own = {key: value for key, value in values.items() if key in keys}
    return own | ({"format": {"html": html}} if html else {})


def _of_a_folder(file: File, name: str) -> Block:
    source = read_source(file.root, name)
    block = parse_yaml(source, 0, len(source.text)) or as_block({})
    if listed := block.written.get("bibliography"):  # its paths are from its own folder
        folder = posixpath.dirname(name)
        block.written["bibliography"] = [posixpath.join("/", folder, n) for n in texts(listed)]
    return block
