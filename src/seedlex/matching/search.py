"""The search kernel: the lecture's `extractAttributes`, with a trie in place of its loop over span lengths."""

from typing import Any

from seedlex.matching.automaton import ALL, PER_CATEGORY, Automaton
from seedlex.matching.candidates import find_candidates
from seedlex.matching.conditions import holds
from seedlex.matching.cue_table import IDIOM
from seedlex.matching.language_prefilter import may_be_foreign
from seedlex.matching.modifiers import apply_modifiers, apply_negators, number_clauses
from seedlex.matching.scopes import NOWHERE, find_closer
from seedlex.matching.workspace import IS_WORD, Workspace, advance_generation, look_up_tokens
from seedlex.runtime.arrays import Bytes, Int64s, Records
from seedlex.runtime.kernels import helper, inlined, int64, kernel
from seedlex.text.tokeniser import end_of, scan, start_of
from seedlex.text.unicode import count_characters

NO_ROOM = -1
_EVERY_CATEGORY = 0  # the lane before those of the categories


@inlined
def _read_cue(automaton: Automaton, work: Workspace, candidates: int, tokens: int, cue: Any) -> None:
    """Fill in the longest cue among the candidates. Its `kinds` stay 0 if there is none."""
    cue["kinds"], cue["closer"] = 0, NOWHERE
    for candidate in range(candidates):
        path = work.paths[candidate]
        number, end = automaton.nodes[path["node"]]["cue"], int64(path["end"])
        if cue["kinds"] and end < cue["end_token"]:
            break
        if not number or path["inflected"]:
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
def _wins(overlap: int, claim: Any, now: int, span: int, node: int) -> Any:
    """The overlap rule: a candidate takes its lane if no earlier or better one holds it."""
    if overlap == ALL:
        return True
    if now >= claim["until"]:
        claim["until"], claim["node"] = now + span, node
    return claim["until"] == now + span and claim["node"] == node


@helper
def _start_hit(hit: Any, entry: Any, first: int, end: int, counted: bool, displaced: bool, repeats: bool) -> None:
    """Fill in a hit as it is before cues apply."""
    hit["token"], hit["end_token"], hit["row"], hit["factor"] = first, end, entry["row"], 1.0
    hit["counted"], hit["displaced"], hit["repeats"] = counted, displaced, repeats
    hit["sign"], hit["polar"] = entry["sign"], (entry["sign"] != 0) & (not displaced)
    hit["emoticon"], hit["negative_form"] = entry["emoticon"], entry["negative_form"]
    hit["negated"] = hit["wished"] = hit["unreal"] = hit["maybe_foreign"] = False


