"""The files that subcommands read, and the arguments that say how."""

import argparse
import sys
from pathlib import Path
from typing import Any

from chimp_studio import formats
from chimp_studio.cli.options import between
from chimp_studio.document.project import Project
from chimp_studio.errors import InputError, complaint


def add_reading(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("importing")
    group.add_argument("--tune", type=between(1, 100_000), metavar="N", help="which tune of a collection")
    group.add_argument(
        "--parts", type=part_numbers, metavar="N,N", help="which parts to take, top voice first"
    )
    group.add_argument("--octaves", type=between(-4, 4), metavar="N", help="move the notes up or down")
    group.add_argument(
        "--no-repeats", dest="repeats", action="store_false", help="take the bars as written, once each"
    )
    group.add_argument(
        "--repeat-signs",
        action=argparse.BooleanOptionalAction,
        help="keep repeats as signs, or write them out (default: kept only when converting to a score)",
    )
    group.add_argument(
        "--encoding", metavar="NAME", help="the code page of text that is not Unicode, such as windows-1252"
    )


def part_numbers(text: str) -> tuple[int, ...]:
    return tuple(int(number) for number in text.split(","))


def read(path: Path, arguments: argparse.Namespace, **choices: Any) -> Project:
    """Open a file as the arguments of `add_reading` say, and tell what was left out or moved.

    `choices` are further fields of `Choices`, such as `choir` and `voice`.
    """
    given = {name: getattr(arguments, name) for name in ("tune", "parts", "octaves", "repeats", "encoding")}
    if arguments.repeat_signs is not None:
        choices["keep_signs"] = arguments.repeat_signs
    opened = formats.read(path, **given | choices)
    for sentence in opened.report:
        print(f"{Path(path).name}: {sentence}", file=sys.stderr)
    return opened.project


def report_failure(source: Path, error: InputError | OSError) -> None:
    """For one file of several, which must not hold up the rest."""
    sentence = complaint(error)
    print(sentence if source.name in sentence else f"{source.name}: {sentence}", file=sys.stderr)
