import sys

import pytest

from tests.interruptions.sandbox import Sandbox
from tests.playback.conftest import bare, jack, pulse  # noqa: F401
from tests.ui.conftest import open_studio  # noqa: F401


@pytest.fixture
def sandbox(bare, home, tmp_path):  # noqa: F811
    if sys.platform != "linux":
        pytest.skip("only on Linux can a write be held and the computer's own devices hidden")
    sandbox = Sandbox(tmp_path)
    yield sandbox
    sandbox.close()
