"""Biases the choice of words: towards the subject and the diction, and away from the worn and the used."""

from collections.abc import Iterable
from functools import cached_property, lru_cache

import numpy as np

from chimp_studio.engine.arrays import Array
from chimp_studio.text import word_lists
from chimp_studio.text.controls import WordControls
from chimp_studio.text.language import prompts
from chimp_studio.text.language.habits import habits
from chimp_studio.text.language.loading import LanguageModel
from chimp_studio.text.language.lookahead import PinnedWord
from chimp_studio.text.language.vocabulary import Vocabulary, build_vocabulary, stem_of
from chimp_studio.text.spelling import WORD, plain, straighten
from chimp_studio.text.verse import Word

# In nats:
_SUBJECT = 2.5  # the most that a word gains by belonging to the subject
_NOISE = 0.8  # each word's luck in one stanza, which makes seeds differ; half that for a small word
_SUBJECT_NOISE = 0.9  # more for the words of the subject, so that each stanza picks others
_THEME = 4.0  # so that it may come where it is natural, before the line that must have it
_WORN = 1.5
_HARSH = {"modern": 1.5, "traditional": 1.5, "children": 6.0}
_USED = 2.0  # in another verse, or in the lines that are being replaced
_ARCHAIC = {"modern": 6.0, "traditional": -1.0, "children": 9.0}
_HARD = {"modern": 0.7, "traditional": 0.7, "children": 1.5}  # for each syllable after the second
_GUESS = 0.5  # a guess at a word's later tokens is lowered by this, since a wrong one wastes a draft

_NAMED = 0.5  # the relevance of the subject's own words, which the model needs little help to use
_IMAGES = 7
_LUCKIEST = (
    0.8  # standard deviations; bad luck only sends the model elsewhere, but good luck forces a word in
)
_UNSEEN_ENDS = 0.02  # the share of line ends that is left for words at which the model was never seen to end
_SUBJECT_ENDS = 0.0005  # and that of each word that is closest to the subject
_GENERAL = 0.6  # how much of a word's probability under any subject is discounted
_RELATED = 400  # tokens that count as belonging to the subject, the less the later they come
_SHORTEST_CLUE = 4  # letters in a first token, for it to say what a longer word is about
_LEADING_TAGS = ("AT", "DP", "CJ", "PRF", "TO")  # articles, possessives, conjunctions, “of” and “to”
_NAME = -8.0  # the log share of a word that the subject brings


