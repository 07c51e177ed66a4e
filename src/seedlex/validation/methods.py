"""A methods paragraph, filled in from the run records and the results."""

import re
from typing import Any

import polars as pl

from seedlex import __version__
from seedlex.errors import counted, first_few
from seedlex.learning.rerun import model_labelled_codes, recorded_codes
from seedlex.learning.seeds import DRAFTED_BY, FROM_DEFINITION
from seedlex.lexicon import Lexicon
from seedlex.lexicon.verdicts import VERDICTS, weighs_without_matching
from seedlex.tables.code_table import SETTLED
from seedlex.validation.agreement import RESAMPLES
from seedlex.validation.robustness import HALVINGS
from seedlex.validation.setup import EvaluationSetup, ResultTables

_MEASURES_NAMED = 4  # in one sentence
_LONG_REVISION = re.compile(r"(@[0-9a-f]{7})[0-9a-f]+$")  # of a model; seven digits identify it
_FIGURES = {"precision": "precision", "recall": "recall", "f1": "F1", "kappa": "κ", "ap": "average precision"}
_SCALES = {
    "mean": "the mean weight of its matches",
    "per-word": "the summed weight of its matches, divided by the number of words",
    "logit": "the logit of its positive and negative matches, with 0.5 added to each",
}


def _listed(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def _recorded(run: dict[str, Any], *path: str) -> Any:
    """A value of the record, or None. People edit these files, and other versions write them."""
    value: Any = run
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _seeds_and_codes(lexicon: Lexicon) -> list[str]:
    sources, seeds = [], lexicon.table.filter(status="seed")["evidence"]
    if lexicon.definitions:
        sources.append("a codebook")
    if len(seeds):
        origins = {"drawn from its definitions": FROM_DEFINITION, "model-written": DRAFTED_BY}
        counts = {origin: seeds.str.starts_with(opening).sum() for origin, opening in origins.items()}
        parts = ", ".join(f"{count:,} {origin}" for origin, count in counts.items() if count)
        sources.append(counted(len(seeds), "seed term") + (f" ({parts})" if parts else ""))
    record = recorded_codes(lexicon.run)
    if isinstance(coded := record.get("texts"), int):
        if by_model := model_labelled_codes(lexicon.run):
            sources.append(by_model)
            coded -= sum(record["model_labelled"].values())
        if coded > 0:
            sources.append(f"{'people’s' if by_model else 'the'} codes of {counted(coded, 'text')}")
    return sources


def _origin(name: str, lexicon: Lexicon, threshold: float | None) -> list[str]:
    statuses = lexicon.resolved().filter(lexicon.matching(threshold))["status"]
    size = f"{counted(len(statuses), 'term')} in {counted(len(lexicon.categories), 'category', 'categories')}"
    hints = lexicon.resolved().filter(status="hint")
    weak = ""
    if len(hints):
        weighing = lexicon.resolved().filter(weighs_without_matching()).height
        scales = f" ({weighing:,} of them also to a scale)" if weighing else ""
        weak = f", and {counted(len(hints), 'weak term')} that never count as a match but add to chances{scales}"
    subject = name.capitalize() if name.startswith("lexicon") else f"The lexicon {name}"
    sentences = [f"{subject} has {size}{weak}."]
    run = lexicon.run or {}
    if not run.get("method"):
        return sentences
    sources = _seeds_and_codes(lexicon)
    texts, tokens = _recorded(run, "corpus", "texts"), _recorded(run, "corpus", "tokens")
    if isinstance(texts, int) and isinstance(tokens, int):
        sources.append(f"a corpus of {counted(texts, 'text')} ({counted(tokens, 'token')})")
    settings = [f"method {run['method']}"]
    for key, phrase in {"vectors": "word vectors {}", "size": "at most {} new terms a category"}.items():
        if run.get(key):
            settings.append(phrase.format(_LONG_REVISION.sub(r"\1", str(run[key]))))
    origin = f" from {_listed(sources)}" if sources else ""
    sentences.append(f"It was built with seedlex {run.get('seedlex', '')} ({', '.join(settings)}){origin}.")
    if model_labelled_codes(run) and (date := _recorded(run, "coder", "date")):
        sentences.append(f"The model coded one text at a time from the codebook, last on {date}.")
    verdicts = [f"{verdict} {count:,}" for verdict in VERDICTS if (count := (lexicon.table["status"] == verdict).sum())]
    if verdicts:
        sentences.append(f"Of its terms, a review {_listed(verdicts)}.")
    return sentences


def _measurement(setup: EvaluationSetup) -> list[str]:
    sentences = [f"Texts were scored with seedlex {__version__}."]
    if setup.has_categories and setup.predictor.rule == "chance":
        sentences.append("A text was put in a category if the terms that it holds gave it a chance of at least 0.5.")
    elif setup.has_categories and setup.predictor.rule == "emotions":
        sentences.append("A text was given an emotion type if a clause named it or implied it by seedlex's OCC rules.")
    elif setup.has_categories:
        sentences.append("A text was put in a category if it held one of its terms.")
    elif any(lexicon.dimensions for lexicon in setup.lexicons.values()):
        sentences.append(f"A text's score on a dimension was {_SCALES[setup.predictor.scale]}, after negation.")
    else:
        sentences.append("A text's score in a category was its number of matches per 100 words.")
    if setup.predictor.threshold is not None:
        sentences.append(f"Terms matched from a confidence of {setup.predictor.threshold:g}.")
    return sentences


def _sample(setup: EvaluationSetup) -> list[str]:
    if setup.holdout is None or setup.codes is None:
        return []
    sample = counted(int(setup.holdout.sample.sum()), f"coded {setup.corpus.unit}")
    corpus = f", from a corpus of {len(setup.texts):,}" if setup.has_uncoded_texts else ""
    sentences = [f"The results were compared with {sample}{corpus}."]
    if setup.corpus.added:
        sentences.append(f"Of those, {setup.corpus.added:,} were not found in the corpus, and were added to it.")
    if len(models := setup.corpus.model_labelled):
        sentences.append(f"Of the codes, {len(models):,} are model-labelled ({models[-1]}).")
    if setup.codes.has_several_coders:
        rule = "majority counted, and ties were drawn by lot" if setup.has_categories else "mean counted"
        sentences.append(f"Where several people coded a text, their {rule}.")
    if settled := (setup.corpus.coders == SETTLED).sum():
        sentences.append(f"For {counted(int(settled), 'text')}, the code that they then settled on counted instead.")
    return [*sentences, setup.holdout.note()]


def _span(column: pl.Series) -> str:
    low, high = (f"{value:.2f}" for value in column.drop_nulls().sort()[[0, -1]])
    return low if low == high else f"{low} to {high}"


def _with_interval(row: dict[str, Any], key: str) -> str:
    return f"{row[key]:z.2f} (95% interval {row[f'{key}_low']:z.2f} to {row[f'{key}_high']:z.2f})"


def _kappas(rows: pl.DataFrame) -> list[str]:
    ranked = rows.drop_nulls("kappa").sort("kappa", descending=True, maintain_order=True).to_dicts()
    said = [f"{_with_interval(row, 'kappa')} for {row['category']}" for row in ranked]
    if len(said) > _MEASURES_NAMED:
        return [f"Cohen's κ ranged from {said[-1]} to {said[0]}."]
    return [f"Cohen's κ was {_listed(said)}."] if said else []


def _category_results(name: str, rows: pl.DataFrame) -> list[str]:
    """A comparison names every figure, so that none is chosen for having risen."""
    rows = rows.drop_nulls("f1")
    if rows.is_empty():
        return []
    # A category without flags has no precision, and one without codes no recall. Leaving it out would flatter the mean.
    means = rows.select(pl.selectors.float().fill_null(0).mean()).row(0, named=True)

    def figures(prefix: str) -> str:
        return _listed(
            [f"{label} {means[prefix + key]:z.2f}" for key, label in _FIGURES.items() if prefix + key in means]
        )

    over = f"As a mean over {len(rows)} categories, " if len(rows) > 1 else ""
    sentences = [f"{over}{name} reached {figures('')}.", *_kappas(rows)]
    for prefix, subject in ("seeds_", "Its seeds alone"), ("model_", "The language model itself"):
        if f"{prefix}f1" in means:
            sentences.append(f"{subject} reached {figures(prefix)}.")
    return [*sentences, f"Flagging every text would reach F1 {means['everything_f1']:.2f}."]


def _rating_results(name: str, rows: pl.DataFrame, by: str | None) -> list[str]:
    sentences = []
    for row in rows.drop_nulls("pearson").head(_MEASURES_NAMED).to_dicts():
        sentence = (
            f"In {name}, {row['measure']} correlated with the codes at r = {row['pearson']:.2f} "
            f"(95% interval {row['pearson_low']:.2f} to {row['pearson_high']:.2f})"
        )
        if row.get("group_pearson") is not None:
            sentence += f", and at r = {row['group_pearson']:.2f} over the means of {row['groups']} groups by {by}"
        sentences.append(f"{sentence}.")
        if seeds := [f"{row[key]:.2f}" for key in ("seeds_pearson", "seeds_group_pearson") if row.get(key) is not None]:
            sentences.append(f"Its seeds alone reached {_listed(seeds)}.")
    return sentences


def _robustness(name: str, rows: pl.DataFrame, setup: EvaluationSetup) -> list[str]:
    sentences = []
    if (halved := rows.drop_nulls("r_halves")).height:
        times = "once" if setup.splits == 1 else counted(setup.splits, "time")
        sentences.append(
            f"The seeds of {name} were halved {times}, and a lexicon was learned from each "
            f"half. The two halves' scores of the texts correlated at a median r of {_span(halved['r_halves'])}."
        )
    if rows["chance_r_halves"].count():
        sentences.append(f"For their chances, it was {_span(rows['chance_r_halves'])}.")
    if setup.gap and (gaps := rows.drop_nulls("same_sign")).height:
        changed = gaps.filter(pl.col("same_sign") < pl.col("halves"))["measure"].to_list()
        exceptions = f", except for {', '.join(first_few(changed, limit=_MEASURES_NAMED))}" if changed else ""
        kept = (
            "did not keep its sign with every half"
            if len(changed) == len(gaps)
            else f"kept its sign with every half{exceptions}"
        )
        sentences.append(f"The gap between {setup.gap[0].name} and {setup.gap[1].name} {kept}.")
    if rows["split_half"].count():
        sentences.append(
            f"The split-half reliability of {name} over the texts was {_span(rows['split_half'])} (Spearman-Brown, "
            f"median of {HALVINGS} random halvings of the terms)."
        )
    return sentences


def methods_paragraph(setup: EvaluationSetup, result: ResultTables) -> str:
    sentences = []
    for name, lexicon in setup.lexicons.items():
        sentences += _origin(name, lexicon, setup.predictor.threshold)
    sentences += [*_measurement(setup), *_sample(setup)]
    if setup.codes:
        for name in setup.lexicons:
            rows = result.agreement.filter(lexicon=name)
            sentences += (
                _category_results(name, rows) if setup.has_categories else _rating_results(name, rows, setup.by)
            )
        if (alphas := result.agreement.get_column("coder_alpha", default=None)) is not None and alphas.count():
            sentences.append(f"Among the coders, Krippendorff's α was {_span(alphas)}.")
        clusters = setup.corpus.clusters
        units = "texts" if clusters is None else f"texts and over their clusters by {clusters.name}"
        if setup.corpus.documents is not None:
            units = f"{setup.corpus.unit}s and over their documents"
        sentences.append(f"Intervals come from a Bayesian bootstrap over {units}, with {RESAMPLES:,} resamples.")
        if setup.has_categories:
            widened = "" if clusters is None else ", widened to span that of the clusters"
            sentences.append(f"For precision and recall, they are Wilson score intervals{widened}.")
    if setup.has_uncoded_texts and setup.has_categories and result.agreement["share"].count():
        sentences.append(
            "Each category's share of the corpus was corrected for the lexicon's errors in the coded sample, by "
            "prediction-powered inference (Angelopoulos et al. 2023)."
        )
    for name in setup.lexicons:
        sentences += _robustness(name, result.robustness.filter(lexicon=name), setup)
    return " ".join(filter(None, sentences))
