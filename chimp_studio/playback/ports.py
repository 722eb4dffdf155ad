"""The computer's MIDI ports, from all of its MIDI systems at once, under names that outlast a replugging."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from time import sleep
from typing import Any, NamedTuple

import mido

from chimp_studio.playback.jack import JackWatch
from chimp_studio.playback.settings import VIRTUAL

try:
    import rtmidi
except ImportError:
    # Python 3.13 may lack it. On Linux it needs ALSA's library, without which there is no MIDI system.
    rtmidi = None

_SYSTEMS = ("LINUX_ALSA", "MACOSX_CORE", "WINDOWS_MM", "UNIX_JACK")
# ALSA ends a name with an address that changes at each plugging; WinMM, with the port's place in the list.
_ALSA_ADDRESS, _WINMM_INDEX = re.compile(r" \d+:\d+$"), re.compile(r" \d+$")
# Our own virtual ports, and our ends of connections to others.
_OURS = re.compile(rf"{VIRTUAL}(-\d+)?(:|$)|.*:RtMidi (output|input)$")
# JACK loses what is sent within a cycle of a port's opening or closing.
_SETTLE_SECONDS = 0.06


def port_names(client: Any, system: str) -> list[str]:
    """A name for each port, in the system's order, that stays the same while other ports come and go."""
    seen, names = Counter[str](), []
    # Every system gives UTF-8, though python-rtmidi assumes otherwise on macOS and Windows.
    for given in client.get_ports(encoding="utf-8"):
        name = _WINMM_INDEX.sub("", given or "") if system == "WINDOWS_MM" else given or ""
        name = name if name.strip() else "Unnamed port"
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return names


def steady_names(names: Sequence[str], system: str) -> dict[str, str]:
    """Each port's full name by its name without ALSA's address, unless that alone tells it from another."""
    short = [_ALSA_ADDRESS.sub("", name) if system == "LINUX_ALSA" else name for name in names]
    pairs = [(brief, full) for brief, full in zip(short, names, strict=True) if not _OURS.match(brief)]
    return {brief if short.count(brief) == 1 else full: full for brief, full in pairs}


class Address(NamedTuple):
    """`name` is one of `port_names`, or None for a virtual port, which is yet to be made."""

    system: str
    name: str | None


@contextmanager
def _driver_errors() -> Iterator[None]:
    try:
        yield
    except rtmidi.RtMidiError as error:
        raise OSError(*error.args) from error


class _Port:
    """Opened through python-rtmidi itself, since mido looks a port up by its garbled name."""

    def __init__(self, kind: Any, address: Address) -> None:
        api = getattr(rtmidi, f"API_{address.system}")
        with _driver_errors():
            self._client = kind(api, None if address.name else VIRTUAL)
            if address.name:
                self._client.open_port(port_names(self._client, address.system).index(address.name))
            else:
                self._client.open_virtual_port(VIRTUAL)

    def close(self) -> None:
        with _driver_errors():
            self._client.close_port()
            self._client.delete()


class PortOutput(_Port):
    built_in = False
    latency_seconds = 0.0

    def __init__(self, address: Address) -> None:
        super().__init__(rtmidi.MidiOut, address)
        sleep(_SETTLE_SECONDS)

    def send(self, message: bytes, at: float) -> None:
        # A port that has just gone is dealt with at the next look at the list.
        with suppress(rtmidi.RtMidiError):
            self._client.send_message(message)

    def close(self) -> None:
        sleep(_SETTLE_SECONDS)
        super().close()


class _PortInput(_Port):
    def __init__(self, address: Address, receive: Callable[[bytes], None]) -> None:
        def hear(event: tuple[list[int], float], _: object) -> None:
            try:
                message = mido.Message.from_bytes(event[0])
            except ValueError:  # cut short, or not MIDI
                return
            receive(bytes(message.bytes()))

        super().__init__(rtmidi.MidiIn, address)
        self._client.ignore_types(sysex=False, timing=False, active_sense=True)
        self._client.set_callback(hear)

    def close(self) -> None:
        # The driver's thread must not call into a port that is closing.
        self._client.cancel_callback()
        super().close()


class NullOutput:
    """Takes the music between the closing of one output and the opening of the next."""

    built_in = False
    latency_seconds = 0.0

    def send(self, message: bytes, at: float) -> None:
        pass


def open_input(address: Address, receive: Callable[[bytes], None]) -> Any:
    """`receive` is called in the driver's thread."""
    return _PortInput(address, receive)


class Ports:
    """Keeps one pair of each system's clients for listing, since ALSA has only so many."""

    def __init__(self) -> None:
        self.outputs: dict[str, Address] = {}
        self.inputs: dict[str, Address] = {}
        self._clients: dict[str, tuple[Any, Any]] = {}
        self._jack: JackWatch | None = None

    def scan(self, afresh: bool) -> None:
        """List the ports. `afresh` tries the systems that were absent again, which takes a few milliseconds.

        A port that is no longer listed must be closed before the next look.
        """
        if self._jack and not self._jack.running:
            self._leave("UNIX_JACK")
        elif afresh and rtmidi:
            for system in _SYSTEMS:
                if system not in self._clients:
                    self._join(system)
        self.outputs, self.inputs = {}, {}
        for system, clients in self._clients.items():
            for found, client in zip((self.outputs, self.inputs), clients, strict=True):
                if system != "WINDOWS_MM":
                    found.setdefault(VIRTUAL, Address(system, None))
                with suppress(rtmidi.RtMidiError):
                    names = steady_names(port_names(client, system), system)
                    found |= {name: Address(system, full) for name, full in names.items()}

    def close(self) -> None:
        for system in _SYSTEMS:
            self._leave(system)

    def _join(self, system: str) -> None:
        api = getattr(rtmidi, f"API_{system}")
        if api not in rtmidi.get_compiled_api():
            return
        if system == "UNIX_JACK":
            self._jack = JackWatch(rtmidi._rtmidi.__file__)
            if not self._jack.running:
                self._leave(system)
                return
        try:
            self._clients[system] = rtmidi.MidiOut(api), rtmidi.MidiIn(api)
        except rtmidi.RtMidiError:
            self._leave(system)

    def _leave(self, system: str) -> None:
        for client in self._clients.pop(system, ()):
            client.delete()
        if system == "UNIX_JACK" and self._jack:
            self._jack.close()
            self._jack = None
