"""A vector for each token in its sentence, from a pretrained encoder."""

from collections.abc import Callable, Iterable
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from seedlex.errors import ResourceError
from seedlex.evidence.encoder import Encoder, equal_length_batches
from seedlex.evidence.hub import ModelError
from seedlex.runtime.arrays import Floats, Int64s, Integers

ENGLISH_ENCODER = "distilbert/distilroberta-base"
LONGEST_SENTENCE = 80
"""In tokens. With `_MOST_PIECES` each, a sentence fits the 512 positions of a BERT."""
_MOST_PIECES = 6  # of a token; only links and the like have more
_MOST_CHARACTERS = 60  # of a token; the rest would fall in pieces that are cut anyway
_BATCH_PIECES = 512  # in one pass through the model
# The top layers serve the encoder's own training task. Those just below tell more about a token.
_DEPTH = 5 / 6


class TokenEncoder:
    def __init__(self, model: str, sizes: Floats | None = None) -> None:
        """With the typical `sizes` of its vectors' components, it trades a little precision for speed."""
        try:
            self._encoder = Encoder(model, depth=_DEPTH, sizes=sizes)
            if not self._encoder.can_run:
                raise self._encoder.files.unavailable(
                    "it needs tokenizer.json, and either a BERT or RoBERTa in model.safetensors or onnx/model.onnx"
                )
        except ModelError as error:
            raise ResourceError(
                f"The context model needs the encoder {model!r}, which could not be loaded: {error.reason}."
            ) from error
        self.name = model if self._encoder.files.is_folder else self._encoder.identity
        """What loads the same weights again: a folder, or a hub model's name and revision."""
        self._opening, self._closing = self._encoder.pieces([""])[0]

    @cached_property
    def fingerprint(self) -> Floats:
        """A vector that tells this encoder's weights from any other's, whatever its name or folder."""
        ids = np.array(self._encoder.pieces(["A sentence to tell encoders apart."]))
        return np.asarray(self._encoder.token_vectors(ids)[0].mean(axis=0))

    def encode(
        self, tokens: pl.Series, bounds: Integers, run: Callable[..., Iterable[None]] = map
    ) -> NDArray[np.float16]:
        """The mean vector of each token's pieces. Sentence n is `tokens[bounds[n] : bounds[n + 1]]`.

        A token comes with the space or hyphen before it. `run` maps the work over a list of batches.
        """
        pieces, sizes = self._pieces(tokens)
        firsts = np.concatenate([[0], sizes.cumsum()])
        owners = np.repeat(np.arange(len(tokens)), sizes)
        lengths = np.diff(firsts[bounds])
        vectors = np.zeros((len(tokens), len(self.fingerprint)), np.float16)

        def encode_batch(sentences: Integers) -> None:
            places = firsts[bounds[sentences], None] + np.arange(lengths[sentences[0]])
            ids = np.pad(pieces[places], ((0, 0), (1, 1)), constant_values=((0, 0), (self._opening, self._closing)))
            states = self._encoder.token_vectors(ids)[:, 1:-1].reshape(places.size, -1)
            rows, starts = np.unique(owners[places], return_index=True)
            vectors[rows] = np.add.reduceat(states, starts) / sizes[rows, None].astype(np.float32)

        batches = [batch for batch in equal_length_batches(lengths, _BATCH_PIECES) if lengths[batch[0]] > 0]
        for _ in run(encode_batch, batches):
            pass
        return vectors

    def _pieces(self, tokens: pl.Series) -> tuple[Int64s, Int64s]:
        """All piece ids in a row, and how many each token has."""
        tokens = tokens.str.head(_MOST_CHARACTERS)
        distinct = tokens.unique(maintain_order=True)
        known = pl.Series(self._encoder.pieces(distinct.to_list(), special=False), dtype=pl.List(pl.Int64))
        pieces = known.list.head(_MOST_PIECES).gather(tokens.cast(pl.Enum(distinct)).to_physical())
        return pieces.explode().drop_nulls().to_numpy(), pieces.list.len().to_numpy().astype(np.int64)
