"""A pretrained text encoder, run by onnxruntime."""

import json
import threading
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from seedlex.evidence.corpus_vectors import Floats, unit_rows
from seedlex.evidence.hub import ModelFiles
from seedlex.text.threads import ordered_map

DEFAULT_MODEL = "sentence-transformers/paraphrase-MiniLM-L6-v2"
MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
BATCH_PIECES, LONGEST_TERM_PIECES = 256, 64


class Encoder:
    """A hub model or a folder: a BERT or RoBERTa in `model.safetensors`, or any encoder in `onnx/model.onnx`."""

    def __init__(self, model: str = DEFAULT_MODEL, *, layers: int | None = None) -> None:
        """`layers` stops a model in safetensors after that many layers."""
        self._files = files = ModelFiles(model)
        self.identity = files.identity
        """The model's name and revision."""
        self._config = config = json.loads(files.config.read_bytes())
        if layers:
            config["num_hidden_layers"] = layers
        design = config.get("hidden_act"), config.get("position_embedding_type", "absolute")
        is_bert = config.get("model_type") in ("bert", "roberta") and design == ("gelu", "absolute")
        # Exports for ONNX hold no safetensors. Looking for those first would ask the hub on every run.
        self._graph = files.find("onnx/model.onnx", download=False)
        self._weights = files.find("model.safetensors", download=self._graph is None) if is_bert else None
        if self._weights is None:
            self._graph = files.find("onnx/model.onnx")
        self._tokenizer_file = files.find("tokenizer.json")
        self.can_run = bool(self._tokenizer_file and (self._weights or self._graph))
        self.has_piece_table = self._weights is not None
        self._lock = threading.Lock()

    @cached_property
    def _tokenizer(self) -> Any:
        from tokenizers import Tokenizer

        if self._tokenizer_file is None:
            raise self._files.unavailable("it has no tokenizer.json")
        settings = json.loads(self._tokenizer_file.read_bytes()) | {"padding": None, "truncation": None}
        tokenizer = Tokenizer.from_str(json.dumps(settings))
        # From release 1.0 of tokenizers, only a compiled tokenizer encodes.
        return tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer

    @cached_property
    def _session(self) -> Any:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        if self._weights:
            from seedlex.evidence.bert_graph import bert_graph

            model: bytes | str = bert_graph(self._weights, self._config)
        elif self._graph:
            model = str(self._graph)
        else:
            raise self._files.unavailable("it has neither BERT weights nor onnx/model.onnx")
        return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])

    @cached_property
    def _piece_table(self) -> Floats:
        from safetensors import safe_open

        with safe_open(self._weights, "numpy") as stored:
            name = next(name for name in list(stored.keys()) if name.endswith("word_embeddings.weight"))
            return np.asarray(stored.get_tensor(name), np.float32)

    def pieces(self, texts: Sequence[str], *, special: bool = True) -> list[list[int]]:
        """The ids of each text's word pieces, with the model's opening and closing marks if `special`."""
        return [encoding.ids for encoding in self._tokenizer.encode_batch(list(texts), add_special_tokens=special)]

    def token_vectors(self, ids: NDArray[np.int64], mask: NDArray[np.int64] | None = None) -> Floats:
        """Texts × pieces × width. A call uses one core, and threads may call at once. `mask` is 0 on padding."""
        with self._lock:
            session = self._session
        given = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids) if mask is None else mask,
            "token_type_ids": np.zeros_like(ids),
        }
        vectors: Floats = session.run(None, {needed.name: given[needed.name] for needed in session.get_inputs()})[0]
        return vectors

    def encode(self, texts: Sequence[str]) -> Floats:
        """The mean piece vector of each short text. No batch is padded, so no vector depends on the other texts."""
        pieces = [ids[:LONGEST_TERM_PIECES] for ids in self.pieces(texts)]
        lengths = np.array([len(ids) for ids in pieces])
        batches = [
            rows
            for length in np.unique(lengths)
            for alike in [np.flatnonzero(lengths == length)]
            for rows in np.array_split(alike, len(alike) * length // BATCH_PIECES + 1)
        ]
        means = ordered_map(lambda rows: self.token_vectors(np.array([pieces[row] for row in rows])).mean(1), batches)
        vectors: Floats = np.concatenate(list(means))[np.argsort(np.concatenate(batches))]
        return vectors

    def look_up(self, terms: Sequence[str]) -> Floats:
        """The direction of each term's rows in the model's input table, which takes no pass through the model."""
        pieces = self.pieces(terms, special=False)
        ids = np.array([piece for term in pieces for piece in term], np.int64)
        bounds = np.cumsum([0, *map(len, pieces)])
        uses = csr_array((np.ones(len(ids), np.float32), ids, bounds), shape=(len(terms), len(self._piece_table)))
        return unit_rows(uses @ self._piece_table)
