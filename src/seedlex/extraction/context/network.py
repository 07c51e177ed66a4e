"""The tagger's network, a projection and three residual convolutions, and the training of one such network."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from seedlex.extraction.context import crf
from seedlex.extraction.context.windows import SHAPE_FEATURES, bounds_of, ranges
from seedlex.runtime.arrays import Floats, Int64s
from seedlex.runtime.kernels import kernel

Weights = dict[str, Floats]

HIDDEN = 128  # units for each token
DILATIONS = (1, 2, 4)
"""How far each convolution looks to either side."""
LEARNING_RATE = 3e-3  # at its peak
WEIGHT_DECAY = 0.05  # of the matrices, times the learning rate
WARM_UP = 0.1  # the share of the steps in which the rate rises
VECTOR_DROPOUT = 0.3  # the share of vector components that a step hides
HIDDEN_DROPOUT = 0.2  # the same for hidden units
TOKEN_DROPOUT = 0.1  # the share of tokens that must be tagged from their neighbours alone
LEXICON_DROPOUT = 0.3
"""The share of windows that are read without the lexicon, so that the network learns to find unlisted terms."""
_FLAG_SCALE = 3  # lets a few flags be heard beside hundreds of vector components
_MOMENTUM = 0.9  # Adam's β1
_SQUARE_MOMENTUM = 0.99  # Adam's β2


class Inputs(NamedTuple):
    """A row per token of each window."""

    vectors: NDArray[np.floating]  # standardised
    flags: Floats  # the shape features, then the lexicon's confidence in each tag
    bounds: Int64s

    def rows(self, windows: Int64s) -> tuple[Int64s, Int64s]:
        """The rows of some windows, and the windows' bounds among those rows."""
        sizes = self.bounds[windows + 1] - self.bounds[windows]
        return ranges(self.bounds[windows], sizes), bounds_of(sizes)

    def take(self, rows: Int64s, bounds: Int64s) -> "Inputs":
        return Inputs(self.vectors[rows], self.flags[rows], bounds)


def new_weights(inputs: int, tags: int, random: np.random.Generator) -> Weights:
    layers = {"input": (inputs, HIDDEN, 0.5), "output": (HIDDEN, tags, 0.3)}
    layers |= {f"convolution{dilation}": (3 * HIDDEN, HIDDEN, 0.7) for dilation in DILATIONS}
    weights: Weights = {"transitions": np.zeros((tags, tags), np.float32)}
    for name, (rows, columns, gain) in layers.items():
        weights[f"{name}.matrix"] = random.standard_normal((rows, columns), np.float32) * (gain / rows**0.5)
        weights[f"{name}.bias"] = np.zeros(columns, np.float32)
    weights["output.bias"][0] = np.log(2 * tags)  # most tokens are outside every span
    return weights


