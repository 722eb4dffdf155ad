"""What any file must do: be refused in a plain sentence, or open and then serve for everything."""

import re
from contextlib import suppress
from dataclasses import replace

from chimp_studio import formats
from chimp_studio.compose.harmonize import prepare
from chimp_studio.compose.takes import compose
from chimp_studio.errors import InputError
from chimp_studio.formats import project_file
from chimp_studio.formats.engraving.systems import system
from chimp_studio.formats.writing import midi, musicxml
from chimp_studio.models.controls import Controls
from chimp_studio.models.studio.style_file import read_style
from chimp_studio.music import QUARTER, Meter, Score, lay_bars

LONGEST_USED = 400 * QUARTER  # a longer piece is slow for a good reason


def open_and_use(path, thoroughly=True):
    """Whether the file opened."""
    try:
        opened = read_style(path) if path.suffix == ".style" else formats.read(path)
    except InputError as error:
        assert re.fullmatch(r"[^\x00-\x1f]{,700}\.", str(error)), str(error)
        return False
    if path.suffix == ".style":
        _compose_in(path)
        return True
    project_file.encode(opened.project)
    if opened.project.score.length <= LONGEST_USED:
        _export(opened.project, path, thoroughly)
        if thoroughly:
            _engrave(opened.project.score)
            _harmonise(opened.project)
    return True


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
