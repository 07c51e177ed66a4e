"""Other ways to rank a corpus's words from seeds. Each gives words × categories, for fusion's own candidates."""

from functools import cache
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array, diags_array

from benchmarks.common import reviews
from seedlex.evidence.corpus_vectors import unit_rows
from seedlex.learning.fusion.ranking import SetExpansion
from seedlex.learning.fusion.space import TermSpace
from seedlex.text.words import token_table

NEIGHBOURS, STAY, STEPS = 25, 0.9, 50


def _mean_seeds(expansion: SetExpansion, vectors: np.ndarray) -> np.ndarray:
    return vectors.T @ (expansion.seeds / expansion.seeds.sum(axis=0))


def nearest(expansion: SetExpansion, vectors: np.ndarray) -> np.ndarray:
    return vectors @ _mean_seeds(expansion, vectors)


def semaxis(expansion: SetExpansion, vectors: np.ndarray) -> np.ndarray:
    """An, Kwak and Ahn (2018): the cosine with the axis between two poles. A plain category takes the nearest words."""
    means = _mean_seeds(expansion, vectors)
    return vectors @ (means - means[:, expansion.opposite] * expansion.is_polar)


@cache
def _walk(space: TermSpace) -> csr_array:
    vectors = space.vectors.embed(space.terms)
    blocks = (vectors[start : start + 1000] @ vectors.T for start in range(0, len(vectors), 1000))
    near = np.concatenate([np.argpartition(-block, NEIGHBOURS + 1)[:, : NEIGHBOURS + 1].copy() for block in blocks])
    rows, columns = np.repeat(np.arange(len(near)), NEIGHBOURS + 1), near.ravel()
    cosines = np.concatenate([vectors[own] @ vectors[row] for row, own in enumerate(near)]).clip(-1, 1)
    edges = csr_array((np.arccos(-cosines) * (rows != columns), (rows, columns)))
    edges = edges.maximum(edges.T)
    scale = diags_array(edges.sum(axis=1) ** -0.5)
    return scale @ edges @ scale


def sentprop(expansion: SetExpansion) -> np.ndarray:
    """Hamilton et al. (2016) on the same encoder, without the bootstrap: random walks from each category's seeds."""
    visits = start = expansion.seeds / expansion.seeds.sum(axis=0)
    for _ in range(STEPS):
        visits = STAY * (_walk(expansion.space) @ visits) + (1 - STAY) * start
    return np.where(expansion.is_polar, visits / (visits + visits[:, expansion.opposite] + 1e-30), visits)


@cache
def skip_gram(data: Path, corpus: str, space: TermSpace) -> np.ndarray:
    """gensim's word2vec with 200 dimensions, trained on the corpus."""
    from gensim.models import Word2Vec

    tokens = token_table(reviews(data, corpus)["text"]).filter("is_word")
    texts = tokens.group_by("doc", maintain_order=True).agg("token")["token"].to_list()
    trained = Word2Vec(texts, vector_size=200, sg=1, min_count=3, workers=2, seed=0).wv
    return unit_rows(np.stack([trained[word] if word in trained else np.zeros(200, "f") for word in space.terms]))
