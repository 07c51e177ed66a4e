"""The context model from end to end, on a tiny encoder with random weights."""

import io
import json
import pickle
import shutil
from itertools import product
from string import ascii_lowercase

import numpy as np
import polars as pl
import pytest
from safetensors.numpy import save_file

from seedlex import ContextMatcher, ContextModel, Lexicon, SeedlexError, fit, fit_context
from seedlex.evidence.token_vectors import TokenEncoder
from seedlex.extraction.context import model as model_file
from seedlex.extraction.context import training
from seedlex.extraction.context.matcher import ContextSearcher
from seedlex.text.arrow import to_arrow

WIDTH = 32
WORDS = "the was tasty rude we left to go for food waiter and not , .".split()  # noqa: SIM905


def write_encoder(folder, seed):
    folder.mkdir()
    pieces = ["[UNK]", "[CLS]", "[SEP]", *WORDS, *ascii_lowercase, *(f"##{letter}" for letter in ascii_lowercase)]
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "normalizer": {"type": "Lowercase"},
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 1], "sep": ["[SEP]", 2]},
        "model": {
            "type": "WordPiece",
            "unk_token": "[UNK]",
            "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100,
            "vocab": {piece: number for number, piece in enumerate(pieces)},
        },
    }
    config = {"model_type": "bert", "hidden_act": "gelu", "hidden_size": WIDTH, "layer_norm_eps": 1e-12}
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    (folder / "config.json").write_text(json.dumps(config | {"num_hidden_layers": 1, "num_attention_heads": 2}))
    random, layer = np.random.default_rng(seed), "encoder.layer.0"
    weights = {
        "embeddings.word_embeddings.weight": random.normal(size=(len(pieces), WIDTH)),
        "embeddings.position_embeddings.weight": np.zeros((512, WIDTH)),
        "embeddings.token_type_embeddings.weight": np.zeros((2, WIDTH)),
    }
    attention = [f"attention.{part}" for part in ("self.query", "self.key", "self.value", "output.dense")]
    for name in (*attention, "intermediate.dense", "output.dense"):
        weights[f"{layer}.{name}.weight"] = random.normal(0, 0.05, (WIDTH, WIDTH))
        weights[f"{layer}.{name}.bias"] = np.zeros(WIDTH)
    for name in ("embeddings", f"{layer}.attention.output", f"{layer}.output"):
        weights |= {f"{name}.LayerNorm.weight": np.ones(WIDTH), f"{name}.LayerNorm.bias": np.zeros(WIDTH)}
    save_file({name: values.astype(np.float32) for name, values in weights.items()}, folder / "model.safetensors")
    return folder


def records(labelled=True):
    random = np.random.default_rng(0)
    names = ["".join(random.choice(list(ascii_lowercase), 4)) for _ in range(90)]
    dishes = ["food"] * 10 + names[:30] + [f"{a} {b}" for a, b in product(names[30:35], names[35:40])]
    people = ["waiter"] * 10 + names[40:]
    marked = [(dish, "tasty", "dish") for dish in dishes] + [(person, "rude", "staff") for person in people]
    return [
        *(
            {"text": f"the {term} was {opinion} .", "spans": [[4, 4 + len(term), label][: 2 + labelled]]}
            for term, opinion, label in marked
        ),
        *({"text": f"we left to go for {term} ."} for term in ["food"] * 10 + names[:10]),
        *(
            {
                "text": "we left , and " * n + "the food was tasty",
                "spans": [[14 * n + 4, 14 * n + 8, "dish"][: 2 + labelled]],
            }
            for n in range(1, 9)
        ),
    ]


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    return write_encoder(tmp_path_factory.mktemp("context") / "encoder", 0)


@pytest.fixture(scope="module")
def model(encoder):
    return fit_context(records(), encoder=encoder)


@pytest.fixture(scope="module")
def lexicon():
    return fit(records())


@pytest.fixture
def saved(model, tmp_path):
    model.save(tmp_path / "context.model")
    return tmp_path / "context.model"


@pytest.fixture
def fewer_networks(monkeypatch):
    monkeypatch.setattr(training, "NETWORKS", 2)


def found(matcher, text):
    return [(match.text, match.category) for match in matcher.find(text)]


