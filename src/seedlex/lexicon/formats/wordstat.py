"""WordStat .cat: an indented outline of categories, whose entries end in a weight such as `(1)`."""

import re
from typing import NamedTuple

import polars as pl

from seedlex.lexicon.conditions import NOT_NEAR, ONLY_NEAR, SENTENCE, TEXT, WITHIN
from seedlex.lexicon.formats.source import PATH_SEPARATOR, Outline, Source, has_one_letter_wildcard, indent, number

_WEIGHT = re.compile(r"\(([+-]?[\d.,]+)\)$")
_RULE = re.compile(r"@[^\[]*\[(.+)\]\s*")
_OTHER_WILDCARD = re.compile(r"^@.*\[|\[[^\[\]]*\]|\w#|#\w")
_CLAUSE = re.compile(r"(\S+) +(NOT +|AND +NOT\b *)?(NEAR|BEFORE|AFTER|AND)? *(\S+) */([A-Z]) *(\d*)")
_SCOPES = {"S": SENTENCE, "D": TEXT}


class _Rule(NamedTuple):
    """Such as `@MONEY [BANK NEAR #CASH /S 5]`, in which # names a category."""

    line: int
    body: str
    category: str | None
    weight: float | None


def read(source: Source) -> pl.DataFrame:
    lines, outline = list(source.lines()), Outline()
    rules = []
    depths = [indent(line) for _, line in lines] + [0]
    for index, (place, line) in enumerate(lines):
        parents, name = outline.parents(line), line.strip()
        category = source.category_path(place, parents)
        weight = _WEIGHT.search(name)
        if depths[index + 1] > depths[index] and not weight:
            outline.open(line, name)
        elif not weight and (not parents or depths[index - 1] > depths[index] or _heads_next(depths, index)):
            source.report(place, f"the category {name!r} is empty")
        else:
            term = name[: weight.start()].strip() if weight else name
            value = number(weight[1]) if weight else None
            if rule := _RULE.fullmatch(term):
                rules.append(_Rule(place, rule[1], category, None if value == 1 else value))
            elif _OTHER_WILDCARD.search(name) or has_one_letter_wildcard(name):
                source.report(place, f"{name!r} has a wildcard other than * and is left out")
            else:
                source.add(place, term.replace("_", " "), category, None if value == 1 else value)
    return _with_rules(source, rules)


def _with_rules(source: Source, rules: list[_Rule]) -> pl.DataFrame:
    """The plain entries, and a row with conditions for each term that a rule counts."""
    plain = source.entries()
    cells: list[dict[str, str | None]] = [{}] * len(plain)
    for rule in rules:
        terms, conditions = _read_rule(source, rule, plain)
        for term in terms:
            source.add(rule.line, term, rule.category, rule.weight)
        cells += [conditions] * len(terms)
    columns = pl.DataFrame(cells, dict.fromkeys([ONLY_NEAR, NOT_NEAR, WITHIN], pl.String))
    return source.entries().with_columns(column for column in columns if column.count())


def _terms_of(item: str, plain: pl.DataFrame) -> list[str]:
    if not item.startswith("#"):
        return [] if _OTHER_WILDCARD.search(item) or has_one_letter_wildcard(item) else [item.replace("_", " ")]
    path = pl.col("category").str.to_uppercase().str.replace_all(" ", "_").str.split(PATH_SEPARATOR)
    return plain.filter(path.list.contains(item[1:].upper()))["term"].unique(maintain_order=True).to_list()


def _read_rule(source: Source, rule: _Rule, plain: pl.DataFrame) -> tuple[list[str], dict[str, str | None]]:
    """The terms that a rule counts and their conditions, or no terms if the columns cannot say what it does."""
    parts = [_CLAUSE.fullmatch(part.strip()) for part in rule.body.split("&")]
    clauses = [part.groups() for part in parts if part and (part[2] or part[3])]
    targets = {target for target, *_ in clauses}
    scopes = {words or _SCOPES.get(scope) for *_, scope, words in clauses}
    near = [(bool(negated), _terms_of(item, plain)) for _, negated, _, item, _, _ in clauses]
    terms = _terms_of(clauses[0][0], plain) if len(clauses) == len(parts) and len(targets) == 1 else []
    if not terms or len(scopes) > 1 or None in scopes or not all(group for _, group in near):
        source.report(rule.line, f"the rule [{rule.body}] cannot be put as {ONLY_NEAR} and {NOT_NEAR} and is left out")
        return [], {}
    if any(operator in ("BEFORE", "AFTER") for _, _, operator, *_ in clauses):
        source.report(rule.line, f"the rule [{rule.body}] now looks both before and after its term")
    if any(scope == "S" and words for *_, scope, words in clauses):
        source.report(rule.line, f"the rule [{rule.body}] now counts its words also past the end of a sentence")
    return terms, {
        ONLY_NEAR: "; ".join(" | ".join(group) for negated, group in near if not negated) or None,
        NOT_NEAR: " | ".join(term for negated, group in near if negated for term in group) or None,
        WITHIN: scopes.pop(),
    }


def _heads_next(depths: list[int], index: int) -> bool:
    """Whether the next line is a category at the same depth."""
    return depths[index + 1] == depths[index] and depths[index + 2] > depths[index]
