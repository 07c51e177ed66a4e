"""How other programs' files spell stars and phrases."""

import re
from collections.abc import Callable

import polars as pl

from seedlex.text.terms import literal

_JOINED = r"^[\p{L}\p{M}\d*'’.-]+(_[\p{L}\p{M}\d*'’.-]+)+$"
_WORD = r"\p{L}{2}"  # tells `go_on` from the emoticon `o_o`
Spellings = Callable[[str], list[str]]
"""The ways in which a term is written for another program, so that it matches there what it matches here."""


def has_censored(terms: pl.Series) -> bool:
    """Whether a list has a word such as `f**k`, which shows that its `sh*t` is no pattern either."""
    return bool(terms.str.contains(r"\w\*\*").any())


def censored_as_literal(terms: pl.Expr) -> pl.Expr:
    is_censored = terms.str.contains(r"\w\*+\w|\*\*") & ~terms.str.contains(r"\*", literal=True)
    return pl.when(is_censored).then(literal(terms)).otherwise(terms)


def only_stems_as_wildcards(terms: pl.Series) -> pl.Series:
    """In a list with stems such as `abandon*`, a star that ends a word is a wildcard. Every other star is literal."""
    escaped = literal(terms)
    if not terms.str.contains(r"^\p{L}{3,}\*$").any():
        return escaped
    return escaped.str.replace_all(r"(\p{L}\p{M}*)\\\*(\s|$)", "$1*$2")


def without_senses(rows: pl.DataFrame) -> pl.DataFrame:
    """Lists that were cut from the General Inquirer or from WordNet mark a word's sense: `accord#2`, `able#a#1`."""
    return rows.with_columns(pl.col("term").str.replace(r"(\p{L}{2})(#\d{1,2}|#[anvrs](#\d{1,2})?)\s*$", "$1"))


def with_spaces(rows: pl.DataFrame, *, keep_underscores: bool) -> pl.DataFrame:
    """`peace_of_mind` is a phrase. It also stays as written if told to, or if other phrases in the file have spaces."""
    term = pl.col("term")
    is_joined = term.str.strip_chars().str.contains(_JOINED) & term.str.contains(_WORD)
    if not rows.select(is_joined.any()).item():
        return rows
    spaced = term.str.replace_all("_", " ", literal=True)
    if keep_underscores or rows["term"].str.contains(r"\S \S").any():
        return (
            rows.with_columns(term=pl.concat_list(pl.when(is_joined).then(spaced), term))
            .explode("term")
            .drop_nulls("term")
        )
    return rows.with_columns(term=pl.when(is_joined).then(spaced).otherwise(term))


def hyphens_as_spaces(term: str, space: str = " ") -> str:
    """A hyphen beside a wildcard stays, as it must be in the text."""
    return re.sub(r"(?<=\w)-(?=\w)", space, term)


def with_respellings(entries: pl.DataFrame, spellings: Spellings) -> pl.DataFrame:
    terms = pl.Series("term", [spellings(term) for term in entries["term"]], pl.List(pl.String))
    return entries.with_columns(terms).explode("term").unique(["term", "category"], keep="first", maintain_order=True)


def without_respellings(rows: pl.DataFrame, spellings: Spellings) -> pl.DataFrame:
    """Leave out the rows that only spell an earlier one again, as `with_respellings` does."""
    derived: set[tuple[object, ...]] = set()
    is_new = []
    for term, *rest in rows.select("term", pl.col("^(category|weight)$")).iter_rows():
        is_new.append((term, *rest) not in derived)
        if term and not term.isalnum():
            derived.update((other, *rest) for other in spellings(term)[1:])
    return rows.filter(pl.Series(is_new, dtype=pl.Boolean))
