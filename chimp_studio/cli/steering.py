"""The arguments that steer the model, which `compose` and `harmonize` share."""

import argparse
import random
import re
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from chimp_studio.cli import files
from chimp_studio.cli.options import add_draws, between
from chimp_studio.cli.places import PLACE, parse_span, parse_voices
from chimp_studio.corpus.limits import LEAST_COPY, CopyLimits
from chimp_studio.document import limits, links, markings, pins
from chimp_studio.document.project import Project
from chimp_studio.document.revising import with_controls, with_score
from chimp_studio.errors import InputError
from chimp_studio.harmony.chords import parse_chord
from chimp_studio.models.controls import MODELS, ORDERS, Ban, Controls, Link, Passage
from chimp_studio.models.costs import DEFAULT_STYLE, built_in_costs
from chimp_studio.music import (
    CADENCES,
    FOREVER,
    PITCHES,
    QUARTER,
    Choir,
    Key,
    Note,
    Region,
    Score,
    parse_pitch,
)

_SLIDER = r"[-+]?(?:\d+\.?\d*|\.\d+)"


def add_copy_limits(parser: argparse._ActionsContainer, least: int = LEAST_COPY) -> None:
    parser.add_argument(
        "--max-copy",
        type=between(least, 1000),
        metavar="N",
        help="the longest run of notes, chords or words",
    )
    parser.add_argument("--max-chords", type=between(3, 1000), metavar="N", help="the same, for chords alone")
    styles = ", ".join(built_in_costs())
    parser.add_argument("--style", metavar="NAME|FILE", help=f"{styles}, or a style made by `train`")


def with_copy_limits(controls: Controls, arguments: argparse.Namespace) -> Controls:
    most = CopyLimits(*[arguments.max_copy] * 3) if arguments.max_copy else controls.max_copy
    style = chosen_style(arguments.style) if arguments.style else controls.style
    if style and style not in built_in_costs() and not Path(style).is_file():
        print(f"The style “{Path(style).name}” is missing, so Bach’s is used.", file=sys.stderr)
    return replace(controls, max_copy=most._replace(voices=arguments.max_chords or most.voices), style=style)


def chosen_style(text: str) -> str | None:
    """As the controls hold it: nothing for the default, a built-in style's name, or a file's whole path."""
    if (name := text.lower()) in built_in_costs():
        return None if name == DEFAULT_STYLE else name
    if not Path(text).is_file():
        raise InputError(
            f"There is no style file “{text}”; the built-in styles are {', '.join(built_in_costs())}."
        )
    return str(Path(text).resolve())


