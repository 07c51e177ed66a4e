"""What a word such as "great" is said of: an experience, a person or their work, or a thing."""

import numpy as np

from seedlex.opinions.emotions.grammar import Mark
from seedlex.opinions.emotions.people import ADVERB_GAP, PREDICATE_GAP, People, Syntax
from seedlex.opinions.emotions.reading import NONE, Reading
from seedlex.runtime.arrays import Int64s


def _noun(reading: Reading, syntax: Syntax) -> Int64s:
    """The known noun that each word describes, as in "a great day" or "the day was great", or NONE."""
    nouns = reading.marked(Mark.WORK | Mark.OCCASION)
    following, preceding = (
        reading.after(nouns | reading.persons, reading.segments),
        reading.before(nouns, reading.clauses),
    )
    is_attribute = reading.near(reading.words, following, ADVERB_GAP)
    is_predicate = syntax.is_predicate & reading.near(preceding, syntax.link, PREDICATE_GAP)
    return np.select([is_attribute, is_predicate], [following, preceding], NONE)


class Epithets:
    """Each attribute has a value for every word of a reading."""

    def __init__(self, reading: Reading, syntax: Syntax, people: People) -> None:
        words, noun = reading.words, _noun(reading, syntax)
        self.is_felt = reading.is_quality & syntax.is_predicate & reading.has(syntax.link, Mark.FEELING)
        is_of_occasion = reading.has(noun, Mark.OCCASION)
        has_object = people.describes_other | (noun != NONE)
        self.is_of_person_or_work = has_object & ~is_of_occasion & ~self.is_felt

        is_pointed_at = reading.near(
            reading.before(reading.marked(Mark.POINTER), reading.clauses), words, PREDICATE_GAP
        )
        is_recalled = syntax.is_past_predicate & ~is_pointed_at | people.by_writer
        self.is_experienced = is_of_occasion | self.is_felt | is_recalled | (not reading.has_grammar)

        closes = reading.close_phrase(words)
        is_plain = ~reading.is_deed & ~reading.term("is_cause") & (reading.factor > 0)
        # As in "the soup was soggy", where even a word that the lexicon only guesses at is likely to be a judgement.
        self.is_predicated = is_plain & syntax.is_predicate & closes & ~people.by_writer

        # "Nice!", "Good call" and "this is good" set out to judge. "A good while" and "it was good" do not.
        is_verdict = syntax.is_predicate | closes | reading.are_capitalised(words)
        self.is_stressed = has_object | is_pointed_at | self.is_felt | is_verdict & ~is_recalled
