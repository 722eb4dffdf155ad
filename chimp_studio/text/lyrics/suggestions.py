"""The words that fit one place in a stanza, with their probabilities."""

from collections.abc import Sequence

import numpy as np

from chimp_studio.text.controls import WordControls
from chimp_studio.text.lyrics.writer import writer_for
from chimp_studio.text.model.corpus import TINY
from chimp_studio.text.model.library import Library
from chimp_studio.text.verse import Line, Suggestion, rhyme_groups

_FEWEST, _MOST = 3, 40
_LONGEST = 4  # syllables


def suggest(
    library: Library, lines: Sequence[Line], number: int, at: int, controls: WordControls, max_copy: int
) -> list[Suggestion]:
    """The words that could begin on syllable `at`, or take the place of the one there, likeliest first.

    Theirs is the exact marginal given the other pins and the rhyme, leaning towards the line's present words.
    """
    writer, corpus = writer_for(library, controls, max_copy), library.corpus
    line = lines[number]
    present = next((word for word in line.words if word.start == at), None)
    line = line._replace(words=tuple(word for word in line.words if not word.start <= at < word.end))
    group = next((group for group in rhyme_groups(controls.rhyme, len(lines)) if number in group), [])
    partners = [lines[other].words[-1] for other in group if other != number and lines[other].complete]
    chances = np.zeros(len(corpus.word))
    for process in writer.processes(line, close=True):
        chances[:] = 0
        for end in [present.end - 1] if present else range(at, min(len(line.beats), at + _LONGEST)):
            fits = (
                (corpus.syllables == end - at + 1)
                & writer.usable
                & ~corpus.tokens(present.plain if present else "")
            )
            if end == len(line.beats) - 1 and (rhymes := writer.answers(partners, 0)).any():
                fits &= rhymes
            if not any(at < pin.end and pin.start <= end for pin in line.pins):
                chances += process.words_ending_at(end) * fits
        if np.count_nonzero(chances) >= _FEWEST:
            break
    words = np.bincount(corpus.word, chances) / max(chances.sum(), TINY)
    found = []
    for word in np.argsort(-words, kind="stable")[: min(_MOST, np.count_nonzero(words))]:
        sound = corpus.sound((chances * (corpus.word == word)).argmax())
        found.append(Suggestion(sound.divide(str(corpus.shown[word])), float(words[word])))
    return found
