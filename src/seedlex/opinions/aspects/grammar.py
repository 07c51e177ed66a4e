"""The words of a language that reading opinions rests on. `language/data/en.toml` explains each list."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from seedlex.language import Cues, Language, lemmas
from seedlex.language.patterns import expand
from seedlex.lexicon import Lexicon
from seedlex.matching.searcher import Searcher
from seedlex.text.terms import term_keys

USUAL_WEIGHT = 0.6  # of a word such as "high" or "cold" where nothing is known of its aspect; a plain opinion has 1


@dataclass(frozen=True)
class AspectGrammar:
    language: str
    cues: Cues
    matches_forms: bool = False
    """Whether entries also match their inflected forms."""

    @classmethod
    def load(cls, language: str, cues: Cues | str | Path | None, *, lemmas: bool = False) -> Self:
        """A contrast keeps both its sides at full weight: "small but clean" makes a complaint all the same."""
        given = Language(language).cues if cues is None else Cues.load(cues)
        return cls(language, replace(given, before_contrast=1.0, after_contrast=1.0), lemmas)

    def searcher(self, entries: Lexicon) -> Searcher:
        return Searcher(entries, language=self.language, cues=self.cues, lemmas=self.matches_forms)

    def _written_out(self, name: str) -> list[list[str]]:
        """What each item of a list stands for. The list comes from the cues, or else from the language's file."""
        cues = self.cues if name in self.cues.words else Language(self.language).cues
        return [[each.text for each in expand(item, cues.word_list, cues.spellings)] for item in cues.word_list(name)]

    def words(self, name: str) -> list[str]:
        return self.keys([phrase for phrases in self._written_out(name) for phrase in phrases])

    def keys(self, terms: list[str]) -> list[str]:
        return term_keys(terms, language=self.language) if terms else []

    def lemmas(self, keys: list[str]) -> list[str]:
        return lemmas(keys, self.language)

    def cue_words(self, key: str) -> list[str]:
        return self.keys([phrase.text for phrase in self.cues.phrases(key)])

    def directions(self) -> dict[str, int]:
        """The words that say that there is much (1) or little (-1) of something."""
        return dict.fromkeys(self.words("much"), 1) | dict.fromkeys(self.words("little"), -1)

    def same_faults(self) -> dict[str, str]:
        """For words such as "cramped", the word that they are reported under."""
        return {key: line[0] for line in self._written_out("same_faults") for key in self.keys(line)}

    def usual_weights(self) -> dict[str, float]:
        """The other words whose sign depends on the aspect."""
        good, bad = self.words("often_good"), self.words("often_bad")
        return dict.fromkeys(good, USUAL_WEIGHT) | dict.fromkeys(bad, -USUAL_WEIGHT)
