"""The checks that compare two lexicons, after pairing their categories and dimensions."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cached_property

import polars as pl
import pyarrow as pa

from seedlex.auditing.applied_lexicon import MEASURE, AppliedLexicon, Finding, sorted_sum
from seedlex.auditing.shifts import contributions, largest_gaps, word_shift
from seedlex.errors import InputError, argument, counted, first_few, worded
from seedlex.runtime.threads import ordered_map
from seedlex.text.terms import HAS_WILDCARD, without_wildcards
from seedlex.text.wildcards import EntryIndex

LEAST_SHARED = 0.2  # of the smaller category's entries; chance overlaps between topics stay well below
_SCHEMA = dict.fromkeys(["kind", "measure", "measure_other", "paired_by"], pl.String)

_ANY_LETTERS = "qzxj"  # in place of a star: no word has them, so only another wildcard covers the result
_LEADING_ENTRIES = 5  # of a category
_ROUNDING_ERROR = 1e-9
_NOTHING_PAIRED = "No category or dimension of the two lexicons is paired, so their scores are not compared."


def _bare(name: str) -> str:
    return re.sub(r"[\s._/-]", "", name.lower())


def _by_name(ours: Iterable[str], theirs: Iterable[str]) -> dict[str, str]:
    """Equal names, and those that differ only in case and separators where that leaves no doubt."""
    ours, theirs = list(ours), list(theirs)
    ours_alike, theirs_alike = Counter(map(_bare, ours)), Counter(map(_bare, theirs))
    spelled = {_bare(name): name for name in theirs}
    near = {name: spelled[_bare(name)] for name in ours if ours_alike[_bare(name)] == theirs_alike[_bare(name)] == 1}
    return near | {name: name for name in set(ours) & set(theirs)}


def _shared_shares(applied: AppliedLexicon, other: AppliedLexicon) -> pl.DataFrame:
    """For two categories, the share of one's entries that the other covers, whichever is larger. The largest first."""

    def covered(these: AppliedLexicon, those: AppliedLexicon) -> pl.DataFrame:
        entries = these.rows.unique(["key", "category"]).with_columns(size=pl.len().over("category"))
        fits = EntryIndex(those.rows["key"]).fitting(without_wildcards(entries["key"]))
        pairs = entries[fits["text"]].select("key", "category", "size")
        pairs = pairs.with_columns(covered_by=those.rows["category"].gather(fits["entry"])).unique()
        return pairs.group_by("category", "covered_by").agg(share=pl.len() / pl.first("size"))

    backwards = covered(other, applied).rename({"category": "covered_by", "covered_by": "category"})
    shares = pl.concat([covered(applied, other), backwards], how="diagonal")
    best = shares.group_by("category", "covered_by").max()
    ranked = best.sort("share", "category", "covered_by", descending=[True, False, False])
    return ranked.select(measure="category", measure_other="covered_by", shared_share="share")


def _check_chosen(chosen: Mapping[str, str], applied: AppliedLexicon, other: AppliedLexicon) -> None:
    for own, names in (applied, chosen.keys()), (other, chosen.values()):
        known = [*own.searcher.lexicon.categories, *own.searcher.lexicon.dimensions]
        if unknown := [name for name in names if name not in known]:
            raise InputError(
                f"{own.commands.name} has no category or dimension {unknown[0]!r} for {argument('pair')}. "
                f"It has: {', '.join(first_few(known))}."
            )
    ours, theirs = applied.searcher.lexicon, other.searcher.lexicon
    for name, partner in chosen.items():
        are_categories = name in ours.categories and partner in theirs.categories
        if not are_categories and not (name in ours.dimensions and partner in theirs.dimensions):
            raise InputError(f"{name!r} and {partner!r} cannot be paired: one is a category and one a dimension.")
    if twice := [name for name, uses in Counter(chosen.values()).items() if uses > 1]:
        raise InputError(f"{twice[0]!r} is paired twice, and can have one partner.")


