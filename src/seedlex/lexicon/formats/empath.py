"""Empath: a category and then its terms on each line, separated by tabs, with `_` for a space."""

import polars as pl

from seedlex.errors import first_few
from seedlex.lexicon.formats.source import Source
from seedlex.lexicon.formats.spelling import only_stems_as_wildcards
from seedlex.runtime.progress import log


def read(source: Source) -> pl.DataFrame:
    for number, line in source.lines():
        category, *terms = line.strip().split("\t")
        if not terms:
            source.report(number, f"the category {category!r} is empty")
        for term in filter(str.strip, terms):
            source.add(number, term.replace("_", " "), category)
    rows = source.entries()
    names = first_few(rows["category"].unique(maintain_order=True).to_list())
    log.info(f"{source.path}: each line is read as a category ({', '.join(names)}).")
    return rows.with_columns(term=only_stems_as_wildcards(rows["term"]))
