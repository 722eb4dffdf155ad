"""Finds the spans that a sequence copies from a corpus, at any limit, with their sources.

The corpus's suffixes are sorted once. Each state of the max-order automaton, at every `max_copy`, is a
range of that order, so moving the limit rebuilds nothing.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple

import numpy as np

from chimp_studio.engine.arrays import Array, offsets
from chimp_studio.engine.corpus import Corpus

_CODE = np.dtype(">u4")  # big-endian, so that runs compare as bytes just as they do as numbers
_SIZE = _CODE.itemsize


class Span(NamedTuple):
    """`length` symbols from `start` are those at `offset` in the corpus's sequence number `source`."""

    start: int
    length: int
    source: int
    offset: int


class CopyIndex:
    """`order` is the sorted suffixes. Passing that of an earlier index of the same corpus saves the sort."""

    def __init__(self, sequences: Iterable[Iterable[Hashable]], order: Array | None = None) -> None:
        corpus = Corpus(sequences)
        self._numbers, self._starts = corpus.numbers, corpus.starts
        # No two sequences end alike, so sorting never looks past an end.
        codes = corpus.text
        self._unknown = len(corpus.symbols)
        codes[corpus.ends] = self._unknown + 1 + np.arange(len(corpus.ends))
        self._text = codes.astype(_CODE).tobytes()
        self.order = _sort_suffixes(codes) if order is None else order.astype(np.intp)
        self._firsts = offsets(np.bincount(codes, minlength=self._unknown + 1)).tolist()

    def spans(self, sequence: Iterable[Hashable], longer_than: int = 0) -> list[Span]:
        """The copied runs longer than the limit that cannot be extended either way, in order.

        They may overlap. Of several sources for a run, the first is given.
        """
        codes = self._encode(sequence)
        query, spans, covered = codes.tobytes(), [], 0
        for start in np.flatnonzero(self._copied(codes[None], longer_than + 1)).tolist():
            if start + longer_than >= covered:
                spans.append(self._grow(query, start, start + longer_than + 1))
                covered = spans[-1].start + spans[-1].length
        return spans

    def starts(self, sequence: Iterable[Hashable], length: int) -> Array:
        """Where each copied run of this length begins."""
        return self._copied(self._encode(sequence)[None], length).nonzero()[1]

    def exceeds(self, rows: Array, limit: int) -> Array:
        """Which rows of a matrix of symbols copy more than `limit` in a row. Pad with any unknown symbol."""
        codes = self._encode(rows.ravel().tolist()).reshape(rows.shape)
        return np.asarray(self._copied(codes, limit + 1).any(axis=1))

    def _encode(self, sequence: Iterable[Hashable]) -> Array:
        return np.array([self._numbers.get(symbol, self._unknown) for symbol in sequence], _CODE)

    def _copied(self, rows: Array, length: int) -> Array:
        """Whether the run of this length from each place in each row is in the corpus."""
        if length > min(rows.shape[1], len(self.order)) or not len(rows):
            return np.zeros((len(rows), 0), bool)
        run = np.dtype(f"S{length * _SIZE}")
        self._text = self._text.ljust((len(self.order) + length) * _SIZE, b"\0")
        known: Array = np.ndarray(len(self.order), run, self._text, strides=(_SIZE,))
        asked: Array = np.ndarray((len(rows), rows.shape[1] - length + 1), run, rows, strides=rows.strides)
        return known[self.order.take(known.searchsorted(asked, sorter=self.order), mode="clip")] == asked

    def _grow(self, query: bytes, start: int, end: int) -> Span:
        """The longest copy around a copied run, extended first to the left."""
        text, order = self._text, self.order.data

        def find(start: int, end: int, search: Callable = bisect_left) -> int:
            run = query[start * _SIZE : end * _SIZE]
            code = int.from_bytes(run[:_SIZE])
            low, high = self._firsts[code : code + 2]
            return search(order, run, low, high, key=lambda at: text[at * _SIZE : at * _SIZE + len(run)])

        def occurs(start: int, end: int) -> bool:
            return text.startswith(query[start * _SIZE : end * _SIZE], order[find(start, end)] * _SIZE)

        first = start - _reach(lambda more: occurs(start - more, end), start)
        last = end + _reach(lambda more: occurs(first, end + more), len(query) // _SIZE - end)
        at = int(self.order[find(first, last) : find(first, last, bisect_right)].min())
        source = int(self._starts.searchsorted(at, "right")) - 1
        return Span(first, last - first, source, at - int(self._starts[source]))


def _reach(holds: Callable[[int], bool], most: int) -> int:
    """The largest number up to `most` for which `holds`, by doubling and then halving."""
    failed = 1
    while failed <= most and holds(failed):
        failed *= 2
    known = failed // 2
    return known + bisect_left(range(known + 1, min(failed, most + 1)), True, key=lambda n: not holds(n))


def _sort_suffixes(codes: Array) -> Array:
    """Prefix doubling: each round sorts only the suffixes that are still tied."""
    size = len(codes)
    order, rank, tied = np.arange(size), np.zeros(size + 1, np.intp), np.arange(size)
    bits = int(codes.max(initial=1)).bit_length()
    width = 62 // bits
    padded = np.concatenate((codes, np.zeros(width, np.intp)))
    keys = np.zeros(size, np.intp)
    for shift in range(width):
        keys = keys << bits | padded[shift : shift + size]
    while len(tied):
        by_key = keys.argsort()
        keys = keys[by_key]
        order[tied] = suffixes = order[tied][by_key]
        opens = np.concatenate(([True], keys[1:] != keys[:-1], [True]))
        rank[suffixes] = np.maximum.accumulate(np.where(opens[:-1], tied, 0))
        tied = tied[~(opens[:-1] & opens[1:])]
        suffixes = order[tied]
        keys = rank[suffixes] * size + rank[np.minimum(suffixes + width, size)]
        width *= 2
    return order
