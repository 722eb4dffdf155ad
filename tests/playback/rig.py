"""A player with a clock that the test turns and an output that only listens, and small scores to give it."""

import pickle

import mido

from chimp_studio.document.changes import difference
from chimp_studio.document.project import Project
from chimp_studio.music import QUARTER, Meter, Note, Score, Tempo, lay_bars
from chimp_studio.playback.improviser import Improviser
from chimp_studio.playback.player import Player
from chimp_studio.playback.reports import Devices
from chimp_studio.playback.settings import SILENCE, Settings

BEGINNING = 100.0


def line(*pitches, each=QUARTER):
    return tuple(Note(index * each, each, pitch) for index, pitch in enumerate(pitches))


def piece(*lines, tempo=60, pickup=0, meter=None, **fields):
    """At the usual tempo of 60 a quarter note lasts a second."""
    length = max(notes[-1].end for notes in lines if notes)
    voices = (*lines, (), (), ())[:4]
    return Project(
        Score(lay_bars(meter or Meter(), length, pickup), voices, tempos=(Tempo(0, tempo),), **fields)
    )


class Ear:
    """An output that insists on a release for every note, and on no release without one."""

    built_in = False
    latency_seconds = 0.0

    def __init__(self):
        self.heard = []
        self.sounding = set()

    def send(self, data, at):
        message = mido.Message.from_bytes(data, time=round(at - BEGINNING, 6))
        self.heard.append(message)
        if message.type == "note_on":
            assert (message.channel, message.note) not in self.sounding
            self.sounding.add((message.channel, message.note))
        elif message.type == "note_off":
            self.sounding.remove((message.channel, message.note))

    def of(self, *types):
        return [message for message in self.heard if message.type in types]

    def notes(self, channel=0):
        """(pitch, start, end) of each finished note."""
        began, notes = {}, []
        for message in self.of("note_on", "note_off"):
            if message.channel == channel and message.type == "note_on":
                began[message.note] = message.time
            elif message.channel == channel:
                notes.append((message.note, began.pop(message.note), message.time))
        return notes


class Rig:
    """Also stands in for the player's process: give `launch` to a Transport or a RemotePlayer."""

    def __init__(self, project=None, **settings):
        self.now = BEGINNING
        self.ear = Ear()
        self.reports, self.requests, self.commands = [], [], []
        self.improviser = Improviser()
        self.devices = Devices(("Synth",), ("Keys",))
        self.deliver = lambda: None
        self._receive, self._serial, self._project = lambda message: None, 0, SILENCE
        self.player = Player(self.ear, self.report, self)
        if project:
            self.load(project)
            self.do("configure", Settings(**settings))

    def do(self, name, *arguments):
        getattr(self.player, name)(self.now, *arguments)
        self.player.advance(self.now)

    def load(self, project):
        change, self._project = difference(self._project, project), project
        self.do("load", change)

    def midi(self, kind, **fields):
        self.do("midi", bytes(mido.Message(kind, **fields).bytes()))
        self.deliver()

    def wait(self, seconds):
        end = self.now + seconds
        while self.player.due <= end:
            self.now = max(self.now, self.player.due)
            self.player.advance(self.now)
            self.deliver()
        self.now = end
        self.deliver()

    def answer(self):
        """Let the workers catch up."""
        while self.requests:
            job, (name, *arguments) = self.requests.pop(0)
            self.do("answered", job, getattr(self.improviser, name)(*arguments))
        self.deliver()

    def report(self, report):
        self.reports.append(report)
        self._receive((self._serial, report))

    def start_worker(self, job):
        return lambda request: self.requests.append((job, request))

    def stop_worker(self, job):
        self.requests = [request for request in self.requests if request[0] != job]

    def launch(self, receive):
        self._receive = receive
        self.player = Player(self.ear, self.report, self)
        self.report(self.devices)
        return self

    def send(self, command):
        self.commands.append(pickle.dumps(command))
        self._serial, name, *arguments = pickle.loads(self.commands[-1])
        if name != "scan_ports":
            self.do(name, *arguments)

    def die(self):
        self.player = Player(Ear(), self.report, self)
        self._receive(None)

    def close(self):
        self.player.close(self.now)
