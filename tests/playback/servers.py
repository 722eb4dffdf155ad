"""Private JACK and PulseAudio servers with no hardware behind them, for tests and the benchmark."""

import os
import secrets
import shutil
import subprocess
import tempfile
import threading
import time
from importlib.util import find_spec
from pathlib import Path

import mido
import numpy as np
import pytest

from chimp_studio.playback.sender import ALL_NOTES_OFF
from tests.playback.listening import RATE

_JACK = mido.Backend("mido.backends.rtmidi/UNIX_JACK")
_QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


def require(*programs):
    missing = ", ".join(program for program in programs if not shutil.which(program))
    if missing:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{missing} is not installed")


def until(condition, step=lambda: None, seconds=30):
    deadline = time.monotonic() + seconds
    while step() or not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.005)
    return value


def no_devices(folder):
    """An environment in which no sound or MIDI server is found, even on a musician's own computer."""
    return {
        "JACK_DEFAULT_SERVER": f"absent-{secrets.token_hex(3)}",
        "JACK_NO_START_SERVER": "1",
        "JACK_NO_AUDIO_RESERVATION": "1",
        "PULSE_SERVER": f"unix:{folder}/absent",
        "ALSA_CONFIG_PATH": os.devnull,
    }


class Listener:
    """A virtual input, like a synthesiser's, that notes the time of all that arrives."""

    def __init__(self, **address):
        self.heard = []
        self.port = _JACK.open_input(
            **address, callback=lambda m: self.heard.append((time.perf_counter(), m))
        )

    def of(self, *types):
        return [message for _, message in list(self.heard) if message.type in types]

    def sounding(self):
        down = set()
        for message in self.of("note_on", "note_off", "control_change"):
            if not message.is_cc():
                (down.add if message.type == "note_on" else down.discard)((message.channel, message.note))
            elif message.control == ALL_NOTES_OFF:
                down = {key for key in down if key[0] != message.channel}
        return down


class Jack:
    """JACK_DEFAULT_SERVER must hold its `name` before any port is made."""

    def __init__(self, period=256):
        require("jackd", "jack_wait")
        if not find_spec("rtmidi"):
            pytest.skip("python-rtmidi is not installed")
        self.name = f"chimp-{secrets.token_hex(3)}"
        self._period, self._ports = period, []
        self.start()

    def start(self):
        # Synchronous, so that on a busy computer a cycle waits for a late client and loses no message.
        options = ["-n", self.name, "--sync", "--timeout", "200"]
        driver = ["-d", "dummy", "-r", "48000", "-p", str(self._period)]
        self._process = subprocess.Popen(["jackd", *options, *driver], **_QUIET)
        until(lambda: subprocess.getoutput(f"jack_wait -c -s {self.name}").splitlines()[-1] == "running")

    def synth(self, name="Synth"):
        """A listener that the player sees as `name`:in."""
        return self._kept(Listener(name="in", client_name=name))

    def tap(self, port):
        """A listener on a port that exists."""
        return self._kept(Listener(name=port))

    def keyboard(self, port=None):
        """An output that the player sees as Keys:out, or one joined to a port that exists."""
        self._ports.append(_JACK.open_output(port) if port else _JACK.open_output("out", client_name="Keys"))
        return self._ports[-1]

    def stop(self):
        while self._ports:
            self._ports.pop().close()
        self._process.terminate()
        self._process.wait()

    def close(self):
        self.stop()
        for leftover in Path("/dev/shm").glob(f"jack*_{self.name}_*"):
            leftover.unlink()

    def _kept(self, listener):
        self._ports.append(listener.port)
        return listener


class Pulse:
    def __init__(self):
        require("pulseaudio", "parec")
        # A socket's path must be short.
        self._folder = Path(tempfile.mkdtemp(prefix="pulse"))
        self.address = f"unix:{self._folder}/socket"
        self.start()

    def start(self):
        modules = [
            f"module-null-sink sink_name=null rate={RATE} format=float32le norewinds=1",
            f"module-native-protocol-unix socket={self._folder}/socket auth-anonymous=1",
        ]
        options = ["-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no", "--disable-shm=yes"]
        folders = dict.fromkeys(("HOME", "PULSE_RUNTIME_PATH", "PULSE_STATE_PATH"), str(self._folder))
        self._process = subprocess.Popen(
            ["pulseaudio", *options, *(f"--load={module}" for module in modules)],
            env=os.environ | folders,
            **_QUIET,
        )
        until((self._folder / "socket").exists)

    def stop(self):
        self._process.terminate()
        self._process.wait()

    def close(self):
        self.stop()
        shutil.rmtree(self._folder)


class Tape:
    """Records the null sink until it is closed."""

    def __init__(self, pulse):
        options = ["-d", "null.monitor", "--format=float32le", f"--rate={RATE}", "--latency-msec=50"]
        self._process = subprocess.Popen(["parec", "-s", pulse.address, *options], stdout=subprocess.PIPE)
        self._data = bytearray(self._process.stdout.read(8))
        self._reader = threading.Thread(target=self._read)
        self._reader.start()

    def _read(self):
        with self._process.stdout as stream:
            while chunk := stream.read1():
                self._data += chunk

    def samples(self):
        data = bytes(self._data)
        return np.frombuffer(data, "<f4", len(data) // 8 * 2).reshape(-1, 2)

    def close(self):
        self._process.terminate()
        self._process.wait()
        self._reader.join()
