"""What is only in prospect, and what became of an earlier hope or fear."""

import numpy as np

from seedlex.opinions.emotions.grammar import Mark
from seedlex.opinions.emotions.people import ADVERB_GAP, Syntax
from seedlex.opinions.emotions.reading import NONE, Reading
from seedlex.opinions.emotions.terms import Role
from seedlex.runtime.arrays import Flags, Int64s, Integers

MODAL_GAP = 4  # tokens, as in "will probably be a great"


def _is_negated(reading: Reading, places: Int64s) -> Flags:
    return np.asarray(reading.hits["negated"][places])


def prospect_cue(reading: Reading) -> Int64s:
    """For each word, the hit that makes it a prospect, or NONE."""
    words, clauses = reading.words, reading.clauses
    modal = reading.before(reading.marked(Mark.FUTURE), clauses)
    is_future = reading.near(modal, words, MODAL_GAP) & ~reading.are_capitalised(modal)  # "Will" and "May" are names
    could = reading.before(reading.marked(Mark.POSSIBLE), clauses)
    is_possible = reading.is_event & reading.near(could, words, 0)
    hoping = reading.before(reading.marked(Mark.HOPING), clauses)
    likelihood = reading.before(reading.roles == Role.LIKELIHOOD, clauses)
    is_certain = (reading.signs[likelihood] > 0) & ~_is_negated(reading, likelihood)
    is_hedged = reading.near(likelihood, words, MODAL_GAP) & ~is_certain & ~reading.is_past & ~reading.is_deed
    cases = [reading.is_fixed, is_hedged, is_future & ~is_certain, is_possible]
    return np.select(cases, [NONE, likelihood, modal, could], hoping)


class Expectations:
    """Earlier hopes and fears, and whether they and other outcomes came as expected. Arrays are by word."""

    def __init__(self, reading: Reading, syntax: Syntax, valence: Integers) -> None:
        self._reading = reading
        words, is_outcome = reading.words, reading.is_outcome & (valence != 0)
        follows_past = reading.near(reading.before(reading.marked(Mark.PAST), reading.clauses), words, ADVERB_GAP)
        in_past = syntax.is_past_predicate | follows_past | reading.is_deed & ~syntax.is_predicate
        is_named = reading.names("hope", "fear") & in_past
        expecting = reading.before(reading.marked(Mark.EXPECTED), reading.segments)
        self.is_expected = is_outcome & reading.near(expecting, words, MODAL_GAP)
        self.is_earlier = (is_named | self.is_expected) & (valence != 0)

        # A fear can come true only if it was of something to come, as "I was scared when I fell" was not.
        has_content = reading.after(reading.marked(Mark.WOULD | Mark.FUTURE), reading.clauses) != NONE
        looks_ahead = has_content | (valence > 0) | self.is_expected | ~syntax.is_predicate
        # What was hoped or feared is no outcome yet: "I was afraid I would fall and get hurt".
        is_content = reading.shares(self.is_earlier, reading.segments)
        is_content |= ~reading.is_deed & reading.shares(self.is_earlier, reading.clauses) & ~in_past
        is_danger = (reading.role == Role.SAFETY) & (valence < 0)
        self.answer, self.came_true = self._answers(valence, is_outcome & ~is_content & ~is_danger, looks_ahead)
        self.is_answered = self.is_earlier & (self.came_true != 0)

    def _stated(self) -> Integers:
        """For every hit: 1 if it says that something came true, -1 if it says that it did not, and otherwise 0."""
        reading = self._reading
        stated = np.where(reading.roles == Role.CONFIRMATION, reading.signs, 0)
        places = np.flatnonzero(stated)
        stated[places[_is_negated(reading, places)]] *= -1
        return stated

    def _echoes(self) -> Integers:
        """The same for a bare auxiliary: "and it did", "but she wasn't"."""
        reading = self._reading
        places = np.flatnonzero(reading.marked(Mark.PAST))
        places = places[reading.close_phrase(places) & ~reading.has(places, Mark.FEELING)]
        echoes = np.zeros(len(reading.roles), np.int8)
        echoes[places] = np.where(reading.has(places, Mark.DENIAL) | _is_negated(reading, places), -1, 1)
        return echoes

    def _answers(self, valence: Integers, is_real: Flags, looks_ahead: Flags) -> tuple[Int64s, Integers]:
        """The hit that tells how each word's prospect ended, and 1 if it came true, -1 if not, or else 0."""
        reading = self._reading
        words, sentences = reading.words, reading.sentences
        stated = self._stated()
        told = stated + self._echoes()
        telling = reading.after(told != 0, reading.texts)
        is_told = (telling != NONE) & (sentences[telling] <= sentences[words] + 1)
        is_told &= (stated[telling] != 0) | looks_ahead & (reading.segments[telling] != reading.segments[words])

        valences = np.zeros(len(reading.roles), np.int8)
        valences[words] = valence
        outcome = reading.after(reading.among_hits(is_real), sentences)
        agreement = valences[outcome] * valence
        contrast = reading.after(reading.marked(Mark.CONTRAST), sentences)
        is_contrasted = contrast != NONE
        remark = reading.around(stated != 0, reading.statements)
        # The first that applies: its condition, the hit that tells, and what it tells.
        answers = [
            (~self.is_earlier, remark, stated[remark]),
            (is_told, telling, told[telling]),
            ((agreement < 0) & (is_contrasted | looks_ahead), outcome, -1),
            ((agreement > 0) & looks_ahead & ~is_contrasted, outcome, 1),
            (is_contrasted & looks_ahead & (agreement == 0), contrast, -1),
        ]
        conditions, places, verdicts = zip(*answers, strict=True)
        return np.select(conditions, places, NONE), np.select(conditions, verdicts, 0)
