"""Choosing a style: a built-in one, or the musician's own. The window remembers the choice for new pieces."""

import os
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt

from chimp_studio.models.costs import DEFAULT_STYLE, built_in_costs
from chimp_studio.ui.widgets import Dropdown
from chimp_studio.ui.window import MainWindow
from chimp_studio.workspace.composing import recompose

_SETTING = "style"
# Each built-in style's title, and what it sounds like.
STYLES = {
    "bach": ("Bach chorale", "Rich harmony, with passing notes in every voice."),
    "hymnal": ("Hymnal", "For a congregation: a chord to each note of the tune, and easy ranges."),
    "gospel": ("Gospel hymn", "A revival hymn: slow harmony, dotted rhythms and a refrain."),
}


def is_own(style: str | None) -> bool:
    """Whether it is a file that the musician trained."""
    return style is not None and style not in built_in_costs()


def has_chosen_style(window: MainWindow) -> bool:
    return window.settings.contains(_SETTING)


def remembered_style(window: MainWindow) -> str | None:
    """As `Controls.style` has it. A style file that has gone gives way to the default."""
    style = window.settings.value(_SETTING)
    usable = isinstance(style, str) and (not is_own(style) or os.path.isfile(style))  # noqa: PTH113
    return style if usable and style != DEFAULT_STYLE else None


def remember_style(window: MainWindow, style: str | None) -> None:
    window.settings.setValue(_SETTING, style or DEFAULT_STYLE)


def use_style(window: MainWindow, style: str | None) -> None:
    """Rewrite the open piece in a style, and start new pieces in it."""
    remember_style(window, style)
    recompose(window.workspace, "Change style", style=style)


class StyleField(Dropdown):
    """Starts at the remembered style. With `own`, it also lists that and the open piece's, if trained."""

    def __init__(
        self,
        window: MainWindow,
        chosen: Callable[[str | None], object] | None = None,
        name: str = "Style",
        own: bool = True,
    ) -> None:
        super().__init__(name, (), chosen)
        self._window = window
        for index, style in enumerate(built_in_costs()):
            title, sound = STYLES[style]
            self.add(title, None if style == DEFAULT_STYLE else style)
            self.setItemData(index, sound, Qt.ItemDataRole.ToolTipRole)
        present, remembered = window.workspace.project.controls.style, remembered_style(window)
        if own and present and is_own(present) and os.path.isfile(present):  # noqa: PTH113
            self.show_style(present)
        self.show_style(remembered if own or not is_own(remembered) else None)

    def show_style(self, style: str | None) -> None:
        self.show_value(None if style == DEFAULT_STYLE else style, Path(style or "").stem)

    def remember(self) -> None:
        remember_style(self._window, self.value)
