"""A trained context model: its file, the lexicon as its networks see it, and the spans that they find."""

import hashlib
import json
import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from seedlex.errors import InputError, ResourceError, worded
from seedlex.evidence.token_vectors import TokenEncoder
from seedlex.extraction.context import crf
from seedlex.extraction.context.network import ForwardPass, Inputs, Weights
from seedlex.extraction.context.windows import TokenTable, Windows
from seedlex.runtime.arrays import Floats, Int64s
from seedlex.runtime.threads import one_blas_thread
from seedlex.tables import atomic_write

_TOKENS_AT_ONCE = 256  # so that a pass stays in the processor's cache

FORMAT = 1
"""Raise it whenever the features or the network change, and keep reading the earlier formats."""
_KEY = "seedlex.context"
_WINDOWS_AT_ONCE = 1024  # bounds the memory that one long text takes
_MOST_ROUNDING = 0.1  # standard deviations by which 8-bit arithmetic may move the fingerprint
_FINGERPRINT_TOLERANCE = 0.01  # above what processors differ by
_HEADER_BYTES = 256  # of a file, within which its key stands
_NO_SPANS = pl.DataFrame(
    schema={"first": pl.Int64, "last": pl.Int64, "category_id": pl.Int64, "confidence": pl.Float64}
)


def numbered(spans: pl.DataFrame, categories: Sequence[str]) -> pl.DataFrame:
    """The spans of these categories, with the `category_id` of each."""
    ids = pl.DataFrame({"category": categories, "category_id": range(len(categories))})
    return spans.join(ids, on="category", maintain_order="left")


def tags_of(spans: pl.DataFrame) -> tuple[Int64s, Int64s, Int64s]:
    return crf.span_tags(*(spans[name].to_numpy() for name in ("first", "last", "category_id")))


def lexicon_flags(terms: pl.DataFrame, tokens: Int64s, categories: int) -> Floats:
    """For each of `tokens` and each tag, the highest confidence of a term that would give the token that tag."""
    # A term that was seen once is less sure than its confidence of 1 says.
    trust = (terms["count"] / (terms["count"] + 0.5)).fill_null(1)
    covered, tags, term = tags_of(terms)
    first, size = tokens.min(), np.ptp(tokens) + 1
    near = (covered >= first) & (covered < first + size)
    flags = np.zeros((size, crf.tag_count(categories)), np.float32)
    np.maximum.at(flags, (covered[near] - first, tags[near]), (terms["confidence"] * trust).to_numpy()[term[near]])
    return np.asarray(flags[tokens - first])


