"""Decide which mention each opinion speaks of and what it is worth there, and judge the mentions that have none."""

from typing import Any, NamedTuple

import numpy as np

from seedlex.opinions.aspects.spotting import SUBJECT, SpottedMentions
from seedlex.opinions.aspects.words import EXCESS, GRADED, HINT, PLAIN, Weights
from seedlex.runtime.arrays import Doubles, Int64s, Records
from seedlex.runtime.kernels import helper, kernel

NOBODY = -1

# What a mention's value rests on.
NOTHING = 0
OWN = 1
LIST = 2
SENTENCE = 3
BASES = ("none", "own", "list", "sentence")

_MOST_HEARD = 24  # hits either side of a mention, so that a text without stops takes no longer than another

_LONGEST_LINK = 2  # tokens, as in "in our" or "but very"
_NEIGHBOURS = 3  # hits either side of an opinion


class AttributionRules(NamedTuple):
    """Distances are in tokens. The values were set on the training sentences of SemEval-2014."""

    farthest: float = 7  # the most that an opinion's way to its mention may cost; each token between them costs 1
    ahead: float = 1.5  # what a token costs in place of that, if the mention follows the opinion
    conjunction: float = 2  # the cost of an "and" between them
    comma: float = 5  # of a clause's end
    ahead_break: float = 2  # on top of those two, if the mention follows
    setting: float = 2  # if the mention is a setting
    chained: float = 1.5  # on top of that of the opinion before it
    farthest_graded: float = 5  # for a word such as "high", which has many other uses
    listed: float = 2  # the most tokens between two mentions that share their opinions
    outspoken: float = 0.2  # of a graded word against a plain one, as in "a huge disappointment"
    supposed: float = 0.3  # of one that is unreal, as after "if" or "allegedly"
    fading: float = 0.98  # of an opinion that is not the mention's own, with each token
    other_clause: float = 0.7  # of such an opinion in another clause
    other_side: float = 0.2  # beyond a "but"
    hint: float = 0.5  # of a hint
    hints: float = 1.0  # the most that all hints together add
    setting_tone: float = 0.5  # of the tone around a setting
    least_own: float = 0.25  # the weakest balance of a mention's own opinions that counts
    least_praise: float = 0.2  # of its surroundings
    least_blame: float = 0.35
    mixed: float = 0.6  # the weaker side's share of the stronger, from which a mention is mixed


class Attribution(NamedTuple):
    """Arrays by opinion, and then by mention."""

    owner: Int64s  # a mention, or NOBODY
    cost: Doubles  # of the way there
    value: Doubles
    side: Int64s  # how many contrasts precede it in the batch
    praise: Doubles
    blame: Doubles  # as a positive number
    basis: Int64s
    source: Int64s  # the mention whose opinions it has: itself, its neighbour in a list, or NOBODY
    loudest: Int64s  # the opinion that did most to set the tone of its sentence
    lack: Doubles  # the value of its being absent or wished for


@helper
def in_sentence(one: Any, other: Any) -> Any:
    return one["doc"] == other["doc"] and one["sentence"] == other["sentence"]


@helper
def tokens_between(one: Any, other: Any) -> Any:
    """The tokens between two hits. It is negative if they overlap."""
    return max(one["token"] - other["end_token"], other["token"] - one["end_token"])


@kernel
def preceding(marks: Records, hits: Records) -> Int64s:
    """For each hit, how many marks begin no later."""
    counts, count = np.empty(len(hits), np.int64), 0
    for place in range(len(hits)):
        at = hits[place]["doc"], hits[place]["token"]
        while count < len(marks) and (marks[count]["doc"], marks[count]["token"]) <= at:
            count += 1
        counts[place] = count
    return counts


@helper
def _share(
    rules: AttributionRules, mentions: Records, sides: Int64s, found: Attribution, taker: int, giver: int
) -> None:
    is_near = (
        in_sentence(mentions[taker], mentions[giver])
        and tokens_between(mentions[taker], mentions[giver]) <= rules.listed
    )
    if found.basis[taker] == NOTHING and found.basis[giver] != NOTHING and is_near and sides[taker] == sides[giver]:
        found.praise[taker], found.blame[taker] = found.praise[giver], found.blame[giver]
        found.basis[taker], found.source[taker] = LIST, found.source[giver]


