"""The codebooks here are model-written."""

from pathlib import Path

import pandas as pd
import polars as pl
import pytest

import seedlex
from seedlex import InputError, Learner, Lexicon, Matcher, Seeds
from seedlex.language.definitions import included

EXAMPLES = Path(__file__).parents[2] / "examples"
CODEBOOK, REVIEWS = EXAMPLES / "codebook.csv", pl.read_csv(EXAMPLES / "reviews.csv")


@pytest.fixture(scope="module")
def learner():
    return Learner(REVIEWS)


def codebook(**definitions):
    return pl.DataFrame({"category": list(definitions), "definition": list(definitions.values())})


def seeds(lexicon, category):
    return set(lexicon.table.filter(category=category, status="seed")["term"])


@pytest.mark.parametrize(
    ("definition", "kept"),
    [
        ("Wages and unions. Not job training; or pensions.", "Wages and unions."),
        ("Wages, but not training", "Wages,"),
        ("Wages, not training. Strikes too.", "Wages Strikes too."),
        ("Wages (not training) and strikes (walkouts)", "Wages and strikes (walkouts)"),
        ("All pay except pensions", "All pay"),
        ("Wages. Job training does not count.", "Wages."),
        ("Wages; training is coded elsewhere", "Wages"),
        ("Wages.\nExcludes:\n- training\n- pensions\nStrikes.", "Wages. Strikes."),
        ("Löhne, aber nicht Renten. Keine Ausbildung.", "Löhne,"),
        ("Les salaires, sauf les retraites", "Les salaires,"),
        ("工资。不包括培训。", "工资。"),
        ("No reply to a call. Not letters.", "No reply to a call."),
        ("Was charged, never got a refund", "Was charged, never got a refund"),
        ("Non-profit groups, non-tariff barriers", "Non-profit groups, non-tariff barriers"),
        ("The writer says that a parcel did not arrive", "says that a parcel did not arrive"),
    ],
)
def test_what_a_definition_includes(definition, kept):
    assert included(definition) == kept


def test_definitions_alone_give_a_measure(learner):
    lexicon = learner.learn(codebook(restaurant="Eating out: dishes, waiters and menus.", hotel="A stay in a room."))
    chances = Matcher(lexicon).classify(REVIEWS)
    assert seedlex.agreement(REVIEWS["domain"] == "restaurant", chances["restaurant"]).kappa.value > 0.4
    assert lexicon.table.filter(status="seed")["evidence"].str.starts_with("from the definition").all()


def test_what_is_excluded_does_not_pull(learner):
    both = seeds(learner.learn(codebook(food="Meals: breakfast, dinner. Also coffee and wine.")), "food")
    one = seeds(learner.learn(codebook(food="Meals: dinner. Not breakfast, coffee or wine.")), "food")
    assert "breakfast" in both
    assert "dinner" in one
    assert not one & {"breakfast", "coffee", "wine"}


def test_codes_say_which_reading_of_a_definition_is_meant(learner):
    def seeds_if_coded_by(word):
        labels = pl.when(pl.col("text").str.contains(word)).then(pl.lit("food")).otherwise(pl.lit("none"))
        return seeds(
            learner.learn(codebook(food="Things to eat."), labels=REVIEWS.select("text", labels=labels)), "food"
        )

    assert "soup" in seeds_if_coded_by("soup") - seeds_if_coded_by("pasta")


def test_a_word_of_the_whole_corpus_is_no_seed():
    events = "was cancelled|is canceled|had a cancellation|was late|was smooth|was full|was cheap|landed|left|was long"
    events += "|had wifi|had food|was cold|was quiet|was bumpy|was short|was fine|was loud|was empty|was new"
    texts = [f"{start} flight {event}." for start in ("My", "Our", "The", "Her", "His") for event in events.split("|")]
    lexicon = seedlex.learn([*texts, *REVIEWS["text"]], codebook(cancellation="The flight was cancelled."))
    assert "cancelled" in seeds(lexicon, "cancellation")
    assert "flight" not in seeds(lexicon, "cancellation")


def test_a_hierarchy_gives_its_finer_level_and_other_is_no_category(tmp_path):
    rows = "Theme,Code name,Definition\nStay,food,Meals.\n,noise,Loud rooms.\nRest,Other,None of the above.\n"
    (tmp_path / "book.csv").write_text(rows)
    assert list(Seeds.load(tmp_path / "book.csv").source.definitions) == ["food", "noise"]