def test_it_drops_an_ambiguous_use_and_finds_unlisted_terms(lexicon, model):
    text = "we left to go for food . the food was tasty . the Miso Ramen was tasty . the porter was rude ."
    matches = ContextMatcher(lexicon, model).find(text)
    assert [(match.start, match.text, match.term, match.category) for match in matches] == [
        (29, "food", "food", "dish"),
        (50, "Miso Ramen", "miso ramen", "dish"),
        (77, "porter", "porter", "staff"),
    ]
    assert all(model.threshold <= match.confidence <= 1 for match in matches)


def test_a_long_text_without_stops_is_read_to_its_end(lexicon, model, monkeypatch):
    monkeypatch.setattr(model_file, "_WINDOWS_AT_ONCE", 7)
    clause = "we left , and the food was tasty , "
    matches = ContextMatcher(lexicon, model).find(clause * 200)
    assert [match.start for match in matches] == [18 + len(clause) * n for n in range(200)]


def test_results_do_not_depend_on_batches(lexicon, model, monkeypatch):
    texts = pl.DataFrame({"text": ["😀 . the food was tasty .", None, "", "the waiter was rude ."] * 5, "n": range(20)})
    matcher = ContextMatcher(lexicon, model)
    whole = matcher.match(texts, keep=["n"])
    assert whole["doc"].to_list() == whole["n"].to_list() == [n for n in range(20) if n % 4 in (0, 3)]
    assert whole.select("start", "end").row(0) == (8, 12)
    monkeypatch.setattr("seedlex.extraction.context.matcher._BATCH_BYTES", 30)
    assert matcher.match(texts, keep=["n"]).equals(whole)
    for nothing in ([], [None], ["we left ."]):
        assert matcher.match(nothing).schema == whole.drop("n").schema


def test_unlisted_spans_have_the_details_of_a_match(lexicon, model):
    text = "the food was tasty . not the ramen was tasty ."
    matches = ContextMatcher(lexicon, model).match([text], show=["status", "value", "sentence"], window=1)
    assert matches.select("text", "negated", "status", "value", "sentence", "after").rows() == [
        ("food", False, "seed", 1, 0, "was"),
        ("ramen", True, None, -1, 1, "was"),
    ]


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ({"term": "ramen", "status": "rejected"}, []),
        ({"term": "ramen was", "category": "dish", "status": "rejected"}, []),
        ({"term": "ramen", "category": "dish", "status": "pruned", "confidence": 0}, []),
        ({"term": "ramen", "category": "staff", "status": "rejected"}, [("ramen", "dish")]),
        ({"term": "ramen", "category": "dish", "status": "pruned", "confidence": 0.1}, [("ramen", "dish")]),
    ],
)
def test_verdicts_overrule_the_model(lexicon, model, row, expected):
    edited = Lexicon([*lexicon.table.to_dicts(), row])
    assert found(ContextMatcher(edited, model), "the ramen was tasty .") == expected


def test_a_span_that_several_entries_fit_is_reported_once(lexicon, model):
    edited = Lexicon([{"term": "foo*", "category": "dish"}, *lexicon.table.to_dicts()])
    assert [match.term for match in ContextMatcher(edited, model).find("the food was tasty .")] == ["food"]


def test_a_model_without_labels_takes_categories_from_the_lexicon(encoder, fewer_networks):
    matcher = ContextMatcher(Lexicon.from_terms({"dish": ["food"]}), fit_context(records(False), encoder=encoder))
    assert found(matcher, "the food was tasty . the porter was rude .") == [("food", "dish"), ("porter", "terms")]


def test_scores_count_the_spans_that_the_model_picks(lexicon, model):
    texts = ["we left to go for food .", "the Miso Ramen was tasty . the waiter was rude .", None]
    scores = ContextMatcher(lexicon, model).score(texts)
    assert scores.select("words", "dish", "staff", "coverage").rows() == [
        (6, 0, 0, 0),
        (9, 1, 1, pytest.approx(3 / 9)),
        (0, 0, 0, None),
    ]


def test_an_unlisted_span_scores_on_the_pole_of_its_category(lexicon, model):
    weight = pl.when(pl.col("category") == "dish").then(1.0).otherwise(-1.0)
    signed = Lexicon(lexicon.table.with_columns(dimension=pl.lit("tone"), weight=weight))
    scores = ContextMatcher(signed, model).score(["the ramen was tasty .", "the porter was rude ."])
    assert scores["tone"].to_list() == [1, -1]


