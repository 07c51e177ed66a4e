import json

import pytest

import seedlex
from seedlex import Lexicon
from seedlex.errors import InputError


def lexicon(*terms, category="good"):
    rows = [{"term": "fine", "status": "seed"}, {"term": "vile", "status": "rejected"}]
    rows += [{"term": term, "status": "learned"} for term in terms]
    return Lexicon({**row, "category": category} for row in rows)


def verdicts(found, gold, **options):
    return seedlex.evaluate(found, gold, at=None, **options)["in_gold"].to_list()


GOLD = Lexicon.from_terms({"Good": ["fine", "tasty", "top notch", "enjoy*", "love"], "bad": ["cold"]})


def test_cumulative_precision_leaves_out_seeds_and_rejections():
    table = seedlex.evaluate({"a": lexicon("tasty", "cold", "love"), "b": lexicon("soup")}, GOLD, at=[1, 2, 10])
    assert table.rows() == [
        ("a", "good", 1, 1, 1.0),
        ("a", "good", 2, 1, 0.5),
        ("a", "good", 3, 2, 0.6667),
        ("b", "good", 1, 0, 0.0),
    ]


def test_gold_entries_match_whole_terms():
    found = lexicon("Top-Notch", "enjoyable", "not tasty", "loved", "fine tasty")
    assert verdicts(found, GOLD) == [True, True, False, False, False]
    assert verdicts(found, GOLD, inflected=True) == [True, True, False, True, False]


def test_gold_tsv_keeps_null_and_quote_marks(tmp_path):
    gold = tmp_path / "gold.tsv"
    gold.write_text('term\tcategory\tvalue\nnull\tgood\t1\n6" sub\tgood\t1\nNA\tgood\t1\nsoup\tgood\t0\n')
    assert verdicts(lexicon("null", '6" sub', "na", "soup"), gold) == [True, True, True, False]


def test_pairing_categories_and_bounds():
    gold = Lexicon({"term": t, "category": "valence", "value": v} for t, v in {"joy": 8, "tea": 6, "war": 2}.items())
    found = lexicon("joy", "tea", "war")
    assert verdicts(found, gold, against={"good": "valence>=7"}) == [True, False, False]
    assert verdicts(found, gold, against={"good": ["valence>=7", "valence<=2"]}) == [True, False, True]
    assert verdicts(found, Lexicon.from_terms(["tea"])) == [False, True, False]
    with pytest.raises(InputError, match=r"valence.*against=.'good'"):
        seedlex.evaluate(found, gold)
    with pytest.raises(InputError, match="It has: valence"):
        seedlex.evaluate(found, gold, against={"good": "valance"})


def test_a_category_without_gold_is_named():
    with pytest.warns(seedlex.SeedlexWarning, match="sure"):
        table = seedlex.evaluate(Lexicon.from_terms({"good": ["tasty"], "sure": ["surely"]}), GOLD)
    assert table["category"].to_list() == ["good"]


MARKED = [
    {"text": "The soup was cold, so we left for food.", "spans": [[4, 8]]},
    {"text": "Great food and Wine.", "spans": [[6, 10], [15, 19]]},
]
CONFIDENT = Lexicon([{"term": "soup", "confidence": 0.9}, {"term": "food", "confidence": 0.5}])


def test_the_lectures_table_and_the_commonest_errors():
    scores, errors = seedlex.evaluate_spans(CONFIDENT, MARKED)
    assert scores["threshold"].to_list() == [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9]
    assert scores.select("precision", "recall", "f1")[4:6].rows() == [(0.6667, 0.6667, 0.6667), (1.0, 0.3333, 0.5)]
    assert errors.select("kind", "term", "count").rows() == [("false hit", "food", 1), ("miss", "wine", 1)]
    assert errors["example"][1] == "Great food and [Wine]."


def test_a_lexicon_without_errors():
    assert seedlex.evaluate_spans(Lexicon.from_terms(["soup"]), MARKED[:1]).errors.is_empty()


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lexicon("tasty", "soup", category="$\\nice$").save("one.csv")
    CONFIDENT.save("two.csv")
    GOLD.save("gold.csv")
    (tmp_path / "test.jsonl").write_text("\n".join(map(json.dumps, MARKED)))
    return tmp_path


def test_command_with_gold(cli, files):
    done = cli("evaluate", "one.csv", "--gold", "gold.csv", "--against", "$\\nice$=good", "--chart", "chart.svg")
    assert done.out.splitlines()[1:] == ["one,$\\nice$,2,1,0.5"]
    assert "Cumulative precision" in (files / "chart.svg").read_text()


def test_command_with_spans(cli, files):
    done = cli("evaluate", "two.csv", "--spans", "test.jsonl", "--chart", "chart.png", "--errors", "errors.csv")
    assert len(done.out.splitlines()) == 10
    assert "false hits of two: food (1)" in done.err and "misses of two: wine (1)" in done.err
    assert (files / "chart.png").read_bytes().startswith(b"\x89PNG")
    assert "we left for [food]" in (files / "errors.csv").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--gold", "gold.csv", "--chart", "chart.csv"], ".png"),
        (["--gold", "gold.csv", "--errors", "errors.csv"], "--errors goes with --spans"),
        (["--gold", "gold.csv", "-o", "gold.csv"], "gold.csv"),
        (["--spans", "test.jsonl", "--errors", "out.csv", "-o", "out.csv"], "out.csv"),
        (["--spans", "test.jsonl", "--thresholds", "50"], "50"),
    ],
)
def test_mistakes(cli, files, arguments, message):
    done = cli("evaluate", "two.csv", *arguments)
    assert done.code == 2 and message in done.err
