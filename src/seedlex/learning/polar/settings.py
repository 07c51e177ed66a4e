"""The settings of the bootstrapping loop. The paper's baselines and ablations are values of these."""

from collections.abc import Sequence
from dataclasses import dataclass

from seedlex.errors import InputError

RESOURCES = ("spelling", "embeddings", "wordnet")
EPOCHS = 30
ENCODER_MARGIN = 0.2
"""The default λ3 for an encoder's vectors. At the paper's 0.1 they let in many neutral words."""


@dataclass(frozen=True, kw_only=True)
class Settings:
    epochs: int | None = None
    """By default 30, or as many as it takes to reach the size that was asked for."""
    patterns_per_epoch: int = 5
    """The paper's M."""
    terms_per_epoch: int = 5
    """The paper's N."""
    min_count: int = 3
    """Rarer words are not learned."""
    expansion: bool = True
    polarity: bool = True
    exclusive: bool = False
    """A pattern or term belongs to one category at most, and to none if two claim it in one epoch."""
    without: Sequence[str] = ()
    """The resources to leave out."""
    min_cscore: float = 0.5
    """λ1."""
    wordnet_margin: float = 0.2
    """λ2."""
    embedding_margin: float = 0.1
    """λ3. See `ENCODER_MARGIN`."""
    min_cosine: float = 0.6

    def __post_init__(self) -> None:
        if isinstance(self.without, str) or not set(self.without) <= set(RESOURCES):
            raise InputError(f"Can't do without {self.without!r}. Give a list of some of: {', '.join(RESOURCES)}.")
        for name in ("epochs", "patterns_per_epoch", "terms_per_epoch", "min_count"):
            value = getattr(self, name)
            if value is not None and value < 1:
                raise InputError(f"{name} must be 1 or more, not {value}.")
        if not self.min_cscore >= 0:
            raise InputError(f"min_cscore must be 0 or more, not {self.min_cscore}: Eq. 5 takes its logarithm.")

    @property
    def resources(self) -> list[str]:
        return [name for name in RESOURCES if name not in self.without]
