"""One file for each kind of fault that fuzzing has found, and the largest files that the program writes."""

import struct
import tracemalloc
import zipfile

import mido
import pytest

from chimp_studio import formats
from chimp_studio.errors import InputError
from chimp_studio.formats import project_file, refusals
from chimp_studio.formats.validation import flaws
from tests.formats.pieces import hymn, meta, musicxml, note, notes, open_text, played, save_midi, words
from tests.formats.test_refusals import refusal

ABC = "X:1\nM:4/4\nL:1/4\nK:C\n"
AGAIN = '<barline><repeat direction="backward" times="1999"/></barline>'
TOO_MUCH = {
    "endless.xml": (musicxml({"": [notes("C4:3e306")] * 2}), "2,000 bars"),
    "repeats.xml": (musicxml({"": [notes("+".join(["C4"] * 300)) + AGAIN]}), "too many notes"),
    "layers.xml": (musicxml({"": ["".join(note("C4", voice=n) for n in range(300))]}), "256 parts"),
    "parts.xml": (musicxml({str(n): [""] for n in range(300)}), "256 parts"),
    "spines.krn": ("**kern\t" * 300, "256 parts"),
    "unbarred.krn": ("**kern\n" + "00c\n" * 1500, "2,000 bars"),
    "voices.abc": (ABC + "".join(f"V:{n}\nC|\n" for n in range(300)), "256 parts"),
    "rests.abc": (ABC + "".join(f"V:{n}\nZ1999|\n" for n in range(99)), "longer than the limit"),
    "zeros.abc": (ABC + f"C|Z{99999999:020}|", "2,000 bars"),
    "unbarred.abc": (ABC + "C64" * 200, "2,000 bars"),
    "overlays.abc": (ABC + "C&" * 99, "16 overlaid voices"),
    "brackets.abc": (ABC + "[" * 99, "never closed in line 5"),
}


@pytest.mark.parametrize("name", TOO_MUCH)
def test_a_small_file_that_would_take_minutes_is_refused(tmp_path, name):
    text, cause = TOO_MUCH[name]
    assert cause in refusal(tmp_path / name, text.encode())


def test_too_many_tracks(tmp_path):
    assert "256 parts" in refusal(save_midi(tmp_path / "a.mid", played([(0, 1, 60)]), *[[]] * 300))


def test_a_refusal_quotes_the_file_briefly_and_on_one_line(tmp_path):
    data = project_file.encode(hymn(1)).replace(b'"studio"', b'"a\\nb\\u0001' + b"c" * 5000 + b'"', 1)
    message = refusal(tmp_path / "a.chimp", data)
    assert "no model called “a bccc" in message and len(message) < 500


def test_an_archive_is_never_unpacked_without_bound(tmp_path):
    path = tmp_path / "a.mxl"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_LZMA) as archive:
        archive.writestr("a.xml", musicxml({"": [notes("C4")]}))
    assert "compressed in a way" in refusal(path)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("a.xml", bytes(20_000_000))
    path.write_bytes(path.read_bytes().replace(struct.pack("<I", 20_000_000), struct.pack("<I", 100)))
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="damaged"):
            formats.read(path)
        assert tracemalloc.get_traced_memory()[1] < 5_000_000
    finally:
        tracemalloc.stop()


def test_a_fermata_on_a_note_with_no_length_leaves_a_piece_that_can_be_saved(tmp_path):
    project = open_text(tmp_path, "a.krn", "**kern\n4c;\n9999d;\n4e\n*-").project
    assert next(flaws(project), None) is None and len(project.score.phrases) == 1


def test_one_chord_parted_by_stretched_bars(tmp_path):
    signature = meta(0, "time_signature", numerator=64, denominator=64)
    flurry = played((pulse / 480, 0.01, 60 + pulse) for pulse in (5, 13, 20, 31))
    path = save_midi(tmp_path / "a.mid", [signature, *flurry])
    assert formats.read(path).project.score.sounding(0)


def test_a_verse_with_an_endless_number_is_passed_over(tmp_path):
    verse = 0, mido.MetaMessage("sequencer_specific", data=tuple(b"}verse " + b"9" * 5000 + b":la"))
    path = save_midi(tmp_path / "a.mid", [verse, *played([(0, 1, 60)])])
    assert formats.read(path).project.score.verses == ()


def test_the_programs_own_midi_files_are_not_held_to_the_limit_for_others(tmp_path, monkeypatch):
    monkeypatch.setitem(refusals._LARGEST_OF_KIND, "MIDI", 1000)
    project, path = hymn(4, verses=12), tmp_path / "a.mid"
    formats.write(project, path)
    assert words(formats.read(path).project.score, 11) == words(project.score, 11)
    assert "larger than" in refusal(path, path.read_bytes().replace(b"score starts", b"other things"))


@pytest.mark.parametrize("name", ["a.chimp", "a.mid", "a.musicxml", "a.mxl"])
def test_nothing_is_written_that_is_too_large_to_open(tmp_path, monkeypatch, name):
    monkeypatch.setattr(refusals, "LARGEST", 1000)
    with pytest.raises(InputError, match="too large to open again"):
        formats.write(hymn(4, verses=12), tmp_path / name)
    assert not any(tmp_path.iterdir())
