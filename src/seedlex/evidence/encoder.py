"""A pretrained text encoder, run by onnxruntime."""

import hashlib
import json
import threading
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from seedlex.errors import SeedlexError
from seedlex.evidence.hub import ModelFiles
from seedlex.runtime.arrays import Floats, Int64s, Integers
from seedlex.runtime.cache_folder import cache_folder
from seedlex.runtime.threads import ordered_map
from seedlex.tables import atomic_write

if TYPE_CHECKING:
    from seedlex.evidence.pooling import Pooling

DEFAULT_MODEL = "sentence-transformers/paraphrase-MiniLM-L6-v2"
MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
READING_MODEL = "intfloat/e5-small-v2"  # reads texts beside the default, which is the better judge of single terms
BATCH_PIECES = 256  # in one pass through the model; larger batches fall out of the processor's cache
MOST_PIECES = 512  # that a model reads at once, unless its config.json says fewer
RESERVED_POSITIONS = 2  # RoBERTa counts its positions from here
_GRAPH = "onnx/model.onnx"


def cached_graph(facts: bytes, build: Callable[[], bytes]) -> bytes:
    """The 8-bit graph that was built last. To import onnx and round the weights again would take over half a second.

    `facts` are all that the graph depends on, besides the code that builds it.
    """
    key = hashlib.sha256(facts + Path(__file__).with_name("bert_graph.py").read_bytes()).hexdigest()

    def header(graph: bytes) -> bytes:
        return f"{key} {zlib.crc32(graph)}\n".encode()

    with suppress(OSError), (cache_folder() / "encoder.graph").open("rb") as file:
        stored, graph = file.readline(), file.read()
        if stored == header(graph):
            return graph
    graph = build()
    with suppress(OSError, SeedlexError), atomic_write(cache_folder() / "encoder.graph") as temporary:
        temporary.write_bytes(header(graph) + graph)
    return graph


