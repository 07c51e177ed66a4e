"""What fusion takes from WordNet about a list of terms."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from seedlex.evidence.wordnet import PARTS_OF_SPEECH, WordNet
from seedlex.runtime.arrays import Flags, Floats


class WordRelations(NamedTuple):
    known: Flags
    classes: Floats
    """Each term's shares of WordNet's broad classes, such as food or emotion, and then of the parts of speech."""
    links: dict[str, csr_array]

    def is_mostly(self, part_of_speech: str) -> Flags:
        return self.classes[:, PARTS_OF_SPEECH.index(part_of_speech) - len(PARTS_OF_SPEECH)] > 0.5


def word_relations(terms: list[str]) -> WordRelations:
    wordnet = WordNet(terms)
    relation = wordnet.relation
    alike = relation("synonym") + relation("similar") + relation("also") + relation("derived") + relation("pertainym")
    kinds = relation("hypernym")
    links = {
        "form": relation().sign(),
        "synonym": (alike + 0.3 * relation("similar", "similar")).sqrt(),
        "antonym": (relation("antonym") + 0.5 * relation("similar", "antonym")).sqrt(),
        "kind": (kinds + kinds.T + 0.2 * relation("hypernym", "hyponym")).sqrt(),
    }
    return WordRelations(wordnet.known, np.hstack([wordnet.classes(), wordnet.parts_of_speech()]), links)
