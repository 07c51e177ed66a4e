"""Word shifts: the gap between two groups of texts, or two lexicons, and the words that make it.

The figures are those of `Matcher.score(by=..., rate=True)`, so the two never name different groups as higher.
"""

import polars as pl

from seedlex.auditing.applied_lexicon import MEASURE, AppliedLexicon, Finding, sorted_sum
from seedlex.errors import argument, counted, first_few
from seedlex.reports.inputs import Group
from seedlex.runtime.threads import ordered_map
from seedlex.scoring.scores import RATE_WORDS
from seedlex.text.words import term_keys

UNITS = {"dimension": "mean score", "category": f"matches per {RATE_WORDS} words"}
_WORDS_NAMED = 3
_MEASURES_NAMED = 5
_DIGITS = 12  # beyond these, a shift is rounding error


def _word_sums(applied: AppliedLexicon) -> pl.DataFrame:
    """For each measure and word: its `uses` and `total` value, and the sums of its parts in each text's figures."""
    keys = [*MEASURE, "text", "negated"]
    rate = RATE_WORDS / pl.col("words").clip(1)
    part = pl.when(kind="category").then(rate).otherwise(pl.col("value") / pl.len().over("doc", *MEASURE))
    sums: list[pl.DataFrame] = []
    for batch in ordered_map(applied.read, applied.batches()):
        own = batch.matches.select(*keys, uses=1.0, total="value", rates=rate, parts=part)
        sums = [pl.concat([*sums, own]).group_by(keys).agg(sorted_sum(pl.all()))]
    form = pl.lit(pl.Series(term_keys(sums[0]["text"]), dtype=pl.String))
    word = pl.when("negated").then(form + " (negated)").otherwise(form)
    return sums[0].with_columns(word=word).drop("text", "negated").group_by(*MEASURE, "word").agg(sorted_sum(pl.all()))


def contributions(applied: AppliedLexicon, *, pool: bool) -> pl.DataFrame:
    """`kind, measure, word`, then the word's `value`, which adds up to the measure's figure, and its `rate`.

    `otherwise` is the value under the other choice of `pool`, and `per_text` its part in a plain count.
    """
    texts = max(applied.texts.count(), 1)
    pooled_rate = pl.col("uses") * RATE_WORDS / max(applied.coverage.words, 1)
    pooled = pl.when(kind="category").then(pooled_rate).otherwise(pl.col("total") / pl.sum("uses").over(MEASURE))
    averaged = pl.col("parts") / texts
    return _word_sums(applied).select(
        *MEASURE,
        "word",
        value=pooled if pool else averaged,
        otherwise=averaged if pool else pooled,
        per_text=pl.when(kind="category").then(pl.col("uses") / texts).otherwise(0),
        rate=pooled_rate if pool else pl.col("rates") / texts,
    )


def word_shift(first: pl.DataFrame, second: pl.DataFrame, names: tuple[str, str]) -> pl.DataFrame:
    """`kind, measure, word, first, second, shift, commoner_in`, from two sides' contributions.

    A measure's shifts add up to its gap, second minus first. Dimensions come first, and then the largest gap.
    """
    rise = (pl.col("rate_second") - pl.col("rate")).round(_DIGITS)
    return (
        first.join(second, on=[*MEASURE, "word"], how="full", coalesce=True, suffix="_second")
        .with_columns(pl.selectors.float().fill_null(0.0))
        .select(
            *MEASURE,
            "word",
            first="value",
            second="value_second",
            shift=(pl.col("value_second") - pl.col("value")).round(_DIGITS),
            commoner_in=pl.when(rise < 0).then(pl.lit(names[0])).when(rise > 0).then(pl.lit(names[1])),
        )
        .sort(
            pl.col("kind") == "category",
            -sorted_sum(pl.col("shift")).over(MEASURE).abs().round(_DIGITS - 3),
            "measure",
            -pl.col("shift").abs(),
            "word",
        )
    )


def gaps(shift: pl.DataFrame) -> pl.DataFrame:
    """A row for each measure that some word moves: `kind, measure, first, second, gap, led_by`."""
    widens = pl.col("shift") * pl.sum("shift") > 0
    return (
        shift.filter((pl.col("shift") != 0).any().over(MEASURE))
        .group_by(*MEASURE, maintain_order=True)
        .agg(
            sorted_sum(pl.col("first", "second")),
            gap=sorted_sum(pl.col("shift")),
            led_by=pl.col("word").filter(widens).head(_WORDS_NAMED).str.join(", "),
        )
    )


def largest_gaps(shift: pl.DataFrame) -> str:
    """The largest gap of a dimension and that of a category, in words. Their units differ, so neither outranks."""
    claims = []
    for row in gaps(shift).unique("kind", keep="first", maintain_order=True).to_dicts():
        claim = f"{row['measure']}, from {row['first']:,.3f} to {row['second']:,.3f} ({UNITS[row['kind']]})"
        claims.append(f"{claim}, led by “{row['led_by']}”" if row["led_by"] else claim)
    return (
        f"the largest gap is in {'. Among the categories, it is in '.join(claims)}."
        if claims
        else "no word moves a count or a score."
    )


def _reversed(first: pl.DataFrame, second: pl.DataFrame, other: str) -> str:
    """The measures whose gap has one sign by `value`, and the other sign by the column `other`."""
    both = pl.concat([first.with_columns(-pl.selectors.float()), second])
    rises = both.group_by(MEASURE).agg(sorted_sum(pl.col("value", other)))
    flipped = rises.filter((pl.col("value") * pl.col(other)).round(_DIGITS) < 0)
    return ", ".join(first_few(flipped["measure"].unique().sort().to_list(), limit=_MEASURES_NAMED))


def group_gap(applied: AppliedLexicon, by: str, groups: tuple[Group, Group], *, pool: bool) -> Finding:
    texts = [applied.texts.filter(group.members) for group in groups]
    first, second = (contributions(AppliedLexicon(applied.searcher, own, applied.commands), pool=pool) for own in texts)
    table = word_shift(first, second, (groups[0].name, groups[1].name))
    sizes = [f"{group.name} ({counted(own.count(), 'text')})" for group, own in zip(groups, texts, strict=True)]
    summary = f"From {sizes[0]} to {sizes[1]}, {largest_gaps(table)}"
    if names := _reversed(first, second, "otherwise"):
        other_way = (
            f"averaging texts (no {argument('pool', True)})" if pool else f"pooling words ({argument('pool', True)})"
        )
        summary += f" For {names}, the gap has the other sign when {other_way}."
    if names := _reversed(first, second, "per_text"):
        summary += f" For {names}, plain counts point the other way, because the groups' texts differ in length."
    score = applied.commands.on_corpus("score", "--by", by, "--pool" if pool else "--rate")
    advice = (
        f"For these figures with their intervals, run {score}. "
        f"If a leading word does not mean what its category means, reject it in {applied.commands.review()} and see "
        "whether the gap holds."
    )
    return Finding("word-shift", "Words that drive the gap", summary, table, advice)
