"""A musician's folder, and real programs at work in it that can be caught half-way."""

import os
import signal
import subprocess
import sys
from ast import literal_eval
from contextlib import suppress
from pathlib import Path

import psutil

from chimp_studio import formats
from tests.pieces import chorale
from tests.playback.servers import until

ENDINGS = [signal.SIGINT, signal.SIGTERM, signal.SIGKILL]
OLD = b"what the file held before"


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


class Program(subprocess.Popen):
    def tell(self, expression):
        print(expression, file=self.stdin, flush=True)

    def ask(self, expression):
        self.tell(expression)
        return literal_eval(self.stdout.readline())

    def until(self, expression):
        return until(lambda: self.ask(expression), seconds=120)

    def interrupt(self, ending):
        """A terminal sends Ctrl+C to the workers too."""
        self.family = psutil.Process(self.pid).children(recursive=True)
        (os.killpg if ending == signal.SIGINT else os.kill)(self.pid, ending)

    def final_errors(self):
        """Every worker shares the pipe for errors, so it closes only when none is left."""
        self.wait(120)
        words = self.communicate(timeout=30)[1]
        until(lambda: not any(map(is_alive, getattr(self, "family", ()))))
        return words


class Sandbox:
    def __init__(self, folder):
        self.folder, self.music, self._programs = folder, folder / "music", []
        self.music.mkdir()
        self.hymn = self.music / "hymn.chimp"
        formats.write(chorale(4), self.hymn)

    def run(self, *words, module="chimp_studio", **settings):
        paths = os.pathsep.join(
            map(str, (Path(__file__).with_name("hold_writes"), Path(__file__).parents[2]))
        )
        program = Program(
            [sys.executable, "-m", module, *map(str, words)],
            **dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE),
            encoding="utf-8",
            cwd=self.music,
            env=os.environ | {"PYTHONPATH": paths, "SANDBOX_FOLDER": str(self.folder)} | settings,
            start_new_session=True,
            # A test run in the background inherits a deafness to Ctrl+C.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        self._programs.append(program)
        return program

    def window(self):
        program = self.run(
            self.hymn, module="tests.interruptions.scripted_window", QT_LOGGING_RULES="default.warning=false"
        )
        program.until("bool(workspace.path)")
        return program

    def old_file(self, name):
        (self.music / name).write_bytes(OLD)
        return self.music / name

    def hold_next_write(self, by):
        (self.folder / f"hold-{by}").touch()

    def held(self):
        """The id of the process that has written its file and not yet put it in place."""
        return int(until(lambda: list(self.folder.glob("held-*")), seconds=120)[0].name[5:])

    def let_go(self):
        for held in self.folder.glob("held-*"):
            held.unlink()

    def names(self, pattern="*"):
        return {path.name for path in self.music.rglob(pattern)}

    def close(self):
        for program in self._programs:
            with program, suppress(ProcessLookupError):
                if program.poll() is None:
                    os.killpg(program.pid, signal.SIGKILL)
