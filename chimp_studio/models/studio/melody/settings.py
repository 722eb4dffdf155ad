"""What both halves of writing a tune, its times and its pitches, are told of the musician's wishes."""

from typing import NamedTuple

from chimp_studio.models.controls import Controls
from chimp_studio.models.costs import Costs

UNWRITTEN = 0  # in place of a pitch


class TuneSettings(NamedTuple):
    """`closeness` is what keeping a note of the present take is worth, in nats."""

    costs: Costs
    controls: Controls
    closeness: float
    temperature: float
