"""Hold-out and cross-validation: a lexicon is never judged by the coded texts that it was learned from."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from seedlex.errors import InputError, argument, counted
from seedlex.learning.codes import CODED_SO, coded_table
from seedlex.learning.learner import Learner
from seedlex.learning.rerun import recorded_codes, recorded_file, recorded_options, recorded_vectors
from seedlex.lexicon import Lexicon
from seedlex.reports.inputs import quietly
from seedlex.runtime.arrays import Flags, Int64s
from seedlex.runtime.progress import Progress
from seedlex.text.copies import are_among, wordings
from seedlex.text.corpus import Corpus
from seedlex.text.sample import text_hashes
from seedlex.validation.coded_corpus import CodedCorpus

FOLDS = 5
_ENOUGH_HELD_OUT = 200  # texts; with fewer, and more that were learned from, cross-validation says more


@dataclass(frozen=True)
class Relearner:
    """Learns again as a run record says. `vectors` and `language` are the user's choices, which outrank it."""

    lexicons: Mapping[str, Lexicon]
    paths: Mapping[str, Path | None]
    texts: pl.Series
    vectors: str | None
    language: str | None
    progress: Progress
    _learners: dict[tuple[str | None, str | None], Learner] = field(default_factory=dict)

    def learn(
        self, name: str, seeds: Lexicon | None, *, labels: pl.DataFrame | None = None, only: pl.Series | None = None
    ) -> Lexicon:
        """As the lexicon of this name was learned, from all the texts or `only` some."""
        lexicon, path = self.lexicons[name], self.paths[name]
        run = lexicon.run or {}
        vectors = self.vectors or recorded_vectors(run, path.parent if path else Path())
        language = self.language or lexicon.language
        new_learner = partial(Learner, vectors=vectors, language=language, progress=self.progress)
        with quietly():
            if only is None and (vectors, language) not in self._learners:
                self._learners[vectors, language] = new_learner(self.texts)
            learner = self._learners[vectors, language] if only is None else new_learner(only)
            return learner.learn(seeds, labels=labels, **recorded_options(run))


def _learned_from(lexicon: Lexicon, texts: pl.Series, is_coded: Flags) -> Flags:
    learned = np.zeros(len(texts), bool)
    learned[is_coded] = are_among(texts.filter(is_coded), recorded_codes(lexicon.run).get("hashes") or []).to_numpy()
    return learned


def check_records(lexicons: Mapping[str, Lexicon]) -> None:
    """Only its run record tells which coded texts a lexicon was learned from, and those would flatter it."""
    for name, lexicon in lexicons.items():
        has_seen_codes = lexicon.table["evidence"].str.contains(CODED_SO, literal=True).any()
        if has_seen_codes and not recorded_codes(lexicon.run).get("hashes"):
            raise InputError(
                f"{name} was learned from coded texts, and its run record (.run.json), which names them, is "
                f"missing. Put it beside the lexicon. If none of these texts was among them, add "
                f"{argument('held_out', True)}."
            )


def recorded_seeds(lexicon: Lexicon) -> Lexicon | None:
    """The seeds as they were given, without the verdicts that came after the codes were seen."""
    rows = [
        {"term": term, "category": name, "dimension": own["dimension"], "weight": own["sign"], "status": status}
        for name, own in ((lexicon.run or {}).get("seeds") or {}).items()
        for status, terms in (("seed", own["terms"]), ("rejected", own["rejected"]))
        for term in terms
    ]
    return Lexicon(rows) if any(row["status"] == "seed" for row in rows) else None


@dataclass(frozen=True)
class OutOfFoldLexicon:
    """A lexicon, or in a cross-validation one for each fold of the texts, which never saw the codes of that fold."""

    lexicon: Lexicon
    fold_lexicons: tuple[Lexicon, ...] = ()

    def folds(self, texts: pl.Series) -> list[tuple[Lexicon, Int64s]]:
        """Each lexicon to apply, and the places of its texts."""
        if not self.fold_lexicons:
            return [(self.lexicon, np.arange(len(texts)))]
        fold = _fold_of(texts, len(self.fold_lexicons))
        return [(lexicon, np.flatnonzero(fold == number)) for number, lexicon in enumerate(self.fold_lexicons)]

    def per_text(self, measure: Callable[[Lexicon, pl.Series], pl.DataFrame], texts: pl.Series) -> pl.DataFrame:
        """A row for each text. A fold's lexicon that lacks a category finds it nowhere."""
        if not self.fold_lexicons:
            return measure(self.lexicon, texts)
        columns = {name: np.zeros(len(texts)) for name in measure(self.lexicon, texts.clear()).columns}
        for lexicon, docs in self.folds(texts):
            for found in measure(lexicon, texts.gather(docs)):
                if found.name in columns:
                    columns[found.name][docs] = found.to_numpy()
        return pl.DataFrame(columns)


def _fold_of(texts: pl.Series, folds: int) -> Int64s:
    """Copies of a text share a fold, so that none is judged by a lexicon that saw its twin."""
    return text_hashes(wordings(texts)) % folds


