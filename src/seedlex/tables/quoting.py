"""Quotation marks that belong to texts, and would join several rows into one if they were read as quoting."""

import re
from dataclasses import replace

import polars as pl

from seedlex.errors import InputError
from seedlex.tables.delimited import Layout
from seedlex.tables.request import ReadMode, corpus_setting
from seedlex.tables.streams import File, kind, label

_QUOTED_LINES = re.compile(rb'^"((?:[^"]++|"")*+)"\r?$', re.MULTILINE)


def with_quoting(layout: Layout, head: bytes, path: File, read_as: ReadMode | None) -> Layout:
    """TSV is written with and without quoting. With several columns each row shows which; with one, the file must."""
    if read_as == "unquoted":
        return replace(layout, quoting="none")
    if read_as == "table" or len(layout.names) > 1 or kind(path) not in (".tsv", ".tab"):
        return layout
    if any(b'""' in cell or b"\t" in cell for cell in _QUOTED_LINES.findall(head)):
        return layout
    return replace(layout, quoting="doubtful")


def check_merged_rows(rows: pl.DataFrame, text: str, layout: Layout, path: File) -> None:
    """Refuse a text that holds further rows: in a file that may have no quoting, or under the next row's number."""
    broken = rows.filter(rows[text].str.contains("\n", literal=True))
    if layout.quoting != "doubtful":
        if text == layout.names[0] or broken.is_empty():
            return
        next_number = pl.first().cast(pl.Int64, strict=False) + 1
        next_row = pl.concat_str(pl.lit("\n"), next_number, pl.lit(layout.delimiter))
        broken = broken.filter(pl.selectors.by_name(text).as_expr().str.contains(next_row, literal=True))
    if broken.height:
        raise InputError(
            f"{label(path)}: the text that begins {broken[text][0].splitlines()[0][:60]!r} opens with a quotation mark "
            f"that closes lines later, so it may be several rows. If quotation marks are part of the texts, use "
            f"{corpus_setting('read_as', 'unquoted')}. If they enclose texts, use {corpus_setting('read_as', 'table')}."
        )
