"""Learning again keeps what a person did to the earlier lexicon."""

from collections import Counter
from collections.abc import Sequence

import polars as pl

from seedlex.errors import first_few, warn
from seedlex.lexicon import proposals, verdicts
from seedlex.lexicon.changes import ENTRY, Changes, keyed, keyed_proposals, marked_deleted
from seedlex.lexicon.columns import (
    COLUMNS,
    LANGUAGE,
    LOG_ODDS,
    VERDICT_FROM,
    by_category,
    is_number_column,
    language_of,
    set_aside,
    standardise,
    with_language,
)
from seedlex.lexicon.proposals import BEFORE_VERDICTS, NUMBERS, PROPOSED, LexiconData
from seedlex.lexicon.run_record import SPOT_CHECKS

_EDITS = ("status", *NUMBERS)
_status = pl.col("status")
_is_edited = pl.any_horizontal(f"#own {name}" for name in _EDITS)


def keep_edits(
    new: LexiconData, old: LexiconData, *, among: pl.Series | None = None, seeds_were_given: bool = False
) -> LexiconData:
    """`new` with the verdicts, the changes by hand and the user's columns of `old`.

    A row that holds only a user's note, and was not learned again, stays as `pruned`. With `seeds_were_given`, the
    seeds of a plain list are the run's input, which a later run may replace. `among` marks the rows of `old` that `new`
    is to replace, if not all.
    """
    old = old._replace(table=_without_clashes(verdicts.close_list(old.table), new.table))
    changes = Changes(old)
    # What another learner wrote in a column that this one does not fill is kept like a note.
    unfilled = [name for name in own_columns(old.table) if name not in new.table.columns]
    work = persons_work(old, changes, seeds_were_given=seeds_were_given, as_notes=unfilled)
    own = [*own_columns(old.table), *{VERDICT_FROM} & set(old.table.columns)]
    renamed = _renamings(changes, set(new.table["category"]))
    has_seeds = "seeds" in (new.run or {})
    rows = keyed(new.table.with_columns(pl.col("category").replace(renamed))).unique(
        ENTRY, keep="first", maintain_order=True
    )
    rows = _without_deleted(_without_overruled(rows, work), changes, has_seeds)

    # Where an entry was edited twice, a rejection counts first, then any other verdict.
    ranked = work.sort(
        _status.ne_missing("rejected"), ~pl.col("#own status"), verdicts.is_proposal(), maintain_order=True
    )
    first = ranked.unique(ENTRY, keep="first", maintain_order=True)
    was = rows.select(ENTRY).join(first, on=ENTRY, how="left", nulls_equal=True, maintain_order="left")
    refused = rows.filter(_status == "seed", was["status"] == "rejected")["term"].to_list()
    if refused and (new.run or {}).get("seeds"):
        warn("These seeds were rejected in the earlier lexicon, and stay rejected there:", first_few(refused))

    left = work.filter(~pl.col("#row").is_in(was["#row"].drop_nulls().to_list()))
    carried = _withdrawn(left if among is None else left.filter(among.gather(left["#row"])))
    merged = by_category(pl.concat([_with_edits(rows, was, own), carried], how="diagonal"), "#category")
    kept = dict.fromkeys([*new.table.columns, *old.table.columns])
    run = new.run
    if run is not None:
        run = run | {name: value for name, value in (old.run or {}).items() if name in (SPOT_CHECKS, BEFORE_VERDICTS)}
    if run is not None and PROPOSED in run:
        untouched = changes.rows.clear() if among is None else changes.rows.filter(~among)
        staying = pl.concat(part[ENTRY] for part in (carried, untouched, changes.deleted))
        fresh = keyed_proposals(new).with_columns(pl.col("category", "#category").replace(renamed))
        earlier = marked_deleted(changes.record, changes.deleted).unique(ENTRY, keep="first", maintain_order=True)
        record = _record(fresh, was, earlier, staying)
        # Under the learner's own names, so that the next run finds the renaming again.
        learners_names = {own_name: name for name, own_name in renamed.items()}
        run = proposals.with_proposed(run, record.with_columns(pl.col("category").replace(learners_names)))
    table = standardise(merged[[name for name in kept if name in merged.columns]])
    language = language_of(new.table) or language_of(old.table)
    return LexiconData(with_language(table, language) if language else table, run)


