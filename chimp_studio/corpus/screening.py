"""A Bloom filter of a collection's runs, which rules out a copy in nearly every passage with one look-up."""

from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np

from chimp_studio.engine.arrays import Array

_BASE = 0x9E3779B97F4A7C15  # of a polynomial hash; any odd number with no pattern would do
_BITS_A_RUN, _PATTERN_BITS = 6, 12  # with a word for every two runs, one run in a thousand passes by chance


@cache
def _patterns() -> Array:
    bits = np.random.default_rng(0).integers(64, size=(_BITS_A_RUN, 1 << _PATTERN_BITS), dtype=np.uint64)
    return np.bitwise_or.reduce(np.uint64(1) << bits)


@lru_cache(maxsize=3)
def _powers(bits: int) -> Array:
    """Of the base and of its inverse, from the first up."""
    return np.array([[_BASE], [pow(_BASE, -1, 2**64)]], np.uint64).repeat(1 << bits, axis=1).cumprod(axis=1)


def _hashes(codes: Array, starts: Array, ends: Array, kinds: Array | int) -> Array:
    powers, inverses = _powers(max(12, len(codes).bit_length()))
    sums = np.zeros(len(codes) + 1, np.uint64)
    np.multiply(codes, powers[: len(codes)], out=sums[1:], dtype=np.uint64, casting="unsafe")
    sums.cumsum(out=sums)
    return (((sums[ends] - sums[starts]) * inverses[starts]).view(np.int64) + kinds) * np.int64(
        _BASE >> 1 | 1
    )


class RunFilter:
    """Holds every run of a given length in each of some texts, which are known by their numbers."""

    def __init__(self, texts: Sequence[Array], lengths: Sequence[int]) -> None:
        bits = max(1, (sum(map(len, texts)) // 2).bit_length())
        self._words, self._shift = np.zeros(1 << bits, np.uint64), 64 - bits
        for number, (text, length) in enumerate(zip(texts, lengths, strict=True)):
            starts = np.arange(len(text) - length + 1)
            np.bitwise_or.at(self._words, *self._places(_hashes(text, starts, starts + length, number)))
        _powers.cache_clear()

    def passes(self, codes: Array, starts: Array, ends: Array, texts: Array) -> Array:
        """Whether each run of these codes may be in its text."""
        words, patterns = self._places(_hashes(codes, starts, ends, texts))
        return self._words[words] & patterns == patterns

    def _places(self, hashes: Array) -> tuple[Array, Array]:
        # Only the high bits are well mixed. A negative place counts from the end.
        return hashes >> self._shift, _patterns()[
            hashes >> self._shift - _PATTERN_BITS & (1 << _PATTERN_BITS) - 1
        ]
