"""Draws a matplotlib figure as SVG: the same bytes each time, and small enough for a page."""

import io
import sys
from collections.abc import Callable, Iterator
from typing import Any

from pinpress import limits

# What `savefig` was told that changes how the picture looks.
LOOKS = ("bbox_inches", "bbox_extra_artists", "pad_inches", "facecolor", "edgecolor", "transparent")


def as_svg(figure: Any, savefig: Callable[..., None], **looks: Any) -> bytes:
    buffer, settings = io.BytesIO(), sys.modules["matplotlib"].rcParams
    dense = [artist for artist in _dense(figure) if not artist.get_rasterized()]
    if dense:
        looks["dpi"] = min(150, 1200 / max(figure.get_size_inches()))
    if looks.get("bbox_inches") is None and _legend_sticks_out(figure):
        looks["bbox_inches"] = "tight"
    # A fixed salt and no date make the same figure the same bytes.
    salt, settings["svg.hashsalt"] = settings["svg.hashsalt"], "pinpress"
    try:
        for artist in dense:
            artist.set_rasterized(True)
        savefig(figure, buffer, format="svg", metadata={"Date": None}, **looks)
    finally:
        settings["svg.hashsalt"] = salt
        for artist in dense:
            artist.set_rasterized(False)
    return buffer.getvalue()


def _dense(figure: Any) -> Iterator[Any]:
    for axes in figure.axes:
        artists = [*axes.collections, *axes.lines, *axes.patches]
        if sum(map(_marks, artists)) > limits.DENSE_POINTS:
            yield from artists


def _marks(artist: Any) -> float:
    """About how many elements it takes in SVG, where a line's point costs far less than a dot."""
    if hasattr(artist, "get_xydata"):
        return len(artist.get_xydata()) / (10 if artist.get_marker() in ("None", "", None) else 1)
    if hasattr(artist, "get_coordinates"):
        return float(artist.get_coordinates().size / 2)
    if hasattr(artist, "get_offsets"):
        return max(len(artist.get_offsets()), len(artist.get_paths()))
    return 1


def _legend_sticks_out(figure: Any) -> bool:
    legends = [*figure.legends, *filter(None, (axes.get_legend() for axes in figure.axes))]
    if figure.get_layout_engine() is not None:  # it makes room for those of the axes
        legends = figure.legends
    # One that has no anchor of its own is placed inside, and measuring it is slow.
    anchored = (legend for legend in legends if legend._bbox_to_anchor is not None)
    corners = (corner for legend in anchored for corner in legend.get_window_extent().corners())
    return not all(figure.bbox.contains(*corner) for corner in corners)
