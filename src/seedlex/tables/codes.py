"""The one reader of a column of codes. It settles their kind, and says what each text was coded as."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from enum import Enum

import polars as pl

from seedlex.errors import InputError, LimitError, argument, counted, first_few
from seedlex.tables.cells import answers, name_key, name_keys, trimmed
from seedlex.tables.labels import comma_lists, label_lists, parted
from seedlex.tables.ratings import RatingScale, are_ratings

MOST_CATEGORIES = 500  # more names are no codes, but free text or ids
_UNDECIDED = r"^(\?+|\.)$"  # a coder's shrug, and the empty cell of SPSS and Stata
_SHORTEST_ABRIDGED = 3  # letters, as in "pos"
_SHORTEST_STEM = 6  # letters, as "economy" and "economic" share
_SHORTEST_TYPO = 5  # letters; shorter names, such as "tax" and "taxi", differ by one on purpose


class CodeKind(Enum):
    CATEGORIES = "categories"
    YES_OR_NO = "yes or no"
    RATINGS = "ratings"


@dataclass(frozen=True)
class Codes:
    column: str
    kind: CodeKind
    is_coded: pl.Series
    members: pl.DataFrame
    """A column for each category that the codes speak of: whether the text is in it, or null if nobody coded it."""
    ratings: pl.Series | None = None
    """Also for yes and no, as 1 and 0."""
    other_names: list[str] = field(default_factory=list)
    """Those in the cells that are no category, commonest first."""

    def members_of(self, categories: Sequence[str]) -> pl.DataFrame:
        """As `members`, with an empty column for a category that the codes do not speak of."""
        unknown = pl.repeat(None, len(self.is_coded), dtype=pl.Boolean, eager=True)
        return pl.DataFrame({name: self.members.get_column(name, default=unknown) for name in categories})

    @property
    def in_none(self) -> pl.Series:
        return self.is_coded & ~self.members.select(pl.any_horizontal(False, pl.all())).to_series()

    def summary(self, *, left_out: int = 0) -> str:
        """`left_out` counts further texts without a code."""
        if self.ratings is not None and self.kind is CodeKind.RATINGS:
            counts = [f"{self.ratings.count():,} from {self.ratings.min():g} to {self.ratings.max():g}"]  # type: ignore[str-bytes-safe]
        elif self.ratings is not None:
            counts = [f"yes {(self.ratings == 1).sum():,}", f"no {(self.ratings == 0).sum():,}"]
        else:
            others = f" ({', '.join(first_few(self.other_names))})" if self.other_names else ""
            counts = [f"{each.name} {each.sum():,}" for each in self.members] + [f"none {self.in_none.sum():,}{others}"]
        uncoded = (~self.is_coded).sum() + left_out
        return f"Read {self.column!r} as {self.kind.value}: {', '.join(counts)}, uncoded {uncoded:,}."

    def has_contrast(self) -> bool:
        """Whether the coded texts differ. Otherwise they can neither teach nor test anything."""
        columns = self.members.get_columns() if self.ratings is None else [self.ratings]
        return any(column.alias("code").drop_nulls().n_unique() > 1 for column in columns)

    def check_contrast(self) -> None:
        if not self.is_coded.any():
            raise InputError(f"The column {self.column!r} holds no codes: every cell is blank.")
        if self.has_contrast():
            return
        if self.kind is CodeKind.RATINGS:
            raise InputError(f"Every rating in the column {self.column!r} is the same, so it tells no texts apart.")
        raise InputError(
            f"{self.summary()} So all coded texts are alike. A blank cell is a text that nobody coded: "
            "write none in the cell of each text that was read and is in no category."
        )


def coded_lists(cells: pl.Series, categories: Sequence[str] = ()) -> pl.Series:
    """Each cell's names, or null for a text that nobody coded."""
    lists = label_lists(cells)
    first = lists.list.first()
    is_alone = (lists.list.len() == 1) & ~name_keys(first).is_in([name_key(name) for name in categories])
    is_missing = is_alone & (trimmed(first).is_null() | first.str.contains(_UNDECIDED))
    return pl.select(pl.when(~is_missing.fill_null(False)).then(lists)).to_series().alias(cells.name)


