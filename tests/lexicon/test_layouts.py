"""Files whose layout is not evident: the question, and the options that answer it."""

import re
import shlex
from pathlib import Path

import pytest

import seedlex
from seedlex import Lexicon, Matcher, Seeds
from seedlex.errors import InputError, SeedlexWarning
from seedlex.tables import read_terms

pytestmark = pytest.mark.filterwarnings("error")

# A file, and answers to the question about it: each with the first entry that it gives.
QUESTIONS = {
    "german.csv": (
        "Wort;Gruppe\nSuppe;Essen\nReis;Essen\nRoman;Buch\nKrimi;Buch\n",
        [({"term_column": "Wort", "category_column": "Gruppe"}, ("Suppe", "Essen", 1))],
    ),
    "glosses.csv": ("soup,Suppe\nrice,Reis\nnovel,Roman\n", [({"form": "columns"}, ("rice", "soup", 1))]),
    "my norms.csv": (
        "id,Item,Imagery M,SD\n1,cup,6.5,1.2\n2,irony,2,0.3\n3,fact,3,1\n",
        [({"term_column": "Item", "weight_column": "Imagery M", "midpoint": 4}, ("cup", "high Imagery M", 2.5))],
    ),
    "two.csv": (
        "Word,warmth,skill\nnurse,6,5.5\nthief,1.5,4\n",
        [({"weight_column": ["warmth", "skill"]}, ("nurse", "warmth", 6))],
    ),
    "flags.csv": ("Word,noun,known,size\nant,1,0,1.5\nrun,0,1,4\n", [({"weight_column": 4}, ("ant", "size", 1.5))]),
    "swapped.tsv": (
        "joy\tsmile\t0.9\njoy\tgrin\t0.5\nfear\tbat\t0.2\nfear\tdark\t0.4\n",
        [({"term_column": 2, "category_column": 1, "weight_column": 3}, ("smile", "joy", 0.9))],
    ),
    "commas.txt": (
        "rude, filthy\nok, fine\n",
        [({"form": "commas"}, ("rude", "terms", 1)), ({"form": "list"}, ("rude, filthy", "terms", 1))],
    ),
    "rows.csv": ("food,soup*,rice,tea\nstaff,cook,maid\nroom,bed\n", [({"form": "rows"}, ("soup*", "food", 1))]),
    "rows.txt": ("food, soup, rice\nstaff, cook, maid, host\n", [({"form": "rows"}, ("soup", "food", 1))]),
    "headed-rows.csv": ("category,words,\nfood,soup,rice\n", [({"form": "rows"}, ("soup", "food", 1))]),
    "rated-glosses.csv": (
        "soup,Suppe,1.5\nrice,Reis,-2\n",
        [({"term_column": 1, "weight_column": 3}, ("soup", "positive", 1.5))],
    ),
    "two-names.csv": (
        "Art,Wort,a,b\nNomen,Reis,1,0\nVerb,essen,0,1\n",
        [({"term_column": "Wort", "category_column": ["a", "b"]}, ("Reis", "a", 1))],
    ),
    "row.csv": ("rude,filthy,dirty\n", [({"form": "commas"}, ("rude", "terms", 1))]),
    "keys.json": (
        '{"a": ["x", "y"], "b": ["x", "y"]}',
        [({"form": "json-by-category"}, ("x", "a", 1)), ({"form": "json-by-term"}, ("a", "x", 1))],
    ),
}


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, content):
    Path(name).write_text(content, encoding="utf-8")
    return name


def entries(lexicon):
    return lexicon.resolved().select("term", "category", "weight").rows()


@pytest.mark.parametrize("name", QUESTIONS)
def test_no_offered_command_holds_a_guess(cli, name):
    result = cli("convert", write(name, QUESTIONS[name][0]))
    commands = re.findall(r"seedlex (convert .*)", result.err)
    assert result.code == 2
    assert {cli(*shlex.split(command)).code for command in commands} == {2}