class ForwardPass:
    """One pass through the network, which keeps what its gradient needs. With `random`, it drops out."""

    def __init__(self, weights: Weights, inputs: Inputs, random: np.random.Generator | None = None) -> None:
        self._weights, self._random = weights, random
        self._seen: dict[str, Floats] = {}
        self._gates: dict[str, Floats] = {}
        window = np.repeat(np.arange(len(inputs.bounds) - 1), np.diff(inputs.bounds))
        self._neighbours = {dilation: (window[dilation:] == window[:-dilation])[:, None] for dilation in DILATIONS}
        hidden = self._rectified("input", self._features(inputs, window))
        for dilation in DILATIONS:
            hidden = hidden + self._rectified(f"convolution{dilation}", self._with_neighbours(hidden, dilation))
        self.scores = self._linear("output", hidden)

    def _features(self, inputs: Inputs, window: Int64s) -> Floats:
        features = np.concatenate([inputs.vectors, inputs.flags * _FLAG_SCALE], axis=1, dtype=np.float32)
        if self._random:
            width = inputs.vectors.shape[1]
            vectors, lexicon = features[:, :width], features[:, width + SHAPE_FEATURES :]
            vectors *= self._dropout(vectors.shape, VECTOR_DROPOUT)
            hidden_tokens = self._random.random(len(window)) < TOKEN_DROPOUT
            vectors[hidden_tokens] = 0
            lexicon[hidden_tokens | (self._random.random(len(inputs.bounds)) < LEXICON_DROPOUT)[window]] = 0
        return features

    def _dropout(self, shape: tuple[int, ...], rate: float) -> Floats:
        if not self._random:
            return np.ones(1, np.float32)
        # Eight draws from each raw number cost a fraction of one float each.
        size, cut = shape[0] * shape[1], round(rate * 256)
        draws = self._random.bit_generator.random_raw(size // 8 + 1).view(np.uint8)[:size].reshape(shape)
        return np.asarray((draws >= cut) * np.float32(256 / (256 - cut)))

    def _with_neighbours(self, hidden: Floats, dilation: int) -> Floats:
        wide = np.zeros((len(hidden), 3, hidden.shape[1]), np.float32)
        wide[:, 0] = hidden
        wide[dilation:, 1] = hidden[:-dilation] * self._neighbours[dilation]
        wide[:-dilation, 2] = hidden[dilation:] * self._neighbours[dilation]
        return wide.reshape(len(hidden), -1)

    def _linear(self, layer: str, values: Floats) -> Floats:
        self._seen[layer] = values
        return np.asarray(values @ self._weights[f"{layer}.matrix"] + self._weights[f"{layer}.bias"])

    def _rectified(self, layer: str, values: Floats) -> Floats:
        values = self._linear(layer, values)
        self._gates[layer] = (values > 0) * self._dropout(values.shape, HIDDEN_DROPOUT)
        values *= self._gates[layer]
        return values

    def gradients(self, by_scores: Floats) -> Weights:
        """Propagate the gradient by `scores` back to each matrix and bias."""
        by_layer = {"output": by_scores}
        by_hidden = by_scores @ self._weights["output.matrix"].T
        for dilation in reversed(DILATIONS):
            layer = f"convolution{dilation}"
            by_layer[layer] = by_hidden * self._gates[layer]
            by_wide = (by_layer[layer] @ self._weights[f"{layer}.matrix"].T).reshape(len(by_hidden), 3, -1)
            by_hidden += by_wide[:, 0]
            by_hidden[:-dilation] += by_wide[dilation:, 1] * self._neighbours[dilation]
            by_hidden[dilation:] += by_wide[:-dilation, 2] * self._neighbours[dilation]
        by_layer["input"] = by_hidden * self._gates["input"]
        matrices = {f"{layer}.matrix": self._seen[layer].T @ by_values for layer, by_values in by_layer.items()}
        return matrices | {f"{layer}.bias": by_values.sum(axis=0) for layer, by_values in by_layer.items()}


@kernel
def _adam_step(
    values: Floats, gradient: Floats, mean: Floats, square: Floats, rate: np.float32, decay: np.float32
) -> None:
    for at in range(len(values)):
        mean[at] += np.float32(1 - _MOMENTUM) * (gradient[at] - mean[at])
        square[at] += np.float32(1 - _SQUARE_MOMENTUM) * (gradient[at] * gradient[at] - square[at])
        values[at] -= rate * mean[at] / (np.sqrt(square[at]) + np.float32(1e-6)) + decay * values[at]


class Trainer:
    """AdamW on one network, at a rate that rises and then falls to zero over `steps`."""

    def __init__(self, inputs: Inputs, tags: Int64s, windows: Int64s, *, steps: int, batch: int, seed: int) -> None:
        self._inputs, self._tags, self._steps, self._done = inputs, tags, steps, 0
        self._random = np.random.default_rng(seed)
        self._batches = self._shuffled(windows, batch)
        flags = inputs.flags.shape[1]
        self.weights = new_weights(inputs.vectors.shape[1] + flags, flags - SHAPE_FEATURES, self._random)
        self._moments = {name: np.zeros((2, values.size), np.float32) for name, values in self.weights.items()}

    def _shuffled(self, windows: Int64s, batch: int) -> Iterator[Int64s]:
        while True:
            yield from np.array_split(self._random.permutation(windows), max(len(windows) // batch, 1))

    def train_until(self, step: int) -> None:
        while self._done < min(step, self._steps):
            self._done += 1
            rows, bounds = self._inputs.rows(next(self._batches))
            forward = ForwardPass(self.weights, self._inputs.take(rows, bounds), self._random)
            by_scores, by_moves = crf.gradients(forward.scores, self.weights["transitions"], bounds, self._tags[rows])
            self._update(forward.gradients(by_scores) | {"transitions": by_moves})

    def _update(self, gradients: Weights) -> None:
        share = self._done / (self._steps + 1)
        rate = LEARNING_RATE * min(share / WARM_UP, (1 - share) / (1 - WARM_UP))
        corrected = np.float32(rate * (1 - _SQUARE_MOMENTUM**self._done) ** 0.5 / (1 - _MOMENTUM**self._done))
        for name, values in self.weights.items():
            decay = np.float32(rate * WEIGHT_DECAY if name.endswith(".matrix") else 0)
            mean, square = self._moments[name]
            _adam_step(values.ravel(), gradients[name].ravel(), mean, square, corrected, decay)
