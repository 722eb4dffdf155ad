"""Good files to start from, made by the program's own writers and from the tests' pieces."""

import zlib
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import mido

from chimp_studio.document.project import Project
from chimp_studio.formats import Printing, project_file, romantext, tune_books
from chimp_studio.formats.writing import kern, midi, musicxml
from tests.corpus.hymn_server import HYMN, archive
from tests.formats import pieces
from tests.formats.marked import anthem
from tests.formats.test_music21 import CAPELLA, CHORD, NOTEWORTHY
from tests.formats.test_text_reading import COLLECTION, KERN, SETTING

TESTS = Path(__file__).parents[1]
SPLIT_KERN = "**kern\n*M2/4\n*MM60\n*>A1\n*^\n2g\t4e\n.\t4d\n*v\t*v\n=2:|!\n*>A2\n2c 2e\n==\n*-\n"
ANALYSIS = (
    "Title: A\nTime Signature: 3/4\nm0 b3 g: i\nm1 V6/5 b2.5 Bb: ii/o7/V ||\nm2-3 = m0-1\nm4 N6 b2 Ger6/5\n"
)


def _files(pattern):
    return [path.read_bytes() for path in sorted(TESTS.glob(pattern))]


def _projects():
    return [pieces.hymn(1, verses=2), Project(pieces.random_score(1)), Project(pieces.random_score(3, True))]


def _musicxml():
    tune = pieces.musicxml({"Tenor": [pieces.notes(bar) for bar in ("C4", "D4:2 E4+G4 r", "F#4:4", "G4:3")]})
    ours = (musicxml.document(each.score, Printing()) for each in (pieces.hymn(1, verses=2), anthem()))
    return [*(text.encode() for text in (*ours, tune)), *_files("formats/cases/*.musicxml")]


def _capella():
    chords = CHORD.format("G5", "") + CHORD.format("F5", '<alter step="1"/>') + CHORD.format("G5", "")
    with ZipFile(file := BytesIO(), "w") as packed:
        packed.writestr("score.xml", CAPELLA.format(f"{chords}<barline/>{chords}"))
    return [file.getvalue()]


def _mei():
    from chimp_studio.formats.engraving import engraver

    engraver.engrave(musicxml.document(pieces.hymn(1, verses=2).score, Printing()), breaks="none")
    return [engraver._toolkit().getMEI().encode()]


def _midi():
    ours = [midi.encode(project) for project in _projects()]
    theirs = [data.replace(b"score starts", b"other things") for data in ours]
    loose, file = mido.MidiFile(file=BytesIO(theirs[0])), BytesIO()
    for index, message in enumerate(message for track in loose.tracks for message in track):
        message.time += index * 37 % 90
    loose.save(file=file)
    return [*ours, *theirs, file.getvalue()]


SEEDS = {
    "musicxml": _musicxml,
    "mxl": lambda: [*map(musicxml.compressed, _musicxml())],
    "mid": _midi,
    "krn": lambda: [KERN.encode(), SPLIT_KERN.encode(), kern.encode(anthem().score)],
    "abc": lambda: [SETTING.encode(), COLLECTION.encode(), *_files("formats/cases/*.abc")],
    "chimp": lambda: [*_files("formats/version_*.chimp"), project_file.encode(pieces.hymn(1))],
    "style": lambda: _files("compose/version_*.style"),
    "rntxt": lambda: [ANALYSIS.encode(), romantext.encode(pieces.hymn(2).score)],
    "nwctxt": lambda: [NOTEWORTHY.encode()],
    "nwc": lambda: [b"[NWZ]\0" + zlib.compress(b"[NoteWorthy ArtWare]\0\0\0" + NOTEWORTHY.encode())],
    "capx": _capella,
    "mei": _mei,
    "txt": lambda: _files("text/pasted/*"),
    "zip": lambda: [archive(tune_books.HYMN_BOOKS.files[0].name.removesuffix(".zip"), HYMN)],
}
