"""Convert dictionary files, and merge several into one."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import polars as pl

from seedlex.errors import InputError, first_few, warn
from seedlex.lexicon import conditions
from seedlex.lexicon.columns import by_category
from seedlex.lexicon.formats import form_of_output
from seedlex.lexicon.formats.duplicates import PROBLEMS, conflicts
from seedlex.lexicon.lexicon import Lexicon
from seedlex.lexicon.poles import with_sentiment
from seedlex.tables import protect_inputs
from seedlex.tables.streams import kind


def convert(
    sources: Lexicon | str | Path | Sequence[Lexicon | str | Path],
    output: str | Path | None = None,
    *,
    form: str | None = None,
    encoding: str | None = None,
    source_form: str | None = None,
    term_column: str | int | None = None,
    category_column: str | int | Sequence[str | int] | None = None,
    weight_column: str | int | Sequence[str | int] | None = None,
    midpoint: float | None = None,
) -> Lexicon:
    """Load one or more lexicons, merge them, and save the result if there is an `output`.

    The output's suffix names its format, unless `form` does (see `Lexicon.save`); .jsonl means spaCy patterns.
    The other options say how to read each file, as in `Lexicon.load`, whose `form` is `source_form` here.
    """
    sources = [sources] if isinstance(sources, Lexicon | str | Path) else list(sources)
    if not sources:
        raise InputError("There is nothing to convert. Give one or more lexicons.")
    if output is not None:
        protect_inputs(output, *(source for source in sources if not isinstance(source, Lexicon)))
        form = form or ("spacy" if kind(Path(output)) == ".jsonl" else form_of_output(Path(output)))
    load = partial(
        Lexicon.load,
        encoding=encoding,
        form=source_form,
        term_column=term_column,
        category_column=category_column,
        weight_column=weight_column,
        midpoint=midpoint,
    )
    lexicons = [item if isinstance(item, Lexicon) else load(item) for item in sources]
    paths = [None if isinstance(item, Lexicon) else Path(item) for item in sources]
    merged = lexicons[0] if len(lexicons) == 1 else _merge(lexicons, paths)
    if output is not None:
        merged.save(output, form=form)
    return merged


def _merge(lexicons: list[Lexicon], paths: list[Path | None]) -> Lexicon:
    """One row per term and category. The first file's cells count, but a rejection in any file stands."""
    tables = []
    for position, (lexicon, path) in enumerate(zip(lexicons, paths, strict=True), 1):
        table = lexicon.table
        if path and table["category"].count() == 0:
            table = table.with_columns(category=pl.lit(path.name.partition(".")[0]))
        if table["dimension"].count():
            table = table.with_columns(lexicon.resolved().select("dimension", "weight"))
        origin = pl.lit(str(path or f"lexicon {position}")).alias("#origin")
        tables.append(table.with_columns(origin, lexicon.keys.alias("#key")))
    rows = pl.concat(tables, how="diagonal")
    if rows["dimension"].count() == 0 and any(paths):
        polar = with_sentiment(rows.drop("dimension"))
        rows = polar if "dimension" in polar.columns else rows
    origins = rows["#origin"]
    problems = [
        f"{rows['term'][row]!r} of {origins[row]} {PROBLEMS[problem]} in {origins[earlier]}"
        for row, earlier, problem in conflicts(rows).iter_rows()
        if origins[row] != origins[earlier]
    ]
    if problems:
        warn("The lexicons disagree. Within a category, a rejection or else the first counts:", first_few(problems))
    status, settled = pl.col("status"), ("term", "weight", "confidence")
    rows = rows.with_columns(pl.col("#key") + "\n" + conditions.identities(rows))
    merged = rows.group_by("#key", "category", maintain_order=True).agg(
        pl.col(settled).first(),
        pl.when((status == "rejected").any()).then(pl.lit("rejected")).otherwise(status.first()).alias("status"),
        pl.exclude(*settled, "status", "#origin").drop_nulls().first(),
    )
    return Lexicon(by_category(merged.drop("#key")))
