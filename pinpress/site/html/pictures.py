"""The pictures that a post's code gives: their bytes, their sizes, and a preview of the first."""

import io
import re
from base64 import b64decode
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from pinpress.model.outputs import IMAGE_ENDINGS
from pinpress.patterns import regex
from pinpress.site.html.sanitising import without_scripts

_PIXELS = {"pt": 4 / 3, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4}
_PREVIEW_WIDTH = 600  # the least that gets a large card
_FLAT_COLOURS = 14
_VIEWPORT = (
    b'<metadata><meta xmlns="http://www.w3.org/1999/xhtml" name="viewport"'
    b' content="width=device-width, initial-scale=1"/></metadata>'
)
# In other diagrams, like a pie, pale areas hold the meaning, and would all turn black.
_BOXES_AND_LINES = regex(
    r'<svg id="merman"[^>]* aria-roledescription="(?:flowchart|sequence|state|class|er")'
)
_CLIP_BOX = regex(
    r'<clipPath id="(\w+)">\s*<rect x="([\d.]+)" y="([\d.]+)" width="([\d.]+)" height="([\d.]+)"/>'
)
_CLIPPED_PATH = regex(r'(<path d="([MLQCz\d\s.-]*)") clip-path="url\(#(\w+)\)"')


class Picture(NamedTuple):
    data: bytes
    ending: str
    width: int
    height: int

    @property
    def is_a_plot(self) -> bool:
        """Lines and a few flat colours on white, which say the same with light and dark swapped.
        A colour scale or a photograph would not."""
        drawn_here = b'<g id="figure_1">' in self.data and b"fill: #ffffff" in self.data[:3000]
        if self.ending != "svg" or not (
            drawn_here or _BOXES_AND_LINES.match(self.data[:600].decode(errors="replace"))
        ):
            return False
        colours = set(re.findall(rb"fill: (#\w+)", self.data))
        return len(colours) <= _FLAT_COLOURS and not re.search(
            rb"<image|QuadMesh|Contour", self.data
        )


def svg_picture(svg: bytes) -> Picture:
    tag = next(iter(re.findall(rb"<svg\b[^>]*>", svg[:5000])), b"").decode(errors="replace")
    sides = (re.search(rf'\s{side}="(\d+\.?\d*)(\w*)"', tag) for side in ("width", "height"))
    size = [round(float(side[1]) * _PIXELS.get(side[2], 1)) for side in sides if side]
    box = re.search(r'viewBox="\S+ \S+ (\d+)\S* (\d+)', tag)
    width, height = size if len(size) == 2 else map(int, box.groups()) if box else (640, 480)
    return Picture(svg, "svg", width, height)


def for_phones(svg: bytes) -> bytes:
    """A phone lays out a file that it opens as for a desktop, and shrinks that, unless told."""
    return re.sub(rb"</svg>(?=\s*\Z)", _VIEWPORT + b"</svg>", svg)


def as_drawn(published: bytes) -> bytes:
    return published.replace(_VIEWPORT, b"")


def picture_in(forms: Mapping[str, Any], metadata: Mapping[str, Any]) -> Picture | None:
    """Raises ValueError if it is damaged."""
    kind = next((kind for kind in IMAGE_ENDINGS if kind in forms), None)
    if kind is None:
        return None
    text = "".join(forms[kind])
    if kind == "image/svg+xml":
        svg = text if "<" in text else b64decode(text).decode()
        found = svg_picture(without_scripts(svg).encode(errors="replace"))
    else:
        from PIL import Image

        data = b64decode(text)
        try:
            found = Picture(data, IMAGE_ENDINGS[kind], *Image.open(io.BytesIO(data)).size)
        except (OSError, Image.DecompressionBombError) as error:
            raise ValueError(error) from None
    # A retina image, or one that was given a size, says how large it is meant to be.
    wanted = metadata.get(kind, metadata)
    for side, own in (("width", found.width), ("height", found.height)):
        if own and isinstance(wanted, dict) and re.fullmatch(r"\d+\.?\d*", str(wanted.get(side))):
            scale = float(wanted[side]) / own
            return found._replace(
                width=round(found.width * scale), height=round(found.height * scale)
            )
    return found


def as_png(svg: bytes) -> bytes:
    """Empty if it can't be drawn. Sites that show a link's card don't take SVG."""
    import resvg_py

    with suppress(ValueError):
        has_text = b"<text" in svg
        return bytes(
            resvg_py.svg_to_bytes(
                _without_idle_clips(svg.decode()),
                background="white",
                width=_PREVIEW_WIDTH,
                dpi=96,
                skip_system_fonts=not has_text,
            )
        )
    return b""


def _without_idle_clips(svg: str) -> str:
    """matplotlib clips every line to its axes, and each clip takes as long as the whole picture."""
    boxes = {name: tuple(map(float, sides)) for name, *sides in _CLIP_BOX.findall(svg)}

    def unclipped(path: re.Match[str]) -> str:
        points = list(map(float, re.findall(r"-?[\d.]+", path[2])))
        if path[3] not in boxes or not points:
            return path[0]
        left, top, width, height = boxes[path[3]]
        across = all(left - 1 <= x <= left + width + 1 for x in points[::2])
        down = all(top - 1 <= y <= top + height + 1 for y in points[1::2])
        return path[1] if across and down else path[0]

    return _CLIPPED_PATH.sub(unclipped, svg)
