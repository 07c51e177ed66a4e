"""Gaps between two groups of texts, or two lexicons, and the words that make them."""

from collections.abc import Sequence

import polars as pl

from seedlex.analysis.audit.study import Finding, Study, counted
from seedlex.errors import InputError
from seedlex.lexicon import Lexicon
from seedlex.text.words import term_keys

_MEASURE = ["kind", "measure"]
_VALUES_NAMED = 12


def contributions(study: Study) -> pl.DataFrame:
    """`kind, measure, word, value`. A dimension's values add up to its mean score per text, and a category's to its
    matches per 1,000 words."""
    parts = []
    for matches in study.matcher.match_batches(study.texts, show=["dimension", "value"]):
        counts = matches.group_by("text", measure="category").agg(value=pl.len().cast(pl.Float64))
        polar = matches.filter(pl.col("dimension").is_not_null(), pl.col("value") != 0)
        shares = polar.with_columns(pl.col("value") / pl.len().over("doc", "dimension"))
        parts += [
            counts.with_columns(kind=pl.lit("category"), negated=False),
            shares.group_by("text", "negated", measure="dimension").agg(pl.sum("value"), kind=pl.lit("dimension")),
        ]
    totals = pl.concat(parts, how="diagonal")
    form = pl.lit(pl.Series(term_keys(totals["text"]), dtype=pl.String))
    words, texts = max(study.scores["words"].sum(), 1), max(study.texts.count(), 1)
    return (
        totals.with_columns(word=pl.when("negated").then(form + " (negated)").otherwise(form))
        .group_by(*_MEASURE, "word")
        .agg(pl.sum("value"))
        .with_columns(pl.col("value") / pl.when(kind="category").then(words / 1000).otherwise(texts))
    )


def word_shift(first: Study, second: Study) -> pl.DataFrame:
    """`kind, measure, word, first, second, shift`: the shifts of a measure add up to its gap, second minus first."""
    keys = [*_MEASURE, "word"]
    sides = contributions(first).rename({"value": "first"}), contributions(second).rename({"value": "second"})
    return (
        sides[0]
        .join(sides[1], on=keys, how="full", coalesce=True)
        .with_columns(pl.col("first", "second").fill_null(0.0))
        .with_columns(shift=(pl.col("second") - pl.col("first")).round(12))
        .sort(
            pl.col("kind") == "category",
            -pl.col("shift").abs().sum().over(_MEASURE).round(9),
            "measure",
            -pl.col("shift").abs(),
            "word",
        )
    )


def _lead(shift: pl.DataFrame) -> str:
    """The first measure of a word shift, in words."""
    moving = shift.filter(pl.col("shift") != 0)
    if moving.is_empty():
        return "no word moves a count or a score."
    rows = shift.join(moving.head(1), on=_MEASURE, how="semi", maintain_order="left")
    words = ", ".join(f"“{word}”" for word in rows.filter(pl.col("shift") != 0)["word"].head(3))
    return f"{rows['measure'][0]} goes from {rows['first'].sum():,.2f} to {rows['second'].sum():,.2f}, led by {words}."


def choose_groups(column: pl.Series, wanted: Sequence[object] | None) -> list[tuple[str, pl.Series]]:
    """Two groups' names and members: those wanted, or the lowest and highest of numbers, or the only two."""
    present = column.fill_nan(None) if column.dtype.is_float() else column
    labels = present.cast(pl.String).str.strip_chars().replace("", None)
    numbers = labels.cast(pl.Float64, strict=False).fill_nan(None)
    if numeric := numbers.count() == labels.count():
        labels = numbers.cast(pl.String).str.strip_suffix(".0")
    values = labels.drop_nulls().unique().sort().to_list()
    values = sorted(values, key=float) if numeric else values
    listing = ", ".join(values[:_VALUES_NAMED]) + ", …" * (len(values) > _VALUES_NAMED)
    if len(values) < 2:
        raise InputError(f"The column {column.name!r} has {counted(len(values), 'value')}, and a gap needs two groups.")
    if wanted is None and len(values) > 2 and not numeric:
        raise InputError(
            f"The column {column.name!r} has {len(values):,} values ({listing}). "
            f"Name two, as in --groups {values[0]},{values[1]}."
        )
    names = [values[0], values[-1]] if wanted is None else [str(name).strip() for name in wanted]
    names = [name.removesuffix(".0") if numeric else name for name in names]
    if len(names) != 2 or len(set(names) & set(values)) != 2:
        raise InputError(f"The groups must be two values of {column.name!r} ({listing}), not {', '.join(names)}.")
    return [(f"{column.name} {name}", labels.eq_missing(name)) for name in names]


