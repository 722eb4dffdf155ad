"""Files that cannot be opened get a sentence that names the cause, and a failed export harms nothing."""

import random
import zipfile

import pytest

from chimp_studio import formats
from chimp_studio.errors import InputError
from chimp_studio.formats.validation import flaws
from tests.formats.pieces import hymn, musicxml, notes, played, save_midi
from tests.formats.test_text_reading import COLLECTION, KERN, SETTING


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("samples")
    files = {".abc": (SETTING + "\n" + COLLECTION).encode(), ".krn": KERN.encode()}
    for extension in (".chimp", ".musicxml", ".mxl", ".mid"):
        formats.write(hymn(2), folder / f"a{extension}")
        files[extension] = (folder / f"a{extension}").read_bytes()
    files[".kar"] = files[".mid"].replace(b"score starts", b"other things")
    return files


def refusal(path, data=None):
    if data is not None:
        path.write_bytes(data)
    with pytest.raises(InputError) as caught:
        formats.read(path)
    message = str(caught.value)
    assert message.startswith(f"“{path.name}” ") and message.endswith(".") and "\n" not in message
    return message


@pytest.mark.parametrize("extension", formats.READERS)
def test_empty_and_foreign_files(tmp_path, extension):
    assert "is empty" in refusal(tmp_path / f"a{extension}", b"")
    refusal(tmp_path / f"a{extension}", random.Random(1).randbytes(2000))
    refusal(tmp_path / f"a{extension}", b"Dear choir,\nrehearsal is at eight.\n")


@pytest.mark.parametrize(
    ("extension", "cause"),
    [
        (".chimp", "truncated"),
        (".musicxml", "cut short"),
        (".mxl", "incomplete"),
        (".mid", "cut short"),
        (".krn", "line 9"),
    ],
)
def test_truncated_files(tmp_path, samples, extension, cause):
    data = samples[extension]
    assert cause in refusal(
        tmp_path / f"a{extension}", data[: data.index(b"8qa") if extension == ".krn" else len(data) // 2]
    )


def test_mislabelled_files(tmp_path, samples):
    assert "named as MusicXML but looks like MIDI" in refusal(tmp_path / "a.xml", samples[".mid"])
    assert "named as MIDI but looks like MusicXML" in refusal(tmp_path / "a.mid", samples[".mxl"])
    assert "not a MusicXML score" in refusal(tmp_path / "a.xml", b"<html/>")
    assert "not a kind of file" in refusal(tmp_path / "a.mscz", b"PK")
    assert "malformed at line 3" in refusal(tmp_path / "a.xml", musicxml({"": ["a & b"]}).encode())


def test_oversized_files(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.mxl", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("a.xml", b" " * 50_000_001)
    assert "50 MB" in refusal(tmp_path / "a.mxl")
    assert "1 MB" in refusal(tmp_path / "a.mid", b"MThd" + bytes(1_000_000))
    endless = '<barline><repeat direction="backward" times="999999999"/></barline>'
    for name, text in [
        ("a.xml", musicxml({"": [notes("C4:4")] * 2001})),
        ("a.xml", musicxml({"": [notes("C4:999999999999")]})),
        ("a.xml", musicxml({"": [notes("C4:4") + endless]})),
        ("a.abc", "X:1\nK:C\n" + "C8|" * 2001),
        ("a.abc", "X:1\nM:4/4\nK:C\nC8|Z99999999|"),
        ("a.krn", "**kern\n" + "1c\n=\n" * 2002 + "*-\n"),
    ]:
        assert "2,000 bars" in refusal(tmp_path / name, text.encode())
    assert "2,000 bars" in refusal(save_midi(tmp_path / "a.mid", played([(0, 1, 60), (8000, 1, 60)])))


@pytest.mark.parametrize(
    ("name", "start", "unit", "count", "cause"),
    [
        ("a.xml", "", "<a/>", 3_000_001, "3,000,000 tags"),
        ("a.xml", "", "<a>", 500_001, "never closed"),
        ("a.xml", '<!DOCTYPE a [<!ENTITY b "<a/>">]><a>', "&b;", 9, "entities"),
        ("a.chimp", "[", "[],", 4_000_000, "4,000,000 lists"),
        ("a.abc", "X:1\nK:C\nCDEF|", "\r", 500_000, "500,000 lines"),
        ("a.abc", "X:1\nK:C\nCDEF|\n", "X:\n", 30_000, "30,000 tunes"),
        ("a.krn", "**kern\n", ".\n", 250_000, "250,000 lines"),
        ("a.krn", "**kern\n", "4c ", 89, "88 notes in a chord"),
        ("a.rntxt", "m1 C: I\n", "m1-2000\n", 101, "2,000 bars"),
        ("a.nwctxt", "!NoteWorthyComposer-End\n", "|Note|Dur:4th|Pos:0\n", 2001, "2,000 notes in a bar"),
    ],
)
def test_a_small_thing_repeated_past_all_reason_is_counted_and_refused(
    tmp_path, name, start, unit, count, cause
):
    assert cause in refusal(tmp_path / name, (start + unit * count).encode())


def test_tags_are_counted_in_utf_16_too(tmp_path):
    assert "never closed" in refusal(tmp_path / "a.xml", ("<a>" * 500_001).encode("utf-16"))


@pytest.mark.parametrize("extension", [".chimp", ".musicxml", ".mxl", ".mid", ".kar", ".abc", ".krn"])
def test_a_damaged_file_opens_soundly_or_is_refused(tmp_path, samples, extension):
    rng, path = random.Random(1), tmp_path / f"a{extension}"
    outcomes = set()
    for _ in range(40):
        data = bytearray(samples[extension])
        digits = [at for at, byte in enumerate(data) if byte in b"0123456789"]
        for _ in range(rng.randint(1, 3)):
            if rng.random() < 0.5:
                data[rng.choice(digits)] = rng.choice(b"0123456789-.")
            else:
                data[rng.randrange(len(data))] = rng.choice(data)
        path.write_bytes(data)
        try:
            project = formats.read(path).project
        except InputError:
            outcomes.add("refused")
        else:
            assert next(flaws(project), None) is None
            for name in ("b.musicxml", "b.mid"):
                formats.write(project, tmp_path / name)
    assert "refused" in outcomes


def test_a_failed_export_leaves_the_old_file(tmp_path, monkeypatch):
    path = tmp_path / "a.mid"
    path.write_bytes(b"precious")

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(OSError, match="No space"):
        formats.write(hymn(2), path)
    assert [(file.name, file.read_bytes()) for file in tmp_path.iterdir()] == [("a.mid", b"precious")]
