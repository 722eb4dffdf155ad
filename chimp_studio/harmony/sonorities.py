"""The chords of many voicings at once. Arrays of pitches have the voices on the first axis, highest first."""

from typing import Any, NamedTuple

import numpy as np

from chimp_studio.harmony.vocabulary import EVERY_CLASS, KINDS, NAMED, transposed
from chimp_studio.music import MODES, Key

Array = Any  # an ndarray; numpy's stubs cannot follow fancy indexing

# By a set of degrees: the index of its kind of chord, and the degree of its root.
KIND, ROOT = np.array([NAMED.get(mask, (0, -1)) for mask in range(EVERY_CLASS + 1)]).T.copy()
FAMILY = np.array([kind.family for kind in KINDS])
# By semitones above the root: 0 the root, 1 a third, 2 a fifth, 3 anything else.
MEMBER = np.array((0, 3, 3, 1, 1, 3, 2, 2, 2, 3, 3, 3))
# The remainder by 12, also of small negative numbers; a look-up is several times faster than `%`.
CLASS = np.arange(240) % 12
BIT = (1 << CLASS).astype(np.int16)  # of each pitch, in a set of pitch classes
# By mode, the degrees outside its scale; a minor key has its leading note too.
FOREIGN = np.array(
    [~np.isin(CLASS[key.home + np.arange(12)], key.scale) for key in (Key(0, mode) for mode in MODES)]
)
FOREIGN[list(MODES).index("minor"), 11] = False


def by_mode(major: tuple[int, ...], minor: tuple[int, ...]) -> Array:
    """A table of whether a degree is one of these, in major (row 0) and in minor (row 1)."""
    return np.array([np.isin(np.arange(12), degrees) for degrees in (major, minor)])


def masks(pitches: Array) -> Array:
    """The set of pitch classes in each voicing."""
    return np.bitwise_or.reduce(1 << CLASS[pitches], axis=0)


def holds(mask: Array, pitch_class: Array) -> Array:
    return (mask >> pitch_class & 1).astype(bool)


class Chords(NamedTuple):
    """Degrees and roots are semitones above the tonic; a role is semitones above the root."""

    degrees: Array
    mask: Array
    kind: Array
    family: Array
    root: Array
    roles: Array
    inversion: Array

    def take(self, index: Array) -> "Chords":
        return Chords(*(column.take(index, axis=-1) for column in self))


def analyse(pitches: Array, tonic: Array, heard_as: Array | None = None) -> Chords:
    """`heard_as` is the pitch classes of the chord that the voices imply, if that is not what they sing."""
    degrees = CLASS[pitches - tonic]
    mask = masks(degrees) if heard_as is None else transposed(heard_as.astype(np.intp), -tonic)
    kind = KIND[mask]
    root = np.where(kind, ROOT[mask], degrees[-1])
    roles = CLASS[degrees - root]
    return Chords(degrees, mask, kind, FAMILY[kind], root, roles, MEMBER[roles[-1]])
