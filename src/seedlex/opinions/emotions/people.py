"""Who acts, who is affected and who feels, by the words for people that stand near an appraising word.

Also the target of a word such as "great": an experience, a person or their work, or a thing.
"""

import numpy as np

from seedlex.opinions.emotions.hit_table import NONE, HitTable
from seedlex.opinions.emotions.terms import Mark, Role
from seedlex.runtime.arrays import Int64s

ADVERB_GAP = 1  # tokens, as in "I really helped" and "I have been"
PREDICATE_GAP = 2  # tokens, as in "was a very rude"
OBJECT_GAP = 2  # tokens, as in "lied to my friend"
SUBJECT_GAP = 4  # tokens, as in "my sister has finally been promoted"


class Syntax:
    """How each word stands to its subject, which is the last person before it in its clause."""

    def __init__(self, table: HitTable) -> None:
        words, near = table.words, table.near
        self.subject = table.before(table.persons | table.marked(Mark.WRITER), table.clauses)
        self.link = table.before(table.marked(Mark.LINK), table.clauses)
        self.is_predicate = near(self.link, words, PREDICATE_GAP)
        self.is_past_predicate = self.is_predicate & table.has(self.link, Mark.PAST)
        # The second word of "I lied and cheated" has the subject of the first.
        is_coordinated = (self.subject != NONE) & (table.segments[words - 1] != table.segments[words])
        is_linked = near(self.subject, self.link, ADVERB_GAP)
        is_participle = table.is_deed & self.is_predicate & ~is_coordinated
        self.follows_subject = near(self.subject, words, ADVERB_GAP) & ~is_coordinated
        is_verb = table.is_deed & ~is_participle & (self.follows_subject | is_coordinated)
        self.is_active = is_verb | near(self.subject, words, 0)  # "I lied"
        self.is_passive = is_linked & is_participle  # "I was ignored"
        self.describes_subject = is_linked & (self.is_predicate | is_coordinated)  # "I was rude", and the passive


class People:
    """Each attribute has a value for every word of a `HitTable`."""

    def __init__(self, table: HitTable, syntax: Syntax) -> None:
        words, clauses, near, subject = table.words, table.clauses, table.near, syntax.subject
        is_writer = table.has(subject, Mark.WRITER)
        is_other = (subject != NONE) & ~is_writer
        mentions_writer = table.marked(Mark.WRITER | Mark.WRITERS | Mark.TO_WRITER)
        self.involves_writer = table.around(mentions_writer, clauses) != NONE

        mine = table.before(table.marked(Mark.WRITERS | Mark.TO_WRITER), clauses)
        is_writers_own = table.has(mine, Mark.WRITERS) & near(mine, words, 0) & ~table.is_deed  # "my carelessness"
        acts = syntax.is_active | syntax.describes_subject & ~syntax.is_passive
        self.by_writer = is_writer & acts | is_writers_own
        self.by_another = is_other & syntax.is_active & table.is_deed
        self.describes_other = is_other & syntax.describes_subject

        pronoun = table.after(table.marked(Mark.TO_WRITER | Mark.WRITERS | Mark.TO_OTHER), table.segments)
        person = table.after(table.persons, table.segments)
        has_pronoun, is_anothers = near(words, pronoun, OBJECT_GAP), table.has(pronoun, Mark.TO_OTHER)
        self.to_writer = has_pronoun & ~is_anothers | is_writer & syntax.is_passive
        self.to_another = has_pronoun & is_anothers | near(words, person, OBJECT_GAP)
        self.has_direct_object = self.to_another & near(words, pronoun, 0)

        # What is said of another is theirs, unless the writer comes into it: "she broke my phone", "she made me sad".
        is_mine_later = (mine != NONE) & ~table.in_order(mine, subject)
        is_theirs = is_other & ~self.to_writer & ~is_mine_later
        self.befalls_other = is_theirs & near(subject, words, SUBJECT_GAP)
        is_about_subject = syntax.follows_subject | syntax.is_active | syntax.describes_subject
        self.felt_by_other = is_theirs & is_about_subject & ~table.term("is_cause")
        # The writer wishes their own acquaintances well, unless the word for one says otherwise.
        liking = np.where(table.roles[subject] == Role.LIKING, table.signs[subject], near(mine, subject, ADVERB_GAP))
        self.liking = np.where(self.befalls_other, liking, 0)
        child = table.before(table.marked(Mark.CHILD), clauses)
        self.befalls_own_child = self.befalls_other & near(mine, child, ADVERB_GAP) & near(child, words, SUBJECT_GAP)

        sake = table.after(table.marked(Mark.FOR | Mark.FOR_OTHER), clauses)
        names_person = table.has(sake, Mark.FOR_OTHER) | near(sake, person, ADVERB_GAP)
        self.sake = np.where(near(words, sake, 0) & names_person, sake, NONE)  # the hit "for her" of "happy for her"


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
    """Each attribute has a value for every word of a `HitTable`."""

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
