"""Keeps every test off the screen and out of the user's own folders, and shares the suite among the cores."""

import gc
import os
import signal
import sys
from contextlib import suppress
from pathlib import Path

import pytest

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# Without bytecode, each of the hundreds of child processes would compile all that it imports.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False
# A run in the background inherits a deafness to Ctrl+C, and would pass it on to the programs under test.
signal.signal(signal.SIGINT, signal.default_int_handler)

_MOST_WORKERS = 6  # JACK allows eight servers on a computer, and each worker may start one
_OBJECTS_BETWEEN_COLLECTIONS = 20_000
_CACHES = ("corpora", "dictionary")


def pytest_xdist_auto_num_workers(config):
    """Chosen tests run in this process. The whole suite has a spare worker, as many tests wait for sound."""
    whole = any(Path(__file__).is_relative_to(Path(chosen).resolve()) for chosen in config.args)
    return min((os.cpu_count() or 1) + 1, _MOST_WORKERS) if whole else 0


def pytest_collection_finish():
    """The collector of garbage would spend a twentieth of the time in searching modules and models."""
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """A worker would die of sending what a test printed, if that held a file name which is not UTF-8."""
    report = yield
    report.sections = [(name, text.encode(errors="replace").decode()) for name, text in report.sections]
    return report


@pytest.fixture(scope="session", autouse=True)
def private_home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("home")
    os.environ["CHIMP_STUDIO_HOME"] = str(folder)
    return folder


@pytest.fixture
def home(private_home, monkeypatch, tmp_path):
    """A data folder for one test. It shares only the caches of words, which take seconds to build."""
    folder = tmp_path / "home"
    folder.mkdir(exist_ok=True)
    for name in _CACHES:
        (private_home / name).mkdir(exist_ok=True)
        with suppress(OSError):  # Windows may allow no links
            (folder / name).symlink_to(private_home / name, target_is_directory=True)
    monkeypatch.setenv("CHIMP_STUDIO_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def shared():
    """The folder of real files that may lie beside a checkout."""
    folder = Path(__file__).parents[2] / "shared"
    if not (folder / "data").is_dir():
        pytest.skip("there is no ../shared/data beside the checkout")
    return folder