def _rows(
    kind: str, ours: list[str], theirs: list[str], offers: Iterable[tuple[str, str, str]]
) -> list[tuple[str, str | None, str | None, str | None]]:
    """Each name gets the first partner on offer that is still free."""
    pairs: dict[str, tuple[str | None, str | None]] = dict.fromkeys(ours, (None, None))
    free = dict.fromkeys(theirs)
    for name, partner, reason in offers:
        if pairs.get(name) == (None, None) and partner in free:
            pairs[name] = partner, reason
            del free[partner]
    return [*((kind, name, *pair) for name, pair in pairs.items()), *((kind, None, name, None) for name in free)]


def pair_measures(applied: AppliedLexicon, other: AppliedLexicon, chosen: Mapping[str, str]) -> pl.DataFrame:
    """`kind, measure, measure_other, paired_by, shared_share`. A measure without a partner has a row too."""
    _check_chosen(chosen, applied, other)
    ours, theirs = applied.searcher.lexicon, other.searcher.lexicon
    by_choice = [(name, partner, "choice") for name, partner in chosen.items()]
    offers = [*by_choice, *((*pair, "name") for pair in _by_name(ours.categories, theirs.categories).items())]
    shares = _shared_shares(applied, other)
    offers += [(name, partner, "entries") for name, partner, share in shares.rows() if share >= LEAST_SHARED]
    categories = _rows("category", ours.categories, theirs.categories, offers)
    partner_of = {name: partner for _, name, partner, _ in categories}
    offers = [*by_choice, *((*pair, "name") for pair in _by_name(ours.dimensions, theirs.dimensions).items())]
    offers += [
        (name, partner, "poles")
        for name, poles in ours.dimensions.items()
        for partner, other_poles in theirs.dimensions.items()
        if [partner_of.get(pole) for pole in poles] == other_poles
    ]
    dimensions = _rows("dimension", list(ours.dimensions), list(theirs.dimensions), offers)
    pairs = pl.DataFrame([*dimensions, *categories], _SCHEMA, orient="row")
    keys = ["kind", "measure", "measure_other"]
    return pairs.join(shares.with_columns(kind=pl.lit("category")), on=keys, how="left", maintain_order="left")


