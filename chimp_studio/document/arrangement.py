"""Finding one's way in an arrangement: its plan, its titles, and opening a section. It writes no note."""

from dataclasses import replace
from itertools import accumulate

from chimp_studio.compose.arranging.forces import treatment_for
from chimp_studio.compose.arranging.plans import TREATMENTS, Planned
from chimp_studio.document.mixer import SOUNDS, ChannelStrip
from chimp_studio.document.pins import Edit
from chimp_studio.document.project import Arrangement, Project, Section
from chimp_studio.music import Choir, Score
from chimp_studio.music.choir import DESCANT, KEYBOARD
from chimp_studio.music.score import CREDITS

_DRUMS = 9  # General MIDI's channel


def choir_of(arrangement: Arrangement) -> Choir:
    return arrangement.stanza[0].score.choir


def sections_of(project: Project) -> tuple[Section, ...]:
    """With the open one as it is now. A piece that is not arranged has none."""
    if not (arrangement := project.arrangement):
        return ()
    sections, at = arrangement.sections, arrangement.open
    return (*sections[:at], from_project(sections[at], project), *sections[at + 1 :])


def as_project(section: Section) -> Project:
    """So that any edit can be made to it."""
    project = Project(section.score, section.controls, takes=section.takes)
    return replace(project, words=replace(project.words, hints=section.hints)) if section.hints else project


def from_project(section: Section, project: Project) -> Section:
    return replace(
        section,
        score=project.score,
        controls=project.controls,
        takes=project.takes,
        hints=project.words.hints,
    )


def plan_of(arrangement: Arrangement) -> list[Planned]:
    return [Planned(s.kind, s.refrain, s.semitones, at) for at, s in enumerate(arrangement.sections)]


def verse_numbers(plan: list[Planned]) -> list[int]:
    """For each section, how many verses come before it."""
    return list(accumulate((each.is_verse for each in plan), initial=0))[:-1]


def titles(project: Project) -> list[str]:
    """Such as "Verse 3: harmony with descant"."""
    if not (arrangement := project.arrangement):
        return []
    found, numbers = [], verse_numbers(plan_of(arrangement))
    for section, number in zip(sections_of(project), numbers, strict=True):
        score, how = section.score, treatment_for(section.kind, choir_of(arrangement)).title
        if section.kind == "tenor":
            how = f"tune in the {score.choir[score.tune].name}"
        if not TREATMENTS[section.kind].verse:
            found.append(how.capitalize())
        else:
            found.append(f"Refrain: {how}" if section.refrain else f"Verse {number + 1}: {how}")
    return found


def row_title(project: Project, row: int) -> str:
    """What a row of the open score's words is called."""
    if not (arrangement := project.arrangement):
        return f"Verse {row + 1}"
    plan = plan_of(arrangement)
    if plan[arrangement.open].is_verse:
        return f"Verse {verse_numbers(plan)[arrangement.open] + row + 1}"
    return "Refrain" if plan[arrangement.open].refrain else "Words"


def strips_by_name(project: Project) -> dict[str, ChannelStrip]:
    """The settings of every voice that has been open. To choose the singers, or give them up, is for all."""
    strips = dict(project.arrangement.strips if project.arrangement else ())
    sung = {strip.sung for strip in project.mixer.strips}
    if len(sung) == 1 and sung != {
        strips[voice.name].sung for voice in project.score.choir if voice.name in strips
    }:
        strips = {name: strip._replace(sung=True in sung) for name, strip in strips.items()}
    return strips | {
        v.name: strip for v, strip in zip(project.score.choir, project.mixer.strips, strict=True)
    }


def opened(project: Project, arrangement: Arrangement, index: int) -> Project:
    """The project with this arrangement, and one of its sections for its score."""
    section, strips = arrangement.sections[index], strips_by_name(project)
    score = with_credits(section.score, project.score)
    like = project.mixer.strips[project.score.tune]
    for voice in (voice for each in arrangement.sections for voice in each.score.choir):
        if voice.name not in strips:
            taken = {strip.channel for strip in strips.values()} | {_DRUMS}
            channel = next((number for number in range(16) if number not in taken), like.channel)
            program = SOUNDS["organ"] if voice.role == KEYBOARD else like.program
            strips[voice.name] = ChannelStrip(channel, program, sung=like.sung)
    return Project(
        score,
        section.controls,
        replace(project.words, hints=section.hints),
        replace(project.mixer, strips=tuple(strips[voice.name] for voice in score.choir)),
        section.takes,
        replace(arrangement, open=index, strips=tuple(strips.items())),
    )


def open_section(project: Project, index: int) -> Project:
    """The project must not be `behind`."""
    assert project.arrangement
    return opened(project, replace(project.arrangement, sections=sections_of(project)), index)


def with_credits(score: Score, like: Score) -> Score:
    credits = {name: getattr(like, name) for name in CREDITS}
    same = all(getattr(score, name) == value for name, value in credits.items())
    return score if same else replace(score, **credits)


def behind(project: Project) -> bool:
    """Whether the open section has changed in something that the others have yet to follow."""
    if not (arrangement := project.arrangement):
        return False
    old, new = arrangement.sections[arrangement.open].score, project.score
    return old is not new and _shared(old) != _shared(new)


def _shared(score: Score) -> tuple[object, ...]:
    names = [voice.name for voice in score.choir]
    words = score.verses, score.own_words
    return score.voices[score.tune], score.bars, score.keys, score.phrases, score.tempos, words, names


def confined(before: Project, edit: Edit) -> Edit:
    """An edit to the descant alone leaves the harmony under it as it is."""
    old, new = before.score, edit.project.score
    if not edit.region or new.choir[0].role != DESCANT:
        return edit
    bans = set(edit.project.controls.bans) - set(before.controls.bans)
    touched = new.voices[0] is not old.voices[0] or new.choir[0] != old.choir[0] or bans
    others = replace(new, voices=(old.voices[0], *new.voices[1:]), choir=old.choir) == old
    if touched and others and new.choir.voices[1:] == old.choir.voices[1:] and not any(b.voice for b in bans):
        return edit._replace(region=edit.region._replace(voices=(0,)))
    return edit


def notices(project: Project) -> list[str]:
    """What a musician would want to know of how the words and the plan fit each other."""
    assert project.arrangement
    words = project.arrangement.stanza[0].score.verses
    sung = sum(each.is_verse for each in plan_of(project.arrangement))
    if len(set(words[:sung])) < len(words[:sung]):
        return ["The plan has more verses than the words, so these begin again."]
    if left := len(set(words[sung:]) - set(words[:sung])):
        return [f"The plan leaves {left} of the {len(set(words))} stanzas of the words unsung."]
    return []
