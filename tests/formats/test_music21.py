"""The formats that go through music21, the way to and from its scores, and LilyPond."""

import shutil
import subprocess
import sys
import zlib
from dataclasses import replace
from itertools import accumulate
from zipfile import ZipFile

import mido
import pytest

from chimp_studio import formats
from chimp_studio.document.project import Project
from chimp_studio.errors import InputError
from chimp_studio.formats.engraving import engraver
from chimp_studio.formats.writing import musicxml
from chimp_studio.music import QUARTER, Meter, Note, Score, Syllable, lay_bars
from tests.formats.marked import anthem
from tests.formats.pieces import hymn, names, open_text, random_score, sounds, words

NOTEWORTHY = r"""!NoteWorthyComposer(2.75)
|SongInfo|Title:"It\'s Grüß"|Author:"A. Composer"|Lyricist:"A. Poet"
|AddStaff|Name:"Soprano"
|Lyric1|Text:"A-maz-ing\r\ngrace"
|Lyric2|Text:"Twas grace that taught"
|Clef|Type:Treble
|Key|Signature:F#
|TimeSig|Signature:3/4
|Note|Dur:4th|Pos:-5
|Bar
|Note|Dur:Half|Pos:-2
|Note|Dur:4th|Pos:-3
|Bar
|Note|Dur:Half|Pos:0
!NoteWorthyComposer-End
"""
CAPELLA = """<score xmlns="http://www.capella.de/CapXML/2.0"><systems><system><staves><staff layout="S">
<voices><voice><noteObjects><clefSign clef="treble"/><keySign fifths="1"/><timeSign time="3/4"/>
{}</noteObjects></voice></voices></staff></staves></system></systems></score>"""
CHORD = '<chord><duration base="1/4"/><heads><head pitch="{}">{}</head></heads></chord>'


@pytest.mark.parametrize("name", ["a.nwctxt", "a.nwc"])
def test_noteworthy_with_its_pickup_verses_and_credits(tmp_path, name):
    data = NOTEWORTHY.replace("\n", "\r\n").encode()
    packed = b"[NWZ]\0" + zlib.compress(
        b"[NoteWorthy ArtWare]\0\0\0[NoteWorthy Composer]\0K\x02" + data + b"\0"
    )
    (tmp_path / name).write_bytes(packed if name == "a.nwc" else data)
    score = formats.read(tmp_path / name).project.score
    assert names(score) == "D4 G4 F♯4 B4" and score.bars[0].duration == QUARTER
    assert [words(score, verse) for verse in (0, 1)] == ["A-maz-ing grace", "Twas grace that taught"]
    assert (score.title, score.author) == ("It's Grüß", "A. Poet")


def test_capella(tmp_path):
    chords = CHORD.format("G5", "") + CHORD.format("F5", '<alter step="1"/>') + CHORD.format("G5", "")
    with ZipFile(tmp_path / "a.capx", "w") as archive:
        archive.writestr("score.xml", CAPELLA.format(chords))
    score = formats.read(tmp_path / "a.capx").project.score
    assert names(score) == "G4 F♯4 G4" and score.bars[0].meter == Meter(3, 4)


@pytest.mark.parametrize("project", [hymn(4, verses=2), anthem()])
def test_mei_as_verovio_writes_it(tmp_path, project):
    engraver.engrave(musicxml.document(project.score, formats.Printing("open")), breaks="none")
    back = open_text(tmp_path, "a.mei", engraver._toolkit().getMEI(), keep_signs=True).project.score
    score = project.score
    assert sounds(back) == sounds(score) and words(back) == words(score)
    assert (back.bars, back.key, back.title) == (score.bars, score.key, score.title)
    assert {sign for sign in score.signs if sign.kind in ("ending", "repeatend")} <= set(back.signs)


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.nwctxt", NOTEWORTHY[:200].encode(), "cut short"),
        ("a.nwctxt", NOTEWORTHY.replace("4th", "5th").encode(), "music21 cannot read"),
        ("a.nwctxt", NOTEWORTHY.replace("Pos:0", "Pos:-2147483648").encode(), "off its staff"),
        ("a.nwc", b"[NWZ]\0" + zlib.compress(bytes(3_000_000)), "more than the limit"),
        ("a.capx", b"cap3-v:", "not a Capella archive"),
        ("a.mei", b"<html/>", "not MEI"),
    ],
    ids=range(6),
)
def test_a_bad_file_is_refused_with_its_cause_and_nothing_is_printed(tmp_path, capsys, name, data, cause):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(InputError, match=cause):
        formats.read(tmp_path / name)
    assert capsys.readouterr() == ("", "")


