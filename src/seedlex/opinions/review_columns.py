"""What problems and aspects settle about reviews before they read them: ratings, groups and the language."""

from collections.abc import Iterator, Sequence

import polars as pl

from seedlex.errors import InputError, counted, warn
from seedlex.language import UNDETERMINED, Language, identify_language, language_code
from seedlex.lexicon import Lexicon
from seedlex.lexicon.poles import named_sign
from seedlex.reports.inputs import corpus_language, group_names
from seedlex.runtime.progress import log
from seedlex.tables.cells import answers, trimmed
from seedlex.tables.groups import GroupSpellings
from seedlex.tables.labels import label_lists
from seedlex.tables.ratings import RatingScale
from seedlex.text.batches import Batch, opening_texts

SAMPLE_BYTES = 20_000_000  # lexicons are learned from the corpus's beginning, so that a larger one still streams
RATING = "#rating"  # the column that `with_ratings` adds


def with_ratings(batches: Iterator[Batch], column: str | None) -> Iterator[Batch]:
    """Each text's rating as a number, or null. The scale is settled before the batches go to their threads."""
    scale = RatingScale()
    for batch in batches:
        if column is None:
            values = pl.repeat(None, len(batch.texts), dtype=pl.Float64, eager=True)
        else:
            values = _ratings(batch.columns[column], scale, batch.first)
        yield batch._replace(columns=pl.DataFrame([*batch.columns, values.alias(RATING)]))


def _ratings(cells: pl.Series, scale: RatingScale, first: int) -> pl.Series:
    """Positive, neutral and negative are 1, 0 and -1, and yes and no are 1 and 0."""
    if cells.dtype.is_numeric():
        return scale.values(cells)
    names = trimmed(label_lists(cells).list.join("; "))
    found = scale.values(names).fill_null(answers(names).cast(pl.Float64))
    words = names.filter(found.is_null()).drop_nulls().unique()
    signs = {word: 0 if word.lower() == "mixed" else named_sign(word) for word in words}
    found = found.fill_null(names.replace_strict(signs, default=None, return_dtype=pl.Float64))
    if len(bad := (found.is_null() & names.is_not_null()).arg_true()):
        raise InputError(
            f"The rating of text {first + bad[0]} is {names[bad[0]]!r:.40}, and must be a number, "
            "a word such as positive or negative, or empty."
        )
    return found


def is_low(ratings: pl.Series) -> pl.Series:
    """Whether each rating is in the lower half of their range, as 1 and 2 of 5 are.

    It is null where there is none, or if all are the same.
    """
    if ratings.drop_nulls().n_unique() < 2:
        return pl.repeat(None, len(ratings), dtype=pl.Boolean, eager=True)
    return 2 * ratings < ratings.min() + ratings.max()  # type: ignore[operator]


def settled_language(
    given: str | None, lexicons: Sequence[Lexicon | None], batches: Iterator[Batch]
) -> tuple[str, Iterator[Batch]]:
    """The language that was given, or a lexicon's, or else the corpus's; and all the batches again."""
    if given:
        return language_code(given), batches
    opening, batches = opening_texts(batches)
    known = next(filter(None, (each.language for each in lexicons if each is not None)), None)
    if known is None:
        return corpus_language(opening), batches
    if (found := identify_language(opening, known)) not in (known, UNDETERMINED):
        warn(f"The lexicon is for {Language(known).name}, and most of these texts are in {Language(found).name}.")
    return known, batches


def with_unified_groups(batches: Iterator[Batch], column: str) -> Iterator[Batch]:
    """Spellings are settled in the corpus's order, before the batches go to their threads."""
    spellings, blank = GroupSpellings(), 0
    for batch in batches:
        unified = batch._replace(columns=batch.columns.with_columns(spellings.unified(batch.columns[column])))
        blank += group_values(unified, column).null_count()
        yield unified
    if blank:
        log.info(f"The comparison leaves out {counted(blank, 'text')} with a blank {column}.")


def group_values(batch: Batch, column: str | None) -> pl.Series:
    """Each text's group, or null."""
    if column is None:
        return pl.repeat(None, len(batch.texts), dtype=pl.String, eager=True)
    return group_names(batch.columns[column])
