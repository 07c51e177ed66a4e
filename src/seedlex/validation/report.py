"""Evaluate lexicons on texts, and show or save the result."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import polars as pl

from seedlex.errors import InputError, argument, first_few, warn
from seedlex.learning.rerun import model_labelled_codes, recorded_codes
from seedlex.lexicon import Lexicon
from seedlex.reports.inputs import Group, Lexicons, are_numbers, group_names, two_groups
from seedlex.reports.pages import framed, is_page, save_page
from seedlex.runtime.progress import Progress, log, silent
from seedlex.tables import write_table
from seedlex.text.batches import Texts
from seedlex.validation import display, figures
from seedlex.validation.code_evaluation import FIGURES, CodeEvaluation
from seedlex.validation.coded_corpus import CodedCorpus
from seedlex.validation.gold_codes import GoldCodes
from seedlex.validation.methods import methods_paragraph
from seedlex.validation.predictor import Predictor
from seedlex.validation.robustness import SPLITS, TRIALS, Robustness, sample_places, split_half, summarised
from seedlex.validation.setup import EvaluationSetup, set_up

# What a reader acts on, of the columns for categories.
_WITH_INTERVAL = (*FIGURES, "share", "corrected_gap")
_MAIN_COLUMNS = {
    *("lexicon", "category", "verdict", "texts", "coded", "flagged", "seeds_f1", "everything_f1", "coder_alpha"),
    *("model_f1", "flagged_share", "coded_gap", "measured_gap", "next_step"),
    *(name + end for name in _WITH_INTERVAL for end in ("", "_low", "_high")),
}
_DIGITS = 4  # more than any interval supports


def _stacked(tables: Mapping[str, pl.DataFrame]) -> pl.DataFrame:
    """Each lexicon's table, led by its name."""
    led = [table.with_columns(lexicon=pl.lit(name)).select("lexicon", *table.columns) for name, table in tables.items()]
    whole = pl.concat(led, how="diagonal_relaxed").cast({pl.Null: pl.Float64})
    return whole.with_columns(pl.selectors.float().round(_DIGITS))