def add_steering(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--choir", type=Choir.parse, help="such as SAB, TTBB or “Trebles=C4-G5,Men=A2-D4”")
    parser.add_argument("--voice", help="who sings the tune, such as tenor or S2")
    add_draws(parser)
    group = parser.add_argument_group("steering (a SPAN is 3, 3-4, 3:2 or 3:2-4:1, both ends included)")
    for name, (_, _, shape, job) in _DIRECTIONS.items():
        group.add_argument(f"--{name}", action="append", default=[], metavar=shape, help=job)
    group.add_argument("--tempo", type=between(10.0, 400.0), metavar="N", help="quarter notes a minute")
    # Bytes that the terminal's encoding does not explain could be written to no file.
    group.add_argument(
        "--title", type=lambda text: text.encode(errors="surrogateescape").decode(errors="replace")
    )
    group = parser.add_argument_group("the model")
    group.add_argument("--model", choices=MODELS)
    group.add_argument(
        "--order", type=between(ORDERS[0], ORDERS[-1]), metavar="K", help="for chimp and comp (default: 3)"
    )
    group.add_argument("--likeliest", action="store_true", help="the likeliest solution, not a random one")
    group.add_argument("--pulse", type=between(0.5, 6.0), metavar="QUARTERS", help="from chord to chord")
    add_copy_limits(group)
    group.add_argument(
        "--style-weight", type=between(0.0, 1.0), metavar="W", help="of a trained style (default: 0.7)"
    )


def first_seed(arguments: argparse.Namespace) -> int:
    if arguments.seed is None:
        arguments.seed = random.SystemRandom().randrange(1_000_000)
        print(f"Seed {arguments.seed}.", file=sys.stderr)
    return int(arguments.seed)


def with_settings(project: Project, arguments: argparse.Namespace) -> Project:
    """Apply the arguments that name no place in the piece."""
    given = {name: getattr(arguments, name) for name in ("model", "order", "style_weight")}
    given["pulse"] = arguments.pulse and round(arguments.pulse * QUARTER)
    if given["pulse"] and all(bar.meter.bar_ticks % given["pulse"] for bar in project.score.bars):
        raise InputError(f"A pulse of {arguments.pulse:g} quarters does not divide the bar.")
    project = replace(project, controls=with_copy_limits(project.controls, arguments))
    project = with_controls(project, **{name: value for name, value in given.items() if value is not None})
    if arguments.title is not None:
        project = with_score(project, title=arguments.title)
    return markings.set_tempo(project, arguments.tempo).project if arguments.tempo else project


def with_directions(project: Project, arguments: argparse.Namespace) -> tuple[Project, list[Region]]:
    """Apply the pins and other directions; also returns the regions that they touch."""
    _refuse_conflicting_pins(arguments.pin, project.score)
    regions = []
    for name, (apply, *_) in _DIRECTIONS.items():
        for fields in _given(arguments, name):
            edit = apply(project, *fields)
            project = edit.project
            regions += [edit.region] if edit.region else []
            if edit.notice:
                print(edit.notice, file=sys.stderr)
    return project, regions


def chosen_choir(choir: Choir, arguments: argparse.Namespace) -> tuple[Choir, int | None]:
    """The choir and the tune's voice that are asked for. Ranges come first, since they decide its octave."""
    choir = arguments.choir or choir
    for voices, *ends in _given(arguments, "range"):
        for voice in parse_voices(voices, choir):
            choir = choir.with_range(voice, *sorted(map(_pitch, ends)))
    return choir, files.one_voice(choir, arguments.voice) if arguments.voice else None


def _given(arguments: argparse.Namespace, name: str) -> Iterator[tuple[str, ...]]:
    _, pattern, shape, _ = _DIRECTIONS[name]
    for text in getattr(arguments, name.replace("-", "_")):
        match = re.fullmatch(pattern, text.strip(), re.IGNORECASE)
        if not match:
            raise InputError(f"“{text}” does not fit --{name} {shape}.")
        yield match.groups()


def _refuse_conflicting_pins(texts: list[str], score: Score) -> None:
    struck: dict[tuple[int, int], tuple[str, Note]] = {}
    for text in texts:
        voice, note = pins.parse_pin(text, score)
        rival, other = struck.setdefault((voice, note.start), (text, note))
        if other.pitch != note.pitch:
            raise InputError(f"The pins {rival} and {text} contradict each other.")
    # A later pin cuts an earlier one short, and never covers it.
    texts.sort(key=lambda text: pins.parse_pin(text, score)[1].start)


def _pin(project: Project, text: str) -> pins.Edit:
    return pins.pin_note(project, *pins.parse_pin(text, project.score))


def _key(project: Project, span: str, name: str) -> pins.Edit:
    region = parse_span(span, project.score)
    return pins.Edit("Change key", markings.with_key(project, region, Key.parse(name)), region)


def _fermata(project: Project, place: str) -> pins.Edit:
    return markings.end_phrase(project, pins.parse_place(place, project.score))


def _cadence(project: Project, place: str, cadence: str) -> pins.Edit:
    region = parse_span(place, project.score)
    ends = project.score.phrases_within(region.start, region.end)
    if not ends:
        raise InputError(f"No phrase ends at {place}; add --fermata BAR:BEAT to end one there.")
    return markings.set_cadence(project, ends[-1], cadence.lower())


def _chord(project: Project, span: str, name: str) -> pins.Edit:
    region = parse_span(span, project.score)
    parse_chord(name, project.score.key_at(region.start))
    if ":" in span and "-" not in span and (phrase := markings.phrase_ending(project.score, region.start)):
        region = region._replace(end=phrase.end)
    return markings.pin_chord(project, region, name)


def _pitch(name: str) -> int:
    pitch = parse_pitch(name).pitch
    if pitch not in PITCHES:
        raise InputError(f"{name} is not between A0 and C8.")
    return pitch


def _forbid(project: Project, voices: str, span: str | None, name: str) -> pins.Edit:
    start, end = parse_span(span, project.score)[:2] if span else (0, FOREVER)
    bans = [Ban(start, end, voice, _pitch(name)) for voice in parse_voices(voices, project.score.choir)]
    return limits.forbid(project, bans)


def _range(project: Project, voice: str, lowest: str, highest: str) -> pins.Edit:
    for each in parse_voices(voice, project.score.choir):
        project = limits.set_range(project, each, _pitch(lowest), _pitch(highest)).project
    return pins.Edit("Change range", project, project.score.region())


def _link(project: Project, span: str, place: str, voices: str | None, semitones: str | None) -> pins.Edit:
    start, end, _ = parse_span(span, project.score)
    copy = parse_span(place, project.score).start
    linked = parse_voices(voices, project.score.choir)
    return links.add_link(project, Link(start, copy, end - start, linked, int(semitones or 0)))


def _slider(name: str) -> Callable[..., pins.Edit]:
    def slide(project: Project, span: str | None, value: str) -> pins.Edit:
        if abs(float(value)) > 1:
            raise InputError(f"--{name} runs from -1 to 1.")
        controls, (start, end, _) = project.controls, parse_span(span, project.score)
        manner = (controls.manner_at(start) if span else controls.manner)._replace(**{name: float(value)})
        change = (
            {"passages": (*controls.passages, Passage(start, end, manner))} if span else {"manner": manner}
        )
        return pins.Edit("Change manner", with_controls(project, **change))

    return slide


# In the order that they are applied: what to call, the argument's pattern and shape, and its help.
_DIRECTIONS: dict[str, tuple[Callable[..., pins.Edit], str, str, str]] = {
    "key-in": (_key, r"([^=]+)=(.+)", "SPAN=KEY", "another key for these bars"),
    "fermata": (_fermata, rf"({pins.PLACE_PATTERN})", "BAR:BEAT", "end a phrase there"),
    "pin": (_pin, r"(.+)", "S:3:2.5=F#4", "voice, bar, beat and pitch or rest; add :2 for two beats"),
    "chord": (_chord, r"([^=]+)=(.+)", "SPAN=CHORD", "such as 3:1=V7 or 4=Gm/Bb"),
    "cadence": (_cadence, rf"({PLACE})=({'|'.join(CADENCES)})", "BAR=KIND", ", ".join(CADENCES)),
    "forbid": (_forbid, r"([^:=]+)(?::([^=]+))?=(.+)", "VOICES[:SPAN]=PITCH", "such as S=G5 or AT:3-4=B3"),
    "range": (_range, r"([^=]+)=([^-]+)-(.+)", "VOICE=LOW-HIGH", "such as T=D3-F4"),
    "link": (
        _link,
        rf"([^=]+)=({PLACE})(?:,([^\W\d][^,]*))?(?:,([-+]?(?:2[0-4]|1?\d)))?",
        "SPAN=BAR[,VOICES][,SEMITONES]",
        "repeat a span, such as 1-2=5 or 1-2=5,S,+2",
    ),
    "adventure": (_slider("adventure"), rf"(?:([^=]+)=)?({_SLIDER})", "[SPAN=]X", "-1 safe to 1 adventurous"),
    "ornament": (_slider("ornament"), rf"(?:([^=]+)=)?({_SLIDER})", "[SPAN=]X", "-1 plain hymn to 1 florid"),
}
