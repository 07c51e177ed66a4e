"""Words that are spelled alike. Distances are optimal string alignment: a swap of two neighbours is one edit."""

from collections.abc import Sequence

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from seedlex.runtime.arrays import Flags

SHORTEST_WORD = 4  # letters
MOST_EDITS = 3
LETTERS_PER_EDIT = 5  # a term needs more than this for each edit
LETTERS_PER_SLIP = 4  # with fewer, the neighbours of a word are other words
MOST_SUGGESTIONS = 3


def spelled_like(terms: Sequence[str], words: Sequence[str]) -> Flags:
    """Terms × words: the discretised edit distance of Gupta and Manning (2014). Meant for few terms and many words.

    A word of 4 or more letters is spelled like a term if at most 3 edits part them, and fewer than a fifth of the
    term's length.
    """
    edits = process.cdist(terms, words, scorer=OSA.distance, score_cutoff=MOST_EDITS, dtype=np.uint8)
    allowed = np.minimum((np.fromiter(map(len, terms), int) - 1) // LETTERS_PER_EDIT, MOST_EDITS)
    long_enough = np.fromiter(map(len, words), int) >= SHORTEST_WORD
    return np.asarray((edits <= allowed[:, None]) & long_enough)


def near_spellings(term: str, words: Sequence[str]) -> list[str]:
    """The words that `term` may be a slip for, nearest first. Ties keep the order of `words`: pass commonest first."""
    edits = min(len(term) // LETTERS_PER_SLIP, 2)
    found = process.extract(term, words, scorer=OSA.distance, score_cutoff=edits, limit=MOST_SUGGESTIONS + 1)
    return [word for word, _, _ in found if word != term][:MOST_SUGGESTIONS]
