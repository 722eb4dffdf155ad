"""Common English words for the rhymes that a corpus lacks, as the Psalms lack “story” for “glory”."""

from collections.abc import Collection, Sequence

import numpy as np

from chimp_studio.text.model import diction
from chimp_studio.text.singing.scansion import stress_weights
from chimp_studio.text.singing.sounds import pronounce, rhymes_with
from chimp_studio.text.singing.stress import clash
from chimp_studio.text.stanzas import sound_of
from chimp_studio.text.tagging import commonness
from chimp_studio.text.verse import Line, Word

_RAREST = -13.5  # the log of a word's share of English


def with_spare_rhyme(
    line: Line, partners: Sequence[Word], banned: Collection[str], rng: np.random.Generator
) -> Line:
    """The line with such a word pinned at its end, if one fits there and echoes none of `partners`."""
    taken = max([pin.end for pin in line.pins] + [at + 1 for at, _, _ in line.hints], default=0)
    found, chances = [], []
    for word in rhymes_with(sound_of(partners[0])):
        sound = pronounce(word)[0]
        start = len(line.beats) - len(sound.stresses)
        fresh = word not in banned and all(sound_of(partner).echo != sound.echo for partner in partners)
        if (
            start >= taken
            and fresh
            and sound.sure
            and diction.is_allowed_word(word)
            and commonness(word) > _RAREST
        ):
            cost = sum(map(clash, stress_weights(word, sound.stresses), line.beats[start:]))
            if (
                cost < 2
                and sound.stresses.rstrip("0").endswith("1")
                and len(sound.divide(word)) == len(sound.stresses)
            ):
                found.append(line.pinning([sound.divide(word)], start))
                chances.append(np.exp(commonness(word) - cost))
    return found[rng.choice(len(found), p=np.divide(chances, sum(chances)))] if found else line