@kernel
def borrow(
    rules: AttributionRules, weights: Weights, spots: SpottedMentions, opinions: Records, found: Attribution
) -> None:
    """A mention without opinions takes those of its neighbour in a list, or else the tone of its sentence."""
    mentions = spots.mentions
    sides, following = preceding(spots.contrasts, mentions), preceding(opinions, mentions)
    for place in range(len(mentions)):
        if max(found.praise[place], found.blame[place]) >= rules.least_own:
            found.basis[place], found.source[place] = OWN, place
    for place in range(len(mentions) - 1, 0, -1):
        _share(rules, mentions, sides, found, place - 1, place)
    for place in range(1, len(mentions)):
        _share(rules, mentions, sides, found, place, place - 1)
    for place in range(len(mentions)):
        if found.basis[place] != NOTHING:
            continue
        hinted = 0.0
        mention, tone, highest, lowest, best, worst = mentions[place], 0.0, 0.0, 0.0, NOBODY, NOBODY
        for step in (-1, 1):
            first = following[place] + min(step, 0)
            for other in range(first, first + step * _MOST_HEARD, step):
                if not 0 <= other < len(opinions) or not in_sentence(mention, opinions[other]):
                    break
                heard = found.value[other] * rules.fading ** max(tokens_between(mention, opinions[other]), 0)
                is_hint = weights.kind[opinions[other]["row"]] == HINT
                if is_hint:
                    heard *= rules.hint
                if found.side[other] != sides[place]:
                    heard *= rules.other_side
                elif opinions[other]["clause"] != mention["clause"]:
                    heard *= rules.other_clause
                if is_hint:
                    hinted += heard
                else:
                    tone += heard
                if heard > highest:
                    highest, best = heard, other
                if heard < lowest:
                    lowest, worst = heard, other
        tone += rules.hints * np.tanh(hinted / rules.hints)
        if spots.is_setting[place]:
            tone *= rules.setting_tone
        found.praise[place], found.blame[place] = 0.0, 0.0
        if tone >= rules.least_praise or -tone >= rules.least_blame:
            found.praise[place], found.blame[place], found.basis[place] = max(tone, 0), max(-tone, 0), SENTENCE
            found.loudest[place] = best if tone > 0 else worst


@helper
def _cost(rules: AttributionRules, mention: Any, opinion: Any) -> Any:
    gap = tokens_between(mention, opinion)
    if not in_sentence(mention, opinion):
        return np.inf
    if gap < 0:
        return 0.0
    commas = abs(mention["clause"] - opinion["clause"])
    conjunctions = abs(mention["segment"] - opinion["segment"]) - commas
    breaks = rules.comma * min(commas, 1) + rules.conjunction * min(conjunctions, 1)
    if mention["token"] < opinion["token"]:
        return 0.5 + gap + breaks  # so that a word directly before its noun wins a tie
    return rules.ahead * gap + breaks + (rules.ahead_break if breaks else 0.0)


@helper
def _head(mentions: Records, setting: int) -> int:
    """What a remark after "the bed in our room" is about: the mention just before the setting, if there is one."""
    before, place = mentions[setting - 1], mentions[setting]
    is_joined = before["doc"] == place["doc"] and before["segment"] == place["segment"]
    return setting - 1 if is_joined and tokens_between(before, place) <= _LONGEST_LINK else setting


@helper
def _value(weights: Weights, opinion: Any, aspect: int) -> Any:
    entry, factor = opinion["row"], opinion["factor"]
    if weights.kind[entry] == EXCESS:
        if opinion["negated"]:  # "not too friendly" is a fault, and "not too small" faint praise
            return -weights.weight[entry] if weights.weight[entry] > 0 else -factor
        return -factor
    if opinion["wished"] and weights.kind[entry] == PLAIN and weights.weight[entry] > 0:
        return factor  # A word such as "better" weighs little just because it is often wished for.
    if weights.graded[entry] < 0:
        return weights.weight[entry] * factor
    weight = weights.by_aspect[weights.graded[entry], aspect]
    if opinion["wished"]:  # whichever way the wish goes, it was not met
        return -1.0
    return weight * factor


@helper
def _is_name(mention: Any, opinion: Any) -> Any:
    """Whether an opinion word is part of a mention, as "noise" is."""
    inside = mention["token"] <= opinion["token"] and opinion["end_token"] <= mention["end_token"]
    return inside and mention["doc"] == opinion["doc"]


@kernel
def _find_owners(
    rules: AttributionRules, weights: Weights, spots: SpottedMentions, opinions: Records, found: Attribution
) -> None:
    """Give each opinion the mention before or after it, whichever is the easier to reach."""
    mentions, last = spots.mentions, NOBODY
    following, sides = preceding(mentions, opinions), preceding(spots.contrasts, mentions)
    for place in range(len(opinions)):
        opinion, kind = opinions[place], weights.kind[opinions[place]["row"]]
        owner, least = NOBODY, rules.farthest_graded if kind == GRADED else rules.farthest
        for candidate in range(max(following[place] - 1, 0), min(following[place] + 1, len(mentions))):
            cost = _cost(rules, mentions[candidate], opinion)
            if spots.is_setting[candidate] and cost > 0:
                cost += rules.setting
            # What follows a "but" may still speak of what came before, and never the other way round.
            if cost <= least and sides[candidate] <= found.side[place]:
                owner, least = candidate, cost
        if 0 < owner < following[place] and spots.is_setting[owner] and least > 0:
            owner = _head(mentions, owner)
        # In "the room was small but clean", the second word goes where the first went.
        if (
            last != NOBODY
            and in_sentence(opinions[last], opinion)
            and tokens_between(opinions[last], opinion) <= _LONGEST_LINK
        ):
            is_predicate = mentions[found.owner[last]]["end_token"] <= opinions[last]["token"]
            if is_predicate and found.cost[last] + rules.chained < least and found.owner[last] == following[place] - 1:
                owner, least = found.owner[last], found.cost[last] + rules.chained
        found.owner[place], found.cost[place] = owner, least
        if kind != HINT:
            last = NOBODY if owner == NOBODY else place


