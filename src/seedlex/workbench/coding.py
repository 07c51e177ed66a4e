"""Coding texts: each coder's way through the queues, and their rows in the table of codes."""

import threading
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import polars as pl

from seedlex.errors import InputError
from seedlex.learning.rerun import recorded_codes
from seedlex.learning.uncertainty_sampling import least_sure
from seedlex.lexicon import Lexicon
from seedlex.matcher import Matcher
from seedlex.runtime.progress import log
from seedlex.tables import write_table
from seedlex.tables.cells import name_key
from seedlex.tables.code_table import (
    CODER,
    PROMPT,
    SETTLED,
    TEST,
    TRAIN,
    UNCODED,
    by_model,
    codes_path,
    label_cell,
    no_codes,
    read_code_table,
    training_rows,
)
from seedlex.tables.codes import read_codes
from seedlex.text.copies import are_among
from seedlex.workbench.document import Conflict, Document
from seedlex.workbench.index import TermIndex
from seedlex.workbench.passages import check_unit_of_codes, ids_of, passages, shown
from seedlex.workbench.record import Sheet, record_path
from seedlex.workbench.session import Answer, Session

MODEL = "model"  # the queue of texts that a model coded. People's codes of them are learned from
QUEUES = (TRAIN, TEST, MODEL)
SKIPPED = "skipped"
LONGEST_NAME = 80  # characters
_OPENING = 160  # characters of a text in a list

_CODE = pl.coalesce(TEST, TRAIN)
_MARK = pl.when(~by_model()).then(pl.coalesce(_CODE, UNCODED))
_CODES = Sheet("codes", ("text", CODER), _MARK, (TRAIN, TEST, UNCODED))


class CodesDocument(Document):
    def __init__(self, lexicon_path: Path) -> None:
        super().__init__(codes_path(lexicon_path), record_path(lexicon_path), _CODES)

    def _read(self) -> pl.DataFrame:
        table = read_code_table(self.path) if self.path.exists() else no_codes()
        return pl.concat([table, pl.DataFrame(schema={UNCODED: pl.String})], how="diagonal")

    def _write(self) -> None:
        unused = [name for name in (CODER, PROMPT, UNCODED) if not self.table[name].count()]
        write_table(self.table.drop(unused), self.path, for_editing=True)


class PassageClassifier:
    """One state of the lexicon, applied to the passages."""

    def __init__(self, lexicon: Lexicon, learnable: pl.Series, index: TermIndex) -> None:
        self.lexicon = lexicon
        self.matcher = Matcher(lexicon, lemmas=index.lemmas, language=index.given_language)
        self._learnable = learnable

    @cached_property
    def learnable_chances(self) -> pl.DataFrame:
        """A column for each category."""
        table = self.matcher.classify(self._learnable)[:, 1:]
        table.columns = self.lexicon.categories
        return table


def _by(coder: str | None) -> pl.Expr:
    return pl.col(CODER).eq_missing(coder) & ~by_model() & pl.col("text").is_not_null()


def coded_rows(table: pl.DataFrame, categories: list[str]) -> pl.DataFrame:
    """`text, coder, is_model, labels` of each coder's code or skip of a text. A skip's labels are null."""
    rows = table.filter(pl.col("text").is_not_null(), _CODE.is_not_null() | _MARK.is_not_null())
    rows = rows.select("text", CODER, is_model=by_model(), cell=_CODE).unique(["text", CODER], maintain_order=True)
    if not rows["cell"].count() or not categories:
        return rows.select("text", CODER, "is_model", labels=pl.lit(None, pl.List(pl.String)))
    codes = read_codes(rows["cell"], categories)
    names = pl.concat_list(pl.when(pl.lit(own)).then(pl.lit(own.name)) for own in codes.members_of(categories))
    return rows.select("text", CODER, "is_model", labels=pl.when(codes.is_coded).then(names.list.drop_nulls()))


