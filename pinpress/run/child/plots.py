"""Reads the data that a matplotlib figure plots, and leaves out how it looks.

Colours, sizes, fonts, titles, limits and notes are looks. Values, the names of categories and of
series, and whether an axis is logarithmic are data.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy

from pinpress.files import digest
from pinpress.model.plots import Kind, Plotted
from pinpress.run.child.frames import is_a
from pinpress.run.child.sketch import Column, marks

_MOST_ENTRIES = 24  # a figure with more has one for each kind
_MOST_GROUPS = 20  # more colours than these among dots are a scale, and no categories
_ENOUGH_PIXELS = 1_000_000  # of an image with four times as many, only some rows and columns count
BOXED = "_pinpress_box"


class _Series(NamedTuple):
    """`columns` are "x" and "y", and others that have no axis. `main` names the one that is read
    off, where that is not along an axis. `exact` has anything else that can't be noise."""

    kind: Kind
    label: str
    columns: dict[str, Any]
    main: str = ""
    exact: str = ""


class _Frame(NamedTuple):
    """What one pair of axes adds to the meaning of its series."""

    place: int
    names: tuple[tuple[str, ...], ...] = ()  # of the categories along x and y, and in the legend
    logarithmic: tuple[str, ...] = ()
    main: str = "y"


def plotted_in(figure: Any) -> tuple[Plotted, ...]:
    found = [(_Frame(-1), series) for image in figure.images for series in _read(image)]
    every = (inner for axes in figure.axes for inner in (axes, *axes.child_axes))
    shown = (a for a in every if a.get_visible() and not hasattr(a, "_colorbar"))
    for place, (axes, own) in enumerate((a, own) for a in shown if (own := list(_series_in(a)))):
        frame = _frame(place, axes, own)
        found += ((frame, _at_categories(series, axes)) for series in own)
    is_crowded = len({(frame.place, s.kind, s.label) for frame, s in found}) > _MOST_ENTRIES
    groups: dict[tuple[int, Kind, str], list[tuple[_Frame, _Series]]] = defaultdict(list)
    for frame, series in found:
        key = (0, series.kind, "") if is_crowded else (frame.place, series.kind, series.label)
        groups[key].append((frame, series))
    with numpy.errstate(all="ignore"):  # the script may have asked numpy to raise
        return tuple(_summary(kind, label, group) for (_, kind, label), group in groups.items())


def note_boxes(artists: dict[str, list[Any]], statistics: Sequence[Any]) -> None:
    """A box plot is drawn as many lines, which depend on its widths and on whether it is filled.
    So each median's line is given the numbers of its box, and the other parts none."""
    for part in ("whiskers", "caps", "boxes"):
        for artist in artists[part]:
            setattr(artist, BOXED, ())
    for median, box in zip(artists["medians"], statistics, strict=False):
        setattr(median, BOXED, [box[name] for name in ("whislo", "q1", "med", "q3", "whishi")])


def _summary(kind: Kind, label: str, group: Sequence[tuple[_Frame, _Series]]) -> Plotted:
    parts: dict[tuple[int, str, bool], list[Any]] = defaultdict(list)
    exact: list[str | bytes] = [kind, repr(list(dict.fromkeys(frame for frame, _ in group)))]
    for frame, series in group:
        exact += [series.label, series.exact, repr([len(c) for c in series.columns.values()])]
        for name, values in series.columns.items():
            parts[frame.place, name, name in frame.logarithmic].append(values)
    columns = [Column(numpy.concatenate(parts[key]), key[2]) for key in sorted(parts)]
    exact += (numpy.packbits(numpy.isfinite(column.values)).tobytes() for column in columns)
    read = numpy.concatenate([series.columns[series.main or frame.main] for frame, series in group])
    read = read[numpy.isfinite(read)]
    low, high, mean = (
        float(f"{how(read):.6g}") + 0.0 if len(read) else 0.0
        for how in (numpy.min, numpy.max, numpy.mean)
    )
    return Plotted(label, kind, len(read), digest(*exact)[:12], marks(columns), low, high, mean)


def _frame(place: int, axes: Any, own: Sequence[_Series]) -> _Frame:
    x, y = _categories(axes.xaxis), _categories(axes.yaxis)
    legend, labels = axes.get_legend(), {series.label for series in own}
    # seaborn names its groups only in the legend.
    groups = (
        tuple(t.get_text() for t in legend.get_texts() if t.get_text() not in labels)
        if legend
        else ()
    )
    scales = {"x": axes.get_xscale(), "y": axes.get_yscale()}
    logarithmic = tuple(name for name, scale in scales.items() if scale in ("log", "logit"))
    return _Frame(place, (x, y, groups), logarithmic, "x" if y and not x else "y")


def _categories(axis: Any) -> tuple[str, ...]:
    """Labels that were given, and not those that matplotlib makes up from the numbers."""
    formatter = axis.get_major_formatter()
    lookup = getattr(getattr(formatter, "func", None), "func", None)  # `set_ticklabels` makes it
    if hasattr(formatter, "seq") or getattr(lookup, "__name__", "") == "_format_with_dict":
        if any(labels := formatter.format_ticks(axis.get_majorticklocs())):
            return tuple(" ".join(str(label).split()) for label in labels)
    return tuple(" ".join(str(name).split()) for name in getattr(axis.units, "_mapping", ()))


