"""Runs the language model. All the texts of one search share a tree of keys and values."""

import json
import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise, starmap, takewhile
from pathlib import Path
from weakref import WeakSet

import numpy as np

from chimp_studio.engine.arrays import Array
from chimp_studio.inference import runtime

GRAPH = "graph.onnx"
Tokens = tuple[int, ...]
_MOST_THREADS = 4  # more would only wait for memory
_SPARE_SLOTS = 48
_PROMPTS_KEPT = 24  # parts


@dataclass(frozen=True, eq=False)
class Context:
    """A text that has been read: its tokens' slots in the tree, and the log probability of each next one."""

    slots: Array
    following: Array


class Tokenizer:
    def __init__(self, source: Path) -> None:
        import tokenizers

        self._tokenizer = tokenizers.Tokenizer.from_file(str(source / "tokenizer.json")).compile()

    def encode(self, text: str, markup: bool = False) -> Tokens:
        """Unless it is `markup`, a text that spells one of the model's control tokens is only text."""
        return tuple(
            self._tokenizer.encode(text, add_special_tokens=False, encode_special_tokens=not markup).ids
        )

    def decode(self, token: int) -> str:
        return str(self._tokenizer.decode([token]))

    @cached_property
    def lengths(self) -> Array:
        """The letters in each token, with any space."""
        tokens = self._tokenizer.get_vocab()
        return np.bincount(list(tokens.values()), list(map(len, tokens)))

    def whole_words(self) -> list[str]:
        """The words in small letters that are one token, with the space before them."""
        return [token[1:] for token in self._tokenizer.get_vocab() if token[0] == "Ġ" and token[1:].islower()]


class Transformer:
    def __init__(self, source: Path, converted: Path) -> None:
        onnxruntime = runtime()
        options = onnxruntime.SessionOptions()
        threads = os.environ.get("OMP_NUM_THREADS", "")
        options.intra_op_num_threads = (
            int(threads) if threads.isdecimal() else min(os.cpu_count() or 1, _MOST_THREADS)
        )
        # Threads that spin while they wait are three times slower when another program wants a core.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        # The graph is already fused, and searching it for more would only slow the start.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.enable_mem_pattern = False
        self._session = onnxruntime.InferenceSession(converted / GRAPH, options, ["CPUExecutionProvider"])
        self.tokenizer = Tokenizer(source)
        config = json.loads((source / "config.json").read_text("utf-8"))
        size, groups = config["hidden_size"] // config["num_attention_heads"], config["num_key_value_heads"]
        self._shape = config["num_hidden_layers"], groups, size
        self._sharing = config["num_attention_heads"] // groups
        self._rates = np.tile(config["rope_theta"] ** -(np.arange(0, size, 2) / size), 2)
        self._prompts: dict[tuple[Tokens, ...], tuple[Array, Array, Array]] = {}
        self.tokens_read = 0

    def start(self, parts: Sequence[Tokens]) -> tuple["Tree", Context]:
        """A new tree that holds a prompt. Its first parts are not read again if they were read lately."""
        layers, groups, size = self._shape
        tree = Tree(self, np.zeros((layers, groups, size, 0), "f"), np.zeros((layers, groups, 0, size), "f"))
        names = [tuple(parts[:count]) for count in range(1, len(parts) + 1)]
        known = list(takewhile(self._prompts.__contains__, names))
        ends = [0, *accumulate(map(len, parts))]
        spans = dict(zip(names, starmap(slice, pairwise(ends)), strict=True))
        tree.grow(ends[-1])
        following = np.zeros(0)
        for name in known:
            self._prompts[name] = self._prompts.pop(name)
            tree.keys[..., spans[name]], tree.values[:, :, spans[name]], following = self._prompts[name]
        context = start = tree.hold(np.arange(ends[len(known)]), following)
        new = names[len(known) :]
        read = tree.extend([(start, sum(name[len(known) :], ())) for name in new], scored=False)
        for name, (context, _) in zip(new, read, strict=True):
            slots = context.slots[spans[name]]
            self._prompts[name] = tree.keys[..., slots], tree.values[:, :, slots], context.following
        for name in list(self._prompts)[:-_PROMPTS_KEPT]:
            del self._prompts[name]
        return tree, context

    def run(self, tree: "Tree", tokens: Array, places: Array, sees: Array, rows: Array) -> list[Array]:
        """The log probabilities after the tokens numbered `rows`, and every token's keys and values.

        `sees[token]` says which slots of the tree it attends to, and then which of the new tokens.
        """
        angles = places[:, None] * self._rates
        feed = {
            "tokens": tokens,
            "rows": rows,
            "cos": np.cos(angles).astype("f"),
            "sin": np.sin(angles).astype("f"),
            "mask": np.tile(np.where(sees, np.float32(0), np.float32(-1e9)), (self._sharing, 1)),
            "sizes": np.array([tree.size, len(tokens)], np.int64),
        }
        for layer, (keys, values) in enumerate(zip(tree.keys, tree.values, strict=True)):
            feed[f"keys{layer}"], feed[f"values{layer}"] = keys, values
        following, *cache = self._session.run(None, feed)
        self.tokens_read += len(tokens)
        return [following, *(part.reshape(*self._shape[:2], *part.shape[1:]) for part in cache)]


