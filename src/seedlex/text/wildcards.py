"""The one rule for what a wildcard fits. Its time grows with the token and not with the lexicon.

`terms` says which stars are wildcards.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from seedlex.runtime.arrays import CodePoints, Int32s, Int64s, Records
from seedlex.runtime.kernels import helper, int64, kernel
from seedlex.runtime.structs import Struct
from seedlex.text.terms import Terms, encode_terms, literal
from seedlex.text.tokeniser import is_word
from seedlex.text.trie import build_trie, child
from seedlex.text.unicode import WILDCARD
from seedlex.text.wordtable import WordTable, find_slot

_LONGEST_ANCHOR = 12  # characters; more would hardly narrow the candidates


@dataclass(frozen=True)
class Wildcards(Struct):
    """A trie of anchors: a wildcard word's beginning or, behind a WILDCARD edge, its longest literal piece."""

    edges: Records
    bounds: Int64s  # the words anchored at node n are symbols[bounds[n] : bounds[n + 1]]
    symbols: Int64s


def _anchor(word: str) -> str:
    pieces = word.split(chr(WILDCARD))
    return (pieces[0] or chr(WILDCARD) + max(pieces, key=len))[:_LONGEST_ANCHOR]


def count_wildcards(words: WordTable) -> Int64s:
    """How many wildcards each word of a table has."""
    starred = np.searchsorted(words.offsets, np.flatnonzero(words.points == WILDCARD), "right") - 1
    return np.bincount(starred, minlength=len(words.offsets) - 1)


def index_wildcards(words: WordTable, stars: Int64s) -> Wildcards:
    """Index those words of a table that have stars."""
    symbols = np.flatnonzero(stars)
    anchors = [
        _anchor(words.points[start : end - 1].tobytes().decode("utf-32-le"))
        for start, end in zip(words.offsets[symbols].tolist(), words.offsets[symbols + 1].tolist(), strict=True)
    ]
    labels = np.frombuffer("".join(anchors).encode("utf-32-le"), np.int32)
    edges, leaves, nodes = build_trie(labels, np.cumsum([0, *map(len, anchors)]))
    order = np.argsort(leaves, kind="stable")
    return Wildcards(edges, np.searchsorted(leaves[order], np.arange(nodes + 1)), symbols[order])


@helper
def _fits(pattern: CodePoints, word: CodePoints) -> bool:
    """Only the latest star is ever retried, so the time is linear in the word however many stars there are."""
    at = place = retry_at = 0
    after_star = -1
    while at < len(word):
        if place < len(pattern) and pattern[place] == WILDCARD:
            place += 1
            after_star, retry_at = place, at
        elif place < len(pattern) and pattern[place] == word[at]:
            place, at = place + 1, at + 1
        elif after_star >= 0:
            retry_at += 1
            place, at = after_star, retry_at
        else:
            return False
    while place < len(pattern) and pattern[place] == WILDCARD:
        place += 1
    return place == len(pattern)


@helper
def fitting(
    wildcards: Wildcards, words: WordTable, word: CodePoints, visited: Int64s, visit: int, found: Int32s
) -> int:
    """Write the symbols that fit `word` to `found` and return their number. `visit` must be new to `visited`."""
    count, floating = 0, child(wildcards.edges, 0, WILDCARD)
    for start in range(-1, len(word) if floating else 0):
        node, at = (0, 0) if start < 0 else (floating, start)
        while True:
            if visited[node] != visit:
                visited[node] = visit
                for symbol in wildcards.symbols[wildcards.bounds[node] : wildcards.bounds[node + 1]]:
                    if _fits(words.points[words.offsets[symbol] : words.offsets[symbol + 1] - 1], word):
                        found[count] = symbol
                        count += 1
            node = child(wildcards.edges, node, int64(word[at])) if at < len(word) else 0
            if not node:
                break
            at += 1
    return count


@kernel
def _pair_words(
    wildcards: Wildcards, own: WordTable, others: WordTable, visited: Int64s, found: Int32s, pairs: Int32s
) -> int:
    """Write rows of another word and an own one that is or fits it, while there is room. Returns how many there are."""
    total = 0
    for number in range(len(others.offsets) - 1):
        word = others.points[others.offsets[number] : others.offsets[number + 1] - 1]
        count = fitting(wildcards, own, word, visited, number + 1, found) if is_word(int64(word[0])) else 0
        found[count] = own.slots[find_slot(own, word, len(word))] - 1
        for symbol in found[: count + 1]:
            if symbol >= 0:
                if total < len(pairs):
                    pairs[total, 0], pairs[total, 1] = number, symbol
                total += 1
    return total


def _token_rows(terms: Terms) -> pl.DataFrame:
    sizes = np.diff(terms.bounds)
    term = np.repeat(np.arange(len(sizes)), sizes)
    place = np.arange(len(term)) - terms.bounds[term]
    return pl.DataFrame({"term": term, "place": place, "size": sizes[term], "word": terms.ids})


class EntryIndex:
    """Tells which entries, with wildcards or without, match the whole of a word or phrase, as a matcher would."""

    def __init__(self, entries: Sequence[str] | pl.Series) -> None:
        terms = encode_terms(entries)
        self._words = terms.table
        self._wildcards = index_wildcards(terms.table, count_wildcards(terms.table))
        self._tokens = (
            _token_rows(terms).rename({"term": "entry", "word": "symbol"}).with_columns(must_touch=terms.tight)
        )

    def _word_pairs(self, words: WordTable, room: int) -> pl.DataFrame:
        visited = np.zeros(len(self._wildcards.bounds), np.int64)
        found = np.empty(len(self._wildcards.symbols) + 1, np.int32)
        pairs = np.empty((room, 2), np.int32)
        count = _pair_words(self._wildcards, self._words, words, visited, found, pairs)
        if count > room:
            return self._word_pairs(words, count)
        return pl.DataFrame({"word": pairs[:count, 0], "symbol": pairs[:count, 1]})

    def fitting(self, texts: Sequence[str] | pl.Series) -> pl.DataFrame:
        """A row per fit, in order: the positions of the `text` and of the `entry`. A star in a text is a star."""
        terms = encode_terms(literal(pl.Series(texts, dtype=pl.String)))
        return (
            _token_rows(terms)
            .with_columns(tight=terms.tight | terms.hyphenated)
            .lazy()
            .join(self._word_pairs(terms.table, len(terms.ids)).lazy(), on="word")
            .join(self._tokens.lazy(), on=["symbol", "place", "size"])
            .filter(pl.col("tight") | ~pl.col("must_touch"))
            .group_by("term", "entry", "size")
            .agg(fitted=pl.col("place").n_unique())
            .filter(pl.col("fitted") == pl.col("size"))
            .select(pl.col("term").alias("text"), "entry")
            .sort("text", "entry")
            .collect()
        )
