"""Word vectors from the corpus alone: a low-rank form of the words' PPMI with their neighbours."""

import numpy as np
from scipy.sparse import csr_array, hstack

from seedlex.evidence.cooccurrence import around, ppmi_matrix, window_counts
from seedlex.runtime.arrays import Floats
from seedlex.text.corpus import Corpus

MOST_WORDS = 50_000
MOST_CONTEXTS = 5000  # the commonest tokens
WIDTH = 200  # columns of a vector
SMOOTHING = 0.75  # the power on the contexts' totals, as in word2vec
POWER_ITERATIONS = 2  # of the randomised SVD


def row_lengths(vectors: Floats) -> Floats:
    return np.asarray(np.sqrt(np.einsum("ij,ij->i", vectors, vectors)))


def unit_rows(vectors: Floats) -> Floats:
    """Rows scaled to length 1. A row of zeros stays so."""
    return np.asarray(vectors / np.maximum(row_lengths(vectors), 1e-12)[:, None], np.float32)


def _orthonormal(columns: Floats) -> tuple[Floats, Floats]:
    """The left singular vectors and the singular values of a tall matrix, largest first."""
    squares, rotation = np.linalg.eigh((columns.T @ columns).astype(float))
    kept = np.flatnonzero(squares > max(1e-6 * squares[-1], 1e-12))[::-1]
    lengths = np.sqrt(squares[kept])
    return columns @ (rotation[:, kept] / lengths).astype(np.float32), lengths.astype(np.float32)


def low_rank(matrix: csr_array, width: int) -> Floats:
    """Unit rows of U √S from a randomised SVD with a fixed seed (Halko, Martinsson and Tropp 2011)."""
    if not matrix.nnz:
        return np.zeros((matrix.shape[0], 1), np.float32)
    rows = matrix @ np.random.default_rng(0).standard_normal((matrix.shape[1], width), np.float32)
    for _ in range(POWER_ITERATIONS):
        rows = matrix @ _orthonormal(matrix.T @ rows)[0]
    left, values = _orthonormal(rows)
    return unit_rows(left * np.sqrt(values))


def corpus_vectors(corpus: Corpus) -> tuple[list[str], Floats]:
    """The commonest tokens and a vector for each. Direct neighbours show a word's class, farther ones its topic."""
    tokens = corpus.vocabulary.tokens[1 : MOST_WORDS + 1]
    rows = np.arange(1, len(tokens) + 1)
    windows = ([-1], [1], around(4))
    counts = (window_counts(corpus, rows, rows[:MOST_CONTEXTS], offsets=offsets) for offsets in windows)
    return tokens, low_rank(hstack([ppmi_matrix(part, smoothing=SMOOTHING) for part in counts], format="csr"), WIDTH)
