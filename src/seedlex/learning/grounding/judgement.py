"""Everything that the passages show about the categories and their terms."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import expit, logit

from seedlex.learning.codes import Codes
from seedlex.learning.grounding import scales
from seedlex.learning.grounding.confidence import Brought, brought_in, confidences, pole_confidences
from seedlex.learning.grounding.ground import Ground
from seedlex.learning.grounding.insults import surely_insults
from seedlex.learning.grounding.reading import BEST_CUT, Reading, read_passages, second_signals, standardised
from seedlex.learning.grounding.supervision import Grounds, Supervision
from seedlex.learning.grounding.view import View
from seedlex.learning.seeds import Category
from seedlex.runtime.arrays import Flags, Floats

CODE_SHARE = 0.5  # of a coded passage's chance; the rest is what its words show, as coders disagree too
LEANING_LOG_ODDS = 0.5  # of a high rating, for each standard deviation that the seeds give a passage
REWEIGHED = ("likeness", "best term", "seeds", "like seed texts", "like guesses", "lift", "negated", "length")
ABUSIVE_SHARE = 0.5  # of the passages
LEAST_CHANCE = 0.001
LEAST_COHESION = 0.15  # of a dimension's seeds; below it, the poles differ in topic as much as in stance


@dataclass(frozen=True)
class Judgement:
    """Arrays by term are terms × categories."""

    ground: Ground
    reading: Reading
    members: Floats
    """Passages × categories: the codes, or NaN."""
    leanings: dict[int, Floats]
    """By the column of a dimension's first pole: each passage's place. A dimension without support is absent."""

    @cached_property
    def is_unsupported(self) -> Flags:
        """By category: it is a pole of a dimension that the corpus gives no support for growing."""
        is_unsupported, supported = self.ground.is_polar.copy(), list(self.leanings)
        is_unsupported[supported] = is_unsupported[self.ground.opposite[supported]] = False
        return np.asarray(is_unsupported)

    @cached_property
    def is_coded(self) -> Flags:
        """By category."""
        return np.asarray(~np.isnan(self.members).all(axis=0))

    @cached_property
    def is_amid_abuse(self) -> Flags:
        """By category: it lists insults, and they fill so much of the corpus that any word there seems abusive."""
        is_common = (self.reading.log_odds > BEST_CUT).mean(axis=0) >= ABUSIVE_SHARE
        return np.asarray(is_common & surely_insults(self.ground.ranking.contest))

    @cached_property
    def brought(self) -> Brought:
        return brought_in(self.ground, self.reading)

    @cached_property
    def chances_by_term(self) -> Floats:
        """The mean chance of all the passages that use the term."""
        uses = self.ground.uses
        return np.asarray(uses.present.T @ self.reading.chances / np.maximum(uses.passages, 1)[:, None])

    @cached_property
    def term_leanings(self) -> Floats:
        """How far the term's passages lean towards a pole."""
        leanings = np.zeros(self.ground.seeds.shape, np.float32)
        for up, leaning in self.leanings.items():
            leanings[:, up] = scales.term_leanings(self.ground, leaning, up)
            leanings[:, self.ground.opposite[up]] = -leanings[:, up]
        return leanings

    @cached_property
    def confidence(self) -> Floats:
        plain = confidences(self.ground, self.reading, self.brought, self.is_coded)
        polar = pole_confidences(self.ground, self.term_leanings)
        return np.where(self.ground.is_polar & ~self.is_unsupported, polar, plain).clip(LEAST_CHANCE, 1 - LEAST_CHANCE)


def _first_poles(ground: Ground) -> list[int]:
    return [column for column, category in enumerate(ground.categories) if category.opposite and category.sign > 0]


def _by_seeds(view: View, categories: list[Category]) -> tuple[Ground, Reading, dict[int, Floats]]:
    ground = Ground(view, categories)
    reading = read_passages(ground)
    return ground, reading, {up: scales.leanings(ground, reading, up) for up in _first_poles(ground)}


def _by_codes(supervision: Supervision, categories: list[Category]) -> tuple[Ground, Reading, dict[int, Floats]]:
    ground, reading, leanings = _by_seeds(supervision.view, [supervision.started(each) for each in categories])
    for up, leaning in leanings.items():
        supervision.orient(categories[up], leaning)
    members = supervision.members(categories)
    signals = np.broadcast_arrays(*(reading.signals[name] for name in REWEIGHED))
    grounds = (
        Grounds(np.stack([signal[:, column] for signal in signals], axis=1), term_scores)
        for column, term_scores in enumerate(ground.standing.T)
    )
    log_odds = np.stack(list(map(supervision.corrected, reading.log_odds.T, members.T, grounds)), axis=1)
    chances = np.where(np.isnan(members), expit(log_odds), CODE_SHARE * members + (1 - CODE_SHARE) * expit(log_odds))
    log_odds = logit(chances.clip(1e-5, 1 - 1e-5))
    for up, leaning in leanings.items():
        if (places := supervision.codes.ratings.get(str(categories[up].dimension))) is not None:
            start = (LEANING_LOG_ODDS * leaning).astype(np.float32)
            leanings[up] = standardised(expit(supervision.corrected(start, supervision.answers(places))))
    return ground, Reading(log_odds, reading.signals | second_signals(ground, log_odds)), leanings


def judge(view: View, categories: list[Category], codes: Codes | None) -> Judgement:
    if codes is None:
        ground, reading, leanings = _by_seeds(view, categories)
        members = np.full_like(reading.log_odds, np.nan)
    else:
        supervision = Supervision(view, codes)
        ground, reading, leanings = _by_codes(supervision, categories)
        members = supervision.members(categories)
    rated = codes.ratings if codes else {}
    supported = {
        up: leaning
        for up, leaning in leanings.items()
        if ground.cohesion[up] >= LEAST_COHESION or categories[up].dimension in rated
    }
    return Judgement(ground, reading, members, supported)
