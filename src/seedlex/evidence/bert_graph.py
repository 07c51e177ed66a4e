"""Turn a BERT or RoBERTa model's safetensors weights into an ONNX graph, so that it runs without torch."""

import re
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

from seedlex.runtime.arrays import Floats

_FUSED = "com.microsoft"  # the domain of onnxruntime's own operators
_STEPS = np.float32(127)  # of a byte, to either side of zero
# Without VNNI, x86 adds each two products in 16 bits, which weights of 8 bits would overflow. onnxruntime's
# `reduce_range` is the same remedy.
_WEIGHT_STEPS = np.float32(64)
_MIDDLE_BYTE = np.uint8(128)
_LOWEST_GELU = np.float32(0.17)  # below zero, so its values need only a few steps on that side
_GELU_ZERO_BYTE = np.uint8(16)
_OUTLIERS = 8  # components that stay in floats; up to 60 times the usual size, they would leave the rest a step or two
_TINY = np.float32(1e-12)  # keeps a row of zeros from a division by zero
_USUAL_EPSILON = 1e-12  # BERT's, which early models leave out of their config.json


def _usual_name(name: str) -> str:
    """Without the prefix of a model that has a task's head, and without the names that came from TensorFlow."""
    name = re.sub(r"^(bert|roberta)\.", "", name)
    return name.replace("LayerNorm.gamma", "LayerNorm.weight").replace("LayerNorm.beta", "LayerNorm.bias")


class _Rounded(NamedTuple):
    """The names of the nodes that hold some values as bytes."""

    values: str
    step: str
    zero: str


class _Graph:
    """Nodes of onnxruntime's transformer operators, with the weights that they read."""

    def __init__(self, stored: Any, width: int, sizes: Floats | None) -> None:
        self._stored, self.width = stored, width
        self._outliers = None if sizes is None else np.argsort(-sizes[:width])[:_OUTLIERS]
        self._names = {_usual_name(name): name for name in list(stored.keys())}
        self.nodes: list[Any] = []
        self.constants: list[TensorProto] = []

    def weights(self, *names: str) -> Floats:
        parts = [np.asarray(self._stored.get_tensor(self._names[name]), np.float32) for name in names]
        return parts[0] if len(parts) == 1 else np.concatenate(parts)

    def constant(self, value: ArrayLike) -> str:
        self.constants.append(numpy_helper.from_array(np.asarray(value), f"constant{len(self.constants)}"))
        return str(self.constants[-1].name)

    def stored(self, *names: str) -> str:
        return self.constant(self.weights(*names))

    def add(self, operator: str, *inputs: str, domain: str = "", **attributes: Any) -> str:
        output = f"node{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], domain=domain, **attributes))
        return output

    def state_products(self, x: str, *layers: str) -> list[str]:
        """`x`, which has the components of the model's output, times each layer's matrix."""
        if self._outliers is None:
            return [self.product(x, layer) for layer in layers]
        if not len(self._outliers):
            rounded = self._rounded(x)
            return [self._byte_product(rounded, self.weights(f"{layer}.weight")) for layer in layers]
        is_usual = np.ones(self.width, np.float32)
        is_usual[self._outliers] = 0
        outliers = self.add("Gather", x, self.constant(self._outliers), axis=-1)
        rounded = self._rounded(self.add("Mul", x, self.constant(is_usual)))
        results = []
        for layer in layers:
            matrix = self.weights(f"{layer}.weight")
            exact = self.add("MatMul", outliers, self.constant(matrix[:, self._outliers].T))
            matrix[:, self._outliers] = 0
            results.append(self.add("Add", self._byte_product(rounded, matrix), exact))
        return results

    def product(self, x: str, layer: str, *, after_gelu: bool = False) -> str:
        matrix = self.weights(f"{layer}.weight")
        if self._outliers is None:
            return self.add("MatMul", x, self.constant(matrix.T))
        return self._byte_product(self._rounded(x, after_gelu=after_gelu), matrix)

    def _rounded(self, x: str, *, after_gelu: bool = False) -> _Rounded:
        """Each piece has a step of its own, so that its result does not depend on the rest of the batch."""
        if after_gelu:
            zero, steps, least = _GELU_ZERO_BYTE, np.float32(255 - _GELU_ZERO_BYTE), _LOWEST_GELU / _GELU_ZERO_BYTE
            largest = self.add("ReduceMax", x, axes=[-1])
        else:
            zero, steps, least = _MIDDLE_BYTE, _STEPS, _TINY
            largest = self.add("ReduceMax", self.add("Abs", x), axes=[-1])
        step = self.add("Max", self.add("Div", largest, self.constant(steps)), self.constant(least))
        one, zero_name = self.constant(np.float32(1)), self.constant(zero)
        return _Rounded(self.add("QuantizeLinear", self.add("Div", x, step), one, zero_name), step, zero_name)

    def _byte_product(self, x: _Rounded, matrix: Floats) -> str:
        steps, whole = _in_steps(matrix)
        inputs = x.values, self.constant(whole.T), self.constant(np.float32(1)), self.constant(steps), x.zero
        return self.add("Mul", self.add("MatMulIntegerToFloat", *inputs, domain=_FUSED), x.step)

    def add_and_norm(self, x: str, skip: str, layer: str, epsilon: float, *, after_gelu: bool = False) -> str:
        parameters = [self.stored(f"{layer}.LayerNorm.{name}") for name in ("weight", "bias")]
        product = self.product(x, f"{layer}.dense", after_gelu=after_gelu)
        total = self.add("Add", self.add("Add", product, self.stored(f"{layer}.dense.bias")), skip)
        return self.add("LayerNormalization", total, *parameters, epsilon=epsilon)


