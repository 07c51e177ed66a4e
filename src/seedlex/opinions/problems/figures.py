"""What each problem costs, and where it is commoner or rarer than chance allows."""

import numpy as np
import polars as pl
from scipy.optimize import nnls
from scipy.sparse import csr_array

from seedlex.runtime.arrays import Doubles
from seedlex.scoring.groups import natural_order
from seedlex.scoring.intervals import wilson_interval
from seedlex.tables.dates import are_periods

RIDGE = 2  # as many made-up reviews of each problem cost nothing, so that a few real ones cannot lead
FALSE_DISCOVERIES = 0.05
FEWEST_REVIEWS = 5  # of a group that make a complaint, for it to stand out


def stars_each(mentions: pl.DataFrame, ratings: pl.Series, names: list[str]) -> Doubles:
    """A regression of the rating on all problems at once, so that those of one review share its loss. None gains."""
    rated = mentions.filter(ratings.gather(mentions["doc"]).is_not_null())
    columns = rated["problem"].replace_strict(names, range(len(names)), return_dtype=pl.Int64)
    has = csr_array((np.ones(len(rated)), (rated["doc"], columns)), shape=(len(ratings), len(names)))
    stars = ratings.to_numpy()
    loss, counts = np.nan_to_num(np.nanmean(stars) - stars), has.sum(axis=0)
    gram = (has.T @ has).toarray() - np.outer(counts, counts) / ratings.count() + RIDGE * np.eye(len(names))
    root = np.linalg.cholesky(gram)
    return np.asarray(nnls(root.T, np.linalg.solve(root, has.T @ loss))[0])


def ranked(mentions: pl.DataFrame, ratings: pl.Series) -> pl.DataFrame:
    """`rank, problem, reviews, share`, and with ratings `mean_rating, stars_each, stars_lost`."""
    rating = pl.col("rating")
    table = (
        mentions.with_columns(rating=ratings.gather(mentions["doc"]))
        .group_by("problem")
        .agg(
            reviews=pl.len().cast(pl.Int64),
            share=pl.len() / len(ratings),
            mean_rating=rating.mean(),
            rated=rating.count(),
        )
        .sort(-pl.col("reviews"), "problem")
    )
    if ratings.count():
        each = stars_each(mentions, ratings, table["problem"].to_list()) if len(table) else np.zeros(0)
        table = table.with_columns(stars_each=each.round(4)).with_columns(
            stars_lost=(pl.col("stars_each") * pl.col("rated")).round(1)
        )
        table = table.sort("stars_lost", descending=True, maintain_order=True)
    else:
        table = table.drop("mean_rating")
    table = table.with_columns(pl.col("^(share|mean_rating)$").round(4)).drop("rated")
    return table.select(pl.int_range(1, pl.len() + 1).alias("rank"), pl.all())


def compared(counts: pl.DataFrame, groups: pl.DataFrame) -> pl.DataFrame:
    """From `group, name, reviews` and `group, texts`: a row for each group and name, in order.

    It has the `share` with its interval, the `other_share` of the other groups or, for periods, of the earlier ones,
    and whether it `differs`: `higher` or `lower` by Fisher's exact test, with Benjamini and Hochberg's correction.
    """
    from scipy.stats import false_discovery_control, hypergeom  # which takes half a second

    groups = groups.drop_nulls("group").sort(natural_order(["group"]))
    rows = groups.join(counts.select("name").unique(maintain_order=True), how="cross")
    rows = rows.join(counts, ["group", "name"], "left", maintain_order="left").with_columns(
        pl.col("reviews").fill_null(0)
    )
    own = pl.col("reviews", "texts").cast(pl.Int64)
    pooled = rows.select((own.cum_sum() if are_periods(groups["group"]) else own.sum()).over("name"))
    made, size, all_made, all_size = (
        table[name].to_numpy() for table in (rows, pooled) for name in ("reviews", "texts")
    )
    share, others = made / size, (all_made - made) / np.maximum(all_size - size, 1)
    tails = hypergeom.sf(made - 1, all_size, all_made, size), hypergeom.cdf(made, all_size, all_made, size)
    adjusted = false_discovery_control((2 * np.minimum(*tails)).clip(0, 1)) if len(rows) else np.zeros(0)
    is_clear = (adjusted < FALSE_DISCOVERIES) & (np.maximum(made, others * size) >= FEWEST_REVIEWS)
    low, high = wilson_interval(share, size)
    return rows.with_columns(
        share=share.round(4),
        share_low=low.round(4),
        share_high=high.round(4),
        other_share=pl.when(pl.Series(all_size > size)).then(pl.Series(others.round(4))),
        differs=pl.when(pl.Series(is_clear)).then(
            pl.Series(np.where(share > others, "higher", "lower"), dtype=pl.String)
        ),
    )
