"""A corpus as arrays of token ids, and the one way to count in it."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np
import polars as pl
import pyarrow as pa

from seedlex.runtime.arrays import Flags, Int32s, Int64s
from seedlex.runtime.bits import multiplicative_hash
from seedlex.runtime.kernels import int64, kernel
from seedlex.runtime.progress import Progress, silent
from seedlex.runtime.threads import cores, ordered_map
from seedlex.text.batches import Batch, Texts, as_list, opening_texts, text_batches
from seedlex.text.encoding import encode, written_forms
from seedlex.text.sample import SAMPLE_BYTES, batch_sample, merge_samples
from seedlex.text.terms import term_tokens

UNKNOWN = 0
"""The id of a URL, e-mail address or mention, and of any token that is too rare for the vocabulary."""
DOC = "#doc"
"""The column of each text's position in the input. No column of a user's has this name."""
LARGEST_VOCABULARY = 500_000
SHARD_TOKENS = 8_000_000
PIECE_TOKENS = 500_000  # for a count that needs a row of a frame for each token
SMALL_CORPUS = 125_000  # tokens; fewer are not worth a second thread

Counts = TypeVar("Counts")


class Tokens(NamedTuple):
    """Some whole texts: text n is `ids[bounds[n] : bounds[n + 1]]`."""

    ids: Int32s
    bounds: Int64s


class Shard(NamedTuple):
    tokens: Tokens
    columns: pl.DataFrame
    """A row for each text: `DOC`, then the columns that the corpus carries."""


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """Folded tokens by id: `UNKNOWN`, then by falling count, then in alphabetical order."""

    tokens: list[str]
    counts: Int64s
    capitalised: Int64s
    is_word: Flags
    spellings: list[str]
    """Each token as the corpus most often writes it, in lower case: `groß` for the token `gross`."""

    @classmethod
    def from_counts(cls, counted: pl.DataFrame) -> "Vocabulary":
        """From the rows of `count_words` for any number of batches."""
        table = (
            counted.group_by("token", "is_word", "spelling")
            .sum()
            .sort("count", "spelling", descending=[True, False])
            .group_by("token", "is_word")
            .agg(pl.sum("count", "capitalised"), pl.first("spelling"))
            .sort("count", "token", descending=[True, False])
            .head(LARGEST_VOCABULARY)
        )
        count, capitalised, is_word = (np.insert(table[name], 0, 0) for name in ("count", "capitalised", "is_word"))
        return cls(["", *table["token"].to_list()], count, capitalised, is_word, ["", *table["spelling"].to_list()])

    @cached_property
    def index(self) -> dict[str, int]:
        return {token: number for number, token in enumerate(self.tokens)}

    def __len__(self) -> int:
        return len(self.tokens)

    def ids(self, terms: Sequence[str]) -> list[tuple[int, ...]]:
        """The ids of each term's tokens, with `UNKNOWN` for those that the corpus lacks."""
        return [tuple(self.index.get(token, UNKNOWN) for token in tokens) for tokens in term_tokens(terms)]

    def renumbered(self, tokens: Tokens, words: pl.Series) -> Tokens:
        """Tokens that are numbered by a batch's own words, in this vocabulary's ids."""
        find = self.index.get
        # The last place serves `encoding.ADDRESS`, which is -1.
        ids = np.array([*(find(word, UNKNOWN) for word in words.to_list()), UNKNOWN], np.int32)
        return Tokens(ids[tokens.ids], tokens.bounds)


def count_words(texts: pa.LargeStringArray, language: str | None = None) -> tuple[Tokens, pl.DataFrame]:
    """A batch as numbers into its own words, and those words: `token, spelling, is_word, count, capitalised`.

    A token has a row for each way in which it is written.
    """
    encoded, table = encode(texts, "corpus", language=language)
    token, spelling = written_forms(table, language)
    words = {
        "token": token,
        "spelling": spelling,
        "is_word": encoded.is_word,
        "count": np.bincount(encoded.ids + 1, minlength=1)[1:],
        "capitalised": encoded.capitalised.astype(np.int64),
    }
    return Tokens(encoded.ids, encoded.bounds), pl.DataFrame(words)


def add_counts(left: Any, right: Any) -> Any:
    """Add arrays, sparse arrays, frames of keys and of columns that begin with `count`, or tuples of those."""
    if isinstance(left, tuple):
        parts = map(add_counts, left, right)
        return type(left)(*parts) if hasattr(left, "_fields") else tuple(parts)
    if isinstance(left, pl.DataFrame):
        return pl.concat([left, right]).group_by(pl.exclude("^count(_.+)?$")).sum().select(left.columns)
    return left + right


def in_order(counts: Any) -> Any:
    """Counts in one layout, however the corpus was split."""
    if isinstance(counts, tuple):
        parts = map(in_order, counts)
        return type(counts)(*parts) if hasattr(counts, "_fields") else tuple(parts)
    if isinstance(counts, pl.DataFrame):
        return counts.sort(pl.exclude("count"))
    if hasattr(counts, "sum_duplicates"):
        counts.sum_duplicates()
    return counts


def joined(parts: Iterable[Tokens]) -> Tokens:
    ids, bounds = zip(*parts, strict=True)
    sizes = np.concatenate([[0], *map(np.diff, bounds)])
    return Tokens(np.concatenate(ids), sizes.cumsum())


