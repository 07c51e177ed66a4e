"""What the codes so far say: `evaluate`'s figures and report, how many more it takes, and the coders' agreement."""

import math
import shlex
import threading
from typing import Any

import polars as pl

from seedlex.errors import InputError
from seedlex.lexicon import Lexicon
from seedlex.reports.inputs import quietly
from seedlex.tables.code_table import CODER, SETTLED, TEST, UNCODED, by_model
from seedlex.text.batches import Texts
from seedlex.validation import Validation, evaluate_texts
from seedlex.validation.coders import krippendorffs_alpha
from seedlex.workbench.coding import SKIPPED, Coding, coded_rows
from seedlex.workbench.session import Answer, Session

MARGIN = 0.1  # of F1, either side: the precision that the number of further codes is given for
_FEWEST_CODED = 3  # texts of a category, before its interval says how many more it takes
_SHOWN = ("precision", "recall", "f1", "kappa")
_RULES = {
    "chance": "A text counts as flagged if classify gives it a chance of 0.5 or more.",
    "match": "A text counts as flagged if a term matches in it.",
}


def rule_for(lexicon: Lexicon) -> str:
    """Only a learned lexicon has the log odds that a chance rests on."""
    return "chance" if lexicon.log_odds.count() else "match"


def _still_needed(row: dict[str, Any]) -> int | None:
    """An interval narrows with the root of the number of texts."""
    if row.get("f1") is None or row["coded"] < _FEWEST_CODED:
        return None
    margin = (row["f1_high"] - row["f1_low"]) / 2
    return max(math.ceil(row["texts"] * ((margin / MARGIN) ** 2 - 1) / 10) * 10, 0)


def _alphas(rows: pl.DataFrame, categories: list[str]) -> dict[str, float | None]:
    answers = rows.select(place="text", labels="labels")
    return {
        name: krippendorffs_alpha(answers.with_columns(value=pl.col("labels").list.contains(name).cast(pl.Float64)))
        for name in categories
    }


def _between_coders(table: pl.DataFrame, categories: list[str]) -> list[Answer]:
    """α among the people, and between the model and the first person who coded each of its texts."""
    rows = coded_rows(table, categories).drop_nulls("labels").filter(pl.col(CODER).ne_missing(SETTLED))
    pairs = {
        "People": rows.filter(~pl.col("is_model")),
        "The model and people": rows.unique(["text", "is_model"], keep="first"),
    }
    shared = {name: own.filter(pl.len().over("text") > 1) for name, own in pairs.items()}
    return [
        {"between": name, "texts": own["text"].n_unique(), "alphas": _alphas(own, categories)}
        for name, own in shared.items()
        if len(own)
    ]


class Figures:
    def __init__(self, session: Session, coding: Coding, corpus: Texts) -> None:
        self._session, self._coding, self._corpus = session, coding, corpus
        self._lock = threading.Lock()  # `quietly` changes the whole process's warnings

    def _evaluated(self, table: Texts, corpus: Texts | None = None) -> Validation:
        index, lexicon = self._session.index, self._session.lexicon
        settings: dict[str, Any] = {"rule": rule_for(lexicon), "lemmas": index.lemmas, "language": index.given_language}
        return evaluate_texts(
            {self._session.document.path.stem: lexicon}, table, labels=TEST, corpus=corpus, splits=0, **settings
        )

    def report(self) -> str:
        table, document = self._coding.catch_up(), self._coding.document
        is_saved = document.path.exists() and not document.unsaved
        with self._lock, quietly():
            return self._evaluated(document.path if is_saved else table, self._corpus).html()

    def progress(self, *, reveal: bool) -> Answer:
        """The lexicon's own figures are given only to a coder who asks for them."""
        table, lexicon = self._coding.catch_up(), self._session.lexicon
        try:
            with self._lock, quietly():
                rows = self._evaluated(table).agreement.to_dicts()
        except InputError:  # The codes so far are all alike.
            rows = []
        rule, path, codes = rule_for(lexicon), self._session.document.path, self._coding.document.path
        options = ["--labels", TEST, "--rule", rule, *["--lemmas"] * self._session.index.lemmas]
        return {
            "margin": MARGIN,
            "needed": dict.fromkeys(lexicon.categories) | {row["category"]: _still_needed(row) for row in rows},
            "skipped": table.filter(~by_model(), pl.col(UNCODED) == SKIPPED)["text"].n_unique(),
            "coders": _between_coders(table, lexicon.categories),
            "rule": _RULES[rule],
            "command": shlex.join(["seedlex", "evaluate", path.name, "--texts", codes.name, *options]),
            "agreement": [
                {"category": row["category"], "coded": row["coded"], "verdict": row["verdict"]}
                | {name: [row[name + end] for end in ("", "_low", "_high")] for name in _SHOWN}
                for row in rows
                if reveal and row.get("verdict")
            ],
        }