def group_gap(study: Study, groups: list[tuple[str, pl.Series]]) -> Finding:
    first, second = (Study(study.matcher, study.texts.filter(members)) for _, members in groups)
    sizes = [f"{name} ({counted(int(members.sum()), 'text')})" for name, members in groups]
    table = word_shift(first, second)
    return Finding("word-shift", "Words that drive the gap", f"From {sizes[0]} to {sizes[1]}, {_lead(table)}", table)


def with_names_of(model: Lexicon, other: Lexicon) -> Lexicon:
    """`other`, with its categories and dimensions spelled as in `model`: `harm.vice` becomes `HarmVice`."""

    def respelled(column: str) -> pl.Expr:
        ours, theirs = (
            lexicon.table.select(name=column, bare=pl.col(column).str.to_lowercase().str.replace_all(r"[\s._/-]", ""))
            .unique()
            .unique("bare", keep="none")
            for lexicon in (model, other)
        )
        pairs = theirs.join(ours, on="bare")
        return pl.col(column).replace(pairs["name"], pairs["name_right"])

    return Lexicon(other.table.with_columns(respelled("category"), respelled("dimension")))


def differences(study: Study, other: Study) -> Finding:
    """The entries that only one lexicon has, or that the two weigh differently."""
    columns = "key", "category", "term", "weight", "occurrences"
    table = (
        study.entries.select(columns)
        .join(other.entries.select(columns), on=["key", "category"], how="full", coalesce=True, suffix="_other")
        .filter(pl.col("weight").ne_missing(pl.col("weight_other")))
        .select(
            pl.coalesce("term", "term_other"),
            "category",
            pl.when(pl.col("weight").is_null())
            .then(pl.lit("only in other"))
            .when(pl.col("weight_other").is_null())
            .then(pl.lit("only in this"))
            .otherwise(pl.lit("weight differs"))
            .alias("change"),
            "weight",
            "weight_other",
            pl.coalesce("occurrences", "occurrences_other"),
        )
        .sort(-pl.col("occurrences"), "term", "category")
    )
    tallies = [f"{change}: {count:,}" for change, count in table["change"].value_counts().sort("change").iter_rows()]
    summary = f"Entries {'; '.join(tallies)}." if tallies else "The two lexicons have the same entries."
    return Finding("differences", "Entries that differ", summary, table)


def score_change(study: Study, other: Study) -> Finding:
    """How far each text's counts and scores move, for the categories and dimensions that both lexicons have."""
    schema = dict.fromkeys(_MEASURE, pl.String) | dict.fromkeys(
        ["mean", "mean_other", "changed_share", "correlation"], pl.Float64
    )
    rows = []
    for name in study.scores.columns:
        if ":" in name and name in other.scores:
            pair = pl.DataFrame({"this": study.scores[name], "other": other.scores[name]}).cast(pl.Float64)
            changed = ((pl.col("this") - pl.col("other")).abs() > 1e-9).mean().alias("changed")
            figures = pair.select(pl.all().mean(), changed, r=pl.corr("this", "other").fill_nan(None))
            rows.append((*name.split(":", 1), *figures.row(0)))
    table = pl.DataFrame(rows, schema, orient="row").sort(
        pl.col("kind") == "category", -pl.col("changed_share"), maintain_order=True
    )
    summary = "The two lexicons share no category or dimension, so their scores cannot be compared."
    if rows:
        top = table.row(0, named=True)
        summary = f"Means per text. The other lexicon changes {top['measure']} in {top['changed_share']:.0%} of texts."
    return Finding("score-change", "How far the scores move", summary, table)


def lexicon_gap(study: Study, other: Study) -> Finding:
    shared = list(set(study.scores.columns) & set(other.scores.columns))
    table = word_shift(study, other).filter(pl.concat_str(_MEASURE, separator=":").is_in(shared))
    return Finding("lexicon-shift", "Words that move the scores", f"With the other lexicon, {_lead(table)}", table)
