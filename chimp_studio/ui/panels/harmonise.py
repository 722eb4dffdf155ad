"""The page for harmonising a tune: bring it in, choose the style and the choir, and print the result."""

from functools import partial

from chimp_studio.ui.choir_field import ChoirField
from chimp_studio.ui.panels.panel import Panel
from chimp_studio.ui.style_field import StyleField, use_style
from chimp_studio.ui.widgets import button, form, label, row
from chimp_studio.ui.window import MainWindow
from chimp_studio.workspace import composing

_BRING = "MusicXML, MIDI or ABC. Your notes and words are kept, and the other voices are written."
_TYPING = "Type the letters A to G, and press Harmonise at the end. 4 to 7 set the length."


class HarmonisePanel(Panel):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        workspace = self.workspace
        self.advice = label(role="hint")
        self.styles = StyleField(window, partial(use_style, window))
        self.choir = ChoirField(workspace.score.choir, partial(composing.rearrange, workspace))
        self.tune = self.choir.voice_field(
            "Tune in the", chosen=lambda voice: composing.rearrange(workspace, self.choir.value, voice)
        )
        self.view = button("", self._change_view, "score")
        self.add(
            "1. Bring your tune",
            row(
                self.command_button("Open a tune…", "open_tune", "open", primary=True),
                self.command_button("Type it in…", "type_tune", "pencil"),
            ),
            self.advice,
            "2. Choose the setting",
            form(self.styles, self.choir, self.tune),
            row(
                self.command_button("Harmonise", "harmonise", "harmonise"),
                self.command_button("New take", "new_take", "dice"),
            ),
            "3. Hear it and print it",
            row(
                self.command_button("Play or stop", "play", "play"),
                self.view,
            ),
            row(
                self.command_button("Print…", "preview", "print"),
                self.command_button("Export…", "export", "export"),
            ),
        )
        self.column.addStretch()

    def _change_view(self) -> None:
        self.main.set_view("roll" if self.main.view == "score" else "score")

    def refresh(self) -> None:
        self.view.setText("Show the grid" if self.main.view == "score" else "Show the score")
        # An arrangement's choir is chosen for all its sections at once, in the Arrange dialog.
        for field in (self.choir, self.tune):
            field.setEnabled(self.workspace.project.arrangement is None)
        self.advice.setText(_TYPING if self.main.entry.active else _BRING)
        self.styles.show_style(self.workspace.project.controls.style)
        if not self.workspace.busy:
            self.choir.show_value(self.workspace.score.choir)
            self.tune.show_value(self.workspace.score.tune)
