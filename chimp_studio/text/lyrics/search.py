"""The search for a few lines that rhyme together: draw their rhymes, draft each line, and choose."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from chimp_studio.errors import InputError
from chimp_studio.text.controls import HINT_NAMES
from chimp_studio.text.lyrics import drafts, rhyming
from chimp_studio.text.lyrics.choosing import choose
from chimp_studio.text.lyrics.drafts import Drafts
from chimp_studio.text.lyrics.printing import printed
from chimp_studio.text.lyrics.process import LineProcess
from chimp_studio.text.lyrics.topic_bias import TopicBias
from chimp_studio.text.lyrics.weights import tokens_for_hint
from chimp_studio.text.lyrics.writer import Writer
from chimp_studio.text.model.corpus import Array
from chimp_studio.text.singing.sounds import LEVELS
from chimp_studio.text.stanzas import line_numbers
from chimp_studio.text.verse import Line

_RHYMES_TRIED = 5
_COMMON_RHYMES = 10  # are equally likely to be tried
_ENDINGS_TRIED = 20
_TRIES = 15  # shared among the chains
_FLATTEN = 0.3  # rare endings get more than their share, or every hymn would rhyme “me” with “thee”


class _Target(NamedTuple):
    process: LineProcess
    last_words: Array


class Search:
    """Writes those of the lines in `block` that are `free`. Lines are numbered as in the whole verse."""

    def __init__(
        self,
        writer: Writer,
        lines: Sequence[Line],
        block: range,
        free: set[int],
        close: bool,
        bias: TopicBias,
        rng: np.random.Generator,
    ) -> None:
        self.notes: list[str] = []
        self._writer, self._lines, self._block, self._unwritten = writer, lines, block, free
        self._close, self._bias, self._rng = close, bias, rng
        self._failures = {number: 0 for number in block if number in free}

    def run(self, groups: Sequence[Sequence[int]]) -> list[Line]:
        writer, library, block = self._writer, self._writer.library, self._block
        while max(self._failures.values()) < _TRIES:
            targets = {number: self._target(self._process(number)) for number in self._failures}
            rhymes, self.notes = [], []
            for group in groups:
                if seeking := [n for n in group if n in targets and not self._lines[n].ends_pinned]:
                    given = sorted(set(group) - set(seeking), key=lambda n: not self._lines[n].ends_pinned)
                    level, found = self._rhyming_targets(seeking, given)
                    targets |= found
                    rhymes += [(sorted(n - block.start for n in given[:1] + seeking), level)] if found else []
                    self.notes += [_no_rhyme_notice(group, level)] if level else []
            options = [
                writer.draft(self._lines[n], *targets[n], self._close, self._bias, self._rng)
                if n in targets
                else drafts.unchanged(library, self._lines[n])
                for n in block
            ]
            empty = [n for n, option in zip(block, options, strict=True) if not len(option.merit)]
            for rows in () if empty else choose(library, options, rhymes, writer.studio):
                chosen = {
                    n: option.only(np.array(row)) for n, option, row in zip(block, options, rows, strict=True)
                }
                if not self._copies_across_lines(chosen):
                    return [
                        printed(library.corpus, self._lines[n], n, chosen) if n in targets else self._lines[n]
                        for n in block
                    ]
            for number in empty or targets:
                self._failures[number] += 1
        raise InputError(
            f"No stanza was found that rhymes and copies at most {writer.max_copy} words running; "
            "allow longer copies, lower the order or add books."
        )

    def _process(self, number: int, shorter: int = 0) -> LineProcess:
        """A line that keeps failing is given to a chain with a shorter context."""
        writer, line = self._writer, self._lines[number]
        if process := next(writer.processes(line, self._close, self._failures[number] // 2 + shorter), None):
            return process
        for _, kind, value in line.hints:
            if not (tokens_for_hint(writer.library.corpus, kind, value) & writer.usable).any():
                raise InputError(f"The books have no {HINT_NAMES[kind].format(value)}.")
        cure = "take away a pin or add books" if writer.studio else "lower the order or use the studio model"
        raise InputError(f"No words in these books fit line {number + 1}; {cure}.")

    def _target(self, process: LineProcess) -> _Target:
        """A line that need not rhyme is drawn towards a few last words, different in each stanza."""
        if self._close or not self._writer.studio:
            return _Target(process, process.last_words)
        chances = process.last_words**_FLATTEN
        drawn = self._rng.choice(len(chances), _ENDINGS_TRIED, p=chances / chances.sum())
        return _Target(process, np.bincount(drawn, minlength=len(chances)))

    def _rhyming_targets(self, seeking: list[int], given: list[int]) -> tuple[int, dict[int, _Target]]:
        """The best level of rhyme that is open to some lines, and their last words under it."""
        writer, corpus = self._writer, self._writer.library.corpus
        flatten, tried = (_FLATTEN, _RHYMES_TRIED) if writer.studio else (1, 1)
        for level in range(LEVELS):
            answers = writer.answers([self._lines[n].words[-1] for n in given], level)
            possible = all(writer.can_end(self._lines[n], answers) for n in seeking)
            for shorter in range(len(writer.chains)) if possible else ():
                processes = [self._process(n, shorter) for n in seeking]
                last_words = [process.last_words * answers for process in processes]
                weights = rhyming.ending_weights(corpus, last_words, level) ** flatten
                if count := min(tried, int(np.count_nonzero(weights))):
                    if writer.studio:
                        weights = weights.clip(max=np.sort(weights[weights > 0])[-_COMMON_RHYMES:][0])
                    chosen = self._rng.choice(len(weights), count, replace=False, p=weights / weights.sum())
                    restricted = (
                        rhyming.restrict_to_endings(corpus, words, chosen, level, flatten)
                        for words in last_words
                    )
                    return level, dict(zip(seeking, map(_Target, processes, restricted), strict=True))
        return LEVELS, {}

    def _copies_across_lines(self, chosen: dict[int, Drafts]) -> bool:
        library, words, fixed = self._writer.library, [], []
        for number in range(max(0, self._block.start - 2), min(self._block.stop + 2, len(self._lines))):
            line = self._lines[number]
            if number in self._failures:
                ends = np.flatnonzero(chosen[number].words >= 0).tolist()
                words += chosen[number].words[ends].tolist()
                fixed += [any(pin.end - 1 == end for pin in line.pins) for end in ends]
            else:
                kept = () if number in self._unwritten else line.words
                words += [drafts.number_of(library, word) for word in kept]
                fixed += [True] * len(kept)
        return drafts.copies(library, words, fixed, self._writer.max_copy)


def _no_rhyme_notice(group: Sequence[int], level: int) -> str:
    return f"The books have no {'perfect ' * (level < LEVELS)}rhyme for lines {line_numbers(group)}."
