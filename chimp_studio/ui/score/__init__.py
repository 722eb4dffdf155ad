"""The engraved score: a view of any `Score`, and the editor that shares the roll's selection."""

from typing import TYPE_CHECKING

from chimp_studio.formats.options import CHORDS, SCORE_LAYOUTS
from chimp_studio.ui.commands import Command
from chimp_studio.ui.score.print_settings import CHORD_NAMES, LAYOUT_NAMES, remembered_printing

if TYPE_CHECKING:
    from chimp_studio.ui.score.editor import ScoreEditor
    from chimp_studio.ui.window import MainWindow


def install(window: "MainWindow") -> None:
    editors: list[ScoreEditor] = []

    def build() -> "ScoreEditor":
        from chimp_studio.ui.score.editor import ScoreEditor

        editors.append(ScoreEditor(window, remembered_printing(window)))
        return editors[0]

    def option(setting: str, value: str, text: str) -> Command:
        def choose() -> None:
            window.settings.setValue(f"score/{setting}", value)
            for editor in editors:
                editor.set_printing(remembered_printing(window))
            if window.view == "roll":
                window.set_view("both")

        def chosen() -> bool:
            return (
                window.remembered(f"score/{setting}", SCORE_LAYOUTS if setting == "layout" else CHORDS)
                == value
            )

        return Command(f"score_{value}", text, choose, "View/Score", 1, checked=chosen)

    window.set_score_view(build)
    window.add_commands(option("layout", *pair) for pair in LAYOUT_NAMES.items())
    window.commands.menu("View/Score").addSeparator()
    window.add_commands(option("chords", *pair) for pair in CHORD_NAMES.items())