@helper
def _is_outspoken(
    weights: Weights, spots: SpottedMentions, opinions: Records, found: Attribution, place: int, value: float
) -> bool:
    """Whether a plain opinion next to a graded word contradicts it. "Was small and clean" stays a fault."""
    owner = found.owner[place]
    if value < 0 and spots.mentions[owner]["token"] < opinions[place]["token"]:
        return False
    for other in range(max(place - _NEIGHBOURS, 0), min(place + _NEIGHBOURS + 1, len(opinions))):
        is_plain = weights.kind[opinions[other]["row"]] == PLAIN and found.side[other] == found.side[place]
        is_plain &= not _is_name(spots.mentions[owner], opinions[other])
        if (
            is_plain
            and found.owner[other] == owner
            and _value(weights, opinions[other], spots.aspect[owner]) * value < 0
        ):
            return True
    return False


@kernel
def _weigh(
    rules: AttributionRules, weights: Weights, spots: SpottedMentions, opinions: Records, found: Attribution
) -> None:
    """Give each opinion its value, and add up those of each mention. A hint belongs to none."""
    names = np.full(len(spots.mentions), NOBODY)
    for place in range(len(opinions)):
        opinion, kind, owner = opinions[place], weights.kind[opinions[place]["row"]], found.owner[place]
        is_name = owner != NOBODY and _is_name(spots.mentions[owner], opinion)
        value = _value(weights, opinion, SUBJECT if owner == NOBODY else spots.aspect[owner])
        if (is_name and kind != PLAIN) or (kind == GRADED and owner == NOBODY and not opinion["wished"]):
            value = 0.0
        if opinion["unreal"] and not opinion["wished"]:
            value *= rules.supposed
        if kind == GRADED and owner != NOBODY and _is_outspoken(weights, spots, opinions, found, place, value):
            value *= rules.outspoken
        found.value[place] = value
        if kind == HINT or value == 0:
            found.owner[place] = NOBODY
        elif is_name and value < 0 and names[owner] == NOBODY:
            names[owner] = place
        elif owner != NOBODY:
            found.praise[owner] += max(value, 0)
            found.blame[owner] -= min(value, 0)
    # "The noise" is a complaint in itself, but "the noise is low" is none.
    for owner in np.flatnonzero(names != NOBODY):
        if found.praise[owner] > found.blame[owner]:
            found.owner[names[owner]], found.value[names[owner]] = NOBODY, 0.0
        else:
            found.blame[owner] -= found.value[names[owner]]


@kernel
def _judge_lacks(
    rules: AttributionRules, weights: Weights, spots: SpottedMentions, opinions: Records, found: Attribution
) -> None:
    """Judge the mentions that are absent or wished for, unless a plain opinion says more: "no dish was bad"."""
    following = preceding(opinions, spots.mentions)
    for place in range(len(spots.mentions)):
        mention, has_plain, is_described = spots.mentions[place], False, False
        if spots.absence[place] > 1 and not mention["wished"]:
            continue
        near = range(max(following[place] - 2, 0), min(following[place] + 2, len(opinions)))
        for other in near:
            if found.owner[other] == place and opinions[other]["segment"] == mention["segment"]:
                is_graded, gap = (
                    weights.kind[opinions[other]["row"]] == GRADED,
                    tokens_between(opinions[other], mention),
                )
                is_described |= is_graded and gap == 0 and other < following[place]  # "no hot water"
                has_plain |= gap >= 0 and (not is_graded or mention["wished"])
        is_absent = spots.absence[place] == 0 or (spots.absence[place] == 1 and is_described)
        if has_plain or mention["unreal"] != mention["wished"] or not (is_absent or mention["wished"]):
            continue
        value = weights.by_aspect[weights.graded[weights.absence], spots.aspect[place]]
        found.lack[place] = -abs(value) if mention["wished"] else value
        found.praise[place], found.blame[place] = max(found.lack[place], 0), max(-found.lack[place], 0)
        for other in near:
            if found.owner[other] == place:
                found.owner[other], found.value[other] = NOBODY, 0.0


def attribute(rules: AttributionRules, weights: Weights, spots: SpottedMentions, opinions: Records) -> Attribution:
    """What a batch's opinions say, and of which mentions."""
    said, named = len(opinions), len(spots.mentions)
    found = Attribution(
        owner=np.empty(said, np.int64),
        cost=np.empty(said),
        value=np.empty(said),
        side=preceding(spots.contrasts, opinions),
        praise=np.zeros(named),
        blame=np.zeros(named),
        basis=np.full(named, NOTHING),
        source=np.full(named, NOBODY),
        loudest=np.full(named, NOBODY),
        lack=np.zeros(named),
    )
    for step in (_find_owners, _weigh, _judge_lacks, borrow):
        step(rules, weights, spots, opinions, found)
    return found
