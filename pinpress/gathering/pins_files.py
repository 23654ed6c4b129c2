"""Says which `.pins` file is a document's, where two documents have one stem."""

import os
import re
from contextlib import suppress
from pathlib import Path, PurePosixPath

from pinpress import limits
from pinpress.documents.reading import document_bytes, read_document
from pinpress.documents.text import decode, read_bytes
from pinpress.english.words import names
from pinpress.gathering.finding import is_document
from pinpress.model.accounts import snapshot_path
from pinpress.model.problems import SiteError
from pinpress.snapshots.reading import parse_snapshot


def pins_file(root: Path, path: str) -> str:
    """`a.pins`, unless that is another's: then `a.md.pins`."""
    shared, own = snapshot_path(path), f"{path}.pins"
    if os.path.isfile(root / own):  # which a name that is too long does not trouble
        return own
    if not os.path.isfile(root / shared) or len(alike := _namesakes(root, path)) < 2:
        return shared
    with suppress(SiteError):  # one that can't be read is reported, and not overwritten
        return shared if _owner(root, shared, alike) == path else own
    return shared


def _namesakes(root: Path, path: str) -> list[str]:
    """Those that have no snapshot under their whole name."""
    file = PurePosixPath(path)
    stems = (f for f in (root / path).parent.iterdir() if f.stem == file.stem and is_document(f))
    return sorted(str(file.with_name(f.name)) for f in stems if not Path(f"{f}.pins").is_file())


def _owner(root: Path, pins: str, documents: list[str]) -> str:
    """The one that it names, or else the one that has the words around its numbers."""
    snapshot = parse_snapshot(decode(pins, read_bytes(root, pins, limits.SNAPSHOT_BYTES)))
    if named := [d for d in documents if PurePosixPath(d).name == snapshot.document]:
        return named[0]
    contexts = [tie.context for tie in snapshot.ties]

    def claim(path: str) -> tuple[int, bool]:
        with suppress(SiteError):
            document = read_document(path, document_bytes(root, path))
            text = " ".join(re.findall(r"\w+", " ".join(p.text for p in document.passages)))
            found = sum(context.partition("@")[0].strip()[-30:] in text for context in contexts)
            known = names(text)
            return found + sum(names(c) <= known for c in contexts), bool(document.needs.own)
        return -1, False

    return max(documents, key=claim)
