"""Line charts for evaluations, saved as pictures."""

from pathlib import Path
from typing import Any

import polars as pl

from seedlex.errors import InputError
from seedlex.tables import atomic_write

# Without dates in the metadata, the same chart gives the same bytes.
_METADATA: dict[str, dict[str, str | None]] = {".png": {}, ".svg": {"Date": None}, ".pdf": {"CreationDate": None}}
_STYLE: Any = {
    "axes.spines.right": False,
    "axes.spines.top": False,
    "svg.hashsalt": "seedlex",
    "text.parse_math": False,
}
_COLOURS = ("#2b5fd0", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555")
_DASHES = ("-", "--", "-.", ":")
_FEW_POINTS = 12
MOST_PANELS = 24


def check_chart(path: str | Path | None) -> None:
    """Raise, before any work is done, if a chart can't be saved under this name."""
    if path is not None and Path(path).suffix.lower() not in _METADATA:
        raise InputError(f"Cannot save a chart as {path}. End the name in one of {', '.join(_METADATA)}.")


def draw_shares(
    table: pl.DataFrame, path: str | Path, *, x: str, y: str, line: str, panel: str, labels: tuple[str, str]
) -> None:
    """Draw the share `y` against `x`, with a panel for each value of `panel` and a line for each value of `line`."""
    import matplotlib
    from matplotlib.figure import Figure

    check_chart(path)
    panels = table.partition_by(panel, maintain_order=True)
    if len(panels) > MOST_PANELS:
        raise InputError(f"A chart holds at most {MOST_PANELS} panels, and this one would have {len(panels)}.")
    names = table[line].unique(maintain_order=True).to_list()
    across = min(len(panels), 2 if len(panels) <= 4 else 3)
    down = -(-len(panels) // across)
    with matplotlib.rc_context(_STYLE):
        figure = Figure(figsize=(1.2 + 4.2 * across, 0.8 + 3 * down), layout="constrained")
        handles = {}
        for place, rows in enumerate(panels, 1):
            axes = figure.add_subplot(down, across, place)
            for (name,), points in rows.group_by(line, maintain_order=True):
                style = names.index(name)
                (handles[name],) = axes.plot(
                    points[x].to_numpy(),
                    points[y].to_numpy(),
                    color=_COLOURS[style % len(_COLOURS)],
                    linestyle=_DASHES[style % len(_DASHES)],
                    marker="." if points.height <= _FEW_POINTS else "",
                )
            axes.set(title=rows[panel][0], xlabel=labels[0], ylabel=labels[1], ylim=(-0.02, 1.02))
            axes.locator_params("x", integer=table[x].dtype.is_integer())
            axes.grid(alpha=0.25)
        figure.legend([handles[name] for name in names], names, loc="outside lower center", ncols=4, frameon=False)
        with atomic_write(path) as temporary:
            figure.savefig(temporary, dpi=110, metadata=_METADATA[temporary.suffix.lower()])