class LexiconComparison:
    """Findings speak of a pair by its name in the first lexicon."""

    def __init__(self, applied: AppliedLexicon, other: AppliedLexicon, chosen: Mapping[str, str]) -> None:
        self._applied, self._other = applied, other
        self._names = applied.commands.name, other.commands.name
        self._measures = pair_measures(applied, other, chosen)
        self._paired = self._measures.drop_nulls("paired_by").select(*MEASURE, "measure_other")

    def _ours(self, rows: pl.DataFrame) -> pl.DataFrame:
        return rows.join(self._paired, on=MEASURE, how="semi")

    def _theirs(self, rows: pl.DataFrame) -> pl.DataFrame:
        """The other lexicon's rows of paired measures, under our names."""
        renamed = rows.rename({"measure": "measure_other"}).join(self._paired, on=["kind", "measure_other"])
        return renamed.select(rows.columns)

    def pairs(self) -> Finding:
        table = self._measures
        alone = table.filter(pl.col("paired_by").is_null())
        sides = [alone[column].drop_nulls().to_list() for column in ("measure", "measure_other")]
        summary = f"Compared: {counted(len(self._paired), 'pair')}."
        for name, unpaired in zip(self._names, sides, strict=True):
            if unpaired:
                summary += f" Only in {name}, and so not compared: {', '.join(first_few(unpaired))}."
        advice = ""
        if all(sides) or "entries" in table["paired_by"]:
            advice = f"Check the pairs. {self._how_to_pair()}"
        return Finding("pairs", "What is compared with what", summary, table, advice)

    def _in_our_names(self, categories: pl.Series) -> pl.Series:
        pairs = self._paired.filter(kind="category")
        return categories.replace_strict(pairs["measure_other"], pairs["measure"], default=None, return_dtype=pl.String)

    def _missed_uses(self, texts: pa.LargeStringArray) -> tuple[pl.DataFrame, pl.DataFrame]:
        """For each lexicon, by `row`: the matches where the other has none in the paired category."""
        ours, theirs = (own.searcher.match_batch(texts, ["row"]) for own in (self._applied, self._other))
        ours = ours.with_columns(pair="category")
        theirs = theirs.with_columns(pair=self._in_our_names(theirs["category"]))
        return _unshared(ours, theirs), _unshared(theirs, ours)

    def differences(self) -> Finding:
        """The entries that only one lexicon has, or that the two weigh differently. A wildcard has what it covers."""
        missed = zip(*ordered_map(self._missed_uses, self._applied.batches()), strict=True)
        ours, theirs = (
            own.entries.join(pl.concat(parts).group_by("row").sum(), on="row", how="left", maintain_order="left")
            for own, parts in zip((self._applied, self._other), missed, strict=True)
        )
        ours, theirs = (
            ours.with_columns(pair="category"),
            theirs.with_columns(pair=self._in_our_names(theirs["category"])),
        )
        this, other = self._names
        from_ours = _beside(ours, theirs).with_columns(only=pl.lit(f"only in {this}"))
        # An entry that both have is listed once.
        from_theirs = (
            _beside(theirs, ours)
            .join(ours, on=["key", "pair"], how="anti")
            .rename({"weight": "weight_other", "weight_other": "weight"})
            .with_columns(category=pl.coalesce("pair", "category"), only=pl.lit(f"only in {other}"))
        )
        both_have = pl.col("weight").is_not_null() & pl.col("weight_other").is_not_null()
        differs = {name: pl.col(name).ne_missing(pl.col(f"{name}_other")) for name in ("weight", "condition")}
        known = pl.when(~both_have).then("only").when(differs["weight"]).then(pl.lit("weight differs"))
        change = known.otherwise(pl.lit("condition differs")).alias("change")
        uses = pl.when(both_have).then("matches").otherwise(pl.col("missed").fill_null(0)).alias("occurrences")
        ranks = {name: rank for rank, name in enumerate(self._score_changes.filter(kind="category")["measure"])}
        rank = pl.col("category").replace_strict(ranks, default=len(ranks), return_dtype=pl.Int64)
        table = (
            pl.concat([from_ours, from_theirs], how="diagonal")
            .filter(differs["weight"] | differs["condition"])
            .select("term", "category", change, "weight", "weight_other", uses)
            .sort(-pl.col("occurrences"), "term", "category", "change")
        )
        # Each category's leading entries come first, so that a short view has them all.
        is_minor = (pl.int_range(pl.len()).over("category") >= _LEADING_ENTRIES) | (pl.col("occurrences") == 0)
        table = table.sort(is_minor, pl.when(~is_minor).then(rank), maintain_order=True)
        if table.is_empty():
            return Finding("differences", "Entries that differ", "The two lexicons have the same entries.", table)
        tallies = [f"{change}: {count:,}" for change, count in table["change"].value_counts().sort("change").rows()]
        advice = (
            "Only uses that the two count differently are given, and the categories that change most stand first. "
            f"To take an entry over into {this}, add it in {self._applied.commands.review()}."
        )
        return Finding("differences", "Entries that differ", f"Entries {'; '.join(tallies)}.", table, advice)

    def _change_sums(self, texts: pa.LargeStringArray) -> pl.DataFrame:
        def by_text(applied: AppliedLexicon) -> pl.DataFrame:
            total = sorted_sum(pl.col("value"))
            figure = pl.when(pl.first("kind") == "category").then(total).otherwise(total / pl.len())
            return applied.read(texts).matches.group_by("doc", *MEASURE).agg(value=figure)

        x, y = pl.col("value").fill_null(0), pl.col("value_right").fill_null(0)
        changed = ((x - y).abs() > _ROUNDING_ERROR).cast(pl.Float64)
        return (
            self._ours(by_text(self._applied))
            .join(self._theirs(by_text(self._other)), on=["doc", *MEASURE], how="full", coalesce=True)
            .select(*MEASURE, x=x, y=y, xx=x * x, yy=y * y, xy=x * y, changed=changed)
            .group_by(MEASURE)
            .agg(sorted_sum(pl.all()))
        )

    @cached_property
    def _score_changes(self) -> pl.DataFrame:
        """The measures that change in most texts stand first."""
        by_batch = pl.concat(ordered_map(self._change_sums, self._applied.batches()))
        sums = by_batch.group_by(MEASURE).agg(sorted_sum(pl.all()))
        x, y, xx, yy, xy, changed = (
            pl.col(name).fill_null(0) / self._applied.texts.count() for name in ("x", "y", "xx", "yy", "xy", "changed")
        )
        spread = ((xx - x * x) * (yy - y * y)).sqrt()
        correlation = pl.when(spread > _ROUNDING_ERROR).then((xy - x * y) / spread).fill_nan(None)
        return (
            self._paired.join(sums, on=MEASURE, how="left", maintain_order="left")
            .select(*MEASURE, mean=x, mean_other=y, changed_share=changed, correlation=correlation)
            .sort("changed_share", descending=True, maintain_order=True)
        )

    def score_change(self) -> Finding:
        """How far each text's counts and scores move."""
        table, title = self._score_changes, "How far the scores move"
        if table.is_empty():
            return Finding("score-change", title, _NOTHING_PAIRED, table, self._how_to_pair())
        moved = table.filter(pl.col("changed_share") > 0)
        if moved.is_empty():
            return Finding("score-change", title, "No text's count or score changes in any pair.", table)
        top = moved.row(0, named=True)
        agreement = "" if top["correlation"] is None else f" (r = {top['correlation']:.2f})"
        summary = (
            f"{self._names[0]} and {self._names[1]} differ most on {top['measure']}{agreement}, which changes in "
            f"{top['changed_share']:.0%} of texts. The means are per text."
        )
        evaluate = self._applied.commands.evaluate(self._other.commands.lexicon)
        return Finding(
            "score-change", title, summary, table, f"To see which is right, code some texts and run {evaluate}."
        )

    def _how_to_pair(self) -> str:
        setting = worded(command="--pair A=B", python='pair={"A": "B"}')
        return f"To pair two yourself, add `{setting}`, with A from {self._names[0]} and B from {self._names[1]}."

    def lexicon_gap(self, *, pool: bool) -> Finding:
        ours, theirs = self._ours(contributions(self._applied, pool=pool)), contributions(self._other, pool=pool)
        table = word_shift(ours, self._theirs(theirs), self._names)
        title = "Words that move the scores"
        if self._paired.is_empty():
            return Finding("lexicon-shift", title, _NOTHING_PAIRED, table, self._how_to_pair())
        summary = f"From {self._names[0]} to {self._names[1]}, {largest_gaps(table)}"
        advice = (
            f"Read the leading words in their sentences, and accept or reject them: {self._applied.commands.review()}."
        )
        return Finding("lexicon-shift", title, summary, table, advice if table["shift"].abs().sum() else "")


