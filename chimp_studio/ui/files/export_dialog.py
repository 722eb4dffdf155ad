"""Asks what to export and where."""

from chimp_studio.document.arrangement_whole import whole
from chimp_studio.formats import WRITERS, Printing
from chimp_studio.ui.dialogs.base import Dialog
from chimp_studio.ui.files.documents import choose_destination
from chimp_studio.ui.files.export_job import export
from chimp_studio.ui.files.fields import paper_field
from chimp_studio.ui.files.rehearsal_fields import RehearsalFields
from chimp_studio.ui.playing.singers import with_voices
from chimp_studio.ui.score.print_settings import CHORD_NAMES, LAYOUT_NAMES, remembered_printing
from chimp_studio.ui.widgets import Dropdown, form
from chimp_studio.ui.window import MainWindow

_REHEARSAL = "rehearsal"
_KINDS = {
    ".pdf": "PDF, to print",
    ".musicxml": "MusicXML, for MuseScore and the like",
    ".mxl": "Compressed MusicXML",
    ".mid": "MIDI, for a sequencer",
    ".wav": "WAV, to hear",
    _REHEARSAL: "Rehearsal tracks, for a choir",
    ".svg": "SVG picture",
    ".png": "PNG picture",
    ".ly": "LilyPond",
    ".brf": "Braille music",
}
_KINDS = {kind: text for kind, text in _KINDS.items() if kind in (*WRITERS, _REHEARSAL)}


class ExportDialog(Dialog):
    def __init__(self, window: MainWindow, kind: str | None = None) -> None:
        super().__init__(window, "Export", "Export…")
        self.kind = Dropdown(
            "Format", [(text, kind) for kind, text in _KINDS.items()], lambda _: self._show_fields()
        )
        self.staves = Dropdown("Layout", [(text, value) for value, text in LAYOUT_NAMES.items()])
        self.chords = Dropdown("Chords", [(text, value) for value, text in CHORD_NAMES.items()])
        self.paper = paper_field(window)
        leads = [
            (f"{voice.title} to the fore", at)
            for at, voice in enumerate(whole(window.workspace.project).score.choir)
        ]
        self.lead = Dropdown("Balance", [("As in the mixer", None), *leads])
        self.rehearsal = RehearsalFields(window)
        on_screen = remembered_printing(window)
        self.kind.show_value(kind or window.remembered("export/kind", _KINDS))
        self.staves.show_value(on_screen.layout)
        self.chords.show_value(on_screen.chords)
        self._form = form(self.kind, self.staves, self.chords, self.paper, self.lead, *self.rehearsal.fields)
        self.add(self._form)
        self.column.addStretch()
        self.setMinimumWidth(440)
        self._show_fields()

    def _show_fields(self) -> None:
        kind = self.kind.value
        for field in (self.staves, self.chords):
            self._form.setRowVisible(field, kind not in (".mid", ".wav", _REHEARSAL))
        for widget in self.rehearsal.fields:
            self._form.setRowVisible(widget, kind == _REHEARSAL)
        self._form.setRowVisible(self.paper, kind in (".pdf", ".svg", ".png"))
        self._form.setRowVisible(self.lead, kind == ".wav")

    def perform(self) -> None:
        window, workspace, kind = self.main, self.workspace, self.kind.value
        printing = remembered_printing(window)._replace(
            layout=self.staves.value, paper=self.paper.value, chords=self.chords.value, lead=self.lead.value
        )
        window.settings.setValue("export/kind", kind)
        window.settings.setValue("export/paper", printing.paper)
        self.accept()
        if kind == _REHEARSAL:
            self.rehearsal.export()
        elif kind == ".wav" and whole(workspace.project).mixer.sung:
            with_voices(window, lambda: _export_file(window, kind, printing))
        else:
            _export_file(window, kind, printing)


def _export_file(window: MainWindow, kind: str, printing: Printing) -> None:
    workspace = window.workspace
    name = workspace.path.stem if workspace.path else workspace.score.title or "Chorale"
    if path := choose_destination(window, "Export", name, WRITERS[kind], kind):
        export(window, path, printing)
