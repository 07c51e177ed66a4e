"""The entries and cues that fit a text from one token on: a walk in the trie of token symbols."""

from typing import Any

from seedlex.matching.automaton import FIRST, LITERAL, LOOSE, SECOND, TIGHT, Automaton
from seedlex.matching.workspace import Workspace, may_match, own_symbols_end, symbols_end, symbols_start
from seedlex.runtime.arrays import Records
from seedlex.runtime.kernels import helper, inlined, int64
from seedlex.text.tokeniser import is_tight
from seedlex.text.trie import child


@inlined
def find_candidates(automaton: Automaton, work: Workspace, paths: Records, first: int, tokens: int) -> int:
    """Put the nodes that fit from a token on at the head of `paths`, the best first. Returns their number."""
    place = symbols_start(work, first)
    may_begin_phrase = work.flags[first] & FIRST and work.flags[first + 1] & SECOND
    if may_begin_phrase or symbols_end(work, first) > place + 1:
        return _walk(automaton, work, paths, first, tokens)
    path = paths[0]
    path["node"], path["end"] = automaton.symbols[work.pool[place]]["first"], first + 1
    path["inflected"] = place >= own_symbols_end(work, first)
    return 1


@helper
def _set_path(path: Any, node: int, end: int, inflected: bool) -> None:
    path["node"], path["end"], path["inflected"] = node, end, inflected


@helper
def _priority(automaton: Automaton, node: int, end: int, inflected: bool) -> Any:
    """Longer is better. Then an entry that the text spells out beats one that it inflects, and that beats wildcards."""
    rank = automaton.nodes[node]["rank"]
    return end, rank >= LITERAL and not inflected, rank


@helper
def _walk(automaton: Automaton, work: Workspace, paths: Records, first: int, tokens: int) -> int:
    """Depth first. The paths that are still open stand at the top of `paths`."""
    found, top = 0, len(paths)
    for place in range(symbols_start(work, first), symbols_end(work, first)):
        if automaton.symbols[work.pool[place]]["first"]:
            top -= 1
            node = int64(automaton.symbols[work.pool[place]]["first"])
            _set_path(paths[top], node, first + 1, place >= own_symbols_end(work, first))
    while top < len(paths):
        node, end, inflected = int64(paths[top]["node"]), int64(paths[top]["end"]), paths[top]["inflected"]
        top += 1
        reached = automaton.nodes[node]
        is_end = reached["high"] > reached["low"] or reached["cue"] or reached["context"]
        if is_end and may_match(automaton, work, first, end):
            place, priority = found, _priority(automaton, node, end, inflected)
            while place:
                other = paths[place - 1]
                if _priority(automaton, int64(other["node"]), int64(other["end"]), other["inflected"]) >= priority:
                    break
                paths[place] = other
                place -= 1
            _set_path(paths[place], node, end, inflected)
            found += 1
        if reached["goes_on"] and end < tokens:
            lemmas_from, gaps = own_symbols_end(work, end), reached["goes_on"]
            if gaps & TIGHT and not is_tight(work.scanner, end):
                gaps &= LOOSE
            for place in range(symbols_start(work, end), symbols_end(work, end)):
                for tight in range(0 if gaps & LOOSE else 1, 2 if gaps & TIGHT else 1):
                    following = child(automaton.edges, node, 2 * work.pool[place] + tight)
                    if following:
                        top -= 1
                        _set_path(paths[top], following, end + 1, inflected or place >= lemmas_from)
    return found
