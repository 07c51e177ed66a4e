"""From piece vectors to a text's vector, by the steps that a sentence-transformers model lists in `modules.json`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from seedlex.errors import warn
from seedlex.evidence.corpus_vectors import unit_rows
from seedlex.evidence.hub import ModelFiles
from seedlex.runtime.arrays import Floats

Step = Callable[[Floats], Floats]

# Each takes texts × pieces × width, without padding.
_MODES: dict[str, Step] = {
    "cls": lambda pieces: pieces[:, 0],
    "max": lambda pieces: pieces.max(axis=1),
    "mean": lambda pieces: pieces.mean(axis=1),
    "mean_sqrt_len_tokens": lambda pieces: pieces.sum(axis=1) / pieces.shape[1] ** 0.5,
    "weightedmean": lambda pieces: np.average(pieces, 1, np.arange(1, pieces.shape[1] + 1, dtype=np.float32)),
    "lasttoken": lambda pieces: pieces[:, -1],
}
# Most models on the hub have a switch for each mode. The vectors of several modes are joined in this order.
_SWITCHES = {
    "pooling_mode_cls_token": "cls",
    "pooling_mode_max_tokens": "max",
    "pooling_mode_mean_tokens": "mean",
    "pooling_mode_mean_sqrt_len_tokens": "mean_sqrt_len_tokens",
    "pooling_mode_weightedmean_tokens": "weightedmean",
    "pooling_mode_lasttoken": "lasttoken",
}
_ACTIVATIONS: dict[str, Step] = {"Tanh": np.tanh, "Identity": lambda vectors: vectors}


@dataclass(frozen=True)
class Pooling:
    steps: tuple[Step, ...]
    name: str
    """Such as `cls Dense Normalize`."""

    def __call__(self, vectors: Floats) -> Floats:
        for step in self.steps:
            vectors = step(vectors)
        return vectors


MEAN = Pooling((_MODES["mean"],), "mean")


def load_pooling(files: ModelFiles) -> Pooling | None:
    """The model's own steps, the mean if it names none, or None if one of them needs sentence-transformers."""
    if files.is_pinned:  # The default models take the mean, so their caches need hold nothing more.
        return MEAN
    modules = files.settings("modules.json")
    if modules is None:
        if files.unreachable:
            warn(f"Whether {files.model} has a pooling of its own can't be looked up now, so the mean is used.")
        return MEAN
    kinds = [module["type"].rpartition(".")[2] for module in modules]
    if kinds[:2] != ["Transformer", "Pooling"]:
        return None
    modes = _modes(_settings(files, modules[1]))
    later = [_later_step(files, kind, module) for kind, module in zip(kinds[2:], modules[2:], strict=True)]
    if None in later or not set(modes) <= set(_MODES):
        return None
    return Pooling((partial(_pooled, modes), *filter(None, later)), " ".join([*modes, *kinds[2:]]))


def _settings(files: ModelFiles, module: dict[str, str]) -> dict[str, Any]:
    name = f"{module['path']}/config.json"
    settings = files.settings(name)
    if settings is None:
        raise files.unavailable(f"it has no {name}")
    return dict(settings)


def _modes(settings: dict[str, Any]) -> list[str]:
    if named := settings.get("pooling_mode"):
        return [named] if isinstance(named, str) else list(named)
    return [mode for switch, mode in _SWITCHES.items() if settings.get(switch)] or ["mean"]


def _pooled(modes: list[str], pieces: Floats) -> Floats:
    return np.concatenate([_MODES[mode](pieces) for mode in modes], axis=1)


def _later_step(files: ModelFiles, kind: str, module: dict[str, str]) -> Step | None:
    if kind == "Normalize":
        return unit_rows
    if kind != "Dense":
        return None
    from safetensors.numpy import load_file

    settings = _settings(files, module)
    activation = _ACTIVATIONS.get(settings.get("activation_function", "Tanh").rpartition(".")[2])
    is_plain = not settings.get("use_residual") and settings.get("module_input_name") in (None, "sentence_embedding")
    path = files.find(f"{module['path']}/model.safetensors")
    if activation is None or path is None or not is_plain:
        return None
    stored = {name: weights.astype(np.float32) for name, weights in load_file(path).items()}
    weights, bias = stored["linear.weight"], stored.get("linear.bias", 0)
    # One product for each text: that of a whole batch would round differently for different batches.
    return lambda vectors: activation(np.stack([weights @ vector for vector in vectors]) + bias)
