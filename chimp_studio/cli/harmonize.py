"""`harmonize`: add the other voices to each tune."""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

from chimp_studio.cli import files, reading, steering
from chimp_studio.document.choirs import rearranged
from chimp_studio.document.project import Project
from chimp_studio.document.revising import with_controls, with_lines
from chimp_studio.errors import InputError
from chimp_studio.music import Key


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="+", type=Path, metavar="FILE", help="a tune, in any format that opens"
    )
    parser.add_argument("--key", help="the key that the tune is in, if it is not the one found")
    steering.add_steering(parser)
    reading.add_reading(parser)
    files.add_writing(parser)


def run(arguments: argparse.Namespace) -> int:
    from chimp_studio.cli import unmet
    from chimp_studio.compose.takes import compose

    count, sources = arguments.count, arguments.files
    stems = [
        f"{source.stem}-{take + 1}" if count > 1 else source.stem
        for source in sources
        for take in range(count)
    ]
    paths, status = files.destinations(arguments, stems, sources), 0
    key, first = arguments.key and Key.parse(arguments.key), steering.first_seed(arguments)
    for index, source in enumerate(sources):
        try:
            ready = _prepared(source, key or None, arguments)
            for seed, path in enumerate(paths[index * count : (index + 1) * count], first):
                project = with_controls(ready, seed=seed % 2**31)
                score = compose(project.score, project.controls, likeliest=arguments.likeliest)
                files.write(project := replace(project, score=score), path, arguments)
                unmet.report(project, path, arguments)
        except (InputError, OSError) as error:
            reading.report_failure(source, error)
            status = 2
    return status


def _prepared(source: Path, key: Key | None, arguments: argparse.Namespace) -> Project:
    from chimp_studio.compose.harmonize import prepare

    project = steering.with_settings(reading.read(source, arguments), arguments)
    score = project.score
    choir, voice = steering.chosen_choir(score.choir, arguments)
    given = [at for at in score.choir.indices if any(note.pinned for note in score.sounding(at))]
    finished = len(given) == len(score.choir) and all(note.pinned for line in score.voices for note in line)
    if len(given) > 1 and (finished or voice is not None):
        # In the file's own choir the voice that is named keeps its line; another choir is given the tune.
        named = () if arguments.choir else (voice,)
        kept = next(at for at in (*named, score.tune, *given) if at is not None and at in given)
        project = with_lines(project, {at: () for at in score.choir.indices if at != kept})
        name = score.choir[kept].name
        print(f"{source.name}: the {name} is kept, and the other voices are new.", file=sys.stderr)
    score, controls = prepare(project.score, project.controls, voice, key, choir)
    print(f"{source.name}: {score.key}, {len(score.phrases)} phrases.", file=sys.stderr)
    return steering.with_directions(rearranged(project, score, controls), arguments)[0]
