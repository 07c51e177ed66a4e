import json
import warnings
from pathlib import Path

import numpy as np
import polars as pl
import pytest

from seedlex import InputError, Lexicon, SeedlexWarning, evaluate_texts, learn
from seedlex.validation.robustness import spearman_brown

REVIEWS = Path(__file__).parents[2] / "examples" / "reviews.csv"
ROWS = [
    ("tax", "economy", "seed"),
    ("budget", "economy", "learned"),
    ("war", "defense", "seed"),
    ("front", "defense", "learned"),
]
TOPICS = Lexicon([dict(zip(["term", "category", "status"], row, strict=True)) for row in ROWS], run={"method": "pmi"})
CODED = pl.DataFrame(
    [
        ("Cut the tax.", "economy", "D"),
        ("The budget is late.", "Economy", "D"),
        ("A tax for the war.", "economy; defense", "D"),
        ("Wages fell.", "economy", "R"),
        ("Wages rose.", "economy", "R"),
        ("They stood at the <b>front</b> door.", "none", "R"),
        ("The war is over.", "defense", "R"),
        ("Good evening.", "[]", "R"),
        (None, "economy", "R"),
    ],
    ["text", "code", "party"],
    orient="row",
)


def judge(lexicon=TOPICS, texts=CODED, **options):
    return evaluate_texts(lexicon, texts, **{"labels": "code", "rule": "match", "splits": 0, **options})


@pytest.mark.parametrize("rule", ["match", "chance"])
def test_a_row_per_category_beside_the_seeds(rule):
    table = judge(rule=rule).agreement
    shown = table.select("category", "texts", "coded", "flagged", "precision", "recall", "f1", "seeds_f1", "share")
    assert shown.rows() == [
        ("economy", 8, 5, 3, 1, 0.6, 0.75, 0.5714, 0.625),
        ("defense", 8, 2, 3, 0.6667, 1, 0.8, 1, 0.25),
    ]
    for figure in "precision", "recall", "f1", "kappa", "ap", "f1_gain":
        assert (table[f"{figure}_low"] <= table[figure]).all() and (table[figure] <= table[f"{figure}_high"]).all()


def test_errors_name_their_words_with_an_example():
    padded = pl.concat([CODED, pl.DataFrame({"text": ["Thank you, friends."] * 30, "code": "none", "party": "D"})])
    more = pl.DataFrame({"text": ["Wages matter."] * 6, "code": "economy", "party": "D"})
    doors = pl.DataFrame({"text": ["The front was blue."] * 5, "code": "none", "party": "D"})
    errors = judge(texts=pl.concat([padded, more, doors])).errors.filter(pl.col("term") != "matter")
    assert errors.select("kind", "category", "term", "texts", "right_share", "doc", "match").rows() == [
        ("miss", "economy", "wages", 8, 1, 3, "Wages"),
        ("false alarm", "defense", "front", 6, 0, 5, "front"),
    ]


def test_codes_with_other_names_are_paired_or_asked_about():
    renamed = CODED.with_columns(pl.col("code").str.replace("(?i)economy", "macro"))
    with pytest.warns(SeedlexWarning, match="No text is coded as economy"):
        assert judge(texts=renamed).agreement["f1"].to_list() == [0, 0.8]
    with pytest.warns(SeedlexWarning, match="do not speak of economy"):
        assert judge(texts=renamed, against={"defense": "defense"}).agreement["f1"].to_list() == [None, 0.8]
    assert judge(texts=renamed, against={"economy": "Macro"}).agreement["f1"].to_list() == [0.75, 0.8]
    with pytest.raises(InputError, match=r"not among the codes.*against="):
        judge(labels="party")
    with pytest.raises(InputError, match="No text has the code 'micro'"):
        judge(against={"economy": "micro"})


def test_a_column_of_yes_and_no_judges_the_only_category():
    texts = pl.DataFrame({"text": ["idiot", "you idiot", "hello", "fool"], "toxic": [1, 0, 0, 1]})
    table = judge(Lexicon.from_terms(["idiot"]), texts, labels="toxic").agreement
    assert table.select("precision", "recall", "kappa").row(0) == (0.5, 0.5, 0)


def test_numbers_give_correlations_of_texts_and_of_groups():
    tone = Lexicon.from_terms({"positive": ["good"], "negative": ["bad"]})
    texts = ["good", "bad", "good", "good", "bad", "bad", "so so", "good", "bad"]
    stars, shop = [5, 1, 4, 5, 2, 3, 3, 4, None], list("aabbccdde")
    result = judge(tone, pl.DataFrame({"text": texts, "stars": stars, "shop": shop}), labels="stars", by="shop")
    row = result.agreement.row(0, named=True)
    assert row["pearson"] == pytest.approx(np.corrcoef([1, -1, 1, 1, -1, -1, 0, 1], stars[:-1])[0, 1], abs=1e-4)
    assert row["group_pearson"] == pytest.approx(np.corrcoef([0, 1, -1, 0.5], [3, 4.5, 2.5, 3.5])[0, 1], abs=1e-4)
    assert (row["coded_gap"], row["measured_gap"]) == (1.5, 1)  # b minus a
    assert result.group_means.row(1)[1:] == ("sentiment", "b", 2, 4.5, 1)
    assert f"r = {row['pearson']:.2f}" in result.methods
    assert "sentiment by shop" in result.html()


