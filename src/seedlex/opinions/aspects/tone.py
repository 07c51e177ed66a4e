"""What its surroundings say of a mention that has no opinion of its own."""

import numpy as np

from seedlex.opinions.aspects.rules import (
    LIST,
    NOBODY,
    NOTHING,
    OWN,
    SENTENCE,
    Attribution,
    AttributionRules,
    in_sentence,
    preceding,
    tokens_between,
)
from seedlex.opinions.aspects.spotting import SpottedMentions
from seedlex.opinions.aspects.words import HINT, Weights
from seedlex.runtime.arrays import Int64s, Records
from seedlex.runtime.kernels import helper, kernel

_MOST_HEARD = 24  # hits either side of a mention, so that a text without stops takes no longer than another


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
