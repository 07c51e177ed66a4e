"""Match, score, classify and learn on a Spark DataFrame. Needs the `spark` extra, and seedlex on every executor."""

import os
import pickle
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, TypedDict, Unpack, cast

import polars as pl
import pyarrow as pa

from seedlex.errors import InputError, needs_extra
from seedlex.language import Cues, identify_language, language_code
from seedlex.learning.learner import DEFAULT_MAX_WORDS, Method
from seedlex.learning.learner import learn as learn_locally
from seedlex.learning.seeds import Seeds, SeedSource
from seedlex.lexicon import Lexicon
from seedlex.matcher import Matcher
from seedlex.runtime.progress import Progress, silent
from seedlex.tables.headers import free_name
from seedlex.tables.request import text_column_of
from seedlex.text.arrow import to_arrow
from seedlex.text.batches import text_batches
from seedlex.text.corpus import (
    DOC,
    LARGEST_VOCABULARY,
    Corpus,
    Counts,
    Shard,
    Vocabulary,
    add_counts,
    count_words,
    in_order,
)
from seedlex.text.sample import TEXT, batch_sample, merge_samples

with needs_extra("spark"):
    from pyspark.sql import Column, DataFrame, functions, types

__all__ = ["classify", "learn", "match", "score"]

_TEXTS_IDENTIFIED = 1000

_SPARK_TYPES: dict[Any, types.DataType] = {
    pl.String: types.StringType(),
    pl.Boolean: types.BooleanType(),
    pl.Int32: types.IntegerType(),
    pl.Int64: types.LongType(),
    pl.Float64: types.DoubleType(),
}
Batches = Iterable[pa.RecordBatch]


def _column(frame: DataFrame, name: str | None) -> Column:
    """A column by its exact name, dots and all, or the evident column of texts."""
    found = text_column_of(frame.columns, name, "the DataFrame", advice="Name one with text_column=.")
    if name is None and isinstance(frame.schema[found].dataType, types.NumericType):
        raise InputError(f"The DataFrame's column {found!r} holds numbers. Name the texts with text_column=.")
    return frame["`" + found.replace("`", "``") + "`"]


def _texts(frame: DataFrame, text_column: str | None) -> Column:
    return _column(frame, text_column).cast("string").alias("text")


def _arrow(frame: pl.DataFrame) -> list[pa.Array]:
    table = frame.to_arrow(compat_level=pl.CompatLevel.oldest())
    columns = (column.combine_chunks() for column in table.columns)
    return [column.cast(pa.string()) if column.type == pa.large_string() else column for column in columns]


def _apply(
    frame: DataFrame, text_column: str | None, keep: Sequence[str], run: Callable[[Any], pl.DataFrame]
) -> DataFrame:
    """Run a `Matcher` method on every batch. Carried columns never leave Arrow, so they keep their Spark types."""
    produced = run([]).drop("doc").schema
    carried = dict.fromkeys(["id", *keep] if "id" in frame.columns else keep)
    source = frame.select(
        functions.monotonically_increasing_id().alias("doc"),
        *(_column(frame, name).alias(free_name(name, ["doc", *produced], "_corpus")) for name in carried),
        _texts(frame, text_column).alias(free_name("text", carried, "_")),
    )
    fields = [types.StructField(name, _SPARK_TYPES[kind.base_type()]) for name, kind in produced.items()]
    schema = types.StructType(source.schema.fields[:-1] + fields)

    def on_partition(batches: Batches) -> Iterator[pa.RecordBatch]:
        os.environ.setdefault("SEEDLEX_THREADS", "1")  # Spark already runs a task on each core
        for batch in batches:
            *columns, texts = batch.columns
            result = run(texts)
            docs = result.drop_in_place("doc").to_arrow()
            yield pa.record_batch([column.take(docs) for column in columns] + _arrow(result), names=schema.names)

    return source.mapInArrow(on_partition, schema)


class MatcherSettings(TypedDict, total=False):
    """The keywords of `Matcher`."""

    threshold: float | None
    overlap: str
    variants: bool
    lemmas: bool
    language: str | None
    cues: Cues | str | os.PathLike[str] | None


def _matcher(lexicon: Matcher | Lexicon | str | Path, settings: MatcherSettings) -> Matcher:
    if not isinstance(lexicon, Matcher):
        return Matcher(lexicon, **settings)
    if settings:
        raise InputError(f"This Matcher is already built. Give {', '.join(settings)} when you build it.")
    return lexicon


def match(
    frame: DataFrame,
    lexicon: Matcher | Lexicon | str | Path,
    *,
    text_column: str | None = None,
    keep: Sequence[str] = (),
    window: int = 0,
    show: Sequence[str] = (),
    **settings: Unpack[MatcherSettings],
) -> DataFrame:
    """As `Matcher(lexicon, **settings).match`. `doc` rises with the input's order, with gaps between partitions."""
    matcher = _matcher(lexicon, settings)
    return _apply(frame, text_column, keep, lambda texts: matcher.match(texts, window=window, show=show))


