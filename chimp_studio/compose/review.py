"""Names a score's chords and cadences and marks its faults, redoing only the stretches that have changed."""

from functools import lru_cache

from chimp_studio.compose.unmet import unmet_chords, unmet_controls, with_cause
from chimp_studio.harmony.analysis.closes import cadence_of
from chimp_studio.harmony.analysis.harmonies import harmonies, harmonies_between, named
from chimp_studio.harmony.faults import STRETCH, faults_in_bars, out_of_range
from chimp_studio.harmony.figured import unmet_figures
from chimp_studio.harmony.findings import Fault, Review
from chimp_studio.harmony.marks import DEFAULT_RULES, parse_rules
from chimp_studio.harmony.slices import excerpt
from chimp_studio.harmony.stretches import StretchCache
from chimp_studio.models.controls import Controls
from chimp_studio.music import Score, bar_index
from chimp_studio.music.score import marks_between

_MARGIN = 4  # bars; as far back as a cadence's first chord, or the last naming of a key, is looked for
_reviewed = StretchCache[Review](_MARGIN)


def review(score: Score, controls: Controls, rule_set: str = DEFAULT_RULES, stretch: int = STRETCH) -> Review:
    found, choice = harmonies(score), parse_rules(rule_set)

    def reviewed(first: int) -> Review:
        bars, around = (
            score.bars[first : first + stretch],
            score.bars[max(0, first - _MARGIN) : first + stretch + _MARGIN],
        )
        start, end, near = (
            bars[0].start,
            bars[-1].end,
            harmonies_between(found, around[0].start, around[-1].end),
        )
        return Review(
            list(marks_between(named(near), start, end)),
            {
                phrase.tick: cadence_of(score, near, phrase)
                for phrase in marks_between(score.phrases, start, end)
            },
            faults_in_bars(score, found, choice, first, first + stretch),
        )

    chords, cadences, faults = [], dict[int, str](), []
    for part in _reviewed.results(score, stretch, reviewed, found, choice):
        chords += part.chords
        cadences |= part.cadences
        faults += part.faults
    return Review(chords, cadences, _in_order([*faults, *_unmet(score, controls, stretch)]))


def unmet_requests(score: Score, controls: Controls) -> list[Fault]:
    """The review's faults that are requests which had to give."""
    return _in_order([*out_of_range(score), *unmet_figures(score), *_unmet(score, controls, STRETCH)])


def _in_order(faults: list[Fault]) -> list[Fault]:
    return sorted(faults, key=lambda fault: fault[1::-1])


def _unmet(score: Score, controls: Controls, stretch: int) -> list[Fault]:
    faults = list(unmet_controls(score, controls))
    if score.chords or any(phrase.cadence for phrase in score.phrases):
        for first in range(0, len(score.bars), stretch):
            bars = score.bars[first : first + stretch]
            inside = range(bars[0].start, bars[-1].end)
            # A chord that began earlier is reported where it first fails.
            since = min(
                [inside.start, *(pin.tick for pin in score.chord_pins_within(inside.start, inside.stop))]
            )
            part = excerpt(score, bar_index(score.bars, since) - 1, first + stretch + 1)
            faults += (with_cause(fault, score, controls) for fault in _unmet_chords(part, inside))
    return faults


@lru_cache(maxsize=512)
def _unmet_chords(part: Score, inside: range) -> list[Fault]:
    return [fault for fault in unmet_chords(part) if fault.tick in inside]
