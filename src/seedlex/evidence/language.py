"""Whether English-only resources suit a corpus."""

import numpy as np

from seedlex.evidence.function_words import language
from seedlex.evidence.wordnet import WordNet
from seedlex.text.corpus import Vocabulary

WORDS_SAMPLED = 200


def is_english(vocabulary: Vocabulary) -> bool:
    """Function words decide. In texts without them, such as tags or search queries, the commonest words do."""
    if found := language(vocabulary):
        return found == "english"
    words = [vocabulary.tokens[number] for number in np.flatnonzero(vocabulary.is_word)[:WORDS_SAMPLED]]
    return are_english(words)


def are_english(terms: list[str]) -> bool:
    """Whether WordNet knows at least half of the words in some terms."""
    words = [word for term in terms[:WORDS_SAMPLED] for word in term.split()]
    return 2 * int(WordNet(words).known.sum()) >= len(words)
