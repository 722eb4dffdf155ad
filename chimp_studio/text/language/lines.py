"""A line of verse as constraints on the language model's words: beats, pins, hints, themes and rhymes."""

from collections.abc import Sequence

import numpy as np

from chimp_studio.engine.arrays import Array
from chimp_studio.errors import InputError
from chimp_studio.text.controls import HINT_NAMES
from chimp_studio.text.language.lookahead import Constraints
from chimp_studio.text.language.preferences import Preferences
from chimp_studio.text.language.vocabulary import NO_RHYME, Vocabulary, readings_as
from chimp_studio.text.model.corpus import sound_number
from chimp_studio.text.singing.sounds import LEVELS, Sound
from chimp_studio.text.singing.stress import clash_table
from chimp_studio.text.spelling import plain
from chimp_studio.text.stanzas import sounds_of, sung_sounds
from chimp_studio.text.tagging import tag
from chimp_studio.text.verse import Line, Word

_STRESS = 1.3  # times the usual cost of a clash, which this model would otherwise gladly pay
_KEPT = 5.0  # nats for each syllable of a word that stays where it was
_DANGLING = 12.0  # nats, for a line that ends on a word such as “the” or “and”
_PARTNERS = 0.7  # how much a word that opens a rhyme is judged by the words that could answer it


def constrain(preferences: Preferences, line: Line, close: bool = False) -> Constraints:
    """With `close`, the line's present words are likely to stay."""
    vocabulary, size = preferences.vocabulary, len(line.beats)
    shapes, shape_of = vocabulary.shapes
    by_end = np.pad(clash_table(shapes, line.beats), ((0, 1), (0, 0)), constant_values=np.inf)
    ends = (np.arange(size)[:, None] + [len(shape) - 1 for shape in shapes]).clip(max=size)
    weights = preferences.weights - _STRESS * np.take_along_axis(by_end, ends, axis=0).take(shape_of, axis=1)
    leading = np.flatnonzero(preferences.leading & (vocabulary.syllables <= size))
    weights[size - vocabulary.syllables[leading], leading] -= _DANGLING
    for at, kind, value in line.hints:
        misfits = ~_hinted(preferences, kind, value)
        for start in range(at + 1):
            weights[start, misfits & (vocabulary.syllables > at - start)] = -np.inf
    for word in line.words if close else ():
        weights[word.start, vocabulary.find(word.plain)] += _KEPT * len(word.parts)
    pins = {pin.start: preferences.pin(pin, pin.end) for pin in line.pins}
    hinted = [at for at, kind, _ in line.hints if kind != "part"]
    return Constraints(preferences.chain, preferences.emissions, vocabulary.syllables, weights, pins, hinted)


def refusal(preferences: Preferences, line: Line, number: int) -> InputError:
    """Why no words fit a line."""
    for _, kind, value in line.hints:
        if not (_hinted(preferences, kind, value) & (preferences.weights > -np.inf)).any():
            return InputError(f"The language model knows no {HINT_NAMES[kind].format(value)}.")
    return InputError(f"No words fit line {number + 1}; take away a pin or a request.")


def answers(vocabulary: Vocabulary, ending: int, echoes: Sequence[int], level: int) -> Array:
    """Which entries have this ending, at a level of `Sound.endings`, and none of these echoes."""
    return np.asarray((vocabulary.endings[:, level] == ending) & ~np.isin(vocabulary.echo, echoes))


def last_sound(words: Sequence[Word]) -> Sound:
    """Of a line's last word. Where it has two, as “wind” does, its part of speech decides."""
    sounds = sounds_of(words[-1])
    if len({sound.endings[0] for sound in sounds}) == 1:
        return sounds[0]
    return readings_as(sounds, tag([word.plain for word in words])[-1])[0]


def rhymes_for(vocabulary: Vocabulary, sounds: Sequence[Sound], level: int) -> Array:
    """Which entries rhyme with the first of some sounds, and echo none."""
    echoes = [sound_number(sound.echo) for sound in sounds]
    return answers(vocabulary, sound_number(sounds[0].endings[level]), echoes, level)


def openings(preferences: Preferences, partners: Sequence[Constraints], level: int) -> Array:
    """The log weight of each entry as the first of a rhyme: how well the partners' lines could answer it."""
    vocabulary = preferences.vocabulary
    ending = np.unique(vocabulary.endings[:, level], return_inverse=True)[1]
    firsts, echo = np.unique(vocabulary.echo, return_index=True, return_inverse=True)[1:]
    weights = np.zeros(len(ending))
    for partner in partners:
        chances = (
            preferences.closing * np.exp(partner.last_words) * (vocabulary.endings[:, level] != NO_RHYME)
        )
        same = np.bincount(echo, chances)
        others = np.bincount(ending[firsts], same > 0, ending.max() + 1)[ending] - (same[echo] > 0)
        mass = (np.bincount(ending, chances)[ending] - same[echo]).clip(1e-12)
        weights += np.where(others >= len(partners), _PARTNERS * np.log(mass / mass.max()), -np.inf)
    return (weights / len(partners)).astype(np.float32)


def _hinted(preferences: Preferences, kind: str, value: str) -> Array:
    vocabulary = preferences.vocabulary
    if kind == "part":
        whole = np.char.find(vocabulary.words, "'") < 0  # “I'd” has a verb's tag, and is no verb
        return vocabulary.in_parts(preferences.chain, [value]) & whole
    if kind == "letter":
        return np.char.startswith(vocabulary.words, plain(value))
    found = [rhymes_for(vocabulary, sung_sounds(plain(value))[:1], level) for level in range(LEVELS)]
    return next(filter(np.any, found), found[-1])
