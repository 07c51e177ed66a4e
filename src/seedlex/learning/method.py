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

import polars as pl

from seedlex.evidence.vectors import Vectors, load_vectors
from seedlex.language import ENGLISH, Language, identify_vocabulary
from seedlex.runtime.progress import Progress, silent
from seedlex.text.corpus import Corpus

Kept = TypeVar("Kept")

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
        self.language = Language(language or identify_vocabulary(corpus.vocabulary))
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
    rows: pl.DataFrame
    """New terms, best first in each category: `term, category, confidence, evidence`. An optional `weight` is signed,
    and is otherwise the pole's sign. A row for a seed only offers it a weight. Also optional are `status`, the
    `log_odds` of `classify`, and the `spelling` that a folded term is written in."""
    record: dict[str, Any]
    """For the run record: the settings in force, the vectors' name, and whatever else was learned."""
