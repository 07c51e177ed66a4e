"""The one rule by which a column of dates becomes groups."""

import polars as pl

from seedlex.errors import InputError
from seedlex.tables.cells import trimmed

PERIODS = {"day": ("1d", "%F"), "week": ("1w", "%F"), "month": ("1mo", "%Y-%m"), "year": ("1y", "%Y")}
"""How each is cut and written. A week is named by its Monday."""
DEFAULT_PERIOD = "month"
_TIME = r"(?:[ T,].*)?$"
_YEAR_FIRST = rf"^(?<year>\d{{4}})[-/.](?<month>\d{{1,2}})[-/.](?<day>\d{{1,2}}){_TIME}"
_YEAR_LAST = rf"^(?<first>\d{{1,2}})(?<mark>[-/.])(?<second>\d{{1,2}})[-/.](?<year>\d{{4}}|\d{{2}}){_TIME}"
# %B reads short names too. Each year has a form with %y first, since %Y would take 24 for the year 24.
_WITH_NAMES = ("%d %B %y", "%d %B %Y", "%B %d %y", "%B %d %Y")
_MONTHS = 12


def split_period(name: str) -> tuple[str, str | None]:
    """A column and its period, from a name such as `date:week`."""
    column, _, period = name.rpartition(":")
    return (column, period) if column and period in PERIODS else (name, None)


def are_periods(groups: pl.Series) -> bool:
    """Whether groups are named as `DateBins` names them, and so sort by time."""
    names = groups.drop_nulls().cast(pl.String)
    return len(names) > 0 and names.str.contains(r"^(19|20)\d\d(-\d\d){0,2}$").all()


class DateBins:
    """For the batches of one column. The first that has a value settles whether it holds dates, and their order."""

    def __init__(self) -> None:
        self._holds_dates: bool | None = None
        self._is_day_first: bool | None = None

    def _year_last(self, cells: pl.Series) -> pl.Series:
        parts = cells.str.extract_groups(_YEAR_LAST).struct.unnest()
        first, second = (parts[name].cast(pl.Int32) for name in ("first", "second"))
        is_dotted = parts["mark"] == "."
        # 1.2.10 is likelier a version than a date.
        is_short = (parts["first"] + parts["second"]).str.len_chars() < len("0102")
        year = parts["year"].set((is_dotted & is_short & (parts["year"].str.len_chars() == 2)).fill_null(False), None)
        if self._is_day_first is None and 2 * year.count() > cells.count():
            if not ((first > _MONTHS) | (second > _MONTHS) | is_dotted).any():
                raise InputError(
                    f"In the column {cells.name!r}, dates such as {cells.filter(year.is_not_null())[0]} may begin "
                    "with the day or with the month. Write them as 2024-03-17."
                )
            self._is_day_first = not (second > _MONTHS).any()
        day, month = (first, second) if self._is_day_first else (second, first)
        written = pl.select(pl.concat_str(day, month, year, separator=" ")).to_series()
        short = written.str.to_date("%d %m %y", strict=False)
        return short.fill_null(written.str.to_date("%d %m %Y", strict=False)).rename(cells.name)

    def _dates(self, values: pl.Series) -> pl.Series:
        if values.dtype in (pl.Date, pl.Datetime):
            return values.dt.date()
        if values.dtype not in (pl.String, pl.Categorical):
            return pl.repeat(None, len(values), dtype=pl.Date, eager=True)
        cells = values.cast(pl.String).unique(maintain_order=True)
        ordered = cells.str.extract_groups(_YEAR_FIRST).struct.unnest().select(pl.concat_str(pl.all(), separator="-"))
        dates = ordered.to_series().str.to_date("%Y-%m-%d", strict=False).fill_null(self._year_last(cells))
        spaced = cells.str.replace_all(r"[-, ]+", " ").str.replace(r"^(\p{L}+ \d{4})$", "1 $1")  # as for March 2024
        for form in _WITH_NAMES:
            dates = dates.fill_null(spaced.str.to_date(form, strict=False))
        return values.cast(pl.String).replace_strict(cells, dates, default=None, return_dtype=pl.Date)

    def binned(self, values: pl.Series) -> pl.Series:
        """Each date's period, which the column's name may state. Other columns stay as they are."""
        column, period = split_period(values.name)
        if self._holds_dates is False or values.dtype.is_nested() or not values.count():
            return values.cast(pl.String) if self._holds_dates else values
        dates = self._dates(values)
        if self._holds_dates is None:
            is_binned = period is not None and are_periods(values)
            self._holds_dates = 2 * dates.count() > trimmed(values).count()
            if period and not (self._holds_dates or is_binned):
                raise InputError(f"The column {column!r} holds no dates such as 2024-03-17, so it has no {period}s.")
        if not self._holds_dates:
            return values
        if len(odd := trimmed(values).filter(dates.is_null()).drop_nulls()):
            raise InputError(f"The column {column!r} holds dates, but also {odd[0]!r:.40}. Mend or empty such cells.")
        every, form = PERIODS[period or DEFAULT_PERIOD]
        return dates.dt.truncate(every).dt.to_string(form).rename(values.name)
