"""The words that the counting methods may learn, with the seeds marked among them."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from seedlex.language import is_content
from seedlex.learning.method import MOST_WORDS, Materials
from seedlex.learning.seeds import Category
from seedlex.runtime.arrays import Flags


class WordPool(NamedTuple):
    words: tuple[str, ...]
    """The commonest content words, then the seeds and rejected terms that are not among them."""
    learnable: Flags
    seeds: Flags
    """Categories × words, as is `rejected`."""
    rejected: Flags
    opposite: csr_array
    """Categories × categories. `opposite @ rows` gives each category its opposite's row, or zeros if it has none."""


def word_pool(materials: Materials, categories: list[Category], min_count: int) -> WordPool:
    vocabulary = materials.corpus.vocabulary
    common = np.flatnonzero(is_content(vocabulary, materials.language.code) & (vocabulary.counts >= min_count))[
        :MOST_WORDS
    ]
    given = sorted(term for category in categories for term in category.terms + category.rejected)
    words = tuple(dict.fromkeys([*(vocabulary.tokens[number] for number in common), *given]))
    place = {word: number for number, word in enumerate(words)}
    seeds, rejected = np.zeros((2, len(categories), len(words)), bool)
    for row, category in enumerate(categories):
        seeds[row, [place[term] for term in category.terms]] = True
        rejected[row, [place[term] for term in category.rejected]] = True
    opposite = csr_array(np.array([[other.name == one.opposite for other in categories] for one in categories]))
    return WordPool(words, np.arange(len(words)) < len(common), seeds, rejected, opposite)
