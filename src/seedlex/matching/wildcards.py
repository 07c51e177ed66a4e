"""Find the wildcard words that fit a token, in time that grows with the token and not with the lexicon."""

from typing import NamedTuple

import numpy as np

from seedlex.matching.trie import build_trie, child
from seedlex.text.kernels import helper, routine
from seedlex.text.unicode import WILDCARD, Array
from seedlex.text.wordtable import WordTable

_LONGEST_ANCHOR = 12


class Wildcards(NamedTuple):
    """A trie of anchors: a wildcard word's beginning or, behind a WILDCARD edge, its longest literal piece."""

    edges: Array
    bounds: Array  # the words anchored at node n are symbols[bounds[n] : bounds[n + 1]]
    symbols: Array


def _anchor(word: str) -> str:
    pieces = word.split(chr(WILDCARD))
    return (pieces[0] or chr(WILDCARD) + max(pieces, key=len))[:_LONGEST_ANCHOR]


def index_wildcards(words: WordTable, stars: Array) -> Wildcards:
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
def _fits(pattern: Array, word: Array) -> bool:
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


@routine
def fitting(wildcards: Wildcards, words: WordTable, word: Array, visited: Array, visit: int, found: Array) -> int:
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
            node = child(wildcards.edges, node, word[at]) if at < len(word) else 0
            if not node:
                break
            at += 1
    return count
