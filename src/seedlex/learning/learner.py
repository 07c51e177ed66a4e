"""Grow a lexicon from seeds or codes and a corpus, with any method."""

import inspect
import os
from collections.abc import Callable, Iterable
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any, TypeAlias

import polars as pl

from seedlex import __version__
from seedlex.errors import InputError, argument
from seedlex.evidence.vectors import Vectors
from seedlex.language import UNDETERMINED, identify_texts, language_code, state_language
from seedlex.learning.assembly import assemble
from seedlex.learning.codes import TrainingCodes, beside_texts, coded_table, read_codes
from seedlex.learning.method import Growth, Materials
from seedlex.learning.seed_terms import corpus_categories
from seedlex.learning.seeds import Category, Seeds, SeedSource
from seedlex.lexicon import Lexicon
from seedlex.runtime.progress import Progress, silent
from seedlex.runtime.threads import one_blas_thread
from seedlex.tables.request import corpus_setting
from seedlex.text.batches import Texts
from seedlex.text.corpus import Corpus
from seedlex.text.sample import TEXT, short_hashes
from seedlex.text.terms import term_keys

Method = Callable[..., Growth]
Labels: TypeAlias = "str | os.PathLike[str] | pl.DataFrame | Iterable[object]"

METHODS = {"fusion": "grounding", "polar": "polar", "wmeb": "wmeb", "pmi": "pmi"}
"""Each is the function `grow` of that module in `seedlex.learning`."""
DEFAULT_MAX_WORDS = 3
LONGEST_PHRASE = 5  # words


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
    signature = inspect.signature(grow)
    if has_codes and "codes" not in signature.parameters:
        raise InputError(f"The method {method!r} cannot learn from codes. Leave out {argument('method')}.")
    try:
        signature.bind(None, None, size=size, max_words=max_words, **settings)
    except TypeError as error:
        raise InputError(
            f"The method {method!r} {error}. That may be a setting of another {argument('method')}."
        ) from None
    return grow


def _seeds(source: "SeedSource | None", has_codes: bool) -> Seeds:
    if source is None and not has_codes:
        raise InputError(f"There is nothing to learn from. Give {argument('seeds')}, {argument('labels')} or both.")
    return Seeds.load(Lexicon([]) if source is None else source, may_be_empty=has_codes)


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
        self.corpus = Corpus.from_texts(texts, keep=labels or (), language=code or identify_texts, progress=progress)
        if not self.corpus.vocabulary.is_word.any():
            raise InputError(
                "The corpus is empty: it has no words. "
                f"Check the file, and the column with {corpus_setting('text_column')}."
            )
        self.labels = labels
        self.materials = Materials(self.corpus, vectors=vectors, language=code, progress=progress)
        if code is None:
            state_language(self.materials.language.code)

    def _codes(self, labels: pl.DataFrame | Path | None, seeds: Seeds) -> tuple[TrainingCodes | None, list[Category]]:
        """The codes, and the seeds' categories with those that only the codes name."""
        categories = corpus_categories(seeds, self.corpus, self.materials.language.code)
        if labels is not None:
            texts, cells = coded_table(labels)
        elif self.labels:
            texts, cells = self.corpus.sample[TEXT], self.corpus.sample[self.labels]
        else:
            return None, categories
        codes, categories = read_codes(texts, cells, categories)
        return codes, [
            each if each.terms else replace(each, rejected=term_keys(seeds.rejected_in(each.name)))
            for each in categories
        ]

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
        codes, categories = self._codes(labels, given)
        language = self.materials.language.code
        run = {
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
            hashes = sorted(set(short_hashes(codes.texts)))
            run["labels"] = {"column": codes.column, "texts": len(codes.texts), "hashes": hashes}
            settings["codes"] = codes
        with one_blas_thread:
            growth = grow(self.materials, categories, size=size, max_words=max_words, **settings)
        lexicon = assemble(given, categories, growth.rows, self.corpus, size, run | growth.record)
        return lexicon if language == UNDETERMINED else lexicon.with_language(language)


def learn(
    texts: Texts | Corpus,
    seeds: "SeedSource | None" = None,
    *,
    labels: "Labels | None" = None,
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
        labels: the name of the corpus's column of codes or ratings, a code for each text, or a table or `Path` of
            coded texts with the columns `text` and `labels`.
        size: the number of new matching terms in each category. Without it, those that make it measure better.
        max_words: the most words in a learned term.
        vectors: "corpus", a word2vec, GloVe or fastText file, or a model's name or folder.
        language: the texts' ISO 639-1 code. Without it, their language is identified.
        settings: further options of `method`.
    """
    _method(method, size, max_words, labels is not None, settings)
    given = _seeds(seeds, labels is not None)
    table: Any
    if labels is None or isinstance(labels, str):
        column, table = labels, None
    elif isinstance(labels, os.PathLike) or hasattr(labels, "columns"):
        column, table = None, labels
    else:
        texts = beside_texts(texts, labels)
        column, table = texts.columns[-1], None
    learner = Learner(texts, labels=column, vectors=vectors, language=language, progress=progress)
    return learner.learn(given, labels=table, method=method, size=size, max_words=max_words, **settings)
