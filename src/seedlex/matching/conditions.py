"""Whether an entry's conditions hold where it fits a text."""

from typing import Any

from seedlex.matching.automaton import OPENS_CONTEXT, Automaton
from seedlex.matching.candidates import find_candidates
from seedlex.matching.condition_table import IN_SENTENCE, IN_TEXT, SCOPES, UNCASED
from seedlex.matching.cue_table import SENTENCE_END
from seedlex.matching.workspace import IS_WORD, Workspace, break_before, may_match
from seedlex.runtime.arrays import Bytes
from seedlex.runtime.kernels import helper, inlined, int64
from seedlex.text import unicode as u
from seedlex.text.tokeniser import end_of, start_of

_MOST_LETTERS = 62  # of a word, whose capitals are the bits of one integer


@helper
def _capitals(text: Bytes, at: int, end: int) -> tuple[int, int, int]:
    """A bit for each letter of a token that is a capital, the number of its letters, and of those before a wildcard."""
    bits, letters, head = 0, 0, -1
    while at < end and letters < _MOST_LETTERS:
        point, at = u.decode(text, at)
        if point == u.WILDCARD:
            head = letters
        elif u.kind_of(point) == u.LETTER:
            bits, letters = bits | u.is_upper(point) << letters, letters + 1
    return bits, letters, letters if head < 0 else head


@inlined
def _has_capitals(automaton: Automaton, work: Workspace, written: int, first: int, end: int) -> bool:
    """What a wildcard or an inflection adds may have any case."""
    scanner, bounds = work.scanner, automaton.conditions.written_bounds[written:]
    for place in range(end - first):
        wanted, letters, head = _capitals(automaton.conditions.written, bounds[place], bounds[place + 1])
        found, length, _ = _capitals(scanner.text, start_of(scanner, first + place), end_of(scanner, first + place))
        if (wanted ^ found) & (1 << min(head, length)) - 1:
            return False
        if head < letters and wanted >> head != found >> max(length - (letters - head), 0):
            return False
    return True


@inlined
def _window(work: Workspace, condition: Any, first: int, end: int, tokens: int, generation: int) -> tuple[int, int]:
    """The tokens that are near a match."""
    if condition["scope"] == IN_TEXT:
        return 0, tokens
    low, high = first, end
    if condition["scope"] == IN_SENTENCE:
        last = work.windows[IN_SENTENCE]  # a text without punctuation is one sentence, and is walked only once
        if last["is_one_sentence"] and last["low"] <= generation + first and generation + end <= last["high"]:
            return last["low"] - generation, last["high"] - generation
        while low > 0 and break_before(work, low) < SENTENCE_END:
            low -= 1
        high, last["is_one_sentence"] = first + 1, True
        while high < tokens:
            if break_before(work, high) == SENTENCE_END:
                if high >= end:
                    break
                last["is_one_sentence"] = False
            high += 1
        return low, high
    before = after = 0
    while low > 0 and before < condition["words"]:
        low -= 1
        before += work.traits[low] & IS_WORD
    while high < tokens and after < condition["words"]:
        after += work.traits[high] & IS_WORD
        high += 1
    return low, high


@inlined
def _find_contexts(automaton: Automaton, work: Workspace, scope: int, low: int, high: int, tokens: int) -> None:
    """Note the first start and the last end of each context that reaches into a window."""
    work.windows[scope]["number"] += 1
    number = work.windows[scope]["number"]
    for token in range(max(low - automaton.conditions.longest + 1, 0), high):
        if not work.traits[token] & OPENS_CONTEXT:
            continue
        for candidate in range(find_candidates(automaton, work, work.context_paths, token, tokens)):
            path = work.context_paths[candidate]
            context, end = automaton.nodes[path["node"]]["context"], int64(path["end"])
            if context and end > low and may_match(automaton, work, token, end):
                seen = work.contexts[context * SCOPES + scope]
                if seen["window"] != number:
                    seen["window"], seen["start"], seen["end"] = number, token, end
                seen["end"] = max(seen["end"], end)


@helper
def holds(
    automaton: Automaton, work: Workspace, number: int, first: int, end: int, tokens: int, generation: int
) -> bool:
    """Whether a condition holds for a match. What lies wholly inside the match is not near it."""
    condition = automaton.conditions.records[number]
    if condition["written"] != UNCASED and not _has_capitals(automaton, work, condition["written"], first, end):
        return False
    if condition["low"] == condition["high"]:
        return True
    scope, window = condition["scope"], work.windows[condition["scope"]]
    low, high = _window(work, condition, first, end, tokens, generation)
    if window["low"] != generation + low or window["high"] != generation + high:
        window["low"], window["high"] = generation + low, generation + high
        _find_contexts(automaton, work, scope, low, high, tokens)
    for test in automaton.conditions.tests[condition["low"] : condition["high"]]:
        is_near = False
        for context in automaton.conditions.members[test["low"] : test["high"]]:
            seen = work.contexts[context * SCOPES + scope]
            is_near |= seen["window"] == window["number"] and (seen["start"] < first or seen["end"] > end)
        if is_near != (test["wanted"] != 0):
            return False
    return True
