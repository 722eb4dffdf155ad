import threading

import pytest
from PySide6.QtWidgets import QApplication

from chimp_studio import formats
from chimp_studio.ui.studio import StudioWindow
from chimp_studio.workspace import Workspace
from tests.pieces import chorale
from tests.playback.rig import Rig
from tests.ui.musician import Musician


@pytest.fixture
def open_studio(qtbot, monkeypatch, tmp_path):
    """Opens whole windows, each with a player that only listens, and checks that they leave no thread."""
    monkeypatch.setenv("CHIMP_STUDIO_HOME", str(tmp_path / "home"))
    windows, threads = [], set(threading.enumerate())

    def open_studio(project=None, inline=True):
        rig = Rig()
        windows.append(StudioWindow(Workspace(project or chorale(), inline), rig.launch))
        windows[-1].resize(1280, 720)
        musician = Musician(windows[-1])
        musician.rig = rig
        musician.rest()
        return musician

    yield open_studio
    for window in windows:
        window.guard = None
        window.close()
        window.deleteLater()
    # With no screen, Qt would destroy what was copied only after Python had gone, and crash.
    QApplication.clipboard().clear()
    assert set(threading.enumerate()) <= threads


@pytest.fixture
def musician(open_studio):
    return open_studio()


@pytest.fixture
def saved(musician, tmp_path):
    """The path of the open project, which has one pin that is not yet saved."""
    path = tmp_path / "hymn.chimp"
    formats.write(chorale(4), path)
    musician.window.documents.open(path)
    musician.pin(0, 79)
    musician.rest()
    return path
