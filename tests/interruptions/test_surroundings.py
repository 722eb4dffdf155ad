"""Odd names, narrow encodings, no console and faults, on the command line."""

import os
import sys

import pytest

from chimp_studio import cli, formats
from chimp_studio.files import user_folder
from tests.pieces import chorale

NAME = '<b>Tom & "Jerry’s" ψαλμός 賛美歌 {0} %s'


@pytest.mark.parametrize(
    "settings",
    [{"PYTHONIOENCODING": "cp1252"}, {"LC_ALL": "C"}],
    ids=["cp1252", "C"],
)
def test_a_name_in_any_script_is_printed_as_it_is(sandbox, settings):
    (sandbox.music / "class").mkdir()
    formats.write(chorale(4), sandbox.music / "class" / f"{NAME}.chimp")
    (sandbox.music / "class" / f"{NAME}.mid").touch()
    program = sandbox.run("check", sandbox.hymn, "--corpus", "class", **settings)
    found, skipped = program.communicate(timeout=60)
    assert (program.returncode, NAME in found, skipped) == (1, True, f"“{NAME}.mid” is empty.\n")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems' names are always text")
@pytest.mark.parametrize("kind", ["chimp", "musicxml", "mid", "pdf"])
def test_a_name_that_is_not_utf8_is_converted_and_kept(tmp_path, kind):
    tune = tmp_path / os.fsdecode(b"caf\xe9.abc")
    tune.write_text("X:1\nL:1/4\nK:C\nCDEF|G4|]\n")
    assert cli.main(["convert", str(tune), "-o", str(tmp_path), "--format", kind]) == 0
    assert tune.with_suffix(f".{kind}").stat().st_size


def test_a_title_that_is_not_text_is_mended(tmp_path):
    assert (
        cli.main(
            ["compose", "--bars", "2", "--seed", "1", "--title", "caf\udce9", "-o", str(tmp_path / "a.chimp")]
        )
        == 0
    )
    assert formats.read(tmp_path / "a.chimp").project.score.title == "caf\ufffd"


def test_a_job_is_done_with_no_console(tmp_path, monkeypatch):
    formats.write(chorale(4), tmp_path / "hymn.chimp")
    monkeypatch.setattr(sys, "stdout", None)
    monkeypatch.setattr(sys, "stderr", None)
    assert cli.main(["check", str(tmp_path / "hymn.chimp")]) == 0
    assert cli.main(["train", str(tmp_path / "absent"), "-o", str(tmp_path / "own.style")]) == 2


def test_wildcards_are_expanded_where_the_shell_leaves_them(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("[a] 1.abc", "[a] 2.abc", "a 3.abc", "Why!"):
        (tmp_path / name).touch()
    heard = []
    monkeypatch.setattr(cli, "_dispatch", lambda words: heard.extend(words) or 0)
    monkeypatch.setattr(sys, "argv", ["chimp-studio", "harmonize", "[a]*.abc", "--title", "Whither?"])
    monkeypatch.setattr(sys, "platform", "win32")
    assert (cli.main(), heard) == (0, ["harmonize", "[a] 1.abc", "[a] 2.abc", "--title", "Whither?"])


def test_an_input_is_never_replaced_under_another_of_its_names(tmp_path, capsys):
    formats.write(chorale(4), tmp_path / "hymn.mid")
    (tmp_path / "other.mid").hardlink_to(tmp_path / "hymn.mid")
    assert cli.main(["compose", str(tmp_path / "hymn.mid"), "-o", str(tmp_path / "other.mid")]) == 2
    assert "would replace" in capsys.readouterr().err


def test_a_missing_tune_does_not_hold_up_the_others(tmp_path, capsys):
    formats.write(chorale(4), tmp_path / "hymn.mid")
    tunes = [str(tmp_path / name) for name in ("absent.mid", "hymn.mid")]
    assert cli.main(["harmonize", *tunes, "-o", str(tmp_path / "out")]) == 2
    assert "absent.mid" in capsys.readouterr().err and (tmp_path / "out" / "hymn.musicxml").exists()


def test_a_fault_is_logged_and_never_taken_for_a_copy(capsys, monkeypatch):
    monkeypatch.setattr(formats, "read", lambda *_, **__: {}["oops"])
    log = user_folder("logs") / "errors.log"
    assert cli.main(["check", "hymn.mid"]) == 3 and "KeyError: 'oops'" in log.read_text("utf-8")
    assert capsys.readouterr().err == f"Something went wrong in the program; the details are in {log}\n"
