"""Judges whether a couplet is a sentence that one would sing: grammatical, sensible, with no forced rhyme.

Asked for verse, the model forgives any word that rhymes, so it reads the couplet again as prose. A logistic
regression then weighs how likely the words were, and the model's own state as it read them, which shows a
misplaced word better than any probability does. `critic_training` learns its weights.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate, islice, pairwise
from typing import NamedTuple

import numpy as np

from chimp_studio.engine.arrays import Array
from chimp_studio.files import resource
from chimp_studio.text.language.loading import LanguageModel
from chimp_studio.text.language.network import Tokens
from chimp_studio.text.language.vocabulary import RARE, Vocabulary
from chimp_studio.text.spelling import plain

LIKELIHOODS = 7  # the first features; the rest are the model's state
_PROSE = 'She said, "'
_STOPS = (".", '."', "!", '!"', "?")
_MARKS = ",.;:!?"
_LAYERS = 0.45, 0.8  # of the model's depth; those before know only words, and those after only the next one
# A comma parts two lines where a mark was likelier than this, and the next word less likely than that:
_PAUSES, _ABRUPT = np.log(0.3), np.log(0.004)
_SEQUEL_TOKENS = 6  # of the line after; the rest hardly depend on the couplet
_ENOUGH = 3.0  # nats that a word gains from its context; more would only reward stock phrases


class JudgedLines(NamedTuple):
    """A couplet's lines, and any line before and after with which it must make sense."""

    lines: tuple[str, ...]
    before: str = ""
    after: str = ""


class Verdict(NamedTuple):
    """The log probabilities that a couplet is fit to sing, and that the line after it would follow.

    With `pauses`, its second line reads badly unless a mark comes before it.
    """

    fit: float
    sequel: float
    pauses: bool


class ProseReading(NamedTuple):
    features: Array
    sequel: float
    pauses: bool


def judge(model: LanguageModel, passages: Sequence[JudgedLines]) -> list[Verdict]:
    weights = weights_for(model)
    return [
        Verdict(-float(np.logaddexp(0, -(features @ weights[:-1] + weights[-1]))), sequel, pauses)
        for features, sequel, pauses in read(model, passages)
    ]


@cache
def _saved_weights(name: str) -> Array:
    return np.asarray(np.load(resource(weights_file(name))))


def weights_for(model: LanguageModel) -> Array:
    """One for each feature, and then the bias."""
    return _saved_weights(model.name)


def weights_file(name: str) -> str:
    return f"words/{name}-critic.npy"


def read(model: LanguageModel, passages: Sequence[JudgedLines]) -> Iterator[ProseReading]:
    if not passages:
        return
    encode = model.network.tokenizer.encode
    tree, start = model.network.start([encode(_PROSE)])
    stop, stops = encode("."), [encode(mark)[0] for mark in _STOPS]
    marks = [*stops, *encode(",")]
    spelled = [_Spelling.of(model, passage) for passage in passages]
    texts = [
        each.lead + text
        for each in spelled
        for text in (
            each.own[: each.spans[each.turn].stop],
            each.own,
            each.own + stop,
            each.own + each.sequel,
        )
    ]
    answers = iter(tree.extend([(start, text) for text in texts]))
    layers = slice(*(round(share * len(tree.values)) for share in _LAYERS))
    for each in spelled:
        (turning, _), (ended, chances), (stopped, _), (_, all_chances) = islice(answers, 4)
        own = chances[len(each.lead) :]
        words = np.array([own[span].sum() for span in each.spans])
        gains = words - [_log_share(model.vocabulary, word) for word in each.words]
        likelihoods = [
            own.sum(),
            len(words),
            gains[1:].clip(max=0).sum(),
            gains[1:].clip(max=_ENOUGH).sum(),
            words[-1],
            min(gains[-1], _ENOUGH),
            np.logaddexp.reduce(ended.following[stops]),
        ]
        values = tree.values[layers][:, :, stopped.slots[-len(own) - 1 :]]
        states = values.mean(axis=2), values[:, :, -2], values[:, :, -1]
        features = np.concatenate([likelihoods, *(state.ravel() for state in states)], dtype=np.float32)
        abrupt = (words[each.turn + 1 :][:1] < _ABRUPT).any()
        pauses = abrupt and np.logaddexp.reduce(turning.following[marks]) > _PAUSES
        yield ProseReading(features, float(all_chances[len(chances) :].sum()), bool(pauses))


class _Spelling(NamedTuple):
    """A passage as the tokens of prose. `spans` finds each of `words` in `own`, which has no last mark.

    `turn` is the number of the first line's last word.
    """

    lead: Tokens
    own: Tokens
    sequel: Tokens
    words: list[str]
    spans: list[slice]
    turn: int

    @staticmethod
    def of(model: LanguageModel, passage: JudgedLines) -> "_Spelling":
        lines, before, after = passage
        pieces = _as_prose(model.vocabulary, [before, *lines, after])
        tokens = [model.network.tokenizer.encode(piece) for piece in pieces]
        first, end = 2 * len(before.split()), len(pieces) - 2 * len(after.split()) - 1
        ends = pairwise(accumulate(map(len, tokens[first:end]), initial=0))
        return _Spelling(
            sum(tokens[:first], ()),
            sum(tokens[first:end], ()),
            sum(tokens[end:-1], ())[:_SEQUEL_TOKENS],
            pieces[first:end:2],
            [slice(*span) for span in ends][::2],
            len(lines[0].split()) - 1,
        )


def _as_prose(vocabulary: Vocabulary, lines: Sequence[str]) -> list[str]:
    """Each word, and then its punctuation. A line that goes on with a sentence loses its capital."""
    pieces = list[str]()
    for line in lines:
        for at, printed in enumerate(line.split()):
            word = printed.rstrip(_MARKS) or printed
            mark, entries = printed[len(word) :], vocabulary.find(plain(word))
            if pieces and not at and entries and pieces[-1] not in (".", "!", "?"):
                word = "".join(vocabulary.parts(entries[0]))
            pieces += [" " * bool(pieces) + word, mark]
    return pieces


def _log_share(vocabulary: Vocabulary, word: str) -> float:
    return float(np.log(vocabulary.shares[vocabulary.find(plain(word.strip()))].sum() + np.exp(RARE)))
