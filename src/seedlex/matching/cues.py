"""The words that negate, intensify and contrast, and the marks that end a clause."""

import math
import os
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cache
from pathlib import Path

from seedlex.errors import InputError
from seedlex.tables import read_text


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and math.isfinite(value)


@dataclass(frozen=True, kw_only=True)
class Cues:
    """One language's cues; `english.toml` beside this file explains each. `Cues()` has none."""

    negators: Sequence[str] = ()
    reach: int = 4
    negated_positive: float = -1.0
    negated_negative: float = -0.5
    idioms: Sequence[str] = ()
    contrasts: Sequence[str] = ()
    before_contrast: float = 0.5
    after_contrast: float = 1.5
    negation_ends: Sequence[str] = ()
    clause_ends: Sequence[str] = (",", ";", ":")
    sentence_ends: Sequence[str] = (".", "!", "?")
    intensifiers: Mapping[str, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for key in fields(self):
            value = getattr(self, key.name)
            if isinstance(key.default, tuple):
                wanted = 'a list of words, such as ["not", "never"]'
                fits = isinstance(value, list | tuple) and all(isinstance(word, str) for word in value)
            elif key.name == "intensifiers":
                wanted = "a table of words and factors, such as very = 1.3"
                fits = isinstance(value, Mapping) and all(map(_is_number, value.values()))
            else:
                wanted, fits = "a number", _is_number(value)
            if not fits:
                raise InputError(f"In the cues, {key.name} must be {wanted}. It is {value!r:.60}.")

    @classmethod
    def load(cls, source: "Cues | str | os.PathLike[str] | None") -> "Cues":
        """From a TOML file, `"english"` (the default) or `"none"`."""
        if isinstance(source, Cues):
            return source
        if source is None or source == "english":
            return _english()
        if source == "none":
            return cls()
        try:
            given = tomllib.loads(read_text(Path(source)))
        except tomllib.TOMLDecodeError as error:
            raise InputError(f"{source} is not valid TOML: {error}") from error
        known = [key.name for key in fields(cls)]
        if unknown := sorted(given.keys() - set(known)):
            raise InputError(f"{source} has the unknown key {unknown[0]!r}. The keys are: {', '.join(known)}.")
        return cls(**given)


@cache
def _english() -> Cues:
    return Cues.load(Path(__file__).with_name("english.toml"))
