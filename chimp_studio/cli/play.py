"""`play`: play a piece through a MIDI port or the built-in sound, and take in what is played along."""

import argparse
import os
import re
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from threading import Event
from time import sleep
from typing import TYPE_CHECKING, Any

from chimp_studio import formats
from chimp_studio.cli import files, reading, sounds
from chimp_studio.cli.endings import StopSignal
from chimp_studio.cli.options import between
from chimp_studio.document.project import Project
from chimp_studio.errors import InputError
from chimp_studio.music import Score, tick_at
from chimp_studio.playback.midi_library import missing_library_advice
from chimp_studio.playback.reports import Devices
from chimp_studio.playback.settings import VIRTUAL, WHOLE_PIECE
from chimp_studio.playback.transcription import GRIDS

if TYPE_CHECKING:
    from chimp_studio.workspace import Workspace
    from chimp_studio.workspace.transport import Transport

_RING_OUT_SECONDS = 1.2
_WAIT_SECONDS = 5.0  # for the singers, who have had no time to prepare as they do in the window


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="a project, MusicXML, MIDI, ABC or kern")
    add("--port", metavar="NAME", help=f"a MIDI output or part of its name; “{VIRTUAL}” makes a virtual one")
    add("--from", dest="start", type=int, metavar="BAR", help="the bar to begin at")
    add("--loop", nargs="?", const="", metavar="BAR-BAR", help="repeat these bars, or all, until Ctrl+C")
    add("--endless", action="store_true", help="write a new take of what is unpinned for every repeat")
    add("--wait", type=between(0.0, 600.0), metavar="SECONDS", help="leave time to connect to a virtual port")
    add("--count-in", action="store_true", help="click for a bar first")
    add("--metronome", action="store_true", help="click on every beat")
    add("--send-clock", action="store_true", help="send MIDI clock, start, stop and song position")
    sounds.add_sound(parser)
    add = parser.add_argument_group("mixing").add_argument
    add("--mute", action="append", default=[], metavar="VOICE", help="a name or an initial: alto, S2")
    add("--solo", action="append", default=[], metavar="VOICE", help="a name or an initial: alto, S2")
    add("--lead", metavar="VOICE", help="bring one voice to the fore")
    add = parser.add_argument_group("playing along").add_argument
    add("--input", metavar="NAME", help="a MIDI input, named as for --port")
    add(
        "--follow-clock",
        action="store_true",
        help="start, stop and keep time as the input says, until Ctrl+C",
    )
    add("--record", action="store_true", help="pin what is played, after a count-in")
    add("--grid", choices=GRIDS, default="eighth", help="what a recording is quantised to (default: eighth)")
    add("--live", action="store_true", help="harmonise each played note in FILE's key, until Ctrl+C")
    add("--voice", help="the voice that you play (default: the tune's)")
    add("-o", "--out", type=Path, help="where to keep the recording, the live performance or the last verse")
    files.add_force(parser)
    reading.add_reading(parser)


def run(arguments: argparse.Namespace) -> int:
    from chimp_studio.workspace import Workspace
    from chimp_studio.workspace.transport import Transport

    _check(arguments)
    workspace = Workspace(_prepared(reading.read(arguments.file, arguments), arguments))
    if arguments.voice:
        workspace.set_voice(workspace.score.choir.find(arguments.voice)[0])
    settings = _settings(arguments, workspace.score)
    if arguments.start is not None:
        workspace.set_cursor(_bar_start(workspace.score, arguments.start))
    transport, woken = Transport(workspace), Event()
    transport.wake = workspace.jobs.wake = woken.set
    try:
        devices = transport.player.wait_for_devices()
        ports = _ports(arguments, devices)
        workspace.warned.connect(_tell)
        workspace.said.connect(_tell)
        transport.voices_wanted.connect(lambda: _tell(sounds.how_to_get_voices()))
        transport.configure(**ports, **settings, wait_seconds=_WAIT_SECONDS)
        transport.grid = GRIDS[arguments.grid]
        try:
            return _perform(arguments, workspace, transport, woken)
        finally:
            if arguments.out:
                _keep(arguments, workspace, transport)
    finally:
        transport.close()
        workspace.close()


def _keep(arguments: argparse.Namespace, workspace: "Workspace", transport: "Transport") -> None:
    workspace.jobs.settle()
    project = workspace.project
    formats.write(transport.performance.as_project(project) if arguments.live else project, arguments.out)


def _tell(sentence: str) -> None:
    # A terminal that has closed must not cost the performance.
    with suppress(OSError):
        print(sentence, file=sys.stderr)


