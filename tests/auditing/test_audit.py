import json
import re
import shlex
from pathlib import Path

import polars as pl
import pytest

from seedlex import Lexicon, Matcher, SeedlexError, SeedlexWarning, audit
from seedlex.errors import ResourceError
from seedlex.reports.concordance import sentences

REVIEWS = Path(__file__).parents[2] / "examples" / "reviews.csv"
TEXTS = ["We ordered soup. The order came late.", "I ordered <b>tea</b> at the front desk.", "Obey the law!", "", None]
AUTHORITY = Lexicon.from_terms({"authority": ["order*", "obey", "law", "duty", "rank", "king"], "place": ["desk"]})


def tone(good, bad):
    poles = [("good", 1, good), ("bad", -1, bad)]
    return Lexicon(
        {"term": term, "category": name, "dimension": "tone", "weight": sign}
        for name, sign, terms in poles
        for term in terms
    )


TONE = tone(["clean", "great", "friendly", "help*"], ["rude", "dirty", "slow", "awful"])


def check(lexicon, texts=TEXTS, **options):
    return audit(lexicon, texts, skip=["missing"], **options)


def test_coverage_counts_entries_matches_and_texts():
    found = check(AUTHORITY)["coverage"]
    assert found.table.row(0)[:5] == ("authority", 6, 3, 5, pytest.approx(3 / 5))
    assert found.table["per_1000_words"][0] == pytest.approx(5000 / 17)
    assert "35.29% of 17 words" in found.summary


def test_a_wildcard_that_inflates_a_category_is_named_first_with_its_sentences():
    report = check(AUTHORITY)
    assert "“order*” makes 60% of authority" in next(iter(report.values())).summary
    assert report["dominant"].table.filter("dominates")["term"].to_list() == ["order*"]
    assert {"before": "We ", "match": "ordered", "after": " soup."} in report["dominant"].table["examples"][0].to_list()
    assert report["wildcards"].table.select("form", "count").rows() == [("ordered", 2), ("order", 1)]


def test_a_literal_star_is_no_wildcard():
    assert check(Lexicon.from_terms([":*", r"5\*"]), ["a 5* stay :*"])["wildcards"].table.is_empty()


def test_a_wildcard_after_a_hyphen_catches_only_compounds():
    table = check(Lexicon.from_terms(["fair-*"]), ["fair and square, fair to all, fair-minded"])["wildcards"].table
    assert table["form"].to_list() == ["fair minded"]


def test_absent_and_shadowed_entries_are_told_apart():
    rows = [{"term": term} for term in ("front desk", "desk", "king", "law", "order*", "ordered")]
    lexicon = Lexicon([*rows, {"term": "the law", "status": "rejected"}, {"term": "queen", "status": "pruned"}])
    report = check(lexicon)
    assert report["never-fires"].table["term"].to_list() == ["king"]
    shadowed = report["shadowed"].table.select("term", "shadowed_by").rows()
    assert shadowed == [("desk", "front desk (terms)"), ("law", "a rejected entry")]
    assert check(lexicon, overlap="all")["shadowed"].table["term"].to_list() == ["law"]


def test_an_entry_fires_through_its_inflected_forms(caplog):
    caplog.set_level("INFO", "seedlex")
    texts = ["The children were playing in the garden with their friends, and they were all very happy."]
    assert check(Lexicon.from_terms(["child"]), texts, lemmas=True)["never-fires"].table.is_empty()
    assert caplog.text.count("The texts are in English") == 1


def test_a_term_in_both_poles_is_found_whatever_its_spelling():
    table = check(tone(["Laid-back", "kind"], ["laid back"]), ["so laid back"])["both-poles"].table
    assert table.rows() == [("Laid-back", "tone", "good, bad", 1)]


def test_missing_words_are_uncovered_and_belong(caplog):
    caplog.set_level("INFO", "seedlex")
    lexicon = tone(["excellent", "wonder*", "lovely", "superb"], ["awful", "terrible", "filthy", "rude"])
    table = audit(lexicon, REVIEWS)["missing"].table
    assert "great" in table.filter(category="good")["word"]
    assert "dirty" in table.filter(category="bad")["word"]
    assert not {"wonderful", "wonderfully", "the", "room"} & set(table["word"])
    assert "stopped at" not in caplog.text


def test_the_other_checks_run_without_the_model(monkeypatch):
    def unavailable(*_, **__):
        raise ResourceError("no network")

    monkeypatch.setattr("seedlex.learning.method.load_vectors", unavailable)
    with pytest.warns(SeedlexWarning, match="left out"):
        report = audit(TONE, REVIEWS)
    assert report["missing"].summary == "Not checked: no network"
    assert len(report["coverage"].table) == 2


