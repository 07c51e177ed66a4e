"""The inflected forms met so far that stand for words of the entries, as a table that the search kernel reads."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from seedlex.runtime.arrays import CodePoints, Int32s
from seedlex.runtime.kernels import helper, kernel
from seedlex.runtime.structs import Struct
from seedlex.text.wordtable import WordTable, find_slot, new_word_table, store

MOST_LEMMAS = 3  # of one form; a token's traits count them in two bits
_NO_SYMBOL = -1


@dataclass(frozen=True)
class Forms(Struct):
    words: WordTable
    symbols: Int32s  # a row per form: the symbols of its lemmas


@kernel
def _fill(table: WordTable, points: CodePoints, lengths: Int32s) -> None:
    start = 0
    for number in range(len(lengths)):
        word = points[start : start + lengths[number]]
        store(table, find_slot(table, word, len(word)), number, word, len(word))
        start += len(word)


def index_forms(symbols_of: Mapping[str, Sequence[int]]) -> Forms:
    """From folded forms and the symbols of their lemmas."""
    points = np.frombuffer("".join(symbols_of).encode("utf-32-le"), np.uint32)
    table = new_word_table(len(symbols_of), len(points))
    if symbols_of:
        _fill(table, points, np.fromiter(map(len, symbols_of), np.int32))
    rows = [[*symbols, *[_NO_SYMBOL] * MOST_LEMMAS][:MOST_LEMMAS] for symbols in symbols_of.values()]
    return Forms(table, np.array(rows, np.int32).reshape(-1, MOST_LEMMAS))


@helper
def lemma_symbols(forms: Forms, word: CodePoints, found: Int32s) -> int:
    """Write the symbols of a word's lemmas to `found`, and return their number."""
    if not len(forms.symbols):
        return 0
    count, number = 0, forms.words.slots[find_slot(forms.words, word, len(word))] - 1
    while number >= 0 and count < MOST_LEMMAS and forms.symbols[number, count] != _NO_SYMBOL:
        found[count] = forms.symbols[number, count]
        count += 1
    return count
