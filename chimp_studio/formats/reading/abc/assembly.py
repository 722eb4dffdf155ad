"""Puts the voices of an ABC tune on one time line, and on their staves."""

from bisect import bisect_right
from itertools import pairwise

from chimp_studio.formats.reading import repeat_signs
from chimp_studio.formats.reading.abc.alignment import VoiceBarlines, common_barlines
from chimp_studio.formats.reading.abc.tune import AbcTune
from chimp_studio.formats.reading.abc.voice import AbcVoice
from chimp_studio.formats.reading.repeat_signs import split_at
from chimp_studio.formats.reading.report import Report
from chimp_studio.formats.reading.sheet import Sheet, SheetNote, Staff, StaffMark, limit_bars
from chimp_studio.formats.reading.voice_names import labels_in
from chimp_studio.formats.refusals import Unreadable
from chimp_studio.music import REST
from chimp_studio.music.direction import ON_NOTES
from chimp_studio.music.repeats import DOUBLE_BAR, FINE, Measure

Timed = list[tuple[AbcVoice, VoiceBarlines]]


def assemble(sheet: Sheet, tune: AbcTune) -> None:
    for voice in tune.voices.values():
        voice.barline("|")
    names = [name for name in tune.names_in_order() if tune.voices[name].barlines]
    if not names:
        raise Unreadable("holds no notes")
    timelines = {name: VoiceBarlines(tune.voices[name].barlines) for name in names}
    barlines = common_barlines(list(timelines.values()), sheet.report)
    limit_bars(len(barlines) - 1)
    timed = [(tune.voices[name], timelines[name]) for name in names]
    sheet.measures = [Measure(start, end - start) for start, end in pairwise(barlines)]
    _mark_meters(sheet.measures, _gathered(timed, "meters"))
    _mark_repeats(sheet.measures, timed, tune.opening.sections | _gathered(timed, "sections"))
    # A key that only some voices change to is still the piece's, but not a transposing instrument's own.
    sheet.keys = _gathered([each for each in timed if each[0].keys][:1], "keys")
    sheet.tempos = tune.opening.tempos | _gathered(timed, "tempos")
    sheet.chords = _gathered(timed, "chords")
    # Voices called A and B are only being counted.
    by_id = all(map(labels_in, names)) and names != ["A", "B"] and len(names) > 1
    for shared, braced in _layout(tune, names).items():
        titles = [tune.voices[name].name or name * by_id for name in shared]
        staff = Staff(", ".join(filter(None, titles)), instrument=braced)
        for name in shared:
            _add_voice(staff, tune.voices[name], timelines[name], sheet.report)
        sheet.staves.append(staff)
    sheet.staves[0].marks += tune.opening.marks
    if any(staff.words for staff in sheet.staves if staff.instrument):
        for staff in sheet.staves:
            staff.instrument = False


def _gathered(timed: Timed, marks: str) -> dict:
    """The voices' marks of one kind, by the tune's ticks. An upper voice has the last word."""
    return {at(tick): mark for voice, at in reversed(timed) for tick, mark in getattr(voice, marks).items()}


def _layout(tune: AbcTune, names: list[str]) -> dict[tuple[str, ...], bool]:
    """Each voice on one staff, as the fullest %%score has it. One that none mentions gets its own."""
    staves: dict[tuple[str, ...], bool] = {}
    waiting = dict.fromkeys(names)
    for layout in sorted(tune.layouts, key=lambda layout: -sum(map(len, layout))):
        for shared, braced in layout.items():
            if present := tuple(dict.fromkeys(name for name in shared if name in waiting)):
                staves[present] = braced
                waiting = {name: None for name in waiting if name not in present}
    for name in waiting:
        above = staves.popitem()[0] if name in tune.merged and staves else ()
        staves[(*above, name)] = False
    return staves


def _add_voice(staff: Staff, voice: AbcVoice, at: VoiceBarlines, report: Report) -> None:
    first = max(staff.layers, default=0) + 1
    staff.treble |= first == 1 and voice.clef.name in ("treble", "G") and not voice.clef.shift
    staff.layers[first] = [SheetNote(start, duration, REST) for start, duration in at.waits()]
    for event in voice.events:
        report.place = event.place
        own = report.ticks(event.start)
        start, duration = at(own), report.ticks(event.end) - own
        tones = [SheetNote(start, duration, head.pitch, head.spelling, head.tied) for head in event.heads]
        if duration:
            staff.layers.setdefault(first + event.layer, []).extend(tones)
            staff.fermatas += tones[: event.fermata]
        else:
            report.leave_out("note with no length")
    staff.layers[first].sort(key=lambda tone: tone.start)
    report.place = ""
    for tick, duration, kind, text, layer in voice.marks:
        end = at(tick + duration - 1) + 1 if duration else at(tick)
        # Two voices of a staff seldom both have its dynamics written out.
        own_layer = first + (layer or 0) if kind in ON_NOTES or first > 1 else None
        staff.marks.append(StaffMark(at(tick), end - at(tick), kind, text, own_layer))
    for line, syllables in voice.words.items():
        staff.words[first, line] = [syllable._replace(tick=at(syllable.tick)) for syllable in syllables]
    staff.words = {place: syllables for place, syllables in staff.words.items() if syllables}


def _mark_meters(measures: list[Measure], meters: dict) -> None:
    ticks = sorted(meters)
    for measure in measures:
        measure.meter = meters[ticks[bisect_right(ticks, measure.start) - 1]]


def _mark_repeats(measures: list[Measure], timed: Timed, sections: dict[int, str]) -> None:
    drawn = sorted({(at(tick), symbol) for voice, at in timed for tick, symbol in voice.drawn})
    endings = _gathered(timed, "endings")
    for tick in {*endings, *sections, *(tick for tick, symbol in drawn if ":" in symbol)}:
        split_at(measures, tick)
    repeat_signs.mark(measures, [(at(tick), sign) for voice, at in timed for tick, sign in voice.signs])
    starting, ending = ({getattr(each, edge): each for each in measures} for edge in ("start", "end"))
    for tick, symbol in drawn:
        closing, opening = (len(symbol) - len(strip(symbol, ":")) for strip in (str.lstrip, str.rstrip))
        if closing and tick in ending:
            ending[tick].plays = max(ending[tick].plays, 2 if closing == len(symbol) else closing + 1)
        if symbol == "||" and tick in ending:
            ending[tick].signs |= {DOUBLE_BAR}
        if opening and tick in starting:
            starting[tick].opens_repeat = True
    for tick, name in sections.items():
        if tick in starting:
            starting[tick].section = name
    _mark_endings(measures, endings, {tick for tick, _ in drawn})


def _mark_endings(measures: list[Measure], endings: dict[int, frozenset[int]], stops: set[int]) -> None:
    """An ending runs to the next, or to a barline that is not plain. The last may well have neither."""
    stops = stops | set(endings)
    before = range(0)
    for index, measure in enumerate(measures):
        if measure.start in endings:
            last = next((at for at in range(index, len(measures)) if measures[at].end in stops), None)
            bars = range(index, len(measures) if last is None else last + 1)
            if before and before.stop == index and measures[bars[-1]].end not in endings:
                fine = next((at + 1 - index for at in bars if FINE in measures[at].signs), 0)
                bars = bars[: fine or len(before)]
            for at in bars:
                measures[at].endings = endings[measure.start]
            before = bars
