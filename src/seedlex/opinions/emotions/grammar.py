"""The words of a language that show who acts, who is affected, and when. Its data file lists them."""

from enum import IntFlag, auto

from seedlex.language import Cues, Language
from seedlex.language.patterns import expand
from seedlex.text.terms import term_keys

_PREFIX = "emotion_"  # of the lists under [words]


class Mark(IntFlag):
    """What a phrase shows. Each is a list of the data file, such as `emotion_to_writer`."""

    WRITER = auto()
    TO_WRITER = auto()
    WRITERS = auto()
    OTHER = auto()
    CHILD = auto()
    TO_OTHER = auto()
    FOR_OTHER = auto()
    FOR = auto()
    LINK = auto()
    FEELING = auto()
    PAST = auto()
    DENIAL = auto()
    FUTURE = auto()
    POSSIBLE = auto()
    HOPING = auto()
    WOULD = auto()
    EXPECTED = auto()
    HEARSAY = auto()
    QUESTION = auto()
    BECAUSE = auto()
    GIVEN = auto()
    OCCASION = auto()
    WORK = auto()
    POINTER = auto()
    CONTRAST = auto()  # from the cues


class EmotionGrammar:
    """A language's lists, or in their place those of a user's cue file."""

    def __init__(self, language: Language, given: Cues | None) -> None:
        self.language = language
        has_own = given is not None and any(name.startswith(_PREFIX) for name in given.words)
        self._lists = given if given and has_own else language.cues
        self._cues = given or language.cues

    def _folded(self, phrases: list[str]) -> list[str]:
        return term_keys(phrases, language=self.language.code) if phrases else []

    def phrases(self, name: str) -> list[str]:
        lists = self._lists
        patterns = lists.word_list(_PREFIX + name)
        return self._folded([each.text for pattern in patterns for each in expand(pattern, lists.word_list, {})])

    def marks(self) -> dict[str, Mark]:
        """Every phrase that shows something, with all that it shows."""
        marks = dict.fromkeys(self._folded([each.text for each in self._cues.phrases("contrasts")]), Mark.CONTRAST)
        for name, mark in Mark.__members__.items():
            for phrase in self.phrases(name.lower()):
                marks[phrase] = marks.get(phrase, mark) | mark
        return marks

    def empty_words(self) -> list[str]:
        """The words that a learner may pick up from the company they keep, and that appraise nothing."""
        cues = self.language.cue_words("negators", "intensifiers")
        return [*self.phrases("fillers"), *self.language.words("function"), *cues, *self.marks()]
