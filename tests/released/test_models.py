"""A context model and a spaCy component, as release 0.1.0 saved them. The encoder is a tiny one with random weights."""

import json
from pathlib import Path

import pytest

from seedlex import ContextMatcher, ContextModel, Lexicon

HERE = Path(__file__).parent / "0.1.0"


def test_a_context_model_finds_what_it_found():
    model = ContextModel.load(HERE / "context.model", encoder=str(HERE / "encoder"))
    assert (model.categories, model.threshold, model.record["train"]["spans"]) == (["dish", "staff"], 0.4, 133)
    lexicon = Lexicon(
        [{"term": "food", "category": "dish", "confidence": 0.6, "count": 30}, {"term": "waiter", "category": "staff"}]
    )
    text = "we left to go for food . the food was tasty . the Miso Ramen was tasty . the porter was rude ."
    matches = ContextMatcher(lexicon, model).find(text)
    assert [(match.start, match.term, match.category, match.confidence) for match in matches] == [
        (29, "food", "dish", pytest.approx(0.6479, abs=0.01)),
        (50, "miso ramen", "dish", pytest.approx(0.9762, abs=0.01)),
        (77, "porter", "staff", pytest.approx(0.7043, abs=0.01)),
    ]


@pytest.mark.extras("spacy")
def test_a_spacy_component_keeps_its_rows_and_cues():
    import spacy

    nlp = spacy.blank("en")
    settings = {"lexicon": None, "threshold": None, "overlap": "longest", "variants": False, "cues": None}
    component = nlp.add_pipe("seedlex", config=settings).from_disk(HERE / "spacy_component")
    doc = nlp("Not kindly, very rude, no doubt kind. A curt, brisk café with a Kindle.")
    spans = doc.spans["seedlex"]
    assert [(span.text, span.label_, span.id_) for span in spans] == [
        ("kindly", "warm", "kind*"),
        ("rude", "cold", "rude"),
        ("kind", "warm", "kind*"),
        ("café", "warm", "café"),
    ]
    assert spans.attrs["negated"] == [True, False, False, False]
    assert spans.attrs["weight"] == [1, -1, 1, 0.5]
    saved = json.loads((HERE / "spacy_component" / "lexicon.json").read_text())
    table = component.matcher.lexicon.table
    for name in ("term", "category", "dimension", "weight", "note"):
        assert table[name].to_list() == saved["lexicon"][name]
    assert list(component.matcher.cues.negators) == saved["cues"]["negators"]
