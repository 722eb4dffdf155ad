import sys

import pytest

from chimp_studio import cli, formats
from chimp_studio.playback.remote import missing_device_notice
from chimp_studio.playback.reports import Devices
from tests.pieces import plain_chords


@pytest.fixture(autouse=True)
def without_the_library(bare, monkeypatch):
    monkeypatch.setitem(sys.modules, "rtmidi", None)


@pytest.mark.parametrize("words", ["ports", "play hymn.chimp --port organ"])
def test_a_command_that_needs_a_port_says_how_to_get_the_library(words, capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    formats.write(plain_chords("SATB"), tmp_path / "hymn.chimp")
    assert cli.main(words.split()) == 2
    assert "--python 3.12" in capsys.readouterr().err


@pytest.mark.parametrize("audio", [False, True])
def test_the_window_says_so_too(audio):
    notice = missing_device_notice(Devices(audio=audio))
    assert "--python 3.12" in notice and ("nothing can be heard" in notice) != audio