def _read_these(lexicon: Lexicon, texts: pl.Series) -> bool:
    """Whether these texts are the corpus that the lexicon was learned from."""
    corpus = (lexicon.run or {}).get("corpus")
    if not isinstance(corpus, dict) or corpus.get("texts") != len(texts):
        return False
    return bool(corpus.get("sha256") == Corpus.from_texts(texts, language=lexicon.language).digest)


class Holdout:
    """One sample for all the lexicons, so that their figures can be compared.

    By default the figures are for this corpus, whose words a lexicon may have seen, but not its codes. `folds` asks
    for figures on new texts.
    """

    def __init__(self, lexicons: Mapping[str, Lexicon], texts: pl.Series, is_coded: Flags, folds: int | None) -> None:
        if folds is not None and folds < 2:
            raise InputError(f"Cross-validation needs at least 2 folds, not {folds}.")
        self._texts, self._hides_texts = texts, folds is not None
        learned = {name: _learned_from(lexicon, texts, is_coded) for name, lexicon in lexicons.items()}
        self._saw_codes = [name for name, own in learned.items() if own.any()]
        self._saw_texts = [name for name, lexicon in lexicons.items() if _read_these(lexicon, texts)]
        seen: Flags = np.any(list(learned.values()), axis=0)
        unseen = is_coded & ~seen
        self._seen = int(seen.sum())
        self._relearned = list(dict.fromkeys([*self._saw_codes, *self._saw_texts])) if folds else []
        if not folds and unseen.sum() < min(self._seen, _ENOUGH_HELD_OUT):
            self._relearned = self._saw_codes
        self._folds = folds or FOLDS
        self.sample: Flags = is_coded if self._relearned else unseen

    def _training_codes(self, name: str, corpus: CodedCorpus, relearner: Relearner) -> pl.DataFrame | None:
        """The texts and codes that a lexicon was learned from: in their own file, or else among those that judge it."""
        run = relearner.lexicons[name].run
        record = recorded_codes(run)
        if not record:
            return None
        if file := recorded_file(run, relearner.paths[name]):
            texts, cells = coded_table(file)
        elif name in self._saw_codes:
            texts, cells = self._texts.gather(corpus.places), corpus.column(str(record.get("column")))
        else:
            raise InputError(f"{name} cannot be cross-validated without the table of codes that it was learned from.")
        table = pl.DataFrame([texts.alias("text"), cells]).drop_nulls("text")
        return table.filter(are_among(table["text"], record.get("hashes") or []))

    def out_of_fold(self, name: str, corpus: CodedCorpus, relearner: Relearner) -> OutOfFoldLexicon:
        lexicon = relearner.lexicons[name]
        if name not in self._relearned:
            return OutOfFoldLexicon(lexicon)
        taught = self._training_codes(name, corpus, relearner)
        fold, fold_lexicons = _fold_of(self._texts, self._folds), []
        for number in range(self._folds):
            relearner.progress("Cross-validating", number, self._folds)
            texts = self._texts.filter(fold != number) if self._hides_texts else None
            labels = None if taught is None else taught.filter(_fold_of(taught["text"], self._folds) != number)
            try:
                fold_lexicons.append(relearner.learn(name, recorded_seeds(lexicon), labels=labels, only=texts))
            except InputError as error:
                raise InputError(f"{name} cannot be cross-validated. Without one fold: {error}") from error
        relearner.progress("Cross-validating", self._folds, self._folds)
        return OutOfFoldLexicon(lexicon, tuple(fold_lexicons))

    def note_on_codes(self) -> str:
        """What was done about the coded texts that were learned from, or nothing if there are none."""
        sentences = []
        if self._saw_codes:
            sentences.append(
                f"The codes of {counted(self._seen, 'text')} were used to learn {' and '.join(self._saw_codes)}."
            )
        if self._relearned:
            hidden = "texts" if self._hides_texts else "codes"
            sentences.append(
                f"The figures of {' and '.join(self._relearned)} are cross-validated: each of {self._folds} folds was "
                f"judged by a lexicon learned again without its {hidden}. Changes made after learning are not tested."
            )
        elif self._saw_codes:
            sentences.append(f"These texts were left out, and the other {int(self.sample.sum()):,} were judged.")
        elif self._hides_texts:
            sentences.append("No lexicon was learned from these texts, so none was cross-validated.")
        return " ".join(sentences)

    def note(self) -> str:
        sentences = [self.note_on_codes()]
        if self._saw_texts and not self._hides_texts:
            readers = " and ".join(self._saw_texts)
            sentences.append(
                f"The words of the judged texts, but not their codes, were used to learn {readers}, "
                "so the figures hold for this corpus and may be lower on new texts."
            )
        return " ".join(sentences).strip()

    def advice(self) -> str:
        if self._saw_texts and not self._hides_texts:
            return f"For figures on new texts, add {argument('folds', FOLDS)}."
        return ""
