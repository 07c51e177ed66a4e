"""Match disguised spellings: write them out plainly, search as usual, and lead the hits back to the original text."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np
import polars as pl
import pyarrow as pa
import regex

from seedlex.matching.disguises import readings
from seedlex.matching.engine import Engine
from seedlex.text.batches import to_arrow
from seedlex.text.unicode import Array
from seedlex.text.words import term_keys

_LETTER = r"[\p{L}\p{N}\p{M}\u24b6-\u24e9\U0001f130-\U0001f189\U0001f1e6-\U0001f1ff]"
_SIGN = r"[@$€!|+*]"
_SPELLED_OUT = rf"(?<!{_LETTER})(?:{_LETTER}[._-]){{2,}}{_LETTER}(?!{_LETTER})"
_WORD = regex.compile(rf"{_LETTER}++(?:\p{{Cf}}++{_LETTER}++)*+")
_CHUNK = regex.compile(rf"{_SPELLED_OUT}|[@$€]?{_LETTER}++(?:(?:\p{{Cf}}|{_SIGN})++{_LETTER}++)*+[$@]*+")
# Only texts with one of these can hold a disguise.
_TELLTALE = "|".join(
    [r"\pL[0-9@$]|[0-9@$!|+*]\pL|[[\pL\pM\pN\p{Cf}\p{So}€]&&[^\x00-\x7f]]|\b\w[._-]\w[._-]\w\b|\w_\w_\w"]
    + [f"(?i:{letter}{{3}})" for letter in "abcdefghijklmnopqrstuvwxyz"]
)

Edit = tuple[int, int, str]


class Respeller:
    def __init__(self, terms: pl.Series) -> None:
        words = pl.Series(term_keys(terms), dtype=pl.String).str.split(" ").explode().drop_nulls().unique()
        self._known = Engine.for_terms(words.filter(~words.is_in(["*", ""])).to_list())
        self._edits_in = lru_cache(1 << 18)(self._find_edits)

    def _is_known(self, word: str) -> bool:
        return any(hit[:2] == (0, len(word)) for hit in self._known.search_text(word))

    def _plain(self, word: str) -> str | None:
        return next(filter(self._is_known, readings(word)), None)

    def _find_edits(self, chunk: str) -> tuple[Edit, ...]:
        if self._is_known(chunk):
            return ()
        if plain := self._plain(chunk):
            return ((0, len(chunk), plain),)
        if _WORD.fullmatch(chunk):
            return ()
        return tuple(self._edits(chunk, _WORD))  # its signs were real ones, as in "wow!idiooot"

    def _edits(self, text: str, pieces: "regex.Pattern[str]" = _CHUNK) -> Iterator[Edit]:
        for piece in pieces.finditer(text):
            for start, end, plain in self._edits_in(piece[0]):
                yield piece.start() + start, piece.start() + end, plain

    def respell(self, texts: pa.LargeStringArray) -> tuple[pa.LargeStringArray, Array]:
        """The texts in plain spelling, and a row per edit: doc, its new start and end, its original start and end."""
        series = pl.Series(texts)
        suspects = series.str.contains(_TELLTALE).arg_true()
        rewritten, edits = [], []
        for doc, text in zip(suspects.to_list(), series.gather(suspects).to_list(), strict=True):
            parts, done, shift = [], 0, 0
            for start, end, plain in self._edits(text):
                parts += [text[done:start], plain]
                edits.append((doc, start + shift, start + shift + len(plain), start, end))
                done, shift = end, shift + len(plain) - (end - start)
            rewritten.append("".join([*parts, text[done:]]))
        return to_arrow(series.scatter(suspects, rewritten)) if edits else texts, np.array(edits, np.int64).reshape(
            -1, 5
        )


def restore_offsets(hits: Array, edits: Array) -> Array:
    """Move hits from respelled texts to the original ones, and tell which of them hold an edit."""
    doc, new_start, new_end, _, end = np.vstack([[-1, 0, 0, 0, 0], edits]).T
    base = hits["doc"].astype(np.int64) << 32
    begun = np.searchsorted((doc << 32) + new_start, base + hits["end"]) - 1
    passed = np.searchsorted((doc << 32) + new_end, base + hits["start"], "right") - 1
    for side, edit in (("start", passed), ("end", begun)):
        hits[side] += np.where(doc[edit] == hits["doc"], (end - new_end)[edit], 0).astype(np.int32)
    return np.asarray(begun > passed)
