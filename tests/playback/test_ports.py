from unittest.mock import Mock

from chimp_studio.playback.connection import Connection
from chimp_studio.playback.ports import Address, Ports, port_names, steady_names


def test_names_lose_the_numbers_that_change_unless_they_need_them():
    names = ["Piano:MIDI 1 20:0", "Twin:MIDI 1 24:0", "Twin:MIDI 1 28:0", "CHiMP Studio:CHiMP Studio 128:0"]
    assert list(steady_names(names, "LINUX_ALSA")) == ["Piano:MIDI 1", *names[1:3]]


def test_a_port_that_is_busy_is_reported_once_and_opened_when_free_or_renumbered():
    ports, notices = [], []
    open_port = Mock(side_effect=[OSError, OSError, Mock(), Mock()])
    connection = Connection(open_port, ports.append, notices.append, "meanwhile")
    connection.choose("Piano")
    for number in (20, 20, 20, 20, 24, 24):
        connection.follow({"Piano": Address("LINUX_ALSA", f"Piano {number}:0")})
    endings = [notice.text.partition("” ")[2] for notice in notices]
    assert endings == ["would not open; meanwhile.", "is back.", "has gone; meanwhile.", "is back."]
    assert [port is not None for port in ports] == [True, False, True]
    ports[0].close.assert_called_once()


class Client:
    """Lists its ports as python-rtmidi does on Windows."""

    def __init__(self, *names):
        self.names = names

    def get_ports(self, encoding="auto"):
        encoding = "latin1" if encoding == "auto" else encoding
        return [name.encode().decode(encoding) if name else None for name in self.names]


def test_names_in_any_script_and_none_are_listed_and_told_apart():
    names = port_names(Client("Réseau", "", "Twin", "Twin", "Piano 2"), "MACOSX_CORE")
    assert names == ["Réseau", "Unnamed port", "Twin", "Twin (2)", "Piano 2"]


def test_a_windows_port_stays_open_while_others_come_and_go():
    ports, notices, open_port, client = Ports(), [], Mock(), Client()
    ports._clients["WINDOWS_MM"] = client, client
    connection = Connection(open_port, bool, notices.append, "meanwhile")
    connection.choose("Flügel 88")
    for client.names in (["Pad 0", "Flügel 88 1"], ["Flügel 88 0"], ["Pad 0", "", "Pad 2", "Flügel 88 3"]):
        ports.scan(afresh=False)
        connection.follow(ports.outputs)
    assert (connection.open_name, open_port.call_count, notices) == ("Flügel 88", 1, [])


def test_a_port_that_will_not_close_is_let_go_and_taken_up_when_it_returns():
    port, listed = Mock(**{"close.side_effect": OSError}), {"Piano": Address("WINDOWS_MM", "Piano")}
    connection = Connection(lambda _: port, bool, bool, "meanwhile")
    connection.choose("Piano")
    for ports in (listed, {}, {}, {}, listed):
        connection.follow(ports)
    assert (port.close.call_count, connection.open_name) == (1, "Piano")
