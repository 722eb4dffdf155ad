"""The research page that has one of the thesis's models write the music in place of Studio."""

from chimp_studio.models.controls import MODELS, ORDERS
from chimp_studio.ui.panels.panel import Panel
from chimp_studio.ui.widgets import Dropdown, NumberField, form, label
from chimp_studio.ui.window import MainWindow
from chimp_studio.workspace.composing import recompose

MODEL_TITLES = {
    "studio": ("Studio", "Follows every pin and slider, and keeps to the rules of voice leading."),
    "chimp": ("CHiMP, as in the thesis", "The constrained hidden Markov process as published, for study."),
    "comp": ("CoMP, as in the thesis", "The constrained Markov process as published, for study."),
    "rnn": ("Anticipation-RNN", "The neural network that the thesis compares itself with, for study."),
}


class ModelsPanel(Panel):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        workspace = self.workspace
        names = ((MODEL_TITLES[name][0], name) for name in MODELS)
        self.model = Dropdown("Model", names, lambda model: recompose(workspace, "Change model", model=model))
        self.order = NumberField(
            "Order", ORDERS[0], ORDERS[-1], lambda order: recompose(workspace, "Change order", order=order)
        )
        self.order.setToolTip("How many steps back the thesis’s models look")
        self.about = label(role="hint")
        self.add(form(self.model, self.order), self.about)
        self.column.addStretch()

    def refresh(self) -> None:
        controls = self.workspace.project.controls
        self.model.show_value(controls.model)
        self.about.setText(MODEL_TITLES[controls.model][1])
        self.order.show_value(controls.order)
        self.order.setEnabled(controls.model in ("chimp", "comp"))
