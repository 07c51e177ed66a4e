"""The further header rows that survey programs write below the columns' names."""

import re
from collections.abc import Iterable, Iterator

import polars as pl

from seedlex.errors import counted
from seedlex.runtime.progress import log
from seedlex.tables.headers import plain

_IMPORT_ID = re.compile(r"""\{["']ImportId["']\s*:""")
_ROWS_SEEN = 2  # below the names


def respondents(batches: Iterable[pl.DataFrame], owner: str) -> Iterator[pl.DataFrame]:
    """A table's rows, without those that go on with its header."""
    batches, head = iter(batches), pl.DataFrame()
    for batch in batches:
        head = pl.concat([head, batch]) if head.height else batch
        if head.height >= _ROWS_SEEN:
            break
    if not head.height:
        return
    top = head.head(_ROWS_SEEN).fill_null("").rows(named=True)
    rows = [{_key(name): cell.strip() for name, cell in row.items()} for row in top]
    for program, header_rows in ("Qualtrics", _qualtrics_rows), ("SurveyMonkey", _surveymonkey_rows):
        if count := header_rows(rows):
            log.info(f"Skipped {counted(count, 'header row')} that {program} wrote below the column names of {owner}.")
            head = head[count:]
            break
    yield head
    yield from batches


def _key(name: str) -> str:
    """Exports spell `Respondent ID` also as `RespondentID` and `respondent_id`."""
    return plain(name).replace(" ", "")


def _qualtrics_rows(rows: list[dict[str, str]]) -> int:
    """The questions' wording, then a row of ImportIds. Workbooks and older exports have only the first."""
    for count, row in enumerate(rows, 1):
        if any(map(_IMPORT_ID.match, row.values())):
            return count
    ids = [row.get("responseid", row.get("v1", "")) for row in rows]  # older exports number their columns
    # Such as "Antwort-ID", above ids such as "R_1kX"
    is_translated_label = "ID" in ids[0] and "_" not in ids[0] and ids[-1].startswith("R_")
    return 1 if _key(ids[0]) == "responseid" or is_translated_label else 0


def _surveymonkey_rows(rows: list[dict[str, str]]) -> int:
    """A row that names the kinds of answer, and belongs to no respondent."""
    has_no_ids = rows[0].get("respondentid") == rows[0].get("collectorid") == ""
    return 1 if has_no_ids or "Open-Ended Response" in rows[0].values() else 0