class Validation:
    """What `evaluate_texts` found. Each table is worked out when it is first used. A notebook shows it as a page."""

    notes: list[str]
    """What a reader of the figures must know, such as which texts were left out."""

    def __init__(self, setting: EvaluationSetup) -> None:
        self._setup, self.notes = setting, []
        self._against_codes: dict[str, CodeEvaluation] = {}
        codes, holdout = setting.codes, setting.holdout
        if codes is None or holdout is None:
            return
        if note := holdout.note():
            log.info(f"{note} {holdout.advice()}".rstrip())
            self.notes.append(note)
        if len(models := setting.corpus.model_labelled):
            self.notes.append(
                f"Of the codes that judge, {len(models):,} are model-labelled, by {models[-1]}. "
                "So the figures show agreement with that model, and not with people."
            )
            warn(self.notes[-1])
        for name, lexicon in setting.lexicons.items():
            if learned := model_labelled_codes(lexicon.run):
                log.info(f"{name} was learned from {learned}.")
            found = CodeEvaluation(setting, holdout.out_of_fold(name, setting.corpus, setting.relearner))
            self._against_codes[name] = found
            for caution in _cautions(name, lexicon, codes, found):
                warn(caution)
                self.notes.append(caution)

    def _with_codes(self, what: str) -> Mapping[str, CodeEvaluation]:
        if not self._against_codes:
            raise InputError(f"{what} need coded texts. Name their column with {argument('labels', 'COLUMN')}.")
        return self._against_codes

    @property
    def table(self) -> pl.DataFrame:
        """The main columns of `agreement` if the texts have codes, and otherwise `robustness`."""
        if self._setup.has_categories:
            return self.agreement.select(name for name in self.agreement.columns if name in _MAIN_COLUMNS)
        return self.agreement if self._against_codes else self.robustness

    @cached_property
    def agreement(self) -> pl.DataFrame:
        """A row per category: its `verdict`, `precision, recall, f1, kappa, ap`, those of its seeds, and its `share`.

        For numeric codes, a row per `measure`: `pearson, spearman`. Each figure has a `_low` and a `_high`.
        """
        found = self._with_codes("Figures of agreement")
        return _stacked({name: pl.DataFrame(own.rows(), infer_schema_length=None) for name, own in found.items()})

    @cached_property
    def coders(self) -> pl.DataFrame:
        """A row per category and `coder`: their agreement with the other people's majority, and the lexicon's."""
        found = self._with_codes("Figures of coders")
        rows = {name: list(own.coder_rows()) if self._setup.has_categories else [] for name, own in found.items()}
        if not all(rows.values()):
            raise InputError("Comparing coders needs a column 'coder', and categories that several of them coded.")
        return _stacked({name: pl.DataFrame(own, infer_schema_length=None) for name, own in rows.items()})

    @cached_property
    def group_means(self) -> pl.DataFrame:
        """A row per `measure` and `group`: its coded `texts`, their `coded` mean and their `measured` one."""
        if self._setup.groups is None:
            raise InputError(f"There are no groups. Name their column with {argument('by', 'COLUMN')}.")
        return _stacked(
            {
                name: pl.concat(
                    rows.select(pl.lit(measure).alias("measure"), pl.all()) for measure, rows in own.group_means.items()
                )
                for name, own in self._with_codes("The groups' means").items()
            }
        )

    @cached_property
    def errors(self) -> pl.DataFrame:
        """The terms whose rejection would raise F1, and the words of the missed texts, each with an example."""
        found = self._with_codes("False alarms and misses")
        if not self._setup.has_categories:
            raise InputError("False alarms and misses are those of categories, and these codes are numbers.")
        return _stacked({name: own.mistakes() for name, own in found.items()})

    @cached_property
    def trials(self) -> pl.DataFrame:
        """A row for each measure and each half of its seeds that was learned from."""
        setup = self._setup
        robustness = Robustness(setup.texts, setup.predictor, setup.groups, setup.gap)
        trials = dict.fromkeys(setup.lexicons, pl.DataFrame(schema=TRIALS))
        for name, lexicon in setup.lexicons.items():
            if setup.splits and recorded_codes(lexicon.run):
                log.info(f"{name} was learned from codes, so it is not tested with halves of its seeds.")
            elif setup.splits:
                trials[name] = robustness.trials(name, setup.splits, setup.relearner)
        return _stacked(trials)

    @cached_property
    def robustness(self) -> pl.DataFrame:
        """A row per `measure`: how far other seeds move its scores and its gap, and its `split_half` reliability."""
        setup, tables = self._setup, {}
        places = sample_places(setup.texts)
        groups = None if setup.groups is None else setup.groups.gather(places)
        for name, lexicon in setup.lexicons.items():
            reliability = split_half(setup.predictor.searcher(lexicon), setup.texts.gather(places), groups)
            seeds = summarised(self.trials.filter(lexicon=name))
            tables[name] = seeds.join(reliability, on="measure", how="right", maintain_order="right")
        table = _stacked(tables).select("lexicon", "measure", pl.exclude("lexicon", "measure"))
        return table if groups is not None else table.drop("^(group_|gap|same_sign).*$")

    @property
    def gap_note(self) -> str:
        """Which two groups the gaps compare, if there are groups."""
        return display.gap_note(self._setup)

    @property
    def methods(self) -> str:
        """A paragraph for a paper, filled in from the run records and these results."""
        return methods_paragraph(self._setup, self)

    def html(self) -> str:
        """A page for an appendix. It needs no other file and no network."""
        return display.as_page(self._setup, self)

    def save(self, path: str | Path) -> None:
        """Write the page (.html), or `table`."""
        if is_page(path):
            save_page(self.html(), path)
        else:
            write_table(self.table, path)

    def save_chart(self, path: str | Path) -> None:
        """Draw `table` as .png, .svg or .pdf."""
        figures.main_chart(self._setup, self).save(path)

    def __str__(self) -> str:
        return display.as_text(self._setup, self)

    def _repr_html_(self) -> str:
        return framed(self.html())


