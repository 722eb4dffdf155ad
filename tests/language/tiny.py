"""A model in SmolLM2's format with random weights and a few hundred words. It writes nonsense, quickly."""

import json
from hashlib import sha256

import numpy as np
from safetensors.numpy import save

from chimp_studio.downloads import Download, RemoteFile
from chimp_studio.text.language.critic import LIKELIHOODS

WORDS = """
the a and of in to with my our we you is are was on for all so but
day way away say play gray may stay light night bright sight white sing ring king spring bring wing
sea tree free me see be star far are car rain plain again remain sun run one done begun land hand stand sand
sky high fly by eye grow know snow slow below heart part start apart near clear hear dear year
morning evening river garden mountain shepherd meadow water golden gentle quiet little happy singing rising
rejoice arise above alone today forever beautiful remember melody love dove joy boy bird word heard green seen
wind kind find mind sinned thinned lead read red bed need seed present walk talk shine fine mine run jump
zebra quick quickly vine apple egg orange under yellow ship shell shore lord is shall not want house dwell
her stir
""".split()  # noqa: SIM905
SIZE, HEADS, GROUPS, INNER, LAYERS, THETA, EPSILON = 128, 4, 2, 192, 2, 1000.0, 1e-5
CONFIG = {
    "hidden_size": SIZE,
    "num_attention_heads": HEADS,
    "num_key_value_heads": GROUPS,
    "intermediate_size": INNER,
    "num_hidden_layers": LAYERS,
    "rope_theta": THETA,
    "rms_norm_eps": EPSILON,
}
CRITIC = np.pad([0.1], (0, LIKELIHOODS + 3 * SIZE // HEADS * GROUPS))
SPECIAL = ["<|im_start|>", "<|im_end|>"]
_PRINTABLE = [*range(33, 127), *range(161, 173), *range(174, 256)]
_BYTES = [*map(chr, _PRINTABLE), *map(chr, range(256, 512 - len(_PRINTABLE)))]
# A word of three letters is left to be spelled out, so that some words have several tokens.
_WHOLE = [form for word in WORDS if len(word) != 3 for form in ("Ġ" + word, word.capitalize())]
TOKENS = list(dict.fromkeys(SPECIAL + _BYTES + _WHOLE))


def weights():
    rng, narrow = np.random.default_rng(0), SIZE // HEADS * GROUPS
    shapes = {"embed_tokens": (len(TOKENS), SIZE), "norm": (SIZE,)}
    for layer in range(LAYERS):
        own = {
            "input_layernorm": (SIZE,),
            "post_attention_layernorm": (SIZE,),
            "self_attn.q_proj": (SIZE, SIZE),
            "self_attn.k_proj": (narrow, SIZE),
            "self_attn.v_proj": (narrow, SIZE),
            "self_attn.o_proj": (SIZE, SIZE),
            "mlp.gate_proj": (INNER, SIZE),
            "mlp.up_proj": (INNER, SIZE),
            "mlp.down_proj": (SIZE, INNER),
        }
        shapes |= {f"layers.{layer}.{name}": shape for name, shape in own.items()}
    return {
        name: (rng.normal(0, shape[1] ** -0.5, shape) if shape[1:] else rng.uniform(0.5, 1.5, shape)).astype(
            "f"
        )
        for name, shape in shapes.items()
    }


def publish(folder):
    """Write the model's files in a folder, and describe them as a download."""
    level = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": True, "use_regex": True}
    flags = dict.fromkeys(("single_word", "lstrip", "rstrip", "normalized"), False) | {"special": True}
    vocab = {token: number for number, token in enumerate(TOKENS)}
    tokenizer = {
        "version": "1.0",
        "added_tokens": [{"id": vocab[token], "content": token, **flags} for token in SPECIAL],
        "pre_tokenizer": level,
        "decoder": level,
        "model": {"type": "BPE", "ignore_merges": True, "vocab": vocab, "merges": []},
    }
    files = {
        "config.json": json.dumps(CONFIG).encode(),
        "tokenizer.json": json.dumps(tokenizer).encode(),
        "model.safetensors": save({f"model.{name}.weight": array for name, array in weights().items()}),
    }
    for name, data in files.items():
        (folder / name).write_bytes(data)
    remote = (RemoteFile(name, "", len(data), sha256(data).hexdigest()) for name, data in files.items())
    return Download("language-model", "the language model", "a test", tuple(remote))


def reference(tokens):
    """The log probabilities after each token, by the published formulas and without rounding."""
    w, size, count = weights(), SIZE // HEADS, len(tokens)
    angles = np.arange(count)[:, None] * np.tile(THETA ** -(np.arange(0, size, 2) / size), 2)

    def norm(x, name):
        return x / np.sqrt((x**2).mean(axis=1, keepdims=True) + EPSILON) * w[name]

    def rotated(x):
        first, second = np.split(x, 2, axis=-1)
        return x * np.cos(angles) + np.concatenate((-second, first), axis=-1) * np.sin(angles)

    state = w["embed_tokens"][list(tokens)]
    for at in (f"layers.{layer}." for layer in range(LAYERS)):
        x = norm(state, at + "input_layernorm")
        q, k, v = (
            (x @ w[f"{at}self_attn.{n}_proj"].T).reshape(count, -1, size).swapaxes(0, 1) for n in "qkv"
        )
        k, v = (each.repeat(HEADS // GROUPS, axis=0) for each in (k, v))
        scores = np.exp(rotated(q) @ rotated(k).swapaxes(1, 2) / size**0.5) * np.tri(count)
        heard = (scores / scores.sum(axis=2, keepdims=True) @ v).swapaxes(0, 1).reshape(count, SIZE)
        state = state + heard @ w[at + "self_attn.o_proj"].T
        x = norm(state, at + "post_attention_layernorm")
        gate, up = x @ w[at + "mlp.gate_proj"].T, x @ w[at + "mlp.up_proj"].T
        state = state + (gate / (1 + np.exp(-gate)) * up) @ w[at + "mlp.down_proj"].T
    logits = norm(state, "norm") @ w["embed_tokens"].T
    return logits - np.logaddexp.reduce(logits, axis=1, keepdims=True)
