"""The one lexicon type that every step reads and writes."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import polars as pl

from seedlex.lexicon.columns import DEFAULT_CATEGORY, as_frame, standardise
from seedlex.lexicon.poles import pole_signs
from seedlex.lexicon.run_record import read_run, write_run
from seedlex.tables import LINE, read_table, write_table


class Lexicon:
    """Terms with their categories, weights and verdicts."""

    def __init__(
        self, rows: pl.DataFrame | Iterable[Mapping[str, object]], *, run: dict[str, Any] | None = None
    ) -> None:
        self.table = standardise(as_frame(rows)).drop(LINE, strict=False)
        self.run = run

    @classmethod
    def from_terms(cls, terms: Iterable[str] | Mapping[str, Iterable[str]]) -> Lexicon:
        if not isinstance(terms, Mapping):
            return cls(pl.DataFrame({"term": pl.Series(list(terms), dtype=pl.String)}))
        return cls({"term": term, "category": name} for name, group in terms.items() for term in group)

    @classmethod
    def load(cls, path: str | Path, *, encoding: str | None = None) -> Lexicon:
        path = Path(path)
        rows = read_table(path, expect=["term"], encoding=encoding, numbered=True)
        return cls(standardise(rows, path), run=read_run(path))

    def save(self, path: str | Path) -> None:
        write_table(self.table, path)
        write_run(self.run, Path(path))

    def resolved(self) -> pl.DataFrame:
        """The table with blank categories, dimensions, weights, confidences and statuses filled in."""
        return self._resolved

    @cached_property
    def _resolved(self) -> pl.DataFrame:
        status = pl.col("status").fill_null("accepted")
        table = self.table.with_columns(
            status,
            pl.col("category").fill_null(pl.when(status != "rejected").then(pl.lit(DEFAULT_CATEGORY))),
            pl.col("confidence").fill_null(1.0),
        )
        poles = [(*pole, float(sign)) for pole, sign in pole_signs(table).items()]
        signs = pl.DataFrame(poles, {"dimension": pl.String, "category": pl.String, "sign": pl.Float64}, orient="row")
        keys = ["dimension", "category"]
        sign = table.select(keys).join(signs, on=keys, how="left", maintain_order="left")["sign"]
        return table.with_columns(pl.col("weight").fill_null(sign.fill_null(1.0)))

    @property
    def categories(self) -> list[str]:
        return self._resolved["category"].drop_nulls().unique(maintain_order=True).to_list()

    @property
    def dimensions(self) -> dict[str, list[str]]:
        signs = pole_signs(self._resolved)
        dimensions: dict[str, list[str]] = {dimension: [] for dimension, _ in signs}
        for dimension, category in sorted(signs, key=lambda pole: -signs[pole]):
            dimensions[dimension].append(category)
        return dimensions

    @cached_property
    def keys(self) -> pl.Series:
        """Each row's term as the tokeniser sees it. Rows with equal keys match the same text."""
        from seedlex.text.words import term_keys

        return pl.Series("key", term_keys(self.table["term"].to_list()), pl.String)

    def entries(self, term: str) -> pl.DataFrame:
        from seedlex.text.words import term_keys

        return self._resolved.filter(self.keys == term_keys([term])[0])

    def __contains__(self, term: object) -> bool:
        return isinstance(term, str) and bool((~self.entries(term)["status"].is_in(["rejected", "pruned"])).any())

    def __len__(self) -> int:
        return self.table.height


def as_lexicon(source: Lexicon | str | Path) -> Lexicon:
    return source if isinstance(source, Lexicon) else Lexicon.load(source)
