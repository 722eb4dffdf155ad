"""Turns the published weights of a Llama-style model into an ONNX graph of 8-bit integer products.

Whole rows of activations share a scale, which is twice as fast as scales for blocks, but would be ruined by
the few huge channels of such a model. So every vector is first turned by an orthogonal matrix, which spreads
those channels over all the others and changes no result (QuaRot; Ashkboos et al., 2024).
"""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

from chimp_studio.engine.arrays import Array
from chimp_studio.text.language.network import GRAPH

WEIGHTS = "weights.bin"
_LARGEST_WEIGHT = 64  # AVX2 adds two products in 16 bits, which larger weights could overflow
_LARGEST_INPUT = 127
_BLOCK = 64  # channels that are turned together while the model runs
_ROWS_AT_ONCE = 4096
_ALIGNMENT = 1 << 16  # bytes; every system can map a file from a multiple of this


def convert(source: Path, target: Path, progress: Callable[[float], object]) -> None:
    """Write GRAPH and WEIGHTS in the folder `target`. `network.Network` says what the graph takes."""
    config = json.loads((source / "config.json").read_text("utf-8"))

    def read(name: str) -> Array:
        # The file is opened each time, or all its pages would stay in memory.
        with safe_open(source / "model.safetensors", "np") as tensors:
            return np.asarray(tensors.get_tensor(f"model.{name}.weight"))

    with (target / WEIGHTS).open("wb") as file:
        graph, layers = _Graph(file, config), config["num_hidden_layers"]
        state, caches = graph.embed(read("embed_tokens")), []
        for layer in range(layers):
            progress(layer / layers)
            state, *cache = graph.layer(state, layer, read)
            caches.append(cache)
        state = graph.norm(graph.op("Gather", state, "rows", axis=0))
        logits = graph.linear(state, *_quantised(read("embed_tokens"), read("norm").astype(np.float32)))
        outputs = [graph.op("LogSoftmax", logits)]
        outputs += [graph.op("Concat", *column, axis=0) for column in zip(*caches, strict=True)]
    (target / GRAPH).write_bytes(graph.model(outputs))


def _turned(rows: Array) -> Array:
    """Each row times one fixed orthogonal matrix, whose entries are all small: the Hartley transform's."""
    signs = np.random.default_rng(0).choice(np.array([-1, 1], np.float32), rows.shape[-1])
    spectrum = np.fft.fft(rows * signs, norm="ortho")
    return np.asarray(spectrum.real - spectrum.imag)


def _turned_in_blocks(rows: Array, size: int) -> Array:
    return _turned(rows.reshape(-1, size)).reshape(rows.shape)


def _rounded(rows: Array, largest: int = _LARGEST_WEIGHT) -> tuple[Array, Array]:
    """Whole numbers, and the scale of each row."""
    scales = (np.abs(rows).max(axis=1) / largest).clip(1e-12)
    return np.rint(rows / scales[:, None]).astype(np.int8), scales


def _quantised(rows: Array, gain: Array | float, largest: int = _LARGEST_WEIGHT) -> tuple[Array, Array]:
    """A table too large to be held as floats, times a norm's gain, turned and rounded."""
    parts = np.split(rows, range(_ROWS_AT_ONCE, len(rows), _ROWS_AT_ONCE))
    whole, scales = zip(
        *(_rounded(_turned(part.astype(np.float32) * gain), largest) for part in parts), strict=True
    )
    return np.concatenate(whole), np.concatenate(scales)


