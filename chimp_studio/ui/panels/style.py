"""The panel that chooses who writes: the model, and the style that it has learned."""

import os
from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from chimp_studio.models.controls import MODELS, ORDERS
from chimp_studio.models.costs import DEFAULT_STYLE
from chimp_studio.ui.fields import ValueSlider
from chimp_studio.ui.panels.panel import Panel
from chimp_studio.ui.style_field import STYLES, StyleField, is_own, remember_style
from chimp_studio.ui.widgets import Dropdown, NumberField, button, form, label
from chimp_studio.ui.window import MainWindow
from chimp_studio.workspace.composing import recompose

MODEL_TITLES = {
    "studio": ("Studio", "Follows every pin and slider, and keeps to the rules of voice leading."),
    "chimp": ("CHiMP, as in the thesis", "The constrained hidden Markov process as published, for study."),
    "comp": ("CoMP, as in the thesis", "The constrained Markov process as published, for study."),
    "rnn": ("Anticipation-RNN", "The neural network that the thesis compares itself with, for study."),
}


class StylePanel(Panel):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        workspace = self.workspace
        names = ((MODEL_TITLES[name][0], name) for name in MODELS)
        self.model = Dropdown("Model", names, lambda model: recompose(workspace, "Change model", model=model))
        self.order = NumberField(
            "Order", ORDERS[0], ORDERS[-1], lambda order: recompose(workspace, "Change order", order=order)
        )
        self.order.setToolTip("How many steps back the thesis’s models look")
        self.about_model, self.about_style = label(role="hint"), label(role="hint")
        self.styles = StyleField(window, self._use)
        self.weight = ValueSlider("Weight of your own pieces", "{}%", range(101), self._set_weight)
        self.add(
            "Style",
            self.styles,
            self.about_style,
            self.weight,
            button("Open a trained style…", self._choose, "open"),
            self.command_button("Train on my own pieces…", "train"),
            label("Twenty four-part hymns are enough, because a built-in style fills in the rest.", "hint"),
            "Model",
            form(self.model, self.order),
            self.about_model,
        )
        self.column.addStretch()

    def refresh(self) -> None:
        controls = self.workspace.project.controls
        self.model.show_value(controls.model)
        self.about_model.setText(MODEL_TITLES[controls.model][1])
        self.order.show_value(controls.order)
        self.order.setEnabled(controls.model in ("chimp", "comp"))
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
            self._use(path)

    def _use(self, style: str | None) -> None:
        remember_style(self.main, style)
        recompose(self.workspace, "Change style", style=style)

    def _set_weight(self, percent: int) -> None:
        recompose(self.workspace, "Change style weight", self.weight, style_weight=percent / 100)
