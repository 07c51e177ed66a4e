"""Which categories are the poles of a dimension, which way each points, and the defaults of blank cells."""

import re

import polars as pl

from seedlex.lexicon.columns import numbers
from seedlex.lexicon.verdicts import stated_category

SENTIMENT = "sentiment"
_SIGNS = {
    r"pos|positi(v|ve|vo|f)|posemo|(tone|emo) pos|neg negative": 1,
    r"neg|n[eé]gati(v|ve|vo|f)|negemo|(tone|emo) neg|neg positive": -1,
    r"neutral|both": 0,
}


def named_sign(category: str | None) -> int | None:
    """The sign that a name such as `positive`, `Negativ` or `affect.posemo` states."""
    for part in reversed((category or "").lower().replace("_", " ").split(".")):
        name = part.partition("(")[0].strip().removesuffix(" words")
        for names, sign in _SIGNS.items():
            if re.fullmatch(names, name):
                return sign
    return None


def with_sentiment(rows: pl.DataFrame, *, polar: bool = False) -> pl.DataFrame:
    """Add the dimension `sentiment` where no dimension is stated, if both its poles occur or the rows are `polar`."""
    if "dimension" in rows.columns or "category" not in rows.columns:
        return rows
    signs = {name: sign for name in rows["category"].unique() if (sign := named_sign(name))}
    if not polar and len(set(signs.values())) < 2:
        return rows
    pole = pl.col("category").replace_strict(signs, default=None, return_dtype=pl.Float64)
    rows = rows.with_columns(dimension=pl.when(pole.is_not_null()).then(pl.lit(SENTIMENT)))
    return rows if "weight" in rows.columns and rows["weight"].count() else rows.with_columns(weight=pole)


def by_sign(rows: pl.DataFrame) -> pl.DataFrame:
    """Sort terms with signed weights into the poles of `sentiment`."""
    weight = pl.lit(numbers(rows["weight"]))
    pole = pl.when(weight < 0).then(pl.lit("negative")).when(weight == 0).then(pl.lit("neutral"))
    return rows.with_columns(category=pole.otherwise(pl.lit("positive")), dimension=pl.lit(SENTIMENT))


def pole_signs(table: pl.DataFrame) -> dict[tuple[str, str], int]:
    """The sign of each (dimension, category): from its weights, its name, its opposite, or else its place."""
    weight = pl.col("weight").filter(~pl.col("status").is_in(["rejected", "excluded", "base"]).fill_null(False))
    poles = table.drop_nulls(["dimension", "category"]).group_by("dimension", "category", maintain_order=True)
    means: dict[str, dict[str, float | None]] = {}
    for dimension, category, mean in poles.agg(weight.mean()).iter_rows():
        means.setdefault(dimension, {})[category] = mean
    return {(dimension, pole): sign for dimension in means for pole, sign in _signs(means[dimension]).items()}


def _signs(means: dict[str, float | None]) -> dict[str, int]:
    stated = {name: named_sign(name) for name in means}
    # Weights that are all positive, in poles named positive and negative, are strengths and say nothing of sign.
    are_strengths = {1, -1} <= set(stated.values()) and all((mean or 0) >= 0 for mean in means.values())
    known = {
        name: stated[name] if mean is None or (are_strengths and stated[name]) else (mean > 0) - (mean < 0)
        for name, mean in means.items()
    }
    signs = {name: sign for name, sign in known.items() if sign is not None}
    is_pair = sum(sign != 0 for sign in known.values()) == 2
    for name in means:
        if name not in signs:
            signs[name] = -1 if is_pair and 1 in signs.values() else 1
    return {name: signs[name] for name in means}


def resolve(table: pl.DataFrame) -> pl.DataFrame:
    """Fill in the defaults. A row with a blank dimension takes its category's, if that has just one."""
    # An accepted row passes every threshold, so a row that has only a confidence to go by counts as learned.
    unstated = pl.when(pl.col("confidence") < 1).then(pl.lit("learned")).otherwise(pl.lit("accepted"))
    status, dimension, weight = pl.col("status").fill_null(unstated), pl.col("dimension"), pl.col("weight")
    table = table.with_columns(
        status,
        stated_category(),
        pl.col("confidence").fill_null(1.0),
    )
    if table["dimension"].count() == 0:
        return table.with_columns(weight.fill_null(1.0))
    only = pl.when(dimension.drop_nulls().n_unique() == 1).then(dimension.drop_nulls().first())
    table = table.with_columns(dimension.fill_null(only.over("category")))
    keys = ["dimension", "category"]
    poles = [(*pole, sign) for pole, sign in pole_signs(table).items()]
    signs = pl.DataFrame(poles, {"dimension": pl.String, "category": pl.String, "sign": pl.Float64}, orient="row")
    sign = pl.lit(table.select(keys).join(signs, on=keys, how="left", maintain_order="left")["sign"].fill_null(1.0))
    is_strength = (sign < 0) & (weight.min().over(keys) >= 0) & (weight > 0)
    return table.with_columns(weight=pl.when(is_strength).then(-weight).otherwise(weight).fill_null(sign))
