"""What reviews complain about, and how they see each aspect."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

import polars as pl

from seedlex.language import Cues
from seedlex.opinions.aspects import figures
from seedlex.opinions.aspects.columns import with_unified_groups
from seedlex.opinions.aspects.lexicons import AspectLexicons, AspectOptions, corpus_and_lexicon, prepare, rating_column
from seedlex.opinions.aspects.page import AspectReport
from seedlex.opinions.aspects.quotes import KEYS
from seedlex.opinions.aspects.reader import AspectReader
from seedlex.opinions.aspects.spotting import SUBJECT
from seedlex.opinions.aspects.tally import Tally, add_up, count_batch
from seedlex.reports.inputs import LexiconSource
from seedlex.reports.pages import source_name
from seedlex.runtime.progress import Progress, silent
from seedlex.runtime.threads import ordered_map
from seedlex.scoring.groups import natural_order
from seedlex.tables.headers import free_name
from seedlex.text.batches import Texts, text_batches

_QUOTE_COLUMNS = ("aspect", "sign", "doc", "before", "text", "after", "complaint", "id", "rating", "sure")


def _in_order(table: pl.DataFrame, reader: AspectReader) -> pl.DataFrame:
    """Named, and within each group the rows with most reviews first."""
    groups = natural_order(["group"]) if "group" in table.columns else []
    keys = [*groups, -pl.col("reviews"), *(name for name in KEYS if name in table.columns)]
    return figures.named(table, reader).sort(keys, nulls_last=True)


def _complaints(tally: Tally, names: pl.DataFrame, groups: list[str]) -> pl.DataFrame:
    """A fault without an aspect counts only if it says what is wrong."""
    table = figures.complaint_figures(tally, groups).join(names, KEYS)
    return table.filter(pl.col("specific") | (pl.col("aspect") != SUBJECT))


def _report(
    reader: AspectReader,
    tally: Tally,
    lexicons: AspectLexicons,
    inputs: Mapping[str, str],
    by: str | None,
    *,
    rated: bool,
) -> AspectReport:
    names = figures.complaint_names(reader, tally)
    table = figures.aspect_figures(tally, [], rated=rated).sort("aspect")
    complaints = _complaints(tally, names, []).sort(-pl.col("reviews"), *KEYS)
    quoted = figures.chosen_quotes(reader, tally, table, complaints)
    table = figures.with_examples(table, reader, tally, quoted)
    quoted = quoted.join(names, KEYS, "left", maintain_order="left").with_columns(complaint="name")

    def finished(made: pl.DataFrame) -> pl.DataFrame:
        made = made.with_columns(complaint="name").drop("name")
        return _in_order(made if rated else made.drop("mean_rating", "cost"), reader)

    grouped: list[pl.DataFrame | None] = [None, None, None]
    if by is not None:
        tables = [
            tally.texts.group_by("group").agg(texts=pl.sum("count")).sort(natural_order(["group"]), nulls_last=True),
            _in_order(figures.aspect_figures(tally, ["group"], rated=rated), reader),
            finished(_complaints(tally, names, ["group"]).drop("words")),
        ]
        name = free_name(by, [column for each in tables for column in each.columns if column != "group"], "_corpus")
        grouped = [each.rename({"group": name}) for each in tables]
    return AspectReport(
        table=_in_order(table, reader),
        complaints=finished(complaints),
        quotes=figures.named(quoted, reader).select(*_QUOTE_COLUMNS, "opinion_start", "opinion_end"),
        texts=int(tally.texts["count"].sum()),
        lexicons=lexicons,
        groups=grouped[0],
        table_by=grouped[1],
        complaints_by=grouped[2],
        inputs=inputs,
    )


def _inputs(texts: Texts, options: AspectOptions) -> dict[str, str]:
    guide = f", guided by {options.rating}" if options.rating else ""
    return {
        "Corpus": source_name(texts),
        "Aspects": "found in the corpus" if options.lexicon is None else source_name(options.lexicon),
        "Opinions": f"learned from the corpus{guide}" if options.opinions is None else source_name(options.opinions),
        **({"Ratings": options.rating} if options.rating else {}),
    }


def aspects(
    lexicon: "LexiconSource | Texts | None" = None,
    texts: Texts | None = None,
    *,
    opinions: LexiconSource | None = None,
    rating: str | None = None,
    labels: str | None = None,
    by: str | None = None,
    per: str | None = None,
    dimension: str | None = None,
    lemmas: bool = False,
    language: str | None = None,
    cues: Cues | str | Path | None = None,
    progress: Progress = silent,
) -> AspectReport:
    """Report what the texts complain about, and how they see each aspect. `aspects(texts)` finds the aspects too.

    Args:
        opinions: a lexicon with a dimension. Without one, opinion words are learned from the texts.
        rating: a column of numbers, or of words such as positive and negative. It also guides what is learned.
        labels: another name for `rating`.
        by: a column whose groups to compare. Dates are compared by month.
        per: an aspect is a `"category"` or a `"term"`. By default it is a category, where one groups terms.
        dimension: the one to take opinions from. By default, the first.
        lemmas, language, cues: as in `Matcher`.
    """
    corpus, given = corpus_and_lexicon(lexicon, texts)
    rating = rating_column(rating, labels)
    options = AspectOptions(given, opinions, rating, per, dimension, lemmas, language, cues, progress)
    batches = text_batches(corpus, keep=[name for name in (rating, by) if name], progress=progress)
    lexicons, reader, batches = prepare(options, batches)
    batches = with_unified_groups(batches, by) if by else batches
    tally = add_up(ordered_map(partial(count_batch, reader, rating, by), batches))
    return _report(reader, tally, lexicons, _inputs(corpus, options), by, rated=rating is not None)