def test_a_sample_in_its_own_table_gives_what_a_column_with_blanks_does():
    rest = pl.DataFrame({"text": ["More tax.", "Cut the tax.", "Hello.", "Bye.", "A war."], "party": "D"})
    whole = pl.concat([CODED, rest], how="diagonal")
    together = judge(texts=whole, by="party")
    apart = judge(texts=CODED.drop("party").reverse(), corpus=whole.drop("code"), by="party")
    assert apart.agreement.equals(together.agreement)
    assert together.agreement["share"][0] == pytest.approx(0.63, abs=0.01)


def test_codes_that_are_no_random_sample_are_pointed_out():
    texts = pl.DataFrame(
        {
            "text": [f"{'tax war' if number < 30 else 'hello'} {number}" for number in range(100)],
            "code": ["economy|defense", "economy", "defense"] * 10 + [None] * 70,
        }
    )
    with pytest.warns(SeedlexWarning, match="do not look like a random sample"):
        result = judge(texts=texts)
    assert "write none" in result.html()
    assert not result.agreement["share"].count()


def learned_from(reviews, texts):
    """Codes that no word predicts, so only a lexicon that has seen them can agree with them."""
    is_shown = pl.int_range(pl.len()) < texts
    with warnings.catch_warnings(action="ignore"):
        return learn(
            reviews.with_columns(code=pl.when(is_shown).then("code")), labels="code", size=150, vectors="corpus"
        )


@pytest.mark.parametrize(("learned", "judged", "said"), [(100, 195, "left out"), (295, 295, "cross-validated")])
def test_texts_that_were_learned_from_do_not_flatter(learned, judged, said):
    reviews = pl.read_csv(REVIEWS).with_columns(code=np.random.default_rng(0).choice(["heads", "tails"], 295))
    lexicon = learned_from(reviews, learned)
    result = evaluate_texts(lexicon, reviews, labels="code")
    with pytest.raises(InputError, match="run record"):
        evaluate_texts(Lexicon(lexicon.table), reviews, labels="code")
    flattered = evaluate_texts(Lexicon(lexicon.table), reviews.head(learned), labels="code", held_out=True).agreement
    respelled = reviews.with_columns(pl.col("text").str.to_lowercase().str.replace_all(",", "") + " ")
    assert said in evaluate_texts(lexicon, respelled, labels="code").notes[0]
    assert result.agreement["texts"].to_list() == [judged] * 2
    assert result.agreement["ap"].mean() < 0.6 < flattered["ap"].mean()
    assert said in result.methods
    assert result.agreement["share"].sum() == pytest.approx(1, abs=0.02)


def test_folds_give_figures_for_new_texts():
    reviews = pl.read_csv(REVIEWS)
    lexicon = learn(reviews, {"hotel": ["room", "bed", "lobby"]}, vectors="corpus")
    own, new = (evaluate_texts(lexicon, reviews, labels="domain", folds=folds) for folds in (None, 2))
    assert "may be lower on new texts" in own.notes[0]
    assert "learned again without its texts" in new.notes[0]
    assert new.agreement["ap"].item() != own.agreement["ap"].item()
    assert not evaluate_texts(lexicon, reviews.tail(200), labels="domain").notes


def test_folds_keep_the_codes_of_another_table(tmp_path):
    reviews = pl.read_csv(REVIEWS)
    reviews.gather_every(2).select("text", labels="domain").write_csv(tmp_path / "taught.csv")
    learn(reviews, labels=tmp_path / "taught.csv", vectors="corpus").save(tmp_path / "domains.csv")

    def hotel_ap():
        others = reviews.gather_every(2, 1)
        result = evaluate_texts(tmp_path / "domains.csv", others, labels="domain", corpus=reviews, folds=2)
        return result.agreement.filter(category="hotel")["ap"].item()

    assert hotel_ap() > 0.75  # Without seeds, only the codes can have taught that. Chance gives about 0.5.
    (tmp_path / "taught.csv").unlink()
    with pytest.raises(InputError, match="without the table of codes"):
        hotel_ap()


def test_blank_cells_of_a_sample_are_counted_and_never_stand_for_none(caplog):
    texts = ["Cut the tax.", "The war is over.", "Good evening.", "Thank you."]
    sample = pl.DataFrame({"text": texts, "labels": ["economy", "defense", None, None]})
    with pytest.raises(InputError, match="blank for 2 texts and never says none"):
        evaluate_texts(TOPICS, sample, labels="labels", corpus=texts)
    sample[2, "labels"] = "none"
    with caplog.at_level("INFO", "seedlex"):
        evaluate_texts(TOPICS, sample, labels="labels", corpus=texts)
    assert "none 1, uncoded 1" in caplog.text