class Preferences:
    """`weights` has a log weight for each entry of `vocabulary`, which includes the subject's own words.

    `images` is the nouns that the subject first brings to mind, those with most weight first.
    """

    def __init__(
        self,
        model: LanguageModel,
        controls: WordControls,
        subject: str,
        used: Iterable[str] = (),
        rng: np.random.Generator | None = None,
    ) -> None:
        self.model, self.chain = model, model.chain
        self.vocabulary = vocabulary = _with_words(model, _new_words(model, controls.about))
        self.content = vocabulary.content(model.chain)
        named = vocabulary.among(WORD.findall(subject)) & self.content
        own = np.isin(vocabulary.stem, vocabulary.stem[named])
        keywords, general = (
            model.network.start(prompts.for_related_words(model.network.tokenizer, text))[1].following
            for text in (subject, "anything")
        )
        self.relevance = np.where(own, _NAMED * named, self._related(keywords, general)) * self.content
        weights = _SUBJECT * self.relevance
        weights -= ~own * (
            _WORN * vocabulary.among(word_lists.WORN)
            + _HARSH[controls.diction] * vocabulary.among(word_lists.SELDOM)
        )
        weights -= _ARCHAIC[controls.diction] * vocabulary.among(word_lists.ARCHAIC)
        weights -= _HARD[controls.diction] * (vocabulary.syllables - 2).clip(0)
        weights -= _USED * (np.isin(vocabulary.stem, [*map(stem_of, used)]) & self.content)
        if rng:
            spread = np.where(self.content, _NOISE + _SUBJECT_NOISE * self.relevance, _NOISE / 2)
            weights += spread * rng.standard_normal(len(weights)).clip(max=_LUCKIEST)
        weights += _THEME * vocabulary.among(controls.themes)
        weights[vocabulary.among((*word_lists.NEVER, *controls.banned))] = -np.inf
        self.weights = weights.astype(np.float32)
        things = vocabulary.in_parts(model.chain, ["noun"]) & self.content & (vocabulary.tokens[:, 0, 1] < 0)
        things = np.flatnonzero(things & ~own & (weights > -np.inf))
        likely = (keywords - _GENERAL / 2 * general)[vocabulary.first_tokens[0, things]]
        things = things[np.argsort(-likely)[:_IMAGES]]
        things = things[np.argsort(-weights[things])]
        self.images: list[str] = [*{vocabulary.stem[at]: str(vocabulary.words[at]) for at in things}.values()]

    @cached_property
    def emissions(self) -> Array:
        """Each entry's probability given each tag, once it is multiplied by its weight."""
        tags = self.vocabulary.tags
        return np.asarray(tags / (np.exp(self.weights) @ tags).clip(1e-9))

    @cached_property
    def guesses(self) -> Array:
        """`[opens a line, entry]`: the log probability of a word's later tokens, before they are read."""
        vocabulary = self.vocabulary
        shares = vocabulary.shares * np.exp(2 * _SUBJECT * self.relevance)
        guesses = [
            np.log(shares / np.bincount(first, shares)[first]) - _GUESS for first in vocabulary.first_tokens
        ]
        return np.where(vocabulary.tokens[:, :, 1].T < 0, 0, guesses).astype(np.float32)

    @cached_property
    def closing(self) -> Array:
        """How readily the model ends a line on each entry."""
        ends = np.zeros(len(self.weights))
        for word, share in habits().ends.items():
            ends[self.vocabulary.find(word)] = share
        usual = self.vocabulary.tags @ self.chain.steps[:, self.chain.pause]
        return np.asarray(ends + _UNSEEN_ENDS * usual / usual.sum() + _SUBJECT_ENDS * self.relevance**2)

    @cached_property
    def leading(self) -> Array:
        """Which entries can only lead on to another word."""
        return self.vocabulary.tagged(self.chain, _LEADING_TAGS)

    def content_stems(self, words: Iterable[Word]) -> set[int]:
        find, spelled = self.vocabulary.find, (word.plain for word in words)
        return {stem_of(word) for word in spelled if any(map(self.content.item, find(word)))}

    def pin(self, word: Word, end: int) -> PinnedWord:
        """A word that the vocabulary lacks is taken for a noun."""
        entries = self.vocabulary.find(word.plain)
        tags = self.emissions[entries].sum(axis=0) if entries else self.chain.row({"NN1": _NAME})
        return PinnedWord(word, end, tags)

    def _related(self, own: Array, general: Array) -> Array:
        """From 0 to 1, by how much likelier the model finds a word under this subject than under any."""
        network, vocabulary = self.model.network, self.vocabulary
        ranks = np.full(len(own), _RELATED)
        best = np.argsort(_GENERAL * general - own)[:_RELATED]
        ranks[best] = np.arange(len(best))
        first = vocabulary.first_tokens[0]
        telling = np.where(
            vocabulary.tokens[:, 0, 1] < 0, 1, 0.5 * (network.tokenizer.lengths[first] > _SHORTEST_CLUE)
        )
        return np.asarray((1 - np.sqrt(ranks[first] / _RELATED)) * telling)


@lru_cache(1)
def _with_words(model: LanguageModel, words: tuple[str, ...]) -> Vocabulary:
    nouns = {word: {"NN1": _NAME} for word in words}
    new = build_vocabulary(nouns, model.chain, model.network.tokenizer.encode)
    return model.vocabulary.joined(new) if len(new.words) else model.vocabulary


def _new_words(model: LanguageModel, about: str) -> tuple[str, ...]:
    """The names and rare words of a subject."""
    words = {word.strip("'") for word in WORD.findall(straighten(about)) if word.isascii() and len(word) > 2}
    return tuple(sorted(word for word in words if not model.vocabulary.find(plain(word))))
