"""A linear-chain conditional random field over BILOU tags: its gradient, and the probability of each span.

Tag 0 is "outside". Category c has the tags 1 + 4c + (BEGIN, INSIDE, LAST, UNIT).
"""

from typing import NamedTuple

import numpy as np
import polars as pl

from seedlex.extraction.context.windows import ranges
from seedlex.runtime.arrays import Doubles, Flags, Floats, Int64s
from seedlex.runtime.kernels import kernel

BEGIN = 0
INSIDE = 1
LAST = 2
UNIT = 3  # a span of one token
POSITIONS = 4
LEAST_PROBABILITY = 0.01  # of a span that is reported; it bounds how far a span is followed
_LEAST_SCORE = -50  # below a token's best; the floor keeps some path through every window above zero


class Lattice(NamedTuple):
    """The forward and backward sums. Each row is scaled so that `forward * backward` is the tags' probability."""

    potentials: Doubles
    forward: Doubles
    backward: Doubles
    moves: Doubles


def tag_count(categories: int) -> int:
    return 1 + POSITIONS * categories


def span_tags(firsts: Int64s, lasts: Int64s, categories: Int64s) -> tuple[Int64s, Int64s, Int64s]:
    """For every token of every span: the token, its tag, and the span."""
    sizes = lasts - firsts + 1
    tokens, span = ranges(firsts, sizes), np.repeat(np.arange(len(sizes)), sizes)
    begins, ends = tokens == firsts[span], tokens == lasts[span]
    position = np.select([begins & ends, begins, ends], [UNIT, BEGIN, LAST], INSIDE)
    return tokens, 1 + POSITIONS * categories[span] + position, span


def _allowed(tags: int) -> Flags:
    category, position = np.divmod(np.arange(tags) - 1, POSITIONS)  # "outside" behaves as a UNIT
    is_open, continues = np.isin(position, (BEGIN, INSIDE)), np.isin(position, (INSIDE, LAST))
    return np.asarray(np.where(is_open[:, None], continues & (category[:, None] == category), ~continues))


@kernel
def _fill(sums: Lattice, bounds: Int64s) -> None:
    """A window begins as if after "outside", and must end with no span open."""
    potentials, forward, backward, moves = sums
    tags = len(moves)
    for window in range(len(bounds) - 1):
        first, last = bounds[window], bounds[window + 1] - 1
        for row in range(first, last + 1):
            total = 0.0
            for tag in range(tags):
                arriving = moves[0, tag]
                if row > first:
                    arriving = 0.0
                    for before in range(tags):
                        arriving += forward[row - 1, before] * moves[before, tag]
                if row < last or moves[tag, 0] > 0:
                    forward[row, tag] = arriving * potentials[row, tag]
                    total += forward[row, tag]
            for tag in range(tags):
                forward[row, tag] /= total
                potentials[row, tag] /= total
        for tag in range(tags):
            backward[last, tag] = moves[tag, 0] > 0
        for row in range(last - 1, first - 1, -1):
            for tag in range(tags):
                for after in range(tags):
                    backward[row, tag] += moves[tag, after] * potentials[row + 1, after] * backward[row + 1, after]


def lattice(scores: Floats, transitions: Floats, bounds: Int64s) -> Lattice:
    potentials = np.exp((scores - scores.max(axis=1, keepdims=True)).clip(_LEAST_SCORE), dtype=np.float64)
    moves = np.exp(transitions, dtype=np.float64) * _allowed(len(transitions))
    sums = Lattice(potentials, np.zeros_like(potentials), np.zeros_like(potentials), moves)
    _fill(sums, bounds)
    return sums


def gradients(scores: Floats, transitions: Floats, bounds: Int64s, tags: Int64s) -> tuple[Floats, Floats]:
    """Of the negative log likelihood of `tags`, by `scores` and by `transitions`: expected minus observed counts."""
    potentials, forward, backward, moves = lattice(scores, transitions, bounds)
    by_scores = forward * backward
    by_scores[np.arange(len(tags)), tags] -= 1
    before, tags_before = np.roll(forward, 1, axis=0), np.roll(tags, 1)
    before[bounds[:-1]], tags_before[bounds[:-1]] = np.arange(len(moves)) == 0, 0
    by_transitions = moves * (before.T @ (potentials * backward))
    np.subtract.at(by_transitions, (tags_before, tags), 1)
    return by_scores.astype(np.float32), by_transitions.astype(np.float32)


@kernel
def _spans(sums: Lattice, window_ends: Int64s) -> list[tuple[int, int, int, float]]:
    potentials, forward, backward, moves = sums
    spans = []
    for first in range(len(forward)):
        for category in range(len(moves) // POSITIONS):
            base = 1 + POSITIONS * category
            probability = forward[first, base + UNIT] * backward[first, base + UNIT]
            if probability >= LEAST_PROBABILITY:
                spans.append((first, first, category, probability))
            tag, inside, closing = base + BEGIN, base + INSIDE, base + LAST
            so_far = forward[first, tag]
            for last in range(first + 1, window_ends[first]):
                if so_far * backward[last - 1, tag] < LEAST_PROBABILITY:
                    break
                probability = so_far * moves[tag, closing] * potentials[last, closing] * backward[last, closing]
                if probability >= LEAST_PROBABILITY:
                    spans.append((first, last, category, probability))
                so_far, tag = so_far * moves[tag, inside] * potentials[last, inside], inside
    return spans


def likely_spans(scores: Floats, transitions: Floats, bounds: Int64s) -> pl.DataFrame:
    """`first, last, category_id, confidence` of each span that has at least `LEAST_PROBABILITY`. They may overlap."""
    spans = _spans(lattice(scores, transitions, bounds), np.repeat(bounds[1:], np.diff(bounds)))
    schema = {**dict.fromkeys(["first", "last", "category_id"], pl.Int64), "confidence": pl.Float64}
    return pl.DataFrame(spans, schema, orient="row").with_columns(pl.col("confidence").round(4))


@kernel
def _claim(firsts: Int64s, lasts: Int64s, taken: Flags, kept: Flags) -> None:
    for span in range(len(firsts)):
        for token in range(firsts[span], lasts[span] + 1):
            kept[span] &= not taken[token]
        for token in range(firsts[span], lasts[span] + 1):
            taken[token] |= kept[span]


def without_overlaps(spans: pl.DataFrame, priority: pl.Expr) -> pl.DataFrame:
    """Where spans overlap, keep the one with the highest priority. The result is in the order of the text."""
    spans = spans.sort(-priority, "first", "last", "category_id")
    firsts, lasts = (spans[name].to_numpy(writable=True) for name in ("first", "last"))
    kept = np.ones(len(spans), bool)
    _claim(firsts, lasts, np.zeros(lasts.max(initial=0) + 1, bool), kept)
    return spans.filter(kept).sort("first")
