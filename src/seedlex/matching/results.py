"""What `Matcher.find` returns."""

from html import escape
from typing import NamedTuple


class Match(NamedTuple):
    """One term of one category, found at `text[start:end]` of the original text."""

    start: int
    end: int
    text: str
    term: str
    category: str
    weight: float
    confidence: float
    negated: bool = False
    variant: bool = False


class Matches(list[Match]):
    """A list of matches that a notebook shows as highlighted text."""

    __slots__ = ("text",)
    text: str

    def _repr_html_(self) -> str:
        stretches: list[list[Match]] = []  # matches that overlap share one highlight
        end = 0
        for match in self:
            if match.start >= end:
                stretches.append([])
            stretches[-1].append(match)
            end = max(end, match.end)
        parts, end = [], 0
        for stretch in stretches:
            start, previous, end = stretch[0].start, end, max(match.end for match in stretch)
            labels = ", ".join(dict.fromkeys("not " * match.negated + match.category for match in stretch))
            colour = "#f9d3cf" if (stretch[0].weight < 0) != stretch[0].negated else "#cfe8f9"
            parts.append(
                f'{escape(self.text[previous:start])}<mark style="background:{colour};color:#111;padding:.1em .3em;'
                f'border-radius:.3em">{escape(self.text[start:end])} <small>{escape(labels)}</small></mark>'
            )
        return f'<div style="white-space:pre-wrap;line-height:2">{"".join(parts)}{escape(self.text[end:])}</div>'
