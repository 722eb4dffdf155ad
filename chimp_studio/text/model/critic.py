"""Scores a line by how familiar its phrases are in the corpus, and finds its topic."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from chimp_studio.text.model.corpus import Array, TextCorpus

_EDGE = -1  # before and after a line
_LONGEST = 5
_UNSEEN = {2: 1.5, 3: 1.2, 4: 0.5, 5: 0.1}  # nats for each run of this length that the corpus lacks
_SPLICE = 0.5  # for each nat of `Critic.freedom`
_MINOR_SOURCE = 1.1  # for each nat of `Critic.remoteness`
_LEAST_WEIGHT = 0.075  # of a phrase, beside one from the foremost book
_BORROWED = 3.0  # a whole line from a book is short enough to be allowed, but it is not new
_TOPICS = 48
_PASSAGE = 4  # lines
_ROUNDS = 8  # of subspace iteration; few are enough, since only the angles between words are used
# In passages: added to each word's count, and the counts under and over which its topic counts for less.
_SMOOTHING, _RARE, _COMMON = 20, 10, 300
_HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # Fibonacci hashing


@dataclass(frozen=True, eq=False)
class Critic:
    phrases: Array  # sorted hashes of the runs of words in a line, edges included
    remoteness: Array  # for each: the log of how much less weight its books have than the foremost book
    freedom: Array  # for each: the log of how many words come before it times how many come after
    topics: Array  # a row for each word, and a last one of zeros

    def familiarity(self, words: Array) -> Array:
        """For lines of word numbers padded with -1: in nats, less for each run that the corpus lacks.

        Where a line passes from one source to another, it costs more the less that the run they share
        commits them to: two lines that share “of the” may be about anything.
        """
        padded = np.pad(words, ((0, 0), (1, 1)), constant_values=_EDGE)
        lengths = (words >= 0).sum(axis=1)
        merit, borrowed = np.zeros(len(words)), np.ones(len(words), bool)
        found = {1: self._find(_hash_words(padded))}
        for size, hashes in _hash_runs(padded):
            count = hashes.shape[1]
            inside = np.arange(count) <= (lengths + 2 - size)[:, None]
            halves_seen = inside & (found[size - 1][:, :-1] >= 0) & (found[size - 1][:, 1:] >= 0)
            found[size] = np.full(hashes.shape, -1)
            found[size][halves_seen] = self._find(hashes[halves_seen])
            seen = found[size] >= 0
            unseen = (inside & ~seen).sum(axis=1)
            shared = self.freedom[found[size - 2][:, 1:-1]] if size > 2 else self.freedom.max() / 2
            merit -= _UNSEEN[size] * unseen
            merit -= _SPLICE * (shared * (halves_seen & ~seen)).sum(axis=1)
            borrowed &= unseen == 0
        merit -= _MINOR_SOURCE * (self.remoteness[found[3]] * (found[3] >= 0)).sum(axis=1)
        return merit - _BORROWED * borrowed

    def topic(self, words: Array) -> Array:
        """A unit vector for each line."""
        sums = self.topics[words].sum(axis=1)
        return sums / np.linalg.norm(sums, axis=1, keepdims=True).clip(1e-6)

    def _find(self, hashes: Array) -> Array:
        """The place of each among the phrases, or -1."""
        distinct, numbers = np.unique(hashes, return_inverse=True)  # in order, the search stays in cache
        places = self.phrases.searchsorted(distinct).clip(max=len(self.phrases) - 1)
        return np.where(self.phrases[places] == distinct, places, -1)[numbers]


def build_critic(corpus: TextCorpus) -> Critic:
    words = corpus.word[corpus.text]
    text = np.insert(words, corpus.starts, _EDGE)
    edges = np.cumsum(text == _EDGE)
    weight = np.append(corpus.source_weights[corpus.book], 0)[edges - 1] / corpus.source_weights.max()
    shorter = _hash_words(text)
    hashes, weights, befores, afters = [shorter], [weight], [], []
    for size, (runs,) in _hash_runs(text[None]):
        starts = np.flatnonzero(edges[size - 2 : size - 2 + len(runs)] == edges[: len(runs)])
        distinct, firsts, numbers = np.unique(runs[starts], return_index=True, return_inverse=True)
        hashes.append(distinct)
        weights.append(np.bincount(numbers, weight[starts]))
        befores.append(shorter[starts[firsts] + 1])
        afters.append(shorter[starts[firsts]])
        shorter = runs
    phrases = np.sort(np.concatenate(hashes))
    phrases = phrases[np.append(True, phrases[1:] != phrases[:-1])]

    def count(runs: list[Array]) -> Array:
        return np.bincount(phrases.searchsorted(np.sort(np.concatenate(runs))), minlength=len(phrases))

    places = phrases.searchsorted(np.concatenate(hashes))
    remoteness = -np.log(np.bincount(places, np.concatenate(weights), len(phrases)).clip(_LEAST_WEIGHT, 1))
    freedom = np.log((count(befores) * count(afters)).clip(1))
    return Critic(
        phrases, remoteness.astype(np.float32), freedom.astype(np.float32), _find_topics(corpus, words)
    )


def _hash_words(words: Array) -> Array:
    return (words + 2).astype(np.uint32)


def _hash_runs(rows: Array) -> Iterator[tuple[int, Array]]:
    codes = (rows + 2).astype(np.uint64)
    hashes = codes * _HASH_MULTIPLIER
    for size in range(2, _LONGEST + 1):
        hashes = (hashes[:, :-1] ^ hashes[:, :-1] >> np.uint64(29)) + codes[:, size - 1 :]
        hashes *= _HASH_MULTIPLIER
        yield size, (hashes >> np.uint64(32)).astype(np.uint32)


def _find_topics(corpus: TextCorpus, words: Array) -> Array:
    """Latent semantic analysis of the nouns, verbs and adjectives that share passages."""
    topics = np.zeros((len(corpus.words) + 1, _TOPICS), np.float32)
    content = corpus.content[corpus.text]
    passages = corpus.line_of[content] // _PASSAGE
    if min(len(corpus.words), len(corpus.mark) // _PASSAGE, content.sum()) <= 2 * _TOPICS:
        return topics
    shape = len(topics), passages.max() + 1
    uses = csr_array((np.ones(len(passages), np.float32), (words[content], passages)), shape).sign()
    counts = uses.sum(axis=1)
    uses = uses.multiply((counts[:, None] + _SMOOTHING) ** -0.5).tocsr()
    basis = np.random.default_rng(0).standard_normal(topics.shape, np.float32)
    for _ in range(_ROUNDS):
        basis = np.linalg.qr(uses @ (uses.T @ basis))[0]
    basis = uses @ (uses.T @ basis[:, 1:])  # the first direction is mere frequency
    sure = (counts / (counts + _RARE) * (1 + counts / _COMMON) ** -0.5)[:, None]
    topics[:, 1:] = basis / np.linalg.norm(basis, axis=1, keepdims=True).clip(1e-6) * sure
    return topics
