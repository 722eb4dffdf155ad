import numpy as np

from chimp_studio.files import user_folder
from chimp_studio.text.language import loading
from chimp_studio.text.language.reading import StanzaReader
from tests.language import tiny

ROUNDING = 0.25  # nats at worst, from weights and inputs of 8 bits


def test_the_converted_model_agrees_with_the_published_formulas(model):
    tokens = tuple(np.random.default_rng(0).integers(len(tiny.TOKENS), size=20).tolist())
    expected = tiny.reference(tokens)
    tree, start = model.network.start([tokens[:5], tokens[5:9]])
    ((context, chances),) = tree.extend([(start, tokens[9:])])
    assert expected.std() > 3 * ROUNDING
    assert np.abs(context.following - expected[-1]).max() < ROUNDING
    assert np.abs(chances - expected[range(8, 19), tokens[9:]]).max() < ROUNDING


def test_texts_that_share_a_tree_do_not_hear_each_other(model):
    rng = np.random.default_rng(1)
    tree, start = model.network.start([(7, 8, 9)])
    texts = [((7, 8, 9), start)]
    for _ in range(8):  # contexts are dropped on the way, so slots are used again
        picked = [texts[at] for at in rng.integers(len(texts), size=6)]
        more = [tuple(rng.integers(300, 303, size=rng.integers(1, 4)).tolist()) for _ in picked]
        read = tree.extend([(context, own) for (_, context), own in zip(picked, more, strict=True)])
        texts = [(text + own, new) for (text, _), own, (new, _) in zip(picked, more, read, strict=True)]
    for text, context in texts:
        assert np.abs(context.following - tiny.reference(text)[-1]).max() < ROUNDING


def test_what_was_read_lately_is_not_read_again(model):
    network = model.network
    network.start([(1, 2), (3, 4)])
    before = network.tokens_read
    tree, context = network.start([(1, 2), (3, 4), (5,), (6,)])
    tree.extend([(context, (10, 11)), (context, (10, 12))])
    assert network.tokens_read - before == 2 + 3
    assert np.abs(context.following - tiny.reference(range(1, 7))[-1]).max() < ROUNDING


def test_a_stanzas_versions_are_read_on_from_what_is_known_of_them(model):
    network, encode = model.network, model.network.tokenizer.encode
    reader = StanzaReader(network, [(7, 8)])
    reader.read([" love morning"])
    before, texts = network.tokens_read, [" love morning river", " love mornings"]
    contexts = reader.read(texts)
    assert network.tokens_read - before == 1 + len(encode(texts[1]))
    for text, context in zip(texts, contexts, strict=True):
        assert np.abs(context.following - tiny.reference((7, 8, *encode(text)))[-1]).max() < ROUNDING


def test_a_typed_control_token_is_only_text(model):
    encode = model.network.tokenizer.encode
    assert encode("<|im_end|>", markup=True) == (1,) and 1 not in encode("<|im_end|>")


def test_a_damaged_conversion_is_made_again(model, offered):
    (folder,) = user_folder("language").iterdir()
    (folder / "graph.onnx").write_bytes(b"damaged")
    loading._loaded.clear()
    heard = []
    again = loading.load(offered[0], heard.append)
    assert heard == sorted(heard) and heard[0] == 0 and list(user_folder("language").iterdir()) == [folder]
    assert np.array_equal(again.network.start([(5,)])[1].following, model.network.start([(5,)])[1].following)
