"""The settings of attribution, its result, and how hits lie to each other."""

from typing import Any, NamedTuple

import numpy as np

from seedlex.runtime.arrays import Doubles, Int64s, Records
from seedlex.runtime.kernels import helper, kernel

NOBODY = -1

# What a mention's value rests on.
NOTHING = 0
OWN = 1
LIST = 2
SENTENCE = 3
BASES = ("none", "own", "list", "sentence")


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
    hearsay_reach: float = 12
    hearsay: float = 0.3  # what is left of an opinion that is only reported
    outspoken: float = 0.2  # of a graded word against a plain one, as in "a huge disappointment"
    supposed: float = 0.3  # of one after "if"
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
