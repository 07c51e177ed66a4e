"""Pretrained models against the vectors that scripts/build_test_models.py took from sentence-transformers."""

import json
import shutil
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import onnx
import pytest
from huggingface_hub import errors
from safetensors.numpy import load_file

from seedlex.errors import ResourceError, SeedlexWarning
from seedlex.evidence import hub as hub_module
from seedlex.evidence.bert_graph import bert_graph
from seedlex.evidence.corpus_vectors import unit_rows
from seedlex.evidence.encoder import DEFAULT_MODEL, MULTILINGUAL_MODEL, READING_MODEL, Encoder
from seedlex.evidence.token_vectors import ENGLISH_ENCODER, TokenEncoder
from seedlex.evidence.vectors import load_vectors

MODELS = Path(__file__).parent / "models"
TEXTS, REFERENCE = json.loads((MODELS / "reference.json").read_bytes()).values()
OLD, NEW = "a" * 40, "b" * 40


def assert_reference(vectors, name):
    np.testing.assert_allclose(vectors[:, : len(REFERENCE[name][0])], REFERENCE[name], atol=1e-4)


@pytest.mark.parametrize("name", ["bert-gamma", "bert-cls-dense", "roberta-all-modes"])
def test_tiny_models_give_the_reference_vectors(name):
    assert_reference(Encoder(str(MODELS / name)).encode(TEXTS), name)


def test_the_default_gives_the_reference_vectors():
    assert_reference(Encoder().encode(TEXTS), DEFAULT_MODEL)


def test_the_multilingual_default():
    name = load_vectors(None, None, english=False).name
    assert name == f"{MULTILINGUAL_MODEL}@{hub_module.PINNED[MULTILINGUAL_MODEL]}"
    assert_reference(Encoder(MULTILINGUAL_MODEL).encode(TEXTS), MULTILINGUAL_MODEL)


def test_the_default_reads_texts_with_a_model_whose_rounding_keeps_their_relations():
    texts = ["The soup was cold.", "Our broth came lukewarm.", "Parliament passed the budget.", "I love my dog."]
    read = load_vectors(None, None).reader.embed(texts)
    exact = unit_rows(Encoder(READING_MODEL).encode([f"query: {text}" for text in texts]))
    np.testing.assert_allclose(read @ read.T, exact @ exact.T, atol=0.01)
    assert np.array_equal(load_vectors(None, None).reader.embed(texts[:1]), read[:1])


def test_a_hub_model_in_onnx():
    vectors = unit_rows(Encoder("Xenova/all-MiniLM-L6-v2").encode(TEXTS))
    assert_reference(vectors, "sentence-transformers/all-MiniLM-L6-v2")


def test_the_command_advises_its_own_option_where_a_model_is_missing(cli, tmp_path):
    (tmp_path / "terms.txt").write_text("superb\n")
    (tmp_path / "model").mkdir()
    result = cli("rate", tmp_path / "terms.txt", "--seeds", "sentiment", "--vectors", tmp_path / "model")
    assert result.code == 2
    assert "use --vectors corpus." in result.err


def test_every_default_is_pinned():
    assert set(hub_module.PINNED) == {DEFAULT_MODEL, MULTILINGUAL_MODEL, READING_MODEL, ENGLISH_ENCODER}


@pytest.mark.parametrize(("file", "cause"), [("config.json", "damaged"), ("model.safetensors", "cannot be read")])
def test_a_damaged_model_is_one_message(tmp_path, file, cause):
    folder = shutil.copytree(MODELS / "bert-gamma", tmp_path / "model")
    (folder / file).write_text("cut short")
    with pytest.raises(ResourceError, match=cause):
        Encoder(str(folder)).encode(TEXTS)


class Hub:
    """Stands in for the hub's client, and fills a cache of the real layout: links to files in another folder."""

    def __init__(self, cache):
        self.cache = cache / "models--some--model"
        self.commits = {OLD: MODELS / "bert-gamma", NEW: MODELS / "bert-cls-dense"}
        self.error = None
        self.calls = 0

    def _commit(self, revision, timeout):
        assert timeout
        self.calls += 1
        if self.error:
            raise self.error
        return {"main": NEW, "v1": OLD}.get(revision, revision)

    def model_info(self, name, *, revision, timeout):
        folder = self.commits[self._commit(revision, timeout)]
        files = [path.relative_to(folder).as_posix() for path in folder.rglob("*.*")]
        return SimpleNamespace(siblings=[SimpleNamespace(rfilename=file) for file in files])

    def download(self, name, file, *, revision, etag_timeout):
        commit = self._commit(revision, etag_timeout)
        link, blob = self.cache / "snapshots" / commit / file, self.cache / "blobs" / str(self.calls)
        for folder in link.parent, blob.parent, self.cache / "refs":
            folder.mkdir(parents=True, exist_ok=True)
        link.symlink_to(shutil.copy(self.commits[commit] / file, blob))
        if revision != commit:
            (self.cache / "refs" / revision).write_text(commit)
        return str(link)


