"""What any file must do: be refused in a plain sentence, or open and then serve for everything."""

import re
from contextlib import suppress
from dataclasses import replace
from zipfile import ZipFile

from chimp_studio import formats
from chimp_studio.compose.harmonize import prepare
from chimp_studio.compose.takes import compose
from chimp_studio.corpus.catalogue import HYMNS
from chimp_studio.document.project import Project
from chimp_studio.document.words import TuneShape
from chimp_studio.document.words_setting import frame_for_words
from chimp_studio.errors import InputError
from chimp_studio.formats import project_file, tune_books
from chimp_studio.formats.engraving.systems import system
from chimp_studio.formats.writing import midi, musicxml
from chimp_studio.models.controls import Controls
from chimp_studio.models.studio.style_file import read_style
from chimp_studio.music import QUARTER, Key, Meter, Score, lay_bars
from chimp_studio.text.books import read_book, read_text

LONGEST_USED = 400 * QUARTER  # a longer piece is slow for a good reason


def open_and_use(path, thoroughly=True):
    """Whether the file opened."""
    read = {".style": read_style, ".txt": _read_words, ".zip": _read_download}.get(path.suffix, formats.read)
    try:
        opened = read(path)
    except InputError as error:
        assert re.fullmatch(r"[^\x00-\x1f]{,700}\.", str(error)), str(error)
        return False
    if path.suffix == ".style":
        _compose_in(path)
    if read is not formats.read:
        return True
    project_file.encode(opened.project)
    if opened.project.score.length <= LONGEST_USED:
        _export(opened.project, path, thoroughly)
        if thoroughly:
            _engrave(opened.project.score)
            _harmonise(opened.project)
            _export_as_text(opened.project, path)
    return True


def _read_words(path):
    """As a book, and as verses that are pasted and given a tune's frame."""
    read_book(path)
    project_file.encode(frame_for_words(Project(Score(())), read_text(path), TuneShape(Key(), Meter())))


def _read_download(path):
    """As an archive of hymns that has just arrived."""
    file = tune_books.HYMN_BOOKS.files[0]
    if not file.check(path):
        raise InputError("It is not kept.")
    with ZipFile(path) as archive:
        hymns = [(entry.filename, archive.read(entry)) for entry in tune_books._hymns_in(archive)]
    tune_books._index(HYMNS, hymns, None)


def _export_as_text(project, path):
    for extension in (".krn", ".ly", ".rntxt"):
        with suppress(InputError):  # a piece may have no chords to analyse
            formats.write(project, path.with_name(f"exported{extension}"))


def _compose_in(style):
    controls = Controls(style=str(style))
    compose(Score(lay_bars(Meter(), 8 * QUARTER)), controls)


def _export(project, path, and_reopen):
    printing = formats.Printing(chords="all" if and_reopen else "pinned")
    written = {".mid": midi.encode(project), ".xml": musicxml.document(project.score, printing).encode()}
    if and_reopen and any(21 <= note.pitch <= 108 for line in project.score.voices for note in line):
        for extension, data in written.items():
            path.with_name(f"exported{extension}").write_bytes(data)
            formats.read(path.with_name(f"exported{extension}"))


def _engrave(score):
    for start in range(0, min(len(score.bars), 8), 4):
        system(score, formats.Printing(), range(start, min(len(score.bars), start + 4)), 28_800)


def _harmonise(project):
    # Pins may contradict each other, and a project may hold no tune.
    with suppress(InputError):
        score, controls = prepare(project.score, replace(project.controls, model="studio"))
        compose(score, controls, score.region(0, 32 * QUARTER))
