"""The neutral names of groups of people, and a few insults to tell a blocklist by."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from seedlex.runtime.arrays import Flags
from seedlex.text.wildcards import EntryIndex


@cache
def _lists() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("groups.toml").read_text("utf-8"))


def group_names(language: str) -> list[str]:
    """As lexicon entries. A language without a list of its own has the English names, which many borrow."""
    names = _lists()["names"]
    return [name.replace("_", " ") for name in names.get(language, names["en"]).split()]


def holds_group_name(keys: list[str], language: str) -> Flags:
    """For each folded term: it is one, or one of its words is."""
    terms = pl.Series(keys, dtype=pl.String)
    words = terms.str.split(" ").to_frame("word").with_row_index("row").explode("word")
    listed = EntryIndex(pl.Series(group_names(language), dtype=pl.String))
    holds = np.zeros(len(terms), bool)
    holds[listed.fitting(terms)["text"]] = True
    holds[words["row"].gather(listed.fitting(words["word"])["text"])] = True
    return holds


def insults() -> list[list[str]]:
    """A list for each kind."""
    return [kind.split() for kind in _lists()["insults"]]