def _check(arguments: argparse.Namespace) -> None:
    for option in ("follow_clock", "record", "live"):
        if getattr(arguments, option) and not arguments.input:
            raise InputError(f"--{option.replace('_', '-')} needs a MIDI input; name one with --input.")
    if arguments.send_clock and not arguments.port:
        raise InputError("--send-clock needs a MIDI output; name one with --port.")
    if arguments.record and arguments.live:
        raise InputError("--live keeps its own performance, so leave out --record.")
    if arguments.record and not arguments.out:
        raise InputError("--record needs somewhere to keep the recording; name a file with -o.")
    # A performance cannot be played twice, so a name that will not do is refused before it.
    if out := arguments.out:
        if out.suffix.lower() not in formats.WRITERS or out.is_dir():
            raise files.unwritable(out)
        files.check_replacing([out], named=True, force=arguments.force, inputs=[arguments.file])
        out.parent.mkdir(parents=True, exist_ok=True)
        if not os.access(out.parent, os.W_OK):
            raise InputError(f"Nothing can be written in “{out.parent}”; name another folder.")


def _prepared(project: Project, arguments: argparse.Namespace) -> Project:
    # What is kept of an arrangement is still one, with a recording in its open section.
    if project.arrangement and not arguments.out:
        from chimp_studio.document.arrangement_following import performed

        project = performed(project)
    project = sounds.with_sound(project, arguments)
    mixer, find = project.mixer, project.score.choir.find
    if arguments.lead:
        mixer = mixer.for_rehearsal(*find(arguments.lead))
    for name in arguments.mute:
        mixer = mixer.changed(find(name), mute=True)
    for name in arguments.solo:
        mixer = mixer.changed(find(name), solo=True)
    return replace(project, mixer=mixer)


def _bar_start(score: Score, number: int) -> int:
    return 0 if number == 0 and score.bars[0].skipped else tick_at(score.bars, number)


def _settings(arguments: argparse.Namespace, score: Score) -> dict[str, Any]:
    names = ("endless", "count_in", "metronome", "send_clock", "follow_clock", "live")
    settings = {name: getattr(arguments, name) for name in names}
    if arguments.loop:
        match = re.fullmatch(r"(\d{1,5})(?: *[-–] *(\d{1,5}))?", arguments.loop.strip())
        if not match or int(match[1]) > int(match[2] or match[1]):
            raise InputError(f"“{arguments.loop}” is not a run of bars; write one like 5-8.")
        last = score.bar_at(_bar_start(score, int(match[2] or match[1])))
        settings["loop"] = _bar_start(score, int(match[1])), last.end
    elif arguments.loop is not None:
        settings["loop"] = WHOLE_PIECE
    return settings


def _ports(arguments: argparse.Namespace, devices: Devices) -> dict[str, str | None]:
    if not arguments.port and not devices.audio:
        advice = "choose a MIDI port with --port" if devices.outputs else "there is no MIDI system either"
        raise InputError(f"No audio device was found, so nothing can be heard; {advice}.")
    return {
        "output": arguments.port and _port_named(arguments.port, devices.outputs, "output"),
        "input": arguments.input and _port_named(arguments.input, devices.inputs, "input"),
    }


def _port_named(text: str, names: tuple[str, ...], kind: str) -> str:
    # Other programs list ALSA's ports with their numbers.
    wanted = re.sub(r" \d+:\d+$", "", text).casefold()
    found = [text] if text in names else [name for name in names if wanted in name.casefold()]
    if len(found) == 1:
        return found[0]
    if not names:
        absent = f"There is no MIDI {kind} “{text}”, as no MIDI port or system was found."
        raise InputError(missing_library_advice() or absent)
    listed = ", ".join(f"“{name}”" for name in found or names)
    raise InputError(
        f"{'More than one' if found else 'No'} MIDI {kind} matches “{text}”; choose from {listed}."
    )


def _perform(
    arguments: argparse.Namespace, workspace: "Workspace", transport: "Transport", woken: Event
) -> int:
    waits, player = arguments.live or arguments.follow_clock, transport.player.child
    try:
        sleep(arguments.wait or 0)
        if arguments.record:
            transport.record()
        elif not waits:
            transport.play()
        while transport.playing or waits:
            # Ctrl+C cannot interrupt an endless wait on Windows.
            woken.wait(0.5)
            woken.clear()
            transport.deliver()
            workspace.jobs.deliver()
            if transport.player.child is not player:
                return 2
        if not arguments.port:
            sleep(_RING_OUT_SECONDS)
    except StopSignal as stop:
        transport.deliver()
        transport.stop()
        return 0 if arguments.out else stop.status
    return 0
