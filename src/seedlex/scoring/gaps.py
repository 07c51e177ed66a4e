"""From the figures of groups to their gaps from one of them."""

import polars as pl

from seedlex.errors import InputError, argument, first_few
from seedlex.scoring.groups import group_columns, measures_of
from seedlex.tables.groups import are_group
from seedlex.tables.headers import free_name

MINUS = "minus"  # the column that names the baseline


def group_gaps(table: pl.DataFrame, baseline: object) -> pl.DataFrame:
    """Each other group minus the `baseline`, with Newcombe's 95% interval for a difference.

    Args:
        table: figures by group, as `classify`, `score` and `corrected_shares` give them.
        baseline: a value of the first group column. With further ones, groups are compared within their values.
    """
    by = group_columns(table)
    if not by:
        raise InputError(f"A baseline is one of several groups. Name their column with {argument('by', 'COLUMN')}.")
    names = table[by[0]].cast(pl.String)
    is_baseline = are_group(names, baseline)
    if not is_baseline.any():
        known = ", ".join(first_few(names.drop_nulls().unique(maintain_order=True).to_list()))
        raise InputError(f"The column {by[0]!r} has no group {str(baseline)!r}. It has: {known}.")
    others, within = table.filter(~is_baseline), by[1:]
    if within:
        beside = others[within].join(table.filter(is_baseline), within, "left", nulls_equal=True, maintain_order="left")
    else:
        beside = table.filter(is_baseline)[[0] * len(others)]
    gaps = []
    for value, low, high in measures_of(others).values():
        other, other_low, other_high = (beside[column.name] for column in (value, low, high))
        gap = value - other
        gaps += [
            gap,
            (gap - ((value - low) ** 2 + (other_high - other) ** 2).sqrt()).alias(low.name),
            (gap + ((high - value) ** 2 + (other - other_low) ** 2).sqrt()).alias(high.name),
        ]
    name = free_name(MINUS, table.columns, "_")
    minus = pl.Series(name, [names.filter(is_baseline)[0]] * len(others), pl.String)
    return pl.DataFrame([*others[:, : len(by) + 1], minus, *gaps])
