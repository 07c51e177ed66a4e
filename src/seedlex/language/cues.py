"""The contents of a cue file. A language's data file is one, and `data/en.toml` explains each key."""

import math
import os
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cache
from pathlib import Path

from seedlex.errors import InputError
from seedlex.language.patterns import Phrase, expand
from seedlex.tables import read_text
from seedlex.text.breaks import STOPS

DATA = Path(__file__).with_name("data")


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and math.isfinite(value)


def _is_text(value: object) -> bool:
    return isinstance(value, str)


def _is_list(value: object) -> bool:
    return isinstance(value, list | tuple) and all(map(_is_text, value))


# The keys that hold a table: what it must look like, and a test for each of its values.
_TABLES = {
    "intensifiers": ("a table of words and factors, such as very = 1.3", _is_number),
    "words": (
        'a table of word lists, such as coordinators = "and or"',
        lambda value: _is_text(value) or _is_list(value),
    ),
    "spellings": ("""a table of other spellings, such as "n't" = ["nt"]""", _is_list),
    "forms": ('a table of lemmas and their forms, such as bad = "worse worst"', _is_text),
}


@dataclass(frozen=True, kw_only=True)
class Cues:
    """One language's cues, as in a cue file. `Cues()` has none."""

    negators: Sequence[str] = ()
    reach: int = 4
    close_negators: Sequence[str] = ()
    clause_negators: Sequence[str] = ()
    clause_reach: int = 9
    trailing_negators: Sequence[str] = ()
    reach_back: int = 3
    negating_suffixes: Sequence[str] = ()
    negated_forms: Sequence[str] = ()
    negated_positive: float = -1.0
    negated_negative: float = -0.5
    wishes: Sequence[str] = ()
    shortfalls: Sequence[str] = ()
    suppositions: Sequence[str] = ()
    wish_reach: int = 7
    wished: float = -0.5
    idioms: Sequence[str] = ()
    contrasts: Sequence[str] = ()
    before_contrast: float = 0.5
    after_contrast: float = 1.5
    negation_ends: Sequence[str] = ()
    clause_ends: Sequence[str] = (",", ";", ":")
    sentence_ends: Sequence[str] = tuple(STOPS)
    intensifiers: Mapping[str, float] = field(default_factory=dict)
    spellings: Mapping[str, Sequence[str]] = field(default_factory=dict)
    words: Mapping[str, str | Sequence[str]] = field(default_factory=dict)
    forms: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for key in fields(self):
            value = getattr(self, key.name)
            if key.name in _TABLES:
                wanted, suits = _TABLES[key.name]
                fits = isinstance(value, Mapping) and all(map(suits, value.values()))
            elif isinstance(key.default, tuple):
                wanted, fits = 'a list of words, such as ["not", "never"]', _is_list(value)
            else:
                wanted, fits = "a number", _is_number(value)
            if not fits:
                raise InputError(f"In the cues, {key.name} must be {wanted}. It is {value!r:.60}.")

    def word_list(self, name: str) -> list[str]:
        """A list from `words`, as it is written there. One that is left out is empty."""
        words = self.words.get(name, ())
        return words.split() if isinstance(words, str) else list(words)

    def phrases(self, key: str) -> list[Phrase]:
        """What one of the lists of cues stands for, with its choices and other spellings written out."""
        return [phrase for pattern in getattr(self, key) for phrase in expand(pattern, self.word_list, self.spellings)]

    def listed_phrases(self, name: str) -> list[Phrase]:
        """The same for a list from `words`."""
        return [
            phrase for pattern in self.word_list(name) for phrase in expand(pattern, self.word_list, self.spellings)
        ]

    def intensities(self) -> dict[str, float]:
        """The intensifiers in all their spellings, with their factors."""
        return {
            phrase.text: float(factor)
            for pattern, factor in self.intensifiers.items()
            for phrase in expand(pattern, self.word_list, self.spellings)
        }

    @classmethod
    def load(cls, source: "Cues | str | os.PathLike[str] | None") -> "Cues":
        """From a TOML file, `"english"` (the default) or `"none"`."""
        if isinstance(source, Cues):
            return source
        if source is None or source == "english":
            return shipped_cues("en")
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
def shipped_cues(code: str) -> Cues:
    """The data file of a language, or no cues if it has none."""
    path = DATA / f"{code}.toml"
    return Cues.load(path) if path.is_file() else Cues()
