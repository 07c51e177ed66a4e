"""Grow a lexicon from seeds or codes and a corpus: run any method, and put its rows together with the seeds."""

import inspect
import os
from collections.abc import Callable, Iterable
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import polars as pl

from seedlex import __version__
from seedlex.errors import InputError, argument, warn
from seedlex.evidence.phrases import term_counts
from seedlex.evidence.vectors import Vectors
from seedlex.language import UNDETERMINED, identify_language, language_code, state_language
from seedlex.learning.codes import CodedTexts, TrainingCodes, beside_texts, coded_table, model_labelled, training_codes
from seedlex.learning.method import METHODS, Growth, Materials
from seedlex.learning.rerun import recorded_codes, recorded_labels
from seedlex.learning.seed_terms import check_language_of_seeds, corpus_categories
from seedlex.learning.seeds import DRAFTED_BY, FROM_DEFINITION, Category, Seeds, SeedSource
from seedlex.lexicon import Lexicon
from seedlex.lexicon.columns import BASE_TERM, DEFINITION, LOG_ODDS
from seedlex.lexicon.regrowing import finish_learning
from seedlex.runtime.progress import Progress, log, silent, without_notes
from seedlex.runtime.threads import one_blas_thread
from seedlex.tables.request import corpus_setting
from seedlex.text.batches import Texts
from seedlex.text.copies import fingerprints
from seedlex.text.corpus import Corpus, Vocabulary
from seedlex.text.sample import TEXT
from seedlex.text.terms import HAS_WILDCARD

if TYPE_CHECKING:
    from seedlex.learning.coder.coders import CodingFunction
    from seedlex.learning.coder.coding import ModelCoding

DECIMALS = 3

_status = pl.col("status")

Method = Callable[..., Growth]
Labels: TypeAlias = "str | os.PathLike[str] | pl.DataFrame | Iterable[object]"

DEFAULT_MAX_WORDS = 3
LONGEST_PHRASE = 5  # words


def _with_statuses(rows: pl.DataFrame, categories: list[Category], size: int | None) -> pl.DataFrame:
    """The best `size` new terms of each category are learned. A row for a given term only offers it a weight."""
    given = pl.DataFrame(
        [(term, each.name) for each in categories for term in each.terms + each.covered + each.rejected],
        {"term": pl.String, "category": pl.String},
        orient="row",
    )
    offered = rows.join(given, on=given.columns, how="semi").with_columns(evidence=pl.lit(None, pl.String))
    new = rows.join(given, on=given.columns, how="anti", maintain_order="left")
    new = new.filter(pl.int_range(pl.len()).over("category") < (size or len(new)))
    return pl.concat([new.with_columns(status=pl.lit("learned")), offered.with_columns(status=pl.lit("seed"))])


def _completed(rows: pl.DataFrame, categories: list[Category], vocabulary: Vocabulary) -> pl.DataFrame:
    """The rows of `categories`, with their dimension and the optional columns."""
    facts = pl.DataFrame(
        [(each.name, each.dimension, float(each.sign)) for each in categories],
        {"category": pl.String, "dimension": pl.String, "sign": pl.Float64},
        orient="row",
    )
    rows = rows.join(facts, on="category", maintain_order="left")
    if "weight" not in rows.columns:
        rows = rows.with_columns(weight=pl.when(_status != "seed").then("sign"))
    if "spelling" not in rows.columns:
        rows = rows.with_columns(spelling=pl.col("term").replace(vocabulary.tokens, vocabulary.spellings))
    numbers = [name for name in ("weight", "confidence", LOG_ODDS) if name in rows.columns]
    return rows.with_columns(pl.col(numbers).cast(float).round(DECIMALS)).drop("sign")


