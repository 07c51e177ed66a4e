"""The one way to draw. A `Chart` says what to show; it is saved as a picture or as its data, or put on a page."""

from __future__ import annotations

import io
import math
import re
import textwrap
import warnings
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import polars as pl

from seedlex.errors import InputError, warn
from seedlex.runtime.arrays import Doubles
from seedlex.tables import atomic_write, write_table

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.transforms import Bbox

BLUE = "#2b5fd0"
ORANGE = "#d55e00"
GOOD = "#0c7560"
BAD = "#bf3f26"
GREY = "#8a9199"
MOST_PANELS = 24

_COLOURS = (BLUE, ORANGE, "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555")  # distinct to the colour-blind
_DASHES = ("-", "--", "-.", ":")
_MARKERS = ("o", "s", "^", "D", "v")
_PANEL_WIDTH = 4.4  # inches; shrunk to a phone's width, its text is still legible
_PANEL_HEIGHT = 2.9  # inches
_ROW_HEIGHT = 0.21  # inches for one bar or point
_BARS_FILL = 0.72  # of their row
_POINTS_FILL = 0.56  # less, so that one label's points stand closer to each other than to the next's
_FRAME_HEIGHT = 0.85  # inches for a panel's title and axis
_TEXT_LINE = 0.22  # inches
_DOTS_PER_INCH = 200
_LABEL_LETTERS = 26  # a longer label would leave no room for its bar
_LINE_LETTERS = 50  # of a title or legend, in one panel's width
_MOST_MARKED = 12  # points on a line; more would hide it
_MOST_NAMED = 30  # points of a scatter; more names would hide them
# Without dates in the metadata, the same chart gives the same bytes.
_METADATA: dict[str, dict[str, str | None]] = {
    "png": {"Software": None},
    "svg": {"Date": None, "Creator": None, "Format": None, "Type": None},
    "pdf": {"CreationDate": None},
}
_OTHER_SCRIPTS = ("Noto Sans CJK JP", "Microsoft YaHei", "Malgun Gothic", "Nirmala UI", "Arial Unicode MS")
_UNPRINTABLE = re.compile(r"[\s\x00-\x1f\x7f-\x9f\ufffe\uffff]+")


_Marks = dict[str | None, Any]  # what matplotlib drew for each series, to show in the legend


@dataclass(frozen=True, eq=False)
class Chart:
    """A picture of a table. `x`, `y`, `low`, `high`, `series`, `names`, `panel` and `unit` name its columns.

    Bars and points lie on their side, in the table's order: `y` is the label and `x` the number.
    """

    kind: Literal["bars", "stacked bars", "points", "lines", "scatter"]
    table: pl.DataFrame
    _: KW_ONLY
    x: str
    y: str
    low: str | None = None
    """With `high`, an interval around each number."""
    high: str | None = None
    series: str | None = None
    """Each of its values gets a colour, and a line in the legend."""
    names: str | None = None
    """What to write beside the points of a scatter."""
    panel: str | None = None
    """Each of its values gets a panel."""
    unit: str | None = None
    """Holds the title of the numbers' axis, where that differs by panel."""
    title: str = ""
    x_title: str = ""
    y_title: str = ""
    colour: str = BLUE
    """Of a chart without series."""
    colours: Mapping[str, str] = field(default_factory=dict)
    """Of the series that need a certain one."""
    percent: bool = False
    """The numbers are shares."""
    zero_line: bool = False
    """Mark 0, where points are gaps."""
    limits: tuple[float, float] | None = None
    """Of the numbers' axis."""

    def panels(self) -> list[Chart]:
        """Each panel as a chart of its own, so that a page can lay them out to fit."""
        if self.panel is None:
            return [self]
        parts = self.table.partition_by(self.panel, maintain_order=True)
        colours = _series_colours(self)
        return [
            replace(self, table=rows, panel=None, title=str(rows[self.panel][0]), colours=colours) for rows in parts
        ]

    def pictures(self, *forms: str) -> list[bytes]:
        """The chart in each of these formats: `"svg"`, `"png"` or `"pdf"`."""
        import matplotlib

        pictures = []
        with matplotlib.rc_context(_style()), warnings.catch_warnings(record=True) as complaints:
            warnings.simplefilter("always")
            figure = _figure(self)
            for form in forms:
                content = io.BytesIO()
                figure.savefig(content, format=form, dpi=_DOTS_PER_INCH, metadata=_METADATA[form])
                figure.set_layout_engine("none")  # the layout is most of the work, and holds for the next format
                pictures.append(content.getvalue())
        # matplotlib has no class of its own for this warning.
        if forms != ("svg",) and any("Glyph" in str(complaint.message) for complaint in complaints):
            warn("No installed font has all of a chart's letters, so its PNG or PDF shows boxes. Its SVG has them all.")
        return pictures

    def save(self, path: str | Path) -> None:
        """Write the picture (.svg, .png or .pdf), or its data (.csv)."""
        if Path(path).suffix.lower() == ".csv":
            write_table(self.table, path)
            return
        check_chart(path)
        [picture] = self.pictures(Path(path).suffix.lower().removeprefix("."))
        with atomic_write(path) as temporary:
            temporary.write_bytes(picture)

    def _repr_svg_(self) -> str:
        return self.pictures("svg")[0].decode()


