"""The options of `learn` that belong to the methods polar, wmeb and pmi."""

from argparse import ArgumentParser, Namespace
from typing import Any

from seedlex.cli.options import names, positive
from seedlex.errors import InputError

_COUNT: dict[str, Any] = {"type": positive, "metavar": "N"}
_NUMBER: dict[str, Any] = {"type": float, "metavar": "X"}
_OFF: dict[str, Any] = {"action": "store_false", "default": None}

# For the methods that take them: each flag, how it is read, and its help.
_OPTIONS: dict[tuple[str, ...], list[tuple[str, dict[str, Any], str]]] = {
    ("polar", "wmeb", "pmi"): [
        ("--epochs", _COUNT, "rounds of learning (default: 30, or as many as --size takes; for pmi, 1)"),
        ("--terms-per-epoch", _COUNT, "terms that a category gains in an epoch (default: 5)"),
        ("--min-count", _COUNT, "fewest uses of a word (default: 3); for pmi, near a seed (default: by corpus size)"),
    ],
    ("polar", "wmeb"): [("--patterns-per-epoch", _COUNT, "patterns that a category gains in an epoch (default: 5)")],
    ("polar",): [
        ("--no-expansion", _OFF, "rank patterns by the known terms alone"),
        ("--no-polarity", _OFF, "ignore the opposite pole, and drop the cautiousness constraints"),
        ("--without", {"type": names, "action": "extend", "metavar": "RESOURCES"}, "spelling, embeddings or wordnet"),
        ("--min-cscore", _NUMBER, "λ1, the least score of an expanded term (default: 0.5)"),
        ("--wordnet-margin", _NUMBER, "λ2, the lead over the opposite pole in WordNet (default: 0.2)"),
        ("--embedding-margin", _NUMBER, "λ3, the lead over the opposite pole in cosine (default: 0.1; encoders 0.2)"),
        ("--min-cosine", _NUMBER, "the mean cosine at which embeddings propose a word (default: 0.6)"),
    ],
    ("pmi",): [
        ("--window", _COUNT, "consecutive tokens within which two words co-occur (default: 20)"),
        ("--threshold", _NUMBER, "τ, the least confidence of a learned word (default: 0.5, or 0 with --size)"),
    ],
}


def _setting(flag: str) -> str:
    return flag.removeprefix("--").removeprefix("no-").replace("-", "_")


def add(parser: ArgumentParser) -> None:
    for methods, options in _OPTIONS.items():
        group = parser.add_argument_group(f"with --method {', '.join(methods)}")
        for flag, reading, meaning in options:
            group.add_argument(flag, dest=_setting(flag), help=meaning, **reading)


def settings(options: Namespace) -> dict[str, Any]:
    """The settings that the user gave, for the method that was chosen."""
    given = {}
    for methods, flags in _OPTIONS.items():
        for flag, _, _ in flags:
            if (value := getattr(options, _setting(flag))) is None:
                continue
            if options.method not in methods:
                raise InputError(f"{flag} goes with --method {' or '.join(methods)}, not {options.method}.")
            given[_setting(flag)] = value
    return given