def _seed_rows(seeds: Seeds, rows: pl.DataFrame) -> pl.DataFrame:
    """The seeds and verdicts, with what the method found out about them.

    A dimension's seeds are put on the scale of its learned terms, unless their weights are graded already.
    """
    table = seeds.lexicon.table
    entries = table.select("category", term=seeds.lexicon.keys)
    offered = entries.join(rows.filter(status="seed"), on=["category", "term"], how="left", maintain_order="left")
    is_seed = (_status == "seed") & pl.col("dimension").is_not_null()
    is_ungraded = (pl.col("weight").abs().fill_null(1) == 1).filter(is_seed).all().over("dimension")
    pulls = _status != "rejected"
    origin = (pl.col("evidence").str.extract(f"^({FROM_DEFINITION}|{DRAFTED_BY}[^;]*)") + "; ").fill_null("")
    table = table.with_columns(
        weight=pl.coalesce(pl.when(is_seed & is_ungraded).then(offered["weight"]), "weight"),
        evidence=pl.coalesce(pl.when(pulls).then(origin + offered["evidence"]), "evidence"),
    )
    if LOG_ODDS in rows.columns:
        table = table.with_columns(pl.when(pulls).then(offered[LOG_ODDS]).alias(LOG_ODDS))
    return table.with_columns(entries["term"].alias("#key"))


def _with_definitions(table: pl.DataFrame, seeds: Seeds) -> pl.DataFrame:
    """Each definition as the evidence of its category's base row, which is added where the method wrote none."""
    if not (definitions := seeds.source.definitions):
        return table
    has_base = set(table.filter(status="base")["category"])
    bases = [
        {"term": BASE_TERM, "category": each.name, "dimension": each.dimension, "status": "base"}
        for each in seeds.defined()
        if each.name not in has_base
    ]
    table = pl.concat([table, pl.DataFrame(bases)], how="diagonal_relaxed")
    definition = DEFINITION + pl.col("category").replace_strict(definitions, default=None, return_dtype=pl.String)
    return table.with_columns(evidence=pl.when(_status == "base").then(definition).otherwise("evidence"))


def assemble(
    seeds: Seeds, categories: list[Category], rows: pl.DataFrame, corpus: Corpus, size: int | None, run: dict[str, Any]
) -> Lexicon:
    growing = [category for category in categories if not category.is_absent]
    if "status" not in rows.columns:
        rows = _with_statuses(rows, categories, size)
    rows = _completed(rows, growing, corpus.vocabulary)
    new = rows.filter(_status != "seed").rename({"term": "#key", "spelling": "term"})
    table = pl.concat([_seed_rows(seeds, rows), new], how="diagonal_relaxed")
    counts = pl.Series(term_counts(corpus, table["#key"].to_list()))
    uses = pl.when(~pl.col("#key").str.contains(HAS_WILDCARD)).then(counts)
    table = table.with_columns(count=pl.when(_status == "base").then("count").otherwise(uses)).drop("#key")
    table = _with_definitions(table, seeds)
    place = {category.name: number for number, category in enumerate(categories)}
    order = pl.col("category").replace_strict(place, default=len(place)), _status == "rejected"
    return finish_learning(Lexicon(table.sort(*order, maintain_order=True), run=run), seeds.source)


def _takes_codes(grow: Method) -> bool:
    return "codes" in inspect.signature(grow).parameters


def _method(
    method: str | Method, size: int | None, max_words: int, has_codes: bool, settings: dict[str, Any]
) -> Method:
    """The method's function, once its options are known to be sound."""
    if size is not None and size < 1:
        raise InputError(f"The size is the number of new terms in a category, and must be above 0, not {size}.")
    if not 1 <= max_words <= LONGEST_PHRASE:
        raise InputError(f"A learned term may have 1 to {LONGEST_PHRASE} words, not {max_words}.")
    if not callable(method) and method not in METHODS:
        raise InputError(f"There is no method {method!r}. Choose from: {', '.join(METHODS)}.")
    grow: Method = method if callable(method) else import_module(f"seedlex.learning.{METHODS[method]}").grow
    if has_codes and not _takes_codes(grow):
        raise InputError(f"The method {method!r} cannot learn from codes. Leave out {argument('method')}.")
    try:
        inspect.signature(grow).bind(None, None, size=size, max_words=max_words, **settings)
    except TypeError as error:
        raise InputError(
            f"The method {method!r} {error}. That may be a setting of another {argument('method')}."
        ) from None
    return grow


def _seeds(source: "SeedSource | None", has_codes: bool) -> Seeds:
    if source is None and not has_codes:
        raise InputError(f"There is nothing to learn from. Give {argument('seeds')}, {argument('labels')} or both.")
    seeds = Seeds.load(Lexicon([]) if source is None else source, may_be_empty=True)
    if not has_codes:
        seeds.check_not_empty()
    return seeds