def check_chart(path: str | Path | None) -> None:
    """Raise, before any work is done, if a picture can't be saved under this name."""
    if path is None:
        return
    if Path(path).suffix.lower().removeprefix(".") not in _METADATA:
        raise InputError(f"Cannot save a chart as {path}. End the name in .png, .svg or .pdf.")


@cache
def _style() -> Any:
    from matplotlib.font_manager import get_font_names

    installed = set(get_font_names())
    return {
        "axes.axisbelow": True,
        "axes.edgecolor": GREY,
        "axes.spines.right": False,
        "axes.spines.top": False,
        "axes.titlesize": 10.5,
        "axes.titleweight": "bold",
        "font.family": ["DejaVu Sans", *(font for font in _OTHER_SCRIPTS if font in installed), "sans-serif"],
        "font.size": 9.5,
        "grid.alpha": 0.3,
        "svg.fonttype": "none",  # text stays text, so a browser finds a font for any script
        "svg.hashsalt": "seedlex",
        "text.parse_math": False,
    }


def _label(value: object, most: int = _LABEL_LETTERS) -> str:
    text = "(blank)" if value is None else _UNPRINTABLE.sub(" ", str(value))
    if len(text) <= most:
        return text
    # Names in a hierarchy differ at their ends.
    return f"{text[: most // 2 - 1]}…{text[-(most // 2) :]}"


def _percent(share: float, _: int) -> str:
    return f"{round(100 * share, 6):g}%"


def _wrapped(text: str) -> str:
    lines = (_UNPRINTABLE.sub(" ", line) for line in text.split("\n", maxsplit=1))
    return "\n".join(textwrap.fill(line, _LINE_LETTERS, max_lines=2, placeholder="…") for line in lines)


def _series_colours(chart: Chart) -> dict[str, str]:
    if chart.series is None:
        return {}
    names = dict.fromkeys([*chart.colours, *map(str, chart.table[chart.series].unique(maintain_order=True))])
    return {name: chart.colours.get(name, _COLOURS[place % len(_COLOURS)]) for place, name in enumerate(names)}


@dataclass(frozen=True)
class _Series:
    name: str | None
    rows: pl.DataFrame
    colour: str
    dash: str
    marker: str

    def numbers(self, column: str) -> Doubles:
        return self.rows[column].cast(pl.Float64).to_numpy()


