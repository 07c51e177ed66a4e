import json
import re
from pathlib import Path

import pytest

from seedlex import Lexicon, Matcher, SeedlexError, SeedlexWarning, Seeds, fit
from seedlex.extraction.fitting import by_threshold
from seedlex.extraction.marked import read_marked

EXAMPLES = Path(__file__).parents[2] / "examples"


def record(text, *spans):
    return {
        "text": text,
        "spans": [[text.index(words), text.index(words) + len(words), *rest] for words, *rest in spans],
    }


TRAIN = [
    record("The front desk was kind.", ["front desk"]),
    record("Front-desk staff, a front desk, no more.", ["Front-desk"], ["front desk"]),
    record("The desk wobbled by the front desk.", ["desk"]),
]


def test_confidence_is_the_share_of_occurrences_that_are_marked():
    assert fit(TRAIN).table.select("term", "confidence", "count", "status", "evidence").rows() == [
        ("front desk", 0.75, 4, "seed", "marked 3 of 4"),
        ("desk", 0.2, 5, "seed", "marked 1 of 5"),
    ]


def test_each_label_has_its_own_confidence():
    train = [record("the bar", ["bar", label]) for label in ("place", "food", "place", "place")]
    assert fit(train).table.select("category", "confidence").rows() == [("food", 0.25), ("place", 0.75)]


def test_a_marked_star_is_no_wildcard():
    lexicon = fit([record("a 5* hotel", ["5*"]), record("50 rooms")])
    assert [match.text for match in Matcher(lexicon).find("5* and 55")] == ["5*"]
    assert lexicon.table["confidence"].to_list() == [1]


def test_dev_picks_the_threshold_and_the_rest_is_pruned():
    lexicon = fit(TRAIN, dev=[record("At my desk I rang the front desk.", ["front desk"])])
    assert lexicon.table["status"].to_list() == ["seed", "pruned"]
    assert (lexicon.run["threshold"], lexicon.run["dev"]["f1"]) == (0.5, 1)
    assert Seeds.load(lexicon).categories[0].terms == ["front desk"]


def test_a_term_at_the_threshold_stays():
    assert fit(TRAIN, threshold=0.75).table["status"].to_list() == ["seed", "pruned"]


def test_scores_by_threshold():
    test = read_marked([record("My desk, the front desk, the pool.", ["front desk"], ["pool"])])
    table = by_threshold(fit(TRAIN), test, [0.1, 0.5, 0.9]).select("precision", "recall", "f1")
    assert table.rows() == [(0.5, 0.5, 0.5), (1, 0.5, pytest.approx(2 / 3)), (0, 0, 0)]


def test_a_wrong_label_is_a_wrong_match_but_other_labels_are_ignored():
    test = read_marked([record("soup and tea", ["soup", "food"], ["tea", "drink"])])
    assert by_threshold(Lexicon.from_terms({"food": ["soup", "tea"]}), test, [0.5])["f1"].item() == 0.5
    assert by_threshold(Lexicon.from_terms(["soup", "tea"]), test, [0.5])["f1"].item() == 1


def test_a_span_that_cuts_a_word_is_a_miss_and_no_term():
    with pytest.warns(SeedlexWarning, match="cuts a word"):
        marked = read_marked([record("tea and soups", ["tea"], ["soup"])])
    assert fit(marked).table["term"].to_list() == ["tea"]
    assert by_threshold(fit(marked), marked, [0.5])["recall"].item() == 0.5


def test_dev_with_other_labels_is_refused():
    with pytest.raises(SeedlexError, match="same labels"):
        fit(TRAIN, dev=[record("desk", ["desk", "furniture"])])


def test_fitting_again_keeps_verdicts_and_drops_stale_terms(cli, tmp_path):
    out, train = tmp_path / "aspects.csv", tmp_path / "train.jsonl"
    assert cli("fit", EXAMPLES / "marked.jsonl", "--dev", EXAMPLES / "marked-dev.jsonl", "-o", out).code == 0
    out.write_text(re.sub(r"(?m)^(towels,.*)seed", r"\1rejected", out.read_text("utf-8")), "utf-8")
    train.write_text("\n".join(map(json.dumps, TRAIN)))
    assert cli("fit", train, "-o", out).code == 0
    statuses = dict(Lexicon.load(out).table.select("term", "status").rows())
    assert statuses == {"front desk": "seed", "desk": "seed", "towels": "rejected"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-o", "train.jsonl"], "would replace an input"),
        (["--context", "train.jsonl"], "would replace an input"),
        (["--context", "notes.txt"], "is not a context model"),
        (["--context", "a.csv", "-o", "a.csv"], "two files"),
        (["--encoder", "some/model"], "Add --context"),
        (["--threshold", "40"], "from 0 to 1"),
    ],
)
def test_slips_are_refused_before_anything_is_written(cli, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    files = {"train.jsonl": json.dumps(TRAIN[0]), "notes.txt": "mine"}
    for name, content in files.items():
        Path(name).write_text(content)
    result = cli("fit", "train.jsonl", *arguments)
    assert result.code == 2
    assert message in result.err
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == files
