"""How negators, intensifiers and contrasts change the hits of one text."""

from typing import Any

from seedlex.matching.automaton import CLAUSE_END, SENTENCE_END, Rules
from seedlex.matching.workspace import IS_WORD, Workspace, break_before
from seedlex.text.kernels import helper, routine
from seedlex.text.unicode import Array


@routine
def reaches(work: Workspace, negator_end: int, token: int, reach: int) -> bool:
    """Whether a negator governs the match that begins at a token."""
    words = 0
    for between in range(negator_end, token + 1):
        if words >= reach or between - negator_end > 4 * reach or break_before(work, between):
            return False
        words += work.traits[between] & IS_WORD
    return True


@helper
def silence_cue(earlier_hits: Array, cue_end: int) -> None:
    """A cue that is an entry too counts only as a cue once it modifies something: "no" complaints, "pretty" bad."""
    place = len(earlier_hits) - 1
    while place >= 0 and earlier_hits[place]["end_token"] >= cue_end:
        if earlier_hits[place]["end_token"] == cue_end:
            earlier_hits[place]["factor"] = 0.0
        place -= 1


@helper
def negation_factor(rules: Rules, sign: int) -> Any:
    return rules.negated_negative if sign < 0 else rules.negated_positive


@routine
def apply_contrast(work: Workspace, rules: Rules, earlier_hits: Array, token: int, tokens: int) -> int:
    """Weaken the hits of this sentence so far, and return the token at which the sentence ends."""
    start = token
    while start > 0 and break_before(work, start) < SENTENCE_END:
        start -= 1
    place = len(earlier_hits) - 1
    while place >= 0 and earlier_hits[place]["token"] >= start:
        earlier_hits[place]["factor"] *= rules.before_contrast
        place -= 1
    end = token + 1
    while end < tokens and break_before(work, end) < SENTENCE_END:
        end += 1
    return end


@routine
def number_clauses(work: Workspace, hits: Array) -> None:
    token = segment = clause = sentence = 0
    for place in range(len(hits)):
        while token < hits[place]["token"]:
            token += 1
            ends = break_before(work, token)
            segment += ends > 0
            clause += ends >= CLAUSE_END
            sentence += ends == SENTENCE_END
        hits[place]["segment"], hits[place]["clause"], hits[place]["sentence"] = segment, clause, sentence
