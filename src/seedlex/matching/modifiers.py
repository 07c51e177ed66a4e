"""How the cues of one text change its hits: negation first, then wishes, intensity and contrast."""

from typing import Any

from seedlex.matching.automaton import Automaton, Rules
from seedlex.matching.cue_table import (
    CLAUSE_END,
    CLAUSE_NEGATOR,
    CLAUSE_WORD,
    CLOSE_NEGATOR,
    COMMA,
    CONTRAST,
    COORDINATOR,
    DEFINITE,
    FILLER,
    IDIOM,
    INTENSIFIER,
    NEGATED_FORM,
    NEGATING,
    NEGATING_SUFFIX,
    NEGATOR,
    OPENS_OBJECT,
    SENTENCE_END,
    SHORTFALL,
    SUPPOSITION,
    TRAILING_NEGATOR,
    UNREAL,
)
from seedlex.matching.scopes import (
    NOWHERE,
    TOKENS_PER_WORD,
    after_aside,
    is_predicate,
    list_end,
    reach_end,
    reaches_back,
    roles_of,
    unreal_end,
)
from seedlex.matching.workspace import IS_WORD, Workspace, break_before
from seedlex.runtime.arrays import Records
from seedlex.runtime.kernels import helper, inlined, int64
from seedlex.text.tokeniser import is_tight


@helper
def _first_from(hits: Records, place: int, token: int) -> int:
    """The first hit, from `place` on, that begins at a token or after it."""
    while place < len(hits) and hits[place]["token"] < token:
        place += 1
    return place


@helper
def _discount_cue(hits: Records, cue: Any) -> None:
    """A cue that is an entry too counts only as a cue once it modifies something: "no" complaints, "pretty" bad."""
    place = _first_from(hits, cue["hits_before"], cue["end_token"]) - 1
    while place >= 0 and hits[place]["end_token"] >= cue["end_token"]:
        if hits[place]["end_token"] == cue["end_token"]:
            hits[place]["factor"] = 0.0
        place -= 1


@helper
def _flip(rules: Rules, hit: Any) -> None:
    if not hit["negated"]:
        hit["negated"] = True
        hit["factor"] *= rules.negated_negative if hit["sign"] < 0 else rules.negated_positive


@helper
def _negate(rules: Rules, hits: Records, place: int, cue: Any) -> None:
    if not hits[place]["emoticon"]:
        _flip(rules, hits[place])
        if hits[place]["polar"]:
            _discount_cue(hits, cue)


@helper
def _negate_span(rules: Rules, hits: Records, cue: Any, start: int, end: int) -> int:
    """Negate the hits that begin in a span after a cue. Returns the last of them, or NOWHERE."""
    last, place = NOWHERE, _first_from(hits, cue["hits_before"], start)
    while place < len(hits) and hits[place]["token"] < end:
        _negate(rules, hits, place, cue)
        last, place = place, place + 1
    return last


@helper
def _negate_ahead(automaton: Automaton, work: Workspace, hits: Records, cue: Any, start: int, limit: int) -> bool:
    """Negate the hits in the next few words and in a list that they begin. Returns whether there were any."""
    rules, place = automaton.rules, _first_from(hits, cue["hits_before"], start)
    if place == len(hits) or hits[place]["token"] > start + TOKENS_PER_WORD * rules.reach:
        return False
    end = reach_end(work, start, limit, rules.reach)
    last = _negate_span(rules, hits, cue, start, end)
    joint = end - 1 if roles_of(automaton, work, end - 1) & (COMMA | COORDINATOR) else end
    if joint > start:
        place, end = _first_from(hits, place, end), list_end(automaton, work, joint, limit)
        while place < len(hits) and hits[place]["token"] < end:
            # The items of a list are alike. "No complaints, great food or drink" is none.
            if last == NOWHERE or hits[place]["sign"] * hits[last]["sign"] >= 0:
                _negate(rules, hits, place, cue)
            place += 1
    return last != NOWHERE


@inlined
def _negate_clause(automaton: Automaton, work: Workspace, hits: Records, cue: Any, limit: int) -> None:
    """Negate what a clause says, but not its subject: "I don't think the friendly waiter was honest"."""
    end = reach_end(work, cue["end_token"], limit, automaton.rules.clause_reach)
    first = _first_from(hits, cue["hits_before"], cue["end_token"])
    beyond = _first_from(hits, first, end)
    for place in range(first, beyond):
        before = hits[place]["token"] - 1
        # "Is the best" says something, and "with all the great food" takes it for granted.
        is_said = before == cue["end_token"] or roles_of(automaton, work, before - 1) & CLAUSE_WORD
        is_last = hits[place]["token"] == hits[beyond - 1]["token"]
        if (is_said and is_last) or not roles_of(automaton, work, before) & DEFINITE:
            _negate(automaton.rules, hits, place, cue)


