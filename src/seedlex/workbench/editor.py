"""The changes that the page makes to a lexicon's rows, with a note of where each verdict came from."""

from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from seedlex.errors import InputError
from seedlex.lexicon import Lexicon, verdicts
from seedlex.lexicon.columns import VERDICT_FROM, by_category
from seedlex.lexicon.conditions import CONDITIONS
from seedlex.lexicon.proposals import LexiconData, statuses_before, with_statuses_before
from seedlex.lexicon.regrowing import regrown
from seedlex.lexicon.verdicts import Verdict
from seedlex.workbench.index import TermIndex

_status = pl.col("status")
_origin = pl.col(VERDICT_FROM)
_MOVED = "moved from "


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


def cleared(lexicon: Lexicon, chosen: pl.Series) -> pl.DataFrame:
    """Take verdicts back, and the note of their origin."""
    table = lexicon.table
    changing = chosen & table["status"].is_in(verdicts.VERDICTS).fill_null(False)
    is_typed = _origin.eq_missing("own") & _status.is_null()
    table = verdicts.cleared(table, changing, statuses_before(LexiconData(table, lexicon.run)))
    return table.with_columns(pl.when(~pl.lit(changing) | is_typed).then(_origin).alias(VERDICT_FROM))


def judge(lexicon: Lexicon, chosen: pl.Series, verdict: Verdict, *, sampled: bool = False) -> Lexicon:
    """Give a verdict, and note its origin: `list`, `sample`, or `own` for a term outside the list."""
    table, is_settled = lexicon.table, _status.eq_missing(verdict)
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
    status = pl.when(changing).then(pl.lit(verdict)).otherwise(_status)
    run = with_statuses_before(lexicon.run, table.filter(changing, ~_status.is_in(verdicts.VERDICTS)))
    return Lexicon(table.with_columns(origin.alias(VERDICT_FROM), status=status), run=run)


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
        lexicon, chosen = self._chosen(draft, ids)
        if verdict != "rejected" and lexicon.table["category"].filter(chosen).has_nulls():
            raise InputError("A term that is rejected for every category needs one first. Use Move.")
        if verdict is None:
            chosen = self._before_move(lexicon.table, chosen)
            judged = Lexicon(cleared(lexicon, chosen), run=lexicon.run)
        else:
            judged = judge(lexicon, chosen, verdict, sampled=sampled)
        return draft._replace(
            lexicon=judged if verdict in ("rejected", "dropped") else self._alone(judged, chosen, verdict)
        )

    def _before_move(self, table: pl.DataFrame, chosen: pl.Series) -> pl.Series:
        """A row that was moved in stands for the rejected one that it came from."""
        facts = self._index.facts(table)
        home = table.select(pl.when(_origin == "own").then(pl.col("evidence").str.extract(f"^{_MOVED}(.+)$")))
        source = home.to_series() + "\t" + facts["key"]
        is_moved = chosen & source.is_in(facts["id"].filter(table["status"] == "rejected").implode()).fill_null(False)
        return (chosen & ~is_moved) | facts["id"].is_in(source.filter(is_moved).implode())

    def _alone(self, lexicon: Lexicon, chosen: pl.Series, verdict: Verdict | None) -> Lexicon:
        """Clearing a moved term takes the move back. Accepting a term in one pole takes it from the other."""
        written = lexicon.table["status"].fill_null("seed")
        rows = lexicon.resolved().with_columns(self._index.facts(lexicon.table)["key"], written, chosen=chosen)
        own = rows.filter("chosen").select(
            "key", home="category", own_dimension="dimension", sign=pl.col("weight").sign()
        )
        twins = rows.with_row_index("row").filter(~pl.col("chosen")).join(own, on="key")
        was_moved = pl.col("evidence").eq_missing(_MOVED + pl.col("home")) & _origin.eq_missing("own")
        is_opposite = (pl.col("dimension") == pl.col("own_dimension")) & (pl.col("weight") * pl.col("sign") < 0)
        twins = twins.filter(was_moved if verdict is None else is_opposite & verdicts.matches())
        places = pl.int_range(len(rows), eager=True)
        is_twin, is_moved = (places.is_in(own["row"].implode()) for own in (twins, twins.filter(was_moved)))
        if not is_twin.any():
            return lexicon
        lexicon = judge(lexicon, is_twin & ~is_moved, "rejected")
        return Lexicon(lexicon.table.filter(~is_moved), run=lexicon.run)

    def move(self, draft: Draft, ids: Sequence[str], category: str, *, sampled: bool) -> Draft:
        """Reject the terms where they are, which tells Grow as much, and accept them in `category`."""
        lexicon, chosen = self._chosen(draft, ids)
        stated = [name for name in CONDITIONS if name in lexicon.table.columns]
        terms = lexicon.table.filter(chosen).select("term", *stated, evidence=_MOVED + pl.col("category"))
        lexicon = judge(lexicon, chosen, "rejected", sampled=sampled)
        # A rejection that holds for every category would hold for the new one too.
        lexicon = Lexicon(lexicon.table.filter(~(chosen & lexicon.table["category"].is_null())), run=lexicon.run)
        return draft._replace(lexicon=self._place(lexicon, terms, category, "accepted"))

    def add(self, draft: Draft, term: str, category: str, verdict: Verdict) -> Draft:
        terms = Lexicon([{"term": term, "evidence": "typed in review"}]).table.select("term", "evidence")
        return draft._replace(lexicon=self._place(draft.lexicon, terms, category, verdict))

    def merge(self, draft: Draft, grown: Lexicon, categories: Sequence[str]) -> Draft:
        """Swap the unjudged proposals of these categories for those of `grown`, and note which came and went."""
        lexicon = regrown(draft.lexicon, grown, categories)
        before = _awaiting(draft.lexicon)
        old, new = self._index.ids(before), self._index.ids(_awaiting(lexicon))
        return Draft(lexicon, frozenset(new) - set(old), before.filter(~old.is_in(new.implode())))

    def _chosen(self, draft: Draft, ids: Sequence[str]) -> tuple[Lexicon, pl.Series]:
        """The lexicon, and which of its rows are meant. A withdrawn term comes back to get its verdict."""
        lexicon, table = draft.lexicon, draft.lexicon.table
        if draft.withdrawn is not None:
            gone = self._index.ids(draft.withdrawn)
            back = draft.withdrawn.filter(gone.is_in(ids) & ~gone.is_in(self._index.ids(table).implode()))
            if back.height:
                back = back.with_columns(pl.lit("own").alias(VERDICT_FROM))  # It is not of the present list.
                lexicon = Lexicon(by_category(pl.concat([table, back], how="diagonal_relaxed")), run=lexicon.run)
        return lexicon, self._index.ids(lexicon.table).is_in(ids)

    def _place(self, lexicon: Lexicon, terms: pl.DataFrame, category: str, verdict: Verdict) -> Lexicon:
        """Give `terms` (term, evidence) a verdict in a category, whether or not they are in it already."""
        category = category.strip()
        if not category:
            raise InputError("A category needs a name.")
        facts = self._index.facts(terms.with_columns(category=pl.lit(category)))
        if (facts["key"] == "").any():
            raise InputError("A term needs at least one word or mark.")
        ids = self._index.ids(lexicon.table)
        new = facts["id"].is_first_distinct() & ~facts["id"].is_in(ids.implode())
        lexicon = judge(lexicon, ids.is_in(facts["id"].implode()), verdict)
        table = append(lexicon.table, terms.with_columns(facts["count"]).filter(new), category, verdict)
        placed = Lexicon(table, run=lexicon.run)
        if verdict != "accepted":
            return placed
        return self._alone(placed, self._index.ids(placed.table).is_in(facts["id"].implode()), verdict)


def _awaiting(lexicon: Lexicon) -> pl.DataFrame:
    return lexicon.table.filter(states(lexicon.table) == "open")
