"""The texts of an evaluation and their codes, which may stand in the corpus or in a table of their own."""

import os
from collections.abc import Mapping, Sequence
from functools import reduce
from operator import or_
from pathlib import Path

import polars as pl

from seedlex.errors import InputError, argument, first_few, worded
from seedlex.learning.codes import table_with_coders
from seedlex.lexicon import Lexicon
from seedlex.reports.inputs import read_whole
from seedlex.reports.pages import source_name
from seedlex.runtime.progress import Progress, log, silent
from seedlex.tables.cells import name_key
from seedlex.tables.code_table import CODER, TEST, TRAIN, by_model, is_codes_path, is_outranked, training_rows
from seedlex.tables.codes import CodeKind, coded_lists, read_codes
from seedlex.text.batches import TextFile, Texts, as_list


def _review_table(source: Texts) -> Path | None:
    path = source.path if isinstance(source, TextFile) else source
    return Path(path) if isinstance(path, str | os.PathLike) and is_codes_path(Path(path)) else None


class CodedCorpus:
    """`coded` holds the codes. It is the corpus too, unless `whole` is given."""

    texts: pl.Series
    codes: pl.Series | None
    groups: pl.Series | None
    clusters: pl.Series | None
    model: str | None = None
    """The name of a language model whose codes stand in the table."""
    model_codes: pl.Series | None = None
    """Its code for each text, where the codes that judge are people's."""
    model_labelled = 0
    """The number of the codes that judge which are the model's."""

    def __init__(
        self,
        coded: Texts,
        whole: Texts | None,
        *,
        labels: str | None,
        by: str | None,
        cluster: str | None,
        progress: Progress,
    ) -> None:
        self.name = source_name(coded if whole is None else whole)
        self.codes_name = None if whole is None else source_name(coded)
        path = _review_table(coded)
        table = table_with_coders(path or (None if isinstance(coded, os.PathLike) else coded)) if labels else None
        if table is not None:
            coded = self._judging_rows(table, str(labels))
        self._source = coded
        of_corpus = list(dict.fromkeys(name for name in (by, cluster) if name))
        own = [labels] if whole is not None else [labels, *of_corpus]
        texts, self._columns = read_whole(coded, [name for name in own if name], progress)
        self._size = len(texts)
        self._rows = pl.int_range(len(texts), eager=True)  # of `coded`, for each text
        self.texts, carried = texts, self._columns
        if labels and whole is not None:
            carried = self._join(whole, coded_lists(self._columns[labels]).is_not_null(), of_corpus, progress)
        elif labels and (path or table is not None):
            # Its other rows were picked to learn from, and are no corpus.
            self._rows = self._rows.filter(coded_lists(self._columns[labels]).is_not_null())
            self.texts = texts.gather(self._rows)
            carried = {name: carried[name].gather(self._rows) for name in of_corpus}
        self.groups, self.clusters = carried.get(by or ""), carried.get(cluster or "")
        if not self.texts.str.len_bytes().sum() and not (labels and len(texts)):
            raise InputError("The corpus is empty: it has no words. Check the file, and which column holds the texts.")
        self.codes = self.column(labels) if labels else None
        if table is not None and self.model and not self.model_labelled:
            cells = table.filter(by_model(), pl.col(CODER) == self.model).select("text", pl.coalesce(TEST, TRAIN))
            cells = cells.drop_nulls().unique("text", keep="last")
            self.model_codes = self.texts.replace_strict(cells["text"], cells[TEST], default=None).alias(self.model)

    def _judging_rows(self, table: pl.DataFrame, labels: str) -> pl.DataFrame:
        """A model's codes never test a lexicon. Among those that were learned from, they stand where no person's do."""
        self.model = table.filter(by_model())[CODER].last()  # type: ignore[assignment]
        if name_key(labels) != TRAIN:
            return table.filter(~by_model())
        self.model_labelled = training_rows(table).filter(by_model()).height
        return table.filter(~is_outranked())

    def _join(self, whole: Texts, is_coded: pl.Series, names: list[str], progress: Progress) -> dict[str, pl.Series]:
        """Give each coded text's row to a copy of it in the corpus. One that the corpus lacks is added.

        Returns the corpus's columns of these names.
        """
        texts, columns = read_whole(whole, names, progress)
        copy = pl.int_range(pl.len()).over("text").alias("copy")
        corpus = pl.DataFrame({"text": texts}).with_columns(copy)
        coded = pl.DataFrame({"text": self.texts, "row": self._rows, "is_coded": is_coded}).drop_nulls("text")
        coded = coded.sort("is_coded", descending=True, maintain_order=True).with_columns(copy)
        added = coded.filter("is_coded").join(corpus, on=["text", "copy"], how="anti", maintain_order="left")
        if len(added):
            log.info(f"Of the coded texts, {len(added):,} are not in {self.name}, and were added to it.")
        rows = pl.concat(
            [corpus.join(coded, on=["text", "copy"], how="left", maintain_order="left"), added], how="diagonal"
        )
        self.texts, self._rows = rows["text"], rows["row"]
        return {name: cells.extend_constant(None, len(added)) for name, cells in columns.items()}

    def column(self, name: str) -> pl.Series:
        """A column of the coded table, for each text. A missing text can be neither found nor missed."""
        cells = next((own for known, own in self._columns.items() if known.lower() == name.lower()), None)
        if cells is None:
            cells = self._read_again(name)
        return pl.select(pl.when(self.texts.is_not_null()).then(cells.gather(self._rows)).alias(name)).to_series()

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