@pytest.mark.parametrize("name", QUESTIONS)
def test_each_question_can_be_answered(name):
    content, answers = QUESTIONS[name]
    with pytest.raises(InputError) as refusal:
        Lexicon.load(write(name, content))
    for options, first in answers:
        assert all(f"{option}=" in str(refusal.value) for option in options)
        assert "form" not in options or f"{options['form']!r} if" in str(refusal.value)
        assert entries(Lexicon.load(name, **options))[0] == first


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.csv", "word,valence\nwar,2\nhug,8\n", [("war", "low valence", -3), ("war", "valence", 2)]),
        ("a.csv", "word,valence,arousal\nwar,2,6\nhug,6,3\n", [("war", "low valence", -3), ("war", "valence", 2)]),
        (
            "a.csv",
            "word,valence,arousal\nwar,-2,6\nhug,2,3\n",
            [("war", "low valence", -7), ("war", "low valence", -2)],
        ),
        ("a.txt", "war\t2\nhug\t8\n", [("war", "negative", -3), ("war", "rating", 2)]),
    ],
)
def test_the_neutral_rating_is_asked_for(name, content, expected):
    with pytest.raises(InputError) as refusal:
        Lexicon.load(write(name, content))
    calls = re.findall(r"seedlex\.Lexicon\.load.*", str(refusal.value))
    assert [entries(eval(call, {"seedlex": seedlex, "NEUTRAL": 5}))[0] for call in calls] == expected


def test_the_question_shows_the_columns():
    with pytest.raises(InputError, match=r"(?s)has no column 'Wrot'.*1: 'Wort', 'Suppe'.*2: 'Gruppe', 'Essen'"):
        Lexicon.load(write("a.csv", QUESTIONS["german.csv"][0]), term_column="Wrot")


SHEET = "Ratings, second round\n\nnr,Item,kind,term,m,old,new\n1,cup,thing,x,6.5,1,0\n2,irony,idea,y,2,0,1\n"


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"category_column": "KIND", "weight_column": "m"}, [("cup", "thing", 6.5), ("irony", "idea", 2)]),
        ({"category_column": ["old", "new"]}, [("cup", "old", 1), ("irony", "new", 1)]),
        ({"weight_column": 5, "midpoint": 4}, [("cup", "high m", 2.5), ("irony", "low m", -2)]),
        ({"midpoint": 4}, [("cup", "high m", 2.5), ("irony", "low m", -2)]),
    ],
)
def test_options(options, expected):
    assert entries(seedlex.convert(write("a.csv", SHEET), term_column="item", **options)) == expected


@pytest.mark.parametrize(
    ("name", "content", "options", "problem"),
    [
        ("a.csv", SHEET, {"term_column": "Item", "weight_column": "kind"}, "holds no numbers"),
        ("a.csv", SHEET, {"term_column": 12}, "has no column 12"),
        ("a.csv", SHEET, {"form": "liwc"}, "is not one of table"),
        ("a.csv", SHEET, {"midpoint": "five"}, "is a number"),
        ("a.csv", "word,note\na,b\n", {"midpoint": 5}, "needs ratings"),
        ("a.dic", "%\n1\ta\n%\nb\t1\n", {"term_column": 1}, "has no columns"),
    ],
)
def test_wrong_options(name, content, options, problem):
    with pytest.raises(InputError, match=problem):
        Lexicon.load(write(name, content), **options)


def test_a_format_overrules_the_name():
    assert entries(Lexicon.load(write("a.txt", "food: [soup]\n"), form="yaml")) == [("soup", "food", 1)]


@pytest.mark.parametrize("content", ["word,score\nrude,3\nvile,5\n", "term,score\nrude,3\nvile,5\nkind,-1\n"])
def test_scores_are_used(content):
    scores = Matcher(write("a.csv", content)).score(["rude and vile"])
    assert scores.row(0)[-1] == 4


@pytest.mark.parametrize(
    "content",
    [
        "term,warmth\na,1.5\nb,3\n",
        "term,warmth\na,high\nb,low\n",
        "word,label,warmth\na,p,1.5\nb,q,3\n",
        "term,count,warmth\na,5,y\nb,9,n\n",
        "word,label,warmth\na,p,y\nb,q,n\n",
        "word,warmth,joy,fear\na,high,1,0\nb,low,0,1\n",
        "word,topic,polarity\na,p,positive\nb,q,negative\n",
        "Entry,Hostile,warmth\nA,Hostile,low\nB,Hostile,high\n",
        "word,label\na,1\nb,0\n",
    ],
)
def test_unused_columns_are_named(content):
    with pytest.warns(SeedlexWarning, match=r"taken from '(warmth|polarity|label)'.*weight_column=WEIGHTS"):
        assert len(Lexicon.load(write("a.csv", content))) == 2


@pytest.mark.parametrize("header", ["term", "Word", "Wort"])
@pytest.mark.parametrize(
    ("yes", "no"), [("y", "n"), ("Yes", "No"), ("TRUE", "FALSE"), ("x", ""), ("1.0", "0.0"), ("✓", "NA")]
)
def test_ticks(header, yes, no):
    lexicon = Lexicon.load(write("a.csv", f"{header},food,staff\nsoup,{yes},{no}\ncook,{yes},{yes}\n"))
    assert entries(lexicon) == [("soup", "food", 1), ("cook", "food", 1), ("cook", "staff", 1)]


