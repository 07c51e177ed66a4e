"""One lexicon against coded texts: its agreement, and its categories' shares of the corpus, corrected by the codes."""

from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from seedlex.language import ENGLISH
from seedlex.reports.inputs import Group
from seedlex.runtime.arrays import Flags
from seedlex.scoring.groups import natural_order
from seedlex.tables.codes import read_codes
from seedlex.validation import error_analysis
from seedlex.validation.agreement import (
    PSEUDO_COUNT,
    YES_FROM,
    Clusters,
    Estimate,
    agreement,
    cluster_numbers,
    correlation,
    f1_gain,
    outcomes_of,
    resampled_counts,
    resampler,
)
from seedlex.validation.coded_corpus import GoldCodes
from seedlex.validation.holdout import Holdout, OutOfFoldLexicon
from seedlex.validation.predictor import Predictor, seeds_alone

_SUSPECT_GAP = 4.0  # standard errors; chance alone reaches this for about one category in 15,000

FIGURES = ("precision", "recall", "f1", "kappa", "ap")
Row = dict[str, Any]


class Uncoded(NamedTuple):
    """The texts that nobody coded."""

    texts: int
    flagged: int


def corrected_share(
    coded: Flags, flagged: Flags, uncoded: Uncoded, *, known: Flags, clusters: Clusters = None
) -> Estimate:
    """The share of all texts that coders would put in the category.

    The uncoded texts that the lexicon flags belong as often as the flagged ones in the sample do, and likewise the
    unflagged. Coded texts count as they were coded, so the interval closes as the sample grows to the whole corpus.

    Args:
        coded, flagged: the coders' and the lexicon's answers in the sample.
        known: the codes of further texts, which the lexicon was learned from and so say nothing of its errors.
        clusters: those of the sample's texts.
    """
    random = resampler()
    expected = float(coded.sum() + known.sum())
    weights = resampled_counts(outcomes_of(flagged, coded), np.full(4, PSEUDO_COUNT), cluster_numbers(clusters))
    resampled = np.full(weights.shape[1:], expected)
    sides = (coded[~flagged], uncoded.texts - uncoded.flagged), (coded[flagged], uncoded.flagged)
    for (answers, texts), (no, yes) in zip(sides, np.split(weights, 2), strict=True):
        expected += texts * (answers if len(answers) else coded).mean()
        resampled += random.binomial(texts, yes / (yes + no))
    total = len(coded) + len(known) + uncoded.texts
    return Estimate.from_resamples(expected / total, resampled / total)


def looks_random(flagged: Flags, uncoded: Uncoded) -> bool:
    """Whether the lexicon flags about as many of the sample's texts as of the others."""
    from scipy.special import ndtr
    from scipy.stats import hypergeom

    draw = hypergeom(len(flagged) + uncoded.texts, flagged.sum() + uncoded.flagged, len(flagged))
    return bool(min(draw.cdf(flagged.sum()), draw.sf(flagged.sum() - 1)) > ndtr(-_SUSPECT_GAP))


