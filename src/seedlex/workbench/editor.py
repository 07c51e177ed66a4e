"""The changes that the page makes to a lexicon's rows, with a note of where each verdict came from."""

from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from seedlex.errors import InputError
from seedlex.lexicon import Lexicon, verdicts
from seedlex.lexicon.columns import VERDICT_FROM, by_category
from seedlex.lexicon.regrowing import regrown
from seedlex.lexicon.verdicts import Verdict
from seedlex.workbench.index import TermIndex

_status = pl.col("status")
_origin = pl.col(VERDICT_FROM)


def reviewable(lexicon: Lexicon) -> pl.DataFrame:
    """With the origin column, and with categories spelled out, since a blank one changes meaning when rejected."""
    table = lexicon.table.with_columns(lexicon.resolved()["category"])
    return table if VERDICT_FROM in table else table.with_columns(pl.lit(None, pl.String).alias(VERDICT_FROM))


def states(table: pl.DataFrame) -> pl.Expr:
    """Each row as the page sees it: `open` if it awaits a verdict, or else its status."""
    is_open = _status.is_null() | _status.is_in(["learned", "suggested"]) | verdicts.is_fitted(table)
    return pl.when(is_open).then(pl.lit("open")).otherwise(_status).alias("state")


def proposed(table: pl.DataFrame) -> pl.Expr:
    """The present list: what a learner or a dictionary put forward, judged or not. Precision is a share of these."""
    is_aside = states(table).is_in(["seed", "pruned", "excluded", "hint", "base"]) | _origin.eq_missing("own")
    return ~is_aside & verdicts.earlier_list().is_null() & pl.col("category").is_not_null()


def judge(table: pl.DataFrame, chosen: pl.Series, verdict: Verdict | None, *, sampled: bool = False) -> pl.DataFrame:
    """Give or clear a verdict, and note its origin: `list`, `sample`, or `own` for a term outside the list."""
    if verdict is None:
        changing = chosen & table["status"].is_in(verdicts.VERDICTS).fill_null(False)
        is_typed = _origin.eq_missing("own") & _status.is_null()
        cleared = verdicts.judge(table, pl.lit(changing), None)
        return cleared.with_columns(pl.when(~pl.lit(changing) | is_typed).then(_origin).alias(VERDICT_FROM))
    is_settled = _status.eq_missing(verdict)
    if verdict == "accepted":
        is_settled |= states(table) == "seed"
    changing = chosen & ~table.select(is_settled).to_series()
    origin = (
        pl.when(~pl.lit(changing) | verdicts.earlier_list().is_not_null() | _origin.eq_missing("sample"))
        .then(_origin)
        .when(~proposed(table))
        .then(pl.lit("own"))
        .otherwise(pl.lit("sample" if sampled else "list"))
    )
    origins = table.select(origin.alias(VERDICT_FROM))
    return verdicts.judge(table, pl.lit(changing), verdict).with_columns(origins)


def append(table: pl.DataFrame, terms: pl.DataFrame, category: str, verdict: Verdict) -> pl.DataFrame:
    """Add `terms` (term, count, evidence) to a category, with its dimension and its pole's sign."""
    dimension = table.filter(category=category)["dimension"].drop_nulls().first()
    shared = {"category": category, "dimension": dimension, "status": verdict, VERDICT_FROM: "own"}
    rows = terms.with_columns(pl.lit(value, pl.String).alias(name) for name, value in shared.items())
    longer = Lexicon(pl.concat([table, rows.with_columns(confidence=1.0)], how="diagonal"))
    signs = longer.resolved()["weight"].tail(len(rows))
    return longer.with_language(Lexicon(table).language).table.with_columns(pl.concat([table["weight"], signs]))


class Draft(NamedTuple):
    """The lexicon at one moment, and what the last Grow did to it."""

    lexicon: Lexicon
    new: frozenset[str] = frozenset()
    """The ids of the terms that it proposed."""
    withdrawn: pl.DataFrame | None = None
    """The rows that it no longer proposed."""


class Editor:
    def __init__(self, index: TermIndex) -> None:
        self._index = index

    def judge(self, draft: Draft, ids: Sequence[str], verdict: Verdict | None, *, sampled: bool) -> Draft:
        table, chosen = self._chosen(draft, ids)
        if verdict != "rejected" and table["category"].filter(chosen).has_nulls():
            raise InputError("A term that is rejected for every category needs one first. Use Move.")
        return _with_table(draft, judge(table, chosen, verdict, sampled=sampled))

    def move(self, draft: Draft, ids: Sequence[str], category: str, *, sampled: bool) -> Draft:
        """Reject the terms where they are, which tells Grow as much, and accept them in `category`."""
        table, chosen = self._chosen(draft, ids)
        terms = table.filter(chosen).select("term", evidence="moved from " + pl.col("category"))
        table = judge(table, chosen, "rejected", sampled=sampled)
        # A rejection that holds for every category would hold for the new one too.
        table = table.filter(~(chosen & table["category"].is_null()))
        return _with_table(draft, self._place(table, terms, category, "accepted"))

    def add(self, draft: Draft, term: str, category: str, verdict: Verdict) -> Draft:
        terms = Lexicon([{"term": term, "evidence": "typed in review"}]).table.select("term", "evidence")
        return _with_table(draft, self._place(draft.lexicon.table, terms, category, verdict))

    def merge(self, draft: Draft, grown: Lexicon, categories: Sequence[str]) -> Draft:
        """Swap the unjudged proposals of these categories for those of `grown`, and note which came and went."""
        lexicon = regrown(draft.lexicon, grown, categories)
        before = _awaiting(draft.lexicon)
        old, new = self._index.ids(before), self._index.ids(_awaiting(lexicon))
        return Draft(lexicon, frozenset(new) - set(old), before.filter(~old.is_in(new.implode())))

    def _chosen(self, draft: Draft, ids: Sequence[str]) -> tuple[pl.DataFrame, pl.Series]:
        """The table, and which of its rows are meant. A withdrawn term comes back to get its verdict."""
        table = draft.lexicon.table
        if draft.withdrawn is not None:
            gone = self._index.ids(draft.withdrawn)
            back = draft.withdrawn.filter(gone.is_in(ids) & ~gone.is_in(self._index.ids(table).implode()))
            if back.height:
                back = back.with_columns(pl.lit("own").alias(VERDICT_FROM))  # It is not of the present list.
                table = by_category(pl.concat([table, back], how="diagonal_relaxed"))
        return table, self._index.ids(table).is_in(ids)

    def _place(self, table: pl.DataFrame, terms: pl.DataFrame, category: str, verdict: Verdict) -> pl.DataFrame:
        """Give `terms` (term, evidence) a verdict in a category, whether or not they are in it already."""
        category = category.strip()
        if not category:
            raise InputError("A category needs a name.")
        facts = self._index.facts(terms.with_columns(category=pl.lit(category)))
        if (facts["key"] == "").any():
            raise InputError("A term needs at least one word or mark.")
        ids = self._index.ids(table)
        new = facts["id"].is_first_distinct() & ~facts["id"].is_in(ids.implode())
        table = judge(table, ids.is_in(facts["id"].implode()), verdict)
        return append(table, terms.with_columns(facts["count"]).filter(new), category, verdict)


def _with_table(draft: Draft, table: pl.DataFrame) -> Draft:
    return draft._replace(lexicon=Lexicon(table, run=draft.lexicon.run))


def _awaiting(lexicon: Lexicon) -> pl.DataFrame:
    return lexicon.table.filter(states(lexicon.table) == "open")