class Coding:
    def __init__(self, session: Session, *, sentences: bool = False) -> None:
        self.document = CodesDocument(session.document.path)
        self._sentences = sentences
        self._session = session
        self._classifier: PassageClassifier | None = None
        self._lock = threading.Lock()
        for queue in TRAIN, TEST:
            if len(cells := self.document.table.filter(~by_model())[queue].drop_nulls()):
                log.info(read_codes(cells, session.lexicon.categories).summary())

    @cached_property
    def _passages(self) -> dict[str, pl.DataFrame]:
        """Without the corpus's own coded texts that the lexicon was learned from, which could not measure it."""
        texts, record = self._session.index.texts, recorded_codes(self._session.lexicon.run)
        check_unit_of_codes(self.document.table.filter(~by_model()), texts, sentences=self._sentences)
        rows = passages(texts, sentences=self._sentences)
        if record.get("column", TRAIN) != TRAIN:
            rows = rows.filter(~are_among(texts.gather(rows["doc"]), record.get("hashes", [])))
        return {queue: rows.filter(queue=queue) for queue in (TRAIN, TEST)}

    def _current_classifier(self) -> PassageClassifier:
        lexicon = self._session.lexicon
        if self._classifier is None or self._classifier.lexicon is not lexicon:
            self._classifier = PassageClassifier(lexicon, self._passages[TRAIN]["text"], self._session.index)
        return self._classifier

    def _sample(self, table: pl.DataFrame) -> pl.DataFrame:
        """The random sample, without what is learned from. That could not test the lexicon."""
        return self._passages[TEST].filter(~pl.col("text").is_in(training_rows(table)["text"].implode()))

    def _spelled(self, name: str | None) -> str | None:
        """A coder's name as the table has it. None is whoever coded without giving one."""
        if name is None or not (name := " ".join(name.split())):
            return None
        table = self.document.table
        if name_key(name) in map(name_key, [SETTLED, *table.filter(by_model())[CODER].unique()]):
            raise InputError(f"The name {name!r} has another meaning in the table of codes. Choose another.")
        if len(name) > LONGEST_NAME:
            raise InputError(f"A coder's name has at most {LONGEST_NAME} characters.")
        return next((own for own in table[CODER].drop_nulls().unique() if name_key(own) == name_key(name)), name)

    def catch_up(self) -> pl.DataFrame:
        """The table, with what other programs saved."""
        with self._lock:
            self.document.catch_up()
            return self.document.table

    def close(self) -> None:
        with self._lock:
            self.document.close()

    def taught(self) -> pl.DataFrame:
        """What Grow learns from. The random sample is not among it."""
        return training_rows(self.catch_up())

    def decide_on_lost(self, restore: bool, coder: str | None) -> None:
        with self._lock, self.document.turn():
            if restore:
                table = self.document.restored()
                for name in table.filter(~by_model(), pl.col(CODER).ne_missing(SETTLED))[CODER].unique(
                    maintain_order=True
                ):
                    table = self._with_copies(table, name)
                self.document.change(table, coder)
            self.document.forget_lost(coder)

    def _upcoming(self, queue: str, coder: str | None, category: str | None) -> str | None:
        """The next text for this coder. With a `category`, the unsure queue goes by that one's chances alone."""
        table = self.document.table
        done = table.filter(_by(coder), _MARK.is_not_null())["text"].implode()
        if queue == TEST:
            return self._sample(table).filter(~pl.col("text").is_in(done))["text"].first()  # type: ignore[return-value]
        if queue == MODEL:
            of_model = training_rows(table).filter(by_model())
            return of_model.filter(~pl.col("text").is_in(done))["text"].first()  # type: ignore[return-value]
        texts, by_anyone = self._passages[TRAIN]["text"], table.filter(~by_model(), _CODE.is_not_null())["text"]
        waiting = (~texts.is_in(done) & ~texts.is_in(by_anyone.drop_nulls().implode())).arg_true()
        if waiting.is_empty():
            return None
        chances = self._current_classifier().learnable_chances[waiting]
        chances = chances[[category]] if category and category in chances.columns else chances
        place = int(least_sure(chances.to_numpy(), 1, turn=table.filter(~by_model())[TRAIN].count())[0])
        return str(texts[waiting[place]])

    def _text_of(self, text_id: str) -> str:
        in_table = self.document.table["text"].drop_nulls()
        for texts, ids in (in_table, ids_of(in_table)), *((own["text"], own["id"]) for own in self._passages.values()):
            if (found := texts.filter(ids == text_id)).len():
                return str(found[0])
        raise InputError("That text is in no queue. Reload the page.")

    def _column_of(self, text: str) -> str:
        """A text either teaches or tests, whoever codes it."""
        rows = self.document.table.filter(text=text)
        if rows.filter(~by_model())[TEST].count():
            return TEST
        return TEST if not rows[TRAIN].count() and text in self._passages[TEST]["text"] else TRAIN

    def _copies(self, text: str) -> pl.DataFrame:
        return pl.concat(own.filter(text=text) for own in self._passages.values())

    def _for_page(self, text: str, coder: str | None, *, marks: bool) -> Answer:
        copy = next(self._copies(text).iter_rows(named=True), None)
        start, whole = (copy["start"], self._session.index.texts[copy["doc"]]) if copy else (0, text)
        codes = coded_rows(self.document.table.filter(text=text), self._session.lexicon.categories)
        own = codes.filter(pl.col(CODER).eq_missing(coder), ~pl.col("is_model"))["labels"].to_list()
        return shown(text, start, whole, self._current_classifier().matcher if marks else None) | {
            "id": ids_of(pl.Series([text])).item(),
            "labels": own[0] if own else None,
            # Nobody sees what the others said before giving a code of their own.
            "codes": codes.drop_nulls("labels").drop("text").to_dicts() if own and own[0] is not None else [],
        }

    def text(self, queue: str, coder: str | None, *, category: str | None, text_id: str | None, reveal: bool) -> Answer:
        """The queue's next text, or the one with this id. Only the unsure ones are marked, unless the coder asks."""
        with self._lock:
            self.document.catch_up()
            coder, table = self._spelled(coder), self.document.table
            text = self._text_of(text_id) if text_id else None
            if text is None and self._session.lexicon.categories:
                text = self._upcoming(queue, coder, category)
            marks = reveal or (queue == TRAIN and text is not None and self._column_of(text) == TRAIN)
            own = table.filter(_by(coder)).unique("text")
            checked = own["text"].is_in(table.filter(by_model())["text"].drop_nulls().implode())
            people = table.filter(~by_model(), _MARK.is_not_null(), pl.col(CODER).ne_missing(SETTLED))
            return {
                "coder": coder,
                "coders": people[CODER].unique(maintain_order=True).to_list(),
                "has_model": table.filter(by_model())[TRAIN].count() > 0,
                "coded": {
                    TRAIN: own[TRAIN].count(),
                    TEST: own[TEST].count(),
                    MODEL: own.filter(checked)[TRAIN].count(),
                },
                "text": None if text is None else self._for_page(text, coder, marks=marks),
            }

    def code(self, text_id: str, labels: Sequence[str] | None, coder: str | None) -> None:
        """Save a text's categories, or with None that it was skipped."""
        with self._lock, self.document.turn():
            coder = self._spelled(coder)
            self.document.change(
                self._with_copies(self._with_code(self._text_of(text_id), labels, coder), coder), coder
            )

    def settle(self, text_id: str, labels: Sequence[str], coder: str | None, *, seen: list[str] | None) -> None:
        """Save the code that outranks all others. `seen` is the one that the page showed as settled."""
        with self._lock, self.document.turn():
            text = self._text_of(text_id)
            settled = self.document.table.filter(_by(SETTLED), text=text)
            if coded_rows(settled, self._session.lexicon.categories)["labels"].to_list() not in ([], [seen]):
                raise Conflict("Someone else has just settled this text. Their code is now shown.")
            self.document.change(self._with_code(text, labels, SETTLED), self._spelled(coder))

    def _with_code(self, text: str, labels: Sequence[str] | None, coder: str | None) -> pl.DataFrame:
        table, is_it = self.document.table, _by(coder) & (pl.col("text") == text)
        if table.filter(is_it).is_empty():
            copies = (
                max(table.filter(~by_model(), text=text)[CODER].unique_counts(), default=1) if coder == SETTLED else 1
            )
            docs = self._copies(text)["doc"].cast(pl.String).extend_constant(None, copies).head(copies)
            rows = pl.DataFrame({"doc": docs, "text": text}).with_columns(pl.lit(coder, pl.String).alias(CODER))
            table = pl.concat([table, rows], how="diagonal")
        cells = {self._column_of(text): None if labels is None else label_cell(labels)}
        cells[UNCODED] = SKIPPED if labels is None else None
        return table.with_columns(
            pl.when(is_it).then(pl.lit(cell, pl.String)).otherwise(name).alias(name) for name, cell in cells.items()
        )

    def _with_copies(self, table: pl.DataFrame, coder: str | None) -> pl.DataFrame:
        """A text is read once, and gets a further row each time that the sample draws it again."""
        own, copy = table.filter(_by(coder), _MARK.is_not_null()), pl.int_range(pl.len()).over("text").alias("copy")
        reached = self._sample(table).filter(pl.col("text").is_in(own["text"].implode()).cum_min())
        new = reached.select("text", copy, pl.col("doc").cast(pl.String))
        new = new.join(own.select("text", copy), on=["text", "copy"], how="anti", maintain_order="left")
        cells = own.select("text", CODER, TEST, UNCODED).unique("text")
        return pl.concat([table, new.drop("copy").join(cells, on="text", maintain_order="left")], how="diagonal")

    def lists(self, coder: str | None) -> Answer:
        """This coder's texts, the latest first. Of those, each that others coded differently is `disputed`."""
        table = self.catch_up()
        coder, rows = self._spelled(coder), coded_rows(table, self._session.lexicon.categories)
        is_settled, is_own = pl.col(CODER).eq_missing(SETTLED), pl.col(CODER).eq_missing(coder) & ~pl.col("is_model")
        answers = pl.col("labels").list.join(";").filter(~is_settled).drop_nulls()
        rows = rows.with_columns(
            disputed=(answers.n_unique().over("text") > 1) & pl.col("labels").is_not_null(),
            settled=is_settled.any().over("text"),
        ).filter(is_own)
        listed = rows.select(ids_of(rows["text"]), pl.col("text").str.head(_OPENING), "labels", "disputed", "settled")
        return {"texts": listed.reverse().to_dicts()}
