"""Edits to what stands above the notes: phrase ends, cadences, chords, keys and tempo."""

from chimp_studio.document.pins import Edit
from chimp_studio.document.project import Project
from chimp_studio.document.revising import sounding_region, with_score
from chimp_studio.music import ChordPin, Key, KeyChange, PhraseEnd, Region, Score, Tempo, note_at
from chimp_studio.music.score import marks_between


def beat_at(score: Score, tick: int) -> Region:
    """The beat that holds a tick, or the nearest one."""
    tick = min(max(tick, 0), score.length - 1)
    bar = score.bar_at(tick)
    beat = bar.meter.beat_ticks
    start = tick - bar.offset(tick) % beat
    return score.region(max(start, bar.start), min(start + beat, bar.end))


def phrase_ending(score: Score, tick: int) -> PhraseEnd | None:
    """The phrase end whose last chord holds a tick."""
    return next(iter(score.phrases_within(tick, tick + 1)), None)


def phrase_around(score: Score, tick: int) -> tuple[Region, PhraseEnd | None]:
    """The span of the phrase that holds a tick, and its end if it has one."""
    start = max((phrase.end for phrase in score.phrases if phrase.end <= tick), default=0)
    end = next((phrase for phrase in score.phrases if phrase.end > tick), None)
    return score.region(start, min(end.end, score.length) if end else score.length), end


def end_phrase(project: Project, tick: int, old: PhraseEnd | None = None) -> Edit:
    """Put a fermata on the beat at `tick`, or move `old` there. It lasts as long as the melody's note."""
    score = project.score
    beat = beat_at(score, tick)
    note = note_at(score.voices[score.tune], beat.start)
    start, end = beat.start, beat.end
    if note and note.start <= start and note.end >= end and (note.pinned or note.start == start):
        start, end = note.start, note.end
    phrase = (
        old._replace(tick=start, duration=end - start, syllables=None)
        if old
        else PhraseEnd(start, end - start)
    )
    others = [p for p in score.phrases if p != old and (p.end <= start or p.tick >= end)]
    if old:
        start, end = min(start, old.tick), max(end, old.end)
    edited = with_score(project, phrases=tuple(sorted([*others, phrase], key=lambda p: p.tick)))
    return Edit("Move fermata" if old else "Add fermata", edited, _approach(score, start, end))


def remove_phrase_end(project: Project, phrase: PhraseEnd) -> Edit:
    phrases = tuple(other for other in project.score.phrases if other != phrase)
    return Edit(
        "Remove fermata", with_score(project, phrases=phrases), project.score.region(phrase.tick, phrase.end)
    )


def set_cadence(project: Project, phrase: PhraseEnd, cadence: str | None) -> Edit:
    region = _approach(project.score, phrase.tick, phrase.end) if cadence else None
    return Edit("Pin cadence", _with_phrase(project, phrase, phrase._replace(cadence=cadence)), region)


def set_hold(project: Project, phrase: PhraseEnd, fermata: bool) -> Edit:
    return Edit("Change fermata", _with_phrase(project, phrase, phrase._replace(fermata=fermata)))


def chord_span(score: Score, tick: int) -> Region:
    """Where a chord typed here begins: on this beat, or on the last chord of a phrase."""
    phrase = phrase_ending(score, tick)
    span = score.region(phrase.tick, min(phrase.end, score.length)) if phrase else beat_at(score, tick)
    pin = score.chord_pin_at(tick)
    if pin and pin.tick >= span.start:
        return score.region(pin.tick, min(pin.tick + pin.duration, score.length))
    later = [other.tick for other in marks_between(score.chords, tick + 1, span.end)]
    return span._replace(end=min([span.end, *later]))


def held_on(score: Score, span: Region) -> Region:
    """A chord symbol holds until the next pinned chord, or else to the end of its phrase."""
    end = max(span.end, phrase_around(score, span.start)[0].end)
    return span._replace(end=next((pin.tick for pin in marks_between(score.chords, span.end, end)), end))


def pin_chord(project: Project, span: Region, text: str) -> Edit:
    """Pin a numeral or symbol over a span; with no text, release it. Chords keep what they had outside it."""
    text, score = text.strip(), project.score
    kept = [ChordPin(span.start, span.end - span.start, text)] if text else []
    for pin in score.chords:
        end = pin.tick + pin.duration
        outside = (pin.tick, min(end, span.start)), (max(pin.tick, span.end), end)
        kept += (ChordPin(first, last - first, pin.text) for first, last in outside if first < last)
    pins = tuple(sorted(kept))
    edited = project if pins == score.chords else with_score(project, chords=pins)
    if not text:
        return Edit("Release chord", edited)
    return Edit("Pin chord", edited, sounding_region(score, span.start, span.end))


def with_key(project: Project, span: Region, key: Key) -> Project:
    score = project.score
    changes = [change for change in score.keys if not span.start <= change.tick <= span.end]
    changes.append(KeyChange(span.start, key))
    if span.end < score.length:
        changes.append(KeyChange(span.end, score.key_at(span.end)))
    changes.sort()
    return with_score(
        project, keys=tuple(c for i, c in enumerate(changes) if i == 0 or c.key != changes[i - 1].key)
    )


def set_tempo(project: Project, quarters_per_minute: float) -> Edit:
    """Set the opening tempo; later changes keep their proportion to it."""
    tempos = project.score.tempos
    ratio = quarters_per_minute / tempos[0].quarters_per_minute
    scaled = tuple(Tempo(tick, min(max(round(old * ratio, 3), 4), 1000)) for tick, old in tempos)
    return Edit("Change tempo", with_score(project, tempos=scaled))


def _with_phrase(project: Project, old: PhraseEnd, new: PhraseEnd) -> Project:
    return with_score(
        project, phrases=tuple(new if phrase == old else phrase for phrase in project.score.phrases)
    )


def _approach(score: Score, start: int, end: int) -> Region:
    """A cadence takes in the two chords before its last."""
    return score.region(max(0, start - 2 * score.bar_at(start).meter.beat_ticks), min(end, score.length))
