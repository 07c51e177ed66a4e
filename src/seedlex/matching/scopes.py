"""How far a cue reaches: over a few words, along a list, or back to what precedes it."""

from typing import Any

from seedlex.matching.automaton import Automaton
from seedlex.matching.cue_table import (
    ALTERNATIVE,
    BRACKET,
    CLAUSE_END,
    CLAUSE_WORD,
    COMMA,
    DEFINITE,
    FILLER,
    FUNCTION_WORD,
    OPENS_ASIDE,
    SENTENCE_END,
)
from seedlex.matching.workspace import IS_WORD, Workspace, break_before, own_symbols_end, symbols_start
from seedlex.runtime.kernels import helper, inlined

NOWHERE = -1
TOKENS_PER_WORD = 4  # marks and emoji use up no reach, but a cue does not pass a long run of them
_LONGEST_ITEM = 3  # words in an item of a list
_LONGEST_LAST_ITEM = 2  # words; nothing marks where a list ends
_LONGEST_ASIDE = 6  # words
_LONGEST_LIST = 40  # tokens


@helper
def roles_of(automaton: Automaton, work: Workspace, token: int) -> Any:
    roles = 0
    for place in range(symbols_start(work, token), own_symbols_end(work, token)):
        roles |= automaton.symbols[work.pool[place]]["roles"]
    return roles


@inlined
def _break_in_scope(work: Workspace, start: int, token: int) -> Any:
    """The break before a token in a scope. A cue's own last word, as in "anything but", does not end its scope."""
    ends = break_before(work, token)
    return 0 if token == start and ends < SENTENCE_END else ends


@helper
def reach_end(work: Workspace, start: int, limit: int, reach: int) -> int:
    """The first token from `start` on that lies past `reach` words or past a break, or else `limit`."""
    words, limit = 0, min(limit, start + TOKENS_PER_WORD * reach + 1)
    for token in range(start, limit):
        if words >= reach or _break_in_scope(work, start, token):
            return token
        words += work.traits[token] & IS_WORD
    return limit


@inlined
def find_closer(automaton: Automaton, work: Workspace, start: int, tokens: int, closers: int) -> int:
    """The word that closes a gap which opens at `start`, as "pas" does after "ne", or NOWHERE."""
    for token in range(start, reach_end(work, start, tokens, automaton.rules.reach + 1)):
        if roles_of(automaton, work, token) & closers:
            return token
    return NOWHERE


@inlined
def after_aside(automaton: Automaton, work: Workspace, cue: Any, tokens: int) -> Any:
    """Where the scope of a negator begins: past an aside, as in "was not, to be fair, clean", or else at its end."""
    start = cue["end_token"]
    if start + 1 >= tokens or not roles_of(automaton, work, start) & (COMMA | BRACKET):
        return start
    opens_clause = cue["token"] == 0 or break_before(work, cue["token"])  # "No, to be fair, good"
    if opens_clause or not roles_of(automaton, work, start + 1) & OPENS_ASIDE:
        return start
    for token in range(start + 2, min(start + 2 + _LONGEST_ASIDE, tokens - 1)):
        if not work.traits[token] & IS_WORD:
            return token + 1 if roles_of(automaton, work, token) & (COMMA | BRACKET) else start
    return start


@inlined
def list_end(automaton: Automaton, work: Workspace, joint: int, limit: int) -> int:
    """Where a list of alternatives ends that goes on at `joint`, as in ", stains or bugs". Without one, `joint`."""
    end, item_words, is_last = joint, 0, False
    for token in range(joint, min(limit, joint + _LONGEST_LIST)):
        roles = roles_of(automaton, work, token)
        if roles & ALTERNATIVE:
            item_words, is_last = 0, True
        elif roles & COMMA and not is_last:
            item_words = 0
        elif token == joint or not work.traits[token] & IS_WORD or roles & CLAUSE_WORD:
            break
        else:
            item_words += 1
            if item_words > (_LONGEST_LAST_ITEM if is_last else _LONGEST_ITEM):
                break
            if break_before(work, token) and not roles_of(automaton, work, token - 1) & (COMMA | ALTERNATIVE):
                break
            if is_last:
                end = token + 1
    return end


@inlined
def unreal_end(automaton: Automaton, work: Workspace, start: int, limit: int) -> int:
    """Where a wish ends. It passes the "and" of "clean and quiet", but not that of "and the bed" or "and we"."""
    reach = automaton.rules.wish_reach
    words, limit = 0, min(limit, start + TOKENS_PER_WORD * reach + 1)
    for token in range(start, limit):
        ends = _break_in_scope(work, start, token)
        if (
            words >= reach
            or ends >= CLAUSE_END
            or (ends and roles_of(automaton, work, token) & (CLAUSE_WORD | DEFINITE))
        ):
            return token
        words += work.traits[token] & IS_WORD
    return limit


@inlined
def reaches_back(work: Workspace, match_end: int, negator: int, reach: int) -> bool:
    """Whether a negator that begins at a token governs the match that ends before it."""
    return reach_end(work, match_end, negator + 1, reach) > negator


@helper
def is_predicate(automaton: Automaton, work: Workspace, match_end: int, negator: int) -> Any:
    """Whether a match is what its clause says ("gefällt mir nicht"), and no attribute ("der nette Wirt kam nicht")."""
    return match_end == negator or roles_of(automaton, work, match_end) & (FUNCTION_WORD | FILLER) != 0