def test_split_half_reliability():
    together = ["soup bread", "soup bread", "a b", "a b", "soup a", "a b"]
    result = evaluate_texts(Lexicon.from_terms({"food": ["soup", "bread"], "odd": ["soup", "b"]}), together)
    r = np.corrcoef([1, 1, 0, 0, 1, 0], [1, 1, 0, 0, 0, 0])[0, 1]
    assert result.table["split_half"].to_list() == pytest.approx([spearman_brown(r), 0], abs=1e-4)
    with pytest.raises(InputError, match="need coded texts"):
        _ = result.agreement


def test_seeds_that_name_no_one_thing_are_fragile():
    reviews = pl.read_csv(REVIEWS)
    seeds = {"praise": ["excellent", "great", "wonderful", "perfect"], "jumble": ["pool", "battery", "soup", "quote"]}
    with warnings.catch_warnings(action="ignore"):
        lexicon = learn(reviews, seeds, size=25)
    result = evaluate_texts(lexicon, reviews, by="stars", splits=2)
    assert result.table.select("measure", "halves", "fragile").rows() == [("praise", 4, False), ("jumble", 4, True)]
    assert result.table.filter(measure="praise").select(pl.col("gap") > 0, "same_sign").row(0) == (True, 4)
    first, second = result.trials.filter(measure="praise", split=1)["seeds"].str.split(", ").to_list()
    assert sorted(first + second) == sorted(seeds["praise"])
    assert "8 seed terms and a corpus of 295 texts" in result.methods


@pytest.fixture
def run(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    TOPICS.save("topics.csv")
    Lexicon.from_terms({"economy": ["wages"]}).save("<i>other.csv")
    CODED.write_csv("coded.csv")
    return lambda *options: cli("evaluate", "topics.csv", *options, "--texts", "coded.csv", "--splits", 0)


def test_the_command_compares_lexicons_and_writes_each_output(run, tmp_path):
    done = run("<i>other.csv", "--labels", "code", "--errors", "errors.csv", "--chart", "f1.svg")
    table = pl.read_csv(done.out.encode())
    assert table.select("lexicon", "category", "recall").rows()[::2] == [
        ("topics", "economy", 0.6),
        ("<i>other", "economy", 0.4),
    ]
    assert (tmp_path / "errors.csv").read_text().startswith("lexicon,kind,category,term,texts,right_share")
    assert pl.read_csv(run("--labels", "code", "--details").out.encode()).width > table.width
    assert "seeds of topics" in (tmp_path / "f1.svg").read_text()
    assert run("<i>other.csv", "--labels", "code", "--by", "party", "-o", "page.html").code == 0
    page = (tmp_path / "page.html").read_text("utf-8")
    assert "topics.csv, &lt;i&gt;other.csv" in page and "coded.csv, 9 texts" in page
    assert "<i>other" not in page and "<b>front" not in page and str(tmp_path) not in page


def test_a_damaged_record_still_gives_a_page(run, tmp_path):
    (tmp_path / "topics.csv.run.json").write_text(json.dumps({"method": "pmi", "corpus": 3, "labels": [1]}))
    assert run("-o", "page.html").code == 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--labels", "cod"], "Did you mean 'code'"),
        (["--errors", "errors.csv"], "--errors goes with --spans or --labels"),
        (["--groups", "D,R"], "--by COLUMN"),
        (["--labels", "code", "-o", "coded.csv"], "would replace an input"),
        (["--labels", "code", "-o", "page.pdf"], "Cannot write"),
        (["--labels", "code", "--folds", "1"], "at least 2 folds"),
    ],
)
def test_mistakes_get_one_message(run, options, message):
    done = run(*options)
    assert (done.code, done.out) == (2, "")
    assert message in done.err


@pytest.mark.parametrize("labels", ["code", "rating"])
def test_copies_in_a_cluster_add_no_certainty(labels):
    """Forty texts, and the same ones twenty times over."""
    once = pl.concat([CODED.drop_nulls()] * 5).with_row_index("speech")
    once = once.with_columns(rating=pl.col("code").str.contains("conomy").cast(int) * 2 + 2)
    once = once.with_columns(text=pl.format("{} {}", "text", "speech"))
    copied, figures = pl.concat([once] * 20), ["f1", "ap", "f1_gain"] if labels == "code" else ["pearson"]

    def widths(texts, **options):
        row = judge(texts=texts, labels=labels, **options).agreement.row(0, named=True)
        return np.array([row[f"{name}_high"] - row[f"{name}_low"] for name in figures])

    alike = copied.with_columns(text=pl.format("{} {}", "text", pl.int_range(pl.len())))
    assert (widths(alike) < 0.4 * widths(once)).all()
    assert widths(alike, cluster="speech") == pytest.approx(widths(once), rel=0.3)
    assert widths(copied) == pytest.approx(widths(once), rel=0.3)


def test_clusters_come_from_the_whole_corpus():
    result = judge(texts=CODED.drop("party"), corpus=CODED.head(6), cluster="party", by="party")
    assert "clusters by party" in result.methods
    with pytest.raises(InputError, match="one cluster"):
        judge(texts=CODED.with_columns(party=pl.lit("D")), cluster="party").table  # noqa: B018
