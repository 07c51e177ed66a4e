"""Which values of a column name the same group, as `Hotel` and `hotel ` do."""

import polars as pl

from seedlex.errors import first_few
from seedlex.runtime.progress import log
from seedlex.tables.cells import name_keys, stripped
from seedlex.tables.dates import DateBins

_NAMED = 5  # spellings in the note


def group_keys(values: pl.Series) -> pl.Series:
    """What the spellings of one group share, or null for a blank. Only text has spellings."""
    if values.dtype not in (pl.String, pl.Categorical):
        return values
    return name_keys(values)


def are_group(values: pl.Series, name: object) -> pl.Series:
    """Which values are a spelling of this group's name."""
    key: str | None = group_keys(pl.Series([str(name)])).item()
    return group_keys(values.cast(pl.String)).eq_missing(key)


class GroupSpellings:
    """Spells each group of a column in one way through all batches: the commonest in the first batch that has it.

    A date's group is its period.
    """

    def __init__(self) -> None:
        self._names: dict[str, str] = {}
        self._has_noted, self._dates = False, DateBins()

    def unified(self, values: pl.Series) -> pl.Series:
        if values.dtype not in (pl.String, pl.Categorical):
            return self._dates.binned(values)
        trimmed = self._dates.binned(stripped(values))
        counts = trimmed.to_frame("spelling").drop_nulls().group_by("spelling", maintain_order=True).len()
        spellings = counts.sort("len", descending=True, maintain_order=True)["spelling"]
        others = {
            spelling: name
            for spelling, key in zip(spellings.to_list(), group_keys(spellings).to_list(), strict=True)
            if (name := self._names.setdefault(key, spelling)) != spelling
        }
        if others and not self._has_noted:
            self._has_noted = True
            merged = first_few([f"{spelling!r} as {name!r}" for spelling, name in others.items()], limit=_NAMED)
            log.info(f"The column {values.name!r} spells a group in several ways. Counting {', '.join(merged)}.")
        return trimmed.replace(others).cast(values.dtype)
