"""Seeds: the categories to grow, and the terms that pull and push each."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeAlias

import polars as pl

from seedlex.errors import InputError
from seedlex.lexicon import DEFAULT_CATEGORY, Lexicon
from seedlex.lexicon.poles import named_sign
from seedlex.tables import read_text

PRESETS = {path.stem: path for path in sorted(Path(__file__).with_name("presets").glob("*.toml"))}
SeedSource: TypeAlias = "str | Path | Mapping[str, Any] | Iterable[str] | Lexicon | Seeds"
_INLINE_EXAMPLE = '"food: pizza, soup; tone: kind, warm / rude, cold"'


@dataclass(frozen=True)
class Category:
    name: str
    dimension: str | None
    sign: int
    """-1 for the negative pole of a dimension, otherwise +1."""
    opposite: str | None
    terms: list[str]
    """Seed and accepted terms, which pull."""
    rejected: list[str]
    """Rejected terms, which push."""


class Seeds:
    """Categories with their seeds.

    `lexicon` holds the rows to carry into a result (seeds and verdicts), and `source` all the rows that were given.
    """

    def __init__(self, source: Lexicon) -> None:
        self.source = source
        rows = source.resolved()
        judged = rows["status"].is_in(["seed", "accepted", "rejected"])
        # A row without a status is accepted when it is matched, and a seed when it is grown from.
        rows = rows.with_columns(source.table["status"].fill_null("seed")).filter(judged)
        self.lexicon = Lexicon(rows)
        self.categories = list(_categories(source, rows))
        if not self.categories:
            raise InputError("There are no seeds. In a lexicon, seeds are the rows whose status is seed or accepted.")

    @classmethod
    def load(cls, source: SeedSource, *, encoding: str | None = None) -> Seeds:
        """Take a preset's name, a TOML file, a sheet, a lexicon, a dict shaped like the TOML, or an inline string."""
        if isinstance(source, Seeds):
            return source
        if isinstance(source, Lexicon):
            return cls(source)
        if isinstance(source, str | Path):
            return cls(_read(source, encoding))
        return cls(_from_mapping(source if isinstance(source, Mapping) else {DEFAULT_CATEGORY: list(source)}))


def _read(source: str | Path, encoding: str | None) -> Lexicon:
    path = PRESETS.get(str(source), Path(source))
    if path.suffix.lower() == ".toml":
        try:
            return _from_mapping(tomllib.loads(read_text(path, encoding=encoding)))
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise InputError(f'{path} is not valid TOML: {error}. A line looks like: food = ["soup"]') from None
    if len(str(path)) < 250 and path.exists():
        return Lexicon.load(path, encoding=encoding)
    if re.search("[:=,]", str(source)):
        return _from_mapping(_parse_inline(str(source)))
    near = "".join(f" Did you mean {name}?" for name in get_close_matches(str(source), PRESETS, n=1))
    raise InputError(
        f"The seeds {str(source)!r} are not a file, a preset ({', '.join(PRESETS)}) "
        f"or a list such as {_INLINE_EXAMPLE}.{near}"
    )


def _parse_inline(text: str) -> dict[str, Any]:
    seeds: dict[str, Any] = {}
    for part in filter(str.strip, text.split(";")):
        name, terms = ([DEFAULT_CATEGORY, *re.split("[:=]", part, maxsplit=1)])[-2:]
        seeds[name.strip()] = [term.strip() for term in terms.split(",") if term.strip()]
    return seeds


def _from_mapping(seeds: Mapping[str, Any]) -> Lexicon:
    rows = []
    for name, value in seeds.items():
        if not isinstance(value, Mapping):
            rows += _rows(name, value, None, 1)
        elif len(value) == 2:
            for pole, sign in zip(value, (1, -1), strict=True):
                rows += _rows(pole, value[pole], name, named_sign(pole) or sign)
        else:
            raise InputError(f"The dimension {name!r} needs two lists, its positive pole first, but has {len(value)}.")
    return Lexicon(rows)


def _rows(category: str, terms: Any, dimension: str | None, sign: int) -> list[dict[str, object]]:
    shared = {"category": category, "dimension": dimension, "weight": sign, "confidence": 1, "status": "seed"}
    return [{"term": term, **shared} for term in dict.fromkeys(terms)]


def _categories(source: Lexicon, rows: pl.DataFrame) -> Iterator[Category]:
    pulling, pushing = rows.filter(pl.col("status") != "rejected"), rows.filter(status="rejected")
    names = pulling["category"].unique(maintain_order=True).to_list()
    poles = {pole: (dimension, both) for dimension, both in source.dimensions.items() for pole in both}
    for name in names:
        dimension, both = poles.get(name, (None, [name]))
        opposite = next((pole for pole in both if pole != name and pole in names), None)
        rejected = pushing.filter(pl.col("category").fill_null(name) == name)["term"].to_list()
        terms = pulling.filter(category=name)["term"].to_list()
        yield Category(name, dimension, 1 if both[0] == name else -1, opposite, terms, rejected)
