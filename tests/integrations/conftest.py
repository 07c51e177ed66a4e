from pathlib import Path

import polars as pl
import pytest

from seedlex import Lexicon


@pytest.fixture
def lexicon():
    poles = {"positive": ["friendly", "clean", "great", "check in"], "negative": ["rude", "dirty", "broke*"]}
    return Lexicon({"term": term, "category": pole, "dimension": "sentiment"} for pole in poles for term in poles[pole])


@pytest.fixture
def reviews():
    return pl.read_csv(Path(__file__).parents[2] / "examples/reviews.csv")
