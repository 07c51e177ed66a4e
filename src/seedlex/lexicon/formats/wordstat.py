"""WordStat .cat: an indented outline of categories, whose entries end in a weight such as `(1)`."""

import re

import polars as pl

from seedlex.lexicon.formats.source import Outline, Source, has_one_letter_wildcard, indent, number

_WEIGHT = re.compile(r"\(([+-]?[\d.,]+)\)$")
_RULE = re.compile(r"^@.*\[|\[[^\[\]]*\]|\w#|#\w")


def read(source: Source) -> pl.DataFrame:
    lines, outline = list(source.lines()), Outline()
    depths = [indent(line) for _, line in lines] + [0]
    for index, (place, line) in enumerate(lines):
        parents, name = outline.parents(line), line.strip()
        category = source.category_path(place, parents)
        weight = _WEIGHT.search(name)
        if depths[index + 1] > depths[index] and not weight:
            outline.open(line, name)
        elif not weight and (not parents or depths[index - 1] > depths[index] or _heads_next(depths, index)):
            source.report(place, f"the category {name!r} is empty")
        elif _RULE.search(name) or has_one_letter_wildcard(name):
            source.report(place, f"{name!r} is a rule or has a wildcard other than * and is left out")
        else:
            term = name[: weight.start()] if weight else name
            value = number(weight[1]) if weight else None
            source.add(place, term.replace("_", " "), category, None if value == 1 else value)
    return source.entries()


def _heads_next(depths: list[int], index: int) -> bool:
    """Whether the next line is a category at the same depth."""
    return depths[index + 1] == depths[index] and depths[index + 2] > depths[index]
