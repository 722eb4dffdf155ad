"""Drafts of lines under one set of controls, backing off to shorter contexts only where a line needs it."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial

import numpy as np

from chimp_studio.engine.trellis import Conflict
from chimp_studio.text.controls import THESIS_MODELS, WordControls
from chimp_studio.text.lyrics import drafts
from chimp_studio.text.lyrics.drafts import Drafts
from chimp_studio.text.lyrics.process import LineProcess
from chimp_studio.text.lyrics.topic_bias import TopicBias
from chimp_studio.text.lyrics.weights import clashes, line_weights
from chimp_studio.text.model import diction
from chimp_studio.text.model.caches import library_cache
from chimp_studio.text.model.corpus import Array, sound_number
from chimp_studio.text.model.library import Library
from chimp_studio.text.stanzas import sound_of
from chimp_studio.text.verse import Line, Word

_SAMPLES = 6000
_DRAFTS = 100
_KEPT = 4  # lines whose messages are kept; each takes megabytes
_CLOSE = 6.0  # how much likelier each word is to stay where it was
_OTHER_COMMA = 1e-6  # a token whose comma differs from the word's is taken only if no other fits


class Writer:
    def __init__(self, library: Library, controls: WordControls, max_copy: int) -> None:
        self.library, self.max_copy = library, max_copy
        self.studio = controls.model not in THESIS_MODELS
        corpus = library.corpus
        self.usable = corpus.sure & library.allowed & ~diction.tokens_of_words(corpus, controls.banned)
        # Each chain as its order and whether it is hidden. A chain of order k copies k + 1 words at least.
        self.chains = [(controls.order, controls.model == "chimp" or not controls.order)]
        if self.studio:
            self.chains = [(order, False) for order in range(min(controls.order, max_copy - 1), 0, -1)]
            self.chains += [(2, True), (1, True), (0, True)]
        token_weights = self.usable * (library.word_weights if self.studio else 1)
        self.process = lru_cache(_KEPT)(partial(_process, library, token_weights))

    def processes(self, line: Line, close: bool, skip: int = 0) -> Iterator[LineProcess]:
        """The line under each chain that can write it, from the longest context down."""
        for chain in self.chains[min(skip, len(self.chains) - 1) :]:
            process = self.process(line if close else line.bare, chain)
            try:
                process.last_words  # noqa: B018
            except Conflict:
                continue
            yield process

    def draft(
        self,
        line: Line,
        process: LineProcess,
        last_words: Array,
        close: bool,
        bias: TopicBias,
        rng: np.random.Generator,
    ) -> Drafts:
        if self.studio:
            tokens = process.samples(last_words, _SAMPLES // 3 if close else _SAMPLES, rng)
            if close and line.complete:  # the line with nothing changed but the pin is a candidate too
                tokens = np.concatenate((tokens, self._present(line, process)))
            found = drafts.judge(self.library, line, tokens, close, bias)
        else:
            found = drafts.unjudged(self.library, line, process.samples(last_words, _SAMPLES // 10, rng))
        return drafts.original(self.library, line, found, self.max_copy, _DRAFTS)

    def answers(self, words: Sequence[Word], level: int) -> Array:
        """Which tokens rhyme with the first of these words, at a level of `Sound.endings`, and echo none."""
        corpus, answers = self.library.corpus, self.usable.copy()
        for word in words:
            answers &= (corpus.echo != sound_number(sound_of(word).echo)) & ~corpus.tokens(word.plain)
        if words:
            answers &= corpus.endings[:, level] == sound_number(sound_of(words[0]).endings[level])
        return answers

    def can_end(self, line: Line, tokens: Array) -> bool:
        """Whether the stresses of any of these tokens let it end a line."""
        return bool(np.isfinite(clashes(self.library, line.beats)[-1, tokens]).any())

    def _present(self, line: Line, process: LineProcess) -> Array:
        """A row of the line's own tokens if its constraints allow them all, or else no row."""
        corpus, tokens = self.library.corpus, drafts.unchanged(self.library, line).tokens
        for word in (word for word in line.words if not word.pinned):
            fits = (
                process.weights[word.end - 1]
                * corpus.tokens(word.plain)
                * (corpus.syllables == len(word.parts))
            )
            if not fits.any():
                return tokens[:0]
            tokens[0, word.end - 1] = (
                fits * corpus.counts * np.where(corpus.comma == word.text.endswith(","), 1, _OTHER_COMMA)
            ).argmax()
        return tokens


def _process(library: Library, token_weights: Array, line: Line, chain: tuple[int, bool]) -> LineProcess:
    weights = line_weights(library, line, token_weights)
    for word in line.words:
        if not word.pinned:
            weights[word.end - 1, library.corpus.tokens(word.plain)] *= _CLOSE ** len(word.parts)
    return LineProcess(library.graph(*chain), weights)


def writer_for(library: Library, controls: WordControls, max_copy: int) -> Writer:
    """The last writer again if it will do, since it keeps the messages of its lines."""
    return _writer(
        library, WordControls(model=controls.model, order=controls.order, banned=controls.banned), max_copy
    )


_writer = library_cache(1)(Writer)
