"""A language's code, its name, and what its data file says about it."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from seedlex.errors import InputError
from seedlex.language.cues import DATA, Cues, shipped_cues
from seedlex.text.terms import term_keys

ENGLISH = "en"
UNDETERMINED = "und"  # ISO 639's code for texts whose language cannot be told

# Codes that ISO 639-1 has replaced, and the other code for written Norwegian.
_STANDARD_CODES = {"iw": "he", "jw": "jv", "nb": "no"}


def standard_code(tag: str) -> str:
    """The language of a tag such as `pt-BR`, without its region or script."""
    code = re.split("[-_]", tag.strip().lower())[0]
    return _STANDARD_CODES.get(code, code)


@cache
def _names() -> dict[str, str]:
    names: dict[str, str] = tomllib.loads(Path(__file__).with_name("names.toml").read_text("utf-8"))
    return names | {UNDETERMINED: "an undetermined language"}


def language_code(given: str) -> str:
    """The ISO 639-1 code for what a user wrote: `de`, `DE`, `de-AT` or `German`."""
    names = _names()
    if isinstance(given, str):
        by_name = {name.lower(): code for code, name in names.items()}
        code = by_name.get(given.strip().lower()) or standard_code(given)
        if code in names:
            return code
    raise InputError(f"The language {given!r} is unknown. Give its ISO 639-1 code, such as en, de, zh or ja.")


def languages_with_cues() -> list[str]:
    return sorted(path.stem for path in DATA.glob("*.toml"))


@dataclass(frozen=True)
class Language:
    """The facts about one language. One without a data file has no cues and empty word lists."""

    code: str

    @property
    def name(self) -> str:
        return _names().get(self.code, self.code)

    @property
    def cues(self) -> Cues:
        return shipped_cues(self.code)

    @property
    def has_cues(self) -> bool:
        return bool(self.cues.negators or self.cues.trailing_negators)

    def words(self, name: str) -> Sequence[str]:
        """A list from the `[words]` table of the data file, folded as the tokeniser folds texts."""
        return _folded_words(self.code, name)

    def cue_words(self, *keys: str) -> Sequence[str]:
        """All the words and phrases under some keys of the cues, such as "negators" or "intensifiers", folded."""
        return [word for key in keys for word in _folded_cues(self.code, key)]


@cache
def _folded_cues(code: str, key: str) -> tuple[str, ...]:
    cues = shipped_cues(code)
    if key == "intensifiers":
        return _folded(list(cues.intensities()), code)
    return _folded([phrase.text for phrase in cues.phrases(key) if not phrase.closers], code)


def _folded(terms: list[str], code: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(term_keys(terms, language=code))) if terms else ()


@cache
def _folded_words(code: str, name: str) -> tuple[str, ...]:
    return _folded(shipped_cues(code).word_list(name), code)
