"""Turn a batch of texts into token numbers."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import polars as pl
import pyarrow as pa

from seedlex.runtime.arrays import Flags, Int32s, Int64s
from seedlex.runtime.kernels import helper, int64, kernel
from seedlex.runtime.structs import Struct
from seedlex.text import chars
from seedlex.text.arrow import Buffers, buffers
from seedlex.text.tokeniser import (
    Scanner,
    end_of,
    fold_token,
    has_dotless_i,
    in_address,
    is_tight,
    is_word,
    new_scanner,
    recall,
    remember,
    scan,
    start_of,
)
from seedlex.text.unicode import FOLD_GROWTH, count_characters, decode
from seedlex.text.wordtable import WordTable, find_slot, new_word_table, spellings, store, trimmed

ADDRESS = -1
"""In a corpus, the number of a whole URL, e-mail address or mention."""
_WRITTEN_AS = ord("\t")  # in a corpus, it parts a folded token from its written form; tokens in ASCII have none

TokenMode = Literal["texts", "entries", "corpus"]


@dataclass(frozen=True)
class Encoded(Struct):
    """Texts as numbers into a table of their own words."""

    ids: Int32s
    bounds: Int64s  # text n is ids[bounds[n] : bounds[n + 1]]
    spans: Int32s  # each token's start and end in characters; a corpus has none
    in_address: Flags  # by token; a corpus has none
    is_word: Flags  # by number
    capitalised: Int32s  # by number: uses that begin with A-Z


def word_flags(encoded: Encoded) -> Flags:
    """By token: whether it counts as a word."""
    return encoded.is_word[encoded.ids] & ~encoded.in_address


@helper
def _append_written(scanner: Scanner, token: int, length: int) -> int:
    """Put a token's written form after its folded one, and return the new length, or the old one for ASCII."""
    scanner.folded[length] = _WRITTEN_AS
    longer, highest, at = length + 1, 0, start_of(scanner, token)
    while at < scanner.ends[token]:
        point, at = decode(scanner.text, at)
        scanner.folded[longer] = point
        longer, highest = longer + 1, max(highest, point)
    return longer if highest > 0x7F else length


@kernel
def _encode(texts: Buffers, scanner: Scanner, table: WordTable, out: Encoded, is_corpus: bool) -> tuple[int, int]:
    """Fill `out`, and return the number of tokens and of words. With no room in `out`, only count tokens."""
    count = words = 0
    for text in range(len(texts.offsets) - 1):
        tokens, _, web_roles = scan(scanner, texts.data, texts.offsets[text], texts.offsets[text + 1])
        if not len(out.ids):
            count += tokens
            continue
        byte = character = 0
        for token in range(tokens):
            is_address = web_roles != 0 and in_address(scanner, token)
            if is_address and is_corpus:
                if not (is_tight(scanner, token) and in_address(scanner, token - 1)):
                    out.ids[count] = ADDRESS
                    count += 1
                continue
            number = recall(scanner, token)
            if number < 0:
                length = fold_token(scanner, token)
                if is_corpus:
                    length = _append_written(scanner, token, length)
                slot = find_slot(table, scanner.folded, length)
                if not table.slots[slot]:
                    store(table, slot, words, scanner.folded, length)
                    out.is_word[words] = is_word(int64(scanner.folded[0]))
                    words += 1
                number = table.slots[slot] - 1
                remember(scanner, token, number)
            start, end = start_of(scanner, token), end_of(scanner, token)
            out.ids[count] = number
            out.capitalised[number] += np.uint8(scanner.text[start] - chars.UPPER_A) < 26
            if not is_corpus:
                character += count_characters(scanner.text, byte, start)
                out.spans[count, 0] = character
                character, byte = character + count_characters(scanner.text, start, end), end
                out.spans[count, 1] = character
                out.in_address[count] = is_address
            count += 1
        out.bounds[text + 1] = count
    return count, words


def encode(
    texts: pa.LargeStringArray, mode: TokenMode = "texts", *, language: str | None = None
) -> tuple[Encoded, WordTable]:
    """Tokenise a batch. Words are numbered in the order of their first use."""
    source, longest = buffers(texts)
    scanner = new_scanner(longest, dotless_i=has_dotless_i(language), reads_entries=mode == "entries")
    is_corpus = mode == "corpus"

    def run(tokens: int, size: int) -> tuple[Encoded, WordTable, int, int]:
        table = new_word_table(tokens, size * (FOLD_GROWTH + 1) + tokens)
        placed = 0 if is_corpus else tokens
        out = Encoded(
            ids=np.empty(tokens, np.int32),
            bounds=np.zeros(len(texts) + 1, np.int64),
            spans=np.empty((placed, 2), np.int32),
            in_address=np.empty(placed, bool),
            is_word=np.empty(tokens, bool),
            capitalised=np.zeros(tokens, np.int32),
        )
        return out, table, *_encode(source, scanner, table, out, is_corpus)

    out, table, count, words = run(run(0, 0)[2], int(source.offsets[-1] - source.offsets[0]))
    flags, capitalised = out.is_word[:words].copy(), out.capitalised[:words].copy()
    return replace(out, ids=out.ids[:count], is_word=flags, capitalised=capitalised), trimmed(table, words)


def written_forms(table: WordTable, language: str | None) -> tuple[pl.Series, pl.Series]:
    """From the table of a corpus: each folded token, and its written form in lower case."""
    parts = pl.Series(spellings(table), dtype=pl.String).str.split_exact(chr(_WRITTEN_AS), 1).struct
    token, written = parts.field("field_0"), parts.field("field_1").str.normalize("NFC")
    capitals = {"İ": "i", "I": "ı" if has_dotless_i(language) else "i"}
    written = written.str.replace_many(capitals).str.to_lowercase().str.replace_all("\xad", "", literal=True)
    return token, written.str.replace_all("[’‘ʼ´`]", "'").fill_null(token)
