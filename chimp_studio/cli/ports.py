"""`ports`: list the MIDI ports, one a line, by the names that `play` takes."""

import argparse
import sys
from contextlib import closing

from chimp_studio.errors import InputError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--inputs", action="store_true", help="list the inputs instead of the outputs")


def run(arguments: argparse.Namespace) -> int:
    from chimp_studio.playback.midi_library import missing_library_advice
    from chimp_studio.playback.remote import RemotePlayer
    from chimp_studio.playback.settings import SILENCE, VIRTUAL

    if advice := missing_library_advice():
        raise InputError(advice)
    # The drivers are left to the player's process, where their noise is not printed.
    with closing(RemotePlayer(SILENCE, lambda: None)) as player:
        devices = player.wait_for_devices()
    names = devices.inputs if arguments.inputs else devices.outputs
    real = [name for name in names if name != VIRTUAL]
    for name in real:
        print(name)
    if not real:
        print(f"No MIDI {'input' if arguments.inputs else 'output'} was found.", file=sys.stderr)
    if VIRTUAL in names:
        print(f"The name “{VIRTUAL}” makes a virtual port for other programs to connect to.", file=sys.stderr)
    return 0
