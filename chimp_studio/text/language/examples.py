"""Verses that show the language model what to write: two plain sentences, on their subject, in strict metre.

Without them it strings phrases together with no verb. They were written for this program.
"""

from typing import NamedTuple


class ExampleVerse(NamedTuple):
    """A verse with no subject follows on from the one before. Its lines are parted by slashes."""

    subject: str
    images: str
    verse: str


EXAMPLES = {
    "modern": (
        ExampleVerse(
            "homesickness",
            "street, ticket",
            "I miss the street where I was born / And all the friends I used to know. / "
            "I bought a ticket to my town, / And one day I will pack and go.",
        ),
        ExampleVerse(
            "a blacksmith",
            "forge, sparks",
            "He holds the iron in the forge / Until it starts to glow. / "
            "The sparks fly up around his arms / With every hammer blow.",
        ),
        ExampleVerse(
            "",
            "anvil, tongs",
            "When the anvil stops its ringing, / Smoke still drifts across the floor. / "
            "He hangs up his tongs and apron, / Wipes his brow and bars the door.",
        ),
    ),
    "traditional": (
        ExampleVerse(
            "a church bell",
            "steeple, chimes",
            "The steeple sends its solemn chimes / Across the valley far and wide. / "
            "We hear the bronze that calls us home, / And lay our daily work aside.",
        ),
        ExampleVerse(
            "a potter",
            "clay, wheel",
            "The potter takes the humble clay / And sets it on the wheel. / "
            "His patient hands will shape the bowl / That holds our evening meal.",
        ),
        ExampleVerse(
            "",
            "kiln, glaze",
            "When the kiln has tried the vessels, / All their glaze begins to shine. / "
            "Mend our cracks, O Lord, we pray thee, / For the work is wholly thine.",
        ),
    ),
    "children": (
        ExampleVerse(
            "bath time",
            "tub, soap",
            "I splash the bubbles in the tub / And rub the soap between my toes. / "
            "My mother wraps me in a towel / And plants a kiss upon my nose.",
        ),
        ExampleVerse(
            "a frog",
            "pond, fly",
            "The frog was sitting by the pond / And waiting for a fly. / "
            "He caught it with his sticky tongue / As it went buzzing by.",
        ),
        ExampleVerse(
            "",
            "tadpoles, legs",
            "All the tadpoles came to see him / Hopping on his long green legs. / "
            "Then he croaked among the rushes, / Where his wife had laid her eggs.",
        ),
    ),
}
