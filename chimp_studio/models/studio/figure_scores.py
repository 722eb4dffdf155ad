"""How well a figure suits one voice on its own: what was learned, and what the rules charge."""

import numpy as np

from chimp_studio.harmony import rules
from chimp_studio.harmony.sonorities import CLASS, FOREIGN, Array, holds
from chimp_studio.harmony.vocabulary import DOMINANT, EVERY_CLASS, FAMILIES, MAJOR, mask_of, transposed
from chimp_studio.models.costs import Costs
from chimp_studio.models.studio.figures import Figures
from chimp_studio.models.studio.grid import ACCENTS, BEFORE_CLOSE, LENGTHS, ONSETS, PENULT
from chimp_studio.models.studio.lattice import Lattice
from chimp_studio.models.studio.layout import PARTS
from chimp_studio.models.studio.penalties import floridity
from chimp_studio.models.studio.weights import Features, clipped, flag, leap_class

SHAPES = {
    "shape": (16, 15, 15),
    "voice_shape": (PARTS, 25, 25, 2),
    "sixteenths": (8, 7, 9, 7, 9),
    "rhythm": (PARTS, ACCENTS, 3, 16, 2),
    "length_rhythm": (LENGTHS, ONSETS, 16),
    "degree": (2, 12, 11, 11),
    "role": (2, FAMILIES, 12, 15, 2),
    "role_move": (FAMILIES, 12, 7, 9),
    "arrival": (2, FAMILIES, 12, 2, 11),
    "scale": (2, 13, 8),
    "wider_scale": (2, 13, 8),
    "tone": (3, 5, 5, 5),
}
_UNSTRUCK = 12  # in place of a degree
# By a set of degrees and a degree: whether the set holds the one below (1), itself (2), the one above (4).
AROUND = np.zeros((EVERY_CLASS + 1, 13), np.int8)
AROUND[:, :12] = transposed(np.arange(EVERY_CLASS + 1)[:, None], 1 - np.arange(12)) & 7
_FOREIGN = FOREIGN @ (1 << np.arange(12))
# Above the root of the last chord. A minor key may close on a major one, so flat thirds and sixths may come.
_ALIEN_TO_MAJOR, _ALIEN_TO_MINOR = mask_of((1, 6, 10)), mask_of((1, 4, 6))


