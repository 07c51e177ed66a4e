"""What is only in prospect, and what became of an earlier hope or fear."""

import numpy as np

from seedlex.opinions.emotions.hit_table import NONE, HitTable
from seedlex.opinions.emotions.people import ADVERB_GAP, Syntax
from seedlex.opinions.emotions.terms import Mark, Role
from seedlex.runtime.arrays import Flags, Int64s, Integers

MODAL_GAP = 4  # tokens, as in "will probably be a great"


def _is_negated(table: HitTable, places: Int64s) -> Flags:
    return np.asarray(table.hits["negated"][places])


def prospect_cue(table: HitTable) -> Int64s:
    """For each word, the hit that makes it a prospect, or NONE."""
    words, clauses = table.words, table.clauses
    modal = table.before(table.marked(Mark.FUTURE), clauses)
    is_future = table.near(modal, words, MODAL_GAP) & ~table.are_capitalised(modal)  # "Will" and "May" are names
    could = table.before(table.marked(Mark.POSSIBLE), clauses)
    is_possible = table.is_event & table.near(could, words, 0)
    hoping = table.before(table.marked(Mark.HOPING), clauses)
    likelihood = table.before(table.roles == Role.LIKELIHOOD, clauses)
    is_certain = (table.signs[likelihood] > 0) & ~_is_negated(table, likelihood)
    is_hedged = table.near(likelihood, words, MODAL_GAP) & ~is_certain & ~table.is_past & ~table.is_deed
    cases = [table.is_fixed, is_hedged, is_future & ~is_certain, is_possible]
    return np.select(cases, [NONE, likelihood, modal, could], hoping)


class Expectations:
    """Earlier hopes and fears, and whether they and other outcomes came as expected. Arrays are by word."""

    def __init__(self, table: HitTable, syntax: Syntax, valence: Integers) -> None:
        self._table = table
        words, is_outcome = table.words, table.is_outcome & (valence != 0)
        follows_past = table.near(table.before(table.marked(Mark.PAST), table.clauses), words, ADVERB_GAP)
        in_past = syntax.is_past_predicate | follows_past | table.is_deed & ~syntax.is_predicate
        is_named = table.names("hope", "fear") & in_past
        expecting = table.before(table.marked(Mark.EXPECTED), table.segments)
        self.is_expected = is_outcome & table.near(expecting, words, MODAL_GAP)
        self.is_earlier = (is_named | self.is_expected) & (valence != 0)

        # A fear can come true only if it was of something to come, as "I was scared when I fell" was not.
        has_content = table.after(table.marked(Mark.WOULD | Mark.FUTURE), table.clauses) != NONE
        looks_ahead = has_content | (valence > 0) | self.is_expected | ~syntax.is_predicate
        # What was hoped or feared is no outcome yet: "I was afraid I would fall and get hurt".
        is_content = table.shares(self.is_earlier, table.segments)
        is_content |= ~table.is_deed & table.shares(self.is_earlier, table.clauses) & ~in_past
        is_danger = (table.role == Role.SAFETY) & (valence < 0)
        self.answer, self.came_true = self._answers(valence, is_outcome & ~is_content & ~is_danger, looks_ahead)
        self.is_answered = self.is_earlier & (self.came_true != 0)

    def _stated(self) -> Integers:
        """For every hit: 1 if it says that something came true, -1 if it says that it did not, and otherwise 0."""
        table = self._table
        stated = np.where(table.roles == Role.CONFIRMATION, table.signs, 0)
        places = np.flatnonzero(stated)
        stated[places[_is_negated(table, places)]] *= -1
        return stated

    def _echoes(self) -> Integers:
        """The same for a bare auxiliary: "and it did", "but she wasn't"."""
        table = self._table
        places = np.flatnonzero(table.marked(Mark.PAST))
        places = places[table.close_phrase(places) & ~table.has(places, Mark.FEELING)]
        echoes = np.zeros(len(table.roles), np.int8)
        echoes[places] = np.where(table.has(places, Mark.DENIAL) | _is_negated(table, places), -1, 1)
        return echoes

    def _answers(self, valence: Integers, is_real: Flags, looks_ahead: Flags) -> tuple[Int64s, Integers]:
        """The hit that tells how each word's prospect ended, and 1 if it came true, -1 if not, or else 0."""
        table = self._table
        words, sentences = table.words, table.sentences
        stated = self._stated()
        told = stated + self._echoes()
        telling = table.after(told != 0, table.texts)
        is_told = (telling != NONE) & (sentences[telling] <= sentences[words] + 1)
        is_told &= (stated[telling] != 0) | looks_ahead & (table.segments[telling] != table.segments[words])

        valences = np.zeros(len(table.roles), np.int8)
        valences[words] = valence
        outcome = table.after(table.among_hits(is_real), sentences)
        agreement = valences[outcome] * valence
        contrast = table.after(table.marked(Mark.CONTRAST), sentences)
        is_contrasted = contrast != NONE
        remark = table.around(stated != 0, table.statements)
        # The first that applies: its condition, the hit that tells, and what it tells.
        answers = [
            (~self.is_earlier, remark, stated[remark]),
            (is_told, telling, told[telling]),
            ((agreement < 0) & (is_contrasted | looks_ahead), outcome, -1),
            ((agreement > 0) & looks_ahead & ~is_contrasted, outcome, 1),
            (is_contrasted & looks_ahead & (agreement == 0), contrast, -1),
        ]
        conditions, places, outcomes = zip(*answers, strict=True)
        return np.select(conditions, places, NONE), np.select(conditions, outcomes, 0)