def _series(chart: Chart) -> list[_Series]:
    if chart.series is None:
        return [_Series(None, chart.table, chart.colour, _DASHES[0], _MARKERS[0])]
    colours = _series_colours(chart)
    series = []
    parts = {str(name): rows for (name,), rows in chart.table.group_by(chart.series)}
    for place, (name, colour) in enumerate(colours.items()):
        if name in parts:
            dash, marker = _DASHES[place % len(_DASHES)], _MARKERS[place % len(_MARKERS)]
            series.append(_Series(_label(name, _LINE_LETTERS), parts[name], colour, dash, marker))
    return series


def _marks_per_label(chart: Chart) -> int:
    if chart.kind == "stacked bars" or chart.table.is_empty():
        return 1
    return int(chart.table[chart.y].unique_counts().to_numpy().max())


def _on_their_side(axes: Axes, chart: Chart) -> _Marks:
    """Draw bars or points, a row for each label. The marks of one label stand side by side, or are stacked."""
    labels = chart.table[chart.y].unique(maintain_order=True).to_list()
    row_of = {label: row for row, label in enumerate(labels)}
    all_series, abreast = _series(chart), _marks_per_label(chart) > 1
    thickness = _POINTS_FILL if chart.kind == "points" else _BARS_FILL
    if abreast:
        thickness /= len(all_series)
    ends = np.zeros(len(labels))
    marks: _Marks = {}
    for place, series in enumerate(all_series):
        rows = np.array([row_of[label] for label in series.rows[chart.y]], int)
        heights = rows + thickness * (place - (len(all_series) - 1) / 2) if abreast else rows
        values = series.numbers(chart.x)
        if chart.kind == "points":
            [marks[series.name]] = axes.plot(values, heights, series.marker, color=series.colour, markersize=4.5)
        else:
            marks[series.name] = axes.barh(heights, values, thickness, left=ends[rows], color=series.colour)
        if chart.kind == "stacked bars":
            ends[rows] += np.nan_to_num(values)
        if chart.low and chart.high:
            colour = series.colour if chart.kind == "points" else "black"
            axes.hlines(heights, series.numbers(chart.low), series.numbers(chart.high), colour, linewidth=1.2)
    axes.set_yticks(range(len(labels)), [_label(label) for label in labels])
    axes.set_ylim(len(labels) - 0.4, -0.6)
    axes.tick_params("y", length=0)
    axes.locator_params("x", nbins=5)
    axes.grid(axis="x")
    left, right = axes.get_xlim()
    if chart.zero_line or (left < 0 < right and chart.kind != "points"):
        axes.axvline(0, color=GREY, linewidth=0.8)
    return marks


def _lines(axes: Axes, chart: Chart) -> _Marks:
    from matplotlib.dates import ConciseDateFormatter

    marks = {}
    for series in _series(chart):
        x = series.rows[chart.x].to_numpy()
        marker = "." if len(x) <= _MOST_MARKED else ""
        [marks[series.name]] = axes.plot(x, series.numbers(chart.y), series.dash, marker=marker, color=series.colour)
        if chart.low and chart.high:
            low, high = series.numbers(chart.low), series.numbers(chart.high)
            axes.fill_between(x, low, high, color=series.colour, alpha=0.16, linewidth=0)
    if chart.table[chart.x].dtype.is_temporal():
        axes.xaxis.set_major_formatter(ConciseDateFormatter(axes.xaxis.get_major_locator()))  # type: ignore[no-untyped-call]
    else:
        axes.locator_params("x", integer=chart.table[chart.x].dtype.is_integer())
    if chart.zero_line:
        axes.axhline(0, color=GREY, linewidth=0.8)
    axes.grid()
    return marks


def _scatter(axes: Axes, chart: Chart) -> _Marks:
    marks = {}
    for series in _series(chart):
        x, y = series.numbers(chart.x), series.numbers(chart.y)
        [marks[series.name]] = axes.plot(x, y, series.marker, color=series.colour, markersize=4.5, alpha=0.8)
    axes.margins(0.12)
    axes.locator_params(nbins=6)
    axes.grid()
    if chart.names and chart.table.height <= _MOST_NAMED:
        _name_points(axes, chart.table.select(chart.names, chart.x, chart.y).drop_nulls().rows())
    return marks


