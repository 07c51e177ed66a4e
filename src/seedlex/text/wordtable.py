"""A hash table from folded tokens to their numbers. Keys are compared in full, so a collision is harmless."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from seedlex.runtime.arrays import CodePoints, Int32s, Int64s
from seedlex.runtime.bits import multiplicative_hash
from seedlex.runtime.kernels import helper, int64
from seedlex.runtime.structs import Struct


@dataclass(frozen=True)
class WordTable(Struct):
    slots: Int32s  # a word's number plus 1, or 0; its length is a power of two
    offsets: Int64s  # word n is points[offsets[n] : offsets[n + 1] - 1]
    points: CodePoints  # code points, with a line feed after each word


def new_word_table(words: int, points: int) -> WordTable:
    """A table with room for that many words and code points."""
    slots = np.zeros(1 << (words * 3 // 2 + 1).bit_length(), np.int32)
    return WordTable(slots, np.zeros(words + 1, np.int64), np.empty(points + words, np.uint32))


def trimmed(table: WordTable, words: int) -> WordTable:
    return WordTable(table.slots, table.offsets[: words + 1].copy(), table.points[: table.offsets[words]].copy())


def spellings(table: WordTable) -> list[str]:
    """The words of a trimmed table, by number."""
    return table.points.tobytes().decode("utf-32-le", "replace").split("\n")[:-1]


@helper
def find_slot(table: WordTable, word: CodePoints, length: int) -> Any:
    """The slot that holds `word[:length]`, or the empty one where it would go."""
    mixed = np.uint64(0)
    for at in range(length):
        mixed = multiplicative_hash(mixed + np.uint64(word[at]))
    mask = len(table.slots) - 1
    slot = int64(mixed >> np.uint64(32)) & mask
    while table.slots[slot]:
        start = table.offsets[table.slots[slot] - 1]
        if table.offsets[table.slots[slot]] - 1 - start == length:
            at = 0
            while at < length and table.points[start + at] == word[at]:
                at += 1
            if at == length:
                break
        slot = slot + 1 & mask
    return slot


@helper
def store(table: WordTable, slot: int, number: int, word: CodePoints, length: int) -> None:
    """Add the word that follows the last one stored."""
    start = table.offsets[number]
    for at in range(length):
        table.points[start + at] = word[at]
    table.points[start + length] = 0x0A
    table.offsets[number + 1] = start + length + 1
    table.slots[slot] = number + 1
