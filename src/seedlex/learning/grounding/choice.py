"""Each category's rows: its matching terms and exclusions, and the hints that fill the room that is left."""

from typing import NamedTuple

import numpy as np

from seedlex.learning.grounding import scales
from seedlex.learning.grounding.odds import OddsFitter
from seedlex.learning.grounding.selection import CandidateFilter, Selection
from seedlex.learning.grounding.term_statistics import TermStatistics
from seedlex.runtime.arrays import Doubles, Flags, Floats, Int64s
from seedlex.runtime.threads import ordered_map

MOST_ROWS = 500  # learned for a category, of all statuses
MOST_HINTS = 6000  # over all categories
COMMON_SHARE = 0.1  # of the passages; a commoner function word is no hint, as it would slow `classify` for little
LEAST_LEANING = 0.25  # standard deviations of a passage
TRIED_PER_HINT = 4  # in a pole


class Choice(NamedTuple):
    """Places in `TermFeatures.terms`."""

    seeds: Int64s
    matches: Int64s
    excluded: Int64s
    hints: Int64s

    @property
    def matching(self) -> Int64s:
        return np.concatenate([self.seeds, self.matches])

    @property
    def counting(self) -> Int64s:
        return np.concatenate([self.seeds, self.matches, self.hints])


class RowChooser:
    def __init__(self, statistics: TermStatistics, fitter: OddsFitter) -> None:
        self._statistics, self._features, self._fitter = statistics, statistics.features, fitter
        self._candidates = CandidateFilter(self._features)
        self.selection = Selection(statistics, self._candidates)

    def _without_hints(self, size: int | None, has_seeds: list[bool]) -> list[Choice]:
        # The terms that stand in for missing seeds have to earn their place like any other.
        seeds = self._features.seeds & (self.selection.pays | has_seeds)
        matches = [self.selection.matches(column, size) for column in range(len(has_seeds))]
        matching = seeds.copy()
        for column, rows in enumerate(matches):
            matching[rows, column] = True
        excluded, none = self.selection.exclusions(matching), np.zeros(0, np.int64)
        return [
            Choice(np.flatnonzero(seeds[:, column]), rows, np.flatnonzero(excluded[:, column]), none)
            for column, rows in enumerate(matches)
        ]

    def _room(self, choice: Choice) -> int:
        left = max(MOST_ROWS - len(choice.matches) - len(choice.excluded), 0)
        return min(left, MOST_HINTS // len(self._features.categories))

    def _may_hint(self, column: int, *taken: Choice) -> Flags:
        passages = self._features.uses.passages
        is_common = self._candidates.is_minor & (passages > COMMON_SHARE * len(self._features.embedding.passages))
        is_free = self._candidates.unjudged[:, column] & ~is_common & (passages > 0)
        for choice in taken:
            is_free[choice.matching] = is_free[choice.excluded] = False
        return np.asarray(is_free)

    def _plain_hints(self, column: int, choice: Choice) -> Int64s:
        """The terms that help `classify` most."""
        either_way = self._may_hint(column, choice)
        upward = either_way & ~self._candidates.spared[:, column]
        room = self._room(choice)
        return self._fitter.best_hints(column, choice.matching, upward=upward, downward=either_way, count=room)

    def _leaning_terms(self, column: int, own: Choice, opposite: Choice) -> Int64s:
        features, candidates, leaning = self._features, self._candidates, self._statistics.term_leanings[:, column]
        # A cue acts on the terms around it already, and a phrase would count its words twice.
        is_free = self._may_hint(column, own, opposite) & ~candidates.is_cue & ~features.is_phrase
        is_free &= ~candidates.spared[:, column] & ~self.selection.doubtful[:, column]
        rows = np.flatnonzero(is_free & (leaning >= LEAST_LEANING))
        promise = leaning[rows] ** 2 * features.uses.passages[rows]
        return rows[np.argsort(-promise, kind="stable")[: TRIED_PER_HINT * self._room(own)]]

    def _pole_hints(self, up: int, leaning: Floats, choices: list[Choice]) -> dict[int, Int64s]:
        """For both poles, the terms that help the dimension's score most."""
        down = int(self._features.opposite[up])
        upper, lower = choices[up], choices[down]
        tried = self._leaning_terms(up, upper, lower), self._leaning_terms(down, lower, upper)
        worth = scales.worth(self._features, leaning, up, np.concatenate([*tried, upper.matching, lower.matching]))
        upper_worth, lower_worth, _ = np.split(worth, np.cumsum([len(rows) for rows in tried]))

        def best(rows: Int64s, worth: Doubles, choice: Choice) -> Int64s:
            return rows[np.argsort(-worth, kind="stable")[: min(self._room(choice), int((worth > 0).sum()))]]

        return {up: best(tried[0], upper_worth, upper), down: best(tried[1], -lower_worth, lower)}

    def choose(self, size: int | None, has_seeds: list[bool]) -> list[Choice]:
        choices = self._without_hints(size, has_seeds)
        hints: dict[int, Int64s] = {}
        for up, leaning in self._statistics.leanings.items():
            hints |= self._pole_hints(up, leaning, choices)
        plain = [column for column in range(len(choices)) if column not in hints]
        hints |= zip(plain, ordered_map(lambda column: self._plain_hints(column, choices[column]), plain), strict=True)
        return [choice._replace(hints=hints[column]) for column, choice in enumerate(choices)]
