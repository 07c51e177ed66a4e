"""A quick test that spares nearly all texts from having their language identified one by one."""

from seedlex.matching.automaton import Automaton
from seedlex.matching.cue_table import FOREIGN_MARKER, MARKER
from seedlex.matching.scopes import roles_of
from seedlex.matching.workspace import IS_WORD, Workspace
from seedlex.runtime.kernels import helper
from seedlex.text.tokeniser import first_point
from seedlex.text.unicode import UNSPACED, kind_of

_TOKENS_SAMPLED = 48  # at the start of a text
_MANY_WORDS = 14  # so many without a marker word are suspect in themselves
_LONG_TEXT = 32  # words; a quoted title can give such a text one marker word, so it needs two
_PUNCTUATION_LEAD = 0xE2  # the first byte of a curly apostrophe in UTF-8
_FIRST_LEAD = 0xC3  # the lowest first byte of a letter beyond ASCII


@helper
def _has_letter_beyond_ascii(work: Workspace, tokens: int) -> bool:
    scanner = work.scanner
    for token in range(tokens):
        if work.traits[token] & IS_WORD:
            for byte in scanner.text[scanner.starts[token] : scanner.ends[token]]:
                if byte >= _FIRST_LEAD and byte != _PUNCTUATION_LEAD:
                    return True
    return False


@helper
def _begins_unspaced(work: Workspace, tokens: int) -> bool:
    """Whether the first word, which may follow a quotation mark or a bracket, is of a script without spaces."""
    for token in range(tokens):
        if work.traits[token] & IS_WORD:
            return bool(kind_of(first_point(work.scanner, token)) == UNSPACED)
    return False


@helper
def may_be_foreign(automaton: Automaton, work: Workspace, tokens: int, words: int, is_ascii: bool) -> bool:
    """Whether a text lacks the marker words of the language that it was read in, and shows a sign of another."""
    sampled, wanted, seen = min(tokens, _TOKENS_SAMPLED), 2 if words >= _LONG_TEXT else 1, 0
    for token in range(sampled):
        roles = roles_of(automaton, work, token)
        seen |= roles
        if roles & MARKER:
            wanted -= 1
            if not wanted:
                return False
    if seen & FOREIGN_MARKER:
        return True
    # Only Chinese and Japanese share their characters, and each has marker words against the other.
    if automaton.rules.unspaced and _begins_unspaced(work, sampled):
        return False
    return words >= _MANY_WORDS or (not is_ascii and _has_letter_beyond_ascii(work, sampled))