def _renamings(changes: Changes, learned: set[str]) -> dict[str, str]:
    """The person's name for each learned category that they renamed, and did not merge with another."""
    renamed = {name: own for name, own in changes.renamed.items() if name in learned and own not in learned}
    uses = Counter(renamed.values())
    return {name: own for name, own in renamed.items() if uses[own] == 1}


def own_columns(table: pl.DataFrame) -> list[str]:
    """The names of the user's own columns."""
    ours = {*COLUMNS, VERDICT_FROM}
    if language_of(table):
        ours.add(LANGUAGE)
    if is_number_column(table, LOG_ODDS):
        ours.add(LOG_ODDS)
    return [name for name in table.columns if name not in ours]


def persons_work(
    lexicon: LexiconData, changes: Changes, *, seeds_were_given: bool = False, as_notes: Sequence[str] = ()
) -> pl.DataFrame:
    """The rows that a person judged, typed, moved, changed or wrote a note on. Columns such as `#own weight` say which.

    In the columns `as_notes`, every filled cell counts as a note.
    """
    table = lexicon.table
    has_record = ~changes.is_unaccounted & changes.has_record
    is_new = has_record & ~changes.is_recorded
    is_typed_seed = pl.lit(False) if seeds_were_given else _is_typed_seed(lexicon) & ~has_record
    edits = {name: pl.lit(changes.is_edited(name)) for name in _EDITS}
    edits["status"] |= is_typed_seed | (verdicts.is_term() & is_new) | _status.is_in(verdicts.VERDICTS).fill_null(True)
    is_typed = pl.col("evidence").is_null() & verdicts.is_term() & ~changes.is_recorded
    edits[LOG_ODDS] |= is_typed & proposals.number(table, LOG_ODDS).is_not_null()
    notes = {
        name: table[name].is_not_null() if name in as_notes else changes.is_note(name) for name in own_columns(table)
    }
    rows = changes.rows.with_columns(
        *(edits[name].fill_null(False).alias(f"#own {name}") for name in _EDITS),
        *(is_note.alias(f"#note in {name}") for name, is_note in notes.items()),
        pl.any_horizontal(False, *(is_note.alias("note") for is_note in notes.values())).alias("#noted"),
        is_new.alias("#new"),
    )
    return rows.filter(_is_edited | pl.col("#noted"))


def _is_typed_seed(lexicon: LexiconData) -> pl.Expr:
    """Where rows have no record of their own: the seeds that the run record does not list, and that were not fitted."""
    used = (lexicon.run or {}).get("seeds")
    groups = [group for group in used.values() if isinstance(group, dict)] if isinstance(used, dict) else []
    terms = [str(term).lower() for group in groups for term in group.get("terms", [])]
    was_used = pl.col("term").str.to_lowercase().is_in(terms)
    was_fitted = verdicts.is_fitted(lexicon.table) & pl.lit(not groups)
    return _status.eq_missing("seed") & ~was_used & ~was_fitted


def _without_clashes(old: pl.DataFrame, new: pl.DataFrame) -> pl.DataFrame:
    """Rename a user's `language` or `log_odds` column where one lexicon needs that name for its standard meaning."""
    table = old
    for name in LANGUAGE, LOG_ODDS:
        if name in new.columns and name not in own_columns(new) and name in own_columns(old):
            table = set_aside(table, name)
        elif name in own_columns(new) and name in table.columns and name not in own_columns(old):
            table = table.drop(name)
    return table


def _without_overruled(rows: pl.DataFrame, work: pl.DataFrame) -> pl.DataFrame:
    """Drop the proposals of a term that was rejected for all categories, or that a person put in the other pole."""
    banned = work.filter(_status == "rejected", pl.col("#category").is_null())["#key"].to_list()
    placed = work.filter(_is_edited, ~_status.is_in(["rejected", "dropped", "pruned", "excluded"]).fill_null(False))
    overruled = rows.join(placed, on=["#key", "#dimension"], how="semi")
    overruled = overruled.join(work.filter(_is_edited), on=ENTRY, how="anti")
    # A seed that was moved to the other pole would otherwise stand in both.
    moved = overruled.filter(status="seed")
    if moved.height:
        warn(
            "These seeds stand in the other pole in the earlier lexicon, and stay there:",
            first_few(moved["term"].to_list()),
        )
    is_overruled = pl.col("#key").is_in(banned) | pl.col("#row").is_in(overruled["#row"].to_list())
    return rows.filter(~(is_overruled & verdicts.is_proposal()), ~pl.col("#row").is_in(moved["#row"].to_list()))


