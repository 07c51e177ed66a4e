"""What differs by language, mostly as a data file each: cues, word lists and lemmas; and telling languages apart."""

from seedlex.language.cues import Cues
from seedlex.language.facts import ENGLISH, UNDETERMINED, Language, language_code
from seedlex.language.function_words import is_content
from seedlex.language.identification import identify_language, state_language
from seedlex.language.inflection import all_lemmas, has_lemmas, lemmas

__all__ = [
    "ENGLISH",
    "UNDETERMINED",
    "Cues",
    "Language",
    "all_lemmas",
    "has_lemmas",
    "identify_language",
    "is_content",
    "language_code",
    "lemmas",
    "state_language",
]
