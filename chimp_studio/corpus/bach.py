"""Bach's chorales as they ship with the program, and the packed form of any set of scores."""

import gzip
from functools import cache
from itertools import pairwise

import msgspec

from chimp_studio.files import resource
from chimp_studio.music import Score

BACH_FILE = "bach-chorales.json.gz"


def pack(scores: dict[str, Score]) -> bytes:
    return gzip.compress(msgspec.json.encode(scores), mtime=0)


@cache
def bach() -> dict[str, Score]:
    """The chorales by their names in music21, such as "bwv304"."""
    return {name: bach_chorale(name) for name in bach_texts()}


def bach_chorale(name: str) -> Score:
    """One of them, for a fifth of the memory that all would take."""
    return msgspec.json.decode(bach_texts()[name], type=Score)


@cache
def bach_texts() -> dict[str, msgspec.Raw]:
    return msgspec.json.decode(gzip.decompress(resource(BACH_FILE).read_bytes()), type=dict[str, msgspec.Raw])


def tune_families(scores: dict[str, Score]) -> dict[str, str]:
    """For each piece, the first piece with the same tune: the same opening, or a long run of its outline."""
    family: dict[str, str] = {}
    runs: dict[tuple[int, ...], str] = {}
    for name, score in scores.items():
        on_beats = (note.pitch for note in score.sounding(0) if score.bar_at(note.start).strength(note.start))
        steps = [after - before for before, after in pairwise(on_beats) if after != before]
        mine = [tuple(steps[:10]), *(tuple(steps[at : at + 16]) for at in range(len(steps) - 15))]
        kin = {family[runs[run]] for run in mine if run in runs}
        family[name] = eldest = min(kin, default=name)
        family |= {other: eldest for other, head in family.items() if head in kin}
        runs |= dict.fromkeys(mine, name)
    return family