def test_hits_are_the_spans_that_the_model_picks(lexicon, model):
    searcher = ContextSearcher(lexicon, model, threshold=None, language=None, cues=None)
    hits = searcher.hits(to_arrow(["we left to go for food . the food was tasty . the porter was rude ."]))
    assert hits["start"].tolist() == [29, 50]
    assert searcher.lexicon.table[hits["row"]].select("term", "category").rows() == [
        ("food", "dish"),
        ("(unlisted span)", "staff"),
    ]


def test_rounding_moves_vectors_little_and_is_given_up_where_it_moves_more(saved, monkeypatch):
    words, bounds = pl.Series([" the", " ramen", " was", " tasty"]), np.array([0, 4])
    model = ContextModel.load(saved)
    exact = TokenEncoder(model.encoder).encode(words, bounds)
    assert 0 < np.abs(model.token_encoder.encode(words, bounds) - exact).max() < 0.02
    monkeypatch.setattr(model_file, "_MOST_ROUNDING", 0)
    assert np.array_equal(ContextModel.load(saved).token_encoder.encode(words, bounds), exact)


def test_it_pickles(lexicon, model):
    matcher = pickle.loads(pickle.dumps(ContextMatcher(lexicon, model)))
    assert found(matcher, "the food was tasty .") == [("food", "dish")]


def test_the_commands_give_the_same_file_on_any_number_of_cores(cli, encoder, tmp_path, monkeypatch, fewer_networks):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(training, "_FEWEST_HELD_OUT_SPANS", 10)
    for name, part in (("train.jsonl", records()[::2]), ("dev.jsonl", records()[1::2])):
        (tmp_path / name).write_text("\n".join(map(json.dumps, part)))
    files = []
    for threads in "12":
        monkeypatch.setenv("SEEDLEX_THREADS", threads)
        result = cli(
            "fit", "train.jsonl", "--dev", "dev.jsonl", "-o", "a.csv", "--context", "a.model", "--encoder", encoder
        )
        assert result.code == 0, result.err
        files.append((tmp_path / "a.model").read_bytes())
    assert files[0] == files[1]
    model = ContextModel.load("a.model")
    assert model.record["held_out_f1"] > 0.7
    assert model.threshold == round(model.record["held_out_f1"] / 2, 2)
    (tmp_path / "new.csv").write_text("text\nwe left to go for food .\nthe porter was rude .\n")
    matches = pl.read_csv(io.StringIO(cli("match", "a.csv", "new.csv", "--context", "a.model").out))
    assert matches.select("doc", "text", "category").rows() == [(1, "porter", "staff")]


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: content[:-100],
        lambda content: content[:-1] + bytes([content[-1] ^ 1]),
        lambda content: content.replace(b"staff", b"stuff"),
        lambda content: content.replace(b"seedlex.context", b"another.program"),
        lambda content: pickle.dumps({"weights": []}),
        lambda content: b"",
    ],
)
def test_a_damaged_file_is_refused(saved, damage):
    saved.write_bytes(damage(saved.read_bytes()))
    with pytest.raises(SeedlexError, match="is damaged or is not a context model"):
        ContextModel.load(saved)


def test_a_newer_file_is_refused(saved, monkeypatch):
    monkeypatch.setattr(model_file, "FORMAT", 0)
    with pytest.raises(SeedlexError, match=r"has format 1.*Upgrade"):
        ContextModel.load(saved)


def test_a_copy_of_the_encoder_serves_but_another_does_not(lexicon, saved, encoder, tmp_path):
    copy = ContextModel.load(saved, encoder=str(shutil.copytree(encoder, tmp_path / "copy")))
    assert found(ContextMatcher(lexicon, copy), "the food was tasty .") == [("food", "dish")]
    with pytest.raises(SeedlexError, match="not the one"):
        ContextMatcher(lexicon, ContextModel.load(saved, encoder=str(write_encoder(tmp_path / "other", 1))))


def test_misuse_is_refused(lexicon, model, encoder):
    with pytest.raises(SeedlexError, match="no such category"):
        ContextMatcher(Lexicon.from_terms({"tone": ["rude"]}), model)
    with pytest.raises(SeedlexError, match="up to 50 labels"):
        fit_context([{"text": "food", "spans": [[0, 4, label]]} for label in range(51)], encoder=encoder)
