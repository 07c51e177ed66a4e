import polars as pl
import pytest

from seedlex import Lexicon, Matcher
from seedlex.errors import InputError, SeedlexWarning
from seedlex.lexicon.columns import BASE_TERM, COLUMNS, STATUSES
from seedlex.lexicon.verdicts import VERDICTS
from seedlex.workbench.editor import cleared, judge, reviewable


@pytest.fixture
def one_of_each():
    rows = [{"term": status or "blank", "status": status} for status in (*STATUSES, None)]
    return Lexicon(row | {"category": "a", "confidence": 0.55} for row in rows)


@pytest.mark.parametrize(
    ("threshold", "expected"),
    [(None, "seed learned accepted blank"), (0, "seed learned accepted pruned blank"), (0.8, "accepted")],
)
def test_which_rows_match(one_of_each, threshold, expected):
    terms = one_of_each.table["term"]
    for lexicon in one_of_each, Lexicon(one_of_each.resolved()):
        assert terms.filter(lexicon.matching(threshold)).to_list() == expected.split()
        assert [match.term for match in Matcher(lexicon, threshold=threshold).find(" ".join(terms))] == expected.split()


def test_only_matching_rows_are_exported(one_of_each, tmp_path):
    with pytest.warns(SeedlexWarning, match="1 hint rows"):
        one_of_each.save(tmp_path / "a.dic")
    assert set(Lexicon.load(tmp_path / "a.dic").table["term"]) == {"seed", "learned", "accepted", "blank"}


@pytest.mark.parametrize("verdict", VERDICTS)
def test_a_verdict_changes_only_the_status_and_can_be_taken_back(one_of_each, verdict):
    table = one_of_each.table.filter(~pl.col("term").is_in(VERDICTS))
    everything = pl.Series([True] * table.height)
    judged = judge(judge(Lexicon(reviewable(Lexicon(table))), everything, "rejected"), everything, verdict)
    assert judged.table.select(*COLUMNS).equals(table.with_columns(status=pl.lit(verdict)))
    assert cleared(judged, everything).select(*COLUMNS).equals(table)


def test_log_odds_and_language_are_written_only_when_used(tmp_path):
    rows = [{"term": BASE_TERM, "status": "base", "log_odds": -2}, {"term": "soup", "log_odds": None}]
    Lexicon(rows).with_language("de").save(tmp_path / "a.csv")
    lexicon = Lexicon.load(tmp_path / "a.csv")
    assert (lexicon.log_odds.to_list(), lexicon.language, len(lexicon)) == ([-2, None], "de", 1)
    assert BASE_TERM not in lexicon
    assert Lexicon(rows[1:]).with_language(None).table.columns == list(COLUMNS)


def test_a_slip_among_log_odds_is_reported():
    with pytest.raises(InputError, match="row 1: the log_odds '1x' is not a number"):
        Lexicon([{"term": "soup", "status": "hint", "log_odds": "1x"}])


@pytest.mark.parametrize(("verdict", "found"), [(None, []), ("accepted", ["star wars"]), ("dropped", ["wars"])])
def test_a_learners_exclusion_shields_until_a_person_overrules_it(verdict, found):
    rows = [{"term": "wars", "status": "seed"}, {"term": "star wars", "status": verdict or "excluded"}]
    assert [match.term for match in Matcher(Lexicon(rows)).find("star wars")] == found
