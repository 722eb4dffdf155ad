"""What fits here: the chain's probability for each pitch of a voice on each beat, given only the pins."""

import numpy as np

from chimp_studio.compose.requests import LinkedRequests
from chimp_studio.harmony.findings import Fit
from chimp_studio.models.controls import Controls
from chimp_studio.models.studio.model import Studio
from chimp_studio.music import QUARTER, Region, Score

_STRETCH = 24 * QUARTER  # worked out at once; the memory that it takes grows with this
_FAINTEST = 1e-4


def fit(score: Score, controls: Controls, voice: int, region: Region) -> list[Fit]:
    model, requests, fits = Studio(controls), LinkedRequests(score, controls), {}
    for start in range(max(0, region.start), min(region.end, score.length), _STRETCH):
        stretch = score.region(start, min(start + _STRETCH, region.end))
        for first, last, chances in model.marginals(score, requests, stretch, voice):
            likely = np.flatnonzero(chances >= _FAINTEST)
            fits[first] = Fit(first, last, dict(zip(likely.tolist(), chances[likely].tolist(), strict=True)))
    return list(fits.values())