def equal_length_batches(lengths: Integers, pieces: int) -> Iterator[Integers]:
    """The places of texts, in batches of about so many pieces. Without padding, no vector depends on other texts."""
    for length in np.unique(lengths):
        alike = np.flatnonzero(lengths == length)
        yield from np.array_split(alike, min(len(alike) * length // pieces + 1, len(alike)))


class Encoder:
    """A hub model or a folder: a BERT or RoBERTa in `model.safetensors`, or any encoder in `onnx/model.onnx`."""

    def __init__(self, model: str = DEFAULT_MODEL, *, depth: float = 1, sizes: Floats | None = None) -> None:
        """For a model in safetensors, `depth` stops after that share of its layers, and `sizes` go to `bert_graph`."""
        self._sizes = sizes
        self.files = files = ModelFiles(model)
        self.identity = files.identity
        """The model's name and revision."""
        self._config = config = files.settings("config.json")
        config["num_hidden_layers"] = round(config.get("num_hidden_layers", 0) * depth)
        design = config.get("hidden_act"), config.get("position_embedding_type", "absolute")
        is_bert = config.get("model_type") in ("bert", "roberta") and design == ("gelu", "absolute")
        # Exports for ONNX hold no safetensors, so with a graph at hand the hub is not asked for them.
        self._graph = files.find(_GRAPH, download=False)
        self._weights = files.find("model.safetensors", download=self._graph is None) if is_bert else None
        if self._weights is None:
            self._graph = files.find(_GRAPH)
        self._tokenizer_file = files.find("tokenizer.json")
        self.can_run = bool(self._tokenizer_file and (self._weights or self._graph))
        self.has_piece_table = bool(self._tokenizer_file and self._weights)
        self.effort: int = max(config["num_hidden_layers"], 6) * config.get("hidden_size", 768) ** 2
        """The work for one piece grows with this."""
        self._lock = threading.Lock()

    @cached_property
    def pooling(self) -> "Pooling | None":
        """How piece vectors become a text's vector, or None if only sentence-transformers can do that."""
        from seedlex.evidence.pooling import load_pooling

        return load_pooling(self.files)

    @cached_property
    def _tokenizer(self) -> Any:
        from tokenizers import Tokenizer

        if self._tokenizer_file is None:
            raise self.files.unavailable("it has no tokenizer.json")
        settings = self.files.settings("tokenizer.json") | {"padding": None, "truncation": None}
        tokenizer = Tokenizer.from_str(json.dumps(settings))
        # From release 1.0 of tokenizers, only a compiled tokenizer encodes.
        return tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer

    @cached_property
    def _session(self) -> Any:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        if not (self._weights or self._graph):
            raise self.files.unavailable(f"it has neither BERT weights nor {_GRAPH}")
        try:
            model = self._own_graph(self._weights) if self._weights else self._stored_graph(options)
            # The fused sum and normalisation takes five times as long as its parts.
            return onnxruntime.InferenceSession(
                model, options, providers=["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
            )
        except SeedlexError:
            raise
        except KeyError as error:
            raise self.files.unavailable(f"its weights or its config.json lack {error}") from error
        except Exception as error:  # safetensors, protobuf and onnxruntime share no base class
            raise self.files.unavailable(f"its weights cannot be read ({str(error)[:200]})") from error

    def _own_graph(self, weights: Path) -> bytes:
        def build() -> bytes:
            from seedlex.evidence.bert_graph import bert_graph

            return bert_graph(weights, self._config, self._sizes)

        if self._sizes is None:
            return build()
        return cached_graph(json.dumps([self.identity, self._config]).encode() + self._sizes.tobytes(), build)

    def _stored_graph(self, options: Any) -> bytes:
        """The model's own graph. Weights that it keeps in other files go into `options`."""
        import onnx

        stored = Path(str(self._graph)).read_bytes()
        graph = onnx.load_from_string(stored).graph
        tensors = [*graph.initializer, *(attribute.t for node in graph.node for attribute in node.attribute)]
        names = sorted({entry.value for tensor in tensors for entry in tensor.external_data if entry.key == "location"})
        # The hub's cache links each file to another folder, and onnxruntime follows no links out of a model's own.
        contents = []
        for name in names:
            path = self.files.find(f"onnx/{name}")
            if path is None:
                raise self.files.unavailable(f"it lacks onnx/{name}, which holds weights of {_GRAPH}")
            contents.append(np.fromfile(path, np.uint8))
        if names:
            options.add_external_initializers_from_files_in_memory(names, contents, list(map(len, contents)))
            self._external_weights = contents  # the options only point at them
        return stored

    @cached_property
    def _piece_table(self) -> Floats:
        from safetensors import safe_open

        with safe_open(self._weights, "numpy") as stored:
            name = next(name for name in list(stored.keys()) if name.endswith("word_embeddings.weight"))
            return np.asarray(stored.get_tensor(name), np.float32)

    def pieces(self, texts: Sequence[str], *, special: bool = True) -> list[list[int]]:
        """The ids of each text's word pieces, with the model's opening and closing marks if `special`."""
        return [encoding.ids for encoding in self._tokenizer.encode_batch(list(texts), add_special_tokens=special)]

    def token_vectors(self, ids: Int64s) -> Floats:
        """Texts × pieces × width. A call uses one core, and threads may call at once."""
        with self._lock:
            session = self._session
            table = self._piece_table if self._weights else None
        given: dict[str, Int64s | Floats] = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        if table is not None:
            given["inputs_embeds"] = table[ids]
        vectors: Floats = session.run(None, {needed.name: given[needed.name] for needed in session.get_inputs()})[0]
        return vectors

    def encode(self, texts: Sequence[str]) -> Floats:
        """The model's vector for each text. One that is too long for it is cut short, and keeps its closing mark."""
        pool = self.pooling
        if pool is None:
            raise self.files.unavailable("its modules need the sentence-transformers extra")
        most = min(self._config.get("max_position_embeddings", MOST_PIECES), MOST_PIECES) - RESERVED_POSITIONS
        pieces = [ids[:-1][: most - 1] + ids[-1:] for ids in self.pieces(texts)]
        batches = list(equal_length_batches(np.array([len(ids) for ids in pieces]), BATCH_PIECES))
        pooled = ordered_map(lambda rows: pool(self.token_vectors(np.array([pieces[row] for row in rows]))), batches)
        vectors: Floats = np.concatenate(list(pooled))[np.argsort(np.concatenate(batches))]
        return vectors

    def look_up(self, terms: Sequence[str]) -> Floats:
        """The direction of each term's rows in the model's input table, which takes no pass through the model."""
        from scipy.sparse import csr_array

        from seedlex.evidence.corpus_vectors import unit_rows

        pieces = self.pieces(terms, special=False)
        ids = np.array([piece for term in pieces for piece in term], np.int64)
        bounds = np.cumsum([0, *map(len, pieces)])
        uses = csr_array((np.ones(len(ids), np.float32), ids, bounds), shape=(len(terms), len(self._piece_table)))
        return unit_rows(uses @ self._piece_table)