def read_codes(cells: pl.Series, categories: Sequence[str] = ()) -> Codes:
    """What a column says about these categories or, without any, about those that it names itself.

    A category's own name always means that category, even if it is `1`, `NA` or `none`.
    """
    known = {name_key(name): name for name in categories}
    lists = coded_lists(cells, categories)
    keys = name_keys(lists.list.first())
    is_coded = lists.is_not_null()

    text = lists.list.join(";")
    is_none = is_coded & (name_keys(text).is_in(_words_for_none(text)) | (text == "")).fill_null(True)
    said = answers(text).zip_with(~is_none, pl.Series([False]))
    is_number = are_ratings(text)
    names_categories = (keys.is_in(list(known)) & (said.is_not_null() | is_number)).any()
    if cells.dtype.is_nested() or (lists.list.len() > 1).any() or names_categories or is_none.sum() == is_coded.sum():
        return _as_categories(lists, known)
    if said.count() == is_coded.sum():
        return _as_answers(said, known)
    if is_number.sum() == is_coded.sum():
        _refuse_numbered_lists(text)
        return Codes(cells.name, CodeKind.RATINGS, is_coded, pl.DataFrame(), RatingScale().values(text))
    _refuse_mixture(text, said, is_number, is_none)
    return _as_categories(lists, known)


def _words_for_none(names: pl.Series) -> list[str]:
    return ["none"] if "+" in names else ["none", "-"]


def _as_answers(said: pl.Series, known: dict[str, str]) -> Codes:
    """Yes and no speak of the only category, or else of the one that the column is named after."""
    category = next(iter(known.values())) if len(known) == 1 else known.get(name_key(said.name), said.name)
    return Codes(said.name, CodeKind.YES_OR_NO, said.is_not_null(), said.to_frame(category), said.cast(pl.Float64))


def _refuse_numbered_lists(text: pl.Series) -> None:
    """`1,3` beside `1` and `3` may be two codes. Half points are common ratings, and show nothing."""
    names = text.drop_nulls().unique().sort()
    lists = comma_lists(names)
    if len(lists) == names.str.contains(",").sum() and (odd := [name for name in lists if not name.endswith(",5")]):
        raise InputError(
            f"In the column {text.name!r}, {odd[0]!r} may be a rating or two codes. Write a point for decimals, "
            "and ; between codes."
        )


def _refuse_mixture(text: pl.Series, said: pl.Series, is_number: pl.Series, is_none: pl.Series) -> None:
    """A few words among ratings or answers are no categories. A no among names only means none of them."""
    is_yes, is_no = said.eq_missing(True), said.eq_missing(False)
    has_both_answers = is_yes.any() and (is_no & ~is_none).any()
    if not has_both_answers and 2 * ((is_number | is_yes) & ~is_no).sum() <= (text.is_not_null() & ~is_no).sum():
        return
    fits, kind = (is_number, "ratings") if is_number.sum() > said.count() else (said.is_not_null(), "yes or no")
    odd = text.filter(~fits).drop_nulls().alias("cell").value_counts().sort("count", "cell", descending=[True, False])
    listed = [f"{cell or '[]'!r:.40} in {counted(count, 'text')}" for cell, count in odd.iter_rows()]
    raise InputError(
        f"The column {text.name!r} holds {kind}, but also {', '.join(first_few(listed))}. Mend those cells, or empty "
        f"them to leave their texts uncoded. If the codes are categories, name those with {argument('seeds')}."
    )


