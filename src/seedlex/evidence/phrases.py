"""Lay a shard out for counting: phrases as single tokens, and gaps that keep windows inside a text."""

from collections.abc import Sequence

import numpy as np

from seedlex.runtime.arrays import Int32s
from seedlex.text.corpus import Tokens


def join_phrases(tokens: Tokens, phrases: Sequence[Sequence[int]], first_id: int) -> Tokens:
    """Replace each use of `phrases[i]` with the one token `first_id + i`. Of two that overlap, the longer wins."""
    if not phrases:
        return tokens
    ids, kept = tokens.ids.copy(), np.ones(len(tokens.ids), bool)
    opens = np.zeros(first_id, bool)
    opens[[phrase[0] for phrase in phrases]] = True
    starts = np.flatnonzero(opens[ids])
    first, room = ids[starts], tokens.bounds[np.searchsorted(tokens.bounds, starts, side="right")] - starts
    for number, phrase in sorted(enumerate(phrases), key=lambda entry: -len(entry[1])):
        found = starts[(first == phrase[0]) & (room >= len(phrase))]
        for step, token in enumerate(phrase):
            found = found[(ids[found + step] == token) & kept[found + step]]
        ids[found] = first_id + number
        kept[found[:, None] + np.arange(1, len(phrase))] = False
    return Tokens(ids[kept], tokens.bounds - np.searchsorted(np.flatnonzero(~kept), tokens.bounds))


def spaced_out(tokens: Tokens, gap: int, filler: int) -> Int32s:
    """The shard's ids with `gap` fillers before, between and after the texts."""
    return np.insert(tokens.ids, np.repeat(tokens.bounds, gap), filler)
