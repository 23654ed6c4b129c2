"""The small picture beside a post in a list."""

import io
from collections.abc import Iterable
from contextlib import suppress

from pinpress.files import digest
from pinpress.site.content.post_types import PostInfo
from pinpress.site.output.artifacts import Artifact
from pinpress.store import Store

_BOX = (400, 400)  # pixels, for a screen with twice as many as CSS counts
_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg")


def first_picture(addresses: Iterable[str]) -> str:
    return next((address for address in addresses if address.lower().endswith(_PICTURES)), "")


def thumbnail_address(post: PostInfo, picture: str) -> str:
    """A drawing is its own thumbnail."""
    is_drawing = picture.lower().endswith(".svg")
    return picture if is_drawing or not picture else f"{post.folder}/_thumbnail.webp"


def thumbnail(address: str, picture: Artifact, store: Store) -> Artifact:
    known, data = store.get(address) or ("", b"")
    if known != (key := digest(picture.digest)):
        data = _shrunk(picture.load())
        store.put(address, (key, data))
    return Artifact.of(address, data)


def _shrunk(data: bytes) -> bytes:
    """One that can't be read stays as it is, for the browser to try."""
    from PIL import Image, ImageOps

    with suppress(OSError, ValueError, Image.DecompressionBombError):
        image, buffer = ImageOps.exif_transpose(Image.open(io.BytesIO(data))), io.BytesIO()
        small = image.convert("RGBA")
        small.thumbnail(_BOX)
        small.save(buffer, "webp", method=2)
        return buffer.getvalue()
    return data
