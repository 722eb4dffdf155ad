"""The candidate voicings of all the beats side by side, and the features of each."""

from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from chimp_studio.harmony.rules import is_leap
from chimp_studio.harmony.sonorities import CLASS, KIND, Array, analyse, masks
from chimp_studio.harmony.vocabulary import FAMILIES, KINDS, SUSPENDED
from chimp_studio.models.studio import moves, voicings
from chimp_studio.models.studio.grid import ACCENTS, LENGTHS, ONSETS, PLACES, Grid
from chimp_studio.models.studio.keys import Linear, keys_of
from chimp_studio.models.studio.layout import PARTS, Layout
from chimp_studio.models.studio.voicings import chord_number
from chimp_studio.models.studio.weights import Features, flag
from chimp_studio.music import MODES

_ROOTED = FAMILIES * 12  # chords by family and root
SHAPES = (
    voicings.SHAPES
    | moves.SHAPES
    | {
        "place_chord": (2, PLACES, _ROOTED, 4),
        "place_kind": (PLACES, len(KINDS), 4),
        "place_soprano": (2, PLACES, 12, _ROOTED),
        "place_register": (PLACES, PARTS, 43),
        "accent_kind": (ACCENTS, 2, len(KINDS), 4),
        "length_kind": (LENGTHS, len(KINDS), 4),
        "soprano_chord": (2, 12, _ROOTED, 4),
        "mode_chord": (len(MODES), _ROOTED),
        "tail_kind": (4, FAMILIES, len(KINDS)),
        "tail_role": (2, 4, FAMILIES, 12, 12),
        "tail_member": (4, 2, 2),
        "tail_interval": (PARTS, PARTS, 12),
        "movers": (ONSETS, 2, 2, PARTS + 1),
    }
)


class _Beat(NamedTuple):
    """What the chain's features read of a beat."""

    minor: Array
    place: Array
    accent: Array
    held: Array
    length: Array
    mode: Array
    closing: Array


def _features(layout: Layout, at: voicings.Coordinates, thirds: Array, beat: _Beat) -> Features:
    """`thirds` is the registers, in steps of three semitones."""
    yield from at.features(layout, beat.minor)
    chord, top, inversion = at.family * 12 + at.root, at.degrees[0], at.members[-1]
    yield "place_chord", (beat.minor, beat.place, chord, inversion)
    yield "place_kind", (beat.place, at.kind, inversion)
    yield "place_soprano", (beat.minor, beat.place, top, chord)
    yield "place_register", (beat.place, layout.part, thirds)
    yield "accent_kind", (beat.accent, beat.held, at.kind, inversion)
    yield "length_kind", (beat.length, at.kind, inversion)
    yield "soprano_chord", (beat.minor, top, chord, inversion)
    yield "mode_chord", (beat.mode, chord)


@lru_cache(maxsize=8)
def _key_finder(layout: Layout) -> Linear:
    """Takes what `Lattice.keys` gives it."""

    def keys(
        beats: Array, thirds: Array, heights: Array, gaps: Array, roles: Array, *rest: Array
    ) -> list[Array]:
        size = len(_Beat._fields)
        beat, following, joint = _Beat(*beats[:size]), _Beat(*beats[size:-1]), beats[-1]
        (degrees, leaving_roles, family, root, inversion), at = rest[:5], voicings.Coordinates(*rest[5:])
        setting = 4 * following.accent + 2 * following.held + following.closing
        chord, onward = (
            chord_number(family, root, inversion),
            (joint, following.minor, setting, following.length),
        )
        return [
            *keys_of(SHAPES, _features(layout, at, thirds, beat)),
            *moves.leaving_keys(
                layout, moves.Leaving(heights, degrees, leaving_roles, gaps, chord, root, *onward)
            ),
            *moves.arriving_keys(
                layout, heights, roles, chord_number(at.family, at.root, at.members[-1]), at.root
            ),
        ]

    voices = layout.size
    heights = 2 * len(_Beat._fields) + 1, voices, voices, len(layout.upper), voices, voices, voices, 0, 0, 0
    return Linear(keys, (*heights, *voicings.Coordinates.heights(voices)))


