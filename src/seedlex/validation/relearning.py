"""Learn again as a lexicon's run record says, from other seeds or fewer codes."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import polars as pl

from seedlex.learning.learner import Learner
from seedlex.learning.rerun import recorded_options, recorded_vectors
from seedlex.lexicon import Lexicon
from seedlex.reports.inputs import quietly
from seedlex.runtime.progress import Progress


@dataclass(frozen=True)
class Relearner:
    """`vectors` and `language` are the user's choices, which outrank the record's."""

    lexicons: Mapping[str, Lexicon]
    folders: Mapping[str, Path]
    texts: pl.Series
    vectors: str | None
    language: str | None
    progress: Progress
    _learners: dict[tuple[str | None, str | None], Learner] = field(default_factory=dict)

    def learn(
        self, name: str, seeds: Lexicon | None, *, labels: pl.Series | None = None, only: pl.Series | None = None
    ) -> Lexicon:
        """As the lexicon of this name was learned, from all the texts or `only` some. `labels` has a cell for each."""
        lexicon = self.lexicons[name]
        run = lexicon.run or {}
        vectors = self.vectors or recorded_vectors(run, self.folders[name])
        language = self.language or lexicon.language
        new_learner = partial(Learner, vectors=vectors, language=language, progress=self.progress)
        coded = None if labels is None else pl.DataFrame([self.texts.alias("text"), labels])
        with quietly():
            if only is None and (vectors, language) not in self._learners:
                self._learners[vectors, language] = new_learner(self.texts)
            learner = self._learners[vectors, language] if only is None else new_learner(only)
            return learner.learn(seeds, labels=coded, **recorded_options(run))
