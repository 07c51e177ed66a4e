"""Lexicon entries as tokens: the tokeniser's rules, plus wildcards."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple, TypeVar

import numpy as np
import polars as pl
import pyarrow as pa

from seedlex.runtime.arrays import Flags, Int32s, Int64s
from seedlex.tables.values import text_cells
from seedlex.text.arrow import to_arrow, to_polars
from seedlex.text.encoding import Encoded, encode
from seedlex.text.excerpts import excerpts
from seedlex.text.unicode import WILDCARD
from seedlex.text.wordtable import WordTable, spellings

UNSPACED_SCRIPT = r"[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
HAS_WILDCARD = r"(?:^|[^\\])\*"
"""A pattern that finds a wildcard in a key, where every other star is written `\\*`."""

_ANY = chr(WILDCARD)
_IN_WORD = r"[\p{L}\p{N}\p{M}]"
_UNSPACED = rf"[\p{{L}}&&{UNSPACED_SCRIPT}]"
_ESCAPED = "\ufdd1"  # another noncharacter; it keeps a literal star out of the rules below


Strings = TypeVar("Strings", pl.Series, pl.Expr)


class Terms(NamedTuple):
    """Term n is `ids[bounds[n] : bounds[n + 1]]`."""

    ids: Int32s
    bounds: Int64s
    tight: Flags  # by token: it must touch the token before it, as the marks of `:(` do
    hyphenated: Flags  # by token: a hyphen joins it to the token before it
    table: WordTable


def literal(texts: Strings) -> Strings:
    """Entries that match just these texts: their stars are stars."""
    return texts.str.replace_all("*", r"\*", literal=True)


def without_wildcards(keys: Strings) -> Strings:
    """What is left of keys where each wildcard stands for nothing. A literal star stays as it is written."""
    stems = keys.str.replace_many([r"\*", "*"], [r"\*", ""])
    return stems.str.replace_all(" +", " ").str.strip_chars(" ")


def _mark_wildcards(terms: pl.Series) -> pl.Series:
    """Replace each star that is a wildcard with a stand-in that the tokeniser takes for a letter."""
    starred = terms.str.contains("*", literal=True).arg_true()
    if starred.is_empty():
        return terms
    marked = (
        terms.gather(starred)
        .str.replace_all(r"\*", _ESCAPED, literal=True)
        # Each character of an unspaced script is a whole token, so a star beside it has nothing left to match.
        .str.replace_all(rf"({_UNSPACED}\p{{M}}*)\*+", "$1")
        .str.replace_all(rf"\*+({_UNSPACED})", "$1")
        .str.replace_all(rf"({_IN_WORD}['’-]?|^|\s)\*+(\s|$)", f"${{1}}{_ANY}$2")
        .str.replace_all(r"(^|\s)\*+(\s|$)", f"${{1}}{_ANY}$2")  # neighbours that shared a space above
        .str.replace_all(rf"({_IN_WORD}['’]?)\*+", f"${{1}}{_ANY}")
        .str.replace_all(rf"\*+(['’-]?{_IN_WORD})", f"{_ANY}$1")
        .str.replace_all(_ESCAPED, "*", literal=True)
    )
    return terms.clone().scatter(starred, marked)


def _opens(bounds: Int64s) -> Flags:
    """By token: whether it is the first of its term."""
    opens = np.zeros(bounds[-1] + 1, bool)
    opens[bounds] = True
    return opens[:-1]


def _hyphenated(terms: pa.LargeStringArray, encoded: Encoded, opens: Flags) -> Flags:
    """By token: whether a hyphen joins it to the one before."""
    hyphenated = np.zeros(len(opens), bool)
    tokens = np.flatnonzero(~opens)
    docs = np.searchsorted(encoded.bounds, tokens, "right") - 1
    suspects = to_polars(terms).str.contains(r"\p{Pd}").fill_null(False).to_numpy()[docs]
    if suspects.any():
        tokens, docs = tokens[suspects], docs[suspects]
        gaps = excerpts(terms, docs, encoded.spans[tokens - 1, 1], encoded.spans[tokens, 0])
        hyphenated[tokens] = gaps.str.contains(r"^\p{Pd}$").to_numpy()
    return hyphenated


def encode_terms(terms: Sequence[str] | pl.Series, *, language: str | None = None) -> Terms:
    series = terms if isinstance(terms, pl.Series) else text_cells(list(terms))
    marked = to_arrow(_mark_wildcards(series))
    encoded, table = encode(marked, "entries", language=language)
    opens = _opens(encoded.bounds)
    touches = ~opens & (encoded.spans[:, 0] == np.roll(encoded.spans[:, 1], 1))
    hyphenated = _hyphenated(marked, encoded, opens)
    # Beside a lone wildcard a hyphen is more than a gap: `fair-*` is meant for "fair-minded", not for "fair and".
    is_star = ((np.diff(table.offsets) == 2) & (table.points[table.offsets[:-1]] == WILDCARD))[encoded.ids]
    tight = touches | (hyphenated & (is_star | np.roll(is_star, 1)))
    return Terms(encoded.ids, encoded.bounds, tight, hyphenated, table)


def written_tokens(terms: pl.Series) -> tuple[pa.LargeStringArray, Int64s]:
    """The entries' tokens as they are written, with WILDCARD for a star, and the place of each entry's first."""
    marked = to_arrow(_mark_wildcards(terms))
    encoded, _ = encode(marked, "entries")
    docs = np.repeat(np.arange(len(terms)), np.diff(encoded.bounds))
    return to_arrow(excerpts(marked, docs, encoded.spans[:, 0], encoded.spans[:, 1])), encoded.bounds[:-1]


def term_tokens(terms: Sequence[str]) -> list[list[str]]:
    """Each entry's folded tokens, as a corpus has them."""
    encoded = encode_terms(terms)
    words = spellings(encoded.table)
    tokens = [words[number] for number in encoded.ids.tolist()]
    return [tokens[start:end] for start, end in pairwise(encoded.bounds.tolist())]


def term_keys(terms: Sequence[str] | pl.Series, *, language: str | None = None) -> list[str]:
    """Each term in its one normal spelling: `Check-In` gives `check in`. Equal keys are the same entry."""
    ids, bounds, tight, hyphenated, table = encode_terms(terms, language=language)
    words = pl.Series(spellings(table), dtype=pl.String).str.replace_many(["*", _ANY], [r"\*", "*"])
    # One string holds every key, each token led by its gap and each key by a line feed.
    gaps = pl.Series(["\n", "-", "", " "]).gather(np.select([_opens(bounds), tight & hyphenated, tight], [0, 1, 2], 3))
    keys = iter((gaps + words.gather(ids)).str.join("").item().split("\n")[1:])
    return [next(keys) if size else "" for size in np.diff(bounds).tolist()]
