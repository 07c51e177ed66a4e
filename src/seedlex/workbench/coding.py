"""Coding texts: the two queues, the table of codes, and how well the lexicon agrees with the random sample."""

import threading
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

import polars as pl

from seedlex.errors import InputError
from seedlex.learning.rerun import recorded_codes
from seedlex.learning.uncertainty_sampling import least_sure
from seedlex.lexicon import Lexicon
from seedlex.matcher import Matcher
from seedlex.runtime.progress import log
from seedlex.tables import write_table
from seedlex.tables.code_table import (
    CODE_COLUMNS,
    CODER,
    PROMPT,
    TEST,
    TRAIN,
    by_model,
    codes_path,
    label_cell,
    no_codes,
    read_code_table,
    training_rows,
)
from seedlex.tables.codes import read_codes
from seedlex.text.arrow import to_arrow
from seedlex.text.copies import are_among
from seedlex.text.sample import is_set_aside, text_hashes
from seedlex.text.sentences import sentence_spans
from seedlex.validation.agreement import Agreement, Estimate, agreement
from seedlex.workbench.document import Document, Journal
from seedlex.workbench.index import TermIndex
from seedlex.workbench.session import Answer, Session

MOST_PASSAGES = 20_000  # in each queue; more would slow each step, and offer no better ones
_CONTEXT = 200  # characters shown on either side of a sentence

QUEUES = (TRAIN, TEST)
_FIGURES = {"precision": "precision", "recall": "recall", "f1": "F1"}
_METHODS = "Wilson score; for F1, Bayesian bootstrap"


def passages(texts: pl.Series, *, sentences: bool) -> pl.DataFrame:
    """The distinct texts or sentences that may be coded, split once and for all into a training and a test set.

    The rows are `id, queue, doc, start, text`, in a random order that is the same in every session.
    """
    rows = texts.to_frame("text").with_row_index("doc").filter(pl.col("text").str.contains(r"\S"))
    rows = _drawn(rows.with_columns(start=0), pl.when(is_set_aside(pl.col("draw"))).then(pl.lit(TEST)))
    if sentences:
        spans = sentence_spans(to_arrow(rows["text"])).cast(pl.Int64)
        start = pl.lit(spans["start"])
        cut = pl.col("text").str.slice(start, pl.lit(spans["end"]) - start)
        rows = _drawn(rows[spans["doc"]].with_columns(text=cut, start=start), pl.col("queue"))
    return rows.select("queue", "doc", "start", "text", id=pl.col("draw").cast(pl.String))


def _drawn(rows: pl.DataFrame, queue: pl.Expr) -> pl.DataFrame:
    rows = rows.with_columns(draw=text_hashes(rows["text"])).with_columns(queue=queue.fill_null(TRAIN))
    rows = rows.unique("draw", keep="first").sort("draw")
    return rows.filter(pl.int_range(pl.len()).over("queue") < MOST_PASSAGES)


def marked(passage: dict[str, Any], whole: str, matcher: Matcher) -> dict[str, Any]:
    """A passage for the page: its `parts`, each with the categories that match there, and the text around it."""
    text, start = passage["text"], passage["start"]
    matches = matcher.find(text)
    cuts = sorted({0, len(text), *(match.start for match in matches), *(match.end for match in matches)})
    categories: dict[int, dict[str, None]] = {}
    for match in matches:
        categories.setdefault(match.start, {})[match.category] = None
    end = start + len(text)
    before, following = whole[:start], whole[end:]
    return {
        "id": passage["id"],
        "parts": [{"text": text[at:to], "categories": list(categories.get(at, ()))} for at, to in pairwise(cuts)],
        "before": f"…{before[-_CONTEXT:]}" if len(before) > _CONTEXT else before,
        "following": f"{following[:_CONTEXT]}…" if len(following) > _CONTEXT else following,
    }


class CodesDocument(Document):
    def __init__(self, path: Path) -> None:
        super().__init__(path, Journal(key=["text", CODER], marks=QUEUES))

    def _read(self) -> pl.DataFrame:
        return read_code_table(self.path) if self.path.exists() else no_codes()

    def _write(self, path: Path) -> None:
        unused = [name for name in (CODER, PROMPT) if not self.table[name].count()]
        write_table(self.table.drop(unused), path, for_editing=True)


class PassageClassifier:
    """One state of the lexicon, applied to the passages."""

    def __init__(self, lexicon: Lexicon, learnable: pl.Series, index: TermIndex) -> None:
        self.lexicon = lexicon
        self.matcher = Matcher(lexicon, lemmas=index.lemmas, language=index.given_language)
        self._learnable = learnable

    def chances(self, texts: pl.Series) -> pl.DataFrame:
        """A column for each category."""
        table = self.matcher.classify(texts)[:, 1:]
        table.columns = self.lexicon.categories
        return table

    @cached_property
    def learnable_chances(self) -> pl.DataFrame:
        return self.chances(self._learnable)


