"""`--method wmeb`: weighted mutual exclusion bootstrapping, the McIntosh++ baseline of Huangfu and Surdeanu (2018)."""

from typing import Any

from seedlex.learning import polar
from seedlex.learning.method import Growth, Materials
from seedlex.learning.polar.settings import RESOURCES
from seedlex.learning.seeds import Category

SETTINGS: dict[str, Any] = {"expansion": False, "polarity": False, "exclusive": True, "without": RESOURCES}


def grow(
    materials: Materials, categories: list[Category], *, size: int | None, max_words: int, **options: Any
) -> Growth:
    """The polar loop on patterns alone, with categories that share no pattern and no term."""
    return polar.grow(materials, categories, size=size, max_words=max_words, **(SETTINGS | options))