def _in_steps(matrix: Floats) -> tuple[Floats, NDArray[np.int8]]:
    """Each row's step, and the rows as whole numbers of it. This overwrites the matrix."""
    steps = np.maximum(np.maximum(matrix.max(axis=1), -matrix.min(axis=1)), _TINY) / _WEIGHT_STEPS
    matrix /= steps[:, None]
    return steps, np.rint(matrix, out=matrix).astype(np.int8)


def _embedded(graph: _Graph, config: dict[str, Any], epsilon: float) -> str:
    positions = graph.weights("embeddings.position_embeddings.weight")
    if config["model_type"] == "roberta":
        positions = positions[config["pad_token_id"] + 1 :]
    table = graph.constant(positions + graph.weights("embeddings.token_type_embeddings.weight")[0])
    length = graph.add("Shape", "inputs_embeds", start=1, end=2)
    x = graph.add("Add", "inputs_embeds", graph.add("Slice", table, graph.constant([0]), length))
    parameters = [graph.stored(f"embeddings.LayerNorm.{name}") for name in ("weight", "bias")]
    return graph.add("LayerNormalization", x, *parameters, epsilon=epsilon)


def bert_graph(weights: Path, config: dict[str, Any], sizes: Floats | None = None) -> bytes:
    """A model from `inputs_embeds` (each piece's row of the table) and `attention_mask` to the last layer's vectors.

    The table of pieces, which is most of a model's size, stays outside. Given the typical `sizes` of the output's
    components, the factors of the large products are rounded to a byte each, which is over twice as fast. Empty
    `sizes` say that no component stands out.
    """
    epsilon, width = config.get("layer_norm_eps", _USUAL_EPSILON), config["hidden_size"]
    with safe_open(weights, "numpy") as stored:
        graph = _Graph(stored, width, sizes)
        mask = graph.add("Cast", "attention_mask", to=TensorProto.INT32)
        x = _embedded(graph, config, epsilon)
        for number in range(config["num_hidden_layers"]):
            layer = f"encoder.layer.{number}"
            parts = [f"{layer}.attention.self.{part}" for part in ("query", "key", "value")]
            inputs = *graph.state_products(x, *parts), graph.stored(*(f"{part}.bias" for part in parts)), mask
            attended = graph.add("MultiHeadAttention", *inputs, domain=_FUSED, num_heads=config["num_attention_heads"])
            x = graph.add_and_norm(attended, x, f"{layer}.attention.output", epsilon)
            [widened] = graph.state_products(x, f"{layer}.intermediate.dense")
            widened = graph.add("BiasGelu", widened, graph.stored(f"{layer}.intermediate.dense.bias"), domain=_FUSED)
            x = graph.add_and_norm(widened, x, f"{layer}.output", epsilon, after_gelu=True)
    body = helper.make_graph(
        graph.nodes,
        "bert",
        [
            helper.make_tensor_value_info("inputs_embeds", TensorProto.FLOAT, ["texts", "length", width]),
            helper.make_tensor_value_info("attention_mask", TensorProto.INT64, ["texts", "length"]),
        ],
        [helper.make_tensor_value_info(x, TensorProto.FLOAT, ["texts", "length", width])],
        graph.constants,
    )
    versions = [helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)]
    return bytes(helper.make_model(body, opset_imports=versions, ir_version=8).SerializeToString())