def _name_points(axes: Axes, points: list[tuple[object, float, float]]) -> None:
    """A name that would cover another is left out."""
    axes.autoscale_view()
    taken: list[Bbox] = []
    for name, x, y in points:
        text = axes.annotate(_label(name), (x, y), (0, 4), textcoords="offset points", ha="center", fontsize=7.5)
        box = text.get_window_extent().padded(1)
        if any(box.overlaps(other) for other in taken):
            text.remove()
        else:
            taken.append(box)


_DRAW: dict[str, Callable[[Axes, Chart], _Marks]] = {
    "bars": _on_their_side,
    "stacked bars": _on_their_side,
    "points": _on_their_side,
    "lines": _lines,
    "scatter": _scatter,
}


def _draw_panel(axes: Axes, chart: Chart) -> _Marks:
    from matplotlib.ticker import FuncFormatter

    marks = _DRAW[chart.kind](axes, chart)
    axes.set(xlabel=_wrapped(chart.x_title), ylabel=_wrapped(chart.y_title))
    is_sideways = _DRAW[chart.kind] is _on_their_side
    numbers = axes.xaxis if is_sideways else axes.yaxis
    if chart.unit and chart.table.height:
        numbers.set_label_text(_wrapped(chart.table[chart.unit][0]))
    if chart.limits:
        low, high = chart.limits
        room = (high - low) / 50  # so that a mark at the limit shows whole
        set_limits = axes.set_xlim if is_sideways else axes.set_ylim
        set_limits(low - room, high + room)
    if chart.percent:
        numbers.set_major_formatter(FuncFormatter(_percent))
    if chart.percent and chart.kind == "scatter":
        axes.xaxis.set_major_formatter(FuncFormatter(_percent))
    return marks


def _panel_height(chart: Chart) -> float:
    if _DRAW[chart.kind] is not _on_their_side:
        return _PANEL_HEIGHT
    rows_per_label = max(1, 0.7 * _marks_per_label(chart))  # marks abreast are thinner than a row
    return _FRAME_HEIGHT + _ROW_HEIGHT * rows_per_label * max(chart.table[chart.y].n_unique(), 2)


def _figure(chart: Chart) -> Figure:
    from matplotlib.figure import Figure

    panels = chart.panels() or [replace(chart, panel=None)]
    if len(panels) > MOST_PANELS:
        raise InputError(f"A chart holds at most {MOST_PANELS} panels, and this one would have {len(panels)}.")
    across = min(len(panels), 2 if len(panels) <= 4 else 3)
    down = math.ceil(len(panels) / across)
    names = [series.name or "" for series in _series(chart) if chart.series]
    letters = max(map(len, names), default=0) + 7  # a legend's key takes the room of seven letters
    legend_columns = max(1, across * (_LINE_LETTERS + 7) // letters)
    legend_height = _TEXT_LINE * math.ceil(len(names) / legend_columns)
    title_height = _TEXT_LINE * _wrapped(chart.title).count("\n")
    height = title_height + down * max(map(_panel_height, panels)) + legend_height
    figure = Figure(figsize=(across * _PANEL_WIDTH, height), layout="constrained")
    marks: _Marks = {}
    for place, panel in enumerate(panels, 1):
        axes = figure.add_subplot(down, across, place)
        marks |= _draw_panel(axes, panel)
        if chart.panel:
            axes.set_title(_label(panel.title, _LINE_LETTERS - 14))  # bold letters are wider
    if chart.title:
        figure.suptitle(_wrapped(chart.title), fontsize=10, fontweight="bold")
    if names:
        keys = [marks[name] for name in names]
        figure.legend(keys, names, loc="outside lower center", ncols=legend_columns, frameon=False, handlelength=1.6)
    return figure
