"""Count what each batch says, in tables that add up however the corpus is split, and turn the sums into figures."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
import polars as pl

from seedlex.opinions.aspects import quotes
from seedlex.opinions.aspects.quotes import KEYS, PRAISE, choose
from seedlex.opinions.aspects.reader import MIXED, NEGATIVE, NEUTRAL, POSITIVE, AspectReader, remarks
from seedlex.opinions.aspects.spotting import SUBJECT
from seedlex.opinions.aspects.words import VAGUE
from seedlex.opinions.review_columns import RATING, group_values
from seedlex.runtime.arrays import Integers
from seedlex.text.batches import Batch

_BATCHES_PER_MERGE = 16

POLES = {"positive": POSITIVE, "negative": NEGATIVE}
TYPICAL_WORDS = 6
NAMED_TERMS = 12
QUOTED_COMPLAINTS = 500  # the commonest; each aspect's first is quoted as well
DECIMALS = 4

_count, _rating, _view = pl.col("count"), pl.col("rating"), pl.col("view")


class Tally(NamedTuple):
    """But for the quotes, each table has a `count` for each combination of its other columns."""

    texts: pl.DataFrame  # group, rating
    mentions: pl.DataFrame  # group, aspect
    views: pl.DataFrame  # group, rating, aspect, view; it counts reviews
    complaints: pl.DataFrame  # group, rating, aspect, complaint; it counts reviews
    words: pl.DataFrame  # aspect, is_praise, label; it counts uses
    quotes: pl.DataFrame


def _counted(table: pl.DataFrame) -> pl.LazyFrame:
    return table.lazy().group_by(pl.all()).agg(count=pl.len().cast(pl.Int64))


def count_batch(reader: AspectReader, by: str | None, batch: Batch) -> Tally:
    attributed = reader.read(batch.texts)
    said, (spots, _, found), size = remarks(reader, attributed), attributed, len(reader.names) + 1
    texts = pl.DataFrame({"group": group_values(batch, by), "rating": batch.columns[RATING]})

    def of_texts(docs: Integers, **columns: Integers) -> pl.DataFrame:
        return texts[docs].with_columns(**columns)

    # A review counts once for an aspect, with the balance of all that it says of it.
    named = np.flatnonzero(spots.aspect != SUBJECT)
    docs, aspect = spots.mentions["doc"][named].astype(np.int64), spots.aspect[named]
    reviews, review_of = np.unique(docs * size + aspect, return_inverse=True)
    praise, blame = (
        np.bincount(review_of, side[named], len(reviews)).astype(float) for side in (found.praise, found.blame)
    )
    faults = np.flatnonzero(said.value < 0)
    made = {"doc": said.doc, "aspect": said.aspect, "complaint": reader.complaint_of[said.label]}
    complaints = pl.DataFrame({name: column[faults] for name, column in made.items()}).unique()
    tables = [
        texts,
        of_texts(docs, aspect=aspect).drop("rating"),
        of_texts(reviews // size, aspect=reviews % size, view=reader.views(praise, blame)),
        of_texts(complaints.drop_in_place("doc").to_numpy()).hstack(complaints),
        pl.DataFrame({"aspect": said.aspect, "is_praise": said.value > 0, "label": said.label}),
    ]
    counts = pl.collect_all(map(_counted, tables))
    return Tally._make([*counts, quotes.candidates(reader, attributed, said, batch, texts["rating"])])


def add_up(tallies: Iterator[Tally]) -> Tally:
    total: list[Tally] = []
    while some := list(islice(tallies, _BATCHES_PER_MERGE)):
        *counts, quoted = zip(*total, *some, strict=True)
        sums = [pl.concat(parts).group_by(pl.exclude("count")).sum() for parts in counts]
        total = [Tally._make([*sums, quotes.merged(quoted)])]
    return total[0]


def _mean(value: pl.Expr, among: pl.Expr) -> pl.Expr:
    """Over the rows that count reviews. They are added in one order, so that the last digit is always the same."""
    return ((value * _count).filter(among).sort().sum() / _count.filter(among).sum()).fill_nan(None)


def _shares(table: pl.DataFrame, tally: Tally, groups: Sequence[str]) -> pl.DataFrame:
    """With the number of `texts` in each row's group, and the `share` of them that its `reviews` are."""
    if groups:
        texts = tally.texts.group_by(groups).agg(texts=_count.sum())
        table = table.join(texts, groups, nulls_equal=True)
    else:
        table = table.with_columns(texts=tally.texts["count"].sum())
    return table.with_columns(share=(pl.col("reviews") / pl.col("texts")).round(DECIMALS))


def aspect_figures(tally: Tally, groups: Sequence[str], *, rated: bool) -> pl.DataFrame:
    """A row for each aspect, within each of `groups`."""
    keys, seen = [*groups, "aspect"], {pole: _view == view for pole, view in POLES.items()}
    counts = {name: _count.filter(_view == view).sum() for name, view in (POLES | {"mixed": MIXED}).items()}
    counts["no_opinion"] = _count.filter(_view == NEUTRAL).sum()
    means = {f"{pole}_share": _mean(among, _view != NEUTRAL) for pole, among in seen.items()}
    if rated:
        among, given = {pole: is_seen & _rating.is_not_null() for pole, is_seen in seen.items()}, tally.texts["rating"]
        means |= {f"rating_if_{pole}": _mean(_rating, among[pole]) for pole in POLES}
        means["highest_if_negative"] = _mean(_rating.eq_missing(given.max()), among["negative"])
        means["lowest_if_positive"] = _mean(_rating.eq_missing(given.min()), among["positive"])
    table = tally.views.group_by(keys).agg(reviews=_count.sum(), **counts, **means)
    table = table.join(tally.mentions.group_by(keys).agg(mentions=_count.sum()), keys, nulls_equal=True)
    columns = [*keys, "reviews", "share", "mentions", *counts, pl.col(*means).round(DECIMALS)]
    return _shares(table, tally, groups).select(columns)


