import threading

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from chimp_studio import formats
from chimp_studio.ui.studio import StudioWindow
from chimp_studio.worker import analysis_jobs
from chimp_studio.workspace import Workspace
from tests.pieces import chorale
from tests.playback.rig import Rig
from tests.ui.musician import Musician

_FITS, _heat_maps = analysis_jobs.fits, {}


def _fits(project, region):
    """Most windows open on the same few projects, whose heat map takes longer than the window to make."""
    if (key := (id(project), region)) not in _heat_maps:
        _heat_maps[key] = project, _FITS(project, region)  # kept, so that its id is never another's
    return _heat_maps[key][1]


class BriskMusician(Musician):
    def rest(self):
        """With nothing else to wait for, the pause after an edit is over at once."""
        jobs, pause = self.workspace.jobs, self.window.timeline._pause
        self.until(lambda: not jobs.pending())
        while pause.isActive():
            pause.stop()
            pause.timeout.emit()
            self.until(lambda: not jobs.pending())
        QApplication.processEvents()


@pytest.fixture
def open_studio(qtbot, home, monkeypatch):
    """Opens whole windows, each with a player that only listens, and checks that they leave no thread."""
    monkeypatch.setattr(analysis_jobs, "fits", _fits)
    windows, threads = [], set(threading.enumerate())

    def open_studio(project=None, inline=True):
        rig = Rig()
        windows.append(StudioWindow(Workspace(project or chorale(), inline), rig.launch))
        windows[-1].resize(1280, 720)
        musician = BriskMusician(windows[-1])
        musician.rig = rig
        musician.rest()
        return musician

    yield open_studio
    for window in windows:
        window.guard = None
        window.close()
        window.deleteLater()
    # Or the windows would pile up until a dialog ran, and every change of theme would restyle them all.
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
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
