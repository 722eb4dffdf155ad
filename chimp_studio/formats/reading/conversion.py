"""Makes a project of a sheet: a choir's pinned voices, and a report of what that left out or moved."""

from dataclasses import replace
from itertools import groupby, pairwise

from chimp_studio.document.project import Project
from chimp_studio.errors import InputError
from chimp_studio.formats.options import Choices, ImportOffer, Opened
from chimp_studio.formats.reading import assignment, markings, octaves
from chimp_studio.formats.reading.assignment import Assigned
from chimp_studio.formats.reading.barring import bars_of
from chimp_studio.formats.reading.directions import StaffVoices, directions_of
from chimp_studio.formats.reading.figures import figures
from chimp_studio.formats.reading.own_words import own_words_of
from chimp_studio.formats.reading.parts import Part, Scoring, scoring
from chimp_studio.formats.reading.repeats import playing_order, signs_tell, written_place
from chimp_studio.formats.reading.separation import join_ties
from chimp_studio.formats.reading.sheet import Sheet, limit_bars
from chimp_studio.formats.reading.unfolding import limit_performance, unfolded
from chimp_studio.formats.reading.verses import verses_of
from chimp_studio.formats.refusals import Unreadable
from chimp_studio.harmony.keyfinding import find_key, find_keys
from chimp_studio.harmony.spelling import spell
from chimp_studio.music import PITCHES, REST, Bar, Choir, Key, KeyChange, Line, Note, Score, position
from chimp_studio.music.repeats import DOUBLE_BAR, Measure, signs_of
from chimp_studio.music.validation import LONGEST_BAR

_NO_SIGNATURE = Key(99)  # favours none of the real ones
_FEWEST_FOR_A_MODE = 12  # notes


def convert(sheet: Sheet, choices: Choices) -> Opened:
    sheet.report.place = ""
    sheet, has_repeats = _performed(sheet, choices)
    parts, bars = _parts(sheet), bars_of(sheet)
    choir, named = whole = scoring(sheet, parts, choices.choir)
    numbers = _chosen(sheet, parts, whole, choices.parts)
    chosen = [parts[number - 1] for number in numbers]
    theirs = Scoring(choir, [named[number - 1] for number in numbers])
    assigned = assignment.assign(chosen, theirs, in_order=choices.parts is not None)
    _report_surplus(sheet, chosen, assigned, bars)
    alone = len(assigned) == 1
    if alone:
        assigned = _placed_tune(sheet, assigned, theirs, choices)
    tune = assignment.leading_voice(assigned)
    if sheet.record and sheet.record.choir == choir and choices.parts is None and choices.voice is None:
        tune = sheet.record.tune
    lines, moved = octaves.fitted(sheet, assigned, choir, choices)
    length = bars[-1].end
    tune_first = sorted(chosen, key=lambda part: tune not in assigned or part is not assigned[tune][1])
    verses, lower = verses_of(sheet, [part.staff for part in tune_first], length)
    score = Score(
        bars,
        tuple(_with_rests(lines.get(each, ()), length) for each in choir.indices),
        tempos=markings.tempos(sheet, length),
        verses=verses,
        signs=tuple(
            s for s in signs_of(sheet.measures) if 0 <= s.inside < length and s[:2] != (length, DOUBLE_BAR)
        ),
        title=sheet.title,
        choir=choir,
        tune=tune,
    )
    score, singers = replace(score, **sheet.credits), StaffVoices(assigned)  # type: ignore[arg-type]
    score = replace(score, keys=_keys(sheet, score), phrases=markings.phrases(chosen, score))
    score = replace(score, chords=markings.chords(sheet, score), voices=_spelled(score))
    score = replace(score, figures=figures(sheet, score))
    score = replace(score, own_words=own_words_of(sheet, lower, singers, score))
    score = markings.paced(sheet, replace(score, directions=directions_of(sheet, singers, score)))
    made = Choices(
        choices.tune or 1,
        numbers,
        min(lines) if alone else None,
        moved,
        choices.repeats,
        choir,
        sheet.encoding,
        choices.keep_signs,
    )
    offer = ImportOffer(
        sheet.tunes,
        tuple(map(str, parts)),
        made,
        crowded=sum(part.lines for part in parts) > len(choir) and len(parts) > 1,
        misfit=len(lines) < len(choir) and octaves.is_out_of_range(sheet, lines, choir),
        has_repeats=has_repeats,
    )
    return Opened(Project(score), tuple(sheet.report.sentences()), offer)


def _performed(sheet: Sheet, choices: Choices) -> tuple[Sheet, bool]:
    """The sheet with its repeats kept, written out or left out, and whether it has any."""
    order = playing_order(sheet)
    repeats = order != list(range(len(sheet.measures)))
    if not (repeats and choices.repeats):
        if repeats:
            sheet.report.remark("Repeat signs were left out, and every bar is taken once.")
        plain = [Measure(m.start, m.duration, m.meter, signs=m.signs & {DOUBLE_BAR}) for m in sheet.measures]
        return replace(sheet, measures=plain), repeats
    limit_performance(sheet, order)
    if choices.keep_signs and signs_tell(sheet, order):
        return sheet, True
    sheet.report.remark("Repeats were written out.")
    for index in sorted(set(range(len(sheet.measures))) - set(order)):
        place = written_place(sheet.measures, index)
        sheet.report.leave_out("bar that no repeat or jump leads to", place=place)
    return unfolded(sheet, order), True


