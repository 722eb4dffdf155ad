"""Controls that the mixer and the MIDI panel share."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCheckBox

from chimp_studio.playback.settings import VIRTUAL
from chimp_studio.ui.widgets import Dropdown
from chimp_studio.workspace.transport import Transport


class PortChoice(Dropdown):
    """The output or the input, whichever `setting` names. A chosen port stays listed while it is away."""

    def __init__(self, name: str, transport: Transport, setting: str, no_port: str) -> None:
        super().__init__(name, (), lambda port: transport.configure(**{setting: port}))
        self._transport, self._setting, self._no_port = transport, setting, no_port
        self._listed: list[tuple[str, str | None]] = []
        transport.changed.connect(self._fill)
        self._fill()

    def showPopup(self) -> None:
        self._transport.player.look()
        super().showPopup()

    def _fill(self) -> None:
        present = getattr(self._transport.player.devices, f"{self._setting}s", ())
        chosen = getattr(self._transport.settings, self._setting)
        listed = [(self._no_port, None), *((f"{n} (virtual)" if n == VIRTUAL else n, n) for n in present)]
        if chosen and chosen not in present:
            listed.append((f"{chosen} (not connected)", chosen))
        if listed != self._listed:
            self._listed = listed
            self.set_options(listed)
            if self.view().isVisible():
                # Give the open list room for a port that has just been found.
                super().showPopup()
        self.show_value(chosen)


def check_box(action: QAction) -> QCheckBox:
    """A box that stands for a command that is on or off."""
    box = QCheckBox(action.iconText())
    box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    box.setToolTip(action.toolTip())
    box.setChecked(action.isChecked())
    box.clicked.connect(lambda: action.trigger())
    action.toggled.connect(box.setChecked)
    return box
