"""Decide which mention each opinion speaks of, and what it is worth there."""

from typing import Any

import numpy as np

from seedlex.opinions.aspects.rules import (
    NOBODY,
    NOTHING,
    Attribution,
    AttributionRules,
    in_sentence,
    preceding,
    tokens_between,
)
from seedlex.opinions.aspects.spotting import SUBJECT, SpottedMentions
from seedlex.opinions.aspects.tone import borrow
from seedlex.opinions.aspects.words import EXCESS, GRADED, HINT, PLAIN, Weights
from seedlex.runtime.arrays import Records
from seedlex.runtime.kernels import helper, kernel

_LONGEST_LINK = 2  # tokens, as in "in our" or "but very"
_NEIGHBOURS = 3  # hits either side of an opinion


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
    reports, names = preceding(spots.hearsay, opinions), np.full(len(spots.mentions), NOBODY)
    for place in range(len(opinions)):
        opinion, kind, owner = opinions[place], weights.kind[opinions[place]["row"]], found.owner[place]
        is_name = owner != NOBODY and _is_name(spots.mentions[owner], opinion)
        value = _value(weights, opinion, SUBJECT if owner == NOBODY else spots.aspect[owner])
        if (is_name and kind != PLAIN) or (kind == GRADED and owner == NOBODY and not opinion["wished"]):
            value = 0.0
        if opinion["unreal"] and not opinion["wished"]:
            value *= rules.supposed
        if reports[place]:
            report = spots.hearsay[reports[place] - 1]
            if in_sentence(report, opinion) and tokens_between(report, opinion) <= rules.hearsay_reach:
                value *= rules.hearsay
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
