"""Unicode facts for kernels, from `scripts/build_unicode.py`: a character's kind, and a token's folded form."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from seedlex.text.kernels import helper, routine

Array = NDArray[Any]

SYMBOL, SPACE, LETTER, UNSPACED, MARK, INVISIBLE, MODIFIER, PICTURE, HALF_FLAG, APOSTROPHE, HYPHEN = range(11)
WILDCARD = 0xFDD0
"""A noncharacter that counts as a letter. It stands in for `*` while an entry is tokenised."""
FOLD_GROWTH = 2
"""Folding never gives more code points than this for a byte of UTF-8."""
_LONGEST_MARK_RUN = 30  # the bound of Unicode's stream-safe format; it keeps sorting linear
_LAST_CODE_POINT = 0x10FFFF

with np.load(Path(__file__).with_name("unicode.npz")) as _tables:
    _BLOCK_OF, _FACTS, _EXPANSIONS = _tables["block_of"], _tables["facts"], _tables["expansions"]
    _PAIRS, _COMPOSED = _tables["pairs"], _tables["composed"]


@helper
def _facts(point: int) -> Any:
    """Bits 0-3: kind. Bit 4: may compose with what precedes. Bits 5-12: combining class. Above: place of its fold."""
    return _FACTS[_BLOCK_OF[point >> 7] * 128 + (point & 127)]


@helper
def kind_of(point: int) -> Any:
    return _facts(point) & 15


@helper
def _combining_class(point: int) -> Any:
    return _facts(point) >> 5 & 255


@routine
def decode(text: Array, at: int) -> tuple[Any, Any]:
    """The code point at a byte offset, and the offset after it."""
    lead = np.int64(text[at])
    if lead < 0x80:
        return int(lead), at + 1
    width = 2 + (lead >= 0xE0) + (lead >= 0xF0)
    point = lead & (0x7F >> width)
    for step in range(1, width):
        point = point << 6 | text[at + step] & 0x3F
    return min(point, _LAST_CODE_POINT), at + width


@helper
def count_characters(text: Array, start: int, end: int) -> int:
    count = 0
    for at in range(np.uint32(start), np.uint32(end)):
        count += text[at] & 0xC0 != 0x80
    return count


@helper
def _append_in_order(folded: Array, length: int, point: int) -> None:
    """Append a code point, keeping marks in canonical order."""
    rank, at = _combining_class(point), length
    while rank and at > max(0, length - _LONGEST_MARK_RUN) and _combining_class(folded[at - 1]) > rank:
        folded[at] = folded[at - 1]
        at -= 1
    folded[at] = point


@helper
def _composition(first: int, second: int) -> Any:
    pair, low, high = np.int64(first) << 21 | second, 0, len(_PAIRS) - 1
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if _PAIRS[middle] < pair else (low, middle)
    return _COMPOSED[low] if _PAIRS[low] == pair else 0


@helper
def _compose(folded: Array, length: int) -> int:
    """Canonical composition in place, so that the wildcard `an*` does not see an `n` in `año`."""
    kept, base, last_rank = 1, 0, -1
    for at in range(1, length):
        point = folded[at]
        rank = _combining_class(point)
        joined = _composition(folded[base], point) if _facts(point) & 16 and last_rank < rank else 0
        if joined:
            folded[base] = joined
        else:
            base, last_rank = (base, rank) if rank else (kept, -1)
            folded[kept] = point
            kept += 1
    return kept


@routine
def fold(text: Array, start: Any, end: Any, folded: Array) -> int:
    """Write a token's case-folded, composed code points and return how many there are."""
    length, plain = 0, True
    while start < end:
        byte = text[start]
        if byte < 0x60 or 0x60 < byte < 0x80:  # ASCII but the grave accent, which people type as an apostrophe
            folded[length] = byte | (0x41 <= byte <= 0x5A) << 5
            length, start = length + 1, start + 1
            continue
        plain = False
        point, start = decode(text, start)
        place = _facts(point) >> 13
        for part in range(_EXPANSIONS[place] if place else 1):
            _append_in_order(folded, length, _EXPANSIONS[place + 1 + part] if place else point)
            length += 1
    return length if plain or length < 2 else _compose(folded, length)