class FigureScores:
    """Figures between the voicings of a path. Arrays broadcast to (point x) beat x voice x candidate."""

    def __init__(self, path: Lattice, figures: Figures) -> None:
        self._path, self._figures, self._after = path, figures, path.grid.shifted(1)
        mask, self._minor = path.chords.mask[:, None, None], path.grid.minor[:, None, None]
        self._degree, self._role = path.chords.degrees.T[..., None], path.chords.roles.T[..., None]
        self._moves, self._onward = figures.line[1:] - figures.line[:-1], figures.onward
        self._degrees = CLASS.take(self._degree + figures.line[:-1])
        self._new = np.where(figures.struck, self._degrees[1:], _UNSTRUCK)
        # The degrees of this chord, of it and the next, and of the four chords round it.
        self._now, self._own = mask, mask | mask[self._after]
        self._near = self._own | mask[path.grid.shifted(-1)] | mask[path.grid.shifted(2)]

    def features(self) -> Features:
        path, figures, after, new, minor = self._path, self._figures, self._after, self._new, self._minor
        grid, part, bass = path.grid, path.layout.part, flag(path.layout.bass)
        (_, first, half, last, step), rhythm, tied = figures.line, figures.rhythm, figures.tied
        step = step[..., :1]
        approach = (grid.place == BEFORE_CLOSE) + 2 * (grid.place == PENULT)
        accent, approach, length, onset, family = np.array(
            (grid.accent, approach, grid.length, grid.onset[after], path.chords.family)
        )[..., None, None]
        yield "shape", (rhythm, clipped(step, 7), clipped(half, 7))
        yield "voice_shape", (part, clipped(step, 12), clipped(half, 12), tied)
        yield (
            "sixteenths",
            (rhythm - 8 * tied, clipped(first, 3), clipped(half, 4), clipped(last, 3), clipped(step, 4)),
        )
        yield "rhythm", (part, accent, approach, rhythm, flag(step == 0))
        yield "length_rhythm", (length, onset, rhythm)
        yield "degree", (minor, self._degree, clipped(step, 5), clipped(half, 5))
        yield "role", (bass, family, self._role, clipped(half, 7), tied)
        yield "role_move", (family, self._role, clipped(step, 3), clipped(half, 4))
        yield "arrival", (bass, family[after], self._role[after], tied, clipped(self._moves[-1], 5))
        # A new note should agree with the accidentals around it.
        yield "scale", (minor, new, AROUND.take(self._own * 13 + new))
        yield "wider_scale", (minor, new, AROUND.take(self._near * 13 + new))
        member = (self._now >> new & 1) + 2 * (self._now[after] >> new & 1) + 4 * (1 - figures.struck)
        leaving = leap_class(self._onward[1:] - figures.line[1:4]) * figures.struck
        yield "tone", (np.arange(3)[:, None, None, None], member, leap_class(self._moves[:3]), leaving)

    def rule_costs(self, costs: Costs, step_costs: Array) -> Array:
        """`step_costs` is those of the rules for single steps, by part, mode, degree and step."""
        path, (line, struck, _), moves = self._path, self._figures, self._moves
        layout, leaps, new = path.layout, rules.is_leap(moves), 1 << self._new & EVERY_CLASS
        total = step_costs[layout.part, self._minor, self._degrees, moves].sum(axis=0)

        # The chain has weighed all but what a figure can resolve.
        role = self._role * rules.is_discord(self._role)
        departure = rules.Departure(rules.resolution(line[1:]), role, 0, 0, 0, layout.top, layout.bass)
        total += rules.cost((rules.seventh, rules.suspension), costs, departure)
        total += rules.cost(
            [rules.unprepared], costs, rules.Arrival(moves[-1], role[self._after], layout.bass)
        )
        ornament = rules.Ornament(moves[1], moves[3], holds(self._now, self._degrees[2]))
        total += rules.cost(rules.ORNAMENTS, costs, ornament) + costs["two_leaps"] * (leaps[1] & leaps[3])
        total += costs["tritone_off_beat"] * struck[1] * (abs(moves[1::2]) == rules.TRITONE).sum(axis=0)

        # An accidental off the beat needs a reason: a chord nearby that has it, or a step to the next note.
        unheard = np.bitwise_or.reduce(new, axis=0) & ~self._own
        accidental = unheard & _FOREIGN[path.grid.mode][:, None, None]
        total += costs["stray_accidental"] * np.bitwise_count(accidental & ~self._near)
        total += costs["leapt_accidental"] * np.bitwise_count(accidental) * leaps.any(axis=0)
        total += costs["against_cadence"] * np.bitwise_count(unheard & self._against_cadence()[:, None, None])
        offsets = line[1:4]
        inflected = (abs(offsets) == 1) & rules.SHARES_LETTER[
            self._minor, CLASS.take(self._degree - (offsets < 0))
        ]
        return total + costs["wavering"] * (inflected & ((self._onward[1:] - offsets) * offsets < 0)).any(
            axis=0
        )

    def manner(self, costs: Costs) -> Array:
        """What each figure gains by the ornament slider. In a plain hymn all strike and hold together."""
        grid, after = self._path.grid, self._after
        tie = costs["plain_tie"] * np.minimum(grid.ornament, 0) * np.where(self._path.held[after], -1, 1)
        tie -= costs["tie_into_close"] * (grid.closing[after] & ~grid.closing)
        struck, gain = self._figures.struck, floridity(grid, costs) - costs["added_note"]
        quick = costs["quick_note"] * (struck[0] | struck[2])
        return gain[:, None, None] * struck.sum(axis=0) - quick + tie[:, None, None] * self._figures.tied

    def _against_cadence(self) -> Array:
        """For the two beats before a full close, the degrees that contradict the key which it closes in."""
        chords, after, closing = self._path.chords, self._after, self._path.grid.closing
        goal, leads = chords.root[after], (chords.family == MAJOR) | (chords.family == DOMINANT)
        full = closing[after] & ~closing & leads & (CLASS[goal - chords.root] == rules.FOURTH)
        alien = full * transposed(
            np.where(chords.family[after] == MAJOR, _ALIEN_TO_MAJOR, _ALIEN_TO_MINOR), goal
        )
        return alien | alien[after]


def step_costs(costs: Costs) -> Array:
    """What the rules charge for a step, by part, mode, degree and step, with the falling steps at the end."""
    part, minor, degree, index = np.indices((PARTS, 2, 12, 256), sparse=True)
    step = (index + 128) % 256 - 128
    return rules.cost(
        rules.STEPS, costs, rules.MelodicStep(step, degree, minor, part == 0, part == PARTS - 1)
    )
