"""Mnemonics and tongue twisters by the language model: sentences whose words begin with given letters."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from chimp_studio.errors import InputError
from chimp_studio.text.controls import WordControls
from chimp_studio.text.language import prompts
from chimp_studio.text.language.beam import FULL_STOPS, Beam, Hypothesis, Widths
from chimp_studio.text.language.copying import CopyLimit
from chimp_studio.text.language.loading import LanguageModel
from chimp_studio.text.language.lookahead import Constraints, Lookahead
from chimp_studio.text.language.preferences import Preferences
from chimp_studio.text.model.library import Library
from chimp_studio.text.spelling import plain
from chimp_studio.text.verse import Word

_LONGEST = 9  # words in a sentence; a longer list has several
_WIDTHS = Widths(usual=32, before_demand=32, endings=32, alike=0)
_FROM_A_ROUND = 3  # sentences
_LEAST_ROUNDS = 2
_VIVID = 1.0  # nats for each noun, verb or adjective, since things and deeds are what is remembered
_SCENES = (
    "farm animals",
    "food",
    "the zoo",
    "pirates",
    "a castle",
    "pets",
    "the circus",
    "a garden",
    "the seaside",
)


def sentences(
    model: LanguageModel,
    library: Library,
    items: Sequence[str],
    starts: Sequence[str],
    parts: Sequence[str],
    controls: WordControls,
    count: int,
    max_copy: int,
) -> list[str]:
    """Up to `count`, best first. Each word has its `start` and any of `parts`, and is not its own item.

    An item stands for itself where no word has its start.
    """
    rng, found = np.random.default_rng(controls.seed), list[Hypothesis]()
    scenes = rng.permutation(_SCENES).tolist()
    cuts = np.linspace(0, len(items), -(-len(items) // _LONGEST) + 1).round().astype(int).tolist()
    rounds = max(_LEAST_ROUNDS if len(cuts) == 2 else 1, -(-count // _FROM_A_ROUND))
    for turn in range(rounds):
        used = [word.plain for draft in found for word in draft.words]
        preferences = Preferences(model, controls, controls.about or scenes[turn % len(scenes)], used, rng)
        drafts: list[Hypothesis] = []
        for first, end in pairwise(cuts):
            written, score = (drafts[0].words, drafts[0].score) if drafts else ((), 0.0)
            tree, context = model.network.start(prompts.for_sentences(model.network.tokenizer, written))
            beam = Beam(tree, preferences, CopyLimit(library, max_copy))
            constraints = _constrain(preferences, items[first:end], starts[first:end], parts[first:end])
            start = beam.begin(context, written)._replace(score=score)
            if not (drafts := beam.write([(start, [Lookahead(constraints)])], FULL_STOPS, _WIDTHS)):
                break
        found += _varied(drafts)
    if not found:
        raise InputError(
            f"Every such sentence copies more than {max_copy} words running; allow longer copies."
        )
    found.sort(key=lambda draft: -draft.score)
    return list(dict.fromkeys(" ".join(word.text for word in draft.words) for draft in found))[:count]


def _constrain(
    preferences: Preferences, items: Sequence[str], starts: Sequence[str], parts: Sequence[str]
) -> Constraints:
    vocabulary, rows, pins = preferences.vocabulary, [], {}
    for at, (item, start) in enumerate(zip(items, starts, strict=True)):
        fits = np.char.startswith(vocabulary.words, start) & (preferences.weights > -np.inf)
        fits &= ~vocabulary.among(item.split()[:1]) | (len(plain(item)) == 1)
        if parts and (narrowed := fits & vocabulary.in_parts(preferences.chain, [parts[at]])).any():
            fits = narrowed
        if not fits.any():
            pins[at] = preferences.pin(Word(at, (item.split()[0],), pinned=True), at + 1)
        rows.append(np.where(fits, preferences.weights + np.float32(_VIVID) * preferences.content, -np.inf))
    return Constraints(
        preferences.chain, preferences.emissions, np.ones(len(rows[0]), int), np.array(rows), pins
    )


def _varied(drafts: Sequence[Hypothesis]) -> list[Hypothesis]:
    """The best few, passing over those that differ from a better one in less than half of their words."""
    kept: list[Hypothesis] = []
    for share in (0.5, 0):
        for draft in drafts:
            apart = (
                np.mean([a.plain != b.plain for a, b in zip(draft.words, other.words, strict=True)])
                for other in kept
            )
            if len(kept) < _FROM_A_ROUND and all(each >= share and each > 0 for each in apart):
                kept.append(draft)
    return kept
