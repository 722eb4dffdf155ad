import sys

import pytest

from tests.mishaps.scene import Scene
from tests.playback.conftest import bare, jack, pulse  # noqa: F401
from tests.ui.conftest import open_studio  # noqa: F401


@pytest.fixture
def scene(bare, monkeypatch, tmp_path):  # noqa: F811
    if sys.platform != "linux":
        pytest.skip("only on Linux can a write be held and the computer's own devices hidden")
    monkeypatch.setenv("CHIMP_STUDIO_HOME", str(tmp_path / "home"))
    scene = Scene(tmp_path)
    yield scene
    scene.close()
