"""A validation as a page, and as text for a terminal."""

from collections.abc import Mapping

import polars as pl

from seedlex.errors import counted, first_few
from seedlex.reports.pages import cell, render_page
from seedlex.tables.display import one_line, table_text
from seedlex.validation import figures
from seedlex.validation.error_analysis import FALSE_ALARM, MISS
from seedlex.validation.robustness import FRAGILE_BELOW
from seedlex.validation.setup import EvaluationSetup, ResultTables
from seedlex.validation.verdicts import RULE

_TEXT_TERMS = 5  # of each kind and category, in a terminal
_PAGE_TERMS = 8  # likewise on the page
_PAGE_SEEDS = 60  # of a category

# Each table for reading: a column, and its heading. A figure takes its interval along.
_VERDICTS = {
    "verdict": "verdict",
    "kappa": "κ",
    "f1": "F1",
    "seeds_f1": "F1 of the seeds",
    "everything_f1": "of flagging all",
    "next_step": "next step",
}
_CATEGORIES = {"coded": "coded", "precision": "precision", "recall": "recall", "f1": "F1", "kappa": "κ", "ap": "AP"}
_ALPHA = {"coder_alpha": "coders' α"}
_RATINGS = {"pearson": "Pearson's r", "spearman": "Spearman's ρ", "seeds_pearson": "r of the seeds alone"}
_SEEDS = {
    "seeds_precision": "precision",
    "seeds_recall": "recall",
    "seeds_f1": "F1",
    "seeds_kappa": "κ",
    "seeds_ap": "AP",
    "f1_gain": "lexicon's gain in F1",
}
_CODERS = {
    "coder": "coder",
    "texts": "texts",
    "kappa": "κ",
    "lexicon_kappa": "lexicon's κ",
    "f1": "F1",
    "lexicon_f1": "lexicon's F1",
}
_SHARES = {"flagged_share": "flagged", "share": "corrected"}
_GROUPS = {
    "groups": "groups",
    "group_pearson": "r of the groups' means",
    "seeds_group_pearson": "r of the seeds alone",
    "group_error": "mean distance",
    "coded_gap": "coded gap",
    "measured_gap": "lexicon's gap",
    "corrected_gap": "corrected gap",
}
_ROBUSTNESS = {
    "r_halves": "r of the halves' scores",
    "chance_r_halves": "of their chances",
    "group_r_halves": "of their groups' means",
    "r_lexicon": "r with the lexicon",
    "gap": "gap (range)",
    "same_sign": "same sign",
    "fragile": "fragile",
}
_RELIABILITY = {"split_half": "over texts", "group_split_half": "over the groups' means"}
_FORMS = {
    "flagged_share": ".1%",
    "share": ".1%",
    "group_error": ".1%",
    "gap": "z.3f",
    "coded_gap": "+z.3f",
    "measured_gap": "+z.3f",
    "corrected_gap": "+z.3f",
}
# For want of room. The data has them.
_WITHOUT_INTERVAL = ("seeds_precision", "seeds_recall", "seeds_kappa")


def _spelled(row: Mapping[str, object], name: str) -> str:
    """A figure with its interval or range, if it has one."""
    value = row[name]
    if name == "same_sign" and value is not None:
        return f"{value} of {row['halves']}"
    if not isinstance(value, float):
        return cell(name, value)
    form = _FORMS.get(name, "z.2f")
    low, high = (row.get(f"{name}_{end}") for end in (("least", "most") if name == "gap" else ("low", "high")))
    figure = format(value, form)
    if low is not None and high is not None and low != high and name not in _WITHOUT_INTERVAL:
        figure += f" ({low:{form}}, {high:{form}})"
    return figure


def _readable(table: pl.DataFrame, headings: Mapping[str, str]) -> pl.DataFrame:
    """The columns that have figures, as text. It is empty if none has."""
    has_several = table["lexicon"].n_unique() > 1
    names = [name for name in headings if name in table.columns and table[name].count()]
    if not names:
        return pl.DataFrame()
    measure = table.columns[1]
    table = table.filter(pl.any_horizontal(pl.col(names).is_not_null()))
    # Several lexicons' rows for one measure stand together, to be compared.
    table = table.sort(pl.col(measure).cast(pl.Enum(table[measure].unique(maintain_order=True))), maintain_order=True)
    keys, rows = table.select([measure, "lexicon"] if has_several else [measure]), table.to_dicts()
    return keys.hstack([pl.Series(headings[name], [_spelled(row, name) for row in rows]) for name in names])


def _code_tables(setup: EvaluationSetup, result: ResultTables) -> dict[str, pl.DataFrame]:
    if setup.codes is None:
        return {}
    if not setup.has_categories:
        headings = {"agreement": _RATINGS | _ALPHA, "groups": _GROUPS}
        return {name: _readable(result.agreement, own) for name, own in headings.items()}
    brief = result.agreement.drop("^(seeds_)?f1_(low|high)$")
    tables = {"verdicts": _readable(brief, _VERDICTS), "agreement": _readable(result.agreement, _CATEGORIES | _ALPHA)}
    if "model_f1" in brief.columns or (setup.codes.has_several_coders and setup.corpus.coders.count()):
        tables["coders"] = _readable(result.coders, _CODERS)
    shares = _SHARES if setup.has_uncoded_texts else _SHARES | {"share": "coded"}
    groups = _GROUPS | ({"measured_gap": "gap in matches per 100 words"} if setup.compares_rates else {})
    headings = {"seeds": _SEEDS, "shares": shares, "groups": groups}
    return tables | {name: _readable(result.agreement, own) for name, own in headings.items()}


