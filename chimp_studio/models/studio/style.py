"""A style: all the Studio model's weights and costs, with the notes that they were learned from."""

from dataclasses import dataclass, field
from functools import cached_property

from chimp_studio.harmony.sonorities import Array
from chimp_studio.models.costs import DEFAULT_STYLE, Costs, built_in_costs
from chimp_studio.models.studio import critic, figuration, lattice, network, voicings
from chimp_studio.models.studio.chain import ChordChain
from chimp_studio.models.studio.figuration import Figuration
from chimp_studio.models.studio.melody.weights import MELODY_LAYERS, Melody, melody_of
from chimp_studio.models.studio.weights import Shapes, Weights
from chimp_studio.music import Score

HARMONY_LAYERS: dict[str, Shapes] = {
    "prior": voicings.SHAPES,
    "chain": lattice.SHAPES,
    "critic": critic.SHAPES,
    "figuration": figuration.SHAPES,
}
LAYERS = HARMONY_LAYERS | MELODY_LAYERS


@dataclass(eq=False)
class Style:
    """`figures` is the repertoire of the figuration.

    `base` is the built-in style that it is or that it began as, whose costs it has but for its `own_costs`.
    """

    layers: dict[str, Weights]
    figures: Array
    base: str = DEFAULT_STYLE
    own_costs: Costs = field(default_factory=dict)
    pieces: dict[str, Score] = field(default_factory=dict)

    @cached_property
    def network(self) -> Weights:
        """One network serves every style, and is told which it is writing in."""
        return network.shipped()

    @cached_property
    def costs(self) -> Costs:
        return built_in_costs()[self.base] | self.own_costs

    @property
    def follows_tune(self) -> bool:
        return bool(self.costs["chords_follow_tune"])

    @cached_property
    def chain(self) -> ChordChain:
        return ChordChain(self.layers["prior"], self.layers["chain"], self.costs, strict=True)

    @cached_property
    def figuration(self) -> Figuration:
        return Figuration(self.layers["figuration"], self.figures, self.costs)

    @cached_property
    def melody(self) -> Melody:
        return melody_of(self.layers)

    def blended(self, other: "Style", weight: float) -> "Style":
        """Log-linear weights mix linearly: the result is a weighted geometric mean of the two styles."""
        layers = {
            name: Weights(mine.shapes, (1 - weight) * mine.vector + weight * other.layers[name].vector)
            for name, mine in self.layers.items()
        }
        costs = {name: (1 - weight) * self.costs[name] + weight * cost for name, cost in other.costs.items()}
        return Style(layers, self.figures, self.base, costs, other.pieces)
