"""A column of codes, as the truth about each of a lexicon's categories."""

from collections.abc import Mapping, Sequence

import polars as pl

from seedlex.errors import InputError, argument, first_few, worded
from seedlex.lexicon import Lexicon
from seedlex.tables.labels import is_yes_or_no, label_lists, label_names, memberships, ratings
from seedlex.text.batches import as_list


class GoldCodes:
    """Either ratings, or categories with `against` giving the codes that each stands for."""

    def __init__(
        self, cells: pl.Series, lexicons: Sequence[Lexicon], against: Mapping[str, str | Sequence[str]] | None
    ) -> None:
        self.cells, self.column = cells, cells.name
        self.is_coded = label_lists(cells).is_not_null()
        if not self.is_coded.any():
            raise InputError(f"The column {self.column!r} is blank in every text. Name the one that holds the codes.")
        self._against = {name: as_list(codes) for name, codes in (against or {}).items()}
        self._names = label_names(cells)
        categories = list(dict.fromkeys(name for lexicon in lexicons for name in lexicon.categories))
        self._check_pairs(categories)
        names_categories = all(self.judged(lexicon) for lexicon in lexicons)
        self.ratings = None if names_categories else ratings(cells)
        if is_yes_or_no(cells) and not names_categories and self.ratings is None:
            self.ratings = memberships(cells, [self.column]).to_series().cast(pl.Float64)
        if not names_categories and self.ratings is None:
            unjudged = next(lexicon for lexicon in lexicons if not self.judged(lexicon)).categories
            raise InputError(self._nothing_paired(unjudged))

    def _check_pairs(self, categories: list[str]) -> None:
        if unknown := [name for name in self._against if name not in categories]:
            raise InputError(
                f"No lexicon has a category {unknown[0]!r}. There are: {', '.join(first_few(categories))}."
            )
        used = {name.lower() for name in self._names}
        if unknown := [code for codes in self._against.values() for code in codes if code.lower() not in used]:
            raise InputError(
                f"No text has the code {unknown[0]!r} in {self.column!r}. "
                f"There are: {', '.join(first_few(self._names))}."
            )

    def _nothing_paired(self, categories: list[str]) -> str:
        if not categories or not self._names:
            return f"The lexicon has no categories, or no text has one in {self.column!r}, so nothing can be compared."
        name, code = categories[0], self._names[0]
        example = worded(command=argument("against", f"{name}={code}"), python=argument("against", {name: code}))
        return (
            f"The lexicon's categories ({', '.join(first_few(categories))}) are not among the codes in "
            f"{self.column!r} ({', '.join(first_few(self._names))}). Pair them, as in {example}."
        )

    def truth(self, lexicon: Lexicon) -> pl.DataFrame:
        """A column for each category: yes, no, or null for a text that nobody coded."""
        truth = memberships(self.cells, lexicon.categories)
        for name in set(self._against) & set(lexicon.categories):
            codes = memberships(self.cells, list(dict.fromkeys(self._against[name])))
            truth = truth.with_columns(codes.select(pl.any_horizontal(pl.all()).alias(name)))
        return truth

    def judged(self, lexicon: Lexicon) -> list[str]:
        """The categories that some text was coded as. Any other may just have another name in the codes."""
        return [column.name for column in self.truth(lexicon) if column.any()]