def _seed_tables(result: ResultTables) -> dict[str, pl.DataFrame]:
    headings = {"robustness": _ROBUSTNESS, "reliability": _RELIABILITY}
    return {name: _readable(result.robustness, own) for name, own in headings.items()}


def _titles(setup: EvaluationSetup) -> dict[str, str]:
    return {
        "agreement": "Agreement with the codes",
        "verdicts": "Verdict",
        "coders": "Each coder beside the lexicon",
        "seeds": "The seeds alone",
        "shares": "Shares of the corpus" if setup.has_uncoded_texts else "Shares of the coded texts",
        "groups": f"Agreement by {setup.by}",
        "robustness": "With other seeds",
        "reliability": "Split-half reliability",
    }


def _commonest_errors(errors: pl.DataFrame) -> pl.DataFrame:
    def terms(kind: str) -> pl.Expr:
        return pl.format("{} ({})", "term", "texts").filter(kind=kind).head(_TEXT_TERMS).str.join(", ")

    lists = errors.group_by("lexicon", "category", maintain_order=True).agg(
        terms(FALSE_ALARM).alias("terms to reject"), terms(MISS).alias("words in missed texts")
    )
    return lists if errors["lexicon"].n_unique() > 1 else lists.drop("lexicon")


def gap_note(setup: EvaluationSetup) -> str:
    return one_line(f"A gap is {setup.gap[1].name} minus {setup.gap[0].name}.") if setup.gap else ""


def as_text(setup: EvaluationSetup, result: ResultTables) -> str:
    tables, titles = _code_tables(setup, result) or _seed_tables(result), _titles(setup)
    if setup.has_categories:
        tables["errors"], titles["errors"] = _commonest_errors(result.errors), "Where it goes wrong"
    if "verdicts" in tables:  # A terminal has no room for the next steps beside the figures.
        keys = [name for name in ("category", "lexicon") if name in tables["verdicts"].columns]
        verdicts, titles["steps"] = tables.pop("verdicts"), "Next steps"
        tables = {"verdicts": verdicts.drop("next step"), "steps": verdicts.select(*keys, "next step")} | tables
    parts = [f"{one_line(titles[name]).upper()}\n{table_text(table)}" for name, table in tables.items() if len(table)]
    if setup.gap and (setup.codes or result.robustness["gap"].count()):
        parts.append(gap_note(setup))
    return "\n\n".join(parts) or "No measure has two terms that these texts use, so there is nothing to compare."


def _error_tables(errors: pl.DataFrame) -> dict[str, dict[str, pl.DataFrame]]:
    """For each category of each lexicon, a table for each kind of error."""
    tables: dict[str, dict[str, pl.DataFrame]] = {}
    example = pl.concat_list(pl.struct("before", "match", "after")).alias("example")
    for (lexicon, category, kind), rows in errors.group_by("lexicon", "category", "kind", maintain_order=True):
        title = f"{category} in {lexicon}" if errors["lexicon"].n_unique() > 1 else str(category)
        tables.setdefault(title, {})[str(kind)] = rows.head(_PAGE_TERMS).select("term", "texts", "right_share", example)
    return tables


def _contents(setup: EvaluationSetup) -> pl.DataFrame:
    rows = []
    for name, lexicon in setup.lexicons.items():
        entries = lexicon.resolved().filter(lexicon.matching(setup.predictor.threshold))
        for (category,), own in entries.group_by("category", maintain_order=True):
            seeds = first_few(own.filter(status="seed")["term"].to_list(), limit=_PAGE_SEEDS)
            rows.append({"lexicon": name, "category": category, "terms": len(own), "seeds": ", ".join(seeds)})
    table = pl.DataFrame(rows, {"lexicon": pl.String, "category": pl.String, "terms": pl.Int64, "seeds": pl.String})
    definitions = [setup.lexicons[name].definitions.get(category) for name, category, *_ in table.iter_rows()]
    if any(definitions):
        table.insert_column(2, pl.Series("definition", definitions, pl.String))
    return table if len(setup.lexicons) > 1 else table.drop("lexicon")


def as_page(setup: EvaluationSetup, result: ResultTables) -> str:
    inputs = {
        "Lexicon": setup.files,
        "Corpus": f"{setup.corpus.name}, {counted(len(setup.texts), setup.corpus.unit)}",
    }
    if setup.codes:
        column = " in ".join(filter(None, [setup.codes.column, setup.corpus.codes_name]))
        inputs["Codes"] = f"{column}, {counted(int(setup.codes.is_coded.sum()), setup.corpus.unit)}"
    if setup.by:
        inputs["Groups"] = setup.by
    return render_page(
        "validation.html",
        inputs=inputs,
        setup=setup,
        result=result,
        titles=_titles(setup),
        tables=_code_tables(setup, result) | _seed_tables(result),
        charts=figures.page_charts(setup, result),
        errors=_error_tables(result.errors) if setup.has_categories else {},
        kinds={FALSE_ALARM: "Terms to reject", MISS: "Words in the missed texts"},
        contents=_contents(setup),
        verdict_rule=RULE,
        fragile_below=FRAGILE_BELOW,
    )