@pytest.fixture
def hub(tmp_path, monkeypatch):
    hub = Hub(tmp_path / "hub")
    monkeypatch.setenv("SEEDLEX_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr("huggingface_hub.HfApi.model_info", hub.model_info)
    monkeypatch.setattr("huggingface_hub.hf_hub_download", hub.download)
    return hub


@pytest.mark.parametrize(("suffix", "commit"), [("", NEW), ("@v1", OLD), (f"@{OLD}", OLD)])
def test_a_revision_is_downloaded_and_then_needs_no_network(hub, suffix, commit):
    Encoder(f"some/model{suffix}").encode(TEXTS)
    calls = hub.calls
    encoder = Encoder(f"some/model{suffix}")
    assert_reference(encoder.encode(TEXTS), hub.commits[commit].name)
    assert (encoder.identity, hub.calls) == (f"some/model@{commit}", calls)
    assert TokenEncoder(f"some/model{suffix}").name == encoder.identity


def test_a_pin_holds_when_the_hub_has_moved_on(hub, monkeypatch):
    monkeypatch.setitem(hub_module.PINNED, "some/model", OLD)
    assert_reference(Encoder("some/model@main").encode(TEXTS), "bert-cls-dense")
    assert_reference(Encoder("some/model").encode(TEXTS), "bert-gamma")


def test_a_model_that_another_program_cached_works_offline(hub):
    for file in "config.json", "model.safetensors", "tokenizer.json":
        hub.download("some/model", file, revision="v1", etag_timeout=1)
    hub.error = ConnectionError()
    with pytest.warns(SeedlexWarning, match="pooling"):
        assert_reference(Encoder("some/model@v1").encode(TEXTS), "bert-gamma")


def test_weights_outside_the_onnx_file_are_fetched(hub, tmp_path):
    hub.commits[NEW] = folder = shutil.copytree(MODELS / "bert-gamma", tmp_path / "exported")
    model = onnx.load_from_string(
        bert_graph(folder / "model.safetensors", json.loads((folder / "config.json").read_bytes()))
    )
    # An exported graph looks its pieces up itself.
    table = next(
        values for name, values in load_file(folder / "model.safetensors").items() if "word_embeddings" in name
    )
    model.graph.initializer.append(onnx.numpy_helper.from_array(table, "table"))
    model.graph.node.insert(0, onnx.helper.make_node("Gather", ["table", "input_ids"], ["inputs_embeds"]))
    model.graph.input[0].CopyFrom(
        onnx.helper.make_tensor_value_info("input_ids", onnx.TensorProto.INT64, ["texts", "length"])
    )
    (folder / "model.safetensors").unlink()
    (folder / "onnx").mkdir()
    outside = {"save_as_external_data": True, "location": "weights.data", "size_threshold": 100}
    onnx.save(model, folder / "onnx/model.onnx", **outside)
    assert_reference(Encoder("some/model").encode(TEXTS), "bert-gamma")
    hub.error = ConnectionError()
    assert_reference(Encoder("some/model").encode(TEXTS), "bert-gamma")


@pytest.mark.parametrize(
    ("error", "cause"),
    [
        (errors.GatedRepoError, "gated.*log in"),
        (errors.RepositoryNotFoundError, "Check its name"),
        (errors.RevisionNotFoundError, "no revision 'v1'"),
        (TimeoutError, "connection.*vectors='corpus'"),
    ],
)
def test_a_failed_download_names_its_cause(hub, error, cause):
    hub.error = error.__new__(error)  # their arguments differ between releases
    with pytest.raises(ResourceError, match=cause):
        load_vectors("some/model@v1", None)


def test_a_long_text_is_read_to_its_end_and_keeps_its_closing_mark():
    encoder, opening = Encoder(), "and then " * 50
    soup, tax = encoder.encode([opening + "the soup", opening + "the tax"])
    assert not np.allclose(soup, tax, atol=0.01)
    fitting, too_long = encoder.encode(["word " * 508, "word " * 2000])
    assert np.array_equal(fitting, too_long)


def test_rounded_weights_cannot_overflow_a_sum_of_two_products():
    folder = MODELS / "bert-gamma"
    graph = bert_graph(folder / "model.safetensors", json.loads((folder / "config.json").read_bytes()), np.zeros(0))
    weights = [onnx.numpy_helper.to_array(each) for each in onnx.load_from_string(graph).graph.initializer]
    largest = max(np.abs(each.astype(int)).max() for each in weights if each.dtype == np.int8)
    assert 2 * 255 * largest <= np.iinfo(np.int16).max


def test_an_e5_model_gets_its_prefix_before_terms_and_texts():
    vectors, expected = load_vectors(READING_MODEL, None, english=False), Encoder(READING_MODEL).encode(["query: soup"])
    for embed in vectors.embed, vectors.reader.embed:
        np.testing.assert_allclose(embed(["soup"]), unit_rows(expected), atol=1e-3)