class GoldCodes:
    """Either ratings, or categories with `against` giving the codes that each stands for."""

    def __init__(
        self, cells: pl.Series, lexicons: Sequence[Lexicon], against: Mapping[str, str | Sequence[str]] | None
    ) -> None:
        self.column = cells.name
        self._against = {name: as_list(codes) for name, codes in (against or {}).items()}
        categories = list(dict.fromkeys(name for lexicon in lexicons for name in lexicon.categories))
        if unknown := [name for name in self._against if name not in categories]:
            raise InputError(
                f"No lexicon has a category {unknown[0]!r}. There are: {', '.join(first_few(categories))}."
            )
        self._codes = read_codes(cells, self._code_names(categories))
        self.is_coded = self._codes.is_coded
        if not self.is_coded.any():
            raise InputError(f"The column {self.column!r} is blank in every text. Name the one that holds the codes.")
        self._names = [each.name for each in self._codes.members if each.any()] + self._codes.other_names
        used = set(map(name_key, self._names))
        if unknown := [code for codes in self._against.values() for code in codes if name_key(code) not in used]:
            raise InputError(
                f"No text has the code {unknown[0]!r} in {self.column!r}. "
                f"There are: {', '.join(first_few(self._names))}."
            )
        unjudged = [lexicon for lexicon in lexicons if not self.judged(lexicon)]
        self.ratings = self._codes.ratings if unjudged else None
        if unjudged and self.ratings is None:
            raise InputError(self._nothing_paired(unjudged[0].categories))
        self._codes.check_contrast()
        log.info(self._codes.summary())

    def _code_names(self, categories: list[str]) -> list[str]:
        return [code for name in categories for code in self._against.get(name, [name])]

    def _nothing_paired(self, categories: list[str]) -> str:
        if not categories or not self._names:
            return f"The lexicon has no categories, or no text has one in {self.column!r}, so nothing can be compared."
        name = categories[0]
        example = worded(command=argument("against", f"{name}=CODE"), python=argument("against", {name: "CODE"}))
        return (
            f"The lexicon's categories ({', '.join(first_few(categories))}) are not among the codes in "
            f"{self.column!r} ({', '.join(first_few(self._names))}). Pair them, as in {example}."
        )

    def truth(self, lexicon: Lexicon) -> pl.DataFrame:
        """A column for each category: yes, no, or null for a text that nobody coded."""
        members, truth = self._codes.members, {}
        if self._codes.kind is CodeKind.YES_OR_NO and len(lexicon.categories) == 1:
            return members.to_series().to_frame(lexicon.categories[0])
        spelled = {name_key(name): name for name in members.columns}
        for category in lexicon.categories:
            names = dict.fromkeys(spelled.get(name_key(code), code) for code in self._code_names([category]))
            truth[category] = reduce(or_, self._codes.members_of(list(names)))
        return pl.DataFrame(truth)

    def judged(self, lexicon: Lexicon) -> list[str]:
        """The categories that some text was coded as. Any other may just have another name in the codes."""
        return [column.name for column in self.truth(lexicon) if column.any()]
