"""What the window calls treatments and keys."""

from chimp_studio.compose.arranging.plans import FURTHEST_KEY, KINDS, TREATMENTS
from chimp_studio.music import Key

VERSE_KINDS = tuple(kind for kind in KINDS if TREATMENTS[kind].verse)
OTHER_KINDS = tuple(kind for kind in KINDS if not TREATMENTS[kind].verse)


def kind_name(kind: str) -> str:
    return TREATMENTS[kind].title.capitalize()


def key_choices(home: Key) -> list[tuple[str, int]]:
    """From the highest down, each with its semitones above the tune's own."""
    steps = range(FURTHEST_KEY, -FURTHEST_KEY - 1, -1)
    return [
        (f"{Key.on((home.tonic + step) % 12, home.mode)} ({step:+d})" if step else str(home), step)
        for step in steps
    ]