@inlined
def _negate_stem(rules: Rules, work: Workspace, hits: Records, cue: Any) -> None:
    """Negate the hits before a suffix: "stress-free". Without a hyphen, the cue must name its stem too."""
    suffix = cue["end_token"] - 1
    if suffix > cue["token"] or is_tight(work.scanner, suffix):
        _discount_cue(hits, cue)
        place = cue["hits_before"] - 1
        while place >= 0 and hits[place]["end_token"] >= suffix:
            if hits[place]["end_token"] == suffix:
                _negate(rules, hits, place, cue)
            place -= 1


@helper
def _last_before(hits: Records, cue: Any) -> int:
    """The last hit that begins before a cue, or NOWHERE."""
    place: int = cue["hits_before"] - 1
    while place >= 0 and hits[place]["token"] >= cue["token"]:
        place -= 1
    return place


@helper
def _negate_back(automaton: Automaton, work: Workspace, hits: Records, cue: Any, place: int) -> None:
    """Negate a hit before a cue, those that overlap it, and those that it is listed with."""
    start = hits[place]["token"]
    while place >= 0:
        end = int64(hits[place]["end_token"])
        if end <= start and not (end + 1 == start and roles_of(automaton, work, end) & COORDINATOR):
            break
        _negate(automaton.rules, hits, place, cue)
        start, place = hits[place]["token"], place - 1


@inlined
def _governed_before(automaton: Automaton, work: Workspace, hits: Records, cue: Any) -> int:
    """The hit that a trailing negator reaches back to, or NOWHERE. An entry that holds the negator is none."""
    place = _last_before(hits, cue)
    if place == NOWHERE or hits[place]["end_token"] >= cue["end_token"]:
        return NOWHERE
    return (
        place
        if reaches_back(work, int64(hits[place]["end_token"]), cue["token"], automaton.rules.reach_back)
        else NOWHERE
    )


@inlined
def _negate_either_way(automaton: Automaton, work: Workspace, hits: Records, cue: Any, limit: int) -> None:
    """For a negator that can stand on either side of its word, what follows it tells which."""
    end, before = cue["end_token"], _governed_before(automaton, work, hits, cue)
    if before != NOWHERE and not is_predicate(automaton, work, int64(hits[before]["end_token"]), cue["token"]):
        before = NOWHERE
    goes_on = end < limit and work.traits[end] & IS_WORD and not break_before(work, end)
    following = roles_of(automaton, work, end) if goes_on else 0
    if before == NOWHERE:
        _negate_ahead(automaton, work, hits, cue, end, limit)
        return
    looks_back = not goes_on or following & (OPENS_OBJECT | COORDINATOR) != 0
    if not looks_back and not _negate_ahead(automaton, work, hits, cue, end, limit):
        looks_back = following & FILLER != 0  # "funktioniert nicht mehr"
    if looks_back:
        _negate_back(automaton, work, hits, cue, before)


@inlined
def _negate_around_gap(automaton: Automaton, work: Workspace, hits: Records, cues: Records, limit: int) -> None:
    """A negator in two parts governs what stands between them. If no match does, it governs what follows."""
    cue, closer = cues[0], cues[0]["closer"]
    start = closer + 1
    for later in cues[1:]:
        if later["token"] > closer:
            break
        if later["token"] == closer:
            if later["kinds"] & IDIOM:  # "n'est pas seulement"
                return
            start, later["kinds"] = later["end_token"], 0
    if _negate_span(automaton.rules, hits, cue, cue["end_token"], closer) == NOWHERE:
        _negate_ahead(automaton, work, hits, cue, start, limit)
    else:
        _negate_span(automaton.rules, hits, cue, start, start + 1)  # "ne marche pas bien"


@helper
def _negate_forms(rules: Rules, hits: Records, cue: Any) -> None:
    """Negate the hits that end with a cue, such as a negative ending, unless their entry spells it out."""
    place = _first_from(hits, cue["hits_before"], cue["end_token"]) - 1
    while place >= 0 and hits[place]["end_token"] >= cue["end_token"]:
        if hits[place]["end_token"] == cue["end_token"] and not hits[place]["negative_form"]:
            _flip(rules, hits[place])
        place -= 1


@helper
def _before_contrast(cues: Records, tokens: int, reach: int) -> Any:
    """Where a contrast cuts off the first of some cues. It matters where that is no single word, and so no break."""
    for later in cues[1:]:
        if later["token"] > cues[0]["end_token"] + TOKENS_PER_WORD * reach:
            break
        if later["kinds"] & CONTRAST:
            return later["token"]
    return tokens