def _model_coding(seeds: Seeds | None, coder: "str | CodingFunction | None", **options: Any) -> "ModelCoding | None":
    if coder is None:
        if given := [name for name, value in options.items() if value is not None]:
            raise InputError(f"{argument(given[0])} goes with {argument('coder')}, which names the model.")
        return None
    from seedlex.learning.coder.coding import ModelCoding

    return ModelCoding(seeds, coder, **options)


class Learner:
    """A corpus and its vectors, kept in memory to learn from many times. `labels` names its column of codes."""

    def __init__(
        self,
        texts: Texts | Corpus,
        *,
        labels: str | None = None,
        vectors: str | Path | Vectors | None = None,
        language: str | None = None,
        progress: Progress = silent,
    ) -> None:
        code = None if language is None else language_code(language)
        self.corpus = Corpus.from_texts(texts, keep=labels or (), language=code or identify_language, progress=progress)
        if not self.corpus.vocabulary.is_word.any():
            raise InputError(
                "The corpus is empty: it has no words. "
                f"Check the file, and the column with {corpus_setting('text_column')}."
            )
        self.labels, self._is_identified = labels, code is None
        self.materials = Materials(self.corpus, vectors=vectors, language=code, progress=progress)
        if code is None:
            state_language(self.materials.language.code)

    def _coded_texts(self, labels: pl.DataFrame | Path | None) -> CodedTexts | None:
        if labels is not None:
            return coded_table(labels)
        return (self.corpus.sample[TEXT], self.corpus.sample[self.labels]) if self.labels else None

    def _seeded(self, seeds: Seeds, max_words: int, coded: CodedTexts | None, *drafted: Any) -> Seeds:
        """As `definition_seeds.seeded`, for a codebook."""
        if not seeds.is_codebook:
            return seeds
        from seedlex.learning.definition_seeds import seeded

        with one_blas_thread:
            return seeded(seeds, self.materials, max_words, coded, *drafted)

    def _with_coder(
        self, coding: "ModelCoding", seeds: Seeds, labels: pl.DataFrame | Path | None, max_words: int
    ) -> tuple[Seeds, pl.DataFrame | Path]:
        """The seeds with the coder's draft, and the table of its codes and people's."""
        with without_notes():  # What can fail here should do so before any answer is paid for.
            self._seeded(seeds, max_words, None)
        peoples = None if coding.is_own_table(labels) else self._coded_texts(labels)
        drafts = coding.draft(self.materials) if seeds.is_codebook else None
        table = coding.code(self.materials, peoples)
        seeds = self._seeded(seeds, max_words, coded_table(table), drafts, DRAFTED_BY + coding.name)
        return seeds, coding.path or table

    def _codes(self, coded_texts: CodedTexts | None, seeds: Seeds) -> tuple[TrainingCodes | None, list[Category]]:
        """The codes, and the seeds' categories with those that only the codes name."""
        language = self.materials.language.code
        if coded_texts is None:
            return None, corpus_categories(seeds, self.corpus, language)
        texts, cells = coded_texts
        codes, categories = training_codes(texts, cells, seeds.with_unseeded())
        coded = [members.name for members in codes.members if members.any()]
        if idle := [each.name for each in categories if not each.terms and each.name not in coded]:
            raise InputError(
                f"The category {idle[0]!r} has no seeds, and no text in {codes.column!r} is coded as it. "
                "If you renamed it, rename it in the codes too. Otherwise accept some of its terms, or delete it."
            )
        categories = [
            each if each.terms else replace(each, rejected=seeds.rejected_in(each.name)) for each in categories
        ]
        return codes, corpus_categories(seeds, self.corpus, language, categories, coded)

    def learn(
        self,
        seeds: "SeedSource | None" = None,
        *,
        labels: pl.DataFrame | Path | None = None,
        method: str | Method = "fusion",
        size: int | None = None,
        max_words: int = DEFAULT_MAX_WORDS,
        **settings: Any,
    ) -> Lexicon:
        """As `seedlex.learn`. `labels` is a table of coded texts, which takes the place of the corpus's own codes."""
        has_codes = labels is not None or self.labels is not None
        grow, given = _method(method, size, max_words, has_codes, settings), _seeds(seeds, has_codes)
        coded_texts = self._coded_texts(labels)
        given = self._seeded(given, max_words, coded_texts)
        codes, categories = self._codes(coded_texts, given)
        if self._is_identified:
            check_language_of_seeds(categories, self.corpus, self.materials.language)
        language = self.materials.language.code
        run: dict[str, Any] = {
            "seedlex": __version__,
            "method": getattr(method, "__name__", method),
            "size": size,
            "max_words": max_words,
            "language": language,
            "seeds": given.record(),
            "corpus": {
                "texts": self.corpus.size,
                "tokens": int(self.corpus.vocabulary.counts.sum()),
                "sha256": self.corpus.digest,
            },
        }
        if codes:
            hashes = sorted(set(fingerprints(codes.texts)))
            run["labels"] = {"column": codes.column, "texts": len(codes.texts), "hashes": hashes}
            if isinstance(labels, os.PathLike):
                run["labels"]["file"] = str(Path(labels).absolute())
            if labels is not None and (by_model := model_labelled(labels)):
                run["labels"]["model_labelled"] = by_model
            settings["codes"] = codes
        if coder := (given.source.run or {}).get("coder"):
            run["coder"] = coder
        with one_blas_thread:
            growth = grow(self.materials, categories, size=size, max_words=max_words, **settings)
        lexicon = assemble(given, categories, growth.rows, self.corpus, size, run | growth.record)
        return lexicon if language == UNDETERMINED else lexicon.with_language(language)


