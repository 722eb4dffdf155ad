"""Every piece ends at home: by a perfect cadence or, under a tune that allows none, a plagal or modal one."""

from collections.abc import Iterator

from chimp_studio.harmony.cadences import ChordPattern, cadence_chords
from chimp_studio.models.costs import Costs
from chimp_studio.models.protocol import SoftConstraint
from chimp_studio.models.studio.modes import is_modal
from chimp_studio.music import REST, Line, Note, Region, Score, note_at

# A missed last chord is cheaper than parallels, and dearer than any other rule.
_LAST_CHORD, _TUNE_OFF_TONIC, _CHORD_BEFORE = 36.0, 22.0, 26.0


def priced(cost: float, *patterns: ChordPattern) -> tuple[tuple[ChordPattern, float], ...]:
    return tuple((pattern, cost) for pattern in patterns)


def last_chord(score: Score) -> Region | None:
    """The piece's last chord, unless the musician has said what it is."""
    end = score.length
    while end and all(_pinned_rest(line, end - 1) for line in score.voices):
        end = max(rest.start for line in score.voices if (rest := _pinned_rest(line, end - 1)))
    if not end or score.runs_on or score.chord_pin_at(end - 1):
        return None
    if phrases := score.phrases_within(end - 1, end):
        return None if phrases[0].cadence else score.region(phrases[0].tick, end)
    bar = score.bar_at(end - 1)
    return score.region(max(bar.start, end - 1 - bar.offset(end - 1) % bar.meter.pulse_ticks), end)


def _pinned_rest(line: Line, tick: int) -> Note | None:
    note = note_at(line, tick)
    return note if note and note.pinned and note.pitch == REST else None


def ending(score: Score, last: Region, costs: Costs) -> Iterator[SoftConstraint]:
    key = score.key_at(last.start)
    if costs["outside_mode"] and is_modal(score, last.start):
        # Any chord of the mode may lead to its final.
        final = cadence_chords("plagal", key.tonic, key.minor)[1][0]
        yield SoftConstraint(
            *last, priced(0, final._replace(top=1 << key.tonic)) + priced(_TUNE_OFF_TONIC, final), _LAST_CHORD
        )
        return
    if key.mode == "phrygian":
        final = cadence_chords("half", key.home, True)[1][0]
        choices = priced(0, final._replace(top=1 << key.tonic)) + priced(_TUNE_OFF_TONIC, final)
        yield SoftConstraint(*last, choices, _LAST_CHORD)
        return
    tonic = key.home
    before, final_note = (note_at(score.voices[score.tune], tick) for tick in (last.start - 1, last.start))
    if before and final_note and before.pinned and final_note.pinned:
        # The tune itself may end in the dominant, by its leading note.
        tonic += 7 * ((final_note.pitch - tonic) % 12 == 7 and before.pitch == final_note.pitch - 1)
    (dominant, perfect), (plagal, settled) = (
        cadence_chords(name, tonic, key.minor) for name in ("perfect", "plagal")
    )
    # The flat seventh's chord is the dominant of the key a minor third up.
    modal = cadence_chords("half", tonic + 3, False)[1]
    yield SoftConstraint(*last, priced(0, *perfect) + priced(_TUNE_OFF_TONIC, *settled), _LAST_CHORD)
    leading = (
        priced(0, *dominant) + priced(costs["ending_plagal"], *plagal) + priced(costs["ending_modal"], *modal)
    )
    yield SoftConstraint(last.start - 1, last.start, last.voices, leading, _CHORD_BEFORE)
