"""What a category may be used for, by its agreement with the coders, and what to do next."""

from collections.abc import Mapping
from typing import Any, NamedTuple


class Bar(NamedTuple):
    kappa: float
    low: float  # which its 95% interval must stay above


SINGLE_TEXTS, CORRECTED_SHARES, NOT_FIT = "fit for single texts", "fit only for corrected shares", "not fit"
# The bounds of Landis and Koch's (1977) "substantial" and "fair" agreement, and of the grades below those.
BARS = {SINGLE_TEXTS: Bar(0.6, 0.4), CORRECTED_SHARES: Bar(0.2, 0.0)}
ENOUGH_TEXTS = 20  # of a category; with fewer, κ's interval is too wide to tell
RELIABLE_ALPHA = 0.667  # the least from which Krippendorff draws tentative conclusions

RULE = (
    f"A category is {SINGLE_TEXTS} from a κ of {BARS[SINGLE_TEXTS].kappa}, if its 95% interval stays above "
    f"{BARS[SINGLE_TEXTS].low}. It is {CORRECTED_SHARES} from {BARS[CORRECTED_SHARES].kappa}, if that stays above 0."
)


def verdict(row: Mapping[str, Any]) -> str:
    """From a row of `Validation.agreement`."""
    if row["kappa"] is None:
        return NOT_FIT
    passed = (name for name, bar in BARS.items() if row["kappa"] >= bar.kappa and row["kappa_low"] > bar.low)
    return next(passed, NOT_FIT)


def next_step(row: Mapping[str, Any]) -> str:
    if row["verdict"] == SINGLE_TEXTS:
        return "Use its flags. Still correct shares and gaps: classify --labels."
    if row["coded"] < ENOUGH_TEXTS:
        return f"Code more random texts: {row['coded']} are in this category, and it takes about {ENOUGH_TEXTS}."
    if row["verdict"] == CORRECTED_SHARES:
        return "Report shares and gaps from classify --labels, and no single text's flag."
    if row.get("coder_alpha") is not None and row["coder_alpha"] < RELIABLE_ALPHA:
        return "Sharpen the definition: the coders disagree with each other too."
    return "Revise the seeds, or learn from coded texts. Then test on new ones."
