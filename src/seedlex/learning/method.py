"""What a learning method is given, and what it gives back.

A method is a plain callable:

    def grow(materials: Materials, categories: list[Category], *, size: int | None, max_words: int, ...) -> Growth

The categories' terms are folded keys, with wildcards spelled out. The corpus may lack some of them, but uses at
least one. Further keyword arguments are the method's settings. One that takes
`codes` can learn from coded texts, and is then also given categories that have no terms.
"""

from collections.abc import Callable, Hashable
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from seedlex.evidence.vectors import Vectors, load_vectors
from seedlex.language import ENGLISH, Language, identify_language, is_content
from seedlex.learning.seeds import Category
from seedlex.runtime.arrays import Flags
from seedlex.runtime.progress import Progress, silent
from seedlex.text.corpus import Corpus
from seedlex.text.sample import TEXT

Kept = TypeVar("Kept")

METHODS = {"fusion": "grounding", "polar": "polar", "wmeb": "wmeb", "pmi": "pmi"}
"""Each is the function `grow` of that module in `seedlex.learning`."""
MOST_WORDS = 30_000  # a method chooses among so many of the commonest content words


class Materials:
    """A corpus, and what has been worked out about it that does not depend on the seeds."""

    def __init__(
        self,
        corpus: Corpus,
        *,
        vectors: str | Path | Vectors | None = None,
        language: str | None = None,
        progress: Progress = silent,
    ) -> None:
        self.language = Language(language or identify_language(corpus.sample[TEXT]))
        self.corpus, self.progress = corpus, progress
        self._vector_source = vectors
        self._kept: dict[tuple[Hashable, ...], object] = {}

    @cached_property
    def vectors(self) -> Vectors:
        english = self.language.code == ENGLISH
        return load_vectors(self._vector_source, self.corpus, english=english, progress=self.progress)

    def keep(self, build: Callable[..., Kept], *arguments: Hashable) -> Kept:
        """`build(self, *arguments)`, worked out once."""
        if (build, *arguments) not in self._kept:
            self._kept[build, *arguments] = build(self, *arguments)
        return cast(Kept, self._kept[build, *arguments])


class Growth(NamedTuple):
    """What a method of learning returns."""

    rows: pl.DataFrame
    """New terms, best first in each category: `term, category, confidence, evidence`. An optional `weight` is signed,
    and is otherwise the pole's sign. A row for a seed only offers it a weight. Also optional are `status`, the
    `log_odds` of `classify`, the `count` of a base row, and the `spelling` that a folded term is written in."""
    record: dict[str, Any]
    """For the run record: the settings in force, the vectors' name, and whatever else was learned."""


class WordPool(NamedTuple):
    """The words that the counting methods may learn, with the seeds marked among them."""

    words: tuple[str, ...]
    """The commonest content words, then the seeds and rejected terms that are not among them."""
    learnable: Flags
    seeds: Flags
    """Categories × words, as is `rejected`."""
    rejected: Flags
    opposite: csr_array
    """Categories × categories. `opposite @ rows` gives each category its opposite's row, or zeros if it has none."""


def word_pool(materials: Materials, categories: list[Category], min_count: int) -> WordPool:
    vocabulary = materials.corpus.vocabulary
    common = np.flatnonzero(is_content(vocabulary, materials.language.code) & (vocabulary.counts >= min_count))[
        :MOST_WORDS
    ]
    given = sorted(term for category in categories for term in category.terms + category.rejected)
    words = tuple(dict.fromkeys([*(vocabulary.tokens[number] for number in common), *given]))
    place = {word: number for number, word in enumerate(words)}
    seeds, rejected = np.zeros((2, len(categories), len(words)), bool)
    for row, category in enumerate(categories):
        seeds[row, [place[term] for term in category.terms]] = True
        rejected[row, [place[term] for term in category.rejected]] = True
    opposite = csr_array(np.array([[other.name == one.opposite for other in categories] for one in categories]))
    return WordPool(words, np.arange(len(words)) < len(common), seeds, rejected, opposite)
