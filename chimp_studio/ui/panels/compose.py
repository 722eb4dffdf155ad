"""The page for composing: a new piece, and new takes of the selection or the whole, steered by sliders."""

from functools import partial

from chimp_studio.document.pins import Edit
from chimp_studio.document.revising import with_controls
from chimp_studio.models.controls import Manner
from chimp_studio.ui.fields import CaptionedSlider
from chimp_studio.ui.panels.panel import Panel
from chimp_studio.ui.widgets import label, row
from chimp_studio.ui.window import MainWindow
from chimp_studio.workspace import composing
from chimp_studio.workspace.describing import describe

STEPS = 10  # each way from the middle of a slider


class ComposePanel(Panel):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self.scope = label(role="hint")
        steps = range(-STEPS, STEPS + 1)
        self.adventure = CaptionedSlider(
            "Safe to adventurous", ("Safe", "Adventurous"), steps, partial(self._steer, "adventure")
        )
        self.ornament = CaptionedSlider(
            "Plain to florid", ("Plain", "Florid"), steps, partial(self._steer, "ornament")
        )
        self.distance = CaptionedSlider(
            "Close to far", ("Next take: close", "Far"), steps, self._set_distance
        )
        self.add(
            "1. Start",
            self.command_button("Compose a new piece…", "new", "new", primary=True),
            "2. Pin what you want",
            label("Click in the music to pin a note. Pins stay, and the rest is written round them.", "hint"),
            "3. Try other takes",
            self.scope,
            self.adventure,
            self.ornament,
            self.distance,
            row(
                self.command_button("Redraw", "take_selection", "dice"),
                self.command_button("Likeliest", "likeliest"),
            ),
            self.command_button("Find alternatives", "alternatives", "takes"),
        )
        self.column.addStretch()

    @property
    def _manner(self) -> Manner:
        controls, region = self.workspace.project.controls, self.workspace.selection
        return controls.manner_at(region.start) if region else controls.manner

    def refresh(self) -> None:
        region = self.workspace.selection
        self.scope.setText(
            describe(self.workspace.score, region) if region else "The whole piece, or select some bars"
        )
        self.adventure.show_value(round(self._manner.adventure * STEPS))
        self.ornament.show_value(round(self._manner.ornament * STEPS))
        self.distance.show_value(round(-self.workspace.project.controls.closeness * STEPS))

    def _steer(self, slider: str, value: int) -> None:
        manner = self._manner._replace(**{slider: value / STEPS})
        composing.steer(self.workspace, manner, self.workspace.selection)

    def _set_distance(self, value: int) -> None:
        project = with_controls(self.workspace.project, closeness=-value / STEPS)
        self.workspace.apply(Edit("Change distance", project), self.distance)