def test_a_script_can_go_to_music21_and_back():
    music = formats.to_music21(anthem())
    assert [part.partName for part in music.parts] == ["Soprano", "Alto", "Tenor", "Bass"]
    back = formats.from_music21(music.transpose("M2"), keep_signs=True).project.score
    assert sounds(back) == [[(*note[:2], note[2] + 2) for note in line] for line in sounds(anthem().score)]
    assert back.key.fifths == 2 and back.signs == anthem().score.signs


def test_music21_is_loaded_only_when_it_is_needed():
    code = "import sys, chimp_studio.formats, chimp_studio.cli.convert; sys.exit('music21' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_braille_has_the_words_and_the_notes(tmp_path):
    line = tuple(Note(at * QUARTER, QUARTER, pitch) for at, pitch in enumerate((60, 62, 64, 65)))
    score = Score(
        lay_bars(Meter(), 4 * QUARTER), (line, (), (), ()), verses=((Syllable(0, "Amén!"),),), title="Ps 23"
    )
    formats.write(Project(score), tmp_path / "a.brf")
    lines = (tmp_path / "a.brf").read_text("ascii").splitlines()
    # Bar 1; the fourth octave; C, D, E and F as slurred quarters; the final double bar.
    assert lines[0] == ",PS #BC" and "#A4 ,AMEN6" in lines and lines[-1] == '#A "?C:C$C]<K'
    with pytest.raises(InputError, match="Latin alphabet"):
        formats.write(Project(replace(score, title="Псалом")), tmp_path / "a.brf")


def test_text_stays_text_in_lilypond(tmp_path):
    formats.write(Project(replace(hymn(2).score, title='\\" #(exit) "')), tmp_path / "a.ly")
    assert r'title = "\\\" #(exit) \""' in (tmp_path / "a.ly").read_text("utf-8")


@pytest.mark.skipif(not shutil.which("lilypond"), reason="LilyPond is not installed")
def test_lilypond_plays_the_same_notes(tmp_path):
    scores = {"anthem": anthem().score, "random": random_score(5)}
    for name, score in scores.items():
        directions = tuple(each for each in score.directions if each.kind in ("dynamic", "tempo"))
        path = tmp_path / f"{name}.ly"
        formats.write(Project(replace(score, directions=directions, verses=(), own_words=())), path)
        text = path.read_text("utf-8")
        path.write_text(text[: text.rindex(r"\layout")] + r"\midi {} }", "utf-8")
    files = [f"{name}.ly" for name in scores]
    subprocess.run(["lilypond", *files], cwd=tmp_path, capture_output=True, timeout=120, check=True)
    for name, score in scores.items():
        file = mido.MidiFile(next(tmp_path.glob(f"{name}.mid*")))
        for track, line in zip(file.tracks[1:], sounds(score), strict=True):
            times = zip(accumulate(message.time for message in track), track, strict=True)
            struck = [
                (at * QUARTER / file.ticks_per_beat, m.note)
                for at, m in times
                if m.type == "note_on" and m.velocity
            ]
            assert struck == [note[::2] for note in line], name


def test_a_key_of_a_million_sharps_is_refused(tmp_path):
    chord = '<chord><duration base="1/4"/><heads><head pitch="G5"/></heads></chord>'
    with ZipFile(tmp_path / "a.capx", "w") as archive:
        archive.writestr("score.xml", CAPELLA.format(chord).replace('fifths="1"', 'fifths="1000000"'))
    with pytest.raises(InputError, match="key signature"):
        formats.read(tmp_path / "a.capx")
