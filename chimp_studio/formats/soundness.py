"""What a project must satisfy, beyond its types, for the rest of the program to rely on it."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from chimp_studio.chorales.controls import MODELS, PITCHES, Controls
from chimp_studio.document.project import Project
from chimp_studio.music import CADENCES, MAX_BARS, MODES, REST, VOICE_NAMES, VOICES, Bar, Line, Meter, Score
from chimp_studio.music.pitch import pitch_class

SLOWEST, FASTEST = 4.0, 1000.0  # quarters a minute; a MIDI file holds nothing slower
LONGEST_BAR = Meter(99, 1).bar_ticks
_LAST_TICK = MAX_BARS * LONGEST_BAR


def flaws(project: Project) -> Iterator[str]:
    """Each flaw as a clause. Take only the first: later checks rely on the earlier ones."""
    score = project.score
    yield from _bar_flaws(score.bars)
    yield from _voice_flaws(score.voices, score.length, "")
    yield from _marking_flaws(score)
    yield from _control_flaws(project.controls)
    if any(min(hint.verse, hint.tick) < 0 for hint in project.words.hints):
        yield "a hint for a word lies outside the piece"
    strips = project.mixer.strips
    if len(strips) != len(VOICES):
        yield "the mixer does not have four voices"
    for strip in strips:
        if not (0 <= strip.channel < 16 and _all_in((strip.program, strip.volume, strip.pan), 0, 127)):
            yield "a mixer setting is outside MIDI's range"
    for take in project.takes:
        # A take may outlive the bars that it was made for.
        yield from _voice_flaws(take.voices, _LAST_TICK, f" of the take “{take.name}”")
        if not (0 <= take.region.start <= take.region.end and _all_in(take.region.voices, 0, 3)):
            yield f"the take “{take.name}” has an impossible region"


def possible_meter(meter: Meter) -> bool:
    return 1 <= meter.top <= 99 and meter.bottom in (1, 2, 4, 8, 16, 32)


def _all_in(values: Iterable[float], lowest: float, highest: float) -> bool:
    return all(lowest <= value <= highest for value in values)


def _spells(spelling: int, pitch: int) -> bool:
    return abs(spelling) <= 26 and pitch_class(spelling) == pitch % 12


def _bar_flaws(bars: tuple[Bar, ...]) -> Iterator[str]:
    if not 1 <= len(bars) <= MAX_BARS:
        yield f"it has {len(bars):,} bars, where a piece has from 1 to {MAX_BARS:,}"
    end = 0
    for number, bar in enumerate(bars, 1):
        if not possible_meter(bar.meter):
            yield f"bar {number} has the time signature {bar.meter}"
        if bar.start != end:
            yield f"bar {number} does not start where the one before it ends"
        if not (0 <= bar.skipped < bar.meter.bar_ticks and 0 < bar.duration <= LONGEST_BAR):
            yield f"bar {number} has an impossible length"
        end = bar.end


def _voice_flaws(voices: tuple[Line, ...], length: int, owner: str) -> Iterator[str]:
    if len(voices) != len(VOICES):
        yield f"there are {len(voices)} voices{owner}, not four"
    for name, line in zip(VOICE_NAMES, voices, strict=True):
        end = 0
        for number, (start, duration, pitch, pinned, spelling) in enumerate(line, 1):
            if start < 0 or duration <= 0 or start + duration > length:
                yield f"{name} note {number}{owner} has no length or lies outside the piece"
            if start < end:
                yield f"{name} note {number}{owner} overlaps the note before it"
            if pitch != REST and pitch not in (PITCHES if pinned else range(128)):
                yield f"{name} note {number}{owner} has the pitch {pitch}, which is out of range"
            if spelling is not None and pitch != REST and not _spells(spelling, pitch):
                yield f"the spelling of {name} note {number}{owner} does not match its pitch"
            end = start + duration


def _marking_flaws(score: Score) -> Iterator[str]:
    for name, changes in (("key", score.keys), ("tempo", score.tempos)):
        if not changes or changes[0][0] != 0:
            yield f"there is no {name} at the start"
    for _, key in score.keys:
        if abs(key.fifths) > 7 or key.mode not in MODES:
            yield f"there is no key with {key.fifths} sharps and the mode “{key.mode}”"
    if not _all_in((tempo.quarters_per_minute for tempo in score.tempos), SLOWEST, FASTEST):
        yield f"a tempo is not between {SLOWEST:g} and {FASTEST:g} quarters a minute"
    timed: dict[str, tuple] = {
        "keys": score.keys,
        "tempos": score.tempos,
        "phrase ends": score.phrases,
        "chords": score.chords,
    }
    timed |= {f"syllables of verse {number}": verse for number, verse in enumerate(score.verses, 1)}
    for name, marks in timed.items():
        ticks = [0, *(mark[0] for mark in marks), _LAST_TICK]
        if any(first > second for first, second in pairwise(ticks)):
            yield f"the {name} are not in order of time"
    for name, spans in (("a phrase end", score.phrases), ("a chord", score.chords)):
        if not _all_in((span[1] for span in spans), 1, _LAST_TICK):
            yield f"{name} has an impossible length"
    for phrase in score.phrases:
        if phrase.cadence not in (None, *CADENCES):
            yield f"there is no cadence called “{phrase.cadence}”"
        if not _all_in(phrase.syllables or (), 0, _LAST_TICK):
            yield "a line of the hymn metre has an impossible syllable"


def _control_flaws(controls: Controls) -> Iterator[str]:
    if controls.model not in MODELS:
        yield f"there is no model called “{controls.model}”"
    if not (1 <= controls.order <= 16 and 0 <= controls.seed < 2**63 and 0 <= controls.style_weight <= 1):
        yield "the order, the seed or the style's weight is out of range"
    if controls.pulse is not None and not 0 < controls.pulse <= LONGEST_BAR:
        yield "the harmonic rhythm is out of range"
    if not _all_in(controls.max_copy, 1, 1_000_000):
        yield "a limit on copying is out of range"
    if len(controls.ranges) != len(VOICES) or not all(
        PITCHES[0] <= low <= high <= PITCHES[-1] for low, high in controls.ranges
    ):
        yield "the voices' ranges are impossible"
    for sliders in ([controls.closeness], controls.manner, *(each.manner for each in controls.passages)):
        if not _all_in(sliders, -1, 1):
            yield "a slider is not between -1 and 1"
    for ban in controls.bans:
        if not (ban.start <= ban.end and ban.voice in VOICES and 0 <= ban.pitch <= 127):
            yield "a banned pitch is out of range"
    for link in controls.links:
        placed = _all_in((link.source, link.copy, link.duration), 0, _LAST_TICK)
        if not (placed and _all_in(link.voices, 0, 3) and abs(link.semitones) <= 127):
            yield "a repeat link is out of range"
