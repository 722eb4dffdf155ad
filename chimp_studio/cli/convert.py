"""`convert`: write pieces in another format, adding no notes."""

import argparse
import sys
from pathlib import Path

from chimp_studio.cli import files, reading, sounds
from chimp_studio.document.project import Project
from chimp_studio.errors import InputError
from chimp_studio.formats import PROJECT, SCORES
from chimp_studio.music import SATB


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="+", type=Path, metavar="FILE", help="a project, or any score that opens"
    )
    parser.add_argument("--voice", help="the voice that takes a lone tune: soprano, alto, tenor or bass")
    sounds.add_sound(parser)
    reading.add_reading(parser)
    files.add_writing(parser)


def run(arguments: argparse.Namespace) -> int:
    sources = arguments.files
    # A lone tune is imported into a four-part choir.
    voice = files.one_voice(SATB, arguments.voice) if arguments.voice else None
    status = 0
    for source, path in zip(
        sources, files.destinations(arguments, [s.stem for s in sources], sources), strict=True
    ):
        try:
            signs = path.suffix.lower() in SCORES
            _write(reading.read(source, arguments, voice=voice, keep_signs=signs), path, arguments)
        except (InputError, OSError) as error:
            reading.report_failure(source, error)
            status = 2
    return status


def _write(project: Project, path: Path, arguments: argparse.Namespace) -> None:
    suffix = path.suffix.lower()
    # A sound is for all of an arrangement's voices, and only its whole has them all.
    if project.arrangement and suffix != PROJECT and (suffix == ".wav" or arguments.sound):
        from chimp_studio.document.arrangement_following import performed

        project = performed(project)
    project = sounds.with_sound(project, arguments)
    if suffix != ".wav" or not project.mixer.sung:
        files.write(project, path, arguments)
        return
    from chimp_studio.formats.sound import remarks

    files.write(project := sounds.audible(project, arguments), path, arguments)
    for sentence in remarks(project):
        print(f"{path.name}: {sentence}", file=sys.stderr)
