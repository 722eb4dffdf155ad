"""A reader and a writer for each kind of file, chosen by extension. Each loads only when first used."""

from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from chimp_studio.document.project import Project
from chimp_studio.errors import InputError
from chimp_studio.files import write_atomically
from chimp_studio.formats.options import Choices, ImportOffer, Opened, PageLayout, Printing
from chimp_studio.formats.refusals import Unreadable, contents, reopenable
from chimp_studio.music import Score
from chimp_studio.music.performance import performance

if TYPE_CHECKING:
    from music21 import stream

__all__ = [
    "PROJECT",
    "READERS",
    "SCORES",
    "WRITERS",
    "Choices",
    "ImportOffer",
    "Opened",
    "Printing",
    "from_music21",
    "preview",
    "read",
    "read_as",
    "to_music21",
    "write",
    "write_as",
]

PROJECT = ".chimp"
READERS = {
    PROJECT: "CHiMP Studio project",
    **dict.fromkeys((".musicxml", ".xml", ".mxl"), "MusicXML"),
    **dict.fromkeys((".mid", ".midi", ".kar"), "MIDI"),
    ".abc": "ABC",
    **dict.fromkeys((".krn", ".kern"), "kern"),
    **dict.fromkeys((".nwc", ".nwctxt"), "NoteWorthy"),
    ".capx": "Capella",
    ".mei": "MEI",
    ".rntxt": "RomanText",
}
WRITERS = {
    PROJECT: "CHiMP Studio project",
    **dict.fromkeys((".musicxml", ".xml"), "MusicXML"),
    ".mxl": "Compressed MusicXML",
    **dict.fromkeys((".mid", ".midi"), "MIDI"),
    ".krn": "kern",
    ".rntxt": "RomanText",
    ".ly": "LilyPond",
    ".brf": "Braille music",
    ".pdf": "PDF",
    ".svg": "SVG",
    ".png": "PNG",
    ".wav": "WAV",
}
# The files that show repeats as signs.
SCORES = (".musicxml", ".xml", ".mxl", ".pdf", ".svg", ".png", ".ly", ".brf")


def read(path: Path, **choices: Any) -> Opened:
    """Open a project, or import a piece with its notes pinned. `choices` are the fields of `Choices`."""
    return read_as(Path(path), Choices(**choices))


def read_as(path: Path, choices: Choices) -> Opened:
    kind = READERS.get(path.suffix.lower())
    try:
        if kind is None:
            raise Unreadable(f"is not a kind of file that can be opened: {', '.join(READERS)}")
        data = contents(path, kind)
        if path.suffix.lower() == PROJECT:
            from chimp_studio.formats import project_file

            return project_file.decode(data, path.name, path)
        if kind == "RomanText":
            from chimp_studio.formats import romantext_piece

            return romantext_piece.opened(data, path.stem, choices)
        from chimp_studio.formats.reading.importing import import_piece

        return import_piece(data, path, kind, choices)
    except Unreadable as refusal:
        raise refusal.of(path.name) from refusal


def write(project: Project, path: Path, **options: Any) -> None:
    """Write all of the file or none of it. `options` are the fields of `Printing`."""
    write_as(project, Path(path), Printing(**options))


def write_as(project: Project, path: Path, printing: Printing) -> None:
    if path.suffix.lower() not in WRITERS:
        raise InputError(f"“{path.name}” is not a kind of file that can be written: {', '.join(WRITERS)}.")
    printing.check()
    write_atomically(path, _encoded(project, path, printing))


def to_music21(project: Project, **options: Any) -> "stream.Score":
    """A part for each voice, unless `options`, which are the fields of `Printing`, give another layout."""
    from chimp_studio.formats.streams import to_stream

    return to_stream(_whole(project).score, Printing("open")._replace(**options))


def from_music21(music: "stream.Stream", **choices: Any) -> Opened:
    """As `read` imports a file."""
    from chimp_studio.formats.reading.importing import import_piece
    from chimp_studio.formats.streams import as_musicxml

    try:
        return import_piece(as_musicxml(music), Path("Untitled"), "MusicXML", Choices(**choices))
    except Unreadable as refusal:
        raise refusal.of("the music21 score") from refusal


def preview(project: Project, printing: Printing) -> PageLayout:
    """The pages that a PDF would have."""
    from chimp_studio.formats.engraving import pages

    return pages.lay_out(_whole(project).score, printing)


def _whole(project: Project) -> Project:
    if not project.arrangement:
        return project
    from chimp_studio.document.arrangement_following import performed

    return performed(project)


def _encoded(project: Project, path: Path, printing: Printing) -> bytes:
    extension = path.suffix.lower()
    if extension == PROJECT:
        from chimp_studio.formats import project_file

        return project_file.encode(project, path)
    project = _whole(project)
    if extension == ".rntxt":
        from chimp_studio.formats import romantext

        return romantext.encode(project.score)
    if extension == ".krn":
        from chimp_studio.formats.writing import kern

        return kern.encode(project.score)
    if extension in (".mid", ".midi"):
        from chimp_studio.formats.writing import midi

        return reopenable(midi.encode(replace(project, score=performance(project.score).score)))
    if extension == ".wav":
        from chimp_studio.playback.rendering import render_wav

        return render_wav(project, printing.lead)
    if extension in (".pdf", ".svg", ".png"):
        return _engraved(project.score, extension, printing)
    if printing.layout == "words":
        raise InputError("A words sheet has no notes; write it as PDF, SVG or PNG.")
    if extension in (".ly", ".brf"):
        writer = import_module(
            f"chimp_studio.formats.writing.{'lilypond' if extension == '.ly' else 'braille'}"
        )
        return bytes(writer.encode(project.score, printing))
    from chimp_studio.formats.writing import musicxml

    data = reopenable(musicxml.document(project.score, printing).encode())
    return musicxml.compressed(data) if extension == ".mxl" else data


def _engraved(score: Score, extension: str, printing: Printing) -> bytes:
    from chimp_studio.formats.engraving import pages

    if extension == ".svg":
        return pages.picture(score, printing)
    from chimp_studio.formats.engraving import painting

    if extension == ".png":
        return painting.png(pages.picture(score, printing))
    return painting.pdf(pages.pages(score, printing), printing.paper, score.title)