def score(
    frame: DataFrame,
    lexicon: Matcher | Lexicon | str | Path,
    *,
    text_column: str | None = None,
    keep: Sequence[str] = (),
    rate: bool = False,
    count: str = "matches",
    **settings: Unpack[MatcherSettings],
) -> DataFrame:
    """As `Matcher(lexicon, **settings).score`. `doc` rises with the input's order, with gaps between partitions."""
    matcher = _matcher(lexicon, settings)
    return _apply(frame, text_column, keep, lambda texts: matcher.score(texts, rate=rate, count=count))


def classify(
    frame: DataFrame,
    lexicon: Matcher | Lexicon | str | Path,
    *,
    text_column: str | None = None,
    keep: Sequence[str] = (),
    explain: int = 0,
    **settings: Unpack[MatcherSettings],
) -> DataFrame:
    """As `Matcher(lexicon, **settings).classify`. `doc` rises with the input's order, with gaps between partitions."""
    matcher = _matcher(lexicon, settings)
    return _apply(frame, text_column, keep, lambda texts: matcher.classify(texts, explain=explain))


def _vocabulary(texts: DataFrame, language: str) -> Vocabulary:
    """Only the commonest tokens, which a local run keeps too, reach the driver."""

    def on_partition(batches: Batches) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            for part in text_batches(batch.column(0)):
                words = count_words(part.texts, language)[1]
                yield pa.record_batch(_arrow(words), names=words.columns)

    sums = [functions.sum(name).alias(name) for name in ("count", "capitalised")]
    counted = (
        texts.mapInArrow(on_partition, "token string, spelling string, is_word boolean, count long, capitalised long")
        .groupBy("token", "is_word", "spelling")
        .agg(*sums)
        .withColumn("rank", functions.struct(-functions.col("count"), "spelling"))
        .groupBy("token", "is_word")
        .agg(*sums, functions.min_by("spelling", "rank").alias("spelling"))
        .orderBy(functions.desc("count"), "token")
        .limit(LARGEST_VOCABULARY)
    )
    return Vocabulary.from_counts(pl.DataFrame(counted.toArrow()))


class _ClusterCorpus(Corpus):
    """A corpus whose shards stay on the executors."""

    def __init__(self, frame: DataFrame, text_column: str | None, keep: Sequence[str], language: str | None) -> None:
        texts = _texts(frame, text_column).alias(TEXT)
        carried = [_column(frame, name).alias(name) for name in keep]
        first = pl.Series([text for (text,) in frame.select(texts).head(_TEXTS_IDENTIFIED)], dtype=pl.String)
        code = language_code(language) if language else identify_language(first)
        counted = _vocabulary(frame.select(texts), code)
        vocabulary = frame.sparkSession.sparkContext.broadcast(counted)

        def on_partition(batches: Batches) -> Iterator[pa.RecordBatch]:
            for batch in batches:
                columns = pl.DataFrame(batch)
                own = to_arrow(columns.drop_in_place(TEXT))
                tokens, words = count_words(own, code)
                shard = Shard(vocabulary.value.renumbered(tokens, words["token"]), columns)
                parts = shard, merge_samples([batch_sample(own, columns.drop(DOC))])
                yield pa.record_batch([[pickle.dumps(part)] for part in parts], names=["shard", "sample"])

        source = frame.select(functions.monotonically_increasing_id().alias(DOC), *carried, texts)
        self.parts = source.mapInArrow(on_partition, "shard binary, sample binary").rdd.persist()
        nothing = batch_sample(to_arrow([]), pl.DataFrame(schema=dict.fromkeys(keep, pl.Null)))
        samples = self.parts.map(lambda row: pickle.loads(row.sample))
        super().__init__(counted, frame.count(), samples.treeAggregate(nothing, _merge_two, _merge_two), ())

    def total_with_columns(self, count: Callable[[Shard], Counts]) -> Counts:
        counts = self.parts.map(lambda row: count(pickle.loads(row.shard)))
        return cast(Counts, in_order(counts.treeReduce(add_counts)))


def _merge_two(left: pl.DataFrame, right: pl.DataFrame) -> pl.DataFrame:
    return merge_samples([left, right])


def learn(
    frame: DataFrame,
    seeds: "SeedSource | None" = None,
    *,
    labels: str | None = None,
    text_column: str | None = None,
    method: str | Method = "fusion",
    size: int | None = None,
    max_words: int = DEFAULT_MAX_WORDS,
    vectors: str | Path | None = None,
    language: str | None = None,
    progress: Progress = silent,
    **settings: Any,
) -> Lexicon:
    """As `seedlex.learn`, and with the same result. The executors count, and the driver learns from their sums."""
    given = None if seeds is None else Seeds.load(seeds, may_be_empty=bool(labels))
    corpus = _ClusterCorpus(frame, text_column, [labels] if labels else [], language)
    try:
        return learn_locally(
            corpus,
            given,
            labels=labels,
            method=method,
            size=size,
            max_words=max_words,
            vectors=vectors,
            language=language,
            progress=progress,
            **settings,
        )
    finally:
        corpus.parts.unpersist()
