"""The search kernel: the lecture's `extractAttributes`, with a trie in place of its loop over span lengths."""

from typing import Any

from seedlex.matching.automaton import ALL, FIRST, LITERAL, LOOSE, PER_CATEGORY, SECOND, TIGHT, Automaton
from seedlex.matching.cue_table import IDIOM
from seedlex.matching.doubt import may_be_foreign
from seedlex.matching.modifiers import apply_modifiers, apply_negators, number_clauses
from seedlex.matching.scopes import NOWHERE, find_closer
from seedlex.matching.workspace import IS_WORD, Workspace, classify, may_match, own_symbols, pooled, tick
from seedlex.runtime.arrays import Bytes, Int64s, Records
from seedlex.runtime.kernels import bare_kernel, helper, routine
from seedlex.text.tokeniser import is_tight, scan
from seedlex.text.trie import child
from seedlex.text.unicode import count_characters

NO_ROOM = -1

# Columns of `Workspace.lanes`.
_WITHOUT_HINTS = 0  # the clock at which the lane is free, and then the node that took it
_WITH_HINTS = 2
_REJECTED_AT = 4
_EVERY_CATEGORY = 0  # the lane before those of the categories

# Columns of `Workspace.paths`.
_NODE = 0
_END = 1
_INFLECTED = 2


@helper
def _set_path(work: Workspace, row: int, node: int, end: int, inflected: int) -> None:
    work.paths[row, _NODE], work.paths[row, _END], work.paths[row, _INFLECTED] = node, end, inflected


@helper
def _merit(automaton: Automaton, node: int, end: int, inflected: int) -> Any:
    """Longer is better. Then an entry that the text spells out beats one that it inflects, and that beats wildcards."""
    rank = automaton.nodes[node]["rank"]
    return end, rank >= LITERAL and not inflected, rank


@helper
def _candidates(automaton: Automaton, work: Workspace, first: int, tokens: int) -> int:
    """Put the nodes that fit from a token on at the head of `paths`, the best first."""
    paths, nodes = work.paths, automaton.nodes
    found, top = 0, len(paths)
    symbols, lemmas_from = pooled(work, first), own_symbols(work, first).stop
    if len(symbols) == 1 and not (work.flags[first] & FIRST and work.flags[first + 1] & SECOND):  # as nearly always
        node = automaton.symbols[work.pool[symbols.start]]["first"]
        _set_path(work, 0, node, first + 1, symbols.start >= lemmas_from)
        return 1
    for place in symbols:
        node = automaton.symbols[work.pool[place]]["first"]
        if node:
            top -= 1
            _set_path(work, top, node, first + 1, place >= lemmas_from)
    while top < len(paths):
        node, end, inflected = paths[top, _NODE], paths[top, _END], paths[top, _INFLECTED]
        top += 1
        if (nodes[node]["high"] > nodes[node]["low"] or nodes[node]["cue"]) and may_match(work, first, end):
            place, merit = found, _merit(automaton, node, end, inflected)
            while place:
                other = paths[place - 1, _NODE], paths[place - 1, _END], paths[place - 1, _INFLECTED]
                if _merit(automaton, *other) >= merit:
                    break
                _set_path(work, place, *other)
                place -= 1
            _set_path(work, place, node, end, inflected)
            found += 1
        if nodes[node]["goes_on"] and end < tokens:
            lemmas_from, gaps = own_symbols(work, end).stop, nodes[node]["goes_on"]
            if gaps & TIGHT and not is_tight(work.scanner, end):
                gaps &= LOOSE
            for place in pooled(work, end):
                for tight in range(0 if gaps & LOOSE else 1, 2 if gaps & TIGHT else 1):
                    following = child(automaton.edges, node, 2 * work.pool[place] + tight)
                    if following:
                        top -= 1
                        _set_path(work, top, following, end + 1, inflected or place >= lemmas_from)
    return found


@helper
def _read_cue(automaton: Automaton, work: Workspace, candidates: int, tokens: int, cue: Any) -> None:
    """Fill in the longest cue among the candidates. Its `kinds` stay 0 if there is none."""
    cue["kinds"], cue["closer"] = 0, NOWHERE
    for candidate in range(candidates):
        number, end = automaton.nodes[work.paths[candidate, _NODE]]["cue"], work.paths[candidate, _END]
        if cue["kinds"] and end < cue["end_token"]:
            break
        if not number or work.paths[candidate, _INFLECTED]:
            continue
        listed = automaton.cues[number]
        kinds = listed["kinds"]
        if listed["closers"]:
            closer = find_closer(automaton, work, end, tokens, listed["closers"])
            if closer != NOWHERE:
                kinds, cue["closer"] = listed["gapped_kinds"], closer
        if not cue["kinds"]:
            cue["end_token"], cue["factor"] = end, listed["factor"]
        cue["kinds"] |= kinds
    if cue["kinds"] & IDIOM:
        cue["kinds"] = IDIOM


@helper
def _wins(automaton: Automaton, work: Workspace, own_lane: int, column: int, now: int, span: int, node: int) -> Any:
    """The overlap rule: a candidate takes its lane if no earlier or better one holds it."""
    if automaton.rules.overlap == ALL:
        return True
    lane = own_lane if automaton.rules.overlap == PER_CATEGORY else _EVERY_CATEGORY
    if now >= work.lanes[lane, column]:
        work.lanes[lane, column], work.lanes[lane, column + 1] = now + span, node
    return work.lanes[lane, column] == now + span and work.lanes[lane, column + 1] == node