class _Graph:
    """Each method adds nodes, and returns the names of their results."""

    def __init__(self, file: BinaryIO, config: dict[str, Any]) -> None:
        self._file, self._config = file, config
        self._nodes: list[Any] = []
        self._constants: list[Any] = []
        self._heads, self._groups = config["num_attention_heads"], config["num_key_value_heads"]
        self._size = config["hidden_size"] // self._heads
        self._inputs = {"tokens": TensorProto.INT64, "rows": TensorProto.INT64}
        self._inputs |= dict.fromkeys(("cos", "sin", "mask"), TensorProto.FLOAT)

    def model(self, outputs: list[str]) -> bytes:
        describe = helper.make_tensor_value_info
        graph = helper.make_graph(
            self._nodes,
            "decoder",
            [describe(name, kind, None) for name, kind in self._inputs.items()],
            [describe(name, TensorProto.FLOAT, None) for name in outputs],
            self._constants,
        )
        versions = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        return bytes(helper.make_model(graph, opset_imports=versions, ir_version=8).SerializeToString())

    def op(self, kind: str, *inputs: Any, outputs: int = 1, **attributes: Any) -> Any:
        names = [each if isinstance(each, str) else self._constant(np.asarray(each)) for each in inputs]
        results = [f"{kind}{len(self._nodes)}.{at}" for at in range(outputs)]
        self._nodes.append(helper.make_node(kind, names, results, **attributes))
        return results if outputs > 1 else results[0]

    def embed(self, table: Array) -> str:
        whole, scales = (self.op("Gather", part, "tokens") for part in _quantised(table, 1, _LARGEST_INPUT))
        return self.op("Mul", self.op("Cast", whole, to=TensorProto.FLOAT), self.op("Unsqueeze", scales, [1]))

    def norm(self, state: str) -> str:
        """Its gain has gone into the weights that follow."""
        ones = np.ones(self._config["hidden_size"], np.float32)
        return self.op("SimplifiedLayerNormalization", state, ones, epsilon=self._config["rms_norm_eps"])

    def linear(self, rows: str, weights: Array, scales: Array) -> str:
        op, one, zero = self.op, np.float32(1), np.uint8(128)
        largest = op("Add", op("ReduceMax", op("Abs", rows), axes=[1]), np.float32(1e-12))
        whole = op("QuantizeLinear", op("Div", rows, largest), one / _LARGEST_INPUT, zero)
        product = op(
            "MatMulIntegerToFloat",
            whole,
            weights.T,
            one / _LARGEST_INPUT,
            scales,
            zero,
            domain="com.microsoft",
        )
        return op("Mul", product, largest)

    def layer(self, state: str, number: int, read: Callable[[str], Array]) -> tuple[str, str, str]:
        """The next state, and the new keys and values."""

        def weights(name: str) -> Array:
            return read(f"layers.{number}.{name}").astype(np.float32)

        def writing(matrix: Array, block: int) -> tuple[Array, Array]:
            """Weights that read blocks of turned channels, and add to the turned state."""
            return _rounded(_turned_in_blocks(_turned(matrix.T).T, block))

        op, size = self.op, self._size
        query, key, value = (weights(f"self_attn.{name}_proj") for name in "qkv")
        together = np.concatenate((query / size**0.5, key, _turned_in_blocks(value.T, size).T))
        heads = self.linear(self.norm(state), *_quantised(together, weights("input_layernorm")))
        heard, keys, values = self._attend(heads, number)
        state = op("Add", state, self.linear(heard, *writing(weights("self_attn.o_proj"), size)))
        together = np.concatenate((weights("mlp.gate_proj"), weights("mlp.up_proj")))
        both = self.linear(self.norm(state), *_quantised(together, weights("post_attention_layernorm")))
        gate, up = op("Split", both, axis=1, outputs=2)
        inner = op("Mul", op("QuickGelu", gate, alpha=1.0, domain="com.microsoft"), up)
        inner = op("MatMul", op("Reshape", inner, [-1, _BLOCK]), _turned(np.eye(_BLOCK, dtype=np.float32)))
        inner = op("Reshape", inner, [-1, self._config["intermediate_size"]])
        return op("Add", state, self.linear(inner, *writing(weights("mlp.down_proj"), _BLOCK))), keys, values

    def _attend(self, heads: str, layer: int) -> tuple[str, str, str]:
        """Each new token attends to what the mask allows of the cache, and then of the new tokens."""
        op, size, groups, count = self.op, self._size, self._groups, self._heads
        old_keys, old_values = f"keys{layer}", f"values{layer}"
        self._inputs |= dict.fromkeys((old_keys, old_values), TensorProto.FLOAT)
        heads = op("Transpose", op("Reshape", heads, [0, -1, size]), perm=[1, 0, 2])
        placed, values = op("Split", heads, [count + groups, groups], outputs=2)
        swap = np.kron([[0, 1], [-1, 0]], np.eye(size // 2)).astype(np.float32)
        placed = op("Add", op("Mul", placed, "cos"), op("Mul", op("MatMul", placed, swap), "sin"))
        queries, keys = op("Split", placed, [count, groups], outputs=2)
        queries, keys = op("Reshape", queries, [groups, -1, size]), op("Transpose", keys, perm=[0, 2, 1])
        scores = op("Concat", op("MatMul", queries, old_keys), op("MatMul", queries, keys), axis=2)
        self._inputs["sizes"] = TensorProto.INT64
        old, new = op("Split", op("Softmax", op("Add", scores, "mask")), "sizes", axis=2, outputs=2)
        heard = op("Add", op("MatMul", old, old_values), op("MatMul", new, values))
        heard = op("Transpose", op("Reshape", heard, [count, -1, size]), perm=[1, 0, 2])
        return op("Reshape", heard, [0, -1]), keys, values

    def _constant(self, array: Array) -> str:
        name = f"constant{len(self._constants)}"
        if array.nbytes < _ALIGNMENT:
            tensor = numpy_helper.from_array(array, name)
        else:
            self._file.write(bytes(-self._file.tell() % _ALIGNMENT))
            kind = helper.np_dtype_to_tensor_dtype(array.dtype)
            tensor = TensorProto(name=name, dims=array.shape, data_type=kind, data_location="EXTERNAL")
            for key, value in ("location", WEIGHTS), ("offset", self._file.tell()), ("length", array.nbytes):
                tensor.external_data.add(key=key, value=str(value))
            self._file.write(array.tobytes())
        self._constants.append(tensor)
        return name
