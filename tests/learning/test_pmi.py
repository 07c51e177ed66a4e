from math import log2

import pytest

import seedlex
from seedlex.errors import InputError

TEXTS = ["room towels"] * 6 + ["room minibar"] * 3 + ["street minibar"] * 3 + ["street parking"] * 3


def learn(seeds, texts=TEXTS, **settings):
    rows = seedlex.learn(texts, seeds, method="pmi", **settings).table.filter(status="learned")
    return {(row["category"], row["term"]): row for row in rows.iter_rows(named=True)}


def test_confidence_is_ppmi_as_a_share_of_the_best():
    # "room" has 9 neighbours. "towels" and "minibar" are each 6 of the corpus's 30 tokens.
    towels, minibar = log2((6 / 9) / (6 / 30)), log2((3 / 9) / (6 / 30))
    rows = learn({"inside": ["room"]}, threshold=0)
    assert [row["confidence"] for row in rows.values()] == pytest.approx([1, minibar / towels], abs=1e-3)
    assert rows["inside", "towels"]["evidence"] == f"epoch 1; PPMI with room {towels:.2f}"
    assert list(learn({"inside": ["room"]})) == [("inside", "towels")]


def test_the_opposite_pole_is_subtracted():
    rows = learn({"place": {"inside": ["room"], "outside": ["street"]}}, threshold=0)
    assert set(rows) == {("inside", "towels"), ("outside", "parking"), ("outside", "minibar")}
    assert rows["outside", "minibar"]["confidence"] == pytest.approx(log2(3 / 2) / log2(5), abs=1e-3)


def test_epochs_reach_further_and_stop():
    far = seedlex.learn(TEXTS, {"inside": ["room"]}, method="pmi", threshold=0, epochs=50)
    assert set(far.table["term"]) == {"room", "towels", "minibar", "street", "parking"}
    assert far.run["settings"]["epochs"] == 4
    assert len(learn({"inside": ["room"]}, threshold=0.4, epochs=50)) == 2


def test_window_and_phrase_seeds():
    texts = ["front desk kind and very quick"] * 3 + ["soup"] * 20
    assert list(learn({"service": ["front desk"]}, texts, window=2)) == [("service", "kind")]


def test_a_bad_threshold():
    with pytest.raises(InputError, match="0 to 1"):
        learn({"inside": ["room"]}, threshold=50)