def _as_categories(lists: pl.Series, known: dict[str, str]) -> Codes:
    lists = parted(lists, comma_lists(_names(lists), list(known.values())))
    uses = lists.to_frame("name").with_row_index("row").explode("name").drop_nulls()
    uses = uses.with_columns(key=name_keys(uses["name"]))
    spellings = _names(lists)
    used: dict[str, str] = {}
    for key, spelling in zip(name_keys(spellings), spellings, strict=True):
        used.setdefault(key, spelling)  # the commonest stands
    nothing = _words_for_none(spellings)
    others = {key: name for key, name in used.items() if key not in known and key not in nothing}
    if not known and len(others) > MOST_CATEGORIES:
        raise LimitError(
            f"The column {lists.name!r} holds {len(others):,} names, and the limit is {MOST_CATEGORIES}. "
            f"Name the categories that you want with {argument('seeds')}."
        )
    categories = known or _without_noes(others)
    _refuse_lookalikes(lists.name, others, categories, used)
    is_coded, rows = lists.is_not_null(), dict(uses.group_by("key").agg("row").iter_rows())
    nobody = is_coded.set(~is_coded, None).not_()
    members = {
        name: nobody.clone().scatter(rows[key], True) if key in rows else nobody for key, name in categories.items()
    }
    other_names = [name for key, name in others.items() if key not in categories]
    return Codes(lists.name, CodeKind.CATEGORIES, is_coded, pl.DataFrame(members), other_names=other_names)


def _names(lists: pl.Series) -> pl.Series:
    """The distinct spellings, commonest first."""
    counts = lists.alias("name").explode().drop_nulls().value_counts()
    return counts.sort("count", "name", descending=[True, False])["name"]


def _without_noes(names: dict[str, str]) -> dict[str, str]:
    """A `no` or `0` among words means none of them. Among numbers, or beside a `yes`, it is a name like those."""
    keys = pl.Series(list(names), dtype=pl.String)
    said = answers(keys)
    is_no = said.eq_missing(False) & ~keys.str.contains(r"^\p{L}$")  # `F` and `N` stand for many things
    if ((said.eq_missing(True) | are_ratings(keys)) & ~is_no).any():
        return names
    return {key: names[key] for key in keys.filter(~is_no)}


def _refuse_lookalikes(column: str, names: dict[str, str], categories: dict[str, str], used: Collection[str]) -> None:
    """A name counts as none of the categories only if it is plainly none. All three are by key."""
    bare = {key: _letters(key) for key in (*names, *categories)}
    for key, name in reversed(names.items()):
        for other, category in categories.items():
            short, long = sorted((bare[key], bare[other]), key=len)
            is_abridged = other not in used and len(short) >= _SHORTEST_ABRIDGED and long.startswith(short)
            is_part = other in (part.strip() for part in re.split("[,/+]", key))
            if key != other and short and (is_abridged or is_part or _are_alike(short, long)):
                raise InputError(
                    f"The column {column!r} holds {name!r}, which is much like the category {category!r}. If it means "
                    "that, spell the two alike, with ; between a cell's names. If not, give it a name that is plainly "
                    "another."
                )


def _letters(key: str) -> str:
    """Without accents, spaces and marks between words. A sign at the end, as in `tax+`, stays."""
    return re.sub(r"[\u0300-\u036f]|(?<=\w)[ .-]+(?=[^\W\d])|\.$", "", unicodedata.normalize("NFD", key))


def _are_alike(short: str, long: str) -> bool:
    """The same but for a short ending, one letter more, or two letters that changed places."""
    if long in (short, f"{short}s", f"{short}es", f"{short.removesuffix('y')}ies"):
        return True
    stem, ending = long[:-2], long[-2:]
    if len(stem) >= _SHORTEST_STEM and ending.isalpha() and stem in (short, short[:-1]):
        return True
    if len(long) < _SHORTEST_TYPO or len(long) > len(short) + 1 or long[0] != short[0]:
        return False
    places = [at for at in range(1, len(long)) if long[at].isalpha()]
    shorter = (long[:at] + long[at + 1 :] for at in places)
    swapped = (long[: at - 1] + long[at] + long[at - 1] + long[at + 1 :] for at in places)
    return short in shorter or short in swapped
