"""Unicode facts for kernels, from `scripts/build_unicode.py`: a character's kind, and a token's folded form."""

from pathlib import Path
from typing import Any

import numpy as np

from seedlex.runtime.arrays import Bytes, CodePoints, Int64s
from seedlex.runtime.bits import count_bits, flagged
from seedlex.runtime.kernels import helper, int64
from seedlex.text import chars

# Kinds of character.
SYMBOL = 0
SPACE = 1
LETTER = 2  # or digit
UNSPACED = 3  # a letter of a script that does not part its words
MARK = 4
INVISIBLE = 5
MODIFIER = 6  # goes with what precedes it, and is nothing on its own
PICTURE = 7
HALF_FLAG = 8
APOSTROPHE = 9
HYPHEN = 10

# A character's facts are one integer. Its lowest bits are the kind.
_KIND_MASK = 0b1111
_COMPOSES = 1 << 4  # it may compose with what precedes it
_UPPER = 1 << 5
_LOWER = 1 << 6
_CLASS_SHIFT = 7  # eight bits of combining class
_FOLD_SHIFT = 15  # the place of its folded form, or 0 if folding leaves it alone

FORCED_LINE_END = 0x0B  # a vertical tab, as in word processors
LINE_SEPARATOR = 0x2028
PARAGRAPH_SEPARATOR = 0x2029
# An HTML entity is rewritten at its own length: a lead, three bytes of six bits each, then filler. UTF-8 has neither
# the lead nor the filler, and each of the bytes counts as a character, as it did before.
ENTITY_LEAD = 0xFF
_ENTITY_FILLER = 0xFE
_ENTITY_BYTES = 4  # without filler; no entity is shorter
LAST_IN_ENTITY = 0x3FFFF
_DOTLESS_I = ord("ı")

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
    return _FACTS[_BLOCK_OF[point >> 7] * 128 + (point & 127)]


@helper
def kind_of(point: int) -> Any:
    return _facts(point) & _KIND_MASK


@helper
def is_upper(point: int) -> bool:
    return bool(_facts(point) & _UPPER)


@helper
def is_lower(point: int) -> bool:
    return bool(_facts(point) & _LOWER)


@helper
def is_digit(point: int) -> bool:
    """0 to 9, or their Arabic, Persian or full-width forms."""
    return 0x30 <= point <= 0x39 or 0x660 <= point <= 0x669 or 0x6F0 <= point <= 0x6F9 or 0xFF10 <= point <= 0xFF19


@helper
def is_hangul(point: int) -> bool:
    return point >= 0x1100 and (0xAC00 <= point <= 0xD7FF or point <= 0x11FF or 0x3130 <= point <= 0x318F)


@helper
def _combining_class(point: int) -> Any:
    return _facts(point) >> _CLASS_SHIFT & 255


@helper
def decode(text: Bytes, at: int) -> tuple[int, int]:
    """The code point at a byte offset, and the offset after it."""
    lead = int64(text[at])
    if lead < 0x80:
        return lead, at + 1
    width = 2 if lead < 0xE0 else 3 if lead < 0xF0 else 4
    point = 0 if lead == ENTITY_LEAD else lead & (0x7F >> width)
    for step in range(1, width):
        point = point << 6 | int64(text[at + step] & 0x3F)
    while lead == ENTITY_LEAD and text[at + width] == _ENTITY_FILLER:
        width += 1
    return min(point, _LAST_CODE_POINT), at + width


@helper
def write_entity(text: Bytes, start: int, end: int, point: int) -> None:
    text[start] = ENTITY_LEAD
    for at in range(start + _ENTITY_BYTES - 1, start, -1):
        text[at] = 0xC0 | point & 0x3F
        point >>= 6
    for at in range(start + _ENTITY_BYTES, end):
        text[at] = _ENTITY_FILLER


@helper
def count_characters(text: Bytes, start: int, end: int) -> int:
    """Those in `text[start:end]`, after which it reads up to 63 bytes."""
    count = end - start
    for block in range(start, end, 64):
        later_bytes = flagged(text, block, 0x80) & ~flagged(text, block, 0x40)
        count -= count_bits(later_bytes << max(block + 64 - end, 0))
    return count


@helper
def _append_in_order(folded: CodePoints, length: int, point: int) -> None:
    """Append a code point, keeping marks in canonical order."""
    rank, at = _combining_class(point), length
    while rank and at > max(0, length - _LONGEST_MARK_RUN) and _combining_class(int64(folded[at - 1])) > rank:
        folded[at] = folded[at - 1]
        at -= 1
    folded[at] = point


@helper
def place_in(ordered: Int64s, key: int) -> int:
    """Where a key stands in a sorted array, or -1."""
    low, high = 0, len(ordered) - 1
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if ordered[middle] < key else (low, middle)
    return low if ordered[low] == key else -1


@helper
def _composition(first: int, second: int) -> Any:
    place = place_in(_PAIRS, first << 21 | second)
    return _COMPOSED[place] if place >= 0 else 0


@helper
def _compose(folded: CodePoints, length: int) -> int:
    """Canonical composition in place, so that the wildcard `an*` does not see an `n` in `año`."""
    kept, base, last_rank = 1, 0, -1
    for at in range(1, length):
        point = int64(folded[at])
        rank = _combining_class(point)
        joined = _composition(int64(folded[base]), point) if _facts(point) & _COMPOSES and last_rank < rank else 0
        if joined:
            folded[base] = joined
        else:
            base, last_rank = (base, rank) if rank else (kept, -1)
            folded[kept] = point
            kept += 1
    return kept


@helper
def fold(text: Bytes, start: int, end: int, folded: CodePoints, dotless_i: bool) -> int:
    """Write a token's case-folded, composed code points and return how many there are."""
    length, plain = 0, True
    while start < end:
        byte = text[start]
        if dotless_i and byte == chars.UPPER_I:
            folded[length] = _DOTLESS_I
            length, start = length + 1, start + 1
            continue
        if byte < 0x80 and byte != chars.GRAVE:  # people type the grave accent as an apostrophe
            folded[length] = byte | 0x20 if chars.UPPER_A <= byte <= chars.UPPER_Z else byte
            length, start = length + 1, start + 1
            continue
        plain = False
        point, start = decode(text, start)
        place = _facts(point) >> _FOLD_SHIFT
        for part in range(_EXPANSIONS[place] if place else 1):
            _append_in_order(folded, length, _EXPANSIONS[place + 1 + part] if place else point)
            length += 1
    return length if plain or length < 2 else _compose(folded, length)
