"""Picks one draft for each line, so that they rhyme and do not repeat one another."""

from collections.abc import Iterator, Sequence

import numpy as np

from chimp_studio.text.lyrics.drafts import UNKNOWN, Drafts
from chimp_studio.text.model import grammar
from chimp_studio.text.model.corpus import Array
from chimp_studio.text.model.library import Library

Rhymes = Sequence[tuple[Sequence[int], int]]  # lines that must rhyme, and at which level of `Sound.endings`
_BEAM = 200
_MEMORY = 3  # lines
# In nats:
_REPEAT = 2.5
_SAME_OPENING = 1.2


def choose(library: Library, lines: Sequence[Drafts], rhymes: Rhymes, judged: bool) -> Iterator[list[int]]:
    """A row of each line's drafts, best first. Unless `judged`, only rhyme and their own merit count."""
    pairs: dict[tuple[int, int], Array] = {}
    merits = [line.merit.copy() for line in lines]
    if judged:
        views = [_DraftWords(library, line) for line in lines]
        merits = [merit - grammar.costs(not n)[lines[n].kinds] for n, merit in enumerate(merits)]
        for later in range(1, len(lines)):
            for earlier in range(max(0, later - _MEMORY), later):
                pairs[earlier, later] = views[earlier].agreement(views[later])
    # The beam looks ahead to each draft's best rhyme, or it would fill with lines that nothing rhymes with.
    best_rhymes = [[np.zeros(len(line.merit)) for _ in lines] for line in lines]
    for group, level in rhymes:
        for at, earlier in enumerate(group):
            for later in group[at + 1 :]:
                rhyme = _rhyme(lines[earlier], lines[later], level)
                pairs[earlier, later] = pairs.get((earlier, later), 0) + rhyme
                if not at:
                    best_rhymes[earlier][later] = (rhyme + merits[later]).max(axis=1)
    paths, totals = np.zeros((1, 0), int), np.zeros(1)
    for number, merit in enumerate(merits):
        onward = totals[:, None] + merit + sum(best_rhymes[number])
        for earlier in range(number):
            onward -= best_rhymes[earlier][number][paths[:, earlier], None]
            if (earlier, number) in pairs:
                onward += pairs[earlier, number][paths[:, earlier]]
        flat = onward.ravel()
        best = np.argpartition(-flat, min(_BEAM, len(flat) - 1))[:_BEAM]
        best = best[np.argsort(-flat[best], kind="stable")]
        best = best[np.isfinite(flat[best])]
        paths, totals = np.column_stack((paths[best // len(merit)], best % len(merit))), flat[best]
    yield from paths.tolist()


def _rhyme(one: Drafts, other: Drafts, level: int) -> Array:
    rhymes = (one.endings[:, level, None] == other.endings[:, level]) & (
        one.words[:, -1, None] != other.words[:, -1]
    )
    return np.where(rhymes & (one.echoes[:, None] != other.echoes), 0, -np.inf)


class _DraftWords:
    """What matters of some drafts to the lines around them."""

    def __init__(self, library: Library, drafts: Drafts) -> None:
        words = np.where(drafts.words == UNKNOWN, -1, drafts.words)
        self.content = np.where(library.content[drafts.tokens], words, -1)
        self.opening = words[np.arange(len(words)), (drafts.words >= 0).argmax(axis=1)]
        self.last = words[:, -1]

    def agreement(self, other: "_DraftWords") -> Array:
        shared = np.intersect1d(self.content, other.content)
        shared = shared[shared >= 0]
        mine, theirs = (
            (view.content[:, :, None] == shared).any(axis=1).astype(float) for view in (self, other)
        )
        repeats = mine @ theirs.T + 2 * (self.last[:, None] == other.last)
        return -_REPEAT * repeats - _SAME_OPENING * (self.opening[:, None] == other.opening)