@kernel
def _text_hashes(tokens: Tokens) -> Int64s:
    hashes = np.empty(len(tokens.bounds) - 1, np.int64)
    for text in range(len(hashes)):
        mixed = int64(1)
        for token in tokens.ids[tokens.bounds[text] : tokens.bounds[text + 1]]:
            mixed = int64(multiplicative_hash(mixed ^ mixed >> 29 ^ token))
        hashes[text] = mixed
    return hashes


def _sum_of_text_hashes(tokens: Tokens) -> Int64s:
    return np.array([_text_hashes(tokens).sum()])


def _split(whole: Shard, count: int) -> list[Shard]:
    """So many runs of whole texts, of about one size."""
    (ids, bounds), columns = whole
    cuts = [*np.searchsorted(bounds, np.arange(count) * len(ids) // count).tolist(), len(bounds) - 1]
    return [
        Shard(Tokens(ids[bounds[low] : bounds[high]], bounds[low : high + 1] - bounds[low]), columns[low:high])
        for low, high in pairwise(cuts)
    ]


def _shards(tokens: Tokens, columns: pl.DataFrame) -> list[Shard]:
    """As many for each core."""
    size = len(tokens.ids)
    count = cores() * (size // (SHARD_TOKENS * cores()) + 1) if size > SMALL_CORPUS else 1
    return _split(Shard(tokens, columns), count)


def in_pieces(count: Callable[[Shard], pl.DataFrame], shard: Shard) -> pl.DataFrame:
    """Count a shard piece by piece, so that memory grows with the keys that are counted, and not with the tokens."""
    parts: list[pl.DataFrame] = []
    for piece in _split(shard, len(shard.tokens.ids) // PIECE_TOKENS + 1):
        parts.append(count(piece))
        if sum(map(len, parts[1:])) > len(parts[0]):
            parts = [add_counts(parts[0], pl.concat(parts[1:]))]
    return add_counts(parts[0], pl.concat(parts[1:])) if len(parts) > 1 else parts[0]


class Corpus:
    """Texts that were tokenised once. Learners see only their totals and a sample, so they also run on a cluster."""

    def __init__(self, vocabulary: Vocabulary, size: int, sample: pl.DataFrame, shards: Iterable[Shard]) -> None:
        self.vocabulary = vocabulary
        self.size = size
        """The number of texts."""
        self.sample = sample
        """Some raw texts with their hashes and carried columns, as `text.sample` chooses them."""
        self._shards = list(shards)

    @classmethod
    def from_texts(
        cls,
        texts: "Texts | Corpus",
        *,
        keep: str | Sequence[str] = (),
        language: str | Callable[[pl.Series], str] | None = None,
        progress: Progress = silent,
    ) -> "Corpus":
        """`keep` names the columns to carry. `language` is a code, or finds one from the first texts."""
        if isinstance(texts, Corpus):
            return texts
        names = list(dict.fromkeys(as_list(keep)))

        batches = text_batches(texts, keep=names, progress=progress)
        opening, batches = opening_texts(batches)
        code = language(opening) if callable(language) else language

        def read(batch: Batch) -> tuple[Tokens, pl.DataFrame, pl.DataFrame, pl.DataFrame]:
            carried = batch.columns.select(pl.selectors.by_name(names))
            return *count_words(batch.texts, code), carried, batch_sample(batch.texts, carried)

        parts: list[tuple[Tokens, pl.DataFrame]] = []
        columns: list[pl.DataFrame] = []
        samples: list[pl.DataFrame] = []
        for tokens, words, carried, sample in ordered_map(read, batches):
            parts.append((tokens, words))
            columns.append(carried)
            samples.append(sample)
            if sum(part.estimated_size() for part in samples) > 4 * SAMPLE_BYTES:
                samples = [merge_samples(samples)]
        vocabulary = Vocabulary.from_counts(pl.concat([words for _, words in parts]))
        for place, (tokens, words) in enumerate(parts):
            parts[place] = vocabulary.renumbered(tokens, words["token"]), words.clear()
        whole = joined(tokens for tokens, _ in parts)
        size = len(whole.bounds) - 1
        table = pl.DataFrame([pl.Series(DOC, np.arange(size)), *pl.concat(columns, how="vertical_relaxed")])
        return cls(vocabulary, size, merge_samples(samples), _shards(whole, table))

    def total(self, count: Callable[[Tokens], Counts]) -> Counts:
        """Run `count` on every shard's tokens and add up its integer results, as `add_counts` does."""
        return self.total_with_columns(lambda shard: count(shard.tokens))

    def total_with_columns(self, count: Callable[[Shard], Counts]) -> Counts:
        """As `total`, for a count that also needs the texts' columns."""
        results = ordered_map(count, self._shards)
        total = next(results)
        for result in results:
            total = add_counts(total, result)
        return cast(Counts, in_order(total))

    @cached_property
    def digest(self) -> str:
        """A hash of the tokenised texts that does not depend on their order."""
        content = hashlib.sha256("\n".join(self.vocabulary.tokens).encode())
        content.update(self.total(_sum_of_text_hashes).tobytes())
        return content.hexdigest()