@pytest.mark.parametrize(
    ("header", "options"),
    [
        ("id,word,polarity,joy,fear", {}),
        ("id,term,polarity,joy,fear", {}),
        ("id,word,category,joy,fear", {}),
        ("id,mot,ton,joy,fear", {"term_column": "mot", "category_column": ["ton", "joy", "fear"]}),
    ],
)
def test_names_beside_ticks(header, options):
    lexicon = Lexicon.load(write("a.csv", f"{header}\n1,gai,positive,1,0\n2,mou,negative,0,0\n"), **options)
    assert entries(lexicon) == [("gai", "positive", 1), ("mou", "negative", -1), ("gai", "joy", 1)]


@pytest.mark.parametrize(
    "content",
    [
        "word,pos,label\na,n,p\nb,n,p\nc,v,q\n",
        "term,category,checked\na,p,1\na,q,0\nb,p,0\nc,q,1\n",
    ],
)
def test_what_only_looks_like_ticks_costs_no_entry(content):
    assert len(Lexicon.load(write("a.csv", content))) == content.count("\n") - 1


def test_bookkeeping_is_no_rating():
    assert len(Lexicon.load(write("a.csv", ",word,frequency,rank\n0,a,50,3\n1,b,7,1\n2,c,9,2\n"))) == 3


def test_columns_of_terms():
    expected = [("soup", "food", 1), ("rice", "food", 1), ("waiter", "staff", 1)]
    assert entries(Lexicon.load(write("a.csv", "food,staff\nsoup,waiter\nrice,\n"))) == expected
    assert entries(Lexicon.load(write("a.tsv", "a\tb\tc\nd\te\tf\ng\th\ni\n")))[0] == ("d", "a", 1)
    with pytest.raises(InputError, match="'rows' if"):
        Seeds.load(write("b.csv", "food,soup,rice\nstaff,cook,maid\nroom,bed,bath\n"))
    seeds = Seeds.load(write("b.csv", "food,staff\nsoup,waiter\nrice,cook\n"))
    assert [category.terms for category in seeds.categories] == [["soup", "rice"], ["waiter", "cook"]]


@pytest.mark.parametrize(
    ("content", "terms"),
    [
        ("rude, filthy, dirty\n", ["rude", "filthy", "dirty"]),
        ('"rude",\n"front desk",\n"1,000 times"\n', ["rude", "front desk", "1,000 times"]),
        ("a; b; c;\nd; e\n", list("abcde")),
        ("脏，差，吵\n", ["脏", "差", "吵"]),
        ("rude\nyes, but\n1,000\n;)\n", ["rude", "yes, but", "1,000", ";)"]),
    ],
)
def test_commas_in_a_list(content, terms):
    assert Lexicon.load(write("a.txt", content)).table["term"].to_list() == terms
    assert read_terms("a.txt") == terms


def test_named_lists():
    lexicon = Lexicon.load(write("a.txt", "food: soup, rice\nstaff: cook\n"))
    assert entries(lexicon) == [("soup", "food", 1), ("rice", "food", 1), ("cook", "staff", 1)]


@pytest.mark.parametrize(
    ("name", "content"), [("a.txt", "ice_cream\n"), ("a.yml", "food: [ice_cream]"), ("a.csv", "word\nice_cream\na b\n")]
)
def test_an_underscore_may_be_a_space_or_itself(name, content):
    assert [match.text for match in Matcher(write(name, content)).find("ice cream, ice_cream")] == [
        "ice cream",
        "ice_cream",
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("own.csv", "term,category,weight\na,x,1\nb,x,2\nc,y,0.5\nTotal,,3.5\n"),
        ("counted.csv", "category,term\nx,a\nx,b\ny,c\nGrand total,3\n"),
        ("ticks.csv", "word;x;y\na;X;\nb;X;\nc;;X\n;;\nTOTAL:;2;1\n"),
        ("valence.txt", "a\t-3\nb\t2\nc\t-1\nTotal\t-2\n"),
    ],
)
def test_a_row_of_totals_is_no_entry(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    with pytest.warns(SeedlexWarning, match="adds up the rows above it"):
        assert sorted(Lexicon.load(tmp_path / name).table["term"]) == ["a", "b", "c"]


@pytest.mark.parametrize("last", ["total,x,3", "total,,2", "total,,"])
def test_total_is_a_term_where_nothing_adds_up(tmp_path, last):
    (tmp_path / "a.csv").write_text(f"term,category,weight\na,x,1\nb,x,1\nc,x,1\n{last}\n")
    assert "total" in Lexicon.load(tmp_path / "a.csv")