def learn(
    texts: Texts | Corpus,
    seeds: "SeedSource | None" = None,
    *,
    labels: "Labels | None" = None,
    coder: "str | CodingFunction | None" = None,
    url: str | None = None,
    sample: int | None = None,
    codes: str | Path | None = None,
    method: str | Method = "fusion",
    size: int | None = None,
    max_words: int = DEFAULT_MAX_WORDS,
    vectors: str | Path | Vectors | None = None,
    language: str | None = None,
    progress: Progress = silent,
    **settings: Any,
) -> Lexicon:
    """Grow each category of `seeds` or `labels` with terms from `texts`.

    Args:
        seeds: see `Seeds.load`. Given a reviewed lexicon, the result keeps its verdicts and the user's columns.
            If it was learned from codes, they are used again.
        labels: the name of the corpus's column of codes or ratings, a code for each text, or a table or `Path` of
            coded texts with the columns `text` and `labels`.
        coder: with a codebook as seeds, the name of a model that drafts terms and codes a sample. Or a function from
            a text to its categories, which returns None for a text that it cannot code.
        url: the address of the model's server, such as "http://localhost:11434/v1". Any key is in SEEDLEX_API_KEY.
        sample: the number of texts that the coder codes. The default is 600.
        codes: the table that keeps the coder's codes, such as "topics.codes.csv". What it holds is not asked again.
        size: the number of new matching terms in each category. Without it, those that are plainly right.
        max_words: the most words in a learned term.
        vectors: "corpus", a word2vec, GloVe or fastText file, or a model's name or folder.
        language: the texts' ISO 639-1 code. Without it, their language is identified.
        settings: further options of `method`. The default one has `hints`, the number of hints in each category.
    """
    grow = _method(method, size, max_words, labels is not None or coder is not None, settings)
    given = None if seeds is None else Seeds.load(seeds, may_be_empty=True)
    coding = _model_coding(given, coder, url=url, sample=sample, codes=codes)
    if labels is None and coding is None and given and recorded_codes(given.source.run):
        labels = recorded_labels(given, texts) if _takes_codes(grow) else None
        if labels is None:
            warn(f"The seeds were learned from codes, whose teaching is lost. Give them with {argument('labels')}.")
        else:
            log.info(f"The seeds were learned from the codes in {str(labels)!r}, so those are used again.")
    given = _seeds(given, labels is not None)
    table: Any
    if labels is None or isinstance(labels, str):
        column, table = labels, None
    elif isinstance(labels, os.PathLike) or hasattr(labels, "columns"):
        column, table = None, labels
    else:
        texts = beside_texts(texts, labels)
        column, table = texts.columns[-1], None
    learner = Learner(texts, labels=column, vectors=vectors, language=language, progress=progress)
    if coding:
        given, table = learner._with_coder(coding, given, table, max_words)
    lexicon = learner.learn(given, labels=table, method=method, size=size, max_words=max_words, **settings)
    if coding and lexicon.run:
        lexicon.run["coder"] = lexicon.run.get("coder", {}) | coding.record
    return lexicon