@pytest.mark.parametrize("pool", [False, True])
def test_word_shifts_add_up_to_the_gap_in_the_scores(pool):
    shift = check(TONE, REVIEWS, by="stars", pool=pool)["word-shift"].table
    scores = Matcher(TONE).score(REVIEWS, by="stars", rate=True, pool=pool)
    for measure in "tone", "good", "bad":
        sums = shift.filter(measure=measure).select("first", "second", "shift").sum().row(0)
        low, high = scores[measure][0], scores[measure][-1]
        assert sums == pytest.approx((low, high, high - low))
    assert "clean (negated)" in shift["word"]


def test_a_gap_that_depends_on_pooling_is_named():
    speeches = pl.DataFrame({"text": ["law", "we " * 99, "law we we we we", "law we we we we"], "party": list("DDRR")})
    finding = check(AUTHORITY, speeches, by="party")["word-shift"]
    assert "authority, from 50.000 to 20.000" in finding.summary
    assert "For authority, the gap has the other sign when pooling" in finding.summary
    assert "For authority, plain counts point the other way" in finding.summary
    assert finding.table["commoner_in"].to_list() == ["party D"]


def test_the_headline_is_the_largest_gap_and_not_the_most_churn():
    lexicon = Lexicon.from_terms({"churn": ["a", "b"], "gap": ["c", "d"]})
    speeches = pl.DataFrame({"text": ["a a a a d d x x x x", "b b b b c c c d x x"], "party": ["D", "R"]})
    assert (
        "gap, from 20.000 to 40.000 (matches per 100 words), led by “c”."
        in check(lexicon, speeches, by="party")["word-shift"].summary
    )


@pytest.mark.parametrize(
    ("values", "groups", "expected"),
    [
        (["10", "9", " 2", None], None, "From g 2 (1 text) to g 10 (1 text)"),
        ([1.0, 5.0, 5.0, float("nan")], [5, 1], "From g 5 (2 texts) to g 1 (1 text)"),
        (["b", "a", "", "a"], None, "From g a (2 texts) to g b (1 text)"),
    ],
)
def test_groups(values, groups, expected):
    frame = pl.DataFrame({"text": ["clean", "rude", "slow", "great"], "g": values})
    assert check(TONE, frame, by="g", groups=groups)["word-shift"].summary.startswith(expected)


def test_two_lexicons_differ_in_entries_and_scores():
    other = tone(["clean", "kind"], ["rude"]).table.with_columns(
        pl.col("category").str.to_uppercase(), weight=pl.Series([1.0, 1.0, -0.5])
    )
    report = check(tone(["Clean", "great"], ["rude"]), ["clean", "great great", "rude", "ok"], against=Lexicon(other))
    assert report["differences"].table.select("term", "change", "occurrences").rows() == [
        ("great", "only in this lexicon", 2),
        ("rude", "weight differs", 1),
        ("kind", "only in the other lexicon", 0),
    ]
    assert report["score-change"].table.row(0)[:5] == ("dimension", "tone", 0.25, 0.125, 0.5)
    moved = report["lexicon-shift"].table.filter(measure="tone").select("word", "shift").rows()
    assert moved == [("great", -0.25), ("rude", 0.125), ("clean", 0)]


OLD = {"Harm": ["harm*", "hurt", "cruel"], "Purity": ["pure"], "Law_Order": ["law"]}
NEW = {"care": ["harmed", "harmful*", "hurt", "wound"], "sanctity": ["holy"], "law.order": ["law"]}


def test_categories_pair_by_name_by_entries_or_by_choice(tmp_path):
    for name, terms in ("old", OLD), ("new", NEW):
        Lexicon.from_terms(terms).save(tmp_path / f"{name}.csv")
    options = {"texts": ["harmed by a wound", "holy law"], "against": tmp_path / "new.csv"}
    report = check(tmp_path / "old.csv", **options)
    assert report["pairs"].table.select("measure", "measure_other", "paired_by").rows() == [
        ("Harm", "care", "entries"),
        ("Purity", None, None),
        ("Law_Order", "law.order", "name"),
        (None, "sanctity", None),
    ]
    assert "Only in old.csv, and so not compared: Purity." in report["pairs"].summary
    assert "Harm, from 12.500 to 25.000" in report["lexicon-shift"].summary
    only_new = report["differences"].table.filter(change="only in new.csv")["term"]
    assert set(only_new) == {"wound", "holy"}  # harm* covers harmed and harmful*
    chosen = check(tmp_path / "old.csv", pair={"Purity": "sanctity"}, **options)
    assert chosen["score-change"].table.filter(measure="Purity").row(0)[2:5] == (0, 0.5, 0.5)
    with pytest.raises(SeedlexError, match=r"new\.csv has no category or dimension 'holy'"):
        check(tmp_path / "old.csv", pair={"Purity": "holy"}, **options)


