"""spaCy's entity and span ruler patterns: JSON Lines of `label` and `pattern`."""

import json
import re
from itertools import product
from math import prod

import polars as pl

from seedlex.lexicon.formats.source import Source
from seedlex.tables.jsonl import block_records

MAX_SPELLINGS = 1_000
"""How many entries one pattern's lists and optional tokens may expand to."""
_ATTRIBUTES = ("LOWER", "TEXT", "ORTH", "NORM")
_CLITIC = r"(?:n['’]t|['’](?:s|re|ve|ll|d|m))"
_GLOB = r"\^((?:\w|\.\*)+)\$"


def read(source: Source) -> pl.DataFrame:
    for line, record in block_records(source.text.encode(), 1, source.path):
        label, pattern = record.get("label"), record.get("pattern")
        tokens = [{"TEXT": pattern}] if isinstance(pattern, str) else pattern if isinstance(pattern, list) else []
        choices = [_spellings(token) for token in tokens[:100]]
        if not isinstance(label, str) or not tokens or len(tokens) > 100 or not all(choices):
            source.report(line, f"{json.dumps(record, ensure_ascii=False)} is not a label with fixed words: left out")
        elif prod(map(len, choices)) > MAX_SPELLINGS:
            source.report(line, f"this pattern has over {MAX_SPELLINGS:,} spellings and is left out")
        else:
            phrases = dict.fromkeys(" ".join(filter(None, words)) for words in product(*choices))
            for phrase in filter(None, phrases):
                joined = re.sub(rf" (?={_CLITIC}(?: |$))", "", phrase, flags=re.I)
                source.add(line, re.sub(r"(?<=[\w*]) - (?=[\w*])", "-", joined), label)
    return source.entries()


def _spellings(token: object) -> list[str]:
    """The words that a token pattern allows, with "" if it is optional. None, if it is more than a list of words."""
    if not isinstance(token, dict):
        return []
    tests = {name.upper(): value for name, value in token.items()}
    operator = tests.pop("OP", None)
    if operator not in (None, "?") or len(tests) != 1:
        return []
    [(name, value)] = tests.items()
    if operator and (name, value) in [("IS_PUNCT", True), ("ORTH", "-"), ("TEXT", "-"), ("LOWER", "-")]:
        return [""]  # A hyphen and a space are the same gap anyway.
    if name not in _ATTRIBUTES:
        return []
    tests = {key.upper(): item for key, item in value.items()} if isinstance(value, dict) else {"IN": [value]}
    words, expression = tests.get("IN"), tests.get("REGEX")
    if len(tests) == 1 and isinstance(expression, str) and (glob := re.fullmatch(_GLOB, expression)):
        spellings = [glob[1].replace(".*", "*")]
    elif len(tests) == 1 and isinstance(words, list) and all(isinstance(word, str) for word in words):
        spellings = [word.replace("*", r"\*") for word in words]
    else:
        return []
    return spellings + [""] * bool(operator and spellings)


def write(entries: pl.DataFrame) -> str:
    records = ({"label": category, "pattern": _pattern(term)} for term, category in entries.iter_rows())
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def _pattern(term: str) -> str | list[dict[str, object]]:
    """Token patterns where spaCy's tokens can be foreseen. A string is left to spaCy's own tokeniser."""
    if not _is_words(term):
        return term.replace(r"\*", "*")
    tokens: list[dict[str, object]] = []
    for word in re.sub(rf"(?<=[\w*])({_CLITIC})\b", r" \1", term.lower()).replace("-", " - ").split():
        if word == "-":
            tokens.append({"ORTH": "-", "OP": "?"})
        else:
            tokens.append({"LOWER": {"REGEX": f"^{word.replace('*', '.*')}$"} if "*" in word else word})
    return tokens


def _is_words(term: str) -> bool:
    words = re.split(r" |(?<=[^\W\d]|\*)-(?=[^\W\d])", term)
    return all(re.fullmatch(rf"[\w*]+{_CLITIC}?", word, re.I) for word in words)


def can_hold(term: str) -> bool:
    return _is_words(term) or not re.search(r"\w\*|(?<!\\)\*\w", term)
