"""What a sheet marks beside its notes, as a score holds it: tempos, fermatas, chord symbols and modes."""

import re
from dataclasses import replace
from itertools import groupby, pairwise

from chimp_studio.formats.chord_symbols import symbol_of
from chimp_studio.formats.reading.parts import Part
from chimp_studio.formats.reading.report import quoted
from chimp_studio.formats.reading.sheet import Sheet
from chimp_studio.music import (
    MODES,
    REST,
    ChordPin,
    Key,
    PhraseEnd,
    Score,
    Tempo,
    bar_index,
    note_at,
    position,
)
from chimp_studio.music.direction import TEMPO
from chimp_studio.music.expression import pace_of
from chimp_studio.music.validation import FASTEST, SLOWEST

# A symbol holds until the next. The last holds to the end, unless the symbols must have stopped.
_LONGEST_CHORD_BARS = 4
_TEMPO_IN_HALVES = 140.0  # quarters a minute


def tempos(sheet: Sheet, length: int) -> tuple[Tempo, ...]:
    given = [Tempo(tick, round(pace, 2)) for tick, pace in sorted(sheet.tempos.items()) if tick < length]
    possible = [tempo for tempo in given if SLOWEST <= tempo.quarters_per_minute <= FASTEST]
    sheet.report.leave_out("impossible tempo", len(given) - len(possible))
    changes = [next(same) for _, same in groupby(possible, lambda tempo: tempo.quarters_per_minute)]
    if not changes:
        # An easy pace in the music's own beat, which in older hymns is the half note.
        halves = any(measure.meter and measure.meter.bottom <= 2 for measure in sheet.measures[:1])
        return (Tempo(0, _TEMPO_IN_HALVES),) if halves else Score(()).tempos
    return (changes[0]._replace(tick=0), *changes[1:])


def paced(sheet: Sheet, score: Score) -> Score:
    """Where the file gives a word such as Andante and no number in that bar, the word sets the tempo."""
    given = {bar_index(score.bars, tick) for tick in sheet.tempos}
    words = (each for each in score.directions if each.kind == TEMPO)
    paces = {
        each.tick * bool(bar_index(score.bars, each.tick)): float(pace)
        for each in words
        if bar_index(score.bars, each.tick) not in given
        and (pace := pace_of(each.text, score.bar_at(each.tick).meter))
    }
    return (
        replace(score, tempos=tuple(map(Tempo._make, sorted((dict(score.tempos) | paces).items()))))
        if paces
        else score
    )


def phrases(parts: list[Part], score: Score) -> tuple[PhraseEnd, ...]:
    """A phrase ends at each fermata, on the whole of the tune's note there."""
    ends: list[PhraseEnd] = []
    top = score.voices[score.tune] or next(line for line in score.voices if line)
    for mark in sorted((mark for part in parts for mark in part.staff.fermatas), key=lambda mark: mark.end):
        note = note_at(top, mark.end - 1)
        if note and (not ends or ends[-1].end <= mark.start):
            start = max(mark.start if note.pitch == REST else note.start, ends[-1].end if ends else 0)
            end = mark.end if note.pitch == REST else note.end
            if start < end:
                ends.append(PhraseEnd(start, end - start))
    return tuple(ends)


def chords(sheet: Sheet, score: Score) -> tuple[ChordPin, ...]:
    marks = sorted((tick, text) for tick, text in sheet.chords.items() if tick < score.length)
    pins: list[ChordPin] = []
    for (tick, text), (end, _) in pairwise([*marks, (score.length, "")]):
        if end == score.length and len(score.bars) - 1 - bar_index(score.bars, tick) > _LONGEST_CHORD_BARS:
            end = score.bar_at(tick).end
        if text.startswith("/") and pins:
            text = re.sub(r"/[A-G].*", "", symbol_of(pins[-1].text, score.key)) + text
        if symbol_of(text, score.key):
            pins.append(ChordPin(tick, end - tick, text))
        elif text:
            place = f"bar {position(score.bars, tick)[0]}"
            sheet.report.leave_out(f"chord symbol with no known meaning, {quoted(text)}", place=place)
    return tuple(pins)


def on_signature(written: Key, found: Key) -> Key:
    """The mode of a written signature whose tonic is the one that the notes suggest."""
    return next((key for mode in MODES if (key := Key(written.fifths, mode)).tonic == found.tonic), written)