def _without_deleted(rows: pl.DataFrame, changes: Changes, has_seeds: bool) -> pl.DataFrame:
    """A run's own seeds come back, and so does a whole category that has some."""
    is_given = _status.eq_missing("seed") & has_seeds
    deleted = rows.join(changes.deleted, on=ENTRY, how="semi")["#row"]
    gone = set(changes.deleted["#category"]) - set(changes.rows["#category"])
    in_gone_category = pl.col("#category").is_in(list(gone)).fill_null(False)
    stays = pl.when(in_gone_category).then(is_given.any().over("#category"))
    return rows.filter(stays.otherwise(is_given | ~pl.col("#row").is_in(deleted.implode())))


def _with_edits(rows: pl.DataFrame, was: pl.DataFrame, own: list[str]) -> pl.DataFrame:
    """Each new row with what a person did to it. `was` holds the earlier rows in the same order, or nulls."""
    flags = {name: was[f"#own {name}"].fill_null(False) for name in _EDITS}
    is_judged = pl.lit(flags["status"])
    # A blank status is `accepted`, unless the row has a confidence for thresholds to go by.
    blank = pl.when(pl.lit(was["confidence"].fill_null(1) == 1) & _status.is_not_null()).then(pl.lit("accepted"))
    cells = {"status": pl.when(is_judged).then(pl.coalesce(was["status"], blank)).otherwise(_status)}
    for name in NUMBERS:
        if is_number_column(was, name):
            stays = flags[name] if name == LOG_ODDS else flags[name] | (flags["status"] & was[name].is_not_null())
            cells[name] = pl.when(pl.lit(stays)).then(was[name]).otherwise(proposals.number(rows, name))
    for name in own:
        old = was[name].alias("old")  # polars would take a name such as `*` for a pattern
        cells[name] = pl.lit(old)
        if name in rows.columns and name != VERDICT_FROM:
            cells[name] = pl.when(was[f"#note in {name}"]).then(old).otherwise(rows[name].alias("new"))
    return rows.with_columns(**cells)


def _withdrawn(rows: pl.DataFrame) -> pl.DataFrame:
    """Earlier rows that were not learned again. Those that stay only for a note stop counting."""
    fades = ~_is_edited & _status.is_in(["seed", "learned"])
    rows = rows.with_columns(status=pl.when(fades).then(pl.lit("pruned")).otherwise(_status))
    if is_number_column(rows, LOG_ODDS):  # They belonged to the earlier model.
        rows = rows.with_columns(pl.when(f"#own {LOG_ODDS}").then(LOG_ODDS).alias(LOG_ODDS))
    return rows


def _record(fresh: pl.DataFrame, was: pl.DataFrame, earlier: pl.DataFrame, staying: pl.DataFrame) -> pl.DataFrame:
    """The proposals to compare with next time, so that the same rows and cells count as a person's then.

    `was` is the work on each `fresh` proposal that stays. The entries `staying` keep their `earlier` record.
    """
    edits = was.select(*ENTRY, "#new", *(f"#own {name}" for name in _EDITS))
    record = fresh.unique(ENTRY, keep="first", maintain_order=True).join(
        edits, on=ENTRY, nulls_equal=True, maintain_order="left"
    )
    record = record.filter(~pl.col("#new").fill_null(False))
    before = record[ENTRY].join(earlier, on=ENTRY, how="left", nulls_equal=True, maintain_order="left")
    is_known = before["term"].is_not_null()
    record = record.with_columns(
        pl.when(pl.col(f"#own {name}") & is_known).then(before[name]).otherwise(name).alias(name) for name in _EDITS
    )
    others = earlier.join(staying, on=ENTRY, how="semi", nulls_equal=True, maintain_order="left")
    others = others.join(record, on=ENTRY, how="anti", nulls_equal=True, maintain_order="left")
    return pl.concat([record, others], how="diagonal").select(pl.exclude("^#.*$"))
