"""Ratings as people write them: `4`, `2,5`, `4 stars` or `8/10`."""

import polars as pl

from seedlex.errors import InputError
from seedlex.tables.cells import trimmed

_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?"
_RATING = rf"(?i)^(?<value>{_NUMBER})\s*(?:(?:/|out of|of)\s*(?<top>[1-9]\d*(?:\.0)?))?\s*(?:stars?|★)?$"
_MISSING_CODES = {99.0, -99.0, 999.0, -999.0, 9999.0, -9999.0}
_TOP_OF_SHORT_SCALES = 10
_THOUSANDS = r"^-?[1-9]\d{0,2},\d{3}$"


class RatingScale:
    """Puts a column's ratings on one scale through all batches: the commonest in the first batch that names one."""

    def __init__(self) -> None:
        self._tops: list[float] = []
        self._has_bare_numbers = False

    def values(self, cells: pl.Series) -> pl.Series:
        """Null where a cell is no rating."""
        values = self._on_one_scale(cells)
        _check_missing_codes(values)
        return values

    def _on_one_scale(self, cells: pl.Series) -> pl.Series:
        if cells.dtype.is_numeric():
            numbers = cells.cast(pl.Float64)
            return numbers.set(~numbers.is_finite().fill_null(True), None)
        _check_commas(trimmed(cells))
        value, top = _parts(cells)
        named = top.drop_nulls().value_counts().sort("count", "top", descending=True)["top"]
        self._tops += [each for each in named if each not in self._tops]
        self._has_bare_numbers |= value.count() > top.count()
        if len(self._tops) > 1 and self._has_bare_numbers:
            raise InputError(
                f"The column {cells.name!r} has ratings out of {self._tops[0]:g}, out of {self._tops[1]:g}, and bare "
                f"numbers. Write each with its scale, as in 4/{self._tops[0]:g}."
            )
        return ((value * self._tops[0] / top).fill_null(value) if self._tops else value).alias(cells.name)


def are_ratings(cells: pl.Series) -> pl.Series:
    return _parts(cells)[0].is_not_null()


def _parts(cells: pl.Series) -> list[pl.Series]:
    """Each rating's value, and the top of its scale if it names one."""
    text = trimmed(cells).str.normalize("NFKC").str.replace(",", ".", literal=True).str.replace("−", "-")
    return text.str.extract_groups(_RATING).struct.unnest().cast(pl.Float64, strict=False).get_columns()


def _check_commas(text: pl.Series) -> None:
    with_commas = text.filter(text.str.contains(r"^-?\d+,\d+$"))
    if len(with_commas) and with_commas.str.contains(_THOUSANDS).all():
        raise InputError(
            f"In the column {text.name!r}, the comma of {with_commas[0]!r} may mark thousands or decimals. "
            "Write a point for decimals, and nothing for thousands."
        )


def _check_missing_codes(values: pl.Series) -> None:
    """Statistics programs write nines for a missing value, far outside the scale."""
    distinct = set(values.drop_nulls().unique())
    codes = {9.0} if distinct == {0, 1, 9} else distinct & _MISSING_CODES
    others = distinct - codes
    if codes and len(others) > 1 and max(map(abs, others)) <= _TOP_OF_SHORT_SCALES:
        raise InputError(
            f"The ratings in {values.name!r} run from {min(others):g} to {max(others):g}, but some are {max(codes):g}. "
            "If that marks a missing value, empty those cells."
        )
