from datetime import date, datetime

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import seedlex
from seedlex import InputError, Lexicon, Matcher
from seedlex.tables.dates import DateBins

WORDS = Lexicon.from_terms({"dirt": ["dirty"]})
FORMS = ["%F", "%F 10:30:00", "%FT10:30:00Z", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d/%m/%y", "%d %b %Y", "%B %d, %Y"]
FORMS += ["%B %Y", "%b-%Y", "%d-%b-%y", "%d.%m.%y"]


@given(st.lists(st.dates(date(1990, 1, 1), date(2040, 1, 1)), max_size=5), st.sampled_from(FORMS))
def test_any_way_to_write_dates_gives_their_months(days, form):
    days = [date(2024, 3, 17), *days]
    cells = pl.Series("day", [day.strftime(form) for day in days])
    assert DateBins().binned(cells).to_list() == [day.strftime("%Y-%m") for day in days]


@pytest.mark.parametrize("cells", [["1.2.10", "1.2.11"], ["north", "south"], [2023, 2024], ["2024-03", "2024-04"]])
def test_other_columns_stay(cells):
    assert DateBins().binned(pl.Series("x", cells)).to_list() == cells


@pytest.mark.parametrize(
    ("name", "cells", "message"),
    [
        ("day", ["03/04/2024", "05/04/2024"], "with the day or with the month"),
        ("day", ["2024-03-17", "2024-03-18", "soon"], "but also 'soon'"),
        ("shop:week", ["north"], "holds no dates"),
    ],
)
def test_what_is_not_evident_gets_a_message(name, cells, message):
    with pytest.raises(InputError, match=message):
        DateBins().binned(pl.Series(name, cells))


DAYS = [datetime(2024, 3, 17, 9), datetime(2024, 3, 18, 9), datetime(2024, 3, 19, 9)]
TEXTS = ["a dirty room, I hate it", "a dirty floor", "a clean room"]
CALLS = {
    "score": lambda texts, by: Matcher(WORDS).score(texts, by=by),
    "classify": lambda texts, by: Matcher(WORDS).classify(texts, by=by),
    "emotions": lambda texts, by: seedlex.emotions(texts, by=by),
    "frequencies": lambda texts, by: seedlex.frequencies(texts, by=by),
    "problems": lambda texts, by: seedlex.problems(texts, lexicon=WORDS, by=by).table_by,
}


@pytest.mark.parametrize("call", CALLS)
@pytest.mark.parametrize("source", ["frame", "csv", "jsonl", "parquet"])
def test_every_comparison_bins_dates_alike(call, source, tmp_path):
    texts = table = pl.DataFrame({"text": TEXTS, "day": DAYS})
    if source != "frame":
        texts = tmp_path / f"texts.{source}"
        {"csv": table.write_csv, "jsonl": table.write_ndjson, "parquet": table.write_parquet}[source](texts)
    assert set(CALLS[call](texts, "day:week").to_series()) == {"2024-03-11", "2024-03-18"}
