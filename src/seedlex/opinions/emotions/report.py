"""The emotions of a corpus as tables: a row per clause, text, group or family."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np
import polars as pl

from seedlex.errors import InputError, argument, warn
from seedlex.language import ENGLISH, Cues, language_code
from seedlex.learning.seeds import PRESETS
from seedlex.lexicon import Lexicon, as_lexicon
from seedlex.matching.searcher import check_threshold, with_carried
from seedlex.opinions.emotions.appraiser import Appraiser
from seedlex.opinions.emotions.rules import FAMILIES
from seedlex.opinions.emotions.terms import check_roles
from seedlex.reports.charts import Chart
from seedlex.reports.inputs import LexiconSource, in_language
from seedlex.runtime.forks import check_not_forked
from seedlex.runtime.progress import Progress, silent
from seedlex.runtime.threads import ordered_map
from seedlex.scoring.groups import summarise
from seedlex.scoring.intervals import wilson_interval
from seedlex.text.batches import Batch, Texts, as_list, text_batches

UNITS = ("clause", "text")
DECIMALS = 4
NO_EMOTION = "none"  # in a label cell, where a blank would be a text that nobody coded


def _clause_rows(appraiser: Appraiser, batch: Batch) -> pl.DataFrame:
    rows = appraiser.rows(batch.texts)
    return with_carried(rows, batch, rows.drop_in_place("doc").to_numpy())


def _text_rows(appraiser: Appraiser, batch: Batch, *, families: bool) -> pl.DataFrame:
    shown = appraiser.presence(batch.texts, families=families)
    names = pl.concat_str(
        [pl.when(pl.col(name) == 1).then(pl.lit(name)) for name in shown.columns], separator=";", ignore_nulls=True
    )
    labels = pl.when(pl.first().is_not_null()).then(names.replace("", NO_EMOTION))
    rows = shown.select(labels.alias("emotions"), pl.all())
    return with_carried(rows, batch, np.arange(len(rows)))


def _group_rows(appraiser: Appraiser, by: list[str], batches: Iterator[Batch], *, families: bool) -> pl.DataFrame:
    def observe(batch: Batch) -> tuple[pl.DataFrame, pl.DataFrame]:
        return batch.columns[by], appraiser.presence(batch.texts, families=families)

    return summarise(ordered_map(observe, batches))


def _family_rows(appraiser: Appraiser, batches: Iterator[Batch]) -> pl.DataFrame:
    """`family, types, texts, share, share_low, share_high`"""

    def count(batch: Batch) -> pl.DataFrame:
        return appraiser.presence(batch.texts, families=True).select(pl.all().sum(), read=pl.first().count())

    totals = pl.concat(ordered_map(count, batches)).sum().to_numpy()[0].astype(np.int64)
    texts, read = totals[:-1], np.full(len(FAMILIES), max(totals[-1], 1))
    low, high = wilson_interval(texts / read, read)
    names = pl.DataFrame({"family": list(FAMILIES), "types": [", ".join(types) for types in FAMILIES.values()]})
    shares = {"share": texts / read, "share_low": low, "share_high": high}
    return names.with_columns(texts=texts, **{name: values.round(DECIMALS) for name, values in shares.items()})


def family_chart(table: pl.DataFrame) -> Chart:
    """Draw the summary that `emotions(texts, families=True)` gives."""
    title, axis = "Emotions that the texts show", "Share of texts, with its 95% interval"
    return Chart(
        "bars",
        table,
        x="share",
        y="family",
        low="share_low",
        high="share_high",
        title=title,
        x_title=axis,
        percent=True,
    )


def _inputs(first: "LexiconSource | Texts | None", second: "Texts | None") -> "tuple[LexiconSource | None, Texts]":
    """The lexicon, if there is one, and the texts. A lone argument is the texts."""
    if second is None and first is not None and not isinstance(first, Lexicon):
        return None, first
    if second is not None and isinstance(first, Lexicon | str | Path | None):
        return first, second
    raise InputError("Call emotions(texts), or emotions(lexicon, texts) with a Lexicon or the path of one.")


def _check_language(appraiser: Appraiser, is_preset: bool) -> None:
    language = appraiser.grammar.language
    if is_preset and language.code != ENGLISH:
        raise InputError(
            f"The texts are in {language.name}, and the occ seeds are English. Give a lexicon with the same categories "
            f"in {language.name}, or add {argument('language', ENGLISH)} if the texts are English after all."
        )
    if not appraiser.has_grammar:
        warn(
            f"There is no grammar of emotions for {language.name}, so who acts or feels, and when, is not read. "
            f"To supply one, add {argument('cues', 'FILE')}."
        )


def emotion_batches(
    lexicon: "LexiconSource | Texts | None" = None,
    texts: "Texts | None" = None,
    *,
    unit: str = "clause",
    families: bool = False,
    keep: Sequence[str] = (),
    by: str | Sequence[str] | None = None,
    threshold: float | None = None,
    lemmas: bool = False,
    language: str | None = None,
    cues: Cues | str | Path | None = None,
    progress: Progress = silent,
) -> Iterator[pl.DataFrame]:
    """`emotions` as a stream of frames."""
    check_not_forked()
    check_threshold(threshold)
    if unit not in UNITS:
        raise InputError(f"There is no unit {unit!r}. Choose from: {', '.join(UNITS)}.")
    source, texts = _inputs(lexicon, texts)
    loaded = as_lexicon(PRESETS["occ"] if source is None else source)
    check_roles(loaded)
    groups = as_list(by or ())
    batches = text_batches(texts, keep=groups or keep, progress=progress)
    first = next(batches)
    [loaded] = in_language([loaded], pl.Series(first.texts), language)
    code = language_code(language or loaded.language or ENGLISH)
    appraiser = Appraiser(
        loaded, threshold=threshold, lemmas=lemmas, language=code, is_language_given=language is not None, cues=cues
    )
    _check_language(appraiser, source is None)
    batches = chain([first], batches)
    if groups:
        return iter([_group_rows(appraiser, groups, batches, families=families)])
    if unit == "text":
        return ordered_map(partial(_text_rows, appraiser, families=families), batches)
    if families:
        return iter([_family_rows(appraiser, batches)])
    return ordered_map(partial(_clause_rows, appraiser), batches)


def emotions(
    lexicon: "LexiconSource | Texts | None" = None,
    texts: "Texts | None" = None,
    *,
    unit: str = "clause",
    families: bool = False,
    keep: Sequence[str] = (),
    by: str | Sequence[str] | None = None,
    threshold: float | None = None,
    lemmas: bool = False,
    language: str | None = None,
    cues: Cues | str | Path | None = None,
    progress: Progress = silent,
) -> pl.DataFrame:
    """A row per emotion in a clause: `doc, start, end, text, emotion, strength, words, reason, family`.

    `emotions(texts)` uses the `occ` seeds as they are, and `emotions(lexicon, texts)` a lexicon with their categories.

    Args:
        unit: with `"text"`, a row per text: its `emotions` as a label cell, and 1 or 0 for each type.
        families: sum the types up in six families. A row is then a family, unless it is a text or a group.
        by: corpus columns to group by. A row per group gives the share of its texts that show each type.
        keep, threshold, lemmas, language, cues: as for a `Matcher`.
    """
    batches = emotion_batches(
        lexicon,
        texts,
        unit=unit,
        families=families,
        keep=keep,
        by=by,
        threshold=threshold,
        lemmas=lemmas,
        language=language,
        cues=cues,
        progress=progress,
    )
    return pl.concat(batches)