def _gap_groups(column: pl.Series, wanted: Sequence[object] | None) -> tuple[Group, Group]:
    """As for the audit, but of many named groups the two largest, since the other figures need no choice."""
    names = column.drop_nulls().alias("name")
    if wanted is None and names.n_unique() > 2 and not are_numbers(names):
        largest = names.value_counts().sort("count", "name", descending=[True, False])["name"]
        wanted = sorted(largest.head(2))
    return two_groups(column, wanted)


def _cautions(name: str, lexicon: Lexicon, codes: GoldCodes, found: CodeEvaluation) -> list[str]:
    if codes.ratings is not None:
        return []
    cautions = []
    if unused := codes.unused(lexicon):
        cautions.append(
            f"No text is coded as {', '.join(first_few(unused))}, so every flag of {name} there is a false alarm. If "
            f"the coders used other names, or did not code for that, pair the categories with {argument('against')}."
        )
    if left_out := codes.left_out(lexicon):
        cautions.append(f"The codes do not speak of {', '.join(first_few(left_out))}, so {name} has no figures there.")
    if objection := found.shares.objection(by_group=False):
        cautions.append(f"{objection} So no share of the corpus is given, and the other figures may not hold for it.")
    return cautions


def evaluate_texts(
    lexicons: Lexicons,
    texts: Texts,
    *,
    labels: str | None = None,
    corpus: Texts | None = None,
    against: Mapping[str, str | Sequence[str]] | None = None,
    by: str | None = None,
    groups: Sequence[object] | None = None,
    cluster: str | None = None,
    rule: str = "chance",
    scale: str = "mean",
    folds: int | None = None,
    held_out: bool = False,
    splits: int = SPLITS,
    threshold: float | None = None,
    overlap: str = "longest",
    lemmas: bool = False,
    language: str | None = None,
    vectors: str | None = None,
    encoding: str | None = None,
    progress: Progress = silent,
) -> Validation:
    """Measure how well lexicons agree with coded texts, and whether their results survive other seeds.

    Args:
        labels: the column of codes: categories, yes and no, or numbers. A blank cell is a text that nobody coded.
            With a column `coder`, a text has a row from each coder, and their majority counts.
        corpus: all the texts, where `texts` holds just a coded random sample of them.
        against: for a category, the codes that it stands for, where their names differ.
        by: a column of groups, such as the party or the year, to compare the groups' means too.
        groups: the two of its values whose gap should keep its sign under other seeds.
        cluster: a column, such as the speaker, whose texts are not independent. It widens the intervals of agreement.
        rule: a text is in a category if `Matcher.classify` gives it an even `"chance"`, if it has a `"match"`, or
            if `"emotions"` finds that type in it.
        scale: of a dimension, as in `Matcher.score`.
        folds: for figures on new texts: learn again without the texts of each of so many folds. By default the texts
            whose codes were learned from are left out, or cross-validated if too few others remain.
        held_out: for a lexicon that has lost its run record, that it was not learned from these codes.
        splits: how often to halve the seeds and learn from each half. 0 leaves that out.
        threshold, overlap, lemmas, language: as in `Matcher`.
        vectors: as in `learn`, for learning again. By default, those of the run record.
        encoding: of the lexicon files, if it is not UTF-8.
    """
    if groups and not by:
        raise InputError(f"The groups are values of a column. Name it with {argument('by', 'COLUMN')}.")
    if cluster and not labels:
        raise InputError(f"Clusters go with coded texts. Name their column with {argument('labels', 'COLUMN')}.")
    if splits < 0:
        raise InputError(f"The number of splits is 0 or more, not {splits}.")
    predictor = Predictor(rule, scale, threshold, overlap, lemmas, language)
    if corpus is not None and not labels:
        raise InputError(
            f"A second corpus goes with coded texts. Name their column with {argument('labels', 'COLUMN')}."
        )
    source = CodedCorpus(texts, corpus, labels=labels, by=[by] if by else [], cluster=cluster, progress=progress)
    setup = set_up(
        lexicons,
        source,
        predictor,
        against=against,
        held_out=held_out,
        folds=folds,
        vectors=vectors,
        encoding=encoding,
        progress=progress,
    )
    names = group_names(source.groups[by]) if by else None
    gap = None if names is None else _gap_groups(names, groups)
    return Validation(replace(setup, by=by, groups=names, gap=gap, splits=splits))
