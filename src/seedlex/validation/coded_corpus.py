"""The texts of an evaluation and the rows that code them, which may stand in the corpus or in a table of their own."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl

from seedlex.errors import InputError, argument
from seedlex.learning.rerun import has_column
from seedlex.reports.inputs import read_whole
from seedlex.reports.pages import source_name
from seedlex.runtime.arrays import Int64s
from seedlex.runtime.progress import Progress, log, silent
from seedlex.scoring.units import UNITS, cut_into
from seedlex.tables.cells import as_strings, name_key, stripped
from seedlex.tables.code_table import CODER, PROMPT, TEST, TRAIN, by_model, is_outranked
from seedlex.tables.codes import coded_lists
from seedlex.tables.groups import GroupSpellings
from seedlex.text.arrow import to_arrow
from seedlex.text.batches import Texts
from seedlex.text.copies import text_keys

_CODER_NAMES = (CODER, "annotator", "rater")
# A text has one row from each coder. A coder's further rows of it are those of its further copies.
_COPY = pl.int_range(pl.len()).over("key", CODER).alias("copy")


class ModelCodes(NamedTuple):
    name: str
    cells: pl.Series
    """One for each text."""


def _read_rows(source: Texts, names: list[str], progress: Progress) -> tuple[pl.DataFrame, dict[str, pl.Series], bool]:
    """`row, text` and the columns that say who coded and for what, then those named, and whether it has two queues."""
    has_queues = bool(names) and has_column(source, TEST) and has_column(source, TRAIN)
    present = [TRAIN, TEST] if has_queues else []
    coder = next((name for name in _CODER_NAMES if names and has_column(source, name)), None)
    if coder and has_column(source, PROMPT):
        present.append(PROMPT)
    texts, columns = read_whole(source, [*names, *present, *filter(None, [coder])], progress)
    marks = {name: columns[name] for name in present} | ({CODER: columns[coder]} if coder else {})
    rows = pl.DataFrame({"row": np.arange(len(texts)), "text": texts})
    for name in TRAIN, TEST, CODER, PROMPT:
        cells = marks.get(name, pl.repeat(None, len(texts), eager=True))
        rows = rows.with_columns(stripped(as_strings(cells)).alias(name))
    return rows.with_columns(GroupSpellings().unified(rows[CODER])), columns, has_queues


class CodedCorpus:
    """`coded` holds the codes. It is the corpus too, unless `whole` is given."""

    texts: pl.Series
    groups: pl.DataFrame
    clusters: pl.Series | None
    """Those that the user named."""
    documents: Int64s | None = None
    """Where the texts are the sentences or paragraphs of the corpus and are not independent: whose they are."""
    added = 0
    """So many of the last texts were coded, but are not in the corpus, and so in no group."""
    blank = 0
    """So many texts of a sample that has a table of its own have no code."""
    unit = "text"
    places: Int64s
    """For each row of codes, its place among the texts. `cells` and `coders` have a value for each too."""
    cells: pl.Series | None = None
    coders: pl.Series
    model: ModelCodes | None = None
    """A language model's own codes, where those that judge are people's."""
    model_labelled: pl.Series
    """The model's name, for each of the codes that judge which are a model's."""

    def __init__(
        self,
        coded: Texts,
        whole: Texts | None,
        *,
        labels: str | None,
        by: list[str],
        cluster: str | None,
        unit: str | None = None,
        progress: Progress,
    ) -> None:
        self.name = source_name(coded if whole is None else whole)
        self.codes_name = None if whole is None else source_name(coded)
        self._source = coded
        of_corpus = [*by, cluster] if cluster and cluster not in UNITS[1:] else by
        named = [*filter(None, [labels]), *([] if whole is not None else of_corpus)]
        table, self._columns, has_queues = _read_rows(coded, named, progress)
        self._size = len(table)
        self.is_training = has_queues and name_key(labels or "") == TRAIN
        """The codes are those of texts that were picked to learn from."""
        self.is_held_out = has_queues and name_key(labels or "") == TEST
        # A model's codes never test a lexicon. Among those that were learned from, they stand where no person's do.
        rows = table.filter(~is_outranked() if self.is_training else ~by_model())
        rows = rows.with_columns(is_coded=self._are_coded(labels, rows) & rows["text"].is_not_null())
        if whole is not None:
            self.blank = 0 if has_queues else len(rows.drop_nulls("text").filter(~pl.col("is_coded")))
            rows, carried = self._place_in(whole, rows.filter("is_coded"), of_corpus, unit, progress)
        elif unit not in (None, "text"):
            raise InputError(
                f"The codes in {labels!r} are those of whole texts, so they cannot correct shares of {unit}s. Give a "
                f"table of coded {unit}s, or leave out {argument('unit')}."
            )
        else:
            # The other rows of the review page's table were picked for another purpose, and are no corpus.
            rows, firsts = self._place_alone(rows.filter("is_coded") if has_queues and labels else rows)
            carried = {name: self._columns[name].gather(firsts) for name in of_corpus}
        if not self.texts.str.len_bytes().sum() and not (labels and self._size):
            raise InputError("The corpus is empty: it has no words. Check the file, and which column holds the texts.")
        self.groups, self.clusters = pl.DataFrame([carried[name] for name in by]), carried.get(cluster or "")
        if self.unit != "text" and not cluster:
            self.documents = self._docs.fill_null(-1).to_numpy() + 1
        rows = rows.drop_nulls("text")  # A missing text can be neither found nor missed.
        self._rows, self.places, self.coders = rows["row"], rows["place"].to_numpy().astype(np.int64), rows[CODER]
        self.model_labelled = rows.filter(by_model(), "is_coded")[CODER]
        if labels:
            self.cells = self.column(labels)
        if labels and not self.is_training:
            self.model = self._model_codes(table.filter(by_model()), labels, has_queues)

    @cached_property
    def keys(self) -> pl.Series:
        """What the copies of a text share."""
        return text_keys(self.texts)

    def _are_coded(self, labels: str | None, rows: pl.DataFrame) -> pl.Series:
        if labels is None:
            return pl.repeat(False, len(rows), eager=True)
        return coded_lists(self._columns[labels]).is_not_null().gather(rows["row"])

    def _place_alone(self, rows: pl.DataFrame) -> tuple[pl.DataFrame, pl.Series]:
        """The rows with their `place`, and the first row of each text."""
        first = pl.col("row")
        if rows[CODER].n_unique() > 1:
            rows = rows.with_columns(key=text_keys(rows["text"])).with_columns(_COPY)
            # A text has only as many copies as all its coders have rows. Further rows were pasted twice.
            copies = pl.len().over("key", CODER).alias("copies")
            rows = rows.with_columns(copies).with_columns(pl.col("copy") % pl.min("copies").over("key"))
            first = first.min().over("key", "copy")
        rows = rows.with_columns(place=first.rank("dense") - 1)
        firsts = rows.unique("place", keep="first", maintain_order=True)
        self.texts = firsts["text"]
        return rows, firsts["row"]

    def _place_in(
        self, whole: Texts, rows: pl.DataFrame, names: list[str], unit: str | None, progress: Progress
    ) -> tuple[pl.DataFrame, dict[str, pl.Series]]:
        """The rows with the `place` of a copy of their text, and the corpus's columns. Other texts are added."""
        documents, columns = read_whole(whole, names, progress)
        rows = rows.with_columns(key=text_keys(rows["text"])).with_columns(_COPY)
        corpus = self._in_unit_of_codes(documents, rows["key"], unit)
        corpus = corpus.with_columns(copy=pl.int_range(pl.len()).over("key"), copies=pl.len().over("key"))
        # More rows than copies are further codes of the same texts.
        copies = corpus.select("key", "copies").unique("key")
        rows = rows.join(copies, on="key", how="left", maintain_order="left")
        rows = rows.with_columns(pl.col("copy") % pl.col("copies").fill_null(1))
        added = rows.filter(pl.col("copies").is_null()).unique("key", keep="first", maintain_order=True)
        if len(added):
            log.info(f"Of the coded texts, {len(added):,} are not in {self.name}, and were added to it.")
        corpus = pl.concat([corpus, added.select("text", "key", "copy")], how="diagonal").with_row_index("place")
        self.texts, self.keys, self._docs, self.added = corpus["text"], corpus["key"], corpus["doc"], len(added)
        rows = rows.join(corpus.select("key", "copy", "place"), on=["key", "copy"], maintain_order="left")
        return rows, {name: cells.gather(corpus["doc"]) for name, cells in columns.items()}

    def _in_unit_of_codes(self, documents: pl.Series, keys: pl.Series, wanted: str | None) -> pl.DataFrame:
        """`doc, text, key` of the corpus's texts, paragraphs or sentences: whichever hold most of the coded texts."""
        corpora, found = {}, {}
        for unit in dict.fromkeys([wanted or "text", *UNITS]):
            docs, texts, _ = cut_into(to_arrow(documents), unit)
            corpus = pl.DataFrame({"doc": docs, "text": pl.Series(texts, dtype=pl.String)})
            corpora[unit] = corpus.with_columns(key=text_keys(corpus["text"]))
            found[unit] = int(keys.is_in(corpora[unit]["key"].implode()).sum())
            if found[unit] == len(keys):
                break
        self.unit = max(found, key=found.__getitem__)
        if 2 * found[self.unit] <= len(keys):  # A few chance finds say nothing of what was coded.
            self.unit = wanted or "text"
        if wanted not in (None, self.unit):
            raise InputError(
                f"The coded texts are {self.unit}s of {self.name}, so they cannot correct shares of {wanted}s. "
                f"Leave out {argument('unit')}."
            )
        if self.unit != (wanted or "text"):
            log.info(f"The coded texts are {self.unit}s of {self.name}, so all figures are of its {self.unit}s.")
        return corpora[self.unit]

    def _model_codes(self, rows: pl.DataFrame, labels: str, has_queues: bool) -> ModelCodes | None:
        if rows.is_empty():
            return None
        rows = rows.filter(pl.col(CODER) == pl.last(CODER))
        cells = rows.select(pl.coalesce(TEST, TRAIN)).to_series() if has_queues else self._columns[labels][rows["row"]]
        latest = pl.DataFrame({"key": text_keys(rows["text"]), "cell": cells}).drop_nulls().unique("key", keep="last")
        of_texts = self.keys.to_frame("key").join(latest, on="key", how="left", maintain_order="left")
        return ModelCodes(rows[CODER][0], of_texts["cell"].alias(labels))

    def column(self, name: str) -> pl.Series:
        """A column of the coded table, for each row of codes."""
        cells = next((own for known, own in self._columns.items() if known.lower() == name.lower()), None)
        return (self._read_again(name) if cells is None else cells).gather(self._rows).alias(name)

    def _read_again(self, name: str) -> pl.Series:
        remedy = (
            f"A lexicon was learned from the codes in {name!r} of these very texts, and cross-validating it needs that "
            "column. Give a file that has it, or texts that were not learned from."
        )
        try:
            cells = read_whole(self._source, [name], silent)[1][name]
        except InputError as error:
            raise InputError(remedy) from error
        if len(cells) != self._size:  # standard input cannot be read twice
            raise InputError(remedy)
        return cells