def complaint_figures(tally: Tally, groups: Sequence[str]) -> pl.DataFrame:
    """A row for each complaint, within each of `groups`. It costs what its reviews rate below all the others."""
    is_rated = _rating.is_not_null()
    sums = {"rated": _count.filter(is_rated).sum(), "stars": (_rating * _count).sort().sum()}
    table = tally.complaints.group_by(*groups, *KEYS).agg(reviews=_count.sum(), **sums)
    if groups:
        table = table.join(tally.texts.group_by(groups).agg(**sums), groups, nulls_equal=True, suffix="_all")
    else:
        table = table.join(tally.texts.select(**sums), how="cross", suffix="_all")
    own = (pl.col("stars") / pl.col("rated")).fill_nan(None)
    other_reviews = (pl.col("rated_all") - pl.col("rated")).replace(0, None)
    others = (pl.col("stars_all") - pl.col("stars")) / other_reviews
    table = table.with_columns(mean_rating=own.round(DECIMALS), cost=(others - own).round(DECIMALS))
    return _shares(table, tally, groups).select(*groups, *KEYS, "reviews", "share", "mean_rating", "cost")


def _by_use(reader: AspectReader, tally: Tally) -> pl.DataFrame:
    words = tally.words.sort("count", "label", descending=[True, False])
    places = words["label"].to_numpy()
    return words.with_columns(word=reader.labels["label"].gather(places), complaint=reader.complaint_of[places])


def complaint_names(reader: AspectReader, tally: Tally) -> pl.DataFrame:
    """For each complaint its `words`, and the commonest of them as its `name`."""
    faults = _by_use(reader, tally).filter(~pl.col("is_praise"))
    is_vague = pl.lit(reader.labels["complaint"].gather(faults["label"]) == VAGUE)
    word = pl.col("word")
    names = faults.with_columns(vague=is_vague).group_by(KEYS)
    return names.agg(
        name=pl.when(pl.first("vague")).then(pl.lit(VAGUE)).otherwise(word.first()),
        specific=~pl.first("vague"),
        words=word.unique(maintain_order=True).head(TYPICAL_WORDS).str.join(", "),
    )


def chosen_quotes(reader: AspectReader, tally: Tally, aspects: pl.DataFrame, complaints: pl.DataFrame) -> pl.DataFrame:
    """The quotes for each aspect's praise and for the commoner complaints, in the order of `complaints`."""
    is_quoted = (pl.int_range(pl.len()) < QUOTED_COMPLAINTS) | pl.col("aspect").is_first_distinct()
    mean_rating = pl.col("rating_if_positive") if "rating_if_positive" in aspects.columns else None
    praise = aspects.select("aspect", complaint=PRAISE, mean_rating=mean_rating, specific=False)
    typical = pl.concat([complaints.filter(is_quoted).select(praise.columns), praise], how="vertical_relaxed")
    ratings = tally.texts["rating"].drop_nulls().unique().sort().to_list()
    extremes = [ratings[0], ratings[-1]] if len(ratings) > 1 else []
    wanted = typical.with_row_index("order").with_columns(name=named(typical, reader)["aspect"])
    chosen = choose(tally.quotes, wanted, extremes, reader.grammar)
    return (
        chosen.drop("name", "specific")
        .sort("order", maintain_order=True)
        .with_columns(sign=pl.when(pl.col("complaint") == PRAISE).then(1).otherwise(-1))
    )


def with_examples(aspects: pl.DataFrame, reader: AspectReader, tally: Tally, quoted: pl.DataFrame) -> pl.DataFrame:
    """With each pole's commonest words and a quote, and the aspect's first terms."""
    words, sentence = _by_use(reader, tally), pl.concat_str("before", "text", "after")
    examples = {
        "words": (
            words,
            pl.col("is_praise"),
            pl.col("word").unique(maintain_order=True).head(TYPICAL_WORDS).str.join(", "),
        ),
        "quote": (quoted, pl.col("sign") > 0, sentence.first()),
    }
    for kind, (source, is_praise, example) in examples.items():
        for pole, among in zip(POLES, (is_praise, ~is_praise), strict=True):
            found = source.filter(among).group_by("aspect").agg(example.alias(f"{pole}_{kind}"))
            aspects = aspects.join(found, "aspect", "left")
    terms = reader.spotter.terms.group_by(aspect=pl.col("role").cast(pl.Int64))
    return aspects.join(terms.agg(terms=pl.col("term").head(NAMED_TERMS).str.join(", ")), "aspect", "left")


def named(table: pl.DataFrame, reader: AspectReader) -> pl.DataFrame:
    """With each aspect's name in place of its number. The subject has none."""
    return table.with_columns(aspect=reader.names.gather(table["aspect"].replace(SUBJECT, None)))
