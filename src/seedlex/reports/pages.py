"""The one way to build a page: a self-contained HTML file, from the Jinja templates beside this file."""

import os
import re
from base64 import b64encode
from collections.abc import Mapping
from functools import cache
from html import escape
from pathlib import Path
from typing import NamedTuple

import polars as pl
from jinja2 import Environment, PackageLoader, StrictUndefined

from seedlex import __version__
from seedlex.reports.charts import Chart
from seedlex.tables import atomic_write
from seedlex.tables.writing import csv_bytes
from seedlex.text.batches import TextFile

_SUFFIXES = (".html", ".htm")
_MEDIA_TYPES = {"svg": "image/svg+xml", "png": "image/png", "csv": "text/csv;charset=utf-8"}


class _Download(NamedTuple):
    file: str
    address: str


def _download(title: str, form: str, content: bytes) -> _Download:
    stem = re.sub(r"\W+", "-", title.lower()).strip("-")[:60] or "chart"
    return _Download(f"{stem}.{form}", f"data:{_MEDIA_TYPES[form]};base64,{b64encode(content).decode()}")


def _table_download(table: pl.DataFrame, title: str) -> _Download:
    return _download(title, "csv", csv_bytes(table))


def _chart_downloads(chart: Chart) -> dict[str, _Download]:
    svg, png = chart.pictures("svg", "png")
    return {
        "SVG": _download(chart.title, "svg", svg),
        "PNG": _download(chart.title, "png", png),
        "Data": _table_download(chart.table, chart.title),
    }


def cell(column: str, value: object) -> str:
    """A table's value for reading. A column whose name ends in `share` holds shares."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.0%}" if column.endswith("share") else f"{value:,.2f}"
    return f"{value:,}" if isinstance(value, int) else str(value)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("seedlex.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {
        "version": __version__,
        "chart_downloads": _chart_downloads,
        "table_download": _table_download,
    }
    environment.filters["number"] = lambda value, spec=",": "–" if value is None else format(value, spec)
    environment.globals["cell"] = cell
    return environment


def source_name(source: object, otherwise: str = "given in Python") -> str:
    """What a page calls an input: a file's name without its folder, which may be private."""
    if isinstance(source, TextFile):
        source = source.path
    if not isinstance(source, str | os.PathLike):
        return otherwise
    return "standard input" if str(source) == "-" else Path(source).absolute().name


def render_page(template: str, *, inputs: Mapping[str, str] | None = None, **values: object) -> str:
    """Fill a template that extends `base.html`. Every value is escaped, so that users' text stays text.

    `inputs` stand under the title, as in `{"Lexicon": "occ.csv", "Corpus": "reviews.csv, 295 texts"}`.
    """
    return _environment().get_template(template).render(values, inputs=inputs or {})


def is_page(path: str | Path) -> bool:
    return Path(path).suffix.lower() in _SUFFIXES


def save_page(page: str, path: str | Path) -> None:
    with atomic_write(path) as temporary:
        temporary.write_bytes(page.encode(errors="replace"))


def framed(page: str) -> str:
    """A page inside a frame, so that its styles leave the notebook around it alone."""
    style = "width:100%;height:640px;border:0"
    return f'<iframe sandbox="allow-downloads" srcdoc="{escape(page)}" style="{style}"></iframe>'
