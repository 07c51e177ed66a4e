"""Fixed lists of words or characters that kernels consult, as small hash tables of keys."""

from collections.abc import Iterable

import numpy as np

from seedlex.runtime.arrays import Bytes, Int64s
from seedlex.runtime.kernels import helper, int64
from seedlex.text import chars
from seedlex.text.unicode import decode

_MULTIPLIER = 1_000_003  # a prime above nearly all code points
_SLOTS_PER_KEY = 8  # at least
_KEY_MASK = (1 << 62) - 1  # keeps Python's integers and the machine's alike


def _table(keys: Iterable[int]) -> Int64s:
    """Mostly empty, so that a key that is not listed nearly always meets a free slot at once."""
    listed = sorted(set(keys))
    table = np.zeros(1 << (_SLOTS_PER_KEY * len(listed)).bit_length(), np.int64)
    for key in listed:
        slot = key % len(table)
        while table[slot]:
            slot = (slot + 1) % len(table)
        table[slot] = key
    return table


def characters(listed: str) -> Int64s:
    return _table(map(ord, listed))


def key_of(word: str) -> int:
    key = 0
    for character in word:
        key = (key * _MULTIPLIER + ord(character)) & _KEY_MASK
    return key


def words(listed: str) -> Int64s:
    """From lower-case words that are parted by white space."""
    return _table(map(key_of, listed.split()))


@helper
def word_key(text: Bytes, start: int, end: int) -> int:
    """`key_of` for `text[start:end]`. The case of A to Z does not matter."""
    key = int64(0)
    while start < end:
        point, start = decode(text, start)
        if chars.UPPER_A <= point <= chars.UPPER_Z:
            point += chars.LOWER_A - chars.UPPER_A
        key = int64(np.uint64(key) * np.uint64(_MULTIPLIER) + np.uint64(point)) & _KEY_MASK
    return key


@helper
def among(key: int, listed: Int64s) -> bool:
    mask = len(listed) - 1
    slot = key & mask
    while listed[slot] and listed[slot] != key:
        slot = slot + 1 & mask
    return bool(listed[slot])
