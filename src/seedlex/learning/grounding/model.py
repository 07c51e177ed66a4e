"""The method's fitted part: four linear models, which are the same for every concept and hold no words."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

from seedlex.learning.coefficients import Coefficients, read_tables

SIGNALS = {
    "passages": ("likeness", "likeness behind", "terms", "terms of others", "seeds", "like seed passages"),
    "prevalence": ("score of seed passages", "seed passages like best", "agreement", "seeds", "words", "encoded"),
    "relevance": (
        "score",
        "like best terms",
        "word pieces",
        "passages like best",
        "prevalence",
        "close terms",
        "distant terms",
    ),
    "side": ("like best terms", "leaning"),
}
"""By model, what it may weigh."""

Model = Mapping[str, Coefficients]


@cache
def shipped_model() -> Model:
    tables = read_tables(Path(__file__).with_name("coefficients.toml"))
    return {name: Coefficients(tables[name], signals) for name, signals in SIGNALS.items()}
