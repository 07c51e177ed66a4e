"""Several coders of the same texts: their majority, and how far they agree with each other.

A table of answers has a row for each code: the text's `place`, its `coder`, and a `value`, which is 1 for a yes.
"""

import polars as pl

from seedlex.runtime.arrays import Int64s
from seedlex.tables.code_table import SETTLED

_VALUE = pl.col("value")
_IS_SETTLED = pl.col("coder").eq_missing(SETTLED)


def independent(answers: pl.DataFrame) -> pl.DataFrame:
    """Without the codes that people agreed on afterwards."""
    return answers.filter(~_IS_SETTLED)


def deciding(answers: pl.DataFrame) -> pl.DataFrame:
    """A text's settled code, or else all of its codes."""
    return answers.filter(_IS_SETTLED | ~_IS_SETTLED.any().over("place"))


def majority(answers: pl.DataFrame, lots: Int64s) -> pl.DataFrame:
    """`place, value`: yes or no. A tie is drawn by the text's lot, since either fixed answer would bend the shares."""
    shares = deciding(answers).group_by("place").agg(_VALUE.mean())
    is_lucky = pl.Series(lots[shares["place"].to_numpy()] % 2 == 1)
    return shares.with_columns(value=(_VALUE > 0.5) | ((_VALUE == 0.5) & pl.lit(is_lucky)))


def krippendorffs_alpha(answers: pl.DataFrame) -> float | None:
    """1 - observed / expected disagreement, with the interval metric. For yes and no, that is the nominal one."""
    paired = answers.filter(pl.len().over("place") > 1)
    expected = paired.select(_VALUE.var()).item()
    if not expected:
        return None
    return float(1 - paired.select(_VALUE.var().over("place").mean()).item() / expected)
