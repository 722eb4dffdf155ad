"""Harmonising with the tune's voice, the choir or the key chosen, rather than found."""

from PySide6.QtWidgets import QCheckBox

from chimp_studio.ui.choir_field import ChoirField
from chimp_studio.ui.dialogs.base import Dialog
from chimp_studio.ui.fields import KeyField
from chimp_studio.ui.widgets import form, label
from chimp_studio.ui.window import MainWindow
from chimp_studio.workspace import composing


class HarmoniseDialog(Dialog):
    def __init__(self, window: MainWindow) -> None:
        # Refused, if there is no tune, before there is a dialog to leave behind.
        voice = composing.tune_voice(window.workspace.score)
        super().__init__(window, "Harmonise", "Harmonise")
        self.choir = ChoirField(self.workspace.score.choir)
        self.voice = self.choir.voice_field("Tune in the", voice)
        self.key = KeyField("Key")
        self.key.show_value(self.workspace.score.key)
        self.find_key = QCheckBox("Find the key from the tune")
        self.find_key.toggled.connect(self.key.setDisabled)
        hint = label(
            "The pinned notes are the tune. In another voice it moves by octaves if it must.", "hint"
        )
        self.add(hint, form(self.choir, self.voice, self.key), self.find_key)
        self.voice.setFocus()

    def perform(self) -> None:
        key = None if self.find_key.isChecked() else self.key.value
        composing.harmonize(self.workspace, self.voice.value, key, self.choir.value)
        self.main.end_note_input()
        self.accept()