def _at_categories(series: _Series, axes: Any) -> _Series:
    """How far beside its category a mark stands is a matter of widths, or of random jitter."""
    columns = dict(series.columns)
    for name, axis in (("x", axes.xaxis), ("y", axes.yaxis)):
        if name in columns and series.kind != "area":
            if hasattr(axis.units, "_mapping") or (series.kind == "bars" and _categories(axis)):
                columns[name] = numpy.floor(columns[name] + 0.501)
    return series._replace(columns=columns)


def _series_in(axes: Any) -> Iterator[_Series]:
    done: set[int] = set()
    for container in axes.containers:
        if is_a(container, "matplotlib.container", "BarContainer"):
            done.update(map(id, container.patches))
            yield from _bars(container)
        elif is_a(container, "matplotlib.container", "ErrorbarContainer"):
            done.update(map(id, container.lines[1]))  # the caps
    for artist in (*axes.lines, *axes.collections, *axes.patches, *axes.images):
        if id(artist) not in done:
            yield from _read(artist)


def _bars(container: Any) -> Iterator[_Series]:
    if bars := [bar for bar in container.patches if bar.get_visible() and bar.axes]:
        boxes = [(b.get_x(), b.get_width(), b.get_y(), b.get_height()) for b in bars]
        x, width, y, height = _flat(boxes).reshape(-1, 4).T
        columns = (
            {"y": y + height / 2, "base": x, "length": width}
            if container.orientation == "horizontal"
            else {"x": x + width / 2, "base": y, "length": height}
        )
        yield _Series("bars", _label(container), columns, "length")


def _read(artist: Any) -> list[_Series]:
    # An artist of another library may keep its data in any form, and must not fail the script.
    with suppress(TypeError, ValueError, AttributeError):
        series = _series_of(artist) if artist.get_visible() else None
        return [series] if series and any(map(len, series.columns.values())) else []
    return []


def _series_of(artist: Any) -> _Series | None:
    label = _label(artist)
    if hasattr(artist, BOXED):
        return _Series("boxes", label, {"box": _flat(getattr(artist, BOXED))}, "box")
    if hasattr(artist, "get_data_3d"):
        return _Series("line", label, _in_space(artist.get_data_3d()), "z")
    if hasattr(artist, "get_xydata"):
        return _Series("line", label, _in_plane(artist.get_xydata()))
    if is_a(artist, "matplotlib.patches", "Wedge"):
        share = _flat((artist.theta2 - artist.theta1) / 360)
        return _Series("pie", "", {"share": share}, "share", label)
    if is_a(artist, "matplotlib.image", "_ImageBase") or hasattr(artist, "get_coordinates"):
        grid = artist.get_array()
        step = max(1, math.isqrt(grid.size // _ENOUGH_PIXELS))
        seen = grid[::step, ::step] if grid.ndim > 1 else grid
        return _Series("image", label, {"colour": _flat(seen)}, "colour", repr(grid.shape))
    if hasattr(artist, "get_offsets"):
        return _collection(artist, label)
    if is_a(artist, "matplotlib.patches", "FancyArrowPatch"):
        return None  # its shape depends on the figure's size
    corners = artist.get_patch_transform().transform(artist.get_path().vertices)
    # seaborn adds a patch of no size for each entry in its legend.
    return _Series("area", label, _in_plane(corners)) if numpy.ptp(corners, axis=0).any() else None


def _collection(artist: Any, label: str) -> _Series | None:
    extra = {} if artist.get_array() is None else {"colour": _flat(artist.get_array())}
    if hasattr(artist, "_offsets3d"):
        return _Series("points", label, _in_space(artist._offsets3d), "z")
    if hasattr(artist, "_faces"):
        corners = _flat(artist._faces).reshape(-1, 3).T
        return _Series("area", label, _in_space(corners), "z")
    if is_a(artist, "matplotlib.quiver", "Quiver"):
        extra |= {"across": _flat(artist.U), "up": _flat(artist.V)}
    elif is_a(artist, "matplotlib.collections", "PathCollection"):
        if len(sizes := _flat(artist.get_sizes())) > 1 and sizes.min() < sizes.max():
            extra["size"] = sizes / sizes.max()
    elif len(artist.get_offsets()) < 2:  # shapes that stand where their corners say
        corners = numpy.concatenate([path.vertices for path in artist.get_paths()])
        is_line = is_a(artist, "matplotlib.collections", "LineCollection")
        return _Series("line" if is_line else "area", label, _in_plane(corners) | extra)
    groups = "" if "colour" in extra else _groups(artist.get_facecolor())
    return _Series("points", label, _in_plane(artist.get_offsets()) | extra, exact=groups)


def _groups(colours: Any) -> str:
    """Which dots have the same colour, whatever that colour is."""
    if len(colours) < 2:
        return ""
    packed = numpy.ascontiguousarray(colours * 255, numpy.uint8).view(numpy.uint32).ravel()
    _, first, group = numpy.unique(packed, return_index=True, return_inverse=True)
    return digest(first[group].astype("<i8").tobytes()) if 1 < len(first) <= _MOST_GROUPS else ""


def _label(artist: Any) -> str:
    label = " ".join(str(artist.get_label() or "").split())
    return "" if label.startswith("_") else label


def _flat(values: Any) -> Any:
    return numpy.ma.filled(numpy.ma.asarray(values, dtype=float), numpy.nan).ravel()


def _in_plane(points: Any) -> dict[str, Any]:
    return dict(zip("xy", _flat(points).reshape(-1, 2).T, strict=True))


def _in_space(coordinates: Any) -> dict[str, Any]:
    return dict(zip("xyz", map(_flat, coordinates), strict=True))