@helper
def _select(automaton: Automaton, work: Workspace, hits: Records, tokens: int, openers: int) -> tuple[int, ...]:
    """Write the hits and cues of the scanned text.

    Returns the number of hits or NO_ROOM, of displaced ones after those, of words that counted ones cover, and of cues.
    """
    overlap, shared, generation = automaton.rules.overlap, work.lanes[_EVERY_CATEGORY], advance_generation(work, tokens)
    count = displaced = cues = shield_end = cue_end = phrase_end = covered = covered_to = 0
    for opener in range(openers):
        first = int64(work.openers[opener])
        now, shielded, shortest, has_cue = generation + first, first < shield_end, 0, False
        candidates = find_candidates(automaton, work, work.paths, first, tokens)
        for candidate in range(candidates):
            node, end = int64(work.paths[candidate]["node"]), int64(work.paths[candidate]["end"])
            has_cue |= automaton.nodes[node]["cue"] != 0
            last_category = last_id = NOWHERE
            for place in range(automaton.nodes[node]["low"], automaton.nodes[node]["high"]):
                entry = automaton.entries[place]
                if entry["condition"] and not holds(
                    automaton, work, int64(entry["condition"]), first, end, tokens, generation
                ):
                    continue
                own = work.lanes[entry["category"] + 1]
                if entry["rejected"]:
                    # It hides whatever lies inside it, and vaguer entries of its category on the same span.
                    shield_end, shortest = max(shield_end, end), max(shortest, end)
                    own["rejected_at"] = now
                    continue
                if shielded or end < shortest:
                    continue
                if shortest and (own["rejected_at"] == now or shared["rejected_at"] == now):
                    continue
                repeats = entry["category"] == last_category
                if repeats and entry["id"] == last_id:  # another of its conditions held
                    continue
                last_category, last_id = int64(entry["category"]), int64(entry["id"])
                lane = own if overlap == PER_CATEGORY else shared
                counts = not entry["hint"] and _wins(overlap, lane["without_hints"], now, end - first, node)
                weighs = _wins(overlap, lane["with_hints"], now, end - first, node)
                if count + displaced == len(hits):
                    return NO_ROOM, 0, 0, 0
                if weighs:
                    _start_hit(hits[count], entry, first, end, counts, False, repeats)
                    count += 1
                    if entry["sign"]:
                        phrase_end = max(phrase_end, end)
                elif counts:
                    _start_hit(work.displaced[displaced], entry, first, end, True, True, repeats)
                    displaced += 1
                if counts:
                    for token in range(max(covered_to, first), end):
                        covered += work.traits[token] & IS_WORD
                    covered_to = max(covered_to, end)
        if has_cue and first >= cue_end:
            if cues == len(work.cues):
                return NO_ROOM, 0, 0, 0
            cue = work.cues[cues]
            _read_cue(automaton, work, candidates, tokens, cue)
            # A polar phrase that goes on past a cue, such as "not worth it", has taken that cue into account.
            if cue["kinds"] and phrase_end <= cue["end_token"]:
                cue["token"], cue["hits_before"] = first, count
                cues, cue_end = cues + 1, cue["end_token"]
    for place in range(displaced):
        hits[count + place] = work.displaced[place]
    return count, displaced, covered, cues


@helper
def _place(work: Workspace, hits: Records, doc: int, is_ascii: bool) -> None:
    """Give hits their offsets."""
    scanner = work.scanner
    byte = character = 0
    for hit in hits:
        start, end = start_of(scanner, int64(hit["token"])), end_of(scanner, hit["end_token"] - 1)
        hit["doc"], hit["first_byte"], hit["last_byte"], hit["variant"] = doc, start, end, False
        if is_ascii:
            hit["start"], hit["end"] = start, end
        else:
            if start < byte:  # the displaced hits begin
                byte = character = 0
            character, byte = character + count_characters(scanner.text, byte, start), start
            hit["start"], hit["end"] = character, character + count_characters(scanner.text, start, end)


@kernel
def search(
    work: Workspace, data: Bytes, offsets: Int64s, tallies: Int64s, with_clauses: bool, with_factors: bool
) -> int:
    """Fill `work.hits` and return their number, or NO_ROOM. A row of `tallies` gets a text's words, all and covered."""
    automaton, count = work.automaton, 0
    for doc in range(len(offsets) - 1):
        tokens, is_ascii, web_roles = scan(work.scanner, data, offsets[doc], offsets[doc + 1])
        tokens, words, openers = look_up_tokens(automaton, work, tokens, web_roles, with_factors)
        if openers < 0:
            return NO_ROOM
        found, displaced, covered, cues = _select(automaton, work, work.hits[count:], tokens, openers)
        if found == NO_ROOM:
            return NO_ROOM
        if found and cues:
            apply_negators(automaton, work, work.hits[count : count + found], work.cues[:cues], tokens)
            if with_factors:
                apply_modifiers(automaton, work, work.hits[count : count + found], work.cues[:cues], tokens)
        found += displaced
        hits = work.hits[count : count + found]
        tallies[doc, 0], tallies[doc, 1] = words, covered
        _place(work, hits, doc, is_ascii)
        if found and automaton.rules.flags_foreign and may_be_foreign(automaton, work, tokens, words, is_ascii):
            for hit in hits:
                hit["maybe_foreign"] = True
        if with_clauses:
            number_clauses(work, hits)
        count += found
    return count
