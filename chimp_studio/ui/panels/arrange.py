"""The page for arranging a hymn's verses, hearing them sung, and making what a choir rehearses from."""

from chimp_studio.ui.panels.panel import Panel
from chimp_studio.ui.widgets import label, row
from chimp_studio.ui.window import MainWindow

_PLAN = "The open piece gets an introduction and a setting for each verse, such as unison or descant."
_SECTIONS = "Each section has a tab above the music. Click one to see it and change it."


class ArrangePanel(Panel):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self.advice = label(role="hint")
        self.add(
            "1. Arrange",
            self.command_button("Arrange the verses…", "arrange", "choir", primary=True),
            self.advice,
            self.command_button("Open another hymn…", "open", "open"),
            "2. Listen",
            self.command_box("singers", "Singers sing the words"),
            self.command_button("Play or stop", "play", "play"),
            "3. Give it to the choir",
            self.command_button("Rehearsal tracks…", "rehearsal_tracks", "export"),
            label("Recordings for each voice to learn its part from.", "hint"),
            row(
                self.command_button("Print…", "preview", "print"),
                self.command_button("Transpose…", "transpose"),
            ),
        )
        self.column.addStretch()

    def refresh(self) -> None:
        self.advice.setText(_SECTIONS if self.workspace.project.arrangement else _PLAN)
