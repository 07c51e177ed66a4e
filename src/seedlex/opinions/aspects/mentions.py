"""A row per mention of an aspect, with the opinions that were attributed to it."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from seedlex.language import Cues
from seedlex.matching.searcher import with_carried
from seedlex.opinions.aspects.lexicons import AspectLexicons, AspectOptions, corpus_and_lexicon, prepare, rating_column
from seedlex.opinions.aspects.reader import VIEWS, AspectReader, AttributedBatch
from seedlex.opinions.aspects.rules import BASES, NOBODY, SENTENCE
from seedlex.opinions.aspects.spotting import SUBJECT
from seedlex.reports.inputs import LexiconSource
from seedlex.runtime.progress import Progress, silent
from seedlex.runtime.threads import ordered_map
from seedlex.text import sentences
from seedlex.text.batches import Batch, Texts, as_list, text_batches


def _words(reader: AspectReader, attributed: AttributedBatch) -> pl.Series:
    """By mention: its own opinions, those of its list, or the word that did most to set the tone of its sentence."""
    _, hits, found = attributed
    labels, owned, absent = reader.words.labels(hits), np.flatnonzero(found.owner != NOBODY), np.flatnonzero(found.lack)
    places = np.append(labels[owned], np.full(len(absent), reader.words.weights.absence))
    said = pl.DataFrame(
        {"mention": np.append(found.owner[owned], absent), "word": reader.labels["label"].gather(places)}
    )
    said = said.group_by("mention").agg(pl.col("word").str.join(", "))
    words = pl.DataFrame({"mention": found.source}).join(said, "mention", "left", maintain_order="left")["word"]
    toned = np.flatnonzero(found.basis == SENTENCE)
    return words.fill_null("").scatter(toned, reader.labels["label"].gather(labels[found.loudest[toned]]))


def _rows(reader: AspectReader, batch: Batch) -> pl.DataFrame:
    attributed = reader.read(batch.texts)
    spots, _, found = attributed
    named = np.flatnonzero(spots.aspect != SUBJECT)
    mentions, praise, blame = spots.mentions.take(named), found.praise[named], found.blame[named]
    quoted = sentences.quotes(batch.texts, mentions["doc"], mentions["start"], mentions["end"])
    columns = {
        "start": mentions["start"].astype(np.int64),
        "end": mentions["end"].astype(np.int64),
        "text": quoted["text"],
        "aspect": reader.names.gather(spots.aspect[named]),
        "seen": VIEWS.gather(reader.views(praise, blame)),
        "value": (praise - blame).round(4),
        "opinions": _words(reader, attributed).gather(named),
        "quote": quoted["before"] + quoted["text"] + quoted["after"],
        "basis": pl.Series(BASES).gather(found.basis[named]),
    }
    return with_carried(pl.DataFrame(columns), batch, mentions["doc"])


def mention_batches(
    options: AspectOptions, texts: Texts, keep: Sequence[str]
) -> tuple[AspectLexicons, Iterator[pl.DataFrame]]:
    """The lexicons, and `aspect_mentions` as a stream of frames."""
    kept = [*as_list(keep), options.rating] if options.rating else keep
    lexicons, reader, batches = prepare(options, text_batches(texts, keep=kept, progress=options.progress))
    return lexicons, ordered_map(partial(_rows, reader), batches)


def aspect_mentions(
    lexicon: "LexiconSource | Texts | None" = None,
    texts: Texts | None = None,
    *,
    opinions: LexiconSource | None = None,
    keep: Sequence[str] = (),
    rating: str | None = None,
    labels: str | None = None,
    per: str | None = None,
    dimension: str | None = None,
    lemmas: bool = False,
    language: str | None = None,
    cues: Cues | str | Path | None = None,
    progress: Progress = silent,
) -> pl.DataFrame:
    """The evidence behind `aspects`: `doc, start, end, text, aspect, seen, value, opinions, quote, basis`.

    It has a row per mention, and takes the options of `aspects`, with `keep` (corpus columns to carry along) for `by`.
    """
    corpus, given = corpus_and_lexicon(lexicon, texts)
    options = AspectOptions(
        given, opinions, rating_column(rating, labels), per, dimension, lemmas, language, cues, progress
    )
    return pl.concat(mention_batches(options, corpus, keep)[1])
