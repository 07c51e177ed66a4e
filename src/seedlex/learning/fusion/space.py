"""The candidates as a multi-view vector space, with a graph of links between them. It does not depend on the seeds."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, diags_array

from seedlex.evidence.corpus_vectors import row_lengths, unit_rows
from seedlex.evidence.vectors import Embed, Vectors
from seedlex.evidence.wordnet import CLASSES, PARTS_OF_SPEECH, WordNet
from seedlex.language import ENGLISH
from seedlex.language.inflection import CAPITALISE_NOUNS, is_declined
from seedlex.learning.fusion.candidates import find_candidates
from seedlex.learning.fusion.usage import Usage, measure_usage
from seedlex.learning.method import Materials
from seedlex.learning.passages import PassageSample
from seedlex.runtime.arrays import Flags, Floats
from seedlex.text.sample import TEXT

USES_TO_TRUST = 5  # with so many, a term's neighbours count half
CLASS_WEIGHT = 0.3  # the length of the view of WordNet's classes, where the others have 1
CAPITALISED_SHARE = 0.9  # of a name's uses
SHRINKAGE = 0.001  # added to the variances before whitening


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


def _as_shares(links: csr_array, size: int, voters: int, pseudo_count: float) -> csr_array:
    """Terms × voters. A row sums to nearly 1 if the term has many strong links, and to less with few."""
    links = csr_array(links[:, :voters], dtype=np.float32)
    links.resize((size, voters))
    return csr_array(diags_array(1 / (links.sum(axis=1) + pseudo_count)) @ links)


class TermSpace:
    """Terms with their vectors and links.

    The first `voters` terms set every scale and vote on their neighbours. The others are only scored, so adding one
    changes nothing for the rest.
    """

    def __init__(
        self,
        terms: list[str],
        voters: int,
        vectors: Vectors,
        *,
        wordnet: WordRelations | None,
        usage: Usage | None = None,
        passages: PassageSample | None = None,
        spellings: Mapping[str, str] | None = None,
    ) -> None:
        self.terms, self.voters, self.vectors, self.usage = terms, voters, vectors, usage
        self.wordnet, self.passages, self._spellings = wordnet, passages, spellings or {}
        self.index = {term: row for row, term in enumerate(terms)}
        self.links: dict[str, csr_array] = {}
        self.priors: dict[str, Floats] = {}
        self._embedders: dict[str, Embed] = {"encoder": vectors.embed}
        if vectors.sketch:
            self._embedders["pieces"] = vectors.sketch
        self._centres: dict[str, Floats] = {}
        views = {name: self._centred(name, embed(self._as_embedded(terms))) for name, embed in self._embedders.items()}
        if usage:
            trust = np.sqrt(usage.counts / (usage.counts + USES_TO_TRUST), dtype=np.float32)
            views["near"] = self._centred("near", usage.near * trust[:, None])
            self.links["listed"] = _as_shares(usage.listed.log1p(), len(terms), voters, 1)
            self.priors["rare"] = np.reciprocal(np.sqrt(np.maximum(usage.counts, 3), dtype=np.float32))
        if wordnet:
            views["classes"] = self._centred("classes", unit_rows(wordnet.classes)) * np.float32(CLASS_WEIGHT)
            self.priors["unknown"] = (~wordnet.known & [" " not in term for term in terms]).astype(np.float32)
            self.links |= {name: _as_shares(links, len(terms), voters, 0.5) for name, links in wordnet.links.items()}
        if usage:
            # A phrase that accounts for most uses of a word, as "front desk" does, counts as a form of that word.
            forms = _as_shares(usage.parts, len(terms), voters, 0.5)
            self.links["form"] = self.links["form"] + forms if wordnet else forms
        ends = np.cumsum([view.shape[1] for view in views.values()])
        self.columns = {name: slice(end - views[name].shape[1], end) for name, end in zip(views, ends, strict=True)}
        self.joint: Floats = np.hstack(list(views.values()))
        """Terms × the columns of all views."""
        self.lengths: Floats = row_lengths(self.joint) + np.float32(1e-9)

    def _centred(self, view: str, vectors: Floats) -> Floats:
        """Directions as seen from the voters' mean direction. Each row keeps its length."""
        directions = unit_rows(vectors)
        directions -= self._centres.setdefault(view, directions[: self.voters].mean(axis=0))
        return unit_rows(directions) * row_lengths(vectors)[:, None]

    @cached_property
    def covariance(self) -> Floats:
        voters = self.joint[: self.voters]
        return np.asarray((voters.T @ voters) / self.voters)

    @cached_property
    def whitening(self) -> tuple[Floats, float]:
        """The shrunk inverse of the voters' covariance, and a voter's mean similarity to itself under it."""
        covariance = self.covariance
        inverse = np.linalg.inv(covariance + np.float32(SHRINKAGE) * np.eye(len(covariance), dtype=np.float32))
        return inverse.astype(np.float32), float((inverse * covariance).sum())

    @cached_property
    def proper_names(self) -> Flags:
        """Words that are nearly always capitalised, but for WordNet's places and institutions and declined nouns."""
        assert self.usage
        assert self.passages
        vocabulary, words, language = self.usage.corpus.vocabulary, self.usage.words, self.passages.language
        is_name = np.zeros(len(self.terms), bool)
        is_name[: len(words)] = vocabulary.capitalised[words] / vocabulary.counts[words] >= CAPITALISED_SHARE
        if self.wordnet:
            columns = [CLASSES.index(name) for name in ("noun.location", "noun.group")]
            is_name &= self.wordnet.classes[:, columns].sum(axis=1) < 0.5
        if language in CAPITALISE_NOUNS:
            rows = np.flatnonzero(is_name)
            is_name[rows] = [
                not is_declined(noun, language) for noun in self.spelled([self.terms[row] for row in rows])
            ]
        return is_name

    def rows(self, terms: Sequence[str]) -> list[int]:
        """The rows of those `terms` that the space holds."""
        return [self.index[term] for term in terms if term in self.index]

    def spelled(self, terms: Sequence[str], written: Mapping[str, str] | None = None) -> list[str]:
        """Folded terms as the corpus spells them, or else as `written` says."""
        return [self._spellings.get(term) or (written or {}).get(term, term) for term in terms]

    def _as_embedded(self, terms: Sequence[str], written: Mapping[str, str] | None = None) -> Sequence[str]:
        """An encoder reads spellings. A table of vectors is looked up by key."""
        return self.spelled(terms, written) if self.vectors.is_encoder else terms

    def locate(self, terms: Sequence[str], written: Mapping[str, str] | None = None) -> Floats:
        """A joint vector for any terms. One from outside the space has only the views that need no corpus."""
        vectors = self.joint[[self.index.get(term, 0) for term in terms]]
        if outside := [place for place, term in enumerate(terms) if term not in self.index]:
            vectors[outside] = 0
            spelled = self._as_embedded([terms[place] for place in outside], written)
            for name, embed in self._embedders.items():
                vectors[outside, self.columns[name]] = self._centred(name, embed(spelled))
        return vectors


def corpus_space(materials: Materials, max_words: int, further: Mapping[str, str] | None = None) -> TermSpace:
    """The space of a corpus's candidates and of `further` keys, with their spellings. Its content words vote."""
    corpus, vectors, language = materials.corpus, materials.vectors, materials.language
    candidates = find_candidates(corpus, max_words, language, materials.progress)
    unused = sorted(set(further or ()).difference(candidates.terms))
    terms = candidates.terms + unused
    with ThreadPoolExecutor(1) as background:
        relations = background.submit(word_relations, terms) if language.code == ENGLISH else None
        usage = measure_usage(corpus, candidates, materials.progress)
        passages = PassageSample.from_texts(corpus.sample[TEXT], terms, language.code)
    return TermSpace(
        terms,
        candidates.content_words,
        vectors,
        wordnet=relations.result() if relations else None,
        usage=usage.with_unused(len(unused)) if unused else usage,
        passages=passages,
        spellings={**(further or {}), **dict(zip(candidates.terms, candidates.spellings, strict=True))},
    )