@inlined
def _apply_negator(automaton: Automaton, work: Workspace, hits: Records, cues: Records, tokens: int) -> None:
    """Apply the first of some cues."""
    cue, rules = cues[0], automaton.rules
    kinds, end, limit = cue["kinds"], cue["end_token"], _before_contrast(cues, tokens, rules.reach)
    if kinds & NEGATED_FORM:
        _negate_forms(rules, hits, cue)
    if kinds & NEGATOR and cue["closer"] != NOWHERE:
        _negate_around_gap(automaton, work, hits, cues, limit)
    elif kinds & NEGATOR and kinds & TRAILING_NEGATOR:
        _negate_either_way(automaton, work, hits, cue, limit)
    elif kinds & NEGATOR:
        start = after_aside(automaton, work, cue, tokens)
        _negate_ahead(automaton, work, hits, cue, start, limit if start <= limit else tokens)
    elif kinds & CLAUSE_NEGATOR:
        _negate_clause(automaton, work, hits, cue, limit)
    elif kinds & NEGATING_SUFFIX:
        _negate_stem(rules, work, hits, cue)
    elif kinds & CLOSE_NEGATOR:
        _negate_span(rules, hits, cue, end, reach_end(work, end, limit, 1))
    elif kinds & TRAILING_NEGATOR:
        before = _governed_before(automaton, work, hits, cue)
        if before != NOWHERE:
            _negate_back(automaton, work, hits, cue, before)


@inlined
def _apply_unreal(automaton: Automaton, work: Workspace, hits: Records, cues: Records, tokens: int) -> None:
    """Mark what the first of some cues wishes for or supposes."""
    cue, rules = cues[0], automaton.rules
    start = cue["end_token"]
    place = _first_from(hits, cue["hits_before"], start)
    if place == len(hits) or hits[place]["token"] > start + TOKENS_PER_WORD * rules.wish_reach:
        return
    end = unreal_end(automaton, work, start, _before_contrast(cues, tokens, rules.wish_reach))
    for hit in hits[place:]:
        if hit["token"] >= end:
            break
        # "I wish the friendly waiter had stayed" takes his friendliness for granted.
        if hit["emoticon"] or hit["wished"] or roles_of(automaton, work, hit["token"] - 1) & DEFINITE:
            continue
        if cue["kinds"] & SUPPOSITION:
            hit["unreal"] = True
        # Nobody wishes for a fault: one that a wish names is real.
        elif cue["kinds"] & SHORTFALL or hit["sign"] >= 0 or hit["negated"]:
            hit["unreal"] = hit["wished"] = True
            hit["factor"] *= rules.wished
            if hit["polar"]:
                _discount_cue(hits, cue)


@helper
def _intensify(hits: Records, cue: Any) -> None:
    place = _first_from(hits, cue["hits_before"], cue["end_token"])
    while place < len(hits) and hits[place]["token"] == cue["end_token"]:
        if not hits[place]["negated"]:
            hits[place]["factor"] *= cue["factor"]
        if hits[place]["polar"]:
            _discount_cue(hits, cue)
        place += 1


@inlined
def _apply_contrast(work: Workspace, rules: Rules, hits: Records, cue: Any, limit: int) -> int:
    """Weaken the hits before a contrast in its sentence and strengthen those after. Returns how far that holds."""
    start = end = int64(cue["token"])
    place = cue["hits_before"] - 1
    while place >= 0:
        while start > hits[place]["token"] and break_before(work, start) < SENTENCE_END:
            start -= 1
        if start > hits[place]["token"]:
            break
        hits[place]["factor"] *= rules.before_contrast
        place -= 1
    end += 1
    while end < limit and break_before(work, end) < SENTENCE_END:
        end += 1
    for hit in hits[cue["hits_before"] :]:
        if hit["token"] >= end:
            break
        hit["factor"] *= rules.after_contrast
    return end


@helper
def apply_negators(automaton: Automaton, work: Workspace, hits: Records, cues: Records, tokens: int) -> None:
    """Negate a text's hits, from its `workspace.FOUND_CUE` records."""
    for place in range(len(cues)):
        if cues[place]["kinds"] & NEGATING:
            _apply_negator(automaton, work, hits, cues[place:], tokens)


@helper
def apply_modifiers(automaton: Automaton, work: Workspace, hits: Records, cues: Records, tokens: int) -> None:
    """After negation, apply wishes, intensifiers and contrasts."""
    contrast_end, last = 0, max(int64(hits[-1]["token"]), cues[-1]["token"])
    for place in range(len(cues)):
        cue = cues[place]
        if cue["kinds"] & UNREAL:
            _apply_unreal(automaton, work, hits, cues[place:], tokens)
        if cue["kinds"] & INTENSIFIER:
            _intensify(hits, cue)
        if cue["kinds"] & CONTRAST and cue["token"] >= contrast_end:
            contrast_end = _apply_contrast(work, automaton.rules, hits, cue, last + 1)


@helper
def number_clauses(work: Workspace, hits: Records) -> None:
    token = segment = clause = sentence = 0
    for place in range(len(hits)):
        while token < hits[place]["token"]:
            token += 1
            ends = break_before(work, token)
            segment += ends > 0
            clause += ends >= CLAUSE_END
            sentence += ends == SENTENCE_END
        hits[place]["segment"], hits[place]["clause"], hits[place]["sentence"] = segment, clause, sentence