class CodeEvaluation:
    def __init__(
        self,
        out_of_fold: OutOfFoldLexicon,
        texts: pl.Series,
        codes: GoldCodes,
        holdout: Holdout,
        predictor: Predictor,
        groups: pl.Series | None,
        gap: tuple[Group, Group] | None,
        clusters: pl.Series | None,
        model_codes: pl.Series | None,
    ) -> None:
        self._out_of_fold, self._codes, self._holdout, self._predictor = out_of_fold, codes, holdout, predictor
        self._docs = np.flatnonzero(holdout.sample)
        self._texts = texts.gather(self._docs)
        self._uncoded_texts = texts.filter(~codes.is_coded).drop_nulls()
        self._groups = None if groups is None else groups.gather(self._docs)
        self._gap = gap
        self._clusters = None if clusters is None else clusters.gather(self._docs)
        self._seeds = seeds_alone(out_of_fold.lexicon)
        self._model_codes = None if model_codes is None else model_codes.gather(self._docs)

    @cached_property
    def _all_truth(self) -> pl.DataFrame:
        judged = self._codes.judged(self._out_of_fold.lexicon)
        return pl.DataFrame(
            [column for column in self._codes.truth(self._out_of_fold.lexicon) if column.name in judged]
        )

    @cached_property
    def _truth(self) -> pl.DataFrame:
        return self._all_truth[self._docs]

    @cached_property
    def _chances(self) -> pl.DataFrame:
        return self._out_of_fold.per_text(self._predictor.chances, self._texts)

    @cached_property
    def _uncoded(self) -> dict[str, Uncoded]:
        flagged = dict.fromkeys(self._out_of_fold.lexicon.categories, 0)
        for lexicon, docs in self._out_of_fold.folds(self._uncoded_texts):
            for chances in self._predictor.chance_batches(lexicon, self._uncoded_texts.gather(docs)):
                for name in flagged.keys() & set(chances.columns):
                    flagged[name] += int((chances[name] >= YES_FROM).sum())
        return {name: Uncoded(len(self._uncoded_texts), count) for name, count in flagged.items()}

    def not_random(self) -> list[str]:
        """The categories that the lexicon finds much more or less often in the sample than in the uncoded texts."""
        if self._codes.ratings is not None:
            return []
        flagged = {name: (self._chances[name] >= YES_FROM).to_numpy() for name in self._truth.columns}
        return [name for name in flagged if not looks_random(flagged[name], self._uncoded[name])]

    def rows(self) -> list[Row]:
        return self._category_rows() if self._codes.ratings is None else self._rating_rows(self._codes.ratings)

    def _category_rows(self) -> list[Row]:
        seeds = self._predictor.chances(self._seeds, self._texts) if self._seeds else pl.DataFrame()
        rows: list[Row] = []
        for name in self._out_of_fold.lexicon.categories:
            if name not in self._truth.columns:
                rows.append({"category": name})
                continue
            found = agreement(self._truth[name], self._chances[name], clusters=self._clusters)._asdict()
            row: Row = {"category": name}
            for figure in FIGURES:
                row |= found.pop(figure).columns(figure)
            row |= found | self._beside_seeds(name, seeds.get_column(name, default=None)) | self._shares(name)
            rows.append(row | self._beside_model(name) | self._group_agreement(name))
        return rows

    def _beside_seeds(self, name: str, seeds: pl.Series | None) -> Row:
        if self._seeds is None:
            return {}
        figures, gain = dict.fromkeys(FIGURES, Estimate()), Estimate()
        if seeds is not None:
            found = agreement(self._truth[name], seeds, clusters=self._clusters)
            figures = {figure: getattr(found, figure) for figure in FIGURES}
            answers = self._truth[name], self._chances[name] >= YES_FROM, seeds >= YES_FROM
            gain = f1_gain(*(answer.to_numpy() for answer in answers), clusters=self._clusters)
        row: Row = {}
        for figure, estimate in figures.items():
            row |= estimate.columns(f"seeds_{figure}")
        return row | gain.columns("f1_gain")

    @cached_property
    def _model_answers(self) -> pl.DataFrame:
        """A column for each category, if a language model coded some of the judged texts too."""
        if self._model_codes is None or not self._model_codes.count():
            return pl.DataFrame()
        categories = self._out_of_fold.lexicon.categories
        return read_codes(self._model_codes, categories).members_of(categories)

    def _beside_model(self, name: str) -> Row:
        if name not in self._model_answers.columns:
            return {}
        found = agreement(self._truth[name], self._model_answers[name], clusters=self._clusters)
        row: Row = {"model_texts": found.texts}
        for figure in FIGURES[:-1]:  # Yes and no put the texts in no order.
            row |= getattr(found, figure).columns(f"model_{figure}")
        return row

    def _shares(self, name: str) -> Row:
        coded, flagged = self._truth[name].to_numpy(), (self._chances[name] >= YES_FROM).to_numpy()
        uncoded, known = self._uncoded[name], self._all_truth[name].filter(self._holdout.left_out).to_numpy()
        flagged_share = (flagged.sum() + uncoded.flagged) / (len(flagged) + uncoded.texts)
        return {
            "flagged_share": flagged_share,
            **corrected_share(coded, flagged, uncoded, known=known, clusters=self._clusters).columns("share"),
        }

    @cached_property
    def _scores(self) -> pl.DataFrame:
        return self._out_of_fold.per_text(self._predictor.scores, self._texts)

    def _rating_rows(self, all_ratings: pl.Series) -> list[Row]:
        ratings = all_ratings.gather(self._docs)
        seeds = self._predictor.scores(self._seeds, self._texts) if self._seeds else pl.DataFrame()
        with_ratings = partial(correlation, second=ratings, clusters=self._clusters)
        rows = []
        for scores in self._scores:
            row: Row = {"measure": scores.name, **with_ratings(scores).columns("pearson")}
            row |= with_ratings(scores, ranks=True).columns("spearman") | {"texts": len(ratings)}
            row |= self._group_agreement(scores.name)
            if scores.name in seeds.columns:
                row |= with_ratings(seeds[scores.name]).columns("seeds_pearson")
                row |= with_ratings(seeds[scores.name], ranks=True).columns("seeds_spearman")
                if self._groups is not None:
                    means = _means(self._groups, ratings, seeds[scores.name])
                    row |= correlation(means["measured"], means["coded"]).columns("seeds_group_pearson")
            rows.append(row)
        return rows

    @cached_property
    def group_means(self) -> dict[str, pl.DataFrame]:
        """For each category or scale: `group, texts`, the `coded` mean or share, and the `measured` one."""
        if self._groups is None:
            return {}
        if self._codes.ratings is None:
            return {own.name: _means(self._groups, own, self._chances[own.name] >= YES_FROM) for own in self._truth}
        ratings = self._codes.ratings.gather(self._docs)
        return {scores.name: _means(self._groups, ratings, scores) for scores in self._scores}

    def _group_agreement(self, name: str) -> Row:
        if name not in self.group_means:
            return {}
        means = self.group_means[name]
        row: Row = {"groups": len(means), **correlation(means["measured"], means["coded"]).columns("group_pearson")}
        if self._codes.ratings is None:
            row["group_error"] = (means["measured"] - means["coded"]).abs().mean()
        by_group = means.rows_by_key("group", named=True, unique=True)
        if self._gap and all(group.value in by_group for group in self._gap):
            first, second = (by_group[group.value] for group in self._gap)
            row |= {f"{side}_gap": second[side] - first[side] for side in ("coded", "measured")}
        return row

    def mistakes(self) -> pl.DataFrame:
        """The rows of `mistakes.false_alarms` and `mistakes.misses`, with `doc` counting all the texts."""
        outcomes, reasons = [], []
        for coded in self._truth:
            answers = pl.DataFrame({"coded": coded, "flagged": self._chances[coded.name] >= YES_FROM})
            numbered = answers.with_columns(doc=pl.int_range(pl.len()), category=pl.lit(coded.name))
            outcomes.append(numbered.filter(pl.col("coded") | pl.col("flagged")))
        for lexicon, docs in self._out_of_fold.folds(self._texts):
            found = self._predictor.reasons(lexicon, self._texts.gather(docs))
            reasons.append(found.with_columns(doc=docs[found["doc"].to_numpy()]))
        words = error_analysis.words_by_text(
            self._texts, self._predictor.language or self._out_of_fold.lexicon.language or ENGLISH
        )
        rows = pl.concat(
            [
                error_analysis.false_alarms(self._texts, pl.concat(outcomes), pl.concat(reasons)),
                error_analysis.misses(self._texts, pl.concat(outcomes), words),
            ]
        )
        place = pl.col("category").cast(pl.Enum(self._truth.columns))
        return rows.with_columns(doc=self._docs[rows["doc"].to_numpy()]).sort(place, maintain_order=True)


def _means(groups: pl.Series, coded: pl.Series, measured: pl.Series) -> pl.DataFrame:
    texts = pl.DataFrame({"group": groups, "coded": coded, "measured": measured}).drop_nulls()
    means = texts.group_by("group").agg(pl.len().cast(pl.Int64).alias("texts"), pl.mean("coded", "measured"))
    return means.sort(natural_order(["group"]))