class Coding:
    def __init__(self, session: Session, *, sentences: bool = False) -> None:
        self.document = CodesDocument(codes_path(session.document.path))
        self._session = session
        self._sentences = sentences
        self._classifier: PassageClassifier | None = None
        self._lock = threading.Lock()
        for queue in QUEUES:
            if len(cells := self._coded(queue)[queue]):
                log.info(read_codes(cells, session.lexicon.categories).summary())

    @cached_property
    def _passages(self) -> dict[str, pl.DataFrame]:
        """Without the corpus's own coded texts that the lexicon was learned from, which could not measure it."""
        texts, record = self._session.index.texts, recorded_codes(self._session.lexicon.run)
        rows = passages(texts, sentences=self._sentences)
        if record.get("column", TRAIN) != TRAIN:
            rows = rows.filter(~are_among(texts.gather(rows["doc"]), record.get("hashes", [])))
        return {queue: rows.filter(queue=queue) for queue in QUEUES}

    def _current_classifier(self) -> PassageClassifier:
        lexicon = self._session.lexicon
        if self._classifier is None or self._classifier.lexicon is not lexicon:
            self._classifier = PassageClassifier(lexicon, self._passages[TRAIN]["text"], self._session.index)
        return self._classifier

    def _coded(self, queue: str) -> pl.DataFrame:
        """By people."""
        return self.document.table.filter(~by_model()).drop_nulls(["text", queue])

    def catch_up(self) -> str:
        """Take in what other programs saved. Returns why some codes are not saved yet, if any are not."""
        with self._lock:
            self.document.catch_up()
            return self.document.unsaved

    def close(self) -> None:
        with self._lock:
            self.document.close()

    def taught(self) -> pl.DataFrame:
        """What Grow learns from. The random sample is not among it."""
        self.catch_up()
        return training_rows(self.document.table)

    def next(self, queue: str, category: str | None, skipped: Sequence[str]) -> Answer:
        """The text to code now. With a `category`, the unsure queue goes by that one's chances alone."""
        with self._lock:
            self.document.catch_up()
            classifier, rows = self._current_classifier(), self._passages[queue]
            coded = pl.concat(self._coded(name)["text"] for name in QUEUES)
            if queue == TEST:  # What was learned from a model cannot test the lexicon either.
                coded = coded.append(training_rows(self.document.table)["text"])
            waiting = (~rows["text"].is_in(coded.implode()) & ~rows["id"].is_in(skipped)).arg_true()
            if waiting.is_empty() or not classifier.lexicon.categories:
                return self._facts(queue) | {"text": None}
            place = 0
            if queue == TRAIN:
                chances = classifier.learnable_chances[waiting]
                chances = chances[[category]] if category and category in chances.columns else chances
                place = int(least_sure(chances.to_numpy(), 1, turn=self._coded(TRAIN).height)[0])
            passage = rows.row(waiting[place], named=True)
            whole = self._session.index.texts[passage["doc"]]
            return self._facts(queue) | {"text": marked(passage, whole, classifier.matcher)}

    def code(self, queue: str, passage_id: str, labels: Sequence[str] | None) -> Answer:
        """Save a text's categories, or with None take its code back."""
        with self._lock, self.document.turn():
            passage = self._passages[queue].filter(id=passage_id).select(pl.col("doc").cast(pl.String), "text")
            if passage.is_empty():
                raise InputError("That text is not in this queue.")
            table, is_it = self.document.table, pl.col("text").eq_missing(passage["text"][0]) & ~by_model()
            if table.filter(is_it).is_empty():
                table = pl.concat([table, passage], how="diagonal")
            cell = pl.lit(None if labels is None else label_cell(labels), pl.String)
            table = table.with_columns(pl.when(is_it).then(cell).otherwise(queue).alias(queue))
            cells = [name for name in table.columns if name in QUEUES or name not in CODE_COLUMNS]
            self.document.change(table.filter(~(is_it & pl.all_horizontal(pl.col(cells).is_null()))))
            return {"unsaved": self.document.unsaved}

    def _facts(self, queue: str) -> Answer:
        found = self._agreement() if queue == TEST else {}
        return {
            "file": self.document.path.name,
            "coded": {name: self._coded(name).height for name in QUEUES},
            "agreement": [
                {"category": category, "coded": own.coded, **{name: getattr(own, name)._asdict() for name in _FIGURES}}
                for category, own in found.items()
            ],
            "statement": _statement(found, "sentences" if self._sentences else "texts"),
        }

    def _agreement(self) -> dict[str, Agreement]:
        sample, classifier = self._coded(TEST), self._current_classifier()
        if sample.is_empty():
            return {}
        categories = classifier.lexicon.categories
        coded, chances = read_codes(sample[TEST], categories).members_of(categories), classifier.chances(sample["text"])
        return {name: agreement(coded[name], chances[name]) for name in categories}


def _statement(found: dict[str, Agreement], unit: str) -> str:
    """The figures as text for a methods section."""
    if not found:
        return ""
    size = max(own.texts for own in found.values())
    lines = [f"Agreement with the codes of {size:,} {unit} drawn at random, with 95% intervals ({_METHODS}):"]
    for category, own in found.items():
        figures = ", ".join(f"{label} {_figure(getattr(own, name))}" for name, label in _FIGURES.items())
        lines.append(f"{category} ({own.coded:,} coded): {figures}")
    return "\n".join(lines)


def _figure(estimate: Estimate) -> str:
    return "undefined" if estimate.value is None else "{:.2f} ({:.2f} to {:.2f})".format(*estimate)
