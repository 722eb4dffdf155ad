"""`compose`: write a new chorale, or a new take of a project, around the pins."""

import argparse
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

from chimp_studio.cli import files, places, reading, steering
from chimp_studio.cli.options import between
from chimp_studio.compose import plan
from chimp_studio.document.choirs import left_behind, rearranged
from chimp_studio.document.project import Project
from chimp_studio.document.revising import with_controls
from chimp_studio.document.transposing import nearest_interval, transpose
from chimp_studio.errors import InputError
from chimp_studio.models.controls import Controls
from chimp_studio.music import MAX_BARS, SATB, Key, Meter, Region


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("project", nargs="?", type=Path, metavar="PROJECT", help="keep this piece’s pins")
    size = parser.add_mutually_exclusive_group()
    size.add_argument("--bars", type=between(1, MAX_BARS), metavar="N", help="full bars (default: 16)")
    size.add_argument("--meter", metavar="8.6.8.6", help="a hymn metre")
    parser.add_argument("--key", help="such as “G minor” (default: G major); a project is transposed to it")
    parser.add_argument("--time", metavar="4/4")
    parser.add_argument("--form", metavar="AABA", help="or through-composed")
    steering.add_steering(parser)
    group = parser.add_argument_group("rewriting a project")
    group.add_argument("--select", metavar="SPAN", help="rewrite only these bars")
    group.add_argument("--voices", metavar="ATB", help="rewrite only these voices")
    group.add_argument("--closeness", type=between(-1.0, 1.0), metavar="X", help="-1 far to 1 close")
    group.add_argument("--mend", action="store_true", help="change only what the new pins need")
    reading.add_reading(parser)
    files.add_writing(parser)


def run(arguments: argparse.Namespace) -> int:
    from chimp_studio.worker.parallel import run_in_parallel

    source, count = arguments.project, arguments.count
    stem = source.stem if source else "chorale"
    stems = [f"{stem}-{number:0{len(str(count))}}" for number in range(1, count + 1)] if count > 1 else [stem]
    paths = files.destinations(arguments, stems, [source] if source else [])
    run_in_parallel(
        partial(_write, _opened(arguments), arguments), list(enumerate(paths, steering.first_seed(arguments)))
    )
    return 0


def _write(opened: Project | None, arguments: argparse.Namespace, job: tuple[int, Path]) -> None:
    from chimp_studio.cli import unmet
    from chimp_studio.compose.rearrange import rearrange
    from chimp_studio.compose.takes import compose, mend

    seed, path = job
    project = with_controls(opened or _blank(arguments, seed), seed=seed % 2**31)
    project = steering.with_settings(project, arguments)
    recast = opened is not None and (arguments.choir or arguments.voice)
    if recast:
        choir, voice = steering.chosen_choir(project.score.choir, arguments)
        old, project = project, rearranged(project, *rearrange(project.score, project.controls, choir, voice))
        if notice := left_behind(old, project):
            print(f"{path.name}: {notice}", file=sys.stderr)
    project, edits = steering.with_directions(project, arguments)
    score, controls = project.score, project.controls
    if opened and (arguments.max_copy or arguments.max_chords):
        edits.append(score.region())
    if not arguments.mend and (arguments.select or arguments.voices or not recast):
        start, end, _ = places.parse_span(arguments.select, score)
        region = Region(start, end, places.parse_voices(arguments.voices, score.choir))
        closeness = controls.closeness if arguments.closeness is None else arguments.closeness
        score = compose(score, controls, region, closeness=closeness, likeliest=arguments.likeliest)
        # What is asked of other bars or voices must hold too.
        edits = [
            edit
            for edit in edits
            if edit.start < start
            or min(edit.end, score.length) > end
            or set(edit.voices) - set(region.voices)
        ]
    for edit in edits:
        score = mend(score, controls, edit)
    project = replace(project, score=score)
    files.write(project, path, arguments)
    unmet.report(project, path, arguments)


def _opened(arguments: argparse.Namespace) -> Project | None:
    unfit = (
        ("bars", "meter", "time", "form") if arguments.project else ("select", "voices", "closeness", "mend")
    )
    for name in unfit:
        if getattr(arguments, name):
            raise InputError(
                f"--{name} is for {'a new piece, not a' if arguments.project else 'rewriting a'} PROJECT."
            )
    if not arguments.project:
        return None
    project = reading.read(arguments.project, arguments)
    if arguments.key and (key := Key.parse(arguments.key)) != project.score.key:
        if key.mode != project.score.key.mode:
            raise InputError(
                f"The project is in {project.score.key}; to change its mode use --key-in SPAN=KEY."
            )
        project = transpose(project, nearest_interval(project.score.key, key), key).project
    return project


def _blank(arguments: argparse.Namespace, seed: int) -> Project:
    key, meter = Key.parse(arguments.key or "G major"), Meter.parse(arguments.time or "4/4")
    choir, voice = steering.chosen_choir(SATB, arguments)
    style = steering.chosen_style(arguments.style) if arguments.style else None
    score, links = plan.blank(
        key, meter, arguments.bars or 16, arguments.meter, arguments.form, seed, choir, voice or 0, style
    )
    return Project(score, Controls(links=links, repeats=not arguments.form))
