"""What a word such as "great" is said of: an experience, a person or their work, or a thing."""

import numpy as np

from seedlex.opinions.emotions.grammar import Mark
from seedlex.opinions.emotions.hit_table import NONE, HitTable
from seedlex.opinions.emotions.people import ADVERB_GAP, PREDICATE_GAP, People, Syntax
from seedlex.runtime.arrays import Int64s


def _noun(table: HitTable, syntax: Syntax) -> Int64s:
    """The known noun that each word describes, as in "a great day" or "the day was great", or NONE."""
    nouns = table.marked(Mark.WORK | Mark.OCCASION)
    following, preceding = (
        table.after(nouns | table.persons, table.segments),
        table.before(nouns, table.clauses),
    )
    is_attribute = table.near(table.words, following, ADVERB_GAP)
    is_predicate = syntax.is_predicate & table.near(preceding, syntax.link, PREDICATE_GAP)
    return np.select([is_attribute, is_predicate], [following, preceding], NONE)


class OpinionTargets:
    """Each attribute has a value for every word of a reading."""

    def __init__(self, table: HitTable, syntax: Syntax, people: People) -> None:
        words, noun = table.words, _noun(table, syntax)
        self.is_felt = table.is_quality & syntax.is_predicate & table.has(syntax.link, Mark.FEELING)
        is_of_occasion = table.has(noun, Mark.OCCASION)
        has_object = people.describes_other | (noun != NONE)
        self.is_of_person_or_work = has_object & ~is_of_occasion & ~self.is_felt

        is_pointed_at = table.near(table.before(table.marked(Mark.POINTER), table.clauses), words, PREDICATE_GAP)
        is_recalled = syntax.is_past_predicate & ~is_pointed_at | people.by_writer
        self.is_experienced = is_of_occasion | self.is_felt | is_recalled | (not table.has_grammar)

        closes = table.close_phrase(words)
        is_plain = ~table.is_deed & ~table.term("is_cause") & (table.factor > 0)
        # As in "the soup was soggy", where even a word that the lexicon only guesses at is likely to be a judgement.
        self.is_predicated = is_plain & syntax.is_predicate & closes & ~people.by_writer

        # "Nice!", "Good call" and "this is good" set out to judge. "A good while" and "it was good" do not.
        is_verdict = syntax.is_predicate | closes | table.are_capitalised(words)
        self.is_stressed = has_object | is_pointed_at | self.is_felt | is_verdict & ~is_recalled
