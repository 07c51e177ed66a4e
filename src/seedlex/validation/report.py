"""Evaluate lexicons on texts, and show or save the result."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path

import polars as pl

from seedlex.errors import InputError, argument, first_few, warn
from seedlex.learning.rerun import model_labelled_codes, recorded_codes
from seedlex.lexicon import Lexicon
from seedlex.reports.inputs import (
    Group,
    Lexicons,
    are_numbers,
    as_sources,
    group_names,
    in_language,
    named,
    two_groups,
)
from seedlex.reports.pages import framed, is_page, save_page, source_name
from seedlex.runtime.progress import Progress, log, silent
from seedlex.tables import write_table
from seedlex.text.batches import Texts
from seedlex.validation import display, figures
from seedlex.validation.code_evaluation import CodeEvaluation
from seedlex.validation.coded_corpus import CodedCorpus, GoldCodes
from seedlex.validation.holdout import Holdout, Relearner
from seedlex.validation.methods import methods_paragraph
from seedlex.validation.predictor import Predictor
from seedlex.validation.robustness import SPLITS, TRIALS, Robustness, sample_places, split_half, summarised
from seedlex.validation.setup import EvaluationSetup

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
        if count := setting.corpus.model_labelled:
            self.notes.append(
                f"Of the codes that judge, {count:,} are model-labelled, by {setting.corpus.model}. "
                "So the figures show agreement with that model, and not with people."
            )
            warn(self.notes[-1])
        for name, lexicon in setting.lexicons.items():
            if learned := model_labelled_codes(lexicon.run):
                log.info(f"{name} was learned from {learned}.")
            out_of_fold = holdout.out_of_fold(name, setting.corpus.column, setting.relearner)
            found = CodeEvaluation(
                out_of_fold,
                setting.texts,
                codes,
                holdout,
                setting.predictor,
                setting.groups,
                setting.gap,
                setting.corpus.clusters,
                setting.corpus.model_codes,
            )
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
        """`agreement` if the texts have codes, and otherwise `robustness`."""
        return self.agreement if self._against_codes else self.robustness

    @cached_property
    def agreement(self) -> pl.DataFrame:
        """A row per category: `precision, recall, f1, kappa, ap`, the same of the seeds alone, and its `share`.

        For numeric codes, a row per `measure`: `pearson, spearman`. Each figure has a `_low` and a `_high`.
        """
        found = self._with_codes("Figures of agreement")
        return _stacked({name: pl.DataFrame(own.rows(), infer_schema_length=None) for name, own in found.items()})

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
        """The terms behind the false alarms and the words of the missed texts, each with an example."""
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
            if setup.splits and not recorded_codes(lexicon.run):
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
    cautions = []
    if "method" not in (lexicon.run or {}) and "learned" in lexicon.table["status"]:
        cautions.append(
            f"The lexicon {name} has no run record (.run.json) beside it. If it was learned from these codes, the "
            "figures flatter it."
        )
    judged = codes.judged(lexicon)
    if codes.ratings is None and (unused := [category for category in lexicon.categories if category not in judged]):
        cautions.append(
            f"No text is coded as {', '.join(first_few(unused))}, so {name} has no figures there. If the codes use "
            f"other names, pair them with {argument('against')}."
        )
    if skewed := found.not_random():
        cautions.append(
            f"The coded texts do not look like a random sample: {name} finds {', '.join(first_few(skewed))} much more "
            "or less often in them than in the rest. The figures may not hold for the corpus. A blank cell counts as "
            "not coded; for a text that has no category, write none."
        )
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
    predictor, loaded = Predictor(rule, scale, threshold, overlap, lemmas, language), named(lexicons, encoding=encoding)
    files = ", ".join(map(source_name, as_sources(lexicons), loaded))
    if empty := [name for name, lexicon in loaded.items() if not lexicon.categories]:
        raise InputError(f"The lexicon {empty[0]} has no terms.")
    if corpus is not None and not labels:
        raise InputError(
            f"A second corpus goes with coded texts. Name their column with {argument('labels', 'COLUMN')}."
        )
    source = CodedCorpus(texts, corpus, labels=labels, by=by, cluster=cluster, progress=progress)
    loaded = dict(zip(loaded, in_language(list(loaded.values()), source.texts, language), strict=True))
    sources = zip(loaded, as_sources(lexicons), strict=True)
    folders = {name: Path() if isinstance(own, Lexicon) else Path(own).parent for name, own in sources}
    relearner = Relearner(loaded, folders, source.texts, vectors, language, progress)
    names = None if source.groups is None else group_names(source.groups)
    gap = None if names is None else _gap_groups(names, groups)
    codes, holdout = None, None
    if source.codes is not None:
        codes = GoldCodes(source.codes, list(loaded.values()), against)
        holdout = Holdout(loaded, source.texts, codes.is_coded.to_numpy(), folds)
    return Validation(
        EvaluationSetup(loaded, files, source, predictor, codes, holdout, by, names, gap, splits, relearner)
    )
