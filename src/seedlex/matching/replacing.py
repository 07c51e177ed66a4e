"""Put something else in the place of each match, and leave the rest of a text as it was."""

from collections.abc import Callable, Sequence
from string import Formatter

from seedlex.errors import InputError
from seedlex.matching.results import Match, Matches
from seedlex.tables.headers import find_column

Replacement = str | Callable[[Match], str]
"""A template such as `<{id}>`, or a function from a match to its replacement."""

_OF_ONE_USE = ("text", "start", "end", "negated", "variant")
_OF_THE_MATCH = (*_OF_ONE_USE, "term", "category", "weight", "confidence")


def _fields(template: str) -> list[tuple[str, str | None, str | None]]:
    try:
        return [(before, name, form) for before, name, form, _ in Formatter().parse(template)]
    except ValueError as error:
        raise InputError(f"The template {template!r} cannot be read ({error}). Write a brace as two.") from None


def filler(replacement: Replacement, columns: Sequence[str]) -> Callable[[Match], str]:
    """A template may name the fields of a match and the lexicon's `columns`. A blank cell gives nothing."""
    if callable(replacement):
        return replacement
    if not isinstance(replacement, str):
        raise InputError(
            f"A replacement is a template such as '<{{category}}>', or a function. Got {replacement!r:.60}."
        )
    known = [*dict.fromkeys([*_OF_THE_MATCH, *columns])]
    fields = [
        (before, name and (find_column(known, name) or name), form) for before, name, form in _fields(replacement)
    ]
    for _, name, _ in fields:
        if name is not None and name not in known:
            raise InputError(f"The template names {{{name}}}, and the lexicon has no such column: {', '.join(known)}.")

    def fill(match: Match) -> str:
        filled = ""
        for before, name, form in fields:
            value = None if name is None else getattr(match, name) if name in _OF_THE_MATCH else match.entry.get(name)
            try:
                filled += before if value is None else before + format(value, form or "")
            except ValueError as error:
                raise InputError(f"The template's {{{name}:{form}}} does not suit {value!r}: {error}.") from None
        return filled

    # A matcher's matches share one object for each entry. The match is kept, so that no other object takes that id.
    by_entry: dict[int, tuple[str, Match]] = {}

    def fill_once(match: Match) -> str:
        key = id(match._entry)
        if key not in by_entry:
            by_entry[key] = fill(match), match
        return by_entry[key][0]

    return fill if any(name in _OF_ONE_USE for _, name, _ in fields) else fill_once


def replaced(matches: Matches, fill: Callable[[Match], str]) -> str:
    """Of matches that overlap, the first and longest gives the replacement, which stands for them all."""
    text, done = matches.text, 0
    parts: list[str] = []
    for match in matches:
        if match.start >= done:
            parts += text[done : match.start], fill(match)
        if match.end > done:
            done = match.end
    try:
        return "".join([*parts, text[done:]])
    except TypeError:
        wrong = next(part for part in parts if not isinstance(part, str))
        raise InputError(f"The function must return a string for each match. It returned {wrong!r:.60}.") from None