def _unshared(matches: pl.DataFrame, others: pl.DataFrame) -> pl.DataFrame:
    """`row, missed`: the matches that none of the `others` overlaps in the same `pair`."""
    keys = ["doc", "pair"]
    others = others.sort("start").select(*keys, opens="start", reach=pl.col("end").cum_max().over(keys))
    matches = matches.with_columns(last=pl.col("end") - 1).sort("last")
    nearest = matches.join_asof(others.drop_nulls(), left_on="last", right_on="opens", by=keys, check_sortedness=False)
    is_shared = (pl.col("reach") > pl.col("start")).fill_null(False)
    return nearest.filter(~is_shared).group_by("row").agg(missed=pl.len().cast(pl.Int64))


def _beside(entries: pl.DataFrame, others: pl.DataFrame) -> pl.DataFrame:
    """`entries`, with `weight_other` and `condition_other`: of the same entry or a wildcard, in `others`."""
    wildcards = others.filter(pl.col("key").str.contains(HAS_WILDCARD)).drop_nulls("pair")
    probes = entries["key"].str.replace_many([r"\*", "*"], ["*", _ANY_LETTERS])
    fits = EntryIndex(wildcards["key"]).fitting(probes)
    theirs = {"weight_other": "weight", "condition_other": "condition"}
    covered = entries[fits["text"]].select("key").hstack(wildcards[fits["entry"]].select("pair", **theirs))
    known = pl.concat([others.select("key", "pair", **theirs), covered]).unique(["key", "pair"], keep="first")
    return entries.join(known, on=["key", "pair"], how="left")