def test_with_nothing_paired_no_claim_is_made_about_scores():
    report = check(AUTHORITY, against=TONE)
    assert "not compared" in report["lexicon-shift"].summary
    assert "pair=" in report["lexicon-shift"].advice


def test_a_dimension_pairs_through_its_poles():
    renamed = Lexicon(TONE.table.with_columns(dimension=pl.lit("mood"), category="very " + pl.col("category")))
    assert check(TONE, against=renamed)["pairs"].table.row(0)[:4] == ("dimension", "tone", "mood", "poles")


@pytest.mark.parametrize("lexicon", [Lexicon([]), Lexicon.from_terms(["zebra*"])])
def test_a_lexicon_that_matches_nothing_still_gets_a_report(lexicon):
    frame = pl.DataFrame({"text": ["one", "two"], "g": [1, 2]})
    report = audit(lexicon, frame, against=lexicon, by="g")
    assert "covers 0.00%" in str(report)
    assert "covers 0.00%" in report.html()


def test_users_text_stays_text():
    report = check(Lexicon.from_terms({"<i>x</i> [red]\x1b[2J": ["ordered", "tea"]}))
    assert "&lt;b&gt;tea" in report.html()
    assert "<i>x" not in report.html()
    assert "[red]" in str(report)
    assert "\x1b" not in str(report)
    assert "<mark>" not in report._repr_html_()


def test_a_long_sentence_is_cut_between_words():
    text = "words " * 100 + "HERE" + " words" * 100
    [found] = sentences(pl.Series([text]), pl.DataFrame({"doc": 0, "start": 600, "end": 604}))
    assert (found.before[:7], found.match, found.after[-7:]) == ("…words ", "HERE", " words…")


def test_an_empty_corpus_is_refused():
    with pytest.raises(SeedlexError, match="empty"):
        check(TONE, [])


@pytest.fixture
def run(cli, tmp_path):
    TONE.save(tmp_path / "tone.csv")
    return lambda *options: cli("audit", tmp_path / "tone.csv", REVIEWS, "--skip", "missing", *options)


def test_the_command_prints_or_saves(run, tmp_path):
    assert "From domain hotel (155 texts) to domain repair" in run("--by", "domain", "--groups", "hotel,repair").out
    assert run("-o", tmp_path / "audit.html").code == run("-o", tmp_path / "audit.json").code == 0
    page = (tmp_path / "audit.html").read_text(encoding="utf-8")
    assert "Audit of tone.csv" in page
    assert "seedlex review tone.csv reviews.csv" in page and str(tmp_path) not in page
    assert "http://" not in page and "https://" not in page
    findings = json.loads((tmp_path / "audit.json").read_bytes())["findings"]
    assert findings["wildcards"]["rows"][0]["form"] == "helpful"


def test_the_suggested_score_command_runs(run, cli):
    [command] = re.findall(r"`seedlex (score [^`]*--by[^`]*)`", run("--by", "stars").out)
    assert cli(*shlex.split(command)).out.startswith("stars,texts,")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--by", "domain"], "--groups hotel,product"),
        (["--by", "stars", "--groups", "1,7"], "two values of 'stars'"),
        (["--by", "star"], "stars"),
        (["--groups", "1,5"], "--by COLUMN"),
        (["--skip", "shadow"], "shadowed"),
        (["-o", "audit.csv"], "audit.html"),
    ],
)
def test_mistakes_get_one_message(run, options, message):
    result = run(*options)
    assert (result.code, result.out) == (2, "")
    assert message in result.err


def test_the_figures_do_not_depend_on_the_order_of_rows():
    reviews = pl.read_csv(REVIEWS)
    words = reviews["text"].str.to_lowercase().str.extract_all("[a-z]+").explode().unique().drop_nulls().sort()
    first, second = (
        Lexicon.from_terms({word: (place % modulus - 5) / 7 for place, word in enumerate(words)})
        for modulus in (11, 13)
    )
    found, again = (check(first, texts, against=second, by="stars") for texts in (reviews, reviews.reverse()))
    for code in "score-change", "lexicon-shift", "word-shift":
        assert found[code].table.equals(again[code].table)


def test_a_difference_counts_only_the_uses_that_the_other_misses():
    ours = Lexicon.from_terms({"order": ["order*"], "care": ["kind"]})
    theirs = Lexicon.from_terms({"order": ["order", "ordered"], "care": ["kind", "help"]})
    table = check(ours, ["order ordered orders", "order", "help", "kind help"], against=theirs)["differences"].table
    assert table.select("term", "occurrences").rows() == [("help", 2), ("order*", 1)]