def test_a_codebook_is_not_written_over(cli, tmp_path):
    book = tmp_path / "book.csv"
    book.write_bytes(CODEBOOK.read_bytes())
    assert "would replace an input" in cli("learn", EXAMPLES / "reviews.csv", "--seeds", book, "-o", book).err
    assert book.read_bytes() == CODEBOOK.read_bytes()


def test_a_dimension_has_its_first_pole_positive(learner):
    table = codebook(warm="Friendly, kind staff.", cold="Rude, curt staff.").with_columns(dimension=pl.lit("manner"))
    lexicon = learner.learn(table)
    assert lexicon.dimensions == {"manner": ["warm", "cold"]}
    kind, rude = Matcher(lexicon).score(["So friendly.", "So rude."])["manner"]
    assert kind > 0 > rude


def test_a_list_of_insults_gets_no_name_of_a_group():
    insults = [f"{who} are {what}." for who in ("Muslims", "Jews", "You") for what in ("idiots", "scum", "morons")]
    texts = [*insults * 3, *REVIEWS["text"]]
    lexicon = seedlex.learn(texts, codebook(abuse="Insults: calling Muslims, Jews or others idiots or scum."))
    assert "idiots" in seeds(lexicon, "abuse")
    assert not {"muslims", "jews"} & set(lexicon.table["term"])


@pytest.mark.parametrize("method", ["fusion", "pmi"])
def test_definitions_stay_with_the_lexicon_and_follow_the_codebook(cli, tmp_path, method):
    book, out = tmp_path / "book.csv", tmp_path / "out.csv"
    learn = "learn", EXAMPLES / "reviews.csv", "--vectors", "corpus", "--method", method, "-o", out, "--seeds"
    for definition in "Soup and bread.", "Breakfast and pizza.":
        codebook(food=definition).write_csv(book)
        assert cli(*learn, book).code == 0
        assert Lexicon.load(out).definitions == {"food": definition}
    before = seeds(Lexicon.load(out), "food")
    assert cli(*learn, out).code == 0
    assert Lexicon.load(out).definitions == {"food": "Breakfast and pizza."}
    assert seeds(Lexicon.load(out), "food") == before


def test_reports_show_the_definitions_as_text(learner):
    lexicon = learner.learn(codebook(restaurant="Dishes & <b>waiters</b>."))
    audit = seedlex.audit(lexicon, REVIEWS, skip="missing")
    for report in audit, seedlex.evaluate_texts(lexicon, REVIEWS, labels="domain", splits=0):
        assert "Dishes &amp; &lt;b&gt;waiters&lt;/b&gt;." in report.html()


class TestReading:
    def test_a_sheet_as_people_save_it(self, tmp_path):
        path = tmp_path / "book.csv"
        path.write_text('Our codebook, v2\n\nLabel;Description;Exclude;Examples\n\nfood;Meals;drinks;"soup, bread"\n')
        given = Seeds.load(path)
        assert given.source.definitions == {"food": "Meals\nExcludes: drinks"}
        assert given.categories[0].terms == ["soup", "bread"]

    def test_a_table_reads_like_its_file(self):
        assert Seeds.load(pd.read_csv(CODEBOOK)).source.table.equals(Seeds.load(CODEBOOK).source.table)

    def test_definitions_beside_single_terms_are_notes(self, tmp_path):
        (tmp_path / "own.csv").write_text("term,category,definition\nsoup,food,a liquid dish\n")
        assert not Seeds.load(tmp_path / "own.csv").is_codebook

    def test_example_texts_are_no_seeds(self):
        table = codebook(food="Meals").with_columns(example=pl.lit("Well, the soup that we had was cold"))
        with pytest.warns(seedlex.SeedlexWarning, match="whole texts"):
            assert not Seeds.load(table).categories

    def test_all_faults_are_named_with_their_lines(self, tmp_path):
        (tmp_path / "book.csv").write_text("category,definition,dimension\nfood,Meals,\nFood,Dishes,\nstaff,,tone\n")
        with pytest.raises(InputError, match=r"(?s)line 3: .* twice.*line 4: a dimension needs two.*no definition"):
            Seeds.load(tmp_path / "book.csv")

    def test_a_codebook_is_no_lexicon(self):
        with pytest.raises(InputError, match="is a codebook"):
            Lexicon.load(CODEBOOK)
        with pytest.raises(InputError, match="Learn from the codebook first"):
            seedlex.rate(["soup"], CODEBOOK)
