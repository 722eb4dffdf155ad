"""The Style page: a built-in style, or one learned from the musician's own pieces."""

import os
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from chimp_studio.models.costs import DEFAULT_STYLE
from chimp_studio.ui.fields import ValueSlider
from chimp_studio.ui.panels.panel import Panel
from chimp_studio.ui.style_field import STYLES, StyleField, is_own, use_style
from chimp_studio.ui.widgets import button, label
from chimp_studio.ui.window import MainWindow
from chimp_studio.workspace.composing import recompose


class StylePanel(Panel):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self.about_style = label(role="hint")
        self.styles = StyleField(window, partial(use_style, window))
        self.weight = ValueSlider("Weight of your own pieces", "{}%", range(101), self._set_weight)
        self.add(
            self.styles,
            self.about_style,
            self.weight,
            button("Open a trained style…", self._choose, "open"),
            self.command_button("Train on my own pieces…", "train"),
            label("Twenty four-part hymns are enough, because a built-in style fills in the rest.", "hint"),
        )
        self.column.addStretch()

    def refresh(self) -> None:
        controls = self.workspace.project.controls
        self.weight.show_value(round(controls.style_weight * 100))
        self.weight.setVisible(is_own(controls.style))
        self.styles.show_style(controls.style)
        if not is_own(style := controls.style or DEFAULT_STYLE):
            self.about_style.setText(STYLES[style][1])
        elif os.path.isfile(path := Path(style)):  # noqa: PTH113
            self.about_style.setText(f"{path.stem}, blended with the style that it started from.")
        else:
            self.about_style.setText(f"{path.name} is missing, so new notes follow Bach alone.")

    def _choose(self) -> None:
        path, _ = QFileDialog.getOpenFileName(self, "Choose a style", self.main.folder, "Styles (*.style)")
        if path:
            use_style(self.main, path)

    def _set_weight(self, percent: int) -> None:
        recompose(self.workspace, "Change style weight", self.weight, style_weight=percent / 100)
