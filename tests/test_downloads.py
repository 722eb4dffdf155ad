import argparse
import random
from contextlib import suppress

import pytest

from chimp_studio.cli import download as command
from chimp_studio.downloads import fetch
from chimp_studio.errors import InputError
from tests.download_server import FILES, serving


@pytest.fixture
def server(monkeypatch, tmp_path):
    monkeypatch.setenv("CHIMP_STUDIO_HOME", str(tmp_path / "home"))
    with serving() as server:
        yield server


def kept(download):
    return {path.name: path.read_bytes() for path in download.folder.iterdir()}


def test_files_are_fetched_once(server):
    with pytest.raises(InputError, match=r"the model \(1 MB\).*download model"):
        server.download.require()
    shares = []
    assert fetch(server.download, progress=shares.append) == server.download.require()
    assert kept(server.download) == FILES
    assert shares == sorted(shares) and 0 < shares[0] < shares[-1] == 1
    fetch(server.download)
    assert len(server.asked) == 2


@pytest.mark.parametrize("resumes", [True, False])
def test_a_broken_download_carries_on(server, resumes):
    server.cut, server.resumes = 200_000, resumes
    with pytest.raises(InputError, match="was lost"):
        fetch(server.download)
    assert not server.download.ready
    server.cut = None
    fetch(server.download)
    assert kept(server.download) == FILES
    assert (server.asked[1][1] > 100_000) == resumes


def test_whatever_the_server_does_only_whole_files_are_kept_and_a_good_try_ends_it(
    server, monkeypatch, tmp_path
):
    good, rng = FILES["model.bin"], random.Random(1)
    for trial in range(12):
        monkeypatch.setenv("CHIMP_STUDIO_HOME", str(tmp_path / str(trial)))
        for _ in range(3):
            at = rng.randrange(len(good))
            bodies = (
                good,
                good,
                good[:at],
                good + b"more",
                good[:at] + b"\0\1" + good[at + 2 :],
                b"<html>",
                b"",
            )
            server.files["model.bin"] = rng.choice(bodies)
            server.cut, server.resumes = rng.choice([None, rng.randrange(len(good))]), rng.random() < 0.5
            with suppress(InputError):
                fetch(server.download)
            files = kept(server.download)
            assert all(files[name] == FILES[name] for name in files.keys() & FILES.keys())
        server.files, server.cut, server.resumes = dict(FILES), None, True
        fetch(server.download)
        assert kept(server.download) == FILES


def test_a_cancelled_download_carries_on(server):
    def cancel(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fetch(server.download, progress=cancel)
    fetch(server.download)
    assert kept(server.download) == FILES and server.asked[1][1] > 0


@pytest.mark.parametrize("size", [10, 400_000, 500_000])
def test_a_wrong_file_is_not_kept(server, size):
    server.files["model.bin"] = bytes(size)
    with pytest.raises(InputError, match="not kept"):
        fetch(server.download)
    assert kept(server.download) == {}


def test_a_damaged_file_is_fetched_again(server):
    (fetch(server.download) / "model.json").write_bytes(b"[]")
    fetch(server.download)
    assert kept(server.download) == FILES


def test_failures_are_named(server):
    server.files.clear()
    with pytest.raises(InputError, match=r"would not send model.bin \(error 404\)"):
        fetch(server.download)
    with serving() as gone:
        pass
    with pytest.raises(InputError, match="cannot be reached"):
        fetch(gone.download)


def test_a_folder_stands_in(server, tmp_path):
    folder = tmp_path / "stick"
    with pytest.raises(InputError, match="no folder"):
        fetch(server.download, folder)
    (folder / "deep").mkdir(parents=True)
    with pytest.raises(InputError, match=r"model\.bin is missing"):
        fetch(server.download, folder)
    (folder / "model.bin").write_bytes(b"other")
    with pytest.raises(InputError, match="another version"):
        fetch(server.download, folder)
    for name, data in FILES.items():
        (folder / "deep" / name).write_bytes(data)
    fetch(server.download, folder)
    assert kept(server.download) == FILES and not server.asked


def test_the_command_states_the_size_and_prints_the_folder(server, monkeypatch, capsys):
    monkeypatch.setattr(command, "resolve_name", lambda _: server.download)
    assert command.run(argparse.Namespace(name="voices", folder=None)) == 0
    out, err = capsys.readouterr()
    assert out == f"{server.download.require()}\n"
    assert "the model (1 MB) from its makers" in err and "100%" in err


@pytest.mark.parametrize("name", command.CATALOGUE)
def test_each_entry_is_listed_under_its_name(name):
    assert command.resolve_name(command.CATALOGUE[name]).name == name
