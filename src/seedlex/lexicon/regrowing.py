"""Join what was just learned with a person's earlier lexicon: all of it, or some categories during a review."""

from collections.abc import Sequence

import polars as pl

from seedlex.lexicon import proposals, verdicts
from seedlex.lexicon.changes import Changes
from seedlex.lexicon.columns import COLUMNS, by_category
from seedlex.lexicon.conditions import CONDITIONS, ID
from seedlex.lexicon.edits import keep_edits
from seedlex.lexicon.lexicon import Lexicon
from seedlex.lexicon.proposals import LexiconData
from seedlex.runtime.progress import log

_SUGGESTS = "suggests"  # in a run record: the run only made suggestions for a finished dictionary
_status = pl.col("status")


def with_edits(
    new: Lexicon, old: Lexicon, *, among: pl.Series | None = None, seeds_were_given: bool = False
) -> Lexicon:
    """As `edits.keep_edits`."""
    table, run = keep_edits(
        LexiconData(new.table, new.run), LexiconData(old.table, old.run), among=among, seeds_were_given=seeds_were_given
    )
    return Lexicon(table, run=run)


def as_proposed(lexicon: Lexicon, further: Sequence[str] = ()) -> Lexicon:
    """As `proposals.as_proposed`."""
    table, run = proposals.as_proposed(LexiconData(lexicon.table, lexicon.run), further)
    return Lexicon(table, run=run)


def finish_learning(new: Lexicon, source: Lexicon) -> Lexicon:
    """A learner's last step: record `new` as its own work, and keep what a person did to the seeds' `source`."""
    if doubt := Changes(LexiconData(source.table, source.run)).doubt():
        log.info(f"{doubt} in the seeds. Their verdicts, notes and typed rows are kept.")
    return with_edits(as_proposed(new, [*CONDITIONS, ID]), source, seeds_were_given=True)


def is_finished(lexicon: Lexicon) -> bool:
    """Whether a lexicon is somebody's dictionary, and not a learner's proposal."""
    run, table = lexicon.run or {}, lexicon.table
    if "seeds" in run:
        return bool(run.get(_SUGGESTS))
    before = proposals.statuses_before(LexiconData(table, lexicon.run))
    return "learned" not in before.fill_null(table["status"])


def regrown(lexicon: Lexicon, grown: Lexicon, categories: Sequence[str]) -> Lexicon:
    """`lexicon` with the proposals of `grown` in place of its own, in these categories alone.

    A finished dictionary gets them as `suggested`, and so counts just what it did. `lexicon` may have had verdicts
    given or cleared since `grown` was learned from it.
    """
    table = verdicts.close_list(lexicon.table)
    is_chosen = pl.col("category").is_in(categories).fill_null(False)
    if is_finished(lexicon):
        replaced = table.select(is_chosen & _status.eq_missing("suggested")).to_series()
        fresh = _without(grown, is_chosen & (_status == "learned"), lexicon, ~replaced).select(*COLUMNS)
        suggested = LexiconData(fresh.with_columns(status=pl.lit("suggested")), {**(grown.run or {}), _SUGGESTS: True})
        fresh, run = proposals.as_proposed(suggested)
    else:
        replaced = table.select(is_chosen).to_series()
        is_unjudged = ~table["status"].is_in(verdicts.VERDICTS).fill_null(True)
        judged = _without(grown, is_chosen & _status.is_in(verdicts.VERDICTS), lexicon, is_unjudged)
        others = grown.table.filter(is_chosen & ~_status.is_in(verdicts.VERDICTS))
        fresh = pl.concat([others.filter(_status == "seed"), judged, others.filter(_status != "seed")])
        run = dict(grown.run or {})
    merged = with_edits(Lexicon(fresh, run=run), lexicon, among=replaced)
    rows = pl.concat([table.filter(~replaced), merged.table], how="diagonal_relaxed")
    places = {name: place for place, name in enumerate(lexicon.categories)}
    in_order = rows.sort(pl.col("category").replace_strict(places, default=len(places)), maintain_order=True)
    return Lexicon(by_category(in_order), run=merged.run).with_language(lexicon.language or merged.language)


def _without(grown: Lexicon, wanted: pl.Expr, lexicon: Lexicon, present: pl.Series) -> pl.DataFrame:
    """The wanted rows of `grown`, but for the entries among the `present` rows of `lexicon`."""
    taken = lexicon.table.select("category", key=lexicon.keys).filter(present)
    rows = grown.table.with_columns(grown.keys.alias("#key")).filter(wanted)
    rows = rows.join(
        taken, left_on=["category", "#key"], right_on=["category", "key"], how="anti", maintain_order="left"
    )
    return rows.drop("#key")
