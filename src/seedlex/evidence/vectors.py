"""Vectors for terms: from a pretrained encoder, from the corpus, or from a file."""

import hashlib
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import numpy as np

from seedlex.errors import InputError, argument, needs_extra
from seedlex.evidence.corpus_vectors import corpus_vectors, unit_rows
from seedlex.evidence.encoder import DEFAULT_MODEL, MULTILINGUAL_MODEL, READING_MODEL, Encoder
from seedlex.evidence.hub import PINNED, ModelFiles
from seedlex.evidence.pooling import MEAN
from seedlex.evidence.vector_cache import VectorCache
from seedlex.evidence.vector_files import read_vectors
from seedlex.runtime.arrays import Floats
from seedlex.runtime.progress import Progress, log, silent
from seedlex.text.corpus import Corpus

Embed = Callable[[Sequence[str]], Floats]

# A sentence encoder brings out more of a word's meaning after another word than on its own.
ENGLISH_FRAME = "very {}"
# The cards of the E5 family ask for this opening wherever vectors are compared or used as features.
E5_PREFIX = "query: "
E5_NAME = re.compile(r"(multilingual-)?e5-(small|base|large)(-v2|-unsupervised)?")
READING_BYTES = 2_400_000  # of text, in about half a minute on two cores
READING_EFFORT = READING_BYTES * 6 * 384**2  # times the effort of the default encoder, which is as fast
FILE_ENDINGS = (".bin", ".gz", ".txt", ".vec")


class PassageEncoder(NamedTuple):
    name: str
    embed: Embed
    """A unit row for each of some short texts."""
    most_bytes: int
    """How much text it reads in about half a minute on two cores."""


@dataclass(frozen=True)
class Vectors:
    name: str
    """What the run record says of them."""
    embed: Embed
    """A unit row for each of one or more folded terms, or zeros if nothing is known of it."""
    sketch: Embed | None = None
    """Where `embed` is costly: a second, rougher unit vector that is nearly free."""
    words: Sequence[str] = ()
    """The words of a table of vectors, commonest first. An encoder has none, as it takes any term."""
    reader: PassageEncoder | None = None
    """An encoder's way to read whole texts."""

    @property
    def is_encoder(self) -> bool:
        return not self.words


def table_vectors(name: str, words: Sequence[str], table: Floats) -> Vectors:
    """Vectors that are looked up. Of equal words the first counts. A phrase without a row is the sum of its words."""
    index = {word: row for row, word in reversed(list(enumerate(words)))}

    def embed(terms: Sequence[str]) -> Floats:
        vectors = np.zeros((len(terms), table.shape[1]), np.float32)
        for place, term in enumerate(terms):
            if term in index:
                vectors[place] = table[index[term]]
            elif all(word in index for word in term.split()):
                vectors[place] = unit_rows(table[[index[word] for word in term.split()]]).sum(axis=0)
        return unit_rows(vectors)

    return Vectors(name, embed, words=words)


def _sentence_transformer(files: ModelFiles) -> Embed:
    is_offline = files.is_offline()
    if files.unreachable and find_spec("sentence_transformers") is None:
        raise files.unavailable("some of its files are missing")
    with needs_extra("sentence-transformers"):
        from sentence_transformers import SentenceTransformer

    revision = None if files.is_folder else files.revision
    try:
        loaded = SentenceTransformer(files.name, device="cpu", revision=revision, local_files_only=is_offline)
    except (OSError, ValueError) as error:
        raise files.unavailable(str(error).partition("\n")[0].rstrip(".")) from error
    # In larger batches, the last digits of a vector depend on the other terms.
    return lambda texts: np.asarray(loaded.encode(list(texts), batch_size=1, show_progress_bar=False), np.float32)


def _prefix(model: str) -> str:
    """What a model wants before every text. Its files do not say, so its name has to."""
    return E5_PREFIX if E5_NAME.fullmatch(Path(model).name) else ""


