"""New takes and small mendings. Each result keeps every pin, follows the links and obeys the copy limits."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from chimp_studio.compose.arranging.added_voices import with_added_voices
from chimp_studio.compose.contradictions import refuse_contradictions
from chimp_studio.compose.realising import realised
from chimp_studio.compose.repair import Repair
from chimp_studio.compose.rewriting import Rewriter
from chimp_studio.errors import InputError
from chimp_studio.models.collection import corpus_of
from chimp_studio.models.controls import Controls
from chimp_studio.models.protocol import LONG_GAP
from chimp_studio.models.registry import model_for
from chimp_studio.music import QUARTER, REST, Note, Region, Score, within
from chimp_studio.music.note import gaps
from chimp_studio.music.score import merged

_LONG_EDIT = 64 * QUARTER  # mended at once
# What keeping a note is worth, in nats, at the slider's ends: nearly all stay, or hardly any by chance.
_CLOSEST, _FARTHEST = 4.0, 1.5
_ALTERNATIVE_CLOSENESS = -0.4


@with_added_voices(mending=False)
def compose(
    score: Score,
    controls: Controls,
    region: Region | None = None,
    *,
    closeness: float = 0.0,
    likeliest: bool = False,
    chords_of: Score | None = None,
    whole: Region | None = None,
    unwritten: Sequence[Region] = (),
) -> Score:
    """A new take of all that is unpinned in the region.

    `closeness` runs from -1, far from the present take, to 1, close to it. The take keeps the chords
    of `chords_of`, a setting of the same bars, as far as its choir and the rules allow.

    A long take may be asked for in parts, in any order. The region is then one part of the `whole`, and the
    parts that are `unwritten` will follow. Only the ticks of those two count.
    """
    region = _inside(score, region or score.region())
    rewriter = _rewriter(score, controls, region)
    rewriter.model_setting = chords_of
    open_spans = tuple(Note(start, end - start, REST) for start, end, _ in merged([region, *unwritten]))
    written = [Region(gap.start, gap.end, region.voices) for gap in gaps(open_spans, *(whole or region)[:2])]
    closeness *= _CLOSEST if closeness > 0 else _FARTHEST
    changed = rewriter.take(region, closeness, likeliest, written, unwritten)
    Repair(rewriter, region).run(changed)
    return realised(rewriter.score, score, controls, region)


@with_added_voices(mending=True)
def mend(score: Score, controls: Controls, region: Region) -> Score:
    """Answer an edit in the region by changing as little as possible."""
    region, whole = _inside(score, region), score.region()
    rewriter = _rewriter(score, controls, region)
    changed = [each for gap in _long_gaps(score, region) for each in rewriter.take(gap)]
    for start in range(region.start, region.end, _LONG_EDIT):
        changed += rewriter.mend(score.region(start, min(start + _LONG_EDIT, region.end)), whole)
    Repair(rewriter, whole, range(region.start, region.end)).run(changed)
    return realised(rewriter.score, score, controls, whole._replace(start=region.start, end=region.end))


def alternatives(score: Score, controls: Controls, region: Region, count: int = 4) -> list[Score]:
    """Takes that differ as much as they can, from the present one and from each other."""

    def sound(take: Score) -> set[tuple[int, ...]]:
        return {
            (voice, *note[:3]) for voice, line in enumerate(take.voices) for note in within(line, *region[:2])
        }

    # Long takes differ anyway; of short ones, some turn out alike.
    spare = 2 * (region.end - region.start <= _LONG_EDIT // 4)
    seeds = np.random.default_rng(controls.seed).integers(2**31, size=count + spare).tolist()
    takes = [
        compose(score, replace(controls, seed=seed), region, closeness=_ALTERNATIVE_CLOSENESS)
        for seed in seeds
    ]
    sounds, heard, chosen = [sound(take) for take in takes], [sound(score)], []
    for _ in range(count):
        novelty = [min(len(new - other) for other in heard) for new in sounds]
        best = novelty.index(max(novelty))
        heard.append(sounds.pop(best))
        chosen.append(takes.pop(best))
    return chosen


def warm(score: Score, controls: Controls) -> None:
    """Load and index now all that the first edit would otherwise wait for."""
    model = model_for(controls)
    model.warm(score)
    corpus_of(controls).warm(controls.max_copy)
    if not model.as_published:
        with suppress(InputError):
            mend(score, controls, score.region(0, 1))


def _rewriter(score: Score, controls: Controls, region: Region) -> Rewriter:
    refuse_contradictions(score, controls, region.start, region.end)
    return Rewriter(score, controls, (controls.seed, region.start, region.end))


def _inside(score: Score, region: Region) -> Region:
    start = min(max(0, region.start), score.length - 1)
    voices = tuple(voice for voice in score.choir.indices if voice in region.voices)
    return Region(start, min(max(start + 1, region.end), score.length), voices)


def _long_gaps(score: Score, region: Region) -> list[Region]:
    """Silences too long for a mending, which can fill a bar; each with the voices missing from it."""
    return merged(
        Region(gap.start, gap.end, (voice,))
        for voice, line in enumerate(score.voices)
        for gap in gaps(line, region.start, region.end)
        if gap.duration >= LONG_GAP and gap.duration > score.bar_at(gap.start).duration
    )