def candidates(networks: Sequence[Weights], inputs: Inputs, windows: Windows) -> pl.DataFrame:
    """The spans that the networks together find likely: `first` and `last` token, `category_id`, `confidence`."""
    portions = np.array_split(np.arange(len(windows)), min(len(inputs.flags) // _TOKENS_AT_ONCE + 1, len(windows)) or 1)
    parts = (inputs.take(*inputs.rows(portion)) for portion in portions)
    with one_blas_thread:
        scores = np.vstack(
            [np.mean([ForwardPass(weights, part).scores for weights in networks], axis=0) for part in parts]
        )
    transitions = np.mean([weights["transitions"] for weights in networks], axis=0)
    spans = crf.likely_spans(scores, transitions, inputs.bounds)
    window = np.searchsorted(inputs.bounds, spans["first"], "right") - 1
    first, last = (windows.tokens[spans[name]] for name in ("first", "last"))
    in_core = (first >= windows.core_starts[window]) & (first < windows.core_ends[window])
    return spans.with_columns(first=first, last=last).filter(in_core)


@dataclass(eq=False)
class ContextModel:
    """What `fit_context` gives. Apply it with `ContextMatcher`."""

    encoder: str
    """The hub name or the folder of the encoder that it needs."""
    categories: list[str]
    threshold: float
    """The least probability of a span that is reported by default."""
    record: dict[str, Any]
    """How it was made, with its scores on held-out sentences."""
    arrays: dict[str, Floats]
    """The encoder's `fingerprint`, the `mean` and `spread` of its vectors, and the weights, stacked over networks."""

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a safetensors file, which holds numbers and JSON but no code."""
        facts = {name: getattr(self, name) for name in ("encoder", "categories", "threshold", "record")}
        header = {"format": FORMAT, "facts": facts, "sha256": _checksum(facts, self.arrays)}
        with atomic_write(Path(path)) as temporary:
            temporary.write_bytes(save(self.arrays, {_KEY: json.dumps(header)}))

    @classmethod
    def load(cls, path: str | os.PathLike[str], *, encoder: str | None = None) -> "ContextModel":
        """Read a model. `encoder` names another copy of the encoder that it was trained with."""
        remedy = "Make one with: " + worded(
            command="seedlex fit TRAIN -o LEXICON --context MODEL", python="seedlex.fit_context(train).save(path)"
        )
        if not Path(path).is_file():
            raise InputError(f"There is no context model {path}. {remedy}")
        damaged = InputError(f"{path} is damaged or is not a context model. {remedy}")
        try:
            with safe_open(path, "numpy") as stored:
                header = json.loads(stored.metadata()[_KEY])
                version = int(header["format"])
                if version <= FORMAT:
                    arrays = {name: stored.get_tensor(name) for name in list(stored.keys())}
                    model = cls(**header["facts"], arrays=arrays)
                    is_intact = header["sha256"] == _checksum(header["facts"], arrays)
        except (SafetensorError, KeyError, TypeError, ValueError, RecursionError) as error:
            raise damaged from error
        if version > FORMAT:
            raise InputError(f"{path} has format {version}, and this release reads up to {FORMAT}. Upgrade seedlex.")
        if not is_intact:
            raise damaged
        model.encoder = encoder or model.encoder
        return model

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "token_encoder"}

    @cached_property
    def token_encoder(self) -> TokenEncoder:
        """The encoder in 8-bit arithmetic or, if that is too coarse for it, as it ran in training."""
        mean, spread, expected = (self.arrays[name] for name in ("mean", "spread", "fingerprint"))
        encoder = TokenEncoder(self.encoder, np.hypot(mean, spread))
        is_as_wide = encoder.fingerprint.shape == expected.shape
        if is_as_wide and np.sqrt(np.mean(((encoder.fingerprint - expected) / spread) ** 2)) <= _MOST_ROUNDING:
            return encoder
        encoder = TokenEncoder(self.encoder)
        if not is_as_wide or not np.allclose(encoder.fingerprint, expected, atol=_FINGERPRINT_TOLERANCE):
            raise ResourceError(
                f"The encoder {self.encoder!r} is not the one that this context model was trained with. "
                "Fit the model again."
            )
        return encoder

    @property
    def _networks(self) -> list[Weights]:
        stacked = {name: values for name, values in self.arrays.items() if values.ndim > 1}
        return [dict(zip(stacked, weights, strict=True)) for weights in zip(*stacked.values(), strict=True)]

    def candidates(self, tokens: TokenTable, terms: pl.DataFrame) -> pl.DataFrame:
        """Likely spans, which may overlap, given the tokens and the lexicon's `terms` among them."""
        every, found = Windows.over(tokens, terms), [_NO_SPANS]
        for start in range(0, len(every), _WINDOWS_AT_ONCE):
            windows = every[start : start + _WINDOWS_AT_ONCE]
            words, shapes = windows.read(tokens)
            vectors = self.token_encoder.encode(words, windows.bounds).astype(np.float32)
            vectors -= self.arrays["mean"]
            vectors /= self.arrays["spread"]
            flags = np.hstack([shapes, lexicon_flags(terms, windows.tokens, len(self.categories))])
            found.append(candidates(self._networks, Inputs(vectors, flags, windows.bounds), windows))
        return pl.concat(found)


def check_replaceable(path: Path) -> None:
    """`--context` is an input to `match` and an output of `fit`, so a slip could cost the user another file."""
    if path.is_file():
        with path.open("rb") as file:
            head = file.read(_HEADER_BYTES)
        if head and _KEY.encode() not in head:
            raise InputError(
                f"{path} exists and is not a context model. Remove it, or choose another name for the model."
            )


def _checksum(facts: dict[str, Any], arrays: dict[str, Floats]) -> str:
    digest = hashlib.sha256(json.dumps(facts).encode())
    for name, values in sorted(arrays.items()):
        digest.update(f"{name} {values.dtype} {values.shape}".encode() + values.tobytes())
    return digest.hexdigest()