def _reader(encode: Embed, name: str, prefix: str, most_bytes: int, progress: Progress) -> PassageEncoder:
    """The cache holds a hash of each text, and never the text."""
    waiting: dict[str, str] = {}
    cached = VectorCache(
        lambda hashes: encode([waiting[digest] for digest in hashes]),
        f"{name} texts",
        progress=lambda _, done, total: progress("Reading texts", done, total),
    )

    def embed(texts: Sequence[str]) -> Floats:
        texts = [prefix + text for text in texts]
        hashes = [hashlib.blake2b(text.encode(), digest_size=12).hexdigest() for text in texts]
        waiting.update(zip(hashes, texts, strict=True))
        return unit_rows(cached(hashes))

    return PassageEncoder(name, embed, most_bytes)


def _english_reader(progress: Progress) -> PassageEncoder:
    """Its model is fetched only when a text is read, and runs with products rounded to bytes."""
    encoder = cache(lambda: Encoder(READING_MODEL, sizes=np.zeros(0, np.float32)))
    name = f"{READING_MODEL}@{PINNED[READING_MODEL]} rounded"
    return _reader(lambda texts: encoder().encode(texts), name, _prefix(READING_MODEL), READING_BYTES, progress)


def _model_vectors(model: str, frame: str, progress: Progress, *, reads_itself: bool = False) -> Vectors:
    encoder = Encoder(model)
    pooling = encoder.pooling if encoder.can_run else None
    encode = encoder.encode if pooling else _sentence_transformer(encoder.files)
    # A cache under the bare identity holds means.
    way = "" if pooling is MEAN else f" {pooling.name if pooling else 'sentence-transformers'}"
    cached = VectorCache(encode, encoder.identity + way, progress=progress)
    prefix, reader = _prefix(encoder.files.name), None
    if encoder.files.name == DEFAULT_MODEL and not reads_itself:
        reader = _english_reader(progress)
    elif pooling:
        reader = _reader(encode, encoder.identity + way, prefix, READING_EFFORT // encoder.effort, progress)
    return Vectors(
        encoder.identity,
        lambda terms: unit_rows(cached([prefix + frame.format(term) for term in terms])),
        encoder.look_up if encoder.has_piece_table else None,
        reader=reader,
    )


def sentence_vectors(*, english: bool, progress: Progress = silent) -> Vectors:
    """The default term vectors, whose own model reads the texts too. It groups sentences by topic better than E5."""
    model, frame = (DEFAULT_MODEL, ENGLISH_FRAME) if english else (MULTILINGUAL_MODEL, "{}")
    return _model_vectors(model, frame, progress, reads_itself=True)


def load_vectors(
    spec: str | Path | Vectors | None, corpus: Corpus | None, *, english: bool = True, progress: Progress = silent
) -> Vectors:
    """`spec` is "corpus", a vector file, or a model's folder, name or `name@revision`.

    None picks a model that suits the language.
    """
    if isinstance(spec, Vectors):
        return spec
    if spec == "corpus":
        if corpus is None:
            raise InputError(
                f"{argument('vectors', 'corpus')} needs texts to learn from. Give them with {argument('corpus')}."
            )
        return table_vectors("corpus", *corpus_vectors(corpus))
    if spec is not None and Path(spec).is_file():
        words, table, digest = read_vectors(Path(spec), corpus.vocabulary.index if corpus else ())
        return table_vectors(f"{spec}@{digest}", words, table)
    if spec is not None and Path(spec).suffix in FILE_ENDINGS:
        raise InputError(f"There is no vector file {spec}.")
    if spec is None and not english:
        log.info(f"The input is not in English, so the vectors come from {MULTILINGUAL_MODEL}.")
    model = spec or (DEFAULT_MODEL if english else MULTILINGUAL_MODEL)
    return _model_vectors(str(model), ENGLISH_FRAME if english else "{}", progress)
