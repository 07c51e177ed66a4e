"""Cumulative precision against throughput: how many of a lexicon's first terms a gold list confirms."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import polars as pl

from seedlex.errors import InputError, argument, first_few, warn, worded
from seedlex.language import ENGLISH, UNDETERMINED, identify_language, lemmas
from seedlex.lexicon import Lexicon, as_lexicon
from seedlex.lexicon.columns import DEFAULT_CATEGORY
from seedlex.reports.charts import Chart, check_chart
from seedlex.reports.inputs import Lexicons, LexiconSource, named
from seedlex.text.batches import as_list
from seedlex.text.wildcards import EntryIndex

STEPS = (10, 25, 50, 100, 250, 500, 1000)
_SELECTOR = re.compile(r"(.+?)\s*(?:([<>])=\s*(-?\d*\.?\d+))?")


def _listed(names: Iterable[str]) -> str:
    return ", ".join(first_few(list(names)))


def _gold_rows(gold: Lexicon) -> pl.DataFrame:
    """The gold's `term, category, value`. Its value is the column of that name, or else the weight."""
    rows = gold.resolved().filter(gold.matching())
    value = pl.col("value").str.strip_chars().str.replace(",", ".") if "value" in rows else pl.col("weight")
    return rows.select("term", "category", value=value.cast(pl.Float64, strict=False))


def _select(gold: pl.DataFrame, selector: str) -> pl.Series:
    """The gold terms that `category`, `category>=7`, `category<=3` or `*` stands for."""
    parts = _SELECTOR.fullmatch(selector.strip())
    name, comparison, bound = parts.groups() if parts else ("", None, None)
    rows = gold if name == "*" else gold.filter(pl.col("category").str.to_lowercase() == name.lower())
    if rows.is_empty():
        known = _listed(gold["category"].unique(maintain_order=True))
        raise InputError(f"The gold list has no category {name!r}. It has: {known}.")
    value = pl.col("value")
    if bound is None:
        return rows.filter(value.ne_missing(0))["term"]
    return rows.filter(value >= float(bound) if comparison == ">" else value <= float(bound))["term"]


def _pairing(
    categories: list[str], gold: pl.DataFrame, against: Mapping[str, str | Sequence[str]] | None
) -> dict[str, list[str]]:
    """For each category that can be judged, the selectors of its gold terms."""
    offered = gold["category"].unique(maintain_order=True).to_list()
    if unknown := [name for name in against or {} if name not in categories]:
        raise InputError(f"There is no category {unknown[0]!r} with terms to judge. There are: {_listed(categories)}.")
    if [DEFAULT_CATEGORY] in (offered, categories):
        pairs = {name: ["*"] for name in categories}
    else:
        pairs = {name: [name] for name in categories if name.lower() in map(str.lower, offered)}
    pairs |= {name: as_list(chosen) for name, chosen in (against or {}).items()}
    if not pairs:
        example = worded(
            command=f"--against '{categories[0]}=GOLD_CATEGORY'",
            python=f"against={{{categories[0]!r}: 'GOLD_CATEGORY'}}",
        )
        raise InputError(
            f"The lexicon's categories ({_listed(categories)}) are not among the gold list's ({_listed(offered)}). "
            f"Pair them, as in {example}."
        )
    if left := [name for name in categories if name not in pairs]:
        warn(
            f"The gold list has no category for {_listed(left)}. "
            f"To judge these too, pair them with {argument('against')}."
        )
    return pairs


def _ranked(name: str, lexicon: Lexicon) -> pl.DataFrame:
    """The terms to judge, in the lexicon's order. Seeds are given, so they count only where nothing else is listed."""
    rows = lexicon.resolved().with_columns(key=lexicon.keys)
    status = pl.col("status")
    found = rows.filter(status.is_in(["learned", "accepted"]))
    found = rows.filter(status == "seed") if found.is_empty() else found
    if found.is_empty():
        raise InputError(f"{name} has no terms to judge.")
    return found.unique(["category", "key"], keep="first", maintain_order=True).select(
        pl.lit(name).alias("lexicon"), "category", "term", "key"
    )


def _confirmed(terms: pl.DataFrame, gold_terms: pl.Series, inflected: bool) -> pl.Series:
    """Whether a gold entry, wildcards included, matches the whole of each term."""
    right = pl.repeat(False, terms.height, eager=True)
    index, keys = EntryIndex(gold_terms), terms["key"].to_list()
    right.scatter(index.fitting(terms["term"])["text"], True)
    if inflected:
        language = identify_language(keys)
        right.scatter(index.fitting(lemmas(keys, ENGLISH if language == UNDETERMINED else language))["text"], True)
    return right


def evaluate(
    lexicons: Lexicons,
    gold: LexiconSource,
    *,
    against: Mapping[str, str | Sequence[str]] | None = None,
    inflected: bool = False,
    at: Sequence[int] | None = STEPS,
    chart: str | Path | None = None,
) -> pl.DataFrame:
    """Give each category's cumulative precision after `at` terms and after its last.

    The columns are `lexicon, category, throughput, right, precision`. `at=None` gives a row for every term, with
    `term` and `in_gold` too. Seeds are not counted, and a term that the gold list lacks is wrong.

    A category is compared with the gold category of its name, or as `against` says: `{"desirable": "positive"}`, or
    `{"pleasant": ["joy", "valence>=7"]}`. With `inflected`, a term is also right if its lemma is listed.
    `chart` names a .png, .svg or .pdf file for the curves.
    """
    check_chart(chart)
    terms = pl.concat(_ranked(name, lexicon) for name, lexicon in named(lexicons).items())
    truth = _gold_rows(as_lexicon(gold))
    if truth.is_empty():
        raise InputError("The gold list has no terms.")
    pairs = _pairing(terms["category"].unique(maintain_order=True).to_list(), truth, against)
    judged = []
    for (category,), rows in terms.filter(pl.col("category").is_in(list(pairs))).group_by(
        "category", maintain_order=True
    ):
        gold_terms = pl.concat([_select(truth, selector) for selector in pairs[category]])
        judged.append(rows.with_columns(in_gold=_confirmed(rows, gold_terms, inflected)))
    curve, throughput = ["lexicon", "category"], pl.col("throughput")
    curves = pl.concat(judged).select(
        *curve,
        pl.col("key").cum_count().over(curve).cast(pl.Int64).alias("throughput"),
        "term",
        "in_gold",
        right=pl.col("in_gold").cum_sum().over(curve).cast(pl.Int64),
    )
    curves = curves.with_columns(precision=(pl.col("right") / throughput).round(4))
    if chart is not None:
        Chart(
            "lines",
            curves,
            x="throughput",
            y="precision",
            series="lexicon",
            panel="category",
            x_title="Throughput (terms)",
            y_title="Cumulative precision",
            limits=(0, 1),
        ).save(chart)
    if at is None:
        return curves
    return curves.filter(throughput.is_in(list(at)) | (throughput == throughput.max().over(curve))).drop(
        "term", "in_gold"
    )
