"""What the language model writes whatever the subject: how it ends lines, and its clichés.

Both are learned from its own unconstrained verses on random subjects.
`python -m chimp_studio.text.language.habits` learns them again, in a few minutes.
"""

import json
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from chimp_studio.engine.arrays import Array
from chimp_studio.files import resource, write_atomically
from chimp_studio.text.controls import DICTIONS
from chimp_studio.text.language import catalogue, prompts
from chimp_studio.text.language.loading import LanguageModel, load
from chimp_studio.text.language.vocabulary import stem_of
from chimp_studio.text.spelling import WORD, plain

_FILE = "words/habits.json"
_ROUNDS, _AT_ONCE, _TOKENS = 21, 32, 38  # verses are written in rounds, so many at once, of so many tokens
_TEMPERATURE = 0.65
_SUBJECTS = 1500  # of the commonest nouns
_ENDS_KEPT = 4000
_LEAST_USES = 2  # under different subjects, for a pair to be a cliché


class Habits(NamedTuple):
    """`ends` is each word's share of line ends. `cliches[stem][next stem]` counts pairs of content words."""

    ends: dict[str, float]
    cliches: dict[int, dict[int, int]]


@cache
def habits() -> Habits:
    saved = json.loads(resource(_FILE).read_text("utf-8"))
    cliches: dict[int, dict[int, int]] = {}
    for pair, uses in saved["cliches"].items():
        first, second = map(stem_of, pair.split())
        cliches.setdefault(first, {})[second] = cliches.get(first, {}).get(second, 0) + uses
    return Habits(saved["ends"], cliches)


def learn(model: LanguageModel, rounds: int = _ROUNDS) -> bytes:
    vocabulary, rng = model.vocabulary, np.random.default_rng(0)
    content = set(vocabulary.words[vocabulary.content(model.chain)].tolist())
    nouns = vocabulary.words[np.argsort(-vocabulary.shares * vocabulary.in_parts(model.chain, ["noun"]))]
    ends, pairs = np.zeros(model.network.tokenizer.lengths.shape), Counter[str]()
    for number in range(rounds):
        subjects = rng.choice(nouns[:_SUBJECTS], _AT_ONCE).tolist()
        for verse in _verses(model, subjects, DICTIONS[number % len(DICTIONS)], ends, rng):
            words = [word for word in map(plain, WORD.findall(verse)) if word in content]
            pairs.update({" ".join(pair) for pair in pairwise(words)})
    whole = np.flatnonzero(vocabulary.tokens[:, 0, 1] < 0)
    shares = ends[vocabulary.first_tokens[0, whole]] / ends.sum()
    best = np.argsort(-shares)[:_ENDS_KEPT]
    saved = {
        "ends": {str(vocabulary.words[whole[at]]): float(f"{shares[at]:.2g}") for at in best},
        "cliches": {pair: uses for pair, uses in sorted(pairs.items()) if uses >= _LEAST_USES},
    }
    return json.dumps(saved, separators=(",", ":")).encode()


def _verses(
    model: LanguageModel, subjects: list[str], diction: str, ends: Array, rng: np.random.Generator
) -> Iterator[str]:
    """A verse on each subject. The model's distribution for each line's last word is added to `ends`."""
    tokenizer = model.network.tokenizer
    tree, start = model.network.start(prompts.examples(tokenizer, diction))
    headings = [(start, tokenizer.encode(prompts.heading(subject))) for subject in subjects]
    contexts = [context for context, _ in tree.extend(headings, scored=False)]
    texts, before_word = [""] * len(subjects), [np.zeros(len(ends))] * len(subjects)
    for _ in range(_TOKENS):
        noise = rng.gumbel(size=(len(contexts), len(ends)))
        tokens = (
            (np.array([each.following for each in contexts]) / _TEMPERATURE + noise).argmax(axis=1).tolist()
        )
        for at, piece in enumerate(map(tokenizer.decode, tokens)):
            texts[at] += piece
            if piece.startswith(" ") and piece[1:].isalpha():
                before_word[at] = np.exp(contexts[at].following)
            elif "\n" in piece and "\n\n" not in texts[at].rstrip():
                ends += before_word[at]
                before_word[at] = np.zeros(len(ends))
        contexts = [each for each, _ in tree.extend([*zip(contexts, zip(tokens, strict=True), strict=True)])]
    return (text.partition("\n\n")[0] for text in texts)


if __name__ == "__main__":
    write_atomically(resource(_FILE), learn(load(catalogue.STANDARD)))
