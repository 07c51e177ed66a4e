"""What WordNet 3.0 says about many words at once, as sparse matrices.

The tables in `wordnet_data/` are built by `scripts/build_wordnet.py` and come under Princeton's licence beside them.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Literal

import numpy as np
import polars as pl
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from seedlex.language import ENGLISH, all_lemmas
from seedlex.runtime.arrays import Flags, Floats

DATA = Path(__file__).with_name("wordnet_data")
PARTS_OF_SPEECH = ("noun", "verb", "adj", "adv")

_NOUNS = (
    "Tops act animal artifact attribute body cognition communication event feeling food group location motive object "
    "person phenomenon plant possession process quantity relation shape state substance time"
)
_VERBS = (
    "body change cognition communication competition consumption contact creation emotion motion perception "
    "possession social stative weather"
)
CLASSES = (
    *("adj.all", "adj.pert", "adv.all"),
    *(f"noun.{name}" for name in _NOUNS.split()),
    *(f"verb.{name}" for name in _VERBS.split()),
    "adj.ppl",
)
"""The lexicographer files, by number."""

Relation = Literal["synonym", "antonym", "similar", "also", "derived", "pertainym", "hypernym", "hyponym"]

# The parts of speech that an inflected form may have, by its ending. Any other is a plural or a past tense.
_INFLECTED_AS = {
    "ed": ("verb",),
    "ing": ("verb",),
    "er": ("adj", "adv"),
    "est": ("adj", "adv"),
    "worse": ("adj",),
    "worst": ("adj",),
}
_USUALLY_INFLECTED_AS = ("noun", "verb")


@cache
def _table(name: str) -> pl.DataFrame:
    return pl.read_parquet(DATA / f"{name}.parquet", glob=False)


@cache
def _senses() -> pl.DataFrame:
    return _table("senses").with_row_index("sense").with_columns(entry=pl.col("lemma").rle_id())


def _matrix(rows: ArrayLike, columns: ArrayLike, shape: tuple[int, int], values: ArrayLike = 1) -> csr_array:
    rows = np.asarray(rows, np.int32)
    weights = np.broadcast_to(np.asarray(values, np.float32), rows.shape)
    return csr_array((weights, (rows, np.asarray(columns, np.int32))), shape=shape)


@cache
def _groups(column: str) -> csr_array:
    """Which synset, entry, part of speech or class each sense belongs to."""
    groups = _senses()[column].to_numpy()
    return _matrix(np.arange(len(groups)), groups, (len(groups), int(groups.max()) + 1))


@cache
def _links(relation: Relation, lexical: bool) -> csr_array:
    """A relation between single senses if `lexical`, or else between whole synsets."""
    if relation == "hyponym":
        return _links("hypernym", lexical).T.tocsr()
    links = _table("links").filter(relation=relation, lexical=lexical)
    size = _groups("synset").shape[0 if lexical else 1]
    matrix = _matrix(links["source"], links["target"], (size, size))
    return matrix if relation == "hypernym" else matrix.maximum(matrix.T)


def _follow(senses: csr_array, path: Sequence[Relation]) -> csr_array:
    members = _groups("synset")
    for relation in path:
        if relation == "synonym":
            senses = senses @ members @ members.T
        else:
            senses = senses @ _links(relation, True) + senses @ members @ _links(relation, False) @ members.T
    return senses


def _inflected_as(form: str) -> list[int]:
    names = next((names for ending, names in _INFLECTED_AS.items() if form.endswith(ending)), _USUALLY_INFLECTED_AS)
    return [PARTS_OF_SPEECH.index(name) for name in names]


def _readings(words: Sequence[str]) -> pl.DataFrame:
    """The senses that each word may have: its own, and those of the lemmas that it is a form of."""
    own = pl.DataFrame({"lemma": words}, schema={"lemma": pl.String}).with_row_index("word")
    lemmas_of = all_lemmas({word.rpartition(" ")[2] for word in words}, ENGLISH)
    rows = []
    for row, word in enumerate(words):
        head, gap, form = word.rpartition(" ")
        rows += [(row, head + gap + lemma, pos) for lemma in lemmas_of.get(form, ()) for pos in _inflected_as(form)]
    inflected = pl.DataFrame(rows, {"word": own["word"].dtype, "lemma": pl.String, "pos": pl.Int8}, orient="row")
    parts = own.join(_senses(), on="lemma"), inflected.join(_senses(), on=["lemma", "pos"])
    use = pl.col("tagged") + 1 / pl.col("rank")
    return pl.concat(part.select("word", "sense", use=use) for part in parts).sort("word", "sense")


class WordNet:
    """WordNet's view of a list of folded words or phrases. Row i of every result belongs to `words[i]`.

    An inflected word has the senses of its lemma. A word's senses have shares that sum to 1: each counts as often as
    it was tagged in WordNet's corpora, plus 1 / its rank.
    """

    def __init__(self, words: Sequence[str]) -> None:
        self.words = list(words)
        readings = _readings(self.words)
        rows, use = readings["word"].to_numpy(), readings["use"].to_numpy()
        totals = np.bincount(rows, use, len(self.words))
        self.known: Flags = totals > 0
        self._shares = _matrix(rows, readings["sense"], (len(totals), len(_senses())), use / totals[rows])

    def relation(self, *path: Relation) -> csr_array:
        """Words × words: j is reached from i by following `path`, without leaving the sense between steps.

        A link weighs the share of i's sense times the share of j's. No word is linked to itself, but the forms of one
        lemma are synonyms. `relation("similar", "antonym")` gives indirect antonyms, and `relation()` forms alone.
        """
        links = (_follow(self._shares, path) @ self._shares.T).tocoo()
        apart = links.row != links.col
        return _matrix(links.row[apart], links.col[apart], links.shape, links.data[apart])

    def entries(self, *path: Relation) -> csr_array:
        """Words × all of WordNet's lemmas, in the corpus or not: 1 where `path` leads. No path: the word's lemmas."""
        return (_follow(self._shares, path) @ _groups("entry")).sign()

    def parts_of_speech(self) -> Floats:
        """Words × `PARTS_OF_SPEECH`: the share of each word's uses. An unknown word has zeros."""
        return np.asarray((self._shares @ _groups("pos")).toarray())

    def classes(self) -> Floats:
        """Words × `CLASSES`, such as noun.food or verb.emotion: the share of each word's uses."""
        return np.asarray((self._shares @ _groups("kind")).toarray())


def follow_entries(entries: csr_array, relation: Relation) -> csr_array:
    """From a result of `WordNet.entries`, take one more step, through any sense of the lemmas reached."""
    senses = _groups("entry")
    return (entries @ (_follow(senses.T.tocsr(), [relation]) @ senses)).sign()


def common_words(count: int) -> list[str]:
    """The single-word lemmas that were tagged most often, and then those with most senses."""
    words = _senses().filter(pl.col("lemma").str.contains(r"^[a-z]{3,}$"))
    uses = words.group_by("lemma").agg(use=pl.col("tagged").sum() + pl.len())
    return uses.sort("use", "lemma", descending=[True, False])["lemma"].head(count).to_list()
