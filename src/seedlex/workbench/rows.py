"""A lexicon's entries as the page lists them."""

from typing import NamedTuple

import polars as pl

from seedlex.lexicon import Lexicon
from seedlex.lexicon.columns import VERDICT_FROM
from seedlex.lexicon.verdicts import is_term, list_number
from seedlex.workbench import spot_check, verdicts
from seedlex.workbench.index import TermIndex
from seedlex.workbench.reach import EntryMatches

_LEAST_DOUBT = 0.05  # so that a common term is worth a look, however sure the learner is
_SHOWN = ("term", "category", "weight", "confidence", "evidence")


class Draft(NamedTuple):
    """The lexicon at one moment, and what the last Grow did to it."""

    lexicon: Lexicon
    new: frozenset[str] = frozenset()
    """The ids of the terms that it proposed."""
    withdrawn: pl.DataFrame | None = None
    """The rows that it no longer proposed."""


class Listing:
    def __init__(self, index: TermIndex) -> None:
        self._index = index
        self._draws: dict[int, pl.DataFrame] = {}  # by the number of the list

    def of(self, draft: Draft) -> tuple[pl.DataFrame, EntryMatches]:
        """A row for each entry, and what those entries find."""
        rows = _cells(draft)
        rows = (
            rows.hstack(self._index.facts(rows))
            # Of duplicate rows, a rejection counts, and otherwise the first.
            .sort(pl.col("state") != "rejected", maintain_order=True)
            .unique("id", keep="first", maintain_order=True)
        )
        entry_matches = EntryMatches(self._index, rows)
        counts, draws = entry_matches.counts(), self._drawn(rows["id"], list_number(draft.lexicon.table))
        withdrawn = [] if draft.withdrawn is None else self._index.ids(draft.withdrawn).to_list()
        doubt = (1 - pl.col("confidence").fill_null(1)).clip(lower_bound=_LEAST_DOUBT)
        rows = rows.with_columns(
            count=counts,
            draw=pl.when("proposed").then(draws),
            # The matches that are expected to be wrong: what a verdict on this term can mend.
            priority=doubt * counts,
            new=pl.col("id").is_in(list(draft.new)),
            withdrawn=pl.col("id").is_in(withdrawn),
        )
        return rows.drop("proposed"), entry_matches

    def _drawn(self, ids: pl.Series, number: int) -> pl.Series:
        """Each entry's place in the random order. Hashing them all at every verdict would be slow."""
        if (known := self._draws.get(number)) is not None:
            draws = ids.to_frame().join(known, on="id", how="left", maintain_order="left")["draw"]
            if not draws.has_nulls():
                return draws
        draws = pl.Series("draw", spot_check.draws(ids, number), pl.Int64)
        self._draws[number] = pl.DataFrame([ids, draws])
        return draws


def _cells(draft: Draft) -> pl.DataFrame:
    """What the lexicon itself says of each row, and then the withdrawn rows."""
    lexicon, table = draft.lexicon, draft.lexicon.table
    rows = table.select(
        *_SHOWN,
        verdicts.states(table),
        lexicon.log_odds,
        matches=lexicon.matching(),
        proposed=verdicts.proposed(table),
        sampled=pl.col(VERDICT_FROM).eq_missing("sample"),
    ).filter(table.select(is_term()).to_series())
    if draft.withdrawn is None:
        return rows
    gone = draft.withdrawn.select(*_SHOWN, state=pl.lit("withdrawn"), matches=False, proposed=False, sampled=False)
    return pl.concat([rows, gone], how="diagonal")
