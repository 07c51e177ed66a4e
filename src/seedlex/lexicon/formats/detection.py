"""Which format a dictionary file has, by its name and its first lines."""

import re

from seedlex.lexicon.formats.source import Source
from seedlex.tables.delimited import find_layout
from seedlex.tables.headers import find_column
from seedlex.tables.jsonl import JSON_LINES
from seedlex.tables.sheets import BINARY_TABLES, TERM_NAMES
from seedlex.tables.streams import kind

_BY_SUFFIX = {
    ".dic": "dic",
    ".dicx": "table",
    ".cat": "wordstat",
    ".ykd": "yoshikoder",
    ".lcd": "yoshikoder",
    ".xml": "yoshikoder",
    ".lc3": "lexicoder",
    ".yml": "yaml",
    ".yaml": "yaml",
    ".tff": "mpqa",
    ".toml": "toml",
}
_BY_FIRST_LINES = {
    r"%\s*\n\s*\d+\s": "dic",
    r"type=\w+ ": "mpqa",
    r"(.*\n){0,5}[^\t|\n]+\|[A-Z]+\t[+-]?\d": "sentiws",
    r"(.*\n){0,50}[anvrs]\t\d+\t[\d.]+\t[\d.]+\t\S+#\d": "sentiwordnet",
    r'\{[^\n]*"pattern"\s*:': "spacy",
    r"(.*\n){0,3}[A-Z#\d]+ (H4Lvd|H4|Lvd) .*\|": "inquirer",
}
_JSON_START = r'[\[{]\s*("[^"\n]*"\s*[:,\]]|[\[{]\s*")'
_NUMBER = r" *[+−-]?\d+([.,]\d+)?([eE][+-]?\d+)? *"
WEIGHT_AFTER_GAP = r"(?: *[:=|] *| +)([+−-]?\d+(?:\.\d+)?)$"  # as in `good 3` and `good: 3`
_SAMPLE_CHARACTERS = 100_000
_SAMPLE_LINES = 200
_SHEETS = (".csv", ".tsv")


def format_of(source: Source) -> str:
    suffix = kind(source.path)
    if suffix in BINARY_TABLES:
        return "table"
    start = source.text[:_SAMPLE_CHARACTERS].lstrip()
    if re.match(r"<\?xml|<dictionary|<!DOCTYPE|<sentiment\b|<!--", start):
        return "pattern" if re.search(r"<sentiment[\s>]", start) else "yoshikoder"
    if suffix in _BY_SUFFIX:
        return _BY_SUFFIX[suffix]
    for pattern, form in _BY_FIRST_LINES.items():
        if re.match(pattern, start):
            return form
    if suffix in JSON_LINES or (suffix not in _SHEETS and re.match(_JSON_START, start)):
        is_lines = suffix in JSON_LINES and suffix != ".json"
        return "table" if is_lines or re.match(r"\{.*\}\s*\n\s*\{", start) else "json"
    names = find_layout(start.encode(), source.path, TERM_NAMES, headed=False).names
    if any(find_column(names, name) for name in TERM_NAMES) and (len(names) > 1 or suffix in _SHEETS):
        return "table"
    lines = [line for line in start.split("\n")[:_SAMPLE_LINES] if line.strip() and not line.startswith(("#", ";"))]
    tabbed = [line for line in lines if "\t" in line.strip()]
    if _most(len(tabbed), lines):
        return _format_of_tabbed(tabbed, source)
    # Without a sign or a decimal point, a number is as likely a word, as in `catch 22`, unless every line has one.
    ends = [found[1] for line in lines if (found := re.search(rf"[^\s,;]{WEIGHT_AFTER_GAP}", line.strip()))]
    are_weights = re.search("[-−+.]", "".join(ends)) or len(ends) == len(lines) > 1
    if suffix not in _SHEETS and _most(len(ends), lines) and are_weights:
        return "valence"
    weighted = sum(bool(re.search(rf"[^\d,;][,;]{_NUMBER}$", line.strip())) for line in lines)
    return "table" if suffix in _SHEETS or _most(weighted, lines) else "list"


def _most(count: int, among: list[str]) -> bool:
    return 2 * count > len(among)


def _format_of_tabbed(lines: list[str], source: Source) -> str:
    rows = [line.strip().split("\t") for line in lines]
    # SentiStrength's third column says where an entry came from. In any other file it might be a category.
    has_remarks = "lookuptable" in source.path.name.lower() or any(re.search(r"\w\*\s*$", row[0]) for row in rows)
    rated = [bool(re.fullmatch(_NUMBER, row[1])) and _ends_after_weight(row, has_remarks) for row in rows]
    if rated[0] and _most(sum(rated), lines):
        return "valence"
    has_numbers = _most(sum(bool(re.fullmatch(f"{_NUMBER}|[xX]", row[-1])) for row in rows), lines)
    outgrows_first = 2 < lines[0].count("\t") + 1 < max(map(len, rows))  # so the first line is no header
    # A term followed by its categories looks the same, but has few distinct cells after the first.
    lists_terms = len({cell for row in rows for cell in row[1:]}) > len(rows)
    return "empath" if outgrows_first and lists_terms and not has_numbers else "table"


def _ends_after_weight(row: list[str], has_remarks: bool) -> bool:
    """Whether nothing follows the weight but VADER's votes or a remark."""
    return len(row) == 2 or row[-1].startswith("[") or (has_remarks and not re.fullmatch(_NUMBER, row[2]))