class Tree:
    """`keys[layer, head, channel, slot]` and `values[layer, head, slot, channel]`.

    A slot is used again once no living Context has it.
    """

    def __init__(self, network: Transformer, keys: Array, values: Array) -> None:
        self._network, self.keys, self.values = network, keys, values
        self._living: WeakSet[Context] = WeakSet()

    @property
    def size(self) -> int:
        return self.keys.shape[3]

    def grow(self, size: int) -> None:
        if size > self.size:
            more = (0, size + _SPARE_SLOTS - self.size)
            self.keys = np.pad(self.keys, ((0, 0), (0, 0), (0, 0), more))
            self.values = np.pad(self.values, ((0, 0), (0, 0), more, (0, 0)))

    def hold(self, slots: Array, following: Array) -> Context:
        self._living.add(context := Context(slots, following))
        return context

    def extend(
        self, requests: Sequence[tuple[Context, Tokens]], scored: bool = True
    ) -> list[tuple[Context, Array]]:
        """Read some tokens after each context, all in one pass. If `scored`, each has its log probability.

        What several requests begin with is read only once.
        """
        numbers: dict[tuple[Context, Tokens], int] = {}
        paths = [
            [numbers.setdefault((context, own[: at + 1]), len(numbers)) for at in range(len(own))]
            for context, own in requests
        ]
        if not numbers:
            return []
        tokens = np.array([own[-1] for _, own in numbers], np.int64)
        places = np.array([len(context.slots) + len(own) - 1 for context, own in numbers])
        slots = self._free(len(tokens))
        sees = np.zeros((len(tokens), self.size + len(tokens)), bool)
        for (context, _), path in zip(requests, paths, strict=True):
            new = np.array(path)
            sees[np.ix_(new, context.slots)] = True
            sees[np.ix_(new, new + self.size)] = np.tri(len(path), dtype=bool)
        rows = np.arange(len(tokens)) if scored else np.array([path[-1] for path in paths])
        following, keys, values = self._network.run(self, tokens, places, sees, rows.astype(np.int64))
        self.keys[..., slots], self.values[:, :, slots] = keys, values
        answers = []
        for number, ((context, own), path) in enumerate(zip(requests, paths, strict=True)):
            chances = np.append(context.following[own[0]], following[path[:-1], own[1:]]) if scored else ()
            last = following[path[-1] if scored else number].copy()
            answers.append((self.hold(np.append(context.slots, slots[path]), last), np.asarray(chances)))
        return answers

    def _free(self, count: int) -> Array:
        used = np.unique(np.concatenate([np.zeros(0, int), *(context.slots for context in self._living)]))
        self.grow(len(used) + count)
        return np.setdiff1d(np.arange(self.size), used, assume_unique=True)[:count]