class Lattice:
    """`beat` tells whose each candidate is, and `parts` has each beat's slice of them.

    `heard_as` is the pitch classes of each candidate's chord. A beat is `open` if it has a choice.
    """

    def __init__(self, layout: Layout, grid: Grid, pitches: Array, heard_as: Array, sizes: list[int]) -> None:
        self.layout, self.grid, self.heard_as, self.sizes = layout, grid, heard_as, np.array(sizes)
        self.offsets = list(accumulate(sizes, initial=0))
        self.parts = list(map(slice, self.offsets, self.offsets[1:]))
        self.beat, self.open = np.arange(len(sizes)).repeat(self.sizes), self.sizes > 1
        self.pitches = pitches.astype(np.intp, "C")
        self.chords = analyse(self.pitches, grid.tonic[self.beat], heard_as)

    @classmethod
    def of(cls, layout: Layout, grid: Grid, pitches: Array) -> "Lattice":
        """With one voicing for each beat."""
        return cls(layout, grid, pitches, masks(pitches), [1] * len(grid))

    def along(self, path: Array, beats: slice = slice(None), grid: Grid | None = None) -> "Lattice":
        """Only the candidate that the path takes on each beat; or on some `beats`, which are this `grid`."""
        index = (path + self.offsets[:-1])[beats]
        pitches, sizes = self.pitches.take(index, axis=1), [1] * len(index)
        return Lattice(self.layout, self.grid if grid is None else grid, pitches, self.heard_as[index], sizes)

    def changeable(self) -> slice:
        """The beats from the one before the first that is open up to the last that is."""
        beats = self.open.nonzero()[0].tolist()
        return slice(max(0, beats[0] - 1), beats[-1] + 1) if beats else slice(0, 0)

    def keys(self) -> tuple[Array, Array, Array]:
        """Each candidate's keys: of its own features, of the moves from it, and of those to it."""
        grid, layout, pitches, chords = self.grid, self.layout, self.pitches, self.chords
        after, beats, at = grid.shifted(1), self._beats(), voicings.Coordinates.of(layout, pitches, chords)
        following = beats.take(after, axis=1)
        joint = np.where(grid.breath, moves.BREATH, moves.CADENCE * following[-1:])
        # A move into a new key is heard in that key.
        tonic = grid.tonic[after]
        heard = (
            analyse(pitches, tonic[self.beat], self.heard_as)
            if np.count_nonzero(tonic - grid.tonic)
            else chords
        )
        keys = _key_finder(layout)(
            self.beat.shape,
            np.concatenate((beats, following, joint)).repeat(self.sizes, axis=1),
            at.registers // 3,
            layout.height.take(pitches + layout.row),
            moves.pair_gaps(layout, pitches),
            chords.roles,
            np.where(grid.breath[self.beat], moves.AFTER_BREATH, heard.degrees),
            heard.roles,
            heard.family,
            heard.root,
            heard.inversion,
            *at,
        )
        each = layout.size + len(layout.upper) + 2
        return keys[: -2 * each], keys[-2 * each : -each], keys[-each:]

    def _beats(self) -> Array:
        grid = self.grid
        return np.array(
            _Beat(grid.minor, grid.place, grid.accent, grid.held, grid.length, grid.mode, grid.closing)
        )

    def tails(self, among: Array | bool = True) -> tuple[Array, Array, Array]:
        """Each candidate under a fixed note off one of these beats, with that note's voice and pitch."""
        on_beat, _, half, last = self.grid.pitch.T
        tail = np.where((half > 0) & (half != on_beat), half, last)
        voice, which = ((tail > 0) & (tail != on_beat) & among).take(self.beat, axis=1).nonzero()
        return which, voice, tail[voice, self.beat[which]]

    def tail_features(self, which: Array, voice: Array, tail: Array) -> Features:
        layout, beat, chords = self.layout, self.beat[which], self.chords.take(which)
        following, degree = (
            self.grid.pitch[self.grid.shifted(1)[beat], voice, 0],
            CLASS[tail - self.grid.tonic[beat]],
        )
        leaps = 2 * is_leap(tail - self.pitches[voice, which]) + ((following > 0) & is_leap(following - tail))
        passing = KIND[masks(np.where(voice == layout.voice, degree, chords.degrees))]
        roles = self.chords.roles[voice, which], CLASS[degree - chords.root]
        yield "tail_kind", (leaps, chords.family, passing)
        yield "tail_role", (flag(layout.bass[voice, 0]), leaps, chords.family, *roles)
        yield "tail_member", (leaps, chords.mask >> degree & 1, flag(chords.family >= SUSPENDED))
        yield (
            "tail_interval",
            (layout.part[voice, 0], layout.part, CLASS[tail - self.pitches.take(which, axis=1)]),
        )

    def mover_features(self, beat: Array, moved: Array) -> Features:
        """How many voices have `moved` into a beat, where chords follow the tune."""
        count = np.minimum(np.add.reduce(flag(moved)), PARTS)
        yield "movers", (self.grid.onset[beat], flag(self.grid.length[beat] == 1), flag(moved[0]), count)

    def path_features(self) -> Features:
        """All the chain's features of a lattice with one candidate on each beat."""
        _, leaving, arriving = self.keys()
        at = voicings.Coordinates.of(self.layout, self.pitches, self.chords)
        beat = self.grid.onset[1:].nonzero()[0] + 1
        yield from _features(self.layout, at, at.registers // 3, _Beat(*self._beats()))
        yield from moves.features(self.layout, leaving[:, :-1] + arriving[:, 1:])
        yield from self.tail_features(*self.tails())
        yield from self.mover_features(beat, self.pitches[:, beat] != self.pitches[:, beat - 1])
