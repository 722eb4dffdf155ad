"""The hidden layer: the exact chain over each beat's shortlist of voicings."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from chimp_studio.engine.trellis import Trellis
from chimp_studio.harmony.sonorities import Array
from chimp_studio.models.costs import Costs
from chimp_studio.models.studio import moves, penalties
from chimp_studio.models.studio.constraints import BeatConstraints
from chimp_studio.models.studio.lattice import Lattice
from chimp_studio.models.studio.sampling import best_path, trellis_of
from chimp_studio.models.studio.shortlists import Shortlister
from chimp_studio.models.studio.weights import Weights

_PLAIN = -0.2  # from this ornament down there is seldom a note between the beats to resolve a discord
_NO_STEP = np.zeros((1, 1), np.float32)


class ChordChain(Shortlister):
    """The hidden layer's weights, as they are looked up."""

    def __init__(self, prior: Weights, chain: Weights, costs: Costs, *, strict: bool) -> None:
        super().__init__(prior, costs, strict=strict)
        self.reweigh(chain)

    def reweigh(self, chain: Weights) -> None:
        self.moves = cache(lambda share: moves.MoveTable(chain, self._costs, share if self._strict else None))
        self._weights = chain

    def trellis(self, found: Lattice, unary: Array, constraints: BeatConstraints) -> Trellis:
        return trellis_of(*self._log_scores(found, unary, constraints))

    def likeliest(
        self, found: Lattice, unary: Array, constraints: BeatConstraints, extra: Sequence[Array] = ()
    ) -> Array:
        """`extra` may have further scores for each step."""
        steps, scores = self._log_scores(found, unary, constraints)
        steps = [*map(np.add, steps, extra)] if extra else steps
        first, last, _ = found.changeable().indices(len(scores))
        path = np.zeros(len(scores), np.intp)
        path[first : last + 1] = best_path(steps[first:last], scores[first : last + 1])
        return path

    def _log_scores(
        self, found: Lattice, unary: Array, constraints: BeatConstraints
    ) -> tuple[list[Array], list[Array]]:
        """Of each step and of each beat's candidates."""
        own, leaving, arriving = found.keys()
        scores, grid = unary + np.add.reduce(self._weights.vector.take(own)), found.grid
        steps, share, onsets = [], self._costs["share_between_beats"], grid.onset.tolist()
        known: dict[tuple[bytes, bytes, bool], Array] = {}
        for beat, ornament in enumerate(grid.ornament.tolist()[1:], 1):
            here, there = found.parts[beat - 1 : beat + 1]
            if there.stop - here.start == 2:
                steps.append(_NO_STEP)
                continue
            before, after, plain = leaving[:, here], arriving[:, there], ornament <= _PLAIN
            table = self.moves(1 if plain else share).into(grid.minor.item(beat))
            if (name := (before.tobytes(), after.tobytes(), plain)) not in known:
                known[name] = moves.score_moves(table, before, after)
            steps.append(known[name])
            if onsets[beat]:
                moved = found.pitches[:, here, None] != found.pitches[:, None, there]
                steps[-1] = steps[-1] + self._weights.score(found.mover_features(np.array([beat]), moved), 2)
        if penalties.has_fixed_tails(found):
            which, voice, tail = found.tails(found.open)
            tails = self._weights.score(found.tail_features(which, voice, tail), 1)
            scores += np.bincount(which, tails, len(scores))
            if self._strict:
                penalties.charge_fixed_tails(found, self._costs, scores, steps)
        if self._strict:
            penalties.charge(found, constraints, self._costs, scores, steps)
        return steps, [scores[part] for part in found.parts]
