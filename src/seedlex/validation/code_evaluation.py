"""One lexicon against coded texts: its agreement with them, beside that of its seeds and of each coder."""

from collections.abc import Iterator
from functools import cached_property, partial
from typing import Any

import numpy as np
import polars as pl

from seedlex.language import ENGLISH
from seedlex.scoring.chances import YES_FROM
from seedlex.scoring.gaps import group_gaps
from seedlex.scoring.groups import measures_of, natural_order
from seedlex.tables.groups import are_group
from seedlex.text.copies import text_keys
from seedlex.validation import error_analysis
from seedlex.validation.agreement import Estimate, agreement, correlation, f1_gain
from seedlex.validation.coders import independent, krippendorffs_alpha
from seedlex.validation.holdout import OutOfFoldLexicon
from seedlex.validation.predictor import seeds_alone
from seedlex.validation.setup import EvaluationSetup
from seedlex.validation.shares import CorrectedShares
from seedlex.validation.verdicts import next_step, verdict

FIGURES: tuple[str, ...] = ("precision", "recall", "f1", "kappa", "ap")
MOST_CODERS = 20  # that are shown, those with the most texts
_MANY_COPIES = 1.1  # copies that a text has on average, itself included, from which they would narrow an interval
Row = dict[str, Any]


def _copies_as_clusters(texts: pl.Series) -> pl.Series | None:
    """The copies of a text are one piece of evidence."""
    keys = text_keys(texts).rank("dense")
    copies = keys.unique_counts().to_numpy().astype(float)
    return keys if len(copies) > 1 and copies @ copies > _MANY_COPIES * len(keys) else None


def _estimates(table: pl.DataFrame, names: list[str]) -> dict[str, Estimate]:
    """From a row of shares."""
    figures = measures_of(table).values()
    return {name: Estimate(*(column[0] for column in own)) for name, own in zip(names, figures, strict=True)}