@helper
def _start_hit(hit: Any, entry: Any, first: int, end: int, counted: bool, displaced: bool) -> None:
    """Fill in a hit as it is before cues apply."""
    hit["token"], hit["end_token"], hit["row"], hit["factor"] = first, end, entry["row"], 1.0
    hit["counted"], hit["displaced"] = counted, displaced
    hit["sign"], hit["polar"] = entry["sign"], (entry["sign"] != 0) & (not displaced)
    hit["emoticon"], hit["negative_form"] = entry["emoticon"], entry["negative_form"]
    hit["negated"] = hit["wished"] = hit["unreal"] = hit["doubted"] = False


@routine
def _select(
    automaton: Automaton, work: Workspace, hits: Records, tokens: int, openers: int, with_factors: bool
) -> tuple[int, int]:
    """Write the hits of the scanned text. Returns their number or NO_ROOM, and the words that counted ones cover."""
    lanes, clock = work.lanes, tick(work, tokens)
    count = displaced = cues = shield_end = cue_end = phrase_end = covered = covered_to = 0
    for first in work.openers[:openers]:
        now, shielded, shortest, has_cue = clock + first, first < shield_end, 0, False
        candidates = _candidates(automaton, work, first, tokens)
        for candidate in range(candidates):
            node, end = work.paths[candidate, _NODE], work.paths[candidate, _END]
            has_cue |= automaton.nodes[node]["cue"] != 0
            for place in range(automaton.nodes[node]["low"], automaton.nodes[node]["high"]):
                entry = automaton.entries[place]
                lane = entry["category"] + 1
                if entry["rejected"]:
                    # It hides whatever lies inside it, and vaguer entries of its category on the same span.
                    shield_end, shortest = max(shield_end, end), max(shortest, end)
                    lanes[lane, _REJECTED_AT] = now
                    continue
                if shielded or end < shortest:
                    continue
                if shortest and (lanes[lane, _REJECTED_AT] == now or lanes[_EVERY_CATEGORY, _REJECTED_AT] == now):
                    continue
                counts = not entry["hint"] and _wins(automaton, work, lane, _WITHOUT_HINTS, now, end - first, node)
                weighs = _wins(automaton, work, lane, _WITH_HINTS, now, end - first, node)
                if count + displaced == len(hits):
                    return NO_ROOM, 0
                if weighs:
                    _start_hit(hits[count], entry, first, end, counts, False)
                    count += 1
                    if entry["sign"]:
                        phrase_end = max(phrase_end, end)
                elif counts:
                    _start_hit(work.displaced[displaced], entry, first, end, True, True)
                    displaced += 1
                if counts:
                    for token in range(max(covered_to, first), end):
                        covered += work.traits[token] & IS_WORD
                    covered_to = max(covered_to, end)
        if has_cue and first >= cue_end:
            if cues == len(work.cues):
                return NO_ROOM, 0
            cue = work.cues[cues]
            _read_cue(automaton, work, candidates, tokens, cue)
            # A polar phrase that goes on past a cue, such as "not worth it", has taken that cue into account.
            if cue["kinds"] and phrase_end <= cue["end_token"]:
                cue["token"], cue["hits_before"] = first, count
                cues, cue_end = cues + 1, cue["end_token"]
    if count and cues:
        apply_negators(automaton, work, hits[:count], work.cues[:cues], tokens)
        if with_factors:
            apply_modifiers(automaton, work, hits[:count], work.cues[:cues], tokens)
    for place in range(displaced):
        hits[count + place] = work.displaced[place]
    return count + displaced, covered


@routine
def _place(work: Workspace, hits: Records, doc: int, is_ascii: bool) -> None:
    """Give hits their offsets."""
    scanner = work.scanner
    byte = character = 0
    for hit in hits:
        start, end = scanner.starts[hit["token"]], scanner.ends[hit["end_token"] - 1]
        hit["doc"], hit["first_byte"], hit["last_byte"], hit["variant"] = doc, start, end, False
        if is_ascii:
            hit["start"], hit["end"] = start, end
        else:
            if start < byte:  # the displaced hits begin
                byte = character = 0
            character, byte = character + count_characters(scanner.text, byte, start), start
            hit["start"], hit["end"] = character, character + count_characters(scanner.text, start, end)


@bare_kernel
def search(
    automaton: Automaton,
    work: Workspace,
    data: Bytes,
    offsets: Int64s,
    tallies: Int64s,
    with_clauses: bool,
    with_factors: bool,
) -> int:
    """Fill `work.hits` and return their number, or NO_ROOM. A row of `tallies` gets a text's words, all and covered."""
    count = 0
    for doc in range(len(offsets) - 1):
        tokens, is_ascii, is_web = scan(work.scanner, data, offsets[doc], offsets[doc + 1])
        tokens, words, openers = classify(automaton, work, tokens, is_web, with_factors)
        if openers < 0:
            return NO_ROOM
        found, covered = _select(automaton, work, work.hits[count:], tokens, openers, with_factors)
        if found == NO_ROOM:
            return NO_ROOM
        hits = work.hits[count : count + found]
        tallies[doc, 0], tallies[doc, 1] = words, covered
        _place(work, hits, doc, is_ascii)
        if found and automaton.rules.doubts and may_be_foreign(automaton, work, tokens, words, is_ascii):
            for hit in hits:
                hit["doubted"] = True
        if with_clauses:
            number_clauses(work, hits)
        count += found
    return count
