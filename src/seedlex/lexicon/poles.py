"""Which categories are the poles of a dimension, and which way each points."""

import re

import polars as pl

SENTIMENT = "sentiment"
_NAMES = {
    1: r"pos|positive?|positivo|positif|posemo|neg[ _]negative",
    -1: r"neg|negative?|negativo|n[eé]gatif|negemo|neg[ _]positive",
    0: r"neutral|both",
}


def named_sign(category: str | None) -> int | None:
    """The sign that a name such as `positive` or `Negativ` states."""
    return next((sign for sign, names in _NAMES.items() if re.fullmatch(names, (category or "").lower())), None)


def pole_signs(table: pl.DataFrame) -> dict[tuple[str, str], int]:
    """The sign of each (dimension, category): from its weights, its name, its opposite, or else its place."""
    weight = pl.col("weight").filter(pl.col("status").ne_missing("rejected"))
    poles = table.drop_nulls(["dimension", "category"]).group_by("dimension", "category", maintain_order=True)
    known: dict[str, dict[str, int | None]] = {}
    for dimension, category, mean in poles.agg(weight.mean()).iter_rows():
        stated = named_sign(category)
        known.setdefault(dimension, {})[category] = (1 if mean > 0 else -1) if mean and stated is None else stated
    signs = {}
    for dimension, categories in known.items():
        for category, sign in categories.items():
            if sign is None:
                is_opposite = len(categories) == 2 and 1 in categories.values()
                sign = categories[category] = -1 if is_opposite else 1
            signs[dimension, category] = sign
    return signs
