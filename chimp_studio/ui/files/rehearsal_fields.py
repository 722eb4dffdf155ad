"""The Export dialog's fields for rehearsal tracks, and the question of where they go."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QMessageBox

from chimp_studio.document.arrangement_whole import whole
from chimp_studio.document.mixer import SINGERS, SOUND_NAMES
from chimp_studio.formats.rehearsal_files import KINDS, RehearsalChoices, file_name, paths
from chimp_studio.ui.files.export_job import export_rehearsal
from chimp_studio.ui.playing.singers import with_voices
from chimp_studio.ui.widgets import Dropdown, NumberField, ask
from chimp_studio.ui.window import MainWindow

_Button = QMessageBox.StandardButton


class RehearsalFields:
    def __init__(self, window: MainWindow) -> None:
        self._window = window
        self.sound = Dropdown("Sound", [(name.capitalize(), name) for name in SOUND_NAMES])
        self.sound.show_value(SINGERS)
        self.tempo = NumberField("Tempo", 10, 1000)
        self.tempo.setSuffix(" quarter notes a minute")
        self.tempo.setValue(round(window.workspace.score.tempos[0].quarters_per_minute))
        self.kind = Dropdown("Files", [(kind.upper(), kind) for kind in KINDS])
        self.fields = (self.sound, self.tempo, self.kind)

    def export(self) -> None:
        """The fields are read now, since the dialog may be gone before the voices have come."""
        window, choices = self._window, (self.sound.value, self.tempo.value(), self.kind.value)
        if self.sound.value == SINGERS:
            with_voices(
                window,
                partial(_ask_where, window, *choices),
                partial(_ask_where, window, "organ", *choices[1:]),
            )
        else:
            _ask_where(window, *choices)


def _ask_where(window: MainWindow, sound: str, tempo: int, kind: str) -> None:
    workspace = window.workspace
    title = workspace.score.title or (workspace.path.stem if workspace.path else "Chorale")
    if not (parent := QFileDialog.getExistingDirectory(window, "Put a folder of tracks in", window.folder)):
        return
    folder = Path(parent, f"{file_name(title)} - Rehearsal tracks")
    if any(map(Path.exists, paths(replace(whole(workspace.project).score, title=title), folder, kind))):
        buttons = {_Button.Cancel: "Cancel", _Button.Discard: "Replace them"}
        if ask(window, f"“{folder.name}” already has these tracks.", buttons) != _Button.Discard:
            return
    export_rehearsal(window, folder, RehearsalChoices(title, sound, tempo, kind))
