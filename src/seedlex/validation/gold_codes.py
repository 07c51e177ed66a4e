"""What the coders say of each text, in the terms of the lexicons that are judged."""

from collections.abc import Mapping, Sequence
from functools import cached_property, reduce
from operator import or_

import numpy as np
import polars as pl

from seedlex.errors import InputError, argument, counted, first_few, worded
from seedlex.lexicon import Lexicon
from seedlex.runtime.arrays import Flags, Int64s
from seedlex.runtime.progress import log
from seedlex.tables.cells import name_key
from seedlex.tables.codes import CodeKind, Codes, read_codes
from seedlex.text.batches import as_list
from seedlex.text.sample import text_hashes
from seedlex.validation.coded_corpus import CodedCorpus
from seedlex.validation.coders import deciding, majority

_LOT_BITS = 20  # of a text's hash, below which other choices are made by it


class GoldCodes:
    """Either ratings, or categories with `against` giving the codes that each stands for."""

    def __init__(
        self, corpus: CodedCorpus, lexicons: Sequence[Lexicon], against: Mapping[str, str | Sequence[str]] | None
    ) -> None:
        assert corpus.cells is not None
        self._corpus, self.column = corpus, corpus.cells.name
        self._against = {name: as_list(codes) for name, codes in (against or {}).items()}
        categories = list(dict.fromkeys(name for lexicon in lexicons for name in lexicon.categories))
        if unknown := [name for name in self._against if name not in categories]:
            raise InputError(
                f"No lexicon has a category {unknown[0]!r}. There are: {', '.join(first_few(categories))}."
            )
        self._wanted = self._code_names(categories)
        self._codes = read_codes(corpus.cells, self._wanted)
        votes = self.answers_in(self._codes.is_coded.set(~self._codes.is_coded, None))
        codes_of_text = np.bincount(votes["place"].to_numpy(), minlength=len(corpus.texts))
        self.is_coded: Flags = codes_of_text > 0
        self.has_several_coders = bool((codes_of_text > 1).any())
        if not self.is_coded.any():
            raise InputError(f"The column {self.column!r} is blank in every text. Name the one that holds the codes.")
        self._names = [each.name for each in self._codes.members if each.any()] + self._codes.other_names
        used = set(map(name_key, self._names))
        if unknown := [code for codes in self._against.values() for code in codes if name_key(code) not in used]:
            raise InputError(
                f"No text has the code {unknown[0]!r} in {self.column!r}. "
                f"There are: {', '.join(first_few(self._names))}."
            )
        unpaired = [lexicon for lexicon in lexicons if not self._used(lexicon)]
        if unpaired and self._codes.ratings is None:
            raise InputError(self._nothing_paired(unpaired[0].categories))
        self.ratings: pl.Series | None = None
        if unpaired and self._codes.ratings is not None:
            means = deciding(self.answers_in(self._codes.ratings)).group_by("place").agg(pl.mean("value"))
            self.ratings = self._by_text(means)
        self._codes.check_contrast()
        if corpus.blank and self._codes.kind is CodeKind.CATEGORIES and not self._codes.in_none.any():
            raise InputError(
                f"In {corpus.codes_name}, {self.column!r} is blank for {counted(corpus.blank, 'text')} and never says "
                "none. Write none for each text that was read and is in no category, and delete the rows of the others."
            )
        log.info(self._codes.summary(left_out=corpus.blank))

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

    def _members(self, codes: Codes, lexicon: Lexicon) -> pl.DataFrame:
        """A column for each category: yes, no, or null for a row without a code."""
        if codes.kind is CodeKind.YES_OR_NO and len(lexicon.categories) == 1:
            return codes.members.to_series().to_frame(lexicon.categories[0])
        spelled, members = {name_key(name): name for name in codes.members.columns}, {}
        for category in lexicon.categories:
            names = dict.fromkeys(spelled.get(name_key(code), code) for code in self._code_names([category]))
            members[category] = reduce(or_, codes.members_of(list(names)))
        return pl.DataFrame(members)

    def _used(self, lexicon: Lexicon) -> list[str]:
        return [column.name for column in self._members(self._codes, lexicon) if column.any()]

    def judged(self, lexicon: Lexicon) -> list[str]:
        """The categories that the codes speak of. Once the user pairs some, one that no text has was not coded for."""
        if self._against:
            return self._used(lexicon)
        return [column.name for column in self._members(self._codes, lexicon) if column.count()]

    def left_out(self, lexicon: Lexicon) -> list[str]:
        judged = self.judged(lexicon)
        return [name for name in lexicon.categories if name not in judged]

    def unused(self, lexicon: Lexicon) -> list[str]:
        """The categories that are judged, though no text was coded as them."""
        used = self._used(lexicon)
        return [name for name in self.judged(lexicon) if name not in used]

    def answers_in(self, values: pl.Series) -> pl.DataFrame:
        """As `validation.coders` takes them, from a value for each row of codes. A coder has one vote on a text."""
        rows = {"place": self._corpus.places, "coder": self._corpus.coders, "value": values.cast(pl.Float64)}
        is_last = pl.struct("place", "coder").is_last_distinct()
        return pl.DataFrame(rows).drop_nulls("value").filter(is_last | pl.col("coder").is_null())

    def answers(self, lexicon: Lexicon) -> dict[str, pl.DataFrame]:
        """By category that is judged or, for ratings, under the column's name."""
        if self.ratings is not None and self._codes.ratings is not None:
            return {self.column: self.answers_in(self._codes.ratings)}
        members = self._members(self._codes, lexicon)
        return {name: self.answers_in(members[name]) for name in self.judged(lexicon)}

    @cached_property
    def _lots(self) -> Int64s:
        return text_hashes(self._corpus.texts) >> _LOT_BITS

    def _by_text(self, rows: pl.DataFrame) -> pl.Series:
        blank = pl.repeat(None, len(self.is_coded), dtype=rows["value"].dtype, eager=True)
        return blank.scatter(rows["place"], rows["value"]) if len(rows) else blank

    def majority_of(self, answers: pl.DataFrame) -> pl.Series:
        """For each text: yes, no, or null if none of these answers is of it."""
        return self._by_text(majority(answers, self._lots))

    def truth(self, lexicon: Lexicon) -> pl.DataFrame:
        """A column for each category that is judged, with the coders' majority."""
        return pl.DataFrame({name: self.majority_of(own) for name, own in self.answers(lexicon).items()})

    def of_model(self, lexicon: Lexicon) -> pl.DataFrame:
        """Likewise, with a language model's codes. It has no columns if the model coded none of the coded texts."""
        model = self._corpus.model
        if model is None or not model.cells.filter(self.is_coded).count():
            return pl.DataFrame()
        return self._members(read_codes(model.cells, self._wanted), lexicon)