def _parts(sheet: Sheet) -> list[Part]:
    length = sheet.measures[-1].end if sheet.measures else 0
    limit_bars(length // LONGEST_BAR)
    for staff in sheet.staves:
        for layer in staff.layers.values():
            kept = [t for t in layer if t.start < length and (t.pitch in PITCHES or t.pitch == REST)]
            sheet.report.leave_out(
                "note beyond the piano’s range or the last barline", len(layer) - len(kept)
            )
            layer[:] = (t if t.end <= length else t._replace(duration=length - t.start) for t in kept)
        join_ties(staff)
    parts = [Part(staff) for staff in sheet.staves if staff.layers]
    if not parts:
        raise Unreadable("holds only drums" if sheet.report.left_out["drum note"] else "holds no notes")
    return parts


def _chosen(
    sheet: Sheet, parts: list[Part], whole: Scoring, asked: tuple[int, ...] | None
) -> tuple[int, ...]:
    if asked == ():
        raise Unreadable("needs at least one part to be chosen")
    numbers = asked or tuple(index + 1 for index in assignment.default_parts(parts, whole))
    if len(set(numbers)) < len(numbers) or not all(1 <= number <= len(parts) for number in numbers):
        listed = "; ".join(f"{number} {part}" for number, part in enumerate(parts, 1))
        raise Unreadable(f"has these parts, and each can be chosen once: {listed}")
    if spare := [f"{number} {part}" for number, part in enumerate(parts, 1) if number not in numbers]:
        sheet.report.remark(f"Parts left out: {'; '.join(spare)}.")
    return numbers


def _report_surplus(sheet: Sheet, chosen: list[Part], assigned: Assigned, bars: tuple[Bar, ...]) -> None:
    kept = {(note.start, note.pitch) for line, _ in assigned.values() for note in line}
    for tick, _ in sorted({(tone.start, tone.pitch) for part in chosen for tone in part.tones} - kept):
        sheet.report.leave_out("note that no voice was free to sing", place=f"bar {position(bars, tick)[0]}")


def _placed_tune(sheet: Sheet, assigned: Assigned, theirs: Scoring, choices: Choices) -> Assigned:
    """A lone tune, in the voice that is to sing it."""
    ((voice, sung),) = assigned.items()
    if choices.voice is not None:
        voice = _voice_asked(choices.voice, theirs.choir)
    elif choices.choir and not all(theirs.voices):
        voice = 0
    elif voice and not all(theirs.voices):
        sheet.report.remark(f"The tune lies low, so it was given to the {theirs.choir[voice].name}.")
    return {voice: sung}


def _voice_asked(voice: int | str, choir: Choir) -> int:
    if isinstance(voice, str):
        return choir.find(voice)[0]
    if voice not in choir.indices:
        raise InputError(f"The choir has only {len(choir)} voices.")
    return voice


def _with_rests(line: Line, length: int) -> Line:
    """A voice's silences are the musician's too, so they are pinned. An absent voice stays free."""
    if not line:
        return ()
    filled: list[Note] = []
    for before, note in pairwise((Note(0, 0, REST), *line, Note(length, 0, REST))):
        if before.end < note.start:
            filled.append(Note(before.end, note.start - before.end, REST, True))
        filled.append(note)
    return tuple(filled[:-1])


def _keys(sheet: Sheet, score: Score) -> tuple[KeyChange, ...]:
    given = [KeyChange(tick, key) for tick, key in sorted(sheet.keys.items()) if tick < score.length]
    changes = [next(same) for _, same in groupby(given, lambda change: change.key)]
    if not changes:
        key = find_key(replace(score, keys=(KeyChange(0, _NO_SIGNATURE),)))
        sheet.report.remark(f"The file names no key; the notes suggest {key}.")
        return (KeyChange(0, key),)
    changes[0] = changes[0]._replace(tick=0)
    if sheet.key_sure:
        return tuple(changes)
    found = find_keys(replace(score, keys=tuple(changes)), _FEWEST_FOR_A_MODE)
    return tuple(
        KeyChange(tick, markings.on_signature(written, heard.key))
        for (tick, written), heard in zip(changes, found, strict=True)
    )


def _spelled(score: Score) -> tuple[Line, ...]:
    """MIDI does not tell G sharp from A flat, so such notes are spelled as the model spells its own."""
    if any(note.spelling is not None for line in score.voices for note in line):
        return score.voices
    # A pinned accidental would be taken for the musician's choice, and followed.
    loose = replace(score, voices=tuple(tuple(Note(*note[:3]) for note in line) for line in score.voices))
    return tuple(
        tuple(n if n.pitch == REST else Note(*n[:4], spell(loose, voice, n)) for n in line)
        for voice, line in enumerate(score.voices)
    )