class CodeEvaluation:
    def __init__(self, setup: EvaluationSetup, out_of_fold: OutOfFoldLexicon) -> None:
        assert setup.codes and setup.holdout
        self._setup, self._out_of_fold, self._codes, self._predictor = setup, out_of_fold, setup.codes, setup.predictor
        self._lexicon, self._gap = out_of_fold.lexicon, setup.gap
        self._docs = np.flatnonzero(setup.holdout.sample)
        self._texts = setup.texts.gather(self._docs)
        self._groups = None if setup.groups is None else setup.groups.gather(self._docs)
        clusters, documents = setup.corpus.clusters, setup.corpus.documents
        if documents is not None and len(np.unique(documents[self._docs])) > 1:
            clusters = pl.Series(documents)
        self._clusters = _copies_as_clusters(self._texts) if clusters is None else clusters.gather(self._docs)
        self._seeds = seeds_alone(self._lexicon)

    @cached_property
    def shares(self) -> CorrectedShares:
        return CorrectedShares(self._setup, self._out_of_fold)

    @cached_property
    def _truth(self) -> pl.DataFrame:
        return self.shares.truth[self._docs]

    @cached_property
    def _chances(self) -> pl.DataFrame:
        return self.shares.chances[self._docs]

    def rows(self) -> list[Row]:
        return self._category_rows() if self._codes.ratings is None else self._rating_rows(self._codes.ratings)

    def _category_rows(self) -> list[Row]:
        seeds = self._predictor.chances(self._seeds, self._texts) if self._seeds else pl.DataFrame()
        rows: list[Row] = []
        for name in self._lexicon.categories:
            if name not in self._truth.columns:
                rows.append({"category": name})
                continue
            found = agreement(self._truth[name], self._chances[name], clusters=self._clusters)._asdict()
            row: Row = {}
            for figure in FIGURES:
                row |= found.pop(figure).columns(figure)
            row |= found | self._beside_seeds(name, seeds.get_column(name, default=None))
            row["everything_f1"] = 2 * row["coded"] / (row["coded"] + row["texts"])
            row |= self._alpha(name) | self._beside_model(name) | self._shares(name) | self._group_agreement(name)
            row = {"category": name, "verdict": verdict(row)} | row
            rows.append(row | {"next_step": next_step(row)})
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
    def _answers(self) -> dict[str, pl.DataFrame]:
        return {name: independent(own) for name, own in self._codes.answers(self._lexicon).items()}

    def _alpha(self, name: str) -> Row:
        return {"coder_alpha": krippendorffs_alpha(self._answers[name])} if self._codes.has_several_coders else {}

    @cached_property
    def _model_answers(self) -> pl.DataFrame:
        return self._codes.of_model(self._lexicon)

    def _beside_model(self, name: str) -> Row:
        if name not in self._model_answers.columns:
            return {}
        found = agreement(self._truth[name], self._model_answers[name][self._docs])
        return {"model_f1": found.f1.value, "model_kappa": found.kappa.value}

    def _coders(self, name: str) -> Iterator[tuple[str, pl.Series, pl.Series]]:
        """Each coder, their answers, and those that they are judged by. Nobody votes in their own judgement."""
        answers, model = self._answers[name], self._setup.corpus.model
        counts = answers["coder"].drop_nulls().value_counts().sort("count", "coder", descending=[True, False])
        for coder in counts["coder"].head(MOST_CODERS if self._codes.has_several_coders else 0).sort():
            is_own = pl.col("coder").eq_missing(coder)
            yield coder, *(self._codes.majority_of(answers.filter(side)) for side in (is_own, ~is_own))  # type: ignore[misc]
        if model and name in self._model_answers.columns:
            yield f"{model.name} (model)", self._model_answers[name], self.shares.truth[name]

    def coder_rows(self) -> Iterator[Row]:
        for name in self._truth.columns:
            for coder, own, others in self._coders(name):
                truth = others[self._docs].set(own[self._docs].is_null(), None)
                found, beside = agreement(truth, own[self._docs]), agreement(truth, self._chances[name])
                row: Row = {"category": name, "coder": coder, "texts": found.texts}
                row |= {"precision": found.precision.value, "recall": found.recall.value, "f1": found.f1.value}
                row |= found.kappa.columns("kappa")
                yield row | {"lexicon_f1": beside.f1.value, "lexicon_kappa": beside.kappa.value}

    @cached_property
    def _corrected(self) -> dict[str, Estimate]:
        if self.shares.objection(by_group=False):
            return dict.fromkeys(self._truth.columns, Estimate())
        return _estimates(self.shares.table(by_group=False), self._truth.columns)

    @cached_property
    def _corrected_gaps(self) -> dict[str, Estimate]:
        if self._gap is None or self.shares.objection(by_group=True):
            return dict.fromkeys(self._truth.columns, Estimate())
        first, second = self._gap
        gaps = group_gaps(self.shares.table(by_group=True), first.value)
        return _estimates(gaps.filter(are_group(gaps[:, 0], second.value)), self._truth.columns)

    def _shares(self, name: str) -> Row:
        flagged = (self.shares.chances[name] >= YES_FROM).sum() / self._setup.texts.count()
        row = {"flagged_share": flagged, **self._corrected[name].columns("share")}
        return row | (self._corrected_gaps[name].columns("corrected_gap") if self._gap else {})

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
            row |= self._alpha(self._codes.column)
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
            measured = self._chances >= YES_FROM
            if self._setup.compares_rates:
                measured = self._out_of_fold.per_text(self._predictor.rates, self._texts)
            return {own.name: _means(self._groups, own, measured[own.name]) for own in self._truth}
        ratings = self._codes.ratings.gather(self._docs)
        return {scores.name: _means(self._groups, ratings, scores) for scores in self._scores}

    def _group_agreement(self, name: str) -> Row:
        if name not in self.group_means:
            return {}
        means = self.group_means[name]
        row: Row = {"groups": len(means), **correlation(means["measured"], means["coded"]).columns("group_pearson")}
        if self._codes.ratings is None and not self._setup.compares_rates:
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
        words = error_analysis.words_by_text(self._texts, self._predictor.language or self._lexicon.language or ENGLISH)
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
