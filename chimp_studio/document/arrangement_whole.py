"""Joins an arrangement's sections into one long score, to be played, printed or exported."""

from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from chimp_studio.compose.arranging.forces import DESCANT_VOICE, TWO_HANDS, is_sung, singers, treatment_for
from chimp_studio.compose.arranging.plans import NOBODY
from chimp_studio.compose.recasting import fitted
from chimp_studio.document.arrangement import choir_of, sections_of, strips_by_name, titles, with_credits
from chimp_studio.document.mixer import ChannelStrip
from chimp_studio.document.project import Project, Section
from chimp_studio.music import Bar, Choir, Line, Note, Score, Syllable, Voice
from chimp_studio.music.choir import DESCANT, KEYBOARD
from chimp_studio.music.score import Heading

# A score's tuples of marks, each with its tick first. Of the changes, one that changes nothing is left out.
MARKS = ("phrases", "chords", "figures", "signs", "directions", "own_words")
CHANGES = ("keys", "tempos")


class Placing(NamedTuple):
    """A section's bars in the whole, and the tick there of its own tick 0."""

    bars: tuple[Bar, ...]
    offset: int


def placings(scores: list[Score]) -> list[Placing]:
    """A last bar and the next pickup make up a bar between them, with rests if they must."""
    leads, tails = [0] * len(scores), [0] * len(scores)
    for at, (before, after) in enumerate(pairwise(scores)):
        last, pickup = before.bars[-1], after.bars[0]
        reached = last.offset(last.end) % last.meter.bar_ticks
        if 0 < reached <= pickup.skipped and last.meter == pickup.meter:
            tails[at] = pickup.skipped - reached
        else:
            tails[at], leads[at + 1] = -reached % last.meter.bar_ticks, pickup.skipped
    placed, start = [], 0
    for score, lead, tail in zip(scores, leads, tails, strict=True):
        bars = [bar._replace(start=bar.start + start + lead) for bar in score.bars]
        bars[0] = Bar(start, bars[0].duration + lead, bars[0].meter, bars[0].skipped - lead)
        bars[-1] = bars[-1]._replace(duration=bars[-1].duration + tail)
        placed.append(Placing(tuple(bars), start + lead))
        start = bars[-1].end
    return placed


def whole(project: Project) -> Project:
    """Any other project is its own whole. The sections are taken as they stand, even if some are `behind`."""
    if not project.arrangement:
        return project
    sections, choir = sections_of(project), choir_of(project.arrangement)
    performers = _performers(sections, choir)
    places = placings([section.score for section in sections])
    lines: dict[str, Line] = {voice.name: () for voice in performers}
    marks: dict[str, list[Any]] = {name: [] for name in (*MARKS, *CHANGES)}
    words, headings = list[Syllable](), list[Heading]()
    for section, (bars, offset), title in zip(sections, places, titles(project), strict=True):
        score, treatment = _as_performed(section, choir), treatment_for(section.kind, choir)
        parts = {voice.name: line for voice, line in zip(score.choir, score.voices, strict=True)}
        unison = _unison(score, choir, singers(treatment.singers, choir)) if not is_sung(score.choir) else {}
        for name, line in (parts | unison).items():
            if name in lines:
                lines[name] += _later(line, offset)
        for name, found in marks.items():
            for mark in getattr(score, name):
                if name in MARKS:
                    found.append(_at(mark, mark[0] + offset))
                elif not found or found[-1][1:] != mark[1:]:
                    found.append(_at(mark, mark[0] + offset if mark[0] else bars[0].start))
        words += (
            _at(each, each.tick + offset)
            for verse in score.verses[:1]
            for each in verse
            if each.tick < score.length
        )
        lead = next(iter(unison), score.choir[score.tune].name)
        headings.append(
            Heading(bars[0].start, title, list(lines).index(lead) if lead in lines else 0, bool(unison))
        )
    score = Score(
        tuple(bar for place in places for bar in place.bars),
        tuple(lines.values()),
        verses=(tuple(words),) if words else (),
        choir=performers,
        tune=list(lines).index(choir[project.arrangement.stanza[0].score.tune].name),
        headings=tuple(headings),
    )
    timed: dict[str, Any] = {name: tuple(found) for name, found in marks.items()}
    known = strips_by_name(project)
    strips = tuple(known.get(voice.name, ChannelStrip(0)) for voice in performers)
    strips = tuple(
        s._replace(sung=s.sung and v.role != KEYBOARD) for v, s in zip(performers, strips, strict=True)
    )
    return Project(
        with_credits(replace(score, **timed), project.score),
        replace(project.controls, bans=(), links=(), passages=()),
        replace(project.words, hints=()),
        replace(project.mixer, strips=strips),
    )


def _performers(sections: tuple[Section, ...], choir: Choir) -> Choir:
    """From the top of the page down, each group on staves of its own."""
    roles = {voice.role for section in sections for voice in section.score.choir}
    groups = ((DESCANT_VOICE,) * (DESCANT in roles), choir.voices, TWO_HANDS.voices * (KEYBOARD in roles))
    voices: list[Voice] = []
    for group in groups:
        above = voices[-1].staff + 1 if voices else 0
        taken = {voice.name for voice in choir} if group is not choir.voices else ()
        voices += (voice._replace(staff=voice.staff + above) for voice in group if voice.name not in taken)
    return Choir(tuple(voices))


def _as_performed(section: Section, choir: Choir) -> Score:
    """The singers pause after a verse. The chords that a link was written to are not printed."""
    score = section.score
    if treatment_for(section.kind, choir).singers == NOBODY:
        return replace(score, chords=(), verses=())
    if score.runs_on or not score.phrases:
        return score
    return replace(score, phrases=(*score.phrases[:-1], score.phrases[-1]._replace(fermata=True)))


def _unison(score: Score, choir: Choir, voices: tuple[int, ...]) -> dict[str, Line]:
    """All the women sing the tune in one octave, and all the men in one."""
    highest = {choir[voice].clef == "treble": choir[voice] for voice in reversed(voices)}
    tunes = {treble: _fitted(score.voices[score.tune], voice) for treble, voice in highest.items()}
    return {choir[voice].name: tunes[choir[voice].clef == "treble"] for voice in voices}


def _at(mark: Any, tick: int) -> Any:
    return mark._make((tick, *mark[1:]))


# While the music plays, the lines that an edit leaves alone are then not sent to the player again.
_fitted = lru_cache(maxsize=64)(fitted)


@lru_cache(maxsize=512)
def _later(line: Line, ticks: int) -> Line:
    return tuple(Note(note.start + ticks, *note[1:]) for note in line)
