"""What a codebook's definition says that a category is, apart from what it excludes."""

import re
import tomllib
from functools import cache
from pathlib import Path

import polars as pl

from seedlex.text.arrow import to_arrow
from seedlex.text.sentences import sentence_spans

_BRACKETS = re.compile(r"[(（\[]([^()（）\[\]]*)[)）\]]")
_UNSPACED = re.compile("[\u3040-\u9fff]")  # Chinese and Japanese


@cache
def _lists() -> dict[str, str]:
    return tomllib.loads(Path(__file__).with_name("definitions.toml").read_text("utf-8"))


def _any_of(name: str) -> str:
    """A pattern for a list's entries as whole words. The "non" of "non-profit" is none."""
    patterns = []
    for entry in _lists()[name].split():
        pattern = entry.replace("_", r"\s+").replace("*", r"\w*").replace("'", "['’]")
        patterns.append(pattern if _UNSPACED.match(entry) else rf"\b{pattern}(?![\w-])")
    return f"(?i:{'|'.join(patterns)})"


def _before_exclusion(clause: str, is_opening: bool = False) -> str:
    """An exclusion runs to the end of its sentence or bracket. A definition opens with none: "No reply to a call."."""
    start = "" if is_opening else r"^\W*|"
    negator = rf"(?:{start}[,;:–—]\s*|{_any_of('joiners')}\s+){_any_of('negators')}"
    kept = re.split(f"{negator}|{_any_of('exceptions')}", clause, maxsplit=1)[0]
    parts = re.split(rf"(?=;|,\s*{_any_of('joiners')})", kept)
    return "".join(part for part in parts if not re.search(_any_of("refusals"), part))


def _sentences(text: str) -> list[str]:
    """A line is one too, unless it is an item of the list that the line before it opened."""
    lines = re.split(r"\n(?!\s*[-•*])", text)
    lines = [" ".join(line.split()) for line in lines]
    spans = sentence_spans(to_arrow(pl.Series(lines)))
    return [lines[line][start:end] for line, start, end in spans.select("doc", "start", "end").iter_rows()]


def included(definition: str) -> str:
    text = _BRACKETS.sub(lambda found: f"({kept})" if (kept := _before_exclusion(found[1])) else "", definition)
    text = " ".join(_before_exclusion(sentence, not place) for place, sentence in enumerate(_sentences(text)))
    return " ".join(re.sub(_any_of("frames"), "", text).split())
